#include "crowd/packing.hpp"

#include "crowd/progress.hpp"

namespace npc::crowd {
namespace {

// Seconds without getting nearer, after which a body stops at a tight pack, and at any pack.
constexpr float settle_after = 0.4F;
constexpr float circle_for = 4;
// The share of the ground that a tight pack covers. Discs dropped at random cover about 0.8.
constexpr double tight = 0.64;

struct Pack {
  double cover = 0;  // of the disc round the goal that reaches to the body
  Vec bulk;          // from the goal towards where most of the pack is
};

Pack measure_pack(const Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const Vec goal = crowd.trips[slot].errand.leader == none ? crowd.routes[slot].end : goal_of(crowd, slot);
  const double reach = distance(body.position, goal) + body.radius / 4;
  Pack pack;
  crowd.grid.for_each_near(goal, reach, [&](const NeighbourGrid::Entry& entry, Vec offset) {
    if (entry.slot != slot && !crowd.collide(slot, entry.slot)) return;
    const double share_inside = std::clamp(0.5 + (reach - length(offset)) / (2 * entry.radius + 1e-9), 0.0, 1.0);
    pack.cover += share_inside * base::squared(entry.radius / reach);
    pack.bulk += offset;
  });
  return pack;
}

/// Whether a body that is up against a pack should stop there. If not, it sets about going round.
bool has_its_place(Crowd& crowd, Slot slot) {
  Manners& manners = crowd.manners[slot];
  const Pack pack = measure_pack(crowd, slot);
  if (pack.cover >= tight) return true;
  // Out of time, it drops into the nearest hollow.
  if (manners.fruitless > circle_for) return manners.fruitless > circle_for + 1;
  if (manners.circling == 0) manners.circling = cross(crowd.signals[slot].heading, pack.bulk) > 0 ? -1 : 1;
  return false;
}

}  // namespace

bool settle_with_others(Crowd& crowd, Slot slot, const Surroundings& surroundings) {
  const Body& body = crowd.bodies[slot];
  const Route& route = crowd.routes[slot];
  Manners& manners = crowd.manners[slot];
  if (manners.fruitless > circle_for || manners.fruitless < settle_after) manners.circling = 0;
  if (manners.fruitless < settle_after) return false;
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
    manners.packed = true;
    return true;
  }
  return false;
}

Vec circling_velocity(const Manners& manners, Vec towards_goal) {
  // Eighty degrees off: enough to roll over the rim of the pack, and still to drop into any hollow.
  return rotated(towards_goal, {0.174, 0.985 * manners.circling});
}

}  // namespace npc::crowd
