#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

namespace {

/// Fetches the key, goes through the locked door and over the script tile, and talks to the man behind.
/// Returns the kinds of event that this raises, trips aside.
std::vector<std::size_t> play_story(bool as_player) {
  Stage stage(R"(
      ################
      #......#.......#
      #.a.k..D.z...m.#
      #......#.......#
      ################)");
  World& world = stage.world;
  const ItemId key = world.add_item({"key", 1, stage.at('k')}).value();
  world.add_door({.position = stage.at('D'), .state = DoorState::Locked, .key = "key"}).value();
  world.add_zone({.area = tile(9, 2)}).value();
  const AgentId man = stage.spawn({.position = stage.at('m'), .immovable = true, .inventory = {{"soda"}}});
  const AgentId hero = stage.spawn_at(stage.at('a'));

  if (as_player) {
    const auto walk_up_to = [&](Target thing) {
      world.steer(hero, {1, 0});
      REQUIRE(stage.run_until([&] { return world.thing_in_front(hero, 0.3F).value() == thing; }));
      world.steer(hero, {0, 0});
    };
    world.order(hero, PlayerControlled{});
    walk_up_to(key);
    world.take(hero, key);
    walk_up_to(man);
    world.interrupt(hero, Talk{man, 1});
    stage.run(2);
    world.trade(hero, man, {{"key"}}, {{"soda"}});
  } else {
    world.order(hero, Routine{{Take{key}, Talk{man, 1}, Trade{man, {{"key"}}, {{"soda"}}}}});
  }
  stage.run(20);
  CHECK(world.inventory(hero).value() == std::vector<Stack>{{"soda"}});

  std::vector<std::size_t> kinds;
  for (const Event& event : stage.log) {
    if (!std::holds_alternative<Arrived>(event) && !std::holds_alternative<RoutineEnded>(event))
      kinds.push_back(event.index());
  }
  return kinds;
}

}  // namespace

TEST_CASE("The player and an NPC live the same story of a key, a door, a zone, a talk and a trade") {
  std::vector<std::size_t> expected;
  for (const Event& event :
       std::vector<Event>{ItemTaken{}, DoorOpened{}, ZoneEntered{}, ZoneLeft{}, TalkStarted{}, TalkEnded{}, Traded{}}) {
    expected.push_back(event.index());
  }
  CHECK(play_story(true) == expected);
  CHECK(play_story(false) == expected);
}
