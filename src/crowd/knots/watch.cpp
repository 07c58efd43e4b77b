#include "crowd/knots/watch.hpp"

#include "base/random.hpp"
#include "crowd/avoidance/right_of_way.hpp"
#include "crowd/knots/following.hpp"
#include "crowd/knots/plan.hpp"
#include "crowd/locomotion/movement.hpp"
#include "crowd/planning/progress.hpp"

namespace npc::crowd {
namespace {

// Seconds without progress after which a body is watched. On the grid it is usual to stand for another's whole step.
constexpr float watched_after = 0.3F;
constexpr float watched_on_tiles_after = 1.5F;
// Bodies are looked over once in this many scans.
constexpr Step scans_per_notice = 5;
// A gain is a second's walk, up to this many metres, beyond the best so far. A watch ends after several in a row, each
// within the given seconds of the last.
constexpr double longest_gain = 1.5;
constexpr std::uint8_t gains_to_end = 4;
constexpr float prompt_gain = 2;
// Seconds without a gain before a search. Each body within `company_reach` metres adds more than the one before, since
// in a throng it is normal to stand. With more than `most_company` it is a jam, which no small plan would mend.
constexpr float least_patience = 3;
constexpr float patience_per_pair = 0.25F;
constexpr double company_reach = 3;
constexpr std::uint32_t most_company = 12;
// Waiting for a turn at a passage counts at this rate.
constexpr float turn_waiting_rate = 0.1F;
// A body that has set off for its post this often is in a knot with others who want theirs.
constexpr std::uint8_t returns_in_vain = 2;
// Seconds between looks at a body's company, and before the next search after one that gave no plan.
constexpr double looking_interval = 1;
constexpr double searching_interval = 8;
// Whatever frees a stuck body mostly shows on a coarse roadmap, so it tries the finest only once in so many times.
constexpr std::uint8_t failures_per_fine_search = 8;
// A body whose plans have been dropped this often in a row is left to the local rules for a while.
constexpr std::uint8_t most_dropped_plans = 8;
// Metres. A goal that has moved further is another goal, and a body that has moved less has not changed the scene.
constexpr double same_goal = 1;
constexpr double scene_grain = 0.5;
// Enough `KnotWatch::seconds` for a search in any company.
constexpr float out_of_patience = least_patience + patience_per_pair * most_company * most_company;

bool returns_in_a_knot(const Crowd& crowd, Slot slot) {
  const YieldState& yielding = *crowd.avoidance_states[slot].yielding;
  return crowd.bodies[slot].drive == Drive::Return && yielding.returns >= returns_in_vain && !yielding.packed;
}

KnotWatch new_watch(const Crowd& crowd, Slot slot) {
  const Trip& trip = crowd.trips[slot];
  return {.goal = trip.target.goal.ground,
          .place = crowd.bodies[slot].position,
          .least_remaining = trip.remaining,
          .seconds = returns_in_a_knot(crowd, slot) ? out_of_patience : 0,
          .since = crowd.now};
}

void notice_the_held_up(Crowd& crowd) {
  for (std::uint32_t word = 0; word < crowd.awake.words(); ++word) {
    // Bodies on the grid coast through every step, and so may those whom they hold up.
    const base::Bits::Word deciding = crowd.tiles.count > 0 ? ~base::Bits::Word{0} : ~crowd.coasting.word(word);
    for (const Slot slot : SetBits(crowd.awake.word(word) & deciding, word * base::Bits::per_word)) {
      const AvoidanceState& avoidance = crowd.avoidance_states[slot];
      const float patience = crowd.tiles.bodies[slot] ? watched_on_tiles_after : watched_after;
      // One that has had to claim the right of way may keep on the move, and yet get nowhere.
      const bool is_urgent = crowd.tiles.bodies[slot] && avoidance.yielding->promotion != 0;
      const bool is_held_up =
          crowd.bodies[slot].drive == Drive::Route &&
          (is_urgent || std::max(avoidance.no_progress_seconds, avoidance.stalled_seconds) > patience);
      if ((is_held_up || returns_in_a_knot(crowd, slot)) && crowd.routes[slot].ready)
        crowd.knots.watches.try_emplace(slot, new_watch(crowd, slot));
    }
  }
}

void set_stuck(Crowd& crowd, Slot slot, bool is_stuck) {
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if (is_stuck) report_blocked(crowd, slot);
  if (is_stuck == is_stuck_in_knot(avoidance)) return;
  avoidance.yielding.edit().knot_role = is_stuck ? KnotRole::Stuck : KnotRole::Free;
  avoidance.forget(&YieldState::ticket);
  avoidance.forget(&YieldState::held_seconds);
  reset_progress(crowd, slot);
  wake(crowd, slot);
}

/// False if the body needs no more watching.
bool update_watch(Crowd& crowd, Slot slot, KnotWatch& watch) {
  const Body& body = crowd.bodies[slot];
  const Trip& trip = crowd.trips[slot];
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if (avoidance.yielding->knot_role == KnotRole::Member) return true;
  if (!crowd.params[slot].present || !crowd.collides(slot) || body.pace == 0 || body.in_traversal) return false;
  if (body.drive != Drive::Route) return returns_in_a_knot(crowd, slot);
  if (!crowd.routes[slot].ready || is_stuck_in_knot(avoidance)) return true;

  const double gain = std::min<double>(longest_gain, body.pace * body.speed_factor);
  // One that is after a moving goal need not get any nearer, so long as it gets about.
  const bool has_new_goal = has_goal_moved(crowd, slot, watch.goal);
  if (has_new_goal ? distance(body.position, watch.place) > gain : trip.remaining < watch.least_remaining - gain) {
    const int gains = watch.seconds < prompt_gain ? watch.gains + 1 : 0;
    watch = new_watch(crowd, slot);
    watch.gains = static_cast<std::uint8_t>(gains);
    return gains < gains_to_end;
  }
  const bool waits = avoidance.passage_turn == RightOfWay::Waiting;
  if (!avoidance.walled_in && !waits_at_link(crowd, slot))
    watch.seconds += static_cast<float>(crowd.scan_seconds()) * (waits ? turn_waiting_rate : 1);
  return true;
}

struct Company {
  std::uint32_t count = 0;  // of those who could make way
  bool has_walker = false;
  Step oldest_plan = std::numeric_limits<Step>::max();
  std::uint64_t scene = 0;
};

Company company_of(Crowd& crowd, Slot slot) {
  const auto hash_of_spot = [](std::uint64_t name, Vec point) {
    for (const double coordinate : {point.x, point.y})
      name = base::scrambled(name + static_cast<std::uint64_t>(static_cast<std::int64_t>(coordinate / scene_grain)));
    return name;
  };
  const Body& body = crowd.bodies[slot];
  Company company{.scene = hash_of_spot(slot, crowd.trips[slot].target.goal.ground)};
  for_each_near(crowd, slot, body.position, body.radius + company_reach * std::max(1.0, least_stride(crowd, slot)),
                [&](Slot other, Vec) {
                  if (makes_way_in_knot(crowd, other)) ++company.count;
                  company.has_walker = company.has_walker || crowd.views[other].right_of_way >= RightOfWay::Waiting;
                  if (const auto member = crowd.knots.members.find(other); member != crowd.knots.members.end())
                    company.oldest_plan = std::min(company.oldest_plan, member->second.since);
                  company.scene += hash_of_spot(other, crowd.bodies[other].position);
                });
  return company;
}

bool is_due_a_search(Crowd& crowd, Slot slot, KnotWatch& watch) {
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if (crowd.now < watch.next_look || watch.seconds < least_patience || !crowd.routes[slot].ready ||
      avoidance.yielding->knot_role == KnotRole::Member)
    return false;
  const Company company = company_of(crowd, slot);
  watch.next_look = crowd.now + crowd.steps_in(looking_interval);
  if (company.oldest_plan <= watch.since || (company.has_walker && crowd.bodies[slot].drive != Drive::Route))
    return false;
  if (is_stuck_in_knot(avoidance))
    return std::exchange(watch.scene, company.scene) != company.scene || crowd.now >= watch.next_search;
  watch.scene = company.scene;
  return !avoidance.walled_in && company.count > 0 && company.count <= most_company &&
         watch.seconds >= least_patience + patience_per_pair * static_cast<float>(company.count * company.count);
}

void search_for(Crowd& crowd, Slot slot, KnotWatch& watch) {
  const KnotVerdict verdict = plan_knot(crowd, slot, watch, watch.failures % failures_per_fine_search == 0);
  watch.next_search = crowd.now;
  if (verdict == KnotVerdict::TryAgain) {
    watch.next_look = crowd.now;
    return;
  }
  const bool has_failed = verdict == KnotVerdict::NoSolution;
  watch.failures = static_cast<std::uint8_t>(has_failed ? watch.failures + 1 : 0);
  if (verdict == KnotVerdict::Planned || verdict == KnotVerdict::NoKnot) watch.seconds = 0;
  if (verdict == KnotVerdict::Planned) return;
  watch.level = watch.dropped_plans = 0;
  watch.next_search += crowd.steps_in(searching_interval);
  if (verdict == KnotVerdict::TooCrowded) watch.next_look = watch.next_search;
  if (crowd.bodies[slot].drive == Drive::Route) {
    set_stuck(crowd, slot, has_failed);
  } else if (has_failed) {
    // It gives up its post.
    stand(crowd, slot, crowd.trips[slot].state);
  }
}

}  // namespace

bool has_goal_moved(const Crowd& crowd, Slot slot, Vec before) {
  return length_squared(crowd.trips[slot].target.goal.ground - before) > base::squared(same_goal);
}

void note_dropped_plan(Crowd& crowd, Slot slot, Step since) {
  KnotWatch& watch = crowd.knots.watches[slot];
  const auto dropped_plans = static_cast<std::uint8_t>((watch.dropped_plans + 1) % most_dropped_plans);
  watch = new_watch(crowd, slot);
  watch.since = since;
  watch.seconds = out_of_patience;
  watch.dropped_plans = dropped_plans;
  if (dropped_plans == 0) watch.next_look = crowd.now + crowd.steps_in(searching_interval);
}

void untie_knots(Crowd& crowd) {
  advance_knots(crowd);
  if (!crowd.avoidance || crowd.now % crowd.scan_period != 0) return;
  if (crowd.mesh != nullptr && crowd.now / crowd.scan_period % scans_per_notice == 0) notice_the_held_up(crowd);
  base::SortedMap<Slot, KnotWatch>& watches = crowd.knots.watches;
  for (auto entry = watches.begin(); entry != watches.end();) {
    if (crowd.mesh != nullptr && update_watch(crowd, entry->first, entry->second)) {
      ++entry;
    } else {
      set_stuck(crowd, entry->first, false);
      entry = watches.erase(entry);
    }
  }
  // One search a scan. Each scan starts at another body, so that none is always last.
  const auto start = static_cast<Slot>(base::scrambled(crowd.now) % std::max<std::size_t>(1, crowd.bodies.size()));
  auto entry = watches.lower_bound(start);
  for (std::size_t looked = 0; looked < watches.size(); ++looked, ++entry) {
    if (entry == watches.end()) entry = watches.begin();
    if (is_due_a_search(crowd, entry->first, entry->second)) return search_for(crowd, entry->first, entry->second);
  }
}

}  // namespace npc::crowd
