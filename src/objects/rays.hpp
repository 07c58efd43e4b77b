// Straight lines through the air, and what stops them: the map, obstacles and shut doors.
#pragma once

#include "objects/object_store.hpp"

namespace npc::objects {

// Shares of a body's height.
inline constexpr double eye_level = 0.93;
inline constexpr double chest_level = 0.72;

/// Whether the map knows what stops sight at every height. Otherwise sight runs along the floor, and all that is not
/// low is taken to be too high to see over.
inline bool has_occluders(const ObjectStore& store) { return store.map != nullptr && !store.map->occluders.empty(); }

/// Metres: the height of a part of a body whose feet are at `feet`.
inline double level_of(const ObjectStore& store, Slot slot, float feet, double share) {
  return feet + store.crowd.bodies[slot].stature * share;
}

struct RayStop {
  double share = 0;  ///< Of the ray.
  Target thing{};    ///< A door or an obstacle, or nothing for the map itself.
};

/// Metres: the height of a point that the game has named. With none, it is that of a usual body's eyes there.
double height_in_air(ObjectStore& store, const base::Location& spot);

std::optional<RayStop> cast_ray(const ObjectStore& store, const nav::Ray& ray, nav::Hit wanted);

/// Whether no wall is between two spots along the floor, either of which may be between the mesh and a real wall.
bool is_line_on_shrunk_mesh(const ObjectStore& store, const base::Location& from, const base::Location& to);

}  // namespace npc::objects
