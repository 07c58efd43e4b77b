// What every fuzzer does with a map that was accepted.
#pragma once

#include <npc/npc.hpp>

#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace npc::fuzz {

inline void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "not so: %s\n", what);
  std::abort();
}

inline bool is_finite(Vec3 v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

/// Plans from corner to corner at two sizes, and walks a little of the way.
inline void use_map(const Map& map) {
  const Bounds bounds = map.bounds();
  Pathfinder pathfinder(map);
  World world = World::create({.map = map, .on_error = [](const Error&) {}}).value();
  for (const float radius : {0.0F, 0.35F}) {
    const Result<Vec3> from = map.nearest_point(bounds.low, radius);
    const Result<Vec3> to = map.nearest_point(bounds.high, radius);
    if (!from || !to) continue;
    require(is_finite(*from) && is_finite(*to), "the nearest points are finite");
    require(static_cast<bool>(map.line_of_sight(*from, *to)), "sight can be tested between points of the map");
    if (const Result<Path> path = pathfinder.find(*from, *to, radius, {{"mud", 3}})) {
      require(!path->points.empty() && std::isfinite(path->length), "a path has points and a length");
    }
    if (const Result<AgentId> id = world.spawn({.position = *from, .radius = radius, .walk_speed = 30})) {
      world.order(*id, GoTo{*to});
    }
  }
  world.run_for(0.2);
  for (const Agent& agent : world.agents()) require(is_finite(agent.position), "positions are finite");
}

}  // namespace npc::fuzz
