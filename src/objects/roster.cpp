#include "objects/roster.hpp"

#include "base/grow.hpp"

#include <npc/limits.hpp>

#include <utility>

namespace npc::objects {

bool Roster::is_full() const {
  static_assert(limits::agents <= 1U << slot_bits);
  return free_.empty() && entries_.size() >= limits::agents;
}

crowd::Slot Roster::add(std::uint64_t user_data) {
  crowd::Slot slot = slots();
  if (free_.empty()) {
    base::grow_to(slot + 1, entries_);
  } else {
    slot = free_.back();
    free_.pop_back();
  }
  entries_[slot] = {user_data, spawned_++, entries_[slot].generation + 1, true};
  ++population_;
  return slot;
}

void Roster::remove(crowd::Slot slot) {
  entries_[slot].alive = false;
  --population_;
  // A slot whose generations are used up is retired, so that no id ever comes round again.
  if (entries_[slot].generation < last_generation) free_.push_back(slot);
}

bool Roster::recount() {
  if (entries_.size() > std::size_t{1} << slot_bits) return false;
  population_ = 0;
  std::size_t retired = 0;
  for (const Entry& entry : entries_) {
    if (entry.generation == 0 || entry.generation > last_generation || entry.born >= spawned_) return false;
    population_ += entry.alive ? 1 : 0;
    retired += !entry.alive && entry.generation == last_generation ? 1 : 0;
  }
  // Each free slot is marked as alive for a moment, to find any that is listed twice.
  for (const crowd::Slot slot : free_) {
    if (slot >= slots() || entries_[slot].generation == last_generation || std::exchange(entries_[slot].alive, true))
      return false;
  }
  for (const crowd::Slot slot : free_) entries_[slot].alive = false;
  return population_ + retired + free_.size() == entries_.size();
}

const char* Roster::fault_of(AgentId id) const {
  if (!id) return "is null";
  return id.value >> tag_shift == tag_ ? "names something that has been removed" : "belongs to another world";
}

}  // namespace npc::objects
