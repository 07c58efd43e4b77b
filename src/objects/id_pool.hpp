// The ids and names of one kind of thing, and the slot that each has in the arrays.
#pragma once

#include "base/heap.hpp"
#include "crowd/body.hpp"
#include "schema/spec.hpp"

#include <npc/ids.hpp>

#include <optional>
#include <string>
#include <tuple>

namespace npc::objects {

class IdPool {
 public:
  struct Entry {
    std::uint64_t user_data = 0;
    std::uint64_t born = 0;  ///< How many were added before it.
    std::uint32_t generation = 0;
    bool alive = false;
    bool ever_targeted = false;  ///< Spares most removals a search for orders that name them.
    bool is_guest = false;
  };
  /// What an agent keeps when it comes from another world of its realm.
  struct Guest {
    AgentId id;
    std::uint64_t luck = 0;  ///< For `chance`.
  };
  struct Stored {
    std::uint64_t added = 0;
    base::Vector<Entry> entries;
    base::Vector<crowd::Slot> free;
    base::SortedMap<crowd::Slot, Guest> guests;  ///< Each stays until its slot is used again.
  };

  explicit IdPool(std::uint16_t tag) : tag_(tag) {}

  [[nodiscard]] bool is_full() const;
  /// Takes a free slot, or the next after the last. `salt` is a hash of the call, and goes into the id. So after a
  /// restore the same call gives the same id again, and another call does not give an id that the game still holds.
  crowd::Slot add(std::uint64_t salt);
  [[nodiscard]] crowd::Slot next_slot() const { return stored_.free.empty() ? slots() : stored_.free.back(); }
  /// For the slot that has just been added, which is then known by the guest's id.
  void admit(crowd::Slot slot, const Guest& guest);
  /// Call `rename` first if it has a name.
  void remove(crowd::Slot slot);

  /// Those that are here now.
  [[nodiscard]] const base::SortedMap<AgentId, crowd::Slot>& guests() const { return guest_slots_; }
  [[nodiscard]] const Guest& guest_in(crowd::Slot slot) const { return stored_.guests.find(slot)->second; }
  [[nodiscard]] AgentId id_of(crowd::Slot slot) const {
    if ((*this)[slot].is_guest) return guest_in(slot).id;
    return {std::uint64_t{tag_} << schema::tag_shift | std::uint64_t{(*this)[slot].generation} << schema::slot_bits |
            slot};
  }
  [[nodiscard]] std::optional<crowd::Slot> slot_of(AgentId id) const {
    const auto slot = static_cast<crowd::Slot>(id.value & schema::slot_mask);
    if (contains(slot) && id_of(slot) == id) return slot;
    const auto guest = guest_slots_.find(id);
    return guest != guest_slots_.end() ? std::optional(guest->second) : std::nullopt;
  }
  /// Why `slot_of` found nothing.
  [[nodiscard]] const char* fault_of(AgentId id) const;

  /// The thing keeps its own name. This only keeps the index from names to slots in step with it.
  void rename(crowd::Slot slot, const std::string& old_name, std::string_view name);
  /// Oldest first.
  template <class Visit>
  void for_each_named(const std::string& name, Visit visit) const {
    for (auto at = by_name_.lower_bound({name, 0, 0}); at != by_name_.end() && std::get<0>(*at) == name; ++at)
      visit(std::get<2>(*at));
  }

  [[nodiscard]] const Entry& operator[](crowd::Slot slot) const { return stored_.entries[slot]; }
  [[nodiscard]] Entry& operator[](crowd::Slot slot) { return stored_.entries[slot]; }
  [[nodiscard]] bool contains(crowd::Slot slot) const { return slot < slots() && (*this)[slot].alive; }
  template <class Visit>
  void for_each(Visit visit) const {
    for (crowd::Slot slot = 0; slot < slots(); ++slot) {
      if ((*this)[slot].alive) visit(slot);
    }
  }
  [[nodiscard]] crowd::Slot slots() const { return static_cast<crowd::Slot>(stored_.entries.size()); }
  [[nodiscard]] std::size_t population() const { return population_; }
  [[nodiscard]] std::uint64_t spawned() const { return stored_.added; }
  [[nodiscard]] std::uint16_t tag() const { return tag_; }

  /// What a snapshot holds.
  Stored& stored() { return stored_; }
  /// Call after filling that in. False if it makes no sense.
  [[nodiscard]] bool recount();

 private:
  Stored stored_;
  base::SortedSet<std::tuple<std::string, std::uint64_t, crowd::Slot>> by_name_;  // with `Entry::born`
  base::SortedMap<AgentId, crowd::Slot> guest_slots_;
  std::size_t population_ = 0;
  std::uint16_t tag_;
};

}  // namespace npc::objects
