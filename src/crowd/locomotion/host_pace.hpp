// The steady velocity of a body that the game moves.
//
// The game moves it by frames, and those fall unevenly on the steps: at 90 frames a second, 60 steps see one frame's
// move and two by turns. Speeds that differ by no more than that could explain are averaged. Any other is believed at
// once. Only steps are counted, never the frames' seconds, so the same calls before the same steps give the same
// result.
#pragma once

#include "crowd/body.hpp"

namespace npc::crowd {

/// A body that the game moves coasts only while that is at most this many times as fast as it was asked to.
inline constexpr double most_host_haste = 1.3;

struct HostPace {
  PackedVec direction;   ///< Of its latest move.
  float speed = 0;       ///< Metres per second.
  float surplus = 0;     ///< Metres by which it has lately gone further than `speed` would have it.
  float age = 0;         ///< Seconds over which `speed` is the mean.
  float interval = 0;    ///< Seconds. The longest of late between two moves.
  float pause = 0;       ///< Seconds of frames with no move, since the latest.
  float last_pause = 0;  ///< The same before the latest.

  /// Takes in a frame whose steps last this long.
  void add_frame(Vec moved, double seconds, double step_seconds);
};

}  // namespace npc::crowd
