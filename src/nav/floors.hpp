// Which floor a position means, and how high a place is. On a flat map all of this is trivial, and quick.
#pragma once

#include "nav/walk.hpp"

namespace npc::nav {

/// Metres. Two heights at one point of the ground that differ by more are on different floors.
inline constexpr float floor_tolerance = 0.75F;
/// Metres. The same for two things that are a stride apart, perhaps on a stair.
inline constexpr float storey_tolerance = 1.25F;

/// The place must have a triangle.
inline float height_at(const Mesh& mesh, Place place) {
  return mesh.layout->height_in(mesh.triangles[place.triangle].chunk, place.position);
}

/// The height of a body at a place. On an open plane, and off the map, that is up to the game.
inline float height_or(const Mesh* mesh, Place place, float otherwise) {
  const bool is_known = mesh != nullptr && place.triangle != none && mesh->layout->shape != Layout::Shape::OpenPlane;
  return is_known ? height_at(*mesh, place) : otherwise;
}

/// Whether a place is on the floor that is at this height. Any is, if there is no height or only one floor.
inline bool is_level_with(const Mesh& mesh, Place place, std::optional<float> height) {
  return !mesh.is_surface || !height || std::abs(height_at(mesh, place) - *height) <= floor_tolerance;
}

/// The spot with the height of the floor that it means. Games often give a body's centre, so that is the floor at or
/// somewhat below it, here or close by. A spot with no height, or far from any floor, stays as it is.
Spot on_its_floor(const Mesh& mesh, Spot spot);

/// The triangle at a spot, floor or not, or `none`. On a surface it is that of the floor at the spot's height, or
/// with no height, of the lowest.
TriangleId locate(const Mesh& mesh, const Spot& spot);
/// For a point within the chunk.
TriangleId locate_in(const Mesh& mesh, ChunkId id, Vec point);
/// The same for a point near a triangle, and on its floor. The way there may lead through walls.
TriangleId locate_from(const Mesh& mesh, TriangleId near, Vec point);

/// The triangle at the end of a line that no wall crosses, high or low. Otherwise `none`.
TriangleId walk_to(const Mesh& mesh, Place from, Vec to);
/// The place that one comes to by going straight there, or failing that, the one on the floor that the line stops on.
Place place_along(const Mesh& mesh, Place from, Vec to);
/// Whether no wall, high or low, crosses the line, and it ends on the floor that the spot is on.
bool is_walkable_line(const Mesh& mesh, Place from, const Spot& to);
/// The same for solid walls only.
bool is_sight_line(const Mesh& mesh, Place from, const Spot& to);

}  // namespace npc::nav
