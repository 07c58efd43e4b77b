// Several who chase one quarry: how they surround it, take turns, and search for it.
#include "support/catch.hpp"
#include "support/stage.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

using namespace npc;
using test::Stage;

namespace {

std::vector<AgentId> set_wolves_on(Stage& stage, Vec2 den, int count, const Chase& chase) {
  std::vector<AgentId> wolves;
  for (int i = 0; i < count; ++i) {
    wolves.push_back(stage.spawn_at(den - Vec2(i / 2, i % 2)));
    stage.world.order(wolves.back(), chase);
  }
  return wolves;
}

/// Degrees: the widest stretch round the quarry that has none of them.
double widest_opening(const Stage& stage, AgentId quarry, const std::vector<AgentId>& wolves) {
  std::vector<double> bearings;
  for (const AgentId id : wolves) {
    const Vec2 offset = stage.position(id) - stage.position(quarry);
    bearings.push_back(std::atan2(offset.y, offset.x) * 180 / std::numbers::pi);
  }
  std::sort(bearings.begin(), bearings.end());
  double widest = bearings.front() + 360 - bearings.back();
  for (std::size_t i = 1; i < bearings.size(); ++i) widest = std::max(widest, bearings[i] - bearings[i - 1]);
  return widest;
}

}  // namespace

TEST_CASE("Attackers surround a target that walks, and all of them strike") {
  const int count = GENERATE(2, 3, 4, 5);
  const bool is_player = GENERATE(false, true);
  Stage stage;
  const AgentId quarry = stage.spawn({});
  stage.world.order(quarry, is_player ? Order(PlayerControlled{}) : GoTo{{100, 0}});
  if (is_player) stage.world.steer(quarry, {1, 0});
  const std::vector<AgentId> wolves = set_wolves_on(stage, {-4, 0}, count, {quarry});
  stage.run(8);
  stage.log.clear();
  double widest = 0;
  stage.run(6, [&] { widest = std::max(widest, widest_opening(stage, quarry, wolves)); });
  CAPTURE(count, is_player);
  CHECK(widest < 360.0 / count + 35);
  for (const AgentId id : wolves) CHECK(stage.count<Attacked>(id) >= 5);
  CHECK(stage.position(quarry).x > 16);
}

TEST_CASE("Only so many strike at once, and the others get their turns") {
  const bool walks = GENERATE(false, true);
  const bool shoots = GENERATE(false, true);
  Stage stage;
  const AgentId quarry = stage.spawn({.immovable = true});
  if (walks) stage.world.order(quarry, GoTo{{100, 0}});
  const std::vector<AgentId> wolves =
      set_wolves_on(stage, {-4, 0}, 6,
                    {.target = quarry, .attack_range = shoots ? 6.0F : 1.0F, .shoots = shoots, .most_attackers = 2});
  stage.run(25);
  const std::vector<Attacked> blows = stage.events<Attacked>();
  CAPTURE(walks, shoots);
  CHECK(blows.size() > 18);
  for (std::size_t i = 2; i < blows.size(); ++i) CHECK(blows[i].step - blows[i - 2].step >= 60);
  for (const AgentId id : wolves) CHECK(stage.count<Attacked>(id) >= 2);
}

TEST_CASE("Searchers spread out over the places where their quarry could have gone") {
  Stage stage(R"(
    #####################
    ######...###...######
    ######.a.###.b.######
    ########.###.########
    ########.....########
    ##########x....######
    ##########.###.######
    ##########.###.c.####
    ##########.###...####
    ##########.##########
    ##########s##########
    ##########.##########
    ##########.##########
    #####################)");
  const AgentId quarry = stage.spawn_at(stage.at('x'));
  std::vector<AgentId> guards;
  for (int i = 0; i < 3; ++i) {
    guards.push_back(stage.spawn_at(stage.at('s') + Vec2(0, i)));
    stage.world.order(guards.back(), Chase{.target = quarry, .search_seconds = 10});
  }
  stage.world.set_sight_test([](const Agent& /*watcher*/, const Agent& /*target*/) { return false; });
  stage.world.set_avoided(quarry, false);
  std::map<char, AgentId> visitors;
  stage.run(13, [&] {
    for (const AgentId id : guards) {
      for (const char room : {'a', 'b', 'c'}) {
        if (stage.distance(id, stage.at(room)) < 1.5F) visitors.try_emplace(room, id);
      }
    }
  });
  REQUIRE(visitors.size() == 3);
  CHECK((visitors['a'] != visitors['b'] && visitors['b'] != visitors['c'] && visitors['a'] != visitors['c']));
}

TEST_CASE("A chaser goes on the way that its quarry was going") {
  const float side = GENERATE(1.0F, -1.0F);
  Stage stage;
  const AgentId quarry = stage.spawn_at({5, 0});
  const AgentId guard = stage.spawn({});
  stage.world.order(quarry, GoTo{{5, 30 * side}});
  stage.world.order(guard, Chase{quarry});
  stage.run(0.5);
  stage.world.teleport(quarry, {500, 0});
  stage.run(5);
  CHECK(stage.position(guard).y * side > 3);
}

TEST_CASE("Chasers who cannot get at their target use up no turns") {
  Stage stage(
      {.map = Map::from_shapes({.floors = {box({0, 0}, {20, 20})}, .low_walls = {box({11, 0}, {11.5, 20})}}).value()});
  const AgentId quarry = stage.spawn_at({10, 10});
  for (const Vec2 start : {Vec2{12, 10}, Vec2{12, 11}, Vec2{9, 10}})
    stage.world.order(stage.spawn_at(start), Chase{.target = quarry, .most_attackers = 1});
  stage.run(4.8);
  CHECK(stage.count<Attacked>() == 5);
}
