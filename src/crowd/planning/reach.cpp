#include "crowd/planning/reach.hpp"

namespace npc::crowd {

nav::Reach reach_to(const Crowd& crowd, Slot slot, const MoveTarget& target, OverLowWall rule, nav::Place from) {
  const double over = reach_over_low_wall(crowd, slot, target, rule);
  if (!is_in_wall(*crowd.mesh, target.goal, from)) return {over, 0};
  // Unlike a point, a leader has to be as near as was asked.
  const nav::Reach into = nav::Reach::into_wall(wall_radius(crowd, crowd.bodies[slot]));
  return {target.leader == none ? std::max(over, into.distance) : over,
          std::max<double>(into.depth, target.stop_within)};
}

double reach_over_low_wall(const Crowd& crowd, Slot slot, const MoveTarget& target, OverLowWall rule) {
  if (rule != OverLowWall::ByHand) return target.stop_within;
  const auto own = crowd.hand_reaches.find(slot);
  const float radii = crowd.bodies[slot].radius + (target.leader != none ? crowd.bodies[target.leader].radius : 0);
  return radii + (own != crowd.hand_reaches.end() ? own->second : AgentDef{}.reach);
}

bool is_in_reach(const Crowd& crowd, Slot slot, nav::Place from) {
  if (crowd.mesh == nullptr || from.triangle == none) return false;
  MoveTarget target = crowd.trips[slot].target;
  target.goal = goal_location_of(crowd, slot);
  const nav::Reach reach = reach_to(crowd, slot, target, crowd.trips[slot].options.over_low_wall, from);
  return reach.depth_from(*crowd.mesh, from, target.goal) &&
         crowd.barriers.shut_across(crowd.mesh, from, target.goal.ground) == 0;
}

bool list_sides(Crowd& crowd, Slot slot, nav::Place from, const MoveTarget& target, OverLowWall rule,
                std::span<const nav::Island> islands, base::Vector<nav::Place>& sides) {
  if (crowd.mesh == nullptr) return true;
  const double radius = wall_radius(crowd, crowd.bodies[slot]);
  const nav::Reach reach = reach_to(crowd, slot, target, rule, from);
  if (reach.distance <= radius) return true;
  const auto known = static_cast<std::ptrdiff_t>(sides.size());
  crowd.mesh_query.list_sides(*crowd.mesh, from, target.goal, radius, reach, islands, sides);
  const auto shut_off = std::remove_if(sides.begin() + known, sides.end(), [&](nav::Place side) {
    return crowd.barriers.shut_across(crowd.mesh, side, target.goal.ground) > 0;
  });
  const bool all_are_open = shut_off == sides.end();
  sides.erase(shut_off, sides.end());
  return all_are_open;
}

}  // namespace npc::crowd
