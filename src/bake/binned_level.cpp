#include "bake/binned_level.hpp"

#include "bake/checks.hpp"
#include "bake/winding.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace npc::bake {
namespace {

struct Triangle {
  std::array<Position, 3> corners{};
  Position normal{0, 0, 0};  ///< Zero if it is degenerate.
  double area = 0;
};

/// From the game's own vectors, in metres.
Triangle triangle_of(Position a, Position b, Position c, Up up) {
  const Position cross = swap_up(glm::cross(b - a, c - a), up);
  const double length = glm::length(cross);
  constexpr double least_length = 1e-12;
  if (length < least_length) return {{swap_up(a, up), swap_up(b, up), swap_up(c, up)}};
  return {{swap_up(a, up), swap_up(b, up), swap_up(c, up)}, cross / length, length / 2};
}

/// Bits 0, 1 and 2 of a corner's index choose the high side in x, y and z.
std::array<Position, 8> corners_of(const Box& box, double scale) {
  const Position middle = (Position(box.low) + Position(box.high)) / 2.0;
  const Position half = glm::abs(Position(box.high) - middle);
  const double angle = glm::length(Position(box.rotation));
  const Position axis = angle > 0 ? Position(box.rotation) / angle : Position(0, 0, 0);
  std::array<Position, 8> corners{};
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Position arm = half * (Position(i & 1U, (i >> 1U) & 1U, i >> 2U) * 2.0 - 1.0);
    // Rodrigues' formula.
    const Position turned = arm * std::cos(angle) + glm::cross(axis, arm) * std::sin(angle) +
                            axis * glm::dot(axis, arm) * (1 - std::cos(angle));
    corners[i] = (middle + turned) * scale;
  }
  return corners;
}

/// Visits each triangle alone, and each box's together, leaving out what has no area.
template <class Visit>
void for_each_piece(const Level& level, Visit visit) {
  const auto vertex = [&](std::size_t at) { return Position(level.vertices[level.indices[at]]) * double{level.scale}; };
  for (std::size_t i = 0; i < level.indices.size(); i += 3) {
    const Triangle triangle = level.is_clockwise ? triangle_of(vertex(i + 2), vertex(i + 1), vertex(i), level.up)
                                                 : triangle_of(vertex(i), vertex(i + 1), vertex(i + 2), level.up);
    if (triangle.area > 0) visit(std::span(&triangle, 1));
  }
  constexpr std::array<std::array<std::size_t, 4>, 6> sides{
      {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}};
  for (const Box& box : level.boxes) {
    const std::array<Position, 8> corners = corners_of(box, level.scale);
    std::array<Triangle, faces_per_box> triangles{};
    for (std::size_t i = 0; i < triangles.size(); ++i) {
      const std::array<std::size_t, 4>& side = sides[i / 2];
      triangles[i] = triangle_of(corners[side[0]], corners[side[1 + i % 2]], corners[side[2 + i % 2]], level.up);
    }
    if (std::ranges::any_of(triangles, [](const Triangle& one) { return one.area > 0; }))
      visit(std::span<const Triangle>(triangles));
  }
}

/// The least y of a walkable normal. A slope of exactly `max_slope` passes, whatever the rounding.
double least_rise(const Settings& settings) { return std::cos(double{settings.max_slope}) - 1e-5; }

LevelStats stats_of(const Level& level, const Settings& settings) {
  LevelStats stats;
  const double rise = least_rise(settings);
  const double voxel = settings.voxel_size;
  double facing_other_down = 0;
  for_each_piece(level, [&](std::span<const Triangle> piece) {
    for (const Triangle& triangle : piece) {
      if (triangle.area == 0) continue;
      if (stats.triangles++ == 0) stats.low = stats.high = triangle.corners[0];
      for (std::size_t i = 0; i < 3; ++i) {
        stats.low = glm::min(stats.low, triangle.corners[i]);
        stats.high = glm::max(stats.high, triangle.corners[i]);
        const Position edge = glm::abs(triangle.corners[i] - triangle.corners[(i + 1) % 3]);
        stats.columns_covered += (edge.x + edge.z) / 2 / voxel;
      }
      stats.columns_covered += triangle.area * std::abs(triangle.normal.y) / (voxel * voxel);
      stats.area += triangle.area;
      if (triangle.normal.y >= rise) stats.facing_up += triangle.area;
      if (triangle.normal.z <= -rise) facing_other_down += triangle.area;
      if (triangle.normal.z >= rise) stats.facing_other_up += triangle.area;
    }
  });
  stats.facing_other_up = std::max(stats.facing_other_up, facing_other_down);
  return stats;
}

Grid grid_for(const LevelStats& stats, const Settings& settings) {
  const Position voxel(settings.voxel_size, settings.voxel_height, settings.voxel_size);
  // Round coordinates fall between columns, so that a 1 m door stays 1 m, and mid-layer, safe from rounding.
  const Position origin = (glm::floor(stats.low / voxel) - Position(1, 1.5, 1)) * voxel;
  const Position size = (stats.high - origin) / voxel + 2.0;
  constexpr double slack = 1e-3;
  // Neighbouring voxels on the steepest slope must be within a step of each other.
  const double slope_step = std::ceil(std::tan(double{settings.max_slope}) * voxel.x / voxel.y - slack);
  return {.origin = origin,
          .voxel_size = settings.voxel_size,
          .voxel_height = settings.voxel_height,
          .height = static_cast<int>(size.y),
          .climb = static_cast<int>(std::max(std::floor(settings.step_height / voxel.y + slack), slope_step)),
          .headroom = voxels_of_headroom(settings.headroom, settings.voxel_height),
          .tiles_x = static_cast<int>(size.x) / tile_side + 1,
          .tiles_z = static_cast<int>(size.z) / tile_side + 1};
}

/// Inclusive.
struct TileRange {
  glm::ivec3 first;
  glm::ivec3 last;
};

TileRange tiles_under(std::span<const Triangle> piece, const Grid& grid) {
  const auto [low, high] = bounds_of(piece);
  const auto tile_at = [&](Position position, double margin) {
    const Position tile = ((position - grid.origin) / double{grid.voxel_size} + margin) / double{tile_side};
    return glm::ivec3(glm::clamp(tile, Position(0), Position(grid.tiles_x - 1, 0, grid.tiles_z - 1)));
  };
  return {tile_at(low, -tile_border), tile_at(high, tile_border)};
}

}  // namespace

Result<BinnedLevel> prepare(const Level& level, const Settings& settings) {
  if (const Result<void> sound = check_input(level, settings); !sound) return sound.error();
  BinnedLevel binned{stats_of(level, settings)};
  if (const Result<void> fits = check_size(binned.stats, level, settings); !fits) return fits.error();
  const Grid& grid = binned.grid = grid_for(binned.stats, settings);

  std::size_t entries = 0;
  for_each_piece(level, [&](std::span<const Triangle> piece) {
    const TileRange range = tiles_under(piece, grid);
    entries += static_cast<std::size_t>(range.last.x - range.first.x + 1) *
               static_cast<std::size_t>(range.last.z - range.first.z + 1);
  });
  if (entries > most_tile_entries) {
    return refusal(
        ErrorCode::LimitExceeded,
        "too many triangles each reach across much of the level; raise voxel_size, or bake simpler geometry");
  }

  const auto row = static_cast<std::size_t>(grid.tiles_x);
  binned.tiles.resize(row * static_cast<std::size_t>(grid.tiles_z));
  const double rise = least_rise(settings);
  std::size_t loose_faces = 0;
  for_each_piece(level, [&](std::span<const Triangle> piece) {
    if (piece.size() == 1) ++loose_faces;
    const TileRange range = tiles_under(piece, grid);
    for (int z = range.first.z; z <= range.last.z; ++z) {
      for (int x = range.first.x; x <= range.last.x; ++x) {
        TileContents& tile = binned.tiles[static_cast<std::size_t>(z) * row + static_cast<std::size_t>(x)];
        (piece.size() == 1 ? tile.triangles : tile.boxes).push_back(static_cast<std::uint32_t>(binned.faces.size()));
      }
    }
    for (const auto& [corners, normal, area] : piece) {
      binned.faces.push_back({{corners[0] - grid.origin, corners[1] - grid.origin, corners[2] - grid.origin},
                              normal,
                              std::abs(normal.y) >= rise,
                              normal.y >= rise});
    }
  });

  LevelStats& stats = binned.stats;
  const TurnedFloor turned = mend_winding(binned.faces, loose_faces, grid);
  stats.may_be_roof = turned.may_be_roof;
  stats.may_be_block = turned.may_be_block;
  if (turned.area > 0) {
    stats.turned_up = turned.area;
    stats.turned_at = swap_up(grid.origin + Position(turned.place), level.up);
    stats.facing_up = std::max(stats.facing_up, turned.area);
  }
  if (stats.facing_up == 0) return no_floor(stats, level, settings);
  return binned;
}

}  // namespace npc::bake
