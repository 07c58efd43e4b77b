// Orders typed as text. Whatever is read must be an order that a world takes.
#include "fuzz/use_map.hpp"

#include <npc/io/scene.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

namespace {

constexpr std::string_view props = R"(
map.ascii = """
...#...
.......
...#..."""
places = { well = [1, 1], pen = [[4, 0], [7, 3]] }
routes = { beat = [[1, 2], [6, 1]], stroll = "right 3, left 3" }
routines = { chores = ["wait 0.1", "stroll", "say Done"] }
doors = [{ name = "gate", position = [3.5, 1.5], key = "key" }]
items = [{ name = "key", position = [0.5, 1.5] }]
zones = [{ name = "trap", tile = [2, 0] }]
agents = [
  { name = "Ann", position = [0.5, 0.5], inventory = { coin = 5 }, walk_speed = 20, acceleration = "instant" },
  { name = "Bo", position = [2, 2], order = "custom graze" },
]
)";

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace npc;
  static io::Scene scene = io::Scene::parse(props, "props.toml", {.on_error = [](const Error&) {}}).value();
  World& world = scene.world();
  static const std::vector<std::uint8_t> start = world.save();

  const Result<Order> order = scene.order({reinterpret_cast<const char*>(data), size});
  if (!order) {
    fuzz::require(order.error().message.find(": error: ") != std::string::npos, "a refusal has a cause");
    return 0;
  }
  // Only the world knows which behaviours the game has defined.
  const Result<void> given = world.order(scene.agent("Ann").value(), *order);
  if (!given)
    fuzz::require(given.error().message.find("define_behaviour") != std::string::npos, given.error().message.c_str());
  world.run_for(0.5);
  for (const Agent& agent : world.agents()) fuzz::require(fuzz::is_finite(agent.position), "positions are finite");
  world.restore(start).value();
  return 0;
}
