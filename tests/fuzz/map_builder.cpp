// Builds maps from arbitrary polygons and tiles. A map that is accepted must answer queries sensibly.
#include "fuzz/use_map.hpp"

#include <fuzzer/FuzzedDataProvider.h>
#include <npc/npc.hpp>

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
  }
  return Map::from_shapes(def);
}

Result<Map> tiles_from(FuzzedDataProvider& input) {
  TileMapDef def{.width = input.ConsumeIntegralInRange(1, 40),
                 .tile_size = input.PickValueInArray({1.0F, 0.01F, 0.333F, 0.7F, 16.0F})};
  def.blocked = input.ConsumeRemainingBytes<std::uint8_t>();
  for (std::uint8_t& tile : def.blocked) tile %= 3;
  def.height = static_cast<int>(def.blocked.size()) / def.width;
  def.blocked.resize(static_cast<std::size_t>(def.width) * static_cast<std::size_t>(def.height));
  return Map::from_tiles(def);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider input(data, size);
  const Result<Map> map = input.ConsumeBool() ? shapes_from(input) : tiles_from(input);
  if (map) fuzz::use_map(*map);
  return 0;
}
