// Scenes as users of the first release wrote them. Every later one must read them alike, so they are never edited.
#include "io/files.hpp"
#include "support/scene_text.hpp"

#include <glm/geometric.hpp>

using namespace npc;

namespace {

io::Scene stored_scene(const char* name) {
  io::SceneOptions options;
  options.behaviours["graze"] = [](RuleContext& context) { context.finish(); };
  Result<io::Scene> scene = io::Scene::load(io::path_of(NPC_TESTS_FOLDER) / "io/scene/format-1" / name, options);
  if (!scene) FAIL(scene.error().message);
  return std::move(*scene);
}

}  // namespace

TEST_CASE("A scene of format 1 has its agents, with their settings") {
  const io::Scene scene = stored_scene("everything.toml");
  CHECK(scene.world().steps_per_second() == 30);
  CHECK(scene.world().agents().size() == 6);
  const AgentDef ann = test::definition_of(scene, "Ann");
  CHECK(ann.position == Point{3, 3, 3});
  CHECK(ann.facing == Point{0, 1, 0});
  CHECK(std::tie(ann.radius, ann.walk_speed, ann.run_speed, ann.acceleration, ann.turn_rate) ==
        std::tuple(0.25F, 1.25F, 5.0F, instant, 6.0F));
  CHECK(std::tie(ann.user_data, ann.priority, ann.layers, ann.opens_doors, ann.capacity) ==
        std::tuple(77U, 4, 3U, false, 9));
  CHECK(ann.tags == std::vector<std::string>{"guard"});
  CHECK(ann.inventory == std::vector<Stack>{{"coin", 5}, {"key", 1}});
  CHECK(ann.senses.field_of_view == Approx(1.5708).margin(1e-4));
  CHECK(std::tie(ann.senses.sight_range, ann.senses.notice_seconds, ann.senses.lose_seconds, ann.senses.memory_seconds,
                 ann.senses.hearing) == std::tuple(12.0F, 0.25F, 2.0F, 8.0F, 1.5F));
  CHECK(ann.terrain.size() == 3);
  REQUIRE(ann.reactions.size() == 1);
  CHECK(ann.reactions[0].order == Order(Chase{.run = true}));
  CHECK(test::definition_of(scene, "Miller").immovable);
  CHECK(test::definition_of(scene, "Player").moved_by_host);
  CHECK(test::order_of(scene, "Player") == Order(PlayerControlled{}));
}

TEST_CASE("A scene of format 1 has its orders") {
  const io::Scene scene = stored_scene("everything.toml");
  const AgentId miller = scene.agent("Miller").value();
  const DoorId gate = scene.world().doors().at(0).id;
  const Point well{3, 3};
  const std::vector<Order> steps{
      Wait{600},
      GoTo{.target = {8, 3}, .stop_within = 1, .run = true},
      Move{.direction = {0, 1}, .distance = 2},
      Wander{.radius = 3,
             .style = WanderStyle::FourDirections,
             .home = well,
             .shortest_pause = 1,
             .longest_pause = 2,
             .longest_leg = 3},
      Patrol{.waypoints = {{24, 3}, {Point{27, 3}, 4}},
             .mode = PatrolMode::BackAndForth,
             .wait = 1,
             .stop_within = 0.5F,
             .face_next_leg = false},
      Follow{.target = miller, .distance = 2, .match_pace = true},
      Face{.direction = {-1, 0}},
      Say{"Good day", 2},
      Emit{"bell"},
      Take{scene.world().items().at(0).id},
      Drop{.kind = "coin", .count = 2},
      Give{.target = miller, .kind = "coin", .count = 3},
      Use{.kind = "key", .target = gate, .consumes = true},
      Trade{.target = miller, .gives = {{"coin", 2}}, .gets = {{"flour", 1}}},
      OperateDoor{.target = gate, .state = DoorState::Locked},
      Talk{.target = miller, .seconds = 4, .distance = 1.5F},
      Chase{.target = miller, .attack_range = 3, .cooldown = 2, .shoots = true, .search_seconds = 6, .leash = 20},
      Flee{.target = miller, .distance = 9},
      Custom{.name = "graze", .target = well, .parameters = {1, 2}},
      Idle{}};
  const Routine chores = std::get<Routine>(test::order_of(scene, "Ann"));
  CHECK(chores.loop);
  CHECK(chores.on_failure == OnFailure::Stop);
  REQUIRE(chores.steps.size() == steps.size());
  for (std::size_t step = 0; step < steps.size(); ++step) {
    CAPTURE(step);
    CHECK(chores.steps[step] == steps[step]);
  }
}

TEST_CASE("A scene of format 1 has its map and its things") {
  const io::Scene scene = stored_scene("everything.toml");
  const World& world = scene.world();
  CHECK(world.tile_kind(10, 0).value() == TileKind::Wall);
  CHECK(world.tile_kind(7, 4).value() == TileKind::LowWall);
  CHECK(world.doors().at(0).state == DoorState::Locked);
  CHECK(world.items().at(0).count == 2);
  const ZoneDef trap = world.zones().at(0).definition;
  CHECK(std::tie(trap.radius, trap.tag, trap.once, trap.top, trap.user_data) ==
        std::tuple(1.0F, "thief", true, 6.0F, 6U));
  const LinkDef stile = world.links().at(0).definition;
  CHECK(std::tie(stile.kind, stile.two_way, stile.cost, stile.seconds, stile.tag) ==
        std::tuple(LinkKind::Ladder, true, 7.0F, 2.0F, "guard"));
  const ObstacleDef cart = world.obstacles().at(0).definition;
  CHECK(std::tie(cart.angle, cart.height, cart.low, cart.user_data) == std::tuple(1.0F, 1.0F, true, 9U));
}

TEST_CASE("A scene of format 1 on a map of shapes plays") {
  io::Scene scene = stored_scene("shapes.toml");
  const AgentId ann = scene.agent("Ann").value();
  CHECK(scene.world().run_until([&] { return scene.world().walk_state(ann) == WalkState::Arrived; }).value());
  CHECK(glm::distance(scene.world().agent(ann)->position, Vec3(7, 0, 1)) < 0.01F);
  CHECK_FALSE(scene.world().find_path({1, 7}, {11, 7})->reaches_goal);
}
