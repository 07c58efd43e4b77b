// Finds out at once whether and how a body could get somewhere, by its own rules for doors, links and terrain.
// It knows no other bodies, and its work counts as done on the side of the budget.
#pragma once

#include "crowd/body.hpp"
#include "nav/search/path_search.hpp"

#include <functional>

namespace npc::crowd {

struct Crowd;

struct WayRequest {
  Location goal;
  nav::Reach reach;                                   ///< For a goal that it cannot walk to.
  double most = infinity;                             ///< A way that costs this much is of no interest.
  std::function<bool(const Location&)> may_end_at{};  ///< By default, anywhere.
};

struct Way {
  Location end;
  Location before_end;  ///< Its last straight line starts here.
  double cost = 0;      ///< Metres, priced by their terrain.
};

class WayFinder {
 public:
  /// The cheapest way on foot and by links, or failing that through one teleport.
  std::optional<Way> find(Crowd& crowd, Slot slot, const WayRequest& request);

 private:
  std::optional<Way> find_from(Crowd& crowd, Slot slot, const Location& start, const WayRequest& request);
  std::optional<Way> find_by_teleport(Crowd& crowd, Slot slot, const WayRequest& request);
  bool search(Crowd& crowd, Slot slot, nav::PathProblem problem);

  nav::PathSearch search_;
  nav::Blockers blockers_;
  base::Vector<nav::ClosedLine> barred_;
  base::Vector<nav::Disc> posts_;
  base::Vector<nav::Island> islands_;
  base::Vector<nav::Place> sides_;
  base::Vector<std::pair<double, std::uint32_t>> teleports_;
};

}  // namespace npc::crowd
