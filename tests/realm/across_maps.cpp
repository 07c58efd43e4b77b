// Orders, characters and the player from map to map.
#include "support/shire.hpp"

using namespace npc;
using test::Shire;

TEST_CASE("A character is the same on every map, with its facts, goods and progress") {
  Shire shire;
  shire.add_town();
  const AgentId ann = shire.spawn("town/s", {.user_data = 7,
                                             .inventory = {{"coin", 3}},
                                             .name = "Ann",
                                             .facts = {{.name = "hunger", .value = 0, .drift = 0.01}}});
  shire.realm.order(ann, Routine{.steps = {GoTo{"cellar/k"}, Drop{"coin", 1}, GoTo{Vec2(10.5, 4.5)}, Say{"Back"}}});
  REQUIRE(shire.gets_to(ann, "cellar/k"));
  CHECK(shire.realm.find("Ann").value() == ann);
  CHECK(shire.world("cellar").find<AgentId>("Ann").value() == ann);
  CHECK(shire.world("cellar").fact(ann, "hunger")->number == Approx(0.01 * shire.realm.time()));
  CHECK(shire.is_refused(shire.world("town").order(ann, Idle{}), R"(on the map "cellar")"));

  // Its points are those of the map on which the order was given.
  REQUIRE(shire.run_until([&] { return !shire.events<Said>(ann).empty(); }));
  CHECK(shire.is_at(ann, "town/w"));
  CHECK(shire.trail_of(ann) == "inn cellar inn town ");
  CHECK(shire.events<Arrived>(ann).size() == 2);
  CHECK(shire.agent(ann).user_data == 7);
  CHECK(shire.world("town").count_held(ann, "coin").value() == 2);
  CHECK(shire.world("cellar").items().size() == 1);
  for (const auto& [map, event] : shire.log) {
    if (const auto* change = std::get_if<ChangedMap>(&event)) CHECK(map == change->to);
  }
}

TEST_CASE("The way over portals is the shortest walk, and another is taken when that is locked") {
  Shire shire;
  // The nearer portal in a straight line is the further to walk to.
  World& town = shire.add("town", {"s#A.........", ".##########.", "............", "....B......."});
  shire.add("inn", {"A.b.B"});
  shire.join("town/A", "inn/A");
  const DoorId gate = town.add_door({.position = {4.5, 3.5}, .span = {1, 0}, .key = "key", .name = "gate"}).value();
  shire.realm.add_portal({.from = "town/B", .to = "inn/B", .door = "town/gate", .name = "front"}).value();
  const AgentId ann = shire.spawn("town/s");
  const bool is_locked = GENERATE(false, true);
  const float open = shire.realm.walking_distance(ann, "inn/b").value();
  CHECK(open == Approx(8.5).margin(1));
  shire.realm.order(ann, GoTo{"inn/b"});
  shire.realm.run_for(1);
  if (is_locked) town.set_door_state(gate, DoorState::Locked);
  REQUIRE(shire.gets_to(ann, "inn/b"));
  CHECK(shire.events<ChangedMap>(ann).at(0).portal == (is_locked ? "" : "front"));
  CHECK(shire.events<NoWay>().empty());
  CHECK(town.door(gate)->state == (is_locked ? DoorState::Locked : DoorState::Open));
}

TEST_CASE("With no way it says so once, and sets off when a portal is added") {
  Shire shire;
  shire.add("town", {"s...A"});
  shire.add("isle", {"A...b"});
  const AgentId ann = shire.spawn("town/s");
  shire.realm.add_portal({.from = "isle/A", .to = "town/A", .two_way = false}).value();
  shire.realm.add_portal({.from = "town/A", .to = "isle/A", .tag = "sailor"}).value();
  shire.realm.order(ann, GoTo{"isle/b"});
  shire.realm.run_for(10);
  REQUIRE(shire.events<NoWay>(ann).size() == 1);
  CHECK(shire.events<NoWay>(ann).front().target == Target("isle/b"));
  CHECK(std::isinf(shire.realm.walking_distance(ann, "isle/b").value()));
  shire.world("town").set_tags(ann, {"sailor"});
  CHECK(shire.gets_to(ann, "isle/b"));
}

TEST_CASE("A part of a map that is cut off is reached through another") {
  Shire shire;
  shire.add("town", {"s.A#B.g"});
  shire.add("tunnel", {"A.....B"});
  shire.join("town/A", "tunnel/A");
  shire.join("town/B", "tunnel/B");
  const AgentId ann = shire.spawn("town/s");
  shire.realm.order(ann, GoTo{shire.at("town/g")});
  REQUIRE(shire.gets_to(ann, "town/g"));
  CHECK(shire.trail_of(ann) == "tunnel town ");
  CHECK(shire.events<NoWay>().empty());
}

TEST_CASE("Each kind of order goes to the map that it is about") {
  Shire shire;
  shire.add_town();
  World& inn = shire.world("inn");
  const AgentId ann = shire.spawn("town/s", {.inventory = {{"coin", 3}}});
  const AgentId bob = shire.spawn("inn/b", {.name = "Bob"});
  inn.add_item({.kind = "mug", .position = {3.5, 1.5}, .name = "mug"}).value();
  inn.add_spot({.position = {5.5, 0.5}, .name = "stool"}).value();
  const auto comes_to = [&]<class E>(const Order& order, const E& /*kind*/) {
    shire.realm.move(ann, "town/s").value();
    shire.log.clear();
    shire.realm.order(ann, order).value();
    return shire.run_until([&] { return !shire.events<E>(ann).empty(); }) && shire.realm.map_of(ann) == "inn";
  };
  CHECK(comes_to(Take{"inn/mug"}, ItemTaken{}));
  CHECK(comes_to(Give{"Bob", "coin"}, ItemGiven{}));
  CHECK(comes_to(Talk{bob, 1}, TalkEnded{}));
  CHECK(comes_to(Occupy{"inn/stool", 1}, SpotLeft{}));
  CHECK(comes_to(Wander{.radius = 2, .home = "inn/b"}, Arrived{}));
  CHECK(comes_to(GoTo{"inn"}, Arrived{}));
  CHECK(comes_to(Chase{bob}, Attacked{}));
  CHECK(shire.is_refused(shire.realm.order(ann, GoTo{"cave/nothing"}), "cave/nothing"));
}

TEST_CASE("A schedule sends people home to bed, and an order that was set aside goes back to its own map") {
  Shire shire;
  shire.add_town();
  shire.realm.set_clock({.hour = 21.9, .day_seconds = 1'440});
  shire.world("cellar").add_spot({.position = {3.5, 0.5}, .name = "bed"}).value();
  const AgentId ann = shire.spawn("town/s");
  shire.realm.order(
      ann, Schedule{{{.at = 6, .order = Wander{.radius = 2, .home = "s"}}, {.at = 22, .order = Occupy{"cellar/bed"}}}});
  REQUIRE(shire.run_until([&] { return !shire.events<SpotOccupied>(ann).empty(); }));
  shire.realm.set_clock({.hour = 6, .day = 2});
  shire.realm.run_for(40);
  CHECK(shire.realm.map_of(ann) == "town");

  const AgentId guard = shire.spawn("cave/d");
  shire.realm.order(guard, Patrol{{shire.at("cave/d"), Vec2(3.5, 1.5)}});
  shire.world("cave").interrupt(guard, GoTo{"inn/b"});
  REQUIRE(shire.gets_to(guard, "inn/b"));
  CHECK(shire.gets_to(guard, "cave/d"));
}

TEST_CASE("The player walks through a portal, and followers and chasers come after and land on nobody") {
  Shire shire;
  shire.add_town();
  const AgentId player = shire.spawn("town/s", {.tags = {"hero"}});
  shire.realm.order(player, PlayerControlled{});
  std::vector<AgentId> all{player};
  for (int i = 0; i < 4; ++i) {
    all.push_back(shire.world("town").spawn({.position = {6 + i, 3}}).value());
    shire.realm.order(all.back(), Follow{player});
  }
  const AgentId guard = shire.spawn(
      "town/w",
      {.facing = {-1, 0}, .senses = {.watches = {"hero"}}, .reactions = {{.on = Trigger::Seen, .order = Chase{}}}});
  all.push_back(guard);
  shire.realm.on<ChangedMap>([&](std::string_view map, const ChangedMap& change) {
    for (const Agent& other : shire.world(map).agents()) {
      if (other.id != change.agent) CHECK(glm::distance(other.position, change.position) > 0.6F);
    }
  });
  REQUIRE(shire.run_until([&] {
    shire.world("town").steer(player, shire.at("town/A") - Vec2(shire.agent(player).position));
    shire.realm.step();
    return shire.realm.map_of(player) == "inn";
  }));
  // It is not sent back, and is still steered.
  shire.world("inn").steer(player, {1, 0.2});
  shire.realm.run_for(20);
  for (const AgentId id : all) CHECK(shire.trail_of(id) == "inn ");
  CHECK(shire.agent(player).position.x > 5);
  CHECK(shire.agent(guard).behaviour == Behaviour::Chase);
  CHECK(shire.events<TargetGone>().empty());
}

TEST_CASE("Others than the player walk over a portal, and one with a direction takes only those who go that way") {
  Shire shire;
  World& west = shire.add("west", {"s..A..g", "......."});
  shire.add("east", {"A......", "......."}).set_place({"edge", {0.5, 1}, box({0, 0}, {1, 2})});
  west.set_place({"edge", {6.5, 1}, box({6, 0}, {7, 2})});
  shire.join("west/A", "east/A");
  const PortalId edge = shire.realm.add_portal({.from = "west/edge", .to = "east/edge", .direction = {1, 0}}).value();
  const AgentId ann = shire.spawn("west/s");
  shire.realm.order(ann, GoTo{"g"});
  REQUIRE(shire.gets_to(ann, "west/g"));
  shire.realm.order(ann, PlayerControlled{});
  west.steer(ann, {0, 1});
  shire.realm.run_for(2);
  CHECK(shire.trail_of(ann).empty());
  west.steer(ann, {1, 0});
  shire.realm.run_for(0.2);
  REQUIRE(shire.trail_of(ann) == "east ");
  CHECK(shire.agent(ann).position.y == Approx(1.65).margin(0.05));
  shire.realm.remove(edge).value();
  shire.world("east").steer(ann, {-1, 0});
  shire.realm.run_for(2);
  CHECK(shire.trail_of(ann) == "east ");
}

TEST_CASE("Maps share facts, the clock, factions, rules and meetings") {
  Shire shire;
  shire.add_town();
  shire.realm.set_fact("alarm", false);
  shire.world("inn").set_relation("guards", "thieves", Relation::Enemy);
  shire.world("cave").define_behaviour("sound", [](RuleContext& rule) { rule.act(Set{"alarm", true}); });
  shire.realm.run_for(3);
  const World& added = shire.add("tower", {"a.."});
  CHECK(added.relation("thieves", "guards") == Relation::Enemy);
  CHECK(added.clock() == shire.realm.clock());

  const AgentId ann = shire.spawn("tower/a");
  const AgentId bob = shire.spawn("cave/d");
  shire.realm.order(ann, Routine{.steps = {Meet{"cue"}, Custom{"sound"}}});
  shire.realm.order(bob, Routine{.steps = {GoTo{"inn/b"}, Meet{"cue"}}});
  REQUIRE(shire.run_until([&] { return shire.world("cellar").fact("alarm")->truth(); }));
  CHECK(shire.is_at(bob, "inn/b"));
}

TEST_CASE("Unwatched maps are coarse, but for the one that the player is on") {
  Shire shire;
  shire.add_town();
  shire.realm.watch_only({"cave"}).value();
  const AgentId player = shire.spawn("town/s");
  shire.realm.order(player, PlayerControlled{});
  std::vector<AgentId> drinkers;
  for (int i = 0; i < 6; ++i) {
    drinkers.push_back(shire.spawn("cave/d"));
    shire.realm.order(drinkers.back(), GoTo{"inn/b"});
  }
  shire.realm.run_for(40);
  for (const AgentId id : drinkers) CHECK(shire.world("inn").detail_of(id).value() == Detail::Coarse);
  shire.realm.move(player, "inn/b").value();
  for (const Agent& one : shire.world("inn").agents()) {
    CHECK(shire.world("inn").detail_of(one.id).value() == Detail::Full);
    for (const Agent& other : shire.world("inn").agents())
      CHECK((one.id == other.id || glm::distance(one.position, other.position) > 0.69F));
  }
}

TEST_CASE("Maps come and go in play, and bad input changes nothing") {
  Shire shire;
  shire.add_town();
  Realm& realm = shire.realm;
  const AgentId bat = shire.spawn("cave/d", {.name = "bat"});
  const AgentId ann = shire.spawn("town/s", {.name = "Ann"});
  realm.move(ann, "cave/d").value();
  const std::uint64_t hash = realm.state_hash();
  CHECK(shire.is_refused(realm.add_portal({"twon/A", "inn/b"}), R"(no map called "twon"; did you mean "town"?)"));
  CHECK(shire.is_refused(realm.add_portal({"town/s", "inn/bar"}), R"(to is "inn/bar", and no place)"));
  CHECK(shire.is_refused(realm.add_portal({"town", "inn/b"}), "a map and a name"));
  CHECK(shire.is_refused(realm.add_portal({.from = "town/s", .to = "inn/b", .door = "inn/A"}), "not a door"));
  CHECK(shire.is_refused(realm.add_map("inn"), "already"));
  CHECK(shire.is_refused(realm.add_map("a/b"), "slash"));
  CHECK(shire.is_refused(realm.remove_map("cave"), "Ann from another map"));
  CHECK(shire.is_refused(realm.move(ann, "inn/attic"), "inn/attic"));
  CHECK(shire.is_refused(realm.skip(-1), "the time"));
  CHECK(shire.is_refused(shire.world("inn").step(), "by the realm"));
  CHECK(realm.state_hash() == hash);

  realm.move(ann, "town/s").value();
  realm.move(bat, "town/w").value();
  realm.order(ann, GoTo{"cave/d"});
  realm.run_for(1);
  realm.remove_map("cave").value();
  CHECK(realm.portals().size() == 2);
  realm.run_for(3);
  CHECK(shire.events<NoWay>(ann).size() == 1);
  shire.add("cave", {"B.......", ".......d"});
  CHECK(shire.spawn("cave/d", {.name = "bat"}) != bat);
  shire.join("town/B", "cave/B");
  CHECK(shire.gets_to(ann, "cave/d", 1));

  realm.on_step([&](const Realm&) { CHECK(shire.is_refused(realm.remove_map("cellar"), "from a callback")); });
  realm.step();
}

TEST_CASE("A map lists its exits, and debug draw names them") {
  Shire shire;
  shire.add_town();
  const PortalId chute = shire.realm.add_portal({.from = "inn/b", .to = "cave/d", .two_way = false}).value();
  CHECK(shire.world("inn").exits().back().portal == chute);
  CHECK(shire.world("cave").exits().size() == 1);
  std::vector<std::string> labels;
  debug_draw(shire.world("inn"), {.label = [&](Vec3, std::string_view text, Colour) { labels.emplace_back(text); }});
  CHECK(labels == std::vector<std::string>{"to town", "to cellar", "to cave"});
}
