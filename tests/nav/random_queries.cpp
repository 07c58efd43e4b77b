// What a Map answers on random maps, against the oracle.
#include "base/vec.hpp"
#include "support/catch.hpp"
#include "support/random_maps.hpp"

namespace npc::test {
namespace {

TEST_CASE("The floor is the floors less the walls") {
  for_random_maps(200, [](RandomMap& made) {
    double rim_length = 0;
    for (const MapOracle::Line& line : made.as_drawn.rim()) rim_length += glm::distance(line.from, line.to);
    // Rounding a crossing moves a wall by under a millimetre.
    CHECK(made.map.walkable_area() == Approx(made.as_drawn.area()).margin(rim_length * 0.0005));
    for (int query = 0; query < 40; ++query) {
      const Vec2 point = made.awkward_point(0.01);
      const double room = made.as_drawn.room(point);
      CAPTURE(point.x, point.y, room);
      if (std::abs(room) > 0.003) CHECK((Vec2(made.map.nearest_point(point).value()) == point) == (room > 0));
    }
  });
}

TEST_CASE("A sight line is clear exactly when it crosses nothing solid, and is the same both ways") {
  for_random_maps(200, [](RandomMap& made) {
    for (int query = 0; query < 100; ++query) {
      const Vec2 from = made.awkward_point(made.unit);
      const Vec2 to = made.awkward_point(made.unit);
      CAPTURE(from.x, from.y, to.x, to.y);
      const bool clear = made.map.line_of_sight(from, to).value();
      CHECK(clear == made.map.line_of_sight(to, from).value());
      if (made.oracle.sight_margin(from, to) > 0.003) CHECK(clear == made.oracle.sees(from, to));
    }
  });
}

TEST_CASE("Sight between the corners and sides of tiles may graze walls on one side, but not pass between them") {
  for_random_maps(400, [](RandomMap& made) {
    if (!made.is_tiled || made.unit != std::floor(made.unit)) return;
    const auto half_tiles = [&](Xy point) { return glm::round(point / made.unit * 2.0) * made.unit / 2.0; };
    for (int query = 0; query < 300; ++query) {
      const Xy from = half_tiles(made.any_point());
      const Xy to = half_tiles(from + Xy(made.random.between(-3, 3), made.random.between(-3, 3)) * made.unit);
      if (from == to) continue;
      CAPTURE(from.x, from.y, to.x, to.y);
      const Xy onward = glm::normalize(to - from) * 1e-3;
      const Xy aside = Xy(-onward.y, onward.x) * 1e-2;
      const auto sees = [&](Xy shift) { return made.oracle.sees(from + onward + shift, to - onward + shift); };
      CHECK(made.map.line_of_sight(from, to).value() == (sees(aside) || sees(-aside)));
    }
  });
}

TEST_CASE("The nearest point has room for the body, and no point of a fine grid that has is nearer") {
  for_random_maps(48, [](RandomMap& made) {
    const MapOracle::Survey survey = made.oracle.survey(120);
    for (int query = 0; query < 40; ++query) {
      const float radius = query % 6 == 0 ? 0 : made.any_radius();
      const Vec2 point = made.awkward_point(radius);
      CAPTURE(radius, point.x, point.y);
      double nearest = base::infinity;
      for (std::size_t i = 0; i < survey.points.size(); ++i) {
        if (survey.room[i] > radius + 0.005) nearest = std::min(nearest, glm::distance(survey.points[i], Xy(point)));
      }
      const Result<Vec3> found = made.map.nearest_point(point, radius);
      if (!found) {
        CHECK(nearest == base::infinity);
        continue;
      }
      CHECK(made.oracle.room(Xy(*found)) > radius - 0.01);
      CHECK(glm::distance(Xy(*found), Xy(point)) < nearest + 0.01);
    }
  });
}

TEST_CASE("A random point is in range, has room for the body, and can be walked to") {
  for_random_maps(120, [](RandomMap& made) {
    Pathfinder pathfinder(made.map);
    for (std::uint64_t query = 0; query < 20; ++query) {
      const float radius = made.any_radius();
      const Result<Vec3> from = made.map.nearest_point(made.awkward_point(radius), radius);
      if (!from) continue;
      const auto within = static_cast<float>(query % 3 == 0 ? -1 : made.random.between(0, 8) * made.unit);
      CAPTURE(radius, from->x, from->y, within, query);
      const Vec3 point = made.map.random_point({*from, within, radius, query}).value();
      if (within >= 0) CHECK(glm::distance(point, *from) < within + 0.01);
      CHECK(made.oracle.room(Xy(point)) > radius - 0.01);
      const Path path = pathfinder.find(*from, point, radius).value();
      CHECK(path.reaches_goal);
      CHECK(glm::distance(path.points.back(), point) < 0.01);
    }
  });
}

}  // namespace
}  // namespace npc::test
