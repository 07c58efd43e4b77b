#include "support/catch.hpp"
#include "support/levels.hpp"

#include <npc/npc.hpp>

using namespace npc;

namespace {

Map map_of_kind(int kind) {
  SurfaceDef surface = test::hall_with_gallery();
  surface.terrain = {{.kind = "carpet", .area = box({0, 0}, {20, 10}), .bottom = 2}};
  if (kind == 0) return Map::from_surface(surface).value();
  if (kind == 1) return Map::from_ascii(".#=\n~.=", {.tile_size = 2, .up = Up::Y, .terrain = {{"road", "="}}}).value();
  if (kind == 2) return Map::open_plane(Up::Y);
  return Map::from_shapes({.floors = {box({0, 0}, {9, 9})},
                           .walls = {box({1, 1}, {2, 2})},
                           .low_walls = {box({4, 4}, {5, 5})},
                           .elevation = 3,
                           .terrain = {{"mud", box({6, 0}, {9, 9})}}})
      .value();
}

bool says(const Result<Map>& result, std::string_view words) {
  return !result && result.error().message.find(words) != std::string::npos;
}

}  // namespace

TEST_CASE("Every kind of map loads as it was saved, and takes the same snapshots") {
  const Map map = map_of_kind(GENERATE(0, 1, 2, 3));
  const std::vector<std::uint8_t> file = map.save();
  CHECK(Map::is_map_file(file));
  const Map loaded = Map::load(file).value();
  CHECK(loaded.up() == map.up());
  CHECK(loaded.save() == file);
  const std::vector<MapTriangle> before = map.triangles();
  const std::vector<MapTriangle> after = loaded.triangles();
  CHECK(std::equal(
      before.begin(), before.end(), after.begin(), after.end(), [](const MapTriangle& a, const MapTriangle& b) {
        return a.a == b.a && a.b == b.b && a.c == b.c && a.low_wall == b.low_wall && a.terrain == b.terrain;
      }));
  CHECK(World::create({.map = loaded})->restore(World::create({.map = map})->save()));
}

TEST_CASE("A map file that is truncated, corrupt, newer or foreign is refused with the cause") {
  const std::vector<std::uint8_t> file = map_of_kind(1).save();
  CHECK(says(Map::load({}), "empty"));
  for (std::size_t size = 1; size < file.size(); ++size)
    CHECK(says(Map::load(std::span(file).first(size)), "truncated"));
  for (std::size_t at = 20; at < file.size(); ++at) {
    std::vector<std::uint8_t> changed = file;
    changed[at] ^= 1U;
    CHECK(says(Map::load(changed), "checksum"));
  }
  std::vector<std::uint8_t> newer = file;
  newer[8] = 3;
  CHECK(Map::load(newer).error().code == ErrorCode::NewerFormat);
  CHECK(says(Map::load(World().save()), "not a map file"));
  CHECK_FALSE(Map::is_map_file(World().save()));
}

TEST_CASE("A map file with three flipped bits is refused") {
  const std::vector<std::uint8_t> file = map_of_kind(3).save();
  // Among them, those that cancel out in a hash of 64-bit words: the top bit of one, and two bits of the next.
  for (std::size_t first = 0; first + 16 < file.size(); ++first) {
    for (std::size_t second = 64; second < 128; second += 8) {
      for (const std::size_t third : {second + 1, second + 3, std::size_t{135}}) {
        std::vector<std::uint8_t> changed = file;
        for (const std::size_t bit : {std::size_t{7}, second + 7, third})
          changed[first + bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
        REQUIRE_FALSE(Map::load(changed));
      }
    }
  }
}
