// A task is an order together with how far it has got.
#pragma once

#include "base/random.hpp"
#include "crowd/body.hpp"

#include <npc/orders.hpp>

#include <variant>
#include <vector>

namespace npc::rules {

using base::Vec;
using crowd::Slot;
using crowd::Step;
using nav::none;

struct IdleTask {
  Idle order;
};

struct WanderTask {
  Wander order;
  Vec home;
  Vec spot;  ///< Where it is heading, unless it `pauses`.
  bool pauses = true;
};

struct PatrolTask {
  Patrol order;
  std::vector<std::uint32_t> skipped;  ///< Found unreachable since it last got anywhere.
  std::uint32_t next = 0;              ///< The waypoint that it is heading for, or will once its wait is over.
  std::uint32_t last_reached = none;
  bool backwards = false;
  bool waits = false;
  bool passes = false;  ///< Its wait has no length.
  /// Where and how large it was when it last ran out of waypoints to go to.
  Vec rest_position{};
  float rest_radius = 0;
};

struct FollowTask {
  Follow order;
  float settled_gap = 0;  ///< Metres at which it last stopped, if a pack kept it further off than it was asked.
};

struct PlayerTask {
  PlayerControlled order;
  Vec steering;  ///< No longer than 1.
  bool run = false;
};

struct GoToTask {
  GoTo order;
  bool goal_has_moved = false;  ///< Since the search that is under way began.
};

/// In the same order as `Order` and `Behaviour`.
using Task = std::variant<IdleTask, WanderTask, PatrolTask, FollowTask, PlayerTask, GoToTask>;

inline constexpr Step never = UINT64_MAX;

struct SetAside {
  Task task;
  Step steps_to_wait = 0;
};

struct Mind {
  Task task;
  std::vector<SetAside> set_aside;
  base::Random random;
};

/// The current task if it is of this kind, or else the latest that was set aside, or null.
template <class Wanted>
Wanted* find_task(Mind& mind) {
  auto* task = std::get_if<Wanted>(&mind.task);
  for (auto aside = mind.set_aside.rbegin(); task == nullptr && aside != mind.set_aside.rend(); ++aside) {
    task = std::get_if<Wanted>(&aside->task);
  }
  return task;
}

}  // namespace npc::rules
