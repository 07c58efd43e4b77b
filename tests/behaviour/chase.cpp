#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

namespace {

constexpr std::string_view cellar = R"(
    ######################
    #..........#.........#
    #.g.....t..#.......h.#
    #..........#.........#
    #..........#.........#
    #....................#
    ######################)";

}  // namespace

TEST_CASE("A chaser closes in on a runaway and attacks once in each cooldown") {
  Stage stage;
  const AgentId thief = stage.spawn_at({6, 0});
  const AgentId guard = stage.spawn({});
  stage.world.order(thief, GoTo{{100, 0}});
  stage.world.order(guard, Chase{.target = thief, .cooldown = 2});
  stage.run(12);
  const std::vector<Attacked> attacks = stage.events<Attacked>(guard);
  REQUIRE(attacks.size() >= 4);
  for (std::size_t i = 1; i < attacks.size(); ++i) {
    CHECK(attacks[i].step - attacks[i - 1].step >= 120);
    CHECK(attacks[i].distance <= 1);
  }
  CHECK(stage.count<Arrived>(guard) == 0);
}

TEST_CASE("A shooter stands while its target is in range and in sight, and moves when it is not") {
  Stage stage(cellar);
  const AgentId thief = stage.spawn_at(stage.at('t'));
  const AgentId archer = stage.spawn({.position = stage.at('g'), .facing = {-1, 0}});
  stage.world.order(archer, Chase{.target = thief, .attack_range = 8, .shoots = true});
  stage.run(3.5);
  CHECK(stage.count<Attacked>() == 4);
  CHECK(stage.distance(archer, stage.at('g')) < 0.01F);
  CHECK(stage.agent(archer).facing.x == Approx(1));
  stage.world.order(thief, GoTo{{13, 4}});
  stage.run(12);
  CHECK(stage.distance(archer, stage.at('g')) > 2);
  CHECK(stage.distance(archer, thief) > 1.5F);
  CHECK(stage.events<Attacked>().back().step > stage.world.step_count() - 70);
}

TEST_CASE("A chaser that loses its target searches where it last saw it, and gives up") {
  Stage stage(cellar);
  const AgentId thief = stage.spawn_at(stage.at('t'));
  const AgentId guard = stage.spawn({.position = stage.at('g'), .senses = {.sight_range = 6.5F, .lose_seconds = 0.2F}});
  stage.world.order(guard, Chase{.target = thief, .search_seconds = 4});
  stage.run(0.3);
  stage.world.teleport(thief, stage.at('h'));
  REQUIRE(stage.run_until([&] { return stage.distance(guard, stage.at('t')) < 0.5F; }, 5));
  const double search_began = stage.world.time();
  REQUIRE(stage.run_until([&] { return stage.count<ChaseEnded>() == 1; }, 10));
  CHECK(stage.world.time() - search_began == Approx(4).margin(0.5));
  CHECK(stage.count<Lost>() == 1);
  CHECK(stage.count<Attacked>() == 0);
  CHECK_FALSE(stage.events<ChaseEnded>()[0].leashed);
}

TEST_CASE("A leash ends a chase") {
  Stage stage;
  const AgentId thief = stage.spawn_at({5, 0});
  const AgentId dog = stage.spawn({});
  stage.world.order(thief, GoTo{.target = {100, 0}, .run = true});
  stage.world.order(dog, Chase{.target = thief, .leash = 6});
  stage.run(6);
  REQUIRE(stage.count<ChaseEnded>() == 1);
  CHECK(stage.events<ChaseEnded>()[0].leashed);
  CHECK(stage.position(dog).x == Approx(6.5).margin(1));
}

TEST_CASE("The cooldown belongs to the attacker, whatever it is ordered meanwhile") {
  Stage stage;
  const AgentId wolf = stage.spawn({});
  const AgentId ewe = stage.spawn_at({0.8, 0.1});
  const AgentId ram = stage.spawn_at({0.6, -0.6});
  const auto chase = [](AgentId prey, bool run = true) { return Chase{.target = prey, .cooldown = 2, .run = run}; };
  const Order other = std::array<Order, 4>{chase(ram), chase(ewe, false), Idle{}, Routine{{chase(ewe)}}}.at(
      GENERATE(range<std::size_t>(0, 4)));
  const bool interrupts = GENERATE(false, true);
  for (int i = 0; i < 25; ++i) {
    stage.world.order(wolf, chase(ewe));
    stage.run(0.1);
    if (interrupts) stage.world.interrupt(wolf, other);
    if (!interrupts) stage.world.order(wolf, other);
    stage.run(0.1);
  }
  const std::vector<Attacked> attacks = stage.events<Attacked>();
  REQUIRE(attacks.size() >= 2);
  CHECK(attacks[1].step - attacks[0].step <= 135);
  for (std::size_t i = 1; i < attacks.size(); ++i) CHECK(attacks[i].step - attacks[i - 1].step >= 120);
}

TEST_CASE("The cooldown goes with an attacker to another world") {
  Stage here;
  Stage there({.steps_per_second = 20});
  const AgentId wolf = here.spawn({});
  const AgentId ewe = here.spawn_at({0.8, 0});
  here.world.order(wolf, Chase{.target = ewe, .cooldown = 5});
  here.run(1);
  REQUIRE(here.count<Attacked>() == 1);
  REQUIRE(here.world.move_to_world({wolf, ewe}, there.world, {0, 0}));
  REQUIRE(there.run_until([&] { return there.count<Attacked>() == 1; }, 10));
  CHECK(there.world.time() == Approx(4).margin(0.1));
}

TEST_CASE("An attacker turns to its target first") {
  Stage stage;
  const bool shoots = GENERATE(true, false);
  const AgentId archer = stage.spawn({.facing = {-1, 0}, .turn_rate = 2});
  const AgentId thief = stage.spawn_at({shoots ? 5 : 0.75, 0});
  stage.world.order(archer, Chase{.target = thief, .attack_range = shoots ? 8.0F : 1.0F, .shoots = shoots});
  REQUIRE(stage.run_until([&] { return stage.count<Attacked>() == 1; }, 2));
  CHECK(stage.agent(archer).facing.x > (shoots ? 0.995F : 0.7F));
}

TEST_CASE("A shooter keeps up its fire on a target that runs round it, at a low step rate too") {
  Stage stage({.steps_per_second = GENERATE(10, 60)});
  const AgentId archer = stage.spawn({});
  const AgentId thief = stage.spawn_at({2, 2});
  stage.world.order(thief, Patrol{.waypoints = {{2, 2}, {-2, 2}, {-2, -2}, {2, -2}}, .stop_within = 0.5F, .run = true});
  stage.world.order(archer, Chase{.target = thief, .attack_range = 8, .shoots = true});
  stage.run(10);
  CHECK(stage.count<Attacked>() >= 9);
}

namespace {

constexpr std::string_view moat = R"(
    ######################
    #.........~~.......a.#
    #.........~~.........#
    #.p..w....~~.s.......#
    #.........~~.t.......#
    #.........~~.........#
    #........e~~.......b.#
    ######################)";

AgentDef wolf_at(Vec2 position, const Chase& chase = {}) {
  return {.position = position,
          .senses = {.watches = {"prey"}, .sight_range = 20, .field_of_view = 6.3F},
          .reactions = {{Trigger::Seen, chase}}};
}

}  // namespace

TEST_CASE("A chaser gives up on prey that it cannot reach, says why, and goes back to its orders") {
  Stage stage(moat);
  const AgentId wolf = stage.spawn(wolf_at(stage.at('w')));
  stage.world.order(wolf, Patrol{{stage.at('p')}});
  const AgentId sheep = stage.spawn({.position = stage.at('s'), .tags = {"prey"}});
  stage.spawn({.position = stage.at('a'), .tags = {"prey"}});
  if (GENERATE(false, true)) stage.world.order(sheep, Patrol{.waypoints = {{13, 1.5}, {13, 6.5}}, .run = true});
  stage.run(40);
  REQUIRE(stage.count<ChaseEnded>() == 1);
  CHECK(stage.events<ChaseEnded>()[0].no_way);
  CHECK(stage.events<ChaseEnded>()[0].step < 360);
  CHECK(stage.events<OrderFailed>().at(0).reason == Failure::NoWay);
  CHECK(stage.distance(wolf, stage.at('p')) < 0.01F);

  SECTION("It tries again when there is a way") {
    stage.world.add_link({.from = stage.at('e'), .to = stage.at('t'), .kind = LinkKind::Teleport});
    CHECK(stage.run_until([&] { return stage.count<Attacked>() > 0; }, 15));
  }
}

TEST_CASE("A chaser that is cut off from one prey takes another that walks up to it") {
  Stage stage(moat);
  const AgentId wolf = stage.spawn(wolf_at(stage.at('w')));
  stage.spawn({.position = stage.at('s'), .tags = {"prey"}});
  stage.spawn({.position = stage.at('t'), .tags = {"prey"}});
  stage.run(2);
  const AgentId lamb = stage.spawn({.position = stage.at('p'), .tags = {"prey"}});
  stage.world.order(lamb, GoTo{stage.at('e')});
  REQUIRE(stage.run_until([&] { return stage.count<Attacked>(wolf) > 0; }, 6));
  CHECK(stage.events<Attacked>()[0].target == lamb);
}

TEST_CASE("A shooter does not give up on a target that it can hit across the water") {
  Stage stage(moat);
  const AgentId archer = stage.spawn({.position = stage.at('p'), .walk_speed = 0.8F, .senses = {.sight_range = 20}});
  const AgentId sheep = stage.spawn_at(stage.at('s'));
  stage.world.order(archer, Chase{.target = sheep, .attack_range = 5, .shoots = true, .run = false});
  stage.run(20);
  CHECK(stage.count<ChaseEnded>() == 0);
  CHECK(stage.count<Attacked>() > 10);
}

TEST_CASE("A turret lets go of a target that is out of range, and takes it up again in range") {
  Stage stage;
  AgentDef def = wolf_at({0, 0}, {.attack_range = 5, .shoots = true});
  def.walk_speed = def.run_speed = 0;
  const AgentId turret = stage.spawn(def);
  const AgentId thief = stage.spawn({.position = {9, 0}, .tags = {"prey"}});
  stage.run(7);
  CHECK(stage.agent(turret).behaviour == Behaviour::Idle);
  stage.world.order(thief, GoTo{{3, 0}});
  CHECK(stage.run_until([&] { return stage.count<Attacked>() == 2; }, 6));
}

TEST_CASE("A leash counts from where the guard left its own orders, however many thieves stroll by") {
  Stage stage;
  const AgentId guard = stage.spawn(wolf_at({0, 0}, {.leash = 6}));
  const Order own = GENERATE(Order(Idle{}), Order(Patrol{{{0, 0}}}), Order(Wait{500}), Order(Wander{.radius = 0.5F}));
  stage.world.order(guard, own);
  stage.run(0.5);
  for (const float side : {-1.0F, 1.0F})
    stage.world.order(stage.spawn({.position = {3, side}, .tags = {"prey"}}), GoTo{{100, side}});
  stage.run(30, [&] { REQUIRE(stage.distance(guard, {0, 0}) < 7.5F); });
  CHECK(stage.count<ChaseEnded>() <= 2);
  CHECK(stage.events<ChaseEnded>().at(0).leashed);
  CHECK(stage.distance(guard, {0, 0}) < 0.6F);
  CHECK(stage.world.current_order(guard).value() == own);
}

TEST_CASE("A guard leaves alone a thief who stands beyond its leash, until he comes within it") {
  Stage stage;
  const AgentId guard = stage.spawn(wolf_at({0, 0}, {.leash = 6}));
  const AgentId thief = stage.spawn({.position = {9, 0}, .tags = {"prey"}});
  stage.run(20);
  CHECK(stage.count<ChaseEnded>() == 1);
  CHECK(stage.distance(guard, {0, 0}) < 0.01F);
  CHECK(stage.count<Arrived>() == 0);
  stage.world.order(thief, GoTo{{3, 0}});
  CHECK(stage.run_until([&] { return stage.count<Attacked>() > 0; }, 6));
}

TEST_CASE("A game that gives the chases itself does not lengthen the leash either") {
  Stage stage;
  const AgentId guard = stage.spawn({});
  const std::array thieves{stage.spawn_at({3, -1}), stage.spawn_at({3, 1})};
  for (const AgentId thief : thieves) stage.world.order(thief, GoTo{{100, stage.position(thief).y}});
  const bool interrupts = GENERATE(false, true);
  for (std::size_t i = 0; i < 12 && stage.count<ChaseEnded>() == 0; ++i) {
    const Chase chase{.target = thieves.at(i % 2), .leash = 6};
    if (interrupts) stage.world.interrupt(guard, chase);
    if (!interrupts) stage.world.order(guard, chase);
    stage.run(1, [&] { REQUIRE(stage.distance(guard, {0, 0}) < 7.5F); });
  }
  CHECK(stage.count<ChaseEnded>() > 0);
}

TEST_CASE("A patrol that has moved on ties its leash afresh") {
  Stage stage;
  const AgentId guard = stage.spawn(wolf_at({0, 0}, {.leash = 4}));
  stage.world.order(guard, Patrol{{{0, 200}}});
  stage.spawn({.position = {-12, 0}, .tags = {"prey"}});
  stage.run(30);
  REQUIRE(stage.count<ChaseEnded>() == 1);
  stage.spawn({.position = stage.position(guard) + Vec2{3, 0}, .tags = {"prey"}});
  CHECK(stage.run_until([&] { return stage.count<Attacked>() > 0; }, 4));
}

TEST_CASE("A guard does not run out again at every shot of an archer that it cannot get at") {
  Stage stage(moat, {.steps_per_second = 20});
  const bool is_leashed = GENERATE(false, true);
  const AgentId guard = stage.spawn({.position = stage.at('p'),
                                     .senses = {.sight_range = 20},
                                     .reactions = {{Trigger::Attacked, Chase{.leash = is_leashed ? 3.0F : -1.0F}}}});
  stage.world.order(guard, Patrol{{stage.at('p')}});
  const AgentId archer = stage.spawn({.position = stage.at(is_leashed ? 'e' : 's'), .senses = {.sight_range = 20}});
  stage.world.order(archer, Chase{.target = guard, .attack_range = 15, .shoots = true});
  stage.run(20);
  CHECK(stage.count<ChaseEnded>(guard) == 1);
  CHECK(stage.distance(guard, stage.at('p')) < 0.01F);
  stage.world.teleport(archer, stage.at('p') + Vec2{2, 0});
  CHECK(stage.run_until([&] { return stage.count<Attacked>(guard) > 0; }, 3));
}

TEST_CASE("A chaser that has given up takes prey in plain view once what held it back has gone") {
  Stage stage(R"(
      ###########
      #.w.~.s...#
      #...~.....#
      #...g.....#
      ###########)",
              {.steps_per_second = 20});
  const AgentId wolf = stage.spawn(wolf_at(stage.at('w')));
  stage.spawn({.position = stage.at('s'), .tags = {"prey"}});
  const auto give_up = [&] { REQUIRE(stage.run_until([&] { return stage.count<ChaseEnded>() == 1; }, 60)); };
  SECTION("A locked gate") {
    const DoorId gate = stage.world.add_door({.position = stage.at('g'), .state = DoorState::Locked}).value();
    stage.world.order(wolf, Patrol{{stage.at('w')}});
    give_up();
    stage.run(5);
    stage.world.set_door_state(gate, DoorState::Closed);
  }
  SECTION("A body in the gap") {
    const AgentId ox = stage.spawn({.position = stage.at('g'), .immovable = true});
    give_up();
    stage.world.remove(ox);
  }
  SECTION("A spell that took its speed") {
    stage.world.set_speeds(wolf, 0, 0);
    give_up();
    stage.run(5);
    stage.world.set_speeds(wolf, 1.4F, 4);
  }
  CHECK(stage.count<ChaseEnded>() == 1);
  CHECK(stage.run_until([&] { return stage.count<Attacked>() > 0; }, 8));
}
