#include "io/scene/level.hpp"

#include "base/decode.hpp"
#include "base/float_mode.hpp"
#include "io/files.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

namespace npc::io {
namespace {

std::optional<Level> level_of(const Result<Map>& map, const LevelSource& source, Problems& problems) {
  if (map) return Level{*map};
  return problems.error(source.origin(), map.error().message, map.error().code);
}

std::optional<Level> read_grid_level(const LevelSource& source, Problems& problems) {
  std::optional<TileMapDef> tiles = read_moving_ai_text(source.bytes, source.origin(), problems);
  if (!tiles) return std::nullopt;
  tiles->tile_size = source.options.tile_size;
  tiles->up = source.options.up;
  tiles->elevation = source.options.elevation;
  paint_terrain(*tiles, source.options.terrain);
  return level_of(Map::from_tiles(*tiles), source, problems);
}

std::span<const std::uint8_t> as_bytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

std::optional<Level> read_saved_level(const LevelSource& source, Problems& problems) {
  if (!source.options.terrain.empty())
    return problems.error(source.origin(), "an .npcmap has its own terrain, and takes no more",
                          ErrorCode::InvalidArgument);
  return level_of(Map::load(as_bytes(source.bytes)), source, problems);
}

std::string start_of(std::string_view bytes) {
  constexpr std::size_t enough_bytes = 4096;
  return base::decode(bytes.substr(0, enough_bytes)).text;
}

bool has_moving_ai_header(std::string_view bytes) {
  const std::string start = start_of(bytes);
  const std::string_view line = Lines(start).next().value_or("");
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  return line.find('=') == std::string_view::npos &&
         (is_keyword(word, "type") || is_keyword(word, "height") || is_keyword(word, "width"));
}

bool is_xml_or_json(std::string_view bytes) {
  const std::string start = start_of(bytes);
  const std::size_t first = start.find_first_not_of(" \t\r\n");
  return first != std::string::npos && (start[first] == '<' || start[first] == '{');
}

}  // namespace

bool is_map_file(std::string_view path, std::string_view bytes) {
  if (has_extension(path, "toml")) return false;
  for (const std::string_view extension : {"map", "tmx", "tmj", "npcmap", "obj"}) {
    if (has_extension(path, extension)) return true;
  }
  return Map::is_map_file(as_bytes(bytes)) || is_xml_or_json(bytes) || has_moving_ai_header(bytes);
}

std::optional<Level> read_level(const LevelSource& source, Problems& problems) {
  if (Map::is_map_file(as_bytes(source.bytes)) || has_extension(source.path, "npcmap")) {
    return read_saved_level(source, problems);
  }
  if (has_extension(source.path, "obj"))
    return problems.error(source.origin(), "a 3D level must first be made into a map file, with npc-sim bake");
  if (is_xml_or_json(source.bytes)) {
#ifdef NPC_HAS_TILED
    return read_tiled_level(source, problems);
#else
    return problems.error(source.origin(), "this npc was built without Tiled maps, which need pugixml, zlib and zstd");
#endif
  }
  if (has_moving_ai_header(source.bytes) || has_extension(source.path, "map")) return read_grid_level(source, problems);
  const base::Decoded decoded = base::decode(source.bytes);
  const std::string complaint =
      fmt::format("the file starts with {}; expected {}{}", excerpt(decoded.is_whole ? decoded.text : source.bytes),
                  map_formats, decoded.is_whole ? "" : "; if it is text, save the file as UTF-8");
  return problems.error(source.origin(), source.bytes.empty() ? "the file is empty" : complaint);
}

Result<MapFile> load_map(const std::filesystem::path& path, const MapOptions& options) {
  const base::StandardFloatMode float_mode;
  const std::string name = generic_name_of(path);
  const Result<std::string> bytes = read_with(options.read_file, name, largest_map_file);
  if (!bytes) return bytes.error();
  Problems problems;
  const std::optional<Level> level = read_level({name, *bytes, options}, problems);
  if (!level) return problems.as_error();
  return MapFile{level->map, problems.list()};
}

}  // namespace npc::io
