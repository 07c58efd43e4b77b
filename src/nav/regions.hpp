// Necks and chunk borders cut the floor into regions. This says which regions a body of any width can walk between,
// without a search.
//
// Regions are joined by Kruskal's method, widest neck first, in a union-find forest that is never compressed: widths
// fall on the way up, so stopping at the first that is too narrow gives the islands for that width. There is a forest
// in each chunk, and one over the regions on chunk borders, so that an obstacle does not make all of them be joined
// anew.
#pragma once

#include "nav/half_edge.hpp"
#include "nav/layout.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace npc::nav {

using RegionId = std::uint32_t;
/// The same for all floor that a body of one width can walk between.
using Island = std::uint64_t;
struct Mesh;
struct Triangle;

class Regions {
 public:
  /// For chunks that have new triangles, which it numbers by region. They must be sorted.
  void update(Mesh& mesh, std::span<const ChunkId> changed);

  [[nodiscard]] Island island(const Triangle& floor, float width) const;
  /// It may be larger than it need be.
  [[nodiscard]] Box island_bounds(Island island) const;
  /// No body with a larger radius fits anywhere in the triangle's region.
  [[nodiscard]] double most_room(const Triangle& floor) const;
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
    float most_room = 0;
  };
  struct ChunkRegions {
    std::vector<Node> nodes;
    std::vector<Region> regions;
    std::vector<PackedBox> port_bounds;
    PackedBox bounds;
    double area = 0;
    float narrowest_neck = 0;
  };
  /// A way between two ports. They are sorted widest first.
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
