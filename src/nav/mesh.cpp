#include "nav/mesh.hpp"

namespace npc::nav {
namespace {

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

}  // namespace npc::nav
