#pragma once

#include "base/float_mode.hpp"
#include "base/heap.hpp"

namespace npc::base {

/// Sets the thread's float mode and heap for one call. Pass the world's heap going in, and none calling out to the
/// game.
struct Call {
  explicit Call(Heap* heap = nullptr) : memory(heap) {}

  StandardFloatMode float_mode;
  HeapScope memory;
};

}  // namespace npc::base
