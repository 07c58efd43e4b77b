#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

TEST_CASE("A reaction aims at the event's subject within a step, and the old order resumes") {
  Stage stage;
  const AgentId guard = stage.spawn({.reactions = {{Trigger::Heard, Routine{{GoTo{}, Say{"Who's there?"}}}, "crash"}}});
  stage.world.order(guard, Patrol{{{0, 0}, {0, 9}}});
  stage.world.make_noise({{3, 3}, 10, "birdsong"});
  stage.step();
  CHECK(stage.agent(guard).behaviour == Behaviour::Patrol);
  stage.world.make_noise({{3, 0}, 10, "crash"});
  stage.step();
  CHECK(stage.agent(guard).behaviour == Behaviour::Routine);
  REQUIRE(stage.run_until([&] { return stage.count<Said>() == 1; }));
  CHECK(stage.distance(guard, {3, 0}) < 0.01F);
  CHECK(stage.agent(guard).behaviour == Behaviour::Patrol);
}

TEST_CASE("A reaction interrupts only those of lower priority, and a sighting waits its turn") {
  Stage stage;
  const AgentId guard = stage.spawn({.senses = {.watches = {"thief"}},
                                     .reactions = {{Trigger::Seen, Say{"Halt"}, "thief", 1},
                                                   {Trigger::Heard, Wait{2}, "", 1},
                                                   {Trigger::Heard, Say{"Fire"}, "bell", 2}}});
  stage.world.make_noise({});
  stage.step();
  stage.spawn({.position = {4, 0}, .tags = {"thief"}});
  stage.run(1);
  stage.world.make_noise({});
  stage.world.make_noise({.name = "bell"});
  stage.run(0.5);
  REQUIRE(stage.count<Said>() == 1);
  CHECK(stage.agent(guard).behaviour == Behaviour::Wait);
  stage.run(0.7);
  REQUIRE(stage.count<Said>() == 2);
  CHECK(stage.events<Said>()[1].text == "Halt");

  stage.world.set_reactions(guard, {});
  stage.world.make_noise({});
  stage.step();
  CHECK(stage.agent(guard).behaviour == Behaviour::Idle);
}

TEST_CASE("A victim flees its attacker, and its alarm brings the others") {
  Stage stage;
  const Reaction come{Trigger::Emitted, GoTo{.stop_within = 2}, "help"};
  const AgentId victim = stage.spawn({.reactions = {{Trigger::Attacked, Routine{{Emit{"help"}, Flee{}}}}, come}});
  const AgentId ally = stage.spawn({.position = {-9, 9}, .reactions = {come}});
  stage.world.order(stage.spawn_at({2, 0}), Chase{.target = victim, .run = false});
  REQUIRE(stage.run_until([&] { return stage.count<Emitted>() == 1; }));
  stage.step();
  CHECK(stage.world.current_order(ally).value() == Order(GoTo{victim, 2}));
  CHECK(stage.run_until([&] { return stage.count<Escaped>(victim) == 1; }, 10));
  CHECK(stage.count<OrderFailed>() == 0);
}

TEST_CASE("Reactions that set each other off take a step each, and a subject of the wrong kind is reported") {
  Stage stage;
  const AgentId echo = stage.spawn({.reactions = {{Trigger::Emitted, Emit{"echo"}}, {Trigger::Heard, Follow{}}}});
  stage.world.order(echo, Emit{"echo"});
  stage.world.make_noise({});
  stage.step(10);
  CHECK(stage.count<Emitted>() == 11);
  REQUIRE(stage.count<OrderFailed>() == 1);
  CHECK(stage.events<OrderFailed>()[0].reason == Failure::WrongTarget);
  CHECK_FALSE(stage.world.set_reactions(echo, {{Trigger::Seen, Wait{-1}}}));
  CHECK(stage.take_errors().size() == 1);
}

TEST_CASE("A guard spots a thief, chases him, loses him, searches and returns to his round") {
  Stage stage;
  const AgentId guard = stage.spawn({.senses = {.watches = {"thief"}}, .reactions = {{Trigger::Seen, Chase{}}}});
  stage.world.order(guard, Patrol{.waypoints = {{0, 0}, {6, 0}, {6, 6}}, .mode = PatrolMode::Random, .wait = 1});
  const AgentId thief = stage.spawn({.position = {9, 4}, .tags = {"thief"}});
  REQUIRE(stage.run_until([&] { return stage.count<Attacked>() == 2; }));
  stage.world.teleport(thief, {90, 90});
  REQUIRE(stage.run_until([&] { return stage.count<ChaseEnded>() == 1; }));
  CHECK(stage.count<Seen>() == 1);
  CHECK(stage.count<Lost>() == 1);
  CHECK(stage.agent(guard).behaviour == Behaviour::Patrol);
}

TEST_CASE("Reactions follow the tags of somebody in plain view") {
  Stage stage;
  const bool goes_by_only = GENERATE(true, false);
  const Order response = GENERATE(Order(Chase{}), Order(Routine{{Chase{}, Wait{0.2F}}, true}), Order(Follow{}));
  const AgentId guard = stage.spawn({.senses = {.watches = {goes_by_only ? "person" : "wanted"}},
                                     .reactions = {{Trigger::Seen, response, goes_by_only ? "wanted" : ""}}});
  stage.world.order(guard, Wait{100});
  const AgentId man = stage.spawn({.position = {4, 0}, .tags = {"person"}});
  stage.run(2);
  for (int round = 0; round < 2; ++round) {
    REQUIRE(stage.agent(guard).behaviour == Behaviour::Wait);
    stage.world.set_tags(man, {"person", "wanted"});
    stage.run(0.2);
    CHECK(stage.agent(guard).behaviour != Behaviour::Wait);
    stage.run(2);
    const int attacks = stage.count<Attacked>();
    stage.world.set_tags(man, {"person"});
    stage.run(0.5);
    CHECK(stage.agent(guard).behaviour == Behaviour::Wait);
    CHECK(stage.count<Attacked>() == attacks);
    CHECK(stage.events<OrderFailed>().back().reason == Failure::TagsChanged);
    stage.run(5);
  }
  CHECK(stage.count<ChaseEnded>() == (std::holds_alternative<Follow>(response) ? 0 : 2));
}

TEST_CASE("A talk goes on when the game takes away the tag that led to it") {
  Stage stage;
  stage.spawn({.senses = {.watches = {"stranger"}}, .reactions = {{Trigger::Seen, Talk{.seconds = 3}}}});
  const AgentId man = stage.spawn({.position = {3, 0}, .tags = {"stranger"}});
  REQUIRE(stage.run_until([&] { return stage.count<TalkStarted>() == 1; }));
  stage.world.set_tags(man, {});
  stage.run(2.5);
  CHECK(stage.count<TalkEnded>() == 0);
}

TEST_CASE("A new reaction fires for somebody who is in sight already, and one that is still listed does not") {
  Stage stage;
  const AgentId guard = stage.spawn({.senses = {.watches = {"thief"}}});
  stage.spawn({.position = {3, 0}, .tags = {"thief"}});
  const Reaction hail{Trigger::Seen, Say{"Halt"}};
  stage.run(1);
  stage.world.set_reactions(guard, {hail});
  stage.run(1);
  stage.world.set_reactions(guard, {{Trigger::Heard, Wait{}}, hail});
  stage.run(1);
  CHECK(stage.count<Said>() == 1);
}

namespace {

constexpr std::string_view river = R"(
    ################
    #.p.....~~.....#
    #.g.....~~..n..#
    #.q.....~~.....#
    ################)";

}  // namespace

TEST_CASE("A reaction that finds no way fails, and the agent resumes") {
  Stage stage(river);
  const AgentId stranger = stage.spawn_at(stage.at('n'));
  if (GENERATE(false, true)) stage.world.order(stranger, Patrol{{{10.5, 1.5}, {10.5, 3.5}, {14, 2}}});
  const Order response = std::array<Order, 6>{
      GoTo{},
      Talk{stranger},
      Follow{stranger},
      Patrol{{stage.at('n')}},
      Wander{.radius = 1, .home = stage.at('n')},
      Routine{{GoTo{}},
              true}}.at(GENERATE(range<std::size_t>(0, 6)));
  const AgentId guard = stage.spawn({.position = stage.at('g'), .reactions = {{Trigger::Heard, response}}});
  const Order round = Patrol{{stage.at('p'), stage.at('q')}};
  stage.world.order(guard, round);
  stage.world.make_noise({stage.at('n'), 20});
  stage.step();
  REQUIRE(stage.world.current_order(guard).value() != round);
  CHECK(stage.run_until([&] { return stage.world.current_order(guard).value() == round; }, 10));
  CHECK(stage.count<NoWay>(guard) >= 1);
  REQUIRE(stage.count<OrderFailed>() == 1);
  CHECK(stage.events<OrderFailed>()[0].reason == Failure::NoWay);
}

TEST_CASE("A reaction gives up on a target that walks away as fast as it follows") {
  Stage stage;
  const AgentId pedlar = stage.spawn({.senses = {.watches = {"buyer"}}, .reactions = {{Trigger::Seen, Talk{}}}});
  stage.world.order(stage.spawn({.position = {5, 0}, .tags = {"buyer"}}), GoTo{{500, 0}});
  REQUIRE(stage.run_until([&] { return stage.count<OrderFailed>(pedlar) == 1; }, 35));
  CHECK(stage.world.time() > 29);
}

TEST_CASE("A reaction to having no way fires once, even if it finds none itself") {
  Stage stage(river);
  const Order response = GENERATE(Order(Say{"Too deep"}), Order(GoTo{{14.5, 1.5}}));
  const AgentId guard = stage.spawn({.position = stage.at('g'), .reactions = {{Trigger::NoWay, response}}});
  stage.world.order(guard, GoTo{stage.at('n')});
  stage.run(20);
  CHECK(stage.count<Said>() + stage.count<OrderFailed>() == 1);
  CHECK(stage.state(guard) == WalkState::NoWay);
  stage.world.add_link({.from = stage.at('q'), .to = stage.at('n'), .kind = LinkKind::Teleport});
  CHECK(stage.run_until(guard, WalkState::Arrived, 10));
}

TEST_CASE("A cry with a range is heard as a noise is, and one without is heard everywhere") {
  Stage stage(R"(
      ########################
      #.v..a...............f.#
      #####################..#
      #.b....................#
      ########################)");
  const auto listener = [&](char mark, float hearing = 1) {
    return stage.spawn({.position = stage.at(mark),
                        .avoided = false,
                        .senses = {.hearing = hearing},
                        .reactions = {{Trigger::Emitted, Say{"Coming"}, "help"}}});
  };
  const std::array<AgentId, 2> within{listener('a'), listener('f', 2)};
  for (const char mark : {'f', 'b'}) listener(mark);
  listener('a', 0);
  const AgentId victim = stage.spawn_at(stage.at('v'));
  stage.world.order(victim, Emit{"help", 12});
  stage.step();
  REQUIRE(stage.count<Said>() == 2);
  for (const AgentId helper : within) CHECK(stage.count<Said>(helper) == 1);
  stage.world.order(victim, Emit{"help"});
  stage.step();
  CHECK(stage.count<Said>() == 7);
}
