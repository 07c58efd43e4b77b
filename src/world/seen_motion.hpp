// The velocity that the game is shown for its own `set_position` calls.
//
// The simulation spreads such a move over whole steps, which at 50 frames a second is by turns too fast and too slow.
// This spreads it over the time that really passed. The simulation never reads it.
#pragma once

#include "base/heap.hpp"
#include "crowd/body.hpp"

#include <tuple>

namespace npc::world {

class SeenMotion {
 public:
  struct Entry {
    base::Vec moved;
    base::Vec velocity;
    bool listed = false;
  };

  void add(crowd::Slot slot, base::Vec by);
  void forget(crowd::Slot slot);
  /// The moves since the last call took this long.
  void close_frame(double seconds);

  /// If not, its velocity is zero.
  [[nodiscard]] bool is_listed(crowd::Slot slot) const {
    return !moving_.empty() && slot < entries_.size() && entries_[slot].listed;
  }
  [[nodiscard]] base::Vec velocity(crowd::Slot slot) const {
    return slot < entries_.size() ? entries_[slot].velocity : base::Vec{};
  }

  /// What a snapshot holds.
  auto stored() { return std::tie(entries_, moving_); }

 private:
  base::Vector<Entry> entries_;
  base::Vector<crowd::Slot> moving_;
};

}  // namespace npc::world
