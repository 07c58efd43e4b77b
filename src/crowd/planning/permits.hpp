// Named permits, such as the key that a door asks for or the tag that a link asks for. The layer above writes them
// here when they change, so that planning never has to ask it.
#pragma once

#include "base/heap.hpp"
#include "crowd/body.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

namespace npc::crowd {

/// Which permit each barrier or link asks for, by its index, and who holds those. A permit that nothing asks for is not
/// recorded, so bodies and worlds that have no use for permits store nothing.
class Permits {
 public:
  /// An empty name asks for none. Returns whether the name is new, in which case the caller has to grant it to those
  /// who hold it.
  bool require(std::uint32_t index, std::string_view name) {
    if (const auto old = required_.extract(index); old && --uses_[old.mapped()] == 0) {
      uses_.erase(old.mapped());
      for (auto held = held_.begin(); held != held_.end();) {
        std::erase(held->second, old.mapped());
        held = held->second.empty() ? held_.erase(held) : std::next(held);
      }
    }
    return !name.empty() && ++uses_[required_[index] = name] == 1;
  }
  void grant(Slot slot, std::string_view name) {
    if (is_required(name)) held_[slot].emplace_back(name);
  }
  void revoke_all(Slot slot) { held_.erase(slot); }

  /// The permits that a body holds, of those that are asked for.
  [[nodiscard]] base::Vector<std::string> held_by(Slot slot) const {
    const auto held = held_.find(slot);
    return held != held_.end() ? held->second : base::Vector<std::string>();
  }
  [[nodiscard]] bool empty() const { return required_.empty(); }
  [[nodiscard]] bool is_required(std::string_view name) const { return uses_.contains(name); }
  [[nodiscard]] bool asks_for_one(std::uint32_t index) const { return required_.contains(index); }
  /// Whether that barrier or link asks for none, or for one of these.
  [[nodiscard]] bool is_met_by(std::span<const std::string> held, std::uint32_t index) const {
    const auto required = required_.find(index);
    return required == required_.end() || std::find(held.begin(), held.end(), required->second) != held.end();
  }
  /// False if that barrier or link asks for none.
  [[nodiscard]] bool holds(Slot slot, std::uint32_t index) const {
    const auto held = held_.find(slot);
    const auto required = required_.find(index);
    return held != held_.end() && required != required_.end() &&
           std::find(held->second.begin(), held->second.end(), required->second) != held->second.end();
  }

 private:
  base::SortedMap<std::uint32_t, std::string> required_;
  base::SortedMap<std::string, std::uint32_t, std::less<>> uses_;  // how many entries of `required_` have each name
  base::SortedMap<Slot, base::Vector<std::string>> held_;
};

}  // namespace npc::crowd
