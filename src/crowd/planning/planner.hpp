// A time-sliced path queue. It plans routes within each step's budget, and never keeps a short search waiting behind a
// long one.
//
// There are three queues, each first come, first served. A request joins the first or the second by the distance to its
// goal. A search that outgrows its queue's limit is dropped, and starts again from the next. Only those of the last
// are left part-way between steps.
#pragma once

#include "crowd/planning/guides.hpp"
#include "crowd/planning/long_ways.hpp"
#include "crowd/planning/route_search.hpp"

namespace npc::crowd {

class Planner {
 public:
  /// The queues, as indices, and as bits of `Trip::queued`.
  enum Tier : std::uint8_t { Near, Far, Long };
  static constexpr std::size_t tiers = 3;

  Guides guides;
  LongWays long_ways;

  /// Plans the body's trip from wherever it is when its turn comes. A body that is already queued keeps its place.
  void request(Crowd& crowd, Slot slot);
  /// Drops the body's request, and its search if that is under way.
  void cancel(Crowd& crowd, Slot slot);
  /// Returns the work that it did.
  std::uint64_t run(Crowd& crowd);
  /// Has a search that was left part-way start again. Call before changing anything that it reads.
  void restart_search(Crowd& crowd);
  void find_gates_again(Crowd& crowd, Slot slot) { quick_.find_gates_again(crowd, slot); }

  /// How many requests are in the queues.
  [[nodiscard]] std::size_t waiting() const;
  [[nodiscard]] std::span<const Slot> queue(std::size_t tier) const {
    return std::span(queues_[tier].slots).subspan(queues_[tier].head);
  }
  /// The body whose search was left part-way, if any.
  [[nodiscard]] Slot suspended() const { return long_.slot(); }

  // For snapshots.
  void restore_queue(std::size_t tier, std::span<const Slot> slots) { queues_[tier] = {{slots.begin(), slots.end()}}; }
  RouteSearch& long_search() { return long_; }
  auto stored() { return std::tuple_cat(std::tie(long_work_, advance_, guides.stored()), long_ways.stored()); }
  /// Call for a planner that has been copied, as the copy has no search under way.
  void note_copied() {
    long_.restore(long_.slot());
    long_ways.note_copied();
  }

 private:
  struct Queue {
    base::Vector<Slot> slots;
    std::size_t head = 0;
  };

  [[nodiscard]] std::uint64_t work(const Crowd& crowd) const;
  void enqueue(Crowd& crowd, Slot slot, Tier tier);
  Slot next_in(Crowd& crowd, Tier tier);
  void try_quickly(Crowd& crowd, Slot slot, Tier tier);
  void serve(Crowd& crowd, Tier tier, std::uint64_t until);
  void serve_long(Crowd& crowd, std::uint64_t until);
  void serve_long_ways(Crowd& crowd, std::uint64_t until);
  void check_doubted_routes(Crowd& crowd, std::uint64_t until);
  void give_head_starts(Crowd& crowd, std::uint64_t until);
  void serve_shortcuts(Crowd& crowd, std::uint64_t until);

  std::array<Queue, tiers> queues_;
  RouteSearch quick_;
  RouteSearch long_;
  std::uint64_t long_work_ = 0;  // done on the request that `long_` has
  std::uint64_t advance_ = 0;    // that it may borrow in its next turn
  std::uint64_t overhead_ = 0;
  base::NotCopied<nav::ExactSearch> sketch_;
  base::Vector<nav::Turn> sketched_;
  base::Vector<nav::Bend> head_start_;
};

}  // namespace npc::crowd
