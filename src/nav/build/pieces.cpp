#include "nav/build/pieces.hpp"

#include "base/axes.hpp"
#include "base/vectors.hpp"

namespace npc::nav {
namespace {

// Lattice steps. Vertices this close are one, and a vertex this close to a side is on it.
constexpr std::int32_t weld_reach = 2;

std::vector<PieceCorner> welded_vertices(const SurfaceDef& def) {
  std::vector<PieceCorner> vertices;
  std::vector<LatticePoint> points;
  for (const Vec3& vertex : def.vertices) {
    vertices.push_back(corner_for(vertex, def.up));
    points.push_back(vertices.back().at);
  }
  base::sort_unique(points);
  std::vector<LatticePoint> kept;
  const auto kept_near = [&](LatticePoint p) -> std::optional<LatticePoint> {
    for (std::int32_t x = p.x - weld_reach; x <= p.x + weld_reach; ++x) {
      const auto found = std::lower_bound(kept.begin(), kept.end(), LatticePoint{x, p.y - weld_reach});
      if (found != kept.end() && found->x == x && found->y <= p.y + weld_reach) return *found;
    }
    return std::nullopt;
  };
  for (const LatticePoint p : points) {
    if (!kept_near(p)) kept.push_back(p);
  }
  if (kept.size() == points.size()) return vertices;
  for (PieceCorner& vertex : vertices) vertex.at = kept_near(vertex.at).value_or(vertex.at);
  return vertices;
}

bool is_ear(const std::vector<PieceCorner>& ring, LatticePoint a, LatticePoint b, LatticePoint c) {
  return side_of(a, b, c) > 0 && std::none_of(ring.begin(), ring.end(), [&](const PieceCorner& other) {
           const LatticePoint p = other.at;
           return p != a && p != b && p != c && side_of(a, b, p) >= 0 && side_of(b, c, p) >= 0 && side_of(c, a, p) >= 0;
         });
}

/// Ear clipping. A remainder with no ear has no area or crosses itself, and is dropped.
void add_triangles(std::vector<PieceCorner>& ring, std::uint32_t polygon, WeldedSurface& surface, BuildBudget& budget) {
  double twice_area = 0;
  for (std::size_t i = 2; i < ring.size(); ++i)
    twice_area += static_cast<double>(side_of(ring[0].at, ring[i - 1].at, ring[i].at));
  if (twice_area < 0) std::reverse(ring.begin(), ring.end());
  for (std::size_t at = 0, tried = 0; ring.size() >= 3 && tried < ring.size() && !budget.is_used_up(); ++at, ++tried) {
    at %= ring.size();
    budget.spend(ring.size());
    const PieceCorner a = ring[(at + ring.size() - 1) % ring.size()];
    const PieceCorner b = ring[at];
    const PieceCorner c = ring[(at + 1) % ring.size()];
    const std::optional<Facet> facet = is_ear(ring, a.at, b.at, c.at) ? facet_through(a, b, c) : std::nullopt;
    if (!facet && b.at != c.at) continue;
    ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(at));
    tried = SIZE_MAX;
    if (!facet) continue;
    surface.pieces.push_back({{a, b, c}, static_cast<std::uint32_t>(surface.facets.size())});
    surface.facets.push_back(*facet);
    surface.polygon_of.push_back(polygon);
  }
}

/// A side that is not joined yet, with its ends in sorted order.
struct OpenSide {
  LatticePoint low;
  LatticePoint high;
  bool reversed = false;
  float low_height = 0;
  float high_height = 0;
  std::uint32_t piece = 0;
  std::uint32_t corner = 0;

  auto operator<=>(const OpenSide&) const = default;  // NOLINT(readability-implicit-bool-conversion): generated code
};

std::vector<OpenSide> open_sides(const WeldedSurface& surface) {
  std::vector<OpenSide> sides;
  for (std::uint32_t index = 0; index < surface.pieces.size(); ++index) {
    const Piece& piece = surface.pieces[index];
    for (std::uint32_t corner = 0; corner < piece.corners.size(); ++corner) {
      if (piece.corners[corner].joint != none) continue;
      const bool reversed = piece.after(corner).at < piece.corners[corner].at;
      const PieceCorner& low = reversed ? piece.after(corner) : piece.corners[corner];
      const PieceCorner& high = reversed ? piece.corners[corner] : piece.after(corner);
      sides.push_back({low.at, high.at, reversed, low.height, high.height, index, corner});
    }
  }
  std::sort(sides.begin(), sides.end());
  return sides;
}

void join_sides(WeldedSurface& surface, float step_height, BuildBudget& budget) {
  const std::vector<OpenSide> sides = open_sides(surface);
  const auto joint_of = [&](const OpenSide& side) -> std::uint32_t& {
    return surface.pieces[side.piece].corners[side.corner].joint;
  };
  for (auto side = sides.begin(); side != sides.end() && !budget.is_used_up(); ++side) {
    const OpenSide* best = nullptr;
    float least_step = step_height;
    for (auto other = side; !side->reversed && other != sides.end(); ++other) {
      if (other->low != side->low || other->high != side->high) break;
      budget.spend(2);
      const float step =
          std::max(std::abs(other->low_height - side->low_height), std::abs(other->high_height - side->high_height));
      if (!other->reversed || joint_of(*other) != none || step > least_step) continue;
      least_step = step;
      best = &*other;
    }
    if (best != nullptr) joint_of(*side) = joint_of(*best) = surface.joints++;
  }
}

/// Removes T-junctions: a side that meets several shorter ones is split at their ends.
void split_at_junctions(WeldedSurface& surface, float step_height, BuildBudget& budget) {
  std::vector<std::pair<LatticePoint, float>> ends;
  for (const OpenSide& side : open_sides(surface))
    ends.insert(ends.end(), {{side.low, side.low_height}, {side.high, side.high_height}});
  base::sort_unique(ends);
  std::vector<std::pair<std::int64_t, LatticePoint>> met;
  for (Piece& piece : surface.pieces) {
    for (std::size_t corner = piece.corners.size(); corner-- > 0 && !budget.is_used_up();) {
      const PieceCorner from = piece.corners[corner];
      const PieceCorner to = piece.after(corner);
      if (from.joint != none) continue;
      const Rect span = Rect::between(from.at, to.at);
      met.clear();
      auto end = std::partition_point(ends.begin(), ends.end(),
                                      [&](const auto& entry) { return entry.first.x < span.low.x - weld_reach; });
      for (; end != ends.end() && end->first.x <= span.high.x + weld_reach; ++end) {
        budget.spend(1);
        const LatticePoint p = end->first;
        if (p.y < span.low.y - weld_reach || p.y > span.high.y + weld_reach) continue;
        if (along(from.at, to.at, p) <= 0 || along(to.at, from.at, p) <= 0) continue;
        const bool is_on_side = distance_squared({to_metres(from.at), to_metres(to.at)}, to_metres(p)) <=
                                base::squared(weld_reach * lattice_step);
        if (is_on_side && std::abs(height_between(from, to, to_metres(p)) - end->second) <= step_height)
          met.emplace_back(-along(from.at, to.at, p), p);
      }
      base::sort_unique(met);
      for (const auto& entry : met) {
        piece.corners.insert(piece.corners.begin() + static_cast<std::ptrdiff_t>(corner) + 1,
                             {entry.second, height_between(from, to, to_metres(entry.second))});
      }
    }
  }
}

Piece part_on_side(const Piece& piece, CutLine cut, int sense, std::uint32_t cut_joint) {
  Piece part{{}, piece.facet};
  const auto add = [&](PieceCorner corner, std::uint32_t joint) {
    if (!part.corners.empty() && part.corners.back().at == corner.at) part.corners.pop_back();
    part.corners.push_back({corner.at, corner.height, joint});
  };
  for (std::size_t i = 0; i < piece.corners.size(); ++i) {
    const PieceCorner& from = piece.corners[i];
    const PieceCorner& to = piece.after(i);
    const std::int32_t from_side = cut.side_of(from.at) * sense;
    const std::int32_t to_side = cut.side_of(to.at) * sense;
    if (from_side >= 0) add(from, from_side == 0 && to_side < 0 ? cut_joint : from.joint);
    if (!opposite_signs(from_side, to_side)) continue;
    const LatticePoint point = cut_point(from.at, to.at, cut, Rect::between(from.at, to.at));
    add({point, height_between(from, to, to_metres(point))}, from_side > 0 ? cut_joint : from.joint);
  }
  if (part.corners.front().at == part.corners.back().at) part.corners.pop_back();
  return part;
}

}  // namespace

PieceCorner corner_for(Vec3 vertex, Up up) {
  const base::Location spot = base::location_of(vertex, up);
  return {to_lattice(spot.ground), spot.height.value_or(0)};
}

std::optional<Facet> facet_through(PieceCorner a, PieceCorner b, PieceCorner c) {
  const std::int64_t twice_area = side_of(a.at, b.at, c.at);
  if (twice_area == 0) return std::nullopt;
  if (twice_area < 0) std::swap(b, c);
  return Facet{{to_metres(a.at), to_metres(b.at), to_metres(c.at)}, {a.height, b.height, c.height}};
}

float height_between(const PieceCorner& a, const PieceCorner& b, Vec point) {
  const Vec along = to_metres(b.at) - to_metres(a.at);
  const double share = std::clamp(dot(point - to_metres(a.at), along) / length_squared(along), 0.0, 1.0);
  return static_cast<float>(a.height + (b.height - a.height) * share);
}

WeldedSurface weld(const SurfaceDef& def, BuildBudget& budget) {
  WeldedSurface surface;
  const std::vector<PieceCorner> vertices = welded_vertices(def);
  std::vector<PieceCorner> ring;
  for (std::uint32_t polygon = 0; polygon < def.polygons.size(); ++polygon) {
    ring.clear();
    for (const std::uint32_t index : def.polygons[polygon]) ring.push_back(vertices[index]);
    add_triangles(ring, polygon, surface, budget);
  }
  join_sides(surface, def.step_height, budget);
  split_at_junctions(surface, def.step_height, budget);
  join_sides(surface, def.step_height, budget);
  return surface;
}

void split_pieces(std::vector<Piece>&& pieces, CutLine cut, std::uint32_t& joints, std::vector<Piece>& low,
                  std::vector<Piece>& high) {
  for (Piece& piece : std::vector(std::move(pieces))) {
    const auto reaches = [&](int sense) {
      return std::any_of(piece.corners.begin(), piece.corners.end(),
                         [&](const PieceCorner& corner) { return cut.side_of(corner.at) * sense > 0; });
    };
    if (reaches(-1) && reaches(1)) {
      low.push_back(part_on_side(piece, cut, -1, joints));
      high.push_back(part_on_side(piece, cut, 1, joints++));
    } else {
      (reaches(1) ? high : low).push_back(std::move(piece));
    }
  }
}

}  // namespace npc::nav
