// OBJ, glTF and GLB files, and the bake of those that are small enough to be quick.
#include "fuzz/use_map.hpp"

#include <npc/bake.hpp>

#include <algorithm>
#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace npc;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const bool is_gltf = bytes.starts_with('{') || bytes.starts_with("glTF");
  Result<bake::Level> level = is_gltf ? bake::parse_gltf(bytes) : bake::parse_obj(bytes);
  if (!level) {
    fuzz::require(level.error().message.starts_with("<memory>:"), "a refusal names the file");
    return 0;
  }
  fuzz::require(level->indices.size() % 3 == 0, "triangles are whole");
  float reach = 0;
  for (const std::uint32_t index : level->indices) {
    fuzz::require(index < level->vertices.size(), "indices are in range");
    const Vec3 vertex = level->vertices[index];
    fuzz::require(fuzz::is_finite(vertex), "vertices are finite");
    reach = std::max({reach, std::abs(vertex.x), std::abs(vertex.z)});
  }

  constexpr float most_reach = 12;  // Metres.
  if (reach > most_reach) level->scale = most_reach / reach;
  const Result<Map> map =
      bake::to_map(*level, {.voxel_size = 0.25F, .smallest_island = 0, .max_drop = 2, .max_jump = 1});
  if (map) {
    fuzz::use_map(*map);
  } else {
    fuzz::require(map.error().message.starts_with("bake: "), "the core takes whatever is baked");
  }
  return 0;
}
