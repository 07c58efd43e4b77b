// The World's calls that give orders.
#include "behaviour/orders/commands.hpp"
#include "behaviour/runtime/task_stack.hpp"
#include "world/world_state.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>

namespace npc {

using base::Validator;
using behaviour::Actor;

namespace {

void require_room_to_interrupt(Actor actor, Validator& valid) {
  if (actor.mind().agenda->suspended.size() < limits::interruptions) return;
  valid.fail(ErrorCode::LimitExceeded,
             fmt::format("the agent already has {} orders set aside, which is the limit; resume one, or use order",
                         limits::interruptions));
}

/// One that a cut-scene has interrupted is still the player's.
void require_player(Actor actor, Validator& valid) {
  if (is_players(actor)) return;
  valid.fail(ErrorCode::WrongState, "the agent is not under the player's control; order it PlayerControlled first");
}

}  // namespace

Result<void> World::order(AgentId id, const Order& order) {
  return state_->command(
      "World::order", id, [&](Actor actor, Validator& valid) { behaviour::validate_order_now(actor, order, valid); },
      [&](Actor actor) { give_order(actor, order); });
}

Result<void> World::interrupt(AgentId id, const Order& order) { return interrupt(id, order, {}); }

Result<void> World::interrupt(AgentId id, const Order& order, std::string_view name) {
  const auto is_repeat = [&](Actor actor) {
    return is_live(actor, order) && (name.empty() || actor.agenda().cause.name == name);
  };
  const auto check = [&](Actor actor, Validator& valid) {
    behaviour::validate_order_now(actor, order, valid);
    if (!is_repeat(actor)) require_room_to_interrupt(actor, valid);
  };
  return state_->command("World::interrupt", id, check, [&](Actor actor) {
    if (!is_repeat(actor)) behaviour::interrupt(actor, order, behaviour::not_a_reaction, {.name = std::string(name)});
  });
}

Result<void> World::resume(AgentId id) {
  return state_->command("World::resume", id, [](Actor actor) {
    if (!actor.mind().agenda->suspended.empty()) end_order(actor);
  });
}

Result<void> World::finish(AgentId id, Behaviour behaviour, Outcome outcome) {
  const auto check = [&](Actor, Validator& valid) {
    schema::validate(behaviour, {}, "behaviour", valid);
    schema::validate(outcome, {}, "outcome", valid);
  };
  return state_->command("World::finish", id, check,
                         [&](Actor actor) { behaviour::finish(actor, behaviour, outcome); });
}

Result<void> World::halt(AgentId id) {
  return state_->command("World::halt", id, [&](Actor actor) {
    state_->seen_motion.forget(actor.slot);
    const bool was_players = is_players(actor);
    give_order(actor, Idle{});
    if (was_players) give_order(actor, PlayerControlled{});
    stop_dead(actor.crowd(), actor.slot);
    reset_pose(actor.crowd(), actor.slot);
  });
}

Result<void> World::end_talk(AgentId id) {
  return state_->command("World::end_talk", id, [](Actor actor) { behaviour::end_talk(actor); });
}

Result<void> World::set_waypoints(AgentId id, const std::vector<Waypoint>& waypoints) {
  const auto check = [&](Actor actor, Validator& valid) {
    if (!has_patrol(actor)) valid.fail(ErrorCode::WrongState, "the agent has no patrol; order one first");
    schema::validate_field(&Patrol::waypoints, waypoints, valid);
  };
  return state_->command("World::set_waypoints", id, check, [&](Actor actor) { edit_patrol(actor, waypoints); });
}

Result<void> World::steer(AgentId id, Point direction, bool run) {
  // The player keeps pressing keys while a cut-scene has interrupted their agent. That takes hold when it ends.
  const auto check = [&](Actor actor, Validator& valid) {
    require_player(actor, valid);
    valid.direction("the direction", direction);
  };
  return state_->command(
      "World::steer", id, check,
      [&](Actor actor) { steer_player(actor, base::location_of(direction, actor.store.up).ground, run); },
      detail::WorldState::Ground::AsBuilt);
}

Result<void> World::transfer_control(AgentId from, AgentId to) {
  crowd::Slot heir = 0;
  bool heir_is_players = false;
  const auto check = [&](Actor actor, Validator& valid) {
    require_player(actor, valid);
    heir = state_->find(to, valid, "the id to take control of").value_or(actor.slot);
    heir_is_players = behaviour::is_players({actor.store, heir});
    if (!heir_is_players) require_room_to_interrupt({actor.store, heir}, valid);
  };
  return state_->command("World::transfer_control", from, check, [&](Actor actor) {
    if (heir == actor.slot) return;
    release_from_player(actor);
    if (!heir_is_players) behaviour::interrupt({actor.store, heir}, PlayerControlled{});
  });
}

}  // namespace npc
