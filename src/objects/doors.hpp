// Doors. `DoorData::state` is what a door was last told to be, and is what agents plan by. The barrier follows it,
// after the opening time, or once no body is in the frame.
#pragma once

#include "objects/object_store.hpp"

namespace npc::objects {

/// The line across the narrowest gap between walls through a place, if there is one.
std::optional<base::Segment> narrowest_gap(ObjectStore& store, nav::Place place);

/// The barrier for a doorway, open.
crowd::Barrier barrier_along(ObjectStore& store, base::Segment line, float height);
std::uint32_t add_door(ObjectStore& store, const DoorDef& def, base::Segment line, float height);
void remove_door(ObjectStore& store, std::uint32_t door);
Door view_door(const ObjectStore& store, std::uint32_t door);

/// Why an agent may not put a door in this state, if it may not.
std::optional<Failure> refusal(const ObjectStore& store, Slot slot, std::uint32_t door, DoorState state);
/// `by` is an agent that may, or `none` for the game, for which a door opens at once.
void operate_door(ObjectStore& store, std::uint32_t door, DoorState state, Slot by);

/// For one who passes in no time.
void open_at_once(ObjectStore& store, std::uint32_t door, Slot by);
/// The same for each door that the agent may open, and would brush on this way.
void open_doors_along(ObjectStore& store, Slot slot, base::Segment way, float height);

/// Plans again for an agent whose route a door or a teleport bars, or, if `eased`, whose plan they had diverted.
void review_trip(ObjectStore& store, Slot slot, bool eased);
/// Plans the agent's trip again if doors now bar it, or have ceased to. Call when what it may open has changed.
void review_doors(ObjectStore& store, Slot slot);

/// Tells agents of the doors that have changed since the last call. Call before they plan.
void announce_doors(ObjectStore& store);
/// Opens the doors that bodies have walked up to, and moves those that are due. Call once bodies have moved.
void touch_doors(ObjectStore& store);

}  // namespace npc::objects
