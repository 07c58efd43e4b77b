#include "crowd/avoidance/packing.hpp"

#include "crowd/planning/progress.hpp"
#include "crowd/planning/route.hpp"

namespace npc::crowd {
namespace {

// Seconds without getting nearer, after which a body takes any place.
constexpr float circle_for = 12;
// Seconds that it then has to walk straight in before it stops.
constexpr float drop_for = 1;
// Seconds lost on its trip after which it does so at once. Each small gain would otherwise start that time anew.
constexpr float weary_after = 30;
// Radii nearer to the goal that another place must be to be worth going round to, and more for each second spent.
constexpr double worth_moving = 0.9;
constexpr double worth_moving_growth = 0.1;
// Metres nearer to the goal that make up for a metre of walking round.
constexpr double walking_cost = 0.02;
// It has gone as far in as it can once its speed is down to this share of its pace.
constexpr double settling_share = 0.1;
// The cosine and sine of 63 degrees off the goal: enough to roll over the rim of a pack, and still to hug it.
constexpr Vec circling_turn{0.45, 0.893};
// The rim of a pack is sampled in this many directions from the goal, which is one a body for a pack of a hundred.
constexpr std::size_t rim_samples = 48;

/// A place on the rim of a pack.
struct RimSpot {
  double distance = infinity;  // from the goal, with the cost of getting there
  double direct = 0;           // the distance at which the body would come to rest if it went straight in
  std::int8_t side = 0;        // as `AvoidanceState::circling`
};

/// Whether the body fits at a point that is in plain view of the end of its route.
bool is_open(Crowd& crowd, Slot slot, Vec point) {
  if (crowd.mesh == nullptr) return true;
  const nav::Mesh& mesh = *crowd.mesh;
  const nav::TriangleId near = place_of(crowd, slot).triangle;
  if (near == none) return false;
  const nav::Place place{point, nav::locate_from(mesh, near, point)};
  return mesh.is_floor(place.triangle) && nav::is_walkable_line(mesh, place, end_of(crowd.routes[slot])) &&
         crowd.mesh_query.fits(mesh, place, wall_radius(crowd, crowd.bodies[slot]));
}

/// The best place at which the body would come to rest if it walked in along a spoke.
RimSpot best_rim_spot(Crowd& crowd, Slot slot, Vec goal) {
  const Body& body = crowd.bodies[slot];
  const double own_distance = distance(body.position, goal);
  const Vec turn = base::direction_at(2 * base::pi / rim_samples);
  std::array<Vec, rim_samples> outwards{unit_or(body.position - goal, {1, 0})};
  for (std::size_t i = 1; i < rim_samples; ++i) outwards[i] = rotated(outwards[i - 1], turn);

  std::array<double, rim_samples> rim{};
  for_each_near(crowd, slot, goal, own_distance + body.radius, [&](Slot other, Vec offset) {
    const Body& theirs = crowd.bodies[other];
    if (theirs.drive == Drive::Route && length_squared(offset) > base::squared(own_distance)) return;
    for (std::size_t i = 0; i < rim_samples; ++i) {
      const double depth = base::squared(body.radius + theirs.radius) - base::squared(cross(outwards[i], offset));
      if (depth > 0) rim[i] = std::max(rim[i], dot(outwards[i], offset) + std::sqrt(depth));
    }
  });

  RimSpot best{.direct = std::min(own_distance, rim[0])};
  for (std::size_t i = 1; i < rim_samples; ++i) {
    const double walk = static_cast<double>(std::min(i, rim_samples - i)) * (2 * base::pi / rim_samples) * own_distance;
    const double cost = rim[i] + walking_cost * walk;
    if (cost < std::min(best.distance, own_distance) && is_open(crowd, slot, goal + outwards[i] * rim[i]))
      best = {cost, best.direct, static_cast<std::int8_t>(i < rim_samples / 2 ? -1 : 1)};
  }
  return best;
}

/// Whether a body that is up against a pack should stop there. If not, it sets about going round.
bool has_its_place(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if (avoidance.lost_seconds > weary_after) return true;
  if (avoidance.no_progress_seconds > circle_for) return avoidance.no_progress_seconds > circle_for + drop_for;
  const Vec goal = crowd.trips[slot].target.leader == none ? crowd.routes[slot].end : goal_of(crowd, slot);
  const RimSpot spot = best_rim_spot(crowd, slot, goal);
  const double gain = spot.direct - spot.distance;
  if (gain < (worth_moving + worth_moving_growth * avoidance.no_progress_seconds) * body.radius) {
    avoidance.forget(&YieldState::circling);
    return length(body.velocity) < settling_share * body.pace;
  }
  avoidance.yielding.edit().circling = spot.side;
  return false;
}

}  // namespace

bool settle_with_others(Crowd& crowd, Slot slot, const NeighbourSet& nearby) {
  const Body& body = crowd.bodies[slot];
  const Route& route = crowd.routes[slot];
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if (avoidance.no_progress_seconds > circle_for || avoidance.no_progress_seconds < settle_after)
    avoidance.forget(&YieldState::circling);
  if (avoidance.no_progress_seconds < settle_after || route.to_link) return false;
  // A stair may pass over the goal.
  if (crowd.has_floors() &&
      std::abs(route.end_height - body.height) > nav::floor_tolerance + distance(body.position, route.end))
    return false;
  const WalkState outcome = route.reaches_goal ? WalkState::Arrived : WalkState::NoWay;
  for (const std::uint32_t i : SetBits(nearby.seen)) {
    if (nearby.gap(i) > touching_gap) break;
    // A smaller body may have a way where a larger has none, so the outcome must be its own too.
    const bool is_pack = has_settled_at_my_goal(crowd, slot, nearby.slots[i]) &&
                         crowd.views[nearby.slots[i]].outcome == outcome &&
                         dot(nearby.offsets[i], crowd.views[slot].heading) > 0;
    const bool covers_goal =
        crowd.trips[slot].target.leader == none && is_blocker(crowd, slot, nearby.slots[i]) &&
        distance(body.position + nearby.offsets[i], route.end) < nearby.distances[i] - nearby.gap(i);
    if (!is_pack && !covers_goal) continue;
    if (!covers_goal && !has_its_place(crowd, slot)) return false;
    end_trip(crowd, slot, outcome);
    avoidance.yielding.edit().packed = true;
    return true;
  }
  return false;
}

Vec circling_velocity(const AvoidanceState& avoidance, Vec towards_goal) {
  return rotated(towards_goal, {circling_turn.x, circling_turn.y * avoidance.yielding->circling});
}

}  // namespace npc::crowd
