// The working state refers to triangles, edges and necks. It stores them by names that last, and only through here.
#pragma once

#include "nav/mesh.hpp"

namespace npc::snapshot {

enum class MeshPart : std::uint8_t { Triangle, Edge, Neck };

/// A field that holds such an id, or `none`.
template <MeshPart Part>
struct InMesh {
  std::uint32_t& id;
};

inline InMesh<MeshPart::Triangle> triangle_id(nav::TriangleId& id) { return {id}; }
inline InMesh<MeshPart::Edge> edge_id(nav::EdgeId& id) { return {id}; }
inline InMesh<MeshPart::Neck> neck_id(std::uint32_t& id) { return {id}; }

/// `mesh` is null on an open plane.
template <MeshPart Part>
std::uint64_t lasting_name(const nav::Mesh* /*mesh*/, std::uint32_t id) {
  return id;
}

/// Whatever it gives is checked against the mesh before it is used.
template <MeshPart Part>
std::uint32_t id_named(const nav::Mesh* /*mesh*/, std::uint64_t name) {
  return static_cast<std::uint32_t>(name);
}

}  // namespace npc::snapshot
