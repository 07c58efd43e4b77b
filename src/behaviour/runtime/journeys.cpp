#include "behaviour/runtime/journeys.hpp"

#include "behaviour/runtime/named_targets.hpp"
#include "behaviour/runtime/posts.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "behaviour/runtime/task_stack.hpp"
#include "objects/facts.hpp"
#include "objects/portals.hpp"

namespace npc::behaviour {
namespace {

constexpr std::uint8_t journey_number = UINT8_MAX - 2;
// Seconds between looks at whether its portal is still open and its target still there; between plans while it has no
// way; and before it tries a portal again whose other side has sent it back.
constexpr double journey_review_interval = 0.5;
constexpr double no_way_interval = 2;
constexpr double refusal_interval = 30;
// Metres from a portal at which it stops, and within which it goes through if others keep it further off.
constexpr float portal_stop = 0.3F;
constexpr double portal_reach = 1.5;
// After so many trips in a row that found no way where there seemed to be one, it has none.
constexpr std::uint32_t most_failed_legs = 2;

/// Never a journey itself, so forged bytes cannot nest them without end.
struct HeldTask {
  Task task;

  void encode(schema::Encoder& out) const { task.encode(out); }
  void decode(schema::Decoder& in) {
    in.require(!in.has(journey_number));
    task.decode(in);
  }
  void check(schema::FieldChecker& checker, const schema::FieldPath& path) const { task.check(checker, path); }
};

struct JourneyTask {
  Order order;
  std::string map{};
  Target target{};
  std::optional<HeldTask> held{};
  Step held_tick = 0;
  objects::PassageId passage = 0;  ///< That it is walking to.
  std::uint32_t portals_left = 0;  ///< By its latest plan.
  std::uint32_t failed_legs = 0;
  Step waits_since = never;  ///< For its turn to plan.

  void shift_steps(std::int64_t by) {
    waits_since = shifted(waits_since, by);
    if (held) held->task->shift_steps(by);
  }
  static constexpr auto fields() {
    using T = JourneyTask;
    constexpr schema::Spec added = as::plain.since(2);
    return record("JourneyTask", field(1, "order", &T::order, added), field(2, "map", &T::map, added),
                  field(3, "target", &T::target, added), field(4, "held", &T::held, added),
                  field(5, "held_tick", &T::held_tick, as::counter.since(2)), field(6, "passage", &T::passage, added),
                  field(7, "portals_left", &T::portals_left, added), field(8, "failed_legs", &T::failed_legs, added),
                  field(9, "waits_since", &T::waits_since, added));
  }
};

constexpr Progress got_there{.has_got_there = true};

JourneyTask* journey_in(Task& task) {
  return task.is(journey_kind()) ? static_cast<JourneyTask*>(task->state()) : nullptr;
}

bool runs_on(const Order& order) {
  return std::visit(
      [](const auto& held) {
        if constexpr (requires { held.run; }) {
          return held.run;
        } else {
          return false;
        }
      },
      order);
}

/// Keeps up with a target that changes map. One that has gone is left for the order itself to find out.
bool is_there(TaskContext self, JourneyTask& task) {
  const objects::ObjectStore& store = self.objects();
  if (store.realm.atlas == nullptr) return true;
  if (task.target.get_if<AgentId>() != nullptr && !task.held) {
    const objects::ObjectStore* there = store_holding(*store.realm.atlas, task.target);
    if (there == nullptr) return true;
    if (task.map != there->realm.map) {
      task.map = there->realm.map;
      task.passage = task.portals_left = 0;
    }
  }
  return task.map == store.realm.map && task.portals_left == 0;
}

Progress say_no_way(TaskContext self, JourneyTask& task, double until_next_try) {
  task.passage = task.failed_legs = 0;
  if (self.trip().state != WalkState::NoWay || !self.trip().options.all_or_nothing) {
    stand_with_no_way(self.crowd(), self.slot(), location_of(self.body()));
    const auto* name = task.target.get_if<std::string>();
    const bool is_whole = name == nullptr && task.target && task.target.get_if<Point>() == nullptr;
    self.report_trip(WalkState::NoWay,
                     is_whole ? task.target : Target(name != nullptr ? task.map + '/' + *name : task.map));
  }
  self.tick_after(until_next_try);
  return after_trip(WalkState::NoWay);
}

std::optional<objects::Itinerary> itinerary_for(TaskContext self, const JourneyTask& task, crowd::Enquiry& enquiry) {
  objects::ObjectStore& store = self.objects();
  const objects::ObjectStore* there = store_called(*store.realm.atlas, task.map);
  const auto goals = there != nullptr ? goals_in(*there, task.target) : base::Vector<base::Location>();
  std::optional<objects::Itinerary> itinerary = plan_itinerary(store, self.slot(), task.map, goals, enquiry);
  // The order may have a way of its own to act on what it cannot walk to, such as over a counter.
  if (!itinerary && !enquiry.is_open && !goals.empty() && task.target.get_if<AgentId>() != nullptr)
    itinerary = plan_itinerary(store, self.slot(), task.map, {}, enquiry);
  return itinerary;
}

Progress set_out(TaskContext self, JourneyTask& task) {
  task.waits_since = std::min(task.waits_since, self.crowd().now);
  if (!may_search(self, task.waits_since)) {
    self.tick_at(self.crowd().now + 1);
    return running;
  }
  task.waits_since = never;
  crowd::Enquiry enquiry = patient_enquiry(self);
  const std::optional<objects::Itinerary> itinerary = itinerary_for(self, task, enquiry);
  if (enquiry.is_open) {
    if (self.body().drive != crowd::Drive::Stand) self.stand();
    self.tick_at(self.crowd().now + self.crowd().scan_period);
    return running;
  }
  task.portals_left = itinerary ? itinerary->portals : 0;
  if (is_there(self, task)) return got_there;
  const objects::Passage* passage =
      itinerary ? passage_open_to(self.objects(), self.slot(), itinerary->first) : nullptr;
  if (passage == nullptr) return say_no_way(self, task, no_way_interval);
  task.passage = passage->id;
  start_trip(self.crowd(), self.slot(), {passage->entrance().at, portal_stop}, self.pace(runs_on(task.order)));
  self.tick_after(journey_review_interval);
  return running;
}

/// It plans in a step, when the ground of every map is up to date.
Progress start_journey(TaskContext self, JourneyTask& task, Start /*start*/) {
  task.passage = 0;
  task.waits_since = never;
  if (is_there(self, task)) return got_there;
  self.stand();
  self.tick_at(self.crowd().now + 1);
  return running;
}

Progress tick_journey(TaskContext self, JourneyTask& task) {
  if (is_there(self, task)) return got_there;
  const bool is_on_way = self.body().drive == crowd::Drive::Route || self.objects().at_portals.contains(self.slot());
  if (!is_on_way || passage_open_to(self.objects(), self.slot(), task.passage) == nullptr) return set_out(self, task);
  // Little changes in a skip in time, and the portal is tried again on arrival.
  self.tick_after(end_of_skip(self.objects()) != 0 && task.target.get_if<AgentId>() == nullptr
                      ? refusal_interval
                      : journey_review_interval);
  if (end_of_skip(self.objects()) != 0) self.tick_at(std::min(self.next_tick(), end_of_skip(self.objects()) + 1));
  return running;
}

Progress end_leg(TaskContext self, JourneyTask& task, WalkState state) {
  const objects::Passage* passage = passage_open_to(self.objects(), self.slot(), task.passage);
  if (passage != nullptr &&
      distance(self.body().position, passage->entrance().at.ground) < self.body().radius + portal_reach &&
      state != WalkState::NoWay) {
    task.failed_legs = 0;
    self.objects().at_portals[self.slot()] = task.passage;
    self.tick_after(journey_review_interval);
    return running;
  }
  if (state == WalkState::Blocked) {
    self.report_trip(state, task.target);
    return running;
  }
  if (state == WalkState::NoWay && ++task.failed_legs >= most_failed_legs)
    return say_no_way(self, task, no_way_interval);
  self.tick_after(state == WalkState::Arrived && passage != nullptr ? journey_review_interval : 0);
  return running;
}

void pace_journey(TaskContext self, JourneyTask& task) {
  self.objects().at_portals.erase(self.slot());
  set_pace(self.crowd(), self.slot(), self.pace(runs_on(task.order)));
}

void suspend_journey(TaskContext self, JourneyTask& /*task*/) { self.objects().at_portals.erase(self.slot()); }

Waiting waiting_on_journey(TaskContext /*self*/, const JourneyTask& /*task*/) { return {WaitReason::Plan}; }

bool is_sound_journey(TaskContext self, const JourneyTask& task) {
  return !task.held || (!task.held->task->kind().is_container && task.held->task->is_sound(self));
}

// clang-format off
constexpr Traits<JourneyTask> journey_traits{
    .label = "journey", .colour = colours::trip, .is_tied_to_place = false, .validate = nullptr,
    .is_sound = is_sound_journey, .on_start = start_journey, .on_tick = tick_journey, .on_trip_end = end_leg,
    .on_way_opened = nullptr, .on_body_change = pace_journey, .on_suspend = suspend_journey, .amend = nullptr,
    .waiting = waiting_on_journey, .on_end = nullptr, .container = nullptr};
// clang-format on

bool is_bound_to_map(const Task& task) {
  if (task.is(journey_kind())) return false;
  const Behaviour behaviour = task.behaviour();
  if (behaviour == Behaviour::Chase) {
    const Order order = task->order();
    return std::get_if<Chase>(&order)->leash >= 0;
  }
  const Target target = task->target();
  return behaviour == Behaviour::Wander || behaviour == Behaviour::Patrol || behaviour == Behaviour::Move ||
         (behaviour != Behaviour::Act && target && target.get_if<AgentId>() == nullptr);
}

/// Replaces a task with a journey that holds it.
JourneyTask& hold(Task& task, Step steps_to_tick, const Destination& destination) {
  Task journey = journey_for(task->order(), destination);
  JourneyTask& state = *journey_in(journey);
  state.held = HeldTask{std::exchange(task, {})};
  state.held_tick = steps_to_tick;
  task = std::move(journey);
  return *journey_in(task);
}

/// For the current task, whose goal is on this map but beyond a portal.
void hold_to_come_back(Actor actor, const Target& goal) {
  Task& task = actor.mind().task;
  task->on_suspend(actor);
  hold(task, steps_to_tick(actor), {actor.store.realm.map, goal}).portals_left = 1;
}

/// What the current task's target stands for on this map.
Target target_meant(TaskContext self) {
  Target target = actor_of(self).mind().task->target();
  const auto* name = target.get_if<std::string>();
  if (name == nullptr) return target;
  const objects::FactData* data = fact_known_to(self.objects(), self.slot(), *name);
  const bool holds_thing =
      data != nullptr && data->fact.value.target && data->fact.value.target.get_if<std::string>() == nullptr;
  return holds_thing ? data->fact.value.target : Target(name_meant(self, *name));
}

}  // namespace

const TaskKind& journey_kind() { return TaskOf<journey_traits, journey_number>::its_kind; }

Task journey_for(const Order& order, const Destination& destination) {
  Task task(journey_kind(), &order);
  journey_in(task)->map = destination.map;
  journey_in(task)->target = destination.target;
  return task;
}

Purpose take_purpose(Task& journey) {
  JourneyTask& state = *journey_in(journey);
  if (!state.held) return {state.order};
  return {{}, std::move(state.held->task), state.held_tick};
}

bool go_round_by_portals(Actor actor) {
  Task& task = actor.mind().task;
  if (exits_of(actor.store).empty() || task.is(journey_kind()) || actor.trip().options.short_detours_only ||
      task.is(kind_of(Behaviour::Flee)))
    return false;
  const base::Location goal = goal_location_of(actor.crowd(), actor.slot);
  crowd::Enquiry enquiry = patient_enquiry(actor);
  const std::optional<objects::Itinerary> itinerary =
      plan_itinerary(actor.store, actor.slot, actor.store.realm.map, {&goal, 1}, enquiry);
  if (!enquiry.is_open && (!itinerary || itinerary->portals == 0)) return false;
  hold_to_come_back(actor, actor.store.vector_at(goal));
  take_up(actor, std::exchange(task, {}), 0);
  return true;
}

bool has_way_round(TaskContext self, crowd::Enquiry& enquiry) {
  objects::ObjectStore& store = self.objects();
  if (exits_of(store).empty()) return false;
  const std::optional<objects::Itinerary> itinerary =
      plan_itinerary(store, self.slot(), store.realm.map, goals_in(store, target_meant(self)), enquiry);
  return itinerary && itinerary->portals > 0;
}

void hold_for_way_round(Actor actor) { hold_to_come_back(actor, target_meant(actor)); }

bool still_has_to_cross(Actor actor) {
  JourneyTask* journey = journey_in(actor.mind().task);
  if (journey == nullptr || !is_there(actor, *journey)) return true;
  TaskContext(actor).tick_at(actor.crowd().now + 1);
  return false;
}

void hurry_journey(Actor actor) {
  JourneyTask& task = *journey_in(actor.mind().task);
  if (is_there(actor, task)) return carry_on(actor, got_there);
  crowd::Enquiry enquiry{crowd::Enquiry::IfLong::SearchOn};
  const std::optional<objects::Itinerary> itinerary = itinerary_for(actor, task, enquiry);
  if (!itinerary) return end_at(actor, actor.agenda().parents.size(), failed(Failure::NoWay));
  task.portals_left = itinerary->portals;
  if (itinerary->portals == 0) return carry_on(actor, got_there);
  actor.store.at_portals[actor.slot] = task.passage = itinerary->first;
}

void prepare_to_leave(Actor actor) {
  const std::string& here = actor.store.realm.map;
  const auto bind = [&](Task& task, Step steps, Cause& cause) {
    if (cause.map.empty()) cause.map = here;
    if (!is_bound_to_map(task)) return;
    const Target target = task->target();
    hold(task, steps, {here, target.get_if<AgentId>() == nullptr ? target : Target{}});
  };
  forget_posts(actor);
  note_jump(actor);
  Agenda& agenda = actor.mind().agenda.edit();
  if (agenda.reactions_map.empty()) agenda.reactions_map = here;
  bind(actor.mind().task, steps_to_tick(actor), agenda.cause);
  for (Suspended& aside : agenda.suspended) {
    bind(aside.task, aside.steps_to_tick, aside.cause);
    note_arrival(aside.task, false);
  }
}

void note_arrival(Task& task, bool is_by_portal) {
  if (JourneyTask* journey = journey_in(task))
    journey->portals_left = is_by_portal && journey->portals_left > 0 ? journey->portals_left - 1 : 0;
}

void shift_steps(Mind& mind, std::int64_t by) {
  mind.task->shift_steps(by);
  Agenda* agenda = mind.agenda.edited();
  if (agenda == nullptr) return;
  for (Task& parent : agenda->parents) parent->shift_steps(by);
  for (Suspended& aside : agenda->suspended) {
    aside.task->shift_steps(by);
    for (Task& parent : aside.parents) parent->shift_steps(by);
    aside.since = shifted(aside.since, by);
  }
  for (Step* step : {&agenda->next_attack, &agenda->ignores_failures_until, &agenda->ignores_arrivals_until})
    *step = shifted(*step, by);
  for (auto& cooldown : agenda->cooldowns) cooldown.second = shifted(cooldown.second, by);
}

void turn_back(Actor actor) {
  if (JourneyTask* journey = journey_in(actor.mind().task))
    carry_on(actor, say_no_way(actor, *journey, refusal_interval));
}

}  // namespace npc::behaviour
