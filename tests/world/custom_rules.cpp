#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

namespace {

/// Goes to its target and back, as many times as its first parameter says, and counts in its memory.
void shuttle(RuleContext& rule) {
  double& arrivals = rule.memory().numbers[0];
  for (const Event& event : rule.events()) arrivals += std::holds_alternative<Arrived>(event) ? 1 : 0;
  if (rule.is_acting()) return;
  if (arrivals == 2 * rule.order().parameters[0]) {
    rule.finish();
    return;
  }
  rule.act(GoTo{std::fmod(arrivals, 2) == 0 ? rule.order().target : Target{0, 0}});
}

}  // namespace

TEST_CASE("A custom rule moves, hears its events and keeps its memory, wherever an order can be named") {
  const int where = GENERATE(0, 1, 2);
  Stage stage;
  stage.world.define_behaviour("shuttle", shuttle);
  const AgentId id = stage.spawn({});
  const Custom twice{"shuttle", {2, 0}, {2}};
  if (where == 0) stage.world.order(id, twice);
  if (where == 1) stage.world.order(id, Routine{{Wait{}, twice, Say{"done"}}});
  if (where == 2) {
    stage.world.set_reactions(id, {{Trigger::Heard, Custom{.name = "shuttle", .parameters = {2}}}});
    stage.world.make_noise({{2, 0}});
  }
  stage.run(4);
  CHECK(stage.agent(id).behaviour == (where == 1 ? Behaviour::Routine : Behaviour::Custom));
  stage.world.interrupt(id, Wait{});
  stage.run(20);
  CHECK(stage.count<Arrived>() == 4);
  CHECK(stage.count<Said>() == (where == 1 ? 1 : 0));
  CHECK(stage.agent(id).behaviour == Behaviour::Idle);
}

TEST_CASE("A custom rule has the agent's senses, can sleep, and can fail") {
  Stage stage;
  int calls = 0;
  stage.world.define_behaviour("timid", [&](RuleContext& rule) {
    ++calls;
    if (!rule.world().sightings(rule.agent().id)->empty()) rule.fail();
    rule.sleep(1);
  });
  const AgentId id = stage.spawn({.senses = {.watches = {"cat"}}});
  stage.world.order(id, Custom{"timid"});
  stage.run(3);
  CHECK(calls == 3);
  stage.spawn({.position = {3, 0}, .tags = {"cat"}});
  stage.run(2);
  REQUIRE(stage.count<OrderFailed>() == 1);
  CHECK(stage.events<OrderFailed>()[0].reason == Failure::RuleFailed);
}

TEST_CASE("A rule that misbehaves leaves the world usable") {
  Stage stage;
  const AgentId id = stage.spawn({});
  CHECK_FALSE(stage.world.order(id, Custom{"unknown"}));
  stage.world.define_behaviour("wild", [&](RuleContext& rule) {
    CHECK_FALSE(stage.world.remove(id));
    CHECK_FALSE(stage.world.step());
    CHECK_FALSE(rule.act(Wait{-1}));
    throw std::runtime_error("wild");
  });
  stage.world.order(id, Custom{"wild"});
  CHECK_THROWS(stage.world.step());
  CHECK(stage.take_errors().size() == 4);

  // It names itself, without end.
  stage.world.define_behaviour("wild", [](RuleContext& rule) { rule.act(Routine{{Custom{"wild"}}}); });
  stage.step();
  CHECK(stage.take_errors().at(0).code == ErrorCode::LimitExceeded);
  stage.world.order(id, GoTo{{1, 0}});
  CHECK(stage.run_until(id, WalkState::Arrived));
}
