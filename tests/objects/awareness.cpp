// Awareness: how fast a watcher comes to notice somebody, and what it does before that.
#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

namespace {

Senses keen_senses() { return {.watches = {"thief"}, .notice_seconds = 4, .keenness = 6}; }

/// Seconds before a guard at the origin, who looks along x, sees a thief who stands there or paces about there.
double seconds_to_notice(Vec2 place, bool moves, const Senses& senses = keen_senses()) {
  Stage stage;
  const AgentId guard = stage.spawn({.senses = senses});
  const AgentId thief =
      stage.spawn({.position = place, .acceleration = instant, .turn_rate = instant, .tags = {"thief"}});
  if (moves) stage.world.order(thief, Patrol{.waypoints = {place + Vec2{0, 0.5}, place - Vec2{0, 0.5}}, .run = true});
  REQUIRE(stage.run_until([&] { return stage.count<Seen>(guard) > 0; }));
  return stage.world.time();
}

}  // namespace

TEST_CASE("Awareness rises faster for what is near, central and moving") {
  const double far_off = seconds_to_notice({9, 0}, false);
  CHECK(seconds_to_notice({2, 0}, false) < 0.7 * far_off);
  CHECK(seconds_to_notice({9, 0}, true) < 0.8 * far_off);
  const double in_the_corner = seconds_to_notice({4.6, 7.7}, false);
  CHECK(in_the_corner > 1.5 * far_off);
  CHECK(in_the_corner < 4.2);
}

TEST_CASE("With no keenness, everybody is noticed after the same time") {
  const Senses plain{.watches = {"thief"}, .notice_seconds = 2};
  CHECK(seconds_to_notice({2, 0}, true, plain) == Approx(seconds_to_notice({4.6, 7.7}, false, plain)));
}

TEST_CASE("Awareness can be read as it rises, and falls again out of view") {
  Stage stage;
  const AgentId guard = stage.spawn({.senses = {.watches = {"thief"}, .notice_seconds = 4}});
  const AgentId thief = stage.spawn({.position = {5, 0}, .tags = {"thief"}});
  CHECK(stage.world.awareness(guard, thief).value() == 0);
  stage.run(3);
  CHECK(stage.world.awareness(guard, thief).value() == Approx(0.75).margin(0.03));
  CHECK(stage.world.evaluate(guard, "awareness(thief)")->number == stage.world.awareness(guard, thief).value());
  stage.world.teleport(thief, {-5, 0});
  stage.run(2);
  CHECK(stage.world.awareness(guard, thief).value() == Approx(0.25).margin(0.05));
  stage.run(2);
  CHECK(stage.world.awareness(guard, thief).value() == 0);
  CHECK(stage.count<Seen>() == 0);
  CHECK(stage.count<Suspected>() == 1);

  stage.world.teleport(thief, {5, 0});
  stage.run(4.3);
  CHECK(stage.world.awareness(guard, thief).value() == 1);
  CHECK(stage.count<Suspected>() == 2);
  CHECK(stage.count<Seen>() == 1);
}

TEST_CASE("A guard reacts to a suspicion before it is sure") {
  Stage stage;
  const AgentId guard = stage.spawn({.senses = keen_senses(), .reactions = {{Trigger::Suspected, GoTo{}, "thief"}}});
  const AgentId thief = stage.spawn({.position = {8, 2}, .tags = {"thief"}});
  REQUIRE(stage.run_until([&] { return stage.count<Suspected>(guard) > 0; }));
  stage.world.teleport(thief, {-30, 0});
  REQUIRE(stage.run_until(guard, WalkState::Arrived));
  CHECK(stage.distance(guard, {8, 2}) < 0.01);
  CHECK(stage.count<Seen>() == 0);
}
