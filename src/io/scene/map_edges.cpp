// Joins the maps of a Tiled world wherever there is floor on both sides of an edge.
#include "io/scene/read_realm.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace npc::io {
namespace {

// Tiles. Others than the player cross in the middle of a portal, so a long stretch gets several.
constexpr int longest_portal = 6;

/// A map where the world has it. Positions are the world's pixels.
struct Piece {
  LiveScene* scene = nullptr;
  Vec2 origin{0, 0};
  Vec2 low{0, 0};
  Vec2 high{0, 0};
  Vec2 tile{1, 1};

  [[nodiscard]] Vec2 metres_at(Vec2 pixel) const { return (pixel - origin) / tile * scene->file.tile_size; }
  [[nodiscard]] bool is_floor(Vec2 pixel) const {
    const Map& map = scene->world().map();
    const Vec2 ground = metres_at(pixel);
    const Result<Vec3> nearest = map.nearest_point(ground);
    return nearest && glm::distance(ground_of(Point(*nearest), map.up()), ground) < 0.01F * scene->file.tile_size;
  }
};

/// Where one map's right or bottom side lies along another's left or top.
class Edge {
 public:
  Edge(const Piece& before, const Piece& after, int axis)
      : before_(before), after_(after), across_(axis), along_(1 - axis) {}

  void join(std::vector<PortalEntry>& portals, const Origin& origin) const {
    if (before_.high[across_] != after_.low[across_]) return;
    const float step = before_.tile[along_];
    const float first = std::max(before_.low[along_], after_.low[along_]);
    const auto tiles = static_cast<int>((std::min(before_.high[along_], after_.high[along_]) - first) / step);
    int count = 0;
    for (int tile = 0, open = 0; tile <= tiles; ++tile) {
      const float at = first + static_cast<float>(tile) * step;
      const bool is_open = tile < tiles && before_.is_floor(pixel_at(at + step / 2, -before_.tile[across_] / 2)) &&
                           after_.is_floor(pixel_at(at + step / 2, after_.tile[across_] / 2));
      if (open > 0 && (!is_open || open == longest_portal))
        portals.push_back({portal_for(at - static_cast<float>(std::exchange(open, 0)) * step, at, ++count), origin});
      open += is_open ? 1 : 0;
    }
  }

 private:
  [[nodiscard]] Vec2 pixel_at(float along, float beyond_edge) const {
    Vec2 pixel(0, 0);
    pixel[along_] = along;
    pixel[across_] = before_.high[across_] + beyond_edge;
    return pixel;
  }

  [[nodiscard]] PortalDef portal_for(float from, float to, int number) const {
    const auto add_end = [&](const Piece& own, const Piece& other, float depth) {
      const Vec2 a = own.metres_at(pixel_at(from, 0));
      const Vec2 b = own.metres_at(pixel_at(to, depth));
      const std::string name = fmt::format("edge {} to {}", number, other.scene->map);
      own.scene->file.society.places.push_back({name, (a + b) / 2.0F, box(glm::min(a, b), glm::max(a, b))});
      return fmt::format("{}/{}", own.scene->map, name);
    };
    return {.from = add_end(before_, after_, -before_.tile[across_]),
            .to = add_end(after_, before_, after_.tile[across_]),
            .direction = across_ == 0 ? Point(1, 0) : Point(0, 1)};
  }

  const Piece& before_;
  const Piece& after_;
  int across_;
  int along_;
};

}  // namespace

void join_edges(LoadedRealm& loaded, std::span<const PlacedMap> maps, Problems& problems) {
  std::vector<std::pair<Piece, Origin>> pieces;
  for (const PlacedMap& map : maps) {
    const auto scene = loaded.scenes.find(map_name_of(map.path));
    if (scene == loaded.scenes.end() || !scene->second.has_world() || !scene->second.has_ground) continue;
    if (const std::optional<TiledFrame>& frame = scene->second.file.tiled) {
      pieces.emplace_back(
          Piece{&scene->second, map.position, map.position + frame->low, map.position + frame->high, frame->tile},
          map.origin);
    } else {
      problems.warning(map.origin, fmt::format("{} is not an orthogonal Tiled map, so its edges lead nowhere",
                                               excerpt(scene->first)));
    }
  }
  for (const auto& [before, origin] : pieces) {
    for (const auto& after : pieces) {
      for (const int axis : {0, 1}) Edge(before, after.first, axis).join(loaded.file.portals, origin);
    }
  }
}

}  // namespace npc::io
