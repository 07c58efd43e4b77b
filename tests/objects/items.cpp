#include "base/random.hpp"
#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

namespace {

using Totals = std::map<std::string, int>;

void add_up(const World& world, Totals& totals) {
  for (const Item& item : world.items()) totals[item.kind] += item.count;
  for (const Agent& agent : world.agents()) {
    for (const Stack& stack : world.inventory(agent.id).value()) totals[stack.kind] += stack.count;
  }
}

/// Calls on items at random, with ids that may be stale and counts that may be too large.
class Magpie {
 public:
  explicit Magpie(std::uint64_t seed) : random_(base::Random::stream(seed, 0)) {
    for (int i = 0; i < 8; ++i) spawn();
  }

  void act() {
    const AgentId id = agent();
    World& world = worlds_[where_[id]];
    const std::vector<Item> items = world.items();
    const ItemId item = items.empty() ? ItemId{} : items[random_.below(static_cast<std::uint32_t>(items.size()))].id;
    const Stack some = stack();
    const std::array<Order, 5> orders{Take{item}, Drop{some.kind, some.count}, Give{agent(), some.kind, some.count},
                                      Trade{agent(), {stack()}, {stack(), stack()}}, Talk{agent(), 0.2F}};
    switch (random_.below(12)) {
      case 0:
        world.take(id, item);
        break;
      case 1:
        world.drop(id, some);
        break;
      case 2:
        world.give(id, agent(), some);
        break;
      case 3:
        world.trade(id, agent(), {some, stack()}, {stack()});
        break;
      case 4:
        if (world.use(id, {.kind = some.kind, .consumes = true})) --expected_[some.kind];
        break;
      case 5:
        if (random_.below(4) == 0 && world.remove(id)) spawn();
        break;
      case 6:
        if (const auto moved = world.move_to_world({id}, worlds_[1 - where_[id]], {0, 0}))
          enrol(moved->front(), 1 - where_[id]);
        break;
      case 7:
        world.interrupt(id, orders[random_.below(5)]);
        break;
      case 8:
        world.order(id, Routine{{orders[random_.below(5)], orders[random_.below(5)]}, true});
        break;
      case 9:
        world.order(id, orders[random_.below(5)]);
        break;
      default:
        world.run_for(0.3);
    }
  }

  void check() {
    Totals found{{"coin", 0}, {"key", 0}, {"soda", 0}};
    for (const World& world : worlds_) add_up(world, found);
    REQUIRE(found == expected_);
  }

 private:
  static World quiet_world() {
    return World::create({.on_error = [](const Error&) {}}).value();
  }
  // Mostly one of the latest, which are mostly alive.
  AgentId agent() {
    return agents_[agents_.size() - 1 -
                   random_.below(std::min<std::uint32_t>(12, static_cast<std::uint32_t>(agents_.size())))];
  }
  Stack stack() {
    return {std::array{"coin", "key", "soda"}[random_.below(3)], 1 + static_cast<int>(random_.below(3))};
  }
  void enrol(AgentId id, std::size_t world) {
    agents_.push_back(id);
    where_[id] = world;
  }
  void spawn() {
    const std::vector<Stack> inventory{stack(), stack()};
    for (const Stack& held : inventory) expected_[held.kind] += held.count;
    const Point position{random_.between(-2, 2), random_.between(-2, 2)};
    enrol(worlds_[0].spawn({.position = position, .inventory = inventory, .capacity = 8}).value(), 0);
  }

  base::Random random_;
  std::array<World, 2> worlds_{quiet_world(), quiet_world()};
  std::vector<AgentId> agents_;
  std::map<AgentId, std::size_t> where_;
  Totals expected_{{"coin", 0}, {"key", 0}, {"soda", 0}};
};

}  // namespace

TEST_CASE("Random operations conserve every item") {
  Magpie magpie(GENERATE(range<std::uint64_t>(0, 12)));
  for (int i = 0; i < 500; ++i) {
    magpie.act();
    magpie.check();
  }
}

TEST_CASE("An agent walks to an item, takes it, carries it, uses one and drops the rest") {
  Stage stage;
  const ItemId soda = stage.world.add_item({"soda", 3, {4, 0}}).value();
  const AgentId porter = stage.spawn({.inventory = {{"soda", 1}}});
  stage.world.order(porter, Routine{{Take{soda}, Use{.kind = "soda", .consumes = true}, Drop{"soda", 2, {0, 6}}}});
  REQUIRE(stage.run_until([&] { return stage.count<ItemUsed>() == 1; }));
  CHECK(stage.distance(porter, {4, 0}) < 0.8F);
  CHECK(stage.world.inventory(porter).value() == std::vector<Stack>{{"soda", 3}});
  CHECK_FALSE(stage.world.item(soda));
  REQUIRE(stage.run_until([&] { return stage.count<ItemDropped>() == 1; }));
  const Item dropped = stage.world.item(stage.events<ItemDropped>()[0].item).value();
  CHECK(dropped.count == 2);
  CHECK(dropped.position.y == Approx(6).margin(0.01));
  CHECK(stage.world.count_held(porter, "soda").value() == 1);
}

TEST_CASE("Of two who reach one key in the same step, the same one always gets it and the other is told") {
  Stage stage;
  const ItemId key = stage.world.add_item({"key"}).value();
  const AgentId first = stage.spawn_at({-0.6, 0});
  const AgentId second = stage.spawn_at({0.6, 0});
  stage.world.order(second, Take{key});
  stage.world.order(first, Take{key});
  stage.step();
  CHECK(stage.world.count_held(first, "key").value() == 1);
  CHECK(stage.world.count_held(second, "key").value() == 0);
  CHECK(stage.count<TargetGone>(second) == 1);
  CHECK(stage.state(second) == WalkState::Stopped);
}

TEST_CASE("A trade happens wholly or not at all") {
  Stage stage;
  const AgentId buyer = stage.spawn({.inventory = {{"coin", 3}}, .capacity = 3});
  const AgentId seller = stage.spawn({.position = {5, 0}, .inventory = {{"soda", 9}}});
  const std::uint64_t before = stage.world.state_hash();
  CHECK(stage.world.trade(buyer, seller, {{"coin", 2}, {"coin", 2}}, {{"soda"}}).error().code == ErrorCode::NotHeld);
  CHECK(stage.world.trade(buyer, seller, {{"coin", 2}}, {{"soda", 3}}).error().code == ErrorCode::NoRoom);
  CHECK(stage.world.trade(buyer, seller, {{"coin", 2}}, {{"soda"}, {"hat"}}).error().code == ErrorCode::NotHeld);
  CHECK(stage.world.trade(buyer, seller, {{"coin", -1}}, {}).error().code == ErrorCode::InvalidArgument);
  CHECK(stage.world.trade(buyer, buyer, {}, {}).error().code == ErrorCode::InvalidArgument);
  CHECK(stage.take_errors().size() == 5);
  CHECK(stage.world.state_hash() == before);

  // A full inventory can still swap like for like.
  stage.world.order(buyer, Trade{seller, {{"coin", 2}}, {{"soda", 2}}});
  stage.run(5);
  CHECK(stage.count<Traded>(buyer) == 1);
  CHECK(stage.world.inventory(buyer).value() == std::vector<Stack>{{"coin", 1}, {"soda", 2}});
  CHECK(stage.world.inventory(seller).value() == std::vector<Stack>{{"coin", 2}, {"soda", 7}});
}

TEST_CASE("An order that cannot be carried out names the cause and loses nothing") {
  Stage stage;
  const AgentId giver = stage.spawn({.inventory = {{"rock"}}, .capacity = 1});
  const AgentId full = stage.spawn({.position = {2, 0}, .capacity = 0});
  const ItemId gem = stage.world.add_item({"gem", 1, {0, 2}}).value();
  stage.world.order(giver, Routine{{Give{full, "rock"}, Drop{"hat"}, Take{gem}}});
  stage.run(8);
  std::vector<Failure> reasons;
  for (const OrderFailed& failed : stage.events<OrderFailed>()) reasons.push_back(failed.reason);
  CHECK(reasons == std::vector{Failure::NoRoom, Failure::NotHeld, Failure::NoRoom});
  CHECK(stage.world.count_held(giver, "rock").value() == 1);
  CHECK(stage.world.item(gem));
}

TEST_CASE("A removed agent drops what it held, and one on its way to it is told") {
  Stage stage;
  const AgentId mule = stage.spawn({.position = {8, 0}, .inventory = {{"coin", 5}, {"key"}}});
  const AgentId giver = stage.spawn({.inventory = {{"hay"}}});
  stage.world.order(giver, Give{mule, "hay"});
  stage.run(1);
  stage.world.remove(mule);
  CHECK(stage.world.items().size() == 2);
  stage.step();
  CHECK(stage.count<ItemDropped>(mule) == 2);
  CHECK(stage.count<TargetGone>(giver) == 1);
  CHECK(stage.world.count_held(giver, "hay").value() == 1);
}
