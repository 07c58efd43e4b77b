// When each agent's conditions have to be judged again: at a step that was worked out, or when what they read changes.
#pragma once

#include "base/heap.hpp"
#include "base/random.hpp"
#include "crowd/body.hpp"

#include <string_view>
#include <tuple>

namespace npc::objects {

inline constexpr crowd::Step never = UINT64_MAX;

/// A set of things that can change, as a Bloom filter. Names that share a bit only cause a needless judgement.
using Topics = std::uint64_t;

namespace topic {
inline constexpr Topics clock = 1;       ///< It has been set.
inline constexpr Topics belongings = 2;  ///< An agent's inventory, tags, name, faction or spot.
inline constexpr Topics sightings = 4;

/// Of the facts, or of the spots, with a name.
constexpr Topics named(std::string_view name) {
  constexpr unsigned fixed = 3;
  std::uint64_t hash = 0;
  for (const char letter : name) hash = hash * 257 + static_cast<unsigned char>(letter);
  return Topics{1} << (fixed + base::scrambled(hash) % (64 - fixed));
}
}  // namespace topic

/// For how long a judgement stands.
struct Outlook {
  crowd::Step until = never;
  Topics reads = 0;
};

class Wakeups {
 public:
  /// Besides what the agent already waits for.
  void add(crowd::Slot slot, Outlook outlook) {
    if (outlook.until == never && outlook.reads == 0) return;
    if (slot >= at_.size()) {
      at_.resize(slot + 1, never);
      reads_.resize(slot + 1);
    }
    reads_[slot] |= outlook.reads;
    at_[slot] = std::min(at_[slot], outlook.until);
    soonest_ = std::min(soonest_, outlook.until);
  }
  void clear(crowd::Slot slot) {
    if (slot >= at_.size()) return;
    at_[slot] = never;
    reads_[slot] = 0;
  }
  void note_change(crowd::Slot slot, Topics topics) {
    if (slot < at_.size() && (reads_[slot] & topics) != 0) add(slot, {.until = 0});
  }
  void note_change_for_all(Topics topics) { changed_ |= topics; }

  /// No agent is due before this step.
  [[nodiscard]] crowd::Step soonest() const { return changed_ != 0 ? 0 : soonest_; }
  [[nodiscard]] bool is_due(crowd::Slot slot, crowd::Step now) const { return slot < at_.size() && at_[slot] <= now; }
  /// Replaces `due` with those whose time has come. Each stays due until it is cleared.
  void list_due(crowd::Step now, base::Vector<crowd::Slot>& due) {
    due.clear();
    if (const Topics changed = std::exchange(changed_, 0); changed != 0) {
      for (crowd::Slot slot = 0; slot < at_.size(); ++slot) note_change(slot, changed);
    }
    if (soonest_ > now) return;
    crowd::Step soonest = never;
    for (crowd::Slot slot = 0; slot < at_.size(); ++slot) {
      if (at_[slot] <= now) due.push_back(slot);
      soonest = std::min(soonest, at_[slot]);
    }
    soonest_ = soonest;
  }

  /// What a snapshot holds.
  auto stored() { return std::tie(at_, reads_, changed_, soonest_); }
  [[nodiscard]] bool is_sound(std::size_t slots) const { return at_.size() == reads_.size() && at_.size() <= slots; }

 private:
  base::Vector<crowd::Step> at_;  // it ends after the last who has ever waited
  base::Vector<Topics> reads_;
  Topics changed_ = 0;
  crowd::Step soonest_ = never;  // or earlier
};

}  // namespace npc::objects
