#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace npc::bake {

class UnionFind {
 public:
  explicit UnionFind(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0U); }

  std::uint32_t find(std::uint32_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }
  void join(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t root = find(a);
    parents_[find(b)] = root;
  }

 private:
  std::vector<std::uint32_t> parents_;
};

}  // namespace npc::bake
