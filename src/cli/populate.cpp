#include "cli/commands.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <random>
#include <tuple>

namespace npc::cli {
namespace {

/// Its output is fixed by the standard. That of the distributions and of std::shuffle is not, so they are avoided.
using Random = std::mt19937_64;

// Metres. Short enough for several trips in a minute.
constexpr float wander_radius = 12;
constexpr float patrol_radius = 20;

/// Kept in an agent's user data, and dealt out in turn.
enum Role : std::uint8_t { Wanderer, Patroller, Follower, ClassicWanderer, RoleCount };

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

/// The middle of each square metre that is on a floor, at the floor's height. Of a vast floor only some are listed,
/// though far more than `wanted`. An open plane gives a square round the origin.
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

bool fits_near(const Map& map, const AgentDef& def) {
  const Result<Vec3> fit = map.nearest_point(def.position, def.radius);
  return fit && std::hypot(fit->x - def.position.x, fit->y - def.position.y, fit->z - def.position.z) < def.radius;
}

Patrol patrol_for(const Map& map, const Agent& agent, Random& random) {
  Patrol patrol{.wait = 1, .stop_within = 0.5F};
  while (patrol.waypoints.size() < 3) {
    patrol.waypoints.emplace_back(or_fail(
        map.random_point({.from = agent.position, .within = patrol_radius, .radius = agent.radius, .seed = random()})));
  }
  return patrol;
}

/// The nearest agent with errands of its own that can be walked to, if one of the first few can.
std::optional<AgentId> leader_for(const World& world, Pathfinder& pathfinder, const Agent& follower) {
  constexpr int most_searches = 8;
  for (const float metres : {4.0F, 16.0F, 64.0F, 256.0F}) {
    int searches = 0;
    for (const AgentId id : world.agents_near(follower.position, metres).value()) {
      const Agent other = world.agent(id).value();
      if (id == follower.id || other.user_data == Follower) continue;
      const Result<Path> path = pathfinder.find(follower.position, other.position, follower.radius);
      if (path && path->reaches_goal) return id;
      if (++searches == most_searches) return std::nullopt;
    }
  }
  return std::nullopt;
}

Order order_for(const World& world, const Agent& agent, Pathfinder& pathfinder, Random& random) {
  if (agent.user_data == Patroller) return patrol_for(world.map(), agent, random);
  if (agent.user_data == Follower) {
    if (const std::optional<AgentId> leader = leader_for(world, pathfinder, agent)) {
      return Order{Follow{.target = *leader, .distance = 1.5F, .run = true}};
    }
  }
  const WanderStyle style = agent.user_data == ClassicWanderer ? WanderStyle::FourDirections : WanderStyle::Spots;
  return Order{Wander{.radius = wander_radius, .style = style}};
}

}  // namespace

std::vector<AgentId> populate(World& world, std::size_t wanted, std::uint64_t seed) {
  if (wanted == 0) return {};
  Random random(seed);
  std::vector<Vec3> spots = floor_spots(world.map(), wanted);
  std::vector<AgentId> ids;
  while (ids.size() < wanted && !spots.empty()) {
    std::swap(spots[random() % spots.size()], spots.back());
    const AgentDef def{.position = spots.back(), .user_data = ids.size() % RoleCount};
    spots.pop_back();
    if (fits_near(world.map(), def)) ids.push_back(or_fail(world.spawn(def)));
  }
  Pathfinder pathfinder(world.map());
  for (const AgentId id : ids) {
    or_fail(world.order(id, order_for(world, world.agent(id).value(), pathfinder, random)));
  }
  return ids;
}

}  // namespace npc::cli
