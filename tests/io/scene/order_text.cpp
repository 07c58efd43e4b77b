#include "support/catch.hpp"

#include <npc/io/order_text.hpp>
#include <npc/io/scene.hpp>

using namespace npc;

TEST_CASE("Any world takes an order as text, with its own names, places and facts") {
  World world;
  const AgentId ann = world.spawn({.name = "Ann", .facts = {{"bed", Point(1, 2)}}}).value();
  world.set_place({"well", {3, 4}}).value();
  const auto read = [&](std::string_view text) { return io::parse_order(world, text, ann).value(); };
  CHECK(read("follow Ann") == Order(Follow{ann}));
  CHECK(read("go to well, wait 2") == Order(Routine{{GoTo{{3, 4}}, Wait{2}}}));
  CHECK(read("go to bed") == Order(GoTo{"bed"}));
  CHECK(read("chase thief") == Order(Chase{"thief"}));
  CHECK(read(" { do = 'follow Ann', distance = 2 }\r\n") == Order(Follow{ann, 2}));
  CHECK(read("[\n  'wait 1',\n  { do = 'wander', run = true },\n]") == Order(Routine{{Wait{}, Wander{.run = true}}}));
  REQUIRE(io::order_text(world, ann, "go to bed"));
  CHECK(world.agent(ann)->behaviour == Behaviour::GoTo);
}

TEST_CASE("A mistake in an order's text is named, and changes nothing") {
  const auto [text, cause] =
      GENERATE(table<std::string, std::string>({{"", "an order"},
                                                {"wnader", "wander"},
                                                {"follow Bob", "Bob"},
                                                {"{ do = 'wander', raduis = 2 }", "radius"},
                                                {"\n  { do = 'wander', raduis = 2 }", "order:2:20:"},
                                                {"{ do = wander }", "quotes"},
                                                {"['idle']\nseed = 1", "more follows"}}));
  World world;
  const AgentId id = world.spawn({}).value();
  const std::uint64_t before = world.state_hash();
  const Result<void> given = io::order_text(world, id, text);
  REQUIRE_FALSE(given);
  CAPTURE(given.error().message);
  CHECK(given.error().message.find(cause) != std::string::npos);
  CHECK(world.state_hash() == before);
}

TEST_CASE("A scene's places are its world's") {
  io::Scene scene = io::Scene::parse("places = { well = [3, 4] }").value();
  CHECK(io::parse_order(scene.world(), "go to well").value() == Order(GoTo{{3, 4}}));
  CHECK(scene.world().order(scene.world().spawn({}).value(), GoTo{"well"}));
}

TEST_CASE("A scene reads a table too, and knows its routes in it") {
  const io::Scene scene = io::Scene::parse("routes = { beat = [[0, 0], [4, 0]] }").value();
  CHECK(scene.order("{ do = 'patrol beat', wait = 2 }").value() ==
        Order(Patrol{.waypoints = {{0, 0}, {4, 0}}, .wait = 2}));
}
