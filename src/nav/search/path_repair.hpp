// Fits a path that was found on the map without obstacles to the mesh that has them.
//
// Only that map has the whole search index, and most paths meet no obstacle. One that meets none is still the shortest,
// since obstacles only make ways longer.
#pragma once

#include "nav/search/exact_search.hpp"

namespace npc::nav {

/// Sliced: `start`, then `run` until it is no longer `Running`.
class PathRepair {
 public:
  /// `turns` are between the request's ends, on the map without obstacles.
  void start(const Mesh& mesh, const SearchRequest& request, double most_detour, std::span<const Turn> turns);
  /// `Failed` means that it would take more metres of detours than it may.
  SearchStatus run(std::uint64_t allowance);
  /// After `Found`: a taut path on the mesh.
  [[nodiscard]] std::span<const Turn> repaired() const { return repaired_; }
  [[nodiscard]] std::uint64_t work() const { return work_ + search_.work(); }

 private:
  [[nodiscard]] const Corner* intact_corner(Place place) const;
  [[nodiscard]] bool is_taut(Vec before, const Turn& turn, Vec after) const;
  [[nodiscard]] std::optional<Turn> turn_on_mesh(std::size_t index) const;
  bool walk_to_next();
  void skip_turn();
  void start_detour();
  void end_detour(const Turn& end);

  const Mesh* mesh_ = nullptr;
  SearchRequest request_;
  base::Vector<Turn> turns_;
  std::size_t next_ = 0;            // the first of those that is not repaired yet
  double spare_ = 0;                // metres
  double replaced_ = 0;             // metres of the old path, by the detour under way
  std::optional<Turn> detour_end_;  // while that is searched for
  ExactSearch search_;
  base::Vector<Turn> repaired_;
  base::Vector<Turn> detour_;
  std::uint64_t work_ = 0;
};

}  // namespace npc::nav
