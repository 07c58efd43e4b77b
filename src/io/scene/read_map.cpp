#include "io/scene/read_map.hpp"

#include "io/files.hpp"
#include "io/scene/fields.hpp"
#include "io/scene/level.hpp"

namespace npc::io {
namespace {

/// In double quotes TOML reads the `\t` of "maps\town.tmx" as a tab, which no file name has.
std::string with_backslashes_restored(std::string_view path) {
  constexpr std::string_view controls = "\b\t\n\f\r";
  constexpr std::string_view letters = "btnfr";
  std::string restored;
  for (const char byte : path) {
    const std::size_t control = controls.find(byte);
    restored += control == std::string_view::npos ? std::string{byte} : std::string{'\\', letters[control]};
  }
  return restored;
}

std::optional<Level> read_map_file(Reader& reader, const Node& file, LevelSource& source) {
  const std::optional<std::string> name = read_path(reader, file, "the map's file");
  if (!name) return std::nullopt;
  source.path = path_beside(source.path, *name);
  const Result<std::string> bytes = read_with(source.options.read_file, source.path, largest_map_file);
  if (!bytes) return reader.problems.error(file.origin, bytes.error().message, bytes.error().code);
  if (!is_map_file(source.path, *bytes))
    return reader.fail(file.origin, "{} is not a map; expected {}", source.path, map_formats);
  source.bytes = *bytes;
  return read_level(source, reader.problems);
}

std::vector<Polygon> read_polygons(Reader& reader, const Node* list) {
  std::vector<Polygon> polygons;
  if (list == nullptr) return polygons;
  for (const Node& element : read_list(reader, *list, list->key, limits::map_corners)) {
    std::optional<Region> area = read_area(reader, element, fmt::format("one of the {}", list->key));
    if (area && reader.spend(area->outline.size(), element.origin)) polygons.push_back(std::move(area->outline));
  }
  return polygons;
}

std::vector<OneWayEdge> read_one_ways(Reader& reader, const Node* list) {
  std::vector<OneWayEdge> edges;
  if (list == nullptr) return edges;
  for (const Node& node : read_list(reader, *list, "one_way", limits::one_way_edges)) {
    Point from;
    Point to;
    Point direction;
    Fields fields(reader, node, "one_way_edge");
    fields.read("from", from);
    fields.read("to", to);
    fields.read("direction", direction, as::direction);
    for (const std::string_view key : {"from", "to", "direction"}) fields.require({key});
    if (fields.finish())
      edges.push_back({ground_of(from, reader.up), ground_of(to, reader.up), ground_of(direction, reader.up)});
  }
  return edges;
}

/// True if it gives the size of a tile.
bool read_map_options(Fields& fields, MapOptions& options) {
  Reader& reader = fields.reader();
  const Node* tile_size = fields.read("tile_size", options.tile_size, as::between(0.01, limits::coordinate, "metres"));
  fields.read("up", options.up);
  fields.read("elevation", options.elevation, as::coordinate);
  fields.read("collision", options.collision);
  fields.read("usual_collision", options.usual_collision);
  if (const Node* objects = fields.take({"objects", "name_table"})) {
    for (const Node& entry : read_entries(reader, *objects, "objects")) {
      if (auto meaning = read_name(reader, entry, "what an object is")) options.objects[entry.key] = *meaning;
    }
  }
  reader.up = options.up;
  reader.tile_size = options.tile_size;
  if (const Node* terrain = fields.take({"terrain", "patches"}))
    options.terrain = read_terrain_patches(reader, *terrain);
  return tile_size != nullptr;
}

std::optional<Level> level_from(Reader& reader, const Node& node, const Result<Map>& map, Node things) {
  if (map) return Level{*map, std::move(things)};
  reader.refused(node.origin, map.error());
  return std::nullopt;
}

}  // namespace

std::optional<std::string> read_path(Reader& reader, const Node& node, std::string_view what) {
  const std::optional<std::string> name = read_name(reader, node, what);
  if (name && name->find('\0') != std::string::npos) return reader.expected(node, what, "a path with no zero byte");
  return name ? std::optional(with_backslashes_restored(*name)) : std::nullopt;
}

std::optional<Level> read_map(Reader& reader, const Node* map, LevelSource source) {
  MapOptions& options = source.options;
  reader.up = options.up;
  reader.tile_size = options.tile_size;
  if (map == nullptr) return Level{Map::open_plane(options.up)};
  if (map->type == Node::Type::Text) return read_map_file(reader, *map, source);

  Fields fields(reader, *map, "map");
  const Node* file = fields.take({"file", "name"});
  const Node* art = fields.take({"ascii", "ascii"});
  const Node* legend = fields.take({"legend", "legend"});
  const Node* marks = fields.take({"marks", "marks"});
  const Node* floors = fields.take({"floors", "areas"});
  const Node* walls = fields.take({"walls", "areas"});
  const Node* low_walls = fields.take({"low_walls", "areas"});
  const Node* one_way = fields.take({"one_way", "one_way_edges"});
  const bool has_tiles = read_map_options(fields, options);
  const bool is_plane = file == nullptr && art == nullptr && floors == nullptr;
  fields.allow_one_of({"file", "ascii", "floors"});
  for (const std::string_view key : {"legend", "marks"}) fields.goes_with(key, {"ascii"});
  for (const std::string_view key : {"walls", "low_walls"}) fields.goes_with(key, {"floors"});
  fields.goes_with("terrain", {"file", "ascii", "floors"});
  fields.goes_with("one_way", {"ascii", "floors"});
  const bool is_sound = fields.finish();

  if (is_plane && !is_sound) return std::nullopt;
  if (is_plane) {
    return level_from(reader, *map,
                      has_tiles ? Map::open_plane(options.up, options.tile_size) : Map::open_plane(options.up), {});
  }
  if (file != nullptr) return read_map_file(reader, *file, source);
  const std::size_t faults = reader.faults();
  const std::vector<OneWayEdge> edges = read_one_ways(reader, one_way);
  if (art != nullptr) {
    Node things = Node::table(map->origin);
    std::optional<TileMapDef> tiles =
        read_ascii_map(reader, *art, legend, marks, things.add("places", Node::table(map->origin)));
    if (!tiles) return std::nullopt;
    tiles->up = options.up;
    tiles->elevation = options.elevation;
    tiles->one_way.insert(tiles->one_way.begin(), edges.begin(), edges.end());
    paint_terrain(*tiles, options.terrain);
    return level_from(reader, *art, Map::from_tiles(*tiles), std::move(things));
  }
  const ShapeMapDef shapes{read_polygons(reader, floors),
                           read_polygons(reader, walls),
                           read_polygons(reader, low_walls),
                           options.up,
                           options.elevation,
                           options.terrain,
                           edges,
                           has_tiles ? options.tile_size : 0};
  if (reader.faults() != faults) return std::nullopt;
  return level_from(reader, *floors, Map::from_shapes(shapes), {});
}

}  // namespace npc::io
