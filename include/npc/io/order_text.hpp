// Orders written as in a scene file, for any world. Part of npc::io.
#pragma once

#include <npc/export.hpp>
#include <npc/world.hpp>

#include <string_view>

namespace npc::io {

/// Reads `go to well, wait 2` or `{ do = "follow Ann", distance = 2 }`, with the names and facts that the world has
/// now, and those of the agent if one is given. Only `Scene::order` also knows a scene's routes and routines.
/// It may lack its target, as the order of a reaction does.
[[nodiscard]] NPC_IO_API Result<Order> parse_order(const World& world, std::string_view text, AgentId id = {});

/// Reads an order as `parse_order` does, and gives it.
NPC_IO_API Result<void> order_text(World& world, AgentId id, std::string_view text);

}  // namespace npc::io
