// Tiles, the eight directions between them, and where on them a body stands.
#pragma once

#include "base/vec.hpp"

#include <npc/tiles.hpp>

#include <array>
#include <cstdint>
#include <numbers>

namespace npc::nav {

using base::Vec;

/// For a body that covers several, the one with the lowest x and y.
struct Tile {
  std::int32_t x = 0;
  std::int32_t y = 0;

  auto operator<=>(const Tile&) const = default;
};

constexpr Tile operator+(Tile a, Tile b) { return {a.x + b.x, a.y + b.y}; }
constexpr Tile operator-(Tile a, Tile b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec vector_of(Tile offset) { return {static_cast<double>(offset.x), static_cast<double>(offset.y)}; }

/// Eighths of a turn from +x towards +y, so the odd ones are diagonal.
using Direction = std::uint8_t;
inline constexpr Direction no_direction = 8;
/// A bit for each direction.
using Directions = std::uint8_t;
inline constexpr Directions straight_directions = 0x55;

inline constexpr std::array<Tile, 9> tile_offsets{
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}, {0, 0}}};

constexpr bool is_diagonal(Direction direction) { return direction % 2 == 1; }
constexpr Direction turned(Direction direction, int eighths) {
  return static_cast<Direction>((direction + eighths) & 7);
}
constexpr Direction opposite(Direction direction) { return turned(direction, 4); }
constexpr Directions bit_for(Direction direction) { return static_cast<Directions>(1U << direction); }
constexpr bool has(Directions directions, Direction direction) { return (directions >> direction & 1U) != 0; }
constexpr Tile neighbour(Tile tile, Direction direction) { return tile + tile_offsets[direction]; }
/// In tiles.
constexpr double length_of_step(Direction direction) { return is_diagonal(direction) ? std::numbers::sqrt2 : 1; }
constexpr Vec unit_vector(Direction direction) {
  return vector_of(tile_offsets[direction]) / length_of_step(direction);
}

/// The first step from one tile towards another, by the signs of the difference.
constexpr Direction direction_between(Tile from, Tile to) {
  constexpr std::array<Direction, 9> by_signs{5, 6, 7, 4, no_direction, 0, 3, 2, 1};
  const auto sign_index = [](std::int32_t difference) {
    return (difference > 0 ? 1U : 0U) + (difference >= 0 ? 1U : 0U);
  };
  return by_signs[3 * sign_index(to.y - from.y) + sign_index(to.x - from.x)];
}

/// The nearest of four or eight. Of two that are equally near, it is the one along x.
inline Direction nearest_direction(Vec vector, bool has_diagonals) {
  // The tangent of 22.5 degrees.
  const double least_share = has_diagonals ? std::numbers::sqrt2 - 1 : 1;
  const auto sign = [](double part) { return (part > 0 ? 1 : 0) - (part < 0 ? 1 : 0); };
  return direction_between({}, {std::abs(vector.x) >= least_share * std::abs(vector.y) ? sign(vector.x) : 0,
                                std::abs(vector.y) > least_share * std::abs(vector.x) ? sign(vector.y) : 0});
}

/// All about a body that decides which tiles have room for it.
struct TileShape {
  double tile_size = 1;        ///< Metres.
  std::int32_t footprint = 1;  ///< Tiles along each side.
  double radius = 0;           ///< Metres that its centre keeps from walls.

  bool operator==(const TileShape&) const = default;

  /// Where its centre is when it stands on a tile.
  [[nodiscard]] Vec middle(Tile tile) const {
    return {(tile.x + footprint / 2.0) * tile_size, (tile.y + footprint / 2.0) * tile_size};
  }
  /// The tile whose `middle` is nearest.
  [[nodiscard]] Tile tile_at(Vec point) const {
    // Far beyond any map, and yet safe to add to.
    static constexpr double farthest = 1 << 24;
    const auto index = [this](double metres) {
      return static_cast<std::int32_t>(
          std::floor(std::clamp(metres / tile_size - (footprint - 1) / 2.0, -farthest, farthest)));
    };
    return {index(point.x), index(point.y)};
  }
  [[nodiscard]] base::Segment step(Tile from, Direction direction) const {
    return {middle(from), middle(neighbour(from, direction))};
  }
};

/// Visits the tiles from one corner to the other, both included, row by row.
template <class Visit>
void for_each_tile(Tile low, Tile high, Visit visit) {
  for (std::int32_t y = low.y; y <= high.y; ++y) {
    for (std::int32_t x = low.x; x <= high.x; ++x) visit(Tile{x, y});
  }
}

}  // namespace npc::nav
