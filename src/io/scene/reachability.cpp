#include "io/scene/reachability.hpp"

#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

namespace npc::io {
namespace {

/// On a large map this many take some seconds.
constexpr int most_searches = 50'000;
/// Metres. An entry is often at the very edge of the floor, where no body fits.
constexpr float shortcut_leeway = 0.2F;

/// A teleport zone, or one way across a link.
struct Shortcut {
  Point entry{};
  Point exit{};
  std::string tag{};
};

std::vector<Shortcut> shortcuts_in(const World& world) {
  std::vector<Shortcut> shortcuts;
  for (const Zone& zone : world.zones()) {
    const ZoneDef& def = zone.definition;
    if (const auto* exit = def.teleport_to.get_if<Point>()) shortcuts.push_back({def.centre, *exit, def.tag});
  }
  for (const Link& link : world.links()) {
    const LinkDef& def = link.definition;
    shortcuts.push_back({def.from, def.to, def.tag});
    if (def.two_way) shortcuts.push_back({def.to, def.from, def.tag});
  }
  return shortcuts;
}

class GoalChecker {
 public:
  GoalChecker(const Stage& stage, Problems& problems)
      : world_(stage.world), problems_(problems), up_(world_.map().up()), shortcuts_(shortcuts_in(world_)) {}

  void check(const Part& part) {
    if (std::ranges::all_of(part.legs, [](const Leg& leg) { return leg.to == Leg::To::Anywhere; })) return;
    // One who can walk to an agent that has been checked can reach the same places.
    std::optional<Point> checked;
    for (const Named* player : part.players) {
      body_ = world_.definition({player->id}).value();
      if (checked && walk(body_.position, *checked, 0).arrives) continue;
      check_legs(*player, body_.position, part.legs);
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
        const Shortcut& shortcut = shortcuts_[i];
        if (is_taken[i] || (!shortcut.tag.empty() && std::ranges::count(body_.tags, shortcut.tag) == 0)) continue;
        if (!walk(starts[start], shortcut.entry, body_.radius + shortcut_leeway).arrives) continue;
        is_taken[i] = true;
        starts.push_back(shortcut.exit);
        const Walk onward = walk(shortcut.exit, goal, leeway);
        if (onward.arrives || onward.shortfall < best.shortfall) best = onward;
      }
    }
    return best;
  }

  void check_legs(const Named& player, Point position, const std::vector<Leg>& legs) {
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
      if (trip.arrives ||
          !warned_.emplace(leg.origin.file.get(), leg.origin.line, leg.origin.column, ground.x, ground.y).second)
        continue;
      problems_.warning(leg.origin,
                        fmt::format("({:g}, {:g}) is unreachable for {}, who can get no nearer than {:.1f} m", ground.x,
                                    ground.y, excerpt(player.label), trip.shortfall));
    }
  }

  const World& world_;
  Problems& problems_;
  Up up_;
  std::vector<Shortcut> shortcuts_;
  std::set<std::tuple<const std::string*, int, int, float, float>> warned_;
  AgentDef body_{};  ///< Of the agent being checked.
  int searches_ = 0;
};

}  // namespace

void warn_of_unreachable_goals(const Stage& stage, Problems& problems) {
  if (!stage.has_ground) return;
  GoalChecker checker(stage, problems);
  for (const Part& part : stage.parts) {
    checker.check(part);
    if (!checker.has_given_up()) continue;
    problems.note(part.origin, fmt::format("routes from here on were not checked, after {} searches", most_searches));
    return;
  }
}

}  // namespace npc::io
