// For each triangle, the corners that a path from within it can turn at first. That spares a search its look round.
//
//     #####+ . . . . . . . . left
//     #####| ` .     +-----+
//              ` .  / eye /      A window is the wedge in which one corner sees into one triangle.
//                 `+-.---+
//                      right
#pragma once

#include "nav/sweep.hpp"

#include <deque>
#include <vector>

namespace npc::nav {

/// Metres. Necks that are wider count as this wide, so that the wedges through them can be joined into one.
inline constexpr float widest_window = 2.5F;

struct Window {
  // Directions from the corner.
  LatticePoint right;
  LatticePoint left;
  float width = 0;  ///< Of the narrowest neck on the way.
  /// Four times the corner, plus one more than the side on which a path has it. Packed, as there may be a million.
  std::uint32_t corner_and_side = 0;

  [[nodiscard]] std::uint32_t corner() const { return corner_and_side / 4; }
  /// 0 if it takes more than the corner's walls to tell.
  [[nodiscard]] int side() const { return static_cast<int>(corner_and_side % 4) - 1; }
  /// Whether a point of the triangle, this far from the corner, is in sight. Exact, and with no branch.
  [[nodiscard]] bool shows(Vec offset, float body_width) const {
    const auto bit = [](bool is_so) { return static_cast<unsigned>(is_so); };
    return (bit(right.x * offset.y >= right.y * offset.x) & bit(offset.x * left.y >= offset.y * left.x) &
            bit(width >= body_width)) != 0;
  }
};

/// A triangle has none for the corners at its own vertices.
class Windows {
 public:
  [[nodiscard]] bool empty() const { return first_.empty(); }
  [[nodiscard]] std::span<const Window> into(TriangleId triangle) const {
    return {windows_.data() + first_[triangle], windows_.data() + first_[triangle + 1]};
  }

 private:
  friend class WindowMaker;

  std::vector<std::uint32_t> first_;
  std::vector<Window> windows_;
};

class WindowMaker {
 public:
  explicit WindowMaker(const Mesh& mesh) : mesh_(mesh), latest_(mesh.triangles.size(), none) {}

  /// `sweep` has just looked round from the corner, into nooks too.
  void add(std::uint32_t corner, const Sweep& sweep);
  [[nodiscard]] std::size_t size() const { return windows_.size(); }
  [[nodiscard]] Windows finish() const;

 private:
  struct Wedge {
    Sweep::Cone cone;
    std::uint32_t earlier = none;  // another in the same triangle
  };

  void join_cones(const Sweep& sweep);

  const Mesh& mesh_;
  std::vector<Wedge> wedges_;
  std::vector<std::uint32_t> latest_;  // for each triangle: an index into those
  std::deque<std::pair<TriangleId, Window>> windows_;
};

}  // namespace npc::nav
