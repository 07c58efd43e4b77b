// Level of detail. A body that is far from every viewer is coarse: it avoids nobody, and nobody avoids it.
//
// While it only has to walk along its route, it also sleeps, and once or twice a second makes one stride of all that it
// would have walked. Near its goal, a door or a teleport it wakes and takes ordinary steps, so whatever happens there
// needs no second mechanism.
//
// It is made whole again some way outside the viewer's range, and at a place that is clear of the others.
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

/// With nothing, every body is whole from now on. Bodies that have come into range are whole at once.
void set_viewers(Crowd& crowd, std::optional<std::span<const Viewpoint>> viewers);
/// A suspended body is coarse, and does not move at all.
void set_suspended(Crowd& crowd, Slot slot, bool suspended);
/// Makes a coarse body whole if it has to be. Call when it has been put somewhere, or handed to the game.
void review_detail(Crowd& crowd, Slot slot);
/// Call in each step in which one body is after another. Once it is near, the other takes ordinary steps, or it would
/// be caught where it no longer is.
void note_pursuit(Crowd& crowd, Slot pursuer, Slot slot);
/// For those whose turn it is: makes their strides, and changes their detail.
void take_strides(Crowd& crowd);

}  // namespace npc::crowd
