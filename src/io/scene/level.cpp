#include "io/scene/level.hpp"

#include "io/files.hpp"
#include "io/text.hpp"
#include "io/tiled/level.hpp"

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

bool is_xml_or_json(std::string_view bytes) {
  constexpr std::size_t enough_bytes = 4096;
  const std::string start = as_utf8(bytes.substr(0, enough_bytes));
  const std::size_t first = start.find_first_not_of(" \t\r\n");
  return first != std::string::npos && (start[first] == '<' || start[first] == '{');
}

}  // namespace

std::optional<Level> read_level(const LevelSource& source, Problems& problems) {
  if (is_xml_or_json(source.bytes)) {
#ifdef NPC_HAS_TILED
    return read_tiled_level(source, problems);
#else
    problems.error(Origin::of_file(source.path),
                   "this npc was built without Tiled maps, which need pugixml, nlohmann-json, zlib and zstd");
    return std::nullopt;
#endif
  }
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
