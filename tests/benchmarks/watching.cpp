// What it costs to keep watch: 1,000 patrolling guards who look out for 50 thieves, against the same guards blind.
#include <npc/npc.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

namespace {

constexpr int blocks = 10;  // along a side
constexpr int block_size = 16;

npc::Map town() {
  npc::ShapeMapDef def{.floors = {npc::box({0, 0}, {blocks * block_size, blocks * block_size})}};
  for (int x = 0; x < blocks * block_size; x += block_size) {
    for (int y = 0; y < blocks * block_size; y += block_size)
      def.walls.push_back(npc::box({x + 4, y + 4}, {x + 12, y + 12}));
  }
  return npc::Map::from_shapes(def).value();
}

struct Run {
  double seconds = 0;
  int sightings = 0;
};

Run run(const npc::Map& map, bool watching) {
  npc::World world = npc::World::create({.map = map}).value();
  std::uint64_t seed = 0;
  const auto near_to = [&](npc::Point from, float within) {
    return map.random_point({.from = from, .within = within, .seed = ++seed}).value();
  };
  for (int i = 0; i < 1000; ++i) {
    npc::AgentDef guard{.position = near_to({1, 1}, -1)};
    if (watching) guard.senses.watches = {"thief"};
    const npc::Patrol round{{near_to(guard.position, 20), near_to(guard.position, 20), near_to(guard.position, 20)}};
    world.order(world.spawn(guard).value(), round);
  }
  for (int i = 0; i < 50; ++i)
    world.order(world.spawn({.position = near_to({1, 1}, -1), .tags = {"thief"}}).value(), npc::Wander{20});

  Run result;
  world.on<npc::Seen>([&](const npc::Seen&) { ++result.sightings; });
  world.run_for(5);
  const std::clock_t start = std::clock();
  world.run_for(20);
  result.seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  return result;
}

}  // namespace

int main() {
  const npc::Map map = town();
  Run plain{1e9};
  Run watching{1e9};
  for (int round = 0; round < 3; ++round) {
    const auto quicker = [](const Run& a, const Run& b) { return a.seconds < b.seconds; };
    plain = std::min(plain, run(map, false), quicker);
    watching = std::min(watching, run(map, true), quicker);
  }
  fmt::print("plain {:.3f} s, watching {:.3f} s with {} sightings: {:.2f} times the cost\n", plain.seconds,
             watching.seconds, watching.sightings, watching.seconds / plain.seconds);
}
