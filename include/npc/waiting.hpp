// Why an agent is not getting anywhere.
#pragma once

#include <npc/target.hpp>

#include <cstdint>

namespace npc {

/// Open: later releases add reasons.
enum class WaitReason : std::uint8_t {
  NotWaiting,
  NoOrder,      ///< It was given none, or its order has ended.
  Plan,         ///< Its route is still to be planned.
  DoorOpening,  ///< For the door that is the target.
  DoorBarred,   ///< It may not open a door on its way. That is the target, if it has walked up to it.
  Turn,         ///< For its turn at a narrow place.
  Bodies,       ///< Others are in its way. The target is the one nearest in front, if any is near.
  NoWay,        ///< The walls let it get no nearer.
  Waypoint,     ///< It pauses at a point of its patrol.
  Pause,        ///< Its order has it stand: `Wait`, `Say`, `Face`, or between the legs of a wander or a search.
  Talk,         ///< With the agent that is the target.
  CloseEnough,  ///< To the agent that it follows or chases, which is the target.
  Steering,     ///< It is the player's, and is not being steered.
  NoSpeed,      ///< The speed that its order uses is 0.
  Host,         ///< It is `moved_by_host`, and the game has not been moving it along.
  Link,         ///< For its turn at a link.
  Crossing,     ///< For the game to finish a crossing that it has taken over.
  Suspended,    ///< Until `set_suspended` lets it go on.
  Spot,         ///< It occupies the spot that is the target.
  Queue,        ///< For its turn at the spot that is the target, or at one like it.
  Meeting,      ///< For the other actors. The target is one of them, if any is on its way.
  Stragglers,   ///< For members of its formation who have fallen behind.
};

struct Waiting {
  WaitReason reason = WaitReason::NotWaiting;
  Target target{};          ///< What it waits for, where the reason says so.
  float seconds_left = -1;  ///< -1 if no end is known.

  bool operator==(const Waiting&) const = default;
};

}  // namespace npc
