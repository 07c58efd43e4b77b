#include "io/scene/ascii_map.hpp"

#include "io/scene/fields.hpp"
#include "io/text.hpp"
#include "io/tile_terrain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

namespace npc::io {
namespace {

struct Symbol {
  std::uint8_t tile = 0;
  const Node* mark = nullptr;
  const Node* terrain = nullptr;  ///< Its key is the kind.
  std::uint8_t terrain_number = 0;
  Polygon marked{};  ///< Corners of the tiles that have the mark.
};
using Symbols = std::map<std::string, Symbol, std::less<>>;

/// They are floor, whatever else the legend says.
void add_terrain_symbols(Reader& reader, const Node& terrain, Symbols& symbols) {
  for (const Node& kind : read_entries(reader, terrain, "the legend's terrain")) {
    if (!read_name(reader, kind, "the symbols for " + excerpt(kind.key))) continue;
    for (std::string_view rest = kind.text; !rest.empty(); rest.remove_prefix(character_size(rest))) {
      symbols[std::string(rest.substr(0, character_size(rest)))] = {.terrain = &kind};
    }
  }
}

Symbols read_symbols(Reader& reader, const AsciiMapKeys& keys) {
  AsciiLegend legend;
  const Node* terrain = nullptr;
  if (keys.legend != nullptr) {
    Fields fields(reader, *keys.legend, "legend");
    fields.text("floor", legend.floor);
    fields.text("wall", legend.wall);
    fields.text("low_wall", legend.low_wall);
    terrain = fields.take({"terrain", "name_table"});
    fields.finish();
  }
  Symbols symbols;
  // What the file says is laid over the defaults, whichever sort of tile each is for.
  for (const bool is_given : {false, true}) {
    std::uint8_t tile = 0;
    for (auto [key, rest] : {std::pair<const char*, std::string_view>("floor", legend.floor),
                             {"wall", legend.wall},
                             {"low_wall", legend.low_wall}}) {
      const bool applies = is_given == (keys.legend != nullptr && keys.legend->find(key) != nullptr);
      for (; applies && !rest.empty(); rest.remove_prefix(character_size(rest))) {
        symbols[std::string(rest.substr(0, character_size(rest)))].tile = tile;
      }
      ++tile;
    }
  }
  if (terrain != nullptr) add_terrain_symbols(reader, *terrain, symbols);
  if (keys.marks == nullptr) return symbols;
  if (keys.marks->type != Node::Type::Table) {
    reader.expected(*keys.marks, "marks", R"(symbols with the names of places, such as { W = "well" })");
    return symbols;
  }
  for (const Node& mark : keys.marks->children) {
    if (mark.key.empty() || character_size(mark.key) != mark.key.size()) {
      reader.problems.error(mark.key_origin, fmt::format("the mark is {}; expected one character", excerpt(mark.key)));
    } else {
      symbols[mark.key].mark = read_name(reader, mark, "a mark's place") ? &mark : nullptr;
    }
  }
  return symbols;
}

/// Without the blank lines round them, or the indent that they share.
std::vector<std::string_view> rows_in(std::string_view art) {
  std::vector<std::string_view> rows;
  std::size_t indent = std::string_view::npos;
  while (!art.empty()) {
    const std::string_view row = art.substr(0, art.find('\n'));
    art.remove_prefix(std::min(row.size() + 1, art.size()));
    if (!rows.empty() || !trimmed(row).empty()) rows.push_back(row);
    indent = std::min(indent, row.find_first_not_of(" \t"));
  }
  while (!rows.empty() && trimmed(rows.back()).empty()) rows.pop_back();
  for (std::string_view& row : rows) {
    // Blanks that an editor has left at the end of a row are not floor.
    row = row.substr(0, row.find_last_not_of(" \t") + 1);
    row.remove_prefix(std::min(indent, row.size()));
  }
  return rows;
}

std::size_t characters_in(std::string_view row) {
  std::size_t count = 0;
  for (; !row.empty(); row.remove_prefix(character_size(row))) ++count;
  return count;
}

void add_marked_places(Reader& reader, const Symbols& symbols, Node& places) {
  for (const auto& [text, symbol] : symbols) {
    if (symbol.mark == nullptr) continue;
    const Origin& origin = symbol.mark->origin;
    Node& place = places.add(symbol.mark->text, Node::array(origin));
    if (symbol.marked.empty()) {
      reader.problems.error(symbol.mark->key_origin, fmt::format("the mark {} is not on the map", excerpt(text)));
      place.type = Node::Type::Broken;
      continue;
    }
    const Extent extent = extent_of(symbol.marked);
    for (const Vec2 corner : {extent.low, extent.high}) {
      Node& point = place.push(Node::array(origin));
      point.push(Node::of_number(corner.x, origin));
      point.push(Node::of_number(corner.y, origin));
    }
  }
}

}  // namespace

std::optional<TileMapDef> read_ascii_map(Reader& reader, const AsciiMapKeys& keys, Node& places) {
  const Node& art = *keys.art;
  Symbols symbols = read_symbols(reader, keys);
  const std::vector<std::string_view> rows = rows_in(art.text);
  if (rows.empty()) {
    reader.expected(art, "ascii", "text with a row of tiles on each line");
    return std::nullopt;
  }
  std::size_t width = 0;
  for (const std::string_view row : rows) width = std::max(width, characters_in(row));
  if (std::max(width, rows.size()) > limits::map_side) {
    reader.problems.error(
        art.origin,
        fmt::format("the map is {} x {} tiles; the limit is {} on each side", width, rows.size(), limits::map_side),
        ErrorCode::LimitExceeded);
    return std::nullopt;
  }

  TileMapDef def{static_cast<int>(width), static_cast<int>(rows.size()), reader.tile_size};
  def.blocked.assign(width * rows.size(), 1);
  for (auto& [text, symbol] : symbols) {
    if (symbol.terrain == nullptr || def.terrain_kinds.size() > limits::terrain_kinds) continue;
    symbol.terrain_number = terrain_number(def, symbol.terrain->key);
  }
  for (std::size_t y = 0; y < rows.size() && !reader.has_stopped(); ++y) {
    std::string_view rest = rows[y];
    for (std::size_t x = 0; !rest.empty() && !reader.has_stopped(); ++x, rest.remove_prefix(character_size(rest))) {
      const std::string_view text = rest.substr(0, character_size(rest));
      auto symbol = symbols.find(text);
      if (symbol == symbols.end()) {
        // Once for each symbol. From here on it is floor, so that what stands there is not blamed too.
        reader.problems.error(art.origin_in_text(static_cast<std::size_t>(text.data() - art.text.data())),
                              fmt::format(R"(the map has the symbol {}; expected "." (floor), "#" (wall), )"
                                          R"("~" (low wall), or one that is listed in legend or marks)",
                                          excerpt(text)));
        symbol = symbols.try_emplace(std::string(text)).first;
      }
      def.blocked[y * width + x] = symbol->second.tile;
      if (symbol->second.terrain != nullptr) def.terrain[y * width + x] = symbol->second.terrain_number;
      if (symbol->second.mark == nullptr) continue;
      const Polygon square = tile(static_cast<int>(x), static_cast<int>(y), reader.tile_size);
      symbol->second.marked.insert(symbol->second.marked.end(), square.begin(), square.end());
    }
  }
  add_marked_places(reader, symbols, places);
  return def;
}

}  // namespace npc::io
