// A task is an order together with how far it has got.
#pragma once

#include "base/heap.hpp"
#include "base/random.hpp"
#include "base/rare.hpp"
#include "base/slim_variant.hpp"
#include "objects/setting.hpp"

#include <npc/custom_rule.hpp>
#include <npc/orders.hpp>

#include <variant>

namespace npc::rules {

using base::Vec;
using crowd::Slot;
using crowd::Step;
using nav::none;
using objects::never;

struct IdleTask {
  Idle order;
};

struct WanderTask {
  Wander order;
  Vec home;
  base::Spot spot;  ///< Where it is heading, unless it `pauses`.
  bool pauses = true;
};

struct PatrolTask {
  Patrol order;
  base::Vector<std::uint32_t> skipped;  ///< Found unreachable since it last got anywhere.
  std::uint32_t next = 0;               ///< The waypoint that it is heading for, or will once its wait is over.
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
};

/// Wait, Say, Emit and Face.
template <class Gesture>
struct GestureTask {
  Gesture order;
  bool begun = false;
};

struct MoveTask {
  Move order;
  base::Spot goal;
};

/// Take, Drop, Give, Use, Trade and OperateDoor: it walks to the target, and then acts.
template <class Act>
struct ErrandTask {
  Act order;
};

struct TalkTask {
  enum class Phase : std::uint8_t { WalkingUp, Talking, Over };

  Talk order;
  Step ends_at = never;
  Phase phase = Phase::WalkingUp;
  bool began_it = true;
};

struct ChaseTask {
  enum class Phase : std::uint8_t { Closing, Shooting, GoingToLook, Searching };

  Chase order;
  Vec origin;
  base::Spot last_seen;
  Step next_attack = 0;
  Step search_ends = never;
  Step next_look = never;  ///< When it next picks a spot to search.
  Phase phase = Phase::Closing;
};

struct FleeTask {
  Flee order;
  Vec threat_was;  ///< When it last chose a refuge.
  Step chose_at = 0;
};

/// What a custom rule or a routine does between the orders that it gives.
struct PauseTask {
  Idle order;
};

/// In the same order as `Order` and `Behaviour`, up to the two that are frames.
using Task = base::SlimVariant<sizeof(GoToTask), IdleTask, WanderTask, PatrolTask, FollowTask, PlayerTask, GoToTask,
                               GestureTask<Wait>, GestureTask<Face>, MoveTask, GestureTask<Say>, GestureTask<Emit>,
                               ErrandTask<Take>, ErrandTask<Drop>, ErrandTask<Give>, ErrandTask<Use>, ErrandTask<Trade>,
                               ErrandTask<OperateDoor>, TalkTask, ChaseTask, FleeTask, PauseTask>;

struct RoutineFrame {
  Routine order;
  std::uint32_t next = 0;  ///< The step after the one that is under way.
  Step lap_began = 0;
  bool lap_succeeded = false;  ///< In any step.
};

struct CustomFrame {
  Custom order;
  RuleMemory memory{};
  Step call_at = 0;
};

/// An order that works by giving others. Frames nest, outermost first, and the agent's task is inside the last.
using Frame = std::variant<RoutineFrame, CustomFrame>;

inline constexpr int not_a_reaction = INT32_MIN;

struct SetAside {
  Task task;
  base::ShortList<Frame> frames{};
  Step steps_to_wait = 0;
  int reaction_priority = not_a_reaction;
};

/// What there is to an agent's orders besides its task.
struct Agenda {
  base::ShortList<Frame> frames;
  base::ShortList<SetAside> set_aside;
  int reaction_priority = not_a_reaction;  ///< That of the reaction that gave the current order.

  [[nodiscard]] bool is_empty() const {
    return frames.empty() && set_aside.empty() && reaction_priority == not_a_reaction;
  }
};

struct Mind {
  Task task;
  base::Rare<Agenda> agenda;  ///< Once it has one, it keeps it.
  base::Random random;
};

/// The current task if it is of this kind, or else the latest that was set aside, or null.
template <class Wanted>
Wanted* find_task(Mind& mind) {
  auto* task = mind.task.get_if<Wanted>();
  for (std::size_t i = mind.agenda->set_aside.size(); task == nullptr && i-- > 0;)
    task = mind.agenda.edit().set_aside[i].task.get_if<Wanted>();
  return task;
}

}  // namespace npc::rules
