// A walker holds its course between neighbour scans. None of that may show.
#include "support/catch.hpp"
#include "support/stage.hpp"
#include "world/world_state.hpp"

using namespace npc;
using test::Stage;

namespace {

constexpr std::string_view hall = R"(
  ######################
  #....................#
  #....................#
  #.a................b.#
  #....................#
  #....................#
  ######################)";

/// A walker at full pace, `steps` after some neighbour scan.
AgentId set_off(Stage& stage, int steps) {
  const AgentId walker = stage.spawn({.position = stage.at('a'), .acceleration = instant, .turn_rate = instant});
  stage.world.order(walker, GoTo{stage.at('b')});
  stage.step(60 + steps);
  REQUIRE(stage.speed(walker) == Approx(1.4));
  return walker;
}

// The records that a course depends on cannot be written without `change_course`.
template <class Array>
constexpr bool is_read_only = std::is_const_v<std::remove_reference_t<decltype(std::declval<Array&>()[0])>>;
static_assert(is_read_only<decltype(crowd::Crowd::bodies)> && is_read_only<decltype(crowd::Crowd::params)> &&
              is_read_only<decltype(crowd::Crowd::trips)> && is_read_only<decltype(crowd::Crowd::routes)>);

/// All that a coasting body took for granted when it chose its course.
auto premises_of(const crowd::Crowd& crowd, crowd::Slot slot) {
  const crowd::Body& body = crowd.bodies[slot];
  const crowd::BodyParams& params = crowd.params[slot];
  const crowd::MoveTarget& target = crowd.trips[slot].target;
  const crowd::Route& route = crowd.routes[slot];
  return std::tuple(body.drive, body.pace, body.speed_factor, body.radius, body.acceleration, body.moved_by_host,
                    params.turn_rate, params.avoided, params.layers, target.goal.ground, target.stop_within,
                    target.leader, route.ready, route.end, route.to_link, route.bends.size());
}

}  // namespace

TEST_CASE("A walker heeds a command in the very next step, whenever it last scanned") {
  const int steps = GENERATE(range(0, 6));
  CAPTURE(steps);
  Stage stage(hall);
  const AgentId walker = set_off(stage, steps);
  Vec2 expected{0, 0};
  SECTION("a new goal") {
    stage.world.order(walker, GoTo{stage.at('a')});
    expected = {-1.4F, 0};
  }
  SECTION("a run to the same goal") {
    stage.world.order(walker, GoTo{.target = stage.at('b'), .run = true});
    expected = {4, 0};
  }
  SECTION("a new speed") {
    stage.world.set_speeds(walker, 0.5F, 4);
    expected = {0.5F, 0};
  }
  SECTION("a halt") { stage.world.halt(walker); }
  stage.step();
  CHECK(stage.agent(walker).velocity.x == Approx(expected.x).margin(1e-3));
}

TEST_CASE("Whatever changes what a walker's course depends on ends its coasting") {
  const Map map =
      Map::from_shapes({.floors = {box({0, -5}, {40, 5})}, .terrain = {{"mud", box({8, -5}, {12, 5})}}}).value();
  Stage stage({.map = map});
  World& world = stage.world;
  const AgentId walker = stage.spawn({.position = {1, 0}, .terrain = {{.kind = "mud", .speed = 0.5F}}});
  world.order(walker, GoTo{{39, 0}});
  stage.step(90);
  const crowd::Crowd& crowd = detail::WorldAccess::state(world).store.crowd;
  REQUIRE(crowd.coasting[0]);
  const auto before = premises_of(crowd, 0);

  SECTION("a goal that moves a little") { world.order(walker, GoTo{{39, 1}}); }
  SECTION("another distance to stop at") { world.order(walker, GoTo{.target = {39, 0}, .stop_within = 2}); }
  SECTION("a run") { world.order(walker, GoTo{.target = {39, 0}, .run = true}); }
  SECTION("a halt") { world.halt(walker); }
  SECTION("speeds") { world.set_speeds(walker, 1, 2); }
  SECTION("agility") { world.set_agility(walker, 1, 1); }
  SECTION("a radius") { world.set_radius(walker, 0.5F); }
  SECTION("being moved by the game") { world.set_moved_by_host(walker, true); }
  SECTION("not being avoided") { world.set_avoided(walker, false); }
  SECTION("layers") { world.set_layers(walker, 2); }
  SECTION("a teleport") { world.teleport(walker, {2, 2}); }
  SECTION("a step into mud") {
    for (int step = 0; step < 600 && crowd.bodies[0].speed_factor == 1; ++step) stage.step();
  }
  REQUIRE((premises_of(crowd, 0) != before));
  CHECK_FALSE(crowd.coasting[0]);
}

TEST_CASE("A walker never steps into a body that appears just ahead of it") {
  const int steps = GENERATE(range(0, 6));
  CAPTURE(steps);
  Stage stage(hall);
  const AgentId walker = set_off(stage, steps);
  const AgentId post = stage.spawn({.position = stage.position(walker) + Vec2{0.72F, 0}, .immovable = true});
  float nearest = 1;
  stage.run(1, [&] { nearest = std::min(nearest, stage.distance(walker, post)); });
  CHECK(nearest > 0.699F);
}

TEST_CASE("A walker stops at the edge of the ring round its goal, however quick it is") {
  const float speed = GENERATE(1.4F, 9.0F, 30.0F);
  const int steps = GENERATE(range(0, 6));
  CAPTURE(speed, steps);
  Stage stage(hall);
  stage.step(steps);
  const AgentId walker = stage.spawn({.position = stage.at('a'), .walk_speed = speed, .acceleration = instant});
  stage.world.order(walker, GoTo{.target = stage.at('b'), .stop_within = 3});
  REQUIRE(stage.run_until(walker, WalkState::Arrived, 15));
  CHECK(stage.distance(walker, stage.at('b')) == Approx(3).margin(0.01));
}

TEST_CASE("A body whose pace falls to next to nothing in mid-turn keeps a whole facing") {
  Stage stage;
  const AgentId walker = stage.spawn({.turn_rate = 1});
  stage.world.order(walker, GoTo{{100, 30}});
  stage.run(0.1);
  stage.world.set_speeds(walker, 1e-19F, 1e-19F);
  stage.run(1, [&] {
    const Vec3 facing = stage.agent(walker).facing;
    REQUIRE(std::hypot(facing.x, facing.y) == Approx(1));
  });
}
