// Finding a target and walking up to it, which several orders share.
#pragma once

#include "base/area.hpp"
#include "behaviour/runtime/task_context.hpp"
#include "crowd/locomotion/movement.hpp"
#include "objects/things.hpp"

namespace npc::behaviour {

using crowd::crawl;

/// A random place in the area that the agent can walk to, and that is in no teleport.
std::optional<base::Location> random_location(TaskContext self, const base::Area& area);

struct RandomLocation {
  base::Location spot;
  bool is_joined = false;  ///< As in `nav::RandomPlace`.
};

/// The same as if the body stood at `from`.
std::optional<RandomLocation> random_location_from(TaskContext self, const base::Area& area, nav::Place from);

/// Where the target is now. If it has been removed, this raises `TargetGone` and stops the body.
std::optional<base::Location> locate_target(TaskContext self, const Target& target);
/// The same, for the slot of an agent.
std::optional<Slot> find_leader(TaskContext self, const Target& target);

/// One that is crossing a link is looked for where it will land.
base::Location where_to_find(const crowd::Crowd& crowd, Slot leader);
/// Metres between centres at which the agent has caught up: `wanted`, or touching if that is further.
float catching_distance(TaskContext self, Slot leader, float wanted);

void set_off_after(TaskContext self, Slot leader, float wanted_distance, bool run, crowd::TripOptions options = {});

/// The same, but the plan waits if the agent has only just had one.
void set_off_again(TaskContext self, Slot leader, float wanted_distance, bool run);

/// Plans again when the leader has moved far enough. Call in every step of the trip.
void keep_after(TaskContext self, Slot leader);

/// Sets off for a target of any kind, to stop within this many metres of it. It fails if the target has gone.
Progress approach(TaskContext self, const Target& target, float within, bool run,
                  crowd::OverLowWall over_low_wall = crowd::OverLowWall::LastResort);
/// Keeps that trip up with a target that can move or go. Call from `on_tick`.
Progress keep_approaching(TaskContext self, const Target& target, float within);

}  // namespace npc::behaviour
