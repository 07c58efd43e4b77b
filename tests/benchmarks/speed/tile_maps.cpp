#include "tile_maps.hpp"

#include "base/random.hpp"

#include <npc/io/moving_ai.hpp>

#include <cstdlib>
#include <filesystem>
#include <map>

namespace npc::test {
namespace {

constexpr int side = 512;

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

std::map<std::string, TileMapDef> all_maps() {
  std::map<std::string, TileMapDef> maps{{"rooms", rooms()}, {"rocks", rocks()}};
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no thread has started.
  if (const char* folder = std::getenv("NPC_MAPS")) {
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      if (file.path().extension() == ".map")
        maps[file.path().stem().string()] = io::read_moving_ai(file.path()).value();
    }
  }
  return maps;
}

}  // namespace

Trips trips_on(const Map& map, const TileMapDef& tiles, std::size_t count) {
  Pathfinder pathfinder(map);
  base::Random random = base::Random::stream(1, 0);
  const auto width = static_cast<std::uint32_t>(tiles.width);
  const auto any_free_tile = [&] {
    for (;;) {
      const std::uint32_t tile = random.below(static_cast<std::uint32_t>(tiles.blocked.size()));
      if (tiles.blocked[tile] == 0) return Vec2(tile % width, tile / width) + 0.5F;
    }
  };
  Trips trips;
  while (trips.size() < count) {
    const Vec2 from = any_free_tile();
    const Vec2 to = any_free_tile();
    if (pathfinder.find(from, to)->reaches_goal) trips.emplace_back(from, to);
  }
  return trips;
}

// NOLINTNEXTLINE(bugprone-exception-escape): a folder that cannot be read may end a benchmark.
bool measure_on_maps(const char* name, void (*measure)(benchmark::State&, const TileMapDef&), int least_side,
                     int rounds) noexcept {
  static const std::map<std::string, TileMapDef> maps = all_maps();
  for (const auto& [map, tiles] : maps) {
    if (std::min(tiles.width, tiles.height) >= least_side)
      benchmark::RegisterBenchmark((name + ("/" + map)).c_str(), measure, std::cref(tiles))->Iterations(rounds);
  }
  return true;
}

}  // namespace npc::test
