// The part of a map that no obstacle changes: how it is cut into chunks, how those are joined, and how high they lie.
//
// A chunk is a rectangle of floor that does not overlap itself. A flat map has one for each cell of a grid. A surface
// has one for each connected piece of a cell, and smaller ones where a piece winds over itself, as a spiral stair does.
#pragma once

#include "nav/chunk_grid.hpp"
#include "nav/relief.hpp"

#include <npc/limits.hpp>

#include <string>
#include <vector>

namespace npc::nav {

using ChunkId = std::uint32_t;

/// A stretch of a chunk's border along which it meets another. No two of one chunk overlap.
struct Seam {
  Rect along;
  ChunkId other = 0;
};

/// A chunk before it has triangles.
struct Plot {
  Rect rect;
  std::vector<Seam> seams;
  ChunkSource source;
  Relief relief;  ///< Empty on a flat map.
};

/// A shape laid over the floors within a range of heights.
struct Stamp {
  Paint paint;
  std::vector<LatticePoint> outline;
  float bottom = -2 * limits::coordinate;
  float top = 2 * limits::coordinate;

  bool operator==(const Stamp&) const = default;
};

struct Layout {
  enum class Shape : std::uint8_t {
    Flat,
    Surface,
    OpenPlane,  ///< Flat, and bodies keep whatever height the game gives them.
  };

  Shape shape = Shape::Flat;
  float elevation = 0;  ///< Of a flat map.
  ChunkGrid grid;
  std::vector<Plot> plots;             ///< Cell by cell.
  std::vector<ChunkId> first_in_cell;  ///< And one past the last.
  std::vector<Facet> facets;
  std::vector<std::string> terrain_kinds{""};

  /// Visits the chunks that meet a box, borders included.
  template <class Visit>
  void for_each_chunk_in(Box area, Visit visit) const {
    grid.for_each_cell_in(grown(area, lattice_step), [&](std::uint32_t cell) {
      for (ChunkId chunk = first_in_cell[cell]; chunk < first_in_cell[cell + 1]; ++chunk) {
        if (!is_empty(common(area, plots[chunk].rect.box()))) visit(chunk);
      }
    });
  }

  /// The height of a chunk's floor at a point, or of the nearest of it.
  [[nodiscard]] float height_in(ChunkId chunk, Vec point) const {
    return shape == Shape::Surface ? plots[chunk].relief.height_at(facets, point) : elevation;
  }
};

/// Nothing if the outlines are past the limits.
std::optional<Layout> flat_layout(const Outlines& outlines);

/// The chunks that a stamp may change.
std::vector<ChunkId> chunks_under(const Layout& layout, const Stamp& stamp);
/// Adds the part of a stamp that is within a chunk to that chunk's source.
void add_stamp(ChunkSource& source, Rect rect, const Stamp& stamp);
/// Makes a stamp part of the map itself. False if the effort is used up.
[[nodiscard]] bool stamp_for_good(Layout& layout, const Stamp& stamp, Effort& effort);

}  // namespace npc::nav
