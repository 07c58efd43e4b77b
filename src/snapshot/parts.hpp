// Writing and reading the two parts of a snapshot. A reader that complains leaves its world in no particular state.
#pragma once

#include "base/bytes.hpp"
#include "world/world_state.hpp"

namespace npc::snapshot {

/// What has to be known before there is a world to read into.
struct Heading {
  std::uint64_t map_hash = 0;
  Up up = Up::Z;
  std::uint16_t tag = 0;
  std::int32_t steps_per_second = 0;
  bool avoidance = false;
};

// world_calls.cpp

Heading heading_of(detail::WorldState& world);
/// Both parts in their frame, in place of what `bytes` holds.
void write_snapshot(detail::WorldState& world, std::vector<std::uint8_t>& bytes);

// meaning.cpp

void write_meaning(detail::WorldState& world, base::ByteWriter& out);
Heading read_heading(base::Bytes meaning, base::Validator& valid);
/// The world has been made as the heading says.
void read_meaning(detail::WorldState& world, base::Bytes meaning, base::Validator& valid);
/// Leaves out the world's tag, and all that depends on the length of the game's frames.
std::uint64_t hash_meaning(detail::WorldState& world);

// soundness.cpp

/// Complains unless what has been read fits together. `behaviours` has the rules that the game has defined.
void validate_meaning(detail::WorldState& world, const rules::Cast& behaviours, base::Validator& valid);

// working_state.cpp

void write_working_state(detail::WorldState& world, base::ByteWriter& out);
void read_working_state(detail::WorldState& world, base::Bytes working, base::Validator& valid);

// rebuild.cpp

/// Works out the mesh, and the crowd's view of links and terrain, from a meaning that is sound.
void rebuild_ground(detail::WorldState& world, base::Validator& valid);

/// Makes the working state afresh, for a new world into which only the meaning has been read.
void rebuild_working_state(detail::WorldState& world, bool map_has_changed, base::Validator& valid);

}  // namespace npc::snapshot
