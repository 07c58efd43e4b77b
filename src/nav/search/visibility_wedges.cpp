#include "nav/search/visibility_wedges.hpp"

#include <numeric>

namespace npc::nav {
namespace {

/// The directions anticlockwise from one to another, which is less than half a turn.
struct Sector {
  Vec right;
  Vec left;

  [[nodiscard]] bool holds(Vec direction) const { return cross(right, direction) >= 0 && cross(direction, left) >= 0; }
};

std::optional<Sector> overlap_of(Sector a, Sector b) {
  const bool starts_within = b.holds(a.right);
  if (!starts_within && !a.holds(b.right)) return std::nullopt;
  return Sector{starts_within ? a.right : b.right, b.holds(a.left) ? a.left : b.left};
}

}  // namespace

/// Every vertex splits a cone. This merges the parts that go on side by side.
void WedgeTableBuilder::join_cones(const VisibilitySweep& sweep) {
  merged_.clear();
  for (VisibilitySweep::Cone cone : sweep.cones()) {
    cone.narrowest = std::min(cone.narrowest, wedge_width_cap);
    std::uint32_t& latest = latest_[triangle_of(cone.entering)];
    const auto lies_beside = [&](const VisibilitySweep::Cone& other) {
      return other.narrowest == cone.narrowest && (other.left == cone.right || other.right == cone.left);
    };
    std::uint32_t index = latest;
    while (index != none && !lies_beside(merged_[index].cone)) index = merged_[index].earlier;
    if (index == none) {
      merged_.push_back({cone, std::exchange(latest, static_cast<std::uint32_t>(merged_.size()))});
    } else if (VisibilitySweep::Cone& other = merged_[index].cone; other.left == cone.right) {
      other.left = cone.left;
    } else {
      other.right = cone.right;
    }
  }
  for (const MergedCone& merged : merged_) latest_[triangle_of(merged.cone.entering)] = none;
}

void WedgeTableBuilder::add(std::uint32_t corner, const VisibilitySweep& sweep) {
  join_cones(sweep);
  const Corner& at = mesh_.corners[corner];
  const Vec first = Vec(at.first) - at.position;
  const Vec last = Vec(at.last) - at.position;
  for (const MergedCone& merged : merged_) {
    const Sector sight{sweep.ray(merged.cone.right), sweep.ray(merged.cone.left)};
    const auto add_part = [&](std::optional<Sector> part, int side) {
      if (!part) return;
      wedges_.emplace_back(triangle_of(merged.cone.entering),
                           VisibilityWedge{to_lattice(part->right), to_lattice(part->left), merged.cone.narrowest,
                                           4 * corner + static_cast<std::uint32_t>(side + 1)});
    };
    if (at.is_plain()) {
      add_part(overlap_of(sight, {first, -last}), 1);
      add_part(overlap_of(sight, {-first, last}), -1);
    } else {
      add_part(sight, 0);
    }
  }
}

WedgeTable WedgeTableBuilder::finish() const {
  WedgeTable made;
  made.first_.resize(mesh_.triangles.size() + 1);
  for (const auto& entry : wedges_) ++made.first_[entry.first];
  std::partial_sum(made.first_.begin(), made.first_.end(), made.first_.begin());
  made.wedges_.resize(wedges_.size());
  for (const auto& [triangle, wedge] : wedges_) made.wedges_[--made.first_[triangle]] = wedge;
  return made;
}

}  // namespace npc::nav
