// Links as things with ids, tags and events. The crowd does the queueing and the carrying.
#pragma once

#include "objects/object_store.hpp"

namespace npc::objects {

/// The crowd's view of a definition whose ends have the heights of their floors.
crowd::LinkEnds ends_of(const LinkDef& def, Up up);

LinkId add_link(ObjectStore& store, const LinkDef& def);
/// Those who are crossing it get there all the same.
void remove_link(ObjectStore& store, std::uint32_t link);
/// Call after changing an agent's tags.
void review_links(ObjectStore& store, Slot slot);

/// Raises the events of crossings, and has those who have landed appear in zones. Returns those, until the next call.
std::span<const Slot> report_crossings(ObjectStore& store);

}  // namespace npc::objects
