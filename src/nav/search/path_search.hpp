// Finds a body's whole path from one place to another.
//
// On plain ground that is one exact search, and then string pulling. With terrain or links it is a coarse search, whose
// path is then refined. Either takes turns with a flood, if anything might cut the goal off.
#pragma once

#include "base/heap.hpp"
#include "nav/search/connectivity.hpp"
#include "nav/search/path_refiner.hpp"
#include "nav/search/path_repair.hpp"
#include "nav/search/shore_search.hpp"

#include <memory>
#include <npc/pathfinder.hpp>

namespace npc::nav {

/// A sliced search: `start`, then `run` until it is no longer `Running`.
class PathSearch {
 public:
  void start(const PathProblem& problem);
  /// Goes on until it ends or has used about this much work. Where terrain keeps the body from its goal, it is still
  /// `Found`, and ends short. So it may be where a closed line does.
  SearchStatus run(std::uint64_t allowance);

  /// See `SearchRequest::reuses_paths`.
  void forget_paths() { search_.forget_paths(); }
  [[nodiscard]] bool is_reusing_paths() const { return problem_.filter.is_plain() && search_.is_reusing_paths(); }

  // After `Found`.

  [[nodiscard]] std::span<const Leg> legs() const {
    return stage_ == Stage::Refining ? refiner_.legs() : std::span(&only_leg_, 1);
  }
  [[nodiscard]] bool ends_short() const { return stage_ == Stage::Refining && !coarse_.has_reached_goal(); }
  /// The metres of all the legs, priced by their terrain, and the costs of the links between them.
  [[nodiscard]] double cost() const;

  /// The total work so far: about one for each triangle crossed.
  [[nodiscard]] std::uint64_t work() const {
    return search_work() + refiner_.work() + repair_.work() + connectivity_.work() + shores_.work();
  }

 private:
  enum class Stage : std::uint8_t { OnOriginal, Repairing, Exact, SeekingShore, Coarse, Refining };
  enum class Flood : std::uint8_t { NotYet, Running, Over };

  [[nodiscard]] std::uint64_t search_work() const { return search_.work() + coarse_.work(); }
  bool start_on_original();
  SearchStatus start_exact();
  SearchStatus start_coarse();
  SearchStatus pull_string(std::span<const Turn> turns);
  SearchStatus search_original(std::uint64_t allowance);
  SearchStatus seek_shore(std::uint64_t allowance);
  SearchStatus refine(std::uint64_t allowance);
  SearchStatus advance(std::uint64_t allowance);
  SearchStatus flood();

  PathProblem problem_;
  Stage stage_ = Stage::Exact;
  Flood flood_ = Flood::Over;
  std::uint64_t flood_due_ = 0;  // the value of `search_work` at which the flood has its next turn
  CoarseSearch::Bodies bodies_ = CoarseSearch::Bodies::Ignored;
  std::optional<Place> shore_;  // which the coarse search heads for, in place of a goal that is cut off
  ExactSearch search_;
  CoarseSearch coarse_;
  PathRefiner refiner_;
  PathRepair repair_;
  Connectivity connectivity_;
  ShoreSearch shores_;
  StringPuller string_puller_;
  base::Vector<Turn> turns_;
  Leg only_leg_;
};

/// Finds a whole path in one call, for the public functions that return one.
class PathQuery {
 public:
  /// `mesh` is that of `map`, perhaps with obstacles, or null on a bare open plane.
  Result<Path> find(std::string_view call, const Map& map, const Mesh* mesh, Point from, Point to, float radius,
                    const std::vector<TerrainRule>& terrain);

 private:
  const Guide& guide_for(const Mesh& mesh, std::span<const float> costs);
  bool search(PathProblem problem);
  /// Clears `gets_there` if the path only leads up to one of the edges.
  bool search(PathProblem problem, const OneWays& one_ways, bool& gets_there);

  std::vector<std::unique_ptr<Guide>> guides_;  // the latest used comes last
  MeshQuery mesh_query_;
  PathSearch path_search_;
  Blockers blockers_;
  base::Vector<Place> sides_;
};

}  // namespace npc::nav
