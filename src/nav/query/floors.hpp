// Point location, heights and straight lines, on maps that may have several floors above each other.
#pragma once

#include "nav/query/walk.hpp"

namespace npc::nav {

/// Metres. Two heights at one point of the ground that differ by more are on different floors.
inline constexpr float floor_tolerance = 0.75F;
/// Metres. The same for two things that are a stride apart, perhaps on a stair.
inline constexpr float storey_tolerance = 1.25F;

/// The place must have a triangle.
inline float height_at(const Mesh& mesh, Place place) {
  return mesh.layout->height_in(mesh.triangles[place.triangle].chunk, place.position);
}

/// The same on a surface, for something that has moved over the floor from that facet, or from `none`. Updates that.
inline float height_near(const Mesh& mesh, Place place, std::uint32_t& facet) {
  const std::vector<Facet>& facets = mesh.layout->facets;
  if (facet >= facets.size() || !facets[facet].holds(place.position))
    facet = mesh.layout->chunks[mesh.triangles[place.triangle].chunk].detail_mesh.facet_at(facets, place.position);
  return facet != none ? facets[facet].height_at(place.position) : height_at(mesh, place);
}

/// The height of a body at a place. On an open plane, and off the map, that is up to the game.
inline float height_or(const Mesh* mesh, Place place, float otherwise) {
  const bool is_known = mesh != nullptr && place.triangle != none && mesh->layout->shape != Layout::Shape::OpenPlane;
  return is_known ? height_at(*mesh, place) : otherwise;
}

/// Whether a place is on the floor at this height. Always true if there is no height, or the map is flat.
inline bool is_level_with(const Mesh& mesh, Place place, std::optional<float> height) {
  return !mesh.is_surface || !height || std::abs(height_at(mesh, place) - *height) <= floor_tolerance;
}

/// Moves the spot's height to the floor that it most likely means. Games often give a body's centre, so that is the
/// floor at or somewhat below it, here or close by. A spot with no height, or far from any floor, is unchanged.
Location snap_to_floor(const Mesh& mesh, Location spot);

/// Whether something at the height `given` is most likely on a floor at this one, whatever other floors there are.
bool stands_on(float floor, float given);

/// Whether a place is inside its triangle, and not on an edge of it.
inline bool is_inside(const Mesh& mesh, Place place) {
  const auto& [first, second, third] = mesh.triangles[place.triangle].edges;
  const Vec point = snapped(place.position);
  const Vec a = first.start - point;
  const Vec b = second.start - point;
  const Vec c = third.start - point;
  return std::min({cross(a, b), cross(b, c), cross(c, a)}) > 0;
}

/// The triangle at a spot, floor or not, or `none`. On a surface it is that of the floor at the spot's height, or
/// with no height, of the lowest.
TriangleId locate(const Mesh& mesh, const Location& spot, HeightClass height_class = 0);
/// The triangle at a point, which must be within the chunk.
TriangleId locate_in(const Mesh& mesh, ChunkId id, Vec point);
/// The triangle at a point, found by walking from `near` on the same floor, through walls if need be.
TriangleId locate_from(const Mesh& mesh, TriangleId near, Vec point);

/// Visits the floor triangles at a point, one for each floor.
template <class Visit>
void for_each_floor_at(const Mesh& mesh, Vec point, HeightClass height_class, Visit visit) {
  const auto visit_floor = [&](TriangleId triangle) {
    if (mesh.is_floor(triangle)) visit(Place{point, triangle});
  };
  if (!mesh.is_surface) {
    visit_floor(locate(mesh, {point, std::nullopt}));
    return;
  }
  mesh.layout->for_each_chunk_in({snapped(point), snapped(point)}, height_class,
                                 [&](ChunkId chunk) { visit_floor(locate_in(mesh, chunk, point)); });
}

/// The triangle at the end of a line that crosses no wall, high or low, and no gap narrower than `width`. Otherwise
/// `none`.
TriangleId walk_to(const Mesh& mesh, Place from, Vec to, float width = 0);
/// The place reached by walking straight to `to`. If a wall is in the way, the place at `to` on the wall's floor.
Place place_along(const Mesh& mesh, Place from, Vec to);
/// Whether no wall, high or low, crosses the line, and it ends on the floor that the spot is on.
bool is_walkable_line(const Mesh& mesh, Place from, const Location& to);
/// The same, but low walls do not count.
bool is_sight_line(const Mesh& mesh, Place from, const Location& to);
/// For a line that may pass over low walls and end inside a wall: how many metres of it are in that wall. Nothing if it
/// goes through a wall and comes out again.
std::optional<double> depth_in_wall(const Mesh& mesh, Place from, const Location& to);

/// Visits the walls, high and low, of every floor in the chunks that meet a box. The floor is on each one's left.
/// Returns how many triangles it looked at.
template <class Visit>
std::uint64_t for_each_wall_in(const Mesh& mesh, Box box, HeightClass height_class, Visit visit) {
  std::uint64_t work = 0;
  mesh.layout->for_each_chunk_in(common(box, mesh.regions.floor_bounds()), height_class, [&](ChunkId id) {
    const Chunk& chunk = mesh.chunks[id];
    work += chunk.end - chunk.first;
    for (TriangleId triangle = chunk.first; triangle < chunk.end; ++triangle) {
      for (std::uint32_t side = 0; side < 3 && mesh.triangles[triangle].is_floor(); ++side) {
        const EdgeId edge = edge_of(triangle, side);
        if (mesh.is_wall(edge) && !is_empty(common(box, box_of(mesh.segment(edge))))) visit(edge);
      }
    }
  });
  return work;
}

}  // namespace npc::nav
