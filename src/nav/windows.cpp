#include "nav/windows.hpp"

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

/// Each vertex splits a cone, but in the open both parts go on side by side.
void WindowMaker::join_cones(const Sweep& sweep) {
  wedges_.clear();
  for (Sweep::Cone cone : sweep.cones()) {
    cone.narrowest = std::min(cone.narrowest, widest_window);
    std::uint32_t& latest = latest_[triangle_of(cone.entering)];
    const auto lies_beside = [&](const Sweep::Cone& other) {
      return other.narrowest == cone.narrowest && (other.left == cone.right || other.right == cone.left);
    };
    std::uint32_t index = latest;
    while (index != none && !lies_beside(wedges_[index].cone)) index = wedges_[index].earlier;
    if (index == none) {
      wedges_.push_back({cone, std::exchange(latest, static_cast<std::uint32_t>(wedges_.size()))});
    } else if (Sweep::Cone& other = wedges_[index].cone; other.left == cone.right) {
      other.left = cone.left;
    } else {
      other.right = cone.right;
    }
  }
  for (const Wedge& wedge : wedges_) latest_[triangle_of(wedge.cone.entering)] = none;
}

void WindowMaker::add(std::uint32_t corner, const Sweep& sweep) {
  join_cones(sweep);
  const Corner& at = mesh_.corners[corner];
  const Vec first = Vec(at.first) - at.position;
  const Vec last = Vec(at.last) - at.position;
  for (const Wedge& wedge : wedges_) {
    const Sector sight{sweep.ray(wedge.cone.right), sweep.ray(wedge.cone.left)};
    const auto add_part = [&](std::optional<Sector> part, int side) {
      if (!part) return;
      windows_.emplace_back(triangle_of(wedge.cone.entering),
                            Window{to_lattice(part->right), to_lattice(part->left), wedge.cone.narrowest,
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

Windows WindowMaker::finish() const {
  Windows made;
  made.first_.resize(mesh_.triangles.size() + 1);
  for (const auto& entry : windows_) ++made.first_[entry.first];
  std::partial_sum(made.first_.begin(), made.first_.end(), made.first_.begin());
  made.windows_.resize(windows_.size());
  for (const auto& [triangle, window] : windows_) made.windows_[--made.first_[triangle]] = window;
  return made;
}

}  // namespace npc::nav
