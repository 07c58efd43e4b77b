#pragma once

#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>

namespace npc::test {

/// The seeds of a property test. The environment variables NPC_SEEDS and NPC_FIRST_SEED choose others, for a
/// long hunt or to repeat one.
inline std::vector<std::uint64_t> seeds_to_try(std::uint64_t count, std::uint64_t first = 0) {
  const auto from_environment = [](const char* name, std::uint64_t otherwise) -> std::uint64_t {
    const char* text = std::getenv(name);
    return text != nullptr ? std::stoull(text) : otherwise;
  };
  std::vector<std::uint64_t> seeds(from_environment("NPC_SEEDS", count));
  std::iota(seeds.begin(), seeds.end(), from_environment("NPC_FIRST_SEED", first));
  return seeds;
}

}  // namespace npc::test
