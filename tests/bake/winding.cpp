// What the winding of faces shows: which of them are back to front, and what is inside a solid.
#include "support/catch.hpp"
#include "support/level_parts.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <string>

using namespace npc;

namespace {

/// Six quads that look outwards, with corners of their own.
void add_shell(bake::Level& level, Vec3 low, Vec3 high) {
  constexpr std::array<std::array<unsigned, 4>, 6> sides{
      {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}};
  const auto corner = [&](unsigned bits) {
    return Vec3((bits & 1U) != 0 ? high.x : low.x, (bits & 2U) != 0 ? high.y : low.y,
                (bits & 4U) != 0 ? high.z : low.z);
  };
  for (const auto& side : sides)
    test::add_quad(level, corner(side[0]), corner(side[1]), corner(side[2]), corner(side[3]));
}

/// The same with `count` triangles turned over, from the `first`.
bake::Level reversed(bake::Level level, std::size_t first = 0, std::size_t count = 1000) {
  for (std::size_t i = 3 * first; i < std::min(3 * (first + count), level.indices.size()); i += 3) {
    std::swap(level.indices[i], level.indices[i + 2]);
  }
  return level;
}

struct BakedFloor {
  double area = 0;
  double volume = 0;  ///< Under the floor, down to zero. It tells floors of one area apart.
  std::string warnings{};
};

BakedFloor floor_of(const bake::Level& level) {
  BakedFloor floor;
  const auto note = [&](const std::string& warning) { floor.warnings += warning; };
  const Map map = bake::to_map(level, {.on_warning = note}).value();
  floor.area = map.walkable_area();
  for (const MapTriangle& piece : map.triangles()) {
    const int up = level.up == Up::Y ? 1 : 2;
    const float shadow = std::abs(glm::cross(piece.b - piece.a, piece.c - piece.a)[up]) / 2;
    floor.volume += shadow * (piece.a + piece.b + piece.c)[up] / 3;
  }
  return floor;
}

void check_mended(const bake::Level& sound, const bake::Level& wrong) {
  const BakedFloor wanted = floor_of(sound);
  const BakedFloor found = floor_of(wrong);
  CHECK(wanted.warnings.empty());
  CHECK(found.warnings.find("The winding seems to be reversed") != std::string::npos);
  CHECK(found.area == Approx(wanted.area).epsilon(0.001));
  CHECK(found.volume == Approx(wanted.volume).margin(0.2));
}

/// A slab, a wall on it, and a block that is sunk into it.
bake::Level walled_slab(float thickness) {
  bake::Level level{.up = Up::Y};
  add_shell(level, {0, -thickness, 0}, {6, 0, 6});
  add_shell(level, {0, 0, 0}, {6, 3, 0.5F});
  add_shell(level, {3, -0.1F, 3}, {5, 2.5F, 5});
  return level;
}

/// Single sheets: the ground, a ramp, and the deck that it leads to.
bake::Level sheets_with_deck() {
  bake::Level level{.up = Up::Y};
  test::add_ramp(level, {0, 0, 0}, {8, 0, 4});
  test::add_ramp(level, {1, 0, 0}, {5, 3, 2});
  test::add_ramp(level, {5, 3, 0}, {8, 3, 2});
  return level;
}

}  // namespace

TEST_CASE("A level that is wound clockwise bakes as it would the other way") {
  bake::Level house = walled_slab(0.2F);
  add_shell(house, {0, 3, 0}, {6, 3.2F, 6});
  for (const bake::Level& level :
       {walled_slab(1), walled_slab(4), house, sheets_with_deck(), test::with_z_up(walled_slab(1))}) {
    check_mended(level, reversed(level));
  }
}

TEST_CASE("A part that is wound the other way is turned, and the rest is not") {
  const std::size_t part = GENERATE(0U, 1U, 2U);
  CAPTURE(part);
  check_mended(walled_slab(1), reversed(walled_slab(1), 12 * part, 12));
  check_mended(sheets_with_deck(), reversed(sheets_with_deck(), 2 * part, 2));
  check_mended(sheets_with_deck(), reversed(sheets_with_deck(), 2 * part, 1));
}

TEST_CASE("What stands in a closed shape shows that it is a room, and what stands on it that it is a block") {
  bake::Level block{.up = Up::Y};
  add_shell(block, {0, 0, 0}, {6, 4, 6});
  bake::Level room = reversed(block);
  add_shell(room, {1, 0, 1}, {3, 1, 3});
  add_shell(block, {1, 4, 1}, {3, 5, 3});
  for (const bake::Level& level : {room, block}) {
    check_mended(level, reversed(level));
    check_mended(level, reversed(level, 12));
  }
}

TEST_CASE("Ground that faces down is floor, under a platform that does not") {
  const float height = GENERATE(1.0F, 3.0F);
  bake::Level level{.boxes = {{{4, 0, 4}, {5, 2, 5}}}, .up = Up::Y};
  test::add_ramp(level, {0, 0, 0}, {6, 0, 6});
  test::add_ramp(level, {1, height, 1}, {3, height, 3});
  check_mended(level, reversed(level, 0, 2));
}

TEST_CASE("Ceilings and undersides are no floor") {
  bake::Level block{.up = Up::Y};
  add_shell(block, {0, 0, 0}, {4, 3, 4});
  bake::Level ceiling{.up = Up::Y};
  test::add_ramp(ceiling, {0, 3, 0}, {4, 3, 4});
  ceiling = reversed(ceiling);
  bake::Level over_box = ceiling;
  over_box.boxes = {{{0, -1, 0}, {4, 0, 4}}};
  test::add_ramp(ceiling, {0, 0, 0}, {4, 0, 4});
  bake::Level two_sided{.up = Up::Y};
  test::add_ramp(two_sided, {0, 0, 0}, {4, 0, 4});
  test::add_ramp(two_sided, {0, 0, 0}, {4, 0, 4});
  bake::Level said_to_be_clockwise = reversed(block);
  said_to_be_clockwise.is_clockwise = true;

  const auto check_floor = [](const bake::Level& level, double side, double height) {
    const BakedFloor floor = floor_of(level);
    CHECK(floor.warnings.empty());
    CHECK(floor.area == Approx(side * side).epsilon(0.001));
    CHECK(floor.volume == Approx(side * side * height).margin(0.05));
  };
  check_floor(said_to_be_clockwise, 3.8, 3);
  bake::Level clockwise_room = block;
  clockwise_room.is_clockwise = true;
  check_floor(clockwise_room, 4, 0);
  check_floor(ceiling, 3.8, 0);
  check_floor(over_box, 3.8, 0);
  check_floor(reversed(two_sided, 2), 3.8, 0);
}

TEST_CASE("A bare block that may as well be a clockwise room is read as a block, with a warning") {
  bake::Level block{.up = Up::Y};
  add_shell(block, {0, 0, 0}, {4, 3, 4});
  bake::Level sheets{.up = Up::Y};
  test::add_ramp(sheets, {0, 0, 0}, {4, 0, 4});
  test::add_ramp(sheets, {0, 3, 0}, {4, 3, 4});
  for (const bake::Level& level : {block, reversed(sheets, 0, 2)}) {
    const BakedFloor floor = floor_of(level);
    CHECK(floor.warnings.find("is_clockwise") != std::string::npos);
    CHECK(floor.area == Approx(3.8 * 3.8).epsilon(0.001));
    CHECK(floor.volume == Approx(3.8 * 3.8 * 3).margin(0.05));
  }
}

TEST_CASE("The ground under a solid of triangles is no floor, as under a box") {
  const float base = GENERATE(0.0F, -0.1F);
  const bake::Level ground{.boxes = {{{0, -1, 0}, {6, 0, 6}}}, .up = Up::Y};
  bake::Level boxed = ground;
  boxed.boxes.push_back({{1, base, 1}, {4, 3, 4}});
  bake::Level closed = ground;
  add_shell(closed, {1, base, 1}, {4, 3, 4});
  bake::Level bottomless = closed;
  bottomless.indices.erase(bottomless.indices.begin() + 12, bottomless.indices.begin() + 18);
  const double wanted = floor_of(boxed).area;
  for (const bake::Level& level : {closed, bottomless, reversed(closed), test::with_z_up(closed)}) {
    CHECK(floor_of(level).area == Approx(wanted).epsilon(0.001));
  }

  // The slab's floor, less a voxel at each drop, and the top of the wall.
  bake::Level walled{.up = Up::Y};
  add_shell(walled, {0, -1, 0}, {6, 0, 6});
  add_shell(walled, {0, base, 0}, {6, 3, 0.5F});
  CHECK(floor_of(reversed(walled)).area == Approx(5.8 * 5.4 + 5.8 * 0.3).epsilon(0.002));
}

TEST_CASE("A floor that nothing leads to is kept under a deck, in a room, and in a shell that has its own") {
  const bake::Level ground{.boxes = {{{0, -1, 0}, {6, 0, 6}}}, .up = Up::Y};
  const auto has_floor_inside = [](const bake::Level& level) {
    const Result<Vec3> nearest = bake::to_map(level)->nearest_point({3, 0, 3});
    return nearest && glm::distance(*nearest, Vec3(3, 0, 3)) < 0.2F;
  };
  bake::Level shell = ground;
  add_shell(shell, {1, 0, 1}, {5, 3, 5});
  CHECK_FALSE(has_floor_inside(shell));

  bake::Level room = shell;
  test::add_quad(room, {1, 2.5F, 1}, {5, 2.5F, 1}, {5, 2.5F, 5}, {1, 2.5F, 5});
  CHECK(has_floor_inside(room));

  bake::Level floored = shell;
  test::add_ramp(floored, {1, 0.1F, 1}, {5, 0.1F, 5});
  CHECK(has_floor_inside(floored));

  bake::Level pen = ground;
  pen.boxes.insert(
      pen.boxes.end(),
      {{{1, 0, 1}, {5, 1, 1.2F}}, {{1, 0, 4.8F}, {5, 1, 5}}, {{1, 0, 1}, {1.2F, 1, 5}}, {{4.8F, 0, 1}, {5, 1, 5}}});
  test::add_ramp(pen, {1, 3, 1}, {5, 3, 5});
  CHECK(has_floor_inside(pen));
  test::add_quad(pen, {1, 3, 1}, {5, 3, 1}, {5, 3, 5}, {1, 3, 5});
  CHECK(has_floor_inside(pen));
}

TEST_CASE("A sound room keeps its floor when another lies right on its ceiling") {
  bake::Level level{.up = Up::Y};
  add_shell(level, {0, 0, 0}, {6, 3, 6});
  add_shell(level, {1, 3, 1}, {3, 6, 3});
  level = reversed(level);
  test::add_ramp(level, {7, 0, 0}, {17, 0, 10});
  const BakedFloor floor = floor_of(level);
  CHECK(floor.warnings.empty());
  CHECK(floor.area == Approx(36 + 4 + 100).margin(5));
  CHECK(floor.volume == Approx(3 * 4).margin(1));
}

TEST_CASE("A bare room that may as well be a clockwise block is read as a room, with a warning") {
  bake::Level room{.up = Up::Y};
  add_shell(room, {0, 0, 0}, {4, 3, 4});
  room = reversed(room);
  const BakedFloor floor = floor_of(room);
  CHECK(floor.warnings.find("If it is a solid block") != std::string::npos);
  CHECK(floor.area == Approx(16).epsilon(0.001));
  CHECK(floor.volume == Approx(0).margin(0.05));

  SECTION("A missing wall shows that it is no solid") {
    room.indices.erase(room.indices.begin(), room.indices.begin() + 6);
    CHECK(floor_of(room).warnings.empty());
  }
  SECTION("So does a crate inside") {
    room.boxes = {{{1, 0, 1}, {2, 1, 2}}};
    CHECK(floor_of(room).warnings.empty());
  }
}

TEST_CASE("Rooms that lie on each other keep their floors, whichever is the larger") {
  const auto [lower, upper] = GENERATE(table<float, float>({{8, 2}, {8, 3}, {4, 4}, {3, 8}}));
  CAPTURE(lower, upper);
  bake::Level level{.up = Up::Y};
  add_shell(level, {-lower / 2, 0, -lower / 2}, {lower / 2, 3, lower / 2});
  add_shell(level, {-upper / 2, 3, -upper / 2}, {upper / 2, 6, upper / 2});
  const BakedFloor floor = floor_of(reversed(level));
  CHECK(floor.warnings.find("seems to be reversed") == std::string::npos);
  CHECK(floor.area == Approx(lower * lower + upper * upper).epsilon(0.001));
  CHECK(floor.volume == Approx(3 * upper * upper).margin(0.2));
}
