// What routes cost on a map that has crates, links or terrain, and how long agents wait for them.
#include "clocks.hpp"
#include "detour_paths.hpp"
#include "tile_maps.hpp"

namespace npc::test {
namespace {

constexpr std::size_t things_on_a_map = 50;

struct Furnished {
  TileMapDef tiles;
  std::vector<TerrainRule> rules{};
  std::vector<LinkDef> links{};
  std::vector<Vec2> crates{};
};

/// Roads 3 m wide lie 40 m apart, and a round bog lies between each four.
Furnished with_roads_and_mud(TileMapDef tiles) {
  tiles.terrain_kinds = {"road", "mud"};
  for (int i = 0; i < tiles.width * tiles.height; ++i) {
    const glm::ivec2 at = glm::ivec2(i % tiles.width, i / tiles.width) % 40;
    const bool is_mud = glm::distance(Vec2(at), Vec2(19, 23)) < 10;
    tiles.terrain.push_back(std::min(at.x, at.y) < 3 ? 1 : (is_mud ? 2 : 0));
  }
  return {.tiles = tiles, .rules = {{.kind = "road", .cost = 0.5F}, {.kind = "mud", .cost = 5}}};
}

/// Jumps of about 8 m, over whatever lies between.
std::vector<LinkDef> jumps_from(const Map& map, const std::vector<Vec2>& places) {
  std::vector<LinkDef> links;
  links.reserve(places.size());
  for (const Vec2 from : places)
    links.push_back({.from = from, .to = map.nearest_point(from + Vec2(0, 8), 0.5F).value(), .two_way = true});
  return links;
}

struct Rush {
  double processor_seconds = 0;
  double longest_wait = 0;
};

/// Everybody is sent off in one frame. It steps until the last has a route.
Rush rush_on(const Furnished& level, const Trips& trips, int steps_a_second = 60) {
  World world =
      World::create({.map = Map::from_tiles(level.tiles).value(), .steps_per_second = steps_a_second}).value();
  for (const LinkDef& link : level.links) world.add_link(link).value();
  for (const Vec2 at : level.crates) world.add_obstacle({.position = at, .radius = 0.45F}).value();
  world.step();
  for (const auto& [from, to] : trips)
    world.order(world.spawn({.position = from, .terrain = level.rules}).value(), GoTo{to}).value();
  Rush rush;
  do {
    rush.processor_seconds += timed([&] { world.step(); });
    rush.longest_wait += 1.0 / steps_a_second;
  } while (world.counters().plans_waiting > 0);
  return rush;
}

double seconds_for_detour(const Furnished& level, const Trips& trips) {
  DetourPaths peer(level.tiles, level.rules, level.links);
  return timed([&] {
    for (const auto& [from, to] : trips) peer.find(from, to);
  });
}

double cost_along(const Furnished& level, const std::vector<Vec3>& points) {
  constexpr float sample = 0.05F;
  double cost = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const float metres = glm::distance(points[i - 1], points[i]);
    const int samples = 1 + static_cast<int>(metres / sample);
    for (int k = 0; k < samples; ++k) {
      const glm::ivec2 tile = glm::min(glm::ivec2(glm::mix(points[i - 1], points[i], (k + 0.5) / samples)),
                                       glm::ivec2(level.tiles.width, level.tiles.height) - 1);
      const int index = tile.y * level.tiles.width + tile.x;
      const std::size_t kind = level.tiles.terrain[static_cast<std::size_t>(index)];
      cost += (kind == 0 ? 1.0 : level.rules[kind - 1].cost) * metres / samples;
    }
  }
  return cost;
}

/// The mean of each trip's ratio. Both are a point's paths.
double detours_cost_over_ours(const Furnished& level, const Trips& trips) {
  DetourPaths peer(level.tiles, level.rules);
  Pathfinder ours(Map::from_tiles(level.tiles).value());
  double sum = 0;
  double count = 0;
  for (const auto& [from, to] : trips) {
    if (from == to || !peer.find(from, to)) continue;
    sum += cost_along(level, peer.points()) / cost_along(level, ours.find(from, to, 0, level.rules)->points);
    ++count;
  }
  return sum / count;
}

void routes_with_features(benchmark::State& state, const TileMapDef& tiles) {
  const Map map = Map::from_tiles(tiles).value();
  Trips trips = trips_on(map, tiles, trips_on_a_map + things_on_a_map);
  std::vector<Vec2> places;
  for (; trips.size() > trips_on_a_map; trips.pop_back()) places.push_back(trips.back().first);
  const std::vector<std::pair<std::string, Furnished>> levels{
      {"plain", {.tiles = tiles}},
      {"crates", {.tiles = tiles, .crates = places}},
      {"links", {.tiles = tiles, .links = jumps_from(map, places)}},
      {"terrain", with_roads_and_mud(tiles)}};

  // The best round counts.
  const auto keep_least = [&](const std::string& name, double figure) {
    double& kept = state.counters.try_emplace(name, figure).first->second;
    kept = std::min(kept, figure);
  };
  while (state.KeepRunning()) {
    for (const auto& [name, level] : levels) {
      const Rush rush = rush_on(level, trips);
      keep_least("ms_" + name, 1e3 * rush.processor_seconds);
      keep_least("wait_" + name, rush.longest_wait);
      if (level.crates.empty()) keep_least("ms_detour_" + name, 1e3 * seconds_for_detour(level, trips));
    }
  }
  for (const auto& [name, level] : std::span(levels).subspan(1))
    state.counters["over_plain_" + name] = state.counters["ms_" + name] / state.counters["ms_plain"];
  state.counters["wait_at_10_hz"] = rush_on(levels.front().second, trips, 10).longest_wait;
  state.counters["detours_cost_over_ours"] = detours_cost_over_ours(levels.back().second, trips);
}
const bool has_routes_with_features = measure_on_maps("routes_with_features", routes_with_features, 256, 3);

}  // namespace
}  // namespace npc::test
