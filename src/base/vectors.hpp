// Growing vectors with little waste, and sorted vectors as sets.
#pragma once

#include <algorithm>
#include <vector>

namespace npc::base {

/// Reserves with a small margin, since doubling leaves up to half of an array unused. A large array gets a wider
/// margin, because moving it means mapping new pages.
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

template <class T, class Allocator>
void sort_unique(std::vector<T, Allocator>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

template <class Values, class T>
bool sorted_has(const Values& values, const T& value) {
  return std::binary_search(values.begin(), values.end(), value);
}

template <class T, class Allocator>
void sorted_insert(std::vector<T, Allocator>& values, const T& value) {
  const auto at = std::lower_bound(values.begin(), values.end(), value);
  if (at == values.end() || *at != value) values.insert(at, value);
}

}  // namespace npc::base
