// The benchmark that those of the bindings repeat: crowd SIDE
// A square of wanderers is stepped, and each frame all their positions and the events are read. It prints the
// milliseconds of a frame, and a checksum of what it read.
#include <npc/npc.hpp>

#include <chrono>
#include <cstdio>

int main(int count, char** arguments) {
  if (count != 2) return 2;
  const long side = std::strtol(arguments[1], nullptr, 10);
  npc::World world = npc::World::create({.seed = 1, .tag = 7}).value();
  for (long i = 0; i < side * side; ++i) {
    const npc::AgentId id = world.spawn({.position = {3 * (i % side), 3 * (i / side)}}).value();
    world.order(id, npc::Wander{.radius = 15, .shortest_pause = 0, .longest_pause = 0}).value();
  }
  world.run_for(2).value();

  constexpr int frames = 600;
  double sum = 0;
  int arrivals = 0;
  const auto start = std::chrono::steady_clock::now();
  for (int frame = 0; frame < frames; ++frame) {
    world.update(1.0 / 60).value();
    for (const npc::Agent& agent : world.agents()) sum += agent.position.x;
    for (const npc::Event& event : world.events()) arrivals += std::holds_alternative<npc::Arrived>(event) ? 1 : 0;
  }
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  std::printf("%.4f %.0f/%d\n", taken.count() / frames, sum, arrivals);
}
