// Makes the plan for one knot: who is in it, where each wants to be, and in what order they are taken there.
#pragma once

#include "crowd/crowd.hpp"

namespace npc::crowd {

enum class KnotVerdict : std::uint8_t {
  Planned,
  NoKnot,      ///< No body that could make way is in the seed's way.
  TryAgain,    ///< At the level that the watch now has.
  TooCrowded,  ///< There is no plan for as many bodies as a search takes, and more are close by.
  NoSolution,  ///< No level gave a plan.
};

/// Searches at the watch's level, and at the finest only if it `is_thorough`. If that gives a plan, its bodies start on
/// it.
KnotVerdict plan_knot(Crowd& crowd, Slot seed, KnotWatch& watch, bool is_thorough);

}  // namespace npc::crowd
