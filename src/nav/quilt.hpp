// Replaces chunks of a mesh, and sews them to their neighbours. Building a whole mesh is replacing every chunk.
#pragma once

#include "nav/chunk_builder.hpp"

#include <functional>
#include <map>

namespace npc::nav {

/// Chunks that are about to be replaced, with strokes that no longer cross.
using Draft = std::map<ChunkId, ChunkSource>;

class Quilt {
 public:
  explicit Quilt(std::shared_ptr<const Layout> layout);

  /// Both sides of a seam need the same corners on it, so neighbours may have to join those that have changed.
  /// Nothing if the strokes have more than `allowance` times the corners that the limits allow.
  std::optional<Draft> draft(std::span<const ChunkId> changed, const std::function<ChunkSource(ChunkId)>& source_of,
                             std::size_t allowance, Effort& effort);
  /// Returns the other chunks in which an edge has turned into a wall or out of one, or nothing if the effort is used
  /// up, which leaves the mesh unusable.
  std::optional<std::vector<ChunkId>> sew(const Draft& draft, Effort& effort);

  Mesh mesh;

 private:
  void find_room(Chunk& chunk, std::uint32_t triangles);
  void stitch(ChunkId id, const Seam& seam, const Draft& draft, std::vector<ChunkId>& rewalled);

  /// Unused runs of triangles, by their length, which is a power of two.
  std::map<std::uint32_t, std::vector<TriangleId>> spare_;
};

}  // namespace npc::nav
