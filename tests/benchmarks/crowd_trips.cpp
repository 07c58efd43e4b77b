// Sends agents on random trips over a Moving AI map for ten minutes, to see whether the crowd silts up.
#include <npc/io/moving_ai.hpp>
#include <npc/npc.hpp>

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <cstdlib>

namespace {

/// The middle of the longest row of free tiles, which is taken to lie in the main part of the map.
npc::Point heart_of(const npc::TileMapDef& tiles) {
  npc::Point heart;
  int longest = 0;
  auto tile = tiles.blocked.begin();
  for (int y = 0; y < tiles.height; ++y) {
    for (int x = 0, run = 0; x < tiles.width; ++x) {
      run = *tile++ == 0 ? run + 1 : 0;
      if (run > longest) heart = {x + 1 - run / 2.0, y + 0.5};
      longest = std::max(longest, run);
    }
  }
  return heart;
}

}  // namespace

int main(int argc, char** argv) {
  const long agents = argc > 2 ? std::strtol(argv[2], nullptr, 10) : 200;
  if (argc < 2 || argc > 4 || agents <= 0) {
    std::fputs("usage: benchmark-crowd_trips FILE.map [AGENTS=200] [SEED=0]\n", stderr);
    return 2;
  }
  const npc::Result<npc::TileMapDef> tiles = npc::io::read_moving_ai(argv[1]);
  if (!tiles) {
    fmt::print(stderr, "{}\n", tiles.error().message);
    return 2;
  }
  const npc::Map map = npc::Map::from_tiles(*tiles).value();
  const npc::Point heart = heart_of(*tiles);
  std::uint64_t draws = argc > 3 ? std::strtoull(argv[3], nullptr, 10) << 32U : 0;
  const auto anywhere = [&] { return map.random_point({.from = heart, .seed = ++draws}).value(); };

  npc::World world = npc::World::create({.map = map}).value();
  for (long i = 0; i < agents; ++i) {
    const npc::AgentId id = world.spawn({.position = anywhere()}).value();
    world.order(id, npc::GoTo{anywhere()});
  }
  int arrived = 0;
  int blocked = 0;
  world.on<npc::Blocked>([&](const npc::Blocked&) { ++blocked; });
  world.on<npc::Arrived>([&](const npc::Arrived& event) {
    ++arrived;
    world.order(event.agent, npc::GoTo{anywhere()});
  });

  std::array<int, 10> trips{};
  for (std::size_t minute = 0; minute < trips.size(); ++minute) {
    world.run_for(60);
    trips[minute] = std::exchange(arrived, 0);
    fmt::print("minute {:2}: {:4} trips, {:3} Blocked\n", minute + 1, trips[minute], std::exchange(blocked, 0));
  }
  const double ratio = trips.back() / static_cast<double>(std::max(trips[1], 1));
  fmt::print("the last minute had {:.0f}% of the trips of the second\n", 100 * ratio);
  return ratio >= 0.8 ? 0 : 1;
}
