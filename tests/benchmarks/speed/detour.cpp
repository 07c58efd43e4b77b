#include "benchmarks/detour_level.hpp"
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

/// Area 0 is Recast's wall.
unsigned char area_of(std::size_t terrain) { return static_cast<unsigned char>(terrain + 1); }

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
void make_mesh(rcContext& context, rcCompactHeightfield& voxels, float leeway, int longest, dtNavMesh& mesh,
               std::span<const LinkDef> links = {}) {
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

  std::vector<Triple> ends;
  for (const LinkDef& link : links) {
    for (const Point end : {link.from, link.to}) ends.push_back(lifted({end.x, end.y}));
  }
  const std::vector<float> radii(links.size(), default_body.radius);
  const std::vector<unsigned short> flags(links.size(), 1);
  const std::vector<unsigned char> areas(links.size(), area_of(0));
  const std::vector<unsigned char> directions(links.size(), DT_OFFMESH_CON_BIDIR);
  tile.offMeshConVerts = ends.empty() ? nullptr : ends.front().data();
  tile.offMeshConRad = radii.data();
  tile.offMeshConFlags = flags.data();
  tile.offMeshConAreas = areas.data();
  tile.offMeshConDir = directions.data();
  tile.offMeshConCount = static_cast<int>(links.size());

  unsigned char* bytes = nullptr;
  int size = 0;
  insist(dtCreateNavMeshData(&tile, &bytes, &size) && dtStatusSucceed(mesh.init(bytes, size, DT_TILE_FREE_DATA)),
         "make the mesh");
}

}  // namespace

DetourPaths::DetourPaths(const TileMapDef& tiles, std::span<const TerrainRule> rules, std::span<const LinkDef> links)
    : mesh_(dtAllocNavMesh(), dtFreeNavMesh), query_(dtAllocNavMeshQuery(), dtFreeNavMeshQuery) {
  rcContext context(false);
  const std::shared_ptr<rcCompactHeightfield> voxels =
      voxels_of(context, {{{0, 0}, Vec2(tiles.width, tiles.height)}}, 1);
  for (std::size_t i = 0; i < tiles.blocked.size(); ++i)
    voxels->areas[i] = tiles.blocked[i] != 0 ? RC_NULL_AREA : area_of(tiles.terrain.empty() ? 0 : tiles.terrain[i]);
  // Detour's estimate holds only if nothing costs less than 1.
  float cheapest = 1;
  for (const TerrainRule& rule : rules) cheapest = std::min(cheapest, rule.cost);
  filter_.setAreaCost(area_of(0), 1 / cheapest);
  for (std::size_t i = 0; i < rules.size(); ++i) filter_.setAreaCost(area_of(i + 1), rules[i].cost / cheapest);
  insist(rcBuildDistanceField(&context, *voxels) && rcBuildRegions(&context, *voxels, 0, 0, 20 * 20), "find regions");
  make_mesh(context, *voxels, 0, 0, *mesh_, links);
  insist(dtStatusSucceed(query_->init(mesh_.get(), UINT16_MAX)), "make a query");
}

bool DetourPaths::find(Vec2 from, Vec2 to) {
  const auto polygon_at = [&](Vec2 point) {
    dtPolyRef polygon = 0;
    query_->findNearestPoly(lifted(point).data(), Triple{0.1F, 1, 0.1F}.data(), &filter_, &polygon, nullptr);
    return polygon;
  };
  const dtPolyRef goal = polygon_at(to);
  int crossed = 0;
  query_->findPath(polygon_at(from), goal, lifted(from).data(), lifted(to).data(), &filter_, polygons_.data(), &crossed,
                   longest_path);
  if (crossed == 0) return false;
  query_->findStraightPath(lifted(from).data(), lifted(to).data(), polygons_.data(), crossed, points_.data(), nullptr,
                           nullptr, &turns_, longest_path);
  return polygons_[static_cast<std::size_t>(crossed - 1)] == goal;
}

std::vector<Vec3> DetourPaths::points() const {
  std::vector<Vec3> path;
  for (std::size_t i = 0; i < 3 * static_cast<std::size_t>(turns_); i += 3)
    path.emplace_back(points_[i], points_[i + 2], 0);
  return path;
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

DetourWalkers::DetourWalkers(const Hills& level) : crowd_(dtAllocCrowd(), dtFreeCrowd), height_at_(Hills::height_at) {
  const auto baked = std::make_shared<DetourLevel>(level.level(Up::Y), bake::Settings{}, default_body.radius);
  mesh_ = std::shared_ptr<dtNavMesh>(baked, &baked->mesh());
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
    const int index = crowd_->addAgent(lifted(start, height_at_(start)).data(), &body);
    insist(index >= 0 && crowd_->getAgent(index)->state == DT_CROWDAGENT_STATE_WALKING, "place a walker");
  }
}

void DetourWalkers::send(std::size_t walker, Vec2 goal) {
  dtPolyRef polygon = 0;
  Triple on_mesh{};
  crowd_->getNavMeshQuery()->findNearestPoly(lifted(goal, height_at_(goal)).data(), crowd_->getQueryExtents(),
                                             crowd_->getFilter(0), &polygon, on_mesh.data());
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
