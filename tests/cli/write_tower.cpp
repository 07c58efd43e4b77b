// Writes tower.npcmap: three floors of 6 x 6 m, at heights 0, 4 and 8, with y up.
#include <npc/map.hpp>

#include <fstream>

int main() {
  npc::SurfaceDef def{.polygons = {{0, 1, 2, 3}, {4, 5, 6, 7}, {8, 9, 10, 11}}, .up = npc::Up::Y};
  for (const float height : {0.0F, 4.0F, 8.0F}) {
    for (const npc::Vec2 corner : npc::box({0, 0}, {6, 6})) def.vertices.emplace_back(corner.x, height, corner.y);
  }
  std::ofstream file("tower.npcmap", std::ios::binary);
  for (const std::uint8_t byte : npc::Map::from_surface(def).value().save()) file.put(static_cast<char>(byte));
  return file.flush() ? 0 : 1;
}
