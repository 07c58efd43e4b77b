// Connected components for bodies of any width. Bottlenecks and chunk borders cut the floor into regions, and an island
// is a set of regions that a body can walk between. Finding one takes no search.
//
// Kruskal's algorithm joins regions, widest bottleneck first, in a union-find forest without path compression. Widths
// fall towards the root, so climbing until a link is too narrow finds the island for that width. Each chunk has a
// forest, and one more joins the ports, which are the regions on seams. So an obstacle relabels only its own chunks.
#pragma once

#include "nav/half_edge.hpp"
#include "nav/layout.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace npc::nav {

using RegionId = std::uint32_t;
/// An id shared by all floor that a body of one width can walk between.
using Island = std::uint64_t;
struct Mesh;
struct Triangle;

class Regions {
 public:
  /// Numbers the regions of chunks that have new triangles. `changed` must be sorted.
  void update(Mesh& mesh, std::span<const ChunkId> changed);

  [[nodiscard]] Island island(const Triangle& floor, float width) const;
  /// The box may be larger than the island.
  [[nodiscard]] Box island_bounds(Island island) const;
  /// No body with a larger radius fits anywhere in the triangle's region.
  [[nodiscard]] double most_radius(const Triangle& floor) const;
  [[nodiscard]] Box floor_bounds() const { return floor_bounds_; }
  [[nodiscard]] double floor_area() const { return floor_area_; }

 private:
  struct Node {
    std::uint32_t joined_to = 0;
    float joined_at = -1;
    std::uint32_t members = 1;
    PackedBox bounds;  // of all its members
  };
  struct Region {
    std::uint32_t port = none;  // its number among those of the chunk that are on a seam
    float most_radius = 0;
  };
  struct ChunkRegions {
    std::vector<Node> nodes;
    std::vector<Region> regions;
    std::vector<PackedBox> port_bounds;
    PackedBox bounds;
    double area = 0;
    float narrowest_bottleneck = 0;
  };
  /// A link between two ports. Sorting puts the widest first.
  struct Join {
    float narrowness = 0;  // minus the width
    ChunkId chunk = 0;
    std::uint32_t port = 0;
    ChunkId other_chunk = 0;
    std::uint32_t other_port = 0;

    auto operator<=>(const Join&) const = default;
  };

  static std::uint32_t root_of(std::span<const Node> nodes, std::uint32_t node, float width);
  static void join(Node* nodes, std::uint32_t root, std::uint32_t other, float width);
  void label(Mesh& mesh, ChunkId id, std::vector<TriangleId>& pending);
  void join_within(const Mesh& mesh, ChunkId id, std::vector<Join>& joins);
  void join_across(const Mesh& mesh, ChunkId id, std::vector<Join>& joins) const;
  void join_ports();

  std::vector<ChunkRegions> chunks_;
  std::vector<Join> joins_;
  std::vector<std::uint32_t> first_port_;  // for each chunk
  std::vector<Node> ports_;
  Box floor_bounds_;
  double floor_area_ = 0;
};

}  // namespace npc::nav
