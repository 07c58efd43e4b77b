#pragma once

#include "base/heap.hpp"

#include <bit>
#include <cstdint>

namespace npc::base {

/// A binary min-heap, ordered by cost and then by tag. Each entry is packed into one integer, so that choosing between
/// two takes no branch.
class PriorityQueue {
 public:
  struct Entry {
    float cost = 0;  ///< Not negative.
    std::uint32_t tag = 0;
  };

  [[nodiscard]] bool empty() const { return keys_.empty(); }
  void clear() { keys_.clear(); }

  void push(Entry entry) {
    keys_.emplace_back();
    raise(keys_.size() - 1, key_of(entry));
  }

  /// As `push` and then `pop`, but free if the entry is the least.
  Entry push_and_pop(Entry entry) {
    const std::uint64_t key = key_of(entry);
    if (keys_.empty() || key <= keys_.front()) return entry;
    keys_.push_back(key);
    return pop();
  }

  Entry pop() {
    const std::uint64_t first = keys_.front();
    const std::size_t last = keys_.size() - 1;
    // Bottom-up deletion: the gap sinks all the way, since the last key nearly always belongs near the bottom.
    std::size_t gap = 0;
    for (std::size_t child = 1; child < last; child = 2 * gap + 1) {
      child += keys_[child + 1] < keys_[child] ? 1U : 0U;
      keys_[gap] = keys_[child];
      gap = child;
    }
    raise(gap, keys_[last]);
    keys_.pop_back();
    return {std::bit_cast<float>(static_cast<std::uint32_t>(first >> 32U)), static_cast<std::uint32_t>(first)};
  }

 private:
  static std::uint64_t key_of(Entry entry) {
    return std::uint64_t{std::bit_cast<std::uint32_t>(entry.cost)} << 32U | entry.tag;
  }

  void raise(std::size_t gap, std::uint64_t key) {
    for (; gap > 0 && key < keys_[(gap - 1) / 2]; gap = (gap - 1) / 2) keys_[gap] = keys_[(gap - 1) / 2];
    keys_[gap] = key;
  }

  Vector<std::uint64_t> keys_;
};

}  // namespace npc::base
