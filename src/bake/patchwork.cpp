#include "bake/patchwork.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <utility>

namespace npc::bake {
namespace {

/// Union-find.
class Groups {
 public:
  explicit Groups(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0U); }

  std::uint32_t leader_of(std::uint32_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }
  void join(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t leader = leader_of(a);
    parents_[leader_of(b)] = leader;
  }

 private:
  std::vector<std::uint32_t> parents_;
};

class SeamSewer {
 public:
  SeamSewer(Patchwork& work, const Seam& seam, Groups& same_corners)
      : work_(work), seam_(seam), same_corners_(same_corners) {}

  void sew(int climb) {
    for (std::size_t side = 0; side < 2; ++side) {
      for (const Hem& hem : seam_.sides[side]) {
        std::map<int, std::uint32_t> corners{{place_of(hem.low), hem.low}, {place_of(hem.high), hem.high}};
        for (const Hem& other : seam_.sides[1 - side]) {
          if (!meet(hem, other, climb)) continue;
          for (const std::uint32_t corner : {other.low, other.high}) {
            const int place = place_of(corner);
            if (place < place_of(hem.low) || place > place_of(hem.high)) continue;
            same_corners_.join(corners.try_emplace(place, corner).first->second, corner);
          }
        }
        insert_corners(hem, corners);
      }
    }
  }

 private:
  [[nodiscard]] int place_of(std::uint32_t corner) const { return work_.corners[corner].column[seam_.along]; }

  [[nodiscard]] bool meet(const Hem& a, const Hem& b, int climb) const {
    const int end = std::min(place_of(a.high), place_of(b.high));
    for (int place = std::max(place_of(a.low), place_of(b.low)); place < end; ++place) {
      const int here = a.heights[static_cast<std::size_t>(place - place_of(a.low))];
      const int there = b.heights[static_cast<std::size_t>(place - place_of(b.low))];
      // Two tiles may round one height differently.
      if (here >= 0 && there >= 0 && std::abs(here - there) <= climb + 1) return true;
    }
    return false;
  }

  void insert_corners(const Hem& hem, const std::map<int, std::uint32_t>& by_place) {
    std::vector<std::uint32_t> between;
    for (const auto& [place, corner] : by_place) {
      if (corner != hem.low && corner != hem.high) between.push_back(corner);
    }
    std::vector<std::uint32_t>& corners = work_.patches[hem.patch].corners;
    const auto low = std::ranges::find(corners, hem.low);
    if ((low + 1 == corners.end() ? corners.front() : low[1]) == hem.high) {
      corners.insert(low + 1, between.begin(), between.end());
    } else {
      corners.insert(low, between.rbegin(), between.rend());
    }
  }

  Patchwork& work_;
  const Seam& seam_;
  Groups& same_corners_;
};

}  // namespace

void sew_seams(Patchwork& work, const Grid& grid) {
  Groups same_corners(work.corners.size());
  for (const auto& [where, seam] : work.seams) SeamSewer(work, seam, same_corners).sew(grid.climb);
  work.seams.clear();
  for (Patch& patch : work.patches) {
    for (std::uint32_t& corner : patch.corners) corner = same_corners.leader_of(corner);
  }
}

void drop_small_islands(Patchwork& work, double least_area) {
  const auto count = static_cast<std::uint32_t>(work.patches.size());
  Groups islands(count);
  std::vector<double> areas(count);
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> unmatched;  // From an edge to its patch.
  for (std::uint32_t patch = 0; patch < count; ++patch) {
    std::uint32_t from = work.patches[patch].corners.back();
    for (const std::uint32_t to : work.patches[patch].corners) {
      const glm::dvec2 a = work.corners[from].column;
      const glm::dvec2 b = work.corners[to].column;
      areas[patch] += (a.y * b.x - a.x * b.y) / 2;
      if (const auto twin = unmatched.extract({to, from})) {
        islands.join(twin.mapped(), patch);
      } else {
        unmatched[{from, to}] = patch;
      }
      from = to;
    }
  }
  std::vector<double> island_areas(count);
  for (std::uint32_t patch = 0; patch < count; ++patch) island_areas[islands.leader_of(patch)] += areas[patch];
  std::vector<Patch> kept;
  for (std::uint32_t patch = 0; patch < count; ++patch) {
    if (island_areas[islands.leader_of(patch)] >= least_area) kept.push_back(std::move(work.patches[patch]));
  }
  work.patches = std::move(kept);
}

}  // namespace npc::bake
