// Paths on random maps, against the oracle.
#include "support/catch.hpp"
#include "support/random_maps.hpp"

#include <algorithm>

namespace npc::test {
namespace {

double least_room(const MapOracle& oracle, const Path& path) {
  double least = limits::coordinate;
  for (std::size_t i = 1; i < path.points.size(); ++i) {
    least = std::min(least, oracle.room(Xy(path.points[i - 1]), Xy(path.points[i])));
  }
  return least;
}

TEST_CASE("A point's path is as short as the visibility graph's, and exists when that does") {
  for_random_maps(120, [](RandomMap& made) {
    Pathfinder pathfinder(made.map);
    for (int query = 0; query < 8; ++query) {
      const Vec2 from = made.any_point();
      const Vec2 to = made.any_point();
      if (made.oracle.room(from) < 0.01 || made.oracle.room(to) < 0.01) continue;
      CAPTURE(from.x, from.y, to.x, to.y);
      const Path path = pathfinder.find(from, to, 0).value();
      const double shortest = made.oracle.shortest_way(from, to);
      CHECK(path.reaches_goal == std::isfinite(shortest));
      if (path.reaches_goal) CHECK(path.length == Approx(shortest).margin(0.01));
    }
  });
}

TEST_CASE("No path is over 1 cm into a wall, at any radius and from any start") {
  for_random_maps(240, [](RandomMap& made) {
    Pathfinder pathfinder(made.map);
    for (int query = 0; query < 30; ++query) {
      const float radius = query % 6 == 0 ? 0 : made.any_radius();
      const Vec2 from = made.awkward_point(radius);
      const Vec2 to = made.awkward_point(radius);
      CAPTURE(radius, from.x, from.y, to.x, to.y);
      const Result<Path> path = pathfinder.find(from, to, radius);
      if (!path) {
        CHECK(made.oracle.room(from) < radius);
        continue;
      }
      CHECK(least_room(made.oracle, *path) > radius - 0.01);
      // What the map says can be reached, the search must find a way to.
      const Path back = pathfinder.find(path->points.back(), path->points.front(), radius).value();
      CHECK(back.reaches_goal);
      CHECK(least_room(made.oracle, back) > radius - 0.01);
    }
  });
}

TEST_CASE("A body gets at least as near to its goal as a flood of the floor does") {
  for_random_maps(64, [](RandomMap& made) {
    const MapOracle::Survey survey = made.oracle.survey(120);
    Pathfinder pathfinder(made.map);
    for (int query = 0; query < 30; ++query) {
      const float radius = query % 6 == 0 ? 0 : made.any_radius();
      const Vec2 from = made.awkward_point(radius);
      const Vec2 to = made.awkward_point(radius);
      CAPTURE(radius, from.x, from.y, to.x, to.y);
      const Result<Path> path = pathfinder.find(from, to, radius);
      if (!path) continue;
      const Xy start(path->points.front());
      double nearest = glm::distance(start, Xy(to));
      for (const Xy point : made.oracle.surely_reached(survey, start, radius)) {
        nearest = std::min(nearest, glm::distance(point, Xy(to)));
      }
      const double short_by = glm::distance(Xy(path->points.back()), Xy(to));
      CHECK(short_by < nearest + 0.01);
      if (path->reaches_goal) CHECK(short_by < radius + 1.01);
      if (short_by == 0) CHECK(path->reaches_goal);
    }
  });
}

}  // namespace
}  // namespace npc::test
