// Welds a surface's polygons into convex pieces that know which of their sides are joined.
#pragma once

#include "nav/build/build_budget.hpp"
#include "nav/build/clip.hpp"
#include "nav/detail_mesh.hpp"
#include "nav/half_edge.hpp"

#include <npc/map.hpp>

#include <optional>
#include <vector>

namespace npc::nav {

struct PieceCorner {
  LatticePoint at;
  float height = 0;
  /// An id that the side starting here shares with the side that it is joined to, or `none` for a wall.
  std::uint32_t joint = none;
};

/// Anticlockwise. Rounding may leave it with no area, and then it still joins its neighbours.
struct Piece {
  std::vector<PieceCorner> corners;
  std::uint32_t facet = 0;  ///< The facet that it was cut from.

  [[nodiscard]] const PieceCorner& after(std::size_t corner) const { return corners[(corner + 1) % corners.size()]; }
};

struct WeldedSurface {
  std::vector<Facet> facets;
  std::vector<std::uint32_t> polygon_of;  ///< For each facet.
  std::vector<Piece> pieces;
  std::uint32_t joints = 0;
};

/// Cuts the polygons into triangles, and joins the sides that coincide. It stops early if the budget is used up.
WeldedSurface weld(const SurfaceDef& def, BuildBudget& budget);

/// Nothing if the corners are collinear on the lattice.
std::optional<Facet> facet_through(PieceCorner a, PieceCorner b, PieceCorner c);
PieceCorner corner_for(Vec3 vertex, Up up);
/// The height of the side from `a` to `b` where it is nearest to `point`.
float height_between(const PieceCorner& a, const PieceCorner& b, Vec point);

/// Moves each piece to one side of the line, or cuts it in two, with a new joint.
void split_pieces(std::vector<Piece>&& pieces, CutLine cut, std::uint32_t& joints, std::vector<Piece>& low,
                  std::vector<Piece>& high);

}  // namespace npc::nav
