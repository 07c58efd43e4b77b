#include "support/catch.hpp"
#include "support/stage.hpp"

#include <algorithm>
#include <memory>
#include <stdexcept>

using namespace npc;
using test::Stage;

namespace {

/// It arrives in the next step.
AgentId spawn_arriving(Stage& stage, int x) {
  const AgentId id = stage.spawn_at({x, 0});
  stage.world.order(id, GoTo{{x, 0}});
  return id;
}

}  // namespace

TEST_CASE("A dog follows a wandering sheep round a yard") {
  std::vector<AgentId> wagged;
  const auto wag = [&](AgentId id) { wagged.push_back(id); };
  int drawn = 0;
  const auto draw = [&](Vec3 /*position*/, Vec3 /*facing*/, Gait /*gait*/) { ++drawn; };
  int sat = 0;

  const npc::Map yard = npc::Map::from_shapes({.floors = {npc::box({-10, -10}, {10, 10})},
                                               .walls = {npc::box({-2.5F, -2.5F}, {2.5F, 2.5F})}})
                            .value();
  npc::World world = npc::World::create({.map = yard, .seed = 7}).value();
  const npc::AgentId sheep = world.spawn({.position = {0, 6}}).value();
  const npc::AgentId dog = world.spawn({.position = {-7, -7}, .radius = 0.25F}).value();
  world.order(sheep, npc::Wander{});
  world.order(dog, npc::Follow{.target = sheep, .distance = 2, .run = true});
  world.on<npc::Arrived>([&](const npc::Arrived& e) { wag(e.agent); });
  for (int frame = 0; frame < 1'200; ++frame) {
    world.update(1.0F / 60);
    for (const npc::Agent& a : world.agents()) draw(a.draw_position, a.facing, a.gait);
    if (world.walk_state(dog) == npc::WalkState::Arrived) ++sat;
  }
  CHECK(drawn == 2'400);
  CHECK(sat > 60);
  CHECK(std::count(wagged.begin(), wagged.end(), dog) > 0);
}

TEST_CASE("A callback can send an agent back and forth, then to where it stands, without recursion") {
  Stage stage;
  const AgentId walker = stage.spawn({});
  int arrivals = 0;
  bool inside = false;
  stage.world.on<Arrived>([&](const Arrived& /*event*/) {
    REQUIRE_FALSE(std::exchange(inside, true));
    ++arrivals;
    stage.world.order(walker, GoTo{{arrivals < 100 && arrivals % 2 == 0 ? 1 : 0, 0}});
    inside = false;
  });
  stage.world.order(walker, GoTo{{1, 0}});
  REQUIRE(stage.run_until([&] { return arrivals == 100; }, 200));
  CHECK(stage.world.time() > 100 / 1.4);
  stage.run(1, [&] { REQUIRE(stage.world.events().size() == 1); });
  CHECK(arrivals == 160);
}

TEST_CASE("events() holds what the latest call delivered, and nothing if that ran no step") {
  Stage stage;
  spawn_arriving(stage, 0);
  stage.world.order(stage.spawn_at({5, 0}), GoTo{{5.5, 0}});
  CHECK(stage.world.events().empty());
  stage.world.update(1);
  REQUIRE(stage.log.size() == 2);
  CHECK(std::vector(stage.world.events().begin(), stage.world.events().end()) == stage.log);
  stage.world.update(0.001);
  CHECK(stage.world.events().empty());
}

TEST_CASE("What a command raises is delivered with the next step") {
  Stage stage;
  const AgentId leader = stage.spawn_at({5, 0});
  stage.world.order(stage.spawn({}), Follow{leader});
  stage.step(3);
  stage.world.remove(leader);
  stage.world.update(0);
  CHECK(stage.log.empty());
  stage.step();
  CHECK(stage.events<TargetGone>().at(0).step == 4);
}

TEST_CASE("Callbacks run event by event, in the order that they were subscribed") {
  Stage stage;
  const AgentId first = spawn_arriving(stage, 0);
  spawn_arriving(stage, 5);
  std::string calls;
  stage.world.on<Arrived>([&](const Arrived& event) { calls += event.agent == first ? "a1 " : "a2 "; });
  stage.world.on<NoWay>([&](const NoWay& /*event*/) { calls += "wrong "; });
  stage.world.on<Arrived>([&](const Arrived& event) { calls += event.agent == first ? "b1 " : "b2 "; });
  stage.step();
  CHECK(calls == "a1 b1 a2 b2 ");
}

TEST_CASE("A callback can spawn and remove, and a removed agent's events are dropped") {
  Stage stage;
  const AgentId first = spawn_arriving(stage, 0);
  const AgentId second = spawn_arriving(stage, 5);
  stage.world.on<Arrived>([&](const Arrived& event) {
    if (event.agent != first) return;
    stage.world.remove(first);
    stage.world.remove(second);
    for (int i = 0; i < 100; ++i) spawn_arriving(stage, 10 + i);
    CHECK(event.agent == first);
  });
  stage.step();
  CHECK(stage.log.size() == 1);
  stage.step();
  CHECK(stage.log.size() == 101);
}

TEST_CASE("A callback can subscribe, and unsubscribe itself or another") {
  Stage stage;
  spawn_arriving(stage, 0);
  spawn_arriving(stage, 5);
  std::string calls;
  SubscriptionId self;
  SubscriptionId later;
  self = stage.world.on<Arrived>([&, name = std::string(100, 's')](const Arrived& /*event*/) {
    stage.world.off(self);
    stage.world.off(later);
    for (int i = 0; i < 3; ++i) stage.world.on<Arrived>([&](const Arrived& /*event*/) { calls += 'n'; });
    calls += name.back();
  });
  later = stage.world.on<Arrived>([&](const Arrived& /*event*/) { calls += 'l'; });
  stage.step();
  CHECK(calls == "s");
  spawn_arriving(stage, 10);
  stage.step();
  CHECK(calls == "snnn");
}

TEST_CASE("An object that a callback owns can unsubscribe others as it is destroyed") {
  Stage stage;
  int calls = 0;
  SubscriptionId other;
  std::shared_ptr<int> owner(&calls, [&](int* /*unused*/) { stage.world.off(other); });
  const SubscriptionId owning = stage.world.on_any([owner = std::move(owner)](const Event& /*event*/) {});
  other = stage.world.on_any([&](const Event& /*event*/) { ++calls; });
  stage.world.off(owning);
  spawn_arriving(stage, 0);
  stage.step();
  CHECK(calls == 0);
  CHECK(stage.log.size() == 1);
}

TEST_CASE("A callback that throws leaves the world usable, and no event is lost or repeated") {
  Stage stage;
  const AgentId first = spawn_arriving(stage, 0);
  spawn_arriving(stage, 5);
  int before = 0;
  int after = 0;
  stage.world.on<Arrived>([&](const Arrived& event) {
    ++before;
    if (event.agent == first) throw std::runtime_error("script failed");
  });
  stage.world.on<Arrived>([&](const Arrived& /*event*/) { ++after; });
  CHECK_THROWS_AS(stage.world.update(0.1), std::runtime_error);
  CHECK(stage.world.update(0.1));
  CHECK(before == 2);
  CHECK(after == 2);
  CHECK(stage.log.size() == 2);
}

TEST_CASE("Time cannot be advanced from a callback") {
  Stage stage;
  spawn_arriving(stage, 0);
  const auto try_to_advance = [&] {
    const std::uint64_t hash = stage.world.state_hash();
    CHECK(stage.world.update(1).error().code == ErrorCode::WrongState);
    CHECK_FALSE(stage.world.step());
    CHECK_FALSE(stage.world.run_for(1));
    CHECK_FALSE(stage.world.run_until([] { return false; }));
    CHECK(stage.world.state_hash() == hash);
    return true;
  };
  SECTION("for an event") {
    stage.world.on<Arrived>([&](const Arrived& /*event*/) { try_to_advance(); });
    stage.step();
  }
  SECTION("for a condition") { stage.world.run_until(try_to_advance); }
  const std::vector<Error> errors = stage.take_errors();
  REQUIRE(errors.size() == 4);
  CHECK(errors[0].message.starts_with("World::update: it was called from a callback"));
}

TEST_CASE("An error handler that throws leaves the world usable") {
  World world =
      World::create({.on_error = [](const Error& error) { throw std::runtime_error(error.message); }}).value();
  CHECK_THROWS_AS(world.halt({}), std::runtime_error);
  CHECK_THROWS_AS(world.update(-1), std::runtime_error);
  CHECK(world.update(1)->steps == 60);
}

TEST_CASE("Time cannot be advanced from the error handler") {
  World world;
  bool advanced = true;
  world =
      World::create({.on_error = [&](const Error& /*error*/) { advanced = static_cast<bool>(world.step()); }}).value();
  world.halt({});
  CHECK_FALSE(advanced);
  CHECK(world.step_count() == 0);
}

TEST_CASE("A step callback runs after each step's events, until it is switched off") {
  npc::World world;
  std::string calls;
  const npc::SubscriptionId stepped =
      world.on_step([&](const npc::World& now) { calls += std::to_string(now.step_count()); });
  world.on<npc::Emitted>([&](const npc::Emitted&) { calls += 'e'; });
  world.order(world.spawn({}).value(), npc::Emit{"hello"});
  world.update(3.0 / 60);
  world.off(stepped);
  world.step();
  CHECK(calls == "e123");
}
