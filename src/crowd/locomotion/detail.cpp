#include "crowd/locomotion/detail.hpp"

#include "base/hints.hpp"
#include "base/vectors.hpp"
#include "crowd/avoidance/parting.hpp"
#include "crowd/locomotion/strides.hpp"
#include "crowd/planning/progress.hpp"

namespace npc::crowd {
namespace {

// Seconds between the steps in which bodies change their detail. Each such step has to sort the neighbour grid again.
constexpr double review_interval = 0.25;
// Metres outside a viewer's range at which a body is made whole, besides one stride, and metres more before it is
// coarse again.
constexpr double detail_margin = 3;
constexpr double detail_hysteresis = 1;
// Metres that viewers may move before the bodies round them are searched again.
constexpr double most_unsearched = 0.5;

bool needs_detail(const Crowd& crowd, Slot slot, double more_margin) {
  const Body& body = crowd.bodies[slot];
  const double margin = detail_margin + metres_in(crowd, body, longest_nap(crowd)) + more_margin;
  return !crowd.viewers.are_set || body.moved_by_host || body.drive == Drive::Steer ||
         crowd.viewers.gap(body.position, margin) < margin;
}

void make_coarse(Crowd& crowd, Slot slot) {
  stop_parting(crowd, slot);
  crowd.coarse.set(slot);
  if (slot >= crowd.naps.size()) crowd.naps.resize(crowd.bodies.size());
  crowd.naps[slot] = {};
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  avoidance.dodging = false;
  avoidance.inherited_rank = 0;
  avoidance.passage_turn = RightOfWay::Walking;
  avoidance.forget(&YieldState::ticket);
  avoidance.forget(&YieldState::knot_role);
  reset_progress(crowd, slot);
  const BodyRecords own = change_course(crowd, slot);
  own.route.gates = {};
  own.trip.avoid_blockers = false;
  if (own.body.drive == Drive::Route && own.trip.state == WalkState::Blocked) own.trip.state = WalkState::OnWay;
  wake(crowd, slot);
}

void make_whole(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  if (crowd.striding[slot]) catch_up(crowd, slot);
  if (!body.in_traversal && !body.moved_by_host) {
    const Placement here{place_of(crowd, slot), body.height};
    const Placement there = clear_of_others(crowd, slot, here);
    if (there.place.position != here.place.position) {
      crowd.strides.push_back({slot, {here.place.position, there.place.position}, there.height});
      relocate(crowd, slot, there.place, there.height);
      crowd.avoidance_states[slot].strayed = true;
    }
  }
  crowd.coarse.set(slot, false);
  reset_progress(crowd, slot);
  wake(crowd, slot);
  crowd.planner.find_gates_again(crowd, slot);
}

void take_turn(Crowd& crowd, Slot slot) {
  if (crowd.striding[slot]) {
    end_nap(crowd, slot);
  } else if (crowd.coarse[slot]) {
    try_to_nap(crowd, slot);
  }
  const bool is_coarse = crowd.coarse[slot];
  if (needs_detail(crowd, slot, is_coarse ? 0 : detail_hysteresis) == is_coarse) crowd.to_review.set(slot);
}

/// Those of one word of slots. Coarse bodies that stand need no turn, since `set_viewers` finds them.
void take_turns(Crowd& crowd, std::uint32_t word) {
  const Slot first = word * base::Bits::per_word;
  const base::Bits::Word striding = crowd.striding.word(word);
  base::Bits::Word due = (~crowd.coarse.word(word) | crowd.awake.word(word) | striding) & ~crowd.suspended.word(word);
  for (const Slot slot : SetBits(due, first)) {
    if (slot >= crowd.bodies.size() ||
        (crowd.striding[slot] && steps_since(crowd, crowd.naps[slot].until) <= -turn_period(crowd))) {
      due &= ~(base::Bits::Word{1} << (slot - first));
    } else if (crowd.striding[slot]) {
      base::prefetch_all(crowd.bodies[slot], crowd.routes[slot], crowd.trips[slot], crowd.boundaries[slot],
                         crowd.views[slot], crowd.params[slot]);
    }
  }
  for (const Slot slot : SetBits(due & striding, first)) {
    base::prefetch(crowd.routes[slot].bends.block());
    if (const nav::TriangleId triangle = crowd.boundaries[slot].triangle; triangle != none)
      base::prefetch(&crowd.mesh->triangles[triangle]);
  }
  for (const Slot slot : SetBits(due, first)) {
    if (crowd.params[slot].present) take_turn(crowd, slot);
  }
}

void change_details(Crowd& crowd) {
  crowd.to_review.for_each([&](Slot slot) {
    if (crowd.coarse[slot]) return review_detail(crowd, slot);
    if (!needs_detail(crowd, slot, detail_hysteresis)) make_coarse(crowd, slot);
  });
  crowd.to_review.clear();
}

/// Metres by which the rim of any viewer's range has moved outwards, at most.
double advance_between(std::span<const Viewpoint> before, std::span<const Viewpoint> after) {
  if (before.size() != after.size()) return infinity;
  double most = 0;
  for (std::size_t i = 0; i < after.size(); ++i)
    most = std::max(most, distance(before[i].position, after[i].position) + after[i].range - before[i].range);
  return most;
}

}  // namespace

void review_detail(Crowd& crowd, Slot slot) {
  if (crowd.coarse[slot] && !crowd.params[slot].suspended && needs_detail(crowd, slot, 0)) make_whole(crowd, slot);
}

void note_pursuit(Crowd& crowd, Slot pursuer, Slot slot) {
  if (!crowd.coarse[slot]) return;
  const Body& body = crowd.bodies[slot];
  const double strides =
      metres_in(crowd, body, longest_nap(crowd)) + metres_in(crowd, crowd.bodies[pursuer], longest_nap(crowd));
  if (distance(crowd.bodies[pursuer].position, body.position) >
      crowd.trips[pursuer].target.stop_within + detail_margin + 2 * strides)
    return;
  Nap& nap = crowd.naps[slot];
  nap.pursued_at = step_in(crowd, 0);
  if (crowd.striding[slot]) nap.until = nap.pursued_at;
}

void set_viewers(Crowd& crowd, std::optional<std::span<const Viewpoint>> viewers) {
  base::Vector<Viewpoint> sorted;
  if (viewers) sorted.assign(viewers->begin(), viewers->end());
  std::ranges::sort(sorted, {}, [](const Viewpoint& it) { return std::tuple(it.position.x, it.position.y, it.range); });
  Viewers& own = crowd.viewers;
  own.unsearched += own.are_set ? advance_between(own.all, sorted) : infinity;
  own.are_set = viewers.has_value();
  own.all = std::move(sorted);
  own.longest_range = 0;
  for (const Viewpoint& viewer : own.all) own.longest_range = std::max(own.longest_range, viewer.range);
  if (own.are_set && own.unsearched < most_unsearched) return;

  own.unsearched = 0;
  base::Vector<Slot> seen;
  for (const Viewpoint& viewer : own.all) {
    for (const Slot slot : bodies_near(crowd, viewer.position, viewer.range + detail_margin)) {
      if (!crowd.coarse[slot]) continue;
      const double beyond = distance(crowd.bodies[slot].position, viewer.position) - viewer.range;
      if (beyond <= detail_margin) crowd.to_review.set(slot);
      if (beyond <= detail_margin / 2) seen.push_back(slot);
    }
  }
  if (!viewers) crowd.coarse.for_each([&](Slot slot) { seen.push_back(slot); });
  base::sort_unique(seen);
  for (const Slot slot : seen) review_detail(crowd, slot);
}

void set_suspended(Crowd& crowd, Slot slot, bool suspended) {
  if (crowd.params[slot].suspended == suspended) return;
  change_course(crowd, slot).params.suspended = suspended;
  crowd.suspended.set(slot, suspended);
  if (suspended) {
    make_coarse(crowd, slot);
    stop_dead(crowd, slot);
    reset_pose(crowd, slot);
    return;
  }
  wake(crowd, slot);
  // It has lost its place in the queue at a link.
  if (crowd.routes[slot].to_link && !crowd.bodies[slot].in_traversal) restart_trip(crowd, slot);
  review_detail(crowd, slot);
}

void take_strides(Crowd& crowd) {
  if (!crowd.viewers.are_set) return;
  const auto period = static_cast<std::uint32_t>(turn_period(crowd));
  for (auto word = static_cast<std::uint32_t>(crowd.now % period); word < crowd.coarse.words(); word += period)
    take_turns(crowd, word);
  // One that has just been given a route need not wait for its turn.
  for (std::uint32_t word = 0; word < crowd.coarse.words(); ++word) {
    const base::Bits::Word active = crowd.coarse.word(word) & crowd.awake.word(word) & ~crowd.suspended.word(word);
    for (const Slot slot : SetBits(active & ~crowd.coasting.word(word), word * base::Bits::per_word)) {
      if (steps_since(crowd, crowd.trips[slot].planned_at) <= 1) try_to_nap(crowd, slot);
    }
  }
  if (crowd.now % std::max<Step>(1, crowd.steps_in(review_interval)) == 0) change_details(crowd);
}

}  // namespace npc::crowd
