#include "bake/jump_links.hpp"

#include "bake/checks.hpp"
#include "base/axes.hpp"

#include <npc/limits.hpp>
#include <npc/world.hpp>

#include <fmt/format.h>

#include <map>
#include <set>

namespace npc::bake {
namespace {

using base::Vec;

// Metres between the links along an edge, and between the landings that are tried in front of it.
constexpr double link_spacing = 2;
constexpr double landing_spacing = 0.2;
// Metres: the radius that has to fit at both ends, and how far from its edge each end therefore lies.
constexpr float jumper_radius = 0.3F;
constexpr double set_back = 0.4;
// Metres from an edge within which the floor below is landed on by a drop, and not by a jump.
constexpr double drop_reach = 1.2;
// Metres above the higher floor at which the way has to be clear: over a kerb, and at the knees and chest.
constexpr std::array clear_heights{0.45F, 0.9F, 1.4F};
// A link is worth having if the walk is longer than this many times its length, and these metres more.
constexpr double least_saving_share = 2;
constexpr double least_saving = 2;

/// A point on the edge of a floor.
struct Brink {
  Vec ground;
  float height = 0;
  Vec outwards;
};

/// The middle of each side that no other polygon shares, and more points along a long one.
std::vector<Brink> brinks_of(const SurfaceDef& surface) {
  std::set<std::pair<std::uint32_t, std::uint32_t>> sides;
  for (const std::vector<std::uint32_t>& polygon : surface.polygons) {
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const std::uint32_t next = polygon[(i + 1) % polygon.size()];
      if (sides.erase({next, polygon[i]}) == 0) sides.emplace(polygon[i], next);
    }
  }
  std::vector<Brink> brinks;
  for (const auto& [first, last] : sides) {
    const base::Location from = base::location_of(surface.vertices[first], surface.up);
    const base::Location to = base::location_of(surface.vertices[last], surface.up);
    const int count = static_cast<int>(distance(from.ground, to.ground) / link_spacing) + 1;
    for (int i = 0; i < count; ++i) {
      const float share = (static_cast<float>(i) + 0.5F) / static_cast<float>(count);
      const float low = from.height.value_or(0);
      // Recast winds its polygons with the floor on the right.
      brinks.push_back({from.ground + (to.ground - from.ground) * share, low + (to.height.value_or(0) - low) * share,
                        left_of(unit_or(to.ground - from.ground, {1, 0}))});
    }
  }
  return brinks;
}

class LinkFinder {
 public:
  LinkFinder(const Map& map, const Settings& settings)
      : world_(World::create({.map = map}).value()), pathfinder_(map), settings_(settings) {}

  /// Adds the nearest drop in front of a brink, and the nearest jump.
  void add_links(const Brink& brink, std::vector<LinkDef>& links) {
    const std::optional<Vec3> start =
        floor_at(brink.ground - brink.outwards * set_back, brink.height, settings_.step_height);
    if (!start || has_link_near(*start, brink.outwards)) return;
    bool has_drop = false;
    const double furthest =
        std::max(settings_.max_jump > 0 ? settings_.max_jump + set_back : 0.0, drop_reach) + settings_.voxel_size * 2;
    for (int tried = 0; set_back + tried * landing_spacing <= furthest; ++tried) {
      const Vec ground = brink.ground + brink.outwards * (set_back + tried * landing_spacing);
      if (!is_clear(*start, ground)) break;
      const std::optional<Vec3> landing = landing_at(ground, height_of(*start));
      if (!landing) continue;
      const bool is_drop = height_of(*start) - height_of(*landing) > settings_.step_height;
      if ((is_drop && has_drop) || !saves_walking(*start, *landing)) continue;
      taken_.emplace(cell_of(ground_of(*start)), Brink{ground_of(*start), height_of(*start), brink.outwards});
      links.push_back({.from = *start, .to = *landing, .name = is_drop ? "drop" : "jump"});
      if (!is_drop) break;
      has_drop = true;
    }
  }

 private:
  using Cell = std::pair<int, int>;

  static Cell cell_of(Vec ground) {
    return {static_cast<int>(std::floor(ground.x / link_spacing)),
            static_cast<int>(std::floor(ground.y / link_spacing))};
  }
  [[nodiscard]] Vec ground_of(Vec3 point) const { return base::location_of(point, world_.map().up()).ground; }
  [[nodiscard]] float height_of(Vec3 point) const {
    return base::location_of(point, world_.map().up()).height.value_or(0);
  }
  [[nodiscard]] Vec3 point_at(Vec ground, float height) const {
    return base::game_vector(ground, height, world_.map().up());
  }

  /// A crooked edge has many short sides, and needs no link for each.
  [[nodiscard]] bool has_link_near(Vec3 start, Vec outwards) const {
    const auto [x, y] = cell_of(ground_of(start));
    for (int cell = 0; cell < 9; ++cell) {
      const auto [first, end] = taken_.equal_range({x + cell % 3 - 1, y + cell / 3 - 1});
      const auto is_alike = [&](const auto& entry) {
        const Brink& other = entry.second;
        return distance(other.ground, ground_of(start)) < link_spacing / 2 && dot(other.outwards, outwards) > 0.5 &&
               std::abs(other.height - height_of(start)) < settings_.headroom;
      };
      if (std::any_of(first, end, is_alike)) return true;
    }
    return false;
  }

  /// With room for a jumper, within `leeway` of this height.
  [[nodiscard]] std::optional<Vec3> floor_at(Vec ground, float height, float leeway) const {
    const Result<Vec3> room = world_.map().nearest_point(point_at(ground, height), jumper_radius);
    const bool is_there =
        room && distance(ground_of(*room), ground) < landing_spacing && std::abs(height_of(*room) - height) <= leeway;
    return is_there ? std::optional(*room) : std::nullopt;
  }

  [[nodiscard]] bool is_clear(Vec3 start, Vec ground) const {
    const Vec shoulder = left_of(unit_or(ground - ground_of(start), {})) * (jumper_radius / 2);
    return std::ranges::all_of(clear_heights, [&](float above) {
      const float height = height_of(start) + std::max(std::min(above, settings_.headroom), settings_.step_height);
      return std::ranges::all_of(std::array{shoulder, -shoulder}, [&](Vec aside) {
        const Result<bool> is_free =
            world_.is_ray_clear(point_at(ground_of(start) + aside, height), point_at(ground + aside, height));
        return is_free && *is_free;
      });
    });
  }

  /// Where one that jumps from this height comes down.
  [[nodiscard]] std::optional<Vec3> landing_at(Vec ground, float from_height) const {
    const float depth = std::max(settings_.max_drop, settings_.step_height) + settings_.voxel_height;
    const Result<RayHit> hit =
        world_.cast_ray(point_at(ground, from_height + settings_.step_height), point_at(ground, from_height - depth));
    if (!hit || !hit->is_stopped) return std::nullopt;
    const bool is_level = from_height - height_of(hit->position) <= settings_.step_height;
    if (is_level && settings_.max_jump == 0) return std::nullopt;
    return floor_at(ground, height_of(hit->position), settings_.step_height);
  }

  bool saves_walking(Vec3 start, Vec3 landing) {
    const Result<Path> path = pathfinder_.find(start, landing, jumper_radius);
    const double straight = distance(ground_of(start), ground_of(landing));
    return path && (!path->reaches_goal || path->length > least_saving_share * straight + least_saving);
  }

  World world_;
  Pathfinder pathfinder_;
  const Settings& settings_;
  std::multimap<Cell, Brink> taken_;
};

}  // namespace

Result<void> add_jump_links(SurfaceDef& surface, const Settings& settings) {
  if (settings.max_drop == 0 && settings.max_jump == 0) return {};
  const Result<Map> map = Map::from_surface(surface);
  if (!map) return map.error();
  LinkFinder finder(*map, settings);
  for (const Brink& brink : brinks_of(surface)) {
    finder.add_links(brink, surface.links);
    if (surface.links.size() > limits::links) {
      return refusal(
          ErrorCode::LimitExceeded,
          fmt::format("the level has more than {} drops and jumps, which is the limit; lower max_drop or max_jump",
                      limits::links));
    }
  }
  return {};
}

}  // namespace npc::bake
