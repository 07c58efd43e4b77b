// Obstacles and changed tiles. A world that has any builds them into its own copy of the map.
//
// Changes are gathered up, and built together before the next step or the next command of another kind. A query that
// needs them sooner is shown a preview, which leaves no trace: whether the game asks or not, the run is the same.
#pragma once

#include "objects/object_store.hpp"

namespace npc::objects {

/// The corners of a definition that has been checked, in ground coordinates.
std::vector<Vec> corners_of(const ObstacleDef& def, Up up);

// These return false, and leave all as it was, if the mesh would be past the limits.

/// Gives an obstacle a shape, or with none, takes it out. The pool is the caller's to change afterwards.
[[nodiscard]] bool shape_obstacle(ObjectStore& store, std::uint32_t index, const ObstacleDef* def);
/// `tile` counts row by row.
[[nodiscard]] bool set_tile(ObjectStore& store, std::uint32_t tile, TileKind kind);
TileKind tile_kind(const ObjectStore& store, std::uint32_t tile);

/// Gives the crowd the mesh of the ground as it is now, for queries.
void preview_ground(ObjectStore& store);
/// The same for a command, which may hold on to places in that mesh across `commit_ground`.
void prepare_ground(ObjectStore& store);
/// Makes the mesh the crowd's for good: bodies are eased out from under obstacles, and routes are planned again.
void commit_ground(ObjectStore& store);
/// Takes any preview back.
void end_preview(ObjectStore& store);

/// Brings the mesh into line with the obstacles and tiles of `source`, without regard for bodies: for a world that is
/// being restored.
[[nodiscard]] bool rebuild_ground(ObjectStore& store, const ObjectStore& source);

}  // namespace npc::objects
