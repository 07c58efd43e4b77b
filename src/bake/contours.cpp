// Partitions a tile's floor voxels into regions, and traces their contours.
#include "bake/tile.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <span>
#include <utility>
#include <vector>

namespace npc::bake {
namespace {

/// Floor voxels side by side in one row.
struct Run {
  int first_x = 0;
  int end_x = 0;
  int last_behind = -1;  ///< The run in the row before that it joined last.
  int runs_behind = 0;
  int runs_ahead = 0;
  int joins_behind = 0;  ///< Voxels.
  int region = 0;
};

/// The runs of a tile less its border, and the run of each voxel.
std::vector<Run> find_runs(const rcCompactHeightfield& floors, std::vector<int>& run_of) {
  std::vector<Run> runs;
  const auto run_at = [&](int floor) { return floor < 0 ? -1 : run_of[static_cast<std::size_t>(floor)]; };
  for (int i = 0; i < tile_side * tile_side; ++i) {
    const int x = tile_border + i % tile_side;
    const int z = tile_border + i / tile_side;
    const Column column = column_at(floors, x, z);
    for (int floor = column.first; floor < column.end; ++floor) {
      int own = run_at(floor_beside(floors, x, z, floor, LessX));
      if (own < 0 || runs[static_cast<std::size_t>(own)].end_x != x) {
        own = static_cast<int>(runs.size());
        runs.push_back({.first_x = x});
      }
      run_of[static_cast<std::size_t>(floor)] = own;
      Run& run = runs[static_cast<std::size_t>(own)];
      run.end_x = x + 1;
      const int behind = run_at(floor_beside(floors, x, z, floor, LessZ));
      if (behind < 0) continue;
      ++run.joins_behind;
      if (std::exchange(run.last_behind, behind) == behind) continue;
      ++run.runs_behind;
      ++runs[static_cast<std::size_t>(behind)].runs_ahead;
    }
  }
  return runs;
}

/// Each side of the border is a region of its own, so that contours have a vertex at each corner of the tile.
int border_region(int x, int z) {
  if (z < tile_border) return RC_BORDER_REG | LessZ;
  if (z >= tile_border + tile_side) return RC_BORDER_REG | MoreZ;
  return RC_BORDER_REG | (x < tile_border ? LessX : MoreX);
}

/// Monotone partitioning: a region has one run in each row, so it has no holes and does not overlap itself. The floor
/// is not eroded, so a hole may be a wall one voxel thick, which simplifying would remove. Recast's own monotone sweep
/// has room for only as many runs in a row as there are columns, which several floors can exceed.
bool assign_regions(rcCompactHeightfield& floors) {
  std::vector<int> run_of(static_cast<std::size_t>(floors.spanCount), -1);
  std::vector<Run> runs = find_runs(floors, run_of);
  int regions = 0;
  for (Run& run : runs) {
    const Run* behind = run.runs_behind == 1 ? &runs[static_cast<std::size_t>(run.last_behind)] : nullptr;
    const bool goes_on =
        behind != nullptr && behind->runs_ahead == 1 &&
        run.joins_behind == std::min(run.end_x, behind->end_x) - std::max(run.first_x, behind->first_x);
    run.region = goes_on ? behind->region : ++regions;
  }
  if (regions >= RC_BORDER_REG) return false;
  for (int i = 0; i < floors.width * floors.height; ++i) {
    const int x = i % floors.width;
    const int z = i / floors.width;
    const Column column = column_at(floors, x, z);
    for (int floor = column.first; floor < column.end; ++floor) {
      const int run = run_of[static_cast<std::size_t>(floor)];
      floors.spans[floor].reg =
          static_cast<unsigned short>(run < 0 ? border_region(x, z) : runs[static_cast<std::size_t>(run)].region);
    }
  }
  floors.maxRegions = static_cast<unsigned short>(regions);
  floors.borderSize = tile_border;
  return true;
}

/// Two regions may put a corner that they share at different heights, if not all four voxels round it can be stepped
/// between. Recast would then leave the side between them unjoined.
void level_shared_corners(const rcContourSet& contours) {
  using End = std::array<int, 4>;  // The two regions, and the column.
  std::map<End, int*> met;
  std::vector<std::pair<int*, int*>> same_heights;
  for (const rcContour& contour : std::span(contours.conts, static_cast<std::size_t>(contours.nconts))) {
    for (std::ptrdiff_t i = 0; i < contour.nverts; ++i) {
      const int beyond = contour.verts[4 * i + 3];
      if (beyond == 0 || (beyond & RC_BORDER_REG) != 0) continue;
      const auto [low, high] = std::minmax({int{contour.reg}, beyond});
      for (int* corner : {contour.verts + 4 * i, contour.verts + 4 * ((i + 1) % contour.nverts)}) {
        const auto [other, is_first] = met.try_emplace({low, high, corner[0], corner[2]}, corner + 1);
        if (!is_first) same_heights.emplace_back(other->second, corner + 1);
      }
    }
  }
  // Up to four regions meet at a corner.
  for (int pass = 0; pass < 3; ++pass) {
    for (const auto& [one, other] : same_heights) *one = *other = std::max(*one, *other);
  }
}

}  // namespace

Owned<rcContourSet> build_contours(rcContext& context, rcCompactHeightfield& floors) {
  Owned<rcContourSet> contours(rcAllocContourSet());
  if (!contours || !assign_regions(floors) || !rcBuildContours(&context, floors, 0, 0, *contours)) return nullptr;
  for (int i = 0; i < contours->nconts; ++i) simplify_walls(contours->conts[i]);
  level_shared_corners(*contours);
  return contours;
}

}  // namespace npc::bake
