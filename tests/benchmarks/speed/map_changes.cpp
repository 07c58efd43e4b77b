// What obstacles and changed tiles cost, against building the map.
#include "base/random.hpp"
#include "clocks.hpp"
#include "heap_bytes.hpp"
#include "tile_maps.hpp"

namespace npc::test {
namespace {

ObstacleDef crate_at(Vec2 position) { return {.position = position, .outline = box({-0.5, -0.5}, {0.5, 0.5})}; }

/// Each figure includes the step that builds the change.
void changing_the_map(benchmark::State& state, const TileMapDef& tiles) {
  constexpr std::size_t crates = 500;
  constexpr int pushes = 600;
  const double bytes_before = heap_bytes();
  Map map;
  const double building = timed([&] { map = Map::from_tiles(tiles).value(); });
  const double bytes_of_map = heap_bytes() - bytes_before;
  const Trips places = trips_on(map, tiles, crates);
  World world = World::create({.map = map}).value();
  const auto frame_with = [&](auto change) {
    return timed([&] {
      change();
      world.step();
    });
  };
  const auto report = [&](const std::string& name, double seconds) {
    state.counters["ms_" + name] = 1e3 * seconds;
    state.counters["percent_" + name] = 100 * seconds / building;
  };
  while (state.KeepRunning()) {
    const double bytes_unchanged = heap_bytes();
    ObstacleId first;
    report("first", frame_with([&] { first = world.add_obstacle(crate_at(places[0].second)).value(); }));
    state.counters["percent_more_memory"] = 100 * (heap_bytes() - bytes_unchanged) / bytes_of_map;

    double pushing = 0;
    const Vec2 way = glm::normalize(places[0].first - places[0].second) / 60.0F;
    for (int push = 0; push < pushes; ++push)
      pushing +=
          frame_with([&] { world.move_obstacle(first, places[0].second + static_cast<float>(push) * way).value(); });
    report("pushed", pushing / pushes);

    double adding = 0;
    for (const auto& place : places) adding += frame_with([&] { world.add_obstacle(crate_at(place.first)).value(); });
    report("crate", adding / crates);

    world = World::create({.map = map}).value();
    report("all_at_once", frame_with([&] {
             for (const auto& place : places) world.add_obstacle(crate_at(place.first)).value();
             for (int y = 100; y < 140; ++y) {
               for (int x = 100; x < 150; ++x) world.set_tile(x, y, TileKind::Wall).value();
             }
           }));
  }
  state.counters["build_ms"] = 1e3 * building;
}
const bool has_changing_the_map = measure_on_maps("changing_the_map", changing_the_map, 256);

/// Crates on whole tiles, so that a map can be built afresh with walls where those that are left stand. Memory depends
/// on where they stand, so it is measured without them, after a tenth of the changes and after all.
void ten_thousand_changes(benchmark::State& state, const TileMapDef& bare) {
  TileMapDef tiles = bare;
  constexpr int changes = 10'000;
  constexpr std::size_t crates = 200;
  const Map map = Map::from_tiles(tiles).value();
  const Trips trips = trips_on(map, tiles, changes);
  World world = World::create({.map = map}).value();
  base::Random random = base::Random::stream(2, 0);
  std::vector<ObstacleId> ids;

  const auto bytes_without_crates = [&] {
    std::vector<Point> places;
    places.reserve(crates);
    for (const Obstacle& crate : world.obstacles()) places.push_back(crate.definition.position);
    for (const ObstacleId id : std::exchange(ids, {})) world.remove(id).value();
    world.step();
    const double bytes = heap_bytes();
    for (const Point& at : places) ids.push_back(world.add_obstacle(crate_at({at.x, at.y})).value());
    return bytes;
  };
  double bytes_at_first = 0;
  while (state.KeepRunning()) {
    for (std::size_t change = 0; change < trips.size(); ++change) {
      world.step();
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
const bool has_ten_thousand_changes = measure_on_maps("ten_thousand_changes", ten_thousand_changes, 512);

}  // namespace
}  // namespace npc::test
