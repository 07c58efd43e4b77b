#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

TEST_CASE("A callback halts an agent on a script tile, at any speed and frame length") {
  const float speed = GENERATE(1.4F, 30.0F);
  const double frame = GENERATE(1.0 / 60, 0.25);
  Stage stage;
  stage.world.add_zone({.area = tile(10, 0), .name = "trap", .user_data = 7}).value();
  const AgentId walker = stage.spawn({.position = {0, 0.5}, .walk_speed = speed, .acceleration = instant});
  stage.world.on<ZoneEntered>([&](const ZoneEntered& e) { stage.world.halt(e.agent); });
  stage.world.order(walker, GoTo{{100, 0.5}});
  while (stage.world.time() < 10) stage.world.update(frame);
  REQUIRE(stage.count<ZoneEntered>() == 1);
  CHECK(stage.events<ZoneEntered>()[0].name == "trap");
  CHECK(stage.events<ZoneEntered>()[0].zone_user_data == 7);
  CHECK(stage.count<ZoneLeft>() == 0);
  CHECK(stage.position(walker).x == Approx(10.5).margin(0.5));
}

TEST_CASE("No speed skips a zone, and events come in the order of the way") {
  const bool by_game = GENERATE(false, true);
  Stage stage;
  stage.world.add_zone({.centre = {6, 0}, .radius = 0.1F, .name = "circle"}).value();
  // A U, whose two arms the way crosses.
  stage.world
      .add_zone({.area = {{2, -1}, {2.1, -1}, {2.1, 1}, {3, 1}, {3, -1}, {3.1, -1}, {3.1, 2}, {2, 2}}, .name = "u"})
      .value();
  const AgentId dart = stage.spawn({.walk_speed = 900, .acceleration = instant, .moved_by_host = by_game});
  if (by_game) {
    stage.world.set_position(dart, {12, 0});
  } else {
    stage.world.order(dart, GoTo{{100, 0}});
  }
  stage.step();
  std::vector<float> crossings;
  for (const Event& event : stage.log) {
    if (const auto* in = std::get_if<ZoneEntered>(&event)) crossings.push_back(in->position.x);
    if (const auto* out = std::get_if<ZoneLeft>(&event)) crossings.push_back(-out->position.x);
  }
  const std::vector<float> expected{2, -2.1F, 3, -3.1F, 5.9F, -6.1F};
  REQUIRE(crossings.size() == expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) CHECK(crossings[i] == Approx(expected[i]));
}

TEST_CASE("A teleport jumps over the zones between") {
  Stage stage;
  stage.world.add_zone({.area = tile(0, 0), .name = "from"}).value();
  stage.world.add_zone({.area = tile(5, 0), .name = "between"}).value();
  stage.world.add_zone({.area = tile(9, 0), .name = "to"}).value();
  stage.world.teleport(stage.spawn_at({0.5, 0.5}), {9.5, 0.5});
  stage.step();
  REQUIRE(stage.count<ZoneEntered>() == 2);
  CHECK(stage.events<ZoneEntered>()[1].name == "to");
  CHECK(stage.count<ZoneLeft>() == 1);
}

TEST_CASE("Zones come and go over those who stand in them, and count only their tag") {
  Stage stage;
  const AgentId hero = stage.spawn({.position = {1, 1}, .tags = {"hero"}});
  const AgentId cat = stage.spawn_at({3, 3});
  const ZoneId zone = stage.world.add_zone({.area = box({0, 0}, {4, 4}), .tag = "hero"}).value();
  stage.step();
  CHECK(stage.count<ZoneEntered>(hero) == 1);
  CHECK(stage.count<ZoneEntered>(cat) == 0);
  stage.world.set_tags(cat, {"cat", "hero"});
  stage.world.remove(zone);
  stage.step();
  CHECK(stage.count<ZoneEntered>(cat) == 1);
  CHECK(stage.count<ZoneLeft>() == 2);
  CHECK(stage.world.remove(zone).error().code == ErrorCode::UnknownId);
  CHECK(stage.world.add_zone({}).error().code == ErrorCode::InvalidArgument);
  CHECK(stage.take_errors().size() == 2);
}

TEST_CASE("A zone that fires once is gone after the first of two who enter together") {
  Stage stage;
  stage.world.add_zone({.area = box({2, -5}, {3, 5}), .once = true}).value();
  for (const int y : {-2, 2}) stage.world.order(stage.spawn_at({0, y}), GoTo{{5, y}});
  stage.run(6);
  CHECK(stage.count<ZoneEntered>() == 1);
  CHECK(stage.world.zones().empty());
}

TEST_CASE("Two teleports that lead into each other move a walker once") {
  Stage stage;
  stage.world.add_zone({.area = tile(3, 0), .teleport_to = {20.5, 0.5}}).value();
  stage.world.add_zone({.area = tile(20, 0), .teleport_to = {3.5, 0.5}}).value();
  const AgentId walker = stage.spawn_at({0, 0.5});
  const Vec2 goal = GENERATE(Vec2{3.5, 0.5}, Vec2{24, 0.5});
  stage.world.order(walker, GoTo{goal});
  stage.run(6);
  CHECK(stage.count<ZoneEntered>() == 2);
  CHECK(stage.count<Arrived>() == 1);
  CHECK(stage.distance(walker, goal.x < 4 ? Vec2{20.5, 0.5} : goal) < 0.01F);
}
