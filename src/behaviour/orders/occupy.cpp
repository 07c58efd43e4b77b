#include "behaviour/orders/approach.hpp"
#include "behaviour/orders/commands.hpp"
#include "behaviour/runtime/journeys.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "behaviour/runtime/task_stack.hpp"
#include "objects/facts.hpp"
#include "objects/spots.hpp"

namespace npc::behaviour {
namespace {

using objects::Claim;
using objects::Looking;

// Seconds between looks for a spot while it has none, and at how near it has come to a queue.
constexpr double looking_interval = 2;
constexpr double approach_interval = 0.2;
// Metres from the end of a queue within which it has come, and takes its turn.
constexpr double joining_distance = 2;
// Metres from its goal within which a trip has got there. Others may stop it further off.
constexpr double at_goal = 0.3;
// Metres from its spot within which a holder asks for room. After each so many seconds there it asks for more, and the
// sixth time it is blocked.
constexpr double asking_distance = 4;
constexpr double asking_interval = 3;
constexpr std::uint32_t asks_until_blocked = 6;
// After so many trips in a row that found no way where there seemed to be one, it has none.
constexpr std::uint32_t most_false_ways = 2;

struct OccupyTask {
  Occupy order;
  std::uint64_t claim = 0;   ///< Its serial.
  Step stayed = 0;           ///< Before its present stay,
  Step stays_since = never;  ///< which began in this step.
  Step waits_since = never;  ///< For its turn to search.
  std::uint32_t false_ways = 0;
  Step asks_at = never;
  std::uint32_t asks = 0;

  void shift_steps(std::int64_t by) {
    for (Step* step : {&stays_since, &waits_since, &asks_at}) *step = shifted(*step, by);
  }
  static constexpr auto fields() {
    using T = OccupyTask;
    constexpr schema::Spec added = as::plain.since(2);
    return record("OccupyTask", field(1, "order", &T::order, added), field(2, "claim", &T::claim, added),
                  field(3, "stayed", &T::stayed, added), field(4, "stays_since", &T::stays_since, added),
                  field(5, "waits_since", &T::waits_since, added), field(6, "false_ways", &T::false_ways, added),
                  field(7, "asks_at", &T::asks_at, added), field(8, "asks", &T::asks, added));
  }
};

Claim* claim_of(TaskContext self, const OccupyTask& task) {
  Claim* claim = self.objects().claims.all.find(self.slot());
  return claim != nullptr && claim->serial == task.claim ? claim : nullptr;
}

/// A name may be that of a fact, which gives a spot, the name of some, or the place of one.
Target spots_meant(TaskContext self, const Target& given) {
  objects::ObjectStore& store = self.objects();
  const auto* word = given.get_if<std::string>();
  const objects::FactData* data = word != nullptr ? fact_known_to(store, self.slot(), *word) : nullptr;
  if (data == nullptr) return word != nullptr ? Target(name_meant(self, *word)) : given;
  const Value& value = data->fact.value;
  if (schema::suits(value.target, schema::aim::spot)) return value.target;
  if (const auto* point = value.target.get_if<Point>()) {
    const base::Location there = self.location_of(*point);
    for (const std::uint32_t spot : spots_near(store, box_round(there.ground, at_goal))) {
      if (crowd::length_of_way(there, store.spots[spot].location) < at_goal) return store.spots.id_of(spot);
    }
  }
  const std::string_view meant = name_meant(self, *word);
  return spots_called(store, meant).all.empty() ? given : Target(meant);
}

void end_stay(TaskContext self, OccupyTask& task) {
  if (task.stays_since != never) task.stayed += self.crowd().now - std::exchange(task.stays_since, never);
}

Progress stay(TaskContext self, OccupyTask& task, const Claim& claim) {
  const objects::SpotData& spot = self.objects().spots[claim.spot];
  if (self.body().drive != crowd::Drive::Stand) self.stand();
  const Vec towards = spot.location.ground - claim.entry.ground;
  const Vec facing = unit_or(self.location_of(spot.definition.facing).ground,
                             length(towards) > at_goal ? unit_or(towards, {}) : Vec{});
  if (!is_zero(facing)) turn_to(self.crowd(), self.slot(), facing);
  end_stay(self, task);
  task.stays_since = self.crowd().now;
  if (task.order.seconds < 0) {
    self.tick_at(never);
    return running;
  }
  const Step steps = self.crowd().steps_in(task.order.seconds);
  self.tick_at(self.crowd().now + steps - std::min(steps, task.stayed));
  return task.stayed < steps ? running : succeeded;
}

void walk_to(TaskContext self, const OccupyTask& task, const base::Location& goal) {
  const bool is_bound_there = self.body().drive == crowd::Drive::Route && self.trip().target.leader == none &&
                              self.trip().target.goal.ground == goal.ground;
  if (!is_bound_there) start_trip(self.crowd(), self.slot(), {.goal = goal}, self.pace(task.order.run));
}

void queue_up(TaskContext self, const OccupyTask& task, const Claim& claim) {
  const auto [place, ahead] = place_in_queue(self.objects(), self.slot());
  const double gap = crowd::length_of_way(location_of(self.body()), place);
  const bool has_come = gap < joining_distance && has_clear_line(self.crowd(), self.slot(), place);
  // One that is on its way to the end of a queue may pass the spot itself first.
  const bool passes_spot = crowd::length_of_way(location_of(self.body()), claim.entry) < joining_distance;
  if (claim.stage == Claim::Stage::Approaching && (has_come || passes_spot)) join_queue(self.objects(), self.slot());
  const bool has_been_there = self.trip().state == WalkState::Arrived && self.trip().target.goal.ground == place.ground;
  if (has_been_there) {
    if (claim.stage == Claim::Stage::Approaching) join_queue(self.objects(), self.slot());
    turn_to(self.crowd(), self.slot(), unit_or(ahead.ground - self.body().position, self.body().facing));
  } else {
    walk_to(self, task, place);
  }
  self.tick_after(claim.stage == Claim::Stage::Approaching ? approach_interval : looking_interval);
}

/// One that only steps aside would never get past the holder, so each is given a trip of its own.
void send_loiterers_out(TaskContext self, const base::Location& entry) {
  const double reach = self.body().radius + distance(self.body().position, entry.ground);
  for (const Slot slot : loiterers_at(self.objects(), self.slot(), reach)) {
    const Actor loiterer{actor_of(self).store, slot};
    // Its partner in a talk would go on with its orders, and might want this very spot.
    if (loiterer.agenda().suspended.size() >= limits::interruptions || has_talked(loiterer.mind().task)) continue;
    if (const std::optional<base::Location> place = place_in_the_open(self.objects(), slot, entry))
      interrupt(loiterer, for_seconds(asking_interval * asks_until_blocked, GoTo{self.objects().vector_at(*place)}));
  }
}

void ask_for_room(TaskContext self, OccupyTask& task, const Claim& claim) {
  // Nobody is in the way in a skip in time.
  if (const Step until = end_of_skip(self.objects()); until != 0) return self.tick_at(until + 1);
  const bool is_near = distance(self.body().position, claim.entry.ground) < asking_distance;
  self.tick_after(is_near ? approach_interval : looking_interval);
  if (!is_near) return;
  const Step now = self.crowd().now;
  const bool is_held_up = now >= task.asks_at;
  if (is_held_up || task.asks_at == never) task.asks_at = now + self.crowd().steps_in(asking_interval);
  clear_spot_for(self.objects(), self.slot());
  if (is_held_up) send_loiterers_out(self, claim.entry);
  if (is_held_up && ++task.asks == asks_until_blocked && self.trip().state != WalkState::Blocked)
    self.report_trip(WalkState::Blocked, self.objects().spots.id_of(claim.spot));
}

/// Does what its claim calls for.
Progress act_on(TaskContext self, OccupyTask& task, const Claim& claim) {
  if (claim.stage != Claim::Stage::Walking) {
    task.asks_at = never;
    task.asks = 0;
  }
  if (claim.stage == Claim::Stage::Seated) return stay(self, task, claim);
  if (claim.holds()) {
    walk_to(self, task, claim.entry);
    ask_for_room(self, task, claim);
  } else {
    queue_up(self, task, claim);
  }
  return running;
}

Progress report_no_spot(TaskContext self, const OccupyTask& task, const Target& wanted) {
  const auto* word = wanted.get_if<std::string>();
  if (word != nullptr && spots_called(self.objects(), *word).all.empty()) return failed(Failure::UnknownName);
  if (word == nullptr && !locate_target(self, wanted)) return failed(Failure::TargetGone);
  if (self.trip().state != WalkState::NoWay || !self.trip().options.all_or_nothing) {
    stand_with_no_way(self.crowd(), self.slot(),
                      position_of(self.objects(), wanted).value_or(location_of(self.body())));
    self.report_trip(WalkState::NoWay, task.order.target);
  }
  self.tick_after(looking_interval);
  return after_trip(WalkState::NoWay);
}

Progress look_later(TaskContext self, const OccupyTask& task, Step steps) {
  if (claim_of(self, task) == nullptr && self.body().drive != crowd::Drive::Stand) self.stand();
  self.tick_at(self.crowd().now + steps);
  return running;
}

/// For one that has no claim, or waits.
Progress look_for_spot(TaskContext self, OccupyTask& task) {
  objects::ObjectStore& store = self.objects();
  task.waits_since = std::min(task.waits_since, self.crowd().now);
  if (self.crowd().suspended[self.slot()] || !may_search(self, task.waits_since)) return look_later(self, task, 1);
  task.waits_since = never;
  const Target wanted = spots_meant(self, task.order.target);
  crowd::Enquiry enquiry = patient_enquiry(self);
  // A spot that was out of reach may have come within it, and then those who wait go first.
  while (const std::optional<objects::FoundSpot> found =
             find_spot(store, self.slot(), wanted, Looking::ForFreeSpot, enquiry)) {
    offer_spot(store, found->spot);
    if (store.spots[found->spot].holder == none)
      task.claim = make_claim(store, self.slot(), wanted, *found, Claim::Stage::Walking);
    if (store.spots[found->spot].holder == self.slot()) break;
  }
  if (claim_of(self, task) == nullptr) {
    const std::optional<objects::FoundSpot> busy =
        enquiry.is_open ? std::nullopt : find_spot(store, self.slot(), wanted, Looking::ForQueue, enquiry);
    if (!busy && !enquiry.is_open && has_way_round(self, enquiry)) return way_round;
    if (enquiry.is_open) return look_later(self, task, self.crowd().scan_period);
    if (!busy) return report_no_spot(self, task, wanted);
    if (!task.order.waits) return failed(Failure::Busy);
    task.claim = make_claim(store, self.slot(), wanted, *busy, Claim::Stage::Approaching);
  }
  return act_on(self, task, *claim_of(self, task));
}

Progress go_on(TaskContext self, OccupyTask& task, bool looks) {
  const Claim* claim = claim_of(self, task);
  if (claim != nullptr && !claim->holds() && !may_use(self.objects(), self.slot(), claim->spot)) {
    release_claim(self.objects(), self.slot());
    claim = nullptr;
  }
  if (claim != nullptr && is_off_seat(self.objects(), self.slot())) leave_seat(self.objects(), self.slot());
  if (claim == nullptr || claim->stage != Claim::Stage::Seated) end_stay(self, task);
  return claim == nullptr || (looks && !claim->holds()) ? look_for_spot(self, task) : act_on(self, task, *claim);
}

Progress on_start(TaskContext self, OccupyTask& task, Start /*start*/) {
  if (claim_of(self, task) != nullptr) {
    set_claim_aside(self.objects(), self.slot(), false);
  } else {
    // That of an order which this one interrupts.
    release_claim(self.objects(), self.slot());
  }
  task.waits_since = task.asks_at = never;
  return go_on(self, task, true);
}

Progress on_tick(TaskContext self, OccupyTask& task) {
  const Claim* claim = claim_of(self, task);
  return go_on(self, task, claim == nullptr || claim->stage == Claim::Stage::Queued);
}

Progress on_way_opened(TaskContext self, OccupyTask& task, Opening opening) {
  return opening == Opening::Likely ? go_on(self, task, false) : running;
}

Progress on_trip_end(TaskContext self, OccupyTask& task, WalkState state) {
  Claim* claim = claim_of(self, task);
  if (claim == nullptr || claim->stage == Claim::Stage::Seated) return running;
  const SpotId spot = self.objects().spots.id_of(claim->spot);
  if (state == WalkState::NoWay) {
    release_claim(self.objects(), self.slot());
    if (++task.false_ways < most_false_ways) return look_for_spot(self, task);
    self.report_trip(state, spot);
    self.tick_after(looking_interval);
    return after_trip(state);
  }
  // It may have been given its spot while it was on its way to a place in the queue.
  if (!claim->holds() || self.trip().target.goal.ground != claim->entry.ground) return go_on(self, task, false);
  if (state == WalkState::Arrived && distance(self.body().position, claim->entry.ground) < at_goal) {
    task.false_ways = 0;
    self.report_trip(state, spot);
    take_seat(self.objects(), self.slot());
    return stay(self, task, *claim);
  }
  // Others are in the way. Another side may be free, or else another spot.
  if (state == WalkState::Blocked) self.report_trip(state, spot);
  crowd::Enquiry enquiry;
  if (const std::optional<crowd::Way> way = way_to_spot(self.objects(), self.slot(), claim->spot, enquiry)) {
    claim->entry = way->end;
  } else if (!enquiry.is_open) {
    release_claim(self.objects(), self.slot());
  }
  self.tick_after(approach_interval);
  return running;
}

void on_body_change(TaskContext self, OccupyTask& task) {
  keep_pace(self, task);
  const Claim* claim = claim_of(self, task);
  if (claim == nullptr) return;
  const bool has_left_queue = !claim->holds() && self.body().drive == crowd::Drive::Stand &&
                              distance(self.body().position, self.trip().target.goal.ground) > joining_distance;
  if (has_left_queue) self.stand();
  if (!has_left_queue && !is_off_seat(self.objects(), self.slot())) return;
  leave_seat(self.objects(), self.slot());
  self.tick_at(self.crowd().now + 1);
}

void on_suspend(TaskContext self, OccupyTask& task) {
  end_stay(self, task);
  if (claim_of(self, task) != nullptr) set_claim_aside(self.objects(), self.slot(), true);
}

void on_end(TaskContext self, OccupyTask& task, bool /*has_succeeded*/) {
  if (claim_of(self, task) != nullptr) release_claim(self.objects(), self.slot());
}

Waiting waiting(TaskContext self, const OccupyTask& task) {
  const Claim* claim = claim_of(self, task);
  if (claim == nullptr) return {WaitReason::Plan};
  const SpotId spot = self.objects().spots.id_of(claim->spot);
  if (claim->stage == Claim::Stage::Seated)
    return {WaitReason::Spot, spot, seconds_until(self.crowd(), self.next_tick())};
  return claim->holds() ? Waiting{WaitReason::Bodies} : Waiting{WaitReason::Queue, spot};
}

}  // namespace

// clang-format off
template <> constexpr Traits<OccupyTask> traits<Occupy>{
    .label = "occupy", .colour = Colour{204, 121, 167}, .is_tied_to_place = false, .validate = nullptr,
    .is_sound = nullptr, .on_start = on_start, .on_tick = on_tick, .on_trip_end = on_trip_end,
    .on_way_opened = on_way_opened, .on_body_change = on_body_change, .on_suspend = on_suspend, .amend = nullptr,
    .waiting = waiting, .on_end = on_end, .container = nullptr};
// clang-format on
template const TaskKind& kind_of<Occupy>();

}  // namespace npc::behaviour
