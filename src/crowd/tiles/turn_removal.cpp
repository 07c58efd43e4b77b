// Of the many shortest paths, a search finds one that may be a staircase. Two runs can be walked in either order for
// the same length, and if one of them then joins its neighbour, that is a turn less:
//
//     ---+             ------+
//        |        ->         |
//        +---+               |
//            |               |
#include "crowd/locomotion/ground.hpp"
#include "crowd/tiles/tile_route.hpp"

namespace npc::crowd {
namespace {

struct TileRun {
  Direction direction = 0;
  std::int32_t steps = 0;
};

/// The cost of walking two runs, or infinity if the body cannot. One that is on the path already needs no checks.
double cost_of_runs(const Crowd& crowd, Slot slot, std::span<const TileSquare> bodies, Tile from,
                    const std::array<TileRun, 2>& runs, bool is_new) {
  const Body& body = crowd.bodies[slot];
  const nav::TileShape shape = shape_of(crowd, body);
  const std::span<const float> costs = terrain_costs(crowd, slot);
  const auto price = [&](Tile tile) {
    return costs.empty() ? 1 : std::min(costs[cell_at(crowd, body, tile).terrain], 1e3F);
  };
  double total = 0;
  for (const TileRun& run : runs) {
    for (std::int32_t step = 0; step < run.steps; ++step) {
      const Tile to = neighbour(from, run.direction);
      const auto is_held = [&](const TileSquare& other) {
        return overlap(to, shape.footprint, other.tile, other.side);
      };
      if (is_new && (check_step(crowd, slot, from, run.direction).result == StepCheck::Result::Barred ||
                     std::ranges::any_of(bodies, is_held) ||
                     (!crowd.teleports.empty() &&
                      meets_teleport(crowd, slot, shape.step(from, run.direction), location_of(body)))))
        return infinity;
      total += nav::length_of_step(run.direction) * (price(from) + price(to));
      from = to;
    }
  }
  return total;
}

Tile end_of_run(Tile from, TileRun run) {
  const Tile offset = nav::tile_offsets[run.direction];
  return from + Tile{offset.x * run.steps, offset.y * run.steps};
}

void append_run(base::Vector<TileRun>& runs, TileRun run) {
  if (runs.empty() || runs.back().direction != run.direction) return runs.push_back(run);
  runs.back().steps += run.steps;
}

/// Swaps the first two runs if that joins more of them to their neighbours. Returns whether it has.
template <class MaySwap>
bool swap_to_join(std::span<TileRun> runs, Direction before, MaySwap may_swap) {
  if (runs.size() < 2) return false;
  const Direction after = runs.size() > 2 ? runs[2].direction : no_direction;
  const auto joins = [&](TileRun first, TileRun second) {
    return (first.direction == before ? 1 : 0) + (second.direction == after ? 1 : 0);
  };
  const bool swaps = joins(runs[1], runs[0]) > joins(runs[0], runs[1]) && may_swap();
  if (swaps) std::swap(runs[0], runs[1]);
  // What it has put off joins the run after it, and may be put off again with that.
  if (runs[1].direction == after) runs[2].steps += std::exchange(runs[1].steps, 0);
  return swaps;
}

}  // namespace

void take_out_turns(const Crowd& crowd, Slot slot, std::span<const TileSquare> bodies, base::Vector<Tile>& path) {
  // Each round joins what it can from the start on. A later one finds only what a join has made possible behind it.
  constexpr int most_rounds = 4;
  const TileWalker& walker = crowd.tiles.walkers[slot];
  const Direction heading = walker.is_stepping() ? walker.direction : no_direction;
  base::Vector<TileRun> runs;
  base::Vector<TileRun> kept;
  for (std::size_t i = 1; i < path.size(); ++i) append_run(runs, {nav::direction_between(path[i - 1], path[i]), 1});
  const auto may_swap = [&](Tile from, TileRun first, TileRun second) {
    const double cost = cost_of_runs(crowd, slot, bodies, from, {second, first}, true);
    return cost != infinity && (terrain_costs(crowd, slot).empty() ||
                                cost <= cost_of_runs(crowd, slot, bodies, from, {first, second}, false) * (1 + 1e-9));
  };
  for (int round = 0; round < most_rounds; ++round) {
    kept.clear();
    Tile from = path.front();
    bool has_swapped = false;
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const Direction before = kept.empty() ? heading : kept.back().direction;
      has_swapped |=
          swap_to_join(std::span(runs).subspan(i), before, [&] { return may_swap(from, runs[i], runs[i + 1]); });
      append_run(kept, runs[i]);
      from = end_of_run(from, runs[i]);
      if (i + 1 < runs.size() && runs[i + 1].steps == 0) ++i;
    }
    runs.swap(kept);
    if (!has_swapped) break;
  }
  path.resize(1);
  for (const TileRun& run : runs) path.push_back(end_of_run(path.back(), run));
}

}  // namespace npc::crowd
