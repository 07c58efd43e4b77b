#include "crowd/locomotion/movement.hpp"

#include "crowd/avoidance/parting.hpp"
#include "crowd/locomotion/ground.hpp"
#include "crowd/planning/plan_results.hpp"
#include "crowd/planning/progress.hpp"
#include "crowd/tiles/tile_route.hpp"

namespace npc::crowd {
namespace {

// Metres that a body off the grid keeps from a one-way edge which stops it.
constexpr double short_of_one_way = 0.05;

double room_on_tiles(const Crowd& crowd, Slot slot, Direction direction, double most) {
  const double stride = nav::length_of_step(direction) * crowd.tiles.size;
  Tile tile = crowd.tiles.walkers[slot].tile;
  int steps = 0;
  // A distance that was meant as a whole number of tiles may fall short by rounding.
  for (; (steps + 0.999) * stride <= most; ++steps, tile = neighbour(tile, direction)) {
    const StepCheck check = check_step(crowd, slot, tile, direction);
    if (check.result == StepCheck::Result::Barred && check.door == none) break;
  }
  return steps * stride;
}

}  // namespace

void set_movement(Crowd& crowd, Slot slot, Movement movement, std::uint8_t footprint) {
  crowd.planner.cancel(crowd, slot);
  const BodyRecords own = change_course(crowd, slot);
  if (own.body.drive == Drive::Return) stand(crowd, slot, own.trip.state);
  stop_parting(crowd, slot);
  own.body.movement = movement;
  own.body.footprint = footprint;
  own.route.gates = {};
  own.route.ready = false;
  crowd.avoidance_states[slot] = {};
  enrol_on_tiles(crowd, slot);
}

Vec resting_position(const Crowd& crowd, Slot slot) {
  return crowd.bodies[slot].is_on_grid() ? middle_held_by(crowd, slot) : crowd.bodies[slot].position;
}

std::optional<nav::Place> resting_place(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  if (!body.is_on_grid()) return nearest_valid_place(crowd, slot);
  const nav::Place place = placement_on(crowd, body, crowd.tiles.walkers[slot].tile, 0).place;
  return crowd.mesh == nullptr || crowd.mesh->is_floor(place.triangle) ? std::optional(place) : std::nullopt;
}

Vec standing_point(const Crowd& crowd, const Body& body, Vec point) {
  return body.is_on_grid() ? shape_of(crowd, body).middle(shape_of(crowd, body).tile_at(point)) : point;
}

double room_to_walk(Crowd& crowd, Slot slot, Vec direction, double most) {
  const Body& body = crowd.bodies[slot];
  if (body.is_on_grid()) {
    const Direction nearest = nav::nearest_direction(direction, body.movement == Movement::Grid8);
    // Along any other line it zigzags, and the line itself is a fair guide to how far it gets.
    if (dot(nav::unit_vector(nearest), direction) > 1 - 1e-9) return room_on_tiles(crowd, slot, nearest, most);
  }
  if (crowd.mesh == nullptr || most <= 0) return most;
  const std::optional<nav::Place> here = resting_place(crowd, slot);
  if (!here) return 0;
  if (const std::optional<double> share =
          crowd.barriers.one_ways->first_stop({here->position, here->position + direction * most}))
    most = std::max(0.0, *share * most - short_of_one_way);
  return crowd.mesh_query.room_ahead(*crowd.mesh, *here, direction, wall_radius(crowd, body),
                                     room_before_ban(crowd, slot, direction, most));
}

double touching_distance(const Crowd& crowd, Slot slot, Slot other) {
  const Body& body = crowd.bodies[slot];
  const Body& theirs = crowd.bodies[other];
  if (body.is_on_grid()) return touching_on_tiles(crowd, slot, other);
  if (!crowd.collides(slot) || !crowd.collides(other) || !crowd.collide(slot, other))
    return body.radius + theirs.radius;
  // A body closes half of a gap in a step, so it comes no nearer than two strides of one that walks away.
  const double receding =
      std::max(0.0, dot(steady_velocity(crowd, other), unit_or(theirs.position - body.position, {})));
  return body.radius + theirs.radius + (contact_gap + static_cast<float>(2 * receding * crowd.step_seconds));
}

double least_pace_behind(const Crowd& crowd, Slot slot, Slot leader) {
  if (!crowd.bodies[slot].is_on_grid()) return crawl;
  // It has to see each step through at the pace that it began it at.
  const double speed = length(steady_velocity(crowd, leader)) / crowd.bodies[slot].speed_factor;
  const double walk = crowd.params[slot].walk_speed;
  return speed >= crawl ? std::max(speed, walk / 4) : walk;
}

double least_stride(const Crowd& crowd, Slot slot) { return crowd.bodies[slot].is_on_grid() ? crowd.tiles.size : 0; }

double winding_of(const Body& body, Vec line) {
  if (body.movement == Movement::Free || is_zero(line)) return 1;
  const auto [less, more] = std::minmax({std::abs(line.x), std::abs(line.y)});
  return (more + less * (body.movement == Movement::Grid8 ? std::numbers::sqrt2 - 1 : 1)) / length(line);
}

bool head_straight_for(Crowd& crowd, Slot slot, const Location& spot) {
  const Body& body = crowd.bodies[slot];
  if (body.is_on_grid()) {
    if (!crowd.tiles.walkers[slot].escape.empty() ||
        !head_for_tile(crowd, slot, shape_of(crowd, body).tile_at(spot.ground)))
      return false;
  } else {
    const std::array<nav::Bend, 2> line{{{body.position, 0}, {spot.ground, 0}}};
    crowd.teleports.refresh_index();
    const nav::TriangleId start = crowd.has_floors() ? place_of(crowd, slot).triangle : none;
    if (!can_walk_straight(crowd, slot, spot) || is_behind_teleport(crowd, crowd.workers.front(), slot, spot.ground) ||
        crowd.barriers.first_stop(crowd.mesh, body, slot, start, line))
      return false;
    Route& route = change_course(crowd, slot).route;
    set_route(route, line);
    route.end_height = spot.height.value_or(body.height);
  }
  crowd.planner.cancel(crowd, slot);
  open_route(crowd, slot, true);
  return true;
}

void keep_route_end_on(Crowd& crowd, Slot slot, const Location& spot) {
  const Body& body = crowd.bodies[slot];
  if (body.is_on_grid()) {
    if (crowd.tiles.walkers[slot].escape.empty())
      head_for_tile(crowd, slot, shape_of(crowd, body).tile_at(spot.ground));
    return;
  }
  crowd.teleports.refresh_index();
  if (can_walk_straight(crowd, slot, spot) && !is_behind_teleport(crowd, crowd.workers.front(), slot, spot.ground))
    move_route_end(crowd, slot, spot.ground, spot.height.value_or(body.height));
}

std::optional<base::Segment> way_to_open(const Crowd& crowd, Slot slot, double reach) {
  const Body& body = crowd.bodies[slot];
  const Route& route = crowd.routes[slot];
  const bool on_route = (body.drive == Drive::Route || body.drive == Drive::Return) && route.ready;
  const bool is_straight =
      body.drive == Drive::Steer || (body.drive == Drive::Line && crowd.trips[slot].options.opens_doors);
  if (body.is_on_grid()) {
    const TileWalker& walker = crowd.tiles.walkers[slot];
    const bool is_going =
        body.drive == Drive::Steer || !walker.escape.empty() || (body.pace > 0 && (on_route || is_straight));
    if (!is_going || walker.steps_left * length(walker.velocity) * crowd.step_seconds > reach) return std::nullopt;
    const Direction direction = next_direction(crowd, slot);
    if (direction == no_direction || !nav::has(cell_at(crowd, body, walker.tile).steps, direction)) return std::nullopt;
    return shape_of(crowd, body).step(walker.tile, direction);
  }
  if (crowd.knots.members.contains(slot) && body.drive != Drive::Steer)
    return base::Segment{body.position, body.position + Vec(crowd.views[slot].heading) * (body.radius + reach / 8)};
  if (body.pace == 0 || !(on_route || is_straight)) return std::nullopt;
  const double metres = reach + body.pace * crowd.step_seconds;
  if (is_straight) return base::Segment{body.position, body.position + Vec(body.look) * metres};
  const Course course = follow_route(route, body.position);
  return base::Segment{
      body.position, body.position + course.heading * std::min({metres, course.to_bend + reach / 8, course.remaining})};
}

bool leads_into(const Crowd& crowd, const Body& body, base::Segment way, base::Segment door) {
  constexpr double brushing = 0.01;  // metres
  return body.is_on_grid() ? meets_door(shape_of(crowd, body), way, door)
                           : closer_than(door, way, std::max(solid_radius(body) - brushing, nav::lattice_step));
}

}  // namespace npc::crowd
