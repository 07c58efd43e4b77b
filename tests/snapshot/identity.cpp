// An id or a name never reaches somebody else, whatever is saved and restored.
#include "support/catch.hpp"
#include "support/ledger.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

namespace {

World tagged_world(std::uint16_t tag = 0) {
  return World::create({.on_error = [](const Error&) {}, .tag = tag}).value();
}

}  // namespace

TEST_CASE("A dungeon and a town that was restored after it refuse each other's ids") {
  // The tag that the first world of a process used to get, and one that the dungeon has by chance.
  const bool shares_tag = GENERATE(false, true);
  World dungeon = tagged_world();
  const AgentId rat = dungeon.spawn({}).value();
  World earlier = tagged_world(shares_tag ? static_cast<std::uint16_t>(rat.value >> 48U) : 1);
  const AgentId mayor = earlier.spawn({.position = {shares_tag ? 1 : 0, 0}}).value();
  World town = tagged_world();
  REQUIRE(town.restore(earlier.save()));
  CHECK_FALSE(town.remove(rat));
  CHECK_FALSE(dungeon.remove(mayor));
  CHECK((town.contains(mayor) && dungeon.contains(rat)));
}

TEST_CASE("The id of something that a restore undid stays void, unless the same call is made again") {
  World world = tagged_world();
  if (GENERATE(false, true)) {
    world.remove(world.spawn({}).value());
    world.remove(world.add_item({"coin"}).value());
    world.remove(world.add_zone({.radius = 1}).value());
  }
  const std::vector<std::uint8_t> saved = world.save();
  const auto add_things = [&](int x) {
    REQUIRE(world.restore(saved));
    return std::vector<Target>{world.spawn({.position = {x, 0}}).value(), world.add_item({"coin", 1, {x, 0}}).value(),
                               world.add_zone({.centre = {x, 0}, .radius = 1}).value(),
                               world.add_door({{x, 5}, {1, 0}}).value(), world.add_link({{x, 0}, {x, 2}}).value()};
  };
  const std::vector<Target> goblins = add_things(0);
  for (int x = 1; x < 50; ++x) {
    add_things(x);
    for (const Target& old : goblins) CHECK_FALSE(world.set_name(old, "king"));
  }
  CHECK(add_things(0) == goblins);

  // The same call at another time makes somebody else.
  REQUIRE(world.restore(saved));
  world.step();
  CHECK(Target(world.spawn({}).value()) != goblins[0]);
}

TEST_CASE("Events about goods arrive once, though their agent is removed or moves on before the next step") {
  Stage stage;
  World elsewhere;
  World& world = stage.world;
  const AgentId pedlar = stage.spawn({.user_data = 5, .inventory = {{"pan", 2}, {"pie", 1}}});
  const AgentId host = stage.spawn({.position = {2, 0}, .inventory = {{"coin", 3}}});
  REQUIRE(world.trade(pedlar, host, {{"pan"}}, {{"coin", 3}}));
  REQUIRE(world.use(pedlar, {.kind = "pie", .consumes = true}));
  REQUIRE(world.give(pedlar, host, {"pan"}));
  REQUIRE(world.take(pedlar, world.add_item({"cup"}).value()));
  REQUIRE(world.order(pedlar, Say{"Farewell"}));
  if (GENERATE(false, true)) {
    REQUIRE(world.remove(pedlar));
  } else {
    REQUIRE(world.move_to_world({pedlar}, elsewhere, {0, 0}));
  }
  if (GENERATE(false, true)) REQUIRE(world.restore(world.save()));
  stage.run(1);
  CHECK(stage.count<Traded>(pedlar) == 1);
  CHECK(stage.count<ItemUsed>(pedlar) == 1);
  CHECK(stage.count<ItemGiven>(pedlar) == 1);
  CHECK(stage.count<ItemTaken>(pedlar) == 1);
  CHECK(stage.count<Said>() == 0);
  elsewhere.step();
  CHECK(elsewhere.events().empty());
}

TEST_CASE("Memory and saves follow the tags, kinds and names that are live") {
  test::Ledger ledger;
  World world = World::create({.memory = &ledger}).value();
  const AgentId keeper = world.spawn({}).value();
  const auto churn = [&](int first, int count) {
    for (int i = first; i < first + count; ++i) {
      std::vector<std::string> tags;
      for (int bit = 0; bit < 24; ++bit) {
        if ((i * 7'919 >> bit & 1) != 0) tags.push_back("tag " + std::to_string(bit));
      }
      world.set_tags(keeper, tags).value();
      const std::string name = "a name that is used only once, " + std::to_string(i);
      world.remove(world.spawn({.tags = {name}, .senses = {.watches = {name}}, .name = name}).value()).value();
      world.remove(world.add_item({.kind = name, .name = name}).value()).value();
      world.add_to_inventory(keeper, {name}).value();
      world.remove_from_inventory(keeper, {name}).value();
    }
    world.set_tags(keeper, {}).value();
    world.step();
  };
  churn(0, 100);
  const std::size_t bytes = ledger.bytes;
  const std::size_t saved = world.save().size();
  churn(100, 5'000);
  CHECK(ledger.bytes <= bytes + 4'096);
  CHECK(world.save().size() <= saved + 200);
}

TEST_CASE("Doors that have been removed cost a search no more than they do after a restore") {
  const Map rooms = Map::from_ascii("...#...\n.......\n...#...\n.......").value();
  World world = World::create({.map = rooms}).value();
  world.add_door({.position = {3.5, 1.5}, .state = DoorState::Locked}).value();
  world.remove(world.add_door({.position = {3.5, 3.5}}).value()).value();
  const AgentId id =
      world.spawn({.position = {0.5, 1.5}, .movement = GENERATE(Movement::Free, Movement::Grid4)}).value();
  world.step();
  World twin = World::create({.map = rooms}).value();
  twin.restore(world.save()).value();
  for (World* each : {&world, &twin}) {
    each->order(id, GoTo{{6.5, 1.5}}).value();
    each->step();
  }
  CHECK(world.counters().search_work > 0);
  CHECK(twin.counters().search_work == world.counters().search_work);
}
