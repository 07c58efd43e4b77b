// One step of movement. First every body decides on a move from how things stood, then all make their moves. Both
// are shared among workers. What is left to do in order, because it touches other bodies or the planner, comes last.
#include "base/call.hpp"
#include "base/prefetch.hpp"
#include "crowd/coasting.hpp"
#include "crowd/ground.hpp"
#include "crowd/knots.hpp"
#include "crowd/progress.hpp"
#include "crowd/rota.hpp"
#include "crowd/striding.hpp"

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
// When fewer than one body in this many is awake, each is quicker to look for neighbours by itself than all pairs are.
constexpr std::size_t pairs_pay_from = 16;
// Words of slots that are dealt with together, whose bodies stay in the nearest cache meanwhile.
constexpr std::uint32_t batch_words = 2;
constexpr std::uint32_t batch_slots = batch_words * Bits::per_word;

/// The part of `count` things that is one worker's.
struct Share {
  std::uint32_t first = 0;
  std::uint32_t end = 0;

  Share(const Crowd& crowd, const Worker& worker, std::size_t count) {
    const auto index = static_cast<std::size_t>(&worker - crowd.workers.data());
    first = static_cast<std::uint32_t>(count * index / crowd.workers.size());
    end = static_cast<std::uint32_t>(count * (index + 1) / crowd.workers.size());
  }
};

void hire_workers(Crowd& crowd, const Jobs& jobs) {
  const std::size_t most =
      jobs.parallel_for && jobs.threads > 1 ? static_cast<std::size_t>(jobs.threads) * tasks_per_thread : 1;
  const std::size_t count = std::clamp<std::size_t>(crowd.bodies.size() / least_per_task, 1, most);
  if (count == crowd.workers.size()) return;
  crowd.workers.resize(count);
  crowd.grid.has_pairs = false;
}

template <class Work>
void for_each_worker(Crowd& crowd, const Jobs& jobs, Work work) {
  if (crowd.workers.size() == 1 || crowd.tally.awake < 2 * least_per_task) {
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
    const Share share(crowd, worker, crowd.grid.size());
    worker.pairs.is_whole = crowd.kernels->list_pairs(crowd, worker, share.first, share.end);
  }
  if (worker.pairs.is_whole) crowd.kernels->test_pairs(crowd, worker);
}

/// Marking more bodies than need be only costs time.
void mark_crowded(Crowd& crowd, const Jobs& jobs) {
  bool is_known = crowd.think_period > 1 && crowd.tally.awake * pairs_pay_from >= crowd.grid.size();
  if (is_known) {
    for_each_worker(crowd, jobs, find_crowded);
    crowd.grid.has_pairs = true;
    is_known = std::all_of(crowd.workers.begin(), crowd.workers.end(),
                           [](const Worker& worker) { return worker.pairs.is_whole; });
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

void decide_own_share(Crowd& crowd, Worker& worker) {
  const Share share(crowd, worker, crowd.movers.words());
  decide_moves(crowd, worker, share.first, share.end);
}

void fall_asleep_if_quiet(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const Manners& manners = crowd.manners[slot];
  const bool stands = body.drive == Drive::Stand || body.pace == 0;
  const bool is_quiet = !crowd.collides(slot) ||
                        (manners.calm > sleep_after && !manners.dealings->has_post && manners.dealings->cornered == 0);
  if (stands && is_zero(body.velocity) && is_zero(body.look) && is_quiet) crowd.awake.set(slot, false);
}

void make_move(Crowd& crowd, Worker& worker, Slot slot, const Move& move) {
  Body& body = crowd.bodies[slot];
  if (!body.moved_by_host) {
    body.velocity = body.wish;
    body.position += Vec(body.wish) * crowd.step_seconds;
    worker.fastest = std::max(worker.fastest, static_cast<float>(length_squared(body.wish)));
  }
  body.gained += static_cast<float>(dot(body.velocity, move.heading) * crowd.step_seconds);

  Signal& signal = crowd.signals[slot];
  signal.position = body.position;
  signal.velocity = body.velocity;
  signal.intent = body.moved_by_host && body.drive == Drive::Stand ? body.velocity : move.intent;
  signal.heading = move.heading;
  if (crowd.thinkers[slot] && crowd.collides(slot)) {
    signal.remaining = move.remaining;
    publish_standing(crowd, slot);
  }
  if (body.drive == Drive::Stand || body.drive == Drive::Steer) {
    if (is_zero(move.intent) && is_zero(body.wish)) fall_asleep_if_quiet(crowd, slot);
  } else if (!crowd.coasting[slot] && may_have_arrived(crowd, slot)) {
    worker.arrivals.push_back(slot);
  }
}

void glide(Crowd& crowd, Slot first, Bits::Word gliders) {
  Body* const bodies = crowd.bodies.data();
  const std::size_t last = crowd.bodies.size() - 1;
  base::for_each_bit(gliders, first, [&](Slot slot) {
    base::prefetch(&bodies[std::min<std::size_t>(slot + Bits::per_word, last)]);
    Body& body = bodies[slot];
    body.velocity = body.wish;
    body.position += stride_at(crowd, body.wish);
  });
}

void make_moves(Crowd& crowd, Worker& worker) {
  worker.arrivals.clear();
  worker.fastest = 0;
  for (const BendsPassed& passed : worker.bends_passed) {
    base::ShortList<RouteBend>& bends = crowd.routes[passed.slot].bends;
    bends.erase(bends.begin(), bends.begin() + passed.count);
    if (bends.empty()) bends = {};
  }
  const Share share(crowd, worker, crowd.movers.words());
  auto move = worker.moves.begin();
  std::array<Slot, batch_slots + widest> coasters;
  for (std::uint32_t batch = share.first; batch < share.end; batch += batch_words) {
    const std::uint32_t end = std::min(batch + batch_words, share.end);
    const auto for_each_in = [&](const Bits& set, auto visit) {
      for (std::uint32_t word = batch; word < end; ++word)
        base::for_each_bit(set.word(word), word * Bits::per_word, visit);
    };
    for (std::uint32_t word = batch; word < end; ++word) {
      for (Bits::Word rest = crowd.decided.word(word); rest != 0; rest &= rest - 1) {
        const Slot slot = word * Bits::per_word + static_cast<Slot>(std::countr_zero(rest));
        base::prefetch_all(crowd.routes[slot], crowd.trips[slot], crowd.manners[slot], crowd.traits[slot]);
      }
    }
    std::size_t count = 0;
    for (std::uint32_t word = batch; word < end; ++word) {
      const Bits::Word coasting = crowd.movers.word(word) & ~crowd.decided.word(word);
      glide(crowd, word * Bits::per_word, coasting & crowd.gliding.word(word));
      base::for_each_bit(coasting & ~crowd.gliding.word(word), word * Bits::per_word,
                         [&](Slot slot) { coasters[count++] = slot; });
    }
    if (count > 0) {
      std::fill_n(&coasters[count], widest, coasters[count - 1]);
      worker.fastest = std::max(worker.fastest, crowd.kernels->coast(crowd, std::span(coasters).first(count)));
    }
    for_each_in(crowd.decided, [&](Slot slot) { make_move(crowd, worker, slot, *move++); });
    if (has_uneven_ground(crowd)) for_each_in(crowd.movers, [&](Slot slot) { tread(crowd, slot); });
  }
}

void follow_up(Crowd& crowd, const Aftermath& aftermath) {
  const Slot slot = aftermath.slot;
  if (crowd.bodies[slot].drive != aftermath.drive) return;
  if (aftermath.needs_review) {
    review_pressure(crowd, slot, aftermath.presser);
    review_progress(crowd, slot, aftermath.saw_one_who_stays);
    publish_standing(crowd, slot);
  }
  if (aftermath.is_off_route && crowd.bodies[slot].drive == aftermath.drive) crowd.planner.request(crowd, slot);
}

void follow_up_all(Crowd& crowd, std::span<const Aftermath> aftermaths) {
  constexpr std::size_t fetched_ahead = 4;
  for (std::size_t i = 0; i < aftermaths.size(); ++i) {
    const Slot later = aftermaths[std::min(i + fetched_ahead, aftermaths.size() - 1)].slot;
    base::prefetch_all(crowd.bodies[later], crowd.traits[later], crowd.manners[later], crowd.trips[later],
                       crowd.routes[later], crowd.signals[later]);
    follow_up(crowd, aftermaths[i]);
  }
}

void list_movers(Crowd& crowd) {
  crowd.movers = crowd.awake;
  crowd.tally = {};
  for (std::uint32_t word = 0; word < crowd.movers.words(); ++word)
    crowd.tally.awake += static_cast<std::uint32_t>(std::popcount(crowd.movers.word(word)));
  for (const auto& entry : crowd.links.carriages) crowd.movers.set(entry.first, false);
}

}  // namespace

void move_bodies(Crowd& crowd, const Jobs& jobs) {
  if (crowd.avoidance && crowd.mesh != nullptr && crowd.now % crowd.think_period == 0) crowd.passages.deal_turns(crowd);
  queue_at_links(crowd);
  list_movers(crowd);
  if (crowd.tally.awake == 0) return;

  hire_workers(crowd, jobs);
  crowd.barriers.refresh_index();
  if (crowd.avoidance) {
    refresh_grid(crowd);
    mark_crowded(crowd, jobs);
  }
  for_each_worker(crowd, jobs, decide_own_share);
  for_each_worker(crowd, jobs, make_moves);
  float fastest = 0;
  for (const Worker& worker : crowd.workers) {
    fastest = std::max(fastest, worker.fastest);
    crowd.tally.looks += worker.looks;
  }
  crowd.grid.note_step(std::sqrt(fastest) * crowd.step_seconds);
  carry_bodies(crowd);

  for (const Worker& worker : crowd.workers) {
    for (const Slot slot : worker.arrivals) judge_arrival(crowd, slot);
  }
  for (const Worker& worker : crowd.workers) follow_up_all(crowd, worker.aftermaths);
  for (Worker& worker : crowd.workers) {
    for (const Slot slot : worker.woken) {
      crowd.awake.set(slot);
      crowd.manners[slot].calm = 0;
    }
    worker.woken.clear();
  }
}

}  // namespace npc::crowd
