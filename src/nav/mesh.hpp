// The one structure behind every map: triangles that cover each chunk, floor and solid alike.
//
// Clearance lives on the edges. A neck is a shortest way from one wall to another, and every neck is made of mesh
// edges. A body fits along a way exactly when it fits through each neck that the way crosses:
//
//     ######+-------------+######
//     ######|             |######      : necks
//     ------+:::::+--+::::+------
//                 |##|
#pragma once

#include <tuple>
#include "nav/half_edge.hpp"
#include "nav/layout.hpp"
#include "nav/regions.hpp"
#include "nav/wear.hpp"

#include <array>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

namespace npc::nav {

struct Guide;

/// `Edge::width` where floor meets anything else, off the floor, and on a wall that rounding has flattened.
inline constexpr float wall_width = -1;
/// `Edge::width` where nothing limits a body.
inline constexpr float open_width = std::numeric_limits<float>::infinity();

/// Metres by which a gap may be narrower than a body that passes. It covers rounding to the lattice, so that a body
/// fits a gap of exactly its own width at any angle.
inline constexpr double gap_tolerance = 0.003;

/// The least `Edge::width` that lets a body through.
inline float width_for(double radius) { return static_cast<float>(std::max(0.0, 2 * radius - gap_tolerance)); }

struct Edge {
  PackedVec start;  ///< On the lattice.
  EdgeId twin = none;
  float width = wall_width;  ///< Metres: the length of the neck that this edge is part of.
};

struct alignas(64) Triangle {
  static constexpr RegionId solid = none;
  static constexpr RegionId low = none - 1;

  std::array<Edge, 3> edges;
  RegionId region = solid;  ///< Within its chunk.
  ChunkId chunk = 0;
  TerrainKind terrain = 0;
  std::uint8_t nooks = 0;  ///< A bit for each side beyond which lies one triangle with two walls, and so no corner.

  [[nodiscard]] bool is_floor() const { return region < low; }
  [[nodiscard]] Ground ground() const {
    if (is_floor()) return Ground::Floor;
    return region == low ? Ground::Low : Ground::Solid;
  }
};

static_assert(sizeof(Triangle) == 64, "A search reads one cache line for each triangle.");

/// A place where a shortest path may turn: a wall corner that juts into the floor, or a bend in a neck, which is a
/// wall to a body that is too wide for it. The floor runs anticlockwise from `first` round to `last`.
struct Corner {
  PackedVec position;
  PackedVec first;  ///< The far end of the wall that leaves the corner.
  PackedVec last;   ///< The far end of the wall that comes into it.
  float narrowest_neck = open_width;
  bool juts = false;

  /// Not so round the tip of a wall with no thickness, where a direction does not say which face a line follows.
  [[nodiscard]] bool is_plain() const { return juts && cross(Vec(first) - position, Vec(last) - position) != 0; }
};

struct Neck {
  PackedVec from;
  PackedVec to;
  float width = 0;          ///< Metres.
  ChunkId chunk = 0;        ///< That of the corner at which it starts.
  std::uint32_t place = 0;  ///< In that chunk's list.

  /// Unlike their ids, the order of necks does not depend on how the mesh came to be as it is.
  [[nodiscard]] auto order() const { return std::tuple(width, from.x, from.y, to.x, to.y, chunk); }
};

/// The neck that a half-edge runs along, in the neck's direction or against it.
struct NeckEdge {
  EdgeId edge = none;
  std::uint32_t neck = 0;
  bool reversed = false;
};

/// An edge on a chunk's border.
struct BorderEdge {
  LatticePoint from;
  LatticePoint to;
  EdgeId edge = none;        ///< Counted from the chunk's first.
  float width = open_width;  ///< As far as this side is concerned.
};

struct Chunk {
  TriangleId first = 0;
  TriangleId end = 0;
  /// Where it was first built. It lies elsewhere for as long as it has more triangles than fit there.
  TriangleId home = 0;
  TriangleId home_end = 0;
  std::vector<BorderEdge> border;    ///< Sorted by their ends.
  std::vector<LatticePoint> rim;     ///< Where its own strokes end on its border, sorted.
  std::vector<NeckEdge> neck_edges;  ///< Counted from its first edge, and sorted.
  std::vector<std::uint32_t> necks;  ///< Those that start in it, in their own order.
};

/// Each chunk depends on the map and the present obstacles alone, but where its triangles, corners and necks lie in
/// these arrays depends on the obstacles that came and went. So nothing may be decided by comparing their ids.
struct Mesh {
  std::shared_ptr<const Layout> layout;
  std::vector<Chunk> chunks;
  std::vector<Triangle> triangles;  ///< Those between chunks are solid, and joined to nothing.
  std::vector<Corner> corners;
  /// For the start of each edge: an index into `corners`, or `none` where no path would turn.
  std::vector<std::uint32_t> corner_ids;
  std::vector<Neck> necks;
  Regions regions;
  std::shared_ptr<const Guide> guide;  ///< That of the map without obstacles, if it has one.
  Wear wear;
  std::optional<Box> corner_bounds;  ///< On an open plane, most of which has no corner.
  float narrowest_neck = open_width;
  bool is_surface = false;  ///< Its floors have heights, and may lie above each other.

  [[nodiscard]] const Edge& edge(EdgeId id) const { return triangles[triangle_of(id)].edges[side_index(id)]; }
  [[nodiscard]] Edge& edge(EdgeId id) { return triangles[triangle_of(id)].edges[side_index(id)]; }
  [[nodiscard]] Vec start(EdgeId id) const { return edge(id).start; }
  [[nodiscard]] Vec end(EdgeId id) const { return edge(next(id)).start; }
  [[nodiscard]] Segment segment(EdgeId id) const { return {start(id), end(id)}; }
  [[nodiscard]] EdgeId twin(EdgeId id) const { return edge(id).twin; }
  [[nodiscard]] bool is_wall(EdgeId id) const { return edge(id).width < 0; }
  [[nodiscard]] std::uint32_t corner_at(EdgeId id) const { return corner_ids[id]; }
  [[nodiscard]] Ground ground_beyond(EdgeId id) const {
    return twin(id) == none ? Ground::Solid : triangles[triangle_of(twin(id))].ground();
  }
  [[nodiscard]] ChunkId chunk_of(EdgeId id) const { return triangles[triangle_of(id)].chunk; }
  [[nodiscard]] bool is_floor(TriangleId id) const { return id != none && triangles[id].is_floor(); }
  /// For an edge that is part of a neck.
  [[nodiscard]] NeckEdge neck_edge(EdgeId id) const;

  /// Visits the edges that leave a vertex, anticlockwise from `first`, up to a wall or all the way round.
  template <class Visit>
  void for_each_spoke(EdgeId first, Visit visit) const {
    EdgeId spoke = first;
    do {
      visit(spoke);
      spoke = is_wall(previous(spoke)) ? first : twin(previous(spoke));
    } while (spoke != first);
  }
  /// Turns round the start of `id` for as long as the edges let `width` through, and returns the edge that stops
  /// it, which leaves that vertex. `none` if it comes full circle.
  [[nodiscard]] EdgeId fan_first(EdgeId id, float width) const {
    for (EdgeId at = id;;) {
      if (edge(at).width < width) return at;
      at = next(twin(at));
      if (at == id) return none;
    }
  }
  /// The same anticlockwise. The edge returned comes into the vertex.
  [[nodiscard]] EdgeId fan_last(EdgeId id, float width) const {
    for (EdgeId at = id;;) {
      if (edge(previous(at)).width < width) return previous(at);
      at = twin(previous(at));
      if (at == id) return none;
    }
  }
};

/// A position and the triangle that holds it, which also says what floor it is on.
struct Place {
  Vec position;
  TriangleId triangle = none;
};

}  // namespace npc::nav
