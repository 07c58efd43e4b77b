// Trips that are made in a jump: when a cut-scene is finished at once, and when time is skipped.
#include "behaviour/runtime/posts.hpp"
#include "crowd/planning/reach.hpp"
#include "objects/zones.hpp"
#include "world/commands.hpp"

namespace npc::world {

using behaviour::Actor;
using detail::WorldState;

std::optional<crowd::Way> way_of_trip(Actor actor, base::Vector<crowd::WayPoint>* points) {
  crowd::Crowd& crowd = actor.crowd();
  crowd::MoveTarget target = actor.trip().target;
  target.goal = goal_location_of(crowd, actor.slot);
  const nav::Reach reach{reach_over_low_wall(crowd, actor.slot, target, actor.trip().options.over_low_wall),
                         nav::goal_leeway};
  crowd::Enquiry enquiry{crowd::Enquiry::IfLong::SearchOn};
  std::optional<crowd::Way> way =
      crowd.way_finder.find(crowd, actor.slot, {.goal = target.goal, .reach = reach, .points = points}, enquiry);
  if (!way) return way;
  const double short_by = std::max(0.0, target.stop_within - distance(way->end.ground, target.goal.ground));
  way->end.ground -= no_longer_than(way->end.ground - way->before_end.ground, short_by);
  return way;
}

void put_down(WorldState& world, Actor actor, const base::Location& location) {
  base::Validator unused("");
  const Placement there = find_placement(world, actor.body(), actor.store.vector_at(location), true, unused);
  if (unused.failed()) return;
  abort_traversal(actor.crowd(), actor.slot);
  relocate(actor.crowd(), actor.slot, there.place, there.height);
  stop_dead(actor.crowd(), actor.slot);
}

void end_trip_at_once(Actor actor, const std::optional<crowd::Way>& way) {
  crowd::Crowd& crowd = actor.crowd();
  if (way) {
    abort_traversal(crowd, actor.slot);
    const nav::Place end{way->end.ground, crowd.mesh != nullptr
                                              ? nav::locate(*crowd.mesh, way->end, height_class_of(crowd, actor.body()))
                                              : nav::none};
    relocate(crowd, actor.slot, end, height_or(crowd.mesh, end, way->end.height.value_or(0)));
    stop_dead(crowd, actor.slot);
    const base::Vec last_line = way->end.ground - way->before_end.ground;
    if (!is_zero(last_line)) face(crowd, actor.slot, unit_or(last_line, {}));
    move_route_end(crowd, actor.slot, way->end.ground, way->end.height.value_or(0));
    conclude_crossings(actor.store);
  }
  end_trip(crowd, actor.slot, way ? WalkState::Arrived : WalkState::NoWay);
}

void settle_after_jumps(WorldState& world, Actor actor) {
  const Placement beside =
      clear_of_others(actor.crowd(), actor.slot, {place_of(actor.crowd(), actor.slot), actor.body().height});
  place_body(actor.crowd(), actor.slot, beside.place, beside.height);
  world.seen_motion.forget(actor.slot);
  forget_posts(actor);
  appear_in_zones(actor.store, actor.slot);
  review_detail(actor);
}

}  // namespace npc::world
