// The query for the best place nearby, and the order that goes there.
#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

namespace {

constexpr std::string_view pillared_yard = R"(
    ####################
    #..................#
    #........##........#
    #.g......##........#
    #......a...........#
    #..................#
    #........#.........#
    #..................#
    ####################
    #......z...........#
    ####################)";

AgentId lookout_at(Stage& stage, Vec2 place) {
  return stage.spawn({.position = place, .tags = {"guard"}, .senses = {.sight_range = 50, .field_of_view = 6.3F}});
}

}  // namespace

TEST_CASE("An agent takes the nearest cover that it can walk to") {
  Stage stage(pillared_yard);
  const AgentId guard = lookout_at(stage, stage.at('g'));
  const AgentId thief = stage.spawn_at(stage.at('a'));
  const Target target = GENERATE(0, 1) == 0 ? Target(guard) : Target(stage.at('g'));
  const std::uint64_t hash = stage.world.state_hash();
  const Target place = stage.world.best_place(thief, {.hidden_from = target}).value();
  CHECK(stage.world.state_hash() == hash);
  REQUIRE(place);
  stage.world.order(thief, Reposition{.hidden_from = target});
  REQUIRE(stage.run_until(thief, WalkState::Arrived));
  CHECK(stage.events<Arrived>(thief).at(0).target == place);
  CHECK_FALSE(stage.world.can_see(guard, thief).value());
  CHECK(stage.distance(thief, stage.at('a')) < 5);
}

TEST_CASE("Cover is from all of a group, and several who take it get a place each") {
  Stage stage(pillared_yard);
  const std::array guards{lookout_at(stage, stage.at('g')), lookout_at(stage, {2.5, 1.5})};
  std::vector<AgentId> thieves;
  for (int i = 0; i < 3; ++i) {
    thieves.push_back(stage.spawn_at(stage.at('a') + Vec2(0, i)));
    stage.world.order(thieves.back(), Reposition{.hidden_from = "guard", .spacing = 1.5F});
  }
  stage.run(6);
  for (std::size_t i = 0; i < thieves.size(); ++i) {
    CHECK(stage.count<Arrived>(thieves[i]) == 1);
    for (const AgentId guard : guards) CHECK_FALSE(stage.world.can_see(guard, thieves[i]).value());
    CHECK(stage.distance(thieves[i], thieves[(i + 1) % thieves.size()]) > 1.4F);
  }
}

TEST_CASE("An agent flanks: behind its enemy, in sight of it and at a distance") {
  Stage stage(pillared_yard);
  const AgentId enemy = stage.spawn({.position = {12.5, 4.5}, .facing = {-1, 0}});
  const AgentId archer = lookout_at(stage, stage.at('a'));
  stage.world.order(archer, Reposition{.in_sight_of = enemy, .behind = enemy, .close_to = enemy, .distance = 3});
  REQUIRE(stage.run_until(archer, WalkState::Arrived));
  CHECK(stage.position(archer).x > 12.5);
  CHECK(stage.distance(archer, enemy) == Approx(3).margin(0.4));
  CHECK(stage.world.can_see(archer, enemy).value());
}

TEST_CASE("An agent flees to a place that is far off and hidden") {
  Stage stage(pillared_yard);
  const AgentId guard = lookout_at(stage, stage.at('g'));
  const AgentId thief = stage.spawn_at(stage.at('a'));
  stage.world.order(thief, Reposition{.hidden_from = guard, .away_from = guard, .within = 15});
  REQUIRE(stage.run_until(thief, WalkState::Arrived));
  CHECK(stage.distance(thief, guard) > 15);
  CHECK_FALSE(stage.world.can_see(guard, thief).value());
}

TEST_CASE("A place has to be within the agent's own reach: a locked door rules it out, and a link brings it in") {
  Stage stage(R"(
    ###########
    #g..a.#...#
    #.....d...#
    #.....#...#
    ###########)");
  const AgentId guard = lookout_at(stage, stage.at('g'));
  const AgentId thief = stage.spawn_at(stage.at('a'));
  const Reposition hide{.hidden_from = guard};
  CHECK(stage.world.best_place(thief, hide).value());
  stage.world.add_door({.position = stage.at('d'), .state = DoorState::Locked}).value();
  CHECK_FALSE(stage.world.best_place(thief, hide).value());
  stage.world.order(thief, hide);
  stage.step();
  CHECK(stage.events<OrderFailed>(thief).at(0).reason == Failure::NoWay);
  stage.world.add_link({.from = {5.5, 3.5}, .to = {7.5, 3.5}}).value();
  CHECK(stage.world.best_place(thief, hide).value());
  CHECK(stage.world.best_place(thief, {}).error().code == ErrorCode::InvalidArgument);
}

TEST_CASE("One that is on its way to cover chooses again when that is no cover any more") {
  Stage stage(pillared_yard);
  const AgentId guard = lookout_at(stage, stage.at('g'));
  const AgentId thief = stage.spawn_at(stage.at('a'));
  stage.world.order(thief, Reposition{.hidden_from = guard, .run = false});
  stage.run(0.3);
  stage.world.teleport(guard, {17.5, 4.5});
  REQUIRE(stage.run_until(thief, WalkState::Arrived));
  CHECK_FALSE(stage.world.can_see(guard, thief).value());
}
