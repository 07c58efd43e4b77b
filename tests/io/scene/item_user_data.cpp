// One field of a definition, followed through everything that the tables drive.
#include "io/replay/history.hpp"
#include "support/scene_text.hpp"

#include <npc/io/event_json.hpp>

using namespace npc;
using namespace npc::test;

TEST_CASE("An item's user data goes from a scene, through a save, to the event of its taking") {
  const std::string_view text = R"(
agents = [{ name = "Ann", position = [0, 0], order = "take gem" }]
items = [{ name = "gem", position = [3, 0], user_data = 4242 }]
)";
  World world;
  REQUIRE(world.restore(scene_from(text).world().save()));
  const ItemId gem = world.find<ItemId>("gem").value();
  CHECK(world.item(gem)->user_data == 4242);
  CHECK(world.definition(gem)->user_data == 4242);
  check_holds(io::thing_details(world, gem), "4242");

  std::string lines;
  world.on<ItemTaken>([&](const ItemTaken& taken) { lines += io::to_json(taken); });
  world.run_for(5);
  check_holds(lines, R"("item_user_data":4242)");

  const ItemId dropped = world.drop(world.find<AgentId>("Ann").value(), {"gem"}).value();
  CHECK(world.item(dropped)->user_data == 0);
}
