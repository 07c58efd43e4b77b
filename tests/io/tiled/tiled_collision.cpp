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
    <tile id="7" type="blocker"/></tileset>)";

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
  CHECK(wall_area(with_tiles(one_tile(R"(name="Walls")"), {.collision = {"walls"}})) == 1);
  CHECK(wall_area(with_tiles(one_tile("", 7), {.collision = {"Solid"}})) == 1);
  CHECK(wall_area(with_tiles(one_tile("", 7), {.collision = {"rock"}})) == 1);
  CHECK(wall_area(with_tiles(R"(<objectgroup><object name="wall" width="16" height="16"/></objectgroup>)",
                             {.collision = {"wall"}})) == 1);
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

TEST_CASE("One-way tiles load as floor, with a warning") {
  const io::MapFile file = with_tiles(one_tile("", 6));
  CHECK(wall_area(file) == 0);
  check_holds(remarks_of(file),
              R"(warning: one-way tiles are not supported, so "ge_collide_down" has no effect on 1 tile)");
}
