#include "support/catch.hpp"
#include "support/levels.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

namespace {

constexpr std::string_view two_banks = R"(
    ..........~~..........
    ..........~~..........
    ..........~~..........
    .a.......l~~r.......b.
    ..........~~..........
    ..........~~..........
    ..........~~..........)";

/// Without the stage's check on walls, which a jump is meant to go over.
WorldDef banks() { return {.map = Map::from_ascii(two_banks, {.floor = ".alrb"}).value()}; }
constexpr Vec2 west{1.5, 3.5};
constexpr Vec2 east{20.5, 3.5};
LinkDef jump() { return {.from = {9.5, 3.5}, .to = {12.5, 3.5}, .name = "brook", .user_data = 4}; }

}  // namespace

TEST_CASE("An agent plans across a link of any kind, with one start and one end") {
  Stage stage(banks());
  LinkDef def = jump();
  def.kind = GENERATE(LinkKind::Jump, LinkKind::Ladder, LinkKind::Teleport);
  const LinkId link = stage.world.add_link(def).value();
  const AgentId walker = stage.spawn_at(west);
  stage.world.order(walker, GoTo{east});
  stage.step();
  CHECK(stage.world.remaining_distance(walker).value() == Approx(19).margin(0.1));
  REQUIRE(stage.run_until(walker, WalkState::Arrived));
  CHECK(stage.distance(walker, east) < 0.01);
  REQUIRE(stage.log.size() == 3);
  CHECK((stage.events<LinkStarted>().at(0).link == link && stage.events<LinkStarted>()[0].name == "brook"));
  CHECK((stage.events<LinkEnded>().at(0).completed && stage.events<LinkEnded>()[0].link_user_data == 4));

  stage.world.order(walker, GoTo{west});
  CHECK(stage.run_until(walker, WalkState::NoWay));
}

TEST_CASE("A link is for those with its tag, and those with no way set off when they gain one") {
  Stage stage(banks());
  const AgentId frog = stage.spawn({.position = west, .tags = {"jumper"}});
  const AgentId cow = stage.spawn_at({2, 6});
  stage.world.order(frog, GoTo{east});
  stage.world.order(cow, GoTo{{20, 6}});
  stage.run(10);
  LinkDef def = jump();
  def.tag = "jumper";
  stage.world.add_link(def).value();
  stage.run(15);
  CHECK(stage.state(frog) == WalkState::Arrived);
  CHECK(stage.state(cow) == WalkState::NoWay);
  stage.world.set_tags(cow, {"jumper"});
  CHECK(stage.run_until(cow, WalkState::Arrived));
  CHECK(stage.count<NoWay>() == 2);
}

TEST_CASE("A link is taken only if it costs less than walking, on an open plane too") {
  const float cost = GENERATE(5.0F, 50.0F);
  Stage stage;
  stage.world.add_link({.from = {2, 2}, .to = {38, 2}, .kind = LinkKind::Teleport, .cost = cost}).value();
  const AgentId walker = stage.spawn_at({0, 0});
  stage.world.order(walker, GoTo{{40, 0}});
  CHECK(stage.run_until(walker, WalkState::Arrived));
  CHECK(stage.count<LinkEnded>() == (cost < 30 ? 1 : 0));
}

TEST_CASE("A ladder leads straight up to the floor overhead") {
  Stage stage({.map = Map::from_surface(test::hall_with_gallery()).value()});
  stage.world.add_link({.from = {6, 5.5, 0}, .to = {6, 5.5, 3}, .kind = LinkKind::Ladder, .two_way = true}).value();
  const AgentId walker = stage.spawn_at({10, 5.5, 0});
  stage.world.order(walker, Patrol{.waypoints = {{10, 5.5, 3}, {10, 5.5, 0}}, .mode = PatrolMode::Once});
  float height = 0;
  stage.run(25, [&] {
    CHECK(std::abs(stage.agent(walker).position.z - std::exchange(height, stage.agent(walker).position.z)) < 0.05);
  });
  CHECK(stage.count<Arrived>() == 2);
  CHECK(stage.count<LinkEnded>() == 2);
}

TEST_CASE("Two crowds queue at one link and all get across, one at a time") {
  WorldDef world = banks();
  world.avoidance = GENERATE(true, false);
  Stage stage(world);
  LinkDef def = jump();
  def.two_way = true;
  stage.world.add_link(def).value();
  for (int i = 0; i < 12; ++i) {
    const Vec2 start{1 + i / 6, 1 + i % 6};
    stage.world.order(stage.spawn_at(start), GoTo{{22 - start.x, start.y}});
    stage.world.order(stage.spawn_at({19 - start.x, start.y}), GoTo{{start.x + 2, start.y}});
  }
  CHECK(stage.run_until([&] { return stage.count<Arrived>() == 24; }, 120));
  int crossing = 0;
  for (const Event& event : stage.log) {
    if (std::holds_alternative<LinkStarted>(event)) CHECK(++crossing == 1);
    if (std::holds_alternative<LinkEnded>(event)) --crossing;
  }
  CHECK(stage.count<LinkEnded>() == 24);
}

TEST_CASE("The game can take over a crossing for as long as its animation lasts") {
  Stage stage(banks());
  stage.world.add_link(jump()).value();
  const AgentId walker = stage.spawn_at(west);
  stage.world.on<LinkStarted>([&](const LinkStarted& event) { stage.world.take_over_crossing(event.agent); });
  stage.world.order(walker, GoTo{east});
  REQUIRE(stage.run_until([&] { return stage.count<LinkStarted>() == 1; }));
  stage.world.set_position(walker, {11, 3.5, 2});
  stage.run(60);
  CHECK(stage.agent(walker).position == Vec3(11, 3.5, 2));
  CHECK(stage.world.waiting(walker)->reason == WaitReason::Crossing);
  stage.world.finish_crossing(walker);
  CHECK(stage.agent(walker).position == Vec3(12.5, 3.5, 0));
  CHECK(stage.run_until(walker, WalkState::Arrived));
  CHECK(stage.log.size() == 3);
}

TEST_CASE("The player crosses at a call, and a follower comes after") {
  Stage stage(banks());
  const LinkId link = stage.world.add_link(jump()).value();
  const AgentId player = stage.spawn_at({5, 3.5});
  const AgentId dog = stage.spawn_at(west);
  stage.world.order(player, PlayerControlled{});
  stage.world.order(dog, Follow{.target = player, .distance = 1.5});
  CHECK_FALSE(stage.world.cross_link(player, link));
  CHECK(stage.take_errors().size() == 1);
  stage.world.steer(player, {1, 0});
  stage.run(5);
  CHECK(stage.world.cross_link(player, link));
  stage.run(15);
  CHECK(stage.position(dog).x > 19);
  CHECK(stage.count<NoWay>() == 0);
}

TEST_CASE("A body that the game moves is steered across a link too") {
  Stage stage(banks());
  stage.world.add_link(jump()).value();
  const AgentId walker = stage.spawn({.position = west, .moved_by_host = true});
  stage.world.order(walker, GoTo{east});
  while (stage.world.time() < 20) stage.host_frame(1.0 / 30);
  CHECK(stage.count<Arrived>() == 1);
  CHECK(stage.count<LinkEnded>() == 1);
}

TEST_CASE("A crossing ends once, whatever happens during it") {
  Stage stage(banks());
  const LinkId link = stage.world.add_link(jump()).value();
  const AgentId walker = stage.spawn_at(west);
  stage.world.order(walker, GoTo{east});
  REQUIRE(stage.run_until([&] { return stage.position(walker).x > 11; }));
  const int mishap = GENERATE(0, 1, 2);
  if (mishap == 0) stage.world.remove(link);
  if (mishap == 1) stage.world.teleport(walker, {15, 1});
  if (mishap == 2) stage.world.halt(walker);
  stage.run(10);
  REQUIRE(stage.count<LinkEnded>() == 1);
  CHECK(stage.events<LinkEnded>()[0].completed == (mishap == 2));
  CHECK(stage.distance(walker, mishap == 2 ? Vec2(12.5, 3.5) : east) < 0.01);
}

TEST_CASE("A link off the map is refused, and removing one stops those bound for it") {
  Stage stage(banks());
  CHECK(stage.world.add_link({.from = west, .to = {50, 50}}).error().code == ErrorCode::OffMap);
  CHECK(stage.world.links().empty());
  const LinkId link = stage.world.add_link(jump()).value();
  const AgentId walker = stage.spawn_at(west);
  stage.world.order(walker, GoTo{east});
  stage.run(2);
  CHECK(stage.world.remove(link));
  CHECK(stage.world.remove(link).error().code == ErrorCode::UnknownId);
  CHECK(stage.run_until(walker, WalkState::NoWay));
  CHECK(stage.take_errors().size() == 2);
}
