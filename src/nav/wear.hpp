// Where a world's own mesh differs from its map's. Everywhere else, the map's guide still holds.
#pragma once

#include "nav/half_edge.hpp"
#include "nav/layout.hpp"

#include <span>
#include <vector>

namespace npc::nav {

struct Mesh;

/// It depends on the present obstacles alone.
class Wear {
 public:
  /// The mesh that this one was copied from, which must outlive it. Null in that mesh itself.
  const Mesh* bare = nullptr;
  bool has_new_floor = false;  ///< So some ways may be shorter than on the map.

  void update(const Mesh& mesh, std::span<const ChunkId> rebuilt);

  [[nodiscard]] bool has_changed() const { return !sums_.empty() && sums_.back() != 0; }
  [[nodiscard]] bool has_changed(ChunkId chunk) const { return !changed_.empty() && changed_[chunk] != 0; }
  /// Whether any chunk that meets the box has changed, on any floor.
  [[nodiscard]] bool has_changed(const ChunkGrid& grid, Box box) const;

 private:
  std::vector<std::uint8_t> changed_;
  std::vector<std::uint32_t> sums_;  // for each corner of the grid: the changed chunks in the cells below and before it
};

}  // namespace npc::nav
