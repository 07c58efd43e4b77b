// The source of a sheet: closed outlines that may overlap and cross. Tiles and shapes both become this.
#pragma once

#include "nav/lattice.hpp"

#include <npc/map.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace npc::nav {

/// Where shapes overlap, the later enumerator wins. What no shape covers is solid.
enum class Ground : std::uint8_t { Floor, Low, Solid };

/// A directed piece of an outline, or a neck.
struct Stroke {
  LatticePoint from;
  LatticePoint to;
  /// An index into `Outlines::shapes`. Values past its end count on into the sheet's necks.
  std::uint32_t owner = 0;
};

struct Outlines {
  /// What each shape covers the ground with, wherever its strokes wind round a point.
  std::vector<Ground> shapes;
  std::vector<Stroke> strokes;
  float elevation = 0;
  /// Metres. Smaller for maps whose detail is finer.
  double preferred_chunk_size = 32;
  /// The shapes do not overlap, so no stroke of theirs runs through open floor.
  bool strokes_are_walls = false;
};

Outlines outlines_of(const ShapeMapDef& def);
/// Nothing if the tiles have more corners than the limit.
std::optional<Outlines> outlines_of(const TileMapDef& def);

}  // namespace npc::nav
