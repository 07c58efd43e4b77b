#include "crowd/upheaval.hpp"

#include "base/area.hpp"
#include "base/sorted.hpp"
#include "crowd/coasting.hpp"
#include "crowd/ground.hpp"

namespace npc::crowd {
namespace {

// Metres beyond its radius within which a route counts as going round a stamp, and so is changed by its going.
constexpr double hugging_gap = 0.05;
// Radii from a route within which a stamp may make a narrow place of it.
constexpr double narrowing_radii = 6;
// Metres nearer to its goal that are worth setting off again for.
constexpr double worth_setting_off = 0.5;
// Ways out from under an obstacle that are tried when the nearest leads through a wall.
constexpr int escape_directions = 16;
constexpr double escape_stride = 0.25;
constexpr int escape_strides = 40;

/// A stamp, as routes are tested against it.
struct Footprint {
  Polygon outline;
  base::Box box;
  float bottom = 0;
  float top = 0;

  explicit Footprint(const nav::Stamp& stamp) : bottom(stamp.bottom), top(stamp.top) {
    for (const nav::LatticePoint corner : stamp.outline) {
      const Vec point = nav::to_metres(corner);
      outline.emplace_back(point.x, point.y);
      box = joined(box, point);
    }
  }

  [[nodiscard]] bool comes_near(base::Segment line, double reach) const {
    if (is_empty(common(grown(box, reach), base::box_of(line)))) return false;
    Vec from{outline.back().x, outline.back().y};
    for (const Vec2& corner : outline) {
      const Vec to{corner.x, corner.y};
      if (closer_than({std::exchange(from, to), to}, line, reach)) return true;
    }
    return base::Area(outline).contains(line.from);
  }
};

/// Whether what is left of the body's way comes within `reach` of a stamp, on a floor that that is on.
bool comes_near(const Crowd& crowd, Slot slot, std::span<const nav::Bend> way, const Footprint& stamp, double reach) {
  bool found = false;
  nav::Place from{way.front().centre, none};
  const auto go_to = [&](nav::Place to) {
    const nav::Place start = std::exchange(from, to);
    if (found || !stamp.comes_near({start.position, to.position}, reach)) return;
    found = start.triangle == none || !crowd.has_floors();
    if (found) return;
    const Vec nearest = nearest_on({start.position, to.position}, (stamp.box.low + stamp.box.high) / 2);
    const float height = height_at(*crowd.mesh, place_along(*crowd.mesh, start, nearest));
    found = height > stamp.bottom - nav::floor_tolerance && height < stamp.top + nav::floor_tolerance;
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

/// A box that holds the rest of the body's way.
base::Box bounds_of_way(const Body& body, const Route& route) {
  base::Box box = base::box_of({body.position, route.end});
  if (body.drive == Drive::Line) return box;
  for (const RouteBend& bend : route.bends) box = joined(box, bend.centre);
  return grown(box, body.radius);
}

/// The nearest place that has room, unless the way there is through one of the map's own walls or a door.
std::optional<nav::Place> room_for(Crowd& crowd, Slot slot, const nav::Mesh* bare) {
  const Body& body = crowd.bodies[slot];
  const nav::Mesh& mesh = *crowd.mesh;
  const std::optional<nav::Place> nearest =
      crowd.fitter.nearest(mesh, {body.position, body.height}, wall_radius(body), infinity);
  const nav::Place here{body.position, bare != nullptr ? nav::locate(*bare, {body.position, body.height}) : none};
  const auto is_open_to = [&](nav::Place there) {
    const bool is_walled = bare != nullptr && bare->is_floor(here.triangle) &&
                           !is_walkable_line(*bare, here, {there.position, height_at(mesh, there)});
    return !is_walled && crowd.barriers.shut_across(&mesh, there, body.position) == 0;
  };
  if (!nearest || is_open_to(*nearest)) return nearest;
  const Vec turn = base::direction_at(2 * base::pi / escape_directions);
  Vec direction{1, 0};
  for (int tried = 0; tried < escape_directions * escape_strides; ++tried, direction = rotated(direction, turn)) {
    const int strides = 1 + tried / escape_directions;
    const Spot spot{body.position + direction * (escape_stride * strides), body.height};
    const std::optional<nav::Place> there = crowd.fitter.nearest(mesh, spot, wall_radius(body), escape_stride);
    if (there && is_open_to(*there)) return there;
  }
  return nearest;
}

std::optional<nav::Destination> destination_of(Crowd& crowd, Slot slot, const Spot& goal, double close_enough) {
  const std::optional<nav::Place> from = footing_of(crowd, slot);
  if (!from) return std::nullopt;
  const double radius = wall_radius(crowd.bodies[slot]);
  base::Vector<nav::Hop> hops;
  base::Vector<nav::Island> islands;
  crowd.links.list_hops(*crowd.mesh, slot, radius, hops);
  islands_by_hops(*crowd.mesh, *from, nav::width_for(radius), hops, islands);
  return crowd.fitter.destination(*crowd.mesh, *from, goal, radius, close_enough, islands);
}

}  // namespace

Upheaval::Upheaval(Crowd& crowd, std::span<const nav::Stamp> stamps) : crowd_(crowd) {
  // A search cannot go on in another mesh. Were it dropped, one obstacle that kept moving could starve it for ever.
  crowd.planner.finish_search(crowd);
  const base::Vector<Footprint> footprints(stamps.begin(), stamps.end());
  for (const Footprint& stamp : footprints) changed_ = joined(changed_, stamp.box);
  for (Slot slot = 0; slot < crowd.bodies.size(); ++slot) {
    const Body& body = crowd.bodies[slot];
    const Route& route = crowd.routes[slot];
    const bool has_way =
        body.drive == Drive::Line || (route.ready && (body.drive == Drive::Route || body.drive == Drive::Return));
    const double narrowing = narrowing_radii * body.radius + hugging_gap;
    if (!has_way || body.carried || is_empty(common(grown(changed_, narrowing), bounds_of_way(body, route)))) continue;
    const std::vector<nav::Bend> way = body.drive == Drive::Line
                                           ? std::vector<nav::Bend>{{body.position, 0}, {route.end, 0}}
                                           : bends_ahead(route, body.position);
    const auto passes_within = [&](double reach) {
      return std::any_of(footprints.begin(), footprints.end(),
                         [&](const Footprint& stamp) { return comes_near(crowd, slot, way, stamp, reach); });
    };
    if (!passes_within(narrowing)) continue;
    passing_.push_back(slot);
    if (passes_within(body.radius + hugging_gap)) touched_.push_back(slot);
  }
}

void Upheaval::find_footing_again(Slot slot, const nav::Mesh* bare) {
  const Body& body = crowd_.bodies[slot];
  const nav::Mesh* mesh = crowd_.mesh;
  const nav::Place place{body.position, mesh != nullptr ? nav::locate(*mesh, {body.position, body.height}) : none};
  crowd_.footings[slot] = {.anchor = nav::snapped(body.position), .triangle = place.triangle};
  stop_coasting(crowd_, slot);
  feel_terrain(crowd_, slot);

  const auto carriage = crowd_.links.carriages.find(slot);
  const bool is_eased = body.carried && carriage->second.way == none;
  if (mesh == nullptr || body.moved_by_host || (body.carried && !is_eased)) return;
  if (!is_eased && distance(nearest_in(changed_, body.position), body.position) > wall_radius(body)) return;
  if (!is_eased && crowd_.fitter.may_stay(*mesh, place, wall_radius(body))) return;
  if (const std::optional<nav::Place> room = room_for(crowd_, slot, bare))
    ease_to(crowd_, slot, {room->position, height_or(mesh, *room, body.height)});
}

void Upheaval::find_gates_again(Slot slot, const nav::Workshop::Rebuilt* rebuilt) {
  const auto is_lost = [&](std::uint32_t neck) {
    return neck != none && (rebuilt == nullptr || base::sorted_has(rebuilt->lost_necks, neck));
  };
  Manners& manners = crowd_.manners[slot];
  if (is_lost(manners.dealings->lane_neck)) manners.forget(&Dealings::lane_neck);
  if (is_lost(manners.dealings->passage)) manners.forget(&Dealings::passage);
  Route& route = crowd_.routes[slot];
  const bool has_lost_one =
      std::any_of(route.gates.begin(), route.gates.end(), [&](const Gate& gate) { return is_lost(gate.neck); });
  if (has_lost_one) route.gates.clear();
  if (has_lost_one || base::sorted_has(passing_, slot)) crowd_.planner.find_gates_again(crowd_, slot);
}

void Upheaval::settle(const nav::Mesh* mesh, const nav::Mesh* bare, const nav::Workshop::Rebuilt* rebuilt) {
  Crowd& crowd = crowd_;
  crowd.mesh = mesh;
  crowd.links.forget_hops();
  base::Box replaced;
  for (std::size_t i = 0; rebuilt != nullptr && i < rebuilt->chunks.size(); ++i)
    replaced = joined(replaced, mesh->layout->plots[rebuilt->chunks[i]].rect.box());
  std::erase_if(crowd.passages.stored(), [&](const Passages::Traffic& traffic) {
    return rebuilt == nullptr || base::sorted_has(rebuilt->lost_necks, traffic.neck);
  });

  for (Slot slot = 0; slot < crowd.bodies.size(); ++slot) {
    const Body& body = crowd.bodies[slot];
    const Footing& footing = crowd.footings[slot];
    const base::Box remembered =
        grown(base::box_of({footing.anchor, body.position}), footing.clear + body.radius + hugging_gap);
    if (crowd.traits[slot].present && (rebuilt == nullptr || !is_empty(common(remembered, replaced))))
      find_footing_again(slot, bare);
  }
  for (Slot slot = 0; slot < crowd.bodies.size(); ++slot) {
    if (crowd.traits[slot].present) find_gates_again(slot, rebuilt);
  }
  for (const Slot slot : touched_) plan_afresh(crowd, slot);
}

bool can_reach(Crowd& crowd, Slot slot, const Spot& goal, double close_enough) {
  return crowd.mesh == nullptr || destination_of(crowd, slot, goal, close_enough).value_or(nav::Destination{}).is_goal;
}

void retry_if_way_opened(Crowd& crowd, Slot slot) {
  const Trip& trip = crowd.trips[slot];
  const Route& route = crowd.routes[slot];
  const bool falls_short =
      crowd.bodies[slot].drive == Drive::Route ? route.ready && !route.reaches_goal : trip.state == WalkState::NoWay;
  if (!falls_short || trip.terms.all_or_nothing || trip.wants_plan) return;
  const Spot goal = goal_spot_of(crowd, slot);
  const std::optional<nav::Destination> end =
      crowd.mesh != nullptr ? destination_of(crowd, slot, goal, trip.errand.stop_within) : nav::Destination{{}, true};
  if (end && (end->is_goal ||
              distance(end->place.position, goal.ground) + worth_setting_off < distance(route.end, goal.ground)))
    aim_trip(crowd, slot, goal);
}

}  // namespace npc::crowd
