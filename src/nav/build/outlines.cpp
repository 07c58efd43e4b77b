#include "nav/build/outlines.hpp"
#include <array>

#include <npc/limits.hpp>

namespace npc::nav {
namespace {

constexpr std::uint32_t unfilled = UINT32_MAX;
using ShapeTable = std::array<std::uint32_t, 256>;

void add_shapes(const std::vector<Polygon>& polygons, Ground ground, Outlines& outlines) {
  for (const Polygon& polygon : polygons) {
    if (polygon.size() < 3) continue;
    const auto shape = static_cast<std::uint32_t>(outlines.shapes.size());
    outlines.shapes.push_back({ground});
    LatticePoint from = to_lattice(Vec{polygon.back().x, polygon.back().y});
    for (const Vec2& corner : polygon) {
      const LatticePoint to = to_lattice(Vec{corner.x, corner.y});
      if (to != from) outlines.constraints.push_back({from, to, shape});
      from = to;
    }
  }
}

/// Adds the tiles' outlines as straight runs, with the tile on the left. `shape_for` maps a value to its shape.
bool trace_tiles(const TileMapDef& def, const std::vector<std::uint8_t>& values, const ShapeTable& shape_for,
                 Outlines& outlines) {
  // An edge between tiles, by the shapes on its two sides.
  struct Run {
    std::size_t start = 0;
    std::uint32_t left = unfilled;
    std::uint32_t right = unfilled;
  };
  const auto go_on = [&](Run& run, std::size_t at, std::uint32_t left, std::uint32_t right, auto corner) {
    if (left == right) left = right = unfilled;
    if (left == run.left && right == run.right) return;
    if (run.left != unfilled) outlines.constraints.push_back({corner(run.start), corner(at), run.left});
    if (run.right != unfilled) outlines.constraints.push_back({corner(at), corner(run.start), run.right});
    run = {at, left, right};
  };

  const auto width = static_cast<std::size_t>(def.width);
  const auto height = static_cast<std::size_t>(def.height);
  std::vector<Run> columns(width + 1);
  std::vector<std::uint32_t> row_before(width + 1, unfilled);
  for (std::size_t y = 0; y <= height; ++y) {
    Run row;
    std::uint32_t before = unfilled;
    for (std::size_t x = 0; x <= width; ++x) {
      const std::uint32_t here = x < width && y < height ? shape_for[values[y * width + x]] : unfilled;
      go_on(row, x, here, row_before[x], [&](std::size_t at) { return tile_corner(at, y, def.tile_size); });
      go_on(columns[x], y, before, here, [&](std::size_t at) { return tile_corner(x, at, def.tile_size); });
      before = row_before[x] = here;
    }
    if (outlines.constraints.size() > limits::map_corners) return false;
  }
  return true;
}

}  // namespace

Outlines outlines_of(const ShapeMapDef& def) {
  Outlines outlines;
  add_shapes(def.floors, Ground::Floor, outlines);
  add_shapes(def.low_walls, Ground::Low, outlines);
  add_shapes(def.walls, Ground::Solid, outlines);
  return outlines;
}

std::optional<Outlines> outlines_of(const TileMapDef& def, const std::vector<TerrainKind>& kinds) {
  constexpr double tiles_per_chunk = 16;
  Outlines outlines;
  outlines.preferred_chunk_size = tiles_per_chunk * def.tile_size;
  // The chunks cover wall tiles too, since any of them may be freed later.
  outlines.extent = {
      {},
      to_metres(tile_corner(static_cast<std::size_t>(def.width), static_cast<std::size_t>(def.height), def.tile_size))};
  outlines.shapes = {{Ground::Floor}, {Ground::Low}};
  ShapeTable shape_for{};
  shape_for.fill(unfilled);
  shape_for[0] = 0;
  shape_for[2] = 1;
  if (!trace_tiles(def, def.blocked, shape_for, outlines)) return std::nullopt;
  if (def.terrain.empty()) return outlines;

  shape_for.fill(unfilled);
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    shape_for[i + 1] = static_cast<std::uint32_t>(outlines.shapes.size());
    outlines.shapes.push_back({Ground::Floor, FillLayer::Terrain, kinds[i]});
  }
  if (!trace_tiles(def, def.terrain, shape_for, outlines)) return std::nullopt;
  return outlines;
}

}  // namespace npc::nav
