#include "support/tiled_files.hpp"

using namespace npc;
using namespace npc::test;

namespace {

constexpr std::string_view diagonal = "#... .#.. ...#";

std::string as_utf16(std::string_view ascii, bool big_endian) {
  std::string wide = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char letter : ascii) wide += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
  return wide;
}

}  // namespace

TEST_CASE("Every encoding of a Tiled layer gives the same cells, in XML and JSON") {
  // These hold 1,0,0,0, 0,2,0,0, 0,0,0,1, with a flip on the 2 and the hexagonal flag on the last.
  const std::map<std::string, std::string> packed{
      {"", "AQAAAAAAAAAAAAAAAAAAAAAAAAACAACAAAAAAAAAAAAAAAAAAAAAAAAAAAABAAAQ"},
      {"zlib", "eJxjZMAETAwMDViEGRgZGAQADSwAlQ=="},
      {"gzip", "H4sIAAAAAAACA2NkwARMDAwNWIQZGBkYBADB43PEMAAAAA=="},
      {"zstd", "KLUv/QBYnQAAWAEAAgAAgAABAAAQAgAg0R7AAg=="}};
  for (const auto& [compression, text] : packed) {
    CAPTURE(compression);
    const std::string xml = fmt::format(R"(<layer name="Collision"><data encoding="base64" compression="{}">
        {} </data></layer>)",
                                        compression, text);
    CHECK(cells_of(load_tiled(tmx(xml))) == diagonal);
    const std::string json =
        fmt::format(R"({{"type":"tilelayer","name":"Collision","encoding":"base64","compression":"{}","data":"{}"}})",
                    compression, text);
    CHECK(cells_of(load_tiled(tmj(json))) == diagonal);
  }
  CHECK(cells_of(load_tiled(tmx(R"(<layer name="Collision"><data encoding="csv">
      1,0,0,0,
      0,2147483650,0,0,
      0,0,0,268435457</data></layer>)"))) == diagonal);
  CHECK(cells_of(load_tiled(tmx(R"(<layer name="Collision"><data><tile gid="1"/><tile/><tile/><tile/><tile/>
      <tile gid="2"/><tile gid="0"/><tile/><tile/><tile/><tile/><tile gid="1"/></data></layer>)"))) == diagonal);
  CHECK(cells_of(load_tiled(
            tmj(R"({"type":"tilelayer","name":"Collision","data":[1,0,0,0,0,-2147483646,0,0,0,0,2147483648,1.0]})"))) ==
        diagonal);
}

TEST_CASE("An infinite map is the rectangle round its tiles, which keep their coordinates") {
  const std::string xml = tmx(R"(<layer name="Ground"><data encoding="csv">
      <chunk x="-4" y="-2" width="4" height="2">0,1,1,1, 0,1,1,1</chunk>
      <chunk x="0" y="0" width="2" height="2">1,0, 0,0</chunk></data></layer>
      <layer name="Collision"><data encoding="csv"><chunk x="-2" y="-2" width="1" height="1">1</chunk></data></layer>
      <layer name="Empty"><data encoding="csv"/></layer>)",
                              R"(infinite="1")");
  const std::string json = R"({"infinite":true,"tilewidth":16,"tileheight":16,"layers":[
      {"type":"tilelayer","name":"Ground","chunks":[{"x":-4,"y":-2,"width":4,"height":2,"data":[0,1,1,1,0,1,1,1]},
                                                    {"x":0,"y":0,"width":2,"height":2,"data":[1,0,0,0]}]},
      {"type":"tilelayer","name":"Collision","encoding":"base64",
       "chunks":[{"x":-2,"y":-2,"width":1,"height":1,"data":"AQAAAA=="}]},
      {"type":"tilelayer","name":"Empty","chunks":[]}]})";
  for (const std::string& text : {xml, json}) {
    const Map map = load_tiled(text).map;
    CHECK(map.bounds().low == Vec2(-3, -2));
    CHECK(map.bounds().high == Vec2(1, 1));
    CHECK(map.walkable_area() == 11);
    CHECK_FALSE(is_floor(map, -1.5, -1.5));
  }
}

TEST_CASE("Tilesets and templates are found beside the file that names them, in either format") {
  const Files files{
      {"art/d\xC3\xA9j\xC3\xA0 vu.tsj", R"({"type":"tileset","tilewidth":16,"tileheight":16,"tiles":[{"id":2,
          "objectgroup":{"objects":[{"x":0,"y":0,"width":8,"height":16}]}}]})"},
      {"maps/props/crate.tx",
       "<template><tileset firstgid='1' source='../../art/d\xC3\xA9j\xC3\xA0 vu.tsj'/>"
       "<object gid='3' width='16' height='16'/></template>"},
      {"maps/props/wall.tj", R"({"type":"template","object":{"type":"blocker","width":16,"height":4}})"}};
  const std::string tileset = "<tileset firstgid='10' source='..\\art\\d\xC3\xA9j\xC3\xA0 vu.tsj'/>";
  CHECK(wall_area(load_tiled(tmx(tileset + one_tile("", 12)), files)) == 0.5);
  CHECK(wall_area(load_tiled(tmx(tileset + one_tile("", 3)), files)) == 0);
  CHECK(wall_area(load_tiled(tmx(R"(<objectgroup><object template="props/crate.tx" y="16"/></objectgroup>)"), files)) ==
        0.5);
  CHECK(wall_area(load_tiled(tmj(R"({"type":"objectgroup","objects":[{"template":"props/wall.tj"},
      {"template":"props/wall.tj","y":16,"height":16}]})"),
                             files)) == 1.25);
}

TEST_CASE("JSON from before Tiled 1.2 keeps its tiles' properties and shapes") {
  const io::MapFile file = load_tiled(tmj(R"({"type":"tilelayer","data":[1,0,0,0,0,2,0,0,0,0,0,3]})", R"({"firstgid":1,
      "tileproperties":{"0":{"collides":true},"2":{"collides":"true"}},
      "tiles":{"1":{"objectgroup":{"objects":[{"x":0,"y":0,"width":16,"height":16}]}}}})"));
  CHECK(cells_of(file) == diagonal);
}

TEST_CASE("Tiled files load however they were saved") {
  const std::string xml = tmx(one_tile(R"(name="Collision")"));
  const std::string json = tmj(R"({"type":"tilelayer","name":"Collision","data":[0,0,0,0,0,1,0,0,0,0,0,0]})");
  for (const std::string& text : {xml, json}) {
    for (const std::string& saved :
         {"\xEF\xBB\xBF" + text, "\r\n" + text + "\r\n", as_utf16(text, false), as_utf16(text, true)}) {
      CHECK(cells_of(load_tiled(saved)) == ".... .#.. ....");
    }
  }
  CHECK(wall_area(load_tiled(R"(<Map Orientation="Orthogonal" width="4.0" height="3" tilewidth="16.0" tileheight="16">
      <layer name=" COLLISION "><data encoding="Base64" compression="ZLib">eJxjZMAETAwMDViEGRgZGAQADSwAlQ==</data></layer></Map>)")) ==
        3);
}

TEST_CASE("The options scale a Tiled map and choose its axes") {
  for (const std::string& walls :
       {one_tile(R"(name="Collision")"), collision_objects(R"(<object x="16" y="16" width="16" height="16"/>)")}) {
    const Map map = load_tiled(tmx(walls), {}, {.tile_size = 2, .up = Up::Y, .elevation = 5}).map;
    CHECK(map.walkable_area() == 44);
    const Vec3 nearest = map.nearest_point({3, 2.5}).value();
    CHECK(nearest.y == 5);
    CHECK(nearest.z == Approx(2).margin(0.01));
  }
}
