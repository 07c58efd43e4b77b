// How routes treat zones that teleport.
#include "base/random.hpp"
#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

namespace {

constexpr std::string_view pad_hall = R"(
    ##############
    #............#
    #............#
    #A....P.....B#
    #............#
    #............#
    ##############)";

constexpr std::string_view pad_corridor = "A.....P.....B";

/// It sends those who step on `P` back to `A`.
ZoneDef trap_in(const Stage& stage) {
  const Vec2 pad = stage.at('P');
  return {.area = box(pad - 0.5F, pad + 0.5F), .teleport_to = stage.at('A')};
}

}  // namespace

TEST_CASE("A route goes closely round a teleport that leads back, whatever its shape and the kind of search") {
  const int shape = GENERATE(range(0, 4));
  const int ground = GENERATE(range(0, 3));
  CAPTURE(shape, ground);
  const std::unique_ptr<Stage> stage = ground == 0 ? std::make_unique<Stage>() : std::make_unique<Stage>(pad_hall);
  // A link makes the search a coarse one.
  if (ground == 2) stage->world.add_link({.from = {1.5, 1.5}, .to = {1.5, 5.5}}).value();
  const Point start{1.5, 3.5};
  const std::array<std::vector<ZoneDef>, 4> shapes{
      {{{.area = tile(6, 3)}},
       {{.centre = {6.5, 3.5}, .radius = 1.2F}},
       {{.area = tile(6, 2)}, {.area = tile(6, 3)}, {.area = tile(6, 4)}},
       {{.area = {{5, 2}, {8, 2}, {8, 5}, {5, 5}, {5, 4.5}, {7, 4.5}, {7, 2.5}, {5, 2.5}}}}}};
  for (ZoneDef zone : shapes.at(static_cast<std::size_t>(shape))) {
    zone.teleport_to = start;
    stage->world.add_zone(zone).value();
  }
  const AgentId walker = stage->spawn_at(start);
  stage->world.order(walker, GoTo{{12.5, 3.5}});
  CHECK(stage->run_until(walker, WalkState::Arrived, 9.2));
  CHECK(stage->count<ZoneEntered>() == 0);
}

TEST_CASE("Patrols, followers, chasers and errands go round a teleport") {
  Stage stage(pad_hall);
  stage.world.add_zone(trap_in(stage)).value();
  const AgentId other = stage.spawn_at(stage.at('B'));
  const AgentId walker = stage.spawn({.position = stage.at('A'), .walk_speed = 3});
  const std::array<Order, 4> orders{Patrol{{stage.at('B'), stage.at('A')}}, Follow{other}, Chase{other}, Talk{other}};
  stage.world.order(walker, orders.at(GENERATE(0U, 1U, 2U, 3U)));
  CHECK(stage.run_until([&] { return stage.distance(walker, other) < 1.6; }, 5));
  CHECK(stage.count<ZoneEntered>() == 0);
}

TEST_CASE("With no way round a teleport that leads back, a walker stops before it and says NoWay until it goes") {
  Stage stage(pad_corridor);
  ZoneDef trap = trap_in(stage);
  trap.tag = "cursed";
  const ZoneId zone = stage.world.add_zone(trap).value();
  const AgentId walker = stage.spawn({.position = stage.at('A'), .tags = {"cursed"}});
  stage.world.order(walker, GoTo{stage.at('B'), 0, true});
  stage.run(4);
  CHECK(stage.count<NoWay>() == 1);
  CHECK(stage.position(walker).x == Approx(5.55).margin(0.01));
  if (GENERATE(true, false)) {
    stage.world.remove(zone);
  } else {
    stage.world.set_tags(walker, {});
  }
  CHECK(stage.run_until(walker, WalkState::Arrived, 4));
  CHECK(stage.count<ZoneEntered>() == 0);
}

TEST_CASE("A teleport that comes to lie on a route, or to apply to the walker, is gone round") {
  Stage stage(pad_hall);
  const bool is_added_late = GENERATE(true, false);
  ZoneDef trap = trap_in(stage);
  trap.tag = is_added_late ? "" : "cursed";
  if (!is_added_late) stage.world.add_zone(trap).value();
  const AgentId walker = stage.spawn_at(stage.at('A'));
  stage.world.order(walker, GoTo{stage.at('B')});
  stage.run(1);
  CHECK(stage.position(walker).y == 3.5F);
  if (is_added_late) stage.world.add_zone(trap).value();
  stage.world.set_tags(walker, {"cursed"});
  CHECK(stage.run_until(walker, WalkState::Arrived, 7.5));
  CHECK(stage.count<ZoneEntered>() == 0);
}

TEST_CASE("Teleports on the way that lead on to the goal are taken, one after another") {
  Stage stage("A...#....#...B");
  stage.world.add_zone({.area = tile(3, 0), .teleport_to = {5.5, 0.5}}).value();
  stage.world.add_zone({.area = tile(8, 0), .teleport_to = {10.5, 0.5}}).value();
  const AgentId walker = stage.spawn_at(stage.at('A'));
  stage.world.order(walker, GoTo{stage.at('B')});
  CHECK(stage.run_until(walker, WalkState::Arrived, 8));
  CHECK(stage.count<ZoneEntered>() == 2);
  CHECK(stage.count<NoWay>() == 0);
}

TEST_CASE("A runner that is bound for one teleport does not swing wide into the one beside it") {
  Stage stage(R"(
      #.A####.#
      ##....#.#
      ###...#.#
      #######.#
      #######B#)");
  stage.world.add_zone({.area = tile(3, 2), .teleport_to = stage.at('A')}).value();
  stage.world.add_zone({.area = tile(4, 2), .teleport_to = {7.5, 0.5}}).value();
  const AgentId runner = stage.spawn({.position = stage.at('A'), .walk_speed = GENERATE(3.0F, 5.0F)});
  stage.world.order(runner, GoTo{stage.at('B')});
  CHECK(stage.run_until(runner, WalkState::Arrived, 6));
  CHECK(stage.count<ZoneEntered>() == 1);
}

TEST_CASE("The player walks into a teleport, and wanderers who jostle round it never do") {
  Stage stage(pad_hall);
  stage.world.add_zone(trap_in(stage)).value();
  const AgentId player = stage.spawn_at(stage.at('A'));
  stage.world.order(player, PlayerControlled{});
  stage.world.steer(player, {1, 0}, true);
  REQUIRE(stage.run_until([&] { return stage.count<ZoneEntered>(player) == 1; }, 3));
  stage.world.remove(player);
  for (int i = 0; i < 8; ++i) {
    const WanderStyle style = i % 2 == 0 ? WanderStyle::Spots : WanderStyle::FourDirections;
    const int column = i / 2;
    stage.world.order(stage.spawn({.position = {4.5 + column, 2.5 + i % 2 * 2}, .walk_speed = 3}),
                      Wander{2.5F, style, stage.at('P')});
  }
  stage.run(20);
  CHECK(stage.count<ZoneEntered>() == 1);
}

TEST_CASE("Among random pillars and teleports, every trip ends, and a restore changes nothing") {
  const std::uint64_t seed = GENERATE(range(0U, 30U));
  CAPTURE(seed);
  base::Random random = base::Random::stream(seed, 0);
  Stage stage(pad_hall);
  const auto any_row = [&] { return 1 + static_cast<int>(random.below(5)); };
  for (int x = 3; x < 11; ++x) {
    const Point exit{random.below(2) == 0 ? 1.5 : 2.5 + random.below(10), any_row() + 0.5};
    const int y = any_row();
    if (random.below(3) == 0) {
      stage.world.set_tile(x, y, TileKind::Wall);
    } else if (random.below(2) == 0) {
      stage.world.add_zone({.area = tile(x, y), .teleport_to = exit}).value();
    } else {
      const auto radius = static_cast<float>(random.between(0.2, 1.4));
      stage.world.add_zone({.centre = {x + 0.5, y + 0.5}, .radius = radius, .teleport_to = exit}).value();
    }
  }
  const AgentId walker = stage.spawn_at(stage.at('A'));
  stage.world.order(walker, GoTo{stage.at('B'), 0, seed % 2 == 0});
  stage.run(1);
  World copy = World::create({.map = stage.world.map()}).value();
  REQUIRE(copy.restore(stage.world.save()));
  REQUIRE(stage.run_until([&] { return stage.state(walker) != WalkState::OnWay; }, 16));
  CHECK(stage.count<Arrived>() + stage.count<NoWay>() == 1);
  while (copy.step_count() < stage.world.step_count()) copy.step();
  CHECK(copy.state_hash() == stage.world.state_hash());
}
