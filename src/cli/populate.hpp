// Fills a map with wanderers, patrols and followers.
#pragma once

#include <npc/npc.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace npc::cli {

/// Each agent starts on a square metre of its own, so a small map gets fewer than `wanted`.
Result<std::vector<AgentId>> populate(World& world, std::size_t wanted, std::uint64_t seed);

}  // namespace npc::cli
