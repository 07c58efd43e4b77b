// What debug draw showed, kept for a picture or a page.
#pragma once

#include <npc/debug_draw.hpp>

#include <initializer_list>
#include <string>
#include <vector>

namespace npc::io {

struct DebugShapes {
  struct Line {
    Vec3 from;
    Vec3 to;
    Colour colour;
  };
  struct Circle {
    Vec3 centre;
    float radius;
    Colour colour;
  };
  struct Label {
    Vec3 position;
    std::string text;
    Colour colour;
  };

  std::vector<Line> lines{};
  std::vector<Circle> circles{};
  std::vector<Label> labels{};
};

DebugShapes debug_shapes_of(const World& world, const DebugDrawDef& parts);
DebugDrawDef only(std::initializer_list<bool DebugDrawDef::*> parts);
/// For SVG and HTML.
std::string css_of(Colour colour);

}  // namespace npc::io
