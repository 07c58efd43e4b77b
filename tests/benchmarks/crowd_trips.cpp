// Sends agents on random trips over a Moving AI map for ten minutes, to see whether the crowd silts up.
#include "support/errands.hpp"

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
  const auto number = [&](int index, int otherwise) {
    return index < argc ? static_cast<int>(std::strtol(argv[index], nullptr, 10)) : otherwise;
  };
  const int agents = number(2, 200);
  if (argc < 2 || argc > 5 || agents <= 0) {
    std::fputs("usage: benchmark-crowd_trips FILE.map [AGENTS=200] [STEPS_A_SECOND=60] [SEED=0]\n", stderr);
    return 2;
  }
  const npc::Result<npc::TileMapDef> tiles = npc::io::read_moving_ai(argv[1]);
  if (!tiles) {
    fmt::print(stderr, "{}\n", tiles.error().message);
    return 2;
  }
  npc::test::Errands errands(npc::Map::from_tiles(*tiles).value(), heart_of(*tiles), agents, {}, number(3, 60),
                             static_cast<std::uint64_t>(number(4, 0)));
  int blocked = 0;
  errands.world.on<npc::Blocked>([&](const npc::Blocked&) { ++blocked; });

  std::array<int, 10> trips{};
  for (std::size_t minute = 0; minute < trips.size(); ++minute) {
    errands.world.run_for(60);
    trips[minute] = std::exchange(errands.trips, 0);
    fmt::print("minute {:2}: {:4} trips, {:3} Blocked\n", minute + 1, trips[minute], std::exchange(blocked, 0));
  }
  const double ratio = trips.back() / static_cast<double>(std::max(trips[1], 1));
  fmt::print("the last minute had {:.0f}% of the trips of the second\n", 100 * ratio);
  return ratio >= 0.8 ? 0 : 1;
}
