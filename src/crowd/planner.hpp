// Plans routes, first come first served, within a budget of work for each step.
#pragma once

#include "base/heap.hpp"
#include "crowd/body.hpp"
#include "crowd/gates.hpp"
#include "nav/journey.hpp"

#include <span>
#include <tuple>

namespace npc::crowd {

struct Crowd;

/// On a bare open plane, searches run on a floor as large as the world.
const nav::Mesh& mesh_to_search(const Crowd& crowd);

class Planner {
 public:
  /// A plan ignores barriers until one turns out to be in its way. Then it tries round them, and failing that, up to
  /// it.
  enum class Stage : std::uint8_t { Plain, RoundBarriers, UpToBarrier };

  /// Plans the body's trip from wherever it is when its turn comes. A body that is already queued keeps its place.
  void request(Crowd& crowd, Slot slot);
  /// Turns a standing body along the first leg of the route that it would take to a goal.
  void request_look(Crowd& crowd, Slot slot, const Spot& goal);
  /// Drops the body's request, and its search if that is under way.
  void cancel(Crowd& crowd, Slot slot);
  void run(Crowd& crowd);
  /// Runs a search that was left part-way to its end. Call before changing the mesh or the links.
  void finish_search(Crowd& crowd);
  /// For the rest of a route that stays as it is, when narrow places have come or gone.
  void find_gates_again(Crowd& crowd, Slot slot);

  [[nodiscard]] std::span<const Slot> waiting() const { return std::span(queue_).subspan(head_); }
  /// The body whose search was left part-way, if any.
  [[nodiscard]] Slot suspended() const { return current_; }

  /// What a snapshot holds of the suspended search: all that it was started from, and how far it has got.
  auto stored_search() {
    return std::tie(request_, radius_, reaches_goal_, stage_, before_barrier_, barred_, discs_, body_discs_, searched_);
  }
  /// Call after filling in `stored_search`. The search is run again up to the same point when it is next needed.
  void restore(std::span<const Slot> waiting, Slot suspended);

  /// Triangles crossed, ever.
  [[nodiscard]] std::uint64_t work(const Crowd& crowd) const;

 private:
  void begin(Crowd& crowd, Slot slot);
  void gather_firm_bodies(const Crowd& crowd, Slot slot);
  void start_search(Crowd& crowd);
  void run_search(Crowd& crowd, std::uint64_t allowance);
  void catch_up(Crowd& crowd);
  bool try_round_barriers(Crowd& crowd, bool found);
  void bar_doors(const Crowd& crowd);
  void finish(Crowd& crowd, bool found);
  void adopt_journey(Crowd& crowd, Slot slot);

  base::Vector<Slot> queue_;
  std::size_t head_ = 0;
  std::uint64_t overhead_ = 0;

  Slot current_ = none;
  const nav::Mesh* mesh_ = nullptr;
  nav::SearchRequest request_;
  double radius_ = 0;
  std::uint64_t searched_ = 0;  // the work done on the request
  bool was_restored_ = false;   // so `journey_` has not done that work yet
  bool reaches_goal_ = false;
  Stage stage_ = Stage::Plain;
  nav::Place before_barrier_;
  base::Vector<nav::ClosedLine> barred_;
  std::uint32_t body_discs_ = 0;
  nav::Journey journey_;
  GateFinder gate_finder_;
  nav::Detours detours_;
  base::Vector<std::pair<double, Slot>> firm_;
  base::Vector<nav::Disc> discs_;
  base::Vector<nav::Hop> hops_;
  base::Vector<nav::Island> islands_;
};

}  // namespace npc::crowd
