#include "support/castle.hpp"
#include "support/catalogue.hpp"
#include "support/catch.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

TEST_CASE("Every kind of thing is found by its name and named by its id, until it is renamed or removed") {
  Stage stage;
  World& world = stage.world;
  const AgentId agent = stage.spawn({.name = "it"});
  const ItemId item = world.add_item({.kind = "cup", .name = "it"}).value();
  const DoorId door = world.add_door({.position = {0, 5}, .span = {1, 0}, .name = "it"}).value();
  const ZoneId zone = world.add_zone({.centre = {9, 9}, .radius = 1, .name = "it"}).value();
  const LinkId link = world.add_link({.from = {3, 0}, .to = {5, 0}, .name = "it"}).value();
  const ObstacleId obstacle = world.add_obstacle({.position = {-5, 0}, .radius = 1, .name = "it"}).value();
  const std::vector<Target> all{agent, item, door, zone, link, obstacle};
  if (GENERATE(false, true)) REQUIRE(world.restore(world.save()));
  CHECK(world.find_all("it") == all);
  CHECK(world.find<DoorId>("it").value() == door);
  CHECK(world.find_all("").empty());
  for (const Target& thing : all) {
    CHECK(world.name_of(thing) == "it");
    REQUIRE(world.set_name(thing, "that"));
  }
  CHECK(world.find_all("it").empty());
  CHECK(world.find_all("that") == all);
  CHECK(world.definition(agent)->name == "that");
  REQUIRE((world.take(agent, item) && world.remove(door) && world.remove(zone) && world.remove(link) &&
           world.remove(obstacle) && world.remove(agent)));
  CHECK(world.find_all("that").empty());
  CHECK(world.name_of(door).empty());
}

TEST_CASE("A name that nothing has, or that several share, is an error where one thing is wanted") {
  Stage stage;
  World& world = stage.world;
  const AgentId gone = stage.spawn({});
  const AgentId older = stage.spawn({.position = {2, 0}, .name = "sheep"});
  world.remove(gone);
  const AgentId younger = stage.spawn({.name = "sheep"});
  CHECK(world.find_all("sheep") == std::vector<Target>{older, younger});
  CHECK(world.find<AgentId>("sheep").error().message == R"(World::find<AgentId>: 2 are called "sheep"; use find_all)");
  CHECK(world.find<ItemId>("sheep").error().code == ErrorCode::UnknownId);
  CHECK(world.set_name(gone, "ghost").error().code == ErrorCode::UnknownId);
  CHECK(world.set_name({1, 2}, "here").error().code == ErrorCode::InvalidArgument);
  CHECK(world.order(older, Take{"sheep"}).error().message ==
        R"(World::order: nothing that Take can aim at is called "sheep")");
  CHECK(world.order(older, GoTo{""}).error().code == ErrorCode::InvalidArgument);
  CHECK(stage.take_errors().size() == 4);
}

TEST_CASE("Every kind of object is read back whole by its id") {
  World world = World::create({.map = test::quarry_map()}).value();
  const auto reads_back = [&](auto def, auto add) {
    def.name = "it";
    const auto id = (world.*add)(def).value();
    CHECK(to_string(world.definition(id).value()) == to_string(def));
    return id;
  };
  DoorDef door = test::catalogue_door();
  door.position = Vec3{10.5F, 6.5F, 0.5F};
  door.span = Vec3{0, 1, 0};
  const DoorId gate = reads_back(door, &World::add_door);
  reads_back(test::catalogue_agent(), &World::spawn);
  reads_back(test::catalogue_item(), &World::add_item);
  CHECK(world.zone(reads_back(test::catalogue_zone(), &World::add_zone))->definition.name == "it");
  CHECK(world.link(reads_back(test::catalogue_link(), &World::add_link))->definition.name == "it");
  CHECK(world.obstacle(reads_back(test::catalogue_obstacle(), &World::add_obstacle))->footprint.size() == 3);
  world.set_door_state(gate, DoorState::Open).value();
  CHECK(world.definition(gate)->state == DoorState::Open);
  CHECK_FALSE((world.definition(DoorId{}) || world.zone({}) || world.link({}) || world.obstacle({})));
}

TEST_CASE("An order aims at the nearest other thing of that name that suits it, and stays as it was given") {
  Stage stage;
  World& world = stage.world;
  const AgentId ann = stage.spawn({.name = "Ann"});
  world.add_item({.kind = "doll", .position = {1, 1}, .name = "Ann"}).value();
  stage.spawn({.position = {-9, 0}, .name = "Ann"});
  const AgentId cousin = stage.spawn({.position = {5, 0}, .name = "Ann"});
  REQUIRE(world.order(ann, Follow{"Ann"}));
  CHECK(world.current_order(ann).value() == Order(Follow{"Ann"}));
  CHECK(world.current_step(ann).value() == Order(Follow{cousin}));
  CHECK(stage.agent(ann).behaviour == Behaviour::Follow);
  for (int frame = 0; frame < 300; ++frame) {
    world.order(ann, Follow{"Ann"});
    stage.run(1.0 / 60);
  }
  CHECK(stage.count<Arrived>(ann) == 1);
  CHECK(stage.distance(ann, {5, 0}) < 1);
}

TEST_CASE("A routine looks each name up when its step starts, and a step whose name is missing fails") {
  Stage stage;
  World& world = stage.world;
  const AgentId ann = stage.spawn({});
  REQUIRE(world.order(ann, Routine{{Wait{1}, Take{"cup"}, Take{"cup"}, Say{"Done"}}}));
  world.add_item({.kind = "china", .position = {3, 0}, .name = "cup"}).value();
  stage.run(6);
  CHECK(world.count_held(ann, "china").value() == 1);
  REQUIRE(stage.count<OrderFailed>() == 1);
  const OrderFailed failure = stage.events<OrderFailed>().at(0);
  CHECK(failure == OrderFailed{ann, 0, failure.step, Failure::UnknownName, Behaviour::Take, "cup", 2});
  CHECK(stage.count<Said>() == 1);
}

TEST_CASE("A named step that finds no way fails as any other does") {
  Stage stage("a.#.b");
  stage.world.add_zone({.centre = stage.at('b'), .radius = 0.4F, .name = "vault"}).value();
  stage.world.order(stage.spawn_at(stage.at('a')), Routine{{GoTo{"vault"}}, false, OnFailure::Stop});
  stage.run(5);
  REQUIRE(stage.count<OrderFailed>() == 1);
  CHECK(stage.events<OrderFailed>()[0].routine_step == 0);
  CHECK_FALSE(stage.events<RoutineEnded>().at(0).completed);
}

TEST_CASE("An agent walks into a zone, even a bent one, to a link's start, and up to an obstacle") {
  Stage stage;
  World& world = stage.world;
  world.add_zone({.area = {{4, -3}, {10, -3}, {10, 3}, {9, 3}, {9, -2}, {4, -2}}, .name = "bend"}).value();
  world.add_link({.from = {0, 8}, .to = {0, 30}, .name = "ladder"}).value();
  world.add_obstacle({.position = {-9, 8}, .radius = 3, .name = "boulder"}).value();
  const AgentId ann = stage.spawn({});
  const auto go_to = [&](const char* name) {
    return world.order(ann, GoTo{name}) && stage.run_until(ann, WalkState::Arrived);
  };
  REQUIRE(go_to("bend"));
  CHECK(stage.count<ZoneEntered>() - stage.count<ZoneLeft>() == 1);
  REQUIRE(go_to("ladder"));
  CHECK(stage.distance(ann, {0, 8}) < 0.01);
  REQUIRE(go_to("boulder"));
  CHECK(stage.distance(ann, {-9, 8}) == Approx(3.4).margin(0.1));
  REQUIRE(world.order(ann, Wander{.radius = 1, .home = "ladder"}));
  stage.run(20);
  CHECK(stage.distance(ann, {0, 8}) < 1.01);
}

TEST_CASE("An agent keeps its name in another world, where its order aims at that world's thing") {
  World town;
  World inn;
  town.add_item({.kind = "ale", .position = {50, 0}, .name = "drink"}).value();
  inn.add_item({.kind = "mead", .position = {2, 0}, .name = "drink"}).value();
  const AgentId ann = town.spawn({.name = "Ann"}).value();
  town.order(ann, Take{"drink"}).value();
  town.move_to_world({ann}, inn, {0, 0}).value();
  inn.run_for(4);
  CHECK(town.find_all("Ann").empty());
  CHECK(inn.count_held(inn.find<AgentId>("Ann").value(), "mead").value() == 1);
}

TEST_CASE("An order that aims at a name is amended as one that aims at an id is") {
  Stage stage;
  stage.spawn({.position = {3, 0}, .name = "Ann"});
  const AgentId dog = stage.spawn({});
  for (const Follow& order : {Follow{"Ann", 1}, Follow{"Ann", 1.5F}, Follow{"Ann", 1.5F, true}}) {
    stage.world.order(dog, order);
    stage.run(4);
    CHECK(stage.world.current_order(dog).value() == Order(order));
  }
  CHECK(stage.count<Arrived>(dog) == 1);
}
