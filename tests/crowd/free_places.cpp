#include "support/catch.hpp"
#include "support/crowd_scene.hpp"
#include "support/levels.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

namespace {

/// As a share of the two radii.
float worst_overlap(const World& world) {
  std::vector<Agent> agents;
  for (const Agent& agent : world.agents()) agents.push_back(agent);
  return test::deepest_overlap(agents);
}

// The 4 mm that are put down to rounding, between the smallest bodies here.
constexpr float rounding_share = 0.011F;

constexpr std::string_view porch_and_hall = R"(
  ##########
  #...######
  #...#....#
  #####....#
  #d.......#
  #####....#
  #...#....#
  ##########)";

constexpr std::string_view winding_passage = R"(
  ############
  #a...#######
  ####.#######
  #....#######
  #.##########
  #...m......#
  ##########.#
  #..........#
  ############)";

Map square_room(float side) { return Map::from_shapes({.floors = {box({0, 0}, {side, side})}}).value(); }

}  // namespace

TEST_CASE("A group that enters a one-tile doorway from another world lands clear, on its own side of the walls") {
  const float radius = GENERATE(0.35F, 0.45F, 0.5F);
  const bool has_resident = GENERATE(false, true);
  CAPTURE(radius, has_resident);
  Stage street;
  Stage inside(porch_and_hall);
  if (has_resident) inside.spawn({.position = inside.at('d'), .immovable = true});
  std::vector<AgentId> party(8);
  for (AgentId& id : party) id = street.spawn({.radius = radius});
  party = street.world.move_to_world(party, inside.world, inside.at('d')).value();
  CHECK(worst_overlap(inside.world) < rounding_share);
  inside.check_bodies();
  CHECK((inside.position(party[0]) == inside.at('d')) != has_resident);
  for (const AgentId id : party) CHECK(inside.world.find_path(inside.at('d'), inside.position(id))->length < 6);
}

TEST_CASE("Nobody is put down beyond a shut door, and with no room left they share the place") {
  Stage street;
  Stage inside("#########\n#d......#\n#########");
  inside.world.add_door({.position = {3, 1.5}, .span = {0, 1}, .state = DoorState::Locked}).value();
  std::vector<AgentId> party(5);
  for (AgentId& id : party) id = street.spawn({});
  party = street.world.move_to_world(party, inside.world, inside.at('d')).value();
  inside.run(3, [&] {
    for (const AgentId id : party) REQUIRE(inside.position(id).x < 2.66F);
  });
}

TEST_CASE("A teleport lands beside whoever is there, unless the two pass through each other") {
  Stage stage({.map = GENERATE(Map{}, square_room(20))});
  const AgentId resident = stage.spawn({.position = {10, 10}, .radius = 1});
  const AgentId wizard = stage.spawn_at({2, 2});
  SECTION("by a call") {
    stage.world.teleport(wizard, {10, 10});
    CHECK(stage.distance(wizard, resident) == Approx(1.38).margin(0.03));
  }
  SECTION("by a zone") {
    stage.world.add_zone({.area = box({3, 1}, {5, 3}), .teleport_to = Point{10, 10}}).value();
    stage.world.order(wizard, GoTo{{4, 2}});
    REQUIRE(stage.run_until(wizard, WalkState::Arrived));
    CHECK(stage.distance(wizard, resident) == Approx(1.38).margin(0.03));
  }
  SECTION("as a ghost") {
    stage.world.set_layers(wizard, 2);
    stage.world.teleport(wizard, {10, 10});
    CHECK(stage.position(wizard) == Vec2(10, 10));
  }
  stage.run(1);
  CHECK(stage.position(resident) == Vec2(10, 10));
}

TEST_CASE("Many who are teleported to one point between two steps all land clear") {
  Stage stage({.map = square_room(40)});
  std::vector<AgentId> ids;
  ids.reserve(100);
  for (int i = 0; i < 100; ++i) ids.push_back(stage.spawn_at({20 + i % 10, 20 + i / 10}));
  stage.step();
  for (const AgentId id : ids) stage.world.teleport(id, {0.5, 0.5});
  CHECK(worst_overlap(stage.world) < rounding_share);
  for (const AgentId id : ids) CHECK(stage.distance(id, {0, 0}) < 9);
}

TEST_CASE("Somebody on another floor does not take a place") {
  Stage stage({.map = Map::from_surface(test::hall_with_gallery()).value()});
  stage.spawn_at({10, 5.5, 3});
  const AgentId below = stage.spawn_at({2, 2, 0});
  stage.world.teleport(below, {10, 5.5, 0});
  CHECK(stage.agent(below).position == Vec3(10, 5.5, 0));
  stage.world.teleport(below, {10, 5.5, 3});
  CHECK(stage.agent(below).position.z == 3);
  CHECK(worst_overlap(stage.world) < rounding_share);
}

TEST_CASE("Idle bodies spawned on one point part within seconds, at a walk, and come to rest") {
  const auto [count, seconds] = GENERATE(table<int, double>({{12, 4}, {30, 6}, {100, 10}}));
  const bool is_mixed = GENERATE(false, true);
  const int rate = count == 12 ? GENERATE(10, 60) : 20;
  CAPTURE(count, is_mixed, rate);
  Stage stage({.map = square_room(20), .steps_per_second = rate});
  for (int i = 0; i < count; ++i)
    stage.spawn({.position = {0.6, 0.6}, .radius = is_mixed ? 0.2F + 0.1F * static_cast<float>(i % 4) : 0.35F});
  float fastest = 0;
  stage.run(seconds, [&] {
    for (const Agent& agent : stage.world.agents()) fastest = std::max(fastest, glm::length(agent.velocity));
  });
  CHECK(worst_overlap(stage.world) < rounding_share);
  CHECK(fastest < 1.401F);
  stage.run(1.5);
  CHECK(stage.world.counters().awake == 0);
  CHECK(stage.log.empty());
}

TEST_CASE("A heap in a winding corridor one body wide spreads along it") {
  const char mark = GENERATE('a', 'm');
  const auto [least, most] = GENERATE(table<float, float>({{0.35F, 0.35F}, {0.5F, 0.5F}, {0.2F, 0.48F}}));
  CAPTURE(mark, least, most);
  Stage stage(winding_passage, {.steps_per_second = 20});
  for (int i = 0; i < 14; ++i) stage.spawn({.position = stage.at(mark), .radius = i % 2 == 0 ? least : most});
  stage.run(15);
  CHECK(worst_overlap(stage.world) < rounding_share);
}

TEST_CASE("Followers spawned on their leader in a corner part, and each arrives once") {
  Stage stage({.map = square_room(20)});
  const AgentId player = stage.spawn_at({0.5, 0.5});
  stage.world.order(player, PlayerControlled{});
  for (int i = 0; i < 12; ++i) stage.world.order(stage.spawn_at({0.5, 0.5}), Follow{player});
  stage.run(6);
  CHECK(worst_overlap(stage.world) < rounding_share);
  CHECK(stage.position(player) == Vec2(0.5, 0.5));
  CHECK(stage.count<Arrived>() == 12);
}

TEST_CASE("Bodies that never step aside are spawned clear of each other") {
  Stage stage;
  for (int i = 0; i < 3; ++i) stage.spawn({.immovable = true});
  stage.spawn({.walk_speed = 0});
  CHECK(worst_overlap(stage.world) < rounding_share);
}

TEST_CASE("A heap that is saved while it parts goes on bit for bit") {
  World world = World::create({.map = square_room(20)}).value();
  for (int i = 0; i < 12; ++i) world.spawn({.position = {0.5, 0.5}}).value();
  world.run_for(0.6);
  const auto saved = world.save();
  world.run_for(2);
  const std::uint64_t hash = world.state_hash();
  world.run_for(1);
  REQUIRE(world.restore(saved));
  world.run_for(2);
  CHECK(world.state_hash() == hash);
}

TEST_CASE("One who crosses a link lands beside somebody who stands at its far end") {
  const LinkKind kind = GENERATE(LinkKind::Ladder, LinkKind::Jump, LinkKind::Teleport);
  const bool comes_late = GENERATE(false, true);
  const bool immovable = GENERATE(false, true);
  CAPTURE(kind, comes_late, immovable);
  Stage stage({.map = Map::from_shapes({.floors = {box({0, 0}, {4, 3}), box({7, 0}, {11, 3})}}).value()});
  stage.world.add_link({.from = {3.5, 1.5}, .to = {7.5, 1.5}, .kind = kind, .seconds = 2}).value();
  const AgentId climber = stage.spawn_at({1.5, 1.5});
  stage.world.order(climber, GoTo{{9.5, 1.5}});
  if (comes_late) REQUIRE(stage.run_until([&] { return stage.count<LinkStarted>() == 1; }));
  const AgentId resident = stage.spawn({.position = {7.5, 1.5}, .immovable = immovable});
  float nearest = 10;
  stage.run(12, [&] { nearest = std::min(nearest, stage.distance(climber, resident)); });
  CHECK(nearest > 0.695F);
  CHECK(stage.state(climber) == WalkState::Arrived);
}

TEST_CASE("A climber waits while the ledge at the far end is full, and in the end says so") {
  Stage stage({.map = Map::from_ascii("...~~~.").value(), .steps_per_second = 20});
  const LinkId ladder = stage.world.add_link({.from = {2.5, 0.5}, .to = {6.5, 0.5}}).value();
  const AgentId resident = stage.spawn_at({6.5, 0.5});
  const AgentId climber = stage.spawn_at({0.5, 0.5});
  stage.world.order(climber, GoTo{{6.5, 0.5}});
  stage.run(50);
  CHECK(stage.count<LinkStarted>() == 0);
  CHECK(stage.count<Blocked>() == 1);
  CHECK(stage.world.cross_link(climber, ladder).error().code == ErrorCode::WrongState);
  stage.take_errors();
  stage.world.remove(resident);
  CHECK(stage.run_until(climber, WalkState::Arrived, 5));
}

TEST_CASE("Those who are caught under a new obstacle come out clear of each other and of bystanders") {
  Stage stage({.map = square_room(20)});
  const AgentId bystander = stage.spawn({.position = {12.4, 10}, .immovable = true});
  for (const float x : {10.1F, 10.9F, 11.7F}) stage.spawn({.position = {x, 10}, .immovable = true});
  stage.world.add_obstacle({.position = {10, 10}, .outline = box({-2, -5}, {2, 5})}).value();
  stage.run(3);
  CHECK(worst_overlap(stage.world) < rounding_share);
  CHECK(stage.position(bystander) == Vec2(12.4, 10));
}

TEST_CASE("Those whom a changed map moves out of a wall are restored clear of each other") {
  World before = World::create({.map = square_room(20)}).value();
  for (int x = 5; x < 15; ++x) before.spawn({.position = {x, 5}}).value();
  World after = World::create({.map = Map::from_shapes({.floors = {box({0, 0}, {6, 20})}}).value()}).value();
  REQUIRE(after.restore(before.save(), {.allow_changed_map = true}));
  CHECK(worst_overlap(after) < rounding_share);
  CHECK((*after.agents().begin()).position == Vec3(5, 5, 0));
}

TEST_CASE("A free place is neither in a teleport nor beyond one") {
  Stage stage("....................", {.steps_per_second = 10});
  stage.world.add_zone({.area = tile(4, 0), .teleport_to = Point{19, 0.5}}).value();
  const bool are_spawned = GENERATE(false, true);
  for (int i = 0; i < 8; ++i) {
    const AgentId body = stage.spawn_at({are_spawned ? 5.5 : 18, 0.5});
    if (!are_spawned) stage.world.teleport(body, {5.5, 0.5});
  }
  if (are_spawned) stage.run(8);
  CHECK(worst_overlap(stage.world) < rounding_share);
  for (const Agent& agent : stage.world.agents()) CHECK(agent.position.x > 5);
}
