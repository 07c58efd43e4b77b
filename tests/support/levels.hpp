// Small levels with floors above floors, as surfaces.
#pragma once

#include <npc/map.hpp>

#include <cmath>
#include <initializer_list>

namespace npc::test {

inline void add_polygon(SurfaceDef& def, std::initializer_list<Vec3> corners) {
  std::vector<std::uint32_t>& polygon = def.polygons.emplace_back();
  for (const Vec3 corner : corners) {
    polygon.push_back(static_cast<std::uint32_t>(def.vertices.size()));
    def.vertices.push_back(corner);
  }
}

/// A rectangle that rises along x.
inline void add_slab(SurfaceDef& def, Vec2 low, Vec2 high, float west, float east) {
  add_polygon(def, {{low.x, low.y, west}, {high.x, low.y, east}, {high.x, high.y, east}, {low.x, high.y, west}});
}

/// A hall of 30 x 10 m. A stair at its east end turns back to a gallery 3 m above it, along y = 5.5 from x = 30 to 5.
inline SurfaceDef hall_with_gallery() {
  SurfaceDef def;
  add_slab(def, {0, 0}, {30, 10}, 0, 0);
  add_slab(def, {30, 0}, {36, 3}, 0, 1.5);
  add_slab(def, {36, 0}, {39, 7}, 1.5, 1.5);
  add_slab(def, {30, 4}, {36, 7}, 3, 1.5);
  add_slab(def, {5, 4}, {30, 7}, 3, 3);
  return def;
}

/// A yard of 30 x 11 m. In the middle of it a ramp leads from (8, 5.5) up to a deck at 3 m, from x = 14 to 25.
inline SurfaceDef yard_with_ramp() {
  SurfaceDef def;
  add_slab(def, {0, 0}, {30, 4}, 0, 0);
  add_slab(def, {0, 7}, {30, 11}, 0, 0);
  add_slab(def, {0, 4}, {8, 7}, 0, 0);
  add_slab(def, {14, 4}, {30, 7}, 0, 0);
  add_slab(def, {8, 4}, {14, 7}, 0, 3);
  add_slab(def, {14, 4}, {25, 7}, 3, 3);
  return def;
}

/// Three turns of 3 m each round `centre`, from the +x axis. The steps reach from `inner` metres out to 3.
inline SurfaceDef spiral_stair(Vec2 centre, float inner) {
  constexpr int per_turn = 16;
  SurfaceDef def;
  const auto corner = [&](int step, float radius) {
    const float angle = 6.2831853F * static_cast<float>(step % per_turn) / per_turn;
    return Vec3(centre.x + radius * std::cos(angle), centre.y + radius * std::sin(angle),
                3 * static_cast<float>(step) / per_turn);
  };
  for (int step = 0; step < 3 * per_turn; ++step)
    add_polygon(def, {corner(step, inner), corner(step, 3), corner(step + 1, 3), corner(step + 1, inner)});
  return def;
}

}  // namespace npc::test
