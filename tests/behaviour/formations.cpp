#include "support/catch.hpp"
#include "support/stage.hpp"

#include <algorithm>

using namespace npc;
using test::Stage;

namespace {

struct Troop {
  AgentId leader;
  std::vector<AgentId> members;

  Troop(Stage& stage, Vec2 place, Formation formation, int count = 4) : leader(stage.spawn_at(place)) {
    for (int i = 0; i < count; ++i) {
      members.push_back(stage.spawn_at(place - Vec2(1 + i, i % 2)));
      stage.world.order(members.back(), FormUp{leader, formation});
    }
  }

  /// Metres by which the worst of these places, from the leader, lacks a member.
  [[nodiscard]] float error(const Stage& stage, const std::vector<Vec2>& places) const {
    float worst = 0;
    for (const Vec2 place : places) {
      float nearest = 1e9F;
      for (const AgentId id : members) nearest = std::min(nearest, stage.distance(id, stage.position(leader) + place));
      worst = std::max(worst, nearest);
    }
    return worst;
  }
};

std::vector<Vec2> abreast() { return {{0, 1.5}, {0, -1.5}, {0, 3}, {0, -3}}; }

}  // namespace

TEST_CASE("Followers hold each formation on the march and when it halts") {
  constexpr float row = 1.06F;
  const auto [formation, places] =
      GENERATE_COPY(std::pair(Formation::Line, abreast()),
                    std::pair(Formation::Wedge,
                              std::vector<Vec2>{{-row, row}, {-row, -row}, {-2 * row, 2 * row}, {-2 * row, -2 * row}}),
                    std::pair(Formation::Column, std::vector<Vec2>{{-1.5, 0}, {-3, 0}, {-4.5, 0}, {-6, 0}}),
                    std::pair(Formation::Ring, std::vector<Vec2>{{row, row}, {row, -row}, {-row, row}, {-row, -row}}));
  Stage stage;
  const Troop troop(stage, {0, 0}, formation);
  stage.world.order(troop.leader, GoTo{{20, 0}});
  stage.run(7);
  float worst = 0;
  stage.run(5, [&, &wanted = places] { worst = std::max(worst, troop.error(stage, wanted)); });
  CHECK(worst < 0.2F);
  stage.run(6);
  CHECK(troop.error(stage, places) < 0.3F);
  for (const AgentId id : troop.members) CHECK(stage.speed(id) == 0);
}

TEST_CASE("A formation narrows for a door and forms again beyond it") {
  Stage stage({.map = Map::from_shapes({.floors = {box({0, -8}, {45, 8})},
                                        .walls = {box({20, -8}, {20.4F, -0.6F}), box({20, 0.6F}, {20.4F, 8})}})
                          .value()});
  const Troop troop(stage, {6, 0}, Formation::Line);
  stage.world.order(troop.leader, GoTo{{40, 0}});
  stage.run(5);
  CHECK(troop.error(stage, abreast()) < 0.4F);
  REQUIRE(stage.run_until([&] { return stage.position(troop.leader).x > 20; }));
  for (const AgentId id : troop.members) CHECK(std::abs(stage.position(id).y) < 1);
  REQUIRE(stage.run_until([&] { return stage.position(troop.leader).x > 35; }, 20));
  CHECK(troop.error(stage, abreast()) < 0.3F);
  CHECK(stage.count<Blocked>() + stage.count<NoWay>() == 0);
}

TEST_CASE("A leader waits for a straggler, but not for ever") {
  Stage stage;
  const Troop troop(stage, {0, 0}, Formation::Wedge, 2);
  stage.world.order(troop.leader, GoTo{{100, 0}});
  stage.run(3);
  const bool is_lame = GENERATE(false, true);
  stage.world.teleport(troop.members[0], {-15, 0});
  if (is_lame) stage.world.set_speeds(troop.members[0], 0.1F, 0.1F);
  stage.run(1);
  const float waits_at = stage.position(troop.leader).x;
  stage.world.restore(stage.world.save()).value();
  stage.run(2.5);
  CHECK(stage.position(troop.leader).x == waits_at);
  CHECK(stage.agent(troop.leader).gait == Gait::Idle);
  REQUIRE(stage.run_until([&] { return stage.speed(troop.leader) > 1; }));
  CHECK(stage.world.time() == Approx(is_lame ? 13.2 : 7.6).margin(0.8));
}

TEST_CASE("A formation survives the loss of its leader, and goes on with its patrol") {
  Stage stage;
  const Troop troop(stage, {0, 0}, Formation::Column, 3);
  stage.world.order(troop.leader, Patrol{.waypoints = {{3, 0}, {30, 0}}, .mode = PatrolMode::Once});
  stage.run(6);
  const bool are_fighting = GENERATE(false, true);
  for (const AgentId id : troop.members) {
    if (are_fighting) stage.world.interrupt(id, Wait{2});
  }
  stage.world.remove(troop.leader);
  stage.run(30);
  REQUIRE(stage.count<TookLead>() == 1);
  const AgentId heir = stage.events<TookLead>()[0].agent;
  CHECK(stage.distance(heir, {30, 0}) < 0.01F);
  CHECK(stage.count<Arrived>(heir) == 1);
  for (const AgentId id : troop.members) {
    if (id == heir) continue;
    CHECK(stage.world.current_order(id).value() == Order(FormUp{heir, Formation::Column}));
    CHECK(stage.distance(id, heir) < 3.3F);
  }
  CHECK(stage.count<TargetGone>() == 0);
}

TEST_CASE("A formation follows its leader across a link") {
  Stage stage({.map = Map::from_shapes({.floors = {box({0, -5}, {10, 5}), box({12, -5}, {30, 5})}}).value()});
  stage.world.add_link({.from = {9.5, 0}, .to = {12.5, 0}}).value();
  const Troop troop(stage, {6, 0}, Formation::Line);
  stage.world.order(troop.leader, GoTo{{25, 0}});
  stage.run(35);
  CHECK(stage.state(troop.leader) == WalkState::Arrived);
  CHECK(troop.error(stage, abreast()) < 0.5F);
}

TEST_CASE("A formation with no leader is refused") {
  Stage stage;
  const AgentId id = stage.spawn({});
  CHECK_THAT(stage.world.order(id, FormUp{}).error().message, Catch::Matchers::Matches(".*FormUp.*target.*"));
  CHECK(stage.world.order(id, FormUp{"captain"}).error().code == ErrorCode::UnknownId);
  CHECK(stage.take_errors().size() == 2);
}

TEST_CASE("Where a leader turns about with no room to pass, its formation goes on ahead") {
  Stage stage({.map = Map::from_shapes({.floors = {box({0, -0.6F}, {40, 0.6F})}}).value()});
  const AgentId leader = stage.spawn_at({10, 0});
  stage.world.order(leader, Patrol{{{20, 0}, {10, 0}}});
  const Formation formation = GENERATE(Formation::Wedge, Formation::Column);
  for (const float x : {9.0F, 8.0F, 7.0F, 6.0F}) stage.world.order(stage.spawn_at({x, 0}), FormUp{leader, formation});
  stage.run(45);
  CHECK(stage.count<Arrived>(leader) >= 4);
}

TEST_CASE("A formation stands still while its leader sways on the spot") {
  Stage stage;
  const Troop troop(stage, {0, 0}, Formation::Wedge);
  stage.world.set_moved_by_host(troop.leader, true);
  stage.run(6);
  const Vec2 before = stage.position(troop.members.back());
  for (int step = 0; step < 300; ++step) {
    stage.world.set_position(troop.leader, {0.1F * std::sin(static_cast<float>(step) / 10), 0});
    stage.step();
    REQUIRE(stage.position(troop.members.back()) == before);
  }
}

TEST_CASE("A leader cannot form on one of its own formation") {
  Stage stage;
  const Troop troop(stage, {0, 0}, Formation::Line);
  stage.world.order(troop.leader, FormUp{troop.members.back()});
  stage.step();
  REQUIRE(stage.count<OrderFailed>(troop.leader) == 1);
  CHECK(stage.events<OrderFailed>()[0].reason == Failure::WrongTarget);
}

TEST_CASE("A formation that its leader leaves behind for another world gets a new one") {
  Stage stage;
  const Troop troop(stage, {0, 0}, Formation::Line);
  stage.run(1);
  World house;
  const AgentId aide = troop.members.front();
  const std::vector<AgentId> moved = stage.world.move_to_world({troop.leader, aide}, house, {0, 0}).value();
  stage.step();
  CHECK(house.agent(moved[1])->behaviour == Behaviour::FormUp);
  CHECK(stage.count<TookLead>() == 1);
  CHECK(std::ranges::count(stage.world.agents(), Behaviour::FormUp, &Agent::behaviour) == 2);
}
