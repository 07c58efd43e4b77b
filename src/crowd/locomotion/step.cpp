// One step of movement. Those on the grid come last: see tiles/tile_steps.hpp. Of the others, first every body decides
// on a move from the state at the start of the step, and then all move. Both phases run in parallel. Work that touches
// other bodies or the planner comes last, on one thread.
#include "base/call.hpp"
#include "base/hints.hpp"
#include "crowd/avoidance/collision.hpp"
#include "crowd/avoidance/deadlocks.hpp"
#include "crowd/avoidance/parting.hpp"
#include "crowd/avoidance/single_file.hpp"
#include "crowd/locomotion/decision.hpp"
#include "crowd/locomotion/facing.hpp"
#include "crowd/locomotion/ground.hpp"
#include "crowd/planning/progress.hpp"
#include "crowd/tiles/tile_steps.hpp"
#include "crowd/unguarded.hpp"

#include <bit>

namespace npc::crowd {
namespace {

using base::Bits;

// Seconds of quiet before a standing body is skipped.
constexpr float sleep_after = 0.3F;
// Fewer bodies than this are moved sooner than another thread could be woken.
constexpr std::size_t least_per_task = 512;
// Tasks for each thread, so that one which is held up does not keep the others waiting.
constexpr std::size_t tasks_per_thread = 24;
// When fewer than one body in this many is awake, a grid query for each is cheaper than testing all pairs.
constexpr std::size_t pairs_pay_from = 16;
// Words of slots that are moved as one batch, small enough for their bodies to stay in the L1 cache.
constexpr std::uint32_t batch_words = 2;
constexpr std::uint32_t batch_slots = batch_words * Bits::per_word;

/// The part of `count` things that is one worker's.
struct WorkRange {
  std::uint32_t first = 0;
  std::uint32_t end = 0;

  WorkRange(const Crowd& crowd, const Worker& worker, std::size_t count) {
    const auto index = static_cast<std::size_t>(&worker - crowd.workers.data());
    first = static_cast<std::uint32_t>(count * index / crowd.workers.size());
    end = static_cast<std::uint32_t>(count * (index + 1) / crowd.workers.size());
  }
};

void resize_workers(Crowd& crowd, const Jobs& jobs) {
  const std::size_t most =
      jobs.parallel_for && jobs.threads > 1 ? static_cast<std::size_t>(jobs.threads) * tasks_per_thread : 1;
  const std::size_t count = std::clamp<std::size_t>(crowd.bodies.size() / least_per_task, 1, most);
  if (count == crowd.workers.size()) return;
  crowd.workers.resize(count);
  crowd.grid.has_pairs = false;
}

template <class Work>
void for_each_worker(Crowd& crowd, const Jobs& jobs, Work work) {
  if (crowd.workers.size() == 1 || crowd.stats.awake < 2 * least_per_task) {
    // NOLINTNEXTLINE(misc-const-correctness): the work changes it.
    for (Worker& worker : crowd.workers) work(crowd, worker);
    return;
  }
  const auto task = [&crowd, work, heap = base::HeapScope::current()](int index) {
    const base::Call entered(heap);
    work(crowd, crowd.workers[static_cast<std::size_t>(index)]);
  };
  const base::Call to_the_game;
  jobs.parallel_for(static_cast<int>(crowd.workers.size()), std::cref(task));
}

void find_crowded(Crowd& crowd, Worker& worker) {
  if (!crowd.grid.has_pairs) {
    const WorkRange share(crowd, worker, crowd.grid.size());
    worker.pairs.is_complete = crowd.kernels->list_pairs(crowd, worker, share.first, share.end);
  }
  if (worker.pairs.is_complete) crowd.kernels->test_pairs(crowd, worker);
}

/// The broad phase: finds the bodies that could touch another in this step. Marking too many only costs time.
void mark_crowded(Crowd& crowd, const Jobs& jobs) {
  bool is_known = crowd.scan_period > 1 && crowd.stats.awake * pairs_pay_from >= crowd.grid.size();
  if (is_known) {
    for_each_worker(crowd, jobs, find_crowded);
    crowd.grid.has_pairs = true;
    is_known = std::all_of(crowd.workers.begin(), crowd.workers.end(),
                           [](const Worker& worker) { return worker.pairs.is_complete; });
  }
  if (!is_known) {
    crowd.crowded = crowd.movers;
    return;
  }
  crowd.crowded.clear();
  for (const Worker& worker : crowd.workers) {
    for (const Slot slot : worker.crowded) crowd.crowded.set(slot);
  }
}

void decide_range(Crowd& crowd, Worker& worker) {
  const WorkRange share(crowd, worker, crowd.movers.words());
  decide_moves(crowd, worker, share.first, share.end);
}

void fall_asleep_if_quiet(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  const bool stands = body.drive == Drive::Stand || body.pace == 0;
  const bool is_quiet = !crowd.collides(slot) || (avoidance.calm_seconds > sleep_after &&
                                                  !avoidance.yielding->has_post && avoidance.yielding->cornered == 0);
  if (stands && is_zero(body.velocity) && is_zero(body.look) && is_quiet) crowd.awake.set(slot, false);
}

void make_move(Crowd& crowd, Worker& worker, Slot slot, const Move& move) {
  Body& body = unguarded(crowd.bodies)[slot];
  if (!body.moved_by_host) {
    body.velocity = body.next_velocity;
    body.position += Vec(body.next_velocity) * crowd.step_seconds;
    worker.fastest = std::max(worker.fastest, static_cast<float>(length_squared(body.next_velocity)));
  }
  body.progress += static_cast<float>(dot(body.velocity, move.heading) * crowd.step_seconds);

  NeighbourView& view = crowd.views[slot];
  view.position = body.position;
  view.velocity = body.velocity;
  view.intent = body.moved_by_host && body.drive == Drive::Stand ? body.velocity : move.intent;
  view.heading = move.heading;
  if (crowd.scanners[slot] && crowd.collides(slot)) {
    view.remaining = move.remaining;
    crowd.two_way[slot] = move.two_way;
    publish_right_of_way(crowd, slot);
  }
  if (body.drive == Drive::Stand || body.drive == Drive::Steer) {
    if (is_zero(move.intent) && is_zero(body.next_velocity)) fall_asleep_if_quiet(crowd, slot);
  } else if (!crowd.coasting[slot] && may_have_arrived(crowd, slot)) {
    worker.arrivals.push_back(slot);
  }
}

/// What the kernel does for other coasting bodies, but for moving them.
void coast_for_host(Crowd& crowd, Slot slot) {
  Body& body = unguarded(crowd.bodies)[slot];
  NeighbourView& view = crowd.views[slot];
  const Vec wish = body.next_velocity;
  if (wish != Vec(view.intent))
    body.next_velocity = wish + no_longer_than(Vec(view.intent) - wish, body.acceleration * crowd.step_seconds);
  if (Vec(body.facing) != Vec(body.look)) ease_turn(crowd, body);
  body.progress += static_cast<float>(dot(body.velocity, view.heading) * crowd.step_seconds);
  view.velocity = body.velocity;
}

NPC_ALWAYS_INLINE void prefetch_movers(const Crowd& crowd, std::uint32_t first_word, std::uint32_t end_word) {
  for (std::uint32_t word = first_word; word < end_word; ++word) {
    for (const Slot slot : SetBits(crowd.movers.word(word), word * Bits::per_word))
      base::prefetch_all(crowd.bodies[slot], crowd.views[slot]);
  }
}

void drop_passed_bends(Crowd& crowd, const Worker& worker) {
  for (const BendsPassed& passed : worker.bends_passed) {
    base::ShortList<RouteBend>& bends = unguarded(crowd.routes)[passed.slot].bends;
    bends.erase(bends.begin(), bends.begin() + passed.count);
    if (bends.empty()) bends = {};
  }
}

void make_moves(Crowd& crowd, Worker& worker) {
  worker.arrivals.clear();
  worker.fastest = 0;
  drop_passed_bends(crowd, worker);
  const WorkRange share(crowd, worker, crowd.movers.words());
  // The processor fetches ahead by itself only where most bodies move.
  const bool is_sparse = std::size_t{4} * crowd.stats.awake < crowd.bodies.size();
  constexpr std::uint32_t sparse_lead = 3 * batch_words;
  auto move = worker.moves.begin();
  std::array<Slot, batch_slots + max_lanes> coasters;
  for (std::uint32_t batch = share.first; batch < share.end; batch += batch_words) {
    const std::uint32_t end = std::min(batch + batch_words, share.end);
    const auto for_each_in = [&](const Bits& set, auto visit) {
      for (std::uint32_t word = batch; word < end; ++word) {
        for (const Slot slot : SetBits(set.word(word), word * Bits::per_word)) visit(slot);
      }
    };
    if (is_sparse) prefetch_movers(crowd, batch + sparse_lead, std::min(end + sparse_lead, share.end));
    std::size_t count = 0;
    for (std::uint32_t word = batch; word < end; ++word) {
      const Bits::Word decided = crowd.decided.word(word);
      for (const Slot slot : SetBits(decided, word * Bits::per_word))
        base::prefetch_all(crowd.routes[slot], crowd.trips[slot], crowd.avoidance_states[slot], crowd.params[slot]);
      Bits::Word coasting = crowd.movers.word(word) & ~decided;
      for (const Slot slot : SetBits(coasting & crowd.paced.word(word), word * Bits::per_word)) {
        if (!crowd.bodies[slot].moved_by_host) continue;
        coast_for_host(crowd, slot);
        coasting &= ~(Bits::Word{1} << slot % Bits::per_word);
      }
      for (const Slot slot : SetBits(coasting, word * Bits::per_word)) coasters[count++] = slot;
    }
    if (count > 0) {
      std::fill_n(&coasters[count], max_lanes, coasters[count - 1]);
      worker.fastest = std::max(worker.fastest, crowd.kernels->coast(crowd, std::span(coasters).first(count)));
    }
    for_each_in(crowd.decided, [&](Slot slot) { make_move(crowd, worker, slot, *move++); });
    if (has_uneven_ground(crowd)) for_each_in(crowd.movers, [&](Slot slot) { follow_ground(crowd, slot); });
  }
}

void run_deferred(Crowd& crowd, const DeferredWork& deferred) {
  const Slot slot = deferred.slot;
  if (crowd.bodies[slot].drive != deferred.drive) return;
  if (deferred.presser != none) pass_down_the_file(crowd, slot);
  if (deferred.needs_review) {
    resolve_deadlock(crowd, slot, deferred.presser);
    review_progress(crowd, slot, deferred.saw_blocker);
    publish_right_of_way(crowd, slot);
  }
  if (deferred.is_off_route && crowd.bodies[slot].drive == deferred.drive) crowd.planner.request(crowd, slot);
}

void run_all_deferred(Crowd& crowd, std::span<const DeferredWork> deferred) {
  constexpr std::size_t fetched_ahead = 4;
  for (std::size_t i = 0; i < deferred.size(); ++i) {
    const Slot later = deferred[std::min(i + fetched_ahead, deferred.size() - 1)].slot;
    base::prefetch_all(crowd.bodies[later], crowd.params[later], crowd.avoidance_states[later], crowd.trips[later],
                       crowd.routes[later], crowd.views[later]);
    run_deferred(crowd, deferred[i]);
  }
}

/// Those that are off the grid. Returns how many on it are awake.
std::uint32_t list_movers(Crowd& crowd) {
  crowd.stats = {};
  std::uint32_t on_grid = 0;
  for (std::uint32_t word = 0; word < crowd.movers.words(); ++word) {
    const Bits::Word awake = crowd.awake.word(word) &= ~crowd.suspended.word(word);
    const Bits::Word free = crowd.movers.word(word) = awake & ~crowd.tiles.bodies.word(word);
    crowd.moved.word(word) |= awake;
    if (free != 0) crowd.stats.awake += static_cast<std::uint32_t>(std::popcount(free));
    if (free != awake) on_grid += static_cast<std::uint32_t>(std::popcount(awake & ~free));
  }
  for (const auto& entry : crowd.links.traversals) crowd.movers.set(entry.first, false);
  return on_grid;
}

void move_free_bodies(Crowd& crowd, const Jobs& jobs) {
  resize_workers(crowd, jobs);
  crowd.barriers.refresh_index();
  crowd.teleports.refresh_index();
  crowd.files.refresh();
  if (crowd.tiles.count > 0) tile_holders(crowd);
  if (crowd.avoidance) {
    refresh_grid(crowd);
    mark_crowded(crowd, jobs);
  }
  for_each_worker(crowd, jobs, decide_range);
  close_up(crowd);
  for_each_worker(crowd, jobs, make_moves);
  float fastest = 0;
  for (const Worker& worker : crowd.workers) {
    fastest = std::max(fastest, worker.fastest);
    crowd.stats.scans += worker.scans;
  }
  crowd.grid.note_step(std::sqrt(fastest) * crowd.step_seconds);
  crowd.index.note_step(std::sqrt(fastest) * crowd.step_seconds);
  advance_traversals(crowd);

  for (const Worker& worker : crowd.workers) {
    for (const Slot slot : worker.arrivals) check_arrival(crowd, slot);
  }
  for (const Worker& worker : crowd.workers) run_all_deferred(crowd, worker.deferred);
  for (Worker& worker : crowd.workers) {
    for (const Slot slot : worker.woken) {
      crowd.awake.set(slot);
      crowd.avoidance_states[slot].calm_seconds = 0;
      crowd.skippable_scans[slot] = 0;
    }
    worker.woken.clear();
  }
  part_heaps(crowd);
}

}  // namespace

void move_bodies(Crowd& crowd, const Jobs& jobs) {
  untie_knots(crowd);
  if (crowd.avoidance && crowd.mesh != nullptr && crowd.now % crowd.scan_period == 0)
    crowd.passages.assign_turns(crowd);
  queue_at_links(crowd);
  const std::uint32_t on_grid = list_movers(crowd);
  if (crowd.stats.awake > 0) {
    move_free_bodies(crowd, jobs);
  } else {
    crowd.decided.clear();
    advance_traversals(crowd);
  }
  move_tile_walkers(crowd);
  crowd.stats.awake += on_grid;
}

}  // namespace npc::crowd
