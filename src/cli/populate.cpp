#include "cli/populate.hpp"

#include "cli/floor_spots.hpp"

#include <cmath>
#include <optional>
#include <random>
#include <vector>

namespace npc::cli {
namespace {

/// Its output is fixed by the standard. That of the distributions and of std::shuffle is not, so they are avoided.
using Random = std::mt19937_64;

// Metres. Short enough for several trips in a minute.
constexpr float wander_radius = 12;
constexpr float patrol_radius = 20;

/// Kept in an agent's user data, and dealt out in turn.
enum Role : std::uint8_t { Wanderer, Patroller, Follower, ClassicWanderer, RoleCount };

bool fits_near(const Map& map, const AgentDef& def) {
  const Result<Vec3> fit = map.nearest_point(def.position, def.radius);
  return fit && std::hypot(fit->x - def.position.x, fit->y - def.position.y, fit->z - def.position.z) < def.radius;
}

Result<Order> patrol_for(const Map& map, const Agent& agent, Random& random) {
  Patrol patrol{.wait = 1, .stop_within = 0.5F};
  while (patrol.waypoints.size() < 3) {
    const Result<Vec3> point =
        map.random_point({.from = agent.position, .within = patrol_radius, .radius = agent.radius, .seed = random()});
    if (!point) return point.error();
    patrol.waypoints.emplace_back(*point);
  }
  return Order{patrol};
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

Result<Order> order_for(const World& world, const Agent& agent, Pathfinder& pathfinder, Random& random) {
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

Result<std::vector<AgentId>> populate(World& world, std::size_t wanted, std::uint64_t seed) {
  if (wanted == 0) return std::vector<AgentId>{};
  Random random(seed);
  std::vector<Vec3> spots = floor_spots(world.map(), wanted);
  std::vector<AgentId> ids;
  while (ids.size() < wanted && !spots.empty()) {
    std::swap(spots[random() % spots.size()], spots.back());
    const AgentDef def{.position = spots.back(), .user_data = ids.size() % RoleCount};
    spots.pop_back();
    if (!fits_near(world.map(), def)) continue;
    const Result<AgentId> id = world.spawn(def);
    if (!id) return id.error();
    ids.push_back(*id);
  }
  Pathfinder pathfinder(world.map());
  for (const AgentId id : ids) {
    const Result<Order> order = order_for(world, world.agent(id).value(), pathfinder, random);
    if (!order) return order.error();
    if (const Result<void> given = world.order(id, *order); !given) return given.error();
  }
  return ids;
}

}  // namespace npc::cli
