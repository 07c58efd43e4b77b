// Games flush denormals, and some drivers change the rounding. Either would change our results.
#pragma once

#include <npc/export.hpp>

#include <cstdint>

namespace npc::base {

/// While this lives, the thread rounds to nearest, keeps denormals and traps nothing. Every public call that computes
/// with real numbers starts with one, and each call to the game's code is wrapped in one, which undoes any change that
/// the game makes. It is exported for npc::io and npc::bake.
class NPC_API StandardFloatMode {
 public:
  StandardFloatMode();
  ~StandardFloatMode();
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode(StandardFloatMode&&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(StandardFloatMode&&) = delete;

 private:
  std::uint64_t before_;
};

bool is_float_mode_standard();

}  // namespace npc::base
