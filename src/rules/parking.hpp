// A million sprites that wander in lines would spend their time waiting for memory: each has ten records to bring in at
// a turn, and one in every step. So one that nothing in the world looks at is parked. It is taken out of the step, its
// records go stale, and one line of memory holds its leg and all that it takes to pick the next.
//
// Parking never shows. Unparking leaves the records exactly as if the agent had been stepped, and comes before
// anything reads or changes them. No snapshot knows of it.
#pragma once

#include "base/bits.hpp"
#include "base/random.hpp"
#include "crowd/striding.hpp"

namespace npc::rules {

struct Cast;

class Parking {
 public:
  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] bool has(crowd::Slot slot) const { return size_ > 0 && slot < bays_.size() && parked_[slot]; }
  /// Whether it has every slot of a word.
  [[nodiscard]] bool has_all_of(std::uint32_t word) const { return word < parked_.words() && ~parked_.word(word) == 0; }

  /// Whether no part of the step reads where agents are, but for the orders that aim at them.
  static bool is_allowed(const Cast& cast);
  /// Call in a step, after the agent's rule has decided, if it `is_allowed`.
  void try_to_park(Cast& cast, crowd::Slot slot);
  /// Call before the other rules decide. Those who need more than a new leg are left to them. Returns how many turned.
  std::uint32_t take_turns(Cast& cast);

  // These are for between steps.
  void unpark(Cast& cast, crowd::Slot slot) {
    if (has(slot)) unpark_after(cast, slot, true);
  }
  void unpark_all(Cast& cast);
  /// Brings a copy of a parked agent's body up to date.
  void pose(const crowd::Crowd& crowd, crowd::Slot slot, crowd::Body& body) const;

 private:
  struct alignas(64) Bay {
    base::Vec from;
    base::Vec home;
    base::Random random;
    base::PackedVec velocity;
    float radius = 0;
    float longest_leg = 0;
    std::uint32_t began = 0;  // the low half of the step
    std::uint32_t count = 0;

    [[nodiscard]] crowd::Strides strides() const { return {from, velocity, count}; }
    [[nodiscard]] std::uint32_t steps_before(crowd::Step now) const { return static_cast<std::uint32_t>(now) - began; }
  };
  static_assert(sizeof(Bay) == 64);

  void begin_leg(crowd::Slot slot, const crowd::Strides& strides, crowd::Step now);
  bool turn(const crowd::Crowd& crowd, crowd::Slot slot);
  void unpark_after(Cast& cast, crowd::Slot slot, bool has_moved_in_this_step);

  base::Vector<Bay> bays_;
  base::Vector<std::uint8_t> due_;  // the lowest byte of the step of each one's next turn, which is quick to search
  base::Bits parked_;
  std::uint32_t size_ = 0;
};

}  // namespace npc::rules
