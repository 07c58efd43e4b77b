#include "crowd/coasting.hpp"

#include "crowd/ground.hpp"
#include "crowd/walls.hpp"

namespace npc::crowd {
namespace {

// Times speed squared over acceleration. From that far off its goal, a body may have to brake or to shed its drift.
constexpr double approach_margin = 4;

/// Whether the body only walks to a fixed goal, with no part to play at a passage, in a knot or at a pack.
bool is_just_walking(const Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const Manners& manners = crowd.manners[slot];
  return body.drive == Drive::Route && !body.moved_by_host && crowd.trips[slot].errand.leader == none &&
         !crowd.routes[slot].to_link && manners.ticket == 0 && manners.turn != Standing::Waiting &&
         manners.cornered == 0 && manners.circling == 0;
}

/// Whether a body that goes on for `travel` metres is still too far from its goal to arrive, or to slow down for it.
bool stays_far_from_goal(const Crowd& crowd, Slot slot, const Course& course, double speed, double travel) {
  const Body& body = crowd.bodies[slot];
  const Errand& errand = crowd.trips[slot].errand;
  const double approach =
      travel + errand.stop_within + speed * (approach_margin * speed / body.acceleration + 2 * crowd.step_seconds);
  // A route may lead past its goal before it ends there.
  return course.remaining > approach && length_squared(errand.goal.ground - body.position) > base::squared(approach);
}

}  // namespace

Coast coast_for(Crowd& crowd, Slot slot, const Course& course, Vec velocity) {
  const Body& body = crowd.bodies[slot];
  const Manners& manners = crowd.manners[slot];
  if (course.speed != body.pace || !is_just_walking(crowd, slot)) return {};
  // Its velocity only ever moves from the present one towards the intended one.
  const double top_speed = std::sqrt(std::max(
      {base::squared(body.pace), length_squared(velocity), manners.dodging ? length_squared(manners.dodge) : 0}));
  const double travel = top_speed * crowd.think_seconds();
  const bool goes_straight = course.to_bend > travel &&
                             has_ample_room(course.straight - travel, body.pace, body.acceleration, crowd.step_seconds);
  // A dodge takes no notice of bends anyhow.
  if (!(goes_straight || manners.dodging) || !stays_far_from_goal(crowd, slot, course, top_speed, travel)) return {};

  // An open plane has a rim, which counts as a wall. So does banned ground.
  const bool is_open_plane = crowd.mesh == nullptr || crowd.mesh->layout->shape == nav::Layout::Shape::OpenPlane;
  Coast coast{.pace = body.pace, .near_walls = is_open_plane || (body.heeds_terrain && has_bans(crowd, slot))};
  const double reach = wall_radius(body) + travel;
  for_each_wall_near(crowd, slot, reach, [&](base::Segment wall) {
    if (distance_squared(wall, body.position) < reach * reach) coast.near_walls = true;
  });
  return coast;
}

}  // namespace npc::crowd
