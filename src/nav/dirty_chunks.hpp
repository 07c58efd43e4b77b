// Tracks where obstacles have made a world's mesh differ from its map's. Elsewhere the search index is still valid.
#pragma once

#include "nav/half_edge.hpp"
#include "nav/layout.hpp"

#include <span>
#include <vector>

namespace npc::nav {

struct Mesh;

/// A flag for each chunk that differs. The flags depend on the present obstacles, never on earlier ones.
class DirtyChunks {
 public:
  /// The map's own mesh, which must outlive this copy. Null in the map's own mesh.
  const Mesh* original = nullptr;
  bool has_new_floor = false;  ///< A wall tile was freed, so some paths may be shorter than on the map.

  void update(const Mesh& mesh, std::span<const ChunkId> rebuilt);

  [[nodiscard]] bool has_changed() const { return !sums_.empty() && sums_.back() != 0; }
  [[nodiscard]] bool has_changed(ChunkId chunk) const { return !changed_.empty() && changed_[chunk] != 0; }
  /// Whether any chunk that meets the box has changed, on any floor.
  [[nodiscard]] bool has_changed(const ChunkGrid& grid, Box box) const;

 private:
  std::vector<std::uint8_t> changed_;
  std::vector<std::uint32_t> sums_;  // a summed-area table of `changed_` over the grid's cells
};

}  // namespace npc::nav
