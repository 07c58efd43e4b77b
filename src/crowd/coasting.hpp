// Most walkers are far from any turn, goal or queue, and would choose the same velocity in every step. Such a body
// coasts: it keeps the intent and heading in its signal until it next looks round, and reads neither its trip nor its
// route. Its moves are limited by bodies and walls as ever. Whatever changes its course has to call `stop_coasting`,
// as `wake` does.
#pragma once

#include "crowd/crowd.hpp"
#include "crowd/route.hpp"

namespace npc::crowd {

inline void stop_coasting(Crowd& crowd, Slot slot) { crowd.coasting.set(slot, false); }

/// For a body that has set this course and its wish. If it has looked round in this step, `spare_looks` is how many of
/// its next turns to do so it could safely let pass.
void try_to_coast(Crowd& crowd, Worker& worker, Slot slot, const Course& course, Vec intent,
                  std::optional<std::uint8_t> spare_looks);

}  // namespace npc::crowd
