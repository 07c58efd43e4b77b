// Sight and hearing. Each watcher looks ten times a second, and not all in the same step.
#pragma once

#include "objects/setting.hpp"

namespace npc::objects {

const Senses& senses_of(const Setting& setting, Slot slot);
void set_senses(Setting& setting, Slot slot, const Senses& senses);
/// Has the agent watch one other in all directions, whatever its tags. It knows where that one is now.
void focus_on(Setting& setting, Slot slot, Slot other);
void drop_focus(Setting& setting, Slot slot);

/// What the watcher knows of an agent, or null.
const Contact* contact_with(const Setting& setting, Slot slot, AgentId other);
/// Whether one is in the other's view at this moment, tags and the time to notice aside.
bool is_in_view(const Setting& setting, Slot slot, Slot other);

/// Has the watchers whose turn it is look round.
void watch(Setting& setting);
/// Raises `Heard` for all within earshot.
void make_noise(Setting& setting, const Noise& noise);

/// The nearest agent, item or door in front of an agent, within `reach` of its edge.
Target thing_in_front(const Setting& setting, Slot slot, double reach);

}  // namespace npc::objects
