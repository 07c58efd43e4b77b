// Zones, and who is in them.
#pragma once

#include "objects/object_store.hpp"

namespace npc::objects {

/// The middle of its bounds, or if it bends round that, a point beside it that is inside.
Vec inner_point(const Polygon& outline);

/// Those who stand in it enter it.
ZoneId add_zone(ObjectStore& store, const ZoneDef& def);
/// Those who stand in it leave it.
void remove_zone(ObjectStore& store, std::uint32_t zone);

/// Plans the agent's trip again if it has to. Call when the teleports that would take it have changed.
void review_teleports(ObjectStore& store, Slot slot);

/// Raises the events for a body that has gone straight from `from` to where it is, in the order of the way.
/// Returns whether a zone teleported it.
bool cross_zones(ObjectStore& store, Slot slot, Vec from);
/// The same for one that has appeared where it is, or whose tags have changed. That sets off no teleport.
void appear_in_zones(ObjectStore& store, Slot slot);
/// Raises `ZoneLeft` for each that it is in.
void leave_zones(ObjectStore& store, Slot slot);
void forget_zones(ObjectStore& store, Slot slot);
/// Takes `Crowd::strides`.
void cross_zones_in_strides(ObjectStore& store);

}  // namespace npc::objects
