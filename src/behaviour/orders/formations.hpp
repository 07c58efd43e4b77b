// The places of a formation, and how walls narrow it.
#pragma once

#include "behaviour/runtime/task_context.hpp"

namespace npc::behaviour {

/// From the leader, who heads along x. `count` is of the followers.
Vec place_in_formation(const FormUp& order, std::uint32_t rank, std::uint32_t count);

/// The same as the walls allow it, for a leader at this place and with this heading, and on the ground's own axes. A
/// place that has no room, or soon will have none, moves in and back towards a single file.
Vec narrowed_place(TaskContext self, Slot leader, nav::Place middle, Vec heading, Vec wanted, std::uint32_t rank);

/// Whether the walls beside a leader leave the agent no room to pass it.
bool is_too_narrow_to_pass(TaskContext self, Slot leader, nav::Place middle, Vec heading);

/// For one that is in front of its leader there: a place in a file that goes on ahead.
Vec place_ahead(TaskContext self, AgentId leader, nav::Place middle, Vec heading);

}  // namespace npc::behaviour
