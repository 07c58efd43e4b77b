// Spots, their queues, and those who potter among them.
#include "base/random.hpp"
#include "support/catch.hpp"
#include "support/seeds.hpp"
#include "support/spot_ledger.hpp"
#include "support/stage.hpp"

#include <glm/geometric.hpp>

using namespace npc;
using test::Stage;

TEST_CASE(
    "`Occupy` claims the shortest walk before it sets off, and never a spot that it cannot reach or may not use") {
  Stage stage(R"(
    ###########
    #C#B#.....#
    ###.#A.E.D#
    ###.#####.#
    ###.......#
    ###########)");
  World& world = stage.world;
  for (const char mark : {'B', 'C'}) world.add_spot({.position = stage.at(mark), .name = "chair"});
  world.add_spot({.position = stage.at('E'), .name = "chair", .only = "king"});
  const SpotId best = world.add_spot({stage.at('D'), {0, -1}, "stool", {"chair"}, {}, "sit", {0, 0}, 7}).value();
  const AgentId ann = stage.spawn_at(stage.at('A'));
  world.order(ann, Occupy{"chair", 2});
  stage.step();
  CHECK(world.spot(best)->holder == ann);
  CHECK_FALSE(world.occupied_spot(ann).value());
  REQUIRE(stage.run_until([&] { return stage.count<SpotOccupied>() == 1; }));
  CHECK(stage.events<SpotOccupied>()[0].activity == "sit");
  CHECK(stage.events<SpotOccupied>()[0].spot_user_data == 7);
  stage.run(1.9);
  CHECK(world.occupied_spot(ann).value() == best);
  CHECK(stage.agent(ann).facing.y < -0.99F);
  stage.run(0.2);
  CHECK(stage.count<SpotLeft>() == 1);
  CHECK_FALSE(world.spot(best)->holder);
}

TEST_CASE("With no spot to be had, `Occupy` says why") {
  Stage stage("AB.#C");
  World& world = stage.world;
  world.add_spot({.position = stage.at('C'), .name = "throne"});
  world.add_spot({.position = stage.at('B'), .name = "stool"});
  world.order(stage.spawn_at(stage.at('B')), Occupy{"stool"});
  const AgentId ann = stage.spawn_at(stage.at('A'));
  world.order(ann, Routine{{Occupy{"throne"}, Occupy{"sofa"}, Occupy{.target = "stool", .waits = false}}});
  stage.run(2);
  CHECK(stage.count<NoWay>(ann) == 1);
  const std::vector<OrderFailed> failures = stage.events<OrderFailed>(ann);
  REQUIRE(failures.size() == 3);
  CHECK(failures[1].reason == Failure::UnknownName);
  CHECK(failures[2].reason == Failure::Busy);
  CHECK(world.add_spot({.position = {30, 30}}).error().code == ErrorCode::OffMap);
  CHECK(stage.take_errors().size() == 1);
}

TEST_CASE("A spot on furniture is entered from a free side, and its occupant is drawn on it") {
  Stage stage(R"(
    .....
    AB~..
    .....)");
  World& world = stage.world;
  world.add_spot({.position = {2.5, 1.5}, .name = "bed"});
  const AgentId post = stage.spawn({.position = {1.65, 1.5}, .immovable = true});
  const AgentId ann = stage.spawn_at(stage.at('A'));
  world.order(ann, Occupy{"bed"});
  stage.run(8);
  REQUIRE(world.occupied_spot(ann).value());
  CHECK(stage.distance(ann, post) > 0.55F);
  CHECK(stage.ground(stage.agent(ann).draw_position) == Vec2{2.5, 1.5});
  world.order(ann, GoTo{{4.5, 0.5}});
  stage.run(5);
  CHECK(glm::distance(stage.ground(stage.agent(ann).draw_position), {4.5, 0.5}) < 0.05F);
}

TEST_CASE("Those who wait stand in a line, and are served in the order that they came") {
  Stage stage;
  World& world = stage.world;
  const SpotId counter = world.add_spot({.position = {0, 0}, .facing = {0, -1}, .name = "counter"}).value();
  const AgentId first = stage.spawn({});
  world.order(first, Occupy{"counter"});
  std::vector<AgentId> comers;
  // The last to be ordered is the nearest.
  for (int i = 0; i < 5; ++i) {
    comers.insert(comers.begin(), stage.spawn_at({20 - 4 * i, 8}));
    world.order(comers.front(), Routine{{Occupy{"counter", 1}, GoTo{{-8, 2 * i}}}});
  }
  stage.run(25);
  REQUIRE(world.spot(counter)->queue == comers);
  float last_y = 0;
  for (const AgentId id : comers) {
    CHECK(world.waiting(id)->reason == WaitReason::Queue);
    CHECK(std::abs(stage.position(id).x) < 0.2F);
    CHECK(stage.position(id).y - std::exchange(last_y, stage.position(id).y) == Approx(1).margin(0.4));
  }
  world.remove(first);
  stage.log.clear();
  stage.run(30);
  std::vector<AgentId> served;
  for (const SpotOccupied& event : stage.events<SpotOccupied>()) served.push_back(event.agent);
  CHECK(served == comers);
}

TEST_CASE("Those who linger where they sat step off for the next") {
  Stage stage;
  stage.world.add_spot({.position = {0, 0}, .facing = {0, -1}, .name = "chair"});
  for (int i = 0; i < 10; ++i) stage.world.order(stage.spawn_at({0, 2 + i}), Occupy{"chair", 1});
  stage.run(40);
  CHECK(stage.count<SpotLeft>() == 10);
}

TEST_CASE("One who lingers in a dead end comes out for the next") {
  Stage stage(R"(
    ##S####
    ##.####
    ##.####
    .......
    .A...B.
    .......)");
  stage.world.add_spot({.position = stage.at('S'), .name = "well"});
  for (const char mark : {'A', 'B'}) stage.world.order(stage.spawn_at(stage.at(mark)), Occupy{"well", 3});
  stage.run(60);
  CHECK(stage.count<SpotLeft>() == 2);
}

TEST_CASE("One who is suspended on the way to a spot lets another have it") {
  Stage stage;
  World& world = stage.world;
  const SpotId seat = world.add_spot({}).value();
  const AgentId far = stage.spawn_at({20, 0});
  const AgentId near_by = stage.spawn_at({0, 3});
  for (const AgentId id : {far, near_by}) world.order(id, Occupy{seat, 1});
  world.set_suspended(far, true);
  stage.run(10);
  CHECK(stage.count<SpotLeft>(near_by) == 1);
  world.set_suspended(far, false);
  stage.run(25);
  CHECK(stage.count<SpotLeft>(far) == 1);
}

TEST_CASE("A sitter keeps its seat while it is spoken to, and gives it up when it is called away") {
  Stage stage;
  World& world = stage.world;
  const SpotId seat = world.add_spot({.position = {1, 0}}).value();
  const AgentId ann = stage.spawn({});
  world.order(ann, Occupy{seat});
  stage.run(3);
  world.interrupt(ann, Say{"Hm?", 1});
  stage.run(2);
  CHECK(stage.count<SpotLeft>() == 0);
  world.interrupt(ann, GoTo{{5, 0}});
  stage.run(1);
  CHECK_FALSE(world.spot(seat)->holder);
  stage.run(10);
  CHECK(world.occupied_spot(ann).value() == seat);
}

TEST_CASE("Whatever is done to them, no spot has two holders or a lost claim, and all who wait get a turn") {
  const std::uint64_t seed = GENERATE(from_range(test::seeds_to_try(12, 1)));
  CAPTURE(seed);
  base::Random random = base::Random::stream(seed, 0);
  Stage stage(R"(
    ..............
    ..~~......~...
    ..............
    ......##......
    ......##......
    ..............
    ..............)",
              {.seed = seed, .steps_per_second = 20});
  World& world = stage.world;
  const auto anywhere = [&] { return Point{0.5 + random.below(14), 5.5 + random.below(2)}; };
  const auto any_order = [&]() -> Order {
    const Occupy sit{"seat", static_cast<float>(random.below(4))};
    return std::vector<Order>{sit,
                              sit,
                              Occupy{"seat"},
                              for_seconds(2, sit),
                              GoTo{anywhere()},
                              Wait{1},
                              Potter{},
                              Choose{{{sit, "free(seat)"}, {Wander{}}}}}[random.below(8)];
  };
  const std::array<Point, 4> places{{{2.5, 1.5}, {10.5, 1.5}, {7, 1}, {12, 3.5}}};
  std::vector<SpotId> spots;
  std::vector<AgentId> agents;
  spots.reserve(places.size());
  for (const Point place : places) spots.push_back(world.add_spot({.position = place, .name = "seat"}).value());
  while (agents.size() < 10) agents.push_back(stage.spawn_at(anywhere()));

  for (int step = 0; step < 2'000; ++step) {
    AgentId& id = agents[random.below(10)];
    const std::uint32_t spot = random.below(4);
    const std::uint32_t deed = random.below(80);
    if (deed < 6) world.order(id, any_order());
    if (deed == 6) world.interrupt(id, any_order());
    if (deed == 7) world.resume(id);
    if (deed == 8) world.teleport(id, anywhere());
    if (deed == 9) world.remove(std::exchange(id, stage.spawn_at(anywhere())));
    if (deed == 10) world.restore(world.save(), {.drop_working_state = spot == 0}).value();
    if (deed == 11 && spot == 0) world.remove(std::exchange(spots[0], *world.add_spot({places[0], {0, 0}, "seat"})));
    stage.take_errors();
    stage.step();
    if (const std::string_view fault = test::fault_in_claims(world); !fault.empty()) FAIL(fault << " in step " << step);
  }
  CHECK(stage.count<SpotOccupied>() > 10);

  for (const AgentId id : agents) world.order(id, Routine{{Occupy{"seat", 1}, Emit{"served"}, GoTo{anywhere(), 2}}});
  stage.run(90);
  CHECK(stage.count<Emitted>() == 10);
  for (const Spot& spot : world.spots()) CHECK((!spot.holder && spot.queue.empty()));
}

TEST_CASE("Townsmen who potter stroll, sit and chat, and keep to their area") {
  Stage stage({.seed = 4});
  World& world = stage.world;
  const SpotId bench = world.add_spot({.position = {2, 2}}).value();
  world.add_spot({.position = {14, 2}});
  std::vector<AgentId> folk;
  while (folk.size() < 5) {
    folk.push_back(stage.spawn_at({2.0 * static_cast<double>(folk.size()), 5}));
    world.order(folk.back(), Potter{.area = box({0, 0}, {10, 10})});
  }
  stage.run(300);
  CHECK(stage.count<TalkStarted>() > 6);
  CHECK(stage.count<SpotOccupied>() > 3);
  CHECK(stage.count<OrderFailed>() == 0);
  for (const SpotOccupied& event : stage.events<SpotOccupied>()) CHECK(event.spot == bench);
  for (const AgentId id : folk) CHECK(stage.distance(id, {5, 5}) < 8);
}
