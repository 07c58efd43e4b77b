#include "support/catch.hpp"
#include "support/market_town.hpp"
#include "support/rooms.hpp"

using namespace npc;

namespace {

World quiet_world(Map map = {}) {
  return World::create({.map = std::move(map), .on_error = [](const Error&) {}}).value();
}

}  // namespace

TEST_CASE("A world that is rolled back to a checkpoint goes on as it did, again and again") {
  World world = test::market_town(Up::Z);
  Checkpoint checkpoint;
  for (int leg = 0; leg < 20; ++leg) {
    REQUIRE(world.save(checkpoint));
    const std::vector<Event> events = test::run_market_town(world, 97);
    const std::vector<std::uint8_t> later = world.save();
    for (int again = 0; again < 2; ++again) {
      REQUIRE(world.restore(checkpoint));
      REQUIRE(test::run_market_town(world, 97) == events);
      REQUIRE(world.save() == later);
    }
  }
}

TEST_CASE("A checkpoint brings back the obstacles and tiles that there were, with routes as they lay") {
  World world = quiet_world(test::rooms(41));
  test::populate_rooms(world, 60);
  if (GENERATE(false, true)) world.add_obstacle({.position = {12, 12}, .radius = 1}).value();
  world.run_for(2);
  Checkpoint checkpoint;
  REQUIRE(world.save(checkpoint));
  world.run_for(2);
  const std::vector<std::uint8_t> later = world.save();

  for (const Obstacle& obstacle : world.obstacles()) world.remove(obstacle.id).value();
  for (int i = 0; i < 4; ++i) world.add_obstacle({.position = {4 + 8 * i, 20}, .radius = 1}).value();
  world.set_tile(8, 8, TileKind::Free).value();
  world.run_for(1);
  REQUIRE(world.restore(checkpoint));
  world.run_for(2);
  CHECK(world.save() == later);
}

TEST_CASE("A checkpoint outlives its world, and fits any other on the same map") {
  Checkpoint checkpoint;
  std::vector<std::uint8_t> later;
  {
    World first = test::market_town(Up::Z);
    test::run_market_town(first, 200);
    REQUIRE(first.save(checkpoint));
    test::run_market_town(first, 100);
    later = first.save();
  }
  World second = quiet_world(test::market_town_map());
  CHECK(second.restore(checkpoint).error().code == ErrorCode::WrongState);
  CHECK(second.agents().empty());
  test::define_market_behaviours(second);
  REQUIRE(second.restore(checkpoint));
  test::run_market_town(second, 100);
  CHECK(second.save() == later);
  CHECK(quiet_world().restore(checkpoint).error().code == ErrorCode::WrongMap);
}

TEST_CASE("An empty checkpoint is refused, and so is a restore from a callback") {
  World world = quiet_world();
  Checkpoint checkpoint;
  CHECK(world.restore(checkpoint).error().message.find("empty") != std::string::npos);
  std::optional<ErrorCode> refusal;
  world.on_step([&](const World&) {
    world.save(checkpoint).value();
    refusal = world.restore(checkpoint).error().code;
  });
  world.step();
  CHECK(refusal == ErrorCode::WrongState);
}

TEST_CASE("Attachments come back with a snapshot or a checkpoint, and are no part of the hash") {
  World world = quiet_world();
  const std::uint64_t hash = world.state_hash();
  REQUIRE(world.attach("quest", "begun"));
  CHECK(world.state_hash() == hash);
  Checkpoint checkpoint;
  REQUIRE(world.save(checkpoint));
  const std::vector<std::uint8_t> bytes = world.save();
  REQUIRE(world.attach("quest", ""));
  REQUIRE(world.attach("later", "x"));
  CHECK(world.attachment("quest").empty());
  REQUIRE((GENERATE(false, true) ? world.restore(bytes) : world.restore(checkpoint)));
  CHECK(world.attachment("quest") == "begun");
  CHECK(world.attachment("later").empty());
  CHECK_FALSE(world.attach("", "x"));
}
