#include "nav/necks.hpp"

#include "nav/walk.hpp"

#include <npc/limits.hpp>

#include <tuple>

namespace npc::nav {
namespace {

constexpr double longest_neck = 2.0 * limits::radius;
// Metres: far above rounding error, far below the lattice.
constexpr double on_circle = 1e-7;

class NeckFinder {
 public:
  NeckFinder(const Mesh& mesh, Effort& effort)
      : mesh_(mesh), effort_(effort), starts_on_wall_(4 * mesh.triangles.size()) {
    for (EdgeId wall = 0; wall < starts_on_wall_.size(); ++wall) {
      if (side_index(wall) == 3 || !mesh.triangles[triangle_of(wall)].is_floor() || !mesh.is_wall(wall)) continue;
      for (EdgeId spoke = wall;; spoke = mesh.twin(previous(spoke))) {
        starts_on_wall_[spoke] = true;
        if (mesh.is_wall(previous(spoke))) break;
      }
    }
  }

  /// `leaving` is the wall that starts at a corner. Every neck has a jutting corner at one end at least.
  void add_necks_from(EdgeId leaving, std::vector<FoundNeck>& necks) {
    const Vec corner = mesh_.start(leaving);
    const Vec first = mesh_.end(leaving) - corner;
    const Vec last = mesh_.start(mesh_.fan_last(leaving, 0)) - corner;
    if (cross(first, last) >= 0) return;

    look_round(leaving);
    for (const EdgeId wall : visible_) {
      const Segment segment = mesh_.segment(wall);
      const Vec foot = nearest_on(segment, corner);
      const Vec across = foot - corner;
      if (dot(across, first) > on_circle || dot(across, last) > on_circle) continue;
      const double width = length(across);
      if (width > longest_neck || !circle_is_empty(leaving, foot, width)) continue;
      const bool at_an_end = snapped(foot) == segment.from || snapped(foot) == segment.to;
      necks.push_back({to_lattice(corner), to_lattice(foot), at_an_end ? none : wall, static_cast<float>(width)});
    }
  }

 private:
  struct View {
    EdgeId through = none;  // from the near side
    Vec right;
    Vec left;
    double reach = longest_neck;  // no neck within the view is longer

    /// A longer neck would have this point of a wall, relative to the corner, inside its circle.
    void shorten_for(Vec point) {
      const double least_ahead = std::min(dot(point, right) / length(right), dot(point, left) / length(left));
      if (least_ahead > 0) reach = std::min(reach, length_squared(point) / least_ahead + lattice_step);
    }
  };

  /// Lists the walls that can be seen from the corner and might hold the foot of a neck, by triangular expansion.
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
      effort_.spend(Effort::triangle);
      if (distance_squared(mesh_.segment(view.through), corner) > base::squared(view.reach)) continue;
      if (mesh_.is_wall(view.through)) {
        visible_.push_back(view.through);
        continue;
      }
      const EdgeId entered = mesh_.twin(view.through);
      const Vec apex = mesh_.start(previous(entered)) - corner;
      const bool left_of_right = cross(view.right, apex) > 0;
      const bool right_of_left = cross(view.left, apex) < 0;
      const auto look_on = [&](View onward) {
        if (starts_on_wall_[previous(entered)]) onward.shorten_for(apex);
        views_.push_back(onward);
      };
      if (left_of_right) look_on({next(entered), view.right, right_of_left ? apex : view.left, view.reach});
      if (right_of_left) look_on({previous(entered), left_of_right ? apex : view.right, view.left, view.reach});
    }
  }

  /// A third wall on the circle itself counts too: the two shorter necks by way of it stop all that this one would.
  [[nodiscard]] bool circle_is_empty(EdgeId leaving, Vec foot, double width) {
    const Vec corner = mesh_.start(leaving);
    const Vec centre = (corner + foot) / 2;
    bool empty = true;
    flood_.spread(mesh_, triangle_of(leaving), [&](EdgeId edge) {
      effort_.spend(Effort::triangle / 2);
      const Vec nearest = nearest_on(mesh_.segment(edge), centre);
      const double gap_squared = length_squared(nearest - centre);
      if (!empty || gap_squared > base::squared(width / 2 + on_circle)) return false;
      if (!mesh_.is_wall(edge)) return true;
      empty = gap_squared >= base::squared(width / 2 - on_circle) &&
              std::min(distance(nearest, corner), distance(nearest, foot)) <= width / 16;
      return false;
    });
    return empty;
  }

  const Mesh& mesh_;
  Effort& effort_;
  std::vector<bool> starts_on_wall_;  // for each half-edge
  std::vector<View> views_;
  std::vector<EdgeId> visible_;
  Flood flood_;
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
