// Sorted vectors as sets.
#pragma once

#include <algorithm>
#include <vector>

namespace npc::base {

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
