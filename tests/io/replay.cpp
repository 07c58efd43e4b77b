// What goes into the replay page. tests/page checks what a browser makes of it.
#include "io/replay/film.hpp"
#include "io/replay/order_text.hpp"
#include "support/catch.hpp"

#include <npc/io/recorder.hpp>
#include <npc/npc.hpp>

namespace {

using namespace npc;
using io::Film;

void shoot(Film& film, const World& world) {
  note_events(film, world);
  take_frame(film, world);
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
  Film film;
  std::vector<Event> delivered;
  world.on_any([&](const Event& event) {
    delivered.push_back(event);
    note_events(film, world);
  });
  world.run_for(1);
  note_events(film, world);
  world.run_until(
      [&] {
        note_events(film, world);
        return false;
      },
      1);
  note_events(film, world);
  CHECK(delivered.size() > 10);
  CHECK(film.events == delivered);
}

TEST_CASE("An agent that stands adds nothing to a film, and a route is kept once") {
  World world;
  const AgentId sitter = world.spawn({.position = {0, 5}}).value();
  const AgentId walker = world.spawn({}).value();
  world.order(walker, GoTo{{20, 0}});
  Film film;
  for (int frame = 0; frame < 50; ++frame) {
    world.run_for(0.1);
    shoot(film, world);
  }
  CHECK(film.performers.at(sitter).poses.changes().size() == 1);
  CHECK(film.performers.at(walker).poses.changes().size() == 50);
  CHECK(film.performers.at(walker).routes.changes().size() == 1);
}

TEST_CASE("A film keeps within its bytes by forgetting the oldest frames and those who have gone") {
  constexpr std::size_t most_bytes = 100'000;
  World world = flock(10);
  Film film;
  AgentId visitor;
  for (int frame = 0; frame < 2000; ++frame) {
    if (visitor) world.remove(visitor);
    visitor = world.spawn({.position = {0, 50}}).value();
    world.run_for(0.1);
    shoot(film, world);
    keep_within(film, most_bytes);
    REQUIRE(film.bytes <= most_bytes);
  }
  CHECK(film.frames.back() == world.step_count());
  CHECK(film.frames.size() > 20);
  CHECK(film.performers.size() <= 11 + film.frames.size());
}

TEST_CASE("A film goes back in time with its world") {
  const auto film_of = [](std::initializer_list<int> runs) {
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
  CHECK((film_of({600, 300}) == film_of({300})));
  CHECK((film_of({600}) != film_of({300})));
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
  CHECK(holds(page, R"(\u003c/script\u003e)"));
  CHECK_FALSE(holds(page, "<!--"));
  CHECK_FALSE(holds(page, "\xFF"));
}

TEST_CASE("Orders are put into words, and long ones are cut short") {
  const auto words = [](const Order& order) { return io::order_text(order, [](const Target&) { return "Ann"; }); };
  CHECK(words(Follow{.target = AgentId{1}, .distance = 2, .run = true}) == "follow Ann at 2 m, running");
  CHECK(words(Routine{{GoTo{{1.5, 2}}, Trade{AgentId{1}, {{"coin", 2}}, {{"bun"}}}}}) ==
        "routine of 2 steps\n  go to (1.5, 2)\n  trade Ann: 2 x coin for bun");
  CHECK(words(Patrol{std::vector<Waypoint>(1000)}).ends_with("(0, 0) and 992 more, in a loop"));
  CHECK(words(Routine{std::vector<Order>(1000, Wait{})}).ends_with("wait 1 s\nand more"));
}
