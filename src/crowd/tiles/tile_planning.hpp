// The making of one route over tiles, which may be left part-way between steps. It is to the grid what `RouteSearch`
// is to the mesh, and that hands it the bodies that are on the grid.
#pragma once

#include "base/not_copied.hpp"
#include "crowd/tiles/tile_search.hpp"

#include <tuple>

namespace npc::crowd {

class TileRouteSearch {
 public:
  /// Each of these returns whether the body has its answer.
  bool begin(Crowd& crowd, Slot slot);
  bool run(Crowd& crowd, Slot slot, std::uint64_t allowance);
  /// Runs a restored search up to where it was saved.
  bool catch_up(Crowd& crowd, Slot slot);

  [[nodiscard]] std::uint64_t work() const { return search_.work() + overhead_; }
  auto stored() { return std::tie(request_, is_goal_, up_to_door_, searched_); }

 private:
  bool aim(Crowd& crowd, Slot slot);
  void list_jumps(Crowd& crowd, Slot slot);
  void list_bodies(Crowd& crowd, Slot slot);
  void start_search(const Crowd& crowd);
  bool try_round_doors(Crowd& crowd, Slot slot);
  [[nodiscard]] bool is_too_long_a_detour(const Crowd& crowd, Slot slot) const;
  bool finish(Crowd& crowd, Slot slot, bool found);
  void adopt(Crowd& crowd, Slot slot, bool reaches_goal, bool is_in_reach);

  TileRequest request_;
  bool is_goal_ = false;  // `request_.to` counts as the goal, and is not only the nearest that the walls allow
  // A plan ignores doors until one bars its path. It keeps the part before that, for want of a way round.
  base::Vector<TileSearch::Point> up_to_door_;
  std::uint64_t searched_ = 0;

  std::uint64_t overhead_ = 0;
  base::NotCopied<TileSearch> search_;
  base::NotCopied<base::Vector<TileSearch::Point>> path_;
  base::NotCopied<base::Vector<nav::Island>> islands_;
};

}  // namespace npc::crowd
