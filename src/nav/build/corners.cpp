#include "nav/build/chunk_stitcher.hpp"

namespace npc::nav {
namespace {

void label_fan(Mesh& mesh, EdgeId first, std::uint32_t corner) {
  mesh.for_each_spoke(first, [&](EdgeId spoke) { mesh.corner_ids[spoke] = corner; });
}

/// Visits the floor's half-edges in the batch with `false`, and those outside that start on its border with `true`.
template <class Visit>
void for_each_spoke_in_batch(const Mesh& mesh, const ChunkBatch& batch, Visit visit) {
  for (const auto& entry : batch) {
    const Chunk& chunk = mesh.chunks[entry.first];
    for (TriangleId triangle = chunk.first; triangle < chunk.end; ++triangle) {
      for (std::uint32_t side = 0; side < 3 && mesh.is_floor(triangle); ++side) visit(edge_of(triangle, side), false);
    }
    if (batch.size() == mesh.chunks.size()) continue;
    for (const BorderEdge& border : chunk.border) {
      const EdgeId twin = mesh.twin(edge_of(chunk.first, 0) + border.edge);
      if (twin == none || !mesh.is_floor(triangle_of(twin))) continue;
      visit(twin, true);
      visit(next(twin), true);
    }
  }
}

/// Makes a corner of the fan that runs anticlockwise from `first`, if a path might turn there.
void add_corner(Mesh& mesh, EdgeId first, std::vector<std::uint32_t>& free_ids) {
  Corner corner{.position = mesh.start(first), .first = mesh.end(first), .last = {}};
  mesh.for_each_spoke(first, [&](EdgeId spoke) {
    corner.last = mesh.start(previous(spoke));
    if (!mesh.is_wall(spoke))
      corner.narrowest_bottleneck = std::min(corner.narrowest_bottleneck, mesh.edge(spoke).width);
  });
  if (mesh.is_wall(first)) {
    const Vec leaving = Vec(corner.first) - corner.position;
    const Vec arriving = Vec(corner.last) - corner.position;
    const bool is_flattened_tip = cross(leaving, arriving) == 0 && dot(leaving, arriving) > 0;
    corner.is_reflex = cross(leaving, arriving) < 0 || is_flattened_tip;
    if (!corner.is_reflex) return;
  } else if (corner.narrowest_bottleneck == open_width) {
    // Away from walls, a path turns only where rounding has put a kink in a bottleneck.
    return;
  }
  if (free_ids.empty()) {
    free_ids.push_back(static_cast<std::uint32_t>(mesh.corners.size()));
    mesh.corners.emplace_back();
  }
  mesh.corners[free_ids.back()] = corner;
  label_fan(mesh, first, free_ids.back());
  free_ids.pop_back();
}

EdgeId start_of_fan(const Mesh& mesh, EdgeId spoke) {
  const EdgeId wall = mesh.fan_first(spoke, 0);
  return wall != none ? wall : spoke;
}

}  // namespace

void remove_corners(Mesh& mesh, const ChunkBatch& batch, std::vector<std::uint32_t>& free_ids) {
  for_each_spoke_in_batch(mesh, batch, [&](EdgeId spoke, bool /*is_outside*/) {
    if (mesh.corner_at(spoke) == none) return;
    free_ids.push_back(mesh.corner_at(spoke));
    label_fan(mesh, start_of_fan(mesh, spoke), none);
  });
}

void add_corners(Mesh& mesh, const ChunkBatch& batch, std::vector<std::uint32_t>& free_ids) {
  for_each_spoke_in_batch(mesh, batch, [&](EdgeId spoke, bool is_outside) {
    if (mesh.corner_at(spoke) == none && (is_outside || mesh.edge(spoke).width != open_width))
      add_corner(mesh, start_of_fan(mesh, spoke), free_ids);
  });
}

}  // namespace npc::nav
