// `Choose`, `Schedule` and `Until`.
#include "base/random.hpp"
#include "support/catch.hpp"
#include "support/hamlet.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

namespace {

std::vector<int> picks_of(const Stage& stage, AgentId id) {
  std::vector<int> picks;
  for (const Chose& chose : stage.events<Chose>(id)) picks.push_back(chose.index);
  return picks;
}

}  // namespace

TEST_CASE("A better option takes over within a tenth of a second, once the other has been ended") {
  Stage stage({.steps_per_second = GENERATE(10, 60)});
  World& world = stage.world;
  world.set_fact("raining", false);
  const AgentId ann = stage.spawn({});
  const AgentId wolf = stage.spawn({.position = {20, 0}, .name = "wolf"});
  world.order(ann, Choose{{{Act{"hide"}, "near(wolf)"}, {Act{"shelter"}, "raining"}, {Act{"dig"}}}});
  stage.run(1);
  world.set_fact("raining", true);
  stage.run(0.1);
  CHECK(picks_of(stage, ann) == std::vector{2, 1});
  world.teleport(wolf, {2, 0});
  stage.run(0.1);
  world.teleport(wolf, {20, 0});
  world.set_fact("raining", false);
  stage.run(0.1);
  std::string story;
  for (const Event& event : stage.log) {
    if (const auto* started = std::get_if<ActStarted>(&event)) story += " +" + started->name;
    if (const auto* ended = std::get_if<ActEnded>(&event)) story += (ended->completed ? " =" : " -") + ended->name;
  }
  CHECK(story == " +dig -dig +shelter -shelter +hide -hide +dig");
}

TEST_CASE("However a need drifts, the choice follows it as if it were judged in every step") {
  base::Random random = base::Random::stream(GENERATE(range<std::uint64_t>(0, 20)), 0);
  Stage stage;
  World& world = stage.world;
  const std::string when = GENERATE("a > b", "a * b between 0.1 and 0.4", "a % 0.3 < 0.1 or time > 00:07");
  const AgentId ann = stage.spawn({.facts = {{"a", 0}, {"b", 0}}});
  world.order(ann, Choose{{{Wander{}, when}, {Idle{}}}});
  int steps_behind = 0;
  for (int step = 0; step < 600; ++step) {
    if (random.below(60) == 0)
      world.define_fact(ann, {random.below(2) == 0 ? "a" : "b", random.between(0, 1), random.between(-1, 1), 0, 1});
    stage.step();
    const bool is_right = world.evaluate(ann, when)->truth() == (world.why(ann)->front().index == 0);
    steps_behind = is_right ? 0 : steps_behind + 1;
    if (steps_behind > 6) FAIL(when << " was not noticed in step " << step);
  }
  CHECK(stage.count<Chose>() > 0);
}

TEST_CASE("By score, another has to win by the margin") {
  Stage stage;
  const AgentId ann = stage.spawn({.facts = {{"hunger", 0, 0.1}}});
  stage.world.order(
      ann, Choose{{{.order = Idle{}, .score = "0.5"}, {.order = Wander{}, .score = "hunger"}}, ChooseBy::Score, 0.2F});
  stage.run(6.9);
  CHECK(picks_of(stage, ann) == std::vector{0});
  stage.run(0.2);
  stage.world.define_fact(ann, {"hunger", 0.35});
  stage.run(1);
  CHECK(picks_of(stage, ann) == std::vector{0, 1});
  stage.world.set_fact(ann, "hunger", 0.25);
  stage.run(0.1);
  CHECK(picks_of(stage, ann) == std::vector{0, 1, 0});
}

TEST_CASE("By chance, options come up by their weights") {
  Stage stage;
  const AgentId ann = stage.spawn({});
  stage.world.order(
      ann, Choose{{{.order = Wait{0.05F}, .weight = 3}, {Wait{0.05F}}, {Wait{0.05F}, "false"}}, ChooseBy::Chance});
  stage.run(100);
  const std::vector<int> picks = picks_of(stage, ann);
  CHECK(static_cast<double>(std::ranges::count(picks, 0)) / static_cast<double>(picks.size()) ==
        Approx(0.75).margin(0.04));
  CHECK(std::ranges::count(picks, 2) == 0);
}

TEST_CASE("An option rests for its cooldown, and one that sticks outlasts its condition") {
  Stage stage;
  World& world = stage.world;
  world.set_fact("keen", true);
  const AgentId ann = stage.spawn({});
  world.order(ann, Choose{{{.order = Wait{2}, .when = "keen", .cooldown = 5, .sticks = true}, {Idle{}}}});
  stage.run(6.9);
  CHECK(picks_of(stage, ann) == std::vector{0, 1});
  stage.run(0.3);
  world.set_fact("keen", false);
  stage.run(1.5);
  CHECK(picks_of(stage, ann) == std::vector{0, 1, 0});
  stage.run(0.5);
  CHECK(picks_of(stage, ann) == std::vector{0, 1, 0, 1});
}

TEST_CASE("An option that fails gives the next its turn, and a choice with none left fails") {
  Stage stage("A.#B");
  const AgentId ann = stage.spawn_at(stage.at('A'));
  stage.world.order(ann, Routine{{Choose{{{GoTo{stage.at('B')}}, {Drop{"gold"}}, {Say{"Oh well"}}}},
                                  Choose{{{Drop{"gold"}}, {Idle{}, "false"}}}, Say{"Done"}}});
  stage.run(10);
  CHECK(picks_of(stage, ann) == std::vector{0, 1, 2, 0});
  CHECK(stage.events<OrderFailed>().back().reason == Failure::NoOption);
  CHECK(stage.count<Said>() == 2);
}

TEST_CASE("A choice that loops in no time fails, and one that only goes somewhere stays there") {
  Stage stage;
  World& world = stage.world;
  world.set_fact("n", 0);
  const AgentId ann = stage.spawn({});
  for (const Order& at_once : {Order(Emit{"x"}), Order(Set{.name = "n", .formula = "n + 1"})}) {
    world.order(ann, Choose{{{at_once}}});
    stage.run(0.5);
    CHECK(stage.agent(ann).behaviour == Behaviour::Idle);
  }
  REQUIRE(stage.count<OrderFailed>() == 2);
  CHECK(stage.events<OrderFailed>()[1].reason == Failure::EndlessLoop);

  world.order(ann, Choose{{{GoTo{{2, 0}}}}});
  stage.run(10);
  CHECK(stage.count<Arrived>() == 1);
  CHECK(stage.agent(ann).behaviour == Behaviour::Choose);
}

TEST_CASE("An option that takes no time fails alone, and one that counts is repeated") {
  Stage stage;
  World& world = stage.world;
  world.set_fact("water", 0);
  const AgentId ann = stage.spawn({});
  world.order(ann, Choose{{{Emit{"hello"}},
                           {Routine{{GoTo{{2, 0}}, Set{.name = "water", .formula = "water + 1"}}}, "water < 3"},
                           {Wander{}}}});
  stage.run(10);
  CHECK(world.fact("water").value() == Value(3));
  CHECK(world.why(ann)->front().index == 2);
}

TEST_CASE("One that has gone home sets off again when it is put elsewhere, or its home is") {
  Stage stage;
  World& world = stage.world;
  world.set_place({"cottage", {5, 0}});
  world.set_fact("home", Point{2, 0});
  const AgentId ann = stage.spawn({});
  world.order(ann, GENERATE(Order(Choose{{{GoTo{"home"}}}}), Order(Schedule{{{0, GoTo{"home"}}}})));
  stage.run(5);
  world.teleport(ann, {0, 4});
  stage.run(6);
  CHECK(stage.distance(ann, {2, 0}) < 0.05F);
  world.set_fact("home", "cottage");
  stage.run(6);
  CHECK(stage.distance(ann, {5, 0}) < 0.05F);
}

TEST_CASE("An option cools down when an outer choice drops it") {
  Stage stage;
  const AgentId ann = stage.spawn({.facts = {{"t", 0, 1}}});
  const Choose inner{{{.order = Act{"boast"}, .cooldown = 100}, {Idle{}}}};
  stage.world.order(ann, Choose{{{inner, "t % 2 < 1"}, {Idle{}}}});
  stage.run(10);
  CHECK(stage.count<ActStarted>() == 1);
}

TEST_CASE("`for` and `until` end any order well, and `for` does not count interruptions") {
  Stage stage;
  World& world = stage.world;
  world.set_fact("done", false);
  const AgentId ann = stage.spawn({});
  world.order(
      ann,
      Routine{{for_seconds(3, Wander{}), Emit{"one"}, until("done", Wander{}), Emit{"two"}}, false, OnFailure::Stop});
  stage.run(1);
  world.interrupt(ann, Wait{4});
  stage.run(5.9);
  CHECK(stage.count<Emitted>() == 0);
  stage.run(5);
  CHECK(stage.count<Emitted>() == 1);
  world.set_fact("done", true);
  stage.step();
  CHECK(stage.count<Emitted>() == 2);
  CHECK(stage.count<OrderFailed>() == 0);
}

TEST_CASE("A schedule does what is due: by time, day and condition, after an interruption and after a jump") {
  Stage stage;
  World& world = stage.world;
  world.set_clock({.hour = 5, .day_seconds = 24});
  world.set_fact("open", true);
  const AgentId ann = stage.spawn({});
  world.order(ann, Schedule{{{22, Act{"sleep"}},
                             {6, Act{"work"}},
                             {10, Act{"pray"}, {}, {Weekday::Tuesday}},
                             {12, Say{"Lunch!"}},
                             {18, Act{"drink"}, "open"}}});
  stage.run(14);
  CHECK(picks_of(stage, ann) == std::vector{0, 1, 3, 4});
  CHECK(stage.count<Said>() == 1);

  stage.log.clear();
  world.interrupt(ann, Wait{12});
  stage.run(16);
  CHECK(picks_of(stage, ann) == std::vector{1, 2});

  stage.log.clear();
  world.set_clock({.hour = 19, .paused = true});
  stage.step();
  world.set_fact("open", false);
  stage.run(5);
  CHECK(picks_of(stage, ann) == std::vector{4, 3});
  CHECK(stage.agent(ann).behaviour == Behaviour::Schedule);
}

TEST_CASE("`why` gives the chain from entry to option to step, with each condition's value") {
  Stage stage;
  World& world = stage.world;
  const AgentId ann = stage.spawn({.facts = {{"hunger", 0.9}, {"raining", false}}});
  const Choose lunch{
      {{Idle{}, "raining"}, {.order = Routine{{Emit{"off"}, Wait{9}}}, .when = "hunger > 0.7", .name = "eat"}}};
  world.order(ann, Schedule{{{0, lunch}}});
  stage.step();
  const std::vector<Reason> chain = world.why(ann).value();
  REQUIRE(chain.size() == 4);
  CHECK(chain[0].name == "00:00");
  CHECK(to_string(chain[1]) == R"(choose 2 "eat" [1: raining = false; 2: hunger > 0.7 = true])");
  CHECK(chain[2].index == 1);
  CHECK(chain[3].behaviour == Behaviour::Wait);
  world.interrupt(ann, Wait{1}, "bow");
  CHECK(world.why(ann)->front().cause == "bow");
}

TEST_CASE("A hamlet that is saved in any second goes on just the same") {
  World world = World::create({.map = test::hamlet_map()}).value();
  World twin = World::create({.map = test::hamlet_map()}).value();
  test::populate_hamlet(world);
  for (int second = 0; second < 50; ++second) {
    REQUIRE(twin.restore(world.save()));
    world.run_for(1);
    twin.run_for(1);
    REQUIRE(twin.state_hash() == world.state_hash());
  }
}
