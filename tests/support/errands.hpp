// A crowd in which everybody goes to one random place after another.
#pragma once

#include <npc/npc.hpp>

namespace npc::test {

class Errands {
 public:
  /// The places are those that can be walked to from `heart`.
  Errands(const Map& map, Point heart, int agents, AgentDef body, int steps_per_second, std::uint64_t seed = 0)
      : world(World::create({.map = map, .steps_per_second = steps_per_second}).value()),
        heart_(heart),
        draws_(seed << 32U) {
    for (int i = 0; i < agents; ++i) {
      body.position = heart;
      body.user_data = static_cast<std::uint64_t>(i);
      const AgentId id = world.spawn(body).value();
      // Unlike a spawn, a teleport lands clear of the others.
      world.teleport(id, anywhere());
      world.order(id, GoTo{anywhere()});
    }
    world.on<Arrived>([this](const Arrived& event) {
      ++trips;
      world.order(event.agent, GoTo{anywhere()});
    });
  }
  ~Errands() = default;
  Errands(const Errands&) = delete;
  Errands(Errands&&) = delete;
  Errands& operator=(const Errands&) = delete;
  Errands& operator=(Errands&&) = delete;

  World world;
  int trips = 0;

 private:
  Point anywhere() { return world.map().random_point({.from = heart_, .seed = ++draws_}).value(); }

  Point heart_;
  std::uint64_t draws_;
};

}  // namespace npc::test
