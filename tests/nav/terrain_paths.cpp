// Paths over terrain, against Dijkstra's method on a fine grid.
#include "base/random.hpp"
#include "support/catch.hpp"

#include <glm/geometric.hpp>
#include <npc/npc.hpp>

#include <numeric>
#include <queue>

using namespace npc;

namespace {

constexpr int country_side = 96;

class Country {
 public:
  const std::vector<TerrainRule> rules{{.kind = "road", .cost = 0.4F}, {.kind = "mud", .cost = 4}};
  TileMapDef tiles{.width = country_side, .height = country_side, .terrain_kinds = {"road", "mud"}};

  explicit Country(base::Random& random) {
    tiles.blocked.resize(std::size_t{country_side} * country_side);
    tiles.terrain.resize(tiles.blocked.size());
    const auto paint = [&](int count, int longest, int widest, std::uint8_t kind, auto& layer) {
      for (int i = 0; i < count; ++i) {
        const auto up_to = [&](int most) { return static_cast<int>(random.below(static_cast<std::uint32_t>(most))); };
        const int along = up_to(country_side);
        const int across = up_to(country_side);
        const int length = 3 + up_to(longest);
        const int width = 2 + up_to(widest);
        for (int a = along; a < std::min(along + length, country_side); ++a) {
          for (int b = across; b < std::min(across + width, country_side); ++b)
            layer[i % 2 == 0 ? index_of(a, b) : index_of(b, a)] = kind;
        }
      }
    };
    paint(25, 20, 14, 2, tiles.terrain);
    paint(16, 70, 2, 1, tiles.terrain);
    paint(30, 12, 4, 1, tiles.blocked);
  }

  [[nodiscard]] bool is_free(int x, int y) const {
    return std::min(x, y) >= 0 && std::max(x, y) < country_side && tiles.blocked[index_of(x, y)] == 0;
  }

  /// By samples. A wall costs a great deal.
  [[nodiscard]] double cost_of(Vec2 from, Vec2 to, int samples_per_metre) const {
    const int count = static_cast<int>(glm::distance(from, to) * static_cast<float>(samples_per_metre)) + 1;
    double sum = 0;
    for (int i = 0; i < count; ++i) {
      const Vec2 point = from + (to - from) * ((static_cast<float>(i) + 0.5F) / static_cast<float>(count));
      const std::size_t tile = index_of(static_cast<int>(point.x), static_cast<int>(point.y));
      sum += tiles.blocked[tile] != 0 ? 1e6 : std::array{1.0, 0.4, 4.0}[tiles.terrain[tile]];
    }
    return sum * glm::distance(from, to) / count;
  }

  /// From the middle of a tile to that of each, by lines in 32 directions.
  [[nodiscard]] std::vector<double> least_costs_from(int x, int y) const {
    std::vector<double> least(tiles.blocked.size(), 1e5);
    std::priority_queue<std::tuple<double, int, int>> open;
    least[index_of(x, y)] = 0;
    for (open.emplace(0, x, y); !open.empty();) {
      const auto [gain, from_x, from_y] = open.top();
      open.pop();
      for (int way = 0; way < 49 && -gain <= least[index_of(from_x, from_y)]; ++way) {
        const int to_x = from_x + way % 7 - 3;
        const int to_y = from_y + way / 7 - 3;
        if (std::gcd(way % 7 - 3, way / 7 - 3) != 1 || !is_free(to_x, to_y) || least[index_of(to_x, to_y)] <= -gain)
          continue;
        const double cost = -gain + cost_of(Vec2(from_x, from_y) + 0.5F, Vec2(to_x, to_y) + 0.5F, 4);
        if (cost >= least[index_of(to_x, to_y)]) continue;
        least[index_of(to_x, to_y)] = cost;
        open.emplace(-cost, to_x, to_y);
      }
    }
    return least;
  }

  static std::size_t index_of(int x, int y) {
    return static_cast<std::size_t>(y) * country_side + static_cast<std::size_t>(x);
  }
};

}  // namespace

TEST_CASE("Paths over terrain cost within 3% of the cheapest on average, also among obstacles") {
  base::Random random = base::Random::stream(GENERATE(1U, 2U, 3U), 0);
  Country country(random);
  World world = World::create({.map = Map::from_tiles(country.tiles).value()}).value();
  const auto any_tile = [&] {
    const auto y = static_cast<int>(random.below(country_side));
    return std::pair(static_cast<int>(random.below(country_side)), y);
  };
  for (const int crates : {0, 40}) {
    for (int i = 0; i < crates; ++i) {
      const auto [x, y] = any_tile();
      world.add_obstacle({.outline = box(Vec2(x, y), Vec2(x + 1, y + 1))}).value();
      country.tiles.blocked[Country::index_of(x, y)] = 1;
    }
    std::pair start = any_tile();
    while (!country.is_free(start.first, start.second)) start = any_tile();
    const std::vector<double> least = country.least_costs_from(start.first, start.second);
    std::vector<double> ratios;
    for (int i = 0; i < 100; ++i) {
      const auto [x, y] = any_tile();
      const double cheapest = least[Country::index_of(x, y)];
      if (cheapest >= 1e5 || cheapest < 5) continue;
      const Path path =
          world.find_path(Vec2(start.first, start.second) + 0.5F, Vec2(x, y) + 0.5F, 0.2F, country.rules).value();
      REQUIRE(path.reaches_goal);
      double cost = 0;
      for (std::size_t leg = 1; leg < path.points.size(); ++leg)
        cost += country.cost_of(path.points[leg - 1], path.points[leg], 10);
      ratios.push_back(cost / cheapest);
    }
    CAPTURE(crates);
    REQUIRE(ratios.size() > 50);
    CHECK(std::accumulate(ratios.begin(), ratios.end(), 0.0) / static_cast<double>(ratios.size()) < 1.03);
    CHECK(std::ranges::max(ratios) < 1.25);
  }
}
