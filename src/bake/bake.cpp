#include "bake/solids.hpp"
#include "bake/tile.hpp"
#include "base/float_mode.hpp"

#include <npc/bake.hpp>
#include <npc/limits.hpp>

#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>

namespace npc::bake {
namespace {

/// Metres. Floors that are a step apart already share their corners, so the core need only allow for rounding.
constexpr float joint_tolerance = 0.05F;

SurfaceDef surface_of(const PolyMesh& mesh, const Grid& grid, Up up) {
  const auto in_game = [&](Position position) { return Vec3(swap_up(grid.origin + position, up)); };
  SurfaceDef surface;
  surface.up = up;
  surface.step_height = joint_tolerance;
  constexpr std::uint32_t unused = std::numeric_limits<std::uint32_t>::max();
  std::vector<std::uint32_t> vertex_of(mesh.corners.size(), unused);
  for (const Poly& poly : mesh.polys) {
    std::vector<std::uint32_t>& polygon = surface.polygons.emplace_back();
    for (const std::uint32_t index : poly.corners) {
      if (vertex_of[index] == unused) {
        vertex_of[index] = static_cast<std::uint32_t>(surface.vertices.size());
        const Corner& corner = mesh.corners[index];
        const glm::dvec2 ground = glm::dvec2(corner.column) * double{grid.voxel_size};
        surface.vertices.push_back(in_game({ground.x, corner.height, ground.y}));
      }
      polygon.push_back(vertex_of[index]);
    }
    for (const auto& [a, b, c] : poly.detail) surface.detail.push_back({in_game(a), in_game(b), in_game(c)});
  }
  return surface;
}

/// Faces that meet share their vertices, which keeps the map's file small.
void add_occluders(const BinnedLevel& level, SurfaceDef& surface) {
  const auto key_of = [&](std::uint32_t corner) {
    const Vec3& point = level.faces[corner / 3].corners[corner % 3];
    return std::tuple(point.x, point.y, point.z);
  };
  std::vector<std::uint32_t> corners(3 * level.faces.size());
  std::iota(corners.begin(), corners.end(), 0);
  std::sort(corners.begin(), corners.end(), [&](std::uint32_t a, std::uint32_t b) { return key_of(a) < key_of(b); });
  surface.occluder_indices.resize(corners.size());
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (i == 0 || key_of(corners[i]) != key_of(corners[i - 1])) {
      const auto [x, y, z] = key_of(corners[i]);
      const Vec3 vertex(swap_up(level.grid.origin + Position(x, y, z), surface.up));
      surface.occluder_vertices.push_back(glm::clamp(vertex, -limits::coordinate, limits::coordinate));
    }
    surface.occluder_indices[corners[i]] = static_cast<std::uint32_t>(surface.occluder_vertices.size() - 1);
  }
}

void report_progress(const Settings& settings, double share) {
  const base::StandardFloatMode mode;
  if (settings.on_progress) settings.on_progress(static_cast<float>(share));
}

/// Reports progress up to `share` of the whole job.
Result<SurfaceDef> bake_surface(const Level& level, const Settings& settings, double share) {
  const base::StandardFloatMode mode;
  const Result<BinnedLevel> binned = prepare(level, settings);
  if (!binned) return binned.error();
  for (const std::string& warning : warnings_about(binned->stats, level)) {
    const base::StandardFloatMode mode_round_call;
    if (settings.on_warning) settings.on_warning(warning);
  }
  const Grid& grid = binned->grid;
  PolyMesh mesh;
  const int tiles = grid.tiles_x * grid.tiles_z;
  for (int i = 0; i < tiles; ++i) {
    report_progress(settings, share * i / tiles);
    const TileContents& contents = binned->tiles[static_cast<std::size_t>(i)];
    if (const Result<void> done = bake_tile(*binned, contents, {i % grid.tiles_x, i / grid.tiles_x}, mesh); !done) {
      return done.error();
    }
  }
  stitch_seams(mesh, grid);
  drop_small_islands(mesh, settings.smallest_island / (grid.voxel_size * grid.voxel_size));
  drop_floors_in_solids(mesh, *binned);
  if (mesh.polys.empty()) return no_floor(binned->stats, level, settings);
  report_progress(settings, share);
  SurfaceDef surface = surface_of(mesh, grid, level.up);
  add_occluders(*binned, surface);
  return surface;
}

}  // namespace

Result<SurfaceDef> to_surface(const Level& level, const Settings& settings) { return bake_surface(level, settings, 1); }

Result<Map> to_map(const Level& level, const Settings& settings) {
  const base::StandardFloatMode float_mode;
  constexpr double share_before_map = 0.9;
  const Result<SurfaceDef> surface = bake_surface(level, settings, share_before_map);
  if (!surface) return surface.error();
  Result<Map> map = Map::from_surface(*surface);
  if (map) report_progress(settings, 1);
  return map;
}

}  // namespace npc::bake
