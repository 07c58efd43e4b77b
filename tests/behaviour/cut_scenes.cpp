// Meetings, muted reactions, and interruptions that have a name.
#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

TEST_CASE("Actors wait for each other at a meeting, and go on in the same step") {
  Stage stage;
  World& world = stage.world;
  const AgentId early = stage.spawn({});
  const AgentId late = stage.spawn_at({10, 0});
  world.order(early, Routine{{Meet{"cue"}, Emit{"on"}}});
  world.order(late, Routine{{GoTo{{2, 0}}, Meet{"cue"}, Emit{"on"}}});
  stage.run(2);
  CHECK(world.waiting(early)->reason == WaitReason::Meeting);
  SECTION("both come") {
    stage.run(8);
    REQUIRE(stage.count<Emitted>() == 2);
    CHECK(stage.events<Emitted>()[0].step == stage.events<Emitted>()[1].step);
  }
  SECTION("one is removed") {
    world.remove(late);
    stage.run(0.5);
    CHECK(stage.count<Emitted>() == 1);
  }
}

TEST_CASE("Two who wait for each other at different meetings do not hang") {
  Stage stage;
  stage.world.order(stage.spawn({}), Routine{{Meet{"a"}, Meet{"b"}}});
  stage.world.order(stage.spawn_at({2, 0}), Routine{{Meet{"b"}, Meet{"a"}}});
  stage.run(2);
  REQUIRE(stage.count<OrderFailed>() > 0);
  CHECK(stage.events<OrderFailed>()[0].reason == Failure::Deadlock);
  CHECK(stage.count<RoutineEnded>() == 2);
}

TEST_CASE("No reaction fires while an agent or its routine is muted") {
  Stage stage;
  World& world = stage.world;
  const AgentId ann = stage.spawn({.reactions = {{Trigger::Heard, Emit{"start"}}}});
  const auto starts_at_noise = [&] {
    stage.log.clear();
    world.make_noise({{1, 0}, 5, "bang"});
    stage.run(1);
    return stage.count<Emitted>() == 1;
  };
  world.set_muted(ann, true);
  CHECK_FALSE(starts_at_noise());
  world.set_muted(ann, false);
  CHECK(starts_at_noise());
  world.order(ann, Routine{.steps = {Wait{0.9F}}, .muted = true});
  CHECK_FALSE(starts_at_noise());
  CHECK(starts_at_noise());
}

TEST_CASE("A large cast is seated when its scene is skipped, and keeps its later meetings") {
  Stage stage;
  World& world = stage.world;
  for (int i = 0; i < 60; ++i) {
    const AgentId id = stage.spawn_at({i, 30});
    world.order(id, Routine{{Wait{i == 0 ? 9.0F : 0.5F}, Meet{"later"}, Emit{"met"}}});
    world.interrupt(id, Routine{{Wait{5}, Meet{"cue"}, Occupy{world.add_spot({.position = {i, 0}}).value()}}}, "feast");
  }
  world.finish_interruption("feast");
  stage.run(8);
  for (const Agent& agent : world.agents()) CHECK(agent.position.y < 0.1F);
  CHECK(stage.count<Emitted>() == 0);
}

TEST_CASE("One call ends a cut-scene however deep it lies, or finishes it with everybody on their marks") {
  Stage stage(R"(
    A....#...M
    B....#...N
    ..........)");
  World& world = stage.world;
  const AgentId ann = stage.spawn({.position = stage.at('A'), .inventory = {{"ring"}}});
  const AgentId bo = stage.spawn_at(stage.at('B'));
  world.order(ann, Act{"spin"});
  world.interrupt(ann,
                  Routine{{GoTo{stage.at('M')}, Meet{"cue"}, Say{"For you", 5}, Give{bo, "ring"}, Set{"wed", true},
                           Face{.direction = {-1, 0}}}},
                  "wedding");
  world.interrupt(bo, Routine{{Wait{20}, GoTo{stage.at('N')}, Meet{"cue"}, Act{"kneel"}}}, "wedding");
  stage.run(1);
  world.interrupt(ann, Wait{2});
  stage.log.clear();
  const bool finishes = GENERATE(false, true);
  REQUIRE((finishes ? world.finish_interruption("wedding") : world.end_interruption("wedding")));
  stage.run(3);
  CHECK(stage.agent(ann).behaviour == Behaviour::Act);
  CHECK(stage.agent(bo).behaviour == Behaviour::Idle);
  CHECK(stage.count<Said>() == 0);
  CHECK(world.count_held(bo, "ring").value() == (finishes ? 1 : 0));
  CHECK(world.facts().size() == (finishes ? 1 : 0));
  CHECK((stage.distance(ann, stage.at('M')) < 0.05F) == finishes);
  CHECK((stage.distance(bo, stage.at('N')) < 0.05F) == finishes);
}
