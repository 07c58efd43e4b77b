// Many agents with the same order for one target.
#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using npc::test::Stage;

namespace {

/// In rows of five, from 5 m away.
std::vector<AgentId> send_pack(Stage& stage, int count, const Order& order) {
  std::vector<AgentId> pack;
  for (int i = 0; i < count; ++i) {
    pack.push_back(stage.spawn({.position = {5 + i % 5, i / 5}, .inventory = {{"coin", 1}}}));
    REQUIRE(stage.world.order(pack.back(), order));
  }
  return pack;
}

/// Those who attack in the next two seconds.
std::vector<AgentId> attackers_among(Stage& stage, std::vector<AgentId> pack) {
  stage.log.clear();
  stage.run(2);
  std::erase_if(pack, [&](AgentId id) { return stage.count<Attacked>(id) == 0; });
  return pack;
}

}  // namespace

TEST_CASE("Each of a pack of chasers attacks, or rests behind the others and says that it is blocked") {
  const auto [count, rate] = GENERATE(table<int, int>({{8, 60}, {14, 30}, {20, 10}, {30, 10}, {30, 20}}));
  const float range = GENERATE(1.0F, 1.6F);
  CAPTURE(count, rate, range);
  Stage stage({.steps_per_second = rate});
  const AgentId prey = stage.spawn({});
  const std::vector<AgentId> pack = send_pack(stage, count, Chase{.target = prey, .attack_range = range});
  stage.run(25);
  for (const AgentId chaser : pack) CHECK(stage.count<Attacked>(chaser) + stage.count<Blocked>(chaser) > 0);
  CHECK(stage.count<ChaseEnded>() == 0);
  CHECK(attackers_among(stage, pack).size() >= 4);
  CHECK(stage.count<Blocked>() == 0);
  for (const AgentId chaser : pack) {
    const bool attacks = stage.count<Attacked>(chaser) > 0;
    CHECK(stage.speed(chaser) == 0);
    CHECK(stage.state(chaser) == (attacks ? WalkState::Arrived : WalkState::Blocked));
    CHECK(stage.world.waiting(chaser)->reason == (attacks ? WaitReason::CloseEnough : WaitReason::Bodies));
  }
}

TEST_CASE("Chasers that rest behind others close in when places come free, or the prey is somewhere else") {
  Stage stage({.steps_per_second = GENERATE(10, 30)});
  const AgentId prey = stage.spawn({});
  std::vector<AgentId> pack = send_pack(stage, 12, Chase{prey});
  stage.run(15);
  const std::vector<AgentId> first = attackers_among(stage, pack);
  SECTION("Two fall") {
    for (const AgentId fallen : {first.at(0), first.at(1)}) {
      stage.world.remove(fallen);
      std::erase(pack, fallen);
    }
    stage.run(8);
    CHECK(attackers_among(stage, pack).size() > first.size() - 2);
  }
  SECTION("The prey blinks away") {
    stage.world.teleport(prey, {-8, 0});
    stage.run(8);
    for (const AgentId chaser : pack) CHECK(stage.distance(chaser, prey) < 2.5F);
  }
}

TEST_CASE("A chaser gives up when bodyguards hold every place round its prey") {
  Stage stage({.steps_per_second = 20});
  const AgentId king = stage.spawn({});
  for (const Vec2 place : {Vec2{1, 0}, {-1, 0}, {0.5, 0.87}, {-0.5, 0.87}, {0.5, -0.87}, {-0.5, -0.87}})
    stage.world.order(stage.spawn_at(0.71F * place), Follow{king});
  const AgentId assassin = stage.spawn_at({5, 1});
  stage.world.order(assassin, Chase{king});
  REQUIRE(stage.run_until([&] { return stage.count<ChaseEnded>() > 0; }, 20));
  CHECK(stage.events<ChaseEnded>(assassin).at(0).no_way);
  CHECK(stage.count<Attacked>() == 0);
}

TEST_CASE("Each of a pack with an errand to one target gets within reach of it, and is done") {
  const auto [count, rate] = GENERATE(table<int, int>({{14, 30}, {30, 10}}));
  const std::size_t kind = GENERATE(range<std::size_t>(0, 6));
  Stage stage({.steps_per_second = rate});
  const AgentId host = stage.spawn({.immovable = GENERATE(false, true), .inventory = {{"bread", 30}}});
  const ItemId heap = stage.world.add_item({.kind = "apple", .position = {-3, 0}}).value();
  const DoorId door = stage.world.add_door({.position = {-3, 5}, .span = {0, 1}}).value();
  const Order order =
      std::array<Order, 6>{Talk{host, 0.1F},  Give{host, "coin"}, Trade{host, {{"coin", 1}}, {{"bread", 1}}},
                           Use{"coin", host}, Take{heap},         OperateDoor{door}}
          .at(kind);
  CAPTURE(count, rate, order);
  float furthest = 0;
  stage.world.on<Arrived>([&](const Arrived& event) { furthest = std::max(furthest, event.distance); });
  const std::vector<AgentId> pack = send_pack(stage, count, order);
  const auto is_done = [&](AgentId id) { return stage.agent(id).behaviour == Behaviour::Idle; };
  CHECK(stage.run_until([&] { return std::all_of(pack.begin(), pack.end(), is_done); }, 90));
  CHECK(furthest <= (kind == 0 ? 1.5F : 1.101F));
}

TEST_CASE("A pack of chasers comes to rest at a prey in a corner, or down a dead end that hides it from some") {
  const bool is_in_corner = GENERATE(false, true);
  const bool shoots = GENERATE(false, true);
  CAPTURE(is_in_corner, shoots);
  const Map map = Map::from_shapes({.floors = {box({3, -4}, {12, 8}), box({-3, 1.5}, {4, 2.5})}}).value();
  Stage stage({.map = map, .steps_per_second = 10});
  const AgentId prey = stage.spawn({.position = is_in_corner ? Vec2{11.6, 7.6} : Vec2{-2.5, 2}, .immovable = true});
  const std::vector<AgentId> pack =
      send_pack(stage, 20, Chase{.target = prey, .attack_range = shoots ? 2.5F : 1, .shoots = shoots});
  stage.run(90);
  CHECK_FALSE(attackers_among(stage, pack).empty());
  CHECK(stage.count<Blocked>() == 0);
  for (const AgentId chaser : pack) {
    CHECK(stage.speed(chaser) == 0);
    const bool has_given_up = stage.agent(chaser).behaviour == Behaviour::Idle;
    CHECK((stage.count<Attacked>(chaser) > 0 || stage.state(chaser) == WalkState::Blocked || has_given_up));
  }
}

TEST_CASE("Chasers that rest behind others are still blocked after a plan for a knot has moved them") {
  Stage stage(R"(
    ###############
    #######.#######
    #######.#######
    #######.#######
    #######.#######
    #p.bzcdef....a#
    ###############)",
              {.steps_per_second = 10});
  const AgentId prey = stage.spawn({.position = stage.at('p'), .immovable = true});
  std::vector<AgentId> pack;
  for (const char place : {'b', 'z', 'c', 'd', 'e', 'f'}) {
    pack.push_back(stage.spawn({.position = stage.at(place)}));
    stage.world.order(pack.back(), Chase{prey});
  }
  stage.run(10);
  const AgentId walker = stage.spawn({.position = stage.at('a')});
  stage.world.order(walker, GoTo{stage.at('z')});
  stage.run(90);
  CHECK(stage.state(walker) == WalkState::Arrived);
  for (const AgentId chaser : pack) CHECK(stage.state(chaser) != WalkState::OnWay);
}
