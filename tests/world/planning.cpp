// How the searches of many agents share a step.
#include "support/catch.hpp"
#include "support/innards.hpp"
#include "support/stage.hpp"

#include <algorithm>

using namespace npc;
using test::Stage;

namespace {

/// A pillar on every eighth tile each way, and a sealed room from 200 to 210.
Map pillared_hall(int side) {
  TileMapDef def{.width = side, .height = side};
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const int ring = std::max(std::abs(x - 205), std::abs(y - 205));
      def.blocked.push_back(ring == 5 || (x % 8 == 0 && y % 8 == 0) ? 1 : 0);
    }
  }
  return Map::from_tiles(def).value();
}

/// Pillars and bogs, and a lake from 20 to 50 each way. In that, one island is from 33 to 37, and one lies beside it.
Map lake_country() {
  ShapeMapDef def{.floors = {box({0, 0}, {256, 256})}};
  for (int y = 0; y < 256; y += 8) {
    for (int x = 0; x < 256; x += 8) {
      const Vec2 low(x, y);
      if (std::max(x, y) < 56) continue;
      def.walls.push_back(box(low, low + 1.0F));
      if ((x / 8 + 3 * (y / 8)) % 7 == 0) def.terrain.push_back({"mud", box(low + 2.0F, low + 7.0F)});
    }
  }
  def.terrain.insert(
      def.terrain.end(),
      {{"water", box({20, 20}, {50, 50})}, {"sand", box({33, 33}, {37, 37})}, {"sand", box({39, 33}, {42, 37})}});
  return Map::from_shapes(def).value();
}

/// Steps until nobody waits for a route.
std::uint64_t work_to_plan(World& world) {
  std::uint64_t work = 0;
  for (bool is_waiting = true; is_waiting;) {
    world.step();
    work += world.counters().search_work;
    is_waiting = std::ranges::any_of(
        world.agents(), [&](const Agent& agent) { return world.waiting(agent.id)->reason == WaitReason::Plan; });
  }
  return work;
}

std::uint64_t total_plans(const Stage& stage) {
  std::uint64_t plans = 0;
  for (const Agent& agent : stage.world.agents()) plans += stage.plans(agent.id);
  return plans;
}

/// Steps until `is_done`, and returns the most work of a step. On the way, copies must go on exactly as the world does.
std::uint64_t worst_step_until(World& world, const WorldDef& def, const std::function<bool()>& is_done) {
  std::uint64_t worst = 0;
  std::vector<World> copies;
  for (int step = 0; !is_done(); ++step) {
    REQUIRE(step < 2'000);
    if (std::has_single_bit(static_cast<unsigned>(step))) {
      Checkpoint checkpoint;
      world.save(checkpoint).value();
      copies.emplace_back(World::create(def).value()).restore(checkpoint).value();
      copies.emplace_back(World::create(def).value()).restore(world.save()).value();
    }
    world.step();
    for (World& copy : copies) copy.step();
    worst = std::max(worst, world.counters().search_work);
  }
  for (const World& copy : copies) CHECK(copy.save() == world.save());
  return worst;
}

}  // namespace

TEST_CASE("200 agents sent into a sealed room each say NoWay once, and then search no more") {
  Stage stage({.map = pillared_hall(512), .steps_per_second = 30});
  for (int i = 0; i < 200; ++i) {
    const AgentId id = stage.spawn_at(Vec2(160.5, 185.5) + 2.0F * Vec2(i % 10, i / 10));
    stage.world.order(id, GoTo{.target = {202.5, 205.5}, .run = true});
  }
  REQUIRE(stage.run_until([&] { return stage.count<NoWay>() == 200; }, 60));
  stage.run(10);
  const std::uint64_t plans = total_plans(stage);
  stage.run(20);
  CHECK(total_plans(stage) == plans);
  CHECK(stage.log.size() == 200);
  for (const Agent& agent : stage.world.agents()) {
    CHECK(stage.count<NoWay>(agent.id) == 1);
    CHECK(stage.distance(agent.id, {199.65F, 205.5F}) < 15);
  }
}

TEST_CASE("10,000 orders in one frame are served in turn, a share in each step") {
  Stage stage({.map = pillared_hall(192), .avoidance = false});
  std::vector<AgentId> ids;
  for (int i = 0; i < 10'000; ++i) {
    const Vec2 start = Vec2(i % 100, i / 100) + 1.5F;
    ids.push_back(stage.spawn_at(start));
    stage.world.order(ids.back(), GoTo{start + Vec2(59, 43)});
  }
  CHECK(total_plans(stage) == 0);

  std::size_t served = 0;
  for (int step = 1; served < ids.size(); ++step) {
    REQUIRE(step < 600);
    // One agent that is given a new goal in every step cannot hold up the rest.
    stage.world.order(ids.front(), GoTo{{180, 100 + step % 2}});
    stage.world.step();
    const auto has_plan = [&](AgentId id) { return stage.plans(id) > 0; };
    REQUIRE(std::is_partitioned(ids.begin(), ids.end(), has_plan));
    const auto now_served = static_cast<std::size_t>(std::count_if(ids.begin(), ids.end(), has_plan));
    REQUIRE(now_served > served);
    REQUIRE(now_served - served < 1'500);
    served = now_served;
  }
}

TEST_CASE("An agent whose goal is changed in every step still gets going on a large map") {
  Stage stage({.map = pillared_hall(512)});
  const AgentId chaser = stage.spawn_at({2, 2});
  stage.run(2, [&] { stage.world.order(chaser, GoTo{{500, 300 + stage.world.time()}}); });
  CHECK(stage.distance(chaser, {2, 2}) > 2);
}

TEST_CASE("A short walk is planned at once while many are sent to a room that is locked or guarded") {
  const bool is_guarded = GENERATE(false, true);
  Stage stage({.map = pillared_hall(256)});
  stage.world.set_tile(200, 205, TileKind::Free).value();
  if (is_guarded) {
    stage.spawn({.position = {200.5, 205.5}, .immovable = true});
  } else {
    stage.world.add_door({.position = {200.5, 205.5}, .state = DoorState::Locked}).value();
  }
  for (int i = 0; i < 20; ++i) stage.world.order(stage.spawn_at({190, 195 + i}), GoTo{{206, 206}});
  const AgentId bystander = stage.spawn_at({2, 2});
  std::uint64_t work = 0;
  stage.world.on_step([&](const World& world) { work += world.counters().search_work; });
  for (int trip = 0; trip < 15; ++trip) {
    stage.world.order(bystander, GoTo{{trip % 2 == 0 ? 14 : 2, 6}});
    REQUIRE(stage.run_until([&] { return stage.world.waiting(bystander)->reason != WaitReason::Plan; }, 0.1));
    stage.run(1);
  }
  CHECK(stage.count<NoWay>() + stage.count<Blocked>() > 0);
  // One search that failed by itself would take more than this.
  CHECK(work / total_plans(stage) < 20'000);
}

TEST_CASE("Many long routes take as long at any step rate, and those who wait for one set off meanwhile") {
  // The way to the goal starts in the opposite direction, round the end of a long wall.
  const Map map = Map::from_shapes({.floors = {box({0, 0}, {200, 200})},
                                    .walls = {box({10, 99}, {200, 101})},
                                    .terrain = {{"mud", box({0, 150}, {150, 160})}}})
                      .value();
  const auto seconds_at = [&](int rate) {
    Stage stage({.map = pillared_hall(192), .steps_per_second = rate, .avoidance = false});
    for (int i = 0; i < 2'000; ++i)
      stage.world.order(stage.spawn_at(Vec2(i % 50, i / 50) + 1.5F), GoTo{Vec2(i % 37, i % 41) + 140.5F});
    const auto has_routes = [&] { return stage.world.time() > 0 && stage.world.counters().plans_waiting == 0; };
    REQUIRE(stage.world.run_until(has_routes, 20).value());
    return stage.world.time();
  };
  CHECK(seconds_at(10) == Approx(seconds_at(60)).epsilon(0.3));

  World world = World::create({.map = map, .avoidance = false}).value();
  for (int i = 0; i < 6'000; ++i) {
    const AgentDef def{.position = {100 + i % 90, 90 - i / 90},
                       .terrain = {{.kind = "mud", .cost = 2 + static_cast<float>(i % 50)}}};
    world.order(world.spawn(def).value(), GoTo{{190, 190}});
  }
  world.run_for(0.5);
  int waiting = 0;
  for (const Agent& agent : world.agents()) {
    if (world.waiting(agent.id)->reason != WaitReason::Plan) continue;
    waiting += agent.velocity.x < -0.5F ? 1 : 0;
    REQUIRE(agent.velocity.x <= 0);
  }
  CHECK(waiting > 500);
}

TEST_CASE("A search that takes many steps is not starved by an obstacle that moves in each") {
  World world = World::create({.map = pillared_hall(512), .steps_per_second = 240}).value();
  const ObstacleId cart = world.add_obstacle({.position = {4, 100}, .radius = 1}).value();
  const AgentId walker = world.spawn({.position = {2, 2}}).value();
  world.order(walker, GoTo{{500, 400}});
  int taken = 0;
  for (; world.stats(walker)->plans == 0 && taken < 200; ++taken) {
    world.move_obstacle(cart, {4, 100 + 0.01 * taken});
    REQUIRE(world.stats(walker)->plans == 0);
    world.step();
  }
  CHECK(taken > 2);
  CHECK(taken < 200);
}

TEST_CASE("A long search from a teleport's exit is spread over many steps") {
  const WorldDef def{.map = pillared_hall(512), .steps_per_second = 240};
  World world = World::create(def).value();
  // The walker's corridor lies across a teleport, which comes out on the far side of the hall.
  for (int x = 0; x < 8; ++x) world.set_tile(x, 3, TileKind::Wall).value();
  world.add_zone({.area = box({4, 0}, {5, 3}), .teleport_to = Point{500, 400}}).value();
  const AgentId walker = world.spawn({.position = {2, 2}}).value();
  world.order(walker, GoTo{{12, 2}});
  const std::uint64_t worst = worst_step_until(world, def, [&] { return world.stats(walker)->plans > 0; });
  CHECK(world.step_count() > 3);
  // That is the most that a search gets before it is known to be a long one.
  CHECK(worst < 40'000);
}

TEST_CASE("A choice among distant spots is searched for over many steps, and is still the shortest walk") {
  const WorldDef def{.map = pillared_hall(384), .steps_per_second = 240};
  World world = World::create(def).value();
  world.set_tile(200, 205, TileKind::Free).value();
  world.add_door({.position = {200.5, 205.5}, .state = DoorState::Locked}).value();
  world.add_spot({.position = {205, 205}, .name = "bed"}).value();
  world.add_spot({.position = {380, 330}, .name = "bed"}).value();
  const SpotId nearest_open = world.add_spot({.position = {370, 250}, .name = "bed"}).value();
  const SpotId stool = world.add_spot({.position = {4, 12}, .name = "stool"}).value();
  const AgentId sleeper = world.spawn({.position = {2, 2}}).value();
  const AgentId sitter = world.spawn({.position = {2, 4}}).value();

  world.order(sleeper, Occupy{"bed"});
  CHECK(test::innards_of(world)->store.crowd.budget.side_work < 12'000);
  CHECK(world.waiting(sleeper)->reason == WaitReason::Plan);
  world.order(sitter, Occupy{"stool"});
  world.run_for(0.05);
  CHECK(world.spot(stool)->holder == sitter);

  CHECK(worst_step_until(world, def, [&] { return world.spot(nearest_open)->holder == sleeper; }) < 40'000);
}

TEST_CASE("Two who ask for the same long way, and have different keys, both get their answers") {
  World world = World::create({.map = pillared_hall(384), .steps_per_second = 240}).value();
  world.add_door({.position = {20.5, 300.5}, .span = {1, 0}, .state = DoorState::Locked, .key = "key"}).value();
  const SpotId bed = world.add_spot({.position = {370, 250}, .name = "bed"}).value();
  const std::array ids{world.spawn({.position = {2.1, 2.1}, .inventory = {{"key"}}}).value(),
                       world.spawn({.position = {3.5, 3.5}}).value()};
  for (const AgentId id : ids) world.order(id, Occupy{bed});
  world.run_for(3);
  for (const AgentId id : ids) CHECK(world.walk_state(id) == WalkState::OnWay);
}

TEST_CASE("Hundreds who choose distant spots at once all get their answers") {
  World world = World::create({.map = pillared_hall(256), .avoidance = false}).value();
  for (int i = 0; i < 200; ++i) {
    const std::string name = "bed " + std::to_string(i);
    world.add_spot({.position = {215 + 2 * (i % 20), 150 + 2 * (i / 20)}, .name = name}).value();
    world.order(world.spawn({.position = {1 + 2 * (i % 20), 1 + 2 * (i / 20)}}).value(), Occupy{name});
  }
  const auto all_have_claims = [&] {
    return std::ranges::all_of(world.spots(), [](const Spot& spot) { return static_cast<bool>(spot.holder); });
  };
  CHECK(world.run_until(all_have_claims, 20).value());
}

TEST_CASE("A noise or an alarm reaches thousands within a second, the nearest first, and all run at once") {
  const bool is_emitted = GENERATE(false, true);
  World world = World::create({.map = pillared_hall(192), .avoidance = false}).value();
  const AgentId crier = world.spawn({.position = {1.5, 1.5}}).value();
  const Reaction flees{.on = is_emitted ? Trigger::Emitted : Trigger::Heard, .order = Flee{.distance = 250}};
  std::vector<AgentId> ids;
  ids.reserve(1'600);
  for (int i = 0; i < 1'600; ++i)
    ids.push_back(world.spawn({.position = Vec2(i % 40, i / 40) * 4.0F + 2.5F, .reactions = {flees}}).value());
  if (is_emitted) {
    world.order(crier, Emit{.name = "fire", .range = 400});
  } else {
    world.make_noise({.position = {1.5, 1.5}, .range = 400});
  }
  world.run_for(0.05);
  CHECK(world.agent(ids.front())->behaviour == Behaviour::Flee);
  CHECK(world.agent(ids.back())->behaviour == Behaviour::Idle);
  world.restore(world.save(), {.drop_working_state = true}).value();
  world.run_for(1);
  CHECK(std::ranges::all_of(ids, [&](AgentId id) { return world.agent(id)->behaviour == Behaviour::Flee; }));
  world.run_for(1);
  CHECK(std::ranges::count_if(ids, [&](AgentId id) { return world.agent(id)->gait == Gait::Run; }) > 1'500);
}

TEST_CASE("A goal in a lake or on an island is sought only as far as the nearest shore") {
  const Vec2 goal = GENERATE(Vec2(45, 30), Vec2(36, 35));
  Stage stage({.map = lake_country()});
  const AgentId walker = stage.spawn({.position = {62, 12}, .terrain = {{.kind = "water", .banned = true}}});
  stage.world.order(walker, GoTo{goal});
  // Searching the whole map takes over 100,000.
  CHECK(work_to_plan(stage.world) < 6'000);
  REQUIRE(stage.run_until(walker, WalkState::NoWay));
  CHECK(stage.distance(walker, {50.35F, goal.y}) < 0.6F);
}

TEST_CASE("An agent on an island finds out at once that it cannot leave") {
  Stage stage({.map = lake_country()});
  const AgentId castaway = stage.spawn({.position = {34, 34}, .terrain = {{.kind = "water", .banned = true}}});
  stage.world.order(castaway, GoTo{{250, 250}});
  CHECK(work_to_plan(stage.world) < 2'000);
  REQUIRE(stage.run_until(castaway, WalkState::NoWay));
  CHECK(stage.distance(castaway, {37, 37}) < 0.6F);
}

TEST_CASE("Agents who each have their own terrain costs search little more than those who share them") {
  const Map map = lake_country();
  const auto work_with = [&](int tables) {
    World world = World::create({.map = map, .avoidance = false}).value();
    for (int i = 0; i < 600; ++i) {
      const float cost = 3 + static_cast<float>(i % tables) / 16;
      const AgentDef def{.position = {60.5 + i % 30, 3 + i / 30 * 8}, .terrain = {{.kind = "mud", .cost = cost}}};
      world.order(world.spawn(def).value(), GoTo{{250.5 - i % 23, 251 - i % 19 * 8}});
    }
    return work_to_plan(world);
  };
  CHECK(work_with(40) < 3 * work_with(1));
}
