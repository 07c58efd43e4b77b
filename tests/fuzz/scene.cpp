// Scene files: loading, checking, running and reloading.
//
// What follows the first ` is the content of every file that the scene refers to.
#include "fuzz/use_map.hpp"

#include <npc/io/scene.hpp>

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace npc;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const std::size_t end = std::min(input.find('`'), size);
  const io::SceneOptions options{.read_file = [&](const std::string& path) -> Result<std::string> {
    return std::string(path == "s.toml" ? input.substr(0, end) : input.substr(std::min(end + 1, size)));
  }};

  Result<io::Scene> scene = io::Scene::load("s.toml", options);
  if (!scene) {
    fuzz::require(scene.error().message.find(": error: ") != std::string::npos, "a refusal has a cause");
    return 0;
  }
  // Larger crowds are slow, and reach no more of the reader.
  constexpr std::size_t most_agents_run = 50;
  World& world = scene->world();
  if (world.agents().size() > most_agents_run) return 0;
  fuzz::require(
      std::ranges::count(io::check_scene("s.toml", options), io::Severity::Error, &io::Problem::severity) == 0,
      "the check passes what loads");

  for (int step = 0; step < 5; ++step) world.step().value();
  for (const Agent& agent : world.agents()) fuzz::require(fuzz::is_finite(agent.position), "positions are finite");
  const std::vector<std::uint8_t> before = world.save();
  fuzz::require(static_cast<bool>(scene->reload_orders("s.toml")), "what loads, reloads");
  fuzz::require(world.save() == before, "reloading the same file changes nothing");
  return 0;
}
