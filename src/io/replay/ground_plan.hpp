// A map as pictures and pages draw it: cut into bands by height, to be painted from the lowest up.
#pragma once

#include "io/replay/debug_shapes.hpp"

#include <npc/map.hpp>

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace npc::io {

/// The ground between two heights. Outlines are to be filled by the non-zero rule.
struct HeightBand {
  float height = 0;  ///< Metres, of its middle.
  Colour shade{};    ///< The higher, the lighter.
  std::vector<Polygon> floor{};
  std::vector<Polygon> low_walls{};
  std::map<std::string, std::vector<Polygon>> terrain{};  ///< Parts of the floor, by kind.
  std::vector<std::array<Vec2, 2>> edges{};               ///< Where the floor ends. Empty on a level map.
};

struct GroundPlan {
  std::vector<HeightBand> bands{};        ///< Lowest first. An open plane has none.
  float headroom = 0;                     ///< Metres. A band that is this far above something hides it.
  std::map<std::string, Colour> tints{};  ///< For each kind of terrain, to be laid over the floor's shade.
};

/// The floor of a level map, and the highest of any other.
constexpr Colour lightest_floor{244, 241, 234};

/// The closed outlines of the floor, or of the low walls, to be filled by the non-zero rule. Drawing the triangles
/// themselves would show seams between them.
std::vector<Polygon> outlines_of(std::span<const MapTriangle> triangles, Up up, bool low_walls);

GroundPlan plan_of(const Map& map);
/// What debug drawing shows of the map alone: `walls` are those that stop sight, and `links` its one-way edges.
std::vector<DebugShapes::Line> lines_of(const Map& map, bool DebugDrawDef::*part);

/// How many bands lie under or about something at this height, and so are painted before it.
std::size_t bands_beneath(const GroundPlan& plan, float height);
/// Whether there is a floor overhead.
bool is_covered(const GroundPlan& plan, Vec2 position, float height);

}  // namespace npc::io
