// Data that a map precomputes to speed up long searches. It never changes which path is the shortest.
//
// It holds a visibility graph of the edges that a taut path can use, and each corner's distances to a few landmarks,
// which give the ALT heuristic (Goldberg and Harrelson). Doors, narrow gaps and obstacles only make paths longer, so
// the heuristic stays admissible. dirty_chunks.hpp says where the graph is still valid.
#pragma once

#include "base/lanes/baseline.hpp"
#include "nav/search/visibility_wedges.hpp"

#include <array>
#include <memory>
#include <span>
#include <vector>

namespace npc::nav {

inline constexpr std::size_t landmarks = 16;
/// Metres along the floor from one corner to each landmark. Each island has its own landmarks.
struct alignas(64) LandmarkDistances : std::array<float, landmarks> {};

/// A line from one corner to another, at both of which a path could be taut.
struct VisibilityEdge {
  PackedVec to;
  std::uint32_t corner = 0;
  EdgeId spoke = none;         ///< Leaves that corner, in the triangle that the line comes through.
  float width = 0;             ///< Of the narrowest bottleneck that it crosses.
  float clearance = 0;         ///< Metres to the nearest reflex corner beside it.
  float narrowest_at_end = 0;  ///< As `Corner::narrowest_bottleneck`, or 0 if that corner is not plain.
  std::int8_t side = 0;        ///< The side on which a path that goes on has that corner.
};

struct SearchIndex {
  struct CornerVisibility {
    /// Into `visibility_edges`: where those with the corner on their left start, those with it on their right, and the
    /// end. The sharpest turn comes first in each.
    std::array<std::uint32_t, 3> starts{};
    PackedBox seen;       ///< Holds all that is in sight.
    EdgeId spoke = none;  ///< Leaves the corner: along its wall, if it is reflex.
    bool is_listed = false;
  };

  // Both are indexed by the corners of the map without obstacles.
  std::vector<CornerVisibility> corners;
  std::vector<LandmarkDistances> landmark_distances;
  std::vector<VisibilityEdge> visibility_edges;
  WedgeTable wedges;   ///< Empty if they would be too many.
  float rounding = 0;  ///< Metres by which a difference of landmark distances may be too large.
  /// The triangles that a visibility sweep crosses, on average. A search for a near goal needs fewer.
  std::uint64_t usual_sweep = 0;
  double triangle_area = 0;  ///< Square metres of floor in one, on average.

  [[nodiscard]] std::span<const VisibilityEdge> edges_from(std::uint32_t corner, int side) const {
    const std::array<std::uint32_t, 3>& starts = corners[corner].starts;
    return {visibility_edges.data() + starts[side > 0 ? 0 : 1], visibility_edges.data() + starts[side > 0 ? 1 : 2]};
  }
};

/// Null for a mesh with no corners, or with so many in sight of each other that it would take too long.
std::shared_ptr<const SearchIndex> build_search_index(const Mesh& mesh);

/// The ALT lower bound on the distance from any corner to one goal.
class LandmarkBound {
 public:
  LandmarkBound() {
    nearest_.fill(open_width);
    furthest_.fill(-open_width);
  }
  /// Call for each corner that sees the goal.
  void add(const LandmarkDistances& corner, float metres_to_goal) {
    using namespace base::baseline;
    for (std::size_t i = 0; i < landmarks; i += width) {
      const Floats to_landmark = load(&corner[i]);
      store(&nearest_[i], smaller(load(&nearest_[i]), to_landmark + metres_to_goal));
      store(&furthest_[i], larger(load(&furthest_[i]), to_landmark - metres_to_goal));
    }
  }
  /// Call once, after the last `add`.
  void allow_for(float rounding) {
    for (float& metres : nearest_) metres -= rounding;
    for (float& metres : furthest_) metres += rounding;
  }
  [[nodiscard]] float from(const LandmarkDistances& corner, float known_least) const {
    using namespace base::baseline;
    Floats most = known_least;
    for (std::size_t i = 0; i < landmarks; i += width) {
      const Floats to_landmark = load(&corner[i]);
      most = larger(most, larger(load(&nearest_[i]) - to_landmark, to_landmark - load(&furthest_[i])));
    }
    return -least_of(-most);
  }

 private:
  LandmarkDistances nearest_{};
  LandmarkDistances furthest_{};
};

}  // namespace npc::nav
