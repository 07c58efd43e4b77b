#pragma once

#include <cstddef>

namespace npc::base {

/// An array grows a little at a time, where doubling would leave up to half unused. A large one grows less often, as
/// moving it means mapping new pages.
template <class Array>
void reserve(std::size_t count, Array& array) {
  constexpr std::size_t large = 32'768;
  if (count > array.capacity()) array.reserve(count + count / (count < large ? 32 : 8) + 8);
}

/// Gives each array this many elements.
template <class... Array>
void grow_to(std::size_t count, Array&... arrays) {
  ((reserve(count, arrays), arrays.resize(count)), ...);
}

}  // namespace npc::base
