#include "io/replay/outlines.hpp"

#include "io/replay/recording.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

namespace npc::io {
namespace {

using Corner = std::pair<float, float>;
using Edge = std::pair<Corner, Corner>;

/// With every triangle wound the same way, an inner edge is cancelled by its neighbour's, which runs backwards.
std::multimap<Corner, Corner> outer_edges(std::span<const MapTriangle> triangles, Up up, bool low_walls) {
  std::vector<Edge> edges;
  std::vector<Edge> backwards;
  const auto add = [&](Vec2 from, Vec2 to) {
    edges.emplace_back(Corner{from.x, from.y}, Corner{to.x, to.y});
    backwards.emplace_back(edges.back().second, edges.back().first);
  };
  for (const MapTriangle& triangle : triangles) {
    if (triangle.low_wall != low_walls) continue;
    const Vec2 a = ground_of(triangle.a, up);
    Vec2 b = ground_of(triangle.b, up);
    Vec2 c = ground_of(triangle.c, up);
    if ((b.x - a.x) * (c.y - a.y) < (b.y - a.y) * (c.x - a.x)) std::swap(b, c);
    add(a, b);
    add(b, c);
    add(c, a);
  }
  std::ranges::sort(edges);
  std::ranges::sort(backwards);
  std::multimap<Corner, Corner> outer;
  std::set_difference(edges.begin(), edges.end(), backwards.begin(), backwards.end(),
                      std::inserter(outer, outer.end()));
  return outer;
}

}  // namespace

std::vector<Polygon> outlines_of(std::span<const MapTriangle> triangles, Up up, bool low_walls) {
  std::multimap<Corner, Corner> edges = outer_edges(triangles, up, low_walls);
  std::vector<Polygon> outlines;
  while (!edges.empty()) {
    // As many edges leave a corner as reach it, so the walk can only end where it began.
    Polygon& outline = outlines.emplace_back();
    for (auto edge = edges.begin(); edge != edges.end();) {
      const auto [from, to] = *edge;
      outline.emplace_back(from.first, from.second);
      edges.erase(edge);
      edge = edges.find(to);
    }
  }
  return outlines;
}

}  // namespace npc::io
