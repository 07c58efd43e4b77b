// Keeping pace with a leader, for followers and chasers.
#pragma once

#include "behaviour/runtime/task_context.hpp"

namespace npc::behaviour {

/// Where an agent means to be while its leader walks on.
struct Station {
  float wanted_distance = 0;  ///< As for `catching_distance`.
  double leeway = 0;          ///< It keeps this many metres beyond that, give or take as many.
  bool is_in_file = false;    ///< It is content behind others who keep pace with the same leader.
};

/// Sets the pace for one step of a trip after a leader. While that walks on, the agent takes on its speed and does not
/// arrive. Call in every step.
void match_pace(TaskContext self, Slot leader, const Station& station, bool run);

}  // namespace npc::behaviour
