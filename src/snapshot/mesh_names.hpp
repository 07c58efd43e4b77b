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

/// `mesh` is null where there is none, and so no id but `none`.
template <MeshPart Part>
std::uint64_t lasting_name(const nav::Mesh* mesh, std::uint32_t id) {
  if (id == nav::none) return nameless;
  if constexpr (Part == MeshPart::Neck) return mesh->name_of_neck(id);
  if constexpr (Part == MeshPart::Triangle) return mesh->name_of_triangle(id);
  if constexpr (Part == MeshPart::Edge) return 4 * mesh->name_of_triangle(nav::triangle_of(id)) + nav::side_index(id);
}

/// Nothing if the mesh has no such part.
template <MeshPart Part>
std::optional<std::uint32_t> id_named(const nav::Mesh* mesh, std::uint64_t name) {
  if (name == nameless) return nav::none;
  if (mesh == nullptr) return std::nullopt;
  if constexpr (Part == MeshPart::Neck) return mesh->neck_named(name);
  if constexpr (Part == MeshPart::Triangle) return mesh->triangle_named(name);
  if constexpr (Part == MeshPart::Edge) {
    const std::optional<nav::TriangleId> triangle = mesh->triangle_named(name / 4);
    if (!triangle || name % 4 == 3) return std::nullopt;
    return nav::edge_of(*triangle, static_cast<std::uint32_t>(name % 4));
  }
}

}  // namespace npc::snapshot
