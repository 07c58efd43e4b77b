#include "crowd/files.hpp"

#include <tuple>

namespace npc::crowd {

std::uint64_t Files::next_ticket() const {
  std::uint64_t latest = 0;
  for (const auto& entry : members_) latest = std::max(latest, entry.second.ticket);
  return latest + 1;
}

void Files::join(Slot slot, Membership membership) {
  Membership& own = members_[slot];
  is_stale_ = is_stale_ || own.leader != membership.leader || own.ticket != membership.ticket;
  own = membership;
}

void Files::leave(Slot slot) { is_stale_ = members_.erase(slot) > 0 || is_stale_; }

void Files::forget(Slot slot) {
  const auto concerns_it = [slot](const auto& entry) { return entry.first == slot || entry.second.leader == slot; };
  is_stale_ = std::erase_if(members_, concerns_it) > 0 || is_stale_;
}

/// A file is the tree of its head's followers, walked depth first. Some who trail each other in a ring have no head.
void Files::refresh() const {
  if (!std::exchange(is_stale_, false)) return;
  places_.clear();
  base::Vector<std::tuple<Slot, std::uint64_t, Slot>> by_leader;
  for (const auto& [slot, membership] : members_) {
    by_leader.emplace_back(membership.leader, membership.ticket, slot);
    places_.resize(std::max({places_.size(), std::size_t{slot} + 1, std::size_t{membership.leader} + 1}));
    places_[slot].ahead = membership.leader;
  }
  std::sort(by_leader.begin(), by_leader.end(), std::greater());
  base::Vector<Slot> pending;
  for (const auto& entry : by_leader) {
    const Slot head = std::get<0>(entry);
    if (members_.contains(head) || places_[head].head != none) continue;
    Place next{none, head, 0};
    for (pending.assign(1, head); !pending.empty();) {
      const Slot slot = pending.back();
      pending.pop_back();
      places_[slot] = std::exchange(next, {slot, head, next.depth + 1});
      auto follower = std::partition_point(by_leader.begin(), by_leader.end(),
                                           [slot](const auto& other) { return std::get<0>(other) > slot; });
      for (; follower != by_leader.end() && std::get<0>(*follower) == slot; ++follower)
        pending.push_back(std::get<2>(*follower));
    }
  }
}

}  // namespace npc::crowd
