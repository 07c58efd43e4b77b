// A quick slice of what benchmark-crowd_scenes plays.
#include "support/catch.hpp"
#include "support/random_crowds.hpp"

using namespace npc;

namespace {

void check_all_arrive(const test::CrowdScene& scene) {
  const test::CrowdOutcome outcome = test::CrowdPlayer(scene).play();
  CHECK(outcome.missing == 0);
  CHECK(outcome.repeated == 0);
  CHECK(outcome.at_rest);
  CHECK(outcome.overlap < test::rounding_overlap);
  CHECK(outcome.wall_depth < 0.01F);
  CHECK(outcome.speed_ratio < test::rounding_speed_ratio);
}

}  // namespace

TEST_CASE("In generated scenes everybody arrives once, touches nothing and comes to rest") {
  const int seed = GENERATE(range(0, 16));
  CAPTURE(seed);
  check_all_arrive(test::RandomCrowd(static_cast<std::uint64_t>(seed)).make());
}

TEST_CASE("Generated scenes end as well at other step rates") {
  const int rate = GENERATE(10, 20, 30, 120);
  const int seed = GENERATE(range(16, 20));
  CAPTURE(rate, seed);
  test::CrowdScene scene = test::RandomCrowd(static_cast<std::uint64_t>(seed)).make();
  scene.steps_per_second = rate;
  check_all_arrive(scene);
}
