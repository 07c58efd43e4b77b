// Gathers blocked cells and outlines, in ground coordinates, and builds the map from them.
#pragma once

#include "io/tiled/one_ways.hpp"
#include "io/tiled/placement.hpp"

#include <npc/io/map_file.hpp>
#include <npc/limits.hpp>
#include <npc/map.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace npc::io::tiled {

/// Whether an outline is exactly cell (0, 0).
bool is_whole_cell(const Outline& outline);

class Walls {
 public:
  Walls(CellBox bounds, const MapOptions& options);

  /// The square of a cell's size whose low corner is here.
  void add_square(Pair low);
  /// A line becomes a thin wall, and a point nothing.
  void add(const Outline& outline, Pair shift = {0, 0});
  /// Nobody comes into the four corners by those sides.
  void close_sides(std::span<const Pair> corners, Sides sides);
  [[nodiscard]] std::size_t one_way_count() const { return one_ways_.size(); }
  /// Past the limit on corners, so there is no use in adding more.
  [[nodiscard]] bool is_full() const { return corners_ > limits::map_corners; }

  [[nodiscard]] Result<Map> build();

 private:
  void add_polygon(std::vector<Pair> corners);
  void add_cells_as_polygons();

  CellBox bounds_;
  const MapOptions& options_;
  std::vector<std::uint8_t> blocked_;
  std::vector<Polygon> polygons_;  ///< Metres.
  std::vector<OneWayEdge> one_ways_;
  std::size_t corners_ = 0;  ///< Those outside the map too, since they take time.
};

}  // namespace npc::io::tiled
