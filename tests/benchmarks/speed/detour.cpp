#include "detour_paths.hpp"
#include "walkers.hpp"

#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

namespace npc::test {
namespace {

const AgentDef default_body;
constexpr float person_height = 1.8F;
constexpr float cell_height = 0.1F;
// A level of up to this many metres gets cells fine enough to keep the true width of its doors.
constexpr float small_level = 64;

using Triple = std::array<float, 3>;

/// Detour has y up.
Triple lifted(Vec2 point, float height = 0) { return {point.x, height, point.y}; }

void insist(bool worked, const char* what) {
  if (worked) return;
  static_cast<void>(std::fprintf(stderr, "Recast or Detour could not %s\n", what));
  std::abort();
}

/// A flat floor, with the walls marked out of it.
std::shared_ptr<rcCompactHeightfield> voxels_of(rcContext& context, const Boxes& level, float cell) {
  const Triple low = lifted(level.floor.low, -1);
  const Triple high = lifted(level.floor.high, 3);
  int columns = 0;
  int rows = 0;
  rcCalcGridSize(low.data(), high.data(), cell, &columns, &rows);
  const std::shared_ptr<rcHeightfield> spans(rcAllocHeightfield(), rcFreeHeightField);
  insist(rcCreateHeightfield(&context, *spans, columns, rows, low.data(), high.data(), cell, cell_height),
         "make a field");
  for (int i = 0; i < columns * rows; ++i)
    rcAddSpan(&context, *spans, i % columns, i / columns, 0, 10, RC_WALKABLE_AREA, 1);
  std::shared_ptr<rcCompactHeightfield> voxels(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
  insist(rcBuildCompactHeightfield(&context, static_cast<int>(person_height / cell_height), 2, *spans, *voxels),
         "pack it");
  // A box takes every cell that it touches, so it is drawn in by half a cell.
  for (const Rectangle& wall : level.walls)
    rcMarkBoxArea(&context, lifted(wall.low + cell / 2, -1).data(), lifted(wall.high - cell / 2, 3).data(),
                  RC_NULL_AREA, *voxels);
  return voxels;
}

/// For voxels that have been cut into regions. Outlines may stray by `leeway` cells, and their sides are `longest`
/// cells at most; 0 is any length.
void make_mesh(rcContext& context, rcCompactHeightfield& voxels, float leeway, int longest, dtNavMesh& mesh) {
  const std::shared_ptr<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
  const std::shared_ptr<rcPolyMesh> polygons(rcAllocPolyMesh(), rcFreePolyMesh);
  insist(rcBuildContours(&context, voxels, leeway, longest, *contours) &&
             rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, *polygons),
         "make polygons");
  const std::vector<unsigned short> walkable(static_cast<std::size_t>(polygons->npolys), 1);
  dtNavMeshCreateParams tile{};
  tile.verts = polygons->verts;
  tile.vertCount = polygons->nverts;
  tile.polys = polygons->polys;
  tile.polyFlags = walkable.data();
  tile.polyAreas = polygons->areas;
  tile.polyCount = polygons->npolys;
  tile.nvp = polygons->nvp;
  rcVcopy(tile.bmin, polygons->bmin);
  rcVcopy(tile.bmax, polygons->bmax);
  tile.walkableHeight = person_height;
  tile.walkableRadius = default_body.radius;
  tile.walkableClimb = 2 * cell_height;
  tile.cs = voxels.cs;
  tile.ch = cell_height;
  tile.buildBvTree = true;
  unsigned char* bytes = nullptr;
  int size = 0;
  insist(dtCreateNavMeshData(&tile, &bytes, &size) && dtStatusSucceed(mesh.init(bytes, size, DT_TILE_FREE_DATA)),
         "make the mesh");
}

}  // namespace

DetourPaths::DetourPaths(const TileMapDef& tiles)
    : mesh_(dtAllocNavMesh(), dtFreeNavMesh), query_(dtAllocNavMeshQuery(), dtFreeNavMeshQuery) {
  rcContext context(false);
  const std::shared_ptr<rcCompactHeightfield> voxels =
      voxels_of(context, {{{0, 0}, Vec2(tiles.width, tiles.height)}}, 1);
  std::transform(tiles.blocked.begin(), tiles.blocked.end(), voxels->areas,
                 [](std::uint8_t tile) { return tile == 0 ? RC_WALKABLE_AREA : RC_NULL_AREA; });
  insist(rcBuildDistanceField(&context, *voxels) && rcBuildRegions(&context, *voxels, 0, 0, 20 * 20), "find regions");
  make_mesh(context, *voxels, 0, 0, *mesh_);
  insist(dtStatusSucceed(query_->init(mesh_.get(), UINT16_MAX)), "make a query");
}

bool DetourPaths::find(Vec2 from, Vec2 to) {
  const dtQueryFilter anywhere;
  const auto polygon_at = [&](Vec2 point) {
    dtPolyRef polygon = 0;
    query_->findNearestPoly(lifted(point).data(), Triple{0.1F, 1, 0.1F}.data(), &anywhere, &polygon, nullptr);
    return polygon;
  };
  const dtPolyRef goal = polygon_at(to);
  int crossed = 0;
  int turns = 0;
  query_->findPath(polygon_at(from), goal, lifted(from).data(), lifted(to).data(), &anywhere, polygons_.data(),
                   &crossed, longest_path);
  if (crossed == 0) return false;
  query_->findStraightPath(lifted(from).data(), lifted(to).data(), polygons_.data(), crossed, points_.data(), nullptr,
                           nullptr, &turns, longest_path);
  return polygons_[static_cast<std::size_t>(crossed - 1)] == goal;
}

DetourWalkers::DetourWalkers(const Boxes& level)
    : mesh_(dtAllocNavMesh(), dtFreeNavMesh), crowd_(dtAllocCrowd(), dtFreeCrowd) {
  const int cells_per_radius = level.floor.high.x - level.floor.low.x <= small_level ? 7 : 2;
  const float cell = default_body.radius / static_cast<float>(cells_per_radius);
  rcContext context(false);
  const std::shared_ptr<rcCompactHeightfield> voxels = voxels_of(context, level, cell);
  // The other numbers are those of Recast's demo.
  insist(rcErodeWalkableArea(&context, cells_per_radius, *voxels) && rcBuildDistanceField(&context, *voxels) &&
             rcBuildRegions(&context, *voxels, 0, 8 * 8, 20 * 20),
         "find regions");
  make_mesh(context, *voxels, 1.3F, static_cast<int>(12 / cell), *mesh_);
}

void DetourWalkers::spawn(std::span<const Vec2> starts) {
  insist(crowd_->init(static_cast<int>(starts.size()), default_body.radius, mesh_.get()), "make the crowd");
  dtObstacleAvoidanceParams lowest = *crowd_->getObstacleAvoidanceParams(0);
  lowest.velBias = 0.5F;
  lowest.adaptiveDivs = 5;
  lowest.adaptiveRings = 2;
  lowest.adaptiveDepth = 1;
  crowd_->setObstacleAvoidanceParams(0, &lowest);

  dtCrowdAgentParams body{};
  body.radius = default_body.radius;
  body.height = person_height;
  body.maxAcceleration = default_body.acceleration;
  body.maxSpeed = default_body.walk_speed;
  body.collisionQueryRange = 4 * default_body.radius;
  body.pathOptimizationRange = 30 * default_body.radius;
  body.updateFlags =
      DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO;
  for (const Vec2 start : starts) {
    const int index = crowd_->addAgent(lifted(start).data(), &body);
    insist(index >= 0 && crowd_->getAgent(index)->state == DT_CROWDAGENT_STATE_WALKING, "place a walker");
  }
}

void DetourWalkers::send(std::size_t walker, Vec2 goal) {
  dtPolyRef polygon = 0;
  Triple on_mesh{};
  crowd_->getNavMeshQuery()->findNearestPoly(lifted(goal).data(), crowd_->getQueryExtents(), crowd_->getFilter(0),
                                             &polygon, on_mesh.data());
  insist(crowd_->requestMoveTarget(static_cast<int>(walker), polygon, on_mesh.data()), "find a goal");
}

void DetourWalkers::step() { crowd_->update(1.0F / step_rate, nullptr); }

void DetourWalkers::read(std::span<Vec2> positions) const {
  int index = 0;
  for (Vec2& position : positions) {
    const dtCrowdAgent& agent = *crowd_->getAgent(index++);
    position = {agent.npos[0], agent.npos[2]};
  }
}

}  // namespace npc::test
