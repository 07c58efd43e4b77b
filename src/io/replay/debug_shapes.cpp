#include "io/replay/debug_shapes.hpp"

#include <fmt/format.h>

namespace npc::io {

DebugShapes debug_shapes_of(const World& world, const DebugDrawDef& parts) {
  DebugShapes shapes;
  const DebugDraw draw{.line =
                           [&](Vec3 from, Vec3 to, Colour colour) {
                             shapes.lines.push_back({from, to, colour});
                           },
                       .circle =
                           [&](Vec3 centre, float radius, Colour colour) {
                             shapes.circles.push_back({centre, radius, colour});
                           },
                       .label =
                           [&](Vec3 position, std::string_view text, Colour colour) {
                             shapes.labels.push_back({position, std::string(text), colour});
                           }};
  debug_draw(world, draw, parts);
  return shapes;
}

DebugDrawDef only(std::initializer_list<bool DebugDrawDef::*> parts) {
  DebugDrawDef def{.walls = false,
                   .low_walls = false,
                   .objects = false,
                   .bodies = false,
                   .routes = false,
                   .sight = false,
                   .states = false,
                   .terrain = false,
                   .obstacles = false,
                   .links = false};
  for (const auto part : parts) def.*part = true;
  return def;
}

std::string css_of(Colour colour) {
  if (colour.alpha == Colour{}.alpha) return fmt::format("#{:02x}{:02x}{:02x}", colour.red, colour.green, colour.blue);
  return fmt::format("rgba({},{},{},{:.2f})", colour.red, colour.green, colour.blue, colour.alpha / 255.0);
}

}  // namespace npc::io
