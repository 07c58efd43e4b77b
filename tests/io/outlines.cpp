#include "io/replay/ground_plan.hpp"
#include "support/catch.hpp"
#include "support/levels.hpp"

#include <random>

namespace {

/// Holes wind the other way, so they count against it.
double area_inside(const std::vector<npc::Polygon>& outlines) {
  double twice = 0;
  for (const npc::Polygon& outline : outlines) {
    npc::Vec2 from = outline.back();
    for (const npc::Vec2 to : outline) {
      twice += from.x * to.y - to.x * from.y;
      from = to;
    }
  }
  return twice / 2;
}

}  // namespace

TEST_CASE("A room with a pillar is drawn as two outlines") {
  const npc::Map map = npc::Map::from_ascii("...\n.#.\n...").value();
  const std::vector<npc::Polygon> outlines = npc::io::outlines_of(map.triangles(), map.up(), false);
  CHECK(outlines.size() == 2);
  CHECK(area_inside(outlines) == Approx(8));
}

TEST_CASE("The outlines of a random map enclose exactly its floor and its low walls") {
  const npc::Up up = GENERATE(npc::Up::Z, npc::Up::Y);
  std::mt19937 random(5);
  npc::TileMapDef def{.width = 90, .height = 40, .up = up};
  while (def.blocked.size() < 3600) def.blocked.push_back(static_cast<std::uint8_t>(random() % 3));
  const std::vector<npc::MapTriangle> triangles = npc::Map::from_tiles(def).value().triangles();

  CHECK(area_inside(npc::io::outlines_of(triangles, up, false)) == Approx(std::ranges::count(def.blocked, 0)));
  CHECK(area_inside(npc::io::outlines_of(triangles, up, true)) == Approx(std::ranges::count(def.blocked, 2)));
}

TEST_CASE("The bands of a map hold all its floor, each part at its height") {
  const npc::Map stair = npc::Map::from_surface(npc::test::spiral_stair({0, 0}, 1)).value();
  double area = 0;
  for (const npc::io::HeightBand& band : npc::io::plan_of(stair).bands) area += area_inside(band.floor);
  CHECK(area == Approx(stair.walkable_area()).epsilon(0.001));

  // The ramp is 3 m wide, and rises by a band in each half metre.
  const npc::io::GroundPlan yard = npc::io::plan_of(npc::Map::from_surface(npc::test::yard_with_ramp()).value());
  REQUIRE(yard.bands.size() == 13);
  for (std::size_t i = 1; i < 12; ++i) {
    CHECK(area_inside(yard.bands[i].floor) == Approx(1.5).epsilon(0.01));
    CHECK(yard.bands[i].shade.red > yard.bands[i - 1].shade.red);
  }
  CHECK(is_covered(yard, {20, 5}, 0));
  CHECK_FALSE(is_covered(yard, {20, 5}, 3));
  CHECK_FALSE(is_covered(yard, {20, 2}, 0));
  CHECK_FALSE(is_covered(yard, {11.1, 5}, 1.55F));
}
