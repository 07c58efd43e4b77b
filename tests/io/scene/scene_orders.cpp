#include "support/scene_text.hpp"

#include <set>

using namespace npc;
using namespace npc::test;

namespace {

constexpr std::string_view props = R"(
map.floors = [[[-20, -20], [20, 20]]]
places = { well = [3, 4], pen = [[0, 0], [2, 2]] }
routes = { beat = { waypoints = [[1, 1], "well"], wait = 2 }, stroll = "right 3, left 3" }
routines = { chores = ["wait 1", "say Done"] }
doors = [{ name = "gate", position = [8, 8], span = [1, 0] }]
items = [{ name = "brass key", kind = "key", position = [5, 5] }]
spots = [{ name = "chair", position = [6, 1] }]
[[agents]]
name = "Bo"
position = [9, 0]
[[agents]]
name = "Ann"
position = [0, 0]
)";

/// The ids in one scene are those in every other.
io::Scene scene_with(std::string_view keys) {
  return scene_from(fmt::format("{}{}\n", props, keys), {.behaviours = {{"graze", [](RuleContext&) {}}}, .tag = 9});
}

struct Props {
  io::Scene scene = scene_with("");
  AgentId bo = scene.agent("Bo").value();
  DoorId gate = scene.door("gate").value();
  ItemId key = scene.item("brass key").value();
};

}  // namespace

TEST_CASE("A file can give every field of every order") {
  const Props the;
  const std::vector<std::pair<std::string_view, Order>> orders{
      {R"(do = "idle")", Idle{}},
      {R"(do = "wander", radius = 2, style = "four_directions", home = "well", shortest_pause = 4, longest_pause = 6,)"
       " longest_leg = 7, run = true",
       Wander{2, WanderStyle::FourDirections, {3, 4}, {}, 4, 6, 7, true}},
      {R"(do = "wander", area = "pen", home = [1, 1])", Wander{.home = {1, 1}, .area = box({0, 0}, {2, 2})}},
      {R"(do = "patrol", waypoints = [[1, 2], { position = "well", wait = 3 }], mode = "back_and_forth", wait = 1,)"
       " stop_within = 0.5, face_next_leg = false, run = true",
       Patrol{{{1, 2}, {{3, 4}, 3}}, PatrolMode::BackAndForth, 1, 0.5F, false, true}},
      {R"(do = "follow", target = "Bo", distance = 3, run = true, match_pace = true, teleport_beyond = 9)",
       Follow{the.bo, 3, true, true, false, 9}},
      {R"(do = "player_controlled")", PlayerControlled{}},
      {R"(do = "go_to", target = [1, 2, 0], stop_within = 1, run = true)", GoTo{{1, 2, 0}, 1, true}},
      {R"(do = "wait", seconds = 2.5)", Wait{2.5F}},
      {R"(do = "face", target = "gate")", Face{the.gate}},
      {R"(do = "face", direction = [0, 2])", Face{.direction = {0, 2}}},
      {R"(do = "move", direction = [1, 1], distance = 4, run = true)", Move{{1, 1}, 4, true}},
      {R"(do = "say", text = "Well, well", seconds = 2)", Say{"Well, well", 2}},
      {R"(do = "emit", name = "bell")", Emit{"bell"}},
      {R"(do = "act", name = "bow", target = "Bo", text = "My lord", seconds = 2)", Act{"bow", the.bo, "My lord", 2}},
      {R"(do = "take", target = "brass key", run = true)", Take{the.key, true}},
      {R"(do = "drop", kind = "coin", count = 2, target = "well", run = true)", Drop{"coin", 2, {3, 4}, true}},
      {R"(do = "give", target = "Bo", kind = "coin", count = 2, run = true)", Give{the.bo, "coin", 2, true}},
      {R"(do = "use", kind = "key", target = "gate", consumes = true, run = true)", Use{"key", the.gate, true, true}},
      {R"(do = "trade", target = "Bo", gives = { coin = 2 }, gets = "3 egg, ham", run = true)",
       Trade{the.bo, {{"coin", 2}}, {{"egg", 3}, {"ham", 1}}, true}},
      {R"(do = "operate_door", target = "gate", state = "locked", run = true)",
       OperateDoor{the.gate, DoorState::Locked, true}},
      {R"(do = "talk", target = "Bo", seconds = 4, distance = 2, run = true)", Talk{the.bo, 4, 2, true}},
      {R"(do = "chase", target = "Bo", attack_range = 2, cooldown = 3, shoots = true, search_seconds = 4, leash = 9,)"
       " run = false, most_attackers = 2",
       Chase{the.bo, 2, 3, true, 4, 9, false, 2}},
      {R"(do = "flee", target = "Bo", distance = 12, run = false)", Flee{the.bo, 12, false}},
      {R"(do = "custom", name = "graze", target = "Bo", parameters = [1, 2, 3, 4])",
       Custom{"graze", the.bo, {1, 2, 3, 4}}},
      {R"(do = "routine", steps = ["wait 2", ["emit bell"]], loop = true, on_failure = "stop", muted = true)",
       Routine{{Wait{2}, Routine{{Emit{"bell"}}}}, true, OnFailure::Stop, true}},
      {R"(do = "set", name = "mood", value = "glad")", Set{"mood", "glad"}},
      {R"(do = "set", name = "mood", formula = "day")", Set{.name = "mood", .formula = "day"}},
      {R"(do = "set", name = "friend", target = "Bo")", Set{.name = "friend", .target = the.bo}},
      {R"(do = "occupy", target = "chair", seconds = 3, waits = false, run = true)", Occupy{"chair", 3, false, true}},
      {R"(do = "potter", radius = 2, home = "well", area = "pen", spots = "chair", shortest_stay = 1,)"
       " longest_stay = 3, chats = false",
       Potter{2, {3, 4}, box({0, 0}, {2, 2}), "chair", 1, 3, false}},
      {R"(do = "look_at", target = "Bo", seconds = 3)", LookAt{the.bo, 3}},
      {R"(do = "form_up", target = "Bo", formation = "ring", spacing = 2, wait_seconds = 3)",
       FormUp{the.bo, Formation::Ring, 2, 3}},
      {R"(do = "reposition", in_sight_of = "well", behind = "Bo", close_to = [1, 1], away_from = "gate",)"
       " distance = 2, within = 5, spacing = 3, run = false",
       Reposition{{}, {3, 4}, the.bo, {1, 1}, the.gate, 2, 5, 3, false}},
      {R"(do = "meet", name = "cue", actors = 2)", Meet{"cue", 2}},
      {R"(do = "choose", by = "score", margin = 1, repeat = "never", retry_after = 2, options = [)"
       R"({ order = "idle", when = "day", score = 3, cooldown = 4, sticks = true, name = "rest" }])",
       Choose{{{Idle{}, "day", "3", 1, 4, true, "rest"}}, ChooseBy::Score, 1, Repeat::Never, 2}},
      {R"(do = "schedule", entries = [{ at = "06:30", order = "idle", when = "day", days = "friday", name = "up" }])",
       Schedule{{{6.5, Idle{}, "day", {Weekday::Friday}, "up"}}}},
      {R"(do = "idle", for = 3, until = "day > 1")", Until{{Idle{}}, "day > 1", 3}}};
  std::set<std::size_t> sorts;
  for (const auto& [keys, order] : orders) {
    INFO(keys);
    // A reaction keeps its order just as it was given.
    const io::Scene scene = scene_with(fmt::format(R"(reactions = [{{ on = "heard", order = {{ {} }} }}])", keys));
    CHECK((definition_of(scene, "Ann").reactions.at(0).order == order));
    // These are over as soon as they are given.
    const bool is_over = std::holds_alternative<Emit>(order) || std::holds_alternative<Set>(order) ||
                         std::holds_alternative<LookAt>(order);
    const std::size_t live = is_over ? Order(Idle{}).index() : order.index();
    CHECK(order_of(scene_with(fmt::format("order = {{ {} }}", keys)), "Ann").index() == live);
    sorts.insert(order.index());
  }
  CHECK(sorts.size() == std::variant_size_v<Order>);
}

TEST_CASE("Orders can be typed as text") {
  const Props the;
  const Routine stroll{{Move{{1, 0}, 3}, Move{{-1, 0}, 3}}};
  const std::vector<std::pair<std::string_view, Order>> orders{
      {"right 3, wait 2, up 1, say Hello", Routine{{Move{{1, 0}, 3}, Wait{2}, Move{{0, -1}, 1}, Say{"Hello"}}}},
      {"South; WEST 2.5\n loop", Routine{{Move{{0, 1}, 1}, Move{{-1, 0}, 2.5F}}, true}},
      {"run move left 2", Move{{-1, 0}, 2, true}},
      {R"(say "Well, well")", Say{"Well, well"}},
      {"go to well", GoTo{{3, 4}}},
      {"run to (1, -2)", GoTo{{1, -2}, 0, true}},
      {"GoTo Bo", GoTo{the.bo}},
      {"look at Bo", LookAt{the.bo}},
      {"reposition Bo", Reposition{the.bo}},
      {"form up Bo", FormUp{the.bo}},
      {"wander 3", Wander{3}},
      {"wander well", Wander{.home = {3, 4}}},
      {"wander pen", Wander{.area = box({0, 0}, {2, 2})}},
      {"patrol beat", Patrol{.waypoints = {{1, 1}, {3, 4}}, .wait = 2}},
      {"beat", Patrol{.waypoints = {{1, 1}, {3, 4}}, .wait = 2}},
      {"stroll", stroll},
      {"patrol stroll", Routine{stroll.steps, true}},
      {"run patrol stroll", Routine{{Move{{1, 0}, 3, true}, Move{{-1, 0}, 3, true}}, true}},
      {"chores, face left", Routine{{Routine{{Wait{1}, Say{"Done"}}}, Face{.direction = {-1, 0}}}}},
      {"take brass key", Take{the.key}},
      {"drop 2 coin", Drop{"coin", 2}},
      {"use key", Use{"key"}},
      {"open gate", OperateDoor{the.gate, DoorState::Open}},
      {"close gate", OperateDoor{the.gate, DoorState::Closed}},
      {"lock gate", OperateDoor{the.gate, DoorState::Locked}},
      {"unlock gate", OperateDoor{the.gate, DoorState::Closed}},
      {"player controlled", PlayerControlled{}}};
  for (const auto& [text, order] : orders) {
    INFO(text);
    const Result<Order> read = the.scene.order(text);
    if (!read) FAIL(read.error().message);
    CHECK((*read == order));
  }
}

TEST_CASE("Each bad step of a typed order is reported where it stands") {
  const Props the;
  const std::string message = the.scene.order("right 3, wiat 2, up x, go to wel, wait 1,5").error().message;
  check_holds(message, R"(1:10: error: "wiat 2" is not an order; did you mean "wait"?)");
  check_holds(message, R"(1:21: error: distance is "x"; expected a number of metres)");
  check_holds(message, R"(1:30: error: no agent, door, item, place or zone is called "wel"; did you mean "well"?)");
  check_holds(message, "decimals take a point");
  check_holds(the.scene.order("say \"Hello").error().message, "1:5: error: this \" is never closed");
  check_holds(the.scene.order("follow").error().message, "this follow has no target");
  CHECK_FALSE(the.scene.order(""));
  CHECK_FALSE(the.scene.order("loop"));
}

TEST_CASE("A loop that takes no time is a mistake, even if nobody is given it") {
  const Props the;
  for (const char* text : {"say Hi, loop", "emit bell, wait 0.008, loop"}) {
    check_holds(the.scene.order(text).error().message, "this routine has no step that takes any time");
  }
  CHECK(the.scene.order("say Hi, wait 0.009, loop"));
  CHECK(the.scene.order("act bow, loop"));
  check_holds(refusal_of("routines.nod = [{ do = 'act', name = 'nod', seconds = 0 }, 'loop']").message,
              R"("nod" has no step that takes any time)");
  check_holds(refusal_of("steps_per_second = 1\nroutines.nag = [['say Hi'], 'wait 0.4', 'loop']").message,
              R"(s.toml:2:16: error: "nag" has no step that takes any time)");
}

TEST_CASE("Keys are laid over a typed order, and a reaction may leave its target to the event") {
  const io::Scene scene = scene_with(R"(
order = { do = "patrol beat", run = true }
reactions = [{ on = "seen", only = "thief", priority = 2, order = "chase" }])");
  CHECK((order_of(scene, "Ann") == Order(Patrol{.waypoints = {{1, 1}, {3, 4}}, .wait = 2, .run = true})));
  CHECK((definition_of(scene, "Ann").reactions == std::vector<Reaction>{{Trigger::Seen, Chase{}, "thief", 2}}));
}

TEST_CASE("A typed route is walked") {
  io::Scene scene = scene_with(R"(order = "right 3, wait 2, up 1, say Hello")");
  std::string heard;
  scene.world().on<Said>([&](const Said& said) { heard += said.text; });
  scene.world().run_for(10);
  CHECK(stands_near(scene, "Ann", 3, -1));
  CHECK(heard == "Hello");
}

TEST_CASE("A custom order runs the game's rule, and without one stands with a warning") {
  constexpr std::string_view text = R"(agents = [{ name = "Ewe", position = [0, 0], order = "custom graze" }])";
  int calls = 0;
  scene_from(text, {.behaviours = {{"graze", [&](RuleContext&) { ++calls; }}}}).world().run_for(1);
  CHECK(calls == 60);
  check_holds(lines_of(scene_from(text).problems()), R"(warning: the game has given no behaviour called "graze")");
}
