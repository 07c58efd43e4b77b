// Replaces chunks of a mesh, and links their border edges to their neighbours'. A full build replaces every chunk.
#pragma once

#include "nav/build/chunk_builder.hpp"

#include <functional>
#include <map>

namespace npc::nav {

/// Chunks that are about to be replaced, with constraints that no longer cross.
using ChunkBatch = std::map<ChunkId, ChunkSource>;

class ChunkStitcher {
 public:
  explicit ChunkStitcher(std::shared_ptr<const Layout> layout);

  /// Snap-rounds the changed chunks. Both sides of a seam need the same vertices, so neighbours may join the batch.
  /// Nothing if the constraints have more than `allowance` times the corners that the limits allow.
  std::optional<ChunkBatch> prepare(std::span<const ChunkId> changed,
                                    const std::function<ChunkSource(ChunkId)>& source_of, std::size_t allowance,
                                    BuildBudget& budget);
  /// Triangulates and links the batch. Returns the other chunks in which an edge has become a wall or stopped being
  /// one, or nothing if the budget is used up, which leaves the mesh unusable.
  std::optional<std::vector<ChunkId>> stitch(const ChunkBatch& batch, BuildBudget& budget);

  Mesh mesh;

 private:
  void allocate(Chunk& chunk, std::uint32_t triangles);
  void stitch_seam(ChunkId id, const Seam& seam, const ChunkBatch& batch, std::vector<ChunkId>& walls_changed);

  /// Unused runs of triangles, by their length, which is a power of two.
  std::map<std::uint32_t, std::vector<TriangleId>> free_runs_;
};

// corners.cpp keeps `Mesh::corners` up to date as chunks are replaced.

/// Call before the batch is stitched in. Adds the indices that fall out of use to `free_ids`.
void remove_corners(Mesh& mesh, const ChunkBatch& batch, std::vector<std::uint32_t>& free_ids);
/// Call after it is stitched in.
void add_corners(Mesh& mesh, const ChunkBatch& batch, std::vector<std::uint32_t>& free_ids);

}  // namespace npc::nav
