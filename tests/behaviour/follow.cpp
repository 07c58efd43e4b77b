#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

namespace {

constexpr std::string_view yard = R"(
  ######################
  #.f.......#......#...#
  #.........#..l...#.s.#
  #.........#......#...#
  #................#...#
  #................#...#
  ######################)";

/// How often the follower comes to a stand.
int stops_within(Stage& stage, AgentId follower, double seconds) {
  int stops = 0;
  bool moved = false;
  stage.run(seconds, [&] {
    const bool moves = stage.agent(follower).gait != Gait::Idle;
    if (std::exchange(moved, moves) && !moves) ++stops;
  });
  return stops;
}

}  // namespace

TEST_CASE("A follower stops at its distance across the ground, with one Arrived") {
  Stage stage;
  const AgentId leader = stage.spawn_at({10, 0, 50});
  const AgentId follower = stage.spawn({});
  stage.world.order(follower, Follow{.target = leader, .distance = 3});
  stage.run(20);
  CHECK(stage.distance(follower, leader) == Approx(3).margin(0.01));
  CHECK(stage.state(follower) == WalkState::Arrived);
  CHECK(stage.agent(follower).behaviour == Behaviour::Follow);
  REQUIRE(stage.log.size() == 1);
  CHECK(stage.events<Arrived>(follower).at(0).target == Target{leader});
}

TEST_CASE("The default following distance is two of the follower's radii") {
  const float radius = GENERATE(0.35F, 1.0F);
  Stage stage;
  const AgentId leader = stage.spawn({.position = {10, 0}, .radius = 0.1F});
  const AgentId follower = stage.spawn({.radius = radius});
  stage.world.order(follower, Follow{leader});
  REQUIRE(stage.run_until(follower, WalkState::Arrived));
  CHECK(stage.distance(follower, leader) == Approx(2 * radius).margin(0.01));
}

TEST_CASE("A follower that touches its target has arrived, however short its distance") {
  Stage stage;
  const AgentId giant = stage.spawn({.position = {10, 0}, .radius = 2});
  const AgentId follower = stage.spawn({});
  stage.world.order(follower, Follow{.target = giant, .distance = 0});
  stage.run(20);
  CHECK(stage.distance(follower, giant) == Approx(2.35).margin(0.03));
  CHECK(stage.position(giant) == Vec2(10, 0));
  CHECK(stage.count<Arrived>() == 1);
}

TEST_CASE("A follower walks unless told to run, and falls behind anything faster") {
  Stage stage;
  const AgentId leader = stage.spawn({.position = {3, 0}, .walk_speed = 2});
  const AgentId walker = stage.spawn_at({0, 1});
  const AgentId runner = stage.spawn_at({0, -1});
  stage.world.order(leader, GoTo{{500, 0}});
  stage.world.order(walker, Follow{leader});
  stage.world.order(runner, Follow{.target = leader, .distance = 2, .run = true});
  stage.run(30, [&] { REQUIRE(stage.speed(walker) < 1.401); });
  CHECK(stage.distance(walker, leader) == Approx(3 + 0.6 * 30).margin(1));
  CHECK(stage.distance(runner, leader) < 3.5);
}

TEST_CASE("A follower plans again only when the target has moved 1 m, or a tenth of the gap") {
  const auto [gap, too_little, enough] = GENERATE(table<float, float, float>({{6, 0.95F, 1.05F}, {40, 3.8F, 4.2F}}));
  Stage stage({.map = GENERATE(Map{}, Map::from_shapes({.floors = {box({-50, -50}, {50, 50})}}).value())});
  const AgentId leader = stage.spawn_at({gap, 0});
  const AgentId follower = stage.spawn({.walk_speed = 0.1F});
  stage.world.order(follower, Follow{leader});
  stage.run(1);
  CHECK(stage.plans(follower) == 1);
  stage.world.teleport(leader, {gap, too_little});
  stage.run(1);
  CHECK(stage.plans(follower) == 1);
  stage.world.teleport(leader, {gap, enough});
  stage.step();
  CHECK(stage.plans(follower) == 2);
}

TEST_CASE("A follower plans at most four times a second") {
  const int rate = GENERATE(10, 30, 60);
  Stage stage(yard, {.steps_per_second = rate});
  const AgentId leader = stage.spawn({.position = stage.at('l'), .avoided = false});
  const AgentId follower = stage.spawn_at(stage.at('f'));
  // Far apart; or by turns on top of the follower and out of its reach; or with no way there at all.
  const Vec2 one = GENERATE(Vec2(15, 2), Vec2(2.5, 1.5), Vec2(19.5, 1.5));
  const Vec2 other = one.x > 18 ? Vec2(19.5, 5.5) : Vec2(15, 5);
  const bool reordered = GENERATE(false, true);
  CAPTURE(rate, one.x, reordered);
  stage.world.order(follower, Follow{leader});
  stage.run(20, [&] {
    const bool odd = stage.world.step_count() % 2 == 1;
    stage.world.teleport(leader, odd ? one : other);
    if (reordered) stage.world.order(follower, Follow{.target = leader, .distance = odd ? 1.0F : 1.1F});
  });
  CHECK(stage.plans(follower) <= 4 * 20 + 1);
  CHECK(stage.plans(follower) >= 20);
}

TEST_CASE("A follower does not stop with a wall between it and its target") {
  Stage stage(yard);
  const AgentId leader = stage.spawn_at({11.5, 1.5});
  const AgentId follower = stage.spawn_at({9.5, 1.5});
  stage.world.order(follower, Follow{.target = leader, .distance = 2.5F});
  REQUIRE(stage.run_until(follower, WalkState::Arrived));
  CHECK(stage.position(follower).x > 11);
  CHECK(stage.distance(follower, leader) <= 2.5);
}

TEST_CASE("A follower waits until the target is half a metre beyond its distance, then sets off at once") {
  const auto [asked, meant] = GENERATE(table<float, float>({{2, 2}, {-1, 0.7F}}));
  Stage stage(yard);
  const AgentId leader = stage.spawn_at({2.7, 4.5});
  const AgentId follower = stage.spawn_at({2, 4.5});
  stage.world.order(follower, Follow{.target = leader, .distance = asked});
  REQUIRE(stage.run_until(follower, WalkState::Arrived));
  const Vec2 stand = stage.position(follower);

  stage.world.teleport(leader, stand + Vec2(meant + 0.49F, 0));
  stage.step(GENERATE(1, 120));
  CHECK(stage.state(follower) == WalkState::Arrived);
  CHECK(stage.position(follower) == stand);

  stage.world.teleport(leader, stand + Vec2(meant + 0.51F, 0));
  stage.step();
  CHECK(stage.state(follower) == WalkState::OnWay);
  stage.run(5);
  CHECK(stage.count<Arrived>() == 2);
}

TEST_CASE("With no way to its target, a follower goes as near as it can and keeps trying") {
  Stage stage(yard);
  const AgentId leader = stage.spawn_at(stage.at('s'));
  const AgentId follower = stage.spawn_at(stage.at('f'));
  stage.world.order(follower, Follow{.target = leader, .run = true});
  stage.run(15);
  CHECK(stage.state(follower) == WalkState::NoWay);
  CHECK(stage.distance(follower, {16.65F, 2.5F}) < 0.05);
  CHECK(stage.plans(follower) == 1);

  stage.world.order(leader, GoTo{{19.5, 5.5}});
  stage.run(6);
  CHECK(stage.distance(follower, {16.65F, 5.5F}) < 0.5);
  CHECK(stage.count<NoWay>(follower) == 1);

  stage.world.teleport(leader, stage.at('f'));
  CHECK(stage.run_until(follower, WalkState::OnWay, 0.3));
  CHECK(stage.run_until(follower, WalkState::Arrived));
}

TEST_CASE("A follower arrives beside a target that the game has put a little inside a wall") {
  Stage stage(yard);
  const AgentId leader = stage.spawn({.position = stage.at('l'), .moved_by_host = true});
  const AgentId follower = stage.spawn_at(stage.at('f'));
  stage.world.set_position(leader, {6, 0.9});
  stage.world.order(follower, Follow{.target = leader, .distance = 2});
  stage.run(10);
  CHECK(stage.state(follower) == WalkState::Arrived);
  CHECK(stage.log.size() == 1);
  CHECK(stage.distance(follower, leader) == Approx(2).margin(0.02));
}

TEST_CASE("A changed Follow is judged afresh, without a second Arrived if it is still close enough") {
  Stage stage;
  const AgentId leader = stage.spawn_at({10, 0});
  const AgentId follower = stage.spawn({});
  stage.world.order(follower, Follow{.target = leader, .distance = 5});
  stage.run(1);
  stage.world.order(follower, Follow{.target = leader, .distance = 5, .run = true});
  stage.run(0.4);
  CHECK(stage.speed(follower) > 3.5);
  stage.run(5);

  stage.world.order(follower, Follow{.target = leader, .distance = 7});
  stage.run(2);
  CHECK(stage.count<Arrived>() == 1);
  CHECK(stage.distance(follower, leader) == Approx(5).margin(0.01));

  stage.world.order(follower, Follow{.target = leader, .distance = 4.8F});
  CHECK(stage.state(follower) == WalkState::OnWay);
  stage.run(2);
  CHECK(stage.count<Arrived>() == 2);
  CHECK(stage.distance(follower, leader) == Approx(4.8).margin(0.01));
}

TEST_CASE("The next order ends a Follow") {
  Stage stage;
  const AgentId leader = stage.spawn_at({3, 0});
  const AgentId follower = stage.spawn({});
  stage.world.order(follower, Follow{leader});
  stage.world.order(follower, GoTo{{-2, 0}});
  stage.world.remove(leader);
  stage.run(10);
  CHECK(stage.distance(follower, {-2, 0}) < 1e-4);
  CHECK(stage.count<TargetGone>() == 0);
}

TEST_CASE("When its leader is removed a follower stands, and ignores the agent that takes the slot") {
  const double seconds = GENERATE(0, 1, 20);
  const char mark = GENERATE('l', 's');
  Stage stage(yard);
  const AgentId leader = stage.spawn_at(stage.at(mark));
  const AgentId follower = stage.spawn_at(stage.at('f'));
  stage.world.order(follower, Follow{leader});
  stage.run(seconds);
  stage.log.clear();
  const Vec2 left_at = stage.position(follower);

  stage.world.remove(leader);
  stage.spawn_at({8, 1.5});
  CHECK(stage.state(follower) == WalkState::Stopped);
  CHECK(stage.agent(follower).behaviour == Behaviour::Idle);
  stage.run(5);
  CHECK(stage.distance(follower, left_at) < 0.15);
  REQUIRE(stage.log.size() == 1);
  CHECK(stage.events<TargetGone>(follower).at(0).target == Target{leader});
}

TEST_CASE("Following oneself, or an agent of another world, is an error") {
  Stage stage;
  Stage elsewhere;
  const AgentId follower = stage.spawn({});
  stage.spawn_at({3, 0});
  elsewhere.spawn({});
  const AgentId stranger = elsewhere.spawn_at({3, 0});
  CHECK(stage.world.order(follower, Follow{follower}).error().code == ErrorCode::InvalidArgument);
  CHECK(stage.world.order(follower, Follow{stranger}).error().code == ErrorCode::UnknownId);
  CHECK(stage.take_errors().size() == 2);
  CHECK(stage.agent(follower).behaviour == Behaviour::Idle);
}

TEST_CASE("Pace matching trots behind a slower leader without stop and go") {
  const bool matches = GENERATE(false, true);
  const float acceleration = GENERATE(8.0F, instant);
  CAPTURE(matches, acceleration);
  Stage stage;
  const AgentId leader = stage.spawn({.position = {5, 0}, .walk_speed = 1});
  const AgentId follower = stage.spawn({.acceleration = acceleration});
  stage.world.order(leader, GoTo{{68, 0}});
  stage.world.order(follower, Follow{.target = leader, .distance = 2, .run = true, .match_pace = matches});
  const int stops = stops_within(stage, follower, 60);
  CHECK((matches ? stops <= 2 : stops > 10));
  CHECK(stage.distance(follower, leader) < 3);
  stage.run(10);
  CHECK(stage.state(follower) == WalkState::Arrived);
}

TEST_CASE("Pace matching holds round the corners of a map") {
  Stage stage(R"(
    ..............
    ..............
    ..##########..
    ..##########..
    ..##########..
    ..............
    ..............)");
  const AgentId leader = stage.spawn({.position = {4, 1}, .walk_speed = 1});
  const AgentId follower = stage.spawn_at({1, 1});
  stage.world.order(leader, Patrol{.waypoints = {{13, 1}, {13, 6}, {1, 6}, {1, 1}}, .stop_within = 0.3F});
  stage.world.order(follower, Follow{.target = leader, .distance = 2, .run = true, .match_pace = true});
  CHECK(stops_within(stage, follower, 60) <= 2);
  CHECK(stage.distance(follower, leader) < 3);
}

TEST_CASE("Two agents that follow each other meet and stand") {
  Stage stage(yard);
  const AgentId one = stage.spawn_at(stage.at('f'));
  const AgentId other = stage.spawn_at(stage.at('l'));
  stage.world.order(one, Follow{other});
  stage.world.order(other, Follow{one});
  stage.run(20);
  CHECK(stage.distance(one, other) < 0.75);
  CHECK(stage.count<Arrived>(one) == 1);
  CHECK(stage.count<Arrived>(other) == 1);
}
