#include "nav/mesh.hpp"

namespace npc::nav {
namespace {

constexpr std::uint64_t nameless = UINT64_MAX;

/// A chunk, and a place in one of its lists.
constexpr std::uint64_t name_from(ChunkId chunk, std::size_t index) { return std::uint64_t{chunk} << 32U | index; }

const NeckEdge* own_neck_edge(const Mesh& mesh, EdgeId id) {
  const Chunk& chunk = mesh.chunks[mesh.chunk_of(id)];
  const EdgeId local = id - edge_of(chunk.first, 0);
  const auto found = std::partition_point(chunk.neck_edges.begin(), chunk.neck_edges.end(),
                                          [local](const NeckEdge& half) { return half.edge < local; });
  return found != chunk.neck_edges.end() && found->edge == local ? &*found : nullptr;
}

}  // namespace

NeckEdge Mesh::neck_edge(EdgeId id) const {
  const NeckEdge* own = own_neck_edge(*this, id);
  // A neck that lies along a chunk border may be known to either side.
  const NeckEdge* other = chunk_of(twin(id)) != chunk_of(id) ? own_neck_edge(*this, twin(id)) : nullptr;
  if (other != nullptr && (own == nullptr || necks[other->neck].order() < necks[own->neck].order()))
    return {id, other->neck, !other->reversed};
  return own != nullptr ? NeckEdge{id, own->neck, own->reversed} : NeckEdge{};
}

std::uint64_t Mesh::name_of_triangle(TriangleId id) const {
  return id == none ? nameless : name_from(triangles[id].chunk, id - chunks[triangles[id].chunk].first);
}

std::optional<TriangleId> Mesh::triangle_named(std::uint64_t name) const {
  if (name == nameless) return none;
  if (name >> 32U >= chunks.size()) return std::nullopt;
  const Chunk& chunk = chunks[name >> 32U];
  const auto index = static_cast<std::uint32_t>(name);
  return index < chunk.end - chunk.first ? std::optional(chunk.first + index) : std::nullopt;
}

std::uint64_t Mesh::name_of_neck(std::uint32_t id) const {
  return id == none ? nameless : name_from(necks[id].chunk, necks[id].place);
}

std::optional<std::uint32_t> Mesh::neck_named(std::uint64_t name) const {
  if (name == nameless) return none;
  if (name >> 32U >= chunks.size()) return std::nullopt;
  const std::vector<std::uint32_t>& own = chunks[name >> 32U].necks;
  const auto index = static_cast<std::uint32_t>(name);
  return index < own.size() ? std::optional(own[index]) : std::nullopt;
}

}  // namespace npc::nav
