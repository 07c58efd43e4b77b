// Fits a path that was found on the map without obstacles to the mesh that has them.
//
// Only that map has the whole search index, and most paths meet no obstacle. One that meets none is still the shortest,
// since obstacles only make ways longer.
#pragma once

#include "nav/search/exact_search.hpp"

namespace npc::nav {

class PathRepair {
 public:
  /// Changes `turns` into a taut path on `mesh`, between the request's ends. False if that would take more than these
  /// metres of detours, which leaves them unusable.
  bool repair(const Mesh& mesh, const SearchRequest& request, double most_detour, base::Vector<Turn>& turns);
  [[nodiscard]] std::uint64_t work() const { return work_ + search_.work(); }

 private:
  [[nodiscard]] const Corner* intact_corner(Place place) const;
  [[nodiscard]] bool is_taut(Vec before, const Turn& turn, Vec after) const;
  [[nodiscard]] std::optional<Turn> turn_on_mesh(std::span<const Turn> turns, std::size_t index) const;
  std::optional<std::size_t> go_round(std::span<const Turn> turns, std::size_t next, double& spare);

  const Mesh* mesh_ = nullptr;
  SearchRequest request_;
  ExactSearch search_;
  base::Vector<Turn> repaired_;
  base::Vector<Turn> detour_;
  std::uint64_t work_ = 0;
};

}  // namespace npc::nav
