// Fills a map with wanderers, patrols and followers.
#pragma once

#include <npc/npc.hpp>

#include <cstddef>
#include <cstdint>

namespace npc::cli {

/// `tiles` are those of the world's map. Each agent starts on a floor tile of its own, so a small map gets fewer
/// than `wanted`.
Result<void> populate(World& world, const TileMapDef& tiles, std::size_t wanted, std::uint64_t seed);

}  // namespace npc::cli
