// Keeps track of the necks of a rough mesh, and of what each depends on, so that a change finds only those again.
#pragma once

#include "nav/necks.hpp"

namespace npc::nav {

class NeckBook {
 public:
  struct Changes {
    std::vector<ChunkId> chunks;      ///< Those that have other parts to draw than before. Sorted.
    std::vector<std::uint32_t> lost;  ///< The necks that are no more. Sorted.
  };

  /// For the chunks of the rough mesh that have new walls. The necks go into `mesh`, where those that stay keep their
  /// ids. It stops early if the effort is used up.
  Changes update(const Mesh& rough, std::span<const ChunkId> changed, Mesh& mesh, Effort& effort);
  /// In their own order.
  [[nodiscard]] std::vector<NeckPart> parts_in(ChunkId chunk) const;

 private:
  struct Lookout {
    EdgeId leaving = none;  // counted from the chunk's first edge
    PackedBox seen;
  };
  /// For the corners of one chunk.
  struct Page {
    std::vector<Lookout> lookouts;
    std::vector<NeckPart> parts;      // in their own order
    std::vector<ChunkId> drawn_from;  // the chunks whose necks reach into this one
  };

  void note_reach(ChunkId id, std::span<const NeckPart> before, std::span<const NeckPart> now);
  void file(ChunkId id, std::vector<NeckPart>& parts, Mesh& mesh, Changes& changes);

  std::vector<Page> pages_;
  std::vector<std::uint32_t> spare_ids_;
};

}  // namespace npc::nav
