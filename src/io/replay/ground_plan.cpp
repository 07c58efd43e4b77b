#include "io/replay/ground_plan.hpp"

#include "io/replay/recording.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>
#include <utility>

namespace npc::io {
namespace {

// Metres.
constexpr float thinnest_band = 0.25F;
constexpr float least_headroom = 1.5F;
constexpr float least_shaded_range = 3;  ///< So that a kerb does not look like a storey.

constexpr float most_bands = 128;
constexpr Colour darkest_floor{196, 189, 176};
constexpr std::uint8_t tint_alpha = 140;

/// Cuts shapes at the heights halfway between the middles of bands.
class Slicer {
 public:
  Slicer(float thickness, Up up) : thickness_(thickness), up_(up) {}

  [[nodiscard]] float middle_of(int band) const { return static_cast<float>(band) * thickness_; }

  /// Visits a band's number and the part of the line that is in it.
  template <class Visit>
  void slice(Vec3 from, Vec3 to, Visit visit) const {
    const auto [lowest, highest] = std::minmax({band_of(from), band_of(to)});
    for (int band = lowest; band <= highest; ++band)
      visit(band, std::array{nearest_in(band, from, to), nearest_in(band, to, from)});
  }

  void slice(const MapTriangle& triangle, std::map<int, std::vector<MapTriangle>>& pieces) const {
    if (const int band = band_of(triangle.a); band == band_of(triangle.b) && band == band_of(triangle.c)) {
      pieces[band].push_back(triangle);
      return;
    }
    // The parts of its sides that are in one band go round a convex piece of it.
    std::map<int, std::vector<Vec3>> rims;
    const auto add = [&](int band, const std::array<Vec3, 2>& ends) {
      rims[band].insert(rims[band].end(), ends.begin(), ends.end());
    };
    slice(triangle.a, triangle.b, add);
    slice(triangle.b, triangle.c, add);
    slice(triangle.c, triangle.a, add);
    for (const auto& [band, rim] : rims) {
      for (std::size_t i = 2; i < rim.size(); ++i)
        pieces[band].push_back({rim[0], rim[i - 1], rim[i], triangle.low_wall, triangle.terrain});
    }
  }

 private:
  [[nodiscard]] int band_of(Vec3 point) const {
    return static_cast<int>(std::floor(height_of(point, up_) / thickness_ + 0.5F));
  }

  /// The first point on the way from `end` to `other` that is in a band.
  [[nodiscard]] Vec3 nearest_in(int band, Vec3 end, Vec3 other) const {
    if (band_of(end) == band) return end;
    const bool rises = band_of(end) < band;
    const float height = (static_cast<float>(band) + (rises ? -0.5F : 0.5F)) * thickness_;
    // Always from the lower end, so that the triangles on both sides of the line get the very same point.
    const Vec3 low = rises ? end : other;
    const Vec3 span = (rises ? other : end) - low;
    return low + span * std::clamp((height - height_of(low, up_)) / height_of(span, up_), 0.0F, 1.0F);
  }

  float thickness_;
  Up up_;
};

float thickness_for(std::span<const MapTriangle> triangles, Up up) {
  float lowest = limits::coordinate;
  float highest = -limits::coordinate;
  for (const MapTriangle& triangle : triangles) {
    for (const Vec3 corner : {triangle.a, triangle.b, triangle.c}) {
      lowest = std::min(lowest, height_of(corner, up));
      highest = std::max(highest, height_of(corner, up));
    }
  }
  float thickness = thinnest_band;
  while (highest - lowest > most_bands * thickness) thickness *= 2;
  return thickness;
}

HeightBand band_from(std::span<const MapTriangle> pieces, Up up) {
  HeightBand band{.floor = outlines_of(pieces, up, false), .low_walls = outlines_of(pieces, up, true)};
  std::map<std::string, std::vector<MapTriangle>> by_kind;
  for (const MapTriangle& piece : pieces) {
    if (!piece.terrain.empty() && !piece.low_wall) by_kind[piece.terrain].push_back(piece);
  }
  for (const auto& [kind, own] : by_kind) band.terrain[kind] = outlines_of(own, up, false);
  return band;
}

void shade_by_height(std::vector<HeightBand>& bands) {
  for (HeightBand& band : bands) {
    const float top = bands.back().height;
    const float depth = (top - band.height) / std::max(least_shaded_range, top - bands.front().height);
    const auto blend = [depth](std::uint8_t Colour::*channel) {
      return static_cast<std::uint8_t>(std::lround(std::lerp(lightest_floor.*channel, darkest_floor.*channel, depth)));
    };
    band.shade = {blend(&Colour::red), blend(&Colour::green), blend(&Colour::blue)};
  }
}

/// The commonest kinds get the colour that a reader expects. Others take those that are left, in turn.
std::map<std::string, Colour> tints_for(std::span<const HeightBand> bands) {
  constexpr auto usual = std::to_array<std::pair<std::string_view, Colour>>({
      {"swamp", {150, 110, 200, tint_alpha}},
      {"ice", {110, 220, 210, tint_alpha}},
      {"lava", {240, 110, 90, tint_alpha}},
      {"sand", {235, 205, 90, tint_alpha}},
      {"grass", {120, 190, 90, tint_alpha}},
      {"mud", {150, 105, 60, tint_alpha}},
      {"road", {140, 140, 150, tint_alpha}},
      {"water", {50, 130, 230, tint_alpha}},
  });
  std::set<std::string, std::less<>> kinds;
  for (const HeightBand& band : bands) {
    for (const auto& entry : band.terrain) kinds.insert(entry.first);
  }
  std::map<std::string, Colour> tints;
  std::vector<Colour> spare;
  for (const auto& [kind, tint] : usual) {
    if (kinds.contains(kind)) {
      tints.emplace(kind, tint);
    } else {
      spare.push_back(tint);
    }
  }
  spare.push_back({230, 120, 180, tint_alpha});
  std::size_t turn = 0;
  for (const std::string& kind : kinds) {
    if (!tints.contains(kind)) tints.emplace(kind, spare[turn++ % spare.size()]);
  }
  return tints;
}

bool encloses(std::span<const Polygon> outlines, Vec2 point) {
  int winding = 0;
  for (const Polygon& outline : outlines) {
    Vec2 from = outline.back();
    for (const Vec2 to : outline) {
      const bool crosses = (from.y > point.y) != (to.y > point.y);
      if (crosses && point.x < from.x + (to.x - from.x) * (point.y - from.y) / (to.y - from.y))
        winding += to.y > from.y ? 1 : -1;
      from = to;
    }
  }
  return winding != 0;
}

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

std::vector<DebugShapes::Line> lines_of(const Map& map, bool DebugDrawDef::*part) {
  // With a tag of its own, this world has no effect on the ids of the game's.
  return debug_shapes_of(World::create({.map = map, .tag = 1}).value(), only({part})).lines;
}

GroundPlan plan_of(const Map& map) {
  const Up up = map.up();
  const std::vector<MapTriangle> triangles = map.triangles();
  const float thickness = thickness_for(triangles, up);
  const Slicer slicer(thickness, up);
  std::map<int, std::vector<MapTriangle>> pieces;
  for (const MapTriangle& triangle : triangles) slicer.slice(triangle, pieces);

  std::map<int, std::vector<std::array<Vec2, 2>>> edges;
  for (const DebugShapes::Line& wall :
       pieces.size() > 1 ? lines_of(map, &DebugDrawDef::walls) : std::vector<DebugShapes::Line>{}) {
    slicer.slice(wall.from, wall.to, [&](int band, const std::array<Vec3, 2>& ends) {
      edges[band].push_back({ground_of(ends[0], up), ground_of(ends[1], up)});
    });
  }

  GroundPlan plan{.headroom = std::max(least_headroom, 2 * thickness)};
  for (const auto& [number, own] : pieces) {
    HeightBand& band = plan.bands.emplace_back(band_from(own, up));
    band.height = slicer.middle_of(number);
    band.edges = std::move(edges[number]);
  }
  shade_by_height(plan.bands);
  plan.tints = tints_for(plan.bands);
  return plan;
}

std::size_t bands_beneath(const GroundPlan& plan, float height) {
  const auto is_beneath = [&](const HeightBand& band) { return band.height < height + plan.headroom; };
  return static_cast<std::size_t>(std::ranges::partition_point(plan.bands, is_beneath) - plan.bands.begin());
}

bool is_covered(const GroundPlan& plan, Vec2 position, float height) {
  // The lowest floor is never a roof, wherever the game has put a body.
  const std::size_t first = std::min(plan.bands.size(), std::max<std::size_t>(1, bands_beneath(plan, height)));
  return std::ranges::any_of(std::span(plan.bands).subspan(first),
                             [&](const HeightBand& band) { return encloses(band.floor, position); });
}

}  // namespace npc::io
