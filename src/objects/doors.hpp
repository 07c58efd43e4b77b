// Doors. `DoorData::state` is what a door was last told to be, and is what agents plan by. The barrier follows it,
// after the opening time, or once no body is in the frame.
#pragma once

#include "objects/setting.hpp"

namespace npc::objects {

/// The line across the narrowest gap between walls through a place, if there is one.
std::optional<base::Segment> narrowest_gap(Setting& setting, nav::Place place);

/// The barrier for a doorway, open.
crowd::Barrier barrier_along(Setting& setting, base::Segment line, float height);
std::uint32_t add_door(Setting& setting, const DoorDef& def, base::Segment line, float height);
void remove_door(Setting& setting, std::uint32_t door);
Door view_door(const Setting& setting, std::uint32_t door);

bool lets_through(const Setting& setting, Slot slot, std::uint32_t door);
/// Why an agent may not put a door in this state, if it may not.
std::optional<Failure> refusal(const Setting& setting, Slot slot, std::uint32_t door, DoorState state);
/// `by` is an agent that may, or `none` for the game, for which a door opens at once.
void operate_door(Setting& setting, std::uint32_t door, DoorState state, Slot by);

/// Plans the agent's trip again if doors now bar it, or have ceased to. Call when what it may open has changed.
void review_doors(Setting& setting, Slot slot);

/// Opens the doors that bodies have walked up to, and moves those that are due. Call once bodies have moved.
void touch_doors(Setting& setting);

}  // namespace npc::objects
