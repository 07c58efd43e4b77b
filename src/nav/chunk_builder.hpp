// One chunk's outlines to its triangles.
#pragma once

#include "nav/delaunay.hpp"
#include "nav/mesh.hpp"

#include <set>

namespace npc::nav {

/// The shapes that cover a point, kept up to date as the point crosses their strokes. Each shape has a winding
/// number of its own, so that one that crosses itself cannot cancel another.
class Cover {
 public:
  void start(const ChunkSource& source);
  /// `sense` is +1 to step into the triangle of the marked half-edge, and -1 to step out of it.
  void cross(std::span<const Delaunay::Mark> marks, std::int32_t sense);
  [[nodiscard]] Ground ground() const;
  [[nodiscard]] TerrainKind terrain() const { return terrains_.empty() ? 0 : shapes_[*terrains_.rbegin()].terrain; }

 private:
  void wind(std::uint32_t shape, std::int32_t turns);
  [[nodiscard]] std::optional<Ground> ground_of(Tier tier) const;

  std::span<const Paint> shapes_;
  std::vector<std::int32_t> turns_;
  std::array<std::array<std::int32_t, 3>, 4> covering_{};  // by tier and ground
  std::set<std::uint32_t> terrains_;
};

/// It keeps its memory between uses.
class ChunkBuilder {
 public:
  explicit ChunkBuilder(Effort& effort) : delaunay_(effort) {}

  /// The strokes must not cross. Returns the number of triangles, or nothing if the effort is used up.
  std::optional<std::uint32_t> triangulate(const ChunkSource& source, Rect rect, std::span<const LatticePoint> points);
  /// Writes them where the chunk says, with their ground and their edges' widths. Its border is left as wall.
  void write(const ChunkSource& source, Mesh& mesh, ChunkId id);

 private:
  struct Visit {
    EdgeId entered = none;
    bool leaving = false;
  };

  void paint_ground(EdgeId entrance, std::span<Triangle> triangles);
  float marked_width(const Mesh& mesh, EdgeId edge, Chunk& chunk) const;

  Delaunay delaunay_;
  Cover cover_;
  std::vector<bool> reached_;
  std::vector<Visit> pending_;
};

}  // namespace npc::nav
