#include "support/catch.hpp"
#include "support/levels.hpp"
#include "support/stage.hpp"

#include <glm/geometric.hpp>

#include <set>

namespace {

using namespace npc;
using test::Stage;

constexpr DebugDrawDef nothing{.walls = false,
                               .low_walls = false,
                               .objects = false,
                               .bodies = false,
                               .routes = false,
                               .sight = false,
                               .states = false,
                               .terrain = false,
                               .obstacles = false,
                               .links = false};

/// What was drawn, added up.
struct Drawing {
  float metres = 0;
  std::vector<Vec3> centres;
  std::multiset<std::string> labels;
};

Drawing drawing_of(const World& world, const DebugDrawDef& def) {
  Drawing drawing;
  debug_draw(world,
             {.line = [&](Vec3 from, Vec3 to, Colour) { drawing.metres += glm::distance(from, to); },
              .circle = [&](Vec3 centre, float, Colour) { drawing.centres.push_back(centre); },
              .label = [&](Vec3, std::string_view text, Colour) { drawing.labels.emplace(text); }},
             def);
  return drawing;
}

DebugDrawDef just(bool DebugDrawDef::*part) {
  DebugDrawDef def = nothing;
  def.*part = true;
  return def;
}

bool is_inside(const std::vector<Vec3>& outline, Vec2 point) {
  bool inside = false;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec3 a = outline[i];
    const Vec3 b = outline[(i + 1) % outline.size()];
    if ((a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y))
      inside = !inside;
  }
  return inside;
}

}  // namespace

TEST_CASE("Debug draw shows each part that is asked for, in the game's own vectors") {
  const Up up = GENERATE(Up::Z, Up::Y);
  const Map map = Map::from_ascii("......\n......\n.~....\n......", {.up = up, .elevation = 7}).value();
  World world = World::create({.map = map}).value();
  const AgentId agent = world.spawn({.position = {1, 1}, .radius = 0.25F}).value();
  world.order(agent, GoTo{{4, 1}});
  world.add_zone({.area = tile(4, 2), .name = "trap"});
  world.add_item({.kind = "coin", .count = 3, .position = {3, 3}});
  world.add_door({.position = {5, 1}, .span = {0, 2}});

  CHECK(drawing_of(world, nothing).metres == 0);
  CHECK(drawing_of(world, just(&DebugDrawDef::walls)).metres == Approx(20));
  CHECK(drawing_of(world, just(&DebugDrawDef::low_walls)).metres == Approx(4));
  CHECK(drawing_of(world, just(&DebugDrawDef::routes)).metres == Approx(3));
  CHECK(drawing_of(world, just(&DebugDrawDef::objects)).metres == Approx(4 + 2));
  CHECK(drawing_of(world, just(&DebugDrawDef::objects)).labels == std::multiset<std::string>{"3 x coin", "trap"});
  CHECK(drawing_of(world, just(&DebugDrawDef::bodies)).centres == std::vector{world.agent(agent)->position});
  CHECK(drawing_of(world, just(&DebugDrawDef::states)).labels.contains("go to: waits for its route"));

  CHECK(drawing_of(world, just(&DebugDrawDef::sight)).metres == 0);
  world.set_senses(agent, {.watches = {"thief"}, .sight_range = 1, .field_of_view = 1});
  CHECK(drawing_of(world, just(&DebugDrawDef::sight)).metres == Approx(3).margin(0.01));

  CHECK(drawing_of(world, {.lowest = 6, .highest = 8}).metres == drawing_of(world, {}).metres);
  CHECK(drawing_of(world, {.highest = 6}).metres == 0);
}

TEST_CASE("Debug draw shows terrain, and the walls as obstacles and tiles leave them") {
  const Up up = GENERATE(Up::Z, Up::Y);
  const Map map =
      Map::from_ascii(".......\n.mm..#.\n.......\n.......\n.......", {.up = up, .terrain = {{"mud", "m"}}}).value();
  World world = World::create({.map = map}).value();
  const auto metres_of = [&](bool DebugDrawDef::*part) { return drawing_of(world, just(part)).metres; };
  CHECK(metres_of(&DebugDrawDef::terrain) == Approx(6));
  CHECK(drawing_of(world, just(&DebugDrawDef::terrain)).labels == std::multiset<std::string>{"mud"});
  CHECK(metres_of(&DebugDrawDef::walls) == Approx(24 + 4));
  CHECK(metres_of(&DebugDrawDef::obstacles) == 0);

  world.set_tile(5, 1, TileKind::Free);
  CHECK(world.changed_tiles() == std::vector<ChangedTile>{{5, 1, TileKind::Free, {5, 1}, {6, 2}}});
  CHECK(metres_of(&DebugDrawDef::walls) == Approx(24));
  CHECK(metres_of(&DebugDrawDef::obstacles) == Approx(4));

  const ObstacleId cart = world.add_obstacle({.position = {2, 3}, .outline = box({0, 0}, {3, 1})}).value();
  CHECK(metres_of(&DebugDrawDef::walls) == Approx(24 + 8));
  CHECK(metres_of(&DebugDrawDef::obstacles) == Approx(4 + 8));

  world.remove(cart);
  world.set_tile(5, 1, TileKind::Wall);
  CHECK(world.changed_tiles().empty());
  CHECK(metres_of(&DebugDrawDef::walls) == Approx(24 + 4));
}

TEST_CASE("The walls that are drawn, and a map's triangles, follow the floor over a hill") {
  SurfaceDef def;
  test::add_slab(def, {0, 0}, {2, 3}, 0, 0);
  test::add_slab(def, {2, 0}, {4, 3}, 0, 1);
  test::add_slab(def, {4, 0}, {6, 3}, 1, 0);
  const World world = World::create({.map = Map::from_surface(def).value()}).value();
  const auto check_on_floor = [](Vec3 point) {
    CHECK(point.z == Approx(std::max(0.0F, 1 - std::abs(point.x - 4) / 2)).margin(0.05));
  };
  debug_draw(world, {.line = [&](Vec3 from, Vec3 to, Colour) { check_on_floor((from + to) / 2.0F); }});
  CHECK(drawing_of(world, {}).metres == Approx(6 + 2 * (2 + 2 * std::sqrt(5))).margin(0.1));
  float area = 0;
  for (const MapTriangle& piece : world.map().triangles()) {
    check_on_floor((piece.a + piece.b + piece.c) / 3.0F);
    area += std::abs(glm::cross(piece.b - piece.a, piece.c - piece.a).z) / 2;
  }
  CHECK(area == Approx(18));
}

TEST_CASE("On an open plane, an obstacle's are the only walls that debug draw shows") {
  World world;
  world.add_obstacle({.position = {2, 3}, .outline = box({0, 0}, {3, 1}), .angle = 1});
  CHECK(drawing_of(world, just(&DebugDrawDef::walls)).metres == Approx(8).margin(0.01));
}

TEST_CASE("Debug draw shows links, who crosses one and who waits") {
  World world = World::create({.map = Map::from_ascii(".....#....\n.....#....\n.....#....").value()}).value();
  const LinkId link = world.add_link({.from = {4, 1.5}, .to = {7, 1.5}, .seconds = 5, .name = "gap"}).value();
  const AgentId first = world.spawn({.position = {3, 1.5}}).value();
  const AgentId second = world.spawn({.position = {1, 1.5}}).value();
  world.order(first, GoTo{{9, 0.5}});
  world.order(second, GoTo{{9, 2.5}});
  world.run_for(4);
  CHECK(drawing_of(world, just(&DebugDrawDef::links)).labels == std::multiset<std::string>{"gap"});
  CHECK(drawing_of(world, just(&DebugDrawDef::links)).metres > 3);
  CHECK(drawing_of(world, just(&DebugDrawDef::states)).labels ==
        std::multiset<std::string>{"go to: crosses a link", "go to: waits its turn at a link"});
  CHECK(world.crossing(first).value() == link);
  CHECK(world.crossing(second).value() == LinkId{});
  world.run_for(3);
  CHECK(world.crossing(first).value() == LinkId{});
  CHECK_FALSE(world.crossing(AgentId{}));
}

TEST_CASE("Debug draw can pick one agent, needs no callback, and leaves the world as it was") {
  World world;
  const AgentId first = world.spawn({}).value();
  world.order(world.spawn({.position = {3, 0}}).value(), Wander{});
  world.run_for(1);
  const std::uint64_t before = world.state_hash();
  CHECK(drawing_of(world, {}).labels.size() == 2);
  CHECK(drawing_of(world, {.only = first}).labels == std::multiset<std::string>{"idle"});
  debug_draw(world, {});
  CHECK(world.state_hash() == before);
  world.remove(first);
  CHECK(drawing_of(world, {.only = first}).centres.empty());
}

TEST_CASE("A sight cone holds the places where another would be seen") {
  Stage stage(R"(
      ############
      #.....#....#
      #..#..d....#
      #a..~.#....#
      #..........#
      ############)");
  stage.world.add_door({.position = stage.at('d'), .state = GENERATE(DoorState::Open, DoorState::Closed)});
  const Senses senses{.sight_range = 8, .field_of_view = GENERATE(1.5F, 6.3F)};
  const AgentId watcher = stage.spawn({.position = stage.at('a'), .senses = senses});
  const AgentId probe = stage.spawn({.position = {2, 2}, .radius = 0, .moved_by_host = true});
  const std::vector<Vec3> cone = stage.world.sight_cone(watcher).value();

  int seen = 0;
  int wrong = 0;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    const Vec2 place = stage.world.map().random_point({.from = {2, 2}, .radius = 0.05F, .seed = seed}).value();
    stage.world.teleport(probe, place);
    const bool in_view = stage.world.can_see(watcher, probe).value();
    seen += in_view ? 1 : 0;
    wrong += in_view != is_inside(cone, place) ? 1 : 0;
  }
  CHECK(seen > 200);
  CHECK(seen < 800);
  CHECK(wrong <= 5);  // Those within a centimetre or two of the outline.
}

TEST_CASE("Commands are refused while the world is drawn") {
  World world = World::create({.on_error = [](const Error&) {}}).value();
  const AgentId id = world.spawn({}).value();
  int refusals = 0;
  debug_draw(world,
             {.circle = [&](const Vec3&, float, Colour) { refusals += world.remove(id) || world.step() ? 0 : 1; }});
  CHECK(refusals == 1);
  CHECK(world.remove(id));
}
