// Zones, and who is in them.
#pragma once

#include "objects/setting.hpp"

namespace npc::objects {

/// Those who stand in it enter it.
ZoneId add_zone(Setting& setting, const ZoneDef& def);
/// Those who stand in it leave it.
void remove_zone(Setting& setting, std::uint32_t zone);

/// Raises the events for a body that has gone straight from `from` to where it is, in the order of the way.
/// Returns whether a zone teleported it.
bool cross_zones(Setting& setting, Slot slot, Vec from);
/// The same for one that has appeared where it is, or whose tags have changed. That sets off no teleport.
void appear_in_zones(Setting& setting, Slot slot);
void forget_zones(Setting& setting, Slot slot);

}  // namespace npc::objects
