#include "crowd/avoidance/deadlocks.hpp"

#include "crowd/locomotion/local_boundary.hpp"
#include "crowd/planning/route.hpp"

namespace npc::crowd {
namespace {

// Seconds of being pressed without moving after which a body is cornered, and for which it then counts as such.
constexpr float cornered_after = 1;
constexpr float cornered_for = 1.5F;
// Time spent waiting for somebody else to make room counts towards being cornered at this rate.
constexpr float waiting_squeeze_rate = 0.2F;
// Seconds of standstill before a promotion. In a queue, where standing is normal, time counts at a slower rate.
constexpr float promoted_after = 2.5F;
constexpr float queueing_rate = 0.25F;
// The weight of the escape direction against the push off the walls. It is below 1, so the walls win in a nook.
constexpr double onward_share = 0.7;
// Radians by which a way out is turned at random, so that a try which failed is not repeated exactly.
constexpr double escape_spread = 0.9;

/// Whether the body's way out is only held up by somebody who should make room in turn.
bool waits_for_room(const AvoidanceState& avoidance, const NeighbourSet& nearby) {
  if (!avoidance.dodging) return false;
  for (const std::uint32_t i : SetBits(nearby.seen & (nearby.mine | nearby.behind))) {
    if (nearby.gap(i) < touching_gap && dot(nearby.offsets[i], avoidance.dodge) > 0) return true;
  }
  return false;
}

bool is_cornered(const Crowd& crowd, Slot slot, Slot presser) {
  return crowd.avoidance_states[slot].squeezed_seconds >= cornered_after && presser != none &&
         !crowd.params[slot].is_immovable();
}

}  // namespace

Vec escape_velocity(Crowd& crowd, Worker& worker, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const Vec onwards = crowd.avoidance_states[slot].yielding->escape;
  const double reach = body.radius + touching_gap;
  Vec off_walls;
  for_each_wall_near(crowd, worker, slot, reach, [&](base::Segment wall) {
    const Vec away = body.position - nearest_on(wall, body.position);
    const double apart = length(away);
    if (apart < reach && dot(away, onwards) < apart / 2)
      off_walls += unit_or(away, {}) * ((reach - apart) / touching_gap);
  });
  return unit_or(no_longer_than(off_walls, 1) + onwards * onward_share, left_of(onwards)) *
         crowd.params[slot].walk_speed;
}

bool detect_deadlock(Crowd& crowd, Slot slot, const NeighbourSet& nearby, const AvoidanceResult& result) {
  const auto seconds = static_cast<float>(crowd.scan_seconds());
  const Body& body = crowd.bodies[slot];
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  const bool pressed = result.presser != none;
  const bool creeps = length_squared(body.velocity) < base::squared(creeping_speed);
  avoidance.calm_seconds =
      pressed || (avoidance.dodging && body.drive == Drive::Stand) ? 0 : avoidance.calm_seconds + seconds;
  const RightOfWay lender = right_of_way_of(avoidance.inherited_rank);
  if (lender >= RightOfWay::Waiting && lender != RightOfWay::Cornered) avoidance.forget(&YieldState::returns);

  const bool at_a_standstill =
      creeps && !pressed && avoidance.stalled_seconds > 0 && body.drive == Drive::Route && !avoidance.walled_in;
  avoidance.frozen_seconds =
      at_a_standstill ? avoidance.frozen_seconds + seconds * (result.queueing ? queueing_rate : 1) : 0;

  if (YieldState* yielding = avoidance.yielding.edited())
    yielding->cornered = std::max(0.0F, yielding->cornered - seconds);
  float squeeze_rate = -1;
  // Breaking out would be of no use to a presser who has no way on in any case.
  if (pressed && creeps && crowd.views[result.presser].outcome != WalkState::Blocked)
    squeeze_rate = waits_for_room(avoidance, nearby) ? waiting_squeeze_rate : 1;
  avoidance.squeezed_seconds = std::max(0.0F, avoidance.squeezed_seconds + squeeze_rate * seconds);
  return avoidance.frozen_seconds > promoted_after || is_cornered(crowd, slot, result.presser);
}

void resolve_deadlock(Crowd& crowd, Slot slot, Slot presser) {
  const Body& body = crowd.bodies[slot];
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if (avoidance.frozen_seconds > promoted_after) {
    avoidance.frozen_seconds = 0;
    avoidance.yielding.edit().promotion = ++crowd.serial;
  }
  if (!is_cornered(crowd, slot, presser)) return;
  const NeighbourView& theirs = crowd.views[presser];
  avoidance.squeezed_seconds = 0;
  avoidance.yielding.edit().cornered = cornered_for;
  Vec their_way = unit_or(theirs.rank_is_inherited() ? theirs.intent : theirs.heading, unit_or(theirs.intent, {1, 0}));
  // At a bend, it escapes along the presser's route instead of straight ahead.
  const Route& their_route = crowd.routes[presser];
  if (!theirs.rank_is_inherited() && their_route.ready && !their_route.bends.empty())
    their_way = unit_or(follow_route(their_route, body.position).heading, their_way);
  base::Random random = base::Random::stream(crowd.now, slot);
  avoidance.yielding.edit().escape =
      rotated(their_way, base::direction_at(random.between(-escape_spread, escape_spread)));
}

}  // namespace npc::crowd
