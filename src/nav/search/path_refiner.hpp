// Makes a body's path out of a coarse one.
//
// The coarse path is straightened, and each stretch of that is replaced by the exact shortest path between the
// stretch's ends, if that costs no more. Otherwise the stretch is split where the two are furthest apart.
#pragma once

#include "nav/search/corridor.hpp"
#include "nav/search/string_puller.hpp"

namespace npc::nav {

/// The part of a path up to an off-mesh connection, or to its end.
struct Leg {
  base::Vector<Bend> bends;  ///< Both ends included.
  Place from;
  Place to;
  std::uint32_t connection = none;  ///< The name of the connection that follows.
};

/// What a search for a body's path is started from. All that it points to must not change until the search ends.
struct PathProblem {
  const Mesh* mesh = nullptr;
  MeshQuery* query = nullptr;
  SearchRequest request;
  double radius = 0;
  QueryFilter filter{};
  const Blockers* blockers = nullptr;
};

/// Sliced: `start`, then `run` until it is no longer `Running`.
class PathRefiner {
 public:
  /// Takes the path of a search that has ended, at its goal or short of it.
  void start(const PathProblem& problem, const CoarseSearch& coarse);
  /// `Failed` means that the blockers leave no way along it. `search` is borrowed, and is the same in each call.
  SearchStatus run(ExactSearch& search, std::uint64_t allowance);

  [[nodiscard]] std::span<const Leg> legs() const { return std::span(legs_).first(leg_count_); }
  /// What terrain and links add to the legs' length.
  [[nodiscard]] double surcharge() const { return surcharge_; }
  /// Without that of the borrowed search.
  [[nodiscard]] std::uint64_t work() const { return corridor_.work() + work_; }

 private:
  /// Between two of `points_`.
  struct Stretch {
    std::size_t first = 0;
    std::size_t last = 0;
  };

  bool fit(Place& place) const;
  void start_leg();
  bool list_corners(Stretch stretch);
  void start_stretch(ExactSearch& search);
  [[nodiscard]] double planned_cost(Stretch stretch) const {
    return points_[stretch.last].cost - points_[stretch.first].cost;
  }
  bool split(Stretch stretch);
  void end_stretch(ExactSearch& search);
  void add_bends(double cost);

  PathProblem problem_;
  bool has_end_ = false;  // at which the body has room
  base::Vector<CoarsePoint> coarse_path_;
  std::size_t next_leg_ = 0;  // the index in that at which it starts
  Corridor corridor_;
  base::Vector<Corridor::Point> points_;  // of the latest leg
  base::Vector<Stretch> pending_;         // the next comes last
  std::optional<Stretch> searched_;
  StringPuller string_puller_;
  base::Vector<Turn> turns_;
  base::Vector<Bend> bends_;
  base::Vector<Leg> legs_;
  std::size_t leg_count_ = 0;
  double surcharge_ = 0;
  std::uint64_t work_ = 0;
};

/// Visits the places of a path's polyline, both ends included. On a flat map, all get the start's triangle.
template <class Visit>
void for_each_path_place(const Mesh& mesh, TriangleId start, std::span<const Bend> bends, Visit visit) {
  Place at{bends.front().centre, start};
  for_each_path_point(bends, [&](Vec point) {
    visit(at = mesh.is_surface ? place_along(mesh, at, point) : Place{point, start});
  });
}

}  // namespace npc::nav
