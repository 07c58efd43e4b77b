// How the searches of many agents share a step.
#include "support/catch.hpp"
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

std::uint64_t total_plans(const Stage& stage) {
  std::uint64_t plans = 0;
  for (const Agent& agent : stage.world.agents()) plans += stage.plans(agent.id);
  return plans;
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
