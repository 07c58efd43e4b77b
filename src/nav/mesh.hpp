// The navigation mesh of every kind of map: triangles that cover each chunk, floor and solid alike.
//
// Clearance is stored on the edges. A bottleneck is a locally shortest line from one wall to another, and is always
// made of mesh edges. A body fits along a path exactly when it fits through each bottleneck that the path crosses:
//
//     ######+-------------+######
//     ######|             |######      : bottlenecks
//     ------+:::::+--+::::+------
//                 |##|
#pragma once

#include <tuple>
#include "nav/dirty_chunks.hpp"
#include "nav/half_edge.hpp"
#include "nav/layout.hpp"
#include "nav/regions.hpp"

#include <array>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

namespace npc::nav {

struct SearchIndex;

/// `Edge::width` of an edge without floor on both sides, or on a wall that rounding has flattened to a line.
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
  float width = wall_width;  ///< Metres: the length of the bottleneck that this edge is part of.
};

struct alignas(64) Triangle {
  static constexpr RegionId solid = none;
  static constexpr RegionId low = none - 1;

  std::array<Edge, 3> edges;
  RegionId region = solid;  ///< Within its chunk.
  ChunkId chunk = 0;
  TerrainKind terrain = 0;
  std::uint8_t dead_ends = 0;  ///< A bit for each side whose neighbour is walled on its other two sides.

  [[nodiscard]] bool is_floor() const { return region < low; }
  [[nodiscard]] Ground ground() const {
    if (is_floor()) return Ground::Floor;
    return region == low ? Ground::Low : Ground::Solid;
  }
};

static_assert(sizeof(Triangle) == 64, "A search reads one cache line for each triangle.");

/// A vertex where a shortest path may turn: a reflex vertex of the floor, or a kink in a bottleneck, which acts as a
/// wall for a body that is too wide for it. The floor runs anticlockwise from `first` round to `last`.
struct Corner {
  PackedVec position;
  PackedVec first;  ///< The far end of the wall that leaves the corner.
  PackedVec last;   ///< The far end of the wall that comes into it.
  float narrowest_bottleneck = open_width;
  bool is_reflex = false;

  /// Reflex, but not the tip of a wall of no thickness, where a direction does not say which face a line follows.
  [[nodiscard]] bool is_plain() const { return is_reflex && cross(Vec(first) - position, Vec(last) - position) != 0; }
  /// Whether a path through it has the wall on this side, +1 for left, both on the way in and on the way out.
  [[nodiscard]] bool is_passed_on(int side, Vec before, Vec after) const {
    const Vec wall = Vec(first) + last - Vec(position) * 2;
    return cross(Vec(position) - before, wall) * side > 0 && cross(after - Vec(position), wall) * side > 0;
  }
};

struct Bottleneck {
  PackedVec from;
  PackedVec to;
  float width = 0;          ///< Metres.
  ChunkId chunk = 0;        ///< The chunk of the corner at which it starts.
  std::uint32_t index = 0;  ///< In that chunk's list.

  /// A sort key that, unlike the id, does not depend on the order in which obstacles came and went.
  [[nodiscard]] auto order() const { return std::tuple(width, from.x, from.y, to.x, to.y, chunk); }
};

/// The bottleneck that a half-edge runs along, in the bottleneck's direction or against it.
struct BottleneckEdge {
  EdgeId edge = none;
  std::uint32_t bottleneck = 0;
  bool reversed = false;
};

/// An edge on a chunk's border.
struct BorderEdge {
  LatticePoint from;
  LatticePoint to;
  EdgeId edge = none;        ///< Counted from the chunk's first.
  float width = open_width;  ///< Judged from this chunk alone.
};

struct Chunk {
  TriangleId first = 0;
  TriangleId end = 0;
  /// The range of triangles where it was first built. It moves elsewhere while it has more than fit there.
  TriangleId home = 0;
  TriangleId home_end = 0;
  std::vector<BorderEdge> border;                ///< Sorted by their ends.
  std::vector<LatticePoint> border_points;       ///< Where its own constraints end on its border, sorted.
  std::vector<BottleneckEdge> bottleneck_edges;  ///< Counted from its first edge, and sorted.
  std::vector<std::uint32_t> bottlenecks;        ///< Those that start in it, sorted by `Bottleneck::order`.
};

/// Each chunk depends on the map and the present obstacles alone, but where its triangles, corners and bottlenecks lie
/// in these arrays depends on the obstacles that came and went. So nothing may be decided by comparing their ids.
struct Mesh {
  std::shared_ptr<const Layout> layout;
  std::vector<Chunk> chunks;
  std::vector<Triangle> triangles;  ///< Unused ones between chunks are solid and have no twins.
  std::vector<Corner> corners;
  /// For the start of each edge: an index into `corners`, or `none` where no path would turn.
  std::vector<std::uint32_t> corner_ids;
  std::vector<Bottleneck> bottlenecks;
  Regions regions;
  std::shared_ptr<const SearchIndex> search_index;  ///< Built for the map without obstacles. May be null.
  DirtyChunks dirty;
  std::optional<Box> corner_bounds;  ///< Set on an open plane only: holds all the corners.
  float narrowest_bottleneck = open_width;
  bool is_surface = false;  ///< Its floors have heights, and may lie above each other.

  /// The map's own mesh, without obstacles.
  [[nodiscard]] const Mesh& original() const { return dirty.original != nullptr ? *dirty.original : *this; }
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
  [[nodiscard]] HeightClass class_of(TriangleId id) const { return layout->chunks[triangles[id].chunk].height_class; }
  /// Metres between the real walls.
  [[nodiscard]] double true_width(std::uint32_t bottleneck) const {
    return bottlenecks[bottleneck].width + 2 * layout->shrunk_by;
  }
  [[nodiscard]] bool is_floor(TriangleId id) const { return id != none && triangles[id].is_floor(); }
  /// The edge must be part of a bottleneck.
  [[nodiscard]] BottleneckEdge bottleneck_edge(EdgeId id) const;

  /// Visits a vertex's spokes, the edges that leave it, anticlockwise from `first` up to a wall or all the way round.
  template <class Visit>
  void for_each_spoke(EdgeId first, Visit visit) const {
    EdgeId spoke = first;
    do {
      visit(spoke);
      spoke = is_wall(previous(spoke)) ? first : twin(previous(spoke));
    } while (spoke != first);
  }
  /// Turns clockwise round the start of `id` to the first edge that is narrower than `width`, and returns that edge,
  /// which leaves the vertex. `none` if it comes full circle.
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

/// The id in `other` of an edge of `mesh`. Its chunk must be the same in both.
inline EdgeId same_edge_in(const Mesh& other, const Mesh& mesh, EdgeId edge) {
  const ChunkId chunk = mesh.chunk_of(edge);
  return edge - edge_of(mesh.chunks[chunk].first, 0) + edge_of(other.chunks[chunk].first, 0);
}

/// A position and the triangle that holds it, which also says what floor it is on.
struct Place {
  Vec position;
  TriangleId triangle = none;
};

}  // namespace npc::nav
