// Writes down into the crowd who may pass which doors and links, so that it can plan from plain data of its own.
#pragma once

#include "objects/object_store.hpp"

namespace npc::objects {

/// Call when an agent has come or gone, or its tags, its keys or `Profile::opens_doors` have changed.
void publish_agent_access(ObjectStore& store, Slot slot);
/// Call when a door has been added.
void publish_door_access(ObjectStore& store, std::uint32_t door);
/// Call when a link has been added.
void publish_link_access(ObjectStore& store, std::uint32_t link);
/// Writes all of it anew. Call after a restore.
void rebuild_access(ObjectStore& store);

}  // namespace npc::objects
