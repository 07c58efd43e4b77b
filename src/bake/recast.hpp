// Recast, with owners for what it allocates.
#pragma once

#include <Recast.h>

#include <memory>

namespace npc::bake {

struct RecastFree {
  void operator()(rcHeightfield* one) const { rcFreeHeightField(one); }
  void operator()(rcCompactHeightfield* one) const { rcFreeCompactHeightfield(one); }
  void operator()(rcContourSet* one) const { rcFreeContourSet(one); }
  void operator()(rcPolyMesh* one) const { rcFreePolyMesh(one); }
  void operator()(rcPolyMeshDetail* one) const { rcFreePolyMeshDetail(one); }
};

template <class T>
using Owned = std::unique_ptr<T, RecastFree>;

/// Recast's numbers for the ways out of a column.
enum Direction : std::uint8_t { LessX, MoreZ, MoreX, LessZ };

/// The indices of the floors in one column, from the first to one past the last.
struct Column {
  int first = 0;
  int end = 0;
};

inline Column column_at(const rcCompactHeightfield& floors, int x, int z) {
  const rcCompactCell& cell = floors.cells[x + z * floors.width];
  return {static_cast<int>(cell.index), static_cast<int>(cell.index + cell.count)};
}

/// The floor that can be stepped to from one in column (x, z), or -1.
inline int floor_beside(const rcCompactHeightfield& floors, int x, int z, int floor, Direction direction) {
  const int layer = rcGetCon(floors.spans[floor], direction);
  if (layer == RC_NOT_CONNECTED) return -1;
  return column_at(floors, x + rcGetDirOffsetX(direction), z + rcGetDirOffsetY(direction)).first + layer;
}

}  // namespace npc::bake
