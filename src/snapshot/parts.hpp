// Writing and reading the two parts of a snapshot. A reader that complains leaves its world in no particular state.
#pragma once

#include "base/bytes.hpp"
#include "objects/object_store.hpp"
#include "schema/base_types.hpp"
#include "world/world_state.hpp"

namespace npc::snapshot {

// Where bodies go when a snapshot is loaded on a patched map. The old map is gone by then, so a snapshot keeps a sample
// of the floor that each agent could walk to. The agent lands where a fair share of that still is, and so is not shut
// in a pocket that only happens to be nearest.

/// Of one island of the map.
struct FloorSample {
  std::vector<base::Location> spots;
  std::vector<crowd::Slot> agents;  ///< Those on it, in ascending order.

  static constexpr auto fields() {
    return schema::record(
        "FloorSample",
        schema::field(1, "spots", &FloorSample::spots, schema::as::in_world.up_to(limits::list).since(2)),
        schema::field(2, "agents", &FloorSample::agents, schema::as::plain.since(2)));
  }
};

std::vector<FloorSample> sample_floors(const objects::ObjectStore& store);

/// The nearest place with room that is joined to a fair share of `sample`, or failing that, the nearest of all. With no
/// sample, the floor round the spot stands in for it.
std::optional<nav::Place> resettle(crowd::Crowd& crowd, const base::Location& spot, nav::BodySize size,
                                   std::span<const base::Location> sample);

/// What has to be known before there is a world to read into.
struct Heading {
  std::uint64_t map_hash = 0;
  Up up = Up::Z;
  std::uint16_t tag = 0;
  std::int32_t steps_per_second = 0;
  bool avoidance = false;
  float tile_size = 0;  ///< 0 unless some agent is on the grid. The map's hash leaves it out.
};

// world_calls.cpp

Heading heading_of(detail::WorldState& world);
void require_same_map(const Heading& saved, detail::WorldState& world, const RestoreOptions& options,
                      base::Validator& valid);
/// Both parts in their frame, in place of what `bytes` holds.
void write_snapshot(detail::WorldState& world, std::vector<std::uint8_t>& bytes);
/// A new state for the world, which is not changed. Null after a complaint.
std::unique_ptr<detail::WorldState> read_snapshot(detail::WorldState& world, base::Bytes bytes,
                                                  const RestoreOptions& options, base::Validator& valid);
void adopt_snapshot(detail::WorldState& world, detail::WorldState& fresh);

// checkpoint.cpp

/// Complains unless the checkpoint is of this map, and needs no behaviour that the world lacks.
void validate_checkpoint(detail::WorldState& world, const Checkpoint& checkpoint, base::Validator& valid);
/// For one that has passed that. If it still complains, the world is as it was.
void restore_checkpoint(detail::WorldState& world, const Checkpoint& checkpoint, base::Validator& valid);

// meaning.cpp

void write_meaning(detail::WorldState& world, base::ByteWriter& out);
Heading read_heading(base::Bytes meaning, base::Validator& valid);
/// The world has been made as the heading says.
std::vector<FloorSample> read_meaning(detail::WorldState& world, base::Bytes meaning, base::Validator& valid);
/// Leaves out the world's tag, and all that depends on the length of the game's frames.
std::uint64_t hash_meaning(detail::WorldState& world);

// format_1.cpp

/// The same meaning in today's format.
std::vector<std::uint8_t> migrate_from_format_1(base::Bytes meaning, base::Validator& valid);

// soundness.cpp

/// Complains unless what has been read fits together.
void validate_meaning(detail::WorldState& world, base::Validator& valid);
/// Complains if the saved orders use a behaviour that the game has not defined, unless `supply` makes up for it.
void require_behaviours(const behaviour::AgentStore& saved, const behaviour::AgentStore& running,
                        base::Validator& valid, const std::function<bool(const std::string&)>& supply = {});

// working_state.cpp

void write_working_state(detail::WorldState& world, base::ByteWriter& out);
void read_working_state(detail::WorldState& world, base::Bytes working, base::Validator& valid);

// rebuild.cpp

/// Works out the mesh, the indices and the crowd's view of objects, from a meaning that is sound.
void derive_from_meaning(detail::WorldState& world, base::Validator& valid);
void complain_of_ground(base::Validator& valid);

/// Makes the working state afresh, for a new world into which only the meaning has been read.
void rebuild_working_state(detail::WorldState& world, bool map_has_changed, std::span<const FloorSample> samples,
                           base::Validator& valid);

}  // namespace npc::snapshot
