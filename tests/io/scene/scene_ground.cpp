#include "support/scene_text.hpp"

using namespace npc;
using namespace npc::test;

namespace {

/// The first letter of the terrain in the middle of each metre of a row.
std::string terrain_along(const io::Scene& scene, int y, int width) {
  std::string row;
  for (int x = 0; x < width; ++x) row += (scene.world().map().terrain_at({x + 0.5, y + 0.5}).value() + ".").front();
  return row;
}

/// With y up: a floor of 10 x 10 m, and another 4 m above it.
io::SceneOptions with_tower(const std::string& scene = "") {
  SurfaceDef def{.polygons = {{0, 1, 2, 3}, {4, 5, 6, 7}}, .up = Up::Y};
  for (const float height : {0.0F, 4.0F}) {
    for (const Vec2 corner : box({0, 0}, {10, 10})) def.vertices.emplace_back(corner.x, height, corner.y);
  }
  const std::vector<std::uint8_t> saved = Map::from_surface(def).value().save();
  const std::string bytes(saved.begin(), saved.end());
  return {.read_file = reader_of({{"tower.npcmap", bytes},
                                  {"tower.bin", bytes},
                                  {"cut.npcmap", bytes.substr(0, bytes.size() / 2)},
                                  {"other.npcmap", "v 0 0 0"},
                                  {"s.toml", scene}})};
}

}  // namespace

TEST_CASE("Terrain comes from symbols and from patches") {
  constexpr std::string_view patches =
      R"(terrain = [{ kind = "mud", area = [[0.9, 0], [3.1, 1]] }, { kind = "ice", tile = [2, 0] },
    { kind = "lava", tile = [0, 0], bottom = 3 }])";
  const io::SceneOptions options{.read_file = reader_of({{"m.map", "width 5\nheight 1\nmap\n....."}})};
  for (const char* ground : {"ascii = '.....'", "floors = [[[0, 0], [5, 1]]]", "file = 'm.map'"}) {
    INFO(ground);
    CHECK(terrain_along(scene_from(fmt::format("[map]\n{}\n{}", ground, patches), options), 0, 5) == ".mi..");
  }
  const io::Scene scene = scene_from(fmt::format(
      "[map]\nascii = '==.~W'\nmarks.W = 'well'\nlegend.terrain = {{ road = '=W', water = '~' }}\n{}", patches));
  CHECK(terrain_along(scene, 0, 5) == "rmiwr");
}

TEST_CASE("A patch marks the tiles whose middles it holds") {
  const io::Scene scene = scene_from(R"([map]
ascii = "....\n....\n...."
terrain = [{ kind = "mud", area = [[-9, -9], [12.2, -9], [-9, 12.2]] }])");
  CHECK(terrain_along(scene, 0, 4) + terrain_along(scene, 1, 4) + terrain_along(scene, 2, 4) == "mmm.mm..m...");
}

TEST_CASE("An agent's terrain rules are laid over its kind's") {
  const io::Scene scene = scene_from(R"(map = { ascii = ".=", legend.terrain.road = "=" }
kinds.cart.terrain = { ice = "banned", mud = { cost = 5, speed = 0.5 }, water = "banned" }
agents = [{ name = "Ann", kind = "cart", position = [0.5, 0.5], terrain = { mud.cost = 2, ice = 3, raod = 0.5 } }])");
  const std::vector<TerrainRule> rules = definition_of(scene, "Ann").terrain;
  CHECK(rules.size() == 4);
  for (const TerrainRule& rule : {TerrainRule{"ice", 3}, {"mud", 2, 0.5F}, {"water", 1, 1, true}, {"raod", 0.5F}}) {
    CHECK(std::ranges::count(rules, rule) == 1);
  }
  check_holds(lines_of(scene.problems()),
              R"(3:100: warning: the map has no terrain called "raod"; did you mean "road"?)");
}

TEST_CASE("Links and obstacles have every field, and are found by name") {
  io::Scene scene = scene_from(R"(map.floors = [[[0, 0], [20, 20]]]
[[links]]
name = "rope"
from = [1, 1]
to = [9, 1]
kind = "ladder"
two_way = true
cost = 3
seconds = 2
tag = "climber"
user_data = 7
[[obstacles]]
name = "cart"
position = [5, 5]
outline = [[-1, -2], [1, 2]]
angle = 0.5
height = 2
low = true
user_data = 8
[[obstacles]]
area = { tile = [10, 10] }
[[obstacles]]
position = [15, 15]
radius = 2
)");
  World& world = scene.world();
  const LinkDef rope = world.links().at(0).definition;
  CHECK((rope.from == Point(1, 1, 0) && rope.to == Point(9, 1, 0) && rope.kind == LinkKind::Ladder && rope.two_way));
  CHECK((rope.cost == 3 && rope.seconds == 2 && rope.tag == "climber" && rope.name == "rope" && rope.user_data == 7));
  const ObstacleDef cart = world.obstacles().at(0).definition;
  CHECK((cart.position == Point(5, 5) && cart.outline == box({-1, -2}, {1, 2}) && cart.angle == 0.5F));
  CHECK((cart.height == 2 && cart.low && cart.user_data == 8));
  const ObstacleDef crate = world.obstacles().at(1).definition;
  CHECK((crate.position == Point(10.5, 10.5) && crate.outline == box({-0.5, -0.5}, {0.5, 0.5})));
  CHECK(world.obstacles().at(2).definition.radius == 2);
  CHECK(world.remove(scene.link("rope").value()));
  CHECK(world.remove(scene.obstacle("cart").value()));
}

TEST_CASE("Mistakes in terrain, links and obstacles are reported where they stand") {
  const std::string message = refusal_of(R"(map = { ascii = "....", terrain = [{ tile = [0, 0] }] }
kinds.cart.terrain = { mud = 0, water = "baned" }
links = [{ from = [1, 0.5], to = [50, 50] }, { from = [1, 0.5], kind = "lader" }]
obstacles = [{ position = [1, 1] }, { area = [1, 1] }])")
                                  .message;
  for (const char* mistake :
       {"1:36: error: this patch has no kind", R"(2:30: error: the cost of "mud" is 0; expected a number from 0.01)",
        R"(2:41: error: "water" is "baned"; expected a cost, "banned")", "3:10: error: to is ",
        "3:46: error: this link has no to", R"(3:72: error: kind is "lader"; did you mean "ladder"?)",
        "4:14: error: this obstacle has no outline or radius", "4:46: error: area is a single point"}) {
    check_holds(message, mistake);
  }
  std::string kinds;
  for (int i = 0; i < 256; ++i) kinds += fmt::format("{{ kind = 'k{}', tile = [0, 0] }},", i);
  check_holds(refusal_of("map = { ascii = '.', terrain = [" + kinds + "] }").message, "255");
}

TEST_CASE("A count starts clear of obstacles and banned ground") {
  const io::Scene scene = scene_from(R"(
map = { floors = [[[0, 0], [12, 10]]], terrain = [{ kind = "water", area = [[0, 0], [4, 10]] }] }
obstacles = [{ area = [[8, 0], [12, 10]] }]
agents = [{ count = 20, area = [[0, 0], [12, 10]], terrain.water = "banned" }])");
  REQUIRE(scene.world().agents().size() == 20);
  for (const Agent& agent : scene.world().agents()) {
    CHECK((agent.position.x >= 4 && agent.position.x < 7.66F));
    CHECK(scene.world().agents_near(agent.position, 0.69F).value().size() == 1);
  }
}

TEST_CASE("A scene on an .npcmap puts things on the floors that their heights name") {
  io::Scene scene = scene_from(R"(map = "tower.npcmap"
places.roof = [[1, 4, 1], [9, 4, 9]]
links = [{ from = [5, 0, 5], to = [5, 4, 6], kind = "ladder" }]
zones = [{ name = "upstairs", area = "roof" }, { name = "anywhere high", area = [[0, 0], [10, 10]], bottom = 3 }]
agents = [
  { name = "pigeon", count = 8, area = "roof", order = "wander roof" },
  { name = "Ann", position = [2, 0, 2], order = 'go to (8, 4, 8)' },
  { name = "Bo", position = [0.5, 0, 5], order = "right 3" },
])",
                               with_tower());
  World& world = scene.world();
  const AgentId ann = scene.agent("Ann").value();
  const AgentId bo = scene.agent("Bo").value();
  std::string entered;
  world.on<ZoneEntered>([&](const ZoneEntered& event) {
    CHECK(event.agent != bo);
    if (event.agent == ann) entered += event.name;
  });
  world.run_for(30);
  for (const Agent& agent : world.agents()) CHECK(std::abs(agent.position.y - (agent.id == bo ? 0.0F : 4.0F)) < 0.01F);
  check_holds(entered, "upstairs");
  check_holds(entered, "anywhere high");
}

TEST_CASE("An .npcmap is known by its content, and a bad one is refused with the cause") {
  const io::SceneOptions options = with_tower();
  CHECK(io::Scene::load("tower.bin", options).value().world().map().walkable_area() == 200);
  CHECK(io::load_map("tower.npcmap", {.read_file = options.read_file}).value().map.up() == Up::Y);
  check_holds(refusal_of("map = 'cut.npcmap'", options).message, "cut.npcmap: error: ");
  check_holds(refusal_of("map = 'other.npcmap'", options).message, "other.npcmap: error: ");
  check_holds(
      refusal_of("map = { file = 'tower.npcmap', terrain = [{ kind = 'mud', tile = [0, 0] }] }", options).message,
      "has its own terrain");
}

TEST_CASE("The check knows of floors, chains of links, their tags, obstacles and bans") {
  const auto check_of = [](const std::string& text) { return lines_of(io::check_scene("s.toml", with_tower(text))); };
  const std::string tower = "map = 'tower.npcmap'\nagents = [{ position = [2, 0, 2], order = 'go to (2, 4, 2)' }]\n";
  check_holds(check_of(tower), "no nearer than 4.0 m");
  CHECK(check_of(tower + "links = [{ from = [5, 0, 5], to = [5, 4, 6] }]").empty());
  CHECK_FALSE(check_of(tower + "links = [{ to = [5, 0, 5], from = [5, 4, 6] }]").empty());
  CHECK_FALSE(check_of(tower + "links = [{ from = [5, 0, 5], to = [5, 4, 6], tag = 'cat' }]").empty());

  const std::string lane = "agents = [{ position = [0.5, 0.5], order = 'right 6', terrain.water = 'banned' }]\n";
  CHECK(check_of(lane + "map.ascii = '..#.#..'\nlinks = [{ from = [5.5, 0.5], to = [3.5, 0.5], two_way = true },"
                        "{ from = [1.5, 0.5], to = [3.5, 0.5] }]")
            .empty());
  check_holds(check_of(lane + "map.ascii = '.......'\nobstacles = [{ area.tile = [3, 0] }]"), "is unreachable");
  check_holds(check_of(lane + "map = { ascii = '...w...', legend.terrain.water = 'w' }"), "is unreachable");
}

TEST_CASE("A scene's viewers turn level of detail on, and an agent can start suspended") {
  io::Scene scene = scene_from(R"(
viewers = [{ position = [0, 0], range = 20 }]
agents = [{ name = "near", position = [5, 0] }, { name = "far", position = [90, 0] },
          { name = "asleep", position = [2, 2], suspended = true }]
)");
  World& world = scene.world();
  world.run_for(1);
  const auto detail = [&](std::string_view name) { return world.detail_of(world.find<AgentId>(name).value()).value(); };
  CHECK(detail("near") == Detail::Full);
  CHECK(detail("far") == Detail::Coarse);
  CHECK(detail("asleep") == Detail::Suspended);
}
