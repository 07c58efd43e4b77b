#include "base/ascii_art.hpp"
#include "io/scene/fields.hpp"
#include "io/scene/level.hpp"
#include "io/scene/read_map.hpp"

#include <algorithm>

namespace npc::io {
namespace {

struct Symbol {
  std::uint8_t tile = 0;
  const Node* mark = nullptr;
  const Node* terrain = nullptr;  ///< Its key is the kind.
  std::uint8_t terrain_number = 0;
  std::optional<Vec2> ledge{};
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

/// They give way to every other meaning.
void add_ledge_symbols(Reader& reader, const Node* given, std::string_view rest, Symbols& symbols) {
  if (rest.empty()) return;
  if (given != nullptr && static_cast<std::size_t>(after({}, rest).column) != base::ledge_directions.size()) {
    reader.expected(*given, "ledges", R"(four characters, for right, down, left and up, such as ">v<^"; or none)");
    return;
  }
  for (const auto [across, down] : base::ledge_directions) {
    symbols.try_emplace(std::string(rest.substr(0, character_size(rest))), Symbol{.ledge = Vec2(across, down)});
    rest.remove_prefix(character_size(rest));
  }
}

void add_marks(Reader& reader, const Node& marks, Symbols& symbols) {
  constexpr std::string_view wanted = R"(symbols with the names of places, such as { W = "well" })";
  for (const Node& mark : read_entries(reader, marks, "marks", wanted)) {
    if (mark.key.empty() || character_size(mark.key) != mark.key.size()) {
      reader.fail(mark.key_origin, "the mark is {}; expected one character", excerpt(mark.key));
    } else {
      symbols[mark.key].mark = read_name(reader, mark, "a mark's place") ? &mark : nullptr;
    }
  }
}

Symbols read_symbols(Reader& reader, const Node* given, const Node* marks) {
  AsciiLegend legend;
  const Node* terrain = nullptr;
  const Node* ledges = nullptr;
  if (given != nullptr) {
    Fields fields(reader, *given, "legend");
    fields.read("floor", legend.floor);
    fields.read("wall", legend.wall);
    fields.read("low_wall", legend.low_wall);
    ledges = fields.take({"ledges", "ledges"});
    if (ledges != nullptr) legend.ledges = read_text(reader, *ledges, "ledges").value_or("");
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
      const bool applies = is_given == (given != nullptr && given->find(key) != nullptr);
      for (; applies && !rest.empty(); rest.remove_prefix(character_size(rest))) {
        symbols[std::string(rest.substr(0, character_size(rest)))].tile = tile;
      }
      ++tile;
    }
  }
  if (terrain != nullptr) add_terrain_symbols(reader, *terrain, symbols);
  if (marks != nullptr) add_marks(reader, *marks, symbols);
  add_ledge_symbols(reader, ledges, legend.ledges, symbols);
  return symbols;
}

void add_marked_places(Reader& reader, const Symbols& symbols, Node& places) {
  for (const auto& [text, symbol] : symbols) {
    if (symbol.mark == nullptr) continue;
    const Origin& origin = symbol.mark->origin;
    Node& place = places.add(symbol.mark->text, Node::array(origin));
    if (symbol.marked.empty()) {
      reader.fail(symbol.mark->key_origin, "the mark {} is not on the map", excerpt(text));
      place.type = Node::Type::Broken;
      continue;
    }
    const Bounds extent = extent_of(symbol.marked);
    for (const Vec2 corner : {extent.low, extent.high})
      place.push(Node::of_text(fmt::format("{} {}", double{corner.x}, double{corner.y}), origin));
  }
}

}  // namespace

std::optional<TileMapDef> read_ascii_map(Reader& reader, const Node& art, const Node* legend, const Node* marks,
                                         Node& places) {
  Symbols symbols = read_symbols(reader, legend, marks);
  std::vector<std::string_view> rows = base::rows_of(art.text);
  // Blanks that an editor has left at the end of a row are not floor.
  for (std::string_view& row : rows) row = row.substr(0, row.find_last_not_of(" \t") + 1);
  if (rows.empty()) return reader.expected(art, "ascii", "text with a row of tiles on each line");
  std::size_t width = 0;
  for (const std::string_view row : rows) width = std::max(width, static_cast<std::size_t>(after({}, row).column));
  if (std::max(width, rows.size()) > limits::map_side) {
    return reader.problems.exceed(art.origin,
                                  fmt::format("the map is {} x {} tiles, too long on one side", width, rows.size()),
                                  limits::map_side);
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
        reader.fail(art.origin_in_text(static_cast<std::size_t>(text.data() - art.text.data())),
                    R"(the map has the symbol {}; expected "." (floor), "#" (wall), )"
                    R"("~" (low wall), or one that is listed in legend or marks)",
                    excerpt(text));
        symbol = symbols.try_emplace(std::string(text)).first;
      }
      def.blocked[y * width + x] = symbol->second.tile;
      if (symbol->second.terrain != nullptr) def.terrain[y * width + x] = symbol->second.terrain_number;
      if (const std::optional<Vec2>& way = symbol->second.ledge)
        def.one_way.push_back(ledge(static_cast<int>(x), static_cast<int>(y), *way, reader.tile_size));
      if (symbol->second.mark == nullptr) continue;
      const Polygon square = tile(static_cast<int>(x), static_cast<int>(y), reader.tile_size);
      symbol->second.marked.insert(symbol->second.marked.end(), square.begin(), square.end());
    }
  }
  add_marked_places(reader, symbols, places);
  return def;
}

}  // namespace npc::io
