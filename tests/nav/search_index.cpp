// The search_index and shared paths are short cuts. The plain search is the judge of them.
#include "nav/map_data.hpp"
#include "nav/search/exact_search.hpp"
#include "support/catch.hpp"
#include "support/random_maps.hpp"

namespace npc::nav {
namespace {

/// -1 if there is no way. The path must be taut, since a body is kept clear of walls only along such a one.
double length_found(ExactSearch& search, const Mesh& mesh, const SearchRequest& request) {
  search.start(mesh, request);
  if (search.run(UINT64_MAX) != SearchStatus::Found) return -1;
  base::Vector<Turn> turns;
  search.trace_back(turns);
  double length = 0;
  for (std::size_t i = 1; i < turns.size(); ++i)
    length += distance(turns[i - 1].place.position, turns[i].place.position);
  for (std::size_t i = 1; i + 1 < turns.size(); ++i) {
    const Vec corner = turns[i].place.position;
    const Vec leg = corner - snapped(turns[i - 1].place.position);
    CHECK(cross(leg, snapped(turns[i + 1].place.position) - corner) * turns[i].side >= 0);
  }
  return length;
}

void add_random_modifier(test::RandomMap& made, MeshBuilder& mesh_builder, std::uint64_t key, Fill fill) {
  const Vec2 low = made.any_point();
  const Vec2 size(made.random.between(0.2, 2) * made.unit, made.random.between(0.2, 2) * made.unit);
  Modifier modifier{fill, {}};
  for (const Vec2 corner : box(low, low + size)) modifier.outline.push_back(to_lattice(Vec{corner.x, corner.y}));
  mesh_builder.set_modifier(key, modifier);
}

TEST_CASE(
    "The search_index and sharing change no path's length and heuristic_excess only a little, for any body and any "
    "obstacles") {
  test::for_random_maps(60, [](test::RandomMap& made) {
    MeshBuilder mesh_builder = detail::MapAccess::data(made.map)->mesh_builder->working_copy();
    const std::uint32_t modifiers = made.random.below(4);
    for (std::uint64_t key = 0; key < modifiers; ++key)
      add_random_modifier(made, mesh_builder, key,
                          key < 2 ? Fill{Ground::Solid, FillLayer::Obstacle} : Fill{Ground::Floor, FillLayer::Tile});
    REQUIRE(mesh_builder.rebuild());
    const Mesh& mesh =
        modifiers > 0 || made.random.below(2) == 0 ? mesh_builder.mesh() : *detail::MapAccess::mesh(made.map);
    Mesh unguided = mesh;
    unguided.search_index = nullptr;
    MeshQuery mesh_query;
    ExactSearch guided;
    ExactSearch plain;
    ExactSearch hurried;
    for (int goal = 0; goal < 8; ++goal) {
      const float radius = goal == 0 ? 0 : made.any_radius();
      const auto any_place = [&] {
        const Vec2 point = made.awkward_point(radius);
        return mesh_query.start(mesh, {{point.x, point.y}, std::nullopt}, radius);
      };
      const std::optional<Place> to = any_place();
      for (int start = 0; start < 6 && to; ++start) {
        const std::optional<Place> from = any_place();
        if (!from) continue;
        CAPTURE(modifiers, radius, start, from->position.x, from->position.y, to->position.x, to->position.y);
        const SearchRequest request{
            .from = *from, .to = *to, .width = width_for(radius), .reuses_paths = goal % 2 == 1};
        const double shortest = length_found(plain, unguided, {*from, *to, request.width});
        CHECK(length_found(guided, mesh, request) == Approx(shortest).margin(0.003));
        const double in_haste =
            length_found(hurried, mesh, {.from = *from, .to = *to, .width = request.width, .is_weighted = true});
        CHECK(in_haste >= shortest - 0.003);
        CHECK(in_haste <= std::max(shortest, (1 + heuristic_excess) * shortest) + 0.003);
      }
    }
  });
}

TEST_CASE("The search_index spares a long search most of its work, and a shared path most of the rest") {
  constexpr std::size_t side = 128;
  TileMapDef def{.width = side, .height = side, .blocked = std::vector<std::uint8_t>(side * side)};
  base::Random random = base::Random::stream(1, 0);
  for (std::size_t tile = 0; tile < def.blocked.size(); ++tile) {
    const std::size_t x = tile % side;
    const std::size_t y = tile / side;
    const bool is_baffle = x % 32 == 31 && (x % 64 == 31 ? y > 3 : y < side - 4);
    def.blocked[tile] = is_baffle || (x % 4 == 1 && y % 4 == 1 && random.below(2) == 0) ? 1 : 0;
  }
  const Map map = Map::from_tiles(def).value();
  const Mesh& mesh = *detail::MapAccess::mesh(map);
  Mesh unguided = mesh;
  unguided.search_index = nullptr;
  const auto place = [&](Vec point) { return Place{point, locate(mesh, {point, std::nullopt})}; };
  ExactSearch search;
  const auto work_on = [&](const Mesh& on, Vec from) {
    const std::uint64_t before = search.work();
    CHECK(length_found(search, on,
                       {.from = place(from), .to = place({120.5, 120.5}), .width = 0.7F, .reuses_paths = true}) > 400);
    return search.work() - before;
  };
  const std::uint64_t plain = work_on(unguided, {2.5, 120.5});
  const std::uint64_t guided = work_on(mesh, {2.5, 120.5});
  CHECK(guided < plain / 5);
  CHECK(work_on(mesh, {4.5, 118.5}) < guided / 3);
}

}  // namespace
}  // namespace npc::nav
