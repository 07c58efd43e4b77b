#include "base/axes.hpp"
#include "base/float_mode.hpp"
#include "nav/map_data.hpp"
#include "world/world_state.hpp"

#include <npc/debug_draw.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>

namespace npc {
namespace {

// Middle tones, which show on light ground and on dark.
constexpr Colour wall_ink{128, 132, 140};
constexpr Colour low_wall_ink{70, 150, 210};
constexpr Colour zone_ink{150, 95, 205};
constexpr Colour item_ink{190, 140, 0};
constexpr Colour sight_ink{225, 165, 0, 170};
constexpr Colour terrain_ink{95, 150, 70};
constexpr Colour change_ink{217, 119, 43};
constexpr Colour link_ink{190, 50, 150};
constexpr Colour one_way_ink{140, 100, 50};
constexpr Colour knot_ink{0, 160, 160};
constexpr Colour spot_ink{204, 121, 167};
constexpr std::uint8_t route_alpha = 170;
constexpr double one_way_mark_share = 0.2;  // of a tile

// Metres.
constexpr float item_mark_radius = 0.15F;
constexpr float spot_mark_radius = 0.25F;
constexpr float jamb_mark_radius = 0.06F;
constexpr float goal_mark_radius = 0.08F;
constexpr float link_mark_radius = 0.18F;
constexpr double arrowhead_length = 0.4;
constexpr double edge_stride = 0.25;     // between looks at the height of the floor along an edge
constexpr float edge_tolerance = 0.02F;  // by which a line may stray from that

const behaviour::TaskKind* look_of(Behaviour behaviour) {
  return static_cast<std::size_t>(behaviour) < std::variant_size_v<Order> ? &behaviour::kind_of(behaviour) : nullptr;
}

/// The words are in the order of the enumerators.
template <class Enum, class... Word>
std::string_view word_for(Enum value, const Word&... words) {
  static_assert(sizeof...(words) == schema::table<Enum>.names.size());
  const auto index = static_cast<std::size_t>(value);
  return index < sizeof...(words) ? std::array<std::string_view, sizeof...(words)>{words...}[index] : "unknown";
}

/// Where the mesh of an open plane ends, which is no wall.
bool is_past_the_limits(base::Vec point) {
  return std::max(std::abs(point.x), std::abs(point.y)) >= limits::coordinate;
}

class DebugPainter {
 public:
  DebugPainter(const World& world, const DebugDraw& draw, const DebugDrawDef& def)
      : world_(world),
        draw_(draw),
        def_(def),
        up_(world.map().up()),
        mesh_(detail::WorldAccess::state(world).store.crowd.mesh) {}

  void paint_walls() const {
    if (mesh_ == nullptr || !draw_.line) return;
    const bool is_endless = world_.map().is_open_plane();
    for (nav::TriangleId triangle = 0; triangle < mesh_->triangles.size(); ++triangle) {
      const nav::Ground ground = mesh_->triangles[triangle].ground();
      if (ground == nav::Ground::Solid) continue;
      for (std::uint32_t side = 0; side < 3; ++side) {
        const nav::EdgeId edge = nav::edge_of(triangle, side);
        if (is_endless && is_past_the_limits(mesh_->start(edge))) continue;
        const bool is_high = mesh_->ground_beyond(edge) == nav::Ground::Solid;
        const bool is_low = !is_high && ground == nav::Ground::Floor && mesh_->is_wall(edge);
        if ((is_high && def_.walls) || (is_low && def_.low_walls)) paint_edge(edge, is_high ? wall_ink : low_wall_ink);
      }
    }
  }

  void paint_terrain() const {
    if (mesh_ == nullptr || mesh_->layout->terrain_kinds.size() < 2) return;
    // A kind is named once in each chunk, on its largest triangle there.
    std::map<std::pair<nav::ChunkId, nav::TerrainKind>, std::pair<double, nav::Place>> largest;
    for (nav::TriangleId id = 0; id < mesh_->triangles.size(); ++id) {
      const nav::Triangle& triangle = mesh_->triangles[id];
      if (!triangle.is_floor() || triangle.terrain == 0) continue;
      std::array<base::Vec, 3> corners;
      for (std::uint32_t side = 0; side < 3; ++side) {
        const nav::EdgeId edge = nav::edge_of(id, side);
        corners[side] = mesh_->start(edge);
        const bool goes_on = mesh_->ground_beyond(edge) == nav::Ground::Floor &&
                             mesh_->triangles[nav::triangle_of(mesh_->twin(edge))].terrain == triangle.terrain;
        if (!goes_on) paint_edge(edge, terrain_ink);
      }
      const double area = cross(corners[1] - corners[0], corners[2] - corners[0]);
      auto& best = largest[{triangle.chunk, triangle.terrain}];
      if (area >= best.first) best = {area, {(corners[0] + corners[1] + corners[2]) / 3, id}};
    }
    for (const auto& [key, best] : largest)
      label(on_floor(best.second), mesh_->layout->terrain_kinds[key.second], terrain_ink);
  }

  void paint_obstacles() const {
    for (const ChangedTile& tile : world_.changed_tiles())
      outline(raised(box(tile.low, tile.high), mesh_->layout->elevation), change_ink);
    for (const Obstacle& obstacle : world_.obstacles())
      outline(raised(obstacle.footprint, height_for(base::location_of(obstacle.definition.position, up_))), change_ink);
  }

  void paint_links() const {
    for (const Link& link : world_.links()) {
      const LinkDef& def = link.definition;
      const base::Location from = base::location_of(def.from, up_);
      const base::Location to = base::location_of(def.to, up_);
      line(vector_of(from), vector_of(to), link_ink);
      paint_way(from, to);
      if (def.two_way) paint_way(to, from);
      label((vector_of(from) + vector_of(to)) / 2.0F, def.name.empty() ? debug_text(def.kind) : def.name, link_ink);
    }
    for (Exit& exit : world_.exits()) {
      exit.ground.name = "to " + exit.to;
      paint_zone(exit.ground);
    }
  }

  /// With a point for each tile or metre, on the side that agents may cross to.
  void paint_one_ways() const {
    const Map map = world_.map();
    for (const OneWayEdge& edge : map.one_way_edges()) {
      const float height = mesh_->layout->elevation;
      const base::Vec from{edge.from.x, edge.from.y};
      const base::Vec along = base::Vec{edge.to.x, edge.to.y} - from;
      const double points =
          std::clamp(std::round(length(along) / (map.tile_size() > 0 ? map.tile_size() : 1)), 1.0, 256.0);
      const base::Vec half_base = along * (one_way_mark_share / points);
      const base::Vec tip = left_of(half_base) * (cross(along, {edge.direction.x, edge.direction.y}) > 0 ? 1 : -1);
      line(vector_of({from, height}), vector_of({from + along, height}), one_way_ink);
      for (int i = 0; i < static_cast<int>(points); ++i) {
        const base::Vec middle = from + along * ((i + 0.5) / points);
        for (const base::Vec foot : {middle - half_base, middle + half_base})
          line(vector_of({foot, height}), vector_of({middle + tip, height}), one_way_ink);
      }
    }
  }

  void paint_objects() const {
    for (const Zone& zone : world_.zones()) paint_zone(zone.definition);
    for (const Door& door : world_.doors()) {
      // It slides into one jamb as it opens.
      const Colour colour = debug_colour(door.state);
      if (door.openness < 1) line(door.from, door.to + (door.from - door.to) * door.openness, colour);
      circle(door.from, jamb_mark_radius, colour);
      circle(door.to, jamb_mark_radius, colour);
    }
    for (const Item& item : world_.items()) {
      circle(item.position, item_mark_radius, item_ink);
      label(item.position, item.count == 1 ? item.kind : fmt::format("{} x {}", item.count, item.kind), item_ink);
    }
    for (const Spot& spot : world_.spots()) paint_spot(spot);
  }

  void paint_viewers() const {
    for (const crowd::Viewpoint& viewer : detail::WorldAccess::state(world_).store.crowd.viewers.all)
      circle(vector_of({viewer.position, height_for({viewer.position, std::nullopt})}), viewer.range, sight_ink);
  }

  /// What each member of a knot has yet to walk.
  void paint_knots() const {
    const behaviour::AgentStore& store = detail::WorldAccess::state(world_).store;
    for (const auto& [slot, member] : store.crowd.knots.members) {
      if (!store.agent_ids.contains(slot) || (def_.only && def_.only != store.agent_ids.id_of(slot))) continue;
      Vec3 from = vector_of(location_of(store.crowd.bodies[slot]));
      for (const crowd::PlanPoint& point : std::span(member.points).subspan(member.next)) {
        const Vec3 to = vector_of({point.position, point.height});
        line(std::exchange(from, to), to, knot_ink);
      }
    }
  }

  void paint_agent(const Agent& agent) const {
    if (!is_shown(agent.position, agent.position)) return;
    const Colour colour = debug_colour(agent.behaviour);
    if (def_.sight && draw_.line && !world_.definition(agent.id)->senses.watches.empty())
      outline(world_.sight_cone(agent.id).value(), sight_ink);
    if (def_.routes) paint_route(agent, {colour.red, colour.green, colour.blue, route_alpha});
    if (def_.bodies) {
      circle(agent.draw_position, agent.radius, colour);
      line(agent.draw_position, agent.draw_position + agent.draw_facing * agent.radius, colour);
    }
    if (!def_.states || !draw_.label) return;
    const WaitReason reason = world_.waiting(agent.id)->reason;
    std::string text(debug_text(agent.behaviour));
    const behaviour::AgentStore& store = detail::WorldAccess::state(world_).store;
    // These say little by themselves.
    if (agent.behaviour >= Behaviour::Choose && agent.behaviour <= Behaviour::Until)
      text.append(", ").append(store.minds[store.agent_ids.slot_of(agent.id).value_or(0)].task->kind().label);
    if (reason != WaitReason::NotWaiting && reason != WaitReason::NoOrder) {
      text.append(": ").append(debug_text(reason));
    } else if (world_.crossing(agent.id).value()) {
      text.append(": crosses a link");
    }
    label(agent.draw_position, text, colour);
  }

 private:
  [[nodiscard]] bool is_shown(Vec3 from, Vec3 to) const {
    const int axis = up_ == Up::Y ? 1 : 2;
    return std::max(from[axis], to[axis]) >= def_.lowest && std::min(from[axis], to[axis]) <= def_.highest;
  }

  void line(Vec3 from, Vec3 to, Colour colour) const {
    const base::StandardFloatMode round_call;
    if (draw_.line && is_shown(from, to)) draw_.line(from, to, colour);
  }
  void circle(Vec3 centre, float radius, Colour colour) const {
    const base::StandardFloatMode round_call;
    if (draw_.circle && is_shown(centre, centre)) draw_.circle(centre, radius, colour);
  }
  void label(Vec3 position, std::string_view text, Colour colour) const {
    const base::StandardFloatMode round_call;
    if (draw_.label && !text.empty() && is_shown(position, position)) draw_.label(position, text, colour);
  }
  void outline(std::span<const Vec3> corners, Colour colour) const {
    for (std::size_t i = 0; i < corners.size(); ++i) line(corners[i], corners[(i + 1) % corners.size()], colour);
  }

  [[nodiscard]] Vec3 on_floor(nav::Place place) const {
    return base::game_vector(place.position, height_at(*mesh_, place), up_);
  }
  [[nodiscard]] Vec3 vector_of(const base::Location& spot) const {
    return base::game_vector(spot.ground, spot.height.value_or(0), up_);
  }

  /// What has no height of its own is drawn at that of the floor nearest to it.
  [[nodiscard]] float height_for(const base::Location& spot) const {
    if (spot.height) return *spot.height;
    const Result<Vec3> floor = world_.map().nearest_point({spot.ground.x, spot.ground.y});
    return floor ? base::location_of(*floor, up_).height.value_or(0) : 0;
  }

  [[nodiscard]] std::vector<Vec3> raised(const Polygon& polygon, float height) const {
    std::vector<Vec3> corners;
    for (const Vec2 corner : polygon) corners.push_back(base::game_vector(base::Vec{corner.x, corner.y}, height, up_));
    return corners;
  }

  /// Over hills it follows the floor, in as few lines as that takes.
  void paint_edge(nav::EdgeId edge, Colour colour) const {
    const base::Segment ends = mesh_->segment(edge);
    const int strides = mesh_->is_surface ? static_cast<int>(distance(ends.from, ends.to) / edge_stride) + 1 : 1;
    const auto after = [&](int stride) {
      return on_floor(
          {ends.from + (ends.to - ends.from) * (static_cast<double>(stride) / strides), nav::triangle_of(edge)});
    };
    const int axis = up_ == Up::Y ? 1 : 2;
    for (int first = 0, last = 1; first < strides; first = last++) {
      const Vec3 start = after(first);
      const float rise = after(last)[axis] - start[axis];
      while (last < strides && std::abs(after(last + 1)[axis] - start[axis] -
                                        rise * static_cast<float>(last + 1 - first)) < edge_tolerance)
        ++last;
      line(start, after(last), colour);
    }
  }

  /// A ring where it starts, and a flat arrowhead where it ends, if the ends are far enough apart across the ground.
  void paint_way(const base::Location& from, const base::Location& to) const {
    circle(vector_of(from), link_mark_radius, link_ink);
    const double span = distance(from.ground, to.ground);
    if (span < arrowhead_length) return;
    const base::Vec back = (from.ground - to.ground) * (arrowhead_length / span);
    for (const double side : {-0.5, 0.5})
      line(vector_of(to), vector_of({to.ground + back + base::Vec{-back.y, back.x} * side, to.height}), link_ink);
  }

  void paint_route(const Agent& agent, Colour colour) const {
    const std::vector<Vec3> route = world_.route(agent.id).value();
    for (std::size_t i = 1; i < route.size(); ++i) line(route[i - 1], route[i], colour);
    if (!route.empty()) circle(route.back(), goal_mark_radius, colour);
  }

  /// With a line for its facing, and one to its holder.
  void paint_spot(const Spot& spot) const {
    const base::Vec facing = unit_or(base::location_of(spot.definition.facing, up_).ground, {});
    circle(spot.position, spot_mark_radius, spot_ink);
    if (!is_zero(facing))
      line(spot.position, spot.position + base::game_vector(facing * spot_mark_radius, 0, up_), spot_ink);
    if (spot.holder && !spot.is_occupied) line(spot.position, world_.agent(spot.holder)->draw_position, spot_ink);
    if (!spot.is_occupied) label(spot.position, spot.definition.name, spot_ink);
  }

  void paint_zone(const ZoneDef& zone) const {
    base::Location middle = base::location_of(zone.centre, up_);
    if (!zone.area.empty()) middle.ground = {};
    for (const Vec2 corner : zone.area)
      middle.ground += base::Vec{corner.x, corner.y} / static_cast<double>(zone.area.size());
    middle.height = std::max(zone.bottom, std::min(zone.top, height_for(middle)));
    outline(raised(zone.area, *middle.height), zone_ink);
    if (zone.area.empty()) circle(vector_of(middle), zone.radius, zone_ink);
    label(vector_of(middle), zone.name, zone_ink);
  }

  const World& world_;
  const DebugDraw& draw_;
  const DebugDrawDef& def_;
  Up up_;
  const nav::Mesh* mesh_;  // With this world's obstacles and tiles. Null on a bare open plane.
};

}  // namespace

void debug_draw(const World& world, const DebugDraw& draw, const DebugDrawDef& def) {
  const base::StandardFloatMode float_mode;
  detail::WorldAccess::show_ground(world);
  const detail::RaisedFlag in_rule(detail::WorldAccess::edit(world).in_rule);
  const DebugPainter painter(world, draw, def);
  if (def.terrain) painter.paint_terrain();
  if (def.walls || def.low_walls) painter.paint_walls();
  if (def.obstacles) painter.paint_obstacles();
  if (def.links) painter.paint_links();
  if (def.links) painter.paint_one_ways();
  if (def.objects) painter.paint_objects();
  if (def.viewers) painter.paint_viewers();
  if (def.routes) painter.paint_knots();
  if (!def.bodies && !def.routes && !def.sight && !def.states) return;
  if (!def.only) {
    for (const Agent& agent : world.agents()) painter.paint_agent(agent);
  } else if (const Result<Agent> agent = world.agent(def.only)) {
    painter.paint_agent(*agent);
  }
}

Colour debug_colour(Behaviour behaviour) {
  return look_of(behaviour) != nullptr ? look_of(behaviour)->colour : wall_ink;
}

Colour debug_colour(DoorState state) {
  if (state == DoorState::Open) return {60, 165, 90};
  return state == DoorState::Locked ? Colour{215, 35, 55} : Colour{175, 110, 45};
}

std::string_view debug_text(Behaviour behaviour) {
  return look_of(behaviour) != nullptr ? look_of(behaviour)->label : "unknown";
}

std::string_view debug_text(WalkState state) {
  return word_for(state, "stopped", "on its way", "arrived", "no way", "blocked", "gone");
}

std::string_view debug_text(LinkKind kind) { return word_for(kind, "jump", "ladder", "teleport"); }

std::string_view debug_text(WaitReason reason) {
  return word_for(reason, "not waiting", "has no order", "waits for its route", "waits for a door to open",
                  "cannot open a door", "waits its turn at a narrow place", "held up by others", "walls leave no way",
                  "pauses at a waypoint", "pauses", "in a talk", "close enough", "not steered", "its speed is 0",
                  "the game is not moving it", "waits its turn at a link", "the game is taking it across a link",
                  "suspended", "occupies a spot", "queues for a spot", "waits for the other actors",
                  "waits for stragglers");
}

}  // namespace npc
