#include <npc/geometry.hpp>
#include "base/float_mode.hpp"

namespace npc {

Polygon tile(int x, int y, float tile_size) {
  const base::StandardFloatMode float_mode;
  const auto corner = [&](double right, double up) { return Vec2((x + right) * tile_size, (y + up) * tile_size); };
  return box(corner(0, 0), corner(1, 1));
}

}  // namespace npc
