#include "support/catch.hpp"
#include "support/levels.hpp"
#include "support/stage.hpp"

using namespace npc;
using test::Stage;

namespace {

/// A ramp 6 m wide that rises 6 m between x = 2 and 14, in square facets of one size, with a landing at each end.
Map steep_ramp(int squares_across) {
  SurfaceDef def;
  test::add_slab(def, {0, 0}, {2, 6}, 0, 0);
  const float side = 6.0F / static_cast<float>(squares_across);
  for (int column = 0; column < 2 * squares_across; ++column) {
    for (int row = 0; row < squares_across; ++row) {
      const Vec2 low = Vec2(column, row) * side;
      test::add_slab(def, low + Vec2(2, 0), low + Vec2(2 + side, side), low.x / 2, (low.x + side) / 2);
    }
  }
  test::add_slab(def, {14, 0}, {16, 6}, 6, 6);
  return Map::from_surface(def).value();
}

/// Whether a body of no size can walk straight across the ramp there.
bool is_open_across(World& world, float x) {
  const Result<Path> path = world.find_path({x, 0.5}, {x, 5.5}, 0);
  return path && path->length < 5.001F && path->length > 4.999F;
}

}  // namespace

TEST_CASE("An obstacle blocks a ramp only within its own heights") {
  const int squares = GENERATE(1, 8);
  const float angle = GENERATE(0.0F, 0.01F);
  // It blocks from 1.5 m below its position to 1 m above.
  const auto [base, from_x, to_x] = GENERATE(table<float, float, float>({{0, 0, 4}, {3.1F, 5.2F, 10.2F}, {6, 11, 16}}));
  CAPTURE(squares, angle, base);
  World world = World::create({.map = steep_ramp(squares)}).value();
  const ObstacleId fence =
      world.add_obstacle({.position = {8, 3, base}, .outline = box({-7.5, -0.3}, {7.5, 0.3}), .angle = angle}).value();
  for (int i = 0; i < 58; ++i) {
    const float x = 0.875F + 0.25F * static_cast<float>(i);
    CAPTURE(x);
    CHECK(is_open_across(world, x) == (x < from_x || x > to_x));
  }
  // No sliver is left where two facets meet.
  if (base == 0) {
    const Path up_the_ramp = world.find_path({5, 3}, {15, 3}, 0.5F).value();
    for (const Vec3 point : up_the_ramp.points) CHECK(point.y == Approx(3).margin(0.001));
    CHECK(up_the_ramp.points.back().x == 15);
  }
  world.remove(fence);
  CHECK(is_open_across(world, 3));
}

TEST_CASE("A walker plans again for an obstacle of which only one end is at the height of its way") {
  Stage stage({.map = steep_ramp(1)});
  const AgentId walker = stage.spawn_at({15, 3});
  stage.world.order(walker, GoTo{{0.5, 3}});
  stage.run(0.5);
  stage.world.add_obstacle({.position = {8, 3, 0}, .outline = box({-6, -1}, {6, 1})}).value();
  stage.step();
  CHECK(stage.plans(walker) == 2);
  stage.run(4);
  CHECK(stage.position(walker).x < 10);
  CHECK(stage.run_until(walker, WalkState::Arrived, 10));
}
