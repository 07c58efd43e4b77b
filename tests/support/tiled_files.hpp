// Tiled files held in memory, and questions to ask of the maps that they make.
#pragma once

#include "support/catch.hpp"

#include <npc/io/map_file.hpp>

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <string>
#include <string_view>

namespace npc::test {

using Files = std::map<std::string, std::string>;

inline io::FileReader reader_of(Files files) {
  return [files = std::move(files)](const std::string& path) -> Result<std::string> {
    const auto found = files.find(path);
    if (found == files.end()) return Error{ErrorCode::BadFile, "there is no such file"};
    return found->second;
  };
}

/// The map is maps/level.tmx, whichever format it is in.
inline Result<io::MapFile> try_tiled(const std::string& map, Files others = {}, io::MapOptions options = {}) {
  others["maps/level.tmx"] = map;
  options.read_file = reader_of(std::move(others));
  return io::load_map("maps/level.tmx", options);
}

inline io::MapFile load_tiled(const std::string& map, Files others = {}, io::MapOptions options = {}) {
  Result<io::MapFile> file = try_tiled(map, std::move(others), std::move(options));
  if (!file) FAIL(file.error().message);
  return *file;
}

/// A map of 4 x 3 tiles of 16 pixels. Its body starts on line 2.
inline std::string tmx(std::string_view body, std::string_view more = R"(orientation="orthogonal")") {
  return fmt::format(R"(<map width="4" height="3" tilewidth="16" tileheight="16" {}>{}{}</map>)", more, '\n', body);
}

inline std::string tmj(std::string_view layers, std::string_view tilesets = "") {
  return fmt::format(R"({{"width":4,"height":3,"tilewidth":16,"tileheight":16,{}"layers":[{}],"tilesets":[{}]}})", '\n',
                     layers, tilesets);
}

/// A layer for `tmx`, with one tile in cell (1, 1).
inline std::string one_tile(std::string_view attributes, unsigned gid = 1) {
  return fmt::format(R"(<layer {}><data encoding="csv">0,0,0,0, 0,{},0,0, 0,0,0,0</data></layer>)", attributes, gid);
}

inline std::string collision_objects(std::string_view objects) {
  return fmt::format(R"(<objectgroup name="Collision">{}</objectgroup>)", objects);
}

inline bool is_floor(const Map& map, double x, double y) {
  const Vec3 nearest = map.nearest_point({x, y}).value();
  return std::hypot(nearest.x - x, nearest.y - y) < 1e-3;
}

/// The middles of the cells of a 4 x 3 map, as rows of . and # with a space between.
inline std::string cells_of(const io::MapFile& file) {
  std::string art;
  for (int y = 0; y < 3; ++y) {
    for (int x = 0; x < 4; ++x) art += is_floor(file.map, x + 0.5, y + 0.5) ? '.' : '#';
    if (y < 2) art += ' ';
  }
  return art;
}

inline double wall_area(const io::MapFile& file) { return 12 - file.map.walkable_area(); }

inline std::string remarks_of(const io::MapFile& file) {
  std::string text;
  for (const io::Problem& problem : file.problems) text += io::to_string(problem) + "\n";
  return text;
}

inline void check_holds(const std::string& text, std::string_view part) {
  INFO(text << "\nshould hold: " << part);
  CHECK(text.find(part) != std::string::npos);
}

}  // namespace npc::test
