// A level as Recast and Detour are usually run: one tile, shrunk by the body's radius.
#pragma once

#include "bake/recast.hpp"

#include <npc/bake.hpp>

#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numbers>
#include <optional>
#include <random>
#include <vector>

namespace npc::test {

class DetourLevel {
 public:
  struct Location {
    Vec3 point{0, 0, 0};
    dtPolyRef polygon = 0;
  };

  /// The level has y up, and no boxes. It is shrunk by `radius` and one more voxel.
  DetourLevel(const bake::Level& level, const bake::Settings& settings, float radius) {
    const bake::Owned<rcCompactHeightfield> floors = floors_of(level, settings);
    const bake::Owned<rcContourSet> contours(rcAllocContourSet());
    const bake::Owned<rcPolyMesh> polygons(rcAllocPolyMesh());
    const bake::Owned<rcPolyMeshDetail> detail(rcAllocPolyMeshDetail());
    // The numbers are those of Recast's demo.
    require(rcErodeWalkableArea(&context_, static_cast<int>(std::ceil(radius / floors->cs)) + 1, *floors) &&
            rcBuildDistanceField(&context_, *floors) && rcBuildRegions(&context_, *floors, 0, 8 * 8, 20 * 20) &&
            rcBuildContours(&context_, *floors, 1.3F, static_cast<int>(12 / floors->cs), *contours) &&
            rcBuildPolyMesh(&context_, *contours, DT_VERTS_PER_POLYGON, *polygons) &&
            rcBuildPolyMeshDetail(&context_, *polygons, *floors, 6 * floors->cs, floors->ch, *detail));
    load(*polygons, *detail, settings);
  }

  [[nodiscard]] dtNavMesh& mesh() { return mesh_; }

  /// Uniform over the floor. The sequence is the same on every run.
  Location random_location() {
    const auto share = [] {
      static std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): Detour passes no context
      return static_cast<float>(random() >> 8U) / (1U << 24U);
    };
    Location spot;
    // It fails where a polygon's heights do not quite cover it.
    for (int tries = 1; dtStatusFailed(query_.findRandomPoint(&filter_, share, &spot.polygon, &spot.point.x));
         ++tries) {
      require(tries < 100);
    }
    return spot;
  }

  /// Nothing unless it gets all the way.
  std::optional<std::vector<Vec3>> path(const Location& from, const Location& to) {
    constexpr int most = 4096;
    std::vector<dtPolyRef> corridor(most);
    int length = 0;
    query_.findPath(from.polygon, to.polygon, &from.point.x, &to.point.x, &filter_, corridor.data(), &length, most);
    if (length == 0 || corridor[static_cast<std::size_t>(length) - 1] != to.polygon) return std::nullopt;
    std::vector<Vec3> points(most);
    int count = 0;
    query_.findStraightPath(&from.point.x, &to.point.x, corridor.data(), length, &points[0].x, nullptr, nullptr, &count,
                            most);
    points.resize(static_cast<std::size_t>(count));
    return points;
  }

 private:
  static void require(bool worked) {
    if (worked) return;
    std::fputs("Recast or Detour failed on this level\n", stderr);
    std::abort();
  }

  bake::Owned<rcCompactHeightfield> floors_of(const bake::Level& level, const bake::Settings& settings) {
    const float* vertices = &level.vertices[0].x;
    const auto vertex_count = static_cast<int>(level.vertices.size());
    const std::vector<int> indices(level.indices.begin(), level.indices.end());
    const auto count = static_cast<int>(indices.size() / 3);
    constexpr float slack = 1e-3F;
    const auto climb = static_cast<int>(settings.step_height / settings.voxel_height + slack);
    const auto headroom = static_cast<int>(std::ceil(settings.headroom / settings.voxel_height - slack));
    Vec3 low(0);
    Vec3 high(0);
    int width = 0;
    int depth = 0;
    rcCalcBounds(vertices, vertex_count, &low.x, &high.x);
    rcCalcGridSize(&low.x, &high.x, settings.voxel_size, &width, &depth);
    std::vector<unsigned char> areas(indices.size() / 3);
    rcMarkWalkableTriangles(&context_, settings.max_slope * 180 / std::numbers::pi_v<float>, vertices, vertex_count,
                            indices.data(), count, areas.data());

    const bake::Owned<rcHeightfield> field(rcAllocHeightfield());
    require(
        rcCreateHeightfield(&context_, *field, width, depth, &low.x, &high.x, settings.voxel_size,
                            settings.voxel_height) &&
        rcRasterizeTriangles(&context_, vertices, vertex_count, indices.data(), areas.data(), count, *field, climb));
    rcFilterLowHangingWalkableObstacles(&context_, climb, *field);
    rcFilterLedgeSpans(&context_, headroom, climb, *field);
    rcFilterWalkableLowHeightSpans(&context_, headroom, *field);
    bake::Owned<rcCompactHeightfield> floors(rcAllocCompactHeightfield());
    require(rcBuildCompactHeightfield(&context_, headroom, climb, *field, *floors));
    return floors;
  }

  void load(rcPolyMesh& polygons, const rcPolyMeshDetail& detail, const bake::Settings& settings) {
    std::fill_n(polygons.flags, polygons.npolys, 1);
    dtNavMeshCreateParams parts{};
    parts.verts = polygons.verts;
    parts.vertCount = polygons.nverts;
    parts.polys = polygons.polys;
    parts.polyFlags = polygons.flags;
    parts.polyAreas = polygons.areas;
    parts.polyCount = polygons.npolys;
    parts.nvp = polygons.nvp;
    parts.detailMeshes = detail.meshes;
    parts.detailVerts = detail.verts;
    parts.detailVertsCount = detail.nverts;
    parts.detailTris = detail.tris;
    parts.detailTriCount = detail.ntris;
    std::ranges::copy(polygons.bmin, std::begin(parts.bmin));
    std::ranges::copy(polygons.bmax, std::begin(parts.bmax));
    parts.walkableHeight = settings.headroom;
    parts.walkableClimb = settings.step_height;
    parts.cs = polygons.cs;
    parts.ch = polygons.ch;
    unsigned char* data = nullptr;
    int size = 0;
    constexpr int most_nodes = 65535;
    require(dtCreateNavMeshData(&parts, &data, &size) && dtStatusSucceed(mesh_.init(data, size, DT_TILE_FREE_DATA)) &&
            dtStatusSucceed(query_.init(&mesh_, most_nodes)));
  }

  rcContext context_{false};
  dtNavMesh mesh_;
  dtNavMeshQuery query_;
  dtQueryFilter filter_;
};

}  // namespace npc::test
