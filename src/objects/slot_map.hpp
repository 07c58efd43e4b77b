#pragma once

#include "base/heap.hpp"
#include "base/vectors.hpp"

#include <cstdint>
#include <utility>

namespace npc::objects {

/// What some agents have, by slot. It remembers where it has found each entry, since looking one up among thousands
/// takes a dozen cache misses, and sight looks up hundreds for each watcher.
template <class T>
class SlotMap {
 public:
  using Map = base::SortedMap<std::uint32_t, T>;

  SlotMap() = default;
  SlotMap(const SlotMap& other) : map_(other.map_) {}
  SlotMap(SlotMap&& other) noexcept = default;
  SlotMap& operator=(const SlotMap& other) {
    if (this != &other) stored() = other.map_;
    return *this;
  }
  SlotMap& operator=(SlotMap&& other) noexcept = default;
  ~SlotMap() = default;

  /// Null if that slot has none.
  [[nodiscard]] const T* find(std::uint32_t slot) const {
    if (slot < known_.size() && known_[slot] != nullptr) return known_[slot];
    const auto entry = map_.find(slot);
    if (entry == map_.end()) return nullptr;
    // A few are found quickly enough.
    constexpr std::size_t few = 32;
    if (map_.size() <= few) return &entry->second;
    if (slot >= known_.size()) base::grow_to(std::size_t{map_.rbegin()->first} + 1, known_);
    return known_[slot] = &entry->second;
  }
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the entries are its own.
  [[nodiscard]] T* find(std::uint32_t slot) { return const_cast<T*>(std::as_const(*this).find(slot)); }
  T& operator[](std::uint32_t slot) {
    T* known = find(slot);
    return known != nullptr ? *known : map_[slot];
  }
  void erase(std::uint32_t slot) {
    if (slot < known_.size()) known_[slot] = nullptr;
    map_.erase(slot);
  }

  [[nodiscard]] bool empty() const { return map_.empty(); }
  [[nodiscard]] auto begin() const { return map_.begin(); }
  [[nodiscard]] auto end() const { return map_.end(); }
  [[nodiscard]] auto lower_bound(std::uint32_t slot) { return map_.lower_bound(slot); }

  /// For snapshots.
  Map& stored() {
    known_.clear();
    return map_;
  }

 private:
  Map map_;
  mutable base::Vector<const T*> known_;
};

}  // namespace npc::objects
