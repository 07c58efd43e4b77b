#include "io/scene/level.hpp"

#include "io/files.hpp"

#include <npc/io/moving_ai.hpp>

namespace npc::io {
namespace {

std::optional<Level> level_of(const Result<Map>& map, const LevelSource& source, Problems& problems) {
  if (map) return Level{*map};
  problems.error(Origin::of_file(source.path), map.error().message, map.error().code);
  return std::nullopt;
}

std::optional<Level> read_grid_level(const LevelSource& source, Problems& problems) {
  Result<TileMapDef> tiles = parse_moving_ai(source.bytes, source.path);
  if (!tiles) return level_of(tiles.error(), source, problems);
  tiles->tile_size = source.options.tile_size;
  tiles->up = source.options.up;
  tiles->elevation = source.options.elevation;
  return level_of(Map::from_tiles(*tiles), source, problems);
}

}  // namespace

std::optional<Level> read_level(const LevelSource& source, Problems& problems) {
  return read_grid_level(source, problems);
}

Result<MapFile> load_map(const std::filesystem::path& path, const MapOptions& options) {
  const std::string name = generic_name_of(path);
  const Result<std::string> bytes = read_with(options.read_file, name, largest_map_file);
  if (!bytes) return bytes.error();
  Problems problems;
  const std::optional<Level> level = read_level({name, *bytes, options}, problems);
  if (!level) return problems.as_error();
  return MapFile{level->map, problems.list()};
}

}  // namespace npc::io
