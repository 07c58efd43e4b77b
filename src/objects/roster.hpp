// Which id has which slot.
#pragma once

#include "base/heap.hpp"
#include "crowd/body.hpp"

#include <npc/ids.hpp>

#include <optional>
#include <tuple>

namespace npc::objects {

class Roster {
 public:
  struct Entry {
    std::uint64_t user_data = 0;
    std::uint64_t born = 0;  ///< How many were spawned before it.
    std::uint32_t generation = 0;
    bool alive = false;
    bool ever_targeted = false;  ///< Spares most removals a search for orders that name them.
    bool is_aimed_at = false;    ///< Some order may name it, so it is never parked. That never shows.
  };

  explicit Roster(std::uint16_t tag) : tag_(tag) {}

  [[nodiscard]] bool is_full() const;
  /// A free slot, or the next after the last.
  crowd::Slot add(std::uint64_t user_data);
  [[nodiscard]] crowd::Slot next_slot() const { return free_.empty() ? slots() : free_.back(); }
  void remove(crowd::Slot slot);

  [[nodiscard]] AgentId id_of(crowd::Slot slot) const {
    return {std::uint64_t{tag_} << tag_shift | std::uint64_t{entries_[slot].generation} << slot_bits | slot};
  }
  [[nodiscard]] std::optional<crowd::Slot> slot_of(AgentId id) const {
    const auto slot = static_cast<crowd::Slot>(id.value & ((1U << slot_bits) - 1));
    if (slot >= entries_.size() || !entries_[slot].alive || id_of(slot) != id) return std::nullopt;
    return slot;
  }
  /// Why `slot_of` found nothing.
  [[nodiscard]] const char* fault_of(AgentId id) const;
  /// The part of an id that is the same in every run.
  static std::uint64_t without_tag(AgentId id) { return id.value & ((std::uint64_t{1} << tag_shift) - 1); }

  [[nodiscard]] const Entry& operator[](crowd::Slot slot) const { return entries_[slot]; }
  [[nodiscard]] Entry& operator[](crowd::Slot slot) { return entries_[slot]; }
  [[nodiscard]] crowd::Slot slots() const { return static_cast<crowd::Slot>(entries_.size()); }
  [[nodiscard]] std::size_t population() const { return population_; }
  [[nodiscard]] std::uint64_t spawned() const { return spawned_; }
  [[nodiscard]] std::uint16_t tag() const { return tag_; }

  /// What a snapshot holds.
  auto stored() { return std::tie(spawned_, entries_, free_); }
  /// Call after filling that in. False if it makes no sense.
  [[nodiscard]] bool recount();

 private:
  // An id is the world's tag, a generation and a slot.
  static constexpr unsigned slot_bits = 22;
  static constexpr unsigned tag_shift = 48;
  static constexpr std::uint32_t last_generation = (1U << (tag_shift - slot_bits)) - 1;

  base::Vector<Entry> entries_;
  base::Vector<crowd::Slot> free_;
  std::size_t population_ = 0;
  std::uint64_t spawned_ = 0;
  std::uint16_t tag_;
};

}  // namespace npc::objects
