#include "crowd/planning/mesh_names.hpp"

#include "crowd/unguarded.hpp"

namespace npc::crowd {
namespace {

enum class MeshPart : std::uint8_t { Triangle, Edge, Bottleneck };

constexpr std::uint64_t nameless = 0;

std::uint64_t name_from(nav::ChunkId chunk, std::uint32_t place) { return (std::uint64_t{place} << 32U | chunk) + 1; }

/// `mesh` is null where there is none, and so no id but `none`.
std::uint64_t lasting_name(const nav::Mesh* mesh, MeshPart part, std::uint32_t id) {
  if (id == nav::none || mesh == nullptr) return nameless;
  if (part == MeshPart::Bottleneck) return name_from(mesh->bottlenecks[id].chunk, mesh->bottlenecks[id].index);
  const nav::ChunkId chunk = part == MeshPart::Edge ? mesh->chunk_of(id) : mesh->triangles[id].chunk;
  const nav::TriangleId first = mesh->chunks[chunk].first;
  return name_from(chunk, id - (part == MeshPart::Edge ? nav::edge_of(first, 0) : first));
}

std::optional<std::uint32_t> id_named(const nav::Mesh* mesh, MeshPart part, std::uint64_t name) {
  if (name == nameless) return nav::none;
  const auto chunk_id = static_cast<nav::ChunkId>(name - 1);
  const auto place = static_cast<std::uint32_t>((name - 1) >> 32U);
  if (mesh == nullptr || chunk_id >= mesh->chunks.size()) return std::nullopt;
  const nav::Chunk& chunk = mesh->chunks[chunk_id];
  if (part == MeshPart::Bottleneck)
    return place < chunk.bottlenecks.size() ? std::optional(chunk.bottlenecks[place]) : std::nullopt;
  const bool is_edge = part == MeshPart::Edge;
  if ((is_edge ? nav::triangle_of(place) : place) >= chunk.end - chunk.first ||
      (is_edge && nav::side_index(place) == 3))
    return std::nullopt;
  return (is_edge ? nav::edge_of(chunk.first, 0) : chunk.first) + place;
}

template <class Visit>
void for_each_mesh_id(Crowd& crowd, Visit visit) {
  const nav::Mesh* mesh = crowd.mesh;
  for (Slot slot = 0; slot < crowd.bodies.size(); ++slot) {
    if (!crowd.params[slot].present) continue;
    for (Gate& gate : unguarded(crowd.routes)[slot].gates) visit(mesh, MeshPart::Bottleneck, gate.bottleneck);
    if (YieldState* yielding = crowd.avoidance_states[slot].yielding.edited())
      visit(mesh, MeshPart::Bottleneck, yielding->passage);
    if (mesh == nullptr) continue;
    visit(mesh, MeshPart::Triangle, crowd.boundaries[slot].triangle);
    for (nav::EdgeId& wall : crowd.boundaries[slot].walls) visit(mesh, MeshPart::Edge, wall);
  }
  for (Passages::Traffic& traffic : crowd.passages.stored()) visit(mesh, MeshPart::Bottleneck, traffic.bottleneck);
  if (crowd.planner.suspended() == none || crowd.planner.long_search().is_on_tiles(crowd)) return;
  crowd.planner.long_search().for_each_place(
      [&](nav::Place& place) { visit(&mesh_to_search(crowd), MeshPart::Triangle, place.triangle); });
}

}  // namespace

void list_mesh_names(Crowd& crowd, std::vector<std::uint64_t>& names) {
  names.clear();
  for_each_mesh_id(crowd, [&](const nav::Mesh* mesh, MeshPart part, std::uint32_t& id) {
    names.push_back(lasting_name(mesh, part, id));
  });
}

bool apply_mesh_names(Crowd& crowd, std::span<const std::uint64_t> names) {
  std::size_t next = 0;
  bool fits = true;
  for_each_mesh_id(crowd, [&](const nav::Mesh* mesh, MeshPart part, std::uint32_t& id) {
    const std::optional<std::uint32_t> found = next < names.size() ? id_named(mesh, part, names[next++]) : std::nullopt;
    fits = fits && found;
    id = found.value_or(nav::none);
  });
  return fits && next == names.size();
}

}  // namespace npc::crowd
