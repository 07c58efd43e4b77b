// The triangles of a level that stop sight, in a bounding volume hierarchy.
//
// The tree only chooses which triangles are tested, and its boxes have room to spare. So no answer depends on its
// shape, which the standard library's algorithms may make differently from one machine to the next.
#pragma once

#include "base/vec.hpp"

#include <npc/map.hpp>

#include <array>
#include <optional>
#include <span>
#include <vector>

namespace npc::nav {

/// A straight line through the air.
struct Ray {
  base::Segment ground;
  double from_height = 0;
  double to_height = 0;

  [[nodiscard]] double height_at(double share) const { return from_height + (to_height - from_height) * share; }
  [[nodiscard]] double length() const {
    return std::sqrt(length_squared(ground.to - ground.from) + base::squared(to_height - from_height));
  }
};

/// Whether any hit will do, or it has to be the first.
enum class Hit : bool { Any, First };

class Occluders {
 public:
  using Corner = std::array<float, 3>;  ///< The ground's two axes, and the height.
  using Face = std::array<Corner, 3>;

  Occluders() = default;
  /// For a definition that has been checked.
  explicit Occluders(const SurfaceDef& def);

  [[nodiscard]] bool empty() const { return nodes_.empty(); }
  /// The share of the ray at which it meets a triangle, from either side. One that it only starts or ends on is no hit.
  [[nodiscard]] std::optional<double> cast(const Ray& ray, Hit wanted) const;

 private:
  struct Node {
    Corner low{};
    Corner high{};
    std::uint32_t first = 0;  // of its faces, or of its two children
    std::uint32_t count = 0;  // of its faces; 0 if it has children
  };

  void build(std::uint32_t node, std::uint32_t first, std::uint32_t count, int depth);

  std::vector<Face> faces_;
  std::vector<Node> nodes_;
};

}  // namespace npc::nav
