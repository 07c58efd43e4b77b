// Where a body fits: at a place, nearest to a place, along a line, or somewhere at random.
#pragma once

#include "base/area.hpp"
#include "base/heap.hpp"
#include "base/random.hpp"
#include "nav/query/floors.hpp"

#include <numbers>
#include <optional>
#include <utility>

namespace npc::nav {

/// Metres. A goal up to this deep in a wall is moved out of it and still counts as reached.
inline constexpr double goal_leeway = 1;
/// Metres. A body up to this deep in a wall is moved out of it; deeper is an error.
inline constexpr double start_leeway = 2;
/// Metres above or below the floor at which a body still counts as on it. Games often report a centre or a head.
inline constexpr float height_leeway = 3;

/// A body as one mesh sees it.
struct BodySize {
  double radius = 0;  ///< Metres that it keeps from the mesh's walls.
  HeightClass height_class = 0;

  BodySize(double clearance, HeightClass own_class = 0) : radius(clearance), height_class(own_class) {}
};

/// Metres that a body of this radius keeps from the walls of a mesh, which may be shrunk already.
inline double clearance_on(const Mesh& mesh, double radius) { return std::max(0.0, radius - mesh.layout->shrunk_by); }

inline Island island_of(const Mesh& mesh, TriangleId floor, float width) {
  return mesh.regions.island(mesh.triangles[floor], width);
}

/// Where a trip ends, once its goal has been moved to somewhere that the body fits and can reach.
struct Destination {
  Place place;
  bool is_goal = false;  ///< Otherwise it is only the nearest that can be reached.
};

struct RandomPlace {
  Place place;
  bool is_joined = false;  ///< It is known that no wall cuts it off from the start's part of the area.
};

/// How far a goal may be from a body that reaches it over a low wall or into a wall, in metres.
struct Reach {
  double distance = 0;  ///< From the body's centre.
  double depth = 0;     ///< The part of that which may be inside a wall.

  /// For a goal that is inside a wall, high or low.
  static Reach into_wall(double radius) { return {radius + goal_leeway, goal_leeway}; }
  /// The metres of the line that are inside a wall, if the goal is within reach of a place.
  [[nodiscard]] std::optional<double> depth_from(const Mesh& mesh, Place from, const Location& goal) const;
};

/// Whether a goal is off the floor, given where a trip to it would end.
inline bool is_in_wall(const Mesh& mesh, const Location& goal, Place nearest) {
  return nearest.position != goal.ground &&
         !mesh.is_floor(locate(mesh, {goal.ground, goal.height.value_or(height_at(mesh, nearest))},
                               mesh.class_of(nearest.triangle)));
}

/// Holds scratch memory for the queries, as Detour's `dtNavMeshQuery` does, so each thread needs its own.
class MeshQuery {
 public:
  bool fits(const Mesh& mesh, Place place, double radius);
  /// More lenient, for a body that is there already and may be pressed against a wall.
  bool may_stay(const Mesh& mesh, Place place, double radius);

  /// The nearest place within `reach` where the body fits, and can walk to from triangle `from` if that is given. On a
  /// surface, pass the spot through `snap_to_floor` first. Other floors count as further away.
  std::optional<Place> nearest(const Mesh& mesh, const Location& spot, BodySize size, double reach,
                               TriangleId from = none);
  /// The place that stands for a spot on a shrunk mesh, off which is anybody who hugs a wall.
  std::optional<Place> stand_in(const Mesh& mesh, const Location& spot, HeightClass height_class = 0) {
    return nearest(mesh, snap_to_floor(mesh, spot), {0, height_class}, std::numbers::sqrt2 * mesh.layout->shrunk_by);
  }
  /// Where to put a body that the game places at `spot`, if there is floor near enough.
  std::optional<Place> start(const Mesh& mesh, const Location& spot, BodySize size);
  /// The floor that the end of a link means, if any is near enough.
  std::optional<Place> link_end(const Mesh& mesh, const Location& spot);

  /// Where a body at `from` should go for a goal, which counts as reached from `close_enough` if no wall is between.
  /// `islands` are those that it can get to by other means than walking, if any.
  Destination destination(const Mesh& mesh, Place from, Location goal, double radius, double close_enough = 0,
                          std::span<const Island> islands = {});

  /// Adds to `sides` a place on each side from which a body at `from` could reach a goal without walking to it: before
  /// a counter that it is behind, or round a table that it is on. A side that is there already is not listed twice.
  ///
  ///            side
  ///         ~~~~~~~~~~
  ///    side ~~ goal ~~ side
  ///         ##########
  void list_sides(const Mesh& mesh, Place from, const Location& goal, double radius, Reach reach,
                  std::span<const Island> islands, base::Vector<Place>& sides);

  /// How far the body can go along a unit direction before it touches a wall, up to `most`.
  double room_ahead(const Mesh& mesh, Place from, Vec direction, double radius, double most);
  /// A random place in the area that the body can walk to, if possible without leaving the area.
  std::optional<RandomPlace> random_place(const Mesh& mesh, Place from, const base::Area& area, double radius,
                                          base::Random& random);

  FloodFill& flood() { return flood_; }
  /// The total number of triangles visited.
  [[nodiscard]] std::uint64_t work() const { return flood_.work() + scanned_; }

 private:
  struct NearestSearch;
  std::optional<Place> run(NearestSearch& search, double radius);
  void scan_chunk(NearestSearch& search, const Chunk& chunk);
  void try_wall(NearestSearch& search, EdgeId wall);
  void try_line(NearestSearch& search, Segment line, TriangleId near);
  std::optional<Place> side_at(NearestSearch& search, EdgeId wall, const Location& goal, Reach reach);
  bool spread_through(const Mesh& mesh, TriangleId start, const base::Area& area, float width);

  FloodFill flood_;
  std::uint64_t scanned_ = 0;
  base::Vector<std::pair<double, std::uint32_t>> chunks_;
  base::Vector<std::pair<double, EdgeId>> walls_;
  base::Vector<Segment> obstacles_;
  base::Vector<std::pair<double, double>> covered_;
  base::Vector<TriangleId> candidates_;
  base::Vector<Island> islands_;
};

}  // namespace npc::nav
