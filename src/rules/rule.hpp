// What each behaviour provides, in a file of its own:
//
//   validate   complains about a bad order
//   task_for   makes the task for a good one
//   take_up    sets the body going, at the start and after each interruption
//   decide     runs in the step that `Cast::decide_at` names
//   conclude   hears how a trip came out
//   refit      follows a change in the agent's speeds, size or place
//   amend      takes a new order of the same kind in its stride, if it can
//
// Those that return an Ending say whether the order is over.
#pragma once

#include "base/validate.hpp"
#include "rules/cast.hpp"

namespace npc::rules {

enum class Ending : bool { GoesOn, Over };

struct Actor {
  Cast& cast;
  Slot slot;

  [[nodiscard]] crowd::Crowd& crowd() const { return cast.crowd; }
  [[nodiscard]] crowd::Body& body() const { return cast.crowd.bodies[slot]; }
  [[nodiscard]] crowd::Trip& trip() const { return cast.crowd.trips[slot]; }
  [[nodiscard]] base::Random& random() const { return cast.minds[slot].random; }
};

void validate(Actor actor, const Wander& order, base::Validator& valid);
WanderTask task_for(Actor actor, const Wander& order);
Ending take_up(Actor actor, WanderTask& task);
Ending decide(Actor actor, WanderTask& task);
Ending conclude(Actor actor, WanderTask& task, WalkState outcome);
void refit(Actor actor, WanderTask& task);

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

// Idle and PlayerControlled have nothing to check, no trips and nothing to decide.

inline IdleTask task_for(Actor /*actor*/, const Idle& order) { return {order}; }
Ending take_up(Actor actor, IdleTask& task);

inline PlayerTask task_for(Actor /*actor*/, const PlayerControlled& order) { return {order, {}}; }
Ending take_up(Actor actor, PlayerTask& task);
void refit(Actor actor, PlayerTask& task);

}  // namespace npc::rules
