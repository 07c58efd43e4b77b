// The tile maps that are measured, and trips on them.
#pragma once

#include <npc/npc.hpp>

#include <benchmark/benchmark.h>

namespace npc::test {

using Trips = std::vector<std::pair<Vec2, Vec2>>;

inline constexpr int trips_on_a_map = 1'000;

/// Between the middles of tiles that are joined to each other.
Trips trips_on(const Map& map, const TileMapDef& tiles, std::size_t count);

/// Registers a benchmark for each map with at least `least_side` tiles each way: two generated ones of 512 x 512, and
/// the Moving AI .map files in the folder that NPC_MAPS names. It returns a value so that it can initialise a global.
bool measure_on_maps(const char* name, void (*measure)(benchmark::State&, const TileMapDef&), int least_side,
                     int rounds = 1) noexcept;

}  // namespace npc::test
