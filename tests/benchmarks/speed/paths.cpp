// Building a map and finding a person's paths on it, beside Recast and Detour; and changing one.
//
// NPC_MAPS may name a folder of Moving AI .map files. Two generated maps are always measured.
#include "base/random.hpp"
#include "clocks.hpp"
#include "detour_paths.hpp"
#include "heap_bytes.hpp"

#include <npc/io/moving_ai.hpp>
#include <npc/npc.hpp>

#include <benchmark/benchmark.h>

#include <cstdlib>
#include <filesystem>
#include <map>

namespace npc::test {
namespace {

constexpr int side = 512;
constexpr int trips_on_a_map = 1'000;
constexpr int rounds = 3;

template <class IsWall>
TileMapDef tiles_where(IsWall is_wall) {
  TileMapDef def{.width = side, .height = side};
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) def.blocked.push_back(is_wall(x, y) ? 1 : 0);
  }
  return def;
}

std::uint32_t drawn_for(int a, int b, std::uint32_t below) {
  return base::Random::stream(static_cast<std::uint64_t>(a), static_cast<std::uint64_t>(b)).below(below);
}

/// Rooms of 16 x 16 m, with a door somewhere in each wall.
TileMapDef rooms() {
  constexpr int room = 16;
  const auto is_door = [](int along, int across) {
    return along % room == 1 + static_cast<int>(drawn_for(along / room, across, room - 1));
  };
  return tiles_where(
      [&](int x, int y) { return (x % room == 0 && !is_door(y, x)) || (y % room == 0 && !is_door(x, y + 1)); });
}

/// A round rock of some size in each square of 32 x 32 m.
TileMapDef rocks() {
  constexpr int square = 32;
  return tiles_where([](int x, int y) {
    const auto drawn = [&](int what, std::uint32_t below) {
      return static_cast<int>(drawn_for(x / square, 3 * (y / square) + what, below));
    };
    const int east = x % square - 12 - drawn(0, 8);
    const int north = y % square - 12 - drawn(1, 8);
    const int radius = 3 + drawn(2, 9);
    return east * east + north * north < radius * radius;
  });
}

/// Between the middles of tiles that are joined to each other.
std::vector<std::pair<Vec2, Vec2>> trips_on(const Map& map, const TileMapDef& tiles, std::size_t count) {
  Pathfinder pathfinder(map);
  base::Random random = base::Random::stream(1, 0);
  const auto width = static_cast<std::uint32_t>(tiles.width);
  const auto any_free_tile = [&] {
    for (;;) {
      const std::uint32_t tile = random.below(static_cast<std::uint32_t>(tiles.blocked.size()));
      if (tiles.blocked[tile] == 0) return Vec2(tile % width, tile / width) + 0.5F;
    }
  };
  std::vector<std::pair<Vec2, Vec2>> trips;
  while (trips.size() < count) {
    const Vec2 from = any_free_tile();
    const Vec2 to = any_free_tile();
    if (pathfinder.find(from, to)->reaches_goal) trips.emplace_back(from, to);
  }
  return trips;
}

/// Each round builds afresh, so nothing is remembered. The best round counts.
void paths_beside_detour(benchmark::State& state, const TileMapDef& tiles) {
  const std::vector<std::pair<Vec2, Vec2>> trips = trips_on(Map::from_tiles(tiles).value(), tiles, trips_on_a_map);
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

ObstacleDef crate_at(Vec2 position) { return {.position = position, .outline = box({-0.5, -0.5}, {0.5, 0.5})}; }

void adding_a_crate(benchmark::State& state, const TileMapDef& tiles) {
  constexpr std::size_t crates = 500;
  Map map;
  const double building = timed([&] { map = Map::from_tiles(tiles).value(); });
  World world = World::create({.map = map}).value();
  const double first = timed([&] { world.add_obstacle(crate_at({0, 0})).value(); });
  const std::vector<std::pair<Vec2, Vec2>> places = trips_on(map, tiles, crates);
  double adding = 0;
  while (state.KeepRunning()) {
    for (const auto& place : places)
      adding += timed([&] { world.add_obstacle(crate_at(place.first)).value(); }) / crates;
  }
  state.counters = {{"build_ms", 1e3 * building},
                    {"crate_ms", 1e3 * adding},
                    {"percent", 100 * adding / building},
                    {"percent_for_the_first", 100 * first / building}};
}

/// Crates on whole tiles, so that a map can be built afresh with walls where those that are left stand. Memory depends
/// on where they stand, so it is measured without them, after a tenth of the changes and after all.
void ten_thousand_changes(benchmark::State& state, TileMapDef tiles) {
  constexpr int changes = 10'000;
  constexpr std::size_t crates = 200;
  const Map map = Map::from_tiles(tiles).value();
  const std::vector<std::pair<Vec2, Vec2>> trips = trips_on(map, tiles, changes);
  World world = World::create({.map = map}).value();
  base::Random random = base::Random::stream(2, 0);
  std::vector<ObstacleId> ids;

  const auto bytes_without_crates = [&] {
    std::vector<Point> places;
    places.reserve(crates);
    for (const Obstacle& crate : world.obstacles()) places.push_back(crate.definition.position);
    for (const ObstacleId id : std::exchange(ids, {})) world.remove(id).value();
    const double bytes = heap_bytes();
    for (const Point& at : places) ids.push_back(world.add_obstacle(crate_at({at.x, at.y})).value());
    return bytes;
  };
  double bytes_at_first = 0;
  while (state.KeepRunning()) {
    for (std::size_t change = 0; change < trips.size(); ++change) {
      if (change == changes / 10) bytes_at_first = bytes_without_crates();
      if (ids.size() < crates) {
        ids.push_back(world.add_obstacle(crate_at(trips[change].first)).value());
        continue;
      }
      std::swap(ids[random.below(crates)], ids.back());
      world.remove(ids.back()).value();
      ids.pop_back();
    }
  }
  const double grown = bytes_without_crates() - bytes_at_first;

  for (const Obstacle& crate : world.obstacles()) {
    const Point at = crate.definition.position;
    const int tile = static_cast<int>(at.y) * tiles.width + static_cast<int>(at.x);
    tiles.blocked[static_cast<std::size_t>(tile)] = 1;
  }
  Pathfinder afresh(Map::from_tiles(tiles).value());
  const auto worst_difference = [&](float radius) {
    double worst = 0;
    for (const auto& [from, to] : std::span(trips).first(trips_on_a_map)) {
      if (afresh.find(from, from, radius)->points.front() != Vec3(from, 0) ||
          afresh.find(to, to, radius)->points.front() != Vec3(to, 0))
        continue;
      worst = std::max<double>(
          worst, std::abs(world.find_path(from, to, radius)->length - afresh.find(from, to, radius)->length));
    }
    return worst;
  };
  state.counters = {{"kb_grown_after_1000", grown / 1e3},
                    {"worst_mm_point", 1e3 * worst_difference(0)},
                    {"worst_mm_person", 1e3 * worst_difference(0.35F)}};
}

bool register_maps() {
  std::map<std::string, TileMapDef> maps{{"rooms", rooms()}, {"rocks", rocks()}};
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no thread has started.
  if (const char* folder = std::getenv("NPC_MAPS")) {
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      if (file.path().extension() == ".map")
        maps[file.path().stem().string()] = io::read_moving_ai(file.path()).value();
    }
  }
  for (const auto& [name, tiles] : maps) {
    benchmark::RegisterBenchmark(("paths_beside_detour/" + name).c_str(), paths_beside_detour, tiles)
        ->Iterations(rounds);
    if (tiles.width != side || tiles.height != side) continue;
    benchmark::RegisterBenchmark(("adding_a_crate/" + name).c_str(), adding_a_crate, tiles)->Iterations(1);
    benchmark::RegisterBenchmark(("ten_thousand_changes/" + name).c_str(), ten_thousand_changes, tiles)->Iterations(1);
  }
  return true;
}

// NOLINTNEXTLINE(cert-err58-cpp): as the library's own macro does it. A folder that cannot be read may end a benchmark.
const bool are_maps_registered = register_maps();

}  // namespace
}  // namespace npc::test
