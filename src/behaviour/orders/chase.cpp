#include "behaviour/orders/approach.hpp"
#include "behaviour/orders/matching_pace.hpp"
#include "behaviour/orders/searching.hpp"
#include "behaviour/orders/stations.hpp"
#include "behaviour/orders/surrounding.hpp"
#include "behaviour/runtime/posts.hpp"
#include "behaviour/runtime/reactions.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "crowd/locomotion/ground.hpp"
#include "objects/gazes.hpp"
#include "objects/portals.hpp"
#include "objects/senses.hpp"

namespace npc::behaviour {
namespace {

enum class ChasePhase : std::uint8_t { Closing, Shooting, GoingToLook, Searching };

// Places that it remembers having searched.
constexpr std::size_t most_searched = 12;

struct ChaseTask {
  Chase order;
  Vec origin{};  ///< What its leash counts from.
  base::Location last_seen{};
  Step next_attack = 0;
  Step search_ends = never;
  Step next_look = never;  ///< When it next picks a spot to search.
  ChasePhase phase = ChasePhase::Closing;
  Step gives_up_at = never;  ///< While it is cut off from its quarry.
  /// While it rests against a pack: where its quarry was when it stopped, and the attackers at its last count.
  std::optional<Vec> quarry_stood_at{};
  std::uint32_t attackers = 0;
  float milled_seconds = 0;     ///< For which it has been on the move beside a pack, with no chance to attack.
  std::uint32_t pack_size = 0;  ///< Counted with `attackers`, while it rests.
  Step seen_at = 0;             ///< When its quarry was at `last_seen`,
  Vec heading{};                ///< and which way that went.
  std::vector<base::Location> searched{};
  std::optional<Vec> station{};  ///< From its quarry: where it keeps, among others who surround that.

  void shift_steps(std::int64_t by) {
    for (Step* step : {&next_attack, &search_ends, &next_look, &gives_up_at, &seen_at}) *step = shifted(*step, by);
  }
  static constexpr auto fields() {
    return record("ChaseTask", field(1, "order", &ChaseTask::order), field(2, "origin", &ChaseTask::origin),
                  field(3, "last_seen", &ChaseTask::last_seen), field(4, "next_attack", &ChaseTask::next_attack),
                  field(5, "search_ends", &ChaseTask::search_ends), field(6, "next_look", &ChaseTask::next_look),
                  field(7, "phase", &ChaseTask::phase, as::enumerator(ChasePhase::Searching)),
                  field(8, "gives_up_at", &ChaseTask::gives_up_at, as::plain.since(2)),
                  field(9, "quarry_stood_at", &ChaseTask::quarry_stood_at, as::plain.since(2)),
                  field(10, "attackers", &ChaseTask::attackers, as::plain.since(2)),
                  field(11, "milled_seconds", &ChaseTask::milled_seconds, as::amount.since(2)),
                  field(12, "pack_size", &ChaseTask::pack_size, as::plain.since(2)),
                  field(13, "seen_at", &ChaseTask::seen_at, as::plain.since(2)),
                  field(14, "heading", &ChaseTask::heading, as::unit_vector.since(2)),
                  field(15, "searched", &ChaseTask::searched, as::in_world.up_to(most_searched).since(2)),
                  field(16, "station", &ChaseTask::station, as::in_world.since(2)));
  }
};

// Metres beyond its range within which a chaser takes a place round its quarry, and at which it waits for its turn.
constexpr double joins_ring_within = 3;
constexpr double waiting_gap = 1.2;
// It cannot get round a quarry that has more than this share of its own pace.
constexpr double fastest_surrounded = 0.8;
// Seconds without progress after which it leaves its place, and goes straight for its quarry.
constexpr float leaves_ring_after = 1;
// Seconds that a searcher pauses at each spot.
constexpr double search_pause = 0.7;
// A shooter closes to this share of its range, so that a target that shuffles does not set it off again.
constexpr float shooting_share = 0.9F;
// Metres that the target gains on one that has closed in, before that sets off again.
constexpr double lunge = 0.15;
// As `Station::leeway`. Twice this is less than a lunge, so it stays in range while it keeps pace.
constexpr double chasing_leeway = 0.05;
// Metres that its quarry moves before one that rests against a pack looks for a better place. A shove is no reason to,
// or each that set off would shove the next.
constexpr double pack_slack = 0.5;
// Seconds between its counts of the attackers meanwhile. The pack takes turns, so that not all rush for one free place.
constexpr double counting_interval = 2;
// Metres beyond its range within which chasers of the same quarry belong to the pack.
constexpr double pack_depth = 10;
// Radii from its edge within which another chaser that stands counts as a pack.
constexpr double beside_pack = 5;
// Seconds of milling about there after which it rests. Below a pace of 1 m/s, time counts more slowly.
constexpr float longest_milling = 6;
// The cosines of the angles from straight ahead within which it shoots and strikes: 6 and 45 degrees.
constexpr double shot_cosine = 0.995;
constexpr double blow_cosine = 0.7;
// One that it has given up on has to come within this share of its leash, so that the next chase has some slack.
constexpr float leash_share = 0.9F;

void go_to(TaskContext self, const base::Location& spot, bool run) {
  start_trip(self.crowd(), self.slot(), {spot, self.body().radius}, self.pace(run));
}

enum class GivingUp : std::uint8_t { NotFound, Leashed, NoWay };

Progress give_up(TaskContext self, const ChaseTask& task, GivingUp why) {
  const Chase& order = task.order;
  self.raise(ChaseEnded{.target = *order.target.get_if<AgentId>(),
                        .leashed = why == GivingUp::Leashed,
                        .no_way = why == GivingUp::NoWay});
  objects::Retry retry;
  if (why == GivingUp::NoWay) {
    retry = retry_after_no_way(self, order.target);
  } else if (distance(task.last_seen.ground, task.origin) >= leash_share * order.leash) {
    retry.leash = leash_share * order.leash;
  } else {
    // Its quarry is near enough, but the way there is not.
    retry.way = objects::Retry::Way::Straight;
  }
  if (order.shoots) retry.range = shooting_share * order.attack_range;
  if (why != GivingUp::NotFound) retry_later(self, order.target, retry);
  self.stand();
  return why == GivingUp::NoWay ? failed(Failure::NoWay) : succeeded;
}

/// Beyond its leash, it may still stand and shoot, or go straight for a quarry that is within it.
bool is_held_by_leash(TaskContext self, const ChaseTask& task) {
  const float leash = task.order.leash;
  if (leash < 0 || distance(self.body().position, task.origin) <= leash || task.phase == ChasePhase::Shooting)
    return false;
  return task.phase != ChasePhase::Closing || distance(task.last_seen.ground, task.origin) > leash ||
         !can_walk_straight(self.crowd(), self.slot(), task.last_seen);
}

/// Starts or stops the wait before it gives up for want of a way. While a plan is awaited, that stays as it is.
void note_way(TaskContext self, ChaseTask& task) {
  if (self.body().in_traversal) {
    task.gives_up_at = never;
    return;
  }
  const crowd::Route& route = self.crowd().routes[self.slot()];
  const WalkState state = self.trip().state;
  const bool walks = self.body().drive == crowd::Drive::Route;
  if (walks && !route.ready && state != WalkState::Blocked && self.body().pace > 0) return;
  const bool comes_into_range = task.order.shoots && (route.to_link || distance(route.end, task.last_seen.ground) <=
                                                                           shooting_share * task.order.attack_range);
  // A pack is worth waiting at only while it is one of attackers.
  const bool is_shut_out = state == WalkState::NoWay || (state == WalkState::Blocked && task.attackers == 0);
  const bool is_cut_off =
      walks ? state == WalkState::Blocked || self.body().pace == 0 || !(route.reaches_goal || comes_into_range)
            : is_shut_out && task.phase == ChasePhase::Closing;
  task.gives_up_at =
      is_cut_off ? std::min(task.gives_up_at, self.crowd().now + self.crowd().steps_in(patience_seconds)) : never;
}

/// Its aim lags a step behind a quarry that moves.
bool is_aimed_at(TaskContext self, const crowd::Body& quarry, double least_cosine) {
  const Vec facing = self.objects().facing_of(self.slot());
  const Vec apart = quarry.position - self.body().position;
  const double ahead = dot(facing, apart);
  return ahead >= least_cosine * length(apart) ||
         (ahead > 0 && std::abs(cross(facing, apart)) <= length(quarry.velocity) * self.crowd().step_seconds);
}

/// Metres between centres within which it can attack.
double range_of(TaskContext self, const Chase& order, Slot quarry) {
  return std::max<double>(order.attack_range,
                          catching_distance(self, quarry, 0) + position_doubt(self.crowd(), quarry) + lunge);
}

/// Metres between the two, where height counts only as far as one is wholly above the other.
double gap_between(TaskContext self, Slot quarry) {
  const crowd::Body& body = self.body();
  const crowd::Body& prey = self.crowd().bodies[quarry];
  const double above = self.crowd().has_floors() ? prey.feet() - body.feet() : prey.lift() - body.lift();
  const double rise = std::max(0.0, std::abs(above) - upward_reach(above > 0 ? body : prey));
  return std::sqrt(length_squared(prey.position - body.position) + rise * rise);
}

/// A blow needs a way for the feet.
bool can_strike(TaskContext self, const Chase& order, Slot quarry) {
  const base::Location there = location_of(self.crowd().bodies[quarry]);
  return distance(self.body().position, there.ground) <= range_of(self, order, quarry) &&
         self.crowd().are_in_arms_reach(self.slot(), quarry) && has_clear_line(self.crowd(), self.slot(), there);
}

/// How many others chase the quarry within these metres of it.
std::uint32_t count_chasers(TaskContext self, Slot quarry, double reach) {
  crowd::Crowd& crowd = self.crowd();
  std::uint32_t count = 0;
  for_each_near(crowd, self.slot(), crowd.bodies[quarry].position, reach, [&](Slot other, Vec /*offset*/) {
    if (crowd.trips[other].target.leader == quarry && self.is_chasing(other)) ++count;
  });
  return count;
}

/// Those who hold the places from which it could strike.
std::uint32_t count_attackers(TaskContext self, const Chase& order, Slot quarry) {
  return count_chasers(self, quarry, range_of(self, order, quarry) - self.body().radius);
}

/// Counts again. Returns whether an attacker has left the pack, and has not just been shoved out of range.
bool recount_pack(TaskContext self, ChaseTask& task, Slot quarry) {
  const std::uint32_t attackers = std::exchange(task.attackers, count_attackers(self, task.order, quarry));
  const std::uint32_t pack_size =
      std::exchange(task.pack_size, count_chasers(self, quarry, range_of(self, task.order, quarry) + pack_depth));
  return task.attackers < attackers && task.pack_size < pack_size;
}

/// Stays where a pack has stopped it. If that is out of range, it is blocked.
void rest_at_pack(TaskContext self, ChaseTask& task, Slot quarry) {
  task.quarry_stood_at = self.crowd().bodies[quarry].position;
  recount_pack(self, task, quarry);
  if (can_strike(self, task.order, quarry)) return;
  stand(self.crowd(), self.slot(), WalkState::Blocked);
  self.report_trip(WalkState::Blocked, task.order.target);
}

/// Each shove, and each glimpse of its quarry round a corner, starts a new trip. So the crowd cannot tell that a chaser
/// gets nowhere, and it has to count the time itself.
void rest_if_milling(TaskContext self, ChaseTask& task, Slot quarry) {
  crowd::Crowd& crowd = self.crowd();
  const crowd::Body& body = self.body();
  if ((crowd.now + self.slot()) % crowd.scan_period != 0 || body.drive != crowd::Drive::Route || body.in_traversal)
    return;
  bool is_beside_pack = false;
  if (task.phase != ChasePhase::Searching && length(steady_velocity(crowd, quarry)) < crawl) {
    for_each_near(crowd, self.slot(), body.position, (1 + beside_pack) * body.radius, [&](Slot other, Vec /*offset*/) {
      is_beside_pack = is_beside_pack || (crowd.bodies[other].drive == crowd::Drive::Stand &&
                                          crowd.trips[other].target.leader == quarry && self.is_chasing(other));
    });
  }
  const float seconds = static_cast<float>(crowd.scan_seconds()) * std::min(body.pace * body.speed_factor, 1.0F);
  task.milled_seconds = std::max(0.0F, task.milled_seconds + (is_beside_pack ? seconds : -seconds));
  if (const std::uint32_t attackers = is_beside_pack ? count_attackers(self, task.order, quarry) : 0;
      attackers > task.attackers) {
    // The pack is still filling, so its own turn may come.
    task.attackers = attackers;
    task.milled_seconds = 0;
  }
  if (task.milled_seconds < longest_milling) return;
  task.milled_seconds = 0;
  task.phase = ChasePhase::Closing;
  stand_before(crowd, self.slot(), quarry);
  rest_at_pack(self, task, quarry);
}

/// Whether one that rests at a pack has no reason to try for a better place.
bool keeps_resting(TaskContext self, ChaseTask& task, Slot quarry, Vec quarry_stood_at) {
  crowd::Crowd& crowd = self.crowd();
  if (distance(crowd.bodies[quarry].position, quarry_stood_at) > pack_slack) return false;
  const bool was_in_range = self.trip().state == WalkState::Arrived;
  if (can_strike(self, task.order, quarry)) {
    if (!was_in_range) stand(crowd, self.slot(), WalkState::Arrived);
    return true;
  }
  if (was_in_range) return false;
  if ((crowd.now + self.slot() * crowd.scan_period) % crowd.steps_in(counting_interval) != 0) return true;
  return !recount_pack(self, task, quarry);
}

void close_in(TaskContext self, ChaseTask& task, Slot quarry, double gap, double range) {
  const Chase& order = task.order;
  const crowd::Body& body = self.body();
  const bool stands = body.drive != crowd::Drive::Route;
  const bool stays = task.phase == ChasePhase::Shooting || (stands && task.quarry_stood_at);
  if (order.shoots && gap <= range * (stays ? 1 : shooting_share) &&
      objects::is_in_view(self.objects(), self.slot(), quarry)) {
    if (std::exchange(task.phase, ChasePhase::Shooting) != ChasePhase::Shooting)
      stand_before(self.crowd(), self.slot(), quarry);
  } else {
    const bool was_closing =
        std::exchange(task.phase, ChasePhase::Closing) == ChasePhase::Closing && self.trip().target.leader == quarry;
    const bool has_got_away = gap > catching_distance(self, quarry, 0) + lunge;
    if (was_closing && stands && task.quarry_stood_at) {
      if (!keeps_resting(self, task, quarry, *task.quarry_stood_at)) set_off_after(self, quarry, 0, order.run);
    } else if (was_closing && self.trip().state != WalkState::Arrived) {
      set_stop_within(self.crowd(), self.slot(), catching_distance(self, quarry, 0));
      keep_after(self, quarry);
    } else if (!was_closing || (has_got_away && may_plan_again(self.crowd(), self.slot()))) {
      set_off_after(self, quarry, 0, order.run);
    }
    match_pace(self, quarry, {.leeway = chasing_leeway}, order.run);
  }
  if (stands && body.drive == crowd::Drive::Stand)
    turn_to(self.crowd(), self.slot(), unit_or(self.crowd().bodies[quarry].position - body.position, body.facing));
}

/// The ring round its quarry on which the agent belongs now. Round one that stands, a pack spreads by itself.
objects::PackMember::Ring ring_for(TaskContext self, const ChaseTask& task, Slot quarry, bool is_near,
                                   bool may_strike) {
  using Ring = objects::PackMember::Ring;
  const crowd::Crowd& crowd = self.crowd();
  if (!is_near || task.order.shoots || crowd.bodies[quarry].in_traversal ||
      !crowd.are_in_arms_reach(self.slot(), quarry))
    return Ring::Neither;
  if (!may_strike) return Ring::Waiting;
  const double speed = length(steady_velocity(crowd, quarry));
  const bool can_get_round =
      speed >= crawl && speed < fastest_surrounded * self.pace(task.order.run) * self.body().speed_factor;
  return can_get_round && !self.body().is_on_grid() && crowd.collides(self.slot()) ? Ring::Striking : Ring::Neither;
}

/// Keeps the agent to its place round its quarry, if it has one.
bool surround(TaskContext self, ChaseTask& task, objects::PackMember& own, Slot quarry,
              objects::PackMember::Ring ring) {
  using Ring = objects::PackMember::Ring;
  crowd::Crowd& crowd = self.crowd();
  const bool had_station = task.station.has_value();
  if (std::exchange(own.ring, ring) != ring || (crowd.now + self.slot()) % crowd.scan_period == 0) {
    const double range = range_of(self, task.order, quarry);
    const double radius = ring == Ring::Waiting ? range + waiting_gap : range - lunge;
    task.station = ring != Ring::Neither ? place_on_ring(self, own, quarry, radius) : std::nullopt;
  }
  const crowd::Body& prey = crowd.bodies[quarry];
  const bool is_held_up = crowd.avoidance_states[self.slot()].stalled_seconds > leaves_ring_after;
  const std::optional<nav::Place> middle = task.station && !is_held_up ? place_beside(self, quarry) : std::nullopt;
  const auto keeps_to = [&](nav::Place place) {
    return keep_station(self, quarry, {place.position, height_or(crowd.mesh, place, prey.height)},
                        steady_velocity(crowd, quarry), self.pace(task.order.run));
  };
  if (middle && task.station && keeps_to(walk_by(self, *middle, *task.station))) {
    task.phase = ChasePhase::Closing;
    task.quarry_stood_at.reset();
    glance_at(self.objects(), self.slot(), task.order.target);
    return true;
  }
  task.station.reset();
  if (had_station) set_off_after(self, quarry, 0, task.order.run);
  return false;
}

void hunt(TaskContext self, ChaseTask& task, Slot quarry) {
  const Step now = self.crowd().now;
  task.search_ends = never;
  stop_looking_elsewhere(self.objects(), self.slot(), task.order.target);
  const double gap = gap_between(self, quarry);
  const double range = range_of(self, task.order, quarry);
  objects::PackMember& own = self.objects().packs.join(self.slot(), self.objects().agent_ids.id_of(quarry));
  const bool is_near = task.order.shoots ? task.phase == ChasePhase::Shooting : gap < range + joins_ring_within;
  // One that is behind a fence must not use up a turn.
  const bool is_ready =
      task.order.most_attackers >= 0 && is_near && now >= task.next_attack &&
      (task.order.shoots || has_clear_line(self.crowd(), self.slot(), location_of(self.crowd().bodies[quarry])));
  const bool may_strike = has_turn(self, own, task.order.most_attackers, is_ready);
  if (!surround(self, task, own, quarry, ring_for(self, task, quarry, is_near, may_strike)))
    close_in(self, task, quarry, gap, range);
  const bool is_placed = task.order.shoots ? task.phase == ChasePhase::Shooting : can_strike(self, task.order, quarry);
  if (!is_placed) return;
  task.gives_up_at = never;
  task.milled_seconds = 0;
  if (now < task.next_attack || !may_strike ||
      !is_aimed_at(self, self.crowd().bodies[quarry], task.order.shoots ? shot_cosine : blow_cosine) ||
      !objects::is_in_view(self.objects(), self.slot(), quarry) || has_lost_subject(self, task.order.target))
    return;
  task.next_attack = now + std::max<Step>(1, self.crowd().steps_in(task.order.cooldown));
  own.turn_ends = task.next_attack;
  self.raise(Attacked{.target = self.objects().agent_ids.id_of(quarry), .distance = static_cast<float>(gap)});
}

Trail trail_of(const ChaseTask& task) {
  return {*task.order.target.get_if<AgentId>(), task.last_seen, task.heading, task.searched};
}

void note_sighting(TaskContext self, ChaseTask& task, Slot quarry, const objects::Contact& contact) {
  if (std::exchange(task.seen_at, contact.in_view_at) == contact.in_view_at) return;
  const crowd::Crowd& crowd = self.crowd();
  const Vec velocity = steady_velocity(crowd, quarry);
  const bool is_on_link = contact.in_view && crowd.bodies[quarry].in_traversal;
  task.last_seen = is_on_link ? where_to_find(crowd, quarry) : contact.position;
  task.heading = contact.in_view && length(velocity) >= crawl ? unit_or(velocity, {}) : Vec{};
  task.searched.clear();
  // The trail has crossed its link.
  if (is_on_link) task.searched.push_back(contact.position);
}

Progress search(TaskContext self, ChaseTask& task, Slot quarry) {
  const crowd::Crowd& crowd = self.crowd();
  objects::PackMember& own = self.objects().packs.join(self.slot(), self.objects().agent_ids.id_of(quarry));
  own = {.centre = own.centre, .turn_ends = std::min(own.turn_ends, task.next_attack)};
  task.station.reset();
  // A pack may reach round a corner. Those at its back would only shove the rest if they went to look.
  const bool is_shut_out = task.phase == ChasePhase::Closing && self.body().drive == crowd::Drive::Stand &&
                           self.trip().state == WalkState::Blocked;
  if (is_shut_out && task.quarry_stood_at && keeps_resting(self, task, quarry, *task.quarry_stood_at)) return running;
  if (task.phase == ChasePhase::Closing || task.phase == ChasePhase::Shooting) {
    task.phase = ChasePhase::GoingToLook;
    go_to(self, task.last_seen, task.order.run);
  }
  if (task.phase != ChasePhase::Searching || self.body().in_traversal) return running;
  if (crowd.now >= task.search_ends) return give_up(self, task, GivingUp::NotFound);
  if (crowd.now < task.next_look || !may_search(self, task.next_look)) return running;
  const std::optional<base::Location> spot = next_place_to_search(self, trail_of(task));
  task.next_look = spot ? never : crowd.now + crowd.steps_in(search_pause);
  if (!spot) return running;
  if (task.searched.size() == most_searched) task.searched.erase(task.searched.begin());
  task.searched.push_back(*spot);
  go_to(self, *spot, false);
  return running;
}

Progress on_start(TaskContext self, ChaseTask& task, Start start) {
  if (start == Start::Fresh && task.order.leash >= 0) task.origin = tie_leash(self);
  task.next_attack = std::max(task.next_attack, self.next_attack());
  task.gives_up_at = never;
  task.milled_seconds = 0;
  task.attackers = 0;
  const std::optional<Slot> quarry = find_leader(self, task.order.target);
  if (!quarry) return failed(Failure::TargetGone);
  // It is told where its quarry is now. From then on it has only its own eyes.
  objects::focus_on(self.objects(), self.slot(), *quarry);
  task.last_seen = location_of(self.crowd().bodies[*quarry]);
  task.phase = ChasePhase::Closing;
  task.station.reset();
  task.seen_at = never;
  self.objects().packs.join(self.slot(), self.objects().agent_ids.id_of(*quarry));
  set_off_after(self, *quarry, 0, task.order.run);
  return running;
}

Progress on_tick(TaskContext self, ChaseTask& task) {
  const std::optional<Slot> quarry = find_leader(self, task.order.target);
  // One that has lost the trail does not know through which portal its quarry has gone.
  if (!quarry && task.phase == ChasePhase::Searching && is_on_another_map(self.objects(), task.order.target))
    return give_up(self, task, GivingUp::NotFound);
  if (!quarry) return failed(Failure::TargetGone);
  self.tick_soon();
  const objects::Contact* contact =
      objects::contact_with(self.objects(), self.slot(), self.objects().agent_ids.id_of(*quarry));
  if (contact != nullptr) note_sighting(self, task, *quarry, *contact);
  note_way(self, task);
  if (contact != nullptr && contact->in_view) {
    hunt(self, task, *quarry);
  } else if (const Progress progress = search(self, task, *quarry); progress.outcome) {
    return progress;
  }
  if (!task.station) rest_if_milling(self, task, *quarry);
  if (is_held_by_leash(self, task)) return give_up(self, task, GivingUp::Leashed);
  return self.crowd().now >= task.gives_up_at ? give_up(self, task, GivingUp::NoWay) : running;
}

Progress on_trip_end(TaskContext self, ChaseTask& task, WalkState state) {
  if (task.phase == ChasePhase::Closing) {
    const Slot quarry = self.trip().target.leader;
    task.quarry_stood_at.reset();
    if (state != WalkState::Arrived) {
      self.report_trip(state, task.order.target);
    } else if (quarry != none && self.crowd().avoidance_states[self.slot()].yielding->packed) {
      rest_at_pack(self, task, quarry);
    }
    return running;
  }
  const Step now = self.crowd().now;
  // It follows a trail across one link.
  if (task.phase == ChasePhase::GoingToLook && task.searched.empty()) {
    if (const std::optional<base::Location> beyond = link_taken(self, trail_of(task))) {
      task.searched.push_back(std::exchange(task.last_seen, *beyond));
      go_to(self, *beyond, task.order.run);
      return running;
    }
  }
  if (task.phase == ChasePhase::GoingToLook) task.search_ends = now + self.crowd().steps_in(task.order.search_seconds);
  task.phase = ChasePhase::Searching;
  task.next_look = now + self.crowd().steps_in(search_pause);
  return running;
}

void on_suspend(TaskContext self, ChaseTask& task) {
  objects::drop_focus(self.objects(), self.slot());
  self.objects().packs.leave(self.slot());
  self.set_next_attack(task.next_attack);
}

void on_body_change(TaskContext self, ChaseTask& task) {
  if (task.station) return;
  set_pace(self.crowd(), self.slot(), self.pace(task.order.run && task.phase != ChasePhase::Searching));
}

/// A chase that takes the place of another keeps its leash where that was tied.
bool amend(TaskContext self, ChaseTask& task, const Chase& order) {
  if (!position_of(self.objects(), order.target)) return false;
  const bool is_tied = task.order.leash >= 0;
  task.order = order;
  on_start(self, task, is_tied ? Start::Resumed : Start::Fresh);
  return true;
}

Waiting waiting(TaskContext self, const ChaseTask& task) {
  return task.phase == ChasePhase::Searching ? until_next_tick(self)
                                             : Waiting{WaitReason::CloseEnough, task.order.target};
}

}  // namespace

// clang-format off
template <> constexpr Traits<ChaseTask> traits<Chase>{
    .label = "chase", .colour = Colour{215, 35, 55}, .is_tied_to_place = false, .validate = nullptr,
    .is_sound = nullptr, .on_start = on_start, .on_tick = on_tick, .on_trip_end = on_trip_end, .on_way_opened = nullptr,
    .on_body_change = on_body_change, .on_suspend = on_suspend, .amend = amend, .waiting = waiting,
    .on_end = nullptr, .container = nullptr};
// clang-format on
template const TaskKind& kind_of<Chase>();

}  // namespace npc::behaviour
