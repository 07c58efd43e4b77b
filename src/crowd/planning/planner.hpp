// A time-sliced path queue: plans routes first come, first served, within a budget of work for each step.
#pragma once

#include "base/heap.hpp"
#include "base/not_copied.hpp"
#include "crowd/body.hpp"
#include "crowd/passages/gates.hpp"
#include "nav/search/path_search.hpp"

#include <span>
#include <tuple>

namespace npc::crowd {

struct Crowd;

/// On a bare open plane, searches run on a floor as large as the world.
const nav::Mesh& mesh_to_search(const Crowd& crowd);

class Planner {
 public:
  /// A plan ignores barriers until one turns out to be in its way. Then it searches for a way round them, and failing
  /// that, for a way up to that barrier.
  enum class Stage : std::uint8_t { Plain, RoundBarriers, UpToBarrier };

  /// Plans the body's trip from wherever it is when its turn comes. A body that is already queued keeps its place.
  /// One that stands is only turned along the first leg of the way to its `Route::end`.
  void request(Crowd& crowd, Slot slot);
  /// Drops the body's request, and its search if that is under way.
  void cancel(Crowd& crowd, Slot slot);
  void run(Crowd& crowd);
  /// Runs a search that was left part-way to its end. Call before changing the mesh or the links.
  void finish_search(Crowd& crowd);
  /// Finds the gates of a route again, without planning, after a change of the mesh.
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
  /// The same for a planner that has been copied, as the copy has no search under way.
  void note_copied() { was_restored_ = true; }

  /// All the work done so far, in triangles crossed.
  [[nodiscard]] std::uint64_t work(const Crowd& crowd) const;

 private:
  void begin(Crowd& crowd, Slot slot);
  void gather_blockers(const Crowd& crowd, Slot slot);
  void start_search(Crowd& crowd);
  void run_search(Crowd& crowd, std::uint64_t allowance);
  void catch_up(Crowd& crowd);
  bool try_round_barriers(Crowd& crowd, bool found);
  void collect_barred(const Crowd& crowd);
  void finish(Crowd& crowd, bool found);
  void adopt_path_search(Crowd& crowd, Slot slot);

  base::Vector<Slot> queue_;
  std::size_t head_ = 0;
  std::uint64_t overhead_ = 0;

  Slot current_ = none;
  const nav::Mesh* mesh_ = nullptr;
  nav::SearchRequest request_;
  double radius_ = 0;
  std::uint64_t searched_ = 0;  // the work done on the request
  bool was_restored_ = false;   // so `path_search_` has not done that work yet
  bool reaches_goal_ = false;
  Stage stage_ = Stage::Plain;
  nav::Place before_barrier_;
  base::Vector<nav::ClosedLine> barred_;
  std::uint32_t body_discs_ = 0;
  base::NotCopied<nav::PathSearch> path_search_;
  base::NotCopied<GateFinder> gate_finder_;
  base::NotCopied<nav::Blockers> blockers_;
  base::Vector<std::pair<double, Slot>> blocking_bodies_;
  base::Vector<nav::Disc> discs_;
  base::Vector<nav::OffMeshConnection> connections_;
  base::Vector<nav::Island> islands_;
};

}  // namespace npc::crowd
