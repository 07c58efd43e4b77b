#include "io/scene/level.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace npc::io {
namespace {

/// Where an outline crosses a line of constant y, from the left, each with its turn of the winding number.
std::vector<std::pair<double, int>> crossings_at(const Polygon& outline, double y) {
  std::vector<std::pair<double, int>> crossings;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec2 a = outline[i];
    const Vec2 b = outline[i + 1 < outline.size() ? i + 1 : 0];
    if ((a.y <= y) == (b.y <= y)) continue;
    crossings.emplace_back(a.x + (y - a.y) * (double{b.x} - a.x) / (double{b.y} - a.y), a.y < b.y ? 1 : -1);
  }
  std::ranges::sort(crossings);
  return crossings;
}

}  // namespace

std::uint8_t terrain_number(TileMapDef& def, const std::string& kind) {
  def.terrain.resize(def.blocked.size());
  std::vector<std::string>& kinds = def.terrain_kinds;
  const auto index = static_cast<std::size_t>(std::ranges::find(kinds, kind) - kinds.begin());
  if (index == kinds.size()) kinds.push_back(kind);
  return static_cast<std::uint8_t>(index + 1);
}

void paint_terrain(TileMapDef& def, std::span<const TerrainPatch> patches) {
  if (!(def.tile_size > 0)) return;
  const auto first_column_from = [&](double x) {
    return static_cast<std::ptrdiff_t>(std::clamp(std::ceil(x / def.tile_size - 0.5), 0.0, 1.0 * def.width));
  };
  for (const TerrainPatch& patch : patches) {
    if (def.elevation < patch.bottom || def.elevation > patch.top) continue;
    const std::uint8_t number = terrain_number(def, patch.kind);
    for (std::ptrdiff_t y = 0; y < def.height; ++y) {
      const auto row = def.terrain.begin() + y * def.width;
      int winding = 0;
      double previous = 0;
      for (const auto& [x, turn] : crossings_at(patch.area, (static_cast<double>(y) + 0.5) * def.tile_size)) {
        if (winding != 0) std::fill(row + first_column_from(previous), row + first_column_from(x), number);
        winding += turn;
        previous = x;
      }
    }
  }
}

}  // namespace npc::io
