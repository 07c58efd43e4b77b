#pragma once

#include "base/float_mode.hpp"
#include "base/heap.hpp"

namespace npc::base {

/// Sets the thread up for a call into a world, which names its heap, or for one out to the game, which names none.
struct Call {
  explicit Call(Heap* heap = nullptr) : memory(heap) {}

  StandardFloatMode float_mode;
  HeapScope memory;
};

}  // namespace npc::base
