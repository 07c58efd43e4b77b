#include "support/float_modes.hpp"
#include "support/scene_text.hpp"

#include <npc/io/event_json.hpp>
#include <npc/io/recorder.hpp>

using namespace npc;
using namespace npc::test;

namespace {

// Few of its numbers are exact as floats or doubles.
constexpr std::string_view inexact_scene = R"(
[map]
ascii = '''
......
.W..P.
.....P
'''
tile_size = 0.7
marks = { W = "well", P = "pen" }

[[agents]]
name = "Ann"
position = "well"
walk_speed = 1.3
radius = 0.21
order = "right 2.3, wait 0.1, go to pen"

[[agents]]
count = 2
radius = 0.11
area = "pen"
order = "wander pen"

[[zones]]
name = "puddle"
area = [[1.3, 0.1], [1.9, 0.1], [1.7, 1.9]]
)";

/// All that npc::io makes of the scene. With `callbacks_meddle`, the game's functions change the mode.
std::vector<std::string> all_made_of_scene(bool callbacks_meddle) {
  const auto meddling = [&](std::string_view answer) {
    return [=](const auto& /*asked*/) {
      if (callbacks_meddle) OddFloatMode::set();
      return std::string(answer);
    };
  };
  const io::SceneOptions options{.read_file = meddling(inexact_scene), .tag = 1};
  io::Scene scene = io::Scene::load("inexact.toml", options).value();
  World& world = scene.world();
  std::vector<std::string> made{std::to_string(world.state_hash()), to_string(scene.place("pen").value())};
  for (const io::Problem& problem : io::check_scene("inexact.toml", options)) made.push_back(problem.message);

  io::Recorder recorder;
  recorder.attach(world);
  world.run_for(2).value();
  for (const Event& event : world.events()) made.push_back(io::to_json(event, meddling("somebody")));
  made.insert(made.end(), {recorder.svg(), recorder.html(), io::debug_svg(world)});

  world.order(scene.agent("Ann").value(), scene.order("left 1.3, wait 0.7").value()).value();
  scene.reload_orders(std::string(inexact_scene) + "[[agents]]\nposition = [0.3, 0.3]", "inexact.toml").value();
  scene.restore(world.save()).value();
  made.push_back(std::to_string(world.state_hash()));

  const io::MapOptions map_options{.tile_size = 0.3F, .read_file = meddling("width 3\nheight 1\nmap\n..@")};
  const std::vector<std::uint8_t> map = io::load_map("row.map", map_options)->map.save();
  made.emplace_back(map.begin(), map.end());
  return made;
}

}  // namespace

TEST_CASE(
    "Scenes, maps, events and pictures come out the same in any floating-point mode, and the game keeps its own") {
  const std::vector<std::string> usual = all_made_of_scene(false);
  CHECK((all_made_of_scene(true) == usual));
  CHECK_FALSE(OddFloatMode::is_set());

  const OddFloatMode odd;
  CHECK((all_made_of_scene(false) == usual));
  CHECK(OddFloatMode::is_set());
}
