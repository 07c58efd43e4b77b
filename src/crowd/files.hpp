// Who walks in whose footsteps. Those who trail one leader, and those who trail them in turn, are one file.
#pragma once

#include "crowd/body.hpp"

namespace npc::crowd {

class Files {
 public:
  struct Membership {
    Slot leader = none;
    std::uint64_t ticket = 0;  ///< Of those with one leader, the lower walks in front.
  };

  /// Later than that of any member.
  [[nodiscard]] std::uint64_t next_ticket() const;
  void join(Slot slot, Membership membership);
  void leave(Slot slot);
  /// Call when a body is removed.
  void forget(Slot slot);

  [[nodiscard]] bool empty() const { return members_.empty(); }
  /// The one just in front of it, or `none` if it trails nobody.
  [[nodiscard]] Slot ahead_of(Slot slot) const { return place_of(slot).ahead; }
  [[nodiscard]] bool are_together(Slot a, Slot b) const {
    return place_of(a).head != none && place_of(a).head == place_of(b).head;
  }
  /// Whether the first is further back in the same file.
  [[nodiscard]] bool is_behind(Slot slot, Slot other) const {
    return are_together(slot, other) && place_of(slot).depth > place_of(other).depth;
  }
  /// After this, any number of threads may read it.
  void refresh() const;

  base::SortedMap<Slot, Membership>& stored() {
    is_stale_ = true;
    return members_;
  }

 private:
  struct Place {
    Slot ahead = none;
    Slot head = none;
    std::uint32_t depth = 0;
  };

  [[nodiscard]] Place place_of(Slot slot) const {
    if (is_stale_) refresh();
    return slot < places_.size() ? places_[slot] : Place{};
  }

  base::SortedMap<Slot, Membership> members_;
  mutable base::Vector<Place> places_;  // by slot
  mutable bool is_stale_ = false;
};

}  // namespace npc::crowd
