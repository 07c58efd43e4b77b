#include "support/catch.hpp"
#include "support/crowd_scene.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

namespace {

constexpr std::string_view corridor = R"(
  ######################
  #.......######.......#
  #.......######.......#
  #.......######.......#
  #.a................b.#
  #.......######.......#
  #.......######.......#
  #.......######.......#
  ######################)";

bool run_until_arrivals(Stage& stage, int count, double seconds) {
  return stage.run_until([&] { return stage.count<Arrived>() == count; }, seconds);
}

}  // namespace

TEST_CASE("At a corridor one body wide, one waits clear of the mouth while the other comes through") {
  const int rate = GENERATE(20, 30, 60, 120);
  const int priority = GENERATE(-1, 1);
  CAPTURE(rate, priority);
  Stage stage(corridor, {.steps_per_second = rate});
  const AgentId east = stage.spawn({.position = stage.at('a'), .priority = priority});
  const AgentId west = stage.spawn({.position = stage.at('b'), .facing = {-1, 0}});
  stage.world.order(east, GoTo{stage.at('b')});
  stage.world.order(west, GoTo{stage.at('a')});
  const auto is_inside = [&](AgentId id) { return std::abs(stage.position(id).x - 11) < 3; };
  bool both_inside = false;
  stage.run(23, [&] { both_inside = both_inside || (is_inside(east) && is_inside(west)); });
  CHECK_FALSE(both_inside);
  REQUIRE(stage.count<Arrived>() == 2);
  CHECK(stage.count<Blocked>() == 0);
  CHECK(stage.events<Arrived>()[0].agent == (priority > 0 ? east : west));
}

TEST_CASE("Of two who start face to face inside a corridor, one backs out") {
  Stage stage(corridor);
  stage.world.order(stage.spawn_at({10, 4.5}), GoTo{stage.at('b')});
  stage.world.order(stage.spawn_at({12, 4.5}), GoTo{stage.at('a')});
  CHECK(run_until_arrivals(stage, 2, 22));
}

TEST_CASE("Nobody waits for ever against an endless stream") {
  const int priority = GENERATE(0, 10);
  CAPTURE(priority);
  Stage stage(corridor);
  AgentId loner;
  stage.world.on<Arrived>([&](const Arrived& event) {
    if (event.agent != loner) stage.world.remove(event.agent);
  });
  const auto stream_for = [&](int seconds) {
    for (int i = 0; i < seconds; ++i) {
      const Vec2 start = stage.at('a') + Vec2(0, i % 7 - 3);
      if (stage.world.agents_near(start, 0.8F)->empty())
        stage.world.order(stage.spawn({.position = start, .priority = priority}), GoTo{start + Vec2{17, 0}});
      stage.run(1);
    }
  };
  stream_for(10);
  loner = stage.spawn_at({20.5, 4.5});
  stage.world.order(loner, GoTo{{6.5, 1.5}});
  stream_for(priority == 0 ? 45 : 75);
  CHECK(stage.count<Arrived>(loner) == 1);
  CHECK(stage.count<Arrived>() > 15);
}

TEST_CASE("Twenty against twenty pass in a 2 m corridor with thin walls") {
  test::CrowdScene scene;
  scene.map = Map::from_shapes({.floors = {box({-20, -8}, {20, 8})},
                                .walls = {box({-5, 1}, {5, 1.05F}), box({-5, -1.05F}, {5, -1}), box({0, 1}, {0.05F, 8}),
                                          box({0, -8}, {0.05F, -1})}})
                  .value();
  scene.seconds = 120;
  for (int i = 0; i < 20; ++i) {
    const Vec2 start(8 + i / 4, i % 4 - 1.5);
    for (const float side : {-1.0F, 1.0F})
      scene.people.push_back({{.position = start * side}, (start - Vec2{24, 0}) * side});
  }
  const test::CrowdOutcome outcome = test::CrowdPlayer(scene).play();
  CHECK(outcome.missing == 0);
  CHECK(outcome.at_rest);
  CHECK(outcome.wall_depth < 0.01F);
  CHECK(outcome.overlap < test::rounding_overlap);
}

TEST_CASE("Three who meet at a junction of one-tile corridors all get through") {
  Stage stage(R"(
    ###################
    #...###########...#
    #.a.............b.#
    #...#####.#####...#
    #########.#########
    #########.#########
    ########...########
    ########.c.########
    ########...########
    ###################)");
  for (const std::string_view trip : {"ab", "bc", "ca"})
    stage.world.order(stage.spawn_at(stage.at(trip[0])), GoTo{stage.at(trip[1])});
  CHECK(run_until_arrivals(stage, 3, 40));
}

TEST_CASE("Two in a corridor with no rooms pass by way of a niche") {
  Stage stage(R"(
    ###############
    #########.#####
    #a...........b#
    ###############)");
  stage.world.order(stage.spawn_at(stage.at('a')), GoTo{stage.at('b')});
  stage.world.order(stage.spawn_at(stage.at('b')), GoTo{stage.at('a')});
  CHECK(run_until_arrivals(stage, 2, 60));
}

TEST_CASE("Two who cannot pass at all say Blocked, once each") {
  Stage stage(R"(
    ##########
    #a......b#
    ##########)");
  const AgentId east = stage.spawn_at(stage.at('a'));
  const AgentId west = stage.spawn_at(stage.at('b'));
  stage.world.order(east, GoTo{stage.at('b')});
  stage.world.order(west, GoTo{stage.at('a')});
  stage.run(240);
  CHECK(stage.count<Blocked>(east) == 1);
  CHECK(stage.count<Blocked>(west) == 1);
}

TEST_CASE("Patrols that share one corridor and their waypoints all keep making rounds") {
  Stage stage(corridor);
  std::vector<AgentId> guards;
  for (int i = 0; i < 8; ++i) {
    const Vec2 start = stage.at(i % 2 == 0 ? 'a' : 'b') + Vec2(0, i / 2 - 2);
    guards.push_back(stage.spawn_at(start));
    stage.world.order(guards.back(), Patrol{{stage.at(i % 2 == 0 ? 'b' : 'a'), stage.at(i % 2 == 0 ? 'a' : 'b')}});
  }
  stage.run(180);
  for (const AgentId guard : guards) CHECK(stage.count<Arrived>(guard) >= 5);
  CHECK(stage.count<Blocked>() == 0);
}

TEST_CASE("Wanderers in two rooms never clog the corridor between them") {
  Stage stage(corridor);
  std::vector<AgentId> wanderers;
  for (int i = 0; i < 14; ++i) {
    wanderers.push_back(stage.spawn_at(stage.at(i % 2 == 0 ? 'a' : 'b') + Vec2(0, i / 2 - 3)));
    stage.world.order(wanderers.back(), Wander{.radius = 25});
  }
  stage.run(120);
  stage.log.clear();
  stage.run(120);
  for (const AgentId id : wanderers) CHECK(stage.count<Arrived>(id) >= 2);
}

TEST_CASE("Endless random trips through doors go on at an even rate") {
  Stage stage(R"(
    #########################
    #.......#.......#.......#
    #...a...........#.......#
    #.......#.......#.......#
    #.......#...............#
    #.......#.......#.......#
    ####.#######.#######.####
    #.......#.......#.......#
    #.......#.......#.......#
    #.......................#
    #.......#.......#.......#
    #########################)");
  std::uint64_t draws = 0;
  const auto anywhere = [&] {
    return stage.world.map().random_point({.from = stage.at('a'), .seed = ++draws}).value();
  };
  stage.world.on<Arrived>([&](const Arrived& event) { stage.world.order(event.agent, GoTo{anywhere()}); });
  for (int i = 0; i < 24; ++i) stage.world.order(stage.spawn_at(anywhere()), GoTo{anywhere()});
  const auto trips_in = [&](double seconds) {
    stage.log.clear();
    stage.run(seconds);
    return stage.count<Arrived>();
  };
  trips_in(60);
  const int early = trips_in(180);
  trips_in(180);
  CHECK(early > 100);
  CHECK(trips_in(180) > 0.8 * early);
}
