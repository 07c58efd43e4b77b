// What each behaviour provides, in a file of its own:
//
//   validate   complains about a bad order
//   task_for   makes the task for a good one
//   take_up    sets the body going, at the start and after each interruption
//   decide     runs in the step that `Cast::decide_at` names
//   conclude   hears how a trip came out
//   put_aside  lets go of what only a current order may hold
//   refit      follows a change in the agent's speeds, size or place
//   amend      takes a new order of the same kind in its stride, if it can
//
// Those that return an Ending say whether the order is over.
#pragma once

#include "base/validate.hpp"
#include "rules/cast.hpp"

#include <concepts>

namespace npc::rules {

enum class Ending : bool { GoesOn, Over };

struct Actor {
  Cast& cast;
  Slot slot;

  [[nodiscard]] crowd::Crowd& crowd() const { return cast.crowd; }
  [[nodiscard]] crowd::Body& body() const { return cast.crowd.bodies[slot]; }
  [[nodiscard]] crowd::Trip& trip() const { return cast.crowd.trips[slot]; }
  [[nodiscard]] base::Random& random() const { return cast.minds[slot].random; }
  [[nodiscard]] Mind& mind() const { return cast.minds[slot]; }
  /// Ends the task as a failure.
  [[nodiscard]] Ending fail(Failure reason) const {
    cast.failure = reason;
    return Ending::Over;
  }
};

void validate(Actor actor, const Wander& order, base::Validator& valid);
WanderTask task_for(Actor actor, const Wander& order);
Ending take_up(Actor actor, WanderTask& task);
Ending decide(Actor actor, WanderTask& task);
Ending conclude(Actor actor, WanderTask& task, WalkState outcome);
void refit(Actor actor, WanderTask& task);
/// A random place in the area that the agent can walk to.
std::optional<base::Spot> random_spot(Actor actor, const base::Area& area);

void validate(Actor actor, const Patrol& order, base::Validator& valid);
PatrolTask task_for(Actor actor, const Patrol& order);
Ending take_up(Actor actor, PatrolTask& task);
Ending decide(Actor actor, PatrolTask& task);
Ending conclude(Actor actor, PatrolTask& task, WalkState outcome);
void refit(Actor actor, PatrolTask& task);
void validate_waypoints(const std::vector<Waypoint>& waypoints, base::Validator& valid);
/// Returns whether the patrol now heads for another place.
bool replace_waypoints(Actor actor, PatrolTask& task, const std::vector<Waypoint>& waypoints);
/// Turns a patroller that is waiting towards the way ahead.
void face_next_leg(Actor actor, const PatrolTask& task);

void validate(Actor actor, const Follow& order, base::Validator& valid);
FollowTask task_for(Actor actor, const Follow& order);
Ending take_up(Actor actor, FollowTask& task);
Ending decide(Actor actor, FollowTask& task);
Ending conclude(Actor actor, FollowTask& task, WalkState outcome);
void refit(Actor actor, FollowTask& task);
bool amend(Actor actor, FollowTask& task, const Follow& order);

void validate(Actor actor, const GoTo& order, base::Validator& valid);
inline GoToTask task_for(Actor /*actor*/, const GoTo& order) { return {order}; }
Ending take_up(Actor actor, GoToTask& task);
Ending decide(Actor actor, GoToTask& task);
Ending conclude(Actor actor, GoToTask& task, WalkState outcome);
void refit(Actor actor, GoToTask& task);
bool amend(Actor actor, GoToTask& task, const GoTo& order);

void validate(Actor actor, const Move& order, base::Validator& valid);
MoveTask task_for(Actor actor, const Move& order);
Ending take_up(Actor actor, MoveTask& task);
Ending conclude(Actor actor, MoveTask& task, WalkState outcome);
void refit(Actor actor, MoveTask& task);

void validate(Actor actor, const Talk& order, base::Validator& valid);
TalkTask task_for(Actor actor, const Talk& order);
Ending take_up(Actor actor, TalkTask& task);
Ending decide(Actor actor, TalkTask& task);
Ending conclude(Actor actor, TalkTask& task, WalkState outcome);
void put_aside(Actor actor, TalkTask& task);
void refit(Actor actor, TalkTask& task);

void validate(Actor actor, const Chase& order, base::Validator& valid);
ChaseTask task_for(Actor actor, const Chase& order);
Ending take_up(Actor actor, ChaseTask& task);
Ending decide(Actor actor, ChaseTask& task);
Ending conclude(Actor actor, ChaseTask& task, WalkState outcome);
void put_aside(Actor actor, ChaseTask& task);
void refit(Actor actor, ChaseTask& task);

void validate(Actor actor, const Flee& order, base::Validator& valid);
FleeTask task_for(Actor actor, const Flee& order);
Ending take_up(Actor actor, FleeTask& task);
Ending decide(Actor actor, FleeTask& task);
Ending conclude(Actor actor, FleeTask& task, WalkState outcome);
void refit(Actor actor, FleeTask& task);

// gestures.cpp

template <class Gesture>
concept IsGesture = std::same_as<Gesture, Wait> || std::same_as<Gesture, Face> || std::same_as<Gesture, Say> ||
    std::same_as<Gesture, Emit>;

template <IsGesture Gesture>
GestureTask<Gesture> task_for(Actor /*actor*/, const Gesture& order) {
  return {order};
}
void validate(Actor actor, const Wait& order, base::Validator& valid);
Ending take_up(Actor actor, GestureTask<Wait>& task);
Ending decide(Actor actor, GestureTask<Wait>& task);
void validate(Actor actor, const Face& order, base::Validator& valid);
Ending take_up(Actor actor, GestureTask<Face>& task);
Ending decide(Actor actor, GestureTask<Face>& task);
void validate(Actor actor, const Say& order, base::Validator& valid);
Ending take_up(Actor actor, GestureTask<Say>& task);
Ending decide(Actor actor, GestureTask<Say>& task);
void validate(Actor actor, const Emit& order, base::Validator& valid);
Ending take_up(Actor actor, GestureTask<Emit>& task);

// errands.cpp

template <class Act>
concept IsAct = std::same_as<Act, Take> || std::same_as<Act, Drop> || std::same_as<Act, Give> ||
    std::same_as<Act, Use> || std::same_as<Act, Trade> || std::same_as<Act, OperateDoor>;

void validate(Actor actor, const Take& order, base::Validator& valid);
void validate(Actor actor, const Drop& order, base::Validator& valid);
void validate(Actor actor, const Give& order, base::Validator& valid);
void validate(Actor actor, const Use& order, base::Validator& valid);
void validate(Actor actor, const Trade& order, base::Validator& valid);
void validate(Actor actor, const OperateDoor& order, base::Validator& valid);
void validate_stacks(std::string_view name, std::span<const Stack> stacks, base::Validator& valid);
template <IsAct Act>
ErrandTask<Act> task_for(Actor /*actor*/, const Act& order) {
  return {order};
}
template <class Act>
Ending take_up(Actor actor, ErrandTask<Act>& task);
template <class Act>
Ending decide(Actor actor, ErrandTask<Act>& task);
template <class Act>
Ending conclude(Actor actor, ErrandTask<Act>& task, WalkState outcome);
template <class Act>
void refit(Actor actor, ErrandTask<Act>& task) {
  set_pace(actor.crowd(), actor.slot, actor.cast.pace(actor.slot, task.order.run));
}

// Idle and PlayerControlled have nothing to check, no trips and nothing to decide.

inline IdleTask task_for(Actor /*actor*/, const Idle& order) { return {order}; }
Ending take_up(Actor actor, IdleTask& task);
Ending take_up(Actor actor, PauseTask& task);
inline Ending decide(Actor /*actor*/, PauseTask& /*task*/) { return Ending::Over; }

inline PlayerTask task_for(Actor /*actor*/, const PlayerControlled& order) { return {order, {}}; }
Ending take_up(Actor actor, PlayerTask& task);
void refit(Actor actor, PlayerTask& task);

}  // namespace npc::rules
