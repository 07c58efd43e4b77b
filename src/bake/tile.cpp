#include "bake/tile.hpp"

#include "bake/heights.hpp"
#include "bake/outlines.hpp"
#include "bake/voxels.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <span>
#include <string>

namespace npc::bake {
namespace {

constexpr int corners_per_patch = 6;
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

/// Follows the floor along a side of the tile, from a corner at `height`.
std::vector<int> heights_along(const rcCompactHeightfield& floors, glm::ivec2 column, int along, int length, int height,
                               Way across) {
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

/// Copies Recast's polygons into the patchwork.
class PatchMaker {
 public:
  PatchMaker(const Grid& grid, glm::ivec2 tile, const rcCompactHeightfield& floors, const rcPolyMesh& mesh,
             Patchwork& work)
      : grid_(grid),
        tile_(tile),
        floors_(floors),
        mesh_(mesh),
        work_(work),
        first_corner_(static_cast<std::uint32_t>(work.corners.size())) {}

  void add_all(const rcPolyMeshDetail& detail, Vec3 border_corner, const TrueHeights& heights) {
    for (int i = 0; i < mesh_.nverts; ++i) {
      const glm::ivec2 column = tile_ * tile_side + column_of(i);
      const Vec3 top =
          Vec3(column.x, height_of(i), column.y) * Vec3(grid_.voxel_size, grid_.voxel_height, grid_.voxel_size);
      work_.corners.push_back({column, heights.under(top)});
    }
    for (std::ptrdiff_t polygon = 0; polygon < mesh_.npolys; ++polygon) {
      std::span<const unsigned short> corners(mesh_.polys + 2 * polygon * corners_per_patch, corners_per_patch);
      while (corners.back() == RC_MESH_NULL_IDX) corners = corners.first(corners.size() - 1);
      Patch patch{.detail = detail_of(detail, polygon, border_corner, heights)};
      for (std::size_t i = 0; i < corners.size(); ++i) {
        patch.corners.push_back(first_corner_ + corners[i]);
        add_hem(corners[i], corners[(i + 1) % corners.size()]);
      }
      work_.patches.push_back(std::move(patch));
    }
  }

 private:
  [[nodiscard]] glm::ivec2 column_of(std::ptrdiff_t corner) const {
    return {mesh_.verts[3 * corner], mesh_.verts[3 * corner + 2]};
  }
  [[nodiscard]] int height_of(std::ptrdiff_t corner) const { return mesh_.verts[3 * corner + 1]; }

  [[nodiscard]] std::vector<std::array<Vec3, 3>> detail_of(const rcPolyMeshDetail& detail, std::ptrdiff_t polygon,
                                                           Vec3 border_corner, const TrueHeights& heights) const {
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

  /// Of the patch that is about to be added, if this side of it is on a side of the tile.
  void add_hem(std::uint16_t low, std::uint16_t high) {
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
    constexpr std::array<std::array<Way, 2>, 2> ways_out{{{LessX, MoreX}, {LessZ, MoreZ}}};
    const std::size_t side = is_far_side ? 1 : 0;
    const int length = column_of(high)[along] - column_of(low)[along];
    Seam& seam = work_.seams[{along, second_tile.x, second_tile.y}];
    seam.along = along;
    seam.sides[side].push_back({static_cast<std::uint32_t>(work_.patches.size()), first_corner_ + low,
                                first_corner_ + high,
                                heights_along(floors_, inside, along, length, height_of(low),
                                              ways_out[static_cast<std::size_t>(across)][side])});
  }

  const Grid& grid_;
  glm::ivec2 tile_;
  const rcCompactHeightfield& floors_;
  const rcPolyMesh& mesh_;
  Patchwork& work_;
  std::uint32_t first_corner_;
};

}  // namespace

Result<void> bake_tile(const Scenery& scenery, const TileContents& contents, glm::ivec2 tile, Patchwork& work) {
  if (contents.triangles.empty() && contents.boxes.empty()) return {};
  const Grid& grid = scenery.grid;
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

  const Owned<rcCompactHeightfield> floors = find_floors(log, scenery, contents, corner);
  if (!floors || !log.last.empty()) return failure();
  if (floors->spanCount == 0) return {};
  const Owned<rcContourSet> outlines = outline_floors(log, *floors);
  if (!outlines) return failure();
  if (outlines->nconts == 0) return {};
  const Owned<rcPolyMesh> mesh(rcAllocPolyMesh());
  const Owned<rcPolyMeshDetail> detail(rcAllocPolyMeshDetail());
  if (!mesh || !detail || !rcBuildPolyMesh(&log, *outlines, corners_per_patch, *mesh) ||
      !rcBuildPolyMeshDetail(&log, *mesh, *floors, detail_spacing * grid.voxel_size, detail_error * grid.voxel_height,
                             *detail)) {
    return failure();
  }
  PatchMaker(grid, tile, *floors, *mesh, work).add_all(*detail, corner, TrueHeights(scenery, contents));
  return {};
}

}  // namespace npc::bake
