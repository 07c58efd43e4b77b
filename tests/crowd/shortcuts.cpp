// A route is kept only while it is still a good one.
#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

namespace {

// From A to B is 4 m through the gap at G, and over 50 m without it.
constexpr std::string_view near_gap = R"(
    ..A...........................
    ..............................
    ##G##########################.
    ..............................
    ..B...........................)";

/// Something that fills the gap, and returns what clears it again.
using Stopper = std::function<void()> (*)(Stage&, AgentId walker);

const std::map<std::string, Stopper>& stoppers() {
  using Opener = std::function<void()>;
  static const std::map<std::string, Stopper> all{
      {"a crate is removed",
       [](Stage& s, AgentId) -> Opener {
         const ObstacleId crate = s.world.add_obstacle({.position = s.at('G'), .radius = 0.3F}).value();
         return [&s, crate] { s.world.remove(crate); };
       }},
      {"a crate is moved",
       [](Stage& s, AgentId) -> Opener {
         const ObstacleId crate = s.world.add_obstacle({.position = s.at('G'), .radius = 0.3F}).value();
         return [&s, crate] { s.world.move_obstacle(crate, {0.5, 4.5}); };
       }},
      {"a tile is put back",
       [](Stage& s, AgentId) -> Opener {
         s.world.set_tile(2, 2, TileKind::LowWall);
         return [&s] { s.world.set_tile(2, 2, TileKind::Free); };
       }},
      {"a link is added",
       [](Stage& s, AgentId) -> Opener {
         s.world.set_tile(2, 2, TileKind::LowWall);
         return [&s] { s.world.add_link({.from = {2.5, 3.5}, .to = {2.5, 1.5}, .two_way = true}).value(); };
       }},
      {"it gains a link's tag",
       [](Stage& s, AgentId walker) -> Opener {
         s.world.set_tile(2, 2, TileKind::LowWall);
         s.world.add_link({.from = {2.5, 1.5}, .to = {2.5, 3.5}, .tag = "jumper"}).value();
         return [&s, walker] { s.world.set_tags(walker, {"jumper"}); };
       }},
      {"a door is unlocked",
       [](Stage& s, AgentId) -> Opener {
         const DoorId door = s.world.add_door({.position = s.at('G'), .state = DoorState::Locked}).value();
         return [&s, door] { s.world.set_door_state(door, DoorState::Closed); };
       }},
      {"it gains a key",
       [](Stage& s, AgentId walker) -> Opener {
         s.world.add_door({.position = s.at('G'), .state = DoorState::Locked, .key = "key"}).value();
         return [&s, walker] { s.world.add_to_inventory(walker, {"key", 1}); };
       }},
      {"a teleport is removed",
       [](Stage& s, AgentId) -> Opener {
         const ZoneId trap = s.world.add_zone({.area = tile(2, 2), .teleport_to = s.at('A')}).value();
         return [&s, trap] { s.world.remove(trap); };
       }},
      {"it shrinks",
       [](Stage& s, AgentId walker) -> Opener {
         s.world.add_obstacle({.position = {2, 2.5}, .radius = 0.4F}).value();
         return [&s, walker] { s.world.set_radius(walker, 0.2F); };
       }},
      {"a body is removed",
       [](Stage& s, AgentId) -> Opener {
         const AgentId guard = s.spawn({.position = s.at('G'), .immovable = true});
         return [&s, guard] { s.world.remove(guard); };
       }},
      {"a body walks off",
       [](Stage& s, AgentId) -> Opener {
         const AgentId guard = s.spawn({.position = s.at('G'), .immovable = true});
         return [&s, guard] { s.world.order(guard, GoTo{{0.5, 4.5}}); };
       }},
      {"a body relents", [](Stage& s, AgentId) -> Opener {
         const AgentId guard = s.spawn({.position = s.at('G'), .immovable = true});
         return [&s, guard] { s.world.set_immovable(guard, false); };
       }}};
  return all;
}

}  // namespace

TEST_CASE("A walker on a long way round turns back when the near way opens, also after a restore") {
  for (const auto& entry : stoppers()) {
    INFO(entry.first);
    Stage stage(near_gap);
    const AgentId walker = stage.spawn_at(stage.at('A'));
    const std::function<void()> open = entry.second(stage, walker);
    stage.world.order(walker, GoTo{stage.at('B')});
    REQUIRE(stage.run_until([&] { return stage.position(walker).x > 4; }, 6));
    REQUIRE(stage.world.restore(stage.world.save()));
    open();
    REQUIRE(stage.world.restore(stage.world.save()));
    CHECK(stage.run_until(walker, WalkState::Arrived, 7));
    CHECK(stage.count<NoWay>(walker) == 0);
  }
}

TEST_CASE("A walker turns back through a hole that is made in the map's own wall") {
  // A stage that is given the art would go on checking the wall that is taken out.
  Stage stage({.map = Stage(near_gap).world.map()});
  stage.world.set_tile(2, 2, TileKind::Wall);
  const AgentId walker = stage.spawn_at({2.5, 0.5});
  const AgentId leader = stage.spawn_at({2.5, 4.5});
  const std::array<Order, 3> orders{GoTo{{3.5, 4.5}}, Follow{leader}, Patrol{{{3.5, 4.5}, {2.5, 0.5}}}};
  stage.world.order(walker, orders.at(GENERATE(0U, 1U, 2U)));
  stage.run(3);
  stage.world.set_tile(5, 2, TileKind::Free);
  CHECK(stage.run_until([&] { return stage.count<Arrived>(walker) == 1; }, 6));
}

TEST_CASE("A way that opens makes nobody plan again who could gain little by it") {
  Stage stage(near_gap);
  stage.world.set_tile(2, 2, TileKind::Wall);
  const AgentId passer = stage.spawn_at({0.5, 0.5});
  const AgentId nearly_round = stage.spawn_at({27.5, 1.5});
  stage.world.order(passer, GoTo{{20, 0.5}});
  stage.world.order(nearly_round, GoTo{{25.5, 3.5}});
  stage.step();
  stage.world.set_tile(2, 2, TileKind::Free);
  stage.run(3);
  CHECK(stage.plans(passer) == 1);
  CHECK(stage.plans(nearly_round) == 1);
}

TEST_CASE("An obstacle that moves in every step costs a walker at most one plan a second") {
  Stage stage(near_gap);
  const ObstacleId cart = stage.world.add_obstacle({.position = stage.at('G'), .radius = 0.3F}).value();
  const AgentId walker = stage.spawn_at({5.5, 0.5});
  stage.world.order(walker, GoTo{{5.5, 4.5}});
  stage.run(3, [&] { stage.world.move_obstacle(cart, {2.5, 2.5 + stage.world.time() / 100}); });
  CHECK(stage.plans(walker) <= 4);
}

TEST_CASE("A walker that is thrown past a pillar goes on by the shortest way") {
  const bool moved_by_host = GENERATE(true, false);
  const int frames = GENERATE(1, 12);
  const Vec2 landing = GENERATE(Vec2{4.5, 5.5}, Vec2{3.5, 6.5}, Vec2{10.5, 0.5});
  CAPTURE(moved_by_host, frames, landing.x);
  Stage stage(R"(
      ..............
      ..............
      A....###......
      .....###.....B
      .....###......
      ..............
      ..............)");
  const AgentId walker = stage.spawn({.position = stage.at('A'), .moved_by_host = moved_by_host});
  stage.world.order(walker, GoTo{stage.at('B')});
  while (stage.position(walker).x < 2) stage.host_frame(1.0 / 60);
  const Vec2 from = stage.position(walker);
  for (int frame = 1; frame <= frames; ++frame) {
    stage.world.set_position(walker,
                             from + (landing - from) * (static_cast<float>(frame) / static_cast<float>(frames)));
    stage.step();
  }
  const float shortest = stage.world.find_path(landing, stage.at('B'))->length;
  float walked = 0;
  while (stage.state(walker) == WalkState::OnWay && stage.world.time() < 30) {
    const Vec2 before = stage.position(walker);
    stage.host_frame(1.0 / 60);
    walked += stage.distance(walker, before);
  }
  CHECK(stage.state(walker) == WalkState::Arrived);
  CHECK(walked == Approx(shortest).margin(0.3));
}

TEST_CASE("A way round a body that will not move may take a link, or leave one out") {
  const bool bars_link = GENERATE(false, true);
  CAPTURE(bars_link);
  const std::string_view art =
      bars_link ? "....~~....\n.###~~###.\n.###~~###.\n.........." : "..........\n.########.\n.########.\n....~~....";
  Stage stage({.map = Map::from_ascii(art).value()});
  const double row = bars_link ? 0.5 : 3.5;
  stage.world.add_link({.from = {3.5, row}, .to = {6.5, row}}).value();
  stage.spawn({.position = {3.5, 0.5}, .immovable = true});
  const AgentId walker = stage.spawn_at({0.5, 0.5});
  stage.world.order(walker, GoTo{{9.5, 0.5}});
  REQUIRE(stage.run_until(walker, WalkState::Arrived, 20));
  CHECK(stage.count<LinkStarted>() == (bars_link ? 0 : 1));
  CHECK(stage.count<Blocked>() == 0);
}
