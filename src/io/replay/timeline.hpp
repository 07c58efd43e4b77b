// A value through time, kept as its changes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace npc::io {

template <class T>
class Timeline {
 public:
  struct Change {
    std::uint64_t step;
    T value;
  };

  /// Steps must rise. Returns whether the value is a new one.
  bool note(std::uint64_t step, T value) {
    if (!changes_.empty() && changes_.back().value == value) return false;
    changes_.push_back({step, std::move(value)});
    return true;
  }

  /// The value that held at `step` stays, as the first.
  void forget_before(std::uint64_t step) {
    const auto later = std::partition_point(changes_.begin(), changes_.end(),
                                            [step](const Change& change) { return change.step <= step; });
    if (later != changes_.begin()) changes_.erase(changes_.begin(), later - 1);
  }

  void forget_from(std::uint64_t step) {
    while (!changes_.empty() && changes_.back().step >= step) changes_.pop_back();
  }

  [[nodiscard]] const std::vector<Change>& changes() const { return changes_; }
  /// Null if there is none.
  [[nodiscard]] const T* latest() const { return changes_.empty() ? nullptr : &changes_.back().value; }

 private:
  std::vector<Change> changes_;
};

}  // namespace npc::io
