// Builds a mesh, and builds again the parts that stamps change.
//
// Each chunk is triangulated twice. The rough mesh resolves overlapping shapes into true walls, on which the necks are
// found. The finished one has just those walls, the borders of terrain, and the necks.
//
// The lists of each chunk keep no room to spare, so memory depends on the stamps that are there, not on those that
// were.
#pragma once

#include "nav/neck_book.hpp"
#include "nav/quilt.hpp"

namespace npc::nav {

class Workshop {
 public:
  /// What has been built anew. Both are sorted.
  struct Rebuilt {
    std::vector<ChunkId> chunks;
    std::vector<std::uint32_t> lost_necks;
  };

  /// Nothing if the outlines are past the limits on corners, or packed too closely to build in reasonable time.
  static std::optional<Workshop> build(Layout layout);
  /// A floor as large as the world.
  static const Workshop& open_plane();

  [[nodiscard]] const Mesh& mesh() const { return finished_.mesh; }
  [[nodiscard]] const std::map<std::uint64_t, Stamp>& stamps() const { return stamps_; }

  /// Adds, replaces or removes the stamp with this key. The mesh is as it was until `rebuild`.
  void set_stamp(std::uint64_t key, std::optional<Stamp> stamp);
  /// Nothing if the stamps take it past the limits. The mesh is then unusable until `start_over`.
  std::optional<Rebuilt> rebuild();
  /// Builds the present stamps, which have been built before, into a copy of the workshop that has none.
  void start_over(const Workshop& bare);
  /// A world's own copy of this one, which has no stamps and must outlive it.
  [[nodiscard]] Workshop working_copy() const;

 private:
  explicit Workshop(const std::shared_ptr<const Layout>& layout) : rough_(layout), finished_(layout) {}
  [[nodiscard]] ChunkSource stamped_source(ChunkId id) const;

  Quilt rough_;
  Quilt finished_;
  NeckBook necks_;
  std::vector<std::uint32_t> spare_corners_;
  std::map<std::uint64_t, Stamp> stamps_;
  std::set<std::pair<ChunkId, std::uint64_t>> stamped_;
  std::vector<ChunkId> outdated_;
  std::size_t freed_tiles_ = 0;
};

}  // namespace npc::nav
