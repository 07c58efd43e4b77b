// Pieces of 3D levels, with y up.
#pragma once

#include <npc/bake.hpp>

#include <cmath>
#include <cstdint>
#include <random>

namespace npc::test {

/// A slab whose top is at y = 0, from -half to half along the ground.
inline bake::Level yard(float half) { return {.boxes = {{{-half, -1, -half}, {half, 0, half}}}, .up = Up::Y}; }

/// The corners go anticlockwise, seen from its front.
inline void add_quad(bake::Level& level, Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
  const auto first = static_cast<std::uint32_t>(level.vertices.size());
  level.vertices.insert(level.vertices.end(), {a, b, c, d});
  level.indices.insert(level.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
}

/// It faces up, and its height changes along x only.
inline void add_ramp(bake::Level& level, Vec3 low, Vec3 high) {
  add_quad(level, low, {low.x, low.y, high.z}, high, {high.x, high.y, low.z});
}

/// It has no thickness, and is 3 m high.
inline void add_screen(bake::Level& level, Vec2 from, Vec2 to) {
  add_quad(level, {from.x, 0, from.y}, {to.x, 0, to.y}, {to.x, 3, to.y}, {from.x, 3, from.y});
}

inline float between(std::mt19937& random, float low, float high) {
  return low + (high - low) * static_cast<float>(random() % 1000) / 1000;
}

/// A yard with tilted planks that lie over and through each other.
inline bake::Level jumble(std::mt19937& random) {
  const auto vector_between = [&](Vec3 low, Vec3 high) {
    return Vec3{between(random, low.x, high.x), between(random, low.y, high.y), between(random, low.z, high.z)};
  };
  bake::Level level = yard(10);
  for (int i = 0; i < 24; ++i) {
    const Vec3 middle = vector_between({-8, -0.5F, -8}, {8, 3, 8});
    const Vec3 half = vector_between({1, 0.05F, 0.5F}, {5, 0.3F, 2});
    level.boxes.push_back({middle - half, middle + half, vector_between({-0.4F, -1.5F, -0.4F}, {0.4F, 1.5F, 0.4F})});
  }
  return level;
}

/// The same level, turned so that z is up. Its boxes must not be turned.
inline bake::Level with_z_up(bake::Level level) {
  const auto turned = [](Vec3 v) { return Vec3(v.x, -v.z, v.y); };
  for (Vec3& vertex : level.vertices) vertex = turned(vertex);
  for (bake::Box& one : level.boxes) one = {turned(one.low), turned(one.high)};
  level.up = Up::Z;
  return level;
}

inline float ground_gap(Vec3 a, Vec3 b) { return std::hypot(a.x - b.x, a.z - b.z); }

}  // namespace npc::test
