// Finds a body's whole path from one place to another.
//
// On plain ground that is one exact search, and then string pulling. With terrain or links, a coarse search goes first.
// Its path is straightened, and each stretch of that is replaced by the exact shortest path between the stretch's ends,
// if that costs no more. Otherwise the stretch is split where the two are furthest apart.
#pragma once

#include "base/heap.hpp"
#include "nav/search/connectivity.hpp"
#include "nav/search/corridor.hpp"
#include "nav/search/path_repair.hpp"
#include "nav/search/string_puller.hpp"

#include <memory>
#include <npc/pathfinder.hpp>

namespace npc::nav {

/// The part of a path up to an off-mesh connection, or to its end.
struct Leg {
  base::Vector<Bend> bends;  ///< Both ends included.
  Place from;
  Place to;
  std::uint32_t connection = none;  ///< The name of the connection that follows.
};

/// A sliced search: `start`, then `run` until it is no longer `Running`, then `finish`.
class PathSearch {
 public:
  /// The arguments must not change until `finish`.
  void start(const Mesh& mesh, const SearchRequest& request, double radius, QueryFilter filter = {},
             const Blockers* blockers = nullptr);
  /// Goes on until it ends or has used about this much work. Where terrain keeps the body from its goal, it is still
  /// `Found`, and ends short. So it may be where a closed line does.
  SearchStatus run(std::uint64_t allowance);
  /// After `Found`: makes the legs. False if it turns out that the blockers leave no way through.
  bool finish(MeshQuery& query);

  /// See `SearchRequest::reuses_paths`.
  void forget_paths() { search_.forget_paths(); }
  [[nodiscard]] bool is_reusing_paths() const { return method_ != Method::Coarse && search_.is_reusing_paths(); }

  [[nodiscard]] std::span<const Leg> legs() const { return std::span(legs_).first(leg_count_); }
  [[nodiscard]] bool ends_short() const { return ends_short_; }
  /// After `finish`: the metres of all the legs, priced by their terrain, and the costs of the links between them.
  [[nodiscard]] double cost() const;
  /// The total work so far: about one for each triangle crossed.
  [[nodiscard]] std::uint64_t work() const {
    return search_.work() + coarse_.work() + corridor_.work() + repair_.work() + connectivity_.work() + work_;
  }

 private:
  enum class Method : std::uint8_t { Exact, OnOriginal, Coarse };
  enum class Flood : std::uint8_t { NotYet, Running, Over };

  [[nodiscard]] std::uint64_t search_work() const { return search_.work() + coarse_.work(); }
  bool start_on_original();
  SearchStatus search(std::uint64_t allowance);
  Leg& add_leg(Place from, Place to);
  bool fit(Place& place, MeshQuery& query);
  bool list_corners(std::size_t first, std::size_t last);
  void add_stretch(double cost);
  bool refine(std::size_t first, std::size_t last, MeshQuery& query);
  bool refine_leg(std::span<const CoarsePoint> path, MeshQuery& query);
  bool refine_coarse_path(MeshQuery& query);

  const Mesh* mesh_ = nullptr;
  const Blockers* blockers_ = nullptr;
  SearchRequest request_;
  QueryFilter filter_;
  double radius_ = 0;
  Method method_ = Method::Exact;
  Flood flood_ = Flood::Over;
  std::uint64_t flood_due_ = 0;  // the value of `search_work` at which the flood has its next turn
  std::uint64_t work_ = 0;
  bool ends_short_ = false;
  double surcharge_ = 0;  // what terrain and links add to the length
  ExactSearch search_;
  CoarseSearch coarse_;
  Corridor corridor_;
  PathRepair repair_;
  Connectivity connectivity_;
  StringPuller string_puller_;
  base::Vector<Turn> turns_;
  base::Vector<CoarsePoint> coarse_path_;
  base::Vector<Corridor::Point> points_;
  base::Vector<Bend> stretch_;
  base::Vector<Leg> legs_;
  std::size_t leg_count_ = 0;
};

/// Visits the places of a path's polyline, both ends included. On a flat map, all get the start's triangle.
template <class Visit>
void for_each_path_place(const Mesh& mesh, TriangleId start, std::span<const Bend> bends, Visit visit) {
  Place at{bends.front().centre, start};
  for_each_path_point(bends, [&](Vec point) {
    visit(at = mesh.is_surface ? place_along(mesh, at, point) : Place{point, start});
  });
}

// Finds a whole path in one call, for the public functions that return one.

class PathQuery {
 public:
  /// `mesh` is that of `map`, perhaps with obstacles, or null on a bare open plane.
  Result<Path> find(std::string_view call, const Map& map, const Mesh* mesh, Point from, Point to, float radius,
                    const std::vector<TerrainRule>& terrain);

 private:
  const Guide& guide_for(const Mesh& mesh, std::span<const float> costs);

  std::vector<std::unique_ptr<Guide>> guides_;  // the latest used comes last
  MeshQuery mesh_query_;
  PathSearch path_search_;
  base::Vector<Place> sides_;
};

}  // namespace npc::nav
