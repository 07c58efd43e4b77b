#include "objects/id_pool.hpp"

#include "base/vectors.hpp"

#include <npc/limits.hpp>

namespace npc::objects {
namespace {

using schema::last_generation;

// A slot's generation only rises, so no id comes round again. It rises by a stride that depends on the call, up to
// these. Longer strides tell more calls apart, and use a slot up sooner: these leave it about 1,800 uses.
constexpr std::uint32_t longest_first_stride = 1U << 24U;
constexpr std::uint32_t longest_stride = 1U << 16U;

bool is_used_up(const IdPool::Entry& entry) { return last_generation - entry.generation < longest_stride; }

}  // namespace

bool IdPool::is_full() const {
  static_assert(limits::agents <= schema::slot_mask);
  return stored_.free.empty() && slots() >= limits::agents;
}

crowd::Slot IdPool::add(std::uint64_t salt) {
  const crowd::Slot slot = next_slot();
  if (stored_.free.empty()) {
    base::grow_to(slot + 1, stored_.entries);
  } else {
    stored_.free.pop_back();
  }
  if ((*this)[slot].is_guest) stored_.guests.erase(slot);
  const std::uint32_t before = (*this)[slot].generation;
  const std::uint32_t longest = before == 0 ? longest_first_stride : std::min(longest_stride, last_generation - before);
  (*this)[slot] = {0, stored_.added++, before + 1 + static_cast<std::uint32_t>(salt % longest), true};
  ++population_;
  return slot;
}

void IdPool::admit(crowd::Slot slot, const Guest& guest) {
  (*this)[slot].is_guest = true;
  stored_.guests[slot] = guest;
  guest_slots_[guest.id] = slot;
}

void IdPool::remove(crowd::Slot slot) {
  if ((*this)[slot].is_guest) guest_slots_.erase(id_of(slot));
  (*this)[slot].alive = false;
  --population_;
  if (!is_used_up((*this)[slot])) stored_.free.push_back(slot);
}

void IdPool::rename(crowd::Slot slot, const std::string& old_name, std::string_view name) {
  if (!old_name.empty()) by_name_.erase({old_name, (*this)[slot].born, slot});
  if (!name.empty()) by_name_.emplace(name, (*this)[slot].born, slot);
}

bool IdPool::recount() {
  if (stored_.entries.size() > schema::slot_mask) return false;
  std::vector<bool> is_free(slots());
  for (const crowd::Slot slot : stored_.free) {
    if (slot >= slots() || is_free[slot] || contains(slot) || (*this)[slot].generation == last_generation) return false;
    is_free[slot] = true;
  }
  for (crowd::Slot slot = 0; slot < slots(); ++slot) {
    const Entry& entry = (*this)[slot];
    if (entry.generation == 0 || entry.generation > last_generation || entry.born >= stored_.added) return false;
    if (!entry.alive && !is_free[slot] && !is_used_up(entry)) return false;
    population_ += entry.alive ? 1 : 0;
  }
  for (const auto& entry : stored_.guests) {
    if (entry.first >= slots()) return false;
    (*this)[entry.first].is_guest = true;
  }
  return std::ranges::all_of(stored_.guests, [&](const auto& entry) {
    const auto& [slot, guest] = entry;
    return !contains(slot) ||
           (guest.id && slot_of(guest.id).value_or(slot) == slot && guest_slots_.emplace(guest.id, slot).second);
  });
}

const char* IdPool::fault_of(AgentId id) const {
  if (!id) return "is null";
  return id.value >> schema::tag_shift == tag_ ? "names something that has been removed" : "belongs to another world";
}

}  // namespace npc::objects
