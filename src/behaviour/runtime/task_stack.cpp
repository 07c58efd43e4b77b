#include "behaviour/runtime/task_stack.hpp"

#include "behaviour/runtime/journeys.hpp"
#include "behaviour/runtime/posts.hpp"
#include "behaviour/runtime/reactions.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "objects/portals.hpp"

namespace npc::behaviour {
namespace {

/// What an agent does while its innermost container has no child. It also stands in for an order that was finished
/// while it was set aside.
struct PauseTask {
  Idle order;
  std::optional<Outcome> ends_as{};  ///< As soon as it is resumed.

  static constexpr auto fields() {
    return record("PauseTask", field(1, "order", &PauseTask::order),
                  field(2, "ends_as", &PauseTask::ends_as, as::plain.since(2)));
  }
};

Progress on_start(TaskContext self, PauseTask& task, Start /*start*/) {
  if (self.body().drive != crowd::Drive::Stand) self.stand();
  return {task.ends_as};
}

// clang-format off
constexpr Traits<PauseTask> pause_traits{
    .label = "pause", .colour = colours::standing, .is_tied_to_place = false, .validate = nullptr, .is_sound = nullptr,
    .on_start = on_start, .on_tick = ends_well, .on_trip_end = nullptr, .on_way_opened = nullptr,
    .on_body_change = nullptr, .on_suspend = nullptr, .amend = nullptr, .waiting = nullptr,
    .on_end = nullptr, .container = nullptr};
// clang-format on

void set_task(Actor actor, Task task, Step next_tick) {
  actor.mind().task = std::move(task);
  actor.store.set_next_tick(actor.slot, next_tick);
  if (Agenda* agenda = actor.mind().agenda.edited()) agenda->patience = {};
  note_behaviour(actor);
}

/// Stands, with the outcome of the last trip still showing.
Progress stand_by(Actor actor, Task task, Step until) {
  set_task(actor, std::move(task), until);
  forget_leader(actor.crowd(), actor.slot);
  if (actor.trip().state != WalkState::Arrived) stand(actor.crowd(), actor.slot, WalkState::Stopped);
  return running;
}

/// Of the routine that a task with these parents is a step of, or -1.
int step_in(std::span<const Task> parents) {
  const Task* container = container_within(parents);
  return container != nullptr ? routine_step_of(*container) : -1;
}

void end_task(Actor actor, Task& task, bool has_succeeded) {
  task->on_suspend(actor);
  task->on_end(actor, has_succeeded);
}

void report_failure(Actor actor, const Task& task, Failure reason, int routine_step) {
  // Outside a routine, `TargetGone` has said it all.
  if (routine_step < 0 && reason == Failure::TargetGone) return;
  const Target target = task.is(name_lookup_kind()) ? first_name_in(task->order()) : task->target();
  actor.store.raise(
      actor.slot,
      OrderFailed{.reason = reason, .behaviour = task.behaviour(), .target = target, .routine_step = routine_step});
}

/// Makes the task inside the first `depth` parents the top of the stack.
void unwind(Task& task, base::ShortList<Task>& parents, std::size_t depth) {
  if (depth == parents.size()) return;
  task = std::move(parents[depth]);
  parents.erase(parents.begin() + depth, parents.end());
}

/// The same for the agent's current stack, whose containers are told.
void drop_parents(Actor actor, std::size_t depth) {
  Agenda* agenda = actor.mind().agenda.edited();
  if (agenda == nullptr) return;
  for (std::size_t inner = agenda->parents.size(); inner-- > depth;) agenda->parents[inner]->on_end(actor, false);
  unwind(actor.mind().task, agenda->parents, depth);
}

Progress begin(Actor actor, const Order& order);

Progress advance_parent(Actor actor, std::optional<Outcome> last) {
  base::ShortList<Task>& parents = actor.mind().agenda.edit().parents;
  const Next next = parents.back()->next_child(actor, last);
  if (next.child != nullptr) return begin(actor, *next.child);
  if (!next.progress.outcome) return stand_by(actor, Task(pause_kind()), next.stand_until);
  unwind(actor.mind().task, parents, parents.size() - 1);
  return next.progress;
}

Progress begin_here(Actor actor, const Order& order);

Progress begin(Actor actor, const Order& order) {
  const std::optional<Destination> destination =
      actor.store.realm.atlas != nullptr ? destination_of(actor, order, frame_of(actor)) : std::nullopt;
  if (!destination) return begin_here(actor, order);
  set_task(actor, journey_for(order, *destination), never);
  return actor.mind().task->on_start(actor, Start::Fresh);
}

Progress begin_here(Actor actor, const Order& order) {
  Task task(first_name_in(order) ? name_lookup_kind() : kind_of(schema::behaviour_of(order)), &order);
  if (task->kind().is_container) {
    actor.mind().agenda.edit().parents.push_back(std::move(task));
    return advance_parent(actor, std::nullopt);
  }
  set_task(actor, std::move(task), never);
  return actor.mind().task->on_start(actor, Start::Fresh);
}

/// Ends the current task, and drops all that is inside the first `depth` parents but the outermost of it.
void cut_back(Actor actor, std::size_t depth, bool has_succeeded) {
  Mind& mind = actor.mind();
  end_task(actor, mind.task, has_succeeded && depth == mind.agenda->parents.size());
  drop_parents(actor, depth);
  if (actor.body().drive != crowd::Drive::Stand) stand(actor.crowd(), actor.slot, WalkState::Stopped);
}

/// Nothing unless one of the containers has changed its mind.
std::optional<Progress> switch_child(Actor actor, std::optional<Step> set_aside_for) {
  for (std::size_t depth = 0; depth < actor.agenda().parents.size(); ++depth) {
    Agenda& agenda = actor.mind().agenda.edit();
    if (!agenda.parents[depth]->review(actor, set_aside_for)) continue;
    agenda.way_back.reset();
    cut_back(actor, depth + 1, false);
    return advance_parent(actor, std::nullopt);
  }
  return std::nullopt;
}

Progress resume_next(Actor actor) {
  Suspended next;
  if (Agenda* agenda = actor.mind().agenda.edited()) {
    if (!agenda->suspended.empty()) {
      next = std::move(agenda->suspended.back());
      agenda->suspended.pop_back();
    }
    agenda->parents = std::move(next.parents);
    agenda->reaction_priority = next.reaction_priority;
    agenda->cause = std::move(next.cause);
    if (next.post) agenda->way_back = {*next.post, actor.body().position};
  }
  set_task(actor, std::move(next.task), next.steps_to_tick == 0 ? never : actor.crowd().now + next.steps_to_tick);
  if (const std::optional<Progress> switched = switch_child(actor, actor.crowd().now - next.since)) return *switched;
  if (actor.mind().task.is(kind_of(Behaviour::Idle))) return stand_by(actor, {}, never);
  const Progress progress = actor.mind().task->on_start(actor, Start::Resumed);
  if (next.has_said_no_way) keep_no_way(actor.crowd(), actor.slot);
  return progress;
}

Progress go_on_with(Actor actor, Task task, Step steps) {
  set_task(actor, std::move(task), steps == 0 ? never : actor.crowd().now + steps);
  return actor.mind().task->on_start(actor, Start::Resumed);
}

/// A journey that is over gives way to its purpose, and a task whose target has gone to another map to a journey.
Progress across_maps(Actor actor, Progress progress) {
  Task& task = actor.mind().task;
  while (actor.store.realm.atlas != nullptr || progress.has_got_there) {
    if (progress.has_got_there) {
      task->on_suspend(actor);
      Purpose purpose = take_purpose(task);
      progress = purpose.task ? go_on_with(actor, std::move(*purpose.task), purpose.steps_to_tick)
                              : begin_here(actor, purpose.order);
    } else if (progress.goes_round) {
      hold_for_way_round(actor);
      progress = go_on_with(actor, std::exchange(task, {}), 0);
    } else if (progress.reason == Failure::TargetGone && is_on_another_map(actor.store, task->target())) {
      const Order order = task->order();
      if (const std::optional<Progress> ending = ending_at_portal(actor, order)) return *ending;
      end_task(actor, task, false);
      progress = begin(actor, order);
    } else {
      break;
    }
  }
  return progress;
}

/// Where there is something else to do, an order does not wait for a way to open.
Progress without_waiting(Actor actor, Progress progress) {
  progress = across_maps(actor, progress);
  if (!progress.has_no_way) return progress;
  const Task* container = container_within(actor.agenda().parents);
  const bool has_more = container != nullptr && !container->is(kind_of(Behaviour::Custom)) &&
                        !container->is(kind_of(Behaviour::Schedule));
  return has_more || is_in_plain_reaction(actor) ? failed(Failure::NoWay) : progress;
}

void set_aside(Actor actor, const Post& post, bool has_said_no_way, int next_priority, Cause next_cause) {
  Mind& mind = actor.mind();
  const Step now = actor.crowd().now;
  Agenda& agenda = mind.agenda.edit();
  agenda.way_back.reset();
  agenda.suspended.push_back({std::exchange(mind.task, {}), std::exchange(agenda.parents, {}), steps_to_tick(actor),
                              std::exchange(agenda.reaction_priority, next_priority),
                              std::exchange(agenda.cause, std::move(next_cause)), post, has_said_no_way, now});
}

/// The depth of the innermost task of that order.
std::optional<std::size_t> depth_of(Behaviour behaviour, const Task& task, std::span<const Task> parents) {
  for (std::size_t depth = parents.size() + 1; depth-- > 0;) {
    if ((depth < parents.size() ? parents[depth] : task).is(kind_of(behaviour))) return depth;
  }
  return std::nullopt;
}

}  // namespace

const TaskKind& pause_kind() { return TaskOf<pause_traits, UINT8_MAX>::its_kind; }

bool carries_out(const Mind& mind, std::size_t depth, const Order& order) {
  return (depth < mind.agenda->parents.size() ? mind.agenda->parents[depth] : mind.task)->carries_out(order);
}

bool is_live(Actor actor, const Order& order) {
  // An agent that stands because its trip is over has not been told to stand.
  const bool only_finished = std::holds_alternative<Idle>(order) && actor.trip().state != WalkState::Stopped;
  return carries_out(actor.mind(), 0, order) && !only_finished;
}

void note_behaviour(Actor actor) {
  const Mind& mind = actor.mind();
  actor.store.behaviours[actor.slot] = (mind.agenda->parents.empty() ? mind.task : mind.agenda->parents[0]).behaviour();
}

bool is_in_plain_reaction(Actor actor) {
  const Agenda& agenda = actor.agenda();
  const auto is_rule = [](const Task& parent) { return parent.is(kind_of(Behaviour::Custom)); };
  return agenda.is_reacting() && std::none_of(agenda.parents.begin(), agenda.parents.end(), is_rule);
}

Step steps_to_tick(Actor actor) {
  const Step due = actor.store.next_ticks[actor.slot];
  return due == never ? 0 : std::max(due, actor.crowd().now + 1) - actor.crowd().now;
}

void take_up(Actor actor, Task task, Step steps_to_tick) {
  carry_on(actor, go_on_with(actor, std::move(task), steps_to_tick));
}

void give_order(Actor actor, const Order& order, std::string_view map) {
  // An order that is only repeated keeps its map, wherever it has taken the agent.
  const std::string& own_map = actor.agenda().cause.map;
  const bool is_repeat =
      is_live(actor, order) && (map.empty() || map == (own_map.empty() ? actor.store.realm.map : own_map));
  if (Agenda* agenda = map.empty() ? actor.mind().agenda.edited() : &actor.mind().agenda.edit()) {
    for (Suspended& aside : agenda->suspended) aside.task->on_end(actor, false);
    agenda->suspended.clear();
    agenda->reaction_priority = not_a_reaction;
    agenda->cause = {.map = is_repeat ? own_map : std::string(map)};
    agenda->patience = {};
  }
  if (is_repeat) return;
  if (Agenda* agenda = actor.mind().agenda.edited()) agenda->way_back.reset();
  replace_from(actor, 0, order);
}

void interrupt(Actor actor, const Order& order, int reaction_priority, Cause cause) {
  Mind& mind = actor.mind();
  mind.task->on_suspend(actor);
  const bool is_reaction = reaction_priority != not_a_reaction;
  Post post = post_of(actor);
  // The game would not give a bare `Face` only to have it undone.
  post.stood = post.stood && (is_reaction || !std::holds_alternative<Face>(order));
  const bool has_said_no_way = is_reaction && cause.trigger == Trigger::NoWay &&
                               actor.trip().state == WalkState::NoWay && !actor.trip().options.all_or_nothing;
  set_aside(actor, post, has_said_no_way, reaction_priority, std::move(cause));
  carry_on(actor, begin(actor, order));
}

void replace_from(Actor actor, std::size_t depth, const Order& order) {
  Mind& mind = actor.mind();
  const bool may_amend =
      actor.store.realm.atlas == nullptr || !destination_of(actor, order, depth == 0 ? mind.agenda->cause.map : "");
  if (may_amend && mind.agenda->parents.size() == depth && mind.task->amend(actor, order)) return;
  if (may_amend && mind.agenda->parents.size() == depth + 1 && mind.agenda.edit().parents[depth]->amend(actor, order))
    return;

  end_task(actor, mind.task, false);
  drop_parents(actor, depth);
  carry_on(actor, begin(actor, order));
}

void carry_on(Actor actor, Progress progress) {
  Mind& mind = actor.mind();
  bool has_resumed = false;
  bool was_reacting = false;
  // A loop, since any number of tasks may take no time. Each container bounds its own laps, but those multiply.
  constexpr std::size_t most_instant_tasks = 10 * limits::routine_steps;
  std::size_t ended = 0;
  for (progress = without_waiting(actor, progress); progress.outcome; progress = without_waiting(actor, progress)) {
    end_task(actor, mind.task, progress.outcome == Outcome::Succeeded);
    if (++ended > most_instant_tasks && !mind.agenda->parents.empty()) {
      unwind(mind.task, mind.agenda.edit().parents, 0);
      progress = failed(Failure::EndlessLoop);
    }
    if (progress.reason) {
      report_failure(actor, mind.task, *progress.reason, step_in(mind.agenda->parents));
      if (mind.agenda->is_reacting()) note_failed_reaction(actor, *progress.reason);
    }
    if (!mind.agenda->parents.empty()) {
      progress = advance_parent(actor, progress.outcome);
      continue;
    }
    has_resumed = has_resumed || !mind.agenda->suspended.empty();
    was_reacting = was_reacting || mind.agenda->is_reacting();
    progress = resume_next(actor);
  }
  if (has_resumed) take_up_post(actor, was_reacting);
  // Each step of a routine that stands has stopped the walk back.
  if (mind.agenda->way_back) walk_back_if_owed(actor);
}

void end_at(Actor actor, std::size_t depth, Progress progress) {
  cut_back(actor, depth, progress.outcome == Outcome::Succeeded);
  carry_on(actor, progress);
}

void review_containers(Actor actor) {
  if (const std::optional<Progress> switched = switch_child(actor, std::nullopt)) carry_on(actor, *switched);
}

const Task* container_within(std::span<const Task> parents) {
  for (std::size_t depth = parents.size(); depth-- > 0;) {
    if (!parents[depth].is(name_lookup_kind()) && !parents[depth].is(kind_of(Behaviour::Until))) return &parents[depth];
  }
  return nullptr;
}

std::optional<std::size_t> find_interruption(const Agenda& agenda, std::string_view name) {
  if (agenda.cause.name == name) return agenda.suspended.size();
  for (std::size_t level = agenda.suspended.size(); level-- > 0;) {
    if (agenda.suspended[level].cause.name == name) return level;
  }
  return std::nullopt;
}

void end_interruption(Actor actor, std::size_t level) {
  base::ShortList<Suspended>& orders = actor.mind().agenda.edit().suspended;
  if (level == orders.size()) return end_order(actor);
  orders[level].task->on_end(actor, false);
  orders.erase(orders.begin() + level, orders.begin() + level + 1);
}

base::ShortList<Suspended> single_out(Actor actor, std::string_view name) {
  const std::optional<std::size_t> level = find_interruption(actor.agenda(), name);
  set_aside(actor, post_of(actor), false, not_a_reaction, {});
  base::ShortList<Suspended>& orders = actor.mind().agenda.edit().suspended;
  base::ShortList<Suspended> others = std::exchange(orders, {});
  if (!level) return others;
  orders.push_back(std::move(others[*level]));
  others.erase(others.begin() + *level, others.begin() + *level + 1);
  return others;
}

void resume_orders(Actor actor) {
  carry_on(actor, resume_next(actor));
  take_up_post(actor, false);
}

void end_order(Actor actor) {
  end_task(actor, actor.mind().task, false);
  stand(actor.crowd(), actor.slot, WalkState::Stopped);
  end_at(actor, 0, succeeded);
}

void finish(Actor actor, Behaviour behaviour, Outcome outcome) {
  Mind& mind = actor.mind();
  const Progress progress = outcome == Outcome::Failed ? failed(Failure::GameFailed) : succeeded;
  if (const std::optional<std::size_t> depth = depth_of(behaviour, mind.task, mind.agenda->parents))
    return end_at(actor, *depth, progress);
  for (std::size_t i = mind.agenda->suspended.size(); i-- > 0;) {
    Suspended& aside = mind.agenda.edit().suspended[i];
    const std::optional<std::size_t> depth = depth_of(behaviour, aside.task, aside.parents);
    if (!depth) continue;
    aside.task->on_end(actor, *depth == aside.parents.size() && outcome == Outcome::Succeeded);
    unwind(aside.task, aside.parents, *depth);
    if (progress.reason) report_failure(actor, aside.task, *progress.reason, step_in(aside.parents));
    aside.task = Task(pause_kind());
    static_cast<PauseTask*>(aside.task->state())->ends_as = outcome;
    return;
  }
}

}  // namespace npc::behaviour
