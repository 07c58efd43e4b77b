// Finds out whether and how a body could get somewhere, by its own rules for doors, links and terrain. It knows no
// other bodies. Short searches are made at once, on the side of the budget, and long ones are left to `LongWays`.
#pragma once

#include "crowd/planning/long_ways.hpp"

#include <functional>

namespace npc::crowd {

/// The slot under which one from another world is granted its permits, for as long as a search takes.
inline constexpr Slot visitor = none - 1;

struct Walker {
  const Body& body;
  Slot slot;  ///< For its permits alone.
  std::span<const float> terrain_costs;
};

struct WayPoint {
  Location location;
  bool is_landing = false;  ///< It is reached by a link or a teleport, and not on foot.
};

struct WayRequest {
  Location goal;
  nav::Reach reach;                                   ///< For a goal that it cannot walk to.
  double most = infinity;                             ///< A way that costs this much is of no interest.
  std::function<bool(const Location&)> may_end_at{};  ///< By default, anywhere.
  base::Vector<WayPoint>* points = nullptr;           ///< With `SearchOn`: those of the way that is found are appended.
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
  std::optional<Way> find(Crowd& crowd, const Walker& walker, const WayRequest& request, Enquiry& enquiry);

 private:
  std::optional<Way> find_from(Crowd& crowd, const Walker& walker, const Location& start, const WayRequest& request,
                               Enquiry& enquiry);
  std::optional<Way> find_by_teleport(Crowd& crowd, const Walker& walker, const WayRequest& request, Enquiry& enquiry);
  std::optional<Way> search(Crowd& crowd, const Walker& walker, const nav::PathProblem& problem, Enquiry& enquiry);
  nav::SearchStatus search_at_once(Crowd& crowd, const Walker& walker, nav::PathProblem problem, Enquiry& enquiry);
  void frame_question(const Crowd& crowd, const Walker& walker, const nav::PathProblem& problem);
  void list_doors(Crowd& crowd, const Walker& walker);

  nav::PathSearch search_;
  nav::Blockers blockers_;
  WayQuestion question_;
  base::Vector<nav::Disc> posts_;
  base::Vector<nav::Island> islands_;
  base::Vector<nav::Place> sides_;
  base::Vector<std::pair<double, std::uint32_t>> teleports_;
};

}  // namespace npc::crowd
