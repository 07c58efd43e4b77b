// Facts, the clock and factions, and what conditions make of them.
#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

namespace {

bool mentions(const Error& error, std::string_view words) { return error.message.find(words) != std::string::npos; }

}  // namespace

TEST_CASE("An agent's fact hides the world's, and `Set` writes the one that it reads") {
  Stage stage;
  World& world = stage.world;
  const AgentId ann = stage.spawn({.facts = {{"mood", "glad"}}});
  const AgentId bo = stage.spawn_at({3, 0});
  world.set_fact("mood", "grim");
  CHECK(world.fact(ann, "mood").value() == Value("glad"));
  CHECK(world.fact(bo, "mood").value() == Value("grim"));

  world.order(ann, Routine{{Set{"mood", 3}, Set{.name = "visits", .formula = "mood * 2"}}});
  world.order(bo, Set{.name = "friend", .target = ann});
  stage.step();
  CHECK(world.fact(ann, "mood").value() == Value(3));
  CHECK(world.facts() == std::vector<Fact>{{"friend", ann}, {"mood", "grim"}, {"visits", 6}});
  REQUIRE(stage.count<FactSet>(ann) == 2);
  CHECK(stage.events<FactSet>(ann)[0].is_own);
  CHECK_FALSE(stage.events<FactSet>(ann)[1].is_own);

  world.remove_fact(ann, "mood");
  CHECK(world.fact(ann, "mood").value() == Value("grim"));
  const Result<Value> misspelt = world.fact("vists");
  REQUIRE_FALSE(misspelt);
  CHECK(mentions(misspelt.error(), R"(did you mean "visits")"));
}

TEST_CASE("A number drifts between its bounds, from whatever it is set to") {
  Stage stage;
  World& world = stage.world;
  world.define_fact({"hunger", 0, 0.1, 0, 1});
  stage.run(5);
  CHECK(world.fact("hunger")->number == Approx(0.5));
  stage.run(10);
  CHECK(world.fact("hunger")->number == 1);
  world.set_fact("hunger", -4);
  stage.run(2);
  CHECK(world.fact("hunger")->number == Approx(0.2));
  CHECK_FALSE(world.set_fact("hunger", std::nan("")));
  CHECK(stage.take_errors().size() == 1);
  CHECK(world.fact("hunger")->number == Approx(0.2));
}

TEST_CASE("An order may aim at a fact, and a custom rule remembers by name") {
  Stage stage;
  World& world = stage.world;
  world.define_behaviour("count", [](RuleContext& rule) {
    rule.set_fact("laps", rule.fact("laps").number + 1).value();
    if (rule.fact("laps") == Value(3)) rule.finish();
  });
  const AgentId ann = stage.spawn({.facts = {{"home", Point{4, 0}}}});
  world.order(ann, Routine{{GoTo{"home"}, Custom{"count"}}});
  stage.run(8);
  CHECK(stage.distance(ann, {4, 0}) < 0.05F);
  CHECK(world.fact(ann, "laps").value() == Value(3));
  CHECK(world.facts().empty());
}

TEST_CASE("The clock runs at the pace that it is given, into the next day, and can be paused") {
  Stage stage;
  World& world = stage.world;
  world.set_clock({.hour = 23, .day = 7, .day_seconds = 24});
  CHECK(world.clock().weekday() == Weekday::Sunday);
  stage.run(3);
  Clock clock = world.clock();
  CHECK(clock.hour == Approx(2));
  CHECK(clock.weekday() == Weekday::Monday);
  clock.paused = true;
  world.set_clock(clock);
  stage.run(3);
  CHECK(world.clock() == clock);
  CHECK_FALSE(world.set_clock({.day_seconds = 0}));
  CHECK(stage.take_errors().size() == 1);
}

TEST_CASE("A condition comes to what it says") {
  Stage stage;
  World& world = stage.world;
  world.set_clock({.hour = time_of_day(23, 30), .day = 2, .paused = true});
  world.set_fact("raining", false);
  world.add_zone({.centre = {0, 0}, .radius = 1, .name = "yard"});
  world.add_spot({.position = {5, 5}, .name = "old chair"});
  const AgentId ann = stage.spawn({.facing = {1, 0},
                                   .tags = {"smith"},
                                   .senses = {.watches = {"thief"}},
                                   .inventory = {{"coin", 3}},
                                   .facts = {{"hunger", 0.75}, {"mood", "glad"}}});
  stage.spawn({.position = {4, 0}, .tags = {"thief"}, .name = "Bo"});
  stage.run(0.5);
  for (const char* text : {"hunger > 0.7 and not raining",
                           "raining or hunger >= 0.75",
                           "1 + 2 * 3 == 7",
                           "-(1 - 3) == 2",
                           "7 % 4 == 3",
                           "true or false and false",
                           "mood == 'glad'",
                           "mood != 3",
                           "time >= 08:00",
                           "time == 23:30",
                           "time between 22:00 and 06:00",
                           "tuesday and day == 2",
                           "holds(coin) == 3",
                           "sees(thief)",
                           "near(Bo, 5)",
                           "distance(thief) == 4",
                           "inside(yard)",
                           "tagged(smith)",
                           "free(old chair)",
                           "chance(1)"}) {
    CAPTURE(text);
    CHECK(world.evaluate(ann, text).value().truth());
    CHECK_FALSE(world.evaluate(ann, std::string("not (") + text + ")").value().truth());
  }
  for (const char* text : {"time between 06:00 and 22:00", "monday", "holds(key)", "sees(smith)", "near(Bo)",
                           "occupies(old chair)", "chance(0)", "1 / 0"}) {
    CAPTURE(text);
    CHECK_FALSE(world.evaluate(ann, text).value().truth());
  }
}

TEST_CASE("A mistake in a condition is refused with its column and a suggestion") {
  Stage stage;
  const AgentId ann = stage.spawn({.facts = {{"hunger", 0}}});
  stage.world.order(ann, Wander{});
  const std::vector<std::array<std::string, 3>> cases{
      {"1 < 2 and hungr > 1", "column 11", R"(did you mean "hunger")"},
      {"hunger && true", "column 8", R"(did you mean "and")"},
      {"hunger = 1", "column 8", R"(did you mean "==")"},
      {"hols(key)", "column 1", R"(did you mean "holds")"},
      {"time > 25:00", "column 8", "no time of day"},
      {"(hunger", "column 8", R"-(expected ")")-"},
      {std::string(40, '(') + "1" + std::string(40, ')'), "nested too deeply", "32"},
      {std::string(2'000, '1'), "2000 bytes", "1000"}};
  for (const auto& [text, place, advice] : cases) {
    const Result<void> given = stage.world.order(ann, until(text, Idle{}));
    REQUIRE_FALSE(given);
    CAPTURE(given.error().message);
    CHECK((mentions(given.error(), place) && mentions(given.error(), advice)));
  }
  CHECK(stage.take_errors().size() == cases.size());
  CHECK(stage.agent(ann).behaviour == Behaviour::Wander);
}

TEST_CASE("A reaction waits for its condition, and one with only a condition fires each time that it comes to hold") {
  Stage stage;
  World& world = stage.world;
  world.set_fact("alarm", false);
  const AgentId ann = stage.spawn({.reactions = {{.on = Trigger::Heard, .order = Say{"Who's there?"}, .when = "alarm"},
                                                 {.on = Trigger::Condition, .order = Emit{"up"}, .when = "alarm"}}});
  for (const bool alarm : {false, true, true, false, true}) {
    world.set_fact("alarm", alarm);
    stage.run(0.5);
    world.make_noise({{1, 0}, 5, "step"});
    stage.run(5);
  }
  CHECK(stage.count<Said>(ann) == 3);
  CHECK(stage.count<Emitted>(ann) == 2);
}

TEST_CASE("A reaction that resets its fact answers each time that it is set") {
  Stage stage;
  stage.world.set_fact("bell", false);
  stage.spawn({.reactions = {{.on = Trigger::Condition, .order = Set{"bell", false}, .when = "bell"}}});
  for (int ring = 0; ring < 3; ++ring) {
    stage.world.set_fact("bell", true);
    stage.step();
  }
  CHECK(stage.count<FactSet>() == 3);
}

TEST_CASE("Senses and reactions follow relations as they change") {
  Stage stage;
  World& world = stage.world;
  const AgentId guard = stage.spawn({.facing = {1, 0},
                                     .senses = {.watches = {"enemy"}},
                                     .reactions = {{Trigger::Seen, Say{"Halt!"}, "enemy"}},
                                     .faction = "town"});
  const AgentId stranger = stage.spawn({.position = {4, 0}, .faction = "hills"});
  stage.run(1);
  CHECK(world.relation(guard, stranger).value() == Relation::Neutral);
  CHECK(stage.count<Seen>() == 0);
  world.set_relation("hills", "town", Relation::Enemy);
  stage.run(1);
  CHECK(stage.count<Said>(guard) == 1);
  world.set_faction(stranger, "town");
  stage.run(2);
  CHECK(world.relation(guard, stranger).value() == Relation::Ally);
  CHECK(stage.count<Lost>(guard) == 1);
}

TEST_CASE("An ally comes to help, and a bystander does not") {
  Stage stage;
  World& world = stage.world;
  const std::vector<Reaction> help{{Trigger::AllyAttacked, Chase{}}};
  const AgentId victim = stage.spawn({.faction = "town"});
  const AgentId ally = stage.spawn({.position = {0, 6}, .reactions = help, .faction = "town"});
  const AgentId bystander = stage.spawn({.position = {0, -6}, .reactions = help, .faction = "hills"});
  const AgentId wolf = stage.spawn_at({3, 0});
  world.order(wolf, Chase{victim});
  stage.run(10);
  REQUIRE(stage.count<Attacked>(ally) > 0);
  CHECK(stage.events<Attacked>(ally)[0].target == wolf);
  CHECK(stage.distance(bystander, {0, -6}) < 0.01F);
}

TEST_CASE("`Chase` takes the nearest enemy and then the next, and `Flee` keeps from them all") {
  Stage stage;
  World& world = stage.world;
  world.set_relation("wolves", "sheep", Relation::Enemy);
  const AgentId wolf = stage.spawn({.senses = {.sight_range = 30, .field_of_view = 6.3F}, .faction = "wolves"});
  const AgentId further = stage.spawn({.position = {-8, 0}, .faction = "sheep"});
  const AgentId nearer = stage.spawn({.position = {4, 0}, .faction = "sheep"});
  SECTION("chase") {
    world.order(wolf, Chase{"enemy"});
    REQUIRE(stage.run_until([&] { return stage.count<Attacked>() > 0; }));
    CHECK(stage.events<Attacked>().back().target == nearer);
    world.remove(nearer);
    stage.run(10);
    CHECK(stage.events<Attacked>().back().target == further);
  }
  SECTION("flee") {
    world.order(wolf, Flee{"enemy", 10});
    stage.run(15);
    CHECK(stage.count<Escaped>(wolf) == 1);
    CHECK(std::min(stage.distance(wolf, nearer), stage.distance(wolf, further)) > 9.9F);
  }
}
