// A world's private state, got at through a snapshot.
#pragma once

#include "snapshot/container.hpp"
#include "snapshot/parts.hpp"

namespace npc::test {

/// A copy of it.
inline std::unique_ptr<detail::WorldState> innards_of(const World& world) {
  const std::vector<std::uint8_t> bytes = world.save();
  base::Validator valid("innards_of");
  const snapshot::Parts parts = snapshot::open_parts(bytes, valid);
  const snapshot::Heading heading = snapshot::read_heading(parts.meaning.body, valid);
  auto state = world::make_state({.map = world.map(),
                                  .steps_per_second = heading.steps_per_second,
                                  .avoidance = heading.avoidance,
                                  .tag = heading.tag});
  snapshot::read_meaning(*state, parts.meaning.body, valid);
  snapshot::derive_from_meaning(*state, valid);
  snapshot::read_working_state(*state, parts.working.body, valid);
  if (valid.failed()) Result<void>(valid.error()).value();
  return state;
}

/// A snapshot of the world after a change that no call could make.
template <class Edit>
std::vector<std::uint8_t> edited_snapshot(const World& world, Edit edit) {
  const std::unique_ptr<detail::WorldState> state = innards_of(world);
  edit(*state);
  std::vector<std::uint8_t> bytes;
  snapshot::write_snapshot(*state, bytes);
  return bytes;
}

}  // namespace npc::test
