// What a map knows in advance, to make long searches short. It never changes which path is the shortest.
//
// For each corner it lists the lines on which a taut path can leave, so that the search need not look for them, and
// the distances to a few far-flung corners, which bound the rest of the way from below (Goldberg and Harrelson's
// landmarks). Doors, narrow gaps and obstacles only make ways longer, so the bounds hold. wear.hpp says which lists do.
#pragma once

#include "base/lanes/baseline.hpp"
#include "nav/windows.hpp"

#include <array>
#include <memory>
#include <span>
#include <vector>

namespace npc::nav {

inline constexpr std::size_t landmarks = 16;
/// Metres to each landmark. Each island has its own.
struct alignas(64) Bearings : std::array<float, landmarks> {};

/// A line from one corner to another, at both of which a path could be taut.
struct Sightline {
  PackedVec to;
  std::uint32_t corner = 0;
  EdgeId spoke = none;         ///< Leaves that corner, in the triangle that the line comes through.
  float width = 0;             ///< Of the narrowest neck that it crosses.
  float elbow_room = 0;        ///< Metres from it to the nearest jutting corner that is beside it.
  float narrowest_at_end = 0;  ///< As `Corner::narrowest_neck`, or 0 if there is more to that corner than `side`.
  std::int8_t side = 0;        ///< On which a path that goes on has that corner.
};

struct Guide {
  struct Outlook {
    /// Into `sightlines`: where those with the corner on their left start, those with it on their right, and the end.
    /// The sharpest turn comes first in each.
    std::array<std::uint32_t, 3> starts{};
    PackedBox seen;       ///< Holds all that is in sight.
    EdgeId spoke = none;  ///< Leaves the corner: along its wall, if it juts.
    bool is_listed = false;
  };

  // Each for the corners of the map without obstacles.
  std::vector<Outlook> outlooks;
  std::vector<Bearings> bearings;
  std::vector<Sightline> sightlines;
  Windows windows;     ///< Empty if they would be too many.
  float rounding = 0;  ///< Metres by which a difference of bearings may be too large.
  /// The triangles that a look round crosses, on average. A search for a near goal needs fewer.
  std::uint64_t usual_sweep = 0;
  double triangle_area = 0;  ///< Square metres of floor in one, on average.

  [[nodiscard]] std::span<const Sightline> lines_from(std::uint32_t corner, int side) const {
    const std::array<std::uint32_t, 3>& starts = outlooks[corner].starts;
    return {sightlines.data() + starts[side > 0 ? 0 : 1], sightlines.data() + starts[side > 0 ? 1 : 2]};
  }
};

/// Null for a mesh with no corners, or with so many in sight of each other that it would take too long.
std::shared_ptr<const Guide> make_guide(const Mesh& mesh);

/// The least that it can be from a corner to one goal.
class GoalBound {
 public:
  GoalBound() {
    nearest_.fill(open_width);
    furthest_.fill(-open_width);
  }
  /// Call for each corner that sees the goal.
  void add(const Bearings& corner, float metres_to_goal) {
    for (std::size_t i = 0; i < landmarks; i += base::baseline::width) {
      const Floats bearing = load(&corner[i]);
      base::baseline::store(&nearest_[i], base::baseline::smaller(load(&nearest_[i]), bearing + metres_to_goal));
      base::baseline::store(&furthest_[i], base::baseline::larger(load(&furthest_[i]), bearing - metres_to_goal));
    }
  }
  /// Call once after those.
  void allow_for(float rounding) {
    for (float& metres : nearest_) metres -= rounding;
    for (float& metres : furthest_) metres += rounding;
  }
  [[nodiscard]] float from(const Bearings& corner, float known_least) const {
    using base::baseline::larger;
    Floats most = known_least;
    for (std::size_t i = 0; i < landmarks; i += base::baseline::width) {
      const Floats bearing = load(&corner[i]);
      most = larger(most, larger(load(&nearest_[i]) - bearing, bearing - load(&furthest_[i])));
    }
    return -base::baseline::least_of(-most);
  }

 private:
  using Floats = base::baseline::Floats;
  static Floats load(const float* from) { return base::baseline::load(from); }

  Bearings nearest_{};
  Bearings furthest_{};
};

}  // namespace npc::nav
