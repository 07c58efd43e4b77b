#include "base/trig.hpp"
#include "behaviour/orders/approach.hpp"
#include "behaviour/orders/commands.hpp"
#include "behaviour/orders/formations.hpp"
#include "behaviour/orders/stations.hpp"
#include "behaviour/runtime/scheduler.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "behaviour/runtime/task_stack.hpp"
#include "crowd/locomotion/facing.hpp"

namespace npc::behaviour {
namespace {

using objects::FormationMember;

struct FormUpTask {
  FormUp order;
  Vec heading{1, 0};           ///< The formation's, which lags behind its leader's.
  Vec offset{};                ///< Of its place from the leader, at its latest review.
  float floor = 0;             ///< The height of that place.
  bool is_straggling = false;  ///< From when it fell behind until it is back in its place.
  Step plans_until = 0;        ///< Having been held up, it keeps to planned routes until then.
  std::optional<Vec> halt{};   ///< Where the formation stands, while its leader does no more than sway.

  void shift_steps(std::int64_t by) { plans_until = shifted(plans_until, by); }

  static constexpr auto fields() {
    using T = FormUpTask;
    return record(
        "FormUpTask", field(1, "order", &T::order, as::plain.since(2)),
        field(2, "heading", &T::heading, as::unit_vector.since(2)),
        field(3, "offset", &T::offset, as::between(-4.0 * limits::coordinate, 4.0 * limits::coordinate).since(2)),
        field(4, "floor", &T::floor, as::in_world.since(2)),
        field(5, "is_straggling", &T::is_straggling, as::plain.since(2)),
        field(6, "plans_until", &T::plans_until, as::plain.since(2)),
        field(7, "halt", &T::halt, as::in_world.since(2)));
  }
};

// Radians per second at which a formation wheels. Any faster, and its wings could not keep up.
constexpr double wheeling_rate = 1.2;
// Metres that a leader has to go before a formation that has halted sets off.
constexpr double leaders_slack = 0.5;
// Metres from its place beyond which one is a straggler, and within which it is no longer.
constexpr double straggles_beyond = 5;
constexpr double rejoins_within = 1.5;
// Seconds without progress after which it plans a route, and for which it then does so.
constexpr float held_up_after = 1;
constexpr double plans_for = 2;
// Metres that its place may move before such a route is planned again, and from that place at which the route ends.
constexpr double place_drift = 1;
constexpr float near_place = 0.3F;
// Reviews from one look for a better place to the next, and the square metres that a swap has to save.
constexpr Step reviews_per_swap = 5;
constexpr double least_swap_gain = 1;

AgentId leader_of(const FormUpTask& task) { return *task.order.target.get_if<AgentId>(); }

float top_pace(TaskContext self) { return std::max(self.pace(true), self.pace(false)); }

std::uint32_t count_members(objects::ObjectStore& store, AgentId leader) {
  std::uint32_t count = 0;
  store.formations.for_each_round(leader, [&](Slot /*slot*/, const FormationMember& /*member*/) { ++count; });
  return count;
}

FormationMember& join_formation(TaskContext self, AgentId leader) {
  objects::ObjectStore& store = self.objects();
  if (FormationMember* known = store.formations.find(self.slot()); known != nullptr && known->centre == leader)
    return *known;
  leave_formation(actor_of(self));
  const std::uint32_t rank = count_members(store, leader);
  return store.formations.join(self.slot(), leader) = {leader, rank};
}

/// Changes places with another if that saves the two of them walking, so that their ways do not cross.
void swap_places(TaskContext self, const FormUpTask& task, Slot leader, FormationMember& own, std::uint32_t count) {
  const crowd::Crowd& crowd = self.crowd();
  const auto miss = [&](Slot slot, std::uint32_t rank) {
    return length_squared(crowd.bodies[leader].position +
                          rotated(place_in_formation(task.order, rank, count), task.heading) -
                          crowd.bodies[slot].position);
  };
  FormationMember* partner = nullptr;
  double most_gain = least_swap_gain;
  self.objects().formations.for_each_round(own.centre, [&](Slot other, FormationMember& theirs) {
    const double gain =
        miss(self.slot(), own.rank) + miss(other, theirs.rank) - miss(self.slot(), theirs.rank) - miss(other, own.rank);
    if (gain <= most_gain) return;
    most_gain = gain;
    partner = &theirs;
  });
  if (partner != nullptr) std::swap(own.rank, partner->rank);
}

void note_lag(TaskContext self, FormUpTask& task, FormationMember& own, double lag) {
  const crowd::Crowd& crowd = self.crowd();
  const bool was_straggling = task.is_straggling;
  task.is_straggling = lag > (was_straggling ? rejoins_within : straggles_beyond);
  if (task.is_straggling && !was_straggling) own.awaited_until = crowd.now + crowd.steps_in(task.order.wait_seconds);
  if (!task.is_straggling || (self.trip().state == WalkState::NoWay && self.body().drive == crowd::Drive::Stand))
    own.awaited_until = 0;
}

/// Halts, sets off or wheels.
void follow_lead(const crowd::Crowd& crowd, FormUpTask& task, Slot leader) {
  const Vec there = where_to_find(crowd, leader).ground;
  const Vec velocity = steady_velocity(crowd, leader);
  const bool moves = length(velocity) >= crawl;
  if (task.halt && (distance(*task.halt, there) > leaders_slack || crowd.bodies[leader].drive == crowd::Drive::Route))
    task.halt.reset();
  if (task.halt) return;
  if (moves) {
    const Vec most_turn = base::direction_at(std::min(wheeling_rate * crowd.scan_seconds(), base::pi));
    task.heading = crowd::turned_towards(task.heading, unit_or(velocity, {}), most_turn);
  } else {
    task.halt = there;
  }
}

/// From the leader, who is at `middle`.
Vec offset_of_place(TaskContext self, FormUpTask& task, Slot leader, nav::Place middle, std::uint32_t rank,
                    std::uint32_t count) {
  const Vec way = unit_or(self.crowd().views[leader].heading, task.heading);
  const bool turns_about = dot(way, task.heading) < 0;
  const bool is_ahead = dot(self.body().position - middle.position, way) > 0;
  if ((turns_about || is_ahead) && is_too_narrow_to_pass(self, leader, middle, way)) {
    task.heading = way;
    if (is_ahead) return place_ahead(self, leader_of(task), middle, way);
  }
  return narrowed_place(self, leader, middle, task.heading, place_in_formation(task.order, rank, count), rank);
}

/// Works out where its place is now.
void review_place(TaskContext self, FormUpTask& task, Slot leader) {
  const crowd::Crowd& crowd = self.crowd();
  follow_lead(crowd, task, leader);
  FormationMember& own = join_formation(self, leader_of(task));
  const std::uint32_t count = count_members(self.objects(), own.centre);
  if ((crowd.now + self.slot()) / crowd.scan_period % reviews_per_swap == 0)
    swap_places(self, task, leader, own, count);
  const base::Location there = where_to_find(crowd, leader);
  task.offset = {};
  task.floor = there.height.value_or(0);
  if (const std::optional<nav::Place> middle = place_beside(self, leader)) {
    const Vec place = middle->position + offset_of_place(self, task, leader, *middle, own.rank, count);
    task.offset = place - there.ground;
    if (crowd.has_floors()) task.floor = height_at(*crowd.mesh, place_along(*crowd.mesh, *middle, place));
  }
  const base::Location place{there.ground + task.offset, crowd.has_floors() ? task.floor : self.body().height};
  note_lag(self, task, own, crowd::length_of_way(location_of(self.body()), place));
}

void plan_to_place(TaskContext self, const base::Location& place) {
  crowd::Crowd& crowd = self.crowd();
  const crowd::Trip& trip = self.trip();
  const bool is_planned = trip.target.leader == none && trip.state != WalkState::Stopped;
  if (!is_planned) return start_trip(crowd, self.slot(), {place, near_place}, top_pace(self));
  if (crowd::length_of_way(trip.target.goal, place) < place_drift || !may_plan_again(crowd, self.slot())) return;
  if (trip.state == WalkState::Arrived) return start_trip(crowd, self.slot(), {place, near_place}, top_pace(self));
  amend_trip(crowd, self.slot(), {place, near_place});
}

/// Whether the other forms on the agent, itself or by way of more leaders.
bool is_led_by(TaskContext self, Slot other) {
  objects::ObjectStore& store = self.objects();
  for (std::size_t links = 0; links < store.agent_ids.population() && other != self.slot(); ++links) {
    const FormationMember* member = store.formations.find(other);
    other = member != nullptr ? store.agent_ids.slot_of(member->centre).value_or(none) : none;
    if (other == none) break;
  }
  return other == self.slot();
}

Progress on_start(TaskContext self, FormUpTask& task, Start /*start*/) {
  const std::optional<Slot> leader = find_leader(self, task.order.target);
  if (!leader) return failed(Failure::TargetGone);
  if (is_led_by(self, *leader)) {
    self.stand();
    return failed(Failure::WrongTarget);
  }
  task.halt.reset();
  self.objects().agent_ids[*leader].ever_targeted = true;
  task.heading = self.crowd().bodies[*leader].facing;
  task.is_straggling = false;
  self.stand();
  review_place(self, task, *leader);
  self.tick_soon();
  return running;
}

Progress on_tick(TaskContext self, FormUpTask& task) {
  const std::optional<Slot> leader = find_leader(self, task.order.target);
  if (!leader) return failed(Failure::TargetGone);
  self.tick_soon();
  crowd::Crowd& crowd = self.crowd();
  if ((crowd.now + self.slot()) % crowd.scan_period == 0) review_place(self, task, *leader);
  if (self.body().in_traversal) return running;
  const Vec ground = task.halt.value_or(where_to_find(crowd, *leader).ground) + task.offset;
  const base::Location place{nearest_in(base::box_round({}, limits::coordinate), ground), task.floor};
  if (crowd.avoidance_states[self.slot()].stalled_seconds > held_up_after)
    task.plans_until = crowd.now + crowd.steps_in(plans_for);
  const Vec velocity = task.halt ? Vec{} : steady_velocity(crowd, *leader);
  if (crowd.now < task.plans_until || !keep_station(self, *leader, place, velocity, top_pace(self)))
    plan_to_place(self, place);
  if (self.body().drive == crowd::Drive::Stand) turn_to(crowd, self.slot(), task.heading);
  return running;
}

Progress on_trip_end(TaskContext self, FormUpTask& task, WalkState state) {
  if (state != WalkState::Arrived) self.report_trip(state, task.order.target);
  return running;
}

void on_body_change(TaskContext self, FormUpTask& /*task*/) {
  if (self.trip().target.leader == none) set_pace(self.crowd(), self.slot(), top_pace(self));
}

/// It keeps its place while it is away, but is not waited for.
void on_suspend(TaskContext self, FormUpTask& /*task*/) {
  if (FormationMember* own = self.objects().formations.find(self.slot())) own->awaited_until = 0;
}

void on_end(TaskContext self, FormUpTask& /*task*/, bool /*has_succeeded*/) { leave_formation(actor_of(self)); }

Waiting waiting(TaskContext /*self*/, const FormUpTask& task) { return {WaitReason::CloseEnough, task.order.target}; }

/// The player is never held, and nor is one who has something urgent to do.
bool may_wait(Actor leader) {
  const Behaviour behaviour = leader.mind().task.behaviour();
  return !is_players(leader) && !leader.agenda().is_reacting() && behaviour != Behaviour::Chase &&
         behaviour != Behaviour::Flee && behaviour != Behaviour::Reposition;
}

void set_waiting_leaders(AgentStore& store, base::SortedSet<Slot> waiting_now) {
  if (waiting_now == store.waiting_leaders) return;
  base::Vector<Slot> changed;
  std::ranges::set_symmetric_difference(waiting_now, store.waiting_leaders, std::back_inserter(changed));
  store.waiting_leaders = std::move(waiting_now);
  for (const Slot slot : changed) {
    report_body_change({store, slot});
    wake(store.crowd, slot);
  }
}

/// What the leader was doing of its own accord, if another can go on with that from where it had got to.
Suspended legacy_of(Actor leader, AgentId heir) {
  Suspended legacy = leader.agenda().suspended.empty() ? Suspended{leader.mind().task, {}, steps_to_tick(leader)}
                                                       : leader.agenda().suspended[0];
  const Task& own = legacy.task;
  constexpr std::array inherited{Behaviour::Patrol, Behaviour::Wander, Behaviour::GoTo, Behaviour::Follow,
                                 Behaviour::FormUp};
  const bool passes_on =
      std::ranges::any_of(inherited, [&](Behaviour behaviour) { return own.is(kind_of(behaviour)); });
  if (!passes_on || own->target() == Target(heir)) legacy = {};
  return legacy;
}

}  // namespace

// clang-format off
template <> constexpr Traits<FormUpTask> traits<FormUp>{
    .label = "form up", .colour = Colour{213, 94, 0}, .is_tied_to_place = false, .validate = nullptr,
    .is_sound = nullptr, .on_start = on_start, .on_tick = on_tick, .on_trip_end = on_trip_end, .on_way_opened = nullptr,
    .on_body_change = on_body_change, .on_suspend = on_suspend, .amend = nullptr, .waiting = waiting,
    .on_end = on_end, .container = nullptr};
// clang-format on
template const TaskKind& kind_of<FormUp>();

void leave_formation(Actor actor) {
  objects::Squads<FormationMember>& formations = actor.store.formations;
  const FormationMember* own = formations.find(actor.slot);
  if (own == nullptr) return;
  const FormationMember left = *own;
  formations.leave(actor.slot);
  formations.for_each_round(left.centre, [&](Slot /*slot*/, FormationMember& other) {
    if (other.rank > left.rank) --other.rank;
  });
}

void wait_for_stragglers(AgentStore& store) {
  if ((store.formations.empty() && store.waiting_leaders.empty()) || store.crowd.now % store.crowd.scan_period != 0)
    return;
  base::SortedSet<Slot> waiting_now;
  for (const auto& [slot, member] : store.formations) {
    const std::optional<Slot> leader = store.agent_ids.slot_of(member.centre);
    if (member.awaited_until > store.crowd.now && !store.crowd.suspended[slot] && leader && may_wait({store, *leader}))
      waiting_now.insert(*leader);
  }
  set_waiting_leaders(store, std::move(waiting_now));
}

void release_leaders(AgentStore& store) { set_waiting_leaders(store, {}); }

void pass_on_lead(Actor leader) {
  AgentStore& store = leader.store;
  const AgentId old = TaskContext(leader).id();
  base::Vector<std::pair<std::uint32_t, Slot>> by_rank;
  store.formations.for_each_round(old, [&](Slot slot, const FormationMember& member) {
    const auto* task = find_task<FormUpTask>(store.minds[slot]);
    if (task != nullptr && leader_of(*task) == old) by_rank.emplace_back(member.rank, slot);
  });
  if (by_rank.empty()) return;
  std::ranges::sort(by_rank);
  const Actor heir{store, by_rank.front().second};
  const AgentId heir_id = TaskContext(heir).id();
  store.agent_ids[heir.slot].ever_targeted = true;
  for (const auto& entry : std::span(by_rank).subspan(1)) {
    find_task<FormUpTask>(store.minds[entry.second])->order.target = heir_id;
    join_formation({store, entry.second}, heir_id);
  }
  // A later removal must find them under their new leader.
  store.removal_index.is_made = false;
  leave_formation(heir);
  store.raise(heir.slot, TookLead{.from = old});
  Suspended legacy = legacy_of(leader, heir_id);
  if (heir.mind().task.is(kind_of(Behaviour::FormUp)))
    return take_up(heir, std::move(legacy.task), legacy.steps_to_tick);
  for (Suspended& aside : heir.mind().agenda.edit().suspended) {
    if (!aside.task.is(kind_of(Behaviour::FormUp)) || aside.task->target() != Target(old)) continue;
    aside.task = legacy.task;
    aside.steps_to_tick = legacy.steps_to_tick;
  }
}

}  // namespace npc::behaviour
