#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

TEST_CASE("A rule reads whether the order that it acted succeeded or failed") {
  const auto [order, wanted] = GENERATE(table<Order, Outcome>({
      {GoTo{{1, 0}}, Outcome::Succeeded},
      {Emit{"at once"}, Outcome::Succeeded},
      {Drop{"air"}, Outcome::Failed},
      {GoTo{"nowhere"}, Outcome::Failed},
      {Custom{"fail"}, Outcome::Failed},
      {Routine{{Drop{"air"}, Wait{0.1F}}}, Outcome::Succeeded},
      {Routine{{Drop{"air"}, Wait{0.1F}}, false, OnFailure::Stop}, Outcome::Failed},
  }));
  Stage stage;
  std::vector<std::optional<Outcome>> read;
  stage.world.define_behaviour("fail", [](RuleContext& rule) { rule.fail(); });
  stage.world.define_behaviour("try", [&, given = order](RuleContext& rule) {
    if (!rule.is_acting()) read.push_back(rule.outcome());
    if (rule.outcome()) return rule.finish();
    if (!rule.is_acting()) rule.act(given);
  });
  stage.world.order(stage.spawn({}), Custom{"try"});
  stage.run(3);
  CHECK(read == std::vector<std::optional<Outcome>>{std::nullopt, wanted});
}

TEST_CASE(
    "A rule that sleeps is told of every event of its own meanwhile, once, even across a save or an interruption") {
  Stage stage;
  World& world = stage.world;
  std::string heard;
  world.define_behaviour("doze", [&](RuleContext& rule) {
    for (const Event& event : rule.events()) heard += std::get<Said>(event).text;
    if (rule.memory().numbers[0]++ > 0) return;
    rule.act(Routine{{Say{"a", 1}, Say{"b", 1}, Say{"c", 1}, Idle{}}});
    rule.sleep(5);
  });
  const AgentId sleeper = stage.spawn({});
  world.order(sleeper, Custom{"doze"});
  world.order(stage.spawn_at({5, 0}), Routine{{Say{"x", 1}}, true});
  stage.run(1.5);
  if (GENERATE(false, true)) REQUIRE(world.restore(world.save()));
  if (GENERATE(false, true)) world.interrupt(sleeper, Wait{0.5});
  stage.run(3);
  CHECK(heard.empty());
  stage.run(3);
  CHECK(heard == "abc");
}

TEST_CASE("The game finishes a step of a routine, well or badly, and the routine goes on as it would") {
  const Outcome outcome = GENERATE(Outcome::Succeeded, Outcome::Failed);
  const bool is_set_aside = GENERATE(false, true);
  Stage stage;
  World& world = stage.world;
  const AgentId ann = stage.spawn({});
  world.order(ann, Routine{{Wander{}, Say{"Next"}}, false, OnFailure::Stop});
  stage.run(1);
  if (is_set_aside) world.interrupt(ann, Wait{1});
  REQUIRE(world.finish(ann, Behaviour::Patrol));
  CHECK(world.current_step(ann).value() == (is_set_aside ? Order(Wait{1}) : Wander{}));
  REQUIRE(world.finish(ann, Behaviour::Wander, outcome));
  CHECK(stage.agent(ann).behaviour == (is_set_aside ? Behaviour::Wait : Behaviour::Idle));
  REQUIRE(world.restore(world.save()));
  stage.run(2);
  const bool has_failed = outcome == Outcome::Failed;
  CHECK(stage.count<Said>() == (has_failed ? 0 : 1));
  CHECK(stage.events<RoutineEnded>().at(0).completed == !has_failed);
  REQUIRE(stage.count<OrderFailed>() == (has_failed ? 1 : 0));
  if (has_failed) CHECK(stage.events<OrderFailed>()[0].reason == Failure::GameFailed);
  CHECK(stage.agent(ann).velocity == Vec3{0, 0, 0});
}

TEST_CASE("An order that is finished while it is set aside is not resumed") {
  Stage stage;
  const AgentId ann = stage.spawn({});
  stage.world.order(ann, Wait{9});
  stage.world.interrupt(ann, GoTo{{9, 0}});
  stage.world.interrupt(ann, Say{"Hm", 1});
  REQUIRE(stage.world.finish(ann, Behaviour::GoTo));
  stage.run(2);
  CHECK(stage.world.current_order(ann).value() == Order(Wait{9}));
  CHECK_FALSE(stage.world.finish(ann, static_cast<Behaviour>(200)));
  CHECK(stage.take_errors().size() == 1);
}

TEST_CASE("Whatever a rule keeps in its memory can be saved and restored") {
  Stage stage;
  stage.world.define_behaviour("hoard", [](RuleContext& rule) { rule.memory().targets = {"", Point{NAN, 1e30F}}; });
  stage.world.order(stage.spawn({}), Custom{"hoard"});
  stage.step();
  CHECK(stage.world.restore(stage.world.save()));
}

TEST_CASE("A rule is not given an event again because another rule threw") {
  World world;
  std::size_t events = 0;
  bool throws = false;
  world.define_behaviour("count", [&](RuleContext& rule) {
    events += rule.events().size();
    if (rule.memory().numbers[0]++ == 0) rule.act(Emit{"once"});
  });
  world.define_behaviour("throw", [&](RuleContext& /*rule*/) {
    if (std::exchange(throws, false)) throw std::runtime_error("thrown");
  });
  world.order(world.spawn({}).value(), Custom{"count"});
  world.order(world.spawn({.position = {5, 0}}).value(), Custom{"throw"});
  world.run_for(1.0 / 60);
  throws = true;
  CHECK_THROWS(world.run_for(1.0 / 60));
  world.run_for(1);
  CHECK(events == 1);
}
