// Spawning, changing and asking about agents.
#include "support/catch.hpp"
#include "support/stage.hpp"

#include <cmath>
#include <numbers>

using namespace npc;
using test::Stage;

namespace {

constexpr std::string_view rooms = R"(
  ###############
  #......#......#
  #.a.........b.#
  #......#......#
  #......#......#
  ###############)";

}  // namespace

TEST_CASE("An agent reads back as it was spawned, and as it is changed") {
  Stage stage;
  World& world = stage.world;
  const AgentId id = stage.spawn({.position = {1, 2, 3}, .facing = {0, -7}, .radius = 0.5F, .user_data = 9});
  const Agent agent = stage.agent(id);
  CHECK((agent.id == id && agent.position == Vec3(1, 2, 3) && agent.facing == Vec3(0, -1, 0)));
  CHECK((agent.radius == 0.5F && agent.user_data == 9));

  world.set_speeds(id, 2, 3);
  world.set_agility(id, 4, instant);
  world.set_radius(id, 0.25F);
  world.set_facing(id, {-1e-30, 0});
  world.set_user_data(id, UINT64_MAX);
  const AgentDef def = world.definition(id).value();
  CHECK((def.walk_speed == 2 && def.run_speed == 3 && def.acceleration == 4 && def.turn_rate == instant));
  CHECK((def.radius == 0.25F && def.facing == Point(-1, 0, 0) && def.user_data == UINT64_MAX));
}

TEST_CASE("A spawn a little inside a wall moves to the nearest place that fits") {
  Stage stage(rooms);
  CHECK(stage.distance(stage.spawn_at({3, 0.7}), {3, 1.35F}) < 0.01);
  CHECK(stage.distance(stage.spawn_at({7.2, 4}), {6.65F, 4}) < 0.01);
}

TEST_CASE("A removed agent's id never reaches the one that takes its slot") {
  Stage stage;
  const AgentId old = stage.spawn({});
  stage.world.order(old, GoTo{{5, 0}});
  stage.run(1);
  stage.world.remove(old);
  const AgentId fresh = stage.spawn({});
  CHECK(fresh != old);
  CHECK_FALSE(stage.world.contains(old));
  CHECK(stage.state(old) == WalkState::Gone);
  stage.run(1);
  CHECK(stage.position(fresh) == Vec2(0, 0));
  CHECK(stage.state(fresh) == WalkState::Stopped);
  CHECK(stage.plans(fresh) == 0);
}

TEST_CASE("Spawning and removing inside a loop over the agents is safe") {
  Stage stage;
  CHECK(stage.world.agents().begin() == stage.world.agents().end());
  std::vector<AgentId> ids(6);
  for (AgentId& id : ids) id = stage.spawn({});
  std::vector<AgentId> visited;
  for (const Agent& agent : stage.world.agents()) {
    stage.world.remove(agent.id);
    if (agent.id == ids[1]) stage.world.remove(ids[3]);
    for (int i = 0; i < 50; ++i) stage.spawn({});
    visited.push_back(agent.id);
  }
  CHECK(visited == std::vector{ids[0], ids[1], ids[2], ids[4], ids[5]});
  CHECK(stage.world.agents().size() == 250);
  STATIC_REQUIRE(std::input_iterator<AgentRange::Iterator>);
}

TEST_CASE("The agents near a point come nearest first, as of now") {
  Stage stage({.map = Map::open_plane(Up::Y)});
  const AgentId rim = stage.spawn_at({3, 50, 4});
  const AgentId outside = stage.spawn_at({0, 0, 5.01});
  const AgentId middle = stage.spawn_at({1, 0, 0});
  CHECK(stage.world.agents_near({0, 0}, 5).value() == std::vector{middle, rim});
  stage.world.remove(middle);
  stage.world.teleport(outside, {0, 0});
  CHECK(stage.world.agents_near({0, 0}, 5).value() == std::vector{outside, rim});
}

TEST_CASE("A body that changes size in mid-trip finds the ways that fit it") {
  Stage stage(rooms);
  const AgentId body = stage.spawn_at({1.4, 1.4});
  stage.world.order(body, GoTo{stage.at('b')});
  stage.run(0.2);
  stage.world.set_radius(body, 0.8F);
  stage.check_bodies();
  CHECK(stage.run_until(body, WalkState::NoWay, 10));
  stage.world.set_radius(body, 0.4F);
  CHECK(stage.run_until(body, WalkState::Arrived, 10));
}

TEST_CASE("A world can be moved without disturbing its agents or its callbacks") {
  World first;
  const AgentId walker = first.spawn({}).value();
  first.order(walker, GoTo{{1, 0}});
  int arrivals = 0;
  first.on<Arrived>([&](const Arrived& /*event*/) { ++arrivals; });
  World second = std::move(first);
  second.run_for(2);
  CHECK(arrivals == 1);
}

TEST_CASE("A facing names one of four or eight sprite directions, on either kind of screen") {
  for (int eighth = 0; eighth < 8; ++eighth) {
    for (const double off : {-0.45, 0.0, 0.45}) {
      CAPTURE(eighth, off);
      const double angle = (eighth + off) * std::numbers::pi / 4;
      const Vec3 z_up(std::cos(angle), std::sin(angle), 0);
      const Vec3 y_up(z_up.x, 0, z_up.y);
      CHECK(static_cast<int>(eight_way(z_up)) == eighth);
      CHECK(static_cast<int>(eight_way(y_up)) == eighth);
      CHECK(static_cast<int>(eight_way(z_up, ScreenY::Up)) == (8 - eighth) % 8);
      if (eighth % 2 == 0) CHECK(static_cast<int>(four_way(z_up, ScreenY::Up)) == (8 - eighth) % 8);
    }
  }
  CHECK(four_way({1, 1.001, 0}) == SpriteDirection::Right);
  CHECK(four_way({-1, -1.001, 0}) == SpriteDirection::Left);
  CHECK(four_way({1, 1.1, 0}) == SpriteDirection::Down);
}
