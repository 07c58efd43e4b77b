#include "base/float_mode.hpp"

#include "support/castle.hpp"
#include "support/catch.hpp"
#include "support/float_modes.hpp"

#include <bit>
#include <cstdlib>
#include <limits>

using namespace npc;
using test::OddFloatMode;

namespace {

/// Nothing here does arithmetic of its own, so any difference is the library's.
std::pair<std::vector<std::uint8_t>, std::vector<Vec3>> outcome_on(const SurfaceDef& surface, bool callbacks_meddle) {
  const Map map = Map::from_surface(surface).value();
  World world = World::create({.map = map, .tag = 1}).value();
  test::populate_castle(world);
  if (callbacks_meddle) {
    world.on_any([](const Event&) { OddFloatMode::set(); });
    world.on_step([](const World&) { OddFloatMode::set(); });
  }
  for (int frame = 0; frame < 300; ++frame) world.update(0.03);
  world.move_obstacle(world.obstacles()[0].id, {5.3F, 1.1F}, 0.7F).value();
  world.restore(world.save(), {.drop_working_state = true}).value();
  world.run_for(1);

  std::vector<Vec3> points = Pathfinder(map).find({1.1F, 0.7F, 0}, {13.3F, 0.9F, 3})->points;
  points.push_back(map.nearest_point({16.3F, 6.7F, 0}, 0.3F).value());
  points.push_back(map.random_point({.from = {1, 1}}).value());
  for (const Agent& agent : world.agents()) {
    points.insert(points.end(), {agent.position, agent.draw_position, agent.velocity});
    for (const Vec3 point : world.route(agent.id).value()) points.push_back(point);
    for (const Vec3 point : world.sight_cone(agent.id).value()) points.push_back(point);
  }
  debug_draw(world, {.line = [&](const Vec3& from, const Vec3& to, Colour) {
               points.insert(points.end(), {from, to});
               if (callbacks_meddle) OddFloatMode::set();
             }});
  return {world.save(), points};
}

}  // namespace

TEST_CASE("A game that rounds upwards and flushes denormals gets the same bits, and keeps its mode") {
  const SurfaceDef surface = test::castle_surface();
  const auto usual = outcome_on(surface, false);
  CHECK((outcome_on(surface, true) == usual));
  CHECK_FALSE(OddFloatMode::is_set());

  const OddFloatMode odd;
  CHECK((outcome_on(surface, false) == usual));
  CHECK(OddFloatMode::is_set());
}

TEST_CASE("The standard mode keeps denormals, and holds for the C library too") {
  const OddFloatMode odd;
  {
    const base::StandardFloatMode standard;
    const volatile float tiny = std::numeric_limits<float>::denorm_min();
    const volatile float twice = tiny + tiny;
    CHECK(std::bit_cast<std::uint32_t>(float{twice}) == 2);
    CHECK(std::strtod("0.3", nullptr) == 0.3);
    CHECK(std::fegetround() == FE_TONEAREST);
  }
  CHECK(std::fegetround() == FE_UPWARD);
}
