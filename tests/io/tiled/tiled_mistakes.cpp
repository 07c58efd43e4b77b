#include "support/tiled_files.hpp"

using namespace npc;
using namespace npc::test;

namespace {

std::string refusal(const std::string& map, const Files& files = {}, ErrorCode code = ErrorCode::BadFile,
                    const io::MapOptions& options = {}) {
  const Result<io::MapFile> file = try_tiled(map, files, options);
  REQUIRE_FALSE(file);
  INFO(file.error().message);
  CHECK(file.error().code == code);
  return file.error().message;
}

std::string past_limit(const std::string& map, const Files& files = {}) {
  return refusal(map, files, ErrorCode::LimitExceeded);
}

std::string with_data(std::string_view attributes, std::string_view text) {
  return tmx(fmt::format("<layer><data {}>{}</data></layer>", attributes, text));
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

}  // namespace

TEST_CASE("Other orientations are refused by name") {
  for (const std::string name : {"staggered", "hexagonal", "oblique"}) {
    check_holds(refusal(tmx("", "orientation='" + name + "'")), "the orientation is \"" + name + "\"");
  }
}

TEST_CASE("Mistakes in a Tiled map are reported together, each with its line and column") {
  const std::string xml =
      refusal(tmx("<objectgroup>\r\n <object name='\xC3\xA9' x='1,5'/>\n"
                  " <object><polygon points='0,0 1;2'/></object></objectgroup>\n"
                  "<layer><data encoding='csv'>1,2</data></layer>"));
  check_holds(xml, R"(maps/level.tmx:3:19: error: x is "1,5"; expected a number)");
  check_holds(xml, R"(maps/level.tmx:4:19: error: point 2 is "1;2")");
  check_holds(xml, "maps/level.tmx:5:8: error: there are 2 cells; width and height call for 12");
  check_holds(refusal(tmj("{\"type\":\"objectgroup\",\"objects\":[{\n  \"gid\": \"rock\"}]}")),
              R"(:3:3: error: gid is "rock")");
  check_holds(refusal("<map width='4'/>"), R"(this map has no "tilewidth")");
}

TEST_CASE("A file that is broken, or is not a map, is named for what it is") {
  check_holds(refusal("<map>\n<layer></map>"), ":2:10: error: this is not sound XML");
  check_holds(refusal("<map><layer>"), "cut short");
  check_holds(refusal("{\"width\":\n 4,}"), ":2:4: error: this is not sound JSON");
  check_holds(refusal("{\"width\":1e999}"), "not sound JSON");
  check_holds(refusal("<tileset/>"), R"(holds a "tileset"; expected a Tiled map)");
  check_holds(refusal("{}"), "some other JSON");
  check_holds(refusal(tmx("<layer name='caf\xE9'/>")), ":2:17: error: this is not UTF-8 text");
}

TEST_CASE("Broken cells are refused with their cause") {
  check_holds(refusal(with_data("encoding='hex'", "00")), "expected csv or base64");
  check_holds(refusal(with_data("encoding='csv'", "1,x")), R"(cell 2 is "x")");
  check_holds(refusal(with_data("encoding='csv'", "4294967296")), "expected a tile's number");
  check_holds(refusal(with_data("encoding='base64'", "AA?A")), "not base64");
  check_holds(refusal(with_data("encoding='base64'", "AAAA")), "3 bytes; expected 48");
  check_holds(refusal(with_data("encoding='base64' compression='lzma'", "AAAA")), "expected zlib, gzip, zstd or none");
  const std::map<std::string, std::string> bombs{
      {"zlib", "eNrtwTEBAAAAwqD1T20ND6AAAAAAAAAAAAAAAAAAAAAAAAAAeDBOIAAB"},
      {"zstd",
       "KLUv/QBYVAAAEAAAAQD7/znAAgIAEAACABAAAgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAAIAEAACABAAAwAQAA=="}};
  for (const auto& [compression, bomb] : bombs) {
    const std::string attributes = "encoding='base64' compression='" + compression + "'";
    check_holds(refusal(with_data(attributes, bomb)), "more cells than the 12");
    check_holds(refusal(with_data(attributes, bomb.substr(0, 8))), "cut short");
    check_holds(refusal(with_data(attributes, "AAAAAAAAAAAA")), "cannot unpack");
  }
}

TEST_CASE("A missing tileset is an error only if its tiles are used") {
  const std::string tilesets =
      "<tileset firstgid='1' source=':/automap-tiles.tsx'/><tileset firstgid='9' source='gone.tsx'/>";
  check_holds(refusal(tmx(tilesets + one_tile("", 9))), "cannot load the tileset: maps/gone.tsx");
  check_holds(remarks_of(load_tiled(tmx(tilesets + one_tile("", 8)))),
              "warning: cannot load the tileset: maps/gone.tsx");
  check_holds(refusal(tmx(collision_objects("<object template='gone.tx'/>"))),
              "cannot load the template: maps/gone.tx");
}

TEST_CASE("Files that refer to each other in a cycle, or in too long a chain, are refused") {
  const std::string map = tmx(collision_objects("<object template='0.tx'/>"));
  check_holds(refusal(map, {{"maps/0.tx", "<template><tileset source='a.tsx'/><object/></template>"},
                            {"maps/a.tsx",
                             "<tileset><tile id='0'><objectgroup><object template='../maps/0.tx'/>"
                             "</objectgroup></tile></tileset>"}}),
              "cycle");
  Files chain;
  for (int i = 0; i < 20; ++i)
    chain[fmt::format("maps/{}.tx", i)] = fmt::format("<template><object template='{}.tx'/></template>", i + 1);
  check_holds(past_limit(map, chain), "8 in a chain");
}

TEST_CASE("A Tiled map past a limit is refused") {
  check_holds(past_limit("<map width='4097' height='1' tilewidth='1' tileheight='1'/>"), "from 1 to 4096");
  check_holds(past_limit(tmx(repeated("<layer width='4096' height='4096'><data/></layer>", 5))), "too many cells");
  check_holds(past_limit(tmx(repeated("<group>", 200) + repeated("</group>", 200))), "nested too deeply");
  check_holds(past_limit("{\"a\":" + repeated("[", 200)), "nested too deeply");
  check_holds(past_limit(tmx(std::string(4'000'000, '='))), "too many elements");
  check_holds(past_limit(tmx("<layer name='" + std::string(1001, 'a') + "'/>")), "too long");
  check_holds(
      past_limit(tmx(collision_objects("<object type='item'><properties>" +
                                       repeated("<property name='a' value='1'/>", 201) + "</properties></object>"))),
      "too many properties");
  const auto infinite = [](int first, int second) {
    return tmx(
        fmt::format("<layer><data><chunk x='{}' width='1' height='1'>1</chunk><chunk x='{}' width='1' height='1'>1"
                    "</chunk></data></layer>",
                    first, second),
        "infinite='1'");
  };
  check_holds(past_limit(infinite(0, 5000)), "spreads over 5001 x 1 tiles");
  check_holds(past_limit(infinite(-20000, -20001)), "20001 tiles from the origin");
}

TEST_CASE("A small file cannot ask for millions of corners by repeating a template") {
  const Files files{
      {"maps/a.tx", "<template><object><polyline points='" + repeated("0,0 ", 5000) + "'/></object></template>"}};
  check_holds(past_limit(tmx(collision_objects(repeated("<object template='a.tx'/>", 101))), files),
              "too many corners");
}

TEST_CASE("Options that make no sense are refused") {
  check_holds(refusal(tmx(""), {}, ErrorCode::InvalidArgument, {.tile_size = std::nanf("")}), "tile_size is nan");
  check_holds(refusal(tmx(""), {}, ErrorCode::InvalidArgument, {.objects = {{"orc", "agnet"}}}),
              R"(makes "orc" a "agnet"; expected agent)");
}
