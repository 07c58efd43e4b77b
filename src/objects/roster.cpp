#include "objects/roster.hpp"

#include "base/grow.hpp"

#include <npc/limits.hpp>

namespace npc::objects {

bool Roster::is_full() const {
  static_assert(limits::agents <= 1U << slot_bits);
  return free_.empty() && entries_.size() >= limits::agents;
}

crowd::Slot Roster::add(std::uint64_t user_data) {
  crowd::Slot slot = slots();
  if (free_.empty()) {
    base::grow_by_one(entries_);
  } else {
    slot = free_.back();
    free_.pop_back();
  }
  entries_[slot] = {user_data, spawned_++, entries_[slot].generation + 1, true};
  ++population_;
  return slot;
}

void Roster::remove(crowd::Slot slot) {
  constexpr std::uint32_t last_generation = (1U << (tag_shift - slot_bits)) - 1;
  entries_[slot].alive = false;
  --population_;
  // A slot whose generations are used up is retired, so that no id ever comes round again.
  if (entries_[slot].generation < last_generation) free_.push_back(slot);
}

const char* Roster::fault_of(AgentId id) const {
  if (!id) return "is null";
  return id.value >> tag_shift == tag_ ? "names something that has been removed" : "belongs to another world";
}

}  // namespace npc::objects
