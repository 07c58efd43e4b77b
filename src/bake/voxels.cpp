// From the faces in a tile to the voxels that can be stood on.
#include "bake/tile.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <span>

namespace npc::bake {
namespace {

constexpr int field_side = tile_side + 2 * tile_border;

/// A stretch of one column that is inside a box.
struct SolidSpan {
  int x = 0;
  int z = 0;
  unsigned short bottom = 0;
  unsigned short top = 0;
  bool is_walkable = false;
};

unsigned char area_of(bool is_walkable) { return is_walkable ? RC_WALKABLE_AREA : RC_NULL_AREA; }

Owned<rcHeightfield> empty_field(rcContext& context, const Grid& grid, int width, int depth) {
  const std::array<float, 3> low{};
  const std::array<float, 3> high{static_cast<float>(width) * grid.voxel_size,
                                  static_cast<float>(grid.height) * grid.voxel_height,
                                  static_cast<float>(depth) * grid.voxel_size};
  Owned<rcHeightfield> field(rcAllocHeightfield());
  if (!field || !rcCreateHeightfield(&context, *field, width, depth, low.data(), high.data(), grid.voxel_size,
                                     grid.voxel_height)) {
    return nullptr;
  }
  return field;
}

/// Recast fills every voxel that a face touches. To keep a face that ends on the line between two columns out of the
/// second, it is first shrunk by 1/100 of a voxel, and a wall on that line is moved back by as much.
bool rasterise(rcContext& context, const Face& face, Vec3 corner, const Grid& grid, rcHeightfield& field) {
  const float inset = grid.voxel_size / 100;
  std::array<Vec3, 3> at = face.corners;
  for (Vec3& one : at) one -= corner;
  for (const int axis : {0, 2}) {
    const auto [low, high] = std::minmax({at[0][axis], at[1][axis], at[2][axis]});
    for (Vec3& one : at) {
      one[axis] = high - low > 3 * inset ? std::clamp(one[axis], low + inset, high - inset)
                                         : one[axis] - face.normal[axis] * inset;
    }
  }
  return rcRasterizeTriangle(&context, &at[0].x, &at[1].x, &at[2].x, area_of(face.is_walkable), field, grid.climb);
}

/// A box is convex, so in each column it is solid from the lowest of its faces to the highest.
bool fill_box(rcContext& context, std::span<const Face> faces, Vec3 corner, const Grid& grid,
              std::vector<SolidSpan>& spans) {
  const auto [low, high] = bounds_of(faces);
  const glm::ivec3 first = glm::clamp(glm::ivec3((low - corner) / grid.voxel_size) - 1, 0, field_side - 1);
  const glm::ivec3 size = glm::clamp(glm::ivec3((high - corner) / grid.voxel_size) + 1, 0, field_side - 1) - first + 1;
  const Owned<rcHeightfield> shell = empty_field(context, grid, size.x, size.z);
  if (!shell) return false;
  const Vec3 shell_corner = corner + Vec3(first.x, 0, first.z) * grid.voxel_size;
  for (const bool is_walkable : {true, false}) {
    for (const Face& face : faces) {
      // The sides of a flat box are degenerate, and have no normal to move back along.
      const bool has_area = face.corners[0] != face.corners[1] && face.corners[1] != face.corners[2] &&
                            face.corners[2] != face.corners[0];
      if (has_area && face.is_walkable == is_walkable && !rasterise(context, face, shell_corner, grid, *shell))
        return false;
    }
  }
  for (int i = 0; i < size.x * size.z; ++i) {
    const rcSpan* top = shell->spans[i];
    if (top == nullptr) continue;
    while (top->next != nullptr) top = top->next;
    spans.push_back({first.x + i % size.x, first.z + i / size.x, static_cast<unsigned short>(shell->spans[i]->smin),
                     static_cast<unsigned short>(top->smax), top->area != RC_NULL_AREA});
  }
  return true;
}

/// All that is walkable goes first: a walkable span added to a taller one would make the top of that walkable too.
bool fill_field(rcContext& context, const BinnedLevel& binned, const TileContents& tile, Vec3 corner,
                rcHeightfield& field) {
  const Grid& grid = binned.grid;
  std::vector<SolidSpan> steep;
  std::vector<SolidSpan> spans;
  const auto add = [&](const SolidSpan& one) {
    return rcAddSpan(&context, field, one.x, one.z, one.bottom, one.top, area_of(one.is_walkable), grid.climb);
  };
  for (const std::uint32_t first : tile.boxes) {
    spans.clear();
    if (!fill_box(context, std::span(binned.faces).subspan(first, faces_per_box), corner, grid, spans)) return false;
    for (const SolidSpan& one : spans) {
      if (!one.is_walkable) {
        steep.push_back(one);
      } else if (!add(one)) {
        return false;
      }
    }
  }
  for (const bool is_walkable : {true, false}) {
    for (const std::uint32_t index : tile.triangles) {
      const Face& face = binned.faces[index];
      if (face.is_walkable == is_walkable && !rasterise(context, face, corner, grid, field)) return false;
    }
  }
  return std::ranges::all_of(steep, add);
}

/// The height of a span's underside. With no span there is open sky.
int ceiling_at(const rcSpan* above) {
  return above != nullptr ? static_cast<int>(above->smin) : 2 * RC_SPAN_MAX_HEIGHT;
}

void count_ceilings(const rcHeightfield& field, Ceilings& ceilings) {
  for (int at = 0; at < tile_side * tile_side; ++at) {
    const int column = tile_border + at % tile_side + (tile_border + at / tile_side) * field_side;
    for (const rcSpan* span = field.spans[column]; span != nullptr; span = span->next) {
      const int headroom = std::clamp(ceiling_at(span->next) - static_cast<int>(span->smax), 0, int{open_sky});
      if (span->area != RC_NULL_AREA) ++ceilings[static_cast<std::size_t>(headroom)];
    }
  }
}

/// Recast's own filter keeps a gap of exactly the headroom from version 1.6 on, and drops it before.
void drop_low_floors(rcHeightfield& field, const Grid& grid) {
  for (int at = 0; at < field_side * field_side; ++at) {
    for (rcSpan* span = field.spans[at]; span != nullptr; span = span->next) {
      if (ceiling_at(span->next) - static_cast<int>(span->smax) < grid.headroom) span->area = RC_NULL_AREA;
    }
  }
}

/// Whether a body on `span` could walk out over the column whose lowest span is `beside`, and fall more than a step.
bool can_fall(const rcSpan& span, const rcSpan* beside, const Grid& grid) {
  const int feet = static_cast<int>(span.smax);
  while (beside != nullptr && static_cast<int>(beside->smax) < feet - grid.climb) beside = beside->next;
  return std::min(ceiling_at(span.next), ceiling_at(beside)) - feet >= grid.headroom;
}

/// Takes the last voxel off each drop, as it may be mostly air. This also keeps a ramp's outline clear of the floor's
/// beside it. Recast's own ledge filter does more: it removes slopes that rise by a step in two voxels.
void trim_ledges(rcHeightfield& field, const Grid& grid) {
  for (int z = 1; z < field_side - 1; ++z) {
    for (int x = 1; x < field_side - 1; ++x) {
      const int at = x + z * field_side;
      for (rcSpan* span = field.spans[at]; span != nullptr; span = span->next) {
        for (const int offset : {-1, 1, -field_side, field_side}) {
          if (can_fall(*span, field.spans[at + offset], grid)) span->area = RC_NULL_AREA;
        }
      }
    }
  }
}

}  // namespace

Owned<rcCompactHeightfield> find_floors(rcContext& context, const BinnedLevel& binned, const TileContents& tile,
                                        Vec3 corner, Ceilings& ceilings) {
  const Grid& grid = binned.grid;
  const Owned<rcHeightfield> field = empty_field(context, grid, field_side, field_side);
  if (!field || !fill_field(context, binned, tile, corner, *field)) return nullptr;
  rcFilterLowHangingWalkableObstacles(&context, grid.climb, *field);
  trim_ledges(*field, grid);
  count_ceilings(*field, ceilings);
  drop_low_floors(*field, grid);
  Owned<rcCompactHeightfield> floors(rcAllocCompactHeightfield());
  if (!floors || !rcBuildCompactHeightfield(&context, grid.headroom, grid.climb, *field, *floors)) return nullptr;
  return floors;
}

}  // namespace npc::bake
