#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

namespace {

constexpr std::string_view two_rooms = R"(
  #################
  #.....#####.....#
  #.....#####.....#
  #.a.....m.....b.#
  #.....#####.....#
  #.....#####.....#
  #################)";

bool is_at_rest(Stage& stage) {
  float fastest = 0;
  stage.run(3, [&] {
    for (const Agent& agent : stage.world.agents()) fastest = std::max(fastest, stage.speed(agent.id));
  });
  return fastest == 0;
}

std::vector<AgentId> spawn_followers(Stage& stage, AgentId leader, int count, Vec2 first, Vec2 spacing) {
  std::vector<AgentId> followers;
  for (int i = 0; i < count; ++i) {
    followers.push_back(stage.spawn_at(first + spacing * static_cast<float>(i)));
    stage.world.order(followers.back(), Follow{.target = leader, .distance = 1});
  }
  return followers;
}

}  // namespace

TEST_CASE("One who has arrived in a corridor lets a walker by, and goes back with no second Arrived") {
  Stage stage(two_rooms);
  const AgentId resident = stage.spawn_at(stage.at('b'));
  stage.world.order(resident, GoTo{stage.at('m')});
  REQUIRE(stage.run_until(resident, WalkState::Arrived));
  const AgentId walker = stage.spawn_at(stage.at('a'));
  stage.world.order(walker, GoTo{stage.at('b')});
  CHECK(stage.run_until(walker, WalkState::Arrived, 15));
  stage.run(10);
  CHECK(stage.distance(resident, stage.at('m')) < 0.06F);
  CHECK(stage.log.size() == 2);
  CHECK(is_at_rest(stage));
}

TEST_CASE("An idler at the end of a closet comes out for one who is sent there") {
  Stage stage(R"(
    ###########
    #.....#####
    #.....#####
    #.a.....ig#
    #.....#####
    #.....#####
    ###########)");
  stage.spawn_at(stage.at('i'));
  const AgentId walker = stage.spawn_at(stage.at('a'));
  stage.world.order(walker, GoTo{stage.at('g')});
  CHECK(stage.run_until(walker, WalkState::Arrived, 40));
  CHECK(stage.distance(walker, stage.at('g')) < 0.01F);
  stage.run(15);
  CHECK(is_at_rest(stage));
}

TEST_CASE("An immovable agent is walked round and never stirs") {
  Stage stage;
  const AgentId keeper = stage.spawn({.position = {5, 0}, .immovable = true});
  const AgentId walker = stage.spawn({.priority = 100});
  stage.world.order(walker, GoTo{{10, 0}});
  float stirred = 0;
  stage.run(9, [&] { stirred = std::max(stirred, stage.distance(keeper, Vec2{5, 0})); });
  CHECK(stirred == 0);
  CHECK(stage.count<Arrived>(walker) == 1);
}

TEST_CASE("A crowd that streams past the player never shoves it") {
  Stage stage(two_rooms);
  const Vec2 spot{4.5F, 3.5F};
  const AgentId player = stage.spawn_at(spot);
  stage.world.order(player, PlayerControlled{});
  for (int i = 0; i < 8; ++i) {
    const Vec2 start(Vec2(i / 4, i % 4) + 1.5F);
    stage.world.order(stage.spawn({.position = start, .priority = 100}), GoTo{start + Vec2{12, 0}});
  }
  float shoved = 0;
  stage.run(40, [&] { shoved = std::max(shoved, stage.distance(player, spot)); });
  CHECK(shoved == 0);
  CHECK(stage.count<Arrived>() == 8);
}

TEST_CASE("Three followers let the player out of a dead end within 8 s") {
  const bool by_host = GENERATE(false, true);
  CAPTURE(by_host);
  Stage stage({.map = Map::from_shapes({.floors = {box({-8, -4}, {0, 4}), box({-1, -0.45F}, {5, 0.45F})}}).value()});
  const AgentId player = stage.spawn({.position = {4.6F, 0}, .moved_by_host = by_host});
  stage.world.order(player, PlayerControlled{});
  const std::vector<AgentId> followers = spawn_followers(stage, player, 3, {-1, 0}, {-1, 0});
  stage.run(10);
  for (const AgentId follower : followers) REQUIRE(stage.position(follower).x > 1);

  stage.world.steer(player, {-1, 0});
  float shoved = 0;
  for (int step = 0; step < 8 * 60; ++step) {
    const float before = stage.position(player).x;
    stage.host_frame(1.0 / 60);
    shoved = std::max(shoved, stage.position(player).x - before);
  }
  CHECK(stage.position(player).x < -0.35F);
  CHECK(shoved == 0);
}

TEST_CASE("Followers get out from under the feet of a leader who turns back") {
  Stage stage;
  const AgentId leader = stage.spawn({});
  spawn_followers(stage, leader, 6, {-1, 0}, {-1, 0});
  stage.run(12);
  stage.world.order(leader, GoTo{{-7, 0}});
  CHECK(stage.run_until(leader, WalkState::Arrived, 8));
}

TEST_CASE("A player who turns back in a corridor is held by its followers for 0.3 s at most") {
  const float radius = GENERATE(0.35F, 0.45F);
  const bool runs = GENERATE(false, true);
  const bool has_stopped = GENERATE(false, true);
  const bool is_first_nearest = GENERATE(false, true);
  const int rate = GENERATE(10, 20, 30, 60);
  CAPTURE(radius, runs, has_stopped, is_first_nearest, rate);
  Stage stage(std::string(30, '.'), {.steps_per_second = rate});
  const auto spawn_at = [&](int x) {
    return stage.spawn({.position = {x, 0.5}, .radius = radius, .acceleration = instant, .turn_rate = instant});
  };
  const AgentId player = spawn_at(15);
  stage.world.order(player, PlayerControlled{});
  std::vector<AgentId> file(3);
  for (int i = 0; i < 3; ++i) {
    const int place = is_first_nearest ? 2 - i : i;
    const AgentId follower = file.at(static_cast<std::size_t>(place)) = spawn_at(12 + place);
    stage.world.order(follower, Follow{.target = player, .run = runs, .match_pace = true});
  }
  stage.world.steer(player, {1, 0}, runs);
  stage.run(2);
  const float pace = stage.speed(player);
  if (has_stopped) {
    stage.world.steer(player, {0, 0});
    stage.run(1.5);
  }
  const float turned_at = stage.position(player).x;
  stage.world.steer(player, {-1, 0}, runs);
  file.push_back(player);
  stage.run(2, [&] {
    for (std::size_t i = 1; i < file.size(); ++i) REQUIRE(stage.distance(file[i - 1], file[i]) > 2 * radius - 1e-4F);
  });
  const float seconds_lost = 2 - (turned_at - stage.position(player).x) / pace;
  CHECK(seconds_lost <= 0.3F);
}

TEST_CASE("Several followers who come from one side spread round their leader and rest") {
  Stage stage;
  const AgentId leader = stage.spawn({});
  const std::vector<AgentId> followers = spawn_followers(stage, leader, 6, {-4, 0}, {-1, 0});
  stage.run(20);
  float furthest_round = -1;
  for (const AgentId follower : followers) {
    CHECK(stage.distance(follower, leader) < 1.5F);
    CHECK(stage.count<Arrived>(follower) == 1);
    furthest_round = std::max(furthest_round, stage.position(follower).x);
  }
  CHECK(furthest_round > 0);
  CHECK(stage.distance(leader, Vec2{0, 0}) < 0.06F);
  CHECK(is_at_rest(stage));
}

TEST_CASE("Many sent to one point pack round it, and each says once how far off it stopped") {
  Stage stage;
  for (int i = 0; i < 30; ++i) stage.world.order(stage.spawn_at({-10 + i / 6, i % 6 - 3}), GoTo{{0, 0}});
  stage.world.on<Arrived>([&](const Arrived& event) {
    CHECK(event.distance == Approx(stage.distance(event.agent, Vec2{0, 0})).margin(0.002));
  });
  stage.run(25);
  for (const Agent& agent : stage.world.agents()) {
    CHECK(stage.count<Arrived>(agent.id) == 1);
    CHECK(stage.distance(agent.id, Vec2{0, 0}) < 3);
  }
  CHECK(is_at_rest(stage));
}
