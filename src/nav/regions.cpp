#include "nav/regions.hpp"

#include "base/vectors.hpp"
#include "nav/mesh.hpp"

#include <tuple>

namespace npc::nav {
namespace {

constexpr RegionId unlabelled = Triangle::low - 1;
// An `Island` packs a chunk and a region, or this value and a port.
constexpr std::uint64_t among_ports = none;

}  // namespace

std::uint32_t Regions::root_of(std::span<const Node> nodes, std::uint32_t node, float width) {
  while (nodes[node].joined_at >= width) node = nodes[node].joined_to;
  return node;
}

void Regions::join(Node* nodes, std::uint32_t root, std::uint32_t other, float width) {
  nodes[other].joined_to = root;
  nodes[other].joined_at = width;
  nodes[root].members += nodes[other].members;
  nodes[root].bounds = joined(nodes[root].bounds, nodes[other].bounds);
}

void Regions::label(Mesh& mesh, ChunkId id, std::vector<TriangleId>& pending) {
  const Chunk& chunk = mesh.chunks[id];
  ChunkRegions& own = chunks_[id] = {};
  for (TriangleId triangle = chunk.first; triangle < chunk.end; ++triangle) {
    if (mesh.is_floor(triangle)) mesh.triangles[triangle].region = unlabelled;
  }
  for (TriangleId seed = chunk.first; seed < chunk.end; ++seed) {
    if (mesh.triangles[seed].region != unlabelled) continue;
    const auto region = static_cast<RegionId>(own.nodes.size());
    Box bounds;
    bool is_port = false;
    mesh.triangles[seed].region = region;
    for (pending = {seed}; !pending.empty();) {
      const EdgeId first = edge_of(pending.back(), 0);
      pending.pop_back();
      own.area += cross(mesh.end(first) - mesh.start(first), mesh.start(previous(first)) - mesh.start(first)) / 2;
      for (const EdgeId edge : {first, next(first), previous(first)}) {
        bounds = joined(bounds, mesh.start(edge));
        if (mesh.twin(edge) == none) continue;
        const TriangleId beyond = triangle_of(mesh.twin(edge));
        if (beyond < chunk.first || beyond >= chunk.end) {
          is_port = true;
        } else if (mesh.edge(edge).width == open_width && mesh.triangles[beyond].region == unlabelled) {
          mesh.triangles[beyond].region = region;
          pending.push_back(beyond);
        }
      }
    }
    own.nodes.push_back({.bounds = bounds});
    own.regions.push_back({none, static_cast<float>(distance(bounds.low, bounds.high) / 2)});
    own.bounds = joined(own.bounds, bounds);
    if (!is_port) continue;
    own.regions.back() = {static_cast<std::uint32_t>(own.port_bounds.size()), open_width};
    own.port_bounds.emplace_back();
  }
  own.nodes.shrink_to_fit();
  own.regions.shrink_to_fit();
  own.port_bounds.shrink_to_fit();
}

void Regions::join_within(const Mesh& mesh, ChunkId id, std::vector<Join>& joins) {
  const Chunk& chunk = mesh.chunks[id];
  ChunkRegions& own = chunks_[id];
  own.narrowest_bottleneck = open_width;
  std::vector<std::tuple<float, RegionId, RegionId>> gaps;
  for (const BottleneckEdge& half : chunk.bottleneck_edges) {
    own.narrowest_bottleneck = std::min(own.narrowest_bottleneck, mesh.bottlenecks[half.bottleneck].width);
    const EdgeId edge = edge_of(chunk.first, 0) + half.edge;
    if (half.reversed || mesh.is_wall(edge) || mesh.chunk_of(mesh.twin(edge)) != id) continue;
    gaps.emplace_back(mesh.edge(edge).width, mesh.triangles[triangle_of(edge)].region,
                      mesh.triangles[triangle_of(mesh.twin(edge))].region);
  }
  std::sort(gaps.begin(), gaps.end(), std::greater<>());

  // A port is always the root of its tree, so whatever leads out of the chunk is found by climbing.
  const auto weight = [&](RegionId region) {
    return std::pair(own.regions[region].port != none, own.nodes[region].members);
  };
  for (const auto& [width, one_side, other_side] : gaps) {
    RegionId root = root_of(own.nodes, one_side, 0);
    RegionId other = root_of(own.nodes, other_side, 0);
    if (root == other) continue;
    if (weight(root) < weight(other)) std::swap(root, other);
    join(own.nodes.data(), root, other, width);
    if (own.regions[other].port != none)
      joins.push_back({-width, id, own.regions[root].port, id, own.regions[other].port});
  }
  for (RegionId region = 0; region < own.regions.size(); ++region) {
    if (own.regions[region].port != none) own.port_bounds[own.regions[region].port] = own.nodes[region].bounds;
  }
}

void Regions::join_across(const Mesh& mesh, ChunkId id, std::vector<Join>& joins) const {
  const auto port_at = [&](EdgeId edge) {
    const Triangle& triangle = mesh.triangles[triangle_of(edge)];
    return std::pair(triangle.chunk, chunks_[triangle.chunk].regions[triangle.region].port);
  };
  for (const BorderEdge& border : mesh.chunks[id].border) {
    const EdgeId edge = edge_of(mesh.chunks[id].first, 0) + border.edge;
    if (mesh.is_wall(edge)) continue;
    const auto [low, high] = std::minmax({port_at(edge), port_at(mesh.twin(edge))});
    joins.push_back({-mesh.edge(edge).width, low.first, low.second, high.first, high.second});
  }
}

void Regions::join_ports() {
  ports_.clear();
  first_port_.clear();
  for (const ChunkRegions& chunk : chunks_) {
    first_port_.push_back(static_cast<std::uint32_t>(ports_.size()));
    for (const PackedBox& bounds : chunk.port_bounds) ports_.push_back({.bounds = bounds});
  }
  for (const Join& way : joins_) {
    std::uint32_t root = root_of(ports_, first_port_[way.chunk] + way.port, 0);
    std::uint32_t other = root_of(ports_, first_port_[way.other_chunk] + way.other_port, 0);
    if (root == other) continue;
    if (ports_[root].members < ports_[other].members) std::swap(root, other);
    join(ports_.data(), root, other, -way.narrowness);
  }
}

void Regions::update(Mesh& mesh, std::span<const ChunkId> changed) {
  chunks_.resize(mesh.chunks.size());
  std::vector<TriangleId> pending;
  std::vector<Join> joins;
  std::vector<std::uint8_t> has_changed(chunks_.size());
  for (const ChunkId id : changed) {
    has_changed[id] = 1;
    label(mesh, id, pending);
    join_within(mesh, id, joins);
  }
  for (const ChunkId id : changed) join_across(mesh, id, joins);
  base::sort_unique(joins);
  std::erase_if(joins_, [&](const Join& way) { return (has_changed[way.chunk] | has_changed[way.other_chunk]) != 0; });
  const auto first_new = joins_.insert(joins_.end(), joins.begin(), joins.end());
  std::inplace_merge(joins_.begin(), first_new, joins_.end());
  join_ports();

  floor_bounds_ = {};
  floor_area_ = 0;
  mesh.narrowest_bottleneck = open_width;
  for (ChunkId id = 0; id < chunks_.size(); ++id) {
    const ChunkRegions& chunk = chunks_[id];
    floor_bounds_ = joined(floor_bounds_, chunk.bounds);
    if (mesh.layout->chunks[id].height_class == 0) floor_area_ += chunk.area;
    mesh.narrowest_bottleneck = std::min(mesh.narrowest_bottleneck, chunk.narrowest_bottleneck);
  }
}

Island Regions::island(const Triangle& floor, float width) const {
  const ChunkRegions& own = chunks_[floor.chunk];
  const RegionId root = root_of(own.nodes, floor.region, width);
  const std::uint32_t port = own.regions[root].port;
  if (port == none) return std::uint64_t{floor.chunk} << 32U | root;
  return among_ports << 32U | root_of(ports_, first_port_[floor.chunk] + port, width);
}

Box Regions::island_bounds(Island island) const {
  const auto root = static_cast<std::uint32_t>(island);
  return island >> 32U == among_ports ? ports_[root].bounds : chunks_[island >> 32U].nodes[root].bounds;
}

double Regions::most_radius(const Triangle& floor) const {
  return chunks_[floor.chunk].regions[floor.region].most_radius;
}

}  // namespace npc::nav
