#include "io/scene/load.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace npc::io {
namespace {

/// On a large map this many take some seconds.
constexpr int most_searches = 50'000;
/// Metres. An entry is often at the very edge of the floor, where no body fits.
constexpr float shortcut_leeway = 0.2F;

/// Each teleport zone, and each way across a link.
std::vector<LinkDef> shortcuts_in(const World& world) {
  std::vector<LinkDef> shortcuts;
  for (const auto& [id, def] : world.zones()) {
    if (const auto* exit = def.teleport_to.get_if<Point>())
      shortcuts.push_back({.from = def.centre, .to = *exit, .tag = def.tag});
  }
  for (const auto& [id, def] : world.links()) {
    shortcuts.push_back(def);
    if (def.two_way) shortcuts.push_back({.from = def.to, .to = def.from, .tag = def.tag});
  }
  return shortcuts;
}

class GoalChecker {
 public:
  GoalChecker(const LoadedScene& scene, Problems& problems)
      : scene_(scene),
        world_(scene.world()),
        problems_(problems),
        up_(world_.map().up()),
        shortcuts_(shortcuts_in(world_)) {}

  void check(const Entry& entry) {
    if (std::ranges::all_of(entry.legs, [](const Leg& leg) { return leg.to == Leg::To::Anywhere; })) return;
    // One who can walk to an agent that has been checked can reach the same places.
    std::optional<Point> checked;
    for (const Thing* agent : entry.things) {
      body_ = world_.definition(AgentId{agent->id}).value();
      if (checked && walk(body_.position, *checked, 0).arrives) continue;
      check_legs(*agent, body_.position, entry.legs);
      checked = body_.position;
    }
  }

  [[nodiscard]] bool has_given_up() const { return searches_ > most_searches; }

 private:
  struct Walk {
    Point end{};
    float shortfall = 0;  ///< Metres.
    bool arrives = false;
  };

  Walk walk(const Point& from, const Point& goal, float leeway) {
    if (++searches_ > most_searches) return {from, 0, true};
    const Result<Path> path = world_.find_path(from, goal, body_.radius, body_.terrain);
    const Point end = path ? Point(path->points.back()) : from;
    const Vec2 gap = ground_of(goal, up_) - ground_of(end, up_);
    const float level = height_of(end, up_).value_or(0);
    const float shortfall = std::hypot(gap.x, gap.y, height_of(goal, up_).value_or(level) - level);
    if (path && path->reaches_goal) return {end, shortfall, true};
    const Result<bool> is_in_sight = world_.map().line_of_sight(end, goal);
    return {end, shortfall, shortfall <= leeway && is_in_sight && *is_in_sight};
  }

  /// The best walk from here, or from the exit of any chain of shortcuts that the body may take.
  Walk travel(const Point& from, const Point& goal, float leeway) {
    Walk best = walk(from, goal, leeway);
    std::vector<Point> starts{from};
    std::vector<bool> is_taken(shortcuts_.size());
    for (std::size_t start = 0; start < starts.size(); ++start) {
      for (std::size_t i = 0; i < shortcuts_.size() && !best.arrives; ++i) {
        const LinkDef& shortcut = shortcuts_[i];
        if (is_taken[i] || (!shortcut.tag.empty() && std::ranges::count(body_.tags, shortcut.tag) == 0)) continue;
        if (!walk(starts[start], shortcut.from, body_.radius + shortcut_leeway).arrives) continue;
        is_taken[i] = true;
        starts.push_back(shortcut.to);
        const Walk onward = walk(shortcut.to, goal, leeway);
        if (onward.arrives || onward.shortfall < best.shortfall) best = onward;
      }
    }
    return best;
  }

  [[nodiscard]] bool has_way_by_portals(const Thing& agent, const Point& goal) const {
    if (scene_.realm == nullptr) return false;
    const Result<float> metres = scene_.realm->walking_distance({agent.id}, scene_.map, goal);
    return metres && std::isfinite(*metres);
  }

  void check_legs(const Thing& agent, Point position, const std::vector<Leg>& legs) {
    bool is_exact = true;
    for (const Leg& leg : legs) {
      if (leg.to == Leg::To::Anywhere) is_exact = false;
      if (leg.to == Leg::To::Anywhere || (leg.to == Leg::To::Offset && !is_exact)) continue;
      const Point goal = leg.to == Leg::To::Point ? leg.point
                                                  : point_at(ground_of(position, up_) + ground_of(leg.point, up_),
                                                             height_of(position, up_), up_);
      const Walk trip = travel(position, goal, leg.leeway);
      is_exact = trip.arrives;
      if (trip.arrives) position = trip.end;
      const Vec2 ground = ground_of(goal, up_);
      if (trip.arrives || has_way_by_portals(agent, goal) ||
          !warned_.emplace(leg.origin.file.get(), leg.origin.line, leg.origin.column, ground.x, ground.y).second)
        continue;
      problems_.warning(leg.origin,
                        fmt::format("({:g}, {:g}) is unreachable for {}, who can get no nearer than {:.1f} m", ground.x,
                                    ground.y, excerpt(agent.label()), trip.shortfall));
    }
  }

  const LoadedScene& scene_;
  const World& world_;
  Problems& problems_;
  Up up_;
  std::vector<LinkDef> shortcuts_;
  std::set<std::tuple<const std::string*, int, int, float, float>> warned_;
  AgentDef body_{};  ///< Of the agent being checked.
  int searches_ = 0;
};

}  // namespace

void warn_of_unreachable_goals(const LoadedScene& scene, Problems& problems) {
  if (!scene.has_ground || !scene.has_world()) return;
  GoalChecker checker(scene, problems);
  for (const Entry& entry : scene.file.entries) {
    checker.check(entry);
    if (!checker.has_given_up()) continue;
    problems.note(entry.origin, fmt::format("routes from here on were not checked, after {} searches", most_searches));
    return;
  }
}

}  // namespace npc::io
