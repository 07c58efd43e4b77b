#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

namespace {

constexpr std::string_view house = R"(
    ##########
    #........#
    #.e......#
    #........#
    ##########)";

}  // namespace

TEST_CASE("A companion follows the player into a house, with all that they have") {
  Stage street;
  Stage inside(house, {}, GENERATE(Up::Z, Up::Y));
  const AgentId player = street.spawn({.user_data = 1, .tags = {"hero"}, .inventory = {{"coin", 4}}});
  const AgentId dog = street.spawn(
      {.position = {-2, 0}, .radius = 0.2F, .reactions = {{Trigger::Heard, Face{player}}}, .opens_doors = false});
  const AgentId stalker = street.spawn_at({-9, 0});
  street.world.order(player, PlayerControlled{});
  street.world.steer(player, {1, 0});
  street.world.order(dog, Follow{player, 1});
  street.world.interrupt(dog, GoTo{{0, 50}});
  street.world.order(stalker, Follow{player});
  street.step();

  const std::vector<AgentId> ids = street.world.move_to_world({player, dog}, inside.world, inside.at('e')).value();
  REQUIRE(ids.size() == 2);
  CHECK(street.world.agents().size() == 1);
  CHECK(street.world.items().empty());
  CHECK(street.state(stalker) == WalkState::Stopped);
  CHECK(inside.world.count_held(ids[0], "coin").value() == 4);
  CHECK(inside.world.definition(ids[0])->tags == std::vector<std::string>{"hero"});
  const AgentDef new_dog = inside.world.definition(ids[1]).value();
  CHECK(new_dog.radius == 0.2F);
  CHECK_FALSE(new_dog.opens_doors);
  CHECK(new_dog.reactions.at(0).order == Order(Face{ids[0]}));
  CHECK(inside.world.current_order(ids[1]).value() == Order(Follow{ids[0], 1}));
  inside.run(8);
  CHECK(inside.position(ids[0]).x > 8);
  CHECK(inside.distance(ids[1], ids[0]) < 1.6F);
}

TEST_CASE("A move to another world happens wholly or not at all") {
  Stage street;
  Stage inside(house);
  street.world.define_behaviour("mope", [](RuleContext& /*rule*/) {});
  const AgentId player = street.spawn({});
  const AgentId giant = street.spawn({.position = {9, 0}, .radius = 3});
  const AgentId poet = street.spawn_at({0, 9});
  street.world.order(poet, Custom{"mope"});
  const std::pair before(street.world.state_hash(), inside.world.state_hash());
  const auto refusal = [&](const std::vector<AgentId>& group, World& to) {
    return street.world.move_to_world(group, to, inside.at('e')).error().code;
  };
  CHECK(refusal({player, giant}, inside.world) == ErrorCode::OffMap);
  CHECK(refusal({player, poet}, inside.world) == ErrorCode::InvalidArgument);
  CHECK(refusal({player, player}, inside.world) == ErrorCode::InvalidArgument);
  CHECK(refusal({player, {}}, inside.world) == ErrorCode::UnknownId);
  CHECK(refusal({player}, street.world) == ErrorCode::InvalidArgument);
  CHECK(street.take_errors().size() == 5);
  CHECK(std::pair(street.world.state_hash(), inside.world.state_hash()) == before);
}

TEST_CASE("A destination holds none of the memory of the world that a group came from") {
  World cottage = World::create({.map = Map::from_ascii("....").value()}).value();
  {
    World town;
    const std::vector group{town.spawn({}).value(), town.spawn({}).value()};
    // Against a wall, so that the cottage has to search for room.
    REQUIRE(town.move_to_world(group, cottage, {0.1, 0.1}));
  }
  CHECK(cottage.spawn({.position = {3.9, 0.9}}));
  CHECK(cottage.agents().size() == 3);
}
