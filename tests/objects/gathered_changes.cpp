// Changes to the ground are built together, and nothing that looks at them sooner alters the run.
#include "base/random.hpp"
#include "support/catch.hpp"
#include "support/innards.hpp"
#include "support/rooms.hpp"

using namespace npc;

namespace {

enum class Look : std::uint8_t { None, FindsPath, FailsCommand, Saves, RestoresSnapshot, RestoresCheckpoint };

void take_a_look(World& world, std::span<const AgentId> agents, Look look) {
  Checkpoint checkpoint;
  if (look == Look::FindsPath) static_cast<void>(world.find_path({2, 2}, {30, 30}));
  if (look == Look::FindsPath) world.can_see(agents[0], agents[1]).value();
  if (look == Look::FailsCommand) REQUIRE_FALSE(world.teleport(agents[0], {9'999'999, 0}));
  if (look >= Look::Saves) static_cast<void>(world.find_path({2, 2}, {30, 30}));
  if (look == Look::Saves) REQUIRE_FALSE(world.save().empty());
  if (look == Look::RestoresSnapshot) world.restore(world.save()).value();
  if (look == Look::RestoresCheckpoint) REQUIRE((world.save(checkpoint) && world.restore(checkpoint)));
}

std::vector<std::uint8_t> play_with_looks(const Map& map, Look look) {
  World world = World::create({.map = map, .steps_per_second = 10, .on_error = [](const Error&) {}, .tag = 1}).value();
  base::Random random = base::Random::stream(5, 0);
  const auto anywhere = [&] { return Point(random.between(1, 32), random.between(1, 32)); };
  std::vector<AgentId> agents;
  for (int i = 0; i < 32; ++i) {
    agents.push_back(world.spawn({.position = {2 + 4 * (i % 8), 2 + 8 * (i / 8)}}).value());
    world.order(agents.back(), Wander{.radius = 25, .shortest_pause = 0, .longest_pause = 0});
  }
  std::vector<ObstacleId> crates;
  for (int frame = 0; frame < 40; ++frame) {
    for (std::uint32_t changes = random.below(4); changes > 0; --changes) {
      const std::uint32_t kind = crates.empty() ? 0 : random.below(5);
      const Point place = anywhere();
      if (kind == 0) crates.push_back(world.add_obstacle({.position = place, .radius = 0.5F}).value());
      if (kind == 1) world.move_obstacle(crates.front(), place).value();
      if (kind == 2 || kind == 3) {
        world.remove(crates.back()).value();
        crates.pop_back();
      }
      if (kind == 4 && !map.is_open_plane())
        world
            .set_tile(static_cast<int>(place.x), static_cast<int>(place.y),
                      frame % 2 == 0 ? TileKind::Wall : TileKind::Free)
            .value();
      take_a_look(world, agents, look);
      if (random.below(6) == 0) world.set_priority(agents[0], frame).value();
    }
    world.run_for(0.3);
  }
  return world.save();
}

}  // namespace

TEST_CASE("Queries, saves and failed commands between changes to the ground leave the run as it was") {
  const Map map = GENERATE(test::rooms(33), Map());
  const std::vector<std::uint8_t> unobserved = play_with_looks(map, Look::None);
  for (const Look look :
       {Look::FindsPath, Look::FailsCommand, Look::Saves, Look::RestoresSnapshot, Look::RestoresCheckpoint}) {
    CAPTURE(look);
    CHECK((play_with_looks(map, look) == unobserved));
  }
}

TEST_CASE("Where an obstacle has been between two steps makes no difference") {
  const Map map = test::rooms(129);
  const auto play = [&](bool makes_a_detour) {
    World world = World::create({.map = map, .tag = 1}).value();
    const ObstacleId crate = world.add_obstacle({.position = {3, 3}, .radius = 0.5F}).value();
    world.order(world.spawn({.position = {122, 122}}).value(), GoTo{{100, 100}});
    world.run_for(1);
    if (makes_a_detour) world.move_obstacle(crate, {123, 123}).value();
    world.move_obstacle(crate, {4, 3}).value();
    world.step();
    return world.save();
  };
  CHECK((play(true) == play(false)));
}

TEST_CASE("Each query sees every change before it, though no step has built them") {
  World world = World::create({.map = Map::from_shapes({.floors = {box({0, 0}, {20, 3})}}).value()}).value();
  const AgentId watcher = world.spawn({.position = {1, 1.5}}).value();
  const AgentId other = world.spawn({.position = {9, 1.5}}).value();
  const ObstacleId first = world.add_obstacle({.outline = box({5, 0}, {6, 2})}).value();
  CHECK_FALSE(world.can_see(watcher, other).value());
  CHECK(world.find_path({1, 1}, {19, 1})->reaches_goal);
  world.add_obstacle({.outline = box({5, 2}, {6, 3})}).value();
  CHECK_FALSE(world.find_path({1, 1}, {19, 1})->reaches_goal);
  world.remove(first).value();
  CHECK(world.can_see(watcher, other).value());
  CHECK(world.agent(world.spawn({.position = {5.4, 2.5}}).value())->position.x == Approx(4.65).margin(0.01));
}

TEST_CASE(
    "One who waits at a locked door does not search at each move of a cart, and sets off once that clears a way") {
  World world = World::create({.map = Map::from_ascii(R"(
    ....#.......
    ............
    ....#.......
    ....#.......
    ............)")
                                          .value()})
                    .value();
  world.add_door({.position = {4.5, 1.5}, .state = DoorState::Locked}).value();
  const ObstacleId cart = world.add_obstacle({.position = {4.5, 4.5}, .radius = 0.4F}).value();
  const AgentId visitor = world.spawn({.position = {1, 1.5}}).value();
  world.order(visitor, GoTo{{10, 1.5}});
  world.run_for(5);
  const std::uint64_t plans = world.stats(visitor)->plans;
  for (int frame = 0; frame < 120; ++frame) {
    world.move_obstacle(cart, {4.5 + 0.001 * frame, 4.5}).value();
    world.step();
  }
  CHECK(world.stats(visitor)->plans - plans <= 3);
  world.move_obstacle(cart, {10, 4}).value();
  world.run_for(12);
  CHECK(world.walk_state(visitor) == WalkState::Arrived);
}

TEST_CASE("Settings that do not depend on the ground leave its changes to be built together") {
  World world = World::create({.map = test::rooms(33)}).value();
  const AgentId agent = world.spawn({.position = {2, 2}}).value();
  const auto is_built = [&] { return detail::WorldAccess::state(world).store.built.is_current(); };
  world.add_obstacle({.position = {10, 10}, .radius = 0.5F}).value();
  world.set_user_data(agent, 7).value();
  world.set_priority(agent, 2).value();
  CHECK_FALSE(is_built());
  world.step();
  CHECK(is_built());
}
