// Input that is wrong, past the limits, or as awkward as the limits allow.
#include "nav/build/chunk_stitcher.hpp"
#include "support/catch.hpp"

#include <npc/npc.hpp>

#include <limits>
#include <numeric>

namespace npc {
namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float endless = std::numeric_limits<float>::infinity();

template <class T>
void check_refused(const Result<T>& result, std::string_view cause, ErrorCode code = ErrorCode::InvalidArgument) {
  CAPTURE(cause);
  REQUIRE_FALSE(result);
  CAPTURE(result.error().message);
  CHECK(result.error().code == code);
  CHECK(result.error().message.find(cause) != std::string::npos);
}

TEST_CASE("Bad tiles are refused with the cause") {
  check_refused(Map::from_tiles({}), "Map::from_tiles: width is 0");
  check_refused(Map::from_tiles({.width = 2, .height = -3}), "height is -3");
  check_refused(Map::from_tiles({.width = 4'097, .height = 1}), "4097 x 1", ErrorCode::LimitExceeded);
  check_refused(Map::from_tiles({.width = 2, .height = 2, .blocked = {0, 0, 0}}), "3 entries; a map of 2 x 2");
  check_refused(Map::from_tiles({.width = 2, .height = 2, .blocked = {0, 0, 255, 0}}), "255 at tile (0, 1)");
  check_refused(Map::from_tiles({.width = 2, .height = 1, .blocked = {1, 2}}), "no floor");
  for (const float size : {0.F, -1.F, not_a_number, endless, 5'001.F}) {
    check_refused(Map::from_tiles({.width = 2, .height = 1, .tile_size = size, .blocked = {0, 0}}), "tile_size");
  }
  check_refused(Map::from_tiles({.width = 1, .height = 1, .blocked = {0}, .up = static_cast<Up>(7)}), "up is 7");
  check_refused(Map::from_tiles({.width = 1, .height = 1, .blocked = {0}, .elevation = not_a_number}), "elevation");
}

TEST_CASE("Bad art is refused with the cause") {
  check_refused(Map::from_ascii(" \n\t\n"), "Map::from_ascii: the art is empty");
  check_refused(Map::from_ascii("...\n.x."), "tile (1, 1) is 'x'");
  check_refused(Map::from_ascii(".\t."), "byte 9");
  check_refused(Map::from_ascii("##"), "no floor");
  check_refused(Map::from_ascii(std::string(4'097, '.')), "4097 x 1", ErrorCode::LimitExceeded);
  check_refused(Map::from_ascii(".", {.tile_size = 0}), "tile_size");
}

TEST_CASE("Bad shapes are refused with the cause") {
  const Polygon yard = box({0, 0}, {9, 9});
  check_refused(Map::from_shapes({}), "Map::from_shapes: the map has no floor");
  check_refused(Map::from_shapes({.floors = {yard}, .walls = {yard}}), "no floor");
  check_refused(Map::from_shapes({.floors = {{{0, 0}, {1, 1}, {2, 2}}}}), "no floor");
  for (const float bad : {not_a_number, -endless, 10'001.F}) {
    check_refused(Map::from_shapes({.floors = {yard}, .low_walls = {yard, {{0, 0}, {1, 0}, {1, bad}}}}),
                  "low_walls[1][2]");
  }
  check_refused(Map::from_shapes({.floors = {Polygon(limits::map_corners + 1)}}), "too many corners",
                ErrorCode::LimitExceeded);
}

TEST_CASE("Bad queries are refused with the cause") {
  const Map map = GENERATE(Map(), Map::from_ascii("...").value());
  Pathfinder pathfinder(map);
  for (const Point bad : {Point{not_a_number, 0}, Point{0, endless}, Point{0, 0, not_a_number}, Point{10'001, 0}}) {
    check_refused(pathfinder.find(bad, {1, 0.5}), "Pathfinder::find: from is");
    check_refused(pathfinder.find({1, 0.5}, bad), "to is");
    check_refused(map.nearest_point(bad), "Map::nearest_point: point is");
    check_refused(map.random_point({.from = bad}), "Map::random_point: from is");
    check_refused(map.line_of_sight({1, 0.5}, bad), "Map::line_of_sight: to is");
  }
  for (const float bad : {-0.5F, not_a_number, endless}) {
    check_refused(pathfinder.find({1, 0.5}, {2, 0.5}, bad), "radius is");
    check_refused(map.nearest_point({1, 0.5}, bad), "radius is");
    check_refused(map.random_point({.from = {1, 0.5}, .within = bad}), "within is");
  }
  if (map.is_open_plane()) return;
  check_refused(pathfinder.find({50, 0}, {1, 0.5}), "the floor lies between (0, 0) and (3, 1)", ErrorCode::OffMap);
  check_refused(map.random_point({.from = {50, 0}}), "from is (50, 0)", ErrorCode::OffMap);
  check_refused(map.nearest_point({1, 0.5}, 0.6F), "radius of 0.6", ErrorCode::OffMap);
}

TEST_CASE("The largest tile map builds and can be crossed, but not with more corners than the limit") {
  constexpr std::size_t side = limits::map_side;
  TileMapDef def{.width = side, .height = side, .blocked = std::vector<std::uint8_t>(side * side)};
  for (std::size_t y = 0; y + 1 < side; ++y) def.blocked[y * side + side / 2] = 1;
  const Path path = Pathfinder(Map::from_tiles(def).value()).find({1, 1}, {4'095, 1}).value();
  CHECK(path.reaches_goal);
  CHECK(path.length == Approx(2 * std::hypot(2'047, 4'094)).margin(3));

  for (std::size_t i = 0; i < def.blocked.size(); ++i) def.blocked[i] = (i + i / side) % 2;
  check_refused(Map::from_tiles(def), "too many corners", ErrorCode::LimitExceeded);
}

TEST_CASE("A build stops cleanly wherever its budget runs out") {
  ShapeMapDef def{.floors = {box({-15, -15}, {15, 15})}};
  for (int i = 0; i < 20; ++i) def.walls.push_back({Vec2(-14, i - 14), Vec2(14, i), Vec2(i, 13)});
  const auto layout =
      std::make_shared<const nav::Layout>(nav::flat_layout(nav::outlines_of(def)).value_or(nav::Layout{}));
  std::vector<nav::ChunkId> all(layout->chunks.size());
  std::iota(all.begin(), all.end(), 0);
  std::uint64_t unspent = 0;
  for (bool built = false; !built; unspent += 2'000) {
    nav::BuildBudget budget(0);
    budget.spend(nav::BuildBudget::for_any_map - unspent);
    nav::ChunkStitcher stitcher(layout);
    const std::optional<nav::ChunkBatch> batch = stitcher.prepare(
        all, [&](nav::ChunkId id) { return layout->chunks[id].source; }, 1, budget);
    built = batch && stitcher.stitch(*batch, budget);
    REQUIRE(built != budget.is_used_up());
  }
  CHECK(unspent > 20'000);
}

TEST_CASE("A floor may reach the limit of coordinates on every side") {
  const Map map = Map::from_shapes({.floors = {box(Vec2(-limits::coordinate), Vec2(limits::coordinate))},
                                    .walls = {{{-9'000, -9'001}, {9'000, 8'999}, {9'000, 9'000}}}})
                      .value();
  const Path path = Pathfinder(map).find({-9'995, 9'995}, {9'995, -9'995}, limits::radius).value();
  CHECK(path.reaches_goal);
  CHECK(path.points.back() == Vec3(9'992, -9'992, 0));
  CHECK(path.length > 38'000);
}

}  // namespace
}  // namespace npc
