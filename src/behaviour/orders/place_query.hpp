// Judges places by the criteria of a `Reposition`. `best_place` is in commands.hpp.
#pragma once

#include "behaviour/runtime/task_context.hpp"

namespace npc::behaviour {

/// Whether a place that was chosen earlier still meets what it must.
bool still_serves(TaskContext self, const Reposition& order, const base::Location& place);

}  // namespace npc::behaviour
