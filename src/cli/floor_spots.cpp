#include "cli/floor_spots.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace npc::cli {
namespace {

/// Ground coordinates, then height. Turning a vector this way twice gives it back.
Vec3 with_height_last(Vec3 point, Up up) { return up == Up::Y ? Vec3(point.x, point.z, point.y) : point; }

/// The lattice is at 0.5 + spacing * index.
int first_index_from(float coordinate, int spacing) {
  return static_cast<int>(std::ceil((double{coordinate} - 0.5) / spacing));
}
float coordinate_of(int index, int spacing) { return static_cast<float>(index * spacing) + 0.5F; }

void add_spots_in(const std::array<Vec3, 3>& corners, int spacing, std::vector<Vec3>& spots) {
  // A spot on an edge may be rounded out of both triangles, so each is a little generous.
  constexpr float slack = 0.002F;
  const auto [top, bottom] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
  for (int row = first_index_from(top, spacing); coordinate_of(row, spacing) <= bottom; ++row) {
    const float y = coordinate_of(row, spacing);
    std::vector<Vec3> cuts;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Vec3 a = corners[i];
      const Vec3 b = corners[(i + 1) % corners.size()];
      if (a.y == b.y || y < std::min(a.y, b.y) || y > std::max(a.y, b.y)) continue;
      cuts.push_back(a + (b - a) * ((y - a.y) / (b.y - a.y)));
    }
    if (cuts.empty()) continue;
    const auto [left, right] = std::ranges::minmax(cuts, {}, [](Vec3 cut) { return cut.x; });
    for (int column = first_index_from(left.x - slack, spacing); coordinate_of(column, spacing) <= right.x + slack;
         ++column) {
      const float x = coordinate_of(column, spacing);
      const float along = right.x > left.x ? std::clamp((x - left.x) / (right.x - left.x), 0.0F, 1.0F) : 0;
      spots.emplace_back(x, y, left.z + (right.z - left.z) * along);
    }
  }
}

std::vector<MapTriangle> square_for(std::size_t wanted, Up up) {
  // Ten square metres each.
  const auto half = static_cast<float>(std::ceil(std::sqrt(2.5 * static_cast<double>(wanted))));
  const auto corner = [&](float x, float y) { return with_height_last({x * half, y * half, 0}, up); };
  return {{corner(-1, -1), corner(1, -1), corner(1, 1)}, {corner(-1, -1), corner(1, 1), corner(-1, 1)}};
}

}  // namespace

std::vector<Vec3> floor_spots(const Map& map, std::size_t wanted) {
  constexpr double ample = 1e6;
  const double area = map.is_open_plane() ? 0 : map.walkable_area();
  const int spacing =
      std::max(1, static_cast<int>(std::sqrt(area / std::max(ample, 4.0 * static_cast<double>(wanted)))));
  const Up up = map.up();
  std::vector<Vec3> spots;
  for (const MapTriangle& piece : map.is_open_plane() ? square_for(wanted, up) : map.triangles()) {
    if (piece.low_wall) continue;
    add_spots_in({with_height_last(piece.a, up), with_height_last(piece.b, up), with_height_last(piece.c, up)}, spacing,
                 spots);
  }
  constexpr float same_floor = 0.5F;  // Metres.
  std::ranges::sort(spots, {}, [](Vec3 spot) { return std::tuple(spot.y, spot.x, spot.z); });
  const auto repeats = std::unique(spots.begin(), spots.end(),
                                   [](Vec3 a, Vec3 b) { return a.x == b.x && a.y == b.y && b.z - a.z < same_floor; });
  spots.erase(repeats, spots.end());
  for (Vec3& spot : spots) spot = with_height_last(spot, up);
  return spots;
}

}  // namespace npc::cli
