// The steps that cut a surface's pieces into chunks.
#pragma once

#include "nav/build/pieces.hpp"
#include "nav/layout.hpp"

namespace npc::nav {

/// A side on a patch's outline.
struct PatchSide {
  PieceCorner from;
  PieceCorner to;
};

struct Patch {
  std::vector<Piece> pieces;
  std::vector<PatchSide> outline;
};

/// Groups the pieces in a rectangle into connected patches.
std::vector<Patch> patches_of(std::vector<Piece> pieces);

/// Whether two parts of it overlap or touch on the ground, at heights that are more than a step apart.
bool overlaps_itself(const Patch& patch, std::span<const Facet> facets, float step_height, BuildBudget& budget);

/// A joined side that lies along its chunk's border.
struct BorderJoint {
  std::uint32_t joint = 0;
  ChunkId chunk = 0;
  LatticePoint from;
  LatticePoint to;

  auto operator<=>(const BorderJoint&) const = default;
};

/// Works out where the chunks meet, from the joints that cross their borders.
void add_seams(std::vector<BorderJoint> joints, std::span<ChunkLayout> chunks, BuildBudget& budget);

}  // namespace npc::nav
