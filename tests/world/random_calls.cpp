// Seeded sequences of calls to the whole API, good and bad, from outside and from callbacks.
#include "support/catch.hpp"
#include "support/stage.hpp"

#include <glm/geometric.hpp>

#include <limits>
#include <random>

using namespace npc;
using test::Stage;

namespace {

constexpr std::string_view town = R"(
  ####################
  #......#.....#.....#
  #..##..#..~~.#.....#
  #..##.....~~.#######
  #......#...........#
  ####.###.####..#...#
  #..........#..#....#
  ####################)";

class Monkey {
 public:
  Monkey(Stage& stage, std::uint32_t seed) : stage_(stage), world_(stage.world), random_(seed) {
    world_.on_any([this](const Event& /*event*/) {
      if (below(3) == 0) act();
    });
  }

  void act() {
    const std::uint64_t before = world_.state_hash();
    const bool succeeded = command();
    REQUIRE(stage_.take_errors().size() == (succeeded ? 0 : 1));
    if (!succeeded) REQUIRE(world_.state_hash() == before);
    stage_.check_bodies();
  }

  void pass_time() {
    if (below(2) == 0) {
      stage_.step(static_cast<int>(below(30)));
    } else {
      world_.update(between(0, 0.2F));
      stage_.check_bodies();
    }
    for (const Agent& agent : world_.agents()) {
      const float remaining = world_.remaining_distance(agent.id).value();
      const bool is_sane = std::abs(glm::length(agent.facing) - 1) < 1e-4 && remaining >= 0 && remaining < 1'000 &&
                           agent.walk_state != WalkState::Gone &&
                           world_.current_order(agent.id)->index() == static_cast<std::size_t>(agent.behaviour) &&
                           (agent.behaviour != Behaviour::Idle || agent.walk_state != WalkState::OnWay);
      REQUIRE(is_sane);
    }
  }

 private:
  // Each draw is a statement or a member of a braced list, whose order is fixed, unlike that of arguments.
  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(random_() % count); }
  bool coin() { return below(2) == 0; }
  float between(float low, float high) { return low + (high - low) * static_cast<float>(below(1'001)) / 1'000; }
  /// Now and then zero, or bad.
  float amount(float most) {
    const std::uint32_t kind = below(60);
    if (kind == 0) return std::numeric_limits<float>::quiet_NaN();
    if (kind == 1) return -2;
    return kind < 10 ? 0 : between(0, most);
  }
  Point point() { return below(20) == 0 ? Point{between(-30, 50), amount(40)} : Point{amount(20), amount(8)}; }
  /// Mostly one of the latest, which are likely to be alive.
  AgentId id() { return ids_[ids_.size() - 1 - below(std::min<std::size_t>(ids_.size(), below(10) == 0 ? 999 : 8))]; }
  std::vector<Waypoint> waypoints() {
    std::vector<Waypoint> list(below(5));
    for (Waypoint& waypoint : list) waypoint = {coin() ? point() : Point{1.5 + 5 * below(4), 1.5}, amount(1)};
    return list;
  }

  Order order() {
    switch (below(8)) {
      case 0:
        return Idle{};
      case 1:
        return Wander{amount(8), static_cast<WanderStyle>(below(2)), coin() ? Target{} : point()};
      case 2:
        return Wander{.style = static_cast<WanderStyle>(below(2)),
                      .area = {{amount(20), amount(8)}, {amount(20), amount(8)}, {amount(20), amount(8)}, {9, 4}}};
      case 3:
      case 4:
        return Patrol{waypoints(), static_cast<PatrolMode>(below(5)), amount(1), amount(1), coin(), coin()};
      case 5:
        return Follow{id(), amount(3), coin(), coin()};
      case 6:
        return PlayerControlled{};
      default:
        return GoTo{coin() ? Target{id()} : point(), amount(2), coin()};
    }
  }

  bool spawn() {
    const Result<AgentId> spawned = world_.spawn({.position = point(),
                                                  .radius = amount(0.7F),
                                                  .walk_speed = amount(3),
                                                  .run_speed = amount(20),
                                                  .acceleration = coin() ? instant : amount(20),
                                                  .moved_by_host = below(6) == 0});
    if (spawned) ids_.push_back(*spawned);
    return static_cast<bool>(spawned);
  }

  bool command() {
    if (world_.agents().size() < 16 && below(12) == 0) return spawn();
    const AgentId who = id();
    const Point where = point();
    const float size = amount(1);
    const bool flag = coin();
    const std::vector<std::function<Result<void>()>> commands{
        [&] { return world_.order(who, order()); },
        [&] { return world_.order(who, order()); },
        [&] { return world_.interrupt(who, order()); },
        [&] { return world_.resume(who); },
        [&] { return flag ? world_.halt(who) : world_.remove(coin() ? who : ids_[below(ids_.size())]); },
        [&] { return world_.set_waypoints(who, waypoints()); },
        [&] {
          return world_.steer(who, {where.x - 10, where.y - 4}, flag);
        },
        [&] { return world_.transfer_control(who, id()); },
        [&] { return flag ? world_.set_position(who, where) : world_.teleport(who, where); },
        [&] { return flag ? world_.set_facing(who, where) : world_.set_radius(who, size); },
        [&] { return flag ? world_.set_speeds(who, 3 * size, 9) : world_.set_agility(who, 30 * size, 5); },
        [&] { return flag ? world_.set_moved_by_host(who, below(4) == 0) : world_.set_immovable(who, below(4) == 0); },
        [&] { return flag ? world_.set_avoided(who, coin()) : world_.set_layers(who, below(4)); },
        [&] { return flag ? world_.set_priority(who, static_cast<int>(below(120))) : world_.set_user_data(who, 5); }};
    return static_cast<bool>(commands[below(commands.size())]());
  }

  Stage& stage_;
  World& world_;
  std::mt19937 random_;
  std::vector<AgentId> ids_{AgentId{}};
};

std::uint64_t play(std::uint32_t seed) {
  const WorldDef def{.seed = seed, .steps_per_second = seed % 3 == 0 ? 20 : 60, .avoidance = seed % 5 != 0};
  const auto stage = seed % 4 == 0 ? std::make_unique<Stage>(def) : std::make_unique<Stage>(town, def);
  Monkey monkey(*stage, seed);
  for (int round = 0; round < 400; ++round) {
    for (int call = 0; call < 3; ++call) monkey.act();
    monkey.pass_time();
  }
  CHECK(stage->log.size() > 5);
  return stage->world.state_hash();
}

}  // namespace

TEST_CASE("Random calls keep every body sound, and a failed one changes nothing") {
  const std::uint32_t seed = GENERATE(range(1U, 21U));
  CAPTURE(seed);
  play(seed);
}

TEST_CASE("The same random calls give the same state, and different ones another") {
  CHECK(play(101) == play(101));
  CHECK(play(101) != play(103));
}
