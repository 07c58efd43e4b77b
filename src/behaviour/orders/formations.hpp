// The places of a formation, and how walls narrow it.
#pragma once

#include "behaviour/runtime/task_context.hpp"

namespace npc::behaviour {

/// From the leader, who heads along x. `count` is of the followers.
Vec place_in_formation(const FormUp& order, std::uint32_t rank, std::uint32_t count);

/// The same as the walls allow it, for a leader at this place and with this heading, and on the ground's own axes. A
/// place that has no room, or soon will have none, moves in and back towards a single file.
Vec narrowed_place(TaskContext self, Slot leader, nav::Place middle, Vec heading, Vec wanted, std::uint32_t rank);

}  // namespace npc::behaviour
