// Agents walk through gaps that fit them, and through no others.
#include "base/trig.hpp"
#include "support/catch.hpp"
#include "support/map_oracle.hpp"
#include "support/stage.hpp"

namespace npc::test {
namespace {

/// Walks one agent until it has arrived or given up, and returns where it was after each step.
std::vector<Xy> walk(Stage& stage, const ShapeMapDef& shapes, AgentId walker, Vec2 goal) {
  const MapOracle oracle(shapes);
  const float radius = stage.agent(walker).radius;
  std::vector<Xy> trail;
  stage.world.order(walker, GoTo{goal});
  REQUIRE(stage.run_until([&] {
    trail.emplace_back(stage.position(walker));
    REQUIRE(oracle.room(trail.back()) > radius - 0.01);
    return stage.state(walker) != WalkState::OnWay;
  }));
  return trail;
}

TEST_CASE("Each body takes the nearest gap that fits it, and one that fits none gets NoWay") {
  //  ..............goal...............
  //  ###  0.8 m  ###  1.4 m  ###  3 m  ###
  //  ..............start..............
  const ShapeMapDef shapes{
      .floors = {box({-5, -6}, {25, 6})},
      .walls = {box({-5, 0}, {2, 0.5}), box({2.8, 0}, {8, 0.5}), box({9.4, 0}, {15, 0.5}), box({18, 0}, {25, 0.5})}};
  Stage stage({.map = Map::from_shapes(shapes).value()});
  const auto [radius, gap_x] =
      GENERATE(std::pair(0.3F, 2.4), std::pair(0.6F, 8.7), std::pair(1.2F, 16.5), std::pair(1.6F, -1.0));
  const AgentId walker = stage.spawn({.position = {0, -3}, .radius = radius});
  const std::vector<Xy> trail = walk(stage, shapes, walker, {0, 3});
  const auto through = std::find_if(trail.begin(), trail.end(), [](Xy point) { return point.y > 0.25; });
  if (gap_x < 0) {
    CHECK(stage.count<NoWay>() == 1);
    CHECK(stage.distance(walker, {0, -1.6}) < 0.02);
  } else {
    CHECK(stage.count<Arrived>() == 1);
    REQUIRE(through != trail.end());
    CHECK(through->x == Approx(gap_x).margin(0.4));
  }
}

TEST_CASE("A body of radius 0.5 gets round the bends of a corridor one tile wide") {
  const std::string_view corridor = R"(
    #########
    #a...####
    ####.#.b#
    ####...##
    #########)";
  Stage stage(corridor, {}, GENERATE(Up::Z, Up::Y));
  const AgentId walker = stage.spawn({.position = stage.at('a'), .radius = 0.5F});
  stage.world.order(walker, GoTo{.target = stage.at('b'), .run = GENERATE(false, true)});
  REQUIRE(stage.run_until(walker, WalkState::Arrived, 15));
  CHECK(stage.distance(walker, stage.at('b')) < 0.01);
}

TEST_CASE("Nobody walks or sees between two tiles that touch at a corner") {
  Stage stage(R"(
    ..##
    .a##
    ##b.
    ##..)");
  const float radius = GENERATE(0.F, 0.01F, 0.35F);
  for (const auto& [here, there] : {std::pair('a', 'b'), std::pair('b', 'a')}) {
    CHECK_FALSE(stage.world.map().line_of_sight(stage.at(here), stage.at(there)).value());
    const AgentId walker = stage.spawn({.position = stage.at(here), .radius = radius});
    stage.world.order(walker, GoTo{stage.at(there)});
    REQUIRE(stage.run_until(walker, WalkState::NoWay, 10));
    CHECK(stage.distance(walker, stage.at(here)) < stage.distance(walker, stage.at(there)));
  }
  CHECK(stage.count<Arrived>() == 0);
}

TEST_CASE("A gap of exactly a body's width lets it through at any angle and anywhere, and 1 cm less does not") {
  const float radius = GENERATE(0.1F, 0.35F, 2.F, limits::radius);
  const Xy centre = GENERATE(Xy{0, 0}, Xy{9'900, -9'900});
  for (int degrees = -180; degrees < 180; degrees += 7) {
    CAPTURE(radius, centre.x, degrees);
    const base::Vec turn = base::direction_at(degrees * base::pi / 180);
    const auto at = [&](double x, double y) {
      return Vec2(centre + Xy{x * turn.x - y * turn.y, x * turn.y + y * turn.x} * double{radius});
    };
    // A corridor between two rooms, and two spikes that point at each other.
    const auto slab = [&](double x, double half_width) {
      return Polygon{at(-x, -half_width), at(x, -half_width), at(x, half_width), at(-x, half_width)};
    };
    const ShapeMapDef shapes{.floors = {slab(6, 3)},
                             .walls = {{at(-2, 1), at(1, 1), at(1, 4), at(-2, 4)},
                                       degrees % 2 == 0 ? Polygon{at(-1, -1), at(2, -1), at(2, -4), at(-1, -4)}
                                                        : Polygon{at(0, -1), at(1, -4), at(-1, -4)}}};
    Pathfinder pathfinder(Map::from_shapes(shapes).value());
    CHECK(pathfinder.find(at(-4, 1.5), at(4, -1.5), radius)->reaches_goal);
    if (radius < limits::radius) CHECK_FALSE(pathfinder.find(at(-4, 1.5), at(4, -1.5), radius + 0.005F)->reaches_goal);
    if (radius > 0.35F || degrees % 5 != 0) continue;
    Stage stage({.map = Map::from_shapes(shapes).value()});
    walk(stage, shapes, stage.spawn({.position = at(-4, 1.5), .radius = radius}), at(4, -1.5));
    CHECK(stage.count<Arrived>() == 1);
  }
}

}  // namespace
}  // namespace npc::test
