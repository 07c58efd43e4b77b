#include "nav/search/visibility_sweep.hpp"

namespace npc::nav {

void VisibilitySweep::make_room(std::size_t entries) {
  if (entries <= cones_.size()) return;
  cones_.resize(2 * entries);
  rays_.resize(2 * entries);
  seen_.resize(2 * entries);
}

//         apex
//        /    \        A cone enters by the bottom edge. A part of it may leave by each side.
//       +------+
//      left  right
//
// Which parts exist is unpredictable, so both are always written, and counted only if they exist. That needs no branch,
// and going breadth first lets the processor work on several cones at once.
bool VisibilitySweep::run(const Mesh& mesh, Vec eye, std::span<const TriangleId> triangles, float width,
                          std::size_t most, DeadEnds dead_ends) {
  const std::uint32_t entered_anyhow = dead_ends == DeadEnds::Enter ? ~0U : 0U;
  std::size_t cones = 0;
  std::size_t seen = 0;
  std::uint32_t rays = 0;
  make_room(6 * triangles.size());
  for (const TriangleId triangle : triangles) {
    for (std::uint32_t side = 0; side < 3; ++side) {
      const EdgeId edge = edge_of(triangle, side);
      const Vec right = rays_[rays++] = mesh.start(edge) - eye;
      const Vec left = rays_[rays++] = mesh.end(edge) - eye;
      const float own_width = mesh.edge(edge).width;
      if (!is_zero(right) && mesh.corner_at(edge) != none) seen_[seen++] = {edge, open_width};
      if (cross(right, left) > 0 && own_width >= width)
        cones_[cones++] = {rays - 2, rays - 1, mesh.twin(edge), own_width};
    }
  }

  std::size_t done = 0;
  while (done < cones && done < most) {
    const std::size_t wave_end = cones;
    make_room(std::max<std::size_t>(rays, cones) + 2 * (wave_end - done));
    for (; done < wave_end; ++done, ++rays) {
      const Cone cone = cones_[done];
      const Triangle& triangle = mesh.triangles[triangle_of(cone.entering)];
      const EdgeId spoke = previous(cone.entering);
      const std::uint32_t right_side = side_index(next(cone.entering));
      const std::uint32_t left_side = side_index(spoke);
      const Edge& right = triangle.edges[right_side];
      const Edge& left = triangle.edges[left_side];
      const Vec apex = rays_[rays] = left.start - eye;
      const double from_right = cross(rays_[cone.right], apex);
      const double from_left = cross(apex, rays_[cone.left]);
      const auto bit = [](bool is_so) { return static_cast<std::uint32_t>(is_so); };
      const auto apex_or = [rays](std::uint32_t ray, std::uint32_t takes_apex) {
        return ray + (rays - ray) * takes_apex;
      };
      const std::uint32_t within_right = bit(from_right >= 0);
      const std::uint32_t within_left = bit(from_left >= 0);
      const std::uint32_t leads_on = ~std::uint32_t{triangle.dead_ends} | entered_anyhow;

      seen_[seen] = {spoke, cone.narrowest};
      seen += within_right & within_left & bit(mesh.corner_at(spoke) != none);
      cones_[cones] = {cone.right, apex_or(cone.left, within_left), right.twin, std::min(cone.narrowest, right.width)};
      cones += bit(from_right > 0) & bit(right.width >= width) & leads_on >> right_side;
      cones_[cones] = {apex_or(cone.right, within_right), cone.left, left.twin, std::min(cone.narrowest, left.width)};
      cones += bit(from_left > 0) & bit(left.width >= width) & leads_on >> left_side;
    }
  }
  cone_count_ = cones;
  seen_count_ = seen;
  crossed_ += done;
  return done == cones;
}

}  // namespace npc::nav
