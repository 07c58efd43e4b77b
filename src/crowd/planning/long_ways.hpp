// The searches that were too long for `WayFinder` to make at once. The planner makes them in turn, a slice in each
// step, and their answers are kept for as long as somebody goes on asking.
#pragma once

#include "base/heap.hpp"
#include "base/not_copied.hpp"
#include "crowd/body.hpp"
#include "nav/search/path_search.hpp"

#include <array>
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
  nav::HeightClass height_class = 0;
};

class LongWays {
 public:
  /// The hash of what makes questions alike, and that of the doors that are barred.
  using Key = std::array<std::uint64_t, 2>;

  struct Entry {
    WayQuestion question;
    bool has_answer = false;
    std::uint64_t ticket = 0;  ///< Its place in the queue, or 0 while it is not in that.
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
  /// Each question is searched again. Its old answer stands until then, so an obstacle that never rests starves nobody.
  void note_changed_ground(Crowd& crowd);
  [[nodiscard]] bool is_searching() const { return searching_.has_value(); }

  auto stored() { return std::tie(entries_, searching_, searched_, advance_, is_guided_); }
  /// Call after a copy or a restore. The search is run again up to the same point by `catch_up`.
  void note_copied() { was_copied_ = true; }
  void catch_up(Crowd& crowd);

 private:
  void restart_search();
  bool start_next(Crowd& crowd);
  bool start(Crowd& crowd, const WayQuestion& question);
  void go_on(Crowd& crowd, std::uint64_t allowance);
  void answer(const std::optional<Way>& way);

  base::SortedMap<Key, Entry> entries_;
  std::optional<Key> searching_;
  std::uint64_t searched_ = 0;  // the work done on that
  std::uint64_t advance_ = 0;   // that it may borrow in its next turn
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
