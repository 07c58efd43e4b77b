#pragma once

#include <cstddef>

namespace npc::base {

/// Gives each array this many elements. They grow by an eighth, where doubling would leave up to half unused.
template <class... Array>
void grow_to(std::size_t count, Array&... arrays) {
  const auto grow = [count](auto& array) {
    if (count > array.capacity()) array.reserve(count + count / 8 + 8);
    array.resize(count);
  };
  (grow(arrays), ...);
}

}  // namespace npc::base
