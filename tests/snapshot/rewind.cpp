#include "support/catch.hpp"
#include "support/market_town.hpp"
#include "support/rooms.hpp"
#include "support/stage.hpp"

#include <set>

using namespace npc;
using test::rooms;
using test::run_market_town;
using test::Stage;

namespace {

/// The hash after each step, and all the events.
std::pair<std::vector<std::uint64_t>, std::vector<Event>> story_of(World& world, int steps) {
  std::pair<std::vector<std::uint64_t>, std::vector<Event>> story;
  for (int step = 0; step < steps; ++step) {
    for (const Event& event : run_market_town(world, 1)) story.second.push_back(event);
    story.first.push_back(world.state_hash());
  }
  return story;
}

}  // namespace

TEST_CASE("200 agents that are rewound from step 600 to step 300 have the same hashes and events again") {
  World world = World::create({.map = rooms(41), .seed = 3}).value();
  test::populate_rooms(world, 200);
  world.run_for(5);
  const std::vector<std::uint8_t> saved = world.save();
  const auto first = story_of(world, 300);
  REQUIRE(world.restore(saved));
  CHECK(world.step_count() == 300);
  CHECK(world.events().empty());
  CHECK(story_of(world, 300) == first);
  CHECK(first.second.size() > 20);
}

TEST_CASE("A new world that is restored at any moment of a scene with every behaviour goes on as the old one does") {
  const Up up = GENERATE(Up::Z, Up::Y);
  World world = test::market_town(up);
  std::set<std::size_t> kinds;
  for (int leg = 0; leg < 60; ++leg) {
    World other = World::create({.map = test::market_town_map(up), .steps_per_second = 7, .avoidance = false}).value();
    test::define_market_behaviours(other);
    REQUIRE(other.restore(world.save()));
    const auto story = story_of(world, 61);
    REQUIRE(story_of(other, 61) == story);
    REQUIRE(other.save() == world.save());
    for (const Event& event : story.second) kinds.insert(event.index());
  }
  CHECK(kinds.size() >= 20);
}

TEST_CASE("A search that is under way ends in the same step after a restore") {
  const Map map = rooms(513);
  World world = World::create({.map = map}).value();
  World other = World::create({.map = map}).value();
  // New floor voids the map's landmarks, which makes the search a long one.
  world.set_tile(0, 0, TileKind::Free).value();
  const AgentId id = world.spawn({.position = {4, 4}}).value();
  world.order(id, GoTo{{508, 500}});
  int steps_searching = 0;
  for (world.step(); world.stats(id)->plans == 0; ++steps_searching) {
    REQUIRE(other.restore(world.save()));
    // Before it has caught up, the search is saved as it was restored.
    REQUIRE(other.save() == world.save());
    world.step();
    other.step();
    REQUIRE(other.save() == world.save());
  }
  CHECK(steps_searching >= 2);
}

TEST_CASE("Searches that share a goal go on the same after a restore, wherever the budget cuts them") {
  const Map map = rooms(257);
  World world = World::create({.map = map, .avoidance = false}).value();
  World other = World::create({.map = map}).value();
  for (std::uint64_t i = 0; i < 600; ++i) {
    const Vec3 start = map.random_point({.from = {4, 4}, .seed = i}).value();
    const Vec3 goal = map.random_point({.from = {4, 4}, .seed = 1'000 + i / 20}).value();
    world.order(world.spawn({.position = start}).value(), GoTo{goal});
  }
  int steps_searching = 0;
  for (world.step(); world.counters().plans_waiting > 0; ++steps_searching) {
    REQUIRE(other.restore(world.save()));
    world.step();
    other.step();
    REQUIRE(other.save() == world.save());
  }
  CHECK(steps_searching >= 5);
}

TEST_CASE("A restore keeps subscriptions and the ids of the save, and voids the ids issued since") {
  World source;
  const AgentId walker = source.spawn({.user_data = 9}).value();
  source.order(walker, GoTo{{1, 0}});

  Stage stage;
  const AgentId native = stage.spawn_at({0, 0});
  int arrivals = 0;
  const SubscriptionId subscription = stage.world.on<Arrived>([&](const Arrived&) { ++arrivals; });
  const std::vector<std::uint8_t> saved = source.save();
  REQUIRE(stage.world.restore(saved));
  CHECK(stage.agent(walker).user_data == 9);
  CHECK_FALSE(stage.world.contains(native));

  const AgentId later = stage.spawn_at({5, 5});
  stage.world.remove(walker);
  REQUIRE(stage.world.restore(saved));
  CHECK_FALSE(stage.world.contains(later));
  // A rollback that repeats a call gets the same answer.
  CHECK(stage.spawn_at({5, 5}) == later);
  stage.run(3);
  CHECK(arrivals == 1);
  CHECK(stage.world.off(subscription));
}

TEST_CASE("A world that is made after a restore does not draw the tag that came with it") {
  const std::uint16_t next_tag = static_cast<std::uint16_t>((World().spawn({})->value >> 48U) + 3);
  World source = World::create({.tag = next_tag}).value();
  const AgentId id = source.spawn({}).value();
  World restored;
  REQUIRE(restored.restore(source.save()));
  for (int i = 0; i < 5; ++i) CHECK(World().spawn({}).value() != id);
}

TEST_CASE("A save keeps the part of a frame that is left over, and the events that commands have raised") {
  World world;
  const AgentId id = world.spawn({}).value();
  world.order(id, GoTo{{9, 0}});
  world.update(0.51);
  world.interrupt(id, Emit{"saved"});
  World other;
  REQUIRE(other.restore(world.save()));
  CHECK(other.agent(id)->draw_position == world.agent(id)->draw_position);
  CHECK(other.update(0.01)->steps == 1);
  REQUIRE(other.events().size() == 1);
  CHECK(std::get<Emitted>(other.events()[0]).name == "saved");
}

TEST_CASE("A save from a callback keeps the events that have yet to be delivered, and a restore from one is refused") {
  Stage stage;
  World& world = stage.world;
  world.order(stage.spawn_at({0, 0}), Routine{{Emit{"checkpoint"}, Say{"after"}}});
  std::vector<std::uint8_t> saved;
  world.on<Emitted>([&](const Emitted&) {
    saved = world.save();
    CHECK(world.restore(saved).error().code == ErrorCode::WrongState);
  });
  world.step();
  CHECK(stage.take_errors().size() == 1);
  REQUIRE(world.restore(saved));
  world.step();
  CHECK(stage.count<Emitted>() == 1);
  CHECK(stage.count<Said>() == 2);
}

TEST_CASE("A save from the middle of a step is refused") {
  Stage stage;
  std::vector<std::uint8_t> saved{1};
  stage.world.define_behaviour("save", [&](RuleContext& rule) { saved = rule.world().save(); });
  stage.world.order(stage.spawn_at({0, 0}), Custom{"save"});
  stage.step();
  CHECK(saved.empty());
  CHECK(stage.take_errors().at(0).code == ErrorCode::WrongState);
}

TEST_CASE("A rollback reuses its buffer") {
  World world = test::market_town();
  run_market_town(world, 100);
  std::vector<std::uint8_t> buffer;
  REQUIRE(world.save(buffer));
  const std::uint8_t* memory = buffer.data();
  for (int frame = 0; frame < 20; ++frame) {
    run_market_town(world, 3);
    REQUIRE(world.restore(buffer));
    run_market_town(world, 1);
    REQUIRE(world.save(buffer));
    REQUIRE(buffer == world.save());
  }
  CHECK(buffer.data() == memory);
}
