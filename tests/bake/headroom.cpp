// One bake for bodies of every height, and the links that a bake can add.
#include "base/no_destructor.hpp"
#include "support/catch.hpp"
#include "support/level_parts.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

namespace {

/// A wall 2 m thick across a yard at x = -1..1, with a duct 0.5 m high at z = 0, a gap 1.2 m high at z = 3, and a door
/// 2.1 m high at z = 6.
bake::Level wall_with_openings() {
  bake::Level level = test::yard(8);
  for (const auto& [from, to, open] : std::array<std::array<float, 3>, 7>{{{-8, -0.5F, 0},
                                                                           {-0.5F, 0.5F, 0.5F},
                                                                           {0.5F, 2.5F, 0},
                                                                           {2.5F, 3.5F, 1.2F},
                                                                           {3.5F, 5.5F, 0},
                                                                           {5.5F, 6.5F, 2.1F},
                                                                           {6.5F, 8, 0}}})
    level.boxes.push_back({{-1, open, from}, {1, 5, to}});
  return level;
}

const Map& map_with_openings() {
  static const base::NoDestructor<Map> map(Map::load(bake::to_map(wall_with_openings())->save()).value());
  return *map;
}

/// Where along the wall a body of this height goes through it, or -1.
float opening_taken(const Map& map, float height) {
  Stage stage({.map = map});
  const AgentId id = stage.spawn({.position = {-4, 0, 0}, .radius = 0.3F, .height = height});
  stage.world.order(id, GoTo{.target = {4, 0, 0}, .run = true});
  const bool gets_in = stage.run_until([&] { return stage.position(id).x > 0; }, 6);
  return gets_in ? std::round(stage.position(id).y) : -1;
}

}  // namespace

TEST_CASE("One bake serves every height: the rat takes the duct, and the guard the door") {
  CHECK(opening_taken(map_with_openings(), 0.2F) == 0);
  CHECK(opening_taken(map_with_openings(), 0.5F) == 0);
  CHECK(opening_taken(map_with_openings(), 0.6F) == 3);
  CHECK(opening_taken(map_with_openings(), 1.8F) == 6);
  CHECK(opening_taken(map_with_openings(), 2.1F) == 6);
  CHECK(opening_taken(map_with_openings(), 2.5F) == -1);
}

TEST_CASE(
    "Listed heights take the place of those that a bake would pick, and the map's own queries are for the usual body") {
  const Map one = bake::to_map(wall_with_openings(), {.body_heights = {1.8F}}).value();
  CHECK(opening_taken(one, 0.2F) == 6);
  CHECK(one.walkable_area() == map_with_openings().walkable_area());
  CHECK(one.triangles().size() == map_with_openings().triangles().size());
  CHECK(Pathfinder(map_with_openings()).find({-4, 0, 0}, {4, 0, 0})->length > 14);
}

TEST_CASE("A rat can stay in a duct, where a cat cannot get at it or stand up") {
  Stage stage({.map = map_with_openings()});
  const AgentId rat = stage.spawn({.position = {-3, 0, 0}, .radius = 0.1F, .height = 0.2F});
  const AgentId cat = stage.spawn({.position = {-6, 0, 0}, .radius = 0.2F, .height = 0.7F});
  const ItemId cheese = stage.world.add_item({"cheese", 1, {0.3F, 0, 0}}).value();
  stage.world.order(rat, Take{cheese, true});
  stage.world.order(cat, Follow{rat});
  stage.run(3);
  stage.world.restore(stage.world.save(), {.drop_working_state = GENERATE(false, true)}).value();
  stage.world.add_obstacle({.position = {-2, 0, 2}, .radius = 0.3F}).value();
  stage.run(4);
  CHECK(stage.count<ItemTaken>(rat) == 1);
  CHECK(stage.position(rat).x > -0.8F);
  CHECK(std::abs(stage.position(cat).x) > 1);
  CHECK_THAT(stage.world.set_height(rat, 1.8F).error().message, Catch::Matchers::Matches(".*no headroom.*"));
  CHECK(stage.world.set_height(rat, -1).error().code == ErrorCode::InvalidArgument);
  CHECK(stage.take_errors().size() == 2);
}

TEST_CASE("One who crouches on the way takes the lower opening") {
  Stage stage({.map = map_with_openings()});
  const AgentId id = stage.spawn_at({-6, 0, 3});
  stage.world.order(id, GoTo{{6, 0, 3}});
  stage.run(1);
  stage.world.set_height(id, 1.1F);
  REQUIRE(stage.run_until([&] { return stage.position(id).x > 0; }));
  CHECK(stage.position(id).y == Approx(3).margin(0.2));
  REQUIRE(stage.run_until(id, WalkState::Arrived));
  CHECK(stage.world.set_height(id, 1.8F));
}

TEST_CASE("Bodies of several heights share a door") {
  Stage stage({.map = map_with_openings()});
  for (int i = 0; i < 10; ++i) {
    const float x = i % 2 == 0 ? -4 : 4;
    const float z = 3 + std::floor(static_cast<float>(i) / 2);
    stage.world.order(stage.spawn({.position = {x, 0, z}, .height = i % 3 == 0 ? 0.4F : 1.8F}),
                      GoTo{{-1.5F * x, 0, z}});
  }
  CHECK(stage.run_until([&] { return stage.count<Arrived>() == 10; }, 40));
}

TEST_CASE("A bake adds links for drops and short jumps when it is asked to") {
  // A deck 2 m up, with a railing along its far side; a second beyond a gap of 1.5 m; and a third beyond one of 4 m.
  bake::Level level = test::yard(10);
  level.boxes.insert(level.boxes.end(), {{{-9, 0, -2}, {-5, 2, 2}},
                                         {{-9, 2, 1.9F}, {-5, 3.1F, 2}},
                                         {{-3.5F, 0, -2}, {0, 2, 2}},
                                         {{4, 0, -2}, {8, 2, 2}}});
  const bool is_z_up = GENERATE(false, true);
  const auto at = [&](float x, float height, float z) { return is_z_up ? Vec3{x, -z, height} : Vec3{x, height, z}; };
  const auto outcome = [&](const Map& map, Vec3 from, Vec3 to) {
    Stage stage({.map = map});
    const AgentId id = stage.spawn_at(from);
    stage.world.order(id, GoTo{.target = to, .run = true});
    stage.run(5);
    return std::pair(stage.state(id), stage.count<LinkStarted>() > 0 ? stage.events<LinkStarted>()[0].name : "");
  };
  const auto baked = [&](float max_drop, float max_jump) {
    return Map::load(bake::to_map(is_z_up ? test::with_z_up(level) : level,
                                  {.voxel_size = 0.2F, .max_drop = max_drop, .max_jump = max_jump})
                         ->save())
        .value();
  };
  const Map map = baked(2.5F, 2);
  const Vec3 deck = at(-7, 2, 0);
  CHECK(outcome(map, deck, at(-7, 0, -6)) == std::pair(WalkState::Arrived, std::string("drop")));
  CHECK(outcome(map, deck, at(-2, 2, 0)) == std::pair(WalkState::Arrived, std::string("jump")));
  CHECK(outcome(map, at(-2, 2, 0), deck) == std::pair(WalkState::Arrived, std::string("jump")));
  CHECK(outcome(map, at(-2, 2, 0), at(6, 2, 0)).first != WalkState::Arrived);
  CHECK(outcome(map, at(-7, 0, -6), deck).first == WalkState::NoWay);
  const World world = World::create({.map = map}).value();
  for (const Link& link : world.links()) {
    const Point& to = link.definition.to;
    CHECK_FALSE((link.definition.from.x < -5.5F && to.x > -8.8F && to.x < -5.2F && (is_z_up ? -to.y : to.z) > 2));
  }
  CHECK(World::create({.map = baked(1.5F, 0)})->links().empty());
}

TEST_CASE("One that the game moves cannot stand up in a duct either, and a duct can have a door") {
  Stage stage({.map = map_with_openings()});
  const AgentId spy = stage.spawn({.position = {0, 0, 3}, .moved_by_host = true, .height = 1});
  CHECK(stage.world.set_height(spy, 1.8F).error().code == ErrorCode::WrongState);
  CHECK(stage.take_errors().size() == 1);
  stage.world.add_door({.position = {0, 0, 0}, .state = DoorState::Locked}).value();
  const AgentId rat = stage.spawn({.position = {-3, 0, 0}, .radius = 0.1F, .height = 0.2F});
  stage.world.order(rat, GoTo{{3, 0, 0}});
  REQUIRE(stage.run_until([&] { return stage.position(rat).x > 0.1F; }));
  CHECK(stage.position(rat).y > 2);
}
