// Builds a mesh, and rebuilds the chunks that modifiers change.
//
// Each chunk is triangulated twice. The rough mesh resolves overlapping shapes into true walls, on which the
// bottlenecks are found. The finished one has just those walls, the borders of terrain, and the bottlenecks.
//
// Each chunk's lists are shrunk to fit, so memory use depends on the present modifiers, not on earlier ones.
#pragma once

#include "nav/build/bottleneck_index.hpp"
#include "nav/build/chunk_stitcher.hpp"

namespace npc::nav {

class MeshBuilder {
 public:
  /// What a rebuild changed. Both lists are sorted.
  struct Rebuilt {
    std::vector<ChunkId> chunks;
    std::vector<std::uint32_t> lost_bottlenecks;
  };

  /// Nothing if the outlines are past the limits on corners, or packed too closely to build in reasonable time.
  static std::optional<MeshBuilder> build(Layout layout);
  /// The builder for an open plane: one floor that reaches past the limit on coordinates.
  static const MeshBuilder& open_plane();

  [[nodiscard]] const Mesh& mesh() const { return finished_.mesh; }
  [[nodiscard]] const std::map<std::uint64_t, Modifier>& modifiers() const { return modifiers_; }

  /// Adds, replaces or removes the modifier with this key. The mesh is as it was until `rebuild`.
  void set_modifier(std::uint64_t key, std::optional<Modifier> modifier);
  /// Whether the changes since the latest `rebuild` are so simple that the next cannot fail.
  [[nodiscard]] bool is_surely_within_limits() const { return !may_exceed_limits_; }
  /// Nothing if the modifiers take it past the limits. The mesh is then unusable until `start_over`.
  std::optional<Rebuilt> rebuild();
  /// Recovers from a failed rebuild: copies `original`, and applies the present modifiers to it one by one.
  void start_over(const MeshBuilder& original);
  /// A copy that a world may modify. This builder must have no modifiers, and must outlive the copy.
  [[nodiscard]] MeshBuilder working_copy() const;

 private:
  explicit MeshBuilder(const std::shared_ptr<const Layout>& layout) : rough_(layout), finished_(layout) {}
  void count_corners(ChunkId id, const Modifier& added);
  std::vector<ChunkId> take_outdated_chunks();
  [[nodiscard]] ChunkSource modified_source(ChunkId id) const;

  ChunkStitcher rough_;
  ChunkStitcher finished_;
  BottleneckIndex bottlenecks_;
  std::vector<std::uint32_t> free_corners_;
  std::map<std::uint64_t, Modifier> modifiers_;
  std::set<std::pair<ChunkId, std::uint64_t>> modified_;
  std::vector<ChunkId> unbuilt_;
  std::map<std::uint64_t, std::optional<Modifier>> as_built_;  // those that have been set since the latest rebuild
  std::map<ChunkId, std::size_t> most_corners_;  // that each changed chunk may have after the next rebuild
  bool may_exceed_limits_ = false;
  std::size_t freed_tiles_ = 0;
};

}  // namespace npc::nav
