#include "io/scene/level.hpp"
#include "io/tiled/passes.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace npc::io {
namespace {

void check_tile_size(const tiled::Model& model, float tile_size, Problems& problems) {
  const tiled::CellBox& box = model.bounds;
  const int farthest = std::max({-box.x, -box.y, box.x + box.width, box.y + box.height});
  const double largest = double{limits::coordinate} / farthest;
  if (tile_size >= limits::smallest_tile && tile_size <= largest) return;
  problems.error(
      model.origin,
      fmt::format("tile_size is {}; expected {} to {:g} m, since the map reaches {} tiles from the origin and "
                  "the limit is {} m",
                  tile_size, limits::smallest_tile, largest, farthest, limits::coordinate),
      tile_size > largest ? ErrorCode::LimitExceeded : ErrorCode::InvalidArgument);
}

/// Without a tileset there is no telling which of its tiles are walls.
void report_unreadable_tilesets(const tiled::Model& model, Problems& problems) {
  for (const tiled::Tileset& tileset : model.all_tilesets) {
    if (tileset.unreadable.empty()) continue;
    if (tileset.is_used) {
      problems.error(tileset.origin, tileset.unreadable);
    } else {
      problems.warning(tileset.origin, tileset.unreadable + "; none of its tiles is used");
    }
  }
}

std::optional<TiledFrame> frame_of(const tiled::Model& model) {
  if (model.grid.is_isometric) return std::nullopt;
  const tiled::CellBox& box = model.bounds;
  const Vec2 tile(model.grid.cell);
  return TiledFrame{tile, tile * Vec2(box.x, box.y), tile * Vec2(box.x + box.width, box.y + box.height)};
}

}  // namespace

std::optional<Level> read_tiled_level(const LevelSource& source, Problems& scene_problems) {
  // A list of its own, so that mistakes in the scene do not stop the map from being read.
  Problems problems;
  const auto read = [&]() -> std::optional<Level> {
    tiled::Model model;
    tiled::read_model(source, model, problems);
    if (problems.failed()) return std::nullopt;
    check_tile_size(model, source.options.tile_size, problems);
    tiled::check_claims(model, source, problems);
    if (problems.failed()) return std::nullopt;

    tiled::Walls walls = tiled::find_collision(model, source, problems);
    report_unreadable_tilesets(model, problems);
    Node things = tiled::things_of(model, source, problems);
    if (problems.failed()) return std::nullopt;
    const Result<Map> map = walls.build();
    if (map) return Level{*map, std::move(things), frame_of(model)};
    problems.error(model.origin, map.error().message, map.error().code);
    return std::nullopt;
  };
  std::optional<Level> level = read();

  const ErrorCode code = problems.as_error().code;
  for (const Problem& problem : problems.list()) {
    const Origin origin = Origin::of_file(problem.file).at(problem.line, problem.column);
    if (problem.severity == Severity::Error) scene_problems.error(origin, problem.message, code);
    // Those of a map that was read only in part would mislead.
    if (level && problem.severity == Severity::Warning) scene_problems.warning(origin, problem.message);
    if (level && problem.severity == Severity::Note) scene_problems.note(origin, problem.message);
  }
  return level;
}

}  // namespace npc::io
