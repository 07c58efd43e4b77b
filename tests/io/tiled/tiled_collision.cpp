#include "support/tiled_files.hpp"

#include <npc/pathfinder.hpp>

using namespace npc;
using namespace npc::test;

namespace {

constexpr std::string_view marked_tiles = R"(<tileset firstgid="1" tilewidth="16" tileheight="16">
    <tile id="1"><properties><property name="Collides" type="bool" value="true"/></properties></tile>
    <tile id="2"><properties><property name="ge_collide" type="bool" value="true"/></properties></tile>
    <tile id="3"><properties><property name="collides" type="bool" value="false"/></properties></tile>
    <tile id="4"><objectgroup><object width="8" height="8"/><object x="12" y="12"><point/></object></objectgroup></tile>
    <tile id="5"><properties><property name="ge_collide_down" type="bool" value="true"/></properties></tile>
    <tile id="6" class="rock"><properties><property name="solid" value="1"/></properties></tile>
    <tile id="7" type="blocker"/>
    <tile id="8"><properties><property name="One way" value="Left"/>
      <property name="ge_collide_up-left" type="bool" value="true"/></properties></tile>
    <tile id="9"><properties><property name="one_way" type="bool" value="true"/></properties></tile></tileset>)";

std::string with_property(std::string_view name, std::string_view value) {
  return fmt::format(R"(<properties><property name="{}" value="{}"/></properties>)", name, value);
}

/// A layer with a plain tile in cell (0, 0), and beside it one whose shape is a quarter of a cell.
std::string plain_and_shaped(std::string_view name, std::string_view properties = "") {
  return fmt::format(R"(<layer name="{}">{}<data encoding="csv">1,5,0,0, 0,0,0,0, 0,0,0,0</data></layer>)", name,
                     properties);
}

bool has_warning(const io::MapFile& file) { return remarks_of(file).find("warning") != std::string::npos; }

io::MapFile with_tiles(const std::string& layers, const io::MapOptions& options = {}) {
  return load_tiled(tmx(std::string(marked_tiles) + layers), {}, options);
}

}  // namespace

TEST_CASE("A layer is collision by its name or class, in any letter case, hidden or not") {
  for (const char* attributes : {R"(name="collision")", R"(name="COLLISIONS" visible="0")", R"(name="Collidable")",
                                 R"(name="Obstacle")", R"(name="x" class="Obstacles")", R"(name="Trees_Blocking")"}) {
    CAPTURE(attributes);
    CHECK(cells_of(with_tiles(one_tile(attributes))) == ".... .#.. ....");
    CHECK(wall_area(with_tiles(
              fmt::format(R"(<objectgroup {}><object width="8" height="16"/></objectgroup>)", attributes))) == 0.5);
  }
  for (const char* attributes : {R"(name="trees_nonblocking")", R"(name="no collision")", ""}) {
    CHECK(wall_area(with_tiles(one_tile(attributes))) == 0);
  }
  CHECK(wall_area(with_tiles(R"(<group name="Collision"><group>)" + one_tile("") + "</group></group>")) == 1);
}

TEST_CASE("An object is a wall by its class, its name or its tile's class") {
  const io::MapFile file = with_tiles(R"(<objectgroup name="Things">
      <object type="Collision" width="16" height="16"/><object class="blocker" x="32" width="16" height="16" visible="0"/>
      <object name="BLOCKER" y="32" width="16" height="16"/><object name="sign" x="16" y="16" width="16" height="16"/>
      <object gid="8" x="48" y="48"/><object gid="1" x="32" y="48"/></objectgroup>)");
  CHECK(cells_of(file) == "#.#. .... #..#");
  check_holds(remarks_of(file), R"(note: walls from 3 objects whose class or name is "blocker")");
}

TEST_CASE("A tile's property blocks its cell, and its shapes block only themselves, on any layer") {
  for (const auto& [gid, area] : std::map<unsigned, double>{{1, 0}, {2, 1}, {3, 1}, {4, 0}, {5, 0.25}, {7, 0}}) {
    CAPTURE(gid);
    CHECK(wall_area(with_tiles(one_tile(R"(name="Ground")", gid))) == area);
    CHECK(wall_area(with_tiles(fmt::format(R"(<objectgroup><object gid="{}" y="16"/></objectgroup>)", gid))) == area);
  }
  CHECK(wall_area(with_tiles(one_tile(R"(name="Collision")", 5))) == 0.25);
  CHECK(wall_area(with_tiles(collision_objects(R"(<object gid="5" y="16"/>)"))) == 0.25);
}

TEST_CASE("Polylines and flat rectangles are thin walls, and points and text are none") {
  for (const char* fence :
       {R"(<object x="32"><polyline points="0,0 0,20 8,20 8,48"/></object>)", R"(<object x="32" height="48"/>)"}) {
    const io::MapFile file = load_tiled(tmx(collision_objects(fence)));
    CHECK(wall_area(file) < 0.04);
    CHECK_FALSE(Pathfinder(file.map).find({0.5, 0.5}, {3.5, 0.5}, 0)->reaches_goal);
  }
  CHECK(wall_area(load_tiled(tmx(collision_objects(R"(<object x="8" y="8"><point/></object><object x="9" y="9"/>
      <object width="32" height="16"><text>Keep out</text></object>)")))) == 0);
}

TEST_CASE("The collision option names other layers, objects, properties and classes") {
  CHECK(wall_area(with_tiles(one_tile(R"(name="Trees")"), {.collision = {"trees"}})) == 1);
  CHECK(wall_area(with_tiles(one_tile("", 7), {.collision = {"Solid"}})) == 1);
  CHECK(wall_area(with_tiles(one_tile("", 7), {.collision = {"rock"}})) == 1);
  CHECK(wall_area(with_tiles(R"(<objectgroup><object name="rock" width="16" height="16"/></objectgroup>)",
                             {.collision = {"rock"}})) == 1);
  check_holds(remarks_of(with_tiles(one_tile(R"(name="Walls")"), {.collision = {"wals"}})),
              R"(warning: the collision option names "wals")");
}

TEST_CASE("The usual ways of marking collision can be switched off") {
  const std::string layers =
      one_tile(R"(name="Collision")") + one_tile("", 2) + one_tile("", 5) +
      R"(<objectgroup><object name="blocker" width="8" height="8"/><object gid="5" y="48"/></objectgroup>)";
  CHECK(wall_area(with_tiles(layers)) == 1.5);
  CHECK(wall_area(with_tiles(layers, {.usual_collision = false})) == 0);
}

TEST_CASE("The loader says which markings it used, and lists the layers if there were none") {
  const std::string found = remarks_of(with_tiles(one_tile(R"(name="Obstacles")") + one_tile("", 2) + one_tile("", 5)));
  check_holds(found, R"(note: walls from 1 tile on the layer "Obstacles")");
  check_holds(found, R"(note: walls from 1 tile marked "collides")");
  check_holds(found, "note: walls from the collision shapes of 1 tile");
  CHECK(found.find("warning") == std::string::npos);

  const std::string none = remarks_of(with_tiles(one_tile(R"(name="Ground")") + R"(<objectgroup name="Props"/>)"));
  check_holds(none, "warning: nothing is marked as collision");
  check_holds(none, R"("Ground", "Props")");
}

TEST_CASE("A tile's one-way properties close its sides, which turn with its flips") {
  const auto [gid, direction] = GENERATE(std::pair(6U, Vec2(0, 1)), std::pair(6U | 0x4000'0000U, Vec2(0, -1)),
                                         std::pair(6U | 0x2000'0000U, Vec2(1, 0)), std::pair(9U, Vec2(-1, 0)),
                                         std::pair(9U | 0x8000'0000U, Vec2(1, 0)));
  const io::MapFile file = with_tiles(one_tile("", gid));
  CHECK(wall_area(file) == 0);
  CHECK_FALSE(has_warning(file));
  const std::vector<OneWayEdge> edges = file.map.one_way_edges();
  REQUIRE(edges.size() == 1);
  CHECK(edges[0].direction == direction);
  CHECK((edges[0].from + edges[0].to) / 2.0F == 1.5F + direction / 2.0F);
}

TEST_CASE("A tile object has one-way sides too, and a map with shapes keeps its tiles") {
  const io::MapFile file = with_tiles(
      one_tile("", 5) + R"(<objectgroup><object gid="6" x="16" y="16" width="32" height="16"/></objectgroup>)");
  const std::vector<OneWayEdge> edges = file.map.one_way_edges();
  REQUIRE(edges.size() == 1);
  CHECK(edges[0].from + edges[0].to == Vec2(4, 2));
  CHECK(edges[0].direction == Vec2(0, 1));
  CHECK(file.map.tile_size() == 1);
}

TEST_CASE("A one-way property that names no side gets a warning") {
  const io::MapFile file = with_tiles(one_tile("", 10));
  CHECK(file.map.one_way_edges().empty());
  check_holds(remarks_of(file), R"(warning: "one_way" names no side, so it has no effect on 1 tile)");
}

TEST_CASE("A layer that is called a wall is one, if nothing but tiles' shapes marks collision") {
  for (const char* name : {"wall", "Walls", "SOLID", "solids", "Blocked", "border", "Borders", "Walls level 2",
                           "wall_1", "CollisionLayer", "Colliders"}) {
    CAPTURE(name);
    const io::MapFile file = with_tiles(plain_and_shaped(name));
    CHECK(wall_area(file) == 1.25);
    CHECK_FALSE(has_warning(file));
    CHECK(wall_area(with_tiles(one_tile(fmt::format(R"(class="{}")", name)))) == 1);
    CHECK(wall_area(with_tiles(fmt::format(R"(<group name="{}">{}</group>)", name, one_tile("")))) == 1);
    CHECK(wall_area(with_tiles(
              fmt::format(R"(<objectgroup name="{}"><object width="8" height="16"/></objectgroup>)", name))) == 0.5);
    CHECK(wall_area(with_tiles(plain_and_shaped(name), {.usual_collision = false})) == 0);
  }
  CHECK(wall_area(with_tiles(R"(<layer name="Collision"/>)" + one_tile(R"(name="Walls")"))) == 1);
  CHECK(wall_area(with_tiles(R"(<objectgroup><object class="Wall" width="8" height="16"/>
      <object name="border" width="64" height="48"/></objectgroup>)")) == 0.5);
}

TEST_CASE("What looks like a wall and is left as floor is named in a warning") {
  for (const std::string& firm : {one_tile(R"(name="Collision")"), one_tile("", 2)}) {
    const io::MapFile file = with_tiles(firm + plain_and_shaped("Walls"));
    CHECK(wall_area(file) == 1.25);
    check_holds(remarks_of(file), R"(warning: the layer "Walls" looks like walls, but has 1 tile left as floor)");
    check_holds(
        remarks_of(with_tiles(firm + R"(<objectgroup><object name="wall" width="8" height="8"/></objectgroup>)")),
        R"(warning: "wall" looks like a wall's mark, but has no effect on 1 object)");
  }
  for (const char* name : {"Wall shadows", "outerWalls", "Colision"}) {
    const io::MapFile file = with_tiles(plain_and_shaped(name));
    CHECK(wall_area(file) == 0.25);
    check_holds(remarks_of(file), fmt::format(R"(warning: the layer "{}" looks like walls)", name));
  }
  for (const char* name : {"Wallpaper", "no collision", "trees_nonblocking", "Collectable"}) {
    CAPTURE(name);
    CHECK_FALSE(has_warning(with_tiles(plain_and_shaped(name))));
  }
  CHECK_FALSE(has_warning(with_tiles(one_tile(R"(name="Walls")", 2))));
  check_holds(remarks_of(with_tiles(one_tile("", 7))),
              R"("solid" looks like a wall's mark, but has no effect on 1 tile)");
  check_holds(remarks_of(with_tiles(R"(<imagelayer name="Collision"/>)")), "makes no walls, since images are not read");
}

TEST_CASE("What is said not to be walkable or passable is a wall") {
  const std::string shut = with_property(GENERATE("walkable", "Passable"), "false");
  const std::string open = with_property("walkable", "true");
  CHECK(wall_area(with_tiles(plain_and_shaped("Houses", shut))) == 1.25);
  CHECK(wall_area(with_tiles(plain_and_shaped("Houses", open))) == 0.25);
  CHECK(wall_area(with_tiles(plain_and_shaped("Houses", shut), {.usual_collision = false})) == 0);

  const std::string tiles = R"(<tileset firstgid="1" tilewidth="16" tileheight="16"><tile id="0">)" + shut +
                            "</tile></tileset>" + one_tile("");
  CHECK(wall_area(load_tiled(tmx(tiles))) == 1);
  const std::string marked = tmx(tiles + collision_objects(R"(<object x="32" width="8" height="16"/>)"));
  check_holds(remarks_of(load_tiled(marked)), "looks like a wall's mark, but has no effect on 1 tile");
  CHECK(wall_area(load_tiled(marked, {}, {.collision = {"not walkable", "not passable"}})) == 1.5);
}

TEST_CASE("An object whose class is a misspelt collision gets a warning") {
  check_holds(remarks_of(with_tiles(R"(<objectgroup><object type="colision" width="8" height="8"/></objectgroup>)")),
              R"(warning: "colision" looks like a wall's mark)");
}

TEST_CASE("A tile that is called solid is a wall, if its game has no firmer mark for tiles") {
  for (const std::string& tile : {R"(<tile id="0">)" + with_property("isSolid", "true") + "</tile>",
                                  std::string(R"(<tile id="0" type="Wall"/>)")}) {
    CHECK(wall_area(load_tiled(tmx("<tileset>" + tile + "</tileset>" + one_tile("")))) == 1);
  }
}

TEST_CASE("A layer's own property says whether it is wall, in XML and JSON") {
  for (const char* name : {"solid", "Collides", "collision", "blocked", "is_wall"}) {
    CAPTURE(name);
    const std::string yes = with_property(name, "true");
    const std::string no = with_property(name, "false");
    CHECK(wall_area(with_tiles(one_tile("", 2) + plain_and_shaped("Houses", yes))) == 2.25);
    CHECK(wall_area(with_tiles(plain_and_shaped("Houses", no))) == 0.25);
    CHECK(wall_area(with_tiles("<group>" + yes + plain_and_shaped("Houses") + "</group>")) == 1.25);
    CHECK(wall_area(with_tiles("<group>" + yes + plain_and_shaped("Roofs", no) + "</group>")) == 0.25);
    CHECK(wall_area(with_tiles("<objectgroup>" + yes + R"(<object width="8" height="16"/></objectgroup>)")) == 0.5);
    CHECK(wall_area(load_tiled(tmj(fmt::format(R"({{"type":"tilelayer","data":[1,0,0,0,0,0,0,0,0,0,0,0],
        "properties":[{{"name":"{}","type":"bool","value":true}}]}})",
                                               name)))) == 1);
  }
  CHECK(wall_area(with_tiles(plain_and_shaped("", with_property("deep", "true")), {.collision = {"deep"}})) == 1.25);
}

TEST_CASE("An ignored layer makes no walls") {
  const std::string ground = plain_and_shaped("Ground");
  const io::MapOptions options{.objects = {{"overhead", "ignore"}}};
  CHECK(wall_area(with_tiles(ground + one_tile(R"(name="Overhead")", 5))) == 0.5);
  for (const std::string& above :
       {one_tile(R"(name="Overhead")", 5), one_tile(R"(class="Overhead")", 2),
        R"(<group name="Overhead">)" + one_tile(R"(name="Collision")") + "</group>",
        std::string(R"(<objectgroup name="Overhead"><object gid="2" y="48"/></objectgroup>)")}) {
    const io::MapFile file = with_tiles(ground + above, options);
    CHECK(wall_area(file) == 0.25);
    CHECK_FALSE(has_warning(file));
  }
  CHECK(wall_area(with_tiles(one_tile(R"(class="ignore")", 2))) == 0);
}

TEST_CASE("An object's collision property beats its template's, and that its tile's") {
  const auto area_of = [](int gid, const std::string& in_template, const std::string& own) {
    const Files files{{"maps/a.tx", fmt::format(R"(<template>{}<object gid="{}">{}</object></template>)", marked_tiles,
                                                gid, in_template)}};
    return wall_area(
        load_tiled(tmx(R"(<objectgroup><object template="a.tx" y="16">)" + own + "</object></objectgroup>"), files));
  };
  const std::string yes = with_property("collides", "true");
  CHECK(area_of(2, "", "") == 1);
  CHECK(area_of(4, yes, "") == 1);
  for (const std::string& no : {with_property("Collides", "false"), with_property("collides", "")}) {
    CHECK(area_of(2, "", no) == 0);
    CHECK(area_of(2, no, "") == 0);
    CHECK(area_of(1, yes, no) == 0);
    CHECK(area_of(2, no, yes) == 1);
  }
  CHECK(area_of(5, "", with_property("collides", "false")) == 0);
  CHECK(area_of(2, "", with_property("wall", "north")) == 1);
  CHECK(wall_area(with_tiles(R"(<objectgroup><object width="8" height="16">)" + yes + "</object></objectgroup>")) ==
        0.5);
}

TEST_CASE("Properties on a tile's group of shapes are the tile's, unless it has its own") {
  const std::string old = "<objectgroup>" + with_property("collides", "true") + "</objectgroup>";
  const auto area_of = [](const std::string& tile) {
    return wall_area(load_tiled(tmx(R"(<tileset><tile id="0">)" + tile + "</tile></tileset>" + one_tile(""))));
  };
  CHECK(area_of(old) == 1);
  CHECK(area_of(with_property("colour", "red") + old) == 1);
  CHECK(area_of(with_property("collides", "false") + old) == 0);
  CHECK(wall_area(load_tiled(tmj(R"({"type":"tilelayer","data":[1,0,0,0,0,0,0,0,0,0,0,0]})",
                                 R"({"tiles":{"0":{"objectgroup":{"properties":{"collides":true}}}}})"))) == 1);
}
