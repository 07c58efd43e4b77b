// What docs/c.md promises.
#include "support/catch.hpp"

#include <npc/npc.h>

#include <stdexcept>
#include <thread>

namespace {

struct CWorld {
  NpcWorld* handle = nullptr;

  CWorld() { REQUIRE(npc_world_create(nullptr, &handle) == NPC_OK); }
  ~CWorld() { npc_world_destroy(handle); }
  operator NpcWorld*() const { return handle; }

  NpcAgentId spawn(float x, float y, const char* name = nullptr) const {
    NpcAgentDef def = npc_default_agent_def();
    def.position = npc_point2(x, y);
    def.name = name;
    NpcAgentId id;
    REQUIRE(npc_world_spawn(handle, &def, &id) == NPC_OK);
    return id;
  }
};

bool error_says(std::string_view words) {
  UNSCOPED_INFO(npc_error_message());
  return std::string_view(npc_error_message()).find(words) != std::string_view::npos;
}

struct Tally {
  int calls = 0;
  int holders = 0;
};

Tally& tally_at(void* user) { return *static_cast<Tally*>(user); }

}  // namespace

TEST_CASE("An error is a status with a message, and leaves the result zeroed") {
  const CWorld world;
  NpcAgentDef def = npc_default_agent_def();
  NpcAgentId id{123};
  def.radius = -1;
  CHECK(npc_world_spawn(world, &def, &id) == NPC_ERROR_INVALID_ARGUMENT);
  CHECK((error_says("radius") && id.value == 0));

  def = npc_default_agent_def();
  SECTION("a null struct") { CHECK((npc_world_spawn(world, nullptr, &id) != NPC_OK && error_says("def is null"))); }
  SECTION("a list with no data") {
    def.senses.watches.count = 3;
    CHECK(
        (npc_world_spawn(world, &def, &id) != NPC_OK && error_says("def.senses.watches is null, but its count is 3")));
  }
  SECTION("a count that was never set") {
    def.tags = {&def.name, SIZE_MAX};
    CHECK(npc_world_spawn(world, &def, &id) == NPC_ERROR_LIMIT_EXCEEDED);
  }
  SECTION("an enumerator that there is not") {
    def.movement = 77;
    CHECK((npc_world_spawn(world, &def, &id) != NPC_OK && error_says("def.movement is 77, which is no Movement")));
  }
  SECTION("an order of no kind") {
    NpcOrder order = npc_order_idle();
    order.kind = 200;
    CHECK((npc_world_order(world, world.spawn(0, 0), &order) != NPC_OK && error_says("kind 200")));
  }
  SECTION("a routine that holds itself") {
    NpcOrder order = npc_order_routine();
    order.as.routine.steps = {&order, 1};
    CHECK(npc_world_order(world, world.spawn(0, 0), &order) == NPC_ERROR_LIMIT_EXCEEDED);
    CHECK(error_says("order.routine.steps[0].routine"));
  }
  SECTION("a header that is newer than the library") {
    CHECK(npc_world_create_at(npc_library_revision() + 1, nullptr, nullptr) == NPC_ERROR_NEWER_FORMAT);
  }
}

TEST_CASE("A result lasts through other calls, until its own function is called again on its handle") {
  const CWorld world;
  const CWorld other;
  const NpcAgentId ann = world.spawn(0, 0);
  REQUIRE(npc_world_order_text(world, ann, "say A line that is too long to be kept in a short string") == NPC_OK);
  npc_world_step(world);
  NpcEventList events;
  NpcEventList others;
  REQUIRE(npc_world_events(world, &events) == NPC_OK);
  npc_world_events(other, &others);
  npc_world_remove(world, ann);
  npc_world_run_for(world, 1);
  REQUIRE((events.count == 1 && events.data[0].kind == NPC_EVENT_SAID));
  CHECK(std::string_view(events.data[0].as.said.text).ends_with("in a short string"));
}

TEST_CASE("Agents are read and written in bulk") {
  const CWorld world;
  const std::array ids{world.spawn(0, 0), world.spawn(5, 0)};
  const std::array positions{npc_point2(0, 1), npc_point2(5, 2)};
  REQUIRE(npc_world_set_positions(world, ids.data(), 2, positions.data(), 2) == NPC_OK);
  NpcAgentList agents;
  REQUIRE(npc_world_read_agents(world, &ids[1], 1, &agents) == NPC_OK);
  CHECK((agents.count == 1 && agents.data[0].id.value == ids[1].value && agents.data[0].position.y == 2));
  REQUIRE(npc_world_agents(world, &agents) == NPC_OK);
  CHECK((agents.count == 2 && agents.data[0].position.y == 1));
}

TEST_CASE("A lent world cannot be destroyed, and goes with its scene or its map") {
  NpcScene* scene = nullptr;
  NpcWorld* world = nullptr;
  NpcWorld* again = nullptr;
  REQUIRE(npc_scene_parse("[[agents]]\nposition = [0, 0]", "a.toml", nullptr, &scene) == NPC_OK);
  npc_scene_world(scene, &world);
  npc_scene_world(scene, &again);
  CHECK(again == world);
  CHECK(npc_world_destroy(world) == NPC_ERROR_WRONG_STATE);
  CHECK(npc_world_step(world) == NPC_OK);
  npc_scene_destroy(scene);
  CHECK(npc_world_step(world) == NPC_ERROR_UNKNOWN_ID);

  NpcRealm* realm = nullptr;
  REQUIRE(npc_realm_create(nullptr, &realm) == NPC_OK);
  REQUIRE(npc_realm_add_map(realm, "inn", nullptr, &world) == NPC_OK);
  CHECK(npc_world_time(world, nullptr) == NPC_OK);
  REQUIRE(npc_realm_remove_map(realm, "inn") == NPC_OK);
  CHECK(npc_world_time(world, nullptr) == NPC_ERROR_UNKNOWN_ID);
  CHECK((npc_realm_world(realm, "inn", &again) == NPC_OK && again == nullptr));
  npc_realm_destroy(realm);
}

TEST_CASE("A callback is retained while the library has it, and its context ends with the call") {
  Tally tally;
  static NpcRuleContext* kept = nullptr;
  const NpcCustomRule rule{[](void* user, NpcRuleContext* context) {
                             kept = context;
                             NpcRuleMemory memory;
                             npc_rule_context_memory(context, &memory);
                             tally_at(user).calls = static_cast<int>(++memory.numbers.items[7]);
                             npc_rule_context_set_memory(context, &memory);
                           },
                           &tally, [](void* user) { ++tally_at(user).holders; },
                           [](void* user) { --tally_at(user).holders; }};
  {
    const CWorld world;
    CHECK(npc_world_define_behaviour(world, "", &rule) != NPC_OK);
    CHECK(tally.holders == 0);
    REQUIRE(npc_world_define_behaviour(world, "graze", &rule) == NPC_OK);
    REQUIRE(npc_world_order_text(world, world.spawn(0, 0), "custom graze") == NPC_OK);
    npc_world_run_for(world, 0.5);
    CHECK((tally.calls >= 30 && tally.holders == 1));
    CHECK(npc_rule_context_finish(kept) == NPC_ERROR_UNKNOWN_ID);
  }
  CHECK(tally.holders == 0);
}

TEST_CASE("A callback may destroy its world, and an exception does not get through C") {
  const CWorld world;
  NpcStepCallback callback{};
  callback.user = world.handle;
  SECTION("destroy") {
    callback.call = [](void* user, NpcWorld*) { npc_world_destroy(static_cast<NpcWorld*>(user)); };
    REQUIRE(npc_world_on_step(world, &callback, nullptr) == NPC_OK);
    CHECK(npc_world_run_for(world, 1) == NPC_OK);
    CHECK(npc_world_step(world) == NPC_ERROR_UNKNOWN_ID);
  }
  SECTION("throw") {
    callback.call = [](void*, NpcWorld*) { throw std::runtime_error("out of cheese"); };
    REQUIRE(npc_world_on_step(world, &callback, nullptr) == NPC_OK);
    CHECK((npc_world_step(world) == NPC_ERROR_EXCEPTION && error_says("out of cheese")));
  }
}

TEST_CASE("A scene is read through the game's own reader, with its behaviours and seed") {
  NpcSceneOptions options = npc_default_scene_options();
  options.read_file.call = [](void*, const char* path, NpcByteList* result) {
    static constexpr std::string_view text = "[[agents]]\nposition = [0, 0]\norder = 'custom graze'";
    *result = {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
    return std::string_view(path) == "pack/Zoë.toml";
  };
  Tally tally;
  const std::array<NpcCustomRuleMapEntry, 2> rules{
      {{"bleat", {[](void*, NpcRuleContext*) {}, nullptr, nullptr, nullptr}},
       {"graze", {[](void* user, NpcRuleContext*) { ++tally_at(user).calls; }, &tally, nullptr, nullptr}}}};
  options.behaviours = {rules.data(), rules.size()};
  options.seed = {true, 9};
  NpcScene* scene = nullptr;
  CHECK((npc_scene_load("other.toml", &options, &scene) == NPC_ERROR_BAD_FILE && error_says("other.toml")));
  REQUIRE(npc_scene_load("pack/Zoë.toml", &options, &scene) == NPC_OK);
  NpcWorld* world = nullptr;
  npc_scene_world(scene, &world);
  npc_world_step(world);
  CHECK(tally.calls > 0);
  npc_scene_destroy(scene);
}

TEST_CASE("Threads share a map, and each has its own results and errors") {
  NpcMap* map = nullptr;
  REQUIRE(npc_map_from_ascii("....\n.#..", nullptr, &map) == NPC_OK);
  CHECK(npc_map_destroy(nullptr) != NPC_OK);
  std::array<std::size_t, 2> corners{};
  const auto work = [map](std::size_t& count) {
    NpcWorldDef def = npc_default_world_def();
    def.map = map;
    for (int i = 0; i < 50; ++i) {
      NpcWorld* world = nullptr;
      NpcMapTriangleList triangles;
      npc_world_create(&def, &world);
      npc_map_triangles(map, &triangles);
      npc_world_halt(world, {});
      count += triangles.data[triangles.count - 1].terrain[0] == 0 ? 1 : 0;
      npc_world_destroy(world);
    }
  };
  std::thread first(work, std::ref(corners[0]));
  std::thread second(work, std::ref(corners[1]));
  first.join();
  second.join();
  CHECK(corners == std::array<std::size_t, 2>{50, 50});
  CHECK(error_says("npc_map_destroy"));
  npc_map_destroy(map);
}
