// Queries by place, and calls for many agents at once.
#include "base/random.hpp"
#include "support/catch.hpp"
#include "support/stage.hpp"

#include <glm/geometric.hpp>

using namespace npc;
using test::Stage;

TEST_CASE("agents_near finds just those who are near, as they walk, jump, come and go") {
  const bool avoidance = GENERATE(false, true);
  World world = World::create({.steps_per_second = 10, .avoidance = avoidance}).value();
  base::Random random = base::Random::stream(3, 0);
  const auto anywhere = [&] { return Vec3(random.between(-60, 60), random.between(-60, 60), 0); };
  std::vector<AgentId> ids;
  std::vector<AgentId> found;
  Checkpoint earlier;
  std::vector<AgentId> earlier_ids;
  std::size_t total = 0;
  for (int round = 0; round < 300; ++round) {
    CAPTURE(round);
    ids.push_back(world.spawn({.position = anywhere(), .avoided = round % 3 != 0}).value());
    world.order(ids.back(), Wander{.radius = 30, .run = true});
    const std::size_t one = random.below(static_cast<std::uint32_t>(ids.size()));
    world.teleport(ids[one], anywhere()).value();
    if (round % 7 == 6) {
      world.remove(ids[one]).value();
      ids.erase(ids.begin() + static_cast<std::ptrdiff_t>(one));
    }
    if (round == 100) world.set_viewers({{.range = 20}}).value();
    if (round == 150 && world.save(earlier)) earlier_ids = ids;
    if (round == 170 && world.restore(earlier)) ids = earlier_ids;
    world.step();
    const Vec3 point = anywhere();
    const auto reach = static_cast<float>(round % 50 == 0 ? 5'000 : random.between(0, 30));
    world.agents_near(point, reach, found).value();
    std::vector<AgentId> expected;
    for (const Agent& agent : world.agents()) {
      if (glm::distance(agent.position, point) <= reach) expected.push_back(agent.id);
    }
    REQUIRE(std::is_permutation(found.begin(), found.end(), expected.begin(), expected.end()));
    total += found.size();
  }
  CHECK(total > 2'000);
}

TEST_CASE("The thing in front is found among many items, as they are put down and taken") {
  Stage stage;
  const AgentId player = stage.spawn_at({0, 0});
  for (int i = 0; i < 200; ++i) {
    const ItemId item = stage.world.add_item({.kind = "coin", .position = {3 * i + 1, 0}}).value();
    stage.world.teleport(player, {3 * i, 0});
    REQUIRE(stage.world.thing_in_front(player).value() == Target(item));
    if (i % 3 != 0) continue;
    stage.world.remove(item);
    REQUIRE_FALSE(stage.world.thing_in_front(player).value());
  }
}

TEST_CASE("set_positions does what set_position does for each, or else nothing") {
  const Map map = Map::from_shapes({.floors = {box({0, 0}, {20, 20})}}).value();
  Stage singly({.map = map, .tag = 1});
  Stage together({.map = map, .tag = 1});
  std::vector<AgentId> ids;
  for (int i = 0; i < 4; ++i) {
    const AgentDef def{.position = {2, 2 + 3 * i}, .moved_by_host = i > 0};
    ids.push_back(singly.spawn(def));
    REQUIRE(together.spawn(def) == ids.back());
  }
  std::vector<Agent> agents;
  std::vector<Point> positions;
  for (int step = 0; step < 30; ++step) {
    together.world.read_agents(ids, agents).value();
    positions.clear();
    for (const Agent& agent : agents) positions.emplace_back(agent.position + Vec3(0.03F, 0, 0));
    together.world.set_positions(ids, positions).value();
    for (std::size_t i = 0; i < ids.size(); ++i) singly.world.set_position(ids[i], positions[i]).value();
    together.step();
    singly.step();
  }
  CHECK(together.position(ids[3]).x == Approx(2.9));
  const std::vector<std::uint8_t> saved = singly.world.save();
  CHECK(together.world.save() == saved);

  positions.assign(4, Vec3(9, 9, 0));
  positions[2].x = std::numeric_limits<float>::infinity();
  CHECK_FALSE(together.world.set_positions(ids, positions));
  CHECK_THAT(together.take_errors().at(0).message, Catch::Contains("index 2"));
  CHECK_FALSE(together.world.set_positions(ids, std::span(positions).first(2)));
  CHECK_THAT(together.take_errors().at(0).message, Catch::Contains("4 ids and 2 positions"));
  CHECK(together.world.save() == saved);
  CHECK_FALSE(together.world.read_agents(std::array{ids[0], AgentId{}}, agents));
  CHECK(agents.size() == 4);
}

TEST_CASE("A game that draws only the agents that moved draws them all as they are") {
  const double frame = GENERATE(1.0 / 144, 1.0 / 25);
  World world;
  std::vector<AgentId> ids;
  ids.reserve(40);
  for (int i = 0; i < 40; ++i) ids.push_back(world.spawn({.position = {4 * i, 0}}).value());
  for (std::size_t i = 0; i < 8; ++i) world.order(ids[4 * i], Wander{.radius = 3});
  std::map<AgentId, Agent> drawn;
  std::vector<Agent> moved;
  for (int count = 0; count * frame < 12; ++count) {
    if (count == 100) world.teleport(ids[1], {0, 50});
    if (count == 120) world.set_facing(ids[2], {0, 1});
    if (count == 140) world.set_viewers({{.range = 30}});
    world.update(frame);
    world.read_moved_agents(moved);
    if (count * frame > 8) REQUIRE(moved.size() <= 12);
    for (const Agent& agent : moved) drawn[agent.id] = agent;
    for (const Agent& agent : world.agents()) {
      const Agent& known = drawn.at(agent.id);
      const bool is_whole = world.detail_of(agent.id).value() == Detail::Full;
      if (known.position != agent.position || known.facing != agent.facing ||
          (is_whole && (known.draw_position != agent.draw_position || known.gait != agent.gait)))
        FAIL("one is out of date in frame " << count);
    }
  }
}

TEST_CASE("Hundreds who are spawned on one point part, and come to rest") {
  World world = World::create({.steps_per_second = 20}).value();
  for (int i = 0; i < 200; ++i) world.spawn({}).value();
  world.run_for(15);
  CHECK(world.counters().awake == 0);
  for (const Agent& agent : world.agents()) REQUIRE(world.agents_near(agent.position, 0.69F)->size() == 1);
}

TEST_CASE("Keen ears hear from further off, whether few or many have them") {
  const int keen = GENERATE(3, 200);
  World world;
  for (int i = 0; i < keen; ++i)
    world.spawn({.position = {30, i * 0.1}, .avoided = false, .senses = {.hearing = 8 + 0.01F * static_cast<float>(i)}})
        .value();
  world.spawn({.position = {30, -2}}).value();
  world.remove(world.spawn({.senses = {.hearing = 50}}).value()).value();
  int heard = 0;
  world.on<Heard>([&](const Heard&) { ++heard; });
  world.make_noise({.position = {0, 0}, .range = 5}).value();
  world.run_for(1.1);
  CHECK(heard == keen);
}
