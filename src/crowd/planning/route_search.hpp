// The making of one body's route, which may take several searches, and may be left part-way between steps.
#pragma once

#include "base/heap.hpp"
#include "base/not_copied.hpp"
#include "crowd/body.hpp"
#include "crowd/passages/gates.hpp"
#include "crowd/planning/teleports.hpp"
#include "crowd/tiles/tile_planning.hpp"
#include "nav/search/path_search.hpp"

#include <span>
#include <tuple>

namespace npc::crowd {

struct Crowd;

/// On a bare open plane, searches run on a floor as large as the world.
const nav::Mesh& mesh_to_search(const Crowd& crowd);

/// Where a body that asks for a plan is bound: its goal, its post, or what it is to face.
Location location_to_reach(const Crowd& crowd, Slot slot);
/// Gives the body the straight line there as its route.
void adopt_straight_line(Crowd& crowd, Slot slot);

/// Appends the doors that bar the body, and a disc for each end of one that meets no wall. Returns the work.
std::uint64_t list_barred(const Crowd& crowd, const Body& body, Slot slot, base::Vector<nav::ClosedLine>& lines,
                          base::Vector<nav::Disc>& posts);

/// Appends a disc for the end of a door, if that is on the floor.
void add_post(const nav::Mesh& mesh, const Location& post, nav::HeightClass height_class,
              base::Vector<nav::Disc>& posts);

/// Whether the goal can be walked to from a teleport's exit.
struct ExitTrial {
  std::uint32_t teleport = none;
  bool must_gain = false;  ///< For less than the way past the teleport costs.
  bool has_room = false;   ///< A body that does not fit at the exit just walks on.
  bool leads_on = false;
};

class RouteSearch {
 public:
  /// A plan ignores barriers and teleports until one turns out to be in its way. Then it searches for a way round them.
  /// Failing that, it goes through a teleport that leads on to the goal, or up to what is in the way.
  enum class Stage : std::uint8_t { Plain, RoundBarriers, ThroughTeleport, UpToBarrier };

  /// Starts on the body's trip, from where it is. One that stands is only turned along the first leg of the way to its
  /// `Route::end`. See `nav::SearchRequest::is_weighted`.
  void begin(Crowd& crowd, Slot slot, bool is_weighted);
  /// Goes on until the body has its answer, or about this much work has been done.
  void run(Crowd& crowd, std::uint64_t allowance);
  void drop() { slot_ = none; }
  /// No snapshot holds the paths that searches share, so none may outlast the step.
  void end_step(Crowd& crowd);
  /// Finds the gates of a route again, without planning, after a change of the mesh.
  void find_gates_again(Crowd& crowd, Slot slot);

  /// The body whose route it is making, if any.
  [[nodiscard]] Slot slot() const { return slot_; }
  /// If so, a snapshot holds `stored_tile_search` in place of `stored_search`, and there are no places.
  [[nodiscard]] bool is_on_tiles(const Crowd& crowd) const;
  auto stored_tile_search() { return on_tiles_.stored(); }
  /// What a snapshot holds of a search under way: all that it was started from, and how far it has got.
  auto stored_search() {
    return std::tie(request_, radius_, reaches_goal_, stage_, before_barrier_, barred_, discs_, body_discs_, searched_,
                    shunned_, teleport_ahead_, nearest_, nearest_is_goal_, sides_, has_listed_sides_, side_, best_side_,
                    best_cost_, queue_line_, most_round_queue_, is_guided_, guide_costs_, exit_trials_, is_trying_exit_,
                    exit_request_, most_from_exit_, searched_from_exit_, minds_lines_);
  }
  /// Visits every place among those.
  template <class Visit>
  void for_each_place(Visit visit) {
    for (nav::Place* place : {&request_.from, &request_.to, &before_barrier_, &nearest_}) visit(*place);
    if (is_trying_exit_) {
      for (nav::Place* place : {&exit_request_.from, &exit_request_.to}) visit(*place);
    }
    for (nav::Disc& disc : discs_) visit(disc.place);
    for (nav::Place& side : sides_) visit(side);
  }
  /// Call after filling in `stored_search`. The search is run again up to the same point when it is next needed.
  void restore(Slot slot) {
    slot_ = slot;
    was_restored_ = true;
  }
  /// Runs a restored search up to where it was saved. One that is not valid on this mesh is asked for again.
  void catch_up(Crowd& crowd);

  /// All the work done so far, in triangles crossed.
  [[nodiscard]] std::uint64_t work(const Crowd& crowd) const;

 private:
  void look_up_links(Crowd& crowd, nav::Place from);
  [[nodiscard]] nav::QueryFilter filter(const Crowd& crowd) const;
  void head_for(Crowd& crowd, nav::Place end, bool is_goal);
  void start_search(Crowd& crowd);
  void start_path_search(Crowd& crowd);
  void run_search(Crowd& crowd, std::uint64_t allowance);
  [[nodiscard]] bool is_restored_search_sound(const Crowd& crowd) const;
  void finish(Crowd& crowd, bool found);
  std::span<const nav::Bend> first_leg(Crowd& crowd, Slot slot);
  void adopt_path_search(Crowd& crowd, Slot slot);

  // In route_search_sides.cpp.
  [[nodiscard]] double unwalked(const Crowd& crowd, nav::Place end) const;
  void find_sides(Crowd& crowd);
  bool try_next_side(Crowd& crowd);
  bool try_other_sides(Crowd& crowd, bool& found);

  // In route_search_detours.cpp. Each `try_` returns whether it has started another search.
  void list_blockers(const Crowd& crowd, Slot slot);
  void gather_blockers(const Crowd& crowd, Slot slot);
  void clear_detour();
  [[nodiscard]] bool is_detour() const { return !discs_.empty() || minds_lines_ || !shunned_.empty(); }
  [[nodiscard]] double longest_detour(const Crowd& crowd) const;
  bool accept_length(Crowd& crowd);
  bool try_round_barriers(Crowd& crowd);
  bool is_door_before(const Crowd& crowd, const TeleportMeeting& meeting);
  std::optional<bool> leads_on(Crowd& crowd, std::uint32_t teleport, double most_cost);
  void start_exit_search(Crowd& crowd);
  void run_exit_search(Crowd& crowd, std::uint64_t allowance);
  bool is_way_from_exit_clear(Crowd& crowd);
  bool try_detour(Crowd& crowd);
  bool try_through_teleport(Crowd& crowd);
  bool try_up_to_barrier(Crowd& crowd);

  // In route_search_traffic.cpp.
  void shun_queue(const Crowd& crowd);
  bool is_worth_going_round(Crowd& crowd);
  void join_queue_after_all(Crowd& crowd);

  std::uint64_t overhead_ = 0;

  Slot slot_ = none;
  const nav::Mesh* mesh_ = nullptr;
  nav::SearchRequest request_;
  double radius_ = 0;
  std::uint64_t searched_ = 0;  // the work done on the request
  bool was_restored_ = false;   // so `path_search_` has not done that work yet
  bool is_guided_ = false;
  base::Vector<float> guide_costs_;  // those that its guide is for
  bool reaches_goal_ = false;
  Stage stage_ = Stage::Plain;
  nav::Place before_barrier_;
  bool minds_lines_ = false;  // one-way edges, and these doors
  base::Vector<nav::ClosedLine> barred_;
  std::uint32_t body_discs_ = 0;
  base::Vector<std::uint32_t> shunned_;  // the teleports that it goes round, sorted
  std::uint32_t teleport_ahead_ = none;  // the first on the plain path, if the body could walk into it

  // A path search that has ended is judged again each time that the trial of an exit has.
  bool has_path_ = false;
  base::Vector<ExitTrial> exit_trials_;
  bool is_trying_exit_ = false;  // the last of those
  nav::SearchRequest exit_request_;
  std::optional<double> most_from_exit_;
  std::uint64_t searched_from_exit_ = 0;

  std::optional<nav::ClosedLine> queue_line_;  // across a bottleneck whose queue it tries to go round
  double most_round_queue_ = 0;                // metres, with other queues counted as metres too

  // A goal that is in reach from several sides gets a search to each, and the body takes the cheapest.
  nav::Place nearest_;  // to the goal, of the places that the walls let it get to
  bool nearest_is_goal_ = false;
  base::Vector<nav::Place> sides_;
  bool has_listed_sides_ = false;
  std::uint32_t side_ = none;  // the one being searched for, while they are compared
  std::uint32_t best_side_ = none;
  double best_cost_ = 0;

  base::NotCopied<nav::PathSearch> path_search_;
  base::NotCopied<nav::PathSearch> exit_search_;  // from where a teleport comes out
  base::Vector<TeleportMeeting> meetings_;
  base::Vector<TeleportMeeting> exit_meetings_;
  base::Vector<nav::Island> exit_islands_;
  base::Vector<nav::Bend> way_to_teleport_;
  base::NotCopied<GateFinder> gate_finder_;
  base::NotCopied<nav::Blockers> blockers_;
  base::Vector<std::pair<double, Slot>> blocking_bodies_;
  base::Vector<nav::Disc> discs_;
  base::NotCopied<std::shared_ptr<const nav::Connections>> connections_;
  base::NotCopied<std::shared_ptr<const nav::Guide>> guide_;
  base::Vector<nav::Island> islands_;
  base::Vector<nav::Bend> reshaped_;
  TileRouteSearch on_tiles_;
};

}  // namespace npc::crowd
