// Triangulates one chunk's outlines, and labels the triangles as floor, low wall or solid.
#pragma once

#include "nav/build/delaunay.hpp"
#include "nav/mesh.hpp"

#include <set>

namespace npc::nav {

/// Tracks which shapes cover a moving point, by the non-zero winding rule. Each shape has its own winding number, so
/// that one that crosses itself cannot cancel another.
class WindingCounter {
 public:
  void start(const ChunkSource& source);
  /// `sense` is +1 to step into the triangle of the marked half-edge, and -1 to step out of it.
  void cross(std::span<const Delaunay::Mark> marks, std::int32_t sense);
  [[nodiscard]] Ground ground() const;
  [[nodiscard]] TerrainKind terrain() const { return terrains_.empty() ? 0 : shapes_[*terrains_.rbegin()].terrain; }

 private:
  [[nodiscard]] bool covers(std::uint32_t shape) const;
  void wind(std::uint32_t crossed, std::int32_t turns);
  [[nodiscard]] std::optional<Ground> ground_of(FillLayer layer) const;

  std::span<const Fill> shapes_;
  std::vector<std::int32_t> turns_;
  std::array<std::array<std::int32_t, 3>, 4> covering_{};  // by layer and ground
  std::set<std::uint32_t> terrains_;
};

class ChunkBuilder {
 public:
  explicit ChunkBuilder(BuildBudget& budget) : delaunay_(budget) {}

  /// The constraints must not cross. Returns the number of triangles, or nothing if the budget is used up.
  std::optional<std::uint32_t> triangulate(const ChunkSource& source, Rect rect, std::span<const LatticePoint> points);
  /// Writes the triangles to the chunk's range, with their ground and edge widths. Border edges are left as walls.
  void write(const ChunkSource& source, Mesh& mesh, ChunkId id);

 private:
  struct Visit {
    EdgeId entered = none;
    bool leaving = false;
  };

  void fill_ground(EdgeId entrance, std::span<Triangle> triangles);
  float marked_width(const Mesh& mesh, EdgeId edge, Chunk& chunk) const;

  Delaunay delaunay_;
  WindingCounter winding_;
  std::vector<bool> reached_;
  std::vector<Visit> pending_;
};

}  // namespace npc::nav
