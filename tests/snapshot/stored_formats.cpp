// Files of each format. Every later release must open them, so they are never written again, and nothing here
// depends on how the simulation goes in detail.
#include "support/busy_realm.hpp"
#include "support/castle.hpp"
#include "support/catalogue.hpp"
#include "support/catch.hpp"
#include "support/forgery.hpp"
#include "support/hamlet.hpp"
#include "support/innards.hpp"
#include "support/market_town.hpp"
#include "support/stored_files.hpp"

#include <set>

using namespace npc;
using test::Snapshot;

namespace {

Map garden_map() {
  return Map::from_shapes({.floors = {box({0, 0}, {12, 8}), box({10, 2}, {20, 6})},
                           .walls = {{{4, 2}, {6, 2}, {5, 5}}},
                           .low_walls = {box({14, 3}, {16, 5})},
                           .up = Up::Y,
                           .elevation = -2,
                           .terrain = {{"lawn", box({0, 6}, {12, 8}), -3, 4}}})
      .value();
}

std::vector<std::pair<std::string, Map>> maps_from_code() {
  return {{"plane", Map::open_plane(Up::Y)},
          {"town", test::market_town_map()},
          {"quarry", test::quarry_map()},
          {"garden", garden_map()},
          {"castle", test::castle_map(Up::Y)}};
}

int any_format() { return GENERATE(range(1, static_cast<int>(snapshot::format_version) + 1)); }

Snapshot stored_snapshot(const std::string& name, int format) {
  return test::stored_bytes(format, "snapshots", name + ".snapshot");
}

World world_on(const Map& map, WorldDef def = {.seed = 7, .tag = 1}) {
  def.map = map;
  World world = World::create(def).value();
  test::define_market_behaviours(world);
  return world;
}

/// Each test runs with the working state, while that can still be read, and without it.
World opened(const std::string& name, int format = any_format()) {
  World world = world_on(test::stored_map(name, format), {});
  const bool drops = GENERATE(false, true);
  const Result<void> restored = world.restore(stored_snapshot(name, format), {.drop_working_state = drops});
  INFO(name << ", format " << format << ": " << (restored ? "" : restored.error().message));
  INFO("If the working state is stored differently now, raise simulation_version.");
  REQUIRE(restored);
  return world;
}

std::vector<Agent> agents_of(const World& world) { return {world.agents().begin(), world.agents().end()}; }

test::Subjects subjects_in(const World& world) {
  return {agents_of(world).at(0).id, world.items().at(0).id, world.doors().at(0).id, world.zones().at(0).id,
          world.links().at(0).id};
}

constexpr std::size_t orders_each = 10;

template <class E>
int count_of(std::span<const Event> events) {
  const auto is_wanted = [](const Event& event) { return std::holds_alternative<E>(event); };
  return static_cast<int>(std::count_if(events.begin(), events.end(), is_wanted));
}

}  // namespace

TEST_CASE("Stored map files open") {
  const int format = any_format();
  const auto stored_map = [&](const std::string& name) { return test::stored_map(name, format); };
  CHECK(stored_map("plane").is_open_plane());
  CHECK(stored_map("plane").up() == Up::Y);
  CHECK(stored_map("town").walkable_area() == 199);

  const Map quarry = stored_map("quarry");
  CHECK(quarry.walkable_area() == 150);
  CHECK(quarry.nearest_point({1, 1}).value() == Vec3{1, 1, 0.5F});
  CHECK(quarry.terrain_at({1, 6.5}).value() == "road");
  CHECK(quarry.terrain_at({14, 1}).value() == "mud");
  CHECK(quarry.line_of_sight({2, 4}, {7, 4}).value());
  CHECK_FALSE(quarry.line_of_sight({7, 4}, {12, 4}).value());

  const Map garden = stored_map("garden");
  CHECK(garden.walkable_area() == 121);
  CHECK(garden.nearest_point({1, 7}).value() == Vec3{1, -2, 7});
  CHECK(garden.terrain_at({1, 7}).value() == "lawn");
  CHECK(garden.line_of_sight({13, 4}, {17, 4}).value());
  CHECK_FALSE(garden.line_of_sight({3, 3}, {7, 3}).value());

  const Map castle = stored_map("castle");
  CHECK(castle.walkable_area() == Approx(185).margin(0.01));
  CHECK(castle.terrain_at({8, 0, 3}).value() == "water");
  CHECK(castle.terrain_at({8, 3, 3}).value().empty());
  CHECK(castle.nearest_point({18.75, 2, 4})->y == Approx(2.25));
  CHECK(Pathfinder(castle).find({14, 0, 1}, {14, 3, 1})->length > 25);
}

TEST_CASE("Stored snapshots know their maps, whether those are loaded from any format or made afresh") {
  const int format = any_format();
  for (const auto& [name, map] : maps_from_code()) {
    CAPTURE(name);
    const Snapshot stored = stored_snapshot(name, format);
    CHECK(world_on(map).restore(stored));
    for (const int other : {1, 2}) CHECK(world_on(test::stored_map(name, other)).restore(stored));
  }
}

TEST_CASE("A stored snapshot gives back every field of every definition") {
  const World world = opened("quarry");
  CHECK(world.steps_per_second() == 30);
  CHECK(world.step_count() == 3);

  const auto fields_of_agent = [](const AgentDef& d) {
    return std::tie(d.position, d.facing, d.radius, d.walk_speed, d.run_speed, d.acceleration, d.turn_rate,
                    d.moved_by_host, d.user_data, d.priority, d.immovable, d.avoided, d.layers, d.tags, d.senses,
                    d.reactions, d.inventory, d.capacity, d.opens_doors, d.terrain);
  };
  CHECK((fields_of_agent(world.definition(subjects_in(world).agent).value()) ==
         fields_of_agent(test::catalogue_agent())));
  const auto fields_of_zone = [](const ZoneDef& d) {
    return std::tie(d.area, d.centre, d.radius, d.name, d.tag, d.once, d.teleport_to, d.user_data, d.bottom, d.top);
  };
  CHECK((fields_of_zone(world.zones().at(0).definition) == fields_of_zone(test::catalogue_zone())));
  const auto fields_of_obstacle = [](const ObstacleDef& d) {
    return std::tie(d.position, d.outline, d.radius, d.angle, d.height, d.low, d.user_data);
  };
  CHECK((fields_of_obstacle(world.obstacles().at(0).definition) == fields_of_obstacle(test::catalogue_obstacle())));
  const auto fields_of_link = [](const LinkDef& d) {
    return std::tie(d.from, d.to, d.kind, d.two_way, d.cost, d.seconds, d.tag, d.name, d.user_data);
  };
  CHECK((fields_of_link(world.links().at(0).definition) == fields_of_link(test::catalogue_link())));

  const Door door = world.doors().at(0);
  const DoorDef door_def = world.definition(door.id).value();
  CHECK((door_def.opening_seconds == 0.5F && door_def.closes_after == 2));
  CHECK((door.state == DoorState::Locked && door.key == "key" && door.user_data == 11 && door.openness == 0));
  CHECK((door.from.x == 10.5F && door.from.y + door.to.y == 13));
  const Item item = world.items().at(0);
  CHECK((item.kind == "ore" && item.count == 12 && item.position == Vec3{7, 7, 0.5F}));
  CHECK(world.tile_kind(10, 3).value() == TileKind::Free);
  CHECK(world.tile_kind(6, 0).value() == TileKind::Wall);
  CHECK(world.tile_kind(7, 0).value() == TileKind::LowWall);
  CHECK(world.find_path({8, 3.5}, {12, 3.5})->length == Approx(4));
}

TEST_CASE("A stored snapshot gives back every order, set aside or not") {
  World world = opened("quarry");
  const std::vector<Order> orders = test::catalogue_of_orders(subjects_in(world));
  const std::vector<Agent> agents = agents_of(world);
  for (std::size_t i = orders.size(); i-- > 0;) {
    CAPTURE(i);
    const AgentId holder = agents.at(1 + i / orders_each).id;
    CHECK((world.current_order(holder).value() == orders[i]));
    world.resume(holder).value();
  }
}

TEST_CASE("A stored snapshot gives back every kind of event that was still to be delivered") {
  World world = opened("quarry");
  const std::vector<Event> events = test::catalogue_of_events(agents_of(world).at(1).id, subjects_in(world));
  world.step();
  REQUIRE(world.events().size() >= events.size());
  CHECK(std::ranges::equal(world.events().first(events.size()), events));
}

TEST_CASE("The town in a stored snapshot goes on with its business") {
  World world = opened("town");
  CHECK(world.agents().size() == 18);
  const std::uint64_t saved_at = world.step_count();
  const auto money = [&] {
    int coins = 0;
    for (const Agent& agent : world.agents()) coins += world.count_held(agent.id, "coin").value();
    return coins;
  };
  CHECK(money() == 500);
  const std::vector<Event> events = test::run_market_town(world, 2'400);
  const auto is_about_a_talk = [](const Event& event) {
    return count_of<TalkStarted>({&event, 1}) + count_of<TalkEnded>({&event, 1}) > 0;
  };
  const auto talk = std::find_if(events.begin(), events.end(), is_about_a_talk);
  CHECK((talk != events.end() && std::holds_alternative<TalkEnded>(*talk) &&
         std::get<TalkEnded>(*talk).step == saved_at + 90));
  CHECK(count_of<Traded>(events) > 0);
  CHECK(count_of<Said>(events) > 1);
  CHECK(count_of<Arrived>(events) > 20);
  CHECK(money() == 500);
}

TEST_CASE("In stored snapshots, a jump ends on its floor, and a body gets out from under an obstacle") {
  const int format = any_format();
  World castle = opened("castle", format);
  AgentId jumper;
  castle.on<LinkEnded>([&](const LinkEnded& event) {
    if (!jumper && event.completed && event.name == "leap") jumper = event.agent;
  });
  REQUIRE(castle.run_until([&] { return static_cast<bool>(jumper); }, 0.7).value());
  CHECK(castle.agent(jumper)->position.x > 17.5F);
  CHECK(castle.agent(jumper)->position.y == Approx(2.1).margin(0.15));

  World plane = opened("plane", format);
  CHECK(agents_of(plane).at(0).position.x < 1);
  plane.run_for(3);
  CHECK(agents_of(plane).at(0).position.x > 2.3F);
  CHECK(agents_of(plane).at(0).position.y == 5);
}

TEST_CASE("In a stored snapshot, a crossing that the game took over waits for the game") {
  World world = opened("garden");
  const AgentId id = agents_of(world).at(0).id;
  world.run_for(2);
  CHECK(world.waiting(id)->reason == WaitReason::Crossing);
  CHECK(world.agent(id)->position == Vec3{15, -1, 4});
  world.finish_crossing(id).value();
  CHECK(world.run_until([&] { return world.walk_state(id) == WalkState::Arrived; }).value());
  CHECK(world.agent(id)->position.x == Approx(19).margin(0.01));
}

TEST_CASE("A migrated snapshot of format 1 has the meaning that the same calls give today") {
  // Only the quarry is saved before anybody has walked, so only it is safe from changes to the simulation.
  CHECK(opened("quarry", 1).state_hash() == opened("quarry", 2).state_hash());
}

TEST_CASE("A stored snapshot keeps names, orders that aim at them, a sleeping rule's events and attachments") {
  World world = world_on(Map{});
  std::vector<Event> heard;
  world.define_behaviour("doze", [&](RuleContext& rule) {
    heard = rule.events();
    CHECK(rule.outcome() == Outcome::Succeeded);
    rule.finish();
  });
  REQUIRE(world.restore(stored_snapshot("names", 2), {.drop_working_state = GENERATE(false, true)}));
  CHECK(world.attachment("quest") == std::string("\0\xff", 2));
  CHECK(world.find_all("thing").size() == 5);
  const AgentId ann = world.find<AgentId>("Ann").value();
  CHECK(world.current_order(ann).value() == Order(GoTo{"well"}));
  CHECK(world.current_step(ann).value() == Order(GoTo{world.find<ZoneId>("well").value()}));
  world.run_for(5);
  REQUIRE(heard.size() == 1);
  CHECK(std::get<Said>(heard[0]).text == "Good night");
}

TEST_CASE("A stored snapshot keeps facts, the clock, factions, claims and the progress of decisions") {
  World world = world_on(test::hamlet_map());
  REQUIRE(world.restore(stored_snapshot("hamlet", 2), {.drop_working_state = GENERATE(false, true)}));
  CHECK(world.clock().weekday() == Weekday::Monday);
  CHECK(world.clock().day_seconds == 48);
  CHECK(world.fact("well").value() == Value(Point{15, 3}));
  CHECK(world.relation("wolves", "folk") == Relation::Enemy);
  const AgentId first = agents_of(world).at(0).id;
  CHECK(world.facts(first).value().at(0).drift == 0.05);
  CHECK(world.why(first).value().at(0).name == "Monday");
  CHECK(world.spot(world.find<SpotId>("counter").value())->holder);
  int meals = 0;
  world.on<FactSet>([&](const FactSet& set) { meals += set.name == "hunger" ? 1 : 0; });
  world.run_for(8);
  CHECK(meals > 0);
  CHECK(world.finish_interruption("play"));
  CHECK(agents_of(world).back().behaviour == Behaviour::Potter);
}

TEST_CASE("A stored realm goes on, and a stored party is received") {
  const int format = GENERATE(range(2, static_cast<int>(snapshot::format_version) + 1));
  Realm home = test::empty_realm();
  const bool drops = GENERATE(false, true);
  home.restore(test::stored_bytes(format, "realms", "busy.realm"), {.drop_working_state = drops}).value();
  CHECK(home.time() == 12);
  CHECK(home.portals().size() == 3);
  CHECK(!home.map_of(home.find("Guard").value()).empty());
  const std::vector<AgentId> party = home.departures().at(0).party;

  Realm abroad = test::realm_abroad();
  CHECK(abroad.receive(test::stored_bytes(format, "realms", "caravan.party")).value() == party);
  abroad.run_for(30);
  home.receive(abroad.departures().at(0).bytes).value();
  home.run_for(60);
  CHECK(home.world("inn")->count_held(party.at(0), "spice").value() == 1);
  CHECK(home.world("cellar")->spots().at(0).is_occupied);
}

// How the files were made. A later format starts from a copy of this.

namespace {

Snapshot quarry_snapshot() {
  World world = world_on(test::quarry_map(), {.seed = 5, .steps_per_second = 30, .longest_frame = 0.5F, .tag = 77});
  world.remove(world.spawn({.position = {1, 1}}).value());
  world.spawn(test::catalogue_agent()).value();
  world.add_door(test::catalogue_door()).value();
  world.add_item(test::catalogue_item()).value();
  world.add_zone(test::catalogue_zone()).value();
  world.add_obstacle(test::catalogue_obstacle()).value();
  world.add_link(test::catalogue_link()).value();
  world.set_tile(10, 3, TileKind::Free).value();
  world.set_tile(6, 0, TileKind::Wall).value();
  world.set_tile(7, 0, TileKind::LowWall).value();
  world.update(0.11);
  const std::vector<Order> orders = test::catalogue_of_orders(subjects_in(world));
  AgentId holder;
  for (std::size_t i = 0; i < orders.size(); ++i) {
    if (i % orders_each == 0)
      holder = world.spawn({.position = {2, i == 0 ? 1 : 6}, .inventory = {{"ore", 9}, {"key"}}}).value();
    world.interrupt(holder, orders[i]).value();
  }
  return test::edited_snapshot(world, [&](detail::WorldState& state) {
    state.dispatcher.start_over(test::catalogue_of_events(agents_of(world).at(1).id, subjects_in(world)));
  });
}

Snapshot town_snapshot() {
  World world = test::market_town(Up::Z, {.seed = 7, .tag = 1});
  while (count_of<TalkStarted>(test::run_market_town(world, 1)) == 0) continue;
  test::run_market_town(world, 30);
  return world.save();
}

Snapshot castle_snapshot() {
  World world = world_on(test::castle_map(Up::Y));
  test::populate_castle(world);
  bool has_leapt = false;
  world.on<LinkStarted>([&](const LinkStarted& event) { has_leapt = has_leapt || event.name == "leap"; });
  REQUIRE(world.run_until([&] { return has_leapt; }).value());
  world.run_for(0.2);
  return world.save();
}

Snapshot plane_snapshot() {
  World world = world_on(Map::open_plane(Up::Y), {.avoidance = false, .tag = 1});
  world.spawn({.position = {0.5, 5, 0}}).value();
  world.add_obstacle({.outline = box({-9, -9}, {2, 9})}).value();
  world.run_for(0.1);
  return world.save();
}

Snapshot garden_snapshot() {
  World world = world_on(garden_map());
  const AgentId id = world.spawn({.position = {13, 4}}).value();
  world.order(id, GoTo{{19, 4}}).value();
  world.cross_link(id, world.add_link({.from = {13, 4}, .to = {17, 4}}).value()).value();
  world.take_over_crossing(id).value();
  world.set_position(id, {15, -1, 4}).value();
  return world.save();
}

Snapshot names_snapshot() {
  World world = world_on(Map{});
  world.define_behaviour("doze", [](RuleContext& rule) {
    rule.act(Say{"Good night"}).value();
    rule.sleep(3).value();
  });
  world.add_zone({.centre = {9, 0}, .radius = 1, .name = "well"}).value();
  world.add_zone({.centre = {0, 9}, .radius = 1, .name = "thing"}).value();
  world.add_door({.position = {0, 20}, .span = {1, 0}, .name = "thing"}).value();
  world.add_item({.kind = "cup", .name = "thing"}).value();
  world.add_link({.from = {0, 30}, .to = {0, 32}, .name = "thing"}).value();
  world.add_obstacle({.position = {0, 40}, .radius = 1, .name = "thing"}).value();
  world.order(world.spawn({.name = "Ann"}).value(), GoTo{"well"}).value();
  world.order(world.spawn({.position = {0, -3}}).value(), Custom{"doze"}).value();
  world.attach("quest", std::string("\0\xff", 2)).value();
  world.run_for(1);
  return world.save();
}

Snapshot hamlet_snapshot() {
  World world = world_on(test::hamlet_map());
  test::populate_hamlet(world);
  world.run_for(6);
  return world.save();
}

void store_if_missing(std::string_view folder, const std::string& name, const std::vector<std::uint8_t>& bytes) {
  const std::filesystem::path path = test::stored_path(snapshot::format_version, folder, name);
  create_directories(path.parent_path());
  if (!exists(path)) std::ofstream(path, std::ios::binary) << std::string(bytes.begin(), bytes.end());
  CHECK(exists(path));
}

}  // namespace

TEST_CASE("The files of a new format are written", "[.write-stored-files]") {
  for (const auto& [name, map] : maps_from_code()) store_if_missing("maps", name + ".npcmap", map.save());
  store_if_missing("snapshots", "quarry.snapshot", quarry_snapshot());
  store_if_missing("snapshots", "town.snapshot", town_snapshot());
  store_if_missing("snapshots", "castle.snapshot", castle_snapshot());
  store_if_missing("snapshots", "plane.snapshot", plane_snapshot());
  store_if_missing("snapshots", "garden.snapshot", garden_snapshot());
  store_if_missing("snapshots", "names.snapshot", names_snapshot());
  store_if_missing("snapshots", "hamlet.snapshot", hamlet_snapshot());
  Realm realm = test::busy_realm();
  realm.run_for(12);
  store_if_missing("realms", "busy.realm", realm.save().value());
  store_if_missing("realms", "caravan.party", realm.departures().at(0).bytes);
}
