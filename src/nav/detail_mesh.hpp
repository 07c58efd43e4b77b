// Floor heights, as in Recast's detail mesh. They are kept apart so that a hill adds no triangle for a search to cross.
#pragma once

#include "nav/lattice.hpp"

#include <array>
#include <span>
#include <vector>

namespace npc::nav {

/// One triangle of the detail mesh, anticlockwise and not degenerate.
struct Facet {
  std::array<PackedVec, 3> corners;
  std::array<float, 3> heights;
  PackedVec slope;  ///< Metres of rise for each along x and y.

  Facet(std::array<PackedVec, 3> own_corners, std::array<float, 3> own_heights);

  [[nodiscard]] Box box() const { return joined(joined(Box{corners[0], corners[0]}, corners[1]), corners[2]); }
  [[nodiscard]] bool holds(Vec point) const {
    const Vec a = corners[0] - point;
    const Vec b = corners[1] - point;
    const Vec c = corners[2] - point;
    return std::min({cross(a, b), cross(b, c), cross(c, a)}) >= 0;
  }
  /// The nearest point of the triangle, seen from above.
  [[nodiscard]] Vec nearest_to(Vec point) const;
  /// The height of its plane, at any point.
  [[nodiscard]] double plane_at(Vec point) const { return heights[0] + dot(slope, point - corners[0]); }
  /// The square of the speed along it, for this velocity across the ground.
  [[nodiscard]] double speed_squared(Vec velocity) const {
    // A kerb is a very steep facet, and must not bring a walker to a halt.
    constexpr double most = 4;
    const double across = length_squared(velocity);
    return std::min(across + base::squared(dot(slope, velocity)), most * across);
  }
  /// `point` must be within the triangle.
  [[nodiscard]] float height_at(Vec point) const {
    return std::clamp(static_cast<float>(plane_at(point)), std::min({heights[0], heights[1], heights[2]}),
                      std::max({heights[0], heights[1], heights[2]}));
  }
};

/// A grid of bins over one chunk, each listing the facets that may overlap it.
class DetailMesh {
 public:
  DetailMesh() = default;
  DetailMesh(Box bounds, std::span<const Facet> facets, std::span<const std::uint32_t> own);

  /// The height of the facet that covers a point, or of a nearby facet if none does.
  [[nodiscard]] float height_at(std::span<const Facet> facets, Vec point) const;
  /// The index of the facet that covers a point, or `UINT32_MAX`.
  [[nodiscard]] std::uint32_t facet_at(std::span<const Facet> facets, Vec point) const;
  /// Whether some of the ground in a box lies between two heights.
  [[nodiscard]] bool has_floor_in(std::span<const Facet> facets, Box box, float bottom, float top) const;

  /// Visits the index of each facet that may meet a box, some more than once.
  template <class Visit>
  void for_each_in(Box box, Visit visit) const {
    for_each_bin(box, [&](std::uint32_t bin) {
      for (std::uint32_t i = first_[bin]; i < first_[bin + 1]; ++i) visit(entries_[i]);
    });
  }
  /// Call when so many facets have been put before its own.
  void shift_facets(std::uint32_t by) {
    for (std::uint32_t& entry : entries_) entry += by;
  }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }

 private:
  template <class Visit>
  void for_each_bin(Box box, Visit visit) const {
    const auto index = [this](double offset) {
      return static_cast<std::uint32_t>(std::clamp(offset * bins_per_metre_, 0.0, side_ - 1.0));
    };
    for (std::uint32_t row = index(box.low.y - origin_.y); row <= index(box.high.y - origin_.y); ++row) {
      for (std::uint32_t column = index(box.low.x - origin_.x); column <= index(box.high.x - origin_.x); ++column)
        visit(row * side_ + column);
    }
  }

  Vec origin_;
  double bins_per_metre_ = 0;
  std::uint32_t side_ = 1;  // bins
  std::vector<std::uint32_t> first_;
  std::vector<std::uint32_t> entries_;
};

}  // namespace npc::nav
