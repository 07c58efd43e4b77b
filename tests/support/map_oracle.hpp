// Slow, plain answers about a map, worked out from its polygons. It shares no code with the library.
#pragma once

#include <npc/npc.hpp>

#include <glm/geometric.hpp>

#include <vector>

namespace npc::test {

using Xy = glm::dvec2;

enum class Footing : std::uint8_t { Floor, LowWall, Wall };

class MapOracle {
 public:
  struct Line {
    Xy from;
    Xy to;
  };
  /// Points on a square grid, with the room that each has.
  struct Survey {
    double spacing = 0;
    std::size_t columns = 0;
    std::vector<Xy> points;
    std::vector<double> room;
  };

  explicit MapOracle(const ShapeMapDef& shapes);
  /// For ground that a map has already rounded.
  explicit MapOracle(const std::vector<MapTriangle>& triangles);

  /// Whether a wall or a gap is so thin somewhere that a map may round it away.
  [[nodiscard]] bool is_finer_than_a_map() const;

  [[nodiscard]] Footing footing(Xy point) const;
  [[nodiscard]] double area() const;
  /// The edge of the floor, which lies on its left.
  [[nodiscard]] const std::vector<Line>& rim() const { return rim_; }
  /// Metres to the edge of the floor; negative off the floor.
  [[nodiscard]] double room(Xy point) const;
  /// The least room anywhere on a line. Where it leaves the floor, that is sampled between crossings.
  [[nodiscard]] double room(Xy from, Xy to) const;
  /// Whether a line lies on floor and low walls, and touches nothing solid.
  [[nodiscard]] bool sees(Xy from, Xy to) const;
  /// Metres from a line to the nearest corner of anything solid.
  [[nodiscard]] double sight_margin(Xy from, Xy to) const;
  /// The length of a point's shortest way, by a visibility graph. Infinite if there is none.
  [[nodiscard]] double shortest_way(Xy from, Xy to) const;

  [[nodiscard]] Survey survey(std::size_t points_along_a_side) const;
  /// Points of the survey that a body can certainly walk to, with room to spare.
  [[nodiscard]] std::vector<Xy> surely_reached(const Survey& survey, Xy from, double radius) const;

 private:
  using Shape = std::vector<Line>;
  void find_rims();

  std::vector<Shape> floors_;
  std::vector<Shape> walls_;
  std::vector<Shape> low_walls_;
  std::vector<Line> rim_;
  std::vector<Line> solid_rim_;
};

}  // namespace npc::test
