#include "io/scene/reachability.hpp"

#include "io/text.hpp"

#include <npc/pathfinder.hpp>

#include <fmt/format.h>

#include <cmath>
#include <set>
#include <tuple>

namespace npc::io {
namespace {

/// On a large map this many take some seconds.
constexpr int most_searches = 50'000;

class GoalChecker {
 public:
  GoalChecker(const Stage& stage, Problems& problems)
      : world_(stage.world), problems_(problems), pathfinder_(world_.map()), up_(world_.map().up()) {
    for (const Zone& zone : world_.zones()) {
      if (const auto* exit = zone.definition.teleport_to.get_if<Point>())
        teleports_.emplace_back(zone.definition.centre, *exit);
    }
  }

  void check(const Part& part) {
    // One who can walk to an agent that has been checked can reach the same places.
    std::optional<Point> checked;
    for (const Named* player : part.players) {
      const Agent agent = world_.agent({player->id}).value();
      radius_ = agent.radius;
      if (part.legs.empty() || (checked && walk(agent.position, *checked, 0))) continue;
      check_legs(*player, agent.position, part.legs);
      checked = agent.position;
    }
  }

  [[nodiscard]] bool has_given_up() const { return searches_ > most_searches; }

 private:
  /// Where it ends up, if that is near enough.
  std::optional<Point> walk(const Point& from, const Point& goal, float leeway) {
    if (++searches_ > most_searches) return from;
    const Result<Path> path = pathfinder_.find(from, goal, radius_);
    if (!path) return std::nullopt;
    const Point end = path->points.back();
    const Vec2 gap = ground_of(goal, up_) - ground_of(end, up_);
    shortfall_ = std::hypot(gap.x, gap.y);
    if (path->reaches_goal) return end;
    const Result<bool> is_in_sight = world_.map().line_of_sight(end, goal);
    return shortfall_ <= leeway && is_in_sight && *is_in_sight ? std::optional(end) : std::nullopt;
  }

  /// An agent that is sent into a teleport goes on from its exit.
  std::optional<Point> walk_from_teleport(const Point& from, const Point& goal, float leeway) {
    for (const auto& [entry, exit] : teleports_) {
      const std::optional<Point> end = walk(exit, goal, leeway);
      if (end && walk(from, entry, radius_)) return end;
    }
    return std::nullopt;
  }

  void check_legs(const Named& player, Point position, const std::vector<Leg>& legs) {
    bool is_exact = true;
    for (const Leg& leg : legs) {
      if (leg.to == Leg::To::Anywhere) is_exact = false;
      if (leg.to == Leg::To::Anywhere || (leg.to == Leg::To::Offset && !is_exact)) continue;
      const Point goal = leg.to == Leg::To::Point ? leg.point
                                                  : point_at(ground_of(position, up_) + ground_of(leg.point, up_),
                                                             height_of(position, up_), up_);
      std::optional<Point> end = walk(position, goal, leg.leeway);
      const float shortfall = shortfall_;
      if (!end) end = walk_from_teleport(position, goal, leg.leeway);
      is_exact = end.has_value();
      position = end.value_or(position);
      const Vec2 ground = ground_of(goal, up_);
      if (end || !warned_.emplace(leg.origin.file.get(), leg.origin.line, leg.origin.column, ground.x, ground.y).second)
        continue;
      problems_.warning(leg.origin,
                        fmt::format("({:g}, {:g}) is unreachable for {}, who can get no nearer than {:.1f} m", ground.x,
                                    ground.y, excerpt(player.label), shortfall));
    }
  }

  const World& world_;
  Problems& problems_;
  Pathfinder pathfinder_;
  Up up_;
  std::vector<std::pair<Point, Point>> teleports_;
  std::set<std::tuple<const std::string*, int, int, float, float>> warned_;
  float radius_ = 0;
  float shortfall_ = 0;  ///< Metres, of the latest walk.
  int searches_ = 0;
};

}  // namespace

void warn_of_unreachable_goals(const Stage& stage, Problems& problems) {
  if (!stage.has_ground || stage.world.map().is_open_plane()) return;
  GoalChecker checker(stage, problems);
  for (const Part& part : stage.parts) {
    checker.check(part);
    if (!checker.has_given_up()) continue;
    problems.note(part.origin, fmt::format("routes from here on were not checked, after {} searches", most_searches));
    return;
  }
}

}  // namespace npc::io
