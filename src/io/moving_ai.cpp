//   type octile
//   height 2
//   width 4
//   map
//   ..@.
//   ....
#include "base/read_file.hpp"
#include "io/files.hpp"
#include "io/scene/level.hpp"
#include "io/text.hpp"

#include <npc/io/moving_ai.hpp>
#include <npc/limits.hpp>

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cstdint>

namespace npc::io {
namespace {

/// Twice the largest map, which leaves ample room for line ends and blanks.
constexpr std::size_t most_bytes = std::size_t{2} * limits::map_side * limits::map_side;

/// The entry for `TileMapDef::blocked`.
std::optional<std::uint8_t> tile_for(char symbol) {
  constexpr std::array<std::string_view, 3> floor_wall_water{".gs", "@ot", "w"};
  for (std::size_t i = 0; i < floor_wall_water.size(); ++i) {
    if (floor_wall_water[i].find(lower_case(symbol)) != std::string_view::npos) return static_cast<std::uint8_t>(i);
  }
  return std::nullopt;
}

/// Each of its calls gives false once it has reported an error.
struct Parser {
  Lines lines;
  const Origin& file;
  Problems& problems;
  TileMapDef def{};

  bool parse() {
    if (!read_header()) return false;
    for (int row = 0; row < def.height; ++row) {
      if (!read_row(row)) return false;
    }
    const std::optional<std::string_view> extra = lines.next();
    return !extra || fail(fmt::format("height is {}, but {} follows the last row", def.height, excerpt(*extra)));
  }

  bool fail(std::string complaint, ErrorCode code = ErrorCode::BadFile) {
    problems.error(file.at(static_cast<int>(lines.number()), 0), std::move(complaint), code);
    return false;
  }

  bool read_header() {
    std::optional<std::string_view> line;
    while ((line = lines.next()) && !is_keyword(*line, "map")) {
      if (!read_field(*line)) return false;
    }
    if (!line) return fail(R"(the file ends before the line "map" that starts the tiles)");
    if (def.width != 0 && def.height != 0) return true;
    return fail(fmt::format(R"(no {} is given before "map")", def.width == 0 ? "width" : "height"));
  }

  bool read_field(std::string_view line) {
    const std::string_view key = line.substr(0, line.find_first_of(" \t"));
    const std::string_view value = trimmed(line.substr(key.size()));
    if (is_keyword(key, "width")) return read_side("width", value, def.width);
    if (is_keyword(key, "height")) return read_side("height", value, def.height);
    if (!is_keyword(key, "type")) {
      return fail(fmt::format(R"(found {}; a Moving AI map starts with "type octile", "height N", "width N" and "map")",
                              excerpt(line)));
    }
    if (is_keyword(value, "octile") || is_keyword(value, "tile")) return true;
    return fail(fmt::format("type is {}; it must be octile or tile", excerpt(value)));
  }

  bool read_side(std::string_view key, std::string_view value, int& side) {
    if (side != 0) return fail(fmt::format("{} is given twice", key));
    const bool is_positive = value.find_first_not_of("0123456789") == std::string_view::npos &&
                             value.find_first_not_of('0') != std::string_view::npos;
    if (!is_positive) return fail(fmt::format("{} is {}; it must be a whole number from 1 up", key, excerpt(value)));
    if (std::from_chars(value.data(), value.data() + value.size(), side).ec != std::errc{} || side > limits::map_side) {
      return fail(fmt::format("{} is {}; the limit is {} tiles", key, excerpt(value), limits::map_side),
                  ErrorCode::LimitExceeded);
    }
    return true;
  }

  bool read_row(int row) {
    const std::optional<std::string_view> line = lines.next();
    if (!line) return fail(fmt::format("height is {}, but the file ends after {} of the rows", def.height, row));
    const auto width = static_cast<std::size_t>(def.width);
    for (std::size_t x = 0; x < line->size() && x < width; ++x) {
      const std::optional<std::uint8_t> tile = tile_for((*line)[x]);
      if (!tile) {
        return fail(fmt::format("column {} is {}; a tile is one of . G S (floor), @ O T (wall) or W (water)",
                                lines.indent() + x + 1, excerpt(line->substr(x, 1))));
      }
      def.blocked.push_back(*tile);
    }
    return line->size() == width || fail(fmt::format("width is {}, but this row has {}", width, line->size()));
  }
};

}  // namespace

std::optional<TileMapDef> read_moving_ai_text(std::string_view bytes, const Origin& file, Problems& problems) {
  const std::optional<std::string> text = text_of_file(bytes, file, problems);
  if (!text) return std::nullopt;
  if (text->empty()) return problems.error(file, "the file is empty");
  Parser parser{Lines(*text), file, problems};
  return parser.parse() ? std::optional(std::move(parser.def)) : std::nullopt;
}

Result<TileMapDef> parse_moving_ai(std::string_view text, std::string_view name) {
  Problems problems;
  if (std::optional<TileMapDef> tiles = read_moving_ai_text(text, Origin::of_file(name), problems))
    return std::move(*tiles);
  const Problem fault = problems.list().front();
  const std::string line = fault.line > 0 ? fmt::format(":{}", fault.line) : "";
  return Error{problems.as_error().code, fmt::format("{}{}: {}", name, line, fault.message)};
}

Result<TileMapDef> read_moving_ai(const std::filesystem::path& path) {
  const Result<std::string> text = base::read_file(path, most_bytes);
  if (!text) return text.error();
  return parse_moving_ai(*text, base::name_of(path));
}

}  // namespace npc::io
