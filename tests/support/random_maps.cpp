#include "support/random_maps.hpp"

#include "base/trig.hpp"
#include "support/catch.hpp"
#include "support/seeds.hpp"

#include <cmath>

namespace npc::test {
namespace {

using base::Random;

template <class T>
T one_of(Random& random, std::initializer_list<T> choices) {
  return choices.begin()[random.below(static_cast<std::uint32_t>(choices.size()))];
}

int from_to(Random& random, int low, int high) {
  return low + static_cast<int>(random.below(static_cast<std::uint32_t>(high - low + 1)));
}

Xy within(Random& random, Xy low, Xy high) { return {random.between(low.x, high.x), random.between(low.y, high.y)}; }

Xy any_direction(Random& random) {
  const base::Vec direction = base::direction_at(random.between(-base::pi, base::pi));
  return {direction.x, direction.y};
}

/// Maps round their corners to 1/1024 m. The oracle has to be given the same ones.
Vec2 on_lattice(Xy point) { return glm::floor(point * 1024.0 + 0.5) / 1024.0; }

TileMapDef random_tiles(Random& random, bool rooms) {
  // The long ones span two chunks.
  const auto [width, height] = one_of(random, {std::pair(12, 12), {16, 9}, {38, 7}, {7, 38}, {35, 35}});
  TileMapDef def{.width = width, .height = height, .tile_size = one_of(random, {1.F, 1.F, 0.25F, 0.7F, 2.F, 5.F})};
  const double clutter = rooms ? 0.02 : random.between(0.05, 0.35) * std::min(1.0, 300.0 / (width * height));
  const int room_size = from_to(random, 4, 7) + (width * height > 300 ? 5 : 0);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const bool partition = rooms && ((x + 1) % room_size == 0 || (y + 1) % room_size == 0);
      const bool blocked = random.between(0, 1) < (partition ? 0.7 : clutter);
      def.blocked.push_back(blocked ? one_of<std::uint8_t>(random, {1, 1, 1, 2}) : 0);
    }
  }
  return def;
}

ShapeMapDef shapes_of(const TileMapDef& tiles) {
  const auto corner = [&](int x, int y) { return on_lattice(Xy(x, y) * static_cast<double>(tiles.tile_size)); };
  ShapeMapDef def{.floors = {box(corner(0, 0), corner(tiles.width, tiles.height))}};
  auto tile = tiles.blocked.begin();
  for (int y = 0; y < tiles.height; ++y) {
    for (int x = 0; x < tiles.width; ++x, ++tile) {
      if (*tile != 0) (*tile == 1 ? def.walls : def.low_walls).push_back(box(corner(x, y), corner(x + 1, y + 1)));
    }
  }
  return def;
}

enum class Style : std::uint8_t { Blocks, Fences, Pillars, Scribbles, Pegboard, Mixed };

/// Round the origin, in units.
std::vector<Xy> random_outline(Random& random, Style style) {
  const Xy along = any_direction(random);
  const Xy across{-along.y, along.x};
  const auto slab = [&](double length, double thickness) {
    return std::vector{-along * length, along * length, along * length + across * thickness,
                       -along * length + across * thickness};
  };
  const double size = random.between(0.3, 3);
  std::vector<Xy> corners;
  if (style == Style::Blocks) return slab(size, random.between(0.3, 3));
  if (style == Style::Fences) return slab(2 * size, one_of(random, {0.02, 0.05, 0.2}));
  if (style == Style::Pillars) {
    const int sides = one_of(random, {3, 3, 4, 6, 16});
    const double radius = size * one_of(random, {0.03, 0.1, 0.6});
    for (int i = 0; i < sides; ++i) {
      const base::Vec spoke = base::direction_at(2 * base::pi * i / sides - base::pi);
      corners.push_back((along * spoke.x + across * spoke.y) * radius);
    }
    return corners;
  }
  // Scribbles cross themselves. On a pegboard they also touch, repeat corners, and fold flat.
  for (int left = from_to(random, style == Style::Pegboard ? 1 : 3, 6); left > 0; --left) {
    corners.push_back(style == Style::Pegboard ? Xy{from_to(random, -2, 2), from_to(random, -2, 2)}
                                               : within(random, {-size, -size}, {size, size}));
  }
  return corners;
}

ShapeMapDef random_shapes(Random& random, Style style, double unit) {
  constexpr double side = 16;
  const double farthest = limits::coordinate - 26 * unit;
  const Xy origin = one_of(random, {Xy{0, 0}, Xy{-8, -8} * unit, Xy{farthest, -farthest}});
  const auto placed = [&](const std::vector<Xy>& outline, Xy centre, double scale) {
    Polygon polygon;
    for (const Xy corner : outline) polygon.push_back(on_lattice(origin + (centre + corner * scale) * unit));
    return polygon;
  };
  ShapeMapDef def{.floors = {placed({{0, 0}, {1, 0}, {1, 1}, {0, 1}}, {0, 0}, side)}};
  // A speck of floor sets where the chunks begin, so that their borders run through the middle of the map.
  if (random.below(2) == 0 && unit < 4) {
    const Xy speck = glm::floor(origin + side / 2 * unit - 32.0);
    if (speck.y > -limits::coordinate) def.floors.push_back({speck, speck + Xy{0.5, 0}, speck});
  }
  for (int left = from_to(random, 3, style == Style::Pillars ? 30 : 16); left > 0; --left) {
    const Style kind = style == Style::Mixed ? static_cast<Style>(random.below(5)) : style;
    Xy centre = within(random, {0, 0}, {side, side});
    if (kind == Style::Pegboard) centre = glm::floor(centre);
    auto* list = one_of(random, {&def.walls, &def.walls, &def.walls, &def.walls, &def.low_walls, &def.floors});
    list->push_back(placed(random_outline(random, kind), centre, 1));
  }
  return def;
}

RandomMap random_map(std::uint64_t seed) {
  Random random = Random::stream(seed, 0);
  const std::uint64_t kind = seed % 8;
  const auto with_oracles = [&](const Map& map, const ShapeMapDef& shapes, double unit) {
    const MapOracle drawn(shapes);
    return RandomMap{map,    drawn, drawn.is_finer_than_a_map() ? MapOracle(map.triangles()) : drawn,
                     random, unit,  kind >= 6};
  };
  if (kind < 6) {
    const double unit = one_of(random, {1.0, 1.0, 2.0, 4.0, 8.0});
    const ShapeMapDef def = random_shapes(random, static_cast<Style>(kind), unit);
    return with_oracles(Map::from_shapes(def).value(), def, unit);
  }
  const TileMapDef def = random_tiles(random, kind == 7);
  return with_oracles(Map::from_tiles(def).value(), shapes_of(def), def.tile_size);
}

Vec2 within_limits(Xy point) { return glm::clamp(Vec2(point), -limits::coordinate, limits::coordinate); }

}  // namespace

Vec2 RandomMap::any_point() {
  return within_limits(within(random, Xy(map.bounds().low) - unit / 2, Xy(map.bounds().high) + unit / 2));
}

Vec2 RandomMap::awkward_point(double radius) {
  const MapOracle::Line wall = oracle.rim()[random.below(static_cast<std::uint32_t>(oracle.rim().size()))];
  switch (random.below(6)) {
    case 0:
      return wall.from;
    case 1:
      return (wall.from + wall.to) / 2.0;
    case 2:
      return within_limits(wall.from + any_direction(random) * radius);
    default:
      return any_point();
  }
}

float RandomMap::any_radius() {
  const double units = one_of(random, {0.5, 1.0, random.between(0, 0.1), random.between(0.1, 0.6),
                                       random.between(0.1, 0.6), random.between(0.6, 2)});
  return std::min(static_cast<float>(units * unit), limits::radius);
}

void for_random_maps(std::uint64_t count, const std::function<void(RandomMap&)>& check) {
  // Rare maps: in the first two, rounding flattens the tip of a wall; the others wedge a body between corners.
  std::vector<std::uint64_t> seeds{875, 1'324, 566, 1'966};
  for (const std::uint64_t seed : seeds_to_try(count)) seeds.push_back(seed);
  for (const std::uint64_t seed : seeds) {
    CAPTURE(seed);
    RandomMap made = random_map(seed);
    check(made);
  }
}

}  // namespace npc::test
