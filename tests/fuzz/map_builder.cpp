// Builds maps from arbitrary polygons, tiles and surfaces. A map that is accepted must answer queries sensibly.
#include "fuzz/use_map.hpp"

#include <fuzzer/FuzzedDataProvider.h>
#include <npc/npc.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace {

using namespace npc;

/// Mostly on a coarse grid, where edges overlap and meet at corners, at scales from the map's lattice to its limit.
class Coordinates {
 public:
  explicit Coordinates(FuzzedDataProvider& input)
      : input_(input),
        scale_(input.PickValueInArray({1.0F, 0.25F, 0.1F, 0.001F, 0.0003F, 3.7F})),
        origin_(input.PickValueInArray({0.0F, 0.0F, 63.9F, -9'990.0F})) {}

  float next() {
    const auto step = input_.ConsumeIntegral<std::int8_t>();
    if (step == INT8_MIN) return std::bit_cast<float>(input_.ConsumeIntegral<std::uint32_t>());
    return origin_ + scale_ * static_cast<float>(step);
  }

 private:
  FuzzedDataProvider& input_;
  float scale_;
  float origin_;
};

Result<Map> shapes_from(FuzzedDataProvider& input) {
  ShapeMapDef def{.up = input.ConsumeBool() ? Up::Y : Up::Z};
  Coordinates coordinates(input);
  while (input.remaining_bytes() > 0) {
    const std::array lists{&def.floors, &def.walls, &def.low_walls};
    Polygon& polygon = lists[input.ConsumeIntegralInRange<std::size_t>(0, 2)]->emplace_back();
    polygon.resize(input.ConsumeIntegralInRange<std::size_t>(2, 12));
    for (Vec2& corner : polygon) corner = {coordinates.next(), coordinates.next()};
    if (polygon.size() == 2) polygon = box(polygon[0], polygon[1]);
    if (input.ConsumeIntegral<std::uint8_t>() % 8 == 1) def.terrain.push_back({"mud", polygon});
  }
  return Map::from_shapes(def);
}

Result<Map> tiles_from(FuzzedDataProvider& input) {
  TileMapDef def{.width = input.ConsumeIntegralInRange(1, 40),
                 .tile_size = input.PickValueInArray({1.0F, 0.01F, 0.333F, 0.7F, 16.0F})};
  def.blocked = input.ConsumeRemainingBytes<std::uint8_t>();

  def.height = static_cast<int>(def.blocked.size()) / def.width;
  def.blocked.resize(static_cast<std::size_t>(def.width) * static_cast<std::size_t>(def.height));
  def.terrain_kinds = {"mud", "road"};
  for (std::uint8_t& tile : def.blocked) {
    def.terrain.push_back(tile / 100);
    tile %= 3;
  }
  return Map::from_tiles(def);
}

/// Few vertices, so that polygons share sides and lie over each other.
Result<Map> surface_from(FuzzedDataProvider& input) {
  SurfaceDef def;
  Coordinates coordinates(input);
  def.vertices.resize(input.ConsumeIntegralInRange<std::size_t>(3, 16));
  for (Vec3& vertex : def.vertices)
    vertex = {coordinates.next(), coordinates.next(), input.PickValueInArray({0.0F, 0.0F, 0.2F, 1.0F, 3.0F})};
  const auto any_vertex = [&] {
    return input.ConsumeIntegralInRange<std::uint32_t>(0, static_cast<std::uint32_t>(def.vertices.size()) - 1);
  };
  while (input.remaining_bytes() > 0) {
    const auto corners = input.ConsumeIntegralInRange<std::size_t>(2, 6);
    if (corners == 2) {
      def.detail.push_back({def.vertices[any_vertex()], def.vertices[any_vertex()], def.vertices[any_vertex()]});
    } else {
      std::generate_n(std::back_inserter(def.polygons.emplace_back()), corners, any_vertex);
    }
  }
  return Map::from_surface(def);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider input(data, size);
  const Result<Map> map = input.PickValueInArray({shapes_from, tiles_from, surface_from})(input);
  if (map) fuzz::use_map(*map);
  return 0;
}
