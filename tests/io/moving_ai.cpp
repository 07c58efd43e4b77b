#include "support/catch.hpp"
#include "support/scratch_file.hpp"

#include <npc/io/moving_ai.hpp>
#include <npc/limits.hpp>

#include <filesystem>
#include <string>

namespace {

using npc::ErrorCode;
using npc::io::parse_moving_ai;
using npc::io::read_moving_ai;
using npc::test::ScratchFile;

constexpr std::string_view every_tile = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";

void check_is_every_tile(const npc::Result<npc::TileMapDef>& tiles) {
  INFO((tiles ? "" : tiles.error().message));
  REQUIRE(tiles);
  CHECK(tiles->width == 4);
  CHECK(tiles->height == 2);
  CHECK(tiles->blocked == std::vector<std::uint8_t>{0, 0, 0, 1, 1, 1, 2, 0});
}

std::string complaint(std::string_view text, ErrorCode code = ErrorCode::BadFile) {
  const npc::Result<npc::TileMapDef> tiles = parse_moving_ai(text, "a.map");
  REQUIRE_FALSE(tiles);
  CHECK(tiles.error().code == code);
  return tiles.error().message;
}

}  // namespace

TEST_CASE("Moving AI symbols become floor, wall and low wall, row by row") {
  check_is_every_tile(parse_moving_ai(every_tile));
}

TEST_CASE("A Moving AI map reads the same however it was saved") {
  const std::string text = GENERATE("type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.GS@\r\nOTW.\r\n",
                                    "type octile\rheight 2\rwidth 4\rmap\r.GS@\rOTW.\r",
                                    "\xEF\xBB\xBFtype octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.",
                                    "TYPE Octile\nHeight 2\nWIDTH 4\nMap\n.gs@\notw.\n",
                                    "\n  type\toctile \n\nheight   02\n  width 4\t\nmap\n  .GS@  \n\n  OTW.\n\n\n",
                                    "width 4\nheight 2\nmap\n.GS@\nOTW.\n");
  CAPTURE(text);
  check_is_every_tile(parse_moving_ai(text));
}

TEST_CASE("A mistake in a Moving AI header is reported with its line") {
  CHECK(complaint("type hex\n") == R"(a.map:1: type is "hex"; it must be octile or tile)");
  CHECK(complaint("type octile\r\n\r\nheight -2\r\n") ==
        R"(a.map:3: height is "-2"; it must be a whole number from 1 up)");
  CHECK(complaint("width 0\n") == R"(a.map:1: width is "0"; it must be a whole number from 1 up)");
  CHECK(complaint("width\n") == R"(a.map:1: width is ""; it must be a whole number from 1 up)");
  CHECK(complaint("width 2.5\n") == R"(a.map:1: width is "2.5"; it must be a whole number from 1 up)");
  CHECK(complaint("width 2\nwidth 3\n") == "a.map:2: width is given twice");
  CHECK(complaint("width 2\nmap\n..\n") == R"(a.map:2: no height is given before "map")");
  CHECK(complaint("width 2\nheight 1\n") == R"(a.map:2: the file ends before the line "map" that starts the tiles)");
}

TEST_CASE("A mistake in a Moving AI row is reported with its line") {
  const std::string header = "type octile\nheight 2\nwidth 3\nmap\n";
  CHECK(complaint(header + "...\n..\n") == "a.map:6: width is 3, but this row has 2");
  CHECK(complaint(header + "....\n...\n") == "a.map:5: width is 3, but this row has 4");
  CHECK(complaint(header + "...\n") == "a.map:5: height is 2, but the file ends after 1 of the rows");
  CHECK(complaint(header + "...\n...\n@@@\n") == R"(a.map:7: height is 2, but "@@@" follows the last row)");
  CHECK(complaint(header + "...\n .#.\n").starts_with(R"(a.map:6: column 3 is "#"; a tile is one of)"));
}

TEST_CASE("A file that is no Moving AI map is named for what it is") {
  using namespace std::string_view_literals;
  CHECK(complaint("") == "a.map: the file is empty");
  CHECK(complaint("\xFF\xFEt\0y\0"sv).starts_with(R"(a.map:1: found "ty";)"));
  for (const std::string_view bytes : {"\0t\0y"sv, "\x89PNG\r\n"sv}) {
    CHECK(complaint(bytes) == "a.map:1: this is not UTF-8 text; save the file as UTF-8");
  }
  CHECK(complaint(std::string(100'000, 'x')).size() < 200);
}

TEST_CASE("Every truncation of a Moving AI map is refused") {
  for (std::size_t size = 0; size + 1 < every_tile.size(); ++size) {
    CAPTURE(size);
    CHECK(complaint(every_tile.substr(0, size)).starts_with("a.map:"));
  }
}

TEST_CASE("An oversize Moving AI map is refused from its header alone") {
  CHECK(complaint("height 4097\n", ErrorCode::LimitExceeded) ==
        R"(a.map:1: height is "4097"; the limit is 4096 tiles)");
  CHECK(complaint("width 99999999999999999999\n", ErrorCode::LimitExceeded).starts_with("a.map:1: width is"));
  CHECK(parse_moving_ai("width 4096\nheight 1\nmap\n" + std::string(4096, '.')).value().width == 4096);
}

TEST_CASE("A Moving AI map is read from a path with spaces and accents") {
  const ScratchFile file(u8"caf\u00E9 plan.map", every_tile);
  check_is_every_tile(read_moving_ai(file.path()));
}

TEST_CASE("An error in reading a map names the file") {
  const ScratchFile file("short.map", "width 2\nheight 1\nmap\n.\n");
  CHECK(read_moving_ai(file.path()).error().message.ends_with("short.map:4: width is 2, but this row has 1"));
  CHECK(read_moving_ai("no/such.map").error().message.starts_with("no/such.map: cannot read the file: "));
  CHECK(read_moving_ai(".").error().message.starts_with(".: cannot read the file: "));

  std::filesystem::resize_file(file.path(), 40'000'000);
  CHECK(read_moving_ai(file.path()).error().code == ErrorCode::LimitExceeded);
}
