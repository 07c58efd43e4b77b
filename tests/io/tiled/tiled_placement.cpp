#include "support/tiled_files.hpp"

using namespace npc;
using namespace npc::test;

namespace {

/// One tile, whose shape is the 4 x 4 pixels at (4, 0), so that each of the eight flips puts it somewhere else.
std::string dotted_tileset(std::string_view attributes = R"(tilewidth="16" tileheight="16")",
                           std::string_view more = "") {
  return fmt::format(R"(<tileset firstgid="1" {}>{}<tile id="0"><objectgroup><object x="4" width="4" height="4"/>
      </objectgroup></tile></tileset>)",
                     attributes, more);
}

/// The only wall has this area, and covers this point.
void check_wall(const std::string& map, double x, double y, double area, const Files& files = {}) {
  INFO(map);
  const io::MapFile file = load_tiled(map, files);
  CHECK_FALSE(is_floor(file.map, x, y));
  CHECK(wall_area(file) == Approx(area).epsilon(0.005));
}

/// 4 x 3 diamonds of 32 x 16 pixels.
std::string isometric(std::string_view body) {
  return fmt::format(R"(<map orientation="isometric" width="4" height="3" tilewidth="32" tileheight="16">{}</map>)",
                     body);
}

}  // namespace

TEST_CASE("A tile's shapes flip with it: diagonally first, then across and down") {
  const std::map<unsigned, Vec2> pixel_for_flips{{0, {6, 2}}, {4, {10, 2}}, {2, {6, 14}}, {6, {10, 14}},
                                                 {1, {2, 6}}, {5, {14, 6}}, {3, {2, 10}}, {7, {14, 10}}};
  for (const auto& [flips, pixel] : pixel_for_flips) {
    check_wall(tmx(dotted_tileset() + one_tile("", flips << 29U | 1U)), 1 + pixel.x / 16, 1 + pixel.y / 16, 1.0 / 16);
  }
}

TEST_CASE("A large tile stands on its cell's bottom left corner, unless its tileset shifts or shrinks it") {
  const std::string tall = R"(tilewidth="16" tileheight="32")";
  check_wall(tmx(dotted_tileset(tall) + one_tile("")), 1.375, 0.125, 1.0 / 16);
  check_wall(tmx(dotted_tileset(tall) + one_tile("", 5U << 29U | 1U)), 2.875, 1.375, 1.0 / 16);
  check_wall(tmx(dotted_tileset(tall, R"(<tileoffset x="16" y="8"/>)") + one_tile("")), 2.375, 0.625, 1.0 / 16);
  const std::string shrunk = tall + R"( tilerendersize="grid")";
  check_wall(tmx(dotted_tileset(shrunk) + one_tile("")), 1.375, 1.06, 1.0 / 32);
  check_wall(tmx(dotted_tileset(shrunk + R"( fillmode="preserve-aspect-fit")") + one_tile("")), 1.44, 1.06, 1.0 / 64);
}

TEST_CASE("A tile in a collection of images has its own size") {
  check_wall(
      tmj(R"({"type":"tilelayer","data":[0,0,0,0,0,1,0,0,0,0,0,0]})", R"({"firstgid":1,"tilewidth":99,"tileheight":99,
      "tiles":[{"id":0,"imagewidth":16,"imageheight":24,"objectgroup":{"objects":[{"width":8,"height":8}]}}]})"),
      1.25, 0.75, 0.25);
}

TEST_CASE("The offsets of a layer and its groups add up") {
  const std::string groups = R"(<group offsetx="16"><group offsety="-16">{}</group></group>)";
  check_wall(tmx(fmt::format(fmt::runtime(groups), one_tile(R"(name="Collision" offsetx="16")"))), 3.5, 0.5, 1);
  check_wall(tmx(fmt::format(fmt::runtime(groups), one_tile(R"(name="Collision" offsety="-8")"))), 2.5, 0.25, 0.5);
  check_wall(tmx(fmt::format(fmt::runtime(groups), collision_objects(R"(<object y="16" width="8" height="8"/>)"))),
             1.25, 0.25, 0.25);
}

TEST_CASE("Objects turn clockwise about their position") {
  check_wall(tmx(collision_objects(R"(<object x="16" width="32" height="8" rotation="90"/>)")), 0.75, 1.75, 1);
  check_wall(
      tmx(collision_objects(R"(<object x="16" y="16" rotation="-45"><polygon points="0,0 16,0 16,16"/></object>)")),
      1.7, 0.7, 0.5);
  check_wall(tmx(collision_objects(R"(<object gid="1" x="16" y="16" width="32" height="16" rotation="90"/>)")), 1.5,
             2.5, 2);
}

TEST_CASE("Ellipses and capsules have their true area") {
  check_wall(tmx(collision_objects(R"(<object width="48" height="32"><ellipse/></object>)")), 2.9, 1, 4.712);
  check_wall(tmj(R"({"type":"objectgroup","name":"Collision","objects":[{"width":48,"height":16,"capsule":true}]})"),
             2.5, 0.05, 2.785);
}

TEST_CASE("A tile object's shapes are scaled, flipped and aligned with it") {
  const auto object = [](unsigned gid) {
    return fmt::format(R"(<objectgroup><object gid="{}" x="32" y="32" width="32" height="32"/></objectgroup>)", gid);
  };
  check_wall(tmx(dotted_tileset() + object(1)), 2.75, 0.25, 0.25);
  check_wall(tmx(dotted_tileset() + object(1U << 31U | 1U)), 3.25, 0.25, 0.25);
  check_wall(tmx(dotted_tileset(R"(tilewidth="16" tileheight="16" objectalignment="center")") + object(1)), 1.75, 1.25,
             0.25);
}

TEST_CASE("Walls that stray far outside a map are cut off at its edge") {
  check_wall(tmx(collision_objects(R"(<object x="-9000000" y="16" width="18000000" height="16"/>)")), 0.1, 1.5, 4);
}

TEST_CASE("A tile that is not square is still a square metre") {
  check_wall(R"(<map width="4" height="3" tilewidth="32" tileheight="8">)" +
                 collision_objects(R"(<object x="32" y="8" width="32" height="8"/>)") + "</map>",
             1.5, 1.5, 1);
}

TEST_CASE("An isometric map's ground is its grid, with offsets and images measured on the screen") {
  check_wall(isometric(one_tile(R"(name="Collision")")), 1.5, 1.5, 1);
  check_wall(isometric(collision_objects(R"(<object x="32" y="16" width="16" height="32"/>)")), 2.5, 2.5, 2);
  check_wall(isometric(one_tile(R"(name="Collision" offsetx="32")")), 2.5, 0.5, 1);
  check_wall(isometric(collision_objects(R"(<object gid="1" x="32" y="32" width="32" height="64"/>)")), 1.5, 1.5, 1);

  const auto tall_tile = [](std::string_view grid, std::string_view shape) {
    return isometric(fmt::format(R"(<tileset firstgid="1" tilewidth="32" tileheight="48">{}<tile id="0"><objectgroup>{}
        </objectgroup></tile></tileset>{})",
                                 grid, shape, one_tile("")));
  };
  check_wall(tall_tile("", R"(<object x="16" y="32"><polygon points="0,0 16,8 0,16"/></object>)"), 1.75, 1.25, 0.5);
  check_wall(tall_tile(R"(<grid orientation="isometric" width="32" height="16"/>)",
                       R"(<object x="8" width="8" height="16"/>)"),
             1.75, 1.9, 0.5);
}
