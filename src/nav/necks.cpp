#include "nav/necks.hpp"

#include <npc/limits.hpp>

#include <tuple>

namespace npc::nav {
namespace {

constexpr double longest_neck = 2.0 * limits::radius;
// Metres: far above rounding error, far below the lattice.
constexpr double on_circle = 1e-7;

class NeckFinder {
 public:
  NeckFinder(const Mesh& mesh, Effort& effort) : mesh_(mesh), effort_(effort) {}

  /// `leaving` is the wall that starts at a corner. Every neck has a jutting corner at one end at least.
  void add_necks_from(EdgeId leaving, std::vector<FoundNeck>& necks) {
    const Vec corner = mesh_.start(leaving);
    const Vec first = mesh_.end(leaving) - corner;
    const Vec last = mesh_.start(mesh_.fan_last(leaving, 0)) - corner;
    if (cross(first, last) >= 0) return;

    look_round(leaving);
    facing_ = visible_;
    for (const EdgeId wall : facing_) {
      const Segment segment = mesh_.segment(wall);
      const Vec foot = nearest_on(segment, corner);
      const Vec across = foot - corner;
      if (dot(across, first) > on_circle || dot(across, last) > on_circle) continue;
      const double width = length(across);
      if (width > longest_neck || !circle_is_empty(corner, foot, width)) continue;
      const bool at_an_end = snapped(foot) == segment.from || snapped(foot) == segment.to;
      necks.push_back({to_lattice(corner), to_lattice(foot), at_an_end ? none : wall, static_cast<float>(width)});
    }
  }

 private:
  struct View {
    EdgeId through = none;  // from the near side
    Vec right;
    Vec left;
  };

  /// Lists the walls within reach that can be seen from the corner, by triangular expansion.
  void look_round(EdgeId leaving) {
    const Vec corner = mesh_.start(leaving);
    visible_.clear();
    for (EdgeId spoke = leaving;; spoke = mesh_.twin(previous(spoke))) {
      views_.push_back({next(spoke), mesh_.end(spoke) - corner, mesh_.start(previous(spoke)) - corner});
      if (mesh_.is_wall(previous(spoke))) break;
    }
    while (!views_.empty()) {
      const View view = views_.back();
      views_.pop_back();
      effort_.spend(Effort::triangle / 2);
      if (distance_squared(mesh_.segment(view.through), corner) > base::squared(longest_neck)) continue;
      if (mesh_.is_wall(view.through)) {
        visible_.push_back(view.through);
        continue;
      }
      const EdgeId entered = mesh_.twin(view.through);
      const Vec apex = mesh_.start(previous(entered)) - corner;
      const bool left_of_right = cross(view.right, apex) > 0;
      const bool right_of_left = cross(view.left, apex) < 0;
      if (left_of_right) views_.push_back({next(entered), view.right, right_of_left ? apex : view.left});
      if (right_of_left) views_.push_back({previous(entered), left_of_right ? apex : view.right, view.left});
    }
  }

  /// A third wall on the circle itself counts too: the two shorter necks by way of it stop all that this one would.
  [[nodiscard]] bool circle_is_empty(Vec corner, Vec foot, double width) {
    const Vec centre = (corner + foot) / 2;
    const auto intruder = std::find_if(visible_.begin(), visible_.end(), [&](EdgeId wall) {
      effort_.spend(2);
      const Vec nearest = nearest_on(mesh_.segment(wall), centre);
      const double gap_squared = length_squared(nearest - centre);
      if (gap_squared > base::squared(width / 2 + on_circle)) return false;
      if (gap_squared < base::squared(width / 2 - on_circle)) return true;
      return std::min(distance(nearest, corner), distance(nearest, foot)) > width / 16;
    });
    if (intruder == visible_.end()) return true;
    // A wall that is in one circle is likely to be in the next, so it is tried early from now on.
    std::iter_swap(intruder, visible_.begin() + (intruder - visible_.begin()) / 16);
    return false;
  }

  const Mesh& mesh_;
  Effort& effort_;
  std::vector<View> views_;
  std::vector<EdgeId> visible_;
  std::vector<EdgeId> facing_;  // the same, in an order that stays put
};

}  // namespace

std::vector<FoundNeck> find_necks(const Mesh& mesh, Effort& effort) {
  std::vector<FoundNeck> necks;
  NeckFinder finder(mesh, effort);
  for (TriangleId triangle = 0; triangle < mesh.triangles.size() && !effort.is_used_up(); ++triangle) {
    if (!mesh.triangles[triangle].is_floor()) continue;
    for (std::uint32_t side = 0; side < 3; ++side) {
      if (mesh.is_wall(edge_of(triangle, side))) finder.add_necks_from(edge_of(triangle, side), necks);
    }
  }
  // A neck between two corners is found from both.
  const auto ends = [](const FoundNeck& neck) {
    return std::tuple(std::min(neck.corner, neck.foot), std::max(neck.corner, neck.foot));
  };
  std::sort(necks.begin(), necks.end(), [&](const FoundNeck& a, const FoundNeck& b) {
    return std::tuple(ends(a), a.width, a.corner, a.split) < std::tuple(ends(b), b.width, b.corner, b.split);
  });
  const auto same = [&](const FoundNeck& a, const FoundNeck& b) { return ends(a) == ends(b); };
  necks.erase(std::unique(necks.begin(), necks.end(), same), necks.end());
  return necks;
}

}  // namespace npc::nav
