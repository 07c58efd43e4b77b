#include "nav/mesh.hpp"

namespace npc::nav {

BottleneckEdge Mesh::bottleneck_edge(EdgeId id) const {
  const auto entry_for = [this](EdgeId half) -> const BottleneckEdge* {
    const Chunk& chunk = chunks[chunk_of(half)];
    const EdgeId local = half - edge_of(chunk.first, 0);
    const auto found = std::partition_point(chunk.bottleneck_edges.begin(), chunk.bottleneck_edges.end(),
                                            [local](const BottleneckEdge& entry) { return entry.edge < local; });
    return found != chunk.bottleneck_edges.end() && found->edge == local ? &*found : nullptr;
  };
  const auto order = [this](const BottleneckEdge& entry) { return bottlenecks[entry.bottleneck].order(); };
  const BottleneckEdge* own = entry_for(id);
  // A bottleneck that lies along a chunk border may be known to either side.
  const BottleneckEdge* other = chunk_of(twin(id)) != chunk_of(id) ? entry_for(twin(id)) : nullptr;
  if (other != nullptr && (own == nullptr || order(*other) < order(*own)))
    return {id, other->bottleneck, !other->reversed};
  return own != nullptr ? BottleneckEdge{id, own->bottleneck, own->reversed} : BottleneckEdge{};
}

}  // namespace npc::nav
