// Obstacles and changed tiles. A world that has any builds them into its own copy of the map.
#pragma once

#include "objects/object_store.hpp"

namespace npc::objects {

/// The corners of a definition that has been checked, in ground coordinates.
std::vector<Vec> corners_of(const ObstacleDef& def, Up up);

// These return false, and leave all as it was, if the mesh would be past the limits.

/// Builds an obstacle's shape into the mesh, or with none, takes it out. The pool is the caller's to change.
[[nodiscard]] bool shape_obstacle(ObjectStore& store, std::uint32_t index, const ObstacleDef* def);
/// `tile` counts row by row.
[[nodiscard]] bool set_tile(ObjectStore& store, std::uint32_t tile, TileKind kind);
TileKind tile_kind(const ObjectStore& store, std::uint32_t tile);

/// Brings the mesh into line with the obstacles and tiles of `source`, without regard for bodies: for a world that is
/// being restored.
[[nodiscard]] bool rebuild_ground(ObjectStore& store, const ObjectStore& source);

}  // namespace npc::objects
