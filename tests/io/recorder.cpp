#include "support/catch.hpp"
#include "support/levels.hpp"
#include "support/scratch_file.hpp"

#include <npc/io/recorder.hpp>
#include <npc/npc.hpp>

#include <string>

namespace {

using npc::io::Recorder;

std::size_t times_in(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

/// The path data of the first trail.
std::string trail_in(const std::string& svg) {
  const std::size_t trail = svg.find(R"(class="trail")");
  REQUIRE(trail != std::string::npos);
  const std::size_t start = svg.find(R"( d=")", trail) + 4;
  return svg.substr(start, svg.find('"', start) - start);
}

void record_for(Recorder& recorder, npc::World& world, int seconds) {
  recorder.record(world);
  for (int i = 0; i < seconds * world.steps_per_second(); ++i) {
    world.step();
    recorder.record(world);
  }
}

}  // namespace

TEST_CASE("A picture shows the floor, the water, each agent and its trail in ground metres") {
  const npc::Up up = GENERATE(npc::Up::Z, npc::Up::Y);
  const npc::Map map = npc::Map::from_ascii("......\n......\n~~~~~~", {.up = up}).value();
  npc::World world = npc::World::create({.map = map}).value();
  world.order(world.spawn({.position = {1, 1.25}}).value(), npc::GoTo{.target = {5, 1.25}});
  Recorder recorder;
  record_for(recorder, world, 6);

  const std::string svg = recorder.svg();
  CHECK(times_in(svg, R"(class="floor")") == 1);
  CHECK(times_in(svg, R"(class="low-walls")") == 1);
  CHECK(times_in(svg, R"(class="agent")") == 1);
  CHECK(times_in(svg, ">go to</text>") == 1);
  const std::string trail = trail_in(svg);
  CAPTURE(trail);
  REQUIRE(trail.starts_with("M1 1.25L"));
  CHECK(std::stod(trail.substr(trail.rfind('L') + 1)) == Approx(5).margin(0.1));
}

TEST_CASE("A picture shows terrain, links, obstacles and changed tiles as they last were") {
  const npc::Map map = npc::Map::from_ascii("m..#..\n...#..", {.terrain = {{"<mud>", "m"}}}).value();
  npc::World world = npc::World::create({.map = map}).value();
  world.add_link({.from = {2.5, 0.5}, .to = {4.5, 0.5}, .name = "gap"});
  world.set_tile(3, 1, npc::TileKind::Free);
  const npc::ObstacleId cart = world.add_obstacle({.position = {1, 1}, .outline = npc::tile(0, 0)}).value();
  Recorder recorder;
  recorder.record(world);
  for (const std::string& svg : {recorder.svg(), npc::io::debug_svg(world)}) {
    for (const char* part : {R"(class="terrain")", R"(class="tile")", R"(class="obstacle")", ">gap<"})
      CHECK(times_in(svg, part) == 1);
    CHECK(times_in(svg, "M3 1L4 1L4 2L3 2Z") == 1);
    CHECK(times_in(svg, "&#60;mud&#62;") > 0);
    CHECK(times_in(svg, "<mud>") == 0);
  }
  world.remove(cart);
  recorder.record(world);
  CHECK(times_in(recorder.svg(), R"(class="obstacle")") == 0);
}

TEST_CASE("A picture dims one who is under a floor, and can leave floors out") {
  npc::World world =
      npc::World::create({.map = npc::Map::from_surface(npc::test::hall_with_gallery()).value()}).value();
  for (const npc::Point place : {npc::Point{10, 5.5, 0}, npc::Point{10, 5.5, 3}, npc::Point{10, 1, 0}})
    world.spawn({.position = place}).value();
  Recorder recorder;
  recorder.record(world);
  const auto bodies_and_dimmed = [&](const npc::io::PictureDef& def) {
    return std::pair(times_in(recorder.svg(def), R"(class="agent")"), times_in(recorder.svg(def), R"( opacity="0.4")"));
  };
  using Counts = std::pair<std::size_t, std::size_t>;
  CHECK(bodies_and_dimmed({}) == Counts{3, 1});
  CHECK(bodies_and_dimmed({.highest = 2}) == Counts{2, 0});
  CHECK(bodies_and_dimmed({.lowest = 2}) == Counts{1, 0});
  CHECK(bodies_and_dimmed({.lowest = 20}) == Counts{0, 0});
}

TEST_CASE("Pictures show what debug draw shows, with names as text") {
  npc::World world;
  world.add_door({.position = {2, 0}, .span = {0, 2}});
  world.add_zone({.area = npc::tile(4, 0), .name = "<trap>"});
  world.order(world.spawn({}).value(), npc::Wait{5});
  Recorder recorder;
  recorder.record(world);
  for (const std::string& svg : {recorder.svg(), npc::io::debug_svg(world)}) {
    CHECK(times_in(svg, R"(d="M2 -1L2 1")") == 1);
    CHECK(times_in(svg, ">&#60;trap&#62;</text>") == 1);
  }
  CHECK(times_in(npc::io::debug_svg(world), ">wait: pauses</text>") == 1);
  CHECK(times_in(npc::io::debug_svg(world, {}, {.states = false}), "pauses") == 0);
}

TEST_CASE("A teleport breaks the trail") {
  npc::World world;
  const npc::AgentId agent = world.spawn({}).value();
  Recorder recorder;
  record_for(recorder, world, 1);
  world.teleport(agent, {20, 0});
  record_for(recorder, world, 1);
  CHECK(trail_in(recorder.svg()) == "M0 0M20 0");
}

TEST_CASE("A whole trip between two records is a line, not a jump") {
  npc::World world;
  world.order(world.spawn({}).value(), npc::GoTo{.target = {10, 0}, .run = true});
  Recorder recorder;
  recorder.record(world);
  world.run_for(5);
  recorder.record(world);
  CHECK(trail_in(recorder.svg()).starts_with("M0 0L"));
}

TEST_CASE("A removed agent leaves its trail but no body") {
  npc::World world;
  const npc::AgentId agent = world.spawn({}).value();
  world.order(agent, npc::GoTo{.target = {10, 0}});
  Recorder recorder;
  record_for(recorder, world, 1);
  world.remove(agent);
  recorder.record(world);
  CHECK(times_in(recorder.svg(), R"(class="trail")") == 1);
  CHECK(times_in(recorder.svg(), R"(class="agent")") == 0);
}

TEST_CASE("A recorder that has seen nothing draws an empty plane, either way up") {
  CHECK(times_in(Recorder{}.svg(), "scale(600 600)") == 1);
  CHECK(times_in(Recorder{}.svg({.screen = npc::ScreenY::Up}), "scale(600 -600)") == 1);
}

TEST_CASE("Titles and labels stay text") {
  npc::World world;
  Recorder recorder;
  recorder.set_label(world.spawn({}).value(), "<b>Zo\xC3\xAB & \"{}\"</b>");
  recorder.set_label(npc::AgentId{}, "nobody");
  recorder.record(world);

  const std::string svg = recorder.svg({.title = "</title>\x01\xFF\xC0\xBC\xED\xA0\x80\xE2\x82"});
  CHECK(times_in(svg, ">&#60;b&#62;Zo\xC3\xAB &#38; &#34;{}&#34;&#60;/b&#62;</text>") == 1);
  CHECK(times_in(svg, "</title>") == 1);
  CHECK(times_in(svg, "&#xFFFD;") == 18);  // Nine bad bytes, in the title element and in the caption.
  CHECK(times_in(svg, "nobody") == 0);
}

TEST_CASE("A very long recording keeps only the newer part of its trails") {
  npc::World world;
  const npc::AgentId agent = world.spawn({}).value();
  Recorder recorder({.replay = false, .seconds_per_frame = 1});
  for (int i = 1; i <= 1'000'010; ++i) {
    world.teleport(agent, {i % 2 * 100, 0});
    recorder.record(world);
  }
  CHECK(static_cast<double>(times_in(trail_in(recorder.svg()), "M")) == Approx(500'000).margin(20));
}

TEST_CASE("A picture is written to a file, or the error says why not") {
  const npc::test::ScratchFile file("picture.svg");
  const Recorder recorder;
  REQUIRE(recorder.write_svg(file.path(), {.title = "A"}));
  CHECK(file.content() == recorder.svg({.title = "A"}));

  const npc::Result<void> written = recorder.write_svg("no/such/folder.svg");
  REQUIRE_FALSE(written);
  CHECK(written.error().code == npc::ErrorCode::BadFile);
  CHECK(written.error().message.starts_with("no/such/folder.svg: cannot write the file: "));
}
