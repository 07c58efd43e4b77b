// Building a map and finding a person's paths on it, beside Recast and Detour.
#include "clocks.hpp"
#include "detour_paths.hpp"
#include "tile_maps.hpp"

#include <map>

namespace npc::test {
namespace {

/// Each round builds afresh, so nothing is remembered. The best round counts.
void paths_beside_detour(benchmark::State& state, const TileMapDef& tiles) {
  const Trips trips = trips_on(Map::from_tiles(tiles).value(), tiles, trips_on_a_map);
  std::map<std::string, double> best;
  const auto measure = [&](const std::string& name, double scale, auto work) {
    const double figure = scale * timed(work);
    best[name] = std::min(best.try_emplace(name, figure).first->second, figure);
  };
  int unsolved = 0;
  while (state.KeepRunning()) {
    std::optional<Pathfinder> ours;
    std::optional<DetourPaths> peer;
    measure("build_ms", 1e3, [&] { ours.emplace(Map::from_tiles(tiles).value()); });
    measure("build_ms_recast", 1e3, [&] { peer.emplace(tiles); });
    measure("us", 1e6 / trips_on_a_map, [&] {
      for (const auto& [from, to] : trips) unsolved += ours->find(from, to)->reaches_goal ? 0 : 1;
    });
    measure("us_detour", 1e6 / trips_on_a_map, [&] {
      for (const auto& [from, to] : trips) unsolved += peer->find(from, to) ? 0 : 1;
    });
  }
  if (unsolved > 0) state.SkipWithError("a trip was not solved");
  state.counters.insert(best.begin(), best.end());
  state.counters["speed_up"] = best["us_detour"] / best["us"];
}
const bool has_paths_beside_detour = measure_on_maps("paths_beside_detour", paths_beside_detour, 0, 3);

}  // namespace
}  // namespace npc::test
