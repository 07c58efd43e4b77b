// The ways in which a search saves work, each against the plain exact search.
#include "base/random.hpp"
#include "nav/map_data.hpp"
#include "nav/search/path_search.hpp"
#include "nav/search/terrain_rules.hpp"
#include "support/catch.hpp"

using namespace npc;

namespace {

Map rubble(base::Random& random, int side, double share) {
  TileMapDef def{.width = side, .height = side};
  for (int i = 0; i < side * side; ++i) def.blocked.push_back(random.between(0, 1) < share ? 1 : 0);
  return Map::from_tiles(def).value();
}

nav::Place place_in(const nav::Mesh& mesh, base::Random& random, double side, double radius) {
  return nav::MeshQuery()
      .nearest(mesh, {{random.between(0, side), random.between(0, side)}, std::nullopt}, radius, side)
      .value();
}

/// On a map of 20 x 20 m.
base::Vec end_in_wall(const nav::Mesh& mesh, base::Vec end, base::Vec way) {
  const auto is_floor = [&](base::Vec point) {
    return std::min(point.x, point.y) > 0 && std::max(point.x, point.y) < 20 &&
           mesh.is_floor(nav::locate(mesh, {point, std::nullopt}));
  };
  while (is_floor(end) || is_floor(end + base::Vec{0, -0.002})) end += way * 0.04;
  return end + way * 0.02;
}

nav::Modifier crate_in(base::Random& random, double side) {
  const base::Vec middle{random.between(1, side - 1), random.between(1, side - 1)};
  nav::Modifier crate{{nav::Ground::Solid, nav::FillLayer::Obstacle}, {}};
  for (const base::Vec corner : {base::Vec{0.6, 0}, {0, 0.6}, {-0.6, 0}, {0, -0.6}})
    crate.outline.push_back(nav::to_lattice(middle + corner));
  return crate;
}

}  // namespace

TEST_CASE("The flood never calls a goal cut off that a search reaches, and finds nearly all that are") {
  const bool is_on_grid = GENERATE(false, true);
  base::Random random = base::Random::stream(11, 0);
  constexpr double radius = 0.3;
  int cut_off = 0;
  int noticed = 0;
  for (int round = 0; round < 40; ++round) {
    const Map map = rubble(random, 20, 0.27);
    const nav::Mesh& mesh = *detail::MapAccess::mesh(map);
    std::vector<nav::ClosedLine> lines;
    std::vector<nav::Disc> discs;
    for (int i = 0; i < 7; ++i) {
      base::Vec middle = place_in(mesh, random, 20, radius).position;
      base::Vec along = base::unit_or({random.between(-1, 1), random.between(-1, 1)}, {1, 0});
      // As doors lie on a tile map: through vertices, and along edges and walls.
      if (is_on_grid) middle = {std::floor(middle.x) + 0.5, std::floor(middle.y) + (i % 4 == 0 ? 0 : 0.5)};
      if (is_on_grid) along = i % 2 == 0 ? base::Vec{1, 0} : base::Vec{0, 1};
      lines.push_back({{end_in_wall(mesh, middle, along), end_in_wall(mesh, middle, -along)}});
      if (i < 4) discs.push_back({place_in(mesh, random, 20, radius), radius});
    }
    for (int trip = 0; trip < 10; ++trip) {
      const nav::SearchRequest request{place_in(mesh, random, 20, radius), place_in(mesh, random, 20, radius),
                                       nav::width_for(radius)};
      nav::MeshQuery query;
      nav::Blockers blockers;
      blockers.prepare(mesh, discs, radius, request.from, request.to, query);
      blockers.add_closed_lines(lines);
      nav::ExactSearch search;
      search.start(mesh, request, &blockers);
      const bool has_way = search.run(UINT64_MAX) == nav::SearchStatus::Found;
      nav::Connectivity flood;
      flood.start(mesh, request, &blockers);
      const bool is_cut_off = flood.run(UINT64_MAX) == nav::SearchStatus::Failed;
      CAPTURE(round, trip);
      REQUIRE_FALSE((has_way && is_cut_off));
      cut_off += has_way ? 0 : 1;
      noticed += is_cut_off ? 1 : 0;
    }
  }
  CHECK(cut_off > 100);
  CHECK(cut_off < 380);
  CHECK(noticed > 0.9 * cut_off);
}

TEST_CASE("A closed line stops a path that would run exactly through its end") {
  const Map map = Map::from_shapes({.floors = {box({0, 0}, {10, 10})}}).value();
  const nav::Mesh& mesh = *detail::MapAccess::mesh(map);
  nav::MeshQuery query;
  nav::Blockers blockers;
  const nav::Place from{{4, 4}, nav::locate(mesh, {{4, 4}, std::nullopt})};
  blockers.prepare(mesh, {}, 0.3, from, from, query);
  blockers.add_closed_lines(std::array{nav::ClosedLine{{{5, 5}, {8, 5}}}});
  CHECK(blockers.closes(from, {6, 6}));
  CHECK_FALSE(blockers.closes(from, {5, 6}));
}

TEST_CASE("A path that is mended round obstacles is clear of them, and as short as it is allowed to be") {
  const float share = GENERATE(0.0F, 0.02F);
  base::Random random = base::Random::stream(12, 0);
  constexpr double radius = 0.35;
  const Map map = rubble(random, 80, 0.05);
  nav::MeshBuilder builder = detail::MapAccess::data(map)->mesh_builder->working_copy();
  for (std::uint64_t key = 0; key < 60; ++key) builder.set_modifier(key, crate_in(random, 80));
  REQUIRE(builder.rebuild());
  const nav::Mesh& mesh = builder.mesh();
  nav::MeshQuery query;
  nav::PathSearch search;
  nav::ExactSearch exact;
  base::Vector<nav::Turn> turns;
  base::Vector<nav::Bend> shortest;
  for (int trip = 0; trip < 300; ++trip) {
    CAPTURE(trip);
    const nav::SearchRequest request{.from = place_in(mesh, random, 80, radius),
                                     .to = place_in(mesh, random, 80, radius),
                                     .width = nav::width_for(radius),
                                     .detour_share = share};
    exact.start(mesh, request);
    search.start({&mesh, &query, request, radius});
    const nav::SearchStatus status = exact.run(UINT64_MAX);
    REQUIRE(search.run(UINT64_MAX) == status);
    if (status != nav::SearchStatus::Found) continue;
    exact.trace_back(turns);
    nav::StringPuller().pull(mesh, turns, radius, query.flood(), shortest);
    // Of two ways that are nearly as long for a point, a body may find either the longer.
    REQUIRE(search.cost() <= length_of(shortest) * (1 + 2 * share) + 1e-6);
    nav::Place at = request.from;
    nav::for_each_path_point(search.legs().front().bends, [&](base::Vec point) {
      if (distance(at.position, point) < 1e-3) return;
      const double metres = distance(at.position, point);
      REQUIRE(query.room_ahead(mesh, at, (point - at.position) / metres, radius - 0.015, metres) >= metres);
      at = place_along(mesh, at, point);
    });
  }
}

TEST_CASE("A search can be left at any point, and comes to the same path by the same work") {
  const bool has_terrain = GENERATE(false, true);
  base::Random random = base::Random::stream(13, 0);
  constexpr double radius = 0.35;
  ShapeMapDef def{.floors = {box({0, 0}, {90, 90})}};
  for (int i = 0; i < 300; ++i) {
    const Vec2 low{random.between(0, 88), random.between(0, 88)};
    if (i % 2 == 0) def.walls.push_back(box(low, low + 1.5F));
    if (i % 2 == 1) def.terrain.push_back({i % 4 == 1 ? "mud" : "water", box(low, low + 6.0F)});
  }
  const Map map = Map::from_shapes(def).value();
  nav::MeshBuilder builder = detail::MapAccess::data(map)->mesh_builder->working_copy();
  for (std::uint64_t key = 0; key < 60; ++key) builder.set_modifier(key, crate_in(random, 90));
  REQUIRE(builder.rebuild());
  const nav::Mesh& mesh = builder.mesh();
  const std::vector<TerrainRule> rules{{.kind = "mud", .cost = 3}, {.kind = "water", .banned = true}};
  const nav::TerrainTable table = nav::terrain_table(&mesh, rules);
  nav::MeshQuery query;
  nav::PathSearch whole;
  nav::PathSearch sliced;
  std::uint64_t longest_slice = 0;
  for (int trip = 0; trip < 100; ++trip) {
    CAPTURE(trip);
    nav::PathProblem problem{.mesh = &mesh,
                             .query = &query,
                             .request = {.from = place_in(mesh, random, 90, radius),
                                         .to = place_in(mesh, random, 90, radius),
                                         .width = nav::width_for(radius),
                                         .detour_share = 0.05F},
                             .radius = radius};
    if (has_terrain) problem.filter.costs = table.costs;
    whole.start(problem);
    const nav::SearchStatus expected = whole.run(UINT64_MAX);
    sliced.start(problem);
    nav::SearchStatus status = nav::SearchStatus::Running;
    while (status == nav::SearchStatus::Running) {
      const std::uint64_t before = sliced.work();
      status = sliced.run(1);
      longest_slice = std::max(longest_slice, sliced.work() - before);
    }
    REQUIRE(status == expected);
    REQUIRE(sliced.work() == whole.work());
    if (status == nav::SearchStatus::Found) REQUIRE(sliced.cost() == whole.cost());
  }
  CHECK(longest_slice < 1'000);
}
