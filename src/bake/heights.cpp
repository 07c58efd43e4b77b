#include "bake/heights.hpp"

#include <npc/limits.hpp>

#include <algorithm>

namespace npc::bake {
namespace {

// Metres: the bodies for which heights are picked.
constexpr double smallest_body = 0.2;
constexpr double largest_body = 8;

}  // namespace

std::optional<int> next_ceiling(const Ceilings& ceilings, int least) {
  // Recast needs a few voxels to tell one floor from the next.
  constexpr int fewest = 2;
  for (auto headroom = static_cast<std::size_t>(std::clamp(least, fewest, int{open_sky})); headroom <= open_sky;
       ++headroom) {
    if (ceilings[headroom] > 0) return static_cast<int>(headroom);
  }
  return std::nullopt;
}

float tallest_under(int headroom, float voxel_height) {
  constexpr float rounding = 5e-4F;
  const float tallest = (static_cast<float>(headroom + 1) + rounding) * voxel_height;
  return headroom >= int{open_sky} ? limits::body_height : std::min(tallest, limits::body_height);
}

std::optional<int> best_headroom_to_add(const Ceilings& ceilings, const std::set<int>& served, float voxel_height) {
  // Until the tallest are served, they walk through ceilings.
  const std::optional<int> highest = next_ceiling(ceilings, voxels_of_headroom(largest_body, voxel_height));
  if (highest && *highest > *served.rbegin()) return highest;
  const auto metres = [&](int headroom) {
    return std::clamp<double>(tallest_under(headroom, voxel_height), smallest_body, largest_body);
  };
  std::optional<int> best;
  double most = 0;
  for (std::optional<int> headroom = next_ceiling(ceilings, 0); headroom && *headroom < int{open_sky};
       headroom = next_ceiling(ceilings, *headroom + 1)) {
    const auto above = served.lower_bound(*headroom);
    double columns = 0;
    for (int other = *headroom; other < (above != served.end() ? *above : int{open_sky}); ++other)
      columns += static_cast<double>(ceilings[static_cast<std::size_t>(other)]);
    const double below = above != served.begin() ? metres(*std::prev(above)) : smallest_body;
    // A duct is small, and matters more than its area says.
    const double gain = std::sqrt(columns) * (1 - below / metres(*headroom));
    if (gain <= most) continue;
    most = gain;
    best = headroom;
  }
  return best;
}

}  // namespace npc::bake
