#include "world/seen_motion.hpp"

#include <utility>

namespace npc::world {

void SeenMotion::add(crowd::Slot slot, base::Vec by) {
  if (slot >= entries_.size()) entries_.resize(std::size_t{slot} + 1);
  entries_[slot].moved += by;
  if (!std::exchange(entries_[slot].listed, true)) moving_.push_back(slot);
}

void SeenMotion::forget(crowd::Slot slot) {
  if (slot < entries_.size()) entries_[slot].moved = entries_[slot].velocity = {};
}

void SeenMotion::close_frame(double seconds) {
  for (const crowd::Slot slot : moving_) {
    Entry& entry = entries_[slot];
    entry.velocity = std::exchange(entry.moved, {}) / seconds;
    entry.listed = !is_zero(entry.velocity);
  }
  std::erase_if(moving_, [this](crowd::Slot slot) { return !entries_[slot].listed; });
}

}  // namespace npc::world
