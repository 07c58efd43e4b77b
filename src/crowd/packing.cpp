#include "crowd/packing.hpp"

#include "crowd/progress.hpp"
#include "crowd/route.hpp"

namespace npc::crowd {
namespace {

// Seconds without getting nearer, after which a body takes any place.
constexpr float circle_for = 12;
// Seconds that it then has to drop into the nearest hollow.
constexpr float drop_for = 1;
// Radii nearer to the goal that another place must be to be worth going round to, and more for each second spent.
constexpr double worth_moving = 0.9;
constexpr double relenting = 0.1;
// Metres nearer to the goal that make up for a metre of walking round.
constexpr double walking_cost = 0.02;
// It has slid to the bottom of its hollow once it is down to this share of its pace.
constexpr double settling_share = 0.1;
// The cosine and sine of 63 degrees off the goal: enough to roll over the rim of a pack, and still to hug it.
constexpr Vec circling_turn{0.45, 0.893};
// The rim of a pack is felt in this many directions from the goal: under a body apart round a pack of a hundred.
constexpr std::size_t spokes = 48;

/// A place on the rim of a pack.
struct Hollow {
  double distance = infinity;  // from the goal, with the cost of getting there
  double underfoot = 0;        // the distance at which the body would come to rest if it went straight in
  std::int8_t side = 0;        // as `Manners::circling`
};

/// Whether the body fits at a point that is in plain view of the end of its route.
bool is_open(Crowd& crowd, Slot slot, Vec point) {
  if (crowd.mesh == nullptr) return true;
  const nav::Mesh& mesh = *crowd.mesh;
  const nav::TriangleId near = place_of(crowd, slot).triangle;
  if (near == none) return false;
  const nav::Place place{point, nav::locate_from(mesh, near, point)};
  return mesh.is_floor(place.triangle) && nav::is_walkable_line(mesh, place, end_of(crowd.routes[slot])) &&
         crowd.fitter.fits(mesh, place, wall_radius(crowd.bodies[slot]));
}

/// The best place at which the body would come to rest if it walked in along a spoke.
Hollow best_hollow(Crowd& crowd, Slot slot, Vec goal) {
  const Body& body = crowd.bodies[slot];
  const double own_distance = distance(body.position, goal);
  const Vec turn = base::direction_at(2 * base::pi / spokes);
  std::array<Vec, spokes> outwards{unit_or(body.position - goal, {1, 0})};
  for (std::size_t i = 1; i < spokes; ++i) outwards[i] = rotated(outwards[i - 1], turn);

  std::array<double, spokes> rim{};
  for_each_near(crowd, slot, goal, own_distance + body.radius, [&](Slot other, Vec offset) {
    const Body& theirs = crowd.bodies[other];
    if (theirs.drive == Drive::Route && length_squared(offset) > base::squared(own_distance)) return;
    for (std::size_t i = 0; i < spokes; ++i) {
      const double depth = base::squared(body.radius + theirs.radius) - base::squared(cross(outwards[i], offset));
      if (depth > 0) rim[i] = std::max(rim[i], dot(outwards[i], offset) + std::sqrt(depth));
    }
  });

  Hollow best{.underfoot = std::min(own_distance, rim[0])};
  for (std::size_t i = 1; i < spokes; ++i) {
    const double walk = static_cast<double>(std::min(i, spokes - i)) * (2 * base::pi / spokes) * own_distance;
    const double cost = rim[i] + walking_cost * walk;
    if (cost < std::min(best.distance, own_distance) && is_open(crowd, slot, goal + outwards[i] * rim[i]))
      best = {cost, best.underfoot, static_cast<std::int8_t>(i < spokes / 2 ? -1 : 1)};
  }
  return best;
}

/// Whether a body that is up against a pack should stop there. If not, it sets about going round.
bool has_its_place(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  Manners& manners = crowd.manners[slot];
  if (manners.fruitless > circle_for) return manners.fruitless > circle_for + drop_for;
  const Vec goal = crowd.trips[slot].errand.leader == none ? crowd.routes[slot].end : goal_of(crowd, slot);
  const Hollow hollow = best_hollow(crowd, slot, goal);
  const double gain = hollow.underfoot - hollow.distance;
  if (gain < (worth_moving + relenting * manners.fruitless) * body.radius) {
    manners.forget(&Dealings::circling);
    return length(body.velocity) < settling_share * body.pace;
  }
  manners.dealings.edit().circling = hollow.side;
  return false;
}

}  // namespace

bool settle_with_others(Crowd& crowd, Slot slot, const Surroundings& surroundings) {
  const Body& body = crowd.bodies[slot];
  const Route& route = crowd.routes[slot];
  Manners& manners = crowd.manners[slot];
  if (manners.fruitless > circle_for || manners.fruitless < settle_after) manners.forget(&Dealings::circling);
  if (manners.fruitless < settle_after || route.to_link) return false;
  // A stair may pass over the goal.
  if (crowd.has_floors() &&
      std::abs(route.end_height - body.height) > nav::floor_tolerance + distance(body.position, route.end))
    return false;
  const WalkState outcome = route.reaches_goal ? WalkState::Arrived : WalkState::NoWay;
  for (const Neighbour& neighbour : surroundings.neighbours()) {
    if (neighbour.gap > touching_gap) break;
    // A smaller body may have a way where a larger has none, so the outcome must be its own too.
    const bool is_pack = has_settled_at_my_goal(crowd, slot, neighbour.slot) &&
                         crowd.signals[neighbour.slot].outcome == outcome &&
                         dot(neighbour.offset, crowd.signals[slot].heading) > 0;
    const bool covers_goal = crowd.trips[slot].errand.leader == none && is_fixture(crowd, slot, neighbour.slot) &&
                             distance(body.position + neighbour.offset, route.end) < neighbour.distance - neighbour.gap;
    if (!is_pack && !covers_goal) continue;
    if (!covers_goal && !has_its_place(crowd, slot)) return false;
    end_trip(crowd, slot, outcome);
    manners.dealings.edit().packed = true;
    return true;
  }
  return false;
}

Vec circling_velocity(const Manners& manners, Vec towards_goal) {
  return rotated(towards_goal, {circling_turn.x, circling_turn.y * manners.dealings->circling});
}

}  // namespace npc::crowd
