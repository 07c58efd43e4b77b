// The player that those of the bindings are compared with: play SCENE SAVE [OTHER_SAVE...]
#include <npc/io/order_text.hpp>
#include <npc/io/scene.hpp>
#include <npc/npc.hpp>

#include <fstream>
#include <iostream>

namespace {

npc::io::Scene load(const std::string& path) { return npc::io::Scene::load(path, {.tag = 7}).value(); }

void play(npc::World& world) {
  int arrivals = 0;
  for (int frame = 0; frame < 600; ++frame) {
    world.update(1.0 / 60).value();
    for (const npc::Event& event : world.events()) arrivals += std::holds_alternative<npc::Arrived>(event) ? 1 : 0;
  }
  std::cout << "state " << std::hex << world.state_hash() << std::dec << " after " << arrivals << " arrivals\n";
}

}  // namespace

int main(int count, char** values) {
  const std::vector<std::string> arguments(values, values + count);
  if (count < 3) return 2;
  npc::io::Scene scene = load(arguments[1]);
  npc::World& world = scene.world();
  const npc::AgentId thief = scene.agent("Zoë").value();
  const npc::AgentId dog =
      world.spawn({.position = {5.5, 1.5}, .radius = 0.25F, .tags = {"dog"}, .name = "Rex"}).value();
  npc::io::order_text(world, thief, "take purse, go to Café, say Voilà").value();
  world.order(dog, npc::Routine{{npc::GoTo{{5.5, 5.5}}, npc::Follow{.target = thief, .distance = 1.5F, .run = true}}})
      .value();
  world.set_fact("raining", true).value();
  play(world);
  const std::vector<std::uint8_t> saved = world.save();
  std::ofstream(arguments[2], std::ios::binary) << std::string(saved.begin(), saved.end());

  for (const std::string& path : std::span(arguments).subspan(3)) {
    std::ifstream file(path, std::ios::binary);
    npc::io::Scene other = load(arguments[1]);
    other.restore(std::vector<std::uint8_t>(std::istreambuf_iterator<char>(file), {})).value();
    play(other.world());
  }
}
