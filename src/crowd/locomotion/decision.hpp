// One body's decision for one step.
//
// Many bodies decide at once, on any threads. So a decision writes only what no other body reads meanwhile: its own
// avoidance state, local boundary, facing, next velocity and coasting flags. Its `NeighbourView` changes when it moves,
// and anything else is left as `DeferredWork`.
#pragma once

#include "crowd/avoidance/neighbour_scan.hpp"
#include "crowd/planning/route.hpp"

#include <optional>

namespace npc::crowd {

/// Decides for the movers in these words of slots. It appends their moves to the worker's, and fills in those words of
/// `Crowd::decided` and `Crowd::scanners`. See decision_pipeline.cpp.
void decide_moves(Crowd& crowd, Worker& worker, std::uint32_t first_word, std::uint32_t end_word);

/// Steering, avoidance and collision for one body. `candidates` is null unless the body scans in this step.
Move decide(Crowd& crowd, Worker& worker, Slot slot, bool scan_due, const ScanCandidates* candidates);

/// For a coasting body near a wall or another body. Returns its limited move, or nothing if it can coast on unchanged.
std::optional<Move> coast_with_limits(Crowd& crowd, Worker& worker, Slot slot);

// Most walkers are far from any turn, goal or queue, and would choose the same velocity in every step. Such a body
// coasts: it keeps the intent and heading of its `NeighbourView` until its next scan, and reads neither its trip nor
// its route. Bodies and walls still limit its moves. `change_course` ends coasting.

/// Starts the body coasting if its course can hold until its next scan. Call after setting its next velocity. If its
/// scan was due in this step, `skippable_scans` is how many of the following ones it could safely skip.
void try_to_coast(Crowd& crowd, Worker& worker, Slot slot, const Course& course, Vec intent,
                  std::optional<std::uint8_t> skippable_scans);

}  // namespace npc::crowd
