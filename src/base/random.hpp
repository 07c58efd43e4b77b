// SplitMix64 (Steele, Lea and Flood). The standard distributions differ between libraries, so they are not used.
#pragma once

#include <cstdint>

namespace npc::base {

constexpr std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebULL;
  return bits ^ (bits >> 31U);
}

struct Random {
  std::uint64_t state = 0;

  /// One of many independent streams from one seed.
  static constexpr Random stream(std::uint64_t seed, std::uint64_t number) {
    return {scrambled(scrambled(seed + 1) + number)};
  }

  constexpr std::uint64_t next() { return scrambled(state += 0x9e3779b97f4a7c15ULL); }
  /// From 0 up to but not including `count`.
  constexpr std::uint32_t below(std::uint32_t count) {
    return static_cast<std::uint32_t>(((next() >> 32U) * count) >> 32U);
  }
  constexpr double between(double low, double high) {
    return low + (high - low) * (static_cast<double>(next() >> 11U) * 0x1p-53);
  }
};

}  // namespace npc::base
