#include "support/catch.hpp"
#include "support/stage.hpp"

#include <npc/limits.hpp>

#include <limits>

using namespace npc;
using test::Stage;

namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float endless = std::numeric_limits<float>::infinity();

/// A world in mid-stride, with a patroller and a player.
struct Scene {
  Stage stage{R"(
    ########
    #g....p#
    #......#
    ########)"};
  World& world = stage.world;
  AgentId guard = stage.spawn_at(stage.at('g'));
  AgentId player = stage.spawn_at(stage.at('p'));
  std::uint64_t hash = 0;

  Scene() {
    world.order(guard, Patrol{{{4, 2}, {2, 2}}});
    world.order(player, PlayerControlled{});
    stage.run(0.5);
    hash = world.state_hash();
  }

  template <class T>
  void refuses(const Result<T>& result, const std::string& words, ErrorCode code = ErrorCode::InvalidArgument) {
    CAPTURE(words);
    REQUIRE_FALSE(result);
    const std::string& message = result.error().message;
    CAPTURE(message);
    CHECK(result.error().code == code);
    CHECK(message.starts_with("World::"));
    CHECK(message.find(words) != std::string::npos);
    CHECK(world.state_hash() == hash);
    const std::vector<Error> heard = stage.take_errors();
    REQUIRE(heard.size() == 1);
    CHECK(heard[0].message == message);
  }

  void refuses_order(const Order& order, const std::string& words, ErrorCode code = ErrorCode::InvalidArgument) {
    refuses(world.order(guard, order), words, code);
    refuses(world.interrupt(guard, order), words, code);
  }
};

}  // namespace

TEST_CASE_METHOD(Scene, "A number that is NaN, infinite or out of range is refused by name") {
  const float bad = GENERATE(values<float>({not_a_number, endless, -endless, -0.5F, 3e30F}));
  CAPTURE(bad);
  refuses(world.spawn({.position = {2, 2}, .radius = bad}), "radius");
  refuses(world.spawn({.position = {2, 2}, .walk_speed = bad}), "walk_speed");
  refuses(world.spawn({.position = {2, 2}, .run_speed = bad}), "run_speed");
  refuses(world.spawn({.position = {2, 2}, .acceleration = bad}), "acceleration");
  refuses(world.spawn({.position = {2, 2}, .turn_rate = bad}), "turn_rate");
  refuses(world.set_radius(guard, bad), "radius");
  refuses(world.set_speeds(guard, bad, 1), "walk_speed");
  refuses(world.set_speeds(guard, 1, bad), "run_speed");
  refuses(world.set_agility(guard, bad, 1), "acceleration");
  refuses(world.set_agility(guard, 1, bad), "turn_rate");
  refuses_order(GoTo{{2, 2}, bad}, "GoTo::stop_within");
  refuses_order(Follow{player, bad}, "Follow::distance");
  refuses_order(Wander{.radius = bad}, "Wander::radius");
  refuses_order(Wander{.shortest_pause = bad}, "Wander::shortest_pause");
  refuses_order(Wander{.longest_pause = bad}, "Wander::longest_pause");
  refuses_order(Wander{.longest_leg = bad}, "Wander::longest_leg");
  refuses_order(Patrol{.waypoints = {{2, 2}}, .wait = bad}, "Patrol::wait");
  refuses_order(Patrol{.waypoints = {{2, 2}}, .stop_within = bad}, "Patrol::stop_within");
  refuses_order(Patrol{.waypoints = {{2, 2}, {{3, 2}, bad}}}, "waypoints[1].wait");
  refuses(world.run_for(bad), "World::run_for");
  refuses(world.run_until([] { return true; }, bad), "most_seconds");
  if (bad != 3e30F) refuses(world.update(bad), "dt");
  CHECK_FALSE(world.agents_near({2, 2}, bad));
  CHECK_FALSE(World::create({.longest_frame = bad}));
}

TEST_CASE_METHOD(Scene, "A position that is not finite or is over 10 km out is refused") {
  const Point bad = GENERATE(Point(not_a_number, 2), Point(2, -endless), Point(2, 2, not_a_number), Point(10'001, 2));
  refuses(world.spawn({.position = bad}), "position");
  refuses(world.teleport(guard, bad), "position");
  refuses(world.set_position(guard, bad), "position");
  refuses(world.set_waypoints(guard, {{2, 2}, bad}), "waypoints[1]");
  refuses_order(GoTo{bad}, "GoTo::target");
  refuses_order(Wander{.home = bad}, "Wander::home");
  refuses_order(Patrol{{{2, 2}, bad}}, "waypoints[1]");
  if (!bad.has_height) refuses_order(Wander{.area = {{1, 1}, {2, 1}, {bad.x, bad.y}}}, "Wander::area[2]");
  CHECK_FALSE(world.agents_near(bad, 1));
}

TEST_CASE_METHOD(Scene, "A direction must be finite, and a facing must lie along the ground") {
  refuses(world.steer(player, {not_a_number, 0}), "direction is (nan, 0)");
  refuses(world.set_facing(guard, {endless, 0}), "facing is (inf, 0)");
  refuses(world.set_facing(guard, {0, 0, 1}), "along the ground");
  refuses(world.spawn({.position = {2, 2}, .facing = {0, 0}}), "along the ground");
}

TEST_CASE_METHOD(Scene, "A body cannot be put far from any floor that fits it") {
  refuses(world.spawn({.position = {50, 50}}), "no floor", ErrorCode::OffMap);
  refuses(world.spawn({.position = {2, 2, 40}}), "no floor", ErrorCode::OffMap);
  refuses(world.teleport(guard, {50, 50}), "no floor", ErrorCode::OffMap);
  refuses(world.set_position(guard, {50, 50}), "no floor", ErrorCode::OffMap);
  refuses(world.set_radius(guard, 3), "radius of 3", ErrorCode::OffMap);
}

TEST_CASE_METHOD(Scene, "An order that makes no sense is refused") {
  refuses_order(Patrol{}, "waypoints is empty");
  refuses(world.set_waypoints(guard, {}), "waypoints is empty");
  refuses_order(Patrol{std::vector<Waypoint>(limits::waypoints + 1)}, "100001", ErrorCode::LimitExceeded);
  refuses_order(Patrol{{{2, 2}}, static_cast<PatrolMode>(9)}, "Patrol::mode");
  refuses_order(GoTo{}, "not set");
  refuses_order(GoTo{guard}, "itself");
  refuses_order(Follow{guard}, "itself");
  refuses_order(Follow{{2, 2}}, "not an agent");
  refuses_order(Wander{.style = static_cast<WanderStyle>(9)}, "Wander::style");
  refuses_order(Wander{.home = player}, "not a point");
  refuses_order(Wander{.area = {{1, 1}, {2, 2}}}, "2 corners");
  refuses_order(Wander{.shortest_pause = 4}, "at least shortest_pause");
}

TEST_CASE_METHOD(Scene, "A command for a behaviour that the agent lacks is refused") {
  refuses(world.steer(guard, {1, 0}), "PlayerControlled", ErrorCode::WrongState);
  refuses(world.transfer_control(guard, player), "PlayerControlled", ErrorCode::WrongState);
  refuses(world.set_waypoints(player, {{2, 2}}), "no patrol", ErrorCode::WrongState);
}

TEST_CASE_METHOD(Scene, "A null, stale or foreign id is refused by every call") {
  const AgentId stale = stage.spawn_at({4, 1.5});
  world.remove(stale);
  stage.spawn_at({4, 1.5});
  hash = world.state_hash();
  World other;
  const std::vector<std::pair<AgentId, std::string>> ids{
      {{}, "null"}, {stale, "removed"}, {other.spawn({}).value(), "another world"}};
  for (const auto& entry : ids) {
    const AgentId id = entry.first;
    const auto is_unknown = [&](const Result<void>& result) { refuses(result, entry.second, ErrorCode::UnknownId); };
    is_unknown(world.remove(id));
    is_unknown(world.order(id, Idle{}));
    is_unknown(world.order(guard, Follow{id}));
    is_unknown(world.order(guard, GoTo{id}));
    is_unknown(world.interrupt(id, Idle{}));
    is_unknown(world.resume(id));
    is_unknown(world.halt(id));
    is_unknown(world.set_waypoints(id, {{2, 2}}));
    is_unknown(world.steer(id, {1, 0}));
    is_unknown(world.transfer_control(id, guard));
    is_unknown(world.transfer_control(player, id));
    is_unknown(world.set_position(id, {2, 2}));
    is_unknown(world.teleport(id, {2, 2}));
    is_unknown(world.set_facing(id, {1, 0}));
    is_unknown(world.set_speeds(id, 1, 1));
    is_unknown(world.set_agility(id, 1, 1));
    is_unknown(world.set_radius(id, 0.2F));
    is_unknown(world.set_moved_by_host(id, true));
    is_unknown(world.set_user_data(id, 1));
    CHECK_FALSE((world.agent(id) || world.current_order(id) || world.route(id) || world.remaining_distance(id) ||
                 world.definition(id) || world.stats(id) || world.contains(id)));
    CHECK(world.walk_state(id) == WalkState::Gone);
  }
}

TEST_CASE_METHOD(Scene, "Only so many orders can be set aside") {
  for (std::size_t i = 0; i < limits::interruptions; ++i) world.interrupt(guard, GoTo{{2, i}});
  hash = world.state_hash();
  refuses(world.interrupt(guard, Idle{}), "set aside", ErrorCode::LimitExceeded);
  refuses(world.transfer_control(player, guard), "set aside", ErrorCode::LimitExceeded);
}

TEST_CASE_METHOD(Scene, "A subscription can only be ended once, and only in its own world") {
  const SubscriptionId ended = world.on_any([](const Event& /*event*/) {});
  world.off(ended);
  World other;
  refuses(world.off(ended), "subscription", ErrorCode::UnknownId);
  refuses(world.off({}), "subscription", ErrorCode::UnknownId);
  refuses(world.off(other.on_any([](const Event& /*event*/) {})), "subscription", ErrorCode::UnknownId);
}

TEST_CASE_METHOD(Scene, "An empty callback is refused") {
  refuses(world.run_until({}), "empty");
  CHECK_FALSE(world.on_any({}));
  CHECK_FALSE(world.on<Arrived>(std::function<void(const Arrived&)>{}));
  CHECK(stage.take_errors().size() == 2);
}

TEST_CASE("A world needs a sensible step rate") {
  const int rate = GENERATE(0, -60, limits::steps_per_second + 1);
  CHECK(World::create({.steps_per_second = rate}).error().message.starts_with("World::create: steps_per_second"));
}
