// What becomes floor, and what does not.
#include "support/catch.hpp"
#include "support/level_parts.hpp"

#include <npc/npc.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <numbers>
#include <random>

using namespace npc;
using test::yard;

namespace {

constexpr float degree = std::numbers::pi_v<float> / 180;

bool has_way(const Map& map, Vec3 from, Vec3 to, float radius = 0.35F) {
  const Path path = Pathfinder(map).find(from, to, radius).value();
  return path.reaches_goal && test::ground_gap(path.points.back(), to) < 0.01F &&
         std::abs(path.points.back().y - to.y) < 0.1F;
}

/// A wall along z, with a gap whose middle is at z = 0.
bake::Level yard_with_gap(float width) {
  bake::Level level = yard(4);
  level.boxes.push_back({{-0.1F, 0, -4}, {0.1F, 3, -width / 2}});
  level.boxes.push_back({{-0.1F, 0, width / 2}, {0.1F, 3, 4}});
  return level;
}

}  // namespace

TEST_CASE("A slab bakes to its top, less one voxel at the drop") {
  const Map map = bake::to_map(yard(10)).value();
  CHECK(map.up() == Up::Y);
  CHECK(map.walkable_area() == Approx(19.8 * 19.8).epsilon(0.001));
  for (const MapTriangle& piece : map.triangles()) REQUIRE(piece.a.y == Approx(0).margin(0.001));
  CHECK(Pathfinder(map).find({-9, 0, -9}, {9, 0, 9})->length == Approx(18 * std::numbers::sqrt2).epsilon(0.001));
}

TEST_CASE("One bake serves every body size") {
  const Map map = bake::to_map(yard_with_gap(1)).value();
  CHECK(has_way(map, {-2, 0, 2}, {2, 0, 2}, 0));
  CHECK(has_way(map, {-2, 0, 2}, {2, 0, 2}, 0.49F));
  CHECK_FALSE(has_way(map, {-2, 0, 2}, {2, 0, 2}, 0.51F));
}

TEST_CASE("No floor is left inside a box, however it is turned") {
  const Vec3 rotation = GENERATE(Vec3(0, 0, 0), Vec3(0, 0.6F, 0), Vec3(0.1F, 2, 0.1F));
  bake::Level level{.boxes = {{{-2, -1, -2}, {2, 5, 2}, rotation}}, .up = Up::Y};
  test::add_ramp(level, {-6, 0, -6}, {6, 0, 6});
  const Map map = bake::to_map(level).value();
  double on_the_ground = 0;
  for (const auto& piece : map.triangles()) {
    const Vec3 a = piece.b - piece.a;
    const Vec3 b = piece.c - piece.a;
    if (piece.a.y < 1) on_the_ground += std::abs(a.x * b.z - a.z * b.x) / 2;
  }
  CHECK(on_the_ground < 11.801 * 11.801 - 16);  // corners are rounded to a millimetre
  CHECK(on_the_ground > 11.8 * 11.8 - 24);
}

TEST_CASE("A box turns about its middle, from z towards x") {
  bake::Level level = yard(6);
  level.boxes.push_back({{-0.2F, 0, -4}, {0.2F, 3, 4}, {0, 45 * degree, 0}});
  const Map map = bake::to_map(level).value();
  CHECK_FALSE(map.line_of_sight({1, 0, 2}, {3, 0, 2}).value());
  CHECK(map.line_of_sight({-1, 0, 2}, {-3, 0, 2}).value());
}

TEST_CASE("A step is climbed up to step_height") {
  const auto climbs = [](float rise, float step_height) {
    bake::Level level = yard(4);
    level.boxes.push_back({{0, 0, -4}, {4, rise, 4}});
    return has_way(bake::to_map(level, {.step_height = step_height}).value(), {-2, 0, 0}, {2, rise, 0});
  };
  CHECK(climbs(0.4F, 0.4F));
  CHECK_FALSE(climbs(0.5F, 0.4F));
  CHECK(climbs(0.9F, 0.9F));
  CHECK_FALSE(climbs(0.25F, 0.15F));
}

TEST_CASE("A slope is walked up to max_slope") {
  const auto climbs = [](float angle, float max_slope) {
    const float rise = 3 * std::tan(angle * degree);
    bake::Level level{.up = Up::Y};
    test::add_ramp(level, {-3, 0, -2}, {0, 0, 2});
    test::add_ramp(level, {0, 0, -2}, {3, rise, 2});
    test::add_ramp(level, {3, rise, -2}, {6, rise, 2});
    return has_way(bake::to_map(level, {.max_slope = max_slope * degree}).value(), {-2, 0, 0}, {5, rise, 0});
  };
  CHECK(climbs(45, 45));
  CHECK_FALSE(climbs(47, 45));
  CHECK(climbs(69, 70));
  CHECK_FALSE(climbs(20, 15));
}

TEST_CASE("A floor needs its headroom") {
  const auto passes = [](float lintel, float headroom) {
    bake::Level level = yard_with_gap(2);
    level.boxes.push_back({{-0.1F, lintel, -1}, {0.1F, 3, 1}});
    return has_way(bake::to_map(level, {.headroom = headroom}).value(), {-2, 0, 0}, {2, 0, 0});
  };
  CHECK(passes(1.8F, 1.8F));
  CHECK_FALSE(passes(1.7F, 1.8F));
  CHECK(passes(1, 1));
}

TEST_CASE("Shelves that are a voxel short of the headroom are no floor, with any version of Recast") {
  const auto area_with_gap = [](float gap) {
    bake::Level level{.up = Up::Y};
    for (int shelf = 0; shelf < 10; ++shelf) {
      const float height = gap * static_cast<float>(shelf);
      test::add_ramp(level, {0, height, 0}, {6, height, 6});
    }
    return bake::to_map(level).value().walkable_area();
  };
  CHECK(area_with_gap(1.75F) == Approx(5.8 * 5.8).epsilon(0.001));
  CHECK(area_with_gap(1.8F) == Approx(10 * 5.8 * 5.8).epsilon(0.001));
}

TEST_CASE("A wall with no thickness has no holes, at any angle, and the floor keeps out of it") {
  std::mt19937 random(5);
  for (int trial = 0; trial < 60; ++trial) {
    // The first few run through the corners of voxels.
    const float angle = trial < 8 ? static_cast<float>(trial) * 45 : static_cast<float>(random() % 36000) / 100;
    const float offset = trial < 8 ? 0 : static_cast<float>(random() % 100) / 100;
    CAPTURE(angle, offset);
    const Vec2 along(std::cos(angle * degree), std::sin(angle * degree));
    const Vec2 across(-along.y, along.x);
    bake::Level level = yard(4);
    test::add_screen(level, across * offset - along * 7.0F, across * offset + along * 7.0F);
    const Map map = bake::to_map(level).value();
    const Vec3 side = Vec3(across.x, 0, across.y) * 3.0F;
    REQUIRE_FALSE(has_way(map, side, -side, 0));
    REQUIRE_FALSE(map.line_of_sight(side, -side).value());
    REQUIRE(map.walkable_area() > 7.8 * 7.8 - 11 * 0.3);
    for (const MapTriangle& piece : map.triangles()) {
      const auto beyond = [&](Vec3 corner) { return corner.x * across.x + corner.z * across.y - offset; };
      const auto [least, most] = std::minmax({beyond(piece.a), beyond(piece.b), beyond(piece.c)});
      REQUIRE((least > -0.005F || most < 0.005F));
    }
  }
}

TEST_CASE("Polygons that meet along a side share its corners") {
  std::mt19937 random(3);
  for (int trial = 0; trial < 12; ++trial) {
    const SurfaceDef surface = bake::to_surface(test::jumble(random)).value();
    std::map<std::array<float, 6>, std::pair<std::uint32_t, std::uint32_t>> sides;
    for (const std::vector<std::uint32_t>& polygon : surface.polygons) {
      std::uint32_t from = polygon.back();
      for (const std::uint32_t to : polygon) {
        const Vec3 a = surface.vertices[from];
        const Vec3 b = surface.vertices[to];
        const auto twin = sides.find({b.x, b.y, b.z, a.x, a.y, a.z});
        if (twin != sides.end() && twin->second != std::pair(to, from)) FAIL("two copies, in trial " << trial);
        sides[{a.x, a.y, a.z, b.x, b.y, b.z}] = {from, to};
        from = to;
      }
    }
    REQUIRE(sides.size() > 500);
  }
}

TEST_CASE("A level bakes the same with z up, in centimetres, or far from the origin") {
  bake::Level level = yard_with_gap(2);
  test::add_ramp(level, {1, 0, 2}, {4, 1, 4});
  const Map map = bake::to_map(level).value();
  const float length = Pathfinder(map).find({-2, 0, 3}, {3, 0.67F, 3})->length;
  const auto check_same = [&](const Map& other, Vec3 from, Vec3 to) {
    CHECK(other.walkable_area() == Approx(map.walkable_area()).epsilon(0.01));
    CHECK(Pathfinder(other).find(from, to)->length == Approx(length).epsilon(0.02));
  };
  const auto moved = [&](float factor, Vec3 shift) {
    bake::Level copy = level;
    for (Vec3& vertex : copy.vertices) vertex = vertex * factor + shift;
    for (bake::Box& one : copy.boxes) one = {one.low * factor + shift, one.high * factor + shift};
    copy.scale = 1 / factor;
    return bake::to_map(copy).value();
  };

  const Map turned = bake::to_map(test::with_z_up(level)).value();
  CHECK(turned.up() == Up::Z);
  check_same(turned, {-2, -3, 0}, {3, -3, 0.67F});
  check_same(moved(100, {0, 0, 0}), {-2, 0, 3}, {3, 0.67F, 3});
  const Vec3 shift(9000, -2000, -9000);
  check_same(moved(1, shift), shift + Vec3(-2, 0, 3), shift + Vec3(3, 0.67F, 3));
}

TEST_CASE("Degenerate triangles are skipped, wherever they are") {
  bake::Level level = yard(3);
  const std::vector<std::uint8_t> clean = bake::to_map(level)->save();
  level.vertices = {{0, 0, -3}, {0, 1, 0}, {0, 2, 3}, {1e9F, 0, 0}};
  level.indices = {0, 1, 2, 0, 0, 1, 3, 3, 3};
  level.boxes.push_back({{1e9F, 0, 0}, {1e9F, 5, 0}});
  CHECK(bake::to_map(level)->save() == clean);
}

TEST_CASE("Small islands are left out, but small parts of a large floor are not") {
  bake::Level level = yard(4);
  level.boxes.push_back({{0, 0, 0}, {1, 1, 1}});
  const double ground = 7.8 * 7.8 - 1;
  CHECK(bake::to_map(level)->walkable_area() == Approx(ground).epsilon(0.001));
  CHECK(bake::to_map(level, {.smallest_island = 50})->walkable_area() == Approx(ground).epsilon(0.001));
  CHECK(bake::to_map(level, {.smallest_island = 0})->walkable_area() == Approx(ground + 0.64).epsilon(0.001));
}

TEST_CASE("Progress rises from 0 to 1, and a surface makes the same map") {
  std::vector<float> shares;
  const bake::Settings settings{.on_progress = [&](float share) { shares.push_back(share); }};
  const auto check_shares = [&] {
    REQUIRE(shares.size() > 10);
    CHECK(std::is_sorted(shares.begin(), shares.end()));
    CHECK(shares.front() == 0);
    CHECK(shares.back() == 1);
    shares.clear();
  };
  const Map map = bake::to_map(yard(12), settings).value();
  check_shares();
  const SurfaceDef surface = bake::to_surface(yard(12), settings).value();
  check_shares();
  CHECK(Map::from_surface(surface)->save() == map.save());
}
