#include "behaviour/orders/commands.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "behaviour/runtime/task_stack.hpp"

namespace npc::behaviour {
namespace {

struct PlayerTask {
  PlayerControlled order;
  Vec steering{};  ///< No longer than 1.
  bool run = false;

  static constexpr auto fields() {
    return record("PlayerTask", field(1, "order", &PlayerTask::order), field(2, "steering", &PlayerTask::steering),
                  field(3, "run", &PlayerTask::run));
  }
};

void on_body_change(TaskContext self, PlayerTask& task) {
  const Vec direction = unit_or(task.steering, {});
  const double pace = is_zero(direction) ? 0 : length(task.steering) * self.pace(task.run);
  steer(self.crowd(), self.slot(), direction, static_cast<float>(pace), task.order.turn_seconds);
}

Progress on_start(TaskContext self, PlayerTask& task, Start /*start*/) {
  if (self.objects().realm.atlas != nullptr) self.objects().players[self.slot()].seen_at = self.body().position;
  on_body_change(self, task);
  return running;
}

Waiting waiting(TaskContext /*self*/, const PlayerTask& /*task*/) { return {WaitReason::Steering}; }

bool is_sound(TaskContext /*self*/, const PlayerTask& task) { return length(task.steering) < 1.001; }

}  // namespace

// clang-format off
template <> constexpr Traits<PlayerTask> traits<PlayerControlled>{
    .label = "player", .colour = Colour{204, 121, 167}, .is_tied_to_place = false, .validate = nullptr,
    .is_sound = is_sound, .on_start = on_start, .on_tick = nullptr, .on_trip_end = nullptr, .on_way_opened = nullptr,
    .on_body_change = on_body_change, .on_suspend = nullptr, .amend = nullptr, .waiting = waiting,
    .on_end = nullptr, .container = nullptr};
// clang-format on
template const TaskKind& kind_of<PlayerControlled>();

bool is_players(Actor actor) { return find_task<PlayerTask>(actor.mind()) != nullptr; }

void steer_player(Actor actor, Vec direction, bool run) {
  PlayerTask& player = *find_task<PlayerTask>(actor.mind());
  player.steering = no_longer_than(direction, 1);
  player.run = run;
  if (actor.mind().task.is(kind_of<PlayerControlled>())) on_body_change(actor, player);
}

void release_from_player(Actor actor) {
  Mind& mind = actor.mind();
  const auto is_steered = [](const Suspended& aside) { return aside.task.is(kind_of<PlayerControlled>()); };
  if (Agenda* agenda = mind.agenda.edited()) {
    base::ShortList<Suspended>& orders = agenda->suspended;
    orders.erase(std::remove_if(orders.begin(), orders.end(), is_steered), orders.end());
  }
  if (mind.task.is(kind_of<PlayerControlled>())) end_order(actor);
}

void carry_steering(Task& before, Actor actor) {
  const auto* was = before.get_if<PlayerTask>();
  if (was != nullptr && actor.mind().task.is(kind_of<PlayerControlled>())) steer_player(actor, was->steering, was->run);
}

}  // namespace npc::behaviour
