// For each triangle, the corners at which a path from within it can first turn. This spares a search its sweeps.
//
//     #####+ . . . . . . . . left
//     #####| ` .     +-----+
//              ` .  / eye /      A wedge is the range of directions in which one corner sees into one triangle.
//                 `+-.---+
//                      right
#pragma once

#include "nav/search/visibility_sweep.hpp"

#include <deque>
#include <vector>

namespace npc::nav {

/// Metres. Wider bottlenecks count as this wide, so that the wedges through them can be merged.
inline constexpr float wedge_width_cap = 2.5F;

struct VisibilityWedge {
  // Directions from the corner.
  LatticePoint right;
  LatticePoint left;
  float width = 0;  ///< Of the narrowest bottleneck on the way.
  /// Four times the corner, plus one more than the side on which a path has it. Packed, as there may be a million.
  std::uint32_t corner_and_side = 0;

  [[nodiscard]] std::uint32_t corner() const { return corner_and_side / 4; }
  /// 0 if the corner is not plain, so that its walls do not decide the side.
  [[nodiscard]] int side() const { return static_cast<int>(corner_and_side % 4) - 1; }
  /// Whether the corner sees a point of the triangle at this offset from it. Exact, and with no branch.
  [[nodiscard]] bool contains(Vec offset, float body_width) const {
    const auto bit = [](bool is_so) { return static_cast<unsigned>(is_so); };
    return (bit(right.x * offset.y >= right.y * offset.x) & bit(offset.x * left.y >= offset.y * left.x) &
            bit(width >= body_width)) != 0;
  }
};

/// The wedges into each triangle. There are none for the corners at its own vertices.
class WedgeTable {
 public:
  [[nodiscard]] bool empty() const { return first_.empty(); }
  [[nodiscard]] std::span<const VisibilityWedge> into(TriangleId triangle) const {
    return {wedges_.data() + first_[triangle], wedges_.data() + first_[triangle + 1]};
  }

 private:
  friend class WedgeTableBuilder;

  std::vector<std::uint32_t> first_;
  std::vector<VisibilityWedge> wedges_;
};

class WedgeTableBuilder {
 public:
  explicit WedgeTableBuilder(const Mesh& mesh) : mesh_(mesh), latest_(mesh.triangles.size(), none) {}

  /// `sweep` must just have run from the corner, with `DeadEnds::Enter`.
  void add(std::uint32_t corner, const VisibilitySweep& sweep);
  [[nodiscard]] std::size_t size() const { return wedges_.size(); }
  [[nodiscard]] WedgeTable finish() const;

 private:
  struct MergedCone {
    VisibilitySweep::Cone cone;
    std::uint32_t earlier = none;  // another in the same triangle
  };

  void join_cones(const VisibilitySweep& sweep);

  const Mesh& mesh_;
  std::vector<MergedCone> merged_;
  std::vector<std::uint32_t> latest_;  // for each triangle: an index into those
  std::deque<std::pair<TriangleId, VisibilityWedge>> wedges_;
};

}  // namespace npc::nav
