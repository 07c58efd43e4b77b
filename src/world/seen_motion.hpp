// The velocity that the game is shown for its own `set_position` calls.
//
// The simulation spreads such a move over whole steps, which at 50 frames a second is by turns too fast and too slow.
// This spreads it over the time that really passed. The simulation never reads it.
#pragma once

#include "base/heap.hpp"
#include "crowd/body.hpp"

#include <tuple>
#include <utility>

namespace npc::world {

class SeenMotion {
 public:
  struct Entry {
    base::Vec moved;
    base::Vec velocity;
    bool listed = false;
    double risen = 0;
    double rise_speed = 0;
  };

  void add(crowd::Slot slot, base::Vec by, double rise) {
    if (slot >= entries_.size()) entries_.resize(std::size_t{slot} + 1);
    entries_[slot].moved += by;
    entries_[slot].risen += rise;
    if (!std::exchange(entries_[slot].listed, true)) moving_.push_back(slot);
  }
  void forget(crowd::Slot slot) {
    if (slot < entries_.size()) entries_[slot] = {.moved = {}, .velocity = {}, .listed = entries_[slot].listed};
  }
  /// The moves since the last call took this long.
  void close_frame(double seconds) {
    for (const crowd::Slot slot : moving_) {
      Entry& entry = entries_[slot];
      entry.velocity = std::exchange(entry.moved, {}) / seconds;
      entry.rise_speed = std::exchange(entry.risen, 0) / seconds;
      entry.listed = !is_zero(entry.velocity) || entry.rise_speed != 0;
    }
    std::erase_if(moving_, [this](crowd::Slot slot) { return !entries_[slot].listed; });
  }

  /// If not, its velocity is zero.
  [[nodiscard]] bool is_listed(crowd::Slot slot) const {
    return !moving_.empty() && slot < entries_.size() && entries_[slot].listed;
  }
  [[nodiscard]] base::Vec velocity(crowd::Slot slot) const {
    return slot < entries_.size() ? entries_[slot].velocity : base::Vec{};
  }

  [[nodiscard]] double rise_speed(crowd::Slot slot) const {
    return slot < entries_.size() ? entries_[slot].rise_speed : 0;
  }

  /// What a snapshot holds.
  auto stored() { return std::tie(entries_, moving_); }

 private:
  base::Vector<Entry> entries_;
  base::Vector<crowd::Slot> moving_;
};

}  // namespace npc::world
