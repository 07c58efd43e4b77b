#pragma once

#include <vector>

namespace npc::base {

/// Appends a default element to each array. They grow by a quarter, where doubling would leave up to half unused.
template <class... T>
void grow_by_one(std::vector<T>&... arrays) {
  const auto grow = [](auto& array) {
    if (array.size() == array.capacity()) array.reserve(array.size() + array.size() / 4 + 8);
    array.emplace_back();
  };
  (grow(arrays), ...);
}

}  // namespace npc::base
