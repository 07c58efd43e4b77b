#include "crowd/planning/mesh_change.hpp"

#include "base/area.hpp"
#include "base/vectors.hpp"
#include "crowd/locomotion/ground.hpp"
#include "crowd/locomotion/movement.hpp"
#include "crowd/planning/reach.hpp"
#include "crowd/planning/route.hpp"
#include "crowd/tiles/holders.hpp"
#include "crowd/unguarded.hpp"

namespace npc::crowd {
namespace {

// A route that passes a modifier within the body's radius plus this many metres is planned again.
constexpr double replan_gap = 0.05;
// A modifier within this many radii of a route may add or remove a passage on it.
constexpr double narrowing_radii = 6;
// A body that found no way sets off again if it can now get this many metres nearer to its goal.
constexpr double worth_setting_off = 0.5;
// Metres round an obstacle that are looked at for other walls. Few bodies are wider.
constexpr double widest_way_round = 3;
// More openings than this count as one that spans them all.
constexpr std::size_t most_openings = 16;
// The points that are tried, in rings, when the nearest way out from under an obstacle leads through a wall.
constexpr int escape_directions = 16;
constexpr double escape_ring_spacing = 0.25;
constexpr int escape_rings = 40;

/// The outline of a modifier in metres, for testing routes against.
struct Footprint {
  Polygon outline;
  base::Box box;
  float bottom = 0;
  float top = 0;

  explicit Footprint(const nav::Modifier& modifier) : bottom(modifier.bottom), top(modifier.top) {
    for (const nav::LatticePoint corner : modifier.outline) {
      const Vec point = nav::to_metres(corner);
      outline.emplace_back(point.x, point.y);
      box = joined(box, point);
    }
  }

  [[nodiscard]] bool comes_near(base::Segment line, double reach) const {
    return !is_empty(common(grown(box, reach), base::box_of(line))) && base::Area(outline).touches(line, reach);
  }
};

/// Whether the rest of the body's way comes within `reach` of a modifier, on a floor that the modifier is on.
bool comes_near(const Crowd& crowd, Slot slot, std::span<const nav::Bend> way, const Footprint& modifier,
                double reach) {
  bool found = false;
  nav::Place from{way.front().centre, none};
  const auto go_to = [&](nav::Place to) {
    const nav::Place start = std::exchange(from, to);
    if (found || !modifier.comes_near({start.position, to.position}, reach)) return;
    found = start.triangle == none || !crowd.has_floors();
    if (found) return;
    // On a ramp, only a part of the way past the modifier may be within its heights.
    const base::Box box = modifier.box;
    bool reaches_up = false;
    bool reaches_down = false;
    for (const Vec point :
         {(box.low + box.high) / 2, box.low, box.high, Vec{box.low.x, box.high.y}, Vec{box.high.x, box.low.y}}) {
      const float height =
          height_at(*crowd.mesh, place_along(*crowd.mesh, start, nearest_on({start.position, to.position}, point)));
      reaches_up = reaches_up || height > modifier.bottom - nav::floor_tolerance;
      reaches_down = reaches_down || height < modifier.top + nav::floor_tolerance;
    }
    found = reaches_up && reaches_down;
  };
  const nav::TriangleId start = crowd.has_floors() ? place_of(crowd, slot).triangle : none;
  if (start == none) {
    nav::for_each_path_point(way, [&](Vec point) { go_to({point, none}); });
  } else {
    from.triangle = start;
    for_each_path_place(*crowd.mesh, start, way, go_to);
  }
  return found;
}

/// A quick test, by the lines between the centres of the bends.
bool may_come_near(std::span<const nav::Bend> way, base::Box box, double reach) {
  const Vec middle = (box.low + box.high) / 2;
  reach += distance(middle, box.high);
  for (std::size_t i = 1; i < way.size(); ++i) {
    const double aside = 2 * std::max(std::abs(way[i - 1].offset), std::abs(way[i].offset));
    if (distance_squared({way[i - 1].centre, way[i].centre}, middle) <= base::squared(reach + aside)) return true;
  }
  return false;
}

/// A box that holds the rest of the body's way.
base::Box bounds_of_way(const Body& body, const Route& route) {
  base::Box box = base::box_of({body.position, route.end});
  if (body.drive == Drive::Line) return box;
  for (const RouteBend& bend : route.bends) box = joined(box, bend.centre);
  return grown(box, body.radius);
}

/// The nearest place that has room, unless the way there is through one of the map's own walls or a door.
std::optional<nav::Place> room_for(Crowd& crowd, Slot slot, const nav::Mesh& mesh, const nav::Mesh* bare) {
  const Body& body = crowd.bodies[slot];
  const std::optional<nav::Place> nearest =
      crowd.mesh_query.nearest(mesh, {body.position, body.height}, size_of(crowd, body), infinity);
  const nav::Place here{body.position,
                        bare != nullptr ? nav::locate(*bare, location_of(body), height_class_of(crowd, body)) : none};
  const auto is_open_to = [&](nav::Place there) {
    const bool is_walled = bare != nullptr && bare->is_floor(here.triangle) &&
                           !is_walkable_line(*bare, here, {there.position, height_at(mesh, there)});
    return !is_walled && !crowd.barriers.one_ways->first_stop({body.position, there.position}) &&
           crowd.barriers.shut_across(&mesh, there, body.position) == 0;
  };
  const auto beside_others = [&](nav::Place there) {
    const nav::Place beside = clear_of_others(crowd, slot, {there, height_or(&mesh, there, body.height)}).place;
    return is_open_to(beside) ? beside : there;
  };
  if (!nearest) return nearest;
  if (is_open_to(*nearest)) return beside_others(*nearest);
  const Vec turn = base::direction_at(2 * base::pi / escape_directions);
  Vec direction{1, 0};
  for (int tried = 0; tried < escape_directions * escape_rings; ++tried, direction = rotated(direction, turn)) {
    const int ring = 1 + tried / escape_directions;
    const Location spot{body.position + direction * (escape_ring_spacing * ring), body.height};
    const std::optional<nav::Place> there =
        crowd.mesh_query.nearest(mesh, spot, size_of(crowd, body), escape_ring_spacing);
    if (there && is_open_to(*there)) return beside_others(*there);
  }
  return nearest;
}

std::optional<nav::Destination> destination_of(Crowd& crowd, Slot slot, const MoveTarget& target, OverLowWall rule) {
  const std::optional<nav::Place> from = nearest_valid_place(crowd, slot);
  if (!from) return std::nullopt;
  const double radius = wall_radius(crowd, crowd.bodies[slot]);
  base::Vector<nav::Island> islands;
  list_islands(
      *crowd.mesh, *from, radius,
      crowd.links.connections_for(*crowd.mesh, crowd.links.tags.held_by(slot), size_of(crowd, crowd.bodies[slot]))
          .get(),
      islands);
  const nav::Destination end =
      crowd.mesh_query.destination(*crowd.mesh, *from, target.goal, radius, target.stop_within, islands);
  base::Vector<nav::Place> sides;
  if (!end.is_goal) list_sides(crowd, slot, *from, target, rule, islands, sides);
  return sides.empty() ? end : nav::Destination{sides.front(), true};
}

/// Metres from a modifier to the nearest wall that is not its own, or end of a link, up to `most`.
double room_round(const Crowd& crowd, const Footprint& modifier, double most) {
  const auto narrow_to = [&](base::Segment line) {
    Vec last{modifier.outline.back().x, modifier.outline.back().y};
    if (base::Area(modifier.outline).touches(line)) most = 0;
    for (const Vec2& corner : modifier.outline) {
      const base::Segment side{std::exchange(last, {corner.x, corner.y}), {corner.x, corner.y}};
      most = std::min(most, std::sqrt(std::min({distance_squared(line, side.to), distance_squared(side, line.from),
                                                distance_squared(side, line.to)})));
    }
  };
  const auto is_own = [&](Vec point) { return modifier.comes_near({point, point}, 2 * nav::lattice_step); };
  for_each_wall_in(*crowd.mesh, grown(modifier.box, most), 0, [&](nav::EdgeId edge) {
    const base::Segment wall = crowd.mesh->segment(edge);
    if (most > 0 && !(is_own(wall.from) && is_own(wall.to))) narrow_to(wall);
  });
  for (std::uint32_t link = 0; link < crowd.links.size(); ++link) {
    for (const Location& end : crowd.links[link].ends) {
      if (crowd.links[link].present) narrow_to({end.ground, end.ground});
    }
  }
  return most;
}

}  // namespace

void change_mesh(Crowd& crowd, const nav::Mesh* mesh, const std::optional<nav::MeshBuilder::Rebuilt>& rebuilt) {
  // Each is a pass over all the pages.
  constexpr std::size_t most_chunks_forgotten = 32;
  const bool is_patch =
      rebuilt && crowd.mesh != nullptr && mesh != nullptr && rebuilt->chunks.size() <= most_chunks_forgotten;
  crowd.mesh = mesh;
  crowd.links.forget_connections();
  if (!is_patch) return crowd.tiles.graph.forget();
  for (const nav::ChunkId chunk : rebuilt->chunks) crowd.tiles.graph.forget(mesh->layout->chunks[chunk].rect.box());
}

MeshChange::MeshChange(const Crowd& crowd, std::span<const nav::Modifier> modifiers,
                       std::span<const nav::Modifier> openings) {
  const base::Vector<Footprint> footprints(modifiers.begin(), modifiers.end());
  base::BoxIndex by_place;
  for (std::uint32_t index = 0; index < footprints.size(); ++index) {
    changed_ = joined(changed_, footprints[index].box);
    by_place.add(index, footprints[index].box);
  }
  by_place.sort();
  note_openings(crowd, openings);
  base::Vector<std::uint32_t> nearby;
  for (Slot slot = 0; slot < crowd.bodies.size(); ++slot) {
    const Body& body = crowd.bodies[slot];
    const Route& route = crowd.routes[slot];
    const bool has_way =
        body.drive == Drive::Line || (route.ready && (body.drive == Drive::Route || body.drive == Drive::Return));
    const double narrowing = narrowing_radii * body.radius + replan_gap;
    if (!has_way || body.in_traversal || is_empty(common(grown(changed_, narrowing), bounds_of_way(body, route))))
      continue;
    const std::vector<nav::Bend> way = body.drive == Drive::Line
                                           ? std::vector<nav::Bend>{{body.position, 0}, {route.end, 0}}
                                           : bends_ahead(route, body.position);
    by_place.find(grown(bounds_of_way(body, route), narrowing), nearby);
    std::erase_if(nearby, [&](std::uint32_t index) { return !may_come_near(way, footprints[index].box, narrowing); });
    const auto passes_within = [&](double reach) {
      return std::any_of(nearby.begin(), nearby.end(),
                         [&](std::uint32_t index) { return comes_near(crowd, slot, way, footprints[index], reach); });
    };
    if (!passes_within(narrowing)) continue;
    passing_.push_back(slot);
    if (passes_within(body.radius + replan_gap)) touched_.push_back(slot);
  }
}

void MeshChange::note_openings(const Crowd& crowd, std::span<const nav::Modifier> openings) {
  if (crowd.mesh == nullptr) return;
  if (openings.size() > most_openings) return shortcuts_.push_back({changed_, changed_});
  for (const nav::Modifier& modifier : openings) {
    const Footprint footprint(modifier);
    Shortcut& shortcut = shortcuts_.emplace_back(Shortcut{footprint.box, footprint.box});
    // Going round a lone obstacle costs about half its outline at most, however winding the rest of the way is.
    shortcut.way_round = room_round(crowd, footprint, widest_way_round) - replan_gap;
    const Vec size = footprint.box.high - footprint.box.low;
    shortcut.most_saved = size.x + size.y;
  }
}

void MeshChange::switch_mesh(Crowd& crowd, const nav::Mesh* mesh, std::optional<nav::MeshBuilder::Rebuilt> rebuilt) {
  change_mesh(crowd, mesh, rebuilt);
  rebuilt_ = std::move(rebuilt);
  const auto box_of_chunk = [&](nav::ChunkId chunk) { return mesh->layout->chunks[chunk].rect.box(); };
  base::Box all_replaced;
  for (const nav::ChunkId chunk :
       rebuilt_ ? std::span<const nav::ChunkId>(rebuilt_->chunks) : std::span<const nav::ChunkId>())
    all_replaced = joined(all_replaced, box_of_chunk(chunk));
  displaced_.clear();
  for (Slot slot = 0; slot < crowd.bodies.size(); ++slot) {
    const Body& body = crowd.bodies[slot];
    LocalBoundary& boundary = crowd.boundaries[slot];
    const base::Box remembered =
        grown(base::box_of({boundary.anchor, body.position}),
              boundary.known_radius + body.radius + replan_gap + 2 * least_stride(crowd, slot));
    if (!crowd.params[slot].present || (rebuilt_ && is_empty(common(remembered, all_replaced)))) continue;
    displaced_.push_back(slot);
    boundary.triangle = mesh != nullptr ? nav::locate(*mesh, location_of(body), height_class_of(crowd, body)) : none;
  }
}

void MeshChange::make_room(Crowd& crowd, Slot slot, const nav::Mesh* bare) const {
  const Body& body = change_course(crowd, slot).body;
  const nav::Mesh* mesh = crowd.mesh;
  const nav::Place place{body.position, crowd.boundaries[slot].triangle};
  crowd.boundaries[slot] = {.anchor = nav::snapped(body.position), .triangle = place.triangle};
  update_speed_factor(crowd, slot);

  const auto traversal = crowd.links.traversals.find(slot);
  const bool is_eased = body.in_traversal && traversal->second.way == none;
  if (mesh == nullptr || body.moved_by_host || (body.in_traversal && !is_eased)) return;
  if (body.is_on_grid()) {
    const bool has_room = cell_at(crowd, body, crowd.tiles.walkers[slot].tile).has_room;
    if (has_room && (is_eased || crowd.mesh_query.may_stay(*mesh, place, wall_radius(crowd, body)))) return;
    // One that has lost the tile that it was stepping to goes back.
    const Tile tile = has_room ? crowd.tiles.walkers[slot].tile : crowd.tiles.walkers[slot].tile_left();
    const Vec middle = shape_of(crowd, body).middle(tile);
    if (const std::optional<Placement> room = find_free_tile(crowd, slot, {{middle}, body.height})) {
      ease_to(crowd, slot, {room->place.position, room->height});
    } else if (const std::optional<Tile> taken = nearest_tile(crowd, body, middle, infinity)) {
      // Another's tile is better than the inside of an obstacle.
      ease_to(crowd, slot, {shape_of(crowd, body).middle(*taken), body.height});
    }
    return;
  }
  if (!is_eased && distance(nearest_in(changed_, body.position), body.position) > wall_radius(crowd, body)) return;
  if (!is_eased && crowd.mesh_query.may_stay(*mesh, place, wall_radius(crowd, body))) return;
  if (const std::optional<nav::Place> room = room_for(crowd, slot, *mesh, bare))
    ease_to(crowd, slot, {room->position, height_or(mesh, *room, body.height)});
}

bool MeshChange::is_lost(std::uint32_t bottleneck) const {
  return bottleneck != none && (!rebuilt_ || base::sorted_has(rebuilt_->lost_bottlenecks, bottleneck));
}

void MeshChange::finish(Crowd& crowd, const nav::Mesh* bare) {
  std::erase_if(crowd.passages.stored(), [&](const Passages::Traffic& traffic) { return is_lost(traffic.bottleneck); });
  for (Slot slot = 0; slot < crowd.bodies.size(); ++slot) {
    AvoidanceState& avoidance = crowd.avoidance_states[slot];
    if (is_lost(avoidance.yielding->passage)) avoidance.forget(&YieldState::passage);
    base::ShortList<Gate>& gates = unguarded(crowd.routes)[slot].gates;
    if (std::none_of(gates.begin(), gates.end(), [&](const Gate& gate) { return is_lost(gate.bottleneck); })) continue;
    gates.clear();
    passing_.push_back(slot);
  }
  base::sort_unique(passing_);
  for (const Shortcut& shortcut : shortcuts_) offer_shortcut_to_all(crowd, shortcut);
  for (const Slot slot : displaced_) make_room(crowd, slot, bare);
  for (const Slot slot : passing_) crowd.planner.find_gates_again(crowd, slot);
  for (const Slot slot : touched_) replan(crowd, slot);
}

bool can_reach(Crowd& crowd, Slot slot, const Location& goal, double close_enough) {
  if (crowd.mesh == nullptr) return true;
  const MoveTarget target{snap_to_floor(*crowd.mesh, goal), static_cast<float>(close_enough)};
  return destination_of(crowd, slot, target, OverLowWall::LastResort).value_or(nav::Destination{}).is_goal;
}

void retry_if_way_opened(Crowd& crowd, Slot slot) {
  const Trip& trip = crowd.trips[slot];
  const Route& route = crowd.routes[slot];
  const bool falls_short =
      crowd.bodies[slot].drive == Drive::Route ? route.ready && !route.reaches_goal : trip.state == WalkState::NoWay;
  if (!falls_short || trip.options.all_or_nothing || trip.wants_plan) return;
  const Location goal = goal_location_of(crowd, slot);
  const std::optional<nav::Destination> end =
      crowd.mesh != nullptr
          ? destination_of(crowd, slot, {goal, trip.target.stop_within, trip.target.leader}, trip.options.over_low_wall)
          : nav::Destination{{}, true};
  if (end && (end->is_goal ||
              distance(end->place.position, goal.ground) + worth_setting_off < distance(route.end, goal.ground)))
    retarget_trip(crowd, slot, goal);
}

}  // namespace npc::crowd
