#include "base/axes.hpp"
#include "nav/map_data.hpp"

#include <npc/debug_draw.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

namespace npc {
namespace {

// Middle tones, which show on light ground and on dark.
constexpr Colour wall_ink{128, 132, 140};
constexpr Colour low_wall_ink{70, 150, 210};
constexpr Colour zone_ink{150, 95, 205};
constexpr Colour item_ink{190, 140, 0};
constexpr Colour sight_ink{225, 165, 0, 170};
constexpr std::uint8_t route_alpha = 170;

// Metres.
constexpr float item_mark_radius = 0.15F;
constexpr float jamb_mark_radius = 0.06F;
constexpr float goal_mark_radius = 0.08F;

struct BehaviourLook {
  std::string_view text;
  Colour colour;
};

/// From Okabe and Ito's palette, whose colours stay apart for colour-blind readers, and three more. Orders of one
/// family share a colour.
BehaviourLook look_of(Behaviour behaviour) {
  constexpr Colour standing{136, 136, 136};
  constexpr Colour trip{230, 159, 0};
  constexpr Colour errand{150, 110, 50};
  constexpr Colour speech{86, 180, 233};
  constexpr Colour other{120, 100, 200};
  // In the order of `Behaviour`.
  constexpr auto looks = std::to_array<BehaviourLook>({
      {"idle", standing},
      {"wander", {0, 158, 115}},
      {"patrol", {0, 114, 178}},
      {"follow", {213, 94, 0}},
      {"player", {204, 121, 167}},
      {"go to", trip},
      {"wait", standing},
      {"face", standing},
      {"move", trip},
      {"say", speech},
      {"emit", speech},
      {"take", errand},
      {"drop", errand},
      {"give", errand},
      {"use", errand},
      {"trade", errand},
      {"operate door", errand},
      {"talk", speech},
      {"chase", {215, 35, 55}},
      {"flee", {160, 175, 20}},
      {"custom", other},
      {"routine", other},
  });
  static_assert(looks.size() == std::variant_size_v<Order>, "every behaviour needs a look");
  const auto index = static_cast<std::size_t>(behaviour);
  return index < looks.size() ? looks[index] : BehaviourLook{"unknown", other};
}

class DebugPainter {
 public:
  DebugPainter(const World& world, const DebugDraw& draw, const DebugDrawDef& def)
      : world_(world), draw_(draw), def_(def), up_(world.map().up()) {}

  void paint_walls() const {
    const nav::Mesh* mesh = detail::MapAccess::mesh(world_.map());
    if (mesh == nullptr || !draw_.line) return;
    for (nav::TriangleId triangle = 0; triangle < mesh->triangles.size(); ++triangle) {
      const nav::Ground ground = mesh->triangles[triangle].ground();
      if (ground == nav::Ground::Solid) continue;
      const auto corner = [&](base::Vec point) {
        return base::game_vector(point, height_at(*mesh, {point, triangle}), up_);
      };
      for (std::uint32_t side = 0; side < 3; ++side) {
        const nav::EdgeId edge = nav::edge_of(triangle, side);
        const bool is_high = mesh->ground_beyond(edge) == nav::Ground::Solid;
        const bool is_low = !is_high && ground == nav::Ground::Floor && mesh->is_wall(edge);
        if (!(is_high && def_.walls) && !(is_low && def_.low_walls)) continue;
        line(corner(mesh->start(edge)), corner(mesh->end(edge)), is_high ? wall_ink : low_wall_ink);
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
  }

  void paint_agent(const Agent& agent) const {
    if (!is_shown(agent.position, agent.position)) return;
    const Colour colour = debug_colour(agent.behaviour);
    if (def_.sight && draw_.line && !world_.definition(agent.id)->senses.watches.empty())
      outline(world_.sight_cone(agent.id).value(), sight_ink);
    if (def_.routes) paint_route(agent, {colour.red, colour.green, colour.blue, route_alpha});
    if (def_.bodies) {
      circle(agent.draw_position, agent.radius, colour);
      line(agent.draw_position, agent.draw_position + agent.facing * agent.radius, colour);
    }
    if (!def_.states || !draw_.label) return;
    const WaitReason reason = world_.waiting(agent.id)->reason;
    std::string text(debug_text(agent.behaviour));
    if (reason != WaitReason::NotWaiting && reason != WaitReason::NoOrder) text.append(": ").append(debug_text(reason));
    label(agent.draw_position, text, colour);
  }

 private:
  [[nodiscard]] bool is_shown(Vec3 from, Vec3 to) const {
    const int axis = up_ == Up::Y ? 1 : 2;
    return std::max(from[axis], to[axis]) >= def_.lowest && std::min(from[axis], to[axis]) <= def_.highest;
  }

  void line(Vec3 from, Vec3 to, Colour colour) const {
    if (draw_.line && is_shown(from, to)) draw_.line(from, to, colour);
  }
  void circle(Vec3 centre, float radius, Colour colour) const {
    if (draw_.circle && is_shown(centre, centre)) draw_.circle(centre, radius, colour);
  }
  void label(Vec3 position, std::string_view text, Colour colour) const {
    if (draw_.label && !text.empty() && is_shown(position, position)) draw_.label(position, text, colour);
  }
  void outline(std::span<const Vec3> corners, Colour colour) const {
    for (std::size_t i = 0; i < corners.size(); ++i) line(corners[i], corners[(i + 1) % corners.size()], colour);
  }

  void paint_route(const Agent& agent, Colour colour) const {
    const std::vector<Vec3> route = world_.route(agent.id).value();
    for (std::size_t i = 1; i < route.size(); ++i) line(route[i - 1], route[i], colour);
    if (!route.empty()) circle(route.back(), goal_mark_radius, colour);
  }

  /// A zone is drawn at the height of the floor nearest to it.
  void paint_zone(const ZoneDef& zone) const {
    base::Spot middle = base::spot_of(zone.centre, up_);
    if (!zone.area.empty()) middle.ground = {};
    for (const Vec2 corner : zone.area)
      middle.ground += base::Vec{corner.x, corner.y} / static_cast<double>(zone.area.size());
    if (!middle.height) {
      const Result<Vec3> floor = world_.map().nearest_point({middle.ground.x, middle.ground.y});
      if (floor) middle.height = base::spot_of(*floor, up_).height;
    }
    const auto raised = [&](base::Vec ground) { return base::game_vector(ground, middle.height.value_or(0), up_); };
    std::vector<Vec3> corners;
    for (const Vec2 corner : zone.area) corners.push_back(raised({corner.x, corner.y}));
    outline(corners, zone_ink);
    if (corners.empty()) circle(raised(middle.ground), zone.radius, zone_ink);
    label(raised(middle.ground), zone.name, zone_ink);
  }

  const World& world_;
  const DebugDraw& draw_;
  const DebugDrawDef& def_;
  Up up_;
};

}  // namespace

void debug_draw(const World& world, const DebugDraw& draw, const DebugDrawDef& def) {
  const DebugPainter painter(world, draw, def);
  if (def.walls || def.low_walls) painter.paint_walls();
  if (def.objects) painter.paint_objects();
  if (!def.bodies && !def.routes && !def.sight && !def.states) return;
  if (!def.only) {
    for (const Agent& agent : world.agents()) painter.paint_agent(agent);
  } else if (const Result<Agent> agent = world.agent(def.only)) {
    painter.paint_agent(*agent);
  }
}

Colour debug_colour(Behaviour behaviour) { return look_of(behaviour).colour; }

Colour debug_colour(DoorState state) {
  if (state == DoorState::Open) return {60, 165, 90};
  return state == DoorState::Locked ? Colour{215, 35, 55} : Colour{175, 110, 45};
}

std::string_view debug_text(Behaviour behaviour) { return look_of(behaviour).text; }

std::string_view debug_text(WalkState state) {
  switch (state) {
    case WalkState::Stopped:
      return "stopped";
    case WalkState::OnWay:
      return "on its way";
    case WalkState::Arrived:
      return "arrived";
    case WalkState::NoWay:
      return "no way";
    case WalkState::Blocked:
      return "blocked";
    case WalkState::Gone:
      return "gone";
  }
  return "unknown";
}

std::string_view debug_text(WaitReason reason) {
  switch (reason) {
    case WaitReason::NotWaiting:
      return "not waiting";
    case WaitReason::NoOrder:
      return "has no order";
    case WaitReason::Plan:
      return "waits for its route";
    case WaitReason::DoorOpening:
      return "waits for a door to open";
    case WaitReason::DoorBarred:
      return "cannot open a door";
    case WaitReason::Turn:
      return "waits its turn at a narrow place";
    case WaitReason::Bodies:
      return "held up by others";
    case WaitReason::NoWay:
      return "walls leave no way";
    case WaitReason::Waypoint:
      return "pauses at a waypoint";
    case WaitReason::Pause:
      return "pauses";
    case WaitReason::Talk:
      return "in a talk";
    case WaitReason::CloseEnough:
      return "close enough";
    case WaitReason::Steering:
      return "not steered";
    case WaitReason::NoSpeed:
      return "its speed is 0";
    case WaitReason::Host:
      return "the game is not moving it";
    case WaitReason::Link:
      return "its turn at a link";
    case WaitReason::Crossing:
      return "the game is taking it across a link";
  }
  return "unknown";
}

}  // namespace npc
