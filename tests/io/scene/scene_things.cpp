#include "support/scene_text.hpp"
#include "support/scratch_file.hpp"

#include <algorithm>

using namespace npc;
using namespace npc::test;

namespace {

constexpr const char* yard_map = "type octile\nheight 2\nwidth 3\nmap\n..@\n...\n";

double area_of(std::string_view text) { return scene_from(text).world().map().walkable_area(); }

}  // namespace

TEST_CASE("A scene's map is ASCII, shapes or an open plane") {
  CHECK(area_of("map = { ascii = \"..#\\n.~.\", tile_size = 2 }") == 16);
  CHECK(area_of(R"(map = { ascii = "·█·X", legend = { floor = "·", wall = "█X" } })") == 2);
  CHECK(area_of("[map]\nfloors = [[[0, 0], [4, 4]]]\nwalls = [[[0, 0], [2, 0], [0, 2]]]\n"
                "low_walls = [{ tile = [3, 3] }]") == 13);
  const io::Scene plane = scene_from("steps_per_second = 30\nmap.up = \"y\"");
  CHECK(plane.world().map().is_open_plane());
  CHECK(plane.world().map().up() == Up::Y);
  CHECK(plane.world().steps_per_second() == 30);
}

TEST_CASE("A map file is found beside the scene, through the game's reader") {
  const Files files{{"levels/día 1.toml", R"(map = '..\maps\yard.map')"}, {"maps/yard.map", yard_map}};
  const io::SceneOptions options{.read_file = reader_of(files)};
  CHECK(io::Scene::load(u8"levels/día 1.toml", options).value().world().map().walkable_area() == 5);
  CHECK(io::Scene::load("maps/yard.map", options).value().world().map().walkable_area() == 5);
  CHECK(io::Scene::parse(R"(map = "maps/yard.map")", "<memory>", options).value().world().map().walkable_area() == 5);
  check_holds(refusal_of("\nmap = \"gone.map\"", options).message,
              "s.toml:2:7: error: gone.map: cannot read the file: there is no such file");
}

TEST_CASE("A scene loads from the disk") {
  const ScratchFile map(u8"cour é.map", yard_map);
  const ScratchFile scene(u8"scène 1.toml",
                          fmt::format("map = '../{}/cour é.map'", map.path().parent_path().filename().string()));
  CHECK(io::Scene::load(scene.path()).value().world().map().walkable_area() == 5);
  check_holds(io::Scene::load(scene.path().parent_path()).error().message, "cannot read the file");
}

TEST_CASE("An agent has its kind's keys, under its own") {
  const io::Scene scene = scene_from(R"(
[kinds.guard]
kind = "person"
run_speed = 5
tags = ["guard", "human"]
senses = { watches = "thief", sight_range = 7, field_of_view = "180 degrees", notice_seconds = 1, lose_seconds = 2 }
order = "wait 9"
[kinds.person]
radius = 0.3
walk_speed = 1
[[agents]]
name = "Ann"
kind = "guard"
position = [1, 2]
facing = "up"
walk_speed = 2
acceleration = "instant"
turn_rate = 3
moved_by_host = true
user_data = "18446744073709551615"
priority = -4
immovable = true
avoided = false
layers = 0b101
senses = { memory_seconds = 4, hearing = 0 }
inventory = { coin = 3 }
capacity = 5
opens_doors = false
)");
  const AgentDef ann = definition_of(scene, "Ann");
  CHECK((ann.position == Point(1, 2, 0) && ann.facing == Point(0, -1, 0)));
  CHECK((ann.radius == 0.3F && ann.walk_speed == 2 && ann.run_speed == 5));
  CHECK((ann.acceleration == instant && ann.turn_rate == 3));
  CHECK((ann.user_data == UINT64_MAX && ann.priority == -4 && ann.layers == 5 && ann.capacity == 5));
  CHECK((ann.moved_by_host && ann.immovable && !ann.avoided && !ann.opens_doors));
  CHECK(ann.tags == std::vector<std::string>{"guard", "human"});
  CHECK((ann.senses == Senses{{"thief"}, 7, 3.14159265F, 1, 2, 4, 0}));
  CHECK((ann.inventory == std::vector<Stack>{{"coin", 3}}));
  CHECK((order_of(scene, "Ann") == Order(Wait{9})));
}

TEST_CASE("A count fills its area, off the walls and apart, as the seed says") {
  constexpr std::string_view text = R"(
seed = 4
map = { floors = [[[0, 0], [20, 20]]], walls = [[[4, 4], [6, 6]]] }
agents = [{ name = "sheep", count = 30, area = [[0, 0], [10, 10]] }])";
  const io::Scene scene = scene_from(text);
  const std::vector<AgentId> flock = scene.agents("sheep").value();
  REQUIRE(flock.size() == 30);
  for (const AgentId id : flock) {
    const Vec3 at = scene.world().agent(id).value().position;
    CHECK(std::max(at.x, at.y) <= 10);
    CHECK(std::max(std::abs(at.x - 5), std::abs(at.y - 5)) > 1);
    CHECK(scene.world().agents_near(at, 0.69F).value().size() == 1);
  }
  CHECK(scene.agent("sheep 30").value() == flock.back());
  CHECK(scene.name_of(flock.front()) == "sheep 1");
  check_holds(scene.agent("sheep").error().message, R"(30 agents are called "sheep")");
  CHECK(scene_from(text, {.seed = 4}).world().state_hash() == scene.world().state_hash());
  CHECK(definition_of(scene_from(text, {.seed = 5}), "sheep 1").position != definition_of(scene, "sheep 1").position);
}

TEST_CASE("A count too large for its area loads with a warning") {
  const io::Scene scene = scene_from("agents = [{ count = 20, area = { tile = [0, 0] } }]");
  CHECK(scene.world().agents().size() == 20);
  check_holds(lines_of(scene.problems()), "s.toml:1:32: warning: there is room here for about");
}

TEST_CASE("Doors, zones, items and places are found by name") {
  io::Scene loaded = scene_from(R"(
[map]
ascii = '''
  W..#...
  ...D...
  ...#...'''
marks = { W = "well", D = "doorway" }
[[doors]]
name = "gate"
position = "doorway"
state = "locked"
key = "key"
user_data = 7
[[zones]]
name = "trap"
tile = [1, 2]
tag = "thief"
once = true
teleport_to = "well"
user_data = 8
[[items]]
name = "purse"
kind = "coin"
count = 9
position = [5, 1]
)");
  const World* address = &loaded.world();
  const io::Scene scene = std::move(loaded);
  const World& world = scene.world();
  CHECK(&world == address);

  const Door gate = world.door(scene.door("gate").value()).value();
  CHECK((gate.state == DoorState::Locked && gate.key == "key" && gate.user_data == 7));
  CHECK(std::abs(gate.to.y - gate.from.y) > 0.95F);
  const Zone trap = world.zones().at(0);
  CHECK(trap.id == scene.zone("trap").value());
  CHECK((trap.definition.area == tile(1, 2) && trap.definition.tag == "thief" && trap.definition.once));
  CHECK((trap.definition.teleport_to.get_if<Point>()->x == 0.5F && trap.definition.user_data == 8));
  const Item purse = world.item(scene.item("purse").value()).value();
  CHECK((purse.kind == "coin" && purse.count == 9 && purse.position == Vec3(5, 1, 0)));
  CHECK(scene.place("well").value() == Point(0.5, 0.5));
  CHECK(scene.name_of(gate.id) == "gate");
  CHECK(scene.name_of(Point(1, 1)).empty());

  CHECK(scene.door("gat").error().message == R"(Scene::door: no door is called "gat"; did you mean "gate"?)");
  check_holds(scene.agent("gate").error().message, "that is one of the doors");
}

TEST_CASE("The game's error handler hears of its own mistakes, and not of the file's") {
  int errors = 0;
  const io::SceneOptions options{.on_error = [&](const Error&) { ++errors; }};
  refusal_of("map.ascii = '.'\nagents = [{ position = [50, 50] }]", options);
  CHECK(errors == 0);
  scene_from("seed = 1", options).world().halt({});
  CHECK(errors == 1);
}
