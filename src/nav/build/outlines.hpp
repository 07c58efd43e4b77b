// Closed outlines that may overlap and cross, and what fills them. Every map is built from these.
#pragma once

#include "nav/lattice.hpp"

#include <npc/map.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace npc::nav {

/// Where shapes of one layer overlap, the later enumerator wins. What no shape covers is solid.
enum class Ground : std::uint8_t { Floor, Low, Solid };

/// An index into `Layout::terrain_kinds`. Unmarked ground is 0.
using TerrainKind = std::uint16_t;

enum class FillLayer : std::uint8_t {
  Map,
  Tile,      ///< Replaces what the map has there.
  Obstacle,  ///< Only ever takes floor away.
  Terrain,   ///< Leaves the ground as it is.
};

struct Fill {
  Ground ground = Ground::Floor;
  FillLayer layer = FillLayer::Map;
  TerrainKind terrain = 0;
  bool is_mask = false;  ///< It fills nothing, but cuts holes in the shape before it.

  bool operator==(const Fill&) const = default;
};

/// A directed segment that the triangulation must contain: part of an outline, or of a bottleneck.
struct Constraint {
  /// In `owner`: the constraint stays a wall, even if rounding leaves floor on both its sides.
  static constexpr std::uint32_t wall_bit = 1U << 31U;
  /// In `owner`: the other bits are a bottleneck, not a shape.
  static constexpr std::uint32_t bottleneck_bit = 1U << 30U;
  static constexpr std::uint32_t index_bits = bottleneck_bit - 1;

  LatticePoint from;
  LatticePoint to;
  std::uint32_t owner = 0;
};

/// A whole flat map.
struct Outlines {
  /// What fills each shape, by the non-zero winding rule.
  std::vector<Fill> shapes;
  std::vector<Constraint> constraints;
  /// The chunks cover at least this box.
  Box extent;
  /// Metres. Smaller for maps whose detail is finer.
  double preferred_chunk_size = 16;
};

/// Both leave out terrain patches.
Outlines outlines_of(const ShapeMapDef& def);
/// Nothing if the tiles have more corners than the limit. `kinds` numbers each of `def.terrain_kinds`.
std::optional<Outlines> outlines_of(const TileMapDef& def, const std::vector<TerrainKind>& kinds);

/// The corner that tile (x, y) has towards the origin.
inline LatticePoint tile_corner(std::size_t x, std::size_t y, double tile_size) {
  return to_lattice(Vec{static_cast<double>(x), static_cast<double>(y)} * tile_size);
}

}  // namespace npc::nav
