#include "support/scene_text.hpp"

using namespace npc;
using namespace npc::test;

namespace {

/// A wall down column 2, with a door in its middle row.
io::SceneOptions with_yard(std::string_view guards_properties) {
  const std::string map = tmx(fmt::format(R"(<tileset firstgid="1" name="stone" tilewidth="16" tileheight="16"/>
<layer name="Collision"><data encoding="csv">0,0,1,0, 0,0,0,0, 0,0,1,0</data></layer>
<objectgroup>
<object id="1" name="gate" class="door" x="38" y="16" width="4" height="16"/>
<object id="2" name="beat" class="route" x="8" y="24"><polyline points="0,0 48,0"/></object>
<object id="3" name="porch" class="zone" x="48" y="0" width="16" height="48"/>
<object id="4" name="key" class="item" x="24" y="40"><point/></object>
<object id="8" name="stool" class="spot" x="56" y="40"><point/><properties>
<property name="activity" value="sit"/><property name="legs" type="int" value="3"/></properties></object>
<object id="5" name="well" class="place" x="8" y="40"><point/></object>
<object id="6" name="Rex" class="dog" x="24" y="8"><point/></object>
<object id="7" name="Ann" class="agent" x="8" y="8"><point/><properties>
{}</properties></object>
</objectgroup>)",
                                          guards_properties));
  return {.read_file = reader_of({{"yard.tmx", map}})};
}

}  // namespace

TEST_CASE("A Tiled map's objects become agents, routes, doors, zones, items, spots and facts") {
  const io::SceneOptions options = with_yard(R"(<property name="order" value="take key, patrol beat"/>
    <property name="walk_speed" type="float" value="2"/><property name="sprite" value="ann.png"/>)");
  io::Scene scene = io::Scene::load("yard.tmx", options).value();
  World& world = scene.world();
  CHECK(world.agents().size() == 1);
  CHECK(definition_of(scene, "Ann").walk_speed == 2);
  CHECK(definition_of(scene, "Ann").facts == std::vector<Fact>{{"sprite", "ann.png"}});
  CHECK(world.spots().at(0).definition.activity == "sit");
  CHECK(world.fact("stool.legs").value() == Value(3));
  std::string story;
  world.on<ItemTaken>([&](const ItemTaken& event) { story += event.kind + " "; });
  world.on<DoorOpened>([&](const DoorOpened& event) { story += scene.name_of(event.door) + " "; });
  world.on<ZoneEntered>([&](const ZoneEntered& event) { story += event.name + " "; });
  world.run_for(10);
  check_holds(story, "key gate porch porch");
}

TEST_CASE("A scene and its Tiled map may name each other's things") {
  const io::Scene scene = scene_from(R"(
map = { file = "yard.tmx", tile_size = 2 }
kinds.dog = { radius = 0.2, order = "follow Ann" }
routines.rest = "go to well"
)",
                                     with_yard(R"(<property name="order" value="rest"/>)"));
  CHECK(stands_near(scene, "Rex", 3, 1));
  CHECK((order_of(scene, "Rex") == Order(Follow{scene.agent("Ann").value()})));
  CHECK((order_of(scene, "Ann") == Order(Routine{{GoTo{{1, 5}}}})));
}

TEST_CASE("A scene lays terrain over a Tiled map of tiles or of shapes") {
  for (const std::string& walls :
       {one_tile(R"(name="Collision")"), collision_objects(R"(<object x="20" y="20" width="5" height="5"/>)")}) {
    const std::string map = tmx(R"(<tileset firstgid="1" name="stone" tilewidth="16" tileheight="16"/>)" + walls);
    const io::Scene scene = scene_from("map = { file = 'm.tmx', terrain = [{ kind = 'mud', tile = [3, 0] }] }",
                                       {.read_file = reader_of({{"m.tmx", map}})});
    CHECK(scene.world().map().terrain_at({3.5, 0.5}).value() == "mud");
    CHECK(scene.world().map().terrain_at({2.5, 0.5}).value().empty());
  }
}

TEST_CASE("A mistake in an object's property is reported in the map file") {
  const std::string message =
      io::Scene::load("yard.tmx", with_yard(R"(<property name="order" value="patrol baet"/>)")).error().message;
  CHECK(message == R"(yard.tmx:14:1: error: no route is called "baet"; did you mean "beat"?)");
  const Result<io::Scene> scene = io::Scene::load("yard.tmx", with_yard(R"(<property name="walk_sped" value="2"/>)"));
  check_holds(lines_of(scene->problems()), R"(yard.tmx:14:1: warning: unknown key "walk_sped")");
}
