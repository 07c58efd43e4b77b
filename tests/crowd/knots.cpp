// Bodies that have to be put in order where they cannot pass each other.
#include "support/catch.hpp"
#include "support/levels.hpp"
#include "support/random_mazes.hpp"
#include "support/stage.hpp"

#include <npc/debug_draw.hpp>

using namespace npc;
using test::Stage;

namespace {

// To get to z, a has to let b and c out first. The nearer siding is from m to n.
constexpr std::string_view two_sidings = R"(
  ###############
  ###o###n#######
  ###.###.#######
  ###.###m#######
  #w.......a.b.c#
  #############z#
  ###############)";

/// A walker who is bound for the far end of a dead end in which two others stand.
struct DeadEnd {
  explicit DeadEnd(int rate = 20, AgentDef def = {}) : stage(two_sidings, {.steps_per_second = rate}) {
    for (std::size_t i = 0; i < ids.size(); ++i) {
      def.position = stage.at("abc"[i]);
      ids[i] = stage.spawn(def);
    }
    stage.world.order(ids[0], GoTo{stage.at('z')});
  }

  void check_sorted_out() {
    CHECK(stage.count<Arrived>() == 1);
    CHECK(stage.count<Blocked>() == 0);
    CHECK(stage.distance(ids[0], stage.at('z')) < 0.06F);
    CHECK(stage.distance(ids[1], stage.at('b')) < 0.06F);
    CHECK(stage.distance(ids[2], stage.at('c')) < 0.06F);
  }

  Stage stage;
  std::array<AgentId, 3> ids;
};

/// Whether debug draw shows a plan.
bool shows_a_plan(const World& world) {
  bool found = false;
  const auto line = [&](const Vec3&, const Vec3&, Colour ink) {
    found = found || (ink.red == 0 && ink.green == 160 && ink.blue == 160);
  };
  debug_draw(world, {.line = line}, {.walls = false, .low_walls = false, .bodies = false});
  return found;
}

std::vector<Agent> all_agents(const World& world) {
  std::vector<Agent> agents;
  for (const Agent& agent : world.agents()) agents.push_back(agent);
  return agents;
}

void run_into_plan(Stage& stage, double seconds = 2) {
  REQUIRE(stage.run_until([&] { return shows_a_plan(stage.world); }, 30));
  stage.run(seconds);
}

void check_untied(const test::CrowdScene& scene) {
  const test::CrowdOutcome outcome = test::CrowdPlayer(scene).play();
  CHECK(outcome.missing == 0);
  CHECK(outcome.repeated == 0);
  CHECK(outcome.at_rest);
  CHECK(outcome.overlap < 1e-4F);
  CHECK(outcome.wall_depth < 0.01F);
  CHECK(outcome.speed_ratio < 1.001F);
}

}  // namespace

TEST_CASE("Those in a dead end come out for one who is bound for its end, and go back to their spots") {
  const int rate = GENERATE(10, 20, 60);
  CAPTURE(rate);
  DeadEnd scene(rate);
  scene.stage.run(35);
  scene.check_sorted_out();
}

TEST_CASE("The members of a knot walk at the same time, within their pace, acceleration and turn rate") {
  constexpr int rate = 30;
  const AgentDef def{.walk_speed = 1.2F, .acceleration = 4, .turn_rate = 5};
  DeadEnd scene(rate, def);
  run_into_plan(scene.stage, 1);
  std::vector<Agent> before = all_agents(scene.stage.world);
  int most_at_full_pace = 0;
  float fastest = 0;
  float sharpest_speeding_up = 0;
  float least_cosine = 1;
  REQUIRE(scene.stage.run_until([&] {
    int at_full_pace = 0;
    for (Agent& was : before) {
      const Agent now = scene.stage.agent(was.id);
      fastest = std::max(fastest, glm::length(now.velocity));
      sharpest_speeding_up = std::max(sharpest_speeding_up, glm::length(now.velocity) - glm::length(was.velocity));
      least_cosine = std::min(least_cosine, glm::dot(now.facing, was.facing));
      at_full_pace += glm::length(now.velocity) > 0.99F * def.walk_speed ? 1 : 0;
      was = now;
    }
    most_at_full_pace = std::max(most_at_full_pace, at_full_pace);
    return !shows_a_plan(scene.stage.world);
  }));
  CHECK(most_at_full_pace == 3);
  CHECK(fastest < 1.0001F * def.walk_speed);
  CHECK(sharpest_speeding_up < 1.0001F * def.acceleration / rate);
  CHECK(least_cosine > std::cos(1.001F * def.turn_rate / rate));
}

TEST_CASE("Bodies of mixed size and speed reverse their order in a dead end at any angle") {
  const float angle = GENERATE(0.3F, 1.1F, 4.0F);
  const float width = GENERATE(0.95F, 1.05F);
  CAPTURE(angle, width);
  const auto turned = [&](float x, float y) {
    return Vec2{x * std::cos(angle) - y * std::sin(angle), x * std::sin(angle) + y * std::cos(angle)};
  };
  const float half = width / 2;
  const Polygon corridor{turned(-4, -half), turned(7, -half), turned(7, half), turned(-4, half)};
  const Polygon slanting_branch{turned(-0.6F, 0), turned(0.6F, 0), turned(2.6F, 4), turned(1.4F, 4)};
  check_untied({Map::from_shapes({.floors = {corridor, slanting_branch}}).value(),
                {{{.position = turned(4, 0), .radius = 0.45F, .walk_speed = 0.9F}, turned(6.5F, 0)},
                 {{.position = turned(5.2F, 0), .radius = 0.3F, .walk_speed = 2.2F}, turned(5.5F, 0)},
                 {{.position = turned(6.4F, 0), .radius = 0.38F}, turned(4.5F, 0)}},
                90,
                20});
}

TEST_CASE("Knots on two floors, one above the other, are untied each by itself") {
  SurfaceDef def;
  for (const float height : {0.0F, 3.0F}) {
    for (const float x : {0.0F, 3.0F, 4.0F})
      test::add_slab(def, {x, 0}, {x == 0 ? 3 : x == 3 ? 4 : 9, 1}, height, height);
    test::add_slab(def, {3, 1}, {4, 4}, height, height);
  }
  Stage stage({.map = Map::from_surface(def).value(), .steps_per_second = 20});
  for (const float height : {0.0F, 3.0F}) {
    stage.spawn_at({8.5, 0.5, height});
    stage.world.order(stage.spawn_at({6.5, 0.5, height}), GoTo{{8.6, 0.5, height}});
  }
  stage.run(25);
  CHECK(stage.count<Arrived>() == 2);
}

TEST_CASE("A plan uses no siding that a body may not enter") {
  DeadEnd scene;
  Stage& stage = scene.stage;
  const Vec2 mouth = stage.at('m');
  SECTION("behind a locked door") { stage.world.add_door({.position = mouth, .state = DoorState::Locked}).value(); }
  SECTION("in a teleport") {
    stage.world.add_zone({.area = box(stage.at('n') - 0.5F, mouth + 0.4F), .teleport_to = stage.at('w')}).value();
  }
  SECTION("behind an immovable body") { stage.spawn({.position = mouth, .immovable = true}); }
  SECTION("behind the player") { stage.world.order(stage.spawn_at(mouth), PlayerControlled{}); }
  stage.run(45, [&] {
    for (const AgentId id : scene.ids) REQUIRE(stage.distance(id, mouth) > 0.3F);
  });
  scene.check_sorted_out();
}

TEST_CASE("A plan keeps each body off the ground that is banned to it") {
  const Map map =
      Map::from_ascii("####w####\n####w####\n.........\n##.######\n##.######\n", {.terrain = {{"water", "w"}}}).value();
  Stage stage({.map = map, .steps_per_second = 20});
  const std::vector<TerrainRule> dry{{.kind = "water", .banned = true}};
  const AgentId walker = stage.spawn({.position = {6.5, 2.5}, .terrain = dry});
  const AgentId idler = stage.spawn({.position = {7.5, 2.5}, .terrain = dry});
  stage.world.order(walker, GoTo{{8.5, 2.5}});
  stage.run(30, [&] { REQUIRE(std::min(stage.position(walker).y, stage.position(idler).y) > 2); });
  CHECK(stage.count<Arrived>() == 1);
}

TEST_CASE("The members of a knot open the doors on their way") {
  DeadEnd scene;
  for (const Vec2 at : {scene.stage.at('m'), scene.stage.at('m') + Vec2(-1, 1)})
    scene.stage.world.add_door({.position = at}).value();
  scene.stage.run(45);
  CHECK(scene.stage.count<DoorOpened>() > 0);
  scene.check_sorted_out();
}

TEST_CASE("Bodies that the game moves follow a plan too") {
  Stage stage(two_sidings, {.steps_per_second = 20});
  const AgentId inward = stage.spawn({.position = stage.at('b'), .moved_by_host = true});
  const AgentId outward = stage.spawn({.position = stage.at('z'), .moved_by_host = true});
  stage.world.order(inward, GoTo{stage.at('z')});
  stage.world.order(outward, GoTo{stage.at('w')});
  for (int frame = 0; frame < 30 * 20; ++frame) stage.host_frame(0.05);
  CHECK(stage.count<Arrived>() == 2);
}

TEST_CASE("A leader gets past its followers to the end of a dead end") {
  DeadEnd scene;
  for (const AgentId id : {scene.ids[1], scene.ids[2]}) scene.stage.world.order(id, Follow{scene.ids[0]});
  CHECK(scene.stage.run_until(scene.ids[0], WalkState::Arrived, 30));
  scene.stage.run(15);
  CHECK(scene.stage.distance(scene.ids[1], scene.ids[0]) < 2);
  CHECK(scene.stage.distance(scene.ids[2], scene.ids[0]) < 2);
}

TEST_CASE("A change in mid-plan does not keep the walker from its goal") {
  DeadEnd scene;
  World& world = scene.stage.world;
  const auto [walker, first, second] = scene.ids;
  run_into_plan(scene.stage, GENERATE(0.5, 4.0));
  SECTION("a member is removed, and its slot is used again") {
    world.remove(first);
    scene.stage.spawn_at(scene.stage.at('w'));
  }
  SECTION("a member is teleported") { world.teleport(second, scene.stage.at('o')); }
  SECTION("the walker is teleported") { world.teleport(walker, scene.stage.at('o')); }
  SECTION("a member gets an order") { world.order(second, GoTo{scene.stage.at('o')}); }
  SECTION("the walker gets its order again") { world.order(walker, GoTo{scene.stage.at('z')}); }
  SECTION("the siding is walled up") {
    for (const int y : {1, 2}) world.set_tile(7, y, TileKind::Wall).value();
  }
  SECTION("another walks in") { world.order(scene.stage.spawn_at(scene.stage.at('w')), GoTo{scene.stage.at('a')}); }
  CHECK(scene.stage.run_until(walker, WalkState::Arrived, 45));
  CHECK(scene.stage.count<Blocked>() == 0);
}

TEST_CASE("A member that gets another order follows it at once") {
  DeadEnd scene;
  run_into_plan(scene.stage, 1);
  scene.stage.world.order(scene.ids[0], GoTo{scene.stage.at('w')});
  CHECK(scene.stage.run_until(scene.ids[0], WalkState::Arrived, 10));
}

TEST_CASE("A member that has to let another by says whom it waits for") {
  DeadEnd scene;
  run_into_plan(scene.stage, 1);
  const auto waiting = [&] { return scene.stage.world.waiting(scene.ids[0]).value(); };
  REQUIRE(scene.stage.run_until([&] { return waiting().reason == WaitReason::Bodies; }, 10));
  CHECK((waiting().target == Target{scene.ids[1]} || waiting().target == Target{scene.ids[2]}));
  CHECK(scene.stage.agent(scene.ids[0]).gait == Gait::Idle);
}

TEST_CASE("A world that is saved before or during a plan goes on bit for bit") {
  DeadEnd scene;
  World& world = scene.stage.world;
  world.run_for(GENERATE(4.0, 10.0));
  const std::vector<std::uint8_t> bytes = world.save();
  Checkpoint checkpoint;
  world.save(checkpoint).value();
  const auto hash_later = [&] {
    world.run_for(8);
    REQUIRE(shows_a_plan(world));
    return world.state_hash();
  };
  const std::uint64_t hash = hash_later();
  world.restore(bytes).value();
  CHECK(hash_later() == hash);
  world.restore(checkpoint).value();
  CHECK(hash_later() == hash);
}

TEST_CASE("Two who cannot change places say Blocked once, come to rest, and go on when they can") {
  const int rate = GENERATE(10, 60);
  CAPTURE(rate);
  Stage stage(R"(
    #########
    #########
    #########
    #a.....b#
    #########)",
              {.steps_per_second = rate});
  const std::array ids{stage.spawn_at(stage.at('a')), stage.spawn_at(stage.at('b'))};
  stage.world.order(ids[0], GoTo{stage.at('b')});
  stage.world.order(ids[1], GoTo{stage.at('a')});
  stage.run(25);
  const std::array places{stage.position(ids[0]), stage.position(ids[1])};
  stage.run(20);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    CHECK(stage.position(ids[i]) == places[i]);
    CHECK(stage.state(ids[i]) == WalkState::Blocked);
    CHECK(stage.world.waiting(ids[i])->reason == WaitReason::Bodies);
  }

  SECTION("because a niche opens") {
    for (const int y : {1, 2}) stage.world.set_tile(4, y, TileKind::Free).value();
    stage.world.run_for(20);
  }
  SECTION("because one is removed") {
    stage.world.remove(ids[1]);
    stage.run(10);
  }
  CHECK(stage.state(ids[0]) == WalkState::Arrived);
  CHECK(stage.count<Blocked>() == 2);
}

TEST_CASE("One who is blocked for good holds no turn against others, and makes room for them") {
  Stage stage(R"(
    ###################
    #...#######...#####
    #.c........d....ab#
    #...#######...#####
    ###################)",
              {.steps_per_second = 20});
  // The one at the end is too wide to leave.
  const AgentId plug = stage.spawn({.position = stage.at('b'), .radius = 0.48F});
  stage.world.add_obstacle({.position = stage.at('a') + Vec2(0, -0.5), .radius = 0.2F}).value();
  const AgentId stuck = stage.spawn_at(stage.at('c'));
  stage.world.order(stuck, GoTo{stage.at('b')});
  REQUIRE(stage.run_until(stuck, WalkState::Blocked, 25));
  const AgentId other = stage.spawn_at(stage.at('d'));
  stage.world.order(other, GoTo{stage.at('a') + Vec2(-0.8, 0)});
  CHECK(stage.run_until(other, WalkState::Arrived, 20));
  stage.world.order(other, GoTo{stage.at('c')});
  CHECK(stage.run_until(other, WalkState::Arrived, 20));
  CHECK(stage.count<Blocked>(stuck) == 1);
  CHECK(stage.distance(plug, stage.at('b')) < 1);
}

TEST_CASE("Whatever a game does in a cramped maze, bodies keep apart and a restored world keeps in step") {
  const auto seed = static_cast<std::uint64_t>(GENERATE(1, 3, 4));
  CAPTURE(seed);
  test::RandomMaze maze(seed);
  const test::CrowdScene scene = maze.make_cramped();
  Stage stage({.map = scene.map, .steps_per_second = 10});
  World& world = stage.world;
  std::vector<AgentId> ids;
  ids.reserve(scene.people.size());
  for (const test::Person& person : scene.people) ids.push_back(stage.spawn(person.body));
  base::Random random = base::Random::stream(seed, 2);
  const auto pick = [&] { return random.below(static_cast<std::uint32_t>(ids.size())); };
  int plans_seen = 0;
  for (int round = 0; round < 60; ++round) {
    const std::uint32_t index = pick();
    const AgentId id = ids[index];
    const AgentId other = ids[(index + 1) % ids.size()];
    const Point place = scene.people[pick()].body.position;
    const std::array<Order, 6> orders{GoTo{place}, GoTo{place}, GoTo{place, 1}, Follow{other}, Wander{}, Idle{}};
    const std::uint32_t choice = random.below(orders.size() + 2);
    if (choice < orders.size()) {
      world.order(id, orders[choice]).value();
    } else if (choice == orders.size()) {
      world.set_immovable(id, random.below(3) == 0).value();
    } else {
      const Agent before = stage.agent(id);
      world.remove(id).value();
      ids[index] = stage.spawn({.position = before.position, .radius = before.radius - 0.01F});
    }
    const std::vector<std::uint8_t> bytes = world.save();
    world.run_for(2);
    CHECK(test::deepest_overlap(all_agents(world)) < 1e-4F);
    if (!shows_a_plan(world)) continue;
    ++plans_seen;
    const std::uint64_t hash = world.state_hash();
    world.restore(bytes).value();
    world.run_for(2);
    REQUIRE(world.state_hash() == hash);
  }
  CHECK(plans_seen > 0);
}

TEST_CASE("The pebble solver knows how much room it takes to change places") {
  // A corridor of five tiles, with a niche of one in the middle.
  TileMapDef tiles{.width = 7, .height = 4};
  for (const char tile : std::string_view("#######"
                                          "###.###"
                                          "#.....#"
                                          "#######"))
    tiles.blocked.push_back(tile == '#' ? 1 : 0);
  const auto can_cross = [&](const std::vector<Vec2>& pebbles) {
    return test::PebbleMotion(tiles).can_reach(pebbles, pebbles[0], {5, 2});
  };
  CHECK(can_cross({{1, 2}, {5, 2}}));
  CHECK(can_cross({{1, 2}, {4, 2}, {5, 2}}));
  CHECK_FALSE(can_cross({{1, 2}, {3, 2}, {4, 2}, {5, 2}}));
  tiles.blocked[10] = 1;
  CHECK_FALSE(can_cross({{1, 2}, {5, 2}}));
}

TEST_CASE("In cramped mazes that can be solved, everybody arrives and comes to rest") {
  int solvable = 0;
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    test::RandomMaze maze(seed);
    test::CrowdScene scene = maze.make_cramped();
    scene.steps_per_second = 10;
    if (!is_solvable(maze.tiles(), scene.people)) continue;
    ++solvable;
    check_untied(scene);
  }
  CHECK(solvable >= 4);
}

TEST_CASE("A tiny body beyond a wall does not keep a plan from reaching a siding that is far off") {
  Stage stage(R"(
    ########################
    ##############.#########
    #t############.#########
    ##############.#########
    #zba...................#
    ########################)",
              {.steps_per_second = 10});
  stage.spawn({.position = stage.at('t'), .radius = GENERATE(0.0F, 0.05F)});
  stage.spawn({.position = stage.at('b')});
  const AgentId walker = stage.spawn({.position = stage.at('a')});
  stage.world.order(walker, GoTo{stage.at('z')});
  CHECK(stage.run_until([&] { return stage.state(walker) == WalkState::Arrived; }, 60));
}

TEST_CASE("Those who stand between a blocked walker and what blocks it come to rest") {
  Stage stage("a.....bcd.z", {.steps_per_second = GENERATE(10, 30)});
  stage.spawn({.position = stage.at('d'), .immovable = true});
  stage.spawn({.position = stage.at('c')});
  if (GENERATE(false, true)) stage.spawn({.position = stage.at('b')});
  const AgentId walker = stage.spawn({.position = stage.at('a')});
  stage.world.order(walker, GoTo{stage.at('z')});
  stage.run(60);
  CHECK(stage.state(walker) == WalkState::Blocked);
  const auto is_moving = [](const Agent& agent) { return glm::length(agent.velocity) > 0.01F; };
  CHECK_FALSE(stage.run_until([&] { return std::ranges::any_of(all_agents(stage.world), is_moving); }, 10));
}
