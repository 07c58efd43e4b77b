// The searches that were too long for `WayFinder` to make at once. The planner makes them in turn, a slice in each
// step, and their answers are kept for as long as somebody goes on asking.
#pragma once

#include "base/heap.hpp"
#include "base/not_copied.hpp"
#include "crowd/body.hpp"
#include "nav/search/path_search.hpp"

#include <memory>

namespace npc::crowd {

struct Crowd;

struct Way {
  Location end;
  Location before_end;  ///< Its last straight line starts here.
  double cost = 0;      ///< Metres, priced by their terrain.
};

/// The way that a search has found. `height` is for ground that has none of its own.
Way way_found_by(const Crowd& crowd, const nav::PathSearch& search, float height);

/// All that one search reads besides the mesh and the links. It names no body, so it can be run again after a restore.
struct WayQuestion {
  Location from;
  Location to;
  double radius = 0;
  double most = infinity;  ///< A way that costs this much is of no interest.
  base::Vector<float> terrain_costs;
  base::Vector<std::string> link_tags;
  base::Vector<nav::ClosedLine> barred;
  base::Vector<Location> posts;  ///< Ends of those that meet no wall.
};

class LongWays {
 public:
  struct Entry {
    WayQuestion question;
    std::uint64_t doors = 0;   ///< The hash of `question.barred`.
    std::uint64_t ticket = 0;  ///< Its place in the queue, or 0 once it is answered.
    Step asked_at = 0;         ///< The latest time.
    std::optional<Way> way;
  };

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  /// Whether a question like this one has been asked, whatever its doors and its `most`.
  [[nodiscard]] bool knows(const WayQuestion& question) const;
  /// Queues the question unless it is known.
  const Entry& ask(Crowd& crowd, const WayQuestion& question);

  /// Call once in each step.
  void forget_unasked(const Crowd& crowd);
  /// Returns the work of its searches, besides that of the crowd's `mesh_query`.
  std::uint64_t run(Crowd& crowd, std::uint64_t allowance);
  /// As `Planner::restart_search`.
  void restart_search();
  [[nodiscard]] bool is_searching() const { return searching_.has_value(); }

  auto stored() { return std::tie(entries_, searching_, searched_, advance_, is_guided_); }
  /// Call after a copy or a restore. The search is run again up to the same point by `catch_up`.
  void note_copied() { was_copied_ = true; }
  void catch_up(Crowd& crowd);

 private:
  bool start_next(Crowd& crowd);
  bool start(Crowd& crowd, const WayQuestion& question);
  void go_on(Crowd& crowd, std::uint64_t allowance);
  void answer(const std::optional<Way>& way);

  base::SortedMap<std::uint64_t, Entry> entries_;  // by the hash of what makes questions alike
  std::optional<std::uint64_t> searching_;         // a key of those
  std::uint64_t searched_ = 0;                     // the work done on that
  std::uint64_t advance_ = 0;                      // that it may borrow in its next turn
  bool is_guided_ = false;
  bool was_copied_ = false;

  base::NotCopied<nav::PathSearch> search_;
  base::NotCopied<nav::Blockers> blockers_;
  base::NotCopied<base::Vector<float>> terrain_costs_;
  base::NotCopied<base::Vector<nav::Disc>> posts_;
  base::NotCopied<std::shared_ptr<const nav::Connections>> connections_;
  base::NotCopied<std::shared_ptr<const nav::Guide>> guide_;
};

}  // namespace npc::crowd
