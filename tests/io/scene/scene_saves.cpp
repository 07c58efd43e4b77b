// A scene's names after a restore, and old saves in edited scenes.
#include "base/bytes.hpp"
#include "io/files.hpp"
#include "io/scene/fingerprint.hpp"
#include "io/scene/manifest.hpp"
#include "support/scene_text.hpp"

using namespace npc;
using namespace npc::test;

namespace {

using Save = std::vector<std::uint8_t>;

constexpr std::string_view village = R"(
[[agents]]
name = "Ann"
position = [0, 0]
user_data = 1
order = "take key, right 30"
[[agents]]
name = "Bob"
position = [0, 5]
user_data = 2
order = "wander 2"
reactions = { on = "heard", order = "follow Ann" }
[[agents]]
name = "sheep"
count = 3
area = [[10, 10], [14, 14]]
order = "wander"
[[doors]]
name = "vault"
position = [8, 8]
span = [1, 0]
[[items]]
kind = "key"
position = [2, 0]
[[zones]]
name = "pen"
area = [[10, 10], [14, 14]]
)";

constexpr std::string_view cat_and_gate = R"(
[[agents]]
name = "Cat"
position = [-5, -5]
user_data = 3
order = "follow Bob"
[[doors]]
name = "gate"
position = [-8, 8]
span = [1, 0]
)";

std::string edited(std::string_view text, std::string_view from, std::string_view to) {
  REQUIRE(text.find(from) != std::string_view::npos);
  return std::string(text).replace(text.find(from), from.size(), to);
}

std::string with_cat() { return fmt::format("{}{}", cat_and_gate, village); }

/// Long enough for Ann to take the key.
io::Scene played(std::string_view text) {
  io::Scene scene = scene_from(text, {.on_error = [](const Error&) {}});
  scene.world().run_for(4);
  return scene;
}

io::Scene restored_into(std::string_view text, const Save& save, const RestoreOptions& options = {}) {
  io::Scene scene = scene_from(text);
  if (const Result<void> done = scene.restore(save, options); !done) FAIL(done.error().message);
  return scene;
}

std::string stored_text(const std::string& name) {
  return io::read_with({}, NPC_TESTS_FOLDER "/io/scene/" + name, 1'000'000).value();
}

Save stored_save(const std::string& name) {
  const std::string bytes = stored_text("saves/" + name);
  return {bytes.begin(), bytes.end()};
}

}  // namespace

TEST_CASE("A scene's names are the world's") {
  const io::Scene scene = scene_from(village);
  const World& world = scene.world();
  CHECK(world.find<AgentId>("Ann").value() == scene.agent("Ann").value());
  CHECK(world.find<DoorId>("vault").value() == scene.door("vault").value());
  CHECK(world.find<ItemId>("key").value() == scene.item("key").value());
  CHECK(world.find_all("sheep").size() == 3);
  CHECK(world.name_of(scene.agent("sheep 2").value()) == "sheep");
  CHECK(scene.name_of(scene.zone("pen").value()) == "pen");
}

TEST_CASE("Names work after a restore into a fresh load, with no tag set") {
  const io::Scene first = played(village);
  io::Scene second = scene_from(village);
  CHECK(second.agent("Ann").value() != first.agent("Ann").value());
  REQUIRE(second.world().restore(first.world().save()));
  for (const char* name : {"Ann", "Bob", "sheep 3"}) {
    CHECK(second.agent(name).value() == first.agent(name).value());
    CHECK(second.name_of(first.agent(name).value()) == name);
  }
  CHECK(second.item("key").value() == first.item("key").value());
  CHECK(second.place("key").value() == Point(2, 0));
  CHECK(second.order("go to Ann").value() == Order(GoTo{first.agent("Ann").value()}));
  CHECK(second.order("wander pen").value() == Order(Wander{.area = box({10, 10}, {14, 14})}));
  REQUIRE(second.reload_orders(edited(village, "wander 2", "follow Ann"), "s.toml"));
  CHECK(order_of(second, "Bob") == Order(Follow{first.agent("Ann").value()}));
}

TEST_CASE("A name never reaches somebody else when a save is restored into an edited scene") {
  const io::Scene first = played(village);
  io::Scene second = scene_from(with_cat());
  Checkpoint fresh;
  second.world().save(fresh);
  const AgentId cat = second.agent("Cat").value();
  REQUIRE(second.world().restore(first.world().save()));
  CHECK(second.agent("Cat").error().code == ErrorCode::UnknownId);
  CHECK_FALSE(second.door("gate"));
  CHECK_FALSE(second.order("follow Cat"));
  CHECK(definition_of(second, "Ann").user_data == 1);
  CHECK(second.door("vault").value() == first.door("vault").value());
  REQUIRE(second.world().restore(fresh));
  CHECK(second.agent("Cat").value() == cat);
}

TEST_CASE("Lookups find what the game has named, which takes no name from the scene") {
  io::Scene scene = scene_from(village);
  World& world = scene.world();
  const AgentId ann = scene.agent("Ann").value();
  const AgentId goblin = world.spawn({.name = "Goblin"}).value();
  world.spawn({.name = "Ann"}).value();
  world.spawn({.name = "sheep"}).value();
  world.add_zone({.area = box({0, 0}, {2, 4}), .name = "camp"}).value();
  CHECK(scene.agent("Goblin").value() == goblin);
  CHECK(scene.name_of(goblin) == "Goblin");
  CHECK(scene.order("chase Goblin").value() == Order(Chase{goblin}));
  CHECK(scene.place("camp").value() == Point(1, 2));
  CHECK(scene.agent("Ann").value() == ann);
  CHECK(scene.agents("sheep").value().size() == 4);

  const AgentId bob = scene.agent("Bob").value();
  REQUIRE(world.set_name(bob, "Robert"));
  CHECK(scene.agent("Robert").value() == bob);
  CHECK(scene.name_of(bob) == "Robert");
  CHECK_FALSE(scene.agent("Bob"));
}

TEST_CASE("A restore into an unedited scene is exact") {
  io::Scene first = played(village);
  first.world().order(first.agent("Bob").value(), Wait{50});
  first.world().remove(first.agent("sheep 2").value());
  io::Scene second = restored_into(village, first.world().save());
  CHECK(second.world().save() == first.world().save());
  CHECK(second.problems().empty());
  for (io::Scene* scene : {&first, &second}) scene->world().run_for(10);
  CHECK(second.world().save() == first.world().save());
}

TEST_CASE("A restore adds what is new in the file, and brings back nothing that has gone") {
  io::Scene first = played(village);
  first.world().remove(first.agent("sheep 2").value());
  io::Scene second = restored_into(edited(with_cat(), "count = 3", "count = 4"), first.world().save());
  CHECK(order_of(second, "Cat") == Order(Follow{first.agent("Bob").value()}));
  CHECK(definition_of(second, "Cat").name == "Cat");
  CHECK(second.world().door(second.door("gate").value())->from.x < 0);
  CHECK(second.world().items().empty());
  CHECK_FALSE(second.world().contains(second.agent("sheep 2").value()));
  CHECK(second.world().contains(second.agent("sheep 4").value()));
  CHECK(second.world().agents().size() == 6);
  for (io::Scene* scene : {&first, &second}) scene->world().run_for(3);
  CHECK(definition_of(second, "Ann").position == definition_of(first, "Ann").position);

  const Save again = second.world().save();
  CHECK(restored_into(edited(with_cat(), "count = 3", "count = 4"), again).world().save() == again);
}

TEST_CASE("A restore gives the orders and reactions that have changed, and no others") {
  io::Scene first = played(village);
  first.world().order(first.agent("sheep 1").value(), Wait{50});
  const std::string text = edited(edited(with_cat(), "wander 2", "follow Cat"), "follow Ann", "flee Ann");
  const io::Scene second = restored_into(text, first.world().save());
  CHECK(order_of(second, "Bob") == Order(Follow{second.agent("Cat").value()}));
  CHECK(definition_of(second, "Bob").reactions.at(0).order == Order(Flee{first.agent("Ann").value()}));
  CHECK(order_of(second, "sheep 1") == Order(Wait{50}));
  CHECK(second.world().current_step(second.agent("Ann").value()).value() == Order(Move{{1, 0}, 30}));
}

TEST_CASE("Those of a count keep their numbers through several edits, though one has gone") {
  io::Scene scene = played(village);
  scene.world().remove(scene.agent("sheep 1").value());
  const std::string resting = edited(village, R"("wander")", R"("wait 9")");
  REQUIRE(scene.reload_orders(resting, "s.toml"));
  REQUIRE(scene.reload_orders(edited(resting, "wander 2", "follow sheep 2"), "s.toml"));
  CHECK(order_of(scene, "Bob") == Order(Follow{scene.agent("sheep 2").value()}));
}

TEST_CASE("A changed order that names something gone is not given, with a warning") {
  const io::Scene first = played(village);
  const io::Scene second = restored_into(edited(village, "wander 2", "take key"), first.world().save());
  CHECK(std::holds_alternative<Wander>(order_of(second, "Bob")));
  check_holds(lines_of(second.problems()), R"("Bob" keeps its old orders, because "key" is not in the running world)");
}

TEST_CASE("What was deleted from the file stays as it was saved, with a note") {
  const io::Scene first = played(with_cat());
  const io::Scene second = restored_into(village, first.world().save());
  CHECK(second.world().save() == first.world().save());
  CHECK(second.agent("Cat").value() == first.agent("Cat").value());
  CHECK(lines_of(second.problems()) ==
        "s.toml: note: the door \"gate\" is no longer in the file, and stays as it is\n"
        "s.toml: note: the agent \"Cat\" is no longer in the file, and stays as it is\n");
}

TEST_CASE("Things with no name of their own are not confused when one is put above them") {
  constexpr std::string_view text = R"(
agents = [{ position = [0, 0], order = "take coin 2" }, { position = [0, 5], order = "follow agent 1" }]
items = [{ kind = "coin", position = [9, 9] }, { kind = "coin", position = [2, 0] }])";
  constexpr std::string_view longer = R"(
agents = [{ position = [-9, 0], order = "wait 99" }, { position = [0, 0], order = "take coin 3" },
          { position = [0, 5], order = "follow agent 2" }]
items = [{ kind = "coin", position = [-5, -5] }, { kind = "coin", position = [9, 9] },
         { kind = "coin", position = [2, 0] }])";
  io::Scene first = played(text);
  first.world().order(first.agent("agent 2").value(), Wait{50});
  const io::Scene second = restored_into(longer, first.world().save());
  CHECK(second.problems().empty());
  CHECK(second.agent("agent 1").value() == first.agent("agent 1").value());
  CHECK(order_of(second, "agent 2") == Order(Wait{50}));
  CHECK(order_of(second, "agent 3") == Order(Wait{99}));
  CHECK(second.world().items().size() == 2);
  CHECK_FALSE(second.world().item(second.item("coin 2").value()));
  CHECK(second.world().item(second.item("coin 3").value())->position == Vec3(-5, -5, 0));
}

TEST_CASE("A thing with no name is known again after it has been moved, and then given another order") {
  const std::string text = R"(agents = [{ position = [0, 0], order = "wander" }])";
  const std::string moved = edited(text, "[0, 0]", "[7, 7]");
  const io::Scene second = restored_into(moved, played(text).world().save());
  const io::Scene third = restored_into(edited(moved, "wander", "wait 9"), second.world().save());
  CHECK(third.world().agents().size() == 1);
  CHECK(order_of(third, "agent 1") == Order(Wait{9}));
}

TEST_CASE("A save of another map is restored only on request") {
  const std::string text = "map.floors = [[[-20, -20], [40, 20]]]\n";
  const Save save = played(text + std::string(village)).world().save();
  const std::string wider = edited(text, "40", "50") + with_cat();
  CHECK(played(wider).restore(save).error().code == ErrorCode::WrongMap);
  CHECK(restored_into(wider, save, {.allow_changed_map = true}).world().agents().size() == 6);
}

TEST_CASE("A restore that fails part-way changes nothing") {
  // At the save's rate of steps, the new loop takes no time. By then Cat has been added.
  const Save save = played(fmt::format("steps_per_second = 1\n{}", village)).world().save();
  io::Scene scene = played(edited(with_cat(), "wander 2", "wait 0.1, loop"));
  const Save before = scene.world().save();
  const AgentId cat = scene.agent("Cat").value();
  check_holds(scene.restore(save).error().message, R"(Scene::restore: s.toml:17: the agent "Bob": )");
  CHECK_FALSE(scene.restore(Save(save.begin(), save.end() - 1)));
  check_holds(scene.restore(World().save()).error().message, "the save was not made from a scene");
  CHECK(scene.world().save() == before);
  CHECK(scene.agent("Cat").value() == cat);
}

TEST_CASE("A damaged manifest is refused, and only the world's own names are then found") {
  io::Scene first = played(village);
  const std::string sound(first.world().attachment(io::manifest_key));
  for (std::size_t at = 0; at < sound.size(); ++at) {
    std::string flipped = sound;
    flipped[at] = static_cast<char>(flipped[at] ^ 1);
    REQUIRE_FALSE(io::read_manifest(flipped));
    REQUIRE_FALSE(io::read_manifest(sound.substr(0, at)));
  }
  CHECK(io::read_manifest("\x02").error().code == ErrorCode::NewerFormat);

  first.world().attach(io::manifest_key, sound.substr(0, sound.size() - 1));
  io::Scene second = scene_from(village);
  CHECK(second.restore(first.world().save()).error().code == ErrorCode::BadFile);
  REQUIRE(second.world().restore(first.world().save()));
  CHECK(definition_of(second, "Ann").user_data == 1);
  check_holds(second.agent("sheep 1").error().message, "is damaged");
  CHECK_FALSE(second.reload_orders(village, "s.toml"));
}

TEST_CASE("A manifest with a forged checksum is refused or is safe to use") {
  io::Scene first = played(village);
  const std::string sound(first.world().attachment(io::manifest_key));
  int refused = 0;
  for (std::size_t at = io::manifest_header_size; at < sound.size(); ++at) {
    std::string forged = sound;
    forged[at] = static_cast<char>(~forged[at]);
    const std::uint64_t checksum = io::Fingerprint{}.add_bytes(forged.substr(io::manifest_header_size)).hash;
    base::store_little_endian(reinterpret_cast<std::uint8_t*>(&forged[1]), checksum);
    first.world().attach(io::manifest_key, forged);
    const Result<AgentId> ann = first.agent("Ann");
    if (ann && first.world().contains(*ann)) REQUIRE(first.world().agent(*ann)->user_data == 1);
    refused += io::read_manifest(forged) ? 0 : 1;
  }
  CHECK(refused > 20);
}

TEST_CASE("A save of format 1 gets its names from the scene that it was made from") {
  const std::string text = stored_text("saves/yard.toml");
  io::Scene scene = scene_from(text, {.tag = 1});
  REQUIRE(scene.world().restore(stored_save("yard.save")));
  CHECK(scene.world().count_held(scene.agent("Ann").value(), "key").value() == 1);
  CHECK(scene.world().item(scene.item("gem").value())->kind == "gem");
  const World named = std::move(restored_into(text, stored_save("yard.save")).world());
  CHECK(named.find<AgentId>("Bob").value() == scene.agent("Bob").value());

  // From here on it is like any other.
  const io::Scene later = restored_into(text + std::string(cat_and_gate), scene.world().save());
  CHECK(order_of(later, "Cat") == Order(Follow{scene.agent("Bob").value()}));
  CHECK(later.world().items().size() == 1);
}

TEST_CASE("A save of format 1 gives an error rather than a wrong name in an edited scene") {
  const std::string text = stored_text("saves/yard.toml");
  const auto above = [&](const std::string& list, const char* keys) { return edited(text, list, list + keys + list); };
  for (const std::string& other :
       {above("[[agents]]", "\nname = 'Cat'\nposition = [3, 3]\n"),
        above("[[doors]]", "\nname = 'gate'\nposition = [3, 3]\nspan = [1, 0]\n"),
        above("[[items]]", "\nname = 'egg'\nposition = [3, 3]\n"),
        edited(text, "name = \"Ann\"\nposition = [0, 0]\norder = \"take key, wait 60\"\n\n[[agents]]\n", "")}) {
    INFO(other);
    io::Scene scene = scene_from(other, {.tag = 1});
    check_holds(scene.restore(stored_save("yard.save")).error().message, "does not agree with the scene");
    REQUIRE(scene.world().restore(stored_save("yard.save")));
    check_holds(scene.agent("Bob").error().message, "does not agree with the scene");
    CHECK_FALSE(scene.door("vault"));
  }
}

TEST_CASE("A save of format 1 is not taken for an edited scene's because the game has spawned an agent") {
  // Saved once both had arrived, with a third that the game spawned.
  const std::string text = R"toml(
[[agents]]
name = "Ann"
position = [0, 0]
radius = 0.3
order = "go to (3,0)"
[[agents]]
name = "Bob"
position = [0, 5]
radius = 0.5
order = "go to (3,5)"
)toml";
  const io::Scene same = restored_into(text, stored_save("spawned.save"));
  CHECK(definition_of(same, "Bob").radius == 0.5F);
  io::Scene other = scene_from("[[agents]]\nname = 'Cat'\nposition = [9, 9]\nradius = 0.15\n" + text);
  check_holds(other.restore(stored_save("spawned.save")).error().message, "does not agree with the scene");
}

TEST_CASE("A game can vouch for a save of format 1 in which play has made one agent look like another") {
  // Saved after control had passed from Ann to Bob.
  const std::string_view text = R"(agents = [{ name = "Ann", position = [0, 0], order = "player_controlled" },
                                             { name = "Bob", position = [0, 5], order = "wander" }])";
  check_holds(scene_from(text).restore(stored_save("handed-over.save")).error().message, "is_unedited");
  io::Scene scene = scene_from(text, {.is_unedited = true});
  REQUIRE(scene.restore(stored_save("handed-over.save")));
  CHECK(order_of(scene, "Bob") == Order(PlayerControlled{}));
}

TEST_CASE("The things of a save of format 1 get their names even if it was first restored by the world") {
  const std::string text = stored_text("saves/yard.toml");
  io::Scene first = scene_from(text);
  REQUIRE(first.world().restore(stored_save("yard.save")));
  const AgentId ann = first.agent("Ann").value();
  CHECK(restored_into(text, first.world().save()).world().find<AgentId>("Ann").value() == ann);
}

TEST_CASE("A save still opens when its custom order has been taken out of the file") {
  const Save save = played(edited(village, "wander 2", "custom graze")).world().save();
  const io::Scene scene = restored_into(village, save);
  CHECK(scene.world().agent(scene.agent("Bob").value())->behaviour == Behaviour::Wander);
  check_holds(scene.problems().at(0).message, "graze");
}

TEST_CASE("A reload keeps a rule that the game has defined since the load") {
  io::Scene scene = played(village);
  int calls = 0;
  scene.world().define_behaviour("graze", [&](RuleContext& /*rule*/) { ++calls; });
  REQUIRE(scene.reload_orders(edited(village, "wander 2", "custom graze"), "village.toml"));
  scene.world().run_for(1);
  CHECK(calls > 0);
}

TEST_CASE("A new thing that the save has no floor for is left out with a warning, and the rest is restored") {
  const Save save = played(std::string(village) + "[[obstacles]]\nposition = [-5, -5]\nradius = 4\n").world().save();
  const io::Scene scene = restored_into(with_cat(), save);
  CHECK_FALSE(scene.agent("Cat"));
  CHECK(scene.door("gate"));
  CHECK(std::ranges::count(scene.problems(), io::Severity::Warning, &io::Problem::severity) == 1);
}

TEST_CASE("A thing whose keys have changed in the file stays as it was saved, with a note") {
  const io::Scene scene = restored_into(edited(village, "[8, 8]", "[9, 9]"), played(village).world().save());
  CHECK(scene.world().door(scene.door("vault").value())->from.y == 8);
  check_holds(scene.problems().at(0).message, R"("vault" has other keys)");
}

TEST_CASE("An agent that has been given a count is the first of it") {
  const io::Scene first = played(village);
  const io::Scene scene = restored_into(edited(village, "user_data = 2", "count = 3"), first.world().save());
  CHECK(scene.agents("Bob")->size() == 3);
  CHECK(scene.agent("Bob 1").value() == first.agent("Bob").value());
}

TEST_CASE("A stored manifest of version 1 still knows every thing and every order of its scene") {
  const std::string text = stored_text("format-1/everything.toml");
  io::Scene first = scene_from(text);
  REQUIRE(first.world().restore(stored_save("everything.save")));
  first.world().attach(io::manifest_key, stored_text("saves/everything.manifest"));
  const io::Scene second = restored_into(text, first.world().save());
  CHECK(second.problems().empty());
  // All that it gains is the scene's places, which a world of format 1 did not have.
  for (const Place& place : scene_from(text).world().places()) first.world().set_place(place);
  first.world().attach(io::society_key, std::string(second.world().attachment(io::society_key)));
  CHECK(second.world().save() == first.world().save());
  CHECK(definition_of(second, "Ann").user_data == 77);
}
