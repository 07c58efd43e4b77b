// Agents who act together round another: a formation round its leader, and a pack round its quarry.
#pragma once

#include "objects/slot_map.hpp"
#include "objects/wakeups.hpp"

#include <npc/ids.hpp>

namespace npc::objects {

struct FormationMember {
  AgentId centre;
  std::uint32_t rank = 0;           ///< Which place is its own. A formation's ranks have no gaps.
  std::uint64_t awaited_until = 0;  ///< The step up to which its leader waits for it.
};

struct PackMember {
  enum class Ring : std::uint8_t { Neither, Striking, Waiting };

  AgentId centre;
  Ring ring = Ring::Neither;
  std::uint64_t waits_since = never;  ///< For its turn to strike.
  std::uint64_t turn_ends = 0;
};

/// An agent is in one squad of a kind at most.
template <class Member>
class Squads {
 public:
  [[nodiscard]] bool empty() const { return members_.empty(); }
  /// Null if it is in none.
  [[nodiscard]] Member* find(std::uint32_t slot) { return members_.find(slot); }

  /// It leaves any other first.
  Member& join(std::uint32_t slot, AgentId centre) {
    if (Member* known = find(slot); known != nullptr && known->centre == centre) return *known;
    leave(slot);
    by_centre_.emplace(centre.value, slot);
    return members_[slot] = {.centre = centre};
  }

  void leave(std::uint32_t slot) {
    if (const Member* known = find(slot)) by_centre_.erase({known->centre.value, slot});
    members_.erase(slot);
  }

  /// Calls `visit(slot, member)`, by rising slot. It must not make anybody join or leave.
  template <class Visit>
  void for_each_round(AgentId centre, Visit visit) {
    for (auto entry = by_centre_.lower_bound({centre.value, 0});
         entry != by_centre_.end() && entry->first == centre.value; ++entry)
      visit(entry->second, members_[entry->second]);
  }

  [[nodiscard]] auto begin() const { return members_.begin(); }
  [[nodiscard]] auto end() const { return members_.end(); }

  /// What a snapshot holds. Call `index` after reading it.
  auto& stored() { return members_.stored(); }
  void index() {
    by_centre_.clear();
    for (const auto& [slot, member] : members_) by_centre_.emplace(member.centre.value, slot);
  }

 private:
  SlotMap<Member> members_;
  base::SortedSet<std::pair<std::uint64_t, std::uint32_t>> by_centre_;
};

}  // namespace npc::objects
