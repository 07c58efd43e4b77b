// A million four-direction wanderers on an open plane, with avoidance off, beside the least that a game could write.
#include "base/random.hpp"
#include "clocks.hpp"

#include <npc/npc.hpp>

#include <benchmark/benchmark.h>

#include <array>
#include <vector>

namespace npc::test {
namespace {

constexpr int in_a_row = 1'000;
constexpr int steps_per_second = 60;
constexpr int measured_seconds = 5;

class BareLoop {
 public:
  BareLoop() : sprites_(std::size_t{in_a_row} * in_a_row) {}

  void step() {
    constexpr float seconds = 1.0F / steps_per_second;
    constexpr float stride = 1.4F * seconds;
    static constexpr std::array<float, 4> along_x{stride, 0, -stride, 0};
    static constexpr std::array<float, 4> along_y{0, stride, 0, -stride};
    for (Sprite& sprite : sprites_) {
      sprite.timer -= seconds;
      if (sprite.timer <= 0) {
        sprite.timer = static_cast<float>(random_.between(0, 5));
        sprite.direction = random_.below(4);
      }
      sprite.x += along_x[sprite.direction];
      sprite.y += along_y[sprite.direction];
    }
    benchmark::DoNotOptimize(sprites_.data());
    benchmark::ClobberMemory();
  }

 private:
  struct Sprite {
    float x = 0;
    float y = 0;
    float timer = 0;
    std::uint32_t direction = 0;
  };

  std::vector<Sprite> sprites_;
  base::Random random_ = base::Random::stream(1, 0);
};

/// Like the bare loop's, they start and turn at once, and have no bounds to speak of.
void wanderers(benchmark::State& state) {
  World world = World::create({.avoidance = false}).value();
  for (int i = 0; i < in_a_row * in_a_row; ++i) {
    const AgentId id =
        world.spawn({.position = {i % in_a_row, i / in_a_row}, .acceleration = instant, .turn_rate = instant}).value();
    world.order(id, Wander{.radius = 1'000, .style = WanderStyle::FourDirections}).value();
  }
  BareLoop bare;
  const auto run_bare = [&] {
    for (int step = 0; step < steps_per_second; ++step) bare.step();
  };
  // By then each has turned at least once.
  for (int second = 0; second < measured_seconds; ++second) run_bare();
  world.run_for(measured_seconds);

  double ours = 0;
  double theirs = 0;
  while (state.KeepRunning()) {
    ours += timed([&] {
      for (int step = 0; step < steps_per_second; ++step) world.update(1.0 / steps_per_second);
    });
    theirs += timed(run_bare);
  }
  constexpr double to_ns = 1e9 / in_a_row / in_a_row / steps_per_second / measured_seconds;
  state.counters = {{"ns", ours * to_ns}, {"ns_bare", theirs * to_ns}, {"ratio", ours / theirs}};
}
BENCHMARK(wanderers)->Iterations(measured_seconds)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace npc::test
