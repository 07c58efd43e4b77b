#include "nav/build/bottleneck_finder.hpp"

#include "nav/build/clip.hpp"

#include <npc/limits.hpp>

namespace npc::nav {
namespace {

constexpr double longest_bottleneck = 2.0 * limits::radius;
// Metres: far above rounding error, far below the lattice.
constexpr double on_circle = 1e-7;

/// The triangle of a corner's fan through which a direction leaves it.
TriangleId triangle_towards(const Mesh& mesh, EdgeId leaving, Vec direction) {
  const Vec corner = mesh.start(leaving);
  EdgeId spoke = leaving;
  while (!mesh.is_wall(previous(spoke)) &&
         (cross(mesh.end(spoke) - corner, direction) < 0 || cross(direction, mesh.start(previous(spoke)) - corner) < 0))
    spoke = mesh.twin(previous(spoke));
  return triangle_of(spoke);
}

}  // namespace

void mark_wall_corners(Mesh& mesh, ChunkId id) {
  // The chunk's own walls only, so that the marks stay true when its neighbours change.
  const auto is_inner = [&](EdgeId edge) { return mesh.twin(edge) != none && mesh.chunk_of(mesh.twin(edge)) == id; };
  for (EdgeId wall = edge_of(mesh.chunks[id].first, 0); wall < edge_of(mesh.chunks[id].end, 0); ++wall) {
    if (side_index(wall) == 3 || !mesh.is_floor(triangle_of(wall)) || !mesh.is_wall(wall) || !is_inner(wall)) continue;
    for (EdgeId spoke = wall;; spoke = mesh.twin(previous(spoke))) {
      mesh.corner_ids[spoke] = 0;
      if (mesh.is_wall(previous(spoke)) || !is_inner(previous(spoke))) break;
    }
  }
}

/// Limits `reach`, given a wall point relative to the corner: a longer bottleneck would have it inside its circle.
void BottleneckFinder::Cone::shorten_for(Vec point) {
  const double least_ahead = std::min(dot(point, right) / length(right), dot(point, left) / length(left));
  if (least_ahead > 0) reach = std::min(reach, length_squared(point) / least_ahead + lattice_step);
}

/// Lists the walls that can be seen from the corner and might hold the foot of a bottleneck, by triangular expansion.
void BottleneckFinder::find_visible_walls(EdgeId leaving) {
  const Vec corner = mesh_.start(leaving);
  visible_.clear();
  mesh_.for_each_spoke(leaving, [&](EdgeId edge) {
    cones_.push_back({next(edge), mesh_.end(edge) - corner, mesh_.start(previous(edge)) - corner, longest_bottleneck});
  });
  while (!cones_.empty()) {
    const Cone cone = cones_.back();
    cones_.pop_back();
    budget_.spend(BuildBudget::triangle);
    const Vec nearest = nearest_on(mesh_.segment(cone.through), corner);
    if (length_squared(nearest - corner) > base::squared(cone.reach)) continue;
    seen_ = joined(seen_, nearest);
    if (mesh_.is_wall(cone.through)) {
      visible_.push_back(cone.through);
      continue;
    }
    const EdgeId entered = mesh_.twin(cone.through);
    const Vec apex = mesh_.start(previous(entered)) - corner;
    const bool left_of_right = cross(cone.right, apex) > 0;
    const bool right_of_left = cross(cone.left, apex) < 0;
    const auto push_cone = [&](Cone onward) {
      if (mesh_.corner_at(previous(entered)) != none) onward.shorten_for(apex);
      cones_.push_back(onward);
    };
    if (left_of_right) push_cone({next(entered), cone.right, right_of_left ? apex : cone.left, cone.reach});
    if (right_of_left) push_cone({previous(entered), left_of_right ? apex : cone.right, cone.left, cone.reach});
  }
}

/// A third wall exactly on the circle counts as inside: the two shorter bottlenecks to it make this one redundant.
bool BottleneckFinder::circle_is_empty(EdgeId leaving, Vec foot, double width) {
  const Vec corner = mesh_.start(leaving);
  const Vec centre = (corner + foot) / 2;
  bool empty = true;
  flood_.spread(mesh_, triangle_of(leaving), [&](EdgeId edge) {
    budget_.spend(BuildBudget::triangle / 2);
    const Vec nearest = nearest_on(mesh_.segment(edge), centre);
    const double gap_squared = length_squared(nearest - centre);
    if (!empty || gap_squared > base::squared(width / 2 + on_circle)) return false;
    seen_ = joined(seen_, nearest);
    if (!mesh_.is_wall(edge)) return true;
    empty = gap_squared >= base::squared(width / 2 - on_circle) &&
            std::min(distance(nearest, corner), distance(nearest, foot)) <= width / 16;
    return false;
  });
  return empty;
}

/// Walks along the bottleneck, since on a surface its position alone does not say which chunks it is in.
void BottleneckFinder::add_parts(EdgeId leaving, EdgeId wall, const Bottleneck& bottleneck,
                                 std::vector<BottleneckPart>& parts) const {
  const LatticePoint corner = to_lattice(bottleneck.from);
  const LatticePoint foot = to_lattice(bottleneck.to);
  const EdgeId found_from = leaving - edge_of(mesh_.chunks[bottleneck.chunk].first, 0);
  const TriangleId first = triangle_towards(mesh_, leaving, Vec(bottleneck.to) - bottleneck.from);
  ChunkId chunk = mesh_.triangles[first].chunk;
  LatticePoint at = corner;
  const auto extend_to = [&](LatticePoint end) {
    if (end != at) parts.push_back({chunk, false, std::exchange(at, end), end, bottleneck, none, found_from});
  };
  raycast(mesh_, {bottleneck.from, first}, bottleneck.to, VertexSide::Left, [&](EdgeId edge) {
    if (mesh_.is_wall(edge)) return false;
    if (mesh_.chunk_of(mesh_.twin(edge)) == chunk) return true;
    const Rect border = Rect::between(to_lattice(mesh_.start(edge)), to_lattice(mesh_.end(edge)));
    const CutLine cut = border.low.x == border.high.x ? CutLine{true, border.low.x} : CutLine{false, border.low.y};
    extend_to(cut.side_of(corner) == cut.side_of(foot) ? border.nearest(at) : cut_point(corner, foot, cut, border));
    chunk = mesh_.chunk_of(mesh_.twin(edge));
    return true;
  });
  extend_to(mesh_.layout->chunks[chunk].rect.nearest(foot));
  chunk = mesh_.chunk_of(wall);
  if (mesh_.layout->chunks[chunk].rect.contains(at)) extend_to(foot);

  const LatticePoint wall_from = to_lattice(mesh_.start(wall));
  const LatticePoint wall_to = to_lattice(mesh_.end(wall));
  if (foot != wall_from && foot != wall_to)
    parts.push_back({chunk, true, wall_from, wall_to, bottleneck, none, found_from});
}

Box BottleneckFinder::add_bottlenecks_from(EdgeId leaving, std::vector<BottleneckPart>& parts) {
  const Vec corner = mesh_.start(leaving);
  const Vec first = mesh_.end(leaving) - corner;
  const Vec last = mesh_.start(mesh_.fan_last(leaving, 0)) - corner;
  seen_ = {corner, corner};
  // Every bottleneck has a reflex corner at one end at least. One between two such corners is found from both.
  if (cross(first, last) >= 0) return seen_;

  find_visible_walls(leaving);
  feet_.clear();
  for (const EdgeId wall : visible_) {
    const Vec foot = nearest_on(mesh_.segment(wall), corner);
    const Vec across = foot - corner;
    if (dot(across, first) > on_circle || dot(across, last) > on_circle) continue;
    const double width = length(across);
    if (width > longest_bottleneck || std::find(feet_.begin(), feet_.end(), foot) != feet_.end()) continue;
    if (!circle_is_empty(leaving, foot, width)) continue;
    // A wall that is in sight may continue above this floor, on another storey.
    if (mesh_.is_surface && !flood_.has_reached(triangle_of(wall))) continue;
    feet_.push_back(foot);
    add_parts(leaving, wall, {corner, snapped(foot), static_cast<float>(width), mesh_.chunk_of(leaving)}, parts);
  }
  return grown(seen_, 2 * lattice_step);
}

}  // namespace npc::nav
