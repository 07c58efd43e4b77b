// Sorts the pieces in a rectangle into connected patches, and tells whether a patch lies over itself.
#pragma once

#include "nav/pieces.hpp"

namespace npc::nav {

/// A side that is joined to no other of its patch.
struct PatchSide {
  PieceCorner from;
  PieceCorner to;
};

struct Patch {
  std::vector<Piece> pieces;
  std::vector<PatchSide> outline;
};

std::vector<Patch> patches_of(std::vector<Piece> pieces);

/// Whether two parts of it overlap or touch on the ground, at heights that are more than a step apart.
bool lies_over_itself(const Patch& patch, std::span<const Facet> facets, float step_height, Effort& effort);

}  // namespace npc::nav
