// Parking is a short cut. A world that has a custom behaviour never takes it, and so is the judge.
#include "support/catch.hpp"
#include "support/dice.hpp"
#include "world/world_state.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

using namespace npc;

namespace {

std::uint32_t parked_in(const World& world) { return detail::WorldAccess::state(world).cast.parking.size(); }

AgentDef sprite_at(Vec2 position) {
  return {.position = position, .acceleration = instant, .turn_rate = instant, .avoided = false};
}

Wander in_lines(float radius, float longest_leg = 5) {
  return {.radius = radius, .style = WanderStyle::FourDirections, .longest_leg = longest_leg};
}

/// A world of sprites, and a game that meddles with it in the same way for the same seed.
class SpriteGame {
 public:
  World world;

  explicit SpriteGame(std::uint64_t seed)
      : world(World::create({.seed = seed,
                             .steps_per_second = std::array{60, 7, 144}[seed % 3],
                             .on_error = [](const Error&) {},
                             .avoidance = seed % 2 == 0,
                             .tag = 1})
                  .value()),
        random_(base::Random::stream(seed, 0)) {
    for (int i = 0; i < 70; ++i) add_sprite();
  }

  void meddle() {
    test::Dice dice(random_, ids_, Up::Z);
    const AgentId id = any_agent();
    const AgentId other = any_agent();
    const Vec2 there = dice.ground();
    const float amount = dice.amount(4);
    switch (dice.below(20)) {
      case 0:
        add_sprite();
        break;
      case 1:
        world.remove(id);
        break;
      case 2:
        world.order(id, Follow{other});
        break;
      case 3:
        world.interrupt(id, Routine{{Wait{0.5F}, Face{other}, GoTo{other, 5, true}}});
        break;
      case 4:
        world.interrupt(id, Wait{amount});
        break;
      case 5:
        world.set_speeds(id, amount, 4);
        break;
      case 6:
        world.set_position(id, world.agent(id) ? Vec2(world.agent(id)->position) + amount : there);
        break;
      case 7:
        world.teleport(id, there);
        break;
      case 8:
        world.set_avoided(id, dice.coin());
        break;
      case 9:
        world.set_facing(id, there);
        break;
      case 10:
        world.restore(world.save()).value();
        break;
      case 11:
        pass_through(world.add_door({.position = there}));
        break;
      case 12:
        pass_through(world.add_zone({.centre = there, .radius = 3}));
        break;
      case 13:
        pass_through(world.add_obstacle({.position = there, .radius = 1}));
        break;
      case 14:
        world.set_senses(id, {.watches = {"sprite"}});
        world.run_for(0.5);
        world.remove(id);
        break;
      case 15:
        world.order(id, Flee{other, 3});
        break;
      default:
        world.order(id, in_lines(1 + 10 * amount, amount));
    }
  }

  void wait_a_little() {
    for (std::uint32_t frames = random_.below(40); frames > 0; --frames) world.update(0.027);
  }

 private:
  AgentId any_agent() { return ids_.agents[random_.below(static_cast<std::uint32_t>(ids_.agents.size()))]; }

  void add_sprite() {
    // A few are at the rim of the world.
    const double x = random_.between(0, 20) + (random_.below(8) == 0 ? limits::coordinate - 20 : 0);
    AgentDef def = sprite_at({x, random_.between(0, 8)});
    def.tags = {"sprite"};
    ids_.agents.push_back(world.spawn(def).value());
    world.order(ids_.agents.back(), in_lines(static_cast<float>(random_.between(0.5, 30)), 2)).value();
  }

  template <class Id>
  void pass_through(const Result<Id>& added) {
    world.run_for(0.5);
    if (added) world.remove(*added).value();
  }

  base::Random random_;
  test::KnownIds ids_;
};

bool look_alike(const Agent& a, const Agent& b) {
  return std::tie(a.id, a.position, a.draw_position, a.velocity, a.facing, a.gait, a.walk_state) ==
         std::tie(b.id, b.position, b.draw_position, b.velocity, b.facing, b.gait, b.walk_state);
}

}  // namespace

TEST_CASE("Parking never shows, whatever the game does") {
  const auto seed = GENERATE(range<std::uint64_t>(0, 6));
  SpriteGame game(seed);
  SpriteGame judge(seed);
  judge.world.define_behaviour("unused", [](RuleContext&) {}).value();
  int rounds_with_parking = 0;
  for (int round = 0; round < 60; ++round) {
    CAPTURE(seed, round);
    for (SpriteGame* each : {&game, &judge}) {
      each->meddle();
      each->wait_a_little();
    }
    rounds_with_parking += parked_in(game.world) > 10 ? 1 : 0;
    REQUIRE(parked_in(judge.world) == 0);
    const AgentRange seen = game.world.agents();
    const AgentRange expected = judge.world.agents();
    REQUIRE(std::equal(seen.begin(), seen.end(), expected.begin(), expected.end(), look_alike));
    REQUIRE(game.world.counters().awake == judge.world.counters().awake);
    REQUIRE(game.world.counters().decisions == judge.world.counters().decisions);
    // These unpark everybody, so they are left out of most rounds.
    if (round % 10 != 9) continue;
    REQUIRE(game.world.agents_near({10, 4}, 6).value() == judge.world.agents_near({10, 4}, 6).value());
    REQUIRE(game.world.state_hash() == judge.world.state_hash());
    // The judge keeps the latest events for its rule.
    if (game.world.events().empty() && game.world.step() && judge.world.step() && game.world.events().empty())
      REQUIRE(game.world.save() == judge.world.save());
  }
  CHECK(rounds_with_parking > 30);
}

TEST_CASE("Reading the sprites, steering a player and spawning leave the rest parked") {
  World world;
  const AgentId player = world.spawn({}).value();
  world.order(player, PlayerControlled{});
  for (int i = 0; i < 100; ++i) world.order(world.spawn(sprite_at({i, 5})).value(), in_lines(100));
  world.run_for(6);
  CHECK(parked_in(world) == 100);
  world.steer(player, {1, 0});
  world.spawn({}).value();
  const auto walks = [](const Agent& agent) { return agent.gait == Gait::Walk; };
  CHECK(std::count_if(world.agents().begin(), world.agents().end(), walks) >= 100);
  CHECK(parked_in(world) == 100);

  SECTION("but not a sight test, which may read them in mid-step") {
    world.set_sight_test([](const Agent&, const Agent&) { return true; }).value();
    world.step();
    CHECK(parked_in(world) == 0);
  }
}

TEST_CASE("A sprite goes along the axes at its pace, and stays within its bounds for twenty minutes") {
  World world;
  const Vec2 home(3.3F, -7.1F);
  const AgentId sprite = world.spawn(sprite_at(home)).value();
  world.order(sprite, in_lines(4));
  const auto position = [&] { return Vec2((*world.agents().begin()).position); };
  int faults = 0;
  float furthest = 0;
  world.step();
  for (Vec2 last = position(); world.time() < 1'200; last = position()) {
    world.step();
    const Vec2 moved = glm::abs(position() - last);
    faults += std::min(moved.x, moved.y) == 0 && std::abs(moved.x + moved.y - 1.4F / 60) < 1e-5F ? 0 : 1;
    furthest = std::max(furthest, glm::distance(position(), home));
  }
  CHECK(faults == 0);
  CHECK(furthest > 3.9F);
  CHECK(furthest <= 4);
}
