#include "support/catch.hpp"
#include "support/level_parts.hpp"

#include <limits>

using namespace npc;

namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// One quad, with y up.
bake::Level plain(float half) {
  bake::Level level{.up = Up::Y};
  test::add_ramp(level, {-half, 0, -half}, {half, 0, half});
  return level;
}

void check_refused(const bake::Level& level, ErrorCode code, std::initializer_list<const char*> phrases,
                   const bake::Settings& settings = {}) {
  const Result<Map> map = bake::to_map(level, settings);
  REQUIRE_FALSE(map);
  INFO(map.error().message);
  CHECK(map.error().code == code);
  for (const std::string phrase : phrases) CHECK(map.error().message.find(phrase) != std::string::npos);
}

/// Too large, and found to be so before any of the work.
void check_too_large(const bake::Level& level, std::initializer_list<const char*> phrases) {
  check_refused(level, ErrorCode::LimitExceeded, phrases, {.on_progress = [](float) { FAIL("the bake began"); }});
}

std::string warnings_about(const bake::Level& level, float voxel_size = 0.1F) {
  std::string warnings;
  const auto note = [&](const std::string& warning) { warnings += warning; };
  REQUIRE(bake::to_surface(level, {.voxel_size = voxel_size, .on_warning = note}));
  return warnings;
}

}  // namespace

TEST_CASE("A level's bad numbers are refused by name") {
  bake::Level level = plain(3);
  SECTION("a vertex") {
    level.vertices[2].y = GENERATE(as<float>{}, not_a_number, std::numeric_limits<float>::infinity());
    check_refused(level, ErrorCode::InvalidArgument, {"vertices[2]", "finite"});
  }
  SECTION("an index") {
    level.indices[4] = 4;
    check_refused(level, ErrorCode::InvalidArgument, {"indices[4] is 4", "4 vertices"});
  }
  SECTION("a part of a triangle") {
    level.indices.pop_back();
    check_refused(level, ErrorCode::InvalidArgument, {"5 indices"});
  }
  SECTION("a box") {
    level.boxes = {{}, {.rotation = {0, not_a_number, 0}}};
    check_refused(level, ErrorCode::InvalidArgument, {"boxes[1]", "finite"});
  }
  SECTION("the scale") {
    level.scale = GENERATE(as<float>{}, 0, -1, not_a_number);
    check_refused(level, ErrorCode::InvalidArgument, {"scale is"});
  }
}

TEST_CASE("Bake settings that make no sense are refused by name") {
  const auto check_setting = [](const bake::Settings& settings, const char* phrase) {
    check_refused(plain(3), ErrorCode::InvalidArgument, {phrase}, settings);
  };
  check_setting({.max_slope = 45}, "radians");
  for (const float value : {-1.0F, not_a_number, 1e30F}) {
    check_setting({.max_slope = value}, "max_slope is");
    check_setting({.step_height = value}, "step_height is");
    check_setting({.headroom = value}, "headroom is");
    check_setting({.voxel_size = value}, "voxel_size is");
    check_setting({.voxel_height = value}, "voxel_height is");
    check_setting({.smallest_island = value}, "smallest_island is");
  }
}

TEST_CASE("A level with no walkable surface gets the likely cause") {
  check_refused({}, ErrorCode::InvalidArgument, {"no walkable surface", "no triangle"});
  check_refused(plain(0.05F), ErrorCode::InvalidArgument, {"no walkable surface", "0.1 x 0.1 m", "scale"});

  bake::Level level = plain(3);
  SECTION("y is up, and it is wound the other way") {
    std::reverse(level.indices.begin(), level.indices.end());
    level.up = Up::Z;
    check_refused(level, ErrorCode::InvalidArgument, {"no walkable surface", "set up to Y"});
  }
  SECTION("y is up") {
    level.up = Up::Z;
    check_refused(level, ErrorCode::InvalidArgument, {"no walkable surface", "set up to Y"});
  }
  SECTION("z is up") {
    level = test::with_z_up(level);
    level.up = Up::Y;
    check_refused(level, ErrorCode::InvalidArgument, {"no walkable surface", "set up to Z"});
  }
}

TEST_CASE("A level past a limit is refused before the work starts") {
  check_too_large(plain(1000), {"voxel grid of 20000 x 20000", "centimetres", "scale to 0.01", "voxel_size to 0.25"});
  check_too_large(plain(3e38F), {"voxel grid"});

  bake::Level level = plain(100);
  SECTION("too high") {
    level.boxes = {{{0, 0, 0}, {1, 500, 1}}};
    check_too_large(level, {"10000 high", "voxel_height"});
  }
  SECTION("too far out") {
    for (Vec3& vertex : level.vertices) vertex.x += 10'000;
    check_too_large(level, {"from the origin"});
  }
  SECTION("the same ground many times over") {
    for (int i = 0; i < 300; ++i) test::add_ramp(level, {-100, 0, -100}, {100, 0, 100});
    check_too_large(level, {"lie over each other"});
  }
}

TEST_CASE("A level that bakes, but seems to be on its side or in centimetres, gets a warning") {
  bake::Level room = test::yard(8);
  room.boxes.push_back({{-8, 0, -8}, {8, 3, -7.5F}});
  CHECK(warnings_about(room).empty());
  room.up = Up::Z;
  CHECK(warnings_about(room).find("set up to Y") != std::string::npos);

  bake::Level cell = plain(150);
  cell.boxes.push_back({{-150, 0, -150}, {150, 250, -140}});
  CHECK(warnings_about(cell, 1).find("scale to 0.01") != std::string::npos);
  cell.scale = 0.01F;
  CHECK(warnings_about(cell).empty());
}
