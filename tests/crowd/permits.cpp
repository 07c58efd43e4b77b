#include "crowd/planning/permits.hpp"
#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;

TEST_CASE("A permit is remembered for as long as anything asks for it, and no longer") {
  crowd::Permits permits;
  permits.grant(7, "brass");
  CHECK(permits.require(0, "brass"));
  CHECK_FALSE(permits.require(1, "brass"));
  CHECK_FALSE(permits.holds(7, 0));

  permits.grant(7, "brass");
  permits.require(0, {});
  CHECK_FALSE(permits.holds(7, 0));
  CHECK(permits.holds(7, 1));
  CHECK_FALSE(permits.holds(8, 1));

  permits.require(1, {});
  CHECK(permits.empty());
  CHECK(permits.require(1, "brass"));
  CHECK_FALSE(permits.holds(7, 1));
}

TEST_CASE("A locked door lets through just those who hold its key now") {
  test::Stage stage(R"(
    #######
    #a.d.b#
    #######)");
  AgentId walker = stage.spawn({.position = stage.at('a'), .inventory = {{"brass", 1}}});
  REQUIRE(stage.world.add_door({.position = stage.at('d'), .state = DoorState::Locked, .key = "brass"}));
  WalkState expected = WalkState::Arrived;
  SECTION("one that had it before there was a door") {}
  SECTION("the same after a restore") { REQUIRE(stage.world.restore(stage.world.save())); }
  SECTION("not one that takes the slot of a holder") {
    stage.world.remove(walker);
    walker = stage.spawn({.position = stage.at('a')});
    expected = WalkState::NoWay;
  }
  stage.world.order(walker, GoTo{stage.at('b')});
  CHECK(stage.run_until(walker, expected, 10));
}
