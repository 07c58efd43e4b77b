// Skipping time.
#include "support/shire.hpp"

using namespace npc;
using test::Shire;

TEST_CASE("After a skip, one who is on the way is about where stepping would have it") {
  const double seconds = GENERATE(2.0, 7.5, 14.0, 60.0);
  std::vector<float> left;
  for (const bool skips : {false, true}) {
    Shire shire;
    shire.add_town();
    const AgentId ann = shire.spawn("cave/d");
    shire.realm.order(ann, GoTo{"cellar/k"});
    (skips ? shire.realm.skip(seconds) : shire.realm.run_for(seconds)).value();
    CHECK(shire.realm.time() == seconds);
    left.push_back(shire.realm.walking_distance(ann, "cellar/k").value());
    CHECK(shire.gets_to(ann, "cellar/k"));
    shire.realm.run_for(1);
    CHECK(shire.events<Arrived>(ann).size() == 1);
  }
  // A second at each portal.
  CHECK(left[1] == Approx(left[0]).margin(3));
}

TEST_CASE("A skip keeps goods, moves drifting facts, holds spots, and raises only what the game needs") {
  Shire shire;
  shire.add_town();
  World& inn = shire.world("inn");
  inn.add_item({.kind = "mug", .count = 2, .position = {3.5, 1.5}, .name = "mug"}).value();
  inn.add_spot({.position = {5.5, 0.5}, .name = "stool"}).value();
  inn.add_zone({.area = box({0, 0}, {8, 4}), .name = "indoors"}).value();
  const SpotId bed = shire.world("cellar").add_spot({.position = {3.5, 0.5}, .name = "bed"}).value();
  const SpotId bench = shire.world("town").add_spot({.position = {5.5, 2.5}, .name = "bench"}).value();
  const AgentId bob = shire.spawn("cave/d", {.name = "Bob"});
  const AgentId ann = shire.spawn("town/s", {.facts = {{.name = "hunger", .value = 0, .drift = 0.001}}});
  shire.realm.order(ann, Routine{.steps = {Occupy{"bench", 10}, Say{"Off I go"}, Take{"inn/mug"},
                                           Occupy{"inn/stool", 20}, Act{.name = "sing", .seconds = 5},
                                           Give{"Bob", "mug"}, Set{"done", true}, Occupy{"cellar/bed"}}});
  shire.realm.run_for(5);
  shire.log.clear();
  shire.realm.skip_hours(8).value();

  std::string told;
  for (const RealmEvent& one : shire.log)
    told += one.map + ' ' + to_string(one.event).substr(0, to_string(one.event).find_first_of("{ (")) + ", ";
  CHECK(told ==
        "town SpotLeft, inn ItemTaken, cave ItemGiven, cave FactSet, cellar ChangedMap, cellar Arrived, cellar "
        "SpotOccupied, ");
  CHECK(std::ranges::equal(shire.log, shire.realm.events()));
  CHECK(shire.events<ChangedMap>().at(0).from == "town");
  CHECK(shire.world("cellar").spot(bed)->holder == ann);
  CHECK(!shire.world("town").spot(bench)->holder);
  CHECK(shire.world("cellar").fact(ann, "hunger")->number == Approx(0.485));
  CHECK(shire.world("cellar").count_held(ann, "mug").value() + shire.world("cave").count_held(bob, "mug").value() == 2);
  shire.realm.run_for(5);
  CHECK(shire.world("cellar").spot(bed)->is_occupied);
}

TEST_CASE("In a skip nobody passes a door that is locked at the time, and the others open theirs") {
  Shire shire;
  World& house = shire.add("house", {"s..........#...", "............k.g", "...........#..."});
  const DoorId door = house.add_door({.position = {11.5, 1.5}, .key = "key"}).value();
  const AgentId keeper = shire.spawn("house/g", {.inventory = {{"key"}}});
  const AgentId late = shire.spawn("house/s", {.walk_speed = 1});
  shire.realm.order(keeper, Routine{.steps = {OperateDoor{door, DoorState::Locked}, GoTo{"g"}, Wait{100},
                                              OperateDoor{door, DoorState::Closed}, GoTo{"g"}}});
  shire.realm.order(late, GoTo{Vec2(13.5, 0.5)});
  shire.realm.skip(60).value();
  CHECK(shire.agent(late).position.x < 11.2);
  CHECK(shire.events<NoWay>(late).size() == 1);
  shire.realm.skip(100).value();
  CHECK(shire.agent(late).position.x == Approx(13.5));
  CHECK(house.door(door)->state == DoorState::Open);
}

TEST_CASE("A skip ends chases and flights, leaves the player where it is, and lets nobody overlap") {
  Shire shire;
  shire.add_town();
  World& town = shire.world("town");
  const AgentId player = shire.spawn("town/s", {.tags = {"hero"}});
  town.order(player, PlayerControlled{});
  std::vector<AgentId> others;
  for (int i = 0; i < 8; ++i) {
    const Reaction reaction{.on = Trigger::Seen, .order = i % 2 == 0 ? Order(Chase{}) : Order(Flee{})};
    others.push_back(town.spawn({.position = {8 + i / 4, 0.5 + i % 4},
                                 .facing = {-1, 0},
                                 .senses = {.watches = {"hero"}},
                                 .reactions = {reaction}})
                         .value());
    town.order(others.back(), Routine{.steps = {Wait{5}, GoTo{"inn/b"}}});
  }
  shire.realm.run_for(1);
  REQUIRE(shire.agent(others[0]).behaviour == Behaviour::Chase);
  town.steer(player, {-1, -0.5});
  shire.realm.skip(120).value();
  CHECK(shire.is_at(player, "town/s"));
  CHECK(shire.events<ChaseEnded>().size() == 4);
  CHECK(shire.world("inn").agents().size() == 8);
  for (const AgentId one : others) {
    for (const AgentId other : others)
      CHECK((one == other || glm::distance(shire.agent(one).position, shire.agent(other).position) > 0.69F));
  }
}

TEST_CASE("A patrol comes out of a long skip on its round, and leaves that when its schedule says") {
  Shire shire;
  shire.add_town();
  const Patrol round{{Vec2(1, 1), Vec2(11, 1), Vec2(11, 4)}};
  const AgentId guard = shire.spawn("town/s");
  const AgentId relieved = shire.spawn("town/w");
  shire.realm.order(guard, round);
  shire.realm.order(relieved, Routine{.steps = {for_seconds(900, round), GoTo{"cellar/k"}}});
  shire.realm.skip(1'000).value();
  CHECK(shire.is_at(relieved, "cellar/k"));
  REQUIRE(shire.events<Arrived>(guard).size() == 1);
  CHECK(shire.events<Arrived>(guard).front().step > std::uint64_t{980} * 30);
  shire.realm.run_for(25);
  CHECK(shire.events<Arrived>(guard).size() >= 4);
}

TEST_CASE("Patrols, walks, followers, queues and rules go on in a skip") {
  Shire shire;
  shire.add_town();
  World& town = shire.world("town");
  int calls = 0;
  shire.realm.define_behaviour("count", [&](RuleContext& /*rule*/) { ++calls; });
  town.order(shire.spawn("town/w"), Custom{"count"});
  const AgentId walker = shire.spawn("town/s");
  town.order(walker, Routine{.steps = {Move{{1, 0}, 2}, Face{Vec2(6.5, 0)},
                                       Patrol{.waypoints = {Vec2(1, 4), Vec2(9, 1)}, .mode = PatrolMode::Once},
                                       GoTo{"cave/d"}}});
  const AgentId dog = town.spawn({.position = {1, 2}}).value();
  town.order(dog, Follow{walker});
  town.add_spot({.position = {5.5, 0.5}, .name = "well"}).value();
  for (int i = 0; i < 4; ++i) {
    town.order(town.spawn({.position = {2 + i, 4}}).value(),
               Routine{.steps = {Occupy{"well", 10}, Emit{"drawn"}, GoTo{"inn/b"}}});
  }
  shire.realm.skip(100).value();
  CHECK(shire.is_at(walker, "cave/d", 1));
  CHECK(shire.is_at(dog, "cave/d", 2));
  CHECK(calls >= 100);
  const std::vector<Emitted> drawn = shire.events<Emitted>();
  REQUIRE(drawn.size() == 4);
  for (std::size_t i = 1; i < drawn.size(); ++i) CHECK(drawn[i].step >= drawn[i - 1].step + 300);
}

TEST_CASE("Those who come in to wander during a skip do not stay by the door") {
  Shire shire;
  shire.add_town();
  std::vector<AgentId> guests;
  for (const char* place : {"town/s", "town/w", "cave/d"}) {
    guests.push_back(shire.spawn(place));
    shire.realm.order(guests.back(), Wander{.home = "inn"});
  }
  shire.realm.skip(300);
  for (const AgentId id : guests) {
    CHECK(shire.realm.map_of(id) == "inn");
    CHECK(!shire.is_at(id, "inn/A", 0.8F));
  }
}
