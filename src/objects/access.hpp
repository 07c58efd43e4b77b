// Writes down into the crowd who may pass which doors, links and teleports, so that it can plan from its own data.
#pragma once

#include "objects/object_store.hpp"

namespace npc::objects {

/// Call when an agent has come or gone, or its tags, its keys or `Profile::opens_doors` have changed.
void publish_agent_access(ObjectStore& store, Slot slot);
/// Call when a door has been added.
void publish_door_access(ObjectStore& store, std::uint32_t door);
/// Call when a link has been added.
void publish_link_access(ObjectStore& store, std::uint32_t link);
/// Call when a zone has been added.
void publish_teleport(ObjectStore& store, std::uint32_t zone);
/// Writes all of it anew. Call after a restore.
void rebuild_access(ObjectStore& store);

}  // namespace npc::objects
