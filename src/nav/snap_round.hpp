// Snap rounding (Hobby, "Practical segment intersection with finite precision output").
#pragma once

#include "nav/effort.hpp"
#include "nav/outlines.hpp"

#include <cstddef>
#include <vector>

namespace npc::nav {

/// Splits strokes so that they meet only at lattice points. None moves by as much as one lattice step.
/// False, with the strokes unchanged, if that takes more than `most_points` ends and crossings, or too much effort.
[[nodiscard]] bool snap_round(std::vector<Stroke>& strokes, std::size_t most_points, Effort& effort);

}  // namespace npc::nav
