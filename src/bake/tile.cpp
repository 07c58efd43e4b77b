#include "bake/tile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <span>
#include <string>

namespace npc::bake {
namespace {

constexpr int corners_per_poly = 6;
constexpr float detail_spacing = 3;   // Voxels across, between the heights that are tried.
constexpr float detail_error = 1.3F;  // Voxels of height. At one or less, their rounding would be taken for bumps.

/// Recast reports some failures only in its log.
class ErrorLog final : public rcContext {
 public:
  std::string last;

 protected:
  void doLog(const rcLogCategory category, const char* message, const int /*length*/) override {
    if (category == RC_LOG_ERROR) last = message;
  }
};

/// Nothing if the point is more than `reach` outside the face, seen from above.
std::optional<double> height_on(const Face& face, Vec3 point, double reach) {
  std::array<Position, 3> arms{};
  for (std::size_t i = 0; i < 3; ++i) arms[i] = Position(face.corners[i]) - Position(point.x, 0, point.z);
  for (const int axis : {0, 2}) {
    const auto [low, high] = std::minmax({arms[0][axis], arms[1][axis], arms[2][axis]});
    if (low > reach || high < -reach) return std::nullopt;
  }
  std::array<double, 3> weights{};
  for (std::size_t i = 0; i < 3; ++i) {
    const Position& a = arms[(i + 1) % 3];
    const Position& b = arms[(i + 2) % 3];
    weights[i] = a.x * b.z - a.z * b.x;
  }
  const double total = weights[0] + weights[1] + weights[2];
  if (total == 0) return std::nullopt;
  double height = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const Position side = arms[(i + 1) % 3] - arms[(i + 2) % 3];
    if ((total > 0 ? weights[i] : -weights[i]) < -reach * std::hypot(side.x, side.z)) return std::nullopt;
    height += arms[i].y * weights[i] / total;
  }
  return height;
}

/// Looks up a floor's height on the level's own faces, since voxels give it only roughly, and always too high.
class FaceHeights {
 public:
  FaceHeights(const BinnedLevel& binned, const TileContents& tile) : grid_(binned.grid) {
    const auto add = [&](std::uint32_t index) {
      if (binned.faces[index].is_walkable) floors_.push_back(&binned.faces[index]);
    };
    for (const std::uint32_t index : tile.triangles) add(index);
    for (const std::uint32_t first : tile.boxes) {
      for (std::uint32_t side = 0; side < faces_per_box; ++side) add(first + side);
    }
  }

  /// The height of the face under the top of a floor voxel. Both are measured from the grid's origin.
  [[nodiscard]] float under(Vec3 point) const {
    // The voxel may belong to the next step of a stair, or have been raised by something low that lies on the floor.
    const double lowest = point.y - static_cast<double>(grid_.climb + 2) * grid_.voxel_height;
    const double highest = point.y + 2.0 * grid_.voxel_height;
    for (const double reach : {grid_.voxel_size / 50.0, double{grid_.voxel_size}}) {
      std::optional<double> best;
      for (const Face* face : floors_) {
        const std::optional<double> height = height_on(*face, point, reach);
        if (height && *height >= lowest && *height <= highest && (!best || *height > *best)) best = height;
      }
      if (best) return static_cast<float>(*best);
    }
    return point.y - grid_.voxel_height / 2;
  }

 private:
  const Grid& grid_;
  std::vector<const Face*> floors_;
};

/// The floor's heights along a side of the tile, from a corner at `height`. See `SeamEdge::heights`.
std::vector<int> heights_along(const rcCompactHeightfield& floors, glm::ivec2 column, int along, int length, int height,
                               Direction across) {
  std::vector<int> heights;
  for (int i = 0; i < length; ++i, ++column[along]) {
    const Column here = column_at(floors, column.x, column.y);
    int nearest = -1;
    int least_gap = 2 * floors.walkableClimb + 2;
    for (int floor = here.first; floor < here.end; ++floor) {
      if (const int gap = std::abs(floors.spans[floor].y - height); gap < least_gap) {
        nearest = floor;
        least_gap = gap;
      }
    }
    if (nearest >= 0) height = floors.spans[nearest].y;
    heights.push_back(nearest >= 0 && floor_beside(floors, column.x, column.y, nearest, across) >= 0 ? height : -1);
  }
  return heights;
}

/// Copies one tile's polygons from Recast into the `PolyMesh`.
class PolyCopier {
 public:
  PolyCopier(const Grid& grid, glm::ivec2 tile, const rcCompactHeightfield& floors, const rcPolyMesh& mesh,
             PolyMesh& result)
      : grid_(grid),
        tile_(tile),
        floors_(floors),
        mesh_(mesh),
        result_(result),
        first_corner_(static_cast<std::uint32_t>(result.corners.size())) {}

  void add_all(const rcPolyMeshDetail& detail, Vec3 border_corner, const FaceHeights& heights) {
    for (int i = 0; i < mesh_.nverts; ++i) {
      const glm::ivec2 column = tile_ * tile_side + column_of(i);
      const Vec3 top =
          Vec3(column.x, height_of(i), column.y) * Vec3(grid_.voxel_size, grid_.voxel_height, grid_.voxel_size);
      result_.corners.push_back({column, heights.under(top)});
    }
    for (std::ptrdiff_t polygon = 0; polygon < mesh_.npolys; ++polygon) {
      std::span<const unsigned short> corners(mesh_.polys + 2 * polygon * corners_per_poly, corners_per_poly);
      while (corners.back() == RC_MESH_NULL_IDX) corners = corners.first(corners.size() - 1);
      Poly poly{.detail = detail_of(detail, polygon, border_corner, heights)};
      for (std::size_t i = 0; i < corners.size(); ++i) {
        poly.corners.push_back(first_corner_ + corners[i]);
        add_seam_edge(corners[i], corners[(i + 1) % corners.size()]);
      }
      result_.polys.push_back(std::move(poly));
    }
  }

 private:
  [[nodiscard]] glm::ivec2 column_of(std::ptrdiff_t corner) const {
    return {mesh_.verts[3 * corner], mesh_.verts[3 * corner + 2]};
  }
  [[nodiscard]] int height_of(std::ptrdiff_t corner) const { return mesh_.verts[3 * corner + 1]; }

  [[nodiscard]] std::vector<std::array<Vec3, 3>> detail_of(const rcPolyMeshDetail& detail, std::ptrdiff_t polygon,
                                                           Vec3 border_corner, const FaceHeights& heights) const {
    // Its first vertex and their number, then its first triangle and their number.
    const unsigned int* part = detail.meshes + 4 * polygon;
    std::vector<Vec3> points;
    for (std::size_t i = part[0]; i < part[0] + part[1]; ++i) {
      // Recast lifts these by a voxel.
      Vec3 point = border_corner +
                   Vec3(detail.verts[3 * i], detail.verts[3 * i + 1] - grid_.voxel_height, detail.verts[3 * i + 2]);
      point.y = heights.under(point);
      points.push_back(point);
    }
    std::vector<std::array<Vec3, 3>> triangles;
    for (std::size_t i = part[2]; i < part[2] + part[3]; ++i) {
      triangles.push_back({points[detail.tris[4 * i]], points[detail.tris[4 * i + 1]], points[detail.tris[4 * i + 2]]});
    }
    return triangles;
  }

  /// If this side of the polygon about to be added is on the tile's border, records it in the seam there.
  void add_seam_edge(std::uint16_t low, std::uint16_t high) {
    const int along = column_of(low).x == column_of(high).x ? 1 : 0;
    const int across = 1 - along;
    const int line = column_of(low)[across];
    if (line != column_of(high)[across] || (line != 0 && line != tile_side)) return;
    if (column_of(low)[along] > column_of(high)[along]) std::swap(low, high);

    const bool is_far_side = line == tile_side;
    glm::ivec2 inside = column_of(low) + tile_border;
    glm::ivec2 second_tile = tile_;
    if (is_far_side) {
      --inside[across];
      ++second_tile[across];
    }
    constexpr std::array<std::array<Direction, 2>, 2> directions_out{{{LessX, MoreX}, {LessZ, MoreZ}}};
    const std::size_t side = is_far_side ? 1 : 0;
    const int length = column_of(high)[along] - column_of(low)[along];
    Seam& seam = result_.seams[{along, second_tile.x, second_tile.y}];
    seam.along = along;
    seam.sides[side].push_back({static_cast<std::uint32_t>(result_.polys.size()), first_corner_ + low,
                                first_corner_ + high,
                                heights_along(floors_, inside, along, length, height_of(low),
                                              directions_out[static_cast<std::size_t>(across)][side])});
  }

  const Grid& grid_;
  glm::ivec2 tile_;
  const rcCompactHeightfield& floors_;
  const rcPolyMesh& mesh_;
  PolyMesh& result_;
  std::uint32_t first_corner_;
};

/// Of all that polygons are made from, which leaves out the room above each floor.
std::size_t hash_of(const rcCompactHeightfield& floors) {
  std::u32string words;
  for (int i = 0; i < floors.width * floors.height; ++i) words.push_back(floors.cells[i].count);
  for (int i = 0; i < floors.spanCount; ++i) {
    words.push_back(floors.spans[i].y + (char32_t{floors.areas[i]} << 16U));
    words.push_back(floors.spans[i].con);
  }
  return std::hash<std::u32string>{}(words);
}

/// Nothing if Recast fails.
std::optional<TilePolygons> build_polygons(ErrorLog& log, const Grid& grid, rcCompactHeightfield& floors) {
  const Owned<rcContourSet> contours = build_contours(log, floors);
  if (!contours) return std::nullopt;
  TilePolygons made;
  if (contours->nconts == 0) return made;
  made.mesh.reset(rcAllocPolyMesh());
  made.detail.reset(rcAllocPolyMeshDetail());
  if (!made.mesh || !made.detail || !rcBuildPolyMesh(&log, *contours, corners_per_poly, *made.mesh) ||
      !rcBuildPolyMeshDetail(&log, *made.mesh, floors, detail_spacing * grid.voxel_size,
                             detail_error * grid.voxel_height, *made.detail))
    return std::nullopt;
  return made;
}

}  // namespace

Result<void> bake_tile(const BinnedLevel& binned, const TileContents& contents, glm::ivec2 tile, KnownTiles& known,
                       PolyMesh& result) {
  if (contents.triangles.empty() && contents.boxes.empty()) return {};
  const Grid& grid = binned.grid;
  const glm::ivec2 first_column = tile * tile_side - tile_border;
  const Vec3 corner = Vec3(first_column.x, 0, first_column.y) * grid.voxel_size;
  ErrorLog log;
  const auto failure = [&] {
    const Position where = grid.origin + Position(corner);
    return refusal(
        ErrorCode::LimitExceeded,
        fmt::format("there are too many floors, or pieces of floor, near ({:.0f}, {:.0f}) on the ground; simplify "
                    "the level there, or raise voxel_size or headroom. {}",
                    where.x, where.z, log.last));
  };

  const Owned<rcCompactHeightfield> floors = find_floors(log, binned, contents, corner, result.ceilings);
  if (!floors || !log.last.empty()) return failure();
  if (floors->spanCount == 0) return {};
  const auto [entry, is_new] = known.try_emplace({tile.x, tile.y, hash_of(*floors)});
  if (is_new) entry->second = build_polygons(log, grid, *floors);
  const std::optional<TilePolygons>& polygons = entry->second;
  if (!polygons) return failure();
  if (!polygons->mesh) return {};
  PolyCopier(grid, tile, *floors, *polygons->mesh, result)
      .add_all(*polygons->detail, corner, FaceHeights(binned, contents));
  return {};
}

}  // namespace npc::bake
