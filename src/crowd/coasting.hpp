// Most walkers are far from any turn, goal or queue, and would choose the same velocity in every step. Such a body
// coasts: it keeps the intent and heading in its signal until it next looks round, and reads neither its trip nor its
// route. Its moves are limited by bodies and walls as ever. Whatever changes its course has to call `stop_coasting`,
// as `wake` does.
#pragma once

#include "crowd/crowd.hpp"
#include "crowd/route.hpp"

namespace npc::crowd {

/// Rules set the pace directly, so a change of pace ends a coast by itself.
inline bool is_coasting(const Body& body) { return body.coast.pace > 0 && body.coast.pace == body.pace; }

inline void stop_coasting(Body& body) { body.coast = {}; }

/// For a body that has just looked round, has set this course, and is about to move at `velocity`.
Coast coast_for(Crowd& crowd, Slot slot, const Course& course, Vec velocity);

}  // namespace npc::crowd
