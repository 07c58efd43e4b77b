// Where a chaser looks for a quarry that it has lost.
#pragma once

#include "behaviour/runtime/task_context.hpp"

namespace npc::behaviour {

/// What it knows.
struct Trail {
  AgentId quarry;
  base::Location last_seen;
  Vec heading;                               ///< That the quarry had then. Zero if it stood.
  std::span<const base::Location> searched;  ///< Where the agent has looked since.
};

/// The far end of a link that the quarry was on or making for, if the agent could take that too.
std::optional<base::Location> link_taken(TaskContext self, const Trail& trail);

/// The likeliest place that nobody has searched or is bound for, of those that the quarry could have walked to and the
/// agent cannot see.
std::optional<base::Location> next_place_to_search(TaskContext self, const Trail& trail);

}  // namespace npc::behaviour
