// Floors above floors.
#include "support/catch.hpp"
#include "support/levels.hpp"
#include "support/stage.hpp"

#include <glm/geometric.hpp>

using namespace npc;
using npc::test::Stage;

namespace {

WorldDef upstairs_hall() { return {.map = Map::from_surface(test::hall_with_gallery()).value()}; }

}  // namespace

TEST_CASE("An agent stays on the ground's height, and does not arrive under its goal") {
  Stage stage(upstairs_hall());
  const AgentId walker = stage.spawn_at({8, 5.5, 0});
  stage.world.order(walker, GoTo{{10, 5.5, 3.9}, 3});
  stage.step();
  CHECK(stage.world.route(walker)->back().z == 3);
  float height = 0;
  REQUIRE(stage.run_until([&] {
    const Vec3 feet = stage.agent(walker).position;
    CHECK(feet.z == Approx(stage.world.map().nearest_point(feet)->z).margin(0.002));
    CHECK(std::abs(feet.z - std::exchange(height, feet.z)) < 0.01);
    return stage.state(walker) != WalkState::OnWay;
  }));
  CHECK(stage.count<Arrived>() == 1);
  CHECK(height == 3);
}

TEST_CASE("Agents on different floors do not avoid, see or hear each other") {
  Stage stage(upstairs_hall());
  const AgentId above = stage.spawn({.position = {15, 5.5, 3}, .facing = {-1, 0}, .senses = {.watches = {"thief"}}});
  const AgentId below = stage.spawn({.position = {8, 5.5, 0}, .tags = {"thief"}});
  stage.world.add_item({.kind = "coin", .position = {14.5, 5.5, 0}}).value();
  stage.world.order(below, GoTo{{22, 5.5, 0}});
  stage.run(5, [&] { CHECK(stage.position(below).y == 5.5F); });
  CHECK(stage.world.agents_near({15, 5.5, 3}, 2).value() == std::vector{above});
  CHECK_FALSE(stage.world.thing_in_front(above).value());
  stage.world.make_noise({.position = {15, 5.5, 0}, .range = 10, .source = below});
  stage.run(6);
  CHECK(stage.agent(above).position == Vec3(15, 5.5, 3));
  CHECK(stage.count<Seen>() + stage.count<Heard>() == 0);

  stage.world.make_noise({.position = {15, 5.5, 0}, .range = 60, .source = below});
  stage.world.teleport(below, {10, 5.5, 3});
  stage.run(1);
  CHECK(stage.count<Seen>(above) == 1);
  REQUIRE(stage.count<Heard>(above) == 1);
  CHECK(stage.events<Heard>()[0].distance == Approx(43).margin(1));
}

TEST_CASE("Zones, doors and obstacles belong to their own floor") {
  Stage stage(upstairs_hall());
  stage.world.add_zone({.centre = {12, 5.5, 3}, .radius = 1}).value();
  stage.world.add_zone({.area = box({13, 4}, {14, 7}), .bottom = 2}).value();
  stage.world.add_door({.position = {16, 5.5, 3}, .state = DoorState::Locked}).value();
  stage.world.add_obstacle({.position = {19, 5.5, 3}, .radius = 0.5F}).value();
  const AgentId below = stage.spawn_at({8, 5.5, 0});
  stage.world.order(below, GoTo{{22, 5.5, 0}});
  stage.run(11, [&] { CHECK(stage.position(below).y == 5.5F); });
  CHECK(stage.count<Arrived>(below) == 1);
  CHECK(stage.count<ZoneEntered>() == 0);

  const AgentId above = stage.spawn_at({8, 5.5, 3});
  stage.world.order(above, GoTo{{22, 5.5, 3}});
  CHECK(stage.run_until(above, WalkState::NoWay));
  CHECK(stage.count<ZoneEntered>(above) == 2);
  CHECK(stage.position(above).x == Approx(15.5).margin(0.3));
}

TEST_CASE("A follower goes round by the stair to a leader overhead") {
  Stage stage(upstairs_hall());
  const AgentId leader = stage.spawn_at({20, 5.5, 0});
  const AgentId dog = stage.spawn_at({19, 5.5, 0});
  stage.world.order(dog, Follow{.target = leader, .distance = 2, .run = true});
  stage.run(1);
  stage.world.teleport(leader, {20, 5.5, 3});
  stage.run(15);
  CHECK(stage.count<Arrived>(dog) == 2);
  CHECK(stage.agent(dog).position.z == 3);
}

TEST_CASE("The game can move a body upstairs by its centre, or with no height at all") {
  const bool gives_height = GENERATE(false, true);
  Stage stage(upstairs_hall());
  const AgentId walker = stage.spawn({.position = {25, 5.5, 0.9}, .moved_by_host = true});
  stage.world.order(walker, GoTo{{25, 5.5, 3}});
  REQUIRE(stage.run_until([&] {
    const Agent now = stage.agent(walker);
    const Vec3 next = now.position + now.desired_velocity / 60.0F;
    const float centre = stage.world.map().nearest_point(next)->z + 0.9F;
    stage.world.set_position(walker, gives_height ? Point(next.x, next.y, centre) : Point(next.x, next.y));
    return now.walk_state == WalkState::Arrived;
  }));
  CHECK(stage.agent(walker).position.z == (gives_height ? 3.9F : 3));
}

TEST_CASE("A crowd on random trips between floors all arrives") {
  const int level = GENERATE(0, 1, 2);
  CAPTURE(level);
  const std::array levels{test::hall_with_gallery(), test::yard_with_ramp(), test::spiral_stair({8, 8}, 0.5F)};
  const Map map = Map::from_surface(levels.at(static_cast<std::size_t>(level))).value();
  const Vec3 start = map.nearest_point({8, 9}, 0.35F).value();
  Stage stage({.map = map});
  std::vector<std::pair<AgentId, Vec3>> trips;
  for (std::uint64_t i = 0; i < 16; ++i) {
    const AgentId id = stage.spawn_at(map.random_point({.from = start, .seed = i}).value());
    trips.emplace_back(id, map.random_point({.from = start, .seed = 100 + i}).value());
    stage.world.order(id, GoTo{trips.back().second});
  }
  stage.world.on<Arrived>([&](const Arrived& event) {
    CHECK(stage.agent(event.agent).position.z == Approx(event.target.get_if<Point>()->z).margin(0.1));
  });
  CHECK(stage.run_until([&] { return stage.count<Arrived>() == 16; }, 120));
  // Those who made way for the last go back, even down a whole turn of the stair.
  stage.run(15);
  for (const auto& [id, goal] : trips) CHECK(stage.agent(id).position.z == Approx(goal.z).margin(1));
}

TEST_CASE("A body that goes several metres in a step keeps to its own floor") {
  const int level = GENERATE(0, 1, 2);
  const std::array levels{test::hall_with_gallery(), test::yard_with_ramp(), test::spiral_stair({8, 8}, 0.5F)};
  const Map map = Map::from_surface(levels.at(static_cast<std::size_t>(level))).value();
  const Vec3 start = map.nearest_point({8, 9}, 0.35F).value();
  World world = World::create({.map = map, .steps_per_second = 1, .avoidance = false}).value();
  for (std::uint64_t i = 0; i < 40; ++i) {
    const AgentId id = world
                           .spawn({.position = map.random_point({.from = start, .seed = i}).value(),
                                   .radius = 0.1F,
                                   .walk_speed = 12,
                                   .acceleration = instant,
                                   .turn_rate = instant})
                           .value();
    world.order(id, Wander{.radius = 40, .style = i % 2 == 0 ? WanderStyle::FourDirections : Wander{}.style}).value();
  }
  float farthest_off = 0;
  while (world.step_count() < 200) {
    world.step();
    for (const Agent& agent : world.agents())
      farthest_off = std::max(farthest_off, glm::distance(agent.position, map.nearest_point(agent.position).value()));
  }
  CAPTURE(level);
  CHECK(farthest_off < 0.01);
}

TEST_CASE("A teleport is gone round only on its own floor") {
  Stage stage(upstairs_hall());
  const int floor = GENERATE(0, 3);
  stage.world.add_zone({.centre = {12, 5.5, floor}, .radius = 0.3F, .teleport_to = {8, 5.5, 0}}).value();
  const AgentId walker = stage.spawn_at({8, 5.5, 0});
  stage.world.order(walker, GoTo{{16, 5.5, 0}});
  float furthest_aside = 0;
  stage.run(7, [&] { furthest_aside = std::max(furthest_aside, std::abs(stage.position(walker).y - 5.5F)); });
  CHECK(stage.count<Arrived>() == 1);
  CHECK(stage.count<ZoneEntered>() == 0);
  CHECK((furthest_aside > 0.3F) == (floor == 0));
}
