// Routes for bodies with a turning circle. Each bend becomes that circle, moved into the corner until the two touch, so
// the route swings out before the corner and after it:
//
//         . - - .
//       '   +-----        a bend for which the walls leave no such room stays as it is
//      :    |#####
//      :    |#####
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

/// `bends` includes both ends. False if none of them can be widened, and then `widened` is of no use.
bool widen_bends(Crowd& crowd, Slot slot, nav::TriangleId start, std::span<const nav::Bend> bends,
                 base::Vector<nav::Bend>& widened);

}  // namespace npc::crowd
