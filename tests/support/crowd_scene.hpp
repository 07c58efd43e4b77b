// Plays a scene in which people walk to goals, and measures how it went. Tests and benchmarks share it.
#pragma once

#include <npc/npc.hpp>

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <vector>

namespace npc::test {

/// The most that the rounding of positions to floats can add to `CrowdOutcome::overlap` and make of `speed_ratio`.
inline constexpr float rounding_overlap = 1e-4F;
inline constexpr float rounding_speed_ratio = 1.002F;

struct Person {
  AgentDef body;
  std::optional<Vec2> goal;  ///< Without one, it stands.
};

struct CrowdScene {
  Map map;
  std::vector<Person> people;
  float seconds = 60;  ///< The time allowed.
  int steps_per_second = 60;
};

struct CrowdOutcome {
  int missing = 0;          ///< Walkers without an `Arrived`.
  int repeated = 0;         ///< People with more `Arrived` events than orders.
  int silently_stuck = 0;   ///< Walkers who have not left one spot in a minute, and have not said why.
  int blocked = 0;          ///< `Blocked` events.
  bool at_rest = false;     ///< Whether everybody came to a complete stop in time.
  bool is_still = false;    ///< The same, whether or not all had arrived.
  float last_arrival = 0;   ///< Seconds.
  float overlap = 0;        ///< The deepest, as a share of the two radii.
  float wall_depth = 0;     ///< Metres.
  float speed_ratio = 0;    ///< The highest speed over the body's own pace.
  std::vector<Agent> last;  ///< Everybody at the end.
};

inline Vec2 ground(const Agent& agent) { return {agent.position.x, agent.position.y}; }

inline float deepest_overlap(std::vector<Agent> agents) {
  std::sort(agents.begin(), agents.end(),
            [](const Agent& a, const Agent& b) { return a.position.x - a.radius < b.position.x - b.radius; });
  float deepest = 0;
  for (auto a = agents.begin(); a != agents.end(); ++a) {
    for (auto b = a + 1; b != agents.end() && b->position.x - b->radius < a->position.x + a->radius; ++b) {
      deepest = std::max(deepest, 1 - glm::distance(ground(*a), ground(*b)) / (a->radius + b->radius));
    }
  }
  return deepest;
}

class CrowdPlayer {
 public:
  explicit CrowdPlayer(const CrowdScene& scene)
      : scene_(scene), world_(World::create({.map = scene.map, .steps_per_second = scene.steps_per_second}).value()) {
    for (const Person& person : scene.people) {
      AgentDef body = person.body;
      body.user_data = records_.size();
      const AgentId id = world_.spawn(body).value();
      if (person.goal) world_.order(id, GoTo{.target = *person.goal}).value();
      outcome_.missing += person.goal ? 1 : 0;
      outcome_.last.push_back(world_.agent(id).value());
      records_.push_back({.orders = person.goal ? 1 : 0, .lingering_at = ground(outcome_.last.back())});
    }
  }

  /// Until all have arrived and stood still for five seconds, or the time is up. `watch` sees every step.
  CrowdOutcome play(const std::function<void(const World&)>& watch = {}) {
    constexpr double rest_seconds = 5;
    while (world_.time() < scene_.seconds && !outcome_.at_rest) {
      world_.step();
      count_events();
      measure_step();
      if (watch) watch(world_);
      outcome_.is_still = world_.time() > last_motion_ + rest_seconds;
      outcome_.at_rest = outcome_.missing == 0 && outcome_.is_still;
    }
    for (const Agent& agent : outcome_.last) {
      const bool lingers = world_.time() - records_[agent.user_data].lingering_since > 60;
      outcome_.silently_stuck += lingers && agent.walk_state == WalkState::OnWay ? 1 : 0;
    }
    return outcome_;
  }

 private:
  struct Record {
    int orders = 0;  // that have not had their `Arrived`
    Vec2 lingering_at;
    double lingering_since = 0;
  };

  void count_events() {
    for (const Event& event : world_.events()) {
      outcome_.blocked += std::holds_alternative<Blocked>(event) ? 1 : 0;
      const auto* arrived = std::get_if<Arrived>(&event);
      if (arrived == nullptr) continue;
      outcome_.last_arrival = static_cast<float>(world_.time());
      if (records_[arrived->user_data].orders-- > 0) {
        --outcome_.missing;
      } else {
        ++outcome_.repeated;
      }
    }
  }

  void measure_step() {
    // Depths change by a step's length at most, and the dear checks are spread over steps.
    constexpr std::uint64_t check_every = 7;
    const bool checks = world_.step_count() % check_every == 0;
    for (const Agent& agent : world_.agents()) {
      Agent& before = outcome_.last[agent.user_data];
      Record& record = records_[agent.user_data];
      const float moved = glm::distance(ground(before), ground(agent));
      before = agent;
      if (moved == 0) continue;
      last_motion_ = world_.time();
      const float pace = scene_.people[agent.user_data].body.walk_speed;
      outcome_.speed_ratio =
          std::max(outcome_.speed_ratio, moved * static_cast<float>(world_.steps_per_second()) / pace);
      if (glm::distance(ground(agent), record.lingering_at) > 1) record = {record.orders, ground(agent), world_.time()};
      if (!checks) continue;
      const Vec3 fitting = scene_.map.nearest_point(agent.position, agent.radius - 0.005F).value();
      if (fitting != agent.position) {
        outcome_.wall_depth = std::max(outcome_.wall_depth, 0.005F + glm::distance(fitting, agent.position));
      }
    }
    if (checks) outcome_.overlap = std::max(outcome_.overlap, deepest_overlap(outcome_.last));
  }

  const CrowdScene& scene_;
  World world_;
  std::vector<Record> records_;
  CrowdOutcome outcome_;
  double last_motion_ = 0;
};

}  // namespace npc::test
