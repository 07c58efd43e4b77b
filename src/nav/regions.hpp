// Necks cut the floor into regions. This says which regions a body of any width can walk between, without a search.
#pragma once

#include "nav/lattice.hpp"

#include <cstdint>
#include <vector>

namespace npc::nav {

using RegionId = std::uint32_t;
struct Mesh;

class Regions {
 public:
  /// Also numbers the mesh's floor triangles by region.
  static Regions label(Mesh& mesh);

  /// The same for all regions that a body of this width can walk between.
  [[nodiscard]] RegionId island(RegionId region, float width) const {
    while (regions_[region].joined_at >= width) region = regions_[region].joined_to;
    return region;
  }
  [[nodiscard]] Box island_bounds(RegionId island, float width) const;
  /// No body with a larger radius fits anywhere in the region.
  [[nodiscard]] double most_room(RegionId region) const {
    return distance(growth_[region].bounds.low, growth_[region].bounds.high) / 2;
  }
  [[nodiscard]] Box floor_bounds() const { return floor_bounds_; }
  [[nodiscard]] double floor_area() const { return floor_area_; }

 private:
  // A union-find forest built by Kruskal's method, widest neck first, and never compressed: widths fall on the way
  // up, so stopping at the first that is too narrow gives the islands for that width.
  struct Region {
    RegionId joined_to = 0;
    float joined_at = -1;
    std::uint32_t latest_growth = 0;
  };
  /// The bounds of an island once necks down to `width` are open.
  struct Growth {
    Box bounds;
    float width = 0;
    std::uint32_t earlier = 0;
  };

  void flood(Mesh& mesh, std::uint32_t seed, std::vector<std::uint32_t>& pending);
  void join_through_necks(const Mesh& mesh);

  std::vector<Region> regions_;
  std::vector<Growth> growth_;
  Box floor_bounds_;
  double floor_area_ = 0;
};

}  // namespace npc::nav
