#include "base/area.hpp"
#include "io/scene/read_things.hpp"
#include "io/scene/scene_limits.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace npc::io {
namespace {

/// Tries for one agent. So many that an area which is nearly all wall is still found to have floor.
constexpr int most_tries = 200;
/// Metres. A point that moved farther to fit was in a wall, and taking all of those would line the walls.
constexpr float no_move = 0.01F;

float squared_distance(Vec2 a, Vec2 b) { return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y); }

class Scatterer {
 public:
  Scatterer(Reader& reader, const World& world, const ScatterRequest& request)
      : reader_(reader),
        world_(world),
        map_(world.map()),
        request_(request),
        random_(request.seed),
        spacing_(std::max(2 * request.radius, no_move)) {
    if (request.region.outline.empty()) return;
    const Bounds bounds = map_.bounds();
    const Bounds all = extent_of(request.region.outline);
    extent_ = {{std::max(all.low.x, bounds.low.x), std::max(all.low.y, bounds.low.y)},
               {std::min(all.high.x, bounds.high.x), std::min(all.high.y, bounds.high.y)}};
  }

  std::vector<Point> run() && {
    std::vector<Point> points;
    std::size_t room = 0;
    while (points.size() < static_cast<std::size_t>(request_.count) && !reader_.has_stopped()) {
      // Once it is full, the rest start on top of the first, and the crowd spreads itself out.
      const std::optional<Point> point = room == 0 ? find_room() : points[points.size() % room];
      if (point) {
        points.push_back(*point);
      } else if (points.empty()) {
        reader_.fail(request_.origin, "there is no floor here for a body of radius {} m", request_.radius);
        return {};
      } else {
        room = points.size();
        reader_.warn(request_.origin,
                     "there is room here for about {} of the {} agents, so "
                     "they start on top of each other",
                     room, request_.count);
      }
    }
    return points;
  }

 private:
  using Cell = std::pair<int, int>;

  /// The generator's output is fixed by the standard. That of the distributions is not.
  float between(float low, float high) {
    constexpr unsigned spare_bits = 40;
    return low + (high - low) * (static_cast<float>(random_() >> spare_bits) * 0x1p-24F);
  }

  struct Try {
    Vec3 position{0, 0, 0};
    bool was_moved = false;
  };

  std::optional<Try> try_once() {
    const Region& region = request_.region;
    if (region.outline.empty()) {
      const float within = 2 * spacing_ * std::sqrt(static_cast<float>(request_.count));
      const Result<Vec3> point = map_.random_point({region.middle, within, request_.radius, random_()});
      return point ? std::optional(Try{*point}) : std::nullopt;
    }
    const Vec2 ground{between(extent_.low.x, extent_.high.x), between(extent_.low.y, extent_.high.y)};
    const auto is_inside = [&](Vec2 point) { return base::Area(region.outline).contains({point.x, point.y}); };
    if (!is_inside(ground)) return std::nullopt;
    const Up up = map_.up();
    const Result<Vec3> fit = map_.nearest_point(point_at(ground, height_of(region.middle, up), up), request_.radius);
    if (!fit || !is_inside(ground_of(*fit, up))) return std::nullopt;
    return Try{*fit, squared_distance(ground, ground_of(*fit, up)) > no_move * no_move};
  }

  std::optional<Point> find_room() {
    const std::size_t pieces_in_try = 2 + request_.region.outline.size() / scene_limits::bytes_in_piece;
    std::optional<Try> best;
    for (int tries = 0; tries < most_tries && (!best || (best->was_moved && tries < most_tries / 10)); ++tries) {
      if (!reader_.spend(pieces_in_try, request_.origin)) break;
      const std::optional<Try> found = try_once();
      if (found && is_free(ground_of(found->position, map_.up())) && is_allowed(found->position)) best = found;
    }
    if (!best) return std::nullopt;
    const Vec2 ground = ground_of(best->position, map_.up());
    taken_.emplace(cell_of(ground), ground);
    return Point(best->position);
  }

  /// The map knows nothing of obstacles or bans.
  [[nodiscard]] bool is_allowed(Vec3 position) const {
    const Result<std::string> kind =
        request_.terrain.empty() ? Result<std::string>(std::string()) : map_.terrain_at(position);
    const auto bans = [&](const TerrainRule& rule) { return rule.banned && rule.kind == *kind; };
    if (!kind || std::ranges::any_of(request_.terrain, bans)) return false;
    const Result<Path> stay = world_.find_path(position, position, request_.radius);
    const Up up = map_.up();
    return stay && squared_distance(ground_of(stay->points.front(), up), ground_of(position, up)) <= no_move * no_move;
  }

  [[nodiscard]] Cell cell_of(Vec2 ground) const {
    return {static_cast<int>(std::floor(ground.x / spacing_)), static_cast<int>(std::floor(ground.y / spacing_))};
  }

  [[nodiscard]] bool is_free(Vec2 ground) const {
    const Cell cell = cell_of(ground);
    for (int x = cell.first - 1; x <= cell.first + 1; ++x) {
      const auto end = taken_.upper_bound({x, cell.second + 1});
      for (auto other = taken_.lower_bound({x, cell.second - 1}); other != end; ++other) {
        if (squared_distance(other->second, ground) < spacing_ * spacing_) return false;
      }
    }
    return true;
  }

  Reader& reader_;
  const World& world_;
  const Map& map_;
  const ScatterRequest& request_;
  std::mt19937_64 random_;
  float spacing_;
  Bounds extent_;
  std::multimap<Cell, Vec2> taken_;
};

}  // namespace

std::vector<Point> scatter(Reader& reader, const World& world, const ScatterRequest& request) {
  return Scatterer(reader, world, request).run();
}

}  // namespace npc::io
