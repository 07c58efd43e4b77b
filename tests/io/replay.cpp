// What goes into the replay page. tests/page checks what a browser makes of it.
#include "io/replay/history.hpp"
#include "schema/events.hpp"
#include "support/catch.hpp"

#include <npc/io/recorder.hpp>
#include <npc/npc.hpp>

#include <set>

namespace {

using namespace npc;
using io::History;

void shoot(History& history, const World& world) {
  note_events(history, world);
  take_frame(history, world);
}

bool holds(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

Routine chatter() { return {.steps = {Emit{"tick"}, Say{"tock", 0.25F}}, .loop = true}; }

World flock(int count) {
  World world = World::create({.seed = 3}).value();
  for (int i = 0; i < count; ++i) world.order(world.spawn({.position = {i, 0}}).value(), Wander{});
  return world;
}

}  // namespace

TEST_CASE("Each event is recorded once, however often the recorder looks") {
  World world;
  world.order(world.spawn({}).value(), chatter());
  History history;
  std::vector<Event> delivered;
  world.on_any([&](const Event& event) {
    delivered.push_back(event);
    note_events(history, world);
  });
  world.run_for(1);
  note_events(history, world);
  world.run_until(
      [&] {
        note_events(history, world);
        return false;
      },
      1);
  note_events(history, world);
  CHECK(delivered.size() > 10);
  CHECK(history.events == delivered);
}

TEST_CASE("An agent that stands adds nothing to a history, and a route is kept once") {
  World world;
  const AgentId sitter = world.spawn({.position = {0, 5}}).value();
  const AgentId walker = world.spawn({}).value();
  world.order(walker, GoTo{{20, 0}});
  History history;
  for (int frame = 0; frame < 50; ++frame) {
    world.run_for(0.1);
    shoot(history, world);
  }
  CHECK(history.agents.at(sitter).poses.changes().size() == 1);
  CHECK(history.agents.at(walker).poses.changes().size() == 50);
  CHECK(history.agents.at(walker).routes.changes().size() == 1);
}

TEST_CASE("A history keeps within its bytes by forgetting the oldest frames and those who have gone") {
  constexpr std::size_t most_bytes = 100'000;
  World world = flock(10);
  History history;
  AgentId visitor;
  for (int frame = 0; frame < 2000; ++frame) {
    if (visitor) world.remove(visitor);
    visitor = world.spawn({.position = {0, 50}}).value();
    world.run_for(0.1);
    shoot(history, world);
    keep_within(history, most_bytes);
    REQUIRE(history.bytes <= most_bytes);
  }
  CHECK(history.frames.back() == world.step_count());
  CHECK(history.frames.size() > 20);
  CHECK(history.agents.size() <= 11 + history.frames.size());
}

TEST_CASE("A history goes back in time with its world") {
  const auto history_of = [](std::initializer_list<int> runs) {
    io::Recorder recorder;
    for (const int steps : runs) {
      World world = World::create({.seed = 3, .tag = 9}).value();
      world.order(world.spawn({}).value(), Wander{});
      for (int step = 0; step < steps; ++step) {
        recorder.record(world);
        world.step();
      }
    }
    return recorder.html();
  };
  CHECK((history_of({600, 300}) == history_of({300})));
  CHECK((history_of({600}) != history_of({300})));
}

TEST_CASE("Recording leaves the world as it would have been") {
  World watched = flock(20);
  World alone = flock(20);
  io::Recorder recorder({.seconds_per_frame = 0});
  for (int step = 0; step < 300; ++step) {
    watched.step();
    alone.step();
    recorder.record(watched);
  }
  CHECK(watched.state_hash() == alone.state_hash());
}

TEST_CASE("An attached recorder sees every step, and either it or its world may go first") {
  World world = flock(2);
  std::string by_hand;
  {
    World twin = flock(2);
    io::Recorder recorder;
    twin.run_until(
        [&] {
          recorder.record(twin);
          return false;
        },
        5);
    by_hand = recorder.html();
    recorder.attach(world);
  }
  io::Recorder recorder;
  recorder.attach(world);
  World(std::move(world)).run_for(5);
  CHECK((recorder.html() == by_hand));
}

TEST_CASE("No text can close the page's script or start a comment") {
  const std::string hostile = "</script><!--\"\\\xFF";
  World world;
  const AgentId agent = world.spawn({.tags = {hostile}, .inventory = {{hostile}}}).value();
  world.order(agent, Say{hostile, 5});
  world.add_zone({.area = tile(0, 0), .name = hostile});
  world.add_item({.kind = hostile});
  io::Recorder recorder;
  recorder.set_label(agent, hostile);
  recorder.set_label(
      world.add_door({.position = {5, 0}, .span = {0, 1}, .state = DoorState::Locked, .key = hostile}).value(),
      hostile);
  world.step();
  recorder.record(world);
  const std::string page = recorder.html({.title = hostile});
  CHECK(holds(page, R"(\u003c/script>\u003c!--)"));
  CHECK_FALSE(holds(page, "</script><"));
  CHECK_FALSE(holds(page, "<!--"));
  CHECK_FALSE(holds(page, "\xFF"));
}

TEST_CASE("Orders are put into words, and long ones are cut short") {
  const auto words = [](const Order& order) { return io::order_text(order, [](const Target&) { return "Ann"; }); };
  CHECK(words(Follow{.target = AgentId{1}, .distance = 2, .run = true}) == "follow Ann, distance 2 m, run");
  CHECK(words(Chase{.target = "thief", .run = false}) == "chase thief, run: no");
  CHECK(words(Move{}) == "move direction (1, 0)");
  CHECK(words(Routine{{GoTo{{1.5, 2}}, Trade{AgentId{1}, {{"coin", 2}}, {{"bun"}}}}}) ==
        "routine steps 2, on failure skip\n  go to (1.5, 2)\n  trade Ann, gives 2 x coin, gets bun");
  CHECK(words(Patrol{std::vector<Waypoint>(1000)}).ends_with("(0, 0) and 992 more, mode loop"));
  CHECK(words(Routine{std::vector<Order>(1000, Wait{})}).ends_with("wait 1 s\nand more"));
}

TEST_CASE("Events are put into sentences") {
  const auto words = [](const Event& event) { return io::event_text(event, [](const Target&) { return "pit"; }); };
  CHECK(words(ZoneLeft{.zone = ZoneId{1}, .name = "pit", .zone_user_data = 5}) ==
        "leaves pit at (0, 0, 0) (zone user data 5)");
  CHECK(words(ZoneEntered{.zone = ZoneId{1}, .name = "trap"}) == "enters pit (trap) at (0, 0, 0)");
  CHECK(words(OrderFailed{.reason = Failure::NoKey, .behaviour = Behaviour::OperateDoor, .target = DoorId{1}}) ==
        "fails to operate pit: it does not hold the key");
  CHECK(words(NoWay{.target = Point{1, 2}, .distance = 1.854F, .waypoint = 3}) ==
        "finds no way to waypoint 3 (1, 2), 1.85 m away");
  CHECK(words(DoorOpened{.door = DoorId{1}}) == "pit opens");
  CHECK(words(DoorOpened{.agent = AgentId{1}, .door = DoorId{1}}) == "opens pit");
  CHECK(words(Heard{}) == "hears a noise at (0, 0, 0)");
  CHECK(words(Said{.text = "{0} Hi"}) == R"(says "{0} Hi")");
}

TEST_CASE("Every number, truth and text of every event shows in its sentence") {
  const auto words = [](const Event& event) { return io::event_text(event, [](const Target&) { return "pit"; }); };
  schema::for_each_alternative<Event>([&]<class E>(std::type_identity<E>) {
    E event;
    schema::for_each_field(event, [&]<class Member>(const schema::FieldInfo& info, Member& member) {
      if constexpr (std::is_arithmetic_v<Member> || schema::Text<Member>) {
        if (info.name == "user_data" || info.name == "step") return;
        const std::string before = words(event);
        if constexpr (schema::Text<Member>) {
          member = "other";
        } else {
          member = static_cast<Member>(member == Member{});
        }
        INFO(schema::table<E>.name << "::" << info.name);
        CHECK(words(event) != before);
      }
    });
  });
}

TEST_CASE("Every failure of every order has a sentence of its own, without codes") {
  std::set<std::string> sentences;
  for (std::size_t reason = 0; reason < schema::table<Failure>.names.size(); ++reason) {
    for (std::size_t behaviour = 0; behaviour < schema::table<Behaviour>.names.size(); ++behaviour) {
      const OrderFailed failed{.reason = static_cast<Failure>(reason), .behaviour = static_cast<Behaviour>(behaviour)};
      const std::string sentence = io::event_text(failed, {});
      INFO(sentence);
      CHECK(sentence.find_first_not_of("abcdefghijklmnopqrstuvwxyz :,'") == std::string::npos);
      CHECK(sentences.insert(sentence).second);
    }
  }
}

TEST_CASE("Things are put into words") {
  World world;
  const LinkId link =
      world.add_link({.from = {0, 0, 0}, .to = {3, 0, 0}, .seconds = 2, .user_data = UINT64_MAX}).value();
  CHECK(io::thing_details(world, link) ==
        "from (0, 0, 0)\nto (3, 0, 0)\nkind jump\nfor 2 s\nuser data 18446744073709551615");
}

TEST_CASE("The page uses the world's names, and does not depend on the values of ids") {
  const auto page_of = [](std::uint16_t tag) {
    World world = World::create({.tag = tag}).value();
    for (int i = 0; i < 8; ++i) {
      world.spawn({.position = {i, 0}, .name = i == 3 ? "Ann" : ""});
      world.add_door({.position = {3 * i, 5}, .span = {1, 0}});
    }
    io::Recorder recorder;
    recorder.record(world);
    return recorder.html();
  };
  CHECK(holds(page_of(1), R"("number":4,"name":"Ann")"));
  CHECK((page_of(1) == page_of(2)));
}
