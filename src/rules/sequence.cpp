#include "rules/sequence.hpp"

namespace npc::rules {
namespace {

// Seconds that a looped routine rests after a lap in which every step failed, so that it does not flood the game.
constexpr double rest_after_failed_lap = 1;

Behaviour behaviour_of(const Frame& frame) {
  return std::holds_alternative<RoutineFrame>(frame) ? Behaviour::Routine : Behaviour::Custom;
}

void set_task(Actor actor, Task task, Step decide_at) {
  actor.mind().task = std::move(task);
  actor.cast.decide_at[actor.slot] = decide_at;
  note_behaviour(actor);
}

Ending take_up_task(Actor actor) {
  return actor.mind().task.visit([&](auto& task) { return take_up(actor, task); });
}

/// Stands, with the outcome of the last trip still showing.
Ending pause(Actor actor, Task task, Step until) {
  set_task(actor, std::move(task), until);
  actor.trip().errand.leader = none;
  if (actor.trip().state != WalkState::Arrived) stand(actor.crowd(), actor.slot, WalkState::Stopped);
  return Ending::GoesOn;
}

Ending begin(Actor actor, const Order& order) {
  const auto begin_given = [&](const auto& given) {
    using Given = std::remove_cvref_t<decltype(given)>;
    if constexpr (std::same_as<Given, Routine> || std::same_as<Given, Custom>) {
      // The order may itself lie in a frame, so it is copied before the frames grow.
      using ItsFrame = std::conditional_t<std::same_as<Given, Routine>, RoutineFrame, CustomFrame>;
      Frame frame = ItsFrame{given};
      actor.mind().agenda.edit().frames.push_back(std::move(frame));
      set_task(actor, PauseTask{}, never);
      return Ending::Over;
    } else {
      set_task(actor, task_for(actor, given), never);
      return take_up_task(actor);
    }
  };
  return std::visit(begin_given, order);
}

void report_failure(Actor actor, Failure reason, Behaviour behaviour, const Target& target) {
  const Mind& mind = actor.mind();
  const auto* routine = mind.agenda->frames.empty() ? nullptr : std::get_if<RoutineFrame>(&mind.agenda->frames.back());
  // Outside a routine, `TargetGone` has said it all.
  if (routine == nullptr && reason == Failure::TargetGone) return;
  actor.cast.raise(actor.slot,
                   OrderFailed{.reason = reason,
                               .behaviour = behaviour,
                               .target = target,
                               .routine_step = routine != nullptr ? static_cast<int>(routine->next) - 1 : -1});
}

/// `failed` says how the step before went, and is left saying how the routine itself did if that ends.
Ending advance_routine(Actor actor, RoutineFrame& routine, bool& failed) {
  const Step now = actor.crowd().now;
  const auto end_routine = [&](bool completed) {
    actor.cast.raise(actor.slot, RoutineEnded{.completed = completed});
    actor.mind().agenda.edit().frames.pop_back();
    failed = !completed;
    return Ending::Over;
  };
  if (failed && routine.order.on_failure == OnFailure::Stop) return end_routine(false);
  if (routine.next > 0 && !failed) routine.lap_succeeded = true;
  failed = false;
  if (routine.next == routine.order.steps.size()) {
    if (!routine.order.loop) return end_routine(true);
    if (routine.lap_began == now) {
      actor.cast.raise(actor.slot, OrderFailed{.reason = Failure::EndlessLoop, .behaviour = Behaviour::Routine});
      return end_routine(false);
    }
    routine.next = 0;
    if (!std::exchange(routine.lap_succeeded, false))
      return pause(actor, PauseTask{}, now + actor.crowd().steps_in(rest_after_failed_lap));
  }
  if (routine.next == 0) routine.lap_began = now;
  return begin(actor, routine.order.steps[routine.next++]);
}

Ending take_up_set_aside(Actor actor) {
  Mind& mind = actor.mind();
  SetAside next;
  if (Agenda* agenda = mind.agenda.edited()) {
    if (!agenda->set_aside.empty()) {
      next = std::move(agenda->set_aside.back());
      agenda->set_aside.pop_back();
    }
    agenda->frames = std::move(next.frames);
    agenda->reaction_priority = next.reaction_priority;
  }
  const Step due = next.steps_to_wait == 0 ? never : actor.crowd().now + next.steps_to_wait;
  if (next.task.is<IdleTask>()) return pause(actor, std::move(next.task), never);
  set_task(actor, std::move(next.task), due);
  return take_up_task(actor);
}

/// Goes on until it comes to a task that takes time. A loop, since any number of them may take none.
void carry_on(Actor actor, bool failed) {
  Mind& mind = actor.mind();
  for (Ending ending = Ending::Over; ending == Ending::Over;) {
    put_task_aside(actor);
    if (const std::optional<Failure> reason = std::exchange(actor.cast.failure, std::nullopt)) {
      report_failure(actor, *reason, static_cast<Behaviour>(mind.task.index()), target_of(mind.task));
      failed = true;
    }
    if (mind.agenda->frames.empty()) {
      failed = false;
      ending = take_up_set_aside(actor);
    } else if (auto* routine = std::get_if<RoutineFrame>(&mind.agenda.edit().frames.back())) {
      ending = advance_routine(actor, *routine, failed);
    } else {
      ending = pause(actor, PauseTask{}, never);
    }
  }
}

void drop_frames_from(Mind& mind, std::size_t depth) {
  if (Agenda* agenda = mind.agenda.edited()) agenda->frames.erase(agenda->frames.begin() + depth, agenda->frames.end());
}

}  // namespace

void note_behaviour(Actor actor) {
  const Mind& mind = actor.mind();
  actor.cast.behaviours[actor.slot] = static_cast<Behaviour>(mind.task.index());
  if (mind.agenda->frames.empty()) return;
  actor.cast.behaviours[actor.slot] = behaviour_of(mind.agenda->frames.front());
  const auto is_custom = [](const Frame& frame) { return std::holds_alternative<CustomFrame>(frame); };
  if (std::any_of(mind.agenda->frames.begin(), mind.agenda->frames.end(), is_custom))
    actor.cast.customised.insert(actor.slot);
}

Order order_of(const Task& task) {
  return task.visit([](const auto& current) { return Order(current.order); });
}

Order order_of(const Frame& frame) {
  return std::visit([](const auto& current) { return Order(current.order); }, frame);
}

Target target_of(const Task& task) {
  const auto target = [](const auto& current) {
    if constexpr (requires { current.order.target; }) {
      return current.order.target;
    } else {
      return Target{};
    }
  };
  return task.visit(target);
}

bool carries_out(const Mind& mind, std::size_t depth, const Order& order) {
  const auto matches = [&](const auto& current) {
    const auto* given = std::get_if<decltype(current.order)>(&order);
    return given != nullptr && *given == current.order;
  };
  return depth < mind.agenda->frames.size() ? std::visit(matches, mind.agenda->frames[depth])
                                            : mind.task.visit(matches);
}

bool is_routine_step(const Mind& mind) {
  return !mind.agenda->frames.empty() && std::holds_alternative<RoutineFrame>(mind.agenda->frames.back());
}

void start(Actor actor, const Order& order) {
  if (begin(actor, order) == Ending::Over) move_on(actor);
}

void replace_from(Actor actor, std::size_t depth, const Order& order) {
  Mind& mind = actor.mind();
  const auto amend_task = [&](auto& task) {
    const auto* given = std::get_if<decltype(task.order)>(&order);
    if constexpr (requires { amend(actor, task, *given); }) {
      return given != nullptr && amend(actor, task, *given);
    } else {
      return false;
    }
  };
  if (mind.agenda->frames.size() == depth && mind.task.visit(amend_task)) return;
  put_task_aside(actor);
  drop_frames_from(mind, depth);
  start(actor, order);
}

void put_task_aside(Actor actor) {
  const auto put_it_aside = [&](auto& task) {
    if constexpr (requires { put_aside(actor, task); }) put_aside(actor, task);
  };
  actor.mind().task.visit(put_it_aside);
}

void set_order_aside(Actor actor) {
  put_task_aside(actor);
  Mind& mind = actor.mind();
  const Step due = actor.cast.decide_at[actor.slot];
  const Step now = actor.crowd().now;
  Agenda& agenda = mind.agenda.edit();
  agenda.set_aside.push_back({std::move(mind.task), std::exchange(agenda.frames, {}),
                              due == never ? 0 : std::max(due, now + 1) - now,
                              std::exchange(agenda.reaction_priority, not_a_reaction)});
}

void move_on(Actor actor) { carry_on(actor, false); }

void leave_frame(Actor actor, std::size_t depth, bool failed) {
  Mind& mind = actor.mind();
  const Target target = std::get_if<CustomFrame>(&mind.agenda->frames[depth])->order.target;
  put_task_aside(actor);
  drop_frames_from(mind, depth);
  if (actor.body().drive != crowd::Drive::Stand) stand(actor.crowd(), actor.slot, WalkState::Stopped);
  if (failed) report_failure(actor, Failure::RuleFailed, Behaviour::Custom, target);
  carry_on(actor, failed);
}

}  // namespace npc::rules
