// The part of a map that no obstacle changes: how it is cut into chunks, how those are joined, and how high they lie.
//
// A chunk is a rectangle of floor that does not overlap itself. A flat map has one for each cell of a grid. A surface
// has one for each connected piece of a cell, and smaller ones where a piece winds over itself, as a spiral stair does.
#pragma once

#include "nav/build/chunk_grid.hpp"
#include "nav/detail_mesh.hpp"

#include <npc/limits.hpp>

#include <string>
#include <vector>

namespace npc::nav {

using ChunkId = std::uint32_t;

/// A surface may hold its floors several times over, each for bodies up to some height. The copies lie in each other
/// and are not joined, so whatever starts from a triangle keeps to one of them, and only point location has to be told
/// which. Class 0 is the surface's own polygons, and serves all that names no body.
using HeightClass = std::uint8_t;

/// A stretch of border that a chunk shares with another. The seams of one chunk never overlap.
struct Seam {
  Rect along;
  ChunkId other = 0;
};

/// Everything about a chunk that is known before it is triangulated.
struct ChunkLayout {
  Rect rect;
  std::vector<Seam> seams;
  ChunkSource source;
  DetailMesh detail_mesh;  ///< Empty on a flat map.
  HeightClass height_class = 0;
};

/// A polygon that changes the floors within a range of heights: an obstacle, a changed tile or a patch of terrain.
struct Modifier {
  Fill fill;
  std::vector<LatticePoint> outline;
  float bottom = -2 * limits::coordinate;
  float top = 2 * limits::coordinate;

  bool operator==(const Modifier&) const = default;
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
  std::vector<ChunkLayout> chunks;     ///< Sorted by cell.
  std::vector<ChunkId> first_in_cell;  ///< Has an extra entry at the end.
  std::vector<Facet> facets;
  std::vector<std::string> terrain_kinds{""};
  std::vector<float> headrooms{};  ///< Metres, for each height class. Empty if there is only one.
  float shrunk_by = 0;             ///< Metres by which its walls stand in front of the real ones.

  [[nodiscard]] HeightClass class_for(float body_height) const {
    const auto misfit = [&](float headroom) {
      return std::pair(headroom < body_height, std::abs(headroom - body_height));
    };
    return static_cast<HeightClass>(std::ranges::min_element(headrooms, {}, misfit) - headrooms.begin());
  }

  /// Visits the chunks that meet a box, borders included.
  template <class Visit>
  void for_each_chunk_in(Box area, Visit visit) const {
    grid.for_each_cell_in(grown(area, lattice_step), [&](std::uint32_t cell) {
      for (ChunkId chunk = first_in_cell[cell]; chunk < first_in_cell[cell + 1]; ++chunk) {
        if (!is_empty(common(area, chunks[chunk].rect.box()))) visit(chunk);
      }
    });
  }

  template <class Visit>
  void for_each_chunk_in(Box area, HeightClass height_class, Visit visit) const {
    for_each_chunk_in(area, [&](ChunkId chunk) {
      if (chunks[chunk].height_class == height_class) visit(chunk);
    });
  }

  /// The height of a chunk's floor at a point, or at the nearest point that it has.
  [[nodiscard]] float height_in(ChunkId chunk, Vec point) const {
    return shape == Shape::Surface ? chunks[chunk].detail_mesh.height_at(facets, point) : elevation;
  }
};

/// Nothing if the outlines are past the limits.
std::optional<Layout> flat_layout(const Outlines& outlines);
/// The same for a surface, whose definition must have been checked. See build/surface.cpp.
std::optional<Layout> surface_layout(const SurfaceDef& def);

/// The chunks that a modifier may change.
std::vector<ChunkId> chunks_under(const Layout& layout, const Modifier& modifier);
/// Adds the part of a modifier that is within a chunk, and within its own heights, to that chunk's source.
void add_modifier(ChunkSource& source, const Layout& layout, ChunkId chunk, const Modifier& modifier);
/// Makes a modifier part of the map itself. False if the budget is used up.
[[nodiscard]] bool apply_permanently(Layout& layout, const Modifier& modifier, BuildBudget& budget);

}  // namespace npc::nav
