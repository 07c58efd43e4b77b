// Portals where the plain case does not hold: taken exits, wide bodies, maps in parts, and cut-scenes.
#include "support/shire.hpp"

using namespace npc;
using test::Shire;

TEST_CASE("A player who is put down beside a taken exit can walk on past it, and later go back") {
  Shire shire;
  shire.add("town", {".....A"});
  shire.add("inn", {"........", ".A......", "........"});
  shire.join("town/A", "inn/A");
  const AgentId loiterer = shire.spawn("inn/A");
  const AgentId player = shire.world("town").spawn({.position = {3.5, 0.5}}).value();
  shire.realm.order(player, PlayerControlled{});
  shire.world("town").steer(player, {1, 0});
  shire.realm.run_for(6);
  CHECK(shire.trail_of(player) == "inn ");

  shire.world("inn").remove(loiterer);
  shire.world("inn").steer(player, glm::normalize(shire.at("inn/A") - Vec2(shire.agent(player).position)));
  CHECK(shire.run_until([&] { return shire.realm.map_of(player) == "town"; }, 10));
}

TEST_CASE("One that is too wide for a portal's end is not put down beyond the wall") {
  Shire shire;
  shire.add("town", {".....", "..A..", "....."});
  shire.add("keep", {"..........", "....m.....", "..........", "##########", "....A.....", "##########"});
  shire.join("town/A", "keep/A");
  const AgentId ogre = shire.spawn("town/A", {.radius = 0.55F});
  shire.realm.order(ogre, GoTo{"keep/m"});
  shire.realm.run_for(10);
  CHECK(shire.realm.map_of(ogre) == "town");
  CHECK(shire.events<NoWay>(ogre).size() == 1);
  CHECK(shire.is_refused(shire.realm.move(ogre, "keep/A"), "no room for a radius of 0.55"));
}

TEST_CASE("Beds in a room of their own are reached by the right portal, from outside and from the same map") {
  Shire shire;
  shire.add("town", {"A.s....B", "........"});
  World& inn = shire.add("inn", {"A..#...B", ".t.#....", "...#...."});
  shire.join("town/A", "inn/A");
  shire.join("town/B", "inn/B");
  const std::array beds{inn.add_spot({.position = {4.5, 2.5}, .name = "bed"}).value(),
                        inn.add_spot({.position = {6.5, 2.5}, .name = "bed"}).value()};
  const AgentId outside = shire.spawn("town/s");
  const AgentId inside = shire.spawn("inn/t");
  for (const AgentId id : {outside, inside}) shire.realm.order(id, Occupy{"inn/bed"});
  (GENERATE(false, true) ? shire.realm.skip(60) : shire.realm.run_for(60)).value();
  CHECK(shire.events<SpotOccupied>().size() == beds.size());
  CHECK(shire.trail_of(outside) == "inn ");
  CHECK(shire.events<NoWay>().empty());
}

TEST_CASE("Two who seek each other do not swap maps") {
  Shire shire;
  shire.add("west", {"s...A", "....."});
  shire.add("east", {"s...A", "....."});
  shire.join("west/A", "east/A");
  const AgentId ann = shire.spawn("west/s");
  const AgentId bob = shire.spawn("east/s");
  shire.realm.order(ann, GoTo{.target = bob, .stop_within = 1});
  shire.realm.order(bob, GoTo{.target = ann, .stop_within = 1});
  (GENERATE(false, true) ? shire.realm.skip(30) : shire.realm.run_for(30)).value();
  CHECK(shire.realm.map_of(ann) == shire.realm.map_of(bob));
  CHECK(shire.events<ChangedMap>().size() == 1);
}

TEST_CASE("What is emitted everywhere is reacted to on every map, and raised once") {
  Shire shire;
  shire.add_town();
  const AgentId monk = shire.spawn("cellar/k", {.reactions = {{Trigger::Emitted, GoTo{"town/w"}, "bell"}}});
  shire.realm.order(shire.spawn("town/s"), Emit{"bell"});
  CHECK(shire.gets_to(monk, "town/w"));
  CHECK(shire.events<Emitted>().size() == 1);
}

TEST_CASE("A cut-scene is finished, or ended, on all maps") {
  Shire shire;
  shire.add_town();
  const AgentId ann = shire.spawn("cave/d", {.inventory = {{"ring"}}, .name = "Ann"});
  const AgentId bob = shire.spawn("cellar/k", {.name = "Bob"});
  shire.world("cave").interrupt(ann, Routine{.steps = {GoTo{"inn/b"}, Give{bob, "ring"}, Meet{"given"}}}, "vows");
  shire.world("cellar").interrupt(bob, Routine{.steps = {Meet{"given"}, GoTo{"town/w"}, Drop{"ring"}}}, "vows");
  shire.realm.run_for(1);

  SECTION("One world leaves the rest of a part that leads elsewhere") {
    shire.world("cave").finish_interruption("vows").value();
    CHECK(shire.world("cave").count_held(ann, "ring").value() == 1);
    CHECK(shire.run_until([&] { return shire.world("town").items().size() == 1; }));
  }
  SECTION("Finished") {
    shire.realm.finish_interruption("vows").value();
    CHECK(shire.realm.map_of(ann) == "cellar");
    CHECK(shire.is_at(bob, "town/w"));
    CHECK(shire.world("town").items().size() == 1);
    for (const AgentId id : {ann, bob}) CHECK(shire.agent(id).behaviour == Behaviour::Idle);
  }
  SECTION("Ended") {
    shire.realm.end_interruption("vows").value();
    for (const AgentId id : {ann, bob}) CHECK(shire.agent(id).behaviour == Behaviour::Idle);
  }
}

TEST_CASE("A party has only those who could take the portal, and a skip tells of what it did before it left") {
  Shire shire;
  shire.add_town();
  shire.add("jail", {"j..."});
  shire.realm.add_portal({.from = "town/w", .to = "far/gate", .tag = "noble", .leads_out = true}).value();
  const AgentId duke = shire.spawn("town/s", {.tags = {"noble"}});
  const AgentId heir = shire.spawn("cellar/k", {.tags = {"noble"}});
  for (const AgentId id : {heir, shire.spawn("jail/j", {.tags = {"noble"}}), shire.spawn("town/B")})
    shire.realm.order(id, Follow{duke});
  shire.realm.order(duke, Routine{.steps = {Wait{2}, Emit{"farewell"}, GoTo{"far/inn"}}});
  shire.realm.skip(60);
  CHECK(shire.realm.departures().at(0).party == std::vector{duke, heir});
  CHECK(shire.events<Emitted>(duke).size() == 1);
}

TEST_CASE("A restore sends home one of a new map who is out visiting") {
  Shire shire;
  shire.add_town();
  const std::vector<std::uint8_t> save = shire.realm.save().value();
  shire.add("mill", {"M...m"});
  shire.join("mill/M", "town/w");
  const AgentId miller = shire.spawn("mill/m");
  shire.realm.order(miller, GoTo{"inn/b"});
  REQUIRE(shire.run_until([&] { return shire.realm.map_of(miller) == "town"; }));
  shire.realm.restore(save).value();
  CHECK(shire.realm.map_of(miller) == "mill");
  CHECK(shire.gets_to(miller, "inn/b"));
}

TEST_CASE("A map may have any tag that no other has") {
  Shire shire;
  CHECK(shire.realm.add_map("town", {.tag = 1}));
  CHECK(shire.is_refused(shire.realm.add_map("inn", {.tag = 1}), "the tag 1 is in use"));
}
