// Moving AI maps.
#include "fuzz/use_map.hpp"

#include <npc/io/moving_ai.hpp>

#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace npc;
  const Result<TileMapDef> tiles = io::parse_moving_ai({reinterpret_cast<const char*>(data), size}, "m.map");
  if (!tiles) {
    fuzz::require(tiles.error().message.starts_with("m.map:"), "a refusal names the file");
    return 0;
  }
  fuzz::require(
      tiles->blocked.size() == static_cast<std::size_t>(tiles->width) * static_cast<std::size_t>(tiles->height),
      "there is an entry for each tile");
  if (const Result<Map> map = Map::from_tiles(*tiles)) fuzz::use_map(*map);
  return 0;
}
