// The guide and shared paths are short cuts. The plain search is the judge of them.
#include "nav/map_data.hpp"
#include "nav/search.hpp"
#include "support/catch.hpp"
#include "support/random_maps.hpp"

namespace npc::nav {
namespace {

/// -1 if there is no way. The path must be taut, since a body is kept clear of walls only along such a one.
double length_found(Search& search, const Mesh& mesh, const SearchRequest& request) {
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

void add_random_stamp(test::RandomMap& made, Workshop& workshop, std::uint64_t key, Paint paint) {
  const Vec2 low = made.any_point();
  const Vec2 size(made.random.between(0.2, 2) * made.unit, made.random.between(0.2, 2) * made.unit);
  Stamp stamp{paint, {}};
  for (const Vec2 corner : box(low, low + size)) stamp.outline.push_back(to_lattice(Vec{corner.x, corner.y}));
  workshop.set_stamp(key, stamp);
}

TEST_CASE("The guide and sharing change no path's length and haste only a little, for any body and any obstacles") {
  test::for_random_maps(60, [](test::RandomMap& made) {
    Workshop workshop = detail::MapAccess::data(made.map)->workshop->working_copy();
    const std::uint32_t stamps = made.random.below(4);
    for (std::uint64_t key = 0; key < stamps; ++key)
      add_random_stamp(made, workshop, key,
                       key < 2 ? Paint{Ground::Solid, Tier::Obstacle} : Paint{Ground::Floor, Tier::Tile});
    REQUIRE(workshop.rebuild());
    const Mesh& mesh = stamps > 0 || made.random.below(2) == 0 ? workshop.mesh() : *detail::MapAccess::mesh(made.map);
    Mesh unguided = mesh;
    unguided.guide = nullptr;
    Fitter fitter;
    Search guided;
    Search plain;
    Search hurried;
    for (int goal = 0; goal < 8; ++goal) {
      const float radius = goal == 0 ? 0 : made.any_radius();
      const auto any_place = [&] {
        const Vec2 point = made.awkward_point(radius);
        return fitter.start(mesh, {{point.x, point.y}, std::nullopt}, radius);
      };
      const std::optional<Place> to = any_place();
      for (int start = 0; start < 6 && to; ++start) {
        const std::optional<Place> from = any_place();
        if (!from) continue;
        CAPTURE(stamps, radius, start, from->position.x, from->position.y, to->position.x, to->position.y);
        const SearchRequest request{.from = *from, .to = *to, .width = width_for(radius), .shares = goal % 2 == 1};
        const double shortest = length_found(plain, unguided, {*from, *to, request.width});
        CHECK(length_found(guided, mesh, request) == Approx(shortest).margin(0.003));
        const double in_haste =
            length_found(hurried, mesh, {.from = *from, .to = *to, .width = request.width, .hurries = true});
        CHECK(in_haste >= shortest - 0.003);
        CHECK(in_haste <= std::max(shortest, (1 + haste) * shortest) + 0.003);
      }
    }
  });
}

TEST_CASE("The guide spares a long search most of its work, and a shared path most of the rest") {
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
  unguided.guide = nullptr;
  const auto place = [&](Vec point) { return Place{point, locate(mesh, {point, std::nullopt})}; };
  Search search;
  const auto work_on = [&](const Mesh& on, Vec from) {
    const std::uint64_t before = search.work();
    CHECK(length_found(search, on, {.from = place(from), .to = place({120.5, 120.5}), .width = 0.7F, .shares = true}) >
          400);
    return search.work() - before;
  };
  const std::uint64_t plain = work_on(unguided, {2.5, 120.5});
  const std::uint64_t guided = work_on(mesh, {2.5, 120.5});
  CHECK(guided < plain / 5);
  CHECK(work_on(mesh, {4.5, 118.5}) < guided / 3);
}

}  // namespace
}  // namespace npc::nav
