// Finds out whether and how a body could get somewhere, by its own rules for doors, links and terrain. It knows no
// other bodies. Short searches are made at once, on the side of the budget, and long ones are left to `LongWays`.
#pragma once

#include "crowd/planning/long_ways.hpp"

#include <functional>

namespace npc::crowd {

struct WayRequest {
  Location goal;
  nav::Reach reach;                                   ///< For a goal that it cannot walk to.
  double most = infinity;                             ///< A way that costs this much is of no interest.
  std::function<bool(const Location&)> may_end_at{};  ///< By default, anywhere.
};

/// The searches for one decision, which share an allowance.
struct Enquiry {
  /// What becomes of a search that is too long for it.
  enum class IfLong : std::uint8_t { GiveUp, AskAgainLater, SearchOn };

  IfLong if_long = IfLong::GiveUp;
  std::uint64_t work_left = 10'000;
  bool is_open = false;  ///< Some search has no answer, so a way that was not found may yet exist.
};

class WayFinder {
 public:
  /// The cheapest way on foot and by links, or failing that through one teleport.
  std::optional<Way> find(Crowd& crowd, Slot slot, const WayRequest& request, Enquiry& enquiry);

 private:
  std::optional<Way> find_from(Crowd& crowd, Slot slot, const Location& start, const WayRequest& request,
                               Enquiry& enquiry);
  std::optional<Way> find_by_teleport(Crowd& crowd, Slot slot, const WayRequest& request, Enquiry& enquiry);
  std::optional<Way> search(Crowd& crowd, Slot slot, const nav::PathProblem& problem, Enquiry& enquiry);
  nav::SearchStatus search_at_once(Crowd& crowd, Slot slot, nav::PathProblem problem, Enquiry& enquiry);
  void frame_question(const Crowd& crowd, Slot slot, const nav::PathProblem& problem);
  void list_doors(Crowd& crowd, Slot slot);

  nav::PathSearch search_;
  nav::Blockers blockers_;
  WayQuestion question_;
  base::Vector<nav::Disc> posts_;
  base::Vector<nav::Island> islands_;
  base::Vector<nav::Place> sides_;
  base::Vector<std::pair<double, std::uint32_t>> teleports_;
};

}  // namespace npc::crowd
