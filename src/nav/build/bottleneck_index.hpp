// Stores the rough mesh's bottlenecks and the area that each depends on, so that a change finds only nearby ones again.
#pragma once

#include "base/shared.hpp"
#include "nav/build/bottleneck_finder.hpp"

namespace npc::nav {

class BottleneckIndex {
 public:
  struct Changes {
    std::vector<ChunkId> chunks;      ///< Those whose bottleneck parts have changed. Sorted.
    std::vector<std::uint32_t> lost;  ///< The bottlenecks that no longer exist. Sorted.
  };

  /// `changed` lists the chunks of the rough mesh that have new walls. The bottlenecks go into `mesh`, where those that
  /// remain keep their ids. Stops early if the budget is used up.
  Changes update(const Mesh& rough, std::span<const ChunkId> changed, Mesh& mesh, BuildBudget& budget);
  /// Sorted by `BottleneckPart::order`.
  [[nodiscard]] std::vector<BottleneckPart> parts_in(ChunkId chunk) const;

 private:
  struct Origin {
    EdgeId leaving = none;  // counted from the chunk's first edge
    PackedBox seen;
  };
  /// What was found from the corners of one chunk.
  struct ChunkEntry {
    std::vector<Origin> origins;
    std::vector<BottleneckPart> parts;  // sorted
    std::vector<ChunkId> contributors;  // the chunks whose bottlenecks reach into this one
  };

  void store(ChunkId id, std::vector<BottleneckPart>& parts, Mesh& mesh, Changes& changes);

  std::vector<base::Shared<ChunkEntry>> chunks_;
  std::vector<std::uint32_t> free_ids_;
};

}  // namespace npc::nav
