// A talk is a task on both sides. Whichever side's task is ended, replaced or interrupted, the talk ends for both.
#include "behaviour/orders/approach.hpp"
#include "behaviour/orders/commands.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "behaviour/runtime/task_stack.hpp"

namespace npc::behaviour {
namespace {

enum class TalkPhase : std::uint8_t { WalkingUp, Talking, Over };

struct TalkTask {
  Talk order;
  Step ends_at = never;
  TalkPhase phase = TalkPhase::WalkingUp;
  bool began_it = true;

  void shift_steps(std::int64_t by) { ends_at = shifted(ends_at, by); }
  static constexpr auto fields() {
    return record("TalkTask", field(1, "order", &TalkTask::order), field(2, "ends_at", &TalkTask::ends_at),
                  field(3, "phase", &TalkTask::phase, as::enumerator(TalkPhase::Over)),
                  field(4, "began_it", &TalkTask::began_it));
  }
};

TalkTask* talk_of(Actor actor) {
  auto* task = actor.mind().task.get_if<TalkTask>();
  return task != nullptr && task->phase == TalkPhase::Talking ? task : nullptr;
}

Actor partner_in(TaskContext self, const TalkTask& task) {
  return {actor_of(self).store, self.objects().agent_ids.slot_of(*task.order.target.get_if<AgentId>()).value_or(none)};
}

Progress begin_talk(TaskContext self, TalkTask& task) {
  const Actor partner = partner_in(self, task);
  if (talk_of(partner) != nullptr || partner.mind().agenda->suspended.size() >= limits::interruptions)
    return failed(Failure::Busy);
  task.phase = TalkPhase::Talking;
  task.ends_at = task.order.seconds < 0 ? never : self.crowd().now + self.crowd().steps_in(task.order.seconds);
  self.tick_soon();

  // One that was on its way to talk to this agent needs no interrupting.
  auto* theirs = partner.mind().task.get_if<TalkTask>();
  if (theirs == nullptr || theirs->order.target != Target(self.id())) {
    interrupt(partner, Talk{self.id(), task.order.seconds, task.order.distance});
    theirs = partner.mind().task.get_if<TalkTask>();
  }
  theirs->phase = TalkPhase::Talking;
  theirs->began_it = false;
  TaskContext(partner).stand();
  self.raise(TalkStarted{.partner = TaskContext(partner).id()});
  return running;
}

Progress on_start(TaskContext self, TalkTask& task, Start /*start*/) {
  return task.phase == TalkPhase::Over
             ? succeeded
             : approach(self, task.order.target, task.order.distance, task.order.run, crowd::OverLowWall::ByVoice);
}

Progress on_tick(TaskContext self, TalkTask& task) {
  if (task.phase == TalkPhase::WalkingUp) return keep_approaching(self, task.order.target, task.order.distance);
  const std::optional<base::Location> partner = position_of(self.objects(), task.order.target);
  if (!partner || self.crowd().now >= task.ends_at) return succeeded;
  turn_to(self.crowd(), self.slot(), unit_or(partner->ground - self.body().position, self.body().facing));
  self.tick_soon();
  return running;
}

Progress on_trip_end(TaskContext self, TalkTask& task, WalkState state) {
  if (task.phase != TalkPhase::WalkingUp) return running;
  if (!locate_target(self, task.order.target)) return failed(Failure::TargetGone);
  self.report_trip(state, task.order.target);
  return state == WalkState::Arrived ? begin_talk(self, task) : after_trip(state);
}

void on_suspend(TaskContext self, TalkTask& task) {
  if (task.phase != TalkPhase::Talking) return;
  task.phase = TalkPhase::Over;
  const Actor partner = partner_in(self, task);
  // An agent that is being removed has lost its id already, and its events would go unheard.
  if (task.began_it && self.objects().agent_ids.contains(self.slot())) {
    self.raise(TalkEnded{.partner = TaskContext(partner).id()});
  } else {
    TaskContext(partner).raise(TalkEnded{.partner = self.id()});
  }
  talk_of(partner)->phase = TalkPhase::Over;
  carry_on(partner, succeeded);
}

Waiting waiting(TaskContext self, const TalkTask& task) {
  if (task.phase != TalkPhase::Talking) return until_next_tick(self);
  return {WaitReason::Talk, task.order.target, seconds_until(self.crowd(), task.ends_at)};
}

bool is_sound(TaskContext self, const TalkTask& task) {
  if (task.phase != TalkPhase::Talking) return true;
  const Actor partner = partner_in(self, task);
  const TalkTask* theirs = partner.slot != none ? talk_of(partner) : nullptr;
  return talk_of(actor_of(self)) == &task && theirs != nullptr && theirs->order.target == Target(self.id());
}

}  // namespace

// clang-format off
template <> constexpr Traits<TalkTask> traits<Talk>{
    .label = "talk", .colour = colours::speech, .is_tied_to_place = false, .validate = nullptr, .is_sound = is_sound,
    .on_start = on_start, .on_tick = on_tick, .on_trip_end = on_trip_end, .on_way_opened = nullptr,
    .on_body_change = keep_pace, .on_suspend = on_suspend, .amend = nullptr, .waiting = waiting,
    .on_end = nullptr, .container = nullptr};
// clang-format on
template const TaskKind& kind_of<Talk>();

void end_talk(Actor actor) {
  if (talk_of(actor) != nullptr) carry_on(actor, succeeded);
}

bool has_talked(Task& task) {
  const auto* talk = task.get_if<TalkTask>();
  return talk != nullptr && talk->phase != TalkPhase::WalkingUp;
}

}  // namespace npc::behaviour
