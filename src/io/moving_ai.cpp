//   type octile
//   height 2
//   width 4
//   map
//   ..@.
//   ....
#include "io/moving_ai.hpp"

#include "io/files.hpp"
#include "io/text.hpp"

#include <npc/io/moving_ai.hpp>
#include <npc/limits.hpp>

#include <fmt/format.h>

#include <charconv>
#include <cstdint>
#include <optional>

namespace npc::io {
namespace {

/// Twice the largest map, which leaves ample room for line ends and blanks.
constexpr std::size_t most_bytes = std::size_t{2} * limits::map_side * limits::map_side;

/// The entry for `TileMapDef::blocked`.
std::optional<std::uint8_t> tile_for(char symbol) {
  switch (lower_case(symbol)) {
    case '.':
    case 'g':
    case 's':
      return std::uint8_t{0};
    case '@':
    case 'o':
    case 't':
      return std::uint8_t{1};
    case 'w':
      return std::uint8_t{2};
    default:
      return std::nullopt;
  }
}

class Parser {
 public:
  explicit Parser(std::string_view text) : lines_(text) {}

  /// Where `parse` stopped.
  [[nodiscard]] int line() const { return static_cast<int>(lines_.number()); }

  Result<TileMapDef> parse() {
    if (const Result<void> header = read_header(); !header) return header.error();
    for (int row = 0; row < def_.height; ++row) {
      if (const Result<void> tiles = read_row(row); !tiles) return tiles.error();
    }
    if (const std::optional<std::string_view> extra = lines_.next()) {
      return error(fmt::format("height is {}, but {} follows the last row", def_.height, excerpt(*extra)));
    }
    return std::move(def_);
  }

 private:
  static Error error(std::string complaint, ErrorCode code = ErrorCode::BadFile) {
    return {code, std::move(complaint)};
  }

  Result<void> read_header() {
    while (const std::optional<std::string_view> line = lines_.next()) {
      if (!is_keyword(*line, "map")) {
        if (Result<void> field = read_field(*line); !field) return field;
      } else if (def_.width == 0 || def_.height == 0) {
        return error(fmt::format(R"(no {} is given before "map")", def_.width == 0 ? "width" : "height"));
      } else {
        return {};
      }
    }
    return error(R"(the file ends before the line "map" that starts the tiles)");
  }

  Result<void> read_field(std::string_view line) {
    const std::string_view key = line.substr(0, line.find_first_of(" \t"));
    const std::string_view value = trimmed(line.substr(key.size()));
    if (is_keyword(key, "width")) return read_side("width", value, def_.width);
    if (is_keyword(key, "height")) return read_side("height", value, def_.height);
    if (!is_keyword(key, "type")) {
      return error(fmt::format(
          R"(found {}; a Moving AI map starts with "type octile", "height N", "width N" and "map")", excerpt(line)));
    }
    if (is_keyword(value, "octile") || is_keyword(value, "tile")) return {};
    return error(fmt::format("type is {}; it must be octile or tile", excerpt(value)));
  }

  static Result<void> read_side(std::string_view key, std::string_view value, int& side) {
    if (side != 0) return error(fmt::format("{} is given twice", key));
    const bool is_positive = value.find_first_not_of("0123456789") == std::string_view::npos &&
                             value.find_first_not_of('0') != std::string_view::npos;
    if (!is_positive) return error(fmt::format("{} is {}; it must be a whole number from 1 up", key, excerpt(value)));
    if (std::from_chars(value.data(), value.data() + value.size(), side).ec != std::errc{} || side > limits::map_side) {
      return error(fmt::format("{} is {}; the limit is {} tiles", key, excerpt(value), limits::map_side),
                   ErrorCode::LimitExceeded);
    }
    return {};
  }

  Result<void> read_row(int row) {
    const std::optional<std::string_view> line = lines_.next();
    if (!line) return error(fmt::format("height is {}, but the file ends after {} of the rows", def_.height, row));
    const auto width = static_cast<std::size_t>(def_.width);
    for (std::size_t x = 0; x < line->size() && x < width; ++x) {
      const std::optional<std::uint8_t> tile = tile_for((*line)[x]);
      if (!tile) {
        return error(fmt::format("column {} is {}; a tile is one of . G S (floor), @ O T (wall) or W (water)",
                                 lines_.indent() + x + 1, excerpt(line->substr(x, 1))));
      }
      def_.blocked.push_back(*tile);
    }
    if (line->size() != width) return error(fmt::format("width is {}, but this row has {}", width, line->size()));
    return {};
  }

  Lines lines_;
  TileMapDef def_;
};

}  // namespace

std::optional<TileMapDef> read_moving_ai_text(std::string_view bytes, const Origin& file, Problems& problems) {
  const std::string text = as_utf8(bytes);
  Parser parser(text);
  Result<TileMapDef> tiles = parser.parse();
  if (tiles) return std::move(*tiles);
  if (text.empty()) {
    problems.error(file, "the file is empty");
  } else {
    problems.error(file.at(parser.line(), 0), tiles.error().message, tiles.error().code);
  }
  return std::nullopt;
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
  const Result<std::string> text = read_file(path, most_bytes);
  if (!text) return text.error();
  return parse_moving_ai(*text, name_of(path));
}

}  // namespace npc::io
