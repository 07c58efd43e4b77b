#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

namespace {

AgentId send(Stage& stage, const AgentDef& def, Vec2 goal) {
  const AgentId id = stage.spawn(def);
  stage.world.order(id, GoTo{goal});
  return id;
}

/// How two bodies fared that met on the x axis.
struct Meeting {
  float nearest = 1e9F;
  float first_swerve = 0;  // the furthest from the axis, with its sign
  float second_swerve = 0;
  float parted_at = 0;  // metres between them when the first left the axis
  int reversals = 0;    // of the first's sideways motion
};

Meeting watch(Stage& stage, AgentId first, AgentId second, double seconds) {
  Meeting meeting;
  float drift = 0;
  const auto keep_furthest = [&](float& swerve, AgentId id) {
    if (std::abs(stage.position(id).y) > std::abs(swerve)) swerve = stage.position(id).y;
  };
  stage.run(seconds, [&] {
    meeting.nearest = std::min(meeting.nearest, stage.distance(first, second));
    if (std::abs(meeting.first_swerve) < 0.02F) meeting.parted_at = stage.distance(first, second);
    keep_furthest(meeting.first_swerve, first);
    keep_furthest(meeting.second_swerve, second);
    const float sideways = stage.agent(first).velocity.y;
    if (std::abs(sideways) > 0.05F && std::exchange(drift, sideways) * sideways < 0) ++meeting.reversals;
  });
  return meeting;
}

}  // namespace

TEST_CASE("Two who meet exactly head-on each step to their own right, early and once") {
  const int rate = GENERATE(20, 30, 60, 120);
  CAPTURE(rate);
  Stage stage({.steps_per_second = rate});
  const AgentId east = send(stage, {.position = {-5, 0}}, {5, 0});
  const AgentId west = send(stage, {.position = {5, 0}, .facing = {-1, 0}}, {-5, 0});
  const Meeting meeting = watch(stage, east, west, 10);
  CHECK(stage.count<Arrived>(east) == 1);
  CHECK(stage.count<Arrived>(west) == 1);
  CHECK(meeting.nearest > 0.7F);
  CHECK(meeting.first_swerve < -0.1F);
  CHECK(meeting.second_swerve > 0.1F);
  CHECK(meeting.parted_at > 2);
  CHECK(meeting.reversals <= 1);
}

TEST_CASE("Bodies of very different size and speed pass each other") {
  const float radius = GENERATE(0.05F, 2.0F);
  const float speed = GENERATE(0.5F, 8.0F);
  CAPTURE(radius, speed);
  Stage stage;
  const AgentId odd = send(stage, {.position = {-8, 0}, .radius = radius, .walk_speed = speed}, {8, 0});
  const AgentId plain = send(stage, {.position = {8, 0}}, {-8, 0});
  CHECK(watch(stage, odd, plain, 16 / std::min(speed, 1.4F) + 4).nearest > radius + 0.345F);
  CHECK(stage.count<Arrived>() == 2);
}

TEST_CASE("A fast walker overtakes a slow one") {
  Stage stage;
  const AgentId slow = send(stage, {.position = {3, 0}, .walk_speed = 0.5F}, {40, 0});
  const AgentId fast = send(stage, {}, {20, 0});
  CHECK(stage.run_until(fast, WalkState::Arrived, 17));
  CHECK(stage.position(slow).x > 10);
}

TEST_CASE("The lower priority makes the wider swerve") {
  const int priority = GENERATE(-5, 5);
  Stage stage;
  const AgentId first = send(stage, {.position = {-5, 0}, .priority = priority}, {5, 0});
  const AgentId second = send(stage, {.position = {5, 0}, .facing = {-1, 0}}, {-5, 0});
  const Meeting meeting = watch(stage, first, second, 10);
  CHECK((std::abs(meeting.first_swerve) > std::abs(meeting.second_swerve)) == (priority < 0));
  CHECK(stage.count<Arrived>() == 2);
}

TEST_CASE("Walkers pass straight through each other when told to") {
  WorldDef world;
  AgentDef ghost{.position = {5, 0}, .facing = {-1, 0}};
  SECTION("by a layer") { ghost.layers = 2; }
  SECTION("by not being avoided") { ghost.avoided = false; }
  SECTION("by avoidance being off") { world.avoidance = false; }
  Stage stage(world);
  const AgentId first = send(stage, {.position = {-5, 0}}, {5, 0});
  const Meeting meeting = watch(stage, first, send(stage, ghost, {-5, 0}), 8);
  CHECK(meeting.nearest < 0.05F);
  CHECK(meeting.first_swerve == 0);
  CHECK(meeting.second_swerve == 0);
  CHECK(stage.count<Arrived>() == 2);
}

TEST_CASE("Bodies that share any one layer avoid each other") {
  Stage stage;
  const AgentId first = send(stage, {.position = {-5, 0}, .layers = 0b110}, {5, 0});
  const AgentId second = send(stage, {.position = {5, 0}, .layers = 0b011}, {-5, 0});
  CHECK(watch(stage, first, second, 10).nearest > 0.7F);
}

TEST_CASE("A body that the game moves is avoided by its seen velocity, and is never pushed") {
  const bool avoided = GENERATE(true, false);
  const float speed = GENERATE(1.5F, 4.0F);
  CAPTURE(avoided, speed);
  Stage stage;
  Vec2 cart_at{10, 0};
  const AgentId cart = stage.spawn({.position = cart_at, .moved_by_host = true, .avoided = avoided});
  const AgentId walker = send(stage, {}, {10, 0});
  float nearest = 10;
  float pushed = 0;
  for (int step = 0; step < 600; ++step) {
    cart_at.x -= speed / 60;
    stage.world.set_position(cart, cart_at);
    stage.step();
    nearest = std::min(nearest, stage.distance(walker, cart));
    pushed = std::max(pushed, stage.distance(cart, cart_at));
  }
  CHECK(pushed < 0.001F);
  CHECK((avoided ? nearest > 0.7F : nearest < 0.1F));
  CHECK(stage.count<Arrived>(walker) == 1);
}

TEST_CASE("Twenty spawned on one point spread out within 3 s, the same way on every run") {
  const auto spread = [] {
    Stage stage;
    std::vector<AgentId> heap(20);
    for (AgentId& id : heap) id = stage.spawn({});
    stage.run(3);
    float nearest = 1;
    for (const AgentId a : heap) {
      for (const AgentId b : heap) nearest = a == b ? nearest : std::min(nearest, stage.distance(a, b));
    }
    CHECK(nearest > 0.95F * 0.7F);
    return stage.world.state_hash();
  };
  const std::uint64_t first = spread();
  CHECK(spread() == first);
}

TEST_CASE("A setting that is changed on the way counts from then on") {
  Stage stage;
  const AgentId walker = send(stage, {}, {12, 0});
  const AgentId idler = stage.spawn({.position = {6, 0}, .priority = 5});
  stage.run(1);
  bool passes_through = true;
  SECTION("layers") { stage.world.set_layers(walker, 2); }
  SECTION("avoided") { stage.world.set_avoided(idler, false); }
  SECTION("immovable") {
    stage.world.set_immovable(idler, true);
    stage.world.set_priority(walker, 100);
    passes_through = false;
  }
  float nearest = 10;
  float stirred = 0;
  stage.run(10, [&] {
    nearest = std::min(nearest, stage.distance(walker, idler));
    stirred = std::max(stirred, stage.distance(idler, Vec2{6, 0}));
  });
  CHECK((passes_through ? nearest < 0.05F : nearest > 0.699F));
  CHECK(stirred == 0);
  CHECK(stage.count<Arrived>(walker) == 1);
}
