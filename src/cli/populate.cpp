#include "cli/populate.hpp"

#include <algorithm>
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

std::vector<Vec2> random_floor_tiles(const TileMapDef& tiles, std::size_t wanted, Random& random) {
  std::vector<std::uint32_t> floor;
  for (std::uint32_t index = 0; index < tiles.blocked.size(); ++index) {
    if (tiles.blocked[index] == 0) floor.push_back(index);
  }
  const auto width = static_cast<std::uint32_t>(tiles.width);
  std::vector<Vec2> centres;
  while (centres.size() < wanted && !floor.empty()) {
    std::swap(floor[random() % floor.size()], floor.back());
    centres.push_back((Vec2(floor.back() % width, floor.back() / width) + 0.5F) * tiles.tile_size);
    floor.pop_back();
  }
  return centres;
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
      if (other.user_data == Follower) continue;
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

Result<void> populate(World& world, const TileMapDef& tiles, std::size_t wanted, std::uint64_t seed) {
  Random random(seed);
  std::uint64_t spawned = 0;
  for (const Vec2 centre : random_floor_tiles(tiles, wanted, random)) {
    const Result<AgentId> id = world.spawn({.position = centre, .user_data = spawned++ % RoleCount});
    if (!id) return id.error();
  }
  Pathfinder pathfinder(world.map());
  for (const Agent& agent : world.agents()) {
    const Result<Order> order = order_for(world, agent, pathfinder, random);
    if (!order) return order.error();
    if (Result<void> given = world.order(agent.id, *order); !given) return given;
  }
  return {};
}

}  // namespace npc::cli
