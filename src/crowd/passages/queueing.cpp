#include "crowd/passages/queueing.hpp"

#include "crowd/avoidance/deadlocks.hpp"

namespace npc::crowd {
namespace {

// A body waits this many radii from the mouth, and this many to the side of it.
constexpr double waiting_radii = 6;
constexpr double lane_radii = 2;
// It slows down over this many metres before that place, and goes back only from this many radii past it, so that it
// does not shuffle.
constexpr double slowing_metres = 1;
constexpr double overshoot_radii = 2;
// It stops this many radii short of one who waits further in, and steps back if it is nearer than the second figure.
constexpr double stopping_gap = 2.4;
constexpr double least_gap = 1.6;
// Metres from one who has the turn at which a body that waits inside a passage backs away.
constexpr double backing_gap = 1;
// In a queue a body keeps this many metres plus these seconds behind the one in front, or the door would jam.
constexpr double kept_gap = 0.15;
constexpr double headway = 0.5;
// One is in front if it is within this many times their radii of the body's path over these seconds.
constexpr double path_width = 1.1;
constexpr double queue_sight = 2;
// The least share of its speed that it prefers. With none, avoidance would treat it as a standing body.
constexpr double least_share = 0.02;
// Shares of its pace: at most for shifting about while it waits, and the least that is worth a step.
constexpr double shifting_share = 0.7;
constexpr double spacing_share = 0.6;
constexpr double worth_a_step = 0.125;

/// Metres along the route to the mouth. Negative once the body is past it.
double distance_to(const Gate* mouth, const Trip& trip) {
  return mouth != nullptr ? trip.remaining - mouth->beyond : -infinity;
}

bool is_well_inside(const Gate* mouth, const Trip& trip) {
  return distance_to(mouth, trip) < -jostled_in || mouth->bottleneck == none;
}

/// The direction in which to back out ahead of a body with the turn. Doing so early keeps those from piling up.
Vec way_to_back_out(Crowd& crowd, Worker& worker, Slot slot, const NeighbourSet& nearby) {
  for (const std::uint32_t i : SetBits(nearby.seen)) {
    const NeighbourView& theirs = crowd.views[nearby.slots[i]];
    const bool has_turn = crowd.avoidance_states[nearby.slots[i]].passage_turn == RightOfWay::Inside;
    if (has_turn && nearby.gap(i) < backing_gap && dot(theirs.heading, nearby.offsets[i]) < 0)
      return retreat_direction(crowd, worker, slot, nearby.slots[i]);
  }
  return {};
}

}  // namespace

Vec waiting_velocity(const Crowd& crowd, Slot slot, Vec along_route) {
  const std::span<const Gate> passage = next_passage(crowd, slot);
  if (passage.empty()) return along_route;
  const Body& body = crowd.bodies[slot];
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  const Gate* mouth = mouth_of(crowd.routes[slot], passage.front());
  const double to_mouth = distance_to(mouth, crowd.trips[slot]);
  // One that is well inside stands until those with the turn come and back it out.
  if (is_well_inside(mouth, crowd.trips[slot])) return Vec(avoidance.yielding->spacing) * body.pace;

  // The way in is square to the first bottleneck, unless that is far from the mouth.
  const nav::Bottleneck& bottleneck = crowd.mesh->bottlenecks[mouth->bottleneck];
  const Vec through_bottleneck =
      left_of(unit_or(Vec(bottleneck.to) - bottleneck.from, {1, 0})) * (mouth->reversed ? 1 : -1);
  const Vec inwards =
      unit_or(through_bottleneck * body.radius + (Vec((mouth + 1)->position) - mouth->position), through_bottleneck);
  const Vec from_mouth = body.position - mouth->position;
  const double to_go = to_mouth - waiting_radii * body.radius;
  Vec velocity = along_route * (avoidance.yielding->behind_waiter ? 0 : std::clamp(to_go / slowing_metres, 0.0, 1.0)) +
                 Vec(avoidance.yielding->spacing) * body.pace;
  if (to_go < -overshoot_radii * body.radius) velocity = inwards * (-body.pace * shifting_share);

  // It keeps to the right of the way out, unless it is well to the left already.
  const Vec right = -left_of(inwards);
  const double aside = dot(from_mouth, right);
  const double sense = aside > -body.radius ? 1 : -1;
  if (to_mouth > 0)
    velocity +=
        right * (sense * body.pace *
                 std::clamp(bottleneck.width / 2 + lane_radii * body.radius - aside * sense, 0.0, shifting_share));
  return length_squared(velocity) < base::squared(body.pace * worth_a_step) ? Vec{}
                                                                            : no_longer_than(velocity, body.pace);
}

void space_out(Crowd& crowd, Worker& worker, Slot slot, const NeighbourSet& nearby) {
  const NeighbourView& mine = crowd.views[slot];
  const double radius = crowd.bodies[slot].radius;
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  Vec spacing;
  avoidance.forget(&YieldState::behind_waiter);
  const std::span<const Gate> passage = next_passage(crowd, slot);
  if (!passage.empty() && is_well_inside(mouth_of(crowd.routes[slot], passage.front()), crowd.trips[slot])) {
    avoidance.yielding.edit().spacing = way_to_back_out(crowd, worker, slot, nearby);
    return;
  }
  for (const std::uint32_t i : SetBits(nearby.seen)) {
    const NeighbourView& theirs = crowd.views[nearby.slots[i]];
    if (nearby.gap(i) > stopping_gap * radius) break;
    if (theirs.right_of_way != RightOfWay::Waiting || theirs.queue != mine.queue ||
        theirs.queue_distance >= mine.queue_distance)
      continue;
    avoidance.yielding.edit().behind_waiter = true;
    spacing -= unit_or(nearby.offsets[i], {}) * std::max(0.0, 1 - nearby.gap(i) / (least_gap * radius + 1e-9));
  }
  avoidance.yielding.edit().spacing = no_longer_than(spacing, spacing_share);
}

double queueing_share(const Crowd& crowd, Slot slot, const NeighbourSet& nearby, Vec preferred) {
  const NeighbourView& mine = crowd.views[slot];
  const bool has_turn = mine.right_of_way == RightOfWay::Entering || mine.right_of_way == RightOfWay::Inside;
  if (!has_turn || mine.queue == 0 || is_zero(preferred)) return 1;
  const double speed = length(preferred);
  double share = 1;
  for (const std::uint32_t i : SetBits(nearby.seen & nearby.theirs)) {
    const NeighbourView& theirs = crowd.views[nearby.slots[i]];
    if (theirs.queue != mine.queue || theirs.rank_is_inherited()) continue;
    if (!would_touch(nearby.offsets[i], preferred, path_width * (nearby.distances[i] - nearby.gap(i)), queue_sight))
      continue;
    const double their_speed = std::max(0.0, dot(theirs.velocity, preferred) / speed);
    share = std::min(share, (their_speed + (nearby.gap(i) - kept_gap) / headway) / speed);
  }
  return std::max(share, least_share);
}

}  // namespace npc::crowd
