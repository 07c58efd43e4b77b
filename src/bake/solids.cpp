// From inside a solid, the face overhead is seen from behind. So is a deck of no thickness, but that has open edges:
//
//        +--^--+        --^--^--        +--^--+
//        |     |                        | -v- |
//     --^+--^--+^--   --^--^--^--    --^+--^--+^--
//         solid           deck           room
#include "bake/solids.hpp"

#include "bake/face_edges.hpp"

#include <glm/geometric.hpp>

#include <limits>
#include <optional>

namespace npc::bake {
namespace {

constexpr float endless = std::numeric_limits<float>::infinity();
constexpr float touching = 0.001F;  // Metres. Faces this near are meant to coincide.

/// Nothing if a vertical line through the point misses the face.
std::optional<float> height_on(const Face& face, Vec3 point) {
  std::array<double, 3> weights{};
  double height = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const Position from = Position(face.corners[(i + 1) % 3]) - Position(point);
    const Position to = Position(face.corners[(i + 2) % 3]) - Position(point);
    weights[i] = glm::cross(from, to).y;
    height += weights[i] * face.corners[i].y;
  }
  const auto [least, most] = std::ranges::minmax(weights);
  const double sum = weights[0] + weights[1] + weights[2];
  if (sum == 0 || (least < 0 && most > 0)) return std::nullopt;
  return static_cast<float>(height / sum);
}

/// The two faces that look up, under and over a spot of floor.
struct Cover {
  std::uint32_t ground = 0;
  std::uint32_t top = 0;
  float floor_height = 0;
};

/// Nothing if the polygon lies under the sky or a ceiling.
std::optional<Cover> cover_of(const Poly& poly, const BinnedLevel& level) {
  if (poly.detail.empty()) return std::nullopt;
  const Grid& grid = level.grid;
  const Vec3 spot = (poly.detail[0][0] + poly.detail[0][1] + poly.detail[0][2]) / 3.0F;
  // The polygon's own height is rough, but nothing lies half way up its headroom.
  const float waist = spot.y + static_cast<float>(grid.headroom) * grid.voxel_height / 2;
  Cover cover{.floor_height = -endless};
  float top = endless;
  float ceiling = endless;
  const auto meet = [&](std::uint32_t index) {
    const Face& face = level.faces[index];
    const std::optional<float> height = face.normal.y != 0 ? height_on(face, spot) : std::nullopt;
    if (!height) return;
    if (face.normal.y < 0) {
      if (*height > waist) ceiling = std::min(ceiling, *height);
    } else if (*height > waist && *height < top) {
      top = *height;
      cover.top = index;
    } else if (*height <= waist && *height > cover.floor_height) {
      cover.floor_height = *height;
      cover.ground = index;
    }
  };
  const glm::ivec3 at(spot / (grid.voxel_size * float{tile_side}));
  const int tile_index = at.z * grid.tiles_x + at.x;
  const TileContents& tile = level.tiles[static_cast<std::size_t>(tile_index)];
  for (const std::uint32_t index : tile.triangles) meet(index);
  for (const std::uint32_t first : tile.boxes) {
    for (std::uint32_t i = 0; i < faces_per_box; ++i) meet(first + i);
  }
  // The underside of what rests on the top is no ceiling.
  if (top == endless || ceiling < top - touching || cover.floor_height == -endless) return std::nullopt;
  return cover;
}

/// Faces that are joined two to an edge, and wound alike.
struct Shape {
  Vec3 low{endless, endless, endless};
  Vec3 high{-endless, -endless, -endless};
  float highest_opening = -endless;  ///< Many a solid is modelled with no underside.
};

class Shapes {
 public:
  explicit Shapes(std::span<const Face> faces) : groups_(faces.size()), shapes_(faces.size()) {
    std::vector<float> openings(faces.size(), -endless);
    for_each_edge_group(faces, [&](std::span<const std::uint32_t> edges) {
      const Vec3 start = edge_start(faces, edges[0]);
      // On closed shapes, however many meet here, as many edges run one way as the other.
      int balance = 0;
      for (const std::uint32_t edge : edges) {
        const auto& [a, b, c] = faces[edge / 3].corners;
        const bool is_as_wound = glm::dot(glm::cross(b - a, c - a), faces[edge / 3].normal) > 0;
        balance += (edge_start(faces, edge) == start) == is_as_wound ? 1 : -1;
      }
      if (balance == 0) {
        if (edges.size() == 2) groups_.join(edges[0] / 3, edges[1] / 3);
        return;
      }
      const float height = std::max(start.y, edge_end(faces, edges[0]).y);
      for (const std::uint32_t edge : edges) openings[edge / 3] = std::max(openings[edge / 3], height);
    });
    for (std::uint32_t face = 0; face < faces.size(); ++face) {
      const auto [low, high] = bounds_of(faces.subspan(face, 1));
      Shape& shape = of(face);
      shape = {glm::min(shape.low, low), glm::max(shape.high, high), std::max(shape.highest_opening, openings[face])};
    }
  }

  Shape& of(std::uint32_t face) { return shapes_[groups_.find(face)]; }

 private:
  UnionFind groups_;
  std::vector<Shape> shapes_;
};

bool reaches_beyond(const Shape& ground, const Shape& solid) {
  const Vec3 excess = glm::max(solid.low - ground.low, ground.high - solid.high);
  return std::max(excess.x, excess.z) > touching;
}

}  // namespace

void drop_floors_in_solids(PolyMesh& mesh, const BinnedLevel& level) {
  UnionFind islands = find_islands(mesh);
  std::vector<bool> is_open(mesh.polys.size());  // By island, as is `has_ground_outside`.
  std::vector<std::optional<Cover>> covers(mesh.polys.size());
  for (std::uint32_t poly = 0; poly < mesh.polys.size(); ++poly) {
    if (!is_open[islands.find(poly)]) covers[poly] = cover_of(mesh.polys[poly], level);
    if (!covers[poly]) is_open[islands.find(poly)] = true;
  }

  // A floor of the solid's own is a room that somebody means to use, by way of a link or a teleport.
  std::vector<bool> has_ground_outside(mesh.polys.size());
  std::optional<Shapes> shapes;  // Slow to find, and most levels need none.
  const float step = static_cast<float>(level.grid.climb) * level.grid.voxel_height;
  for (std::uint32_t poly = 0; poly < mesh.polys.size(); ++poly) {
    const std::uint32_t island = islands.find(poly);
    const std::optional<Cover>& cover = covers[poly];
    if (is_open[island] || !cover) continue;
    if (!shapes) shapes.emplace(level.faces);
    const Shape& solid = shapes->of(cover->top);
    // A deck with a face on each side is closed too, but does not come down to the floor.
    if (std::max(solid.highest_opening, solid.low.y) > cover->floor_height + step) is_open[island] = true;
    if (reaches_beyond(shapes->of(cover->ground), solid)) has_ground_outside[island] = true;
  }
  drop_polys(
      mesh, [&](std::uint32_t poly) { return !is_open[islands.find(poly)] && has_ground_outside[islands.find(poly)]; });
}

}  // namespace npc::bake
