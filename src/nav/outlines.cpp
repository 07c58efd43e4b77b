#include "nav/outlines.hpp"

#include <npc/limits.hpp>

namespace npc::nav {
namespace {

void add_shapes(const std::vector<Polygon>& polygons, Ground ground, Outlines& outlines) {
  for (const Polygon& polygon : polygons) {
    if (polygon.size() < 3) continue;
    const auto shape = static_cast<std::uint32_t>(outlines.shapes.size());
    outlines.shapes.push_back(ground);
    LatticePoint from = to_lattice(Vec{polygon.back().x, polygon.back().y});
    for (const Vec2& corner : polygon) {
      const LatticePoint to = to_lattice(Vec{corner.x, corner.y});
      if (to != from) outlines.strokes.push_back({from, to, shape});
      from = to;
    }
  }
}

/// Adds the outline of all tiles of one value, as straight runs with those tiles on their left.
bool trace_tiles(const TileMapDef& def, std::uint8_t value, Ground ground, Outlines& outlines) {
  const auto shape = static_cast<std::uint32_t>(outlines.shapes.size());
  outlines.shapes.push_back(ground);
  const double tile_size = def.tile_size;
  const auto corner = [&](std::size_t x, std::size_t y) {
    return to_lattice(Vec{static_cast<double>(x), static_cast<double>(y)} * tile_size);
  };

  struct Run {
    std::size_t start = 0;
    int sense = 0;  // +1 along the axis, -1 against it, 0 no edge
  };
  const auto end_run = [&](const Run& run, LatticePoint start, LatticePoint end) {
    if (run.sense > 0) outlines.strokes.push_back({start, end, shape});
    if (run.sense < 0) outlines.strokes.push_back({end, start, shape});
  };

  const auto width = static_cast<std::size_t>(def.width);
  const auto height = static_cast<std::size_t>(def.height);
  std::vector<Run> columns(width + 1);
  std::vector<int> row_below(width + 1);
  for (std::size_t y = 0; y <= height; ++y) {
    Run row;
    int left = 0;
    for (std::size_t x = 0; x <= width; ++x) {
      const int here = x < width && y < height && def.blocked[y * width + x] == value ? 1 : 0;
      if (const int sense = here - row_below[x]; sense != row.sense) {
        end_run(row, corner(row.start, y), corner(x, y));
        row = {x, sense};
      }
      if (const int sense = left - here; sense != columns[x].sense) {
        end_run(columns[x], corner(x, columns[x].start), corner(x, y));
        columns[x] = {y, sense};
      }
      left = row_below[x] = here;
    }
    if (outlines.strokes.size() > limits::map_corners) return false;
  }
  return true;
}

}  // namespace

Outlines outlines_of(const ShapeMapDef& def) {
  Outlines outlines;
  outlines.elevation = def.elevation;
  add_shapes(def.floors, Ground::Floor, outlines);
  add_shapes(def.low_walls, Ground::Low, outlines);
  add_shapes(def.walls, Ground::Solid, outlines);
  return outlines;
}

std::optional<Outlines> outlines_of(const TileMapDef& def) {
  constexpr double tiles_per_chunk = 32;
  Outlines outlines;
  outlines.elevation = def.elevation;
  outlines.preferred_chunk_size = tiles_per_chunk * def.tile_size;
  if (!trace_tiles(def, 0, Ground::Floor, outlines)) return std::nullopt;
  const bool has_low_tiles = std::find(def.blocked.begin(), def.blocked.end(), 2) != def.blocked.end();
  if (has_low_tiles && !trace_tiles(def, 2, Ground::Low, outlines)) return std::nullopt;
  return outlines;
}

}  // namespace npc::nav
