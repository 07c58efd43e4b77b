// What a step costs in a busy town. A building of 8 x 8 m stands on each block, and everybody walks to random points.
#include <npc/npc.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <numeric>
#include <vector>

namespace {

constexpr int block_size = 16;        // metres
constexpr int agents_per_block = 40;  // one to about 5 square metres of street
constexpr float longest_trip = 30;    // metres
constexpr int measured_seconds = 10;  // after as many to spread out in

npc::Map town_for(long agents) {
  int blocks = 2;  // along a side
  while (long{blocks} * blocks * agents_per_block < agents) ++blocks;
  const int side = blocks * block_size;
  npc::ShapeMapDef def{.floors = {npc::box({0, 0}, {side, side})}};
  for (int x = 0; x < side; x += block_size) {
    for (int y = 0; y < side; y += block_size) def.walls.push_back(npc::box({x + 4, y + 4}, {x + 12, y + 12}));
  }
  return npc::Map::from_shapes(def).value();
}

}  // namespace

int main(int argc, char** argv) {
  const long agents = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 10'000;
  if (argc > 2 || agents <= 0 || agents > 100'000) {
    std::fputs("usage: benchmark-crowd_town [AGENTS=10000, at most 100000]\n", stderr);
    return 2;
  }
  const npc::Map map = town_for(agents);
  npc::World world = npc::World::create({.map = map}).value();
  std::uint64_t draws = 0;
  const auto near_to = [&](npc::Point from, float within) {
    return map.random_point({.from = from, .within = within, .seed = ++draws}).value();
  };
  std::vector<std::pair<npc::AgentId, npc::Vec3>> orders;
  for (long i = 0; i < agents; ++i) {
    const npc::Vec3 start = near_to({1, 1}, -1);
    orders.emplace_back(world.spawn({.position = start, .user_data = orders.size()}).value(),
                        near_to(start, longest_trip));
  }

  // Timed: giving the new orders, the step, and reading every position.
  std::vector<npc::Vec3> positions(orders.size());
  std::vector<double> milliseconds;
  std::size_t trips = 0;
  const int steps = measured_seconds * world.steps_per_second();
  for (int step = -steps; step < steps; ++step) {
    const std::clock_t start = std::clock();
    for (const auto& order : orders) world.order(order.first, npc::GoTo{order.second});
    world.step();
    for (const npc::Agent& agent : world.agents()) positions[agent.user_data] = agent.position;
    if (step >= 0) milliseconds.push_back(1000 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);

    orders.clear();
    for (const npc::Event& event : world.events()) {
      if (const auto* arrived = std::get_if<npc::Arrived>(&event))
        orders.emplace_back(arrived->agent, near_to(positions[arrived->user_data], longest_trip));
    }
    if (step >= 0) trips += orders.size();
  }
  std::sort(milliseconds.begin(), milliseconds.end());
  const double mean = std::accumulate(milliseconds.begin(), milliseconds.end(), 0.0) / steps;
  fmt::print("{} agents: {:.0f} ns an agent and step; median step {:.2f} ms, 99th percentile {:.2f} ms; {} trips\n",
             agents, 1e6 * mean / static_cast<double>(agents), milliseconds[milliseconds.size() / 2],
             milliseconds[milliseconds.size() * 99 / 100], trips);
}
