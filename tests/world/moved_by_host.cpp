// Bodies that the game moves.
#include "support/catch.hpp"
#include "support/stage.hpp"

#include <glm/geometric.hpp>

using namespace npc;
using test::Stage;

namespace {

constexpr std::string_view joined_rooms = R"(
  ################
  #.a....#.....b.#
  #......#.......#
  #..............#
  #.d....#.....c.#
  ################)";

void play(Stage& stage, double seconds, int frames_per_second, const std::function<void()>& after_frame = {}) {
  for (int frame = 0; frame < seconds * frames_per_second; ++frame) {
    stage.host_frame(1.0 / frames_per_second);
    if (after_frame) after_frame();
  }
}

}  // namespace

TEST_CASE("A body that the game moves is only given a desired velocity") {
  Stage stage;
  const AgentId body = stage.spawn({.moved_by_host = true});
  stage.world.order(body, GoTo{{0, 5}});
  stage.run(8);
  CHECK(stage.position(body) == Vec2(0, 0));
  CHECK(stage.agent(body).desired_velocity.y == Approx(1.4));
  CHECK(stage.speed(body) == 0);
  CHECK(stage.state(body) == WalkState::OnWay);

  stage.world.set_position(body, {0, 5});
  stage.step();
  CHECK(stage.count<Arrived>() == 1);
  CHECK(stage.agent(body).desired_velocity == Vec3(0));
}

TEST_CASE("Every behaviour works on a body that the game moves, at any frame rate") {
  const int rate = GENERATE(10, 30, 50, 60, 144);
  const float agility = GENERATE(8.0F, instant);
  CAPTURE(rate, agility);
  Stage stage(joined_rooms);
  const AgentId body =
      stage.spawn({.position = stage.at('a'), .acceleration = agility, .turn_rate = agility, .moved_by_host = true});
  const auto keeps_to_the_floor = [&] {
    const Vec3 at = stage.agent(body).position;
    REQUIRE(glm::distance(stage.world.map().nearest_point(at, 0.3F).value(), at) < 0.01);
  };

  SECTION("GoTo") {
    stage.world.order(body, GoTo{.target = stage.at('b'), .run = true});
    play(stage, 6, rate, keeps_to_the_floor);
    CHECK(stage.count<Arrived>() == 1);
    CHECK(stage.distance(body, stage.at('b')) <= 0.1);
    CHECK(stage.speed(body) == 0);
  }
  SECTION("Patrol") {
    stage.world.order(body, Patrol{.waypoints = {stage.at('b'), stage.at('c'), stage.at('d')}, .run = true});
    play(stage, 22, rate, keeps_to_the_floor);
    CHECK(stage.count<Arrived>() >= 6);
  }
  SECTION("Follow") {
    const AgentId leader = stage.spawn_at(stage.at('c'));
    stage.world.order(body, Follow{.target = leader, .distance = 2, .run = true});
    play(stage, 8, rate, keeps_to_the_floor);
    CHECK(stage.count<Arrived>() == 1);
    CHECK(stage.distance(body, leader) == Approx(1.95).margin(0.051));
  }
  SECTION("Wander to spots") {
    stage.world.order(body, Wander{.radius = 8, .shortest_pause = 0, .longest_pause = 0, .run = true});
    play(stage, 40, rate, keeps_to_the_floor);
    CHECK(stage.count<Arrived>() > 15);
  }
  SECTION("Wander in four directions") {
    stage.world.order(body, Wander{.radius = 4, .style = WanderStyle::FourDirections});
    Vec2 last = stage.at('a');
    float walked = 0;
    int turns = 0;
    SpriteDirection heading = SpriteDirection::Right;
    play(stage, 40, rate, [&] {
      keeps_to_the_floor();
      const Vec2 at = stage.position(body);
      REQUIRE((at.x == last.x || at.y == last.y));
      walked += stage.distance(body, std::exchange(last, at));
      const SpriteDirection now = four_way(stage.agent(body).desired_velocity);
      if (stage.agent(body).desired_velocity != Vec3(0) && std::exchange(heading, now) != now) ++turns;
    });
    CHECK(walked > 30);
    CHECK(turns < 40);
  }
  SECTION("PlayerControlled") {
    stage.world.order(body, PlayerControlled{});
    stage.world.steer(body, {0.6, -0.8}, true);
    play(stage, 5, rate, keeps_to_the_floor);
    CHECK(stage.distance(body, {6.65F, 1.35F}) < 0.05);
  }
}

TEST_CASE("Steady movement by the game is seen as a steady velocity, whatever the frame rate") {
  const int rate = GENERATE(10, 30, 50, 60, 144);
  const bool moved_by_host = GENERATE(true, false);
  CAPTURE(rate, moved_by_host);
  Stage stage;
  const AgentId cart = stage.spawn({.moved_by_host = moved_by_host});
  for (int frame = 1; frame <= rate; ++frame) {
    stage.world.set_position(cart, {4.0 * frame / rate, 0});
    stage.world.update(1.0 / rate);
    if (stage.world.step_count() == 0) continue;
    const Agent seen = stage.agent(cart);
    REQUIRE(seen.velocity.x == Approx(4).epsilon(0.001));
    REQUIRE(seen.draw_position == seen.position);
    // One that npc moves is being carried, and its legs are still.
    REQUIRE(seen.gait == (moved_by_host ? Gait::Run : Gait::Idle));
  }
  stage.world.update(0.1);
  CHECK(stage.speed(cart) == 0);
}

TEST_CASE("Others can follow an idle body that the game moves, and match its pace") {
  const int rate = GENERATE(10, 50, 144);
  CAPTURE(rate);
  Stage stage;
  const AgentId hero = stage.spawn({.position = {3, 0}, .moved_by_host = true});
  const AgentId dog = stage.spawn({});
  stage.world.order(dog, Follow{.target = hero, .distance = 2, .run = true, .match_pace = true});
  for (int frame = 1; frame <= 30 * rate; ++frame) {
    stage.world.set_position(hero, {3 + 1.0 * frame / rate, 0});
    stage.world.update(1.0 / rate);
  }
  CHECK(stage.distance(dog, hero) < 2.6);
  CHECK(stage.count<Arrived>() <= 2);
}

TEST_CASE("The game can take over a body in mid-stride, and hand it back from anywhere") {
  Stage stage(joined_rooms);
  const AgentId body = stage.spawn_at(stage.at('a'));
  stage.world.order(body, GoTo{stage.at('b')});
  stage.run(1);
  stage.world.set_moved_by_host(body, true);
  const Vec2 taken_at = stage.position(body);
  stage.run(1);
  CHECK(stage.position(body) == taken_at);
  CHECK(stage.speed(body) == 0);
  play(stage, 1, 60);
  CHECK(stage.speed(body) == Approx(1.4).epsilon(0.01));

  stage.world.set_position(body, {-500, 300});
  stage.run(1);
  CHECK(stage.world.set_moved_by_host(body, false).error().code == ErrorCode::OffMap);
  CHECK(stage.take_errors().size() == 1);

  stage.world.set_position(body, {3, 0.9});
  stage.world.set_moved_by_host(body, false);
  CHECK(stage.distance(body, {3, 1.35F}) < 0.01);
  stage.step();
  CHECK(stage.speed(body) <= 1.401);
  CHECK(stage.run_until(body, WalkState::Arrived, 15));
}

TEST_CASE("A walker that the game nudges keeps its route, and plans again if a wall comes between") {
  Stage stage(joined_rooms);
  const AgentId body = stage.spawn_at(stage.at('a'));
  stage.world.order(body, GoTo{stage.at('b')});
  stage.run(1);
  stage.world.set_position(body, stage.position(body) + Vec2(0, 0.2F));
  REQUIRE(stage.run_until([&] { return stage.position(body).x > 10; }));
  CHECK(stage.plans(body) == 1);
  stage.world.set_position(body, stage.at('a'));
  CHECK(stage.run_until(body, WalkState::Arrived, 12));
}
