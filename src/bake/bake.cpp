#include "bake/heights.hpp"
#include "bake/jump_links.hpp"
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
// With no `body_heights`, so many are tried, and so many kept.
constexpr std::size_t most_picks = 6;
constexpr std::size_t most_picked_heights = 4;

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

/// A stretch of the whole job, for reports of progress.
struct Stretch {
  double from = 0;
  double to = 0;
};

/// For the headroom that the level's grid has at present.
Result<PolyMesh> bake_floors(const BinnedLevel& binned, const Settings& settings, KnownTiles& known, Stretch stage) {
  const Grid& grid = binned.grid;
  PolyMesh mesh;
  const int tiles = grid.tiles_x * grid.tiles_z;
  for (int i = 0; i < tiles; ++i) {
    report_progress(settings, stage.from + (stage.to - stage.from) * i / tiles);
    const TileContents& contents = binned.tiles[static_cast<std::size_t>(i)];
    if (const Result<void> done = bake_tile(binned, contents, {i % grid.tiles_x, i / grid.tiles_x}, known, mesh);
        !done) {
      return done.error();
    }
  }
  stitch_seams(mesh, grid);
  drop_small_islands(mesh, settings.smallest_island / (grid.voxel_size * grid.voxel_size));
  drop_floors_in_solids(mesh, binned);
  return mesh;
}

double total_area(const PolyMesh& mesh) {
  double area = 0;
  for (const Poly& poly : mesh.polys) area += area_of(mesh, poly);
  return area;
}

/// Adds to a surface the floors for bodies that are shorter or taller than the usual one.
class OtherHeights {
 public:
  OtherHeights(BinnedLevel& binned, const Settings& settings, const PolyMesh& usual, SurfaceDef& surface)
      : binned_(binned), settings_(settings), ceilings_(usual.ceilings), surface_(surface), areas_{total_area(usual)} {
    const int headroom = next_ceiling(ceilings_, binned.grid.headroom).value_or(binned.grid.headroom);
    served_.insert(headroom);
    surface.headroom = tallest_under(headroom, settings.voxel_height);
  }

  Result<void> add_all(KnownTiles& known, Stretch stage) {
    const bool is_listed = !settings_.body_heights.empty();
    const std::size_t tries = is_listed ? settings_.body_heights.size() : most_picks;
    const auto share_at = [&](std::size_t done) {
      return stage.from + (stage.to - stage.from) * static_cast<double>(done) / static_cast<double>(tries);
    };
    for (std::size_t tried = 0; tried < tries && (is_listed || surface_.other_heights.size() < most_picked_heights);
         ++tried) {
      const std::optional<int> headroom =
          is_listed ? next_ceiling(ceilings_, voxels_of_headroom(settings_.body_heights[tried], settings_.voxel_height))
                    : best_headroom_to_add(ceilings_, served_, settings_.voxel_height);
      if (!headroom || !served_.insert(*headroom).second) continue;
      binned_.grid.headroom = *headroom;
      const Result<PolyMesh> mesh = bake_floors(binned_, settings_, known, {share_at(tried), share_at(tried + 1)});
      if (mesh) add(*mesh, tallest_under(*headroom, settings_.voxel_height));
      // Shelves that are too many floors for a mouse must not spoil a bake that has asked for none.
      if (!mesh && is_listed) return mesh.error();
    }
    return {};
  }

 private:
  /// A ceiling may be that of floor which is dropped anyway, inside a crate, and then the floors are nothing new.
  void add(const PolyMesh& mesh, float headroom) {
    constexpr double same_within = 4;  // square voxels
    if (mesh.polys.empty()) return;
    const double area = total_area(mesh);
    const auto same = std::ranges::find_if(areas_, [&](double known) { return std::abs(known - area) < same_within; });
    if (same != areas_.end()) {
      float& known = same == areas_.begin()
                         ? surface_.headroom
                         : surface_.other_heights[static_cast<std::size_t>(same - areas_.begin() - 1)].headroom;
      known = std::max(known, headroom);
      return;
    }
    areas_.push_back(area);
    SurfaceDef floors = surface_of(mesh, binned_.grid, surface_.up);
    surface_.other_heights.push_back(
        {headroom, std::move(floors.vertices), std::move(floors.polygons), std::move(floors.detail)});
  }

  BinnedLevel& binned_;
  const Settings& settings_;
  Ceilings ceilings_;
  SurfaceDef& surface_;
  std::vector<double> areas_;  // of the usual floors, and then of the others
  std::set<int> served_;
};

/// Reports progress up to `share` of the whole job.
Result<SurfaceDef> bake_surface(const Level& level, const Settings& settings, double share) {
  const base::StandardFloatMode mode;
  Result<BinnedLevel> binned = prepare(level, settings);
  if (!binned) return binned.error();
  for (const std::string& warning : warnings_about(binned->stats, level)) {
    const base::StandardFloatMode mode_round_call;
    if (settings.on_warning) settings.on_warning(warning);
  }
  KnownTiles known;
  const Result<PolyMesh> mesh = bake_floors(*binned, settings, known, {0, share / 2});
  if (!mesh) return mesh.error();
  if (mesh->polys.empty()) return no_floor(binned->stats, level, settings);
  SurfaceDef surface = surface_of(*mesh, binned->grid, level.up);
  add_occluders(*binned, surface);
  if (const Result<void> added = add_jump_links(surface, settings); !added) return added.error();
  if (const Result<void> added = OtherHeights(*binned, settings, *mesh, surface).add_all(known, {share / 2, share});
      !added)
    return added.error();
  report_progress(settings, share);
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
