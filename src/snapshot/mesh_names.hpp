// The working state refers to triangles, edges and necks. It stores them by names that last, and only through here.
#pragma once

#include "nav/mesh.hpp"

namespace npc::snapshot {

enum class MeshPart : std::uint8_t { Triangle, Edge, Neck };

inline constexpr std::uint64_t nameless = UINT64_MAX;

/// A field that holds such an id, or `none`.
template <MeshPart Part>
struct InMesh {
  std::uint32_t& id;
};

inline InMesh<MeshPart::Triangle> triangle_id(nav::TriangleId& id) { return {id}; }
inline InMesh<MeshPart::Edge> edge_id(nav::EdgeId& id) { return {id}; }
inline InMesh<MeshPart::Neck> neck_id(std::uint32_t& id) { return {id}; }

/// A chunk, and a place in one of its lists.
constexpr std::uint64_t name_from(nav::ChunkId chunk, std::uint32_t place) {
  return std::uint64_t{chunk} << 32U | place;
}

/// The same in any mesh with the same map and obstacles. `mesh` is null where there is none, and so no id but `none`.
template <MeshPart Part>
std::uint64_t lasting_name(const nav::Mesh* mesh, std::uint32_t id) {
  if (id == nav::none) return nameless;
  if constexpr (Part == MeshPart::Neck) {
    return name_from(mesh->necks[id].chunk, mesh->necks[id].place);
  } else if constexpr (Part == MeshPart::Triangle) {
    const nav::ChunkId chunk = mesh->triangles[id].chunk;
    return name_from(chunk, id - mesh->chunks[chunk].first);
  } else {
    const nav::ChunkId chunk = mesh->chunk_of(id);
    return name_from(chunk, id - nav::edge_of(mesh->chunks[chunk].first, 0));
  }
}

/// Nothing if the mesh has no such part.
template <MeshPart Part>
std::optional<std::uint32_t> id_named(const nav::Mesh* mesh, std::uint64_t name) {
  if (name == nameless) return nav::none;
  if (mesh == nullptr || name >> 32U >= mesh->chunks.size()) return std::nullopt;
  const nav::Chunk& chunk = mesh->chunks[name >> 32U];
  const auto place = static_cast<std::uint32_t>(name);
  if constexpr (Part == MeshPart::Neck) {
    return place < chunk.necks.size() ? std::optional(chunk.necks[place]) : std::nullopt;
  } else {
    const std::uint32_t triangle = Part == MeshPart::Edge ? nav::triangle_of(place) : place;
    if (triangle >= chunk.end - chunk.first || (Part == MeshPart::Edge && nav::side_index(place) == 3))
      return std::nullopt;
    return (Part == MeshPart::Edge ? nav::edge_of(chunk.first, 0) : chunk.first) + place;
  }
}

}  // namespace npc::snapshot
