// The World's calls that add, remove, move and change bodies.
#include "objects/items.hpp"
#include "objects/zones.hpp"
#include "rules/reactions.hpp"
#include "world/ground_commands.hpp"
#include "world/population.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>

namespace npc {

using base::Validator;
using detail::WorldState;
using rules::Actor;
using world::find_placement;
using world::Placement;

namespace {

constexpr int highest_priority = 100;
// Slower than this, a body would take hours to start or to turn.
constexpr double least_agility = 1e-3;

base::Vec facing_from(const Point& direction, Up up, Validator& valid) {
  if (valid.direction("facing", direction).failed()) return {};
  const base::Vec ground = base::spot_of(direction, up).ground;
  if (is_zero(ground)) {
    valid.fail(ErrorCode::InvalidArgument,
               fmt::format("facing is {}; it must have some length along the ground", base::describe(direction)));
    return {};
  }
  return ground / length(ground);
}

void validate_speeds(float walk_speed, float run_speed, Validator& valid) {
  valid.speed("walk_speed", walk_speed).speed("run_speed", run_speed);
}

void validate_agility(float acceleration, float turn_rate, Validator& valid) {
  valid.range("acceleration", acceleration, least_agility, instant, "m/s^2, which is npc::instant")
      .range("turn_rate", turn_rate, least_agility, instant, "rad/s, which is npc::instant");
}

void validate_priority(int priority, Validator& valid) {
  valid.range("priority", priority, -highest_priority, highest_priority, "inclusive");
}

void validate_inventory(const AgentDef& def, Validator& valid) {
  rules::validate_stacks("the inventory", def.inventory, valid);
  std::int64_t total = 0;
  for (const auto& [kind, count] : objects::totals_of(def.inventory)) {
    valid.range("the count of one kind in the inventory", static_cast<double>(count), 1, limits::stack, "items");
    total += count;
  }
  world::validate_capacity(def.capacity, total, valid);
}

/// From npc to the game, or back. It goes on at the speed that it really has.
void hand_over(WorldState& world, crowd::Slot slot) {
  crowd::Body& body = world.cast.crowd.bodies[slot];
  if (body.moved_by_host) body.wish = no_longer_than(body.velocity, length(body.wish));
  body.moved_by_host = !body.moved_by_host;
  body.velocity = {};
  world.seen_motion.forget(slot);
}

/// Changes the body's radius or who moves it, and moves it out of any wall that it may no longer be in.
Result<void> reshape(WorldState& world, std::string_view call, AgentId id, std::optional<float> radius,
                     std::optional<bool> moved_by_host) {
  crowd::Body changed;
  Placement placement;
  const auto check = [&](Actor actor, Validator& valid) {
    changed = actor.body();
    changed.radius = radius.value_or(changed.radius);
    changed.moved_by_host = moved_by_host.value_or(changed.moved_by_host);
    placement = {place_of(actor.crowd(), actor.slot), changed.height};
    const nav::Mesh* mesh = actor.crowd().mesh;
    if (valid.radius(changed.radius).failed() || changed.moved_by_host || changed.carried || mesh == nullptr) return;
    if (actor.crowd().fitter.may_stay(*mesh, placement.place, wall_radius(changed))) return;
    placement = find_placement(world, changed, actor.cast.point_at(actor.slot, changed.position), true, valid);
  };
  return world.command(call, id, check, [&](Actor actor) {
    crowd::Body& body = actor.body();
    const bool resized = body.radius != changed.radius;
    if (!resized && body.moved_by_host == changed.moved_by_host) return;
    if (body.moved_by_host != changed.moved_by_host) hand_over(world, actor.slot);
    body.radius = changed.radius;
    slide(actor.crowd(), actor.slot, placement.place, placement.height);
    wake(actor.crowd(), actor.slot);
    appear_in_zones(actor.cast, actor.slot);
    if (resized) restart_trip(actor.crowd(), actor.slot);
    refit(actor);
  });
}

template <class Field>
void set_trait(Actor actor, Field crowd::Traits::*field, Field value) {
  if (std::exchange(actor.crowd().traits[actor.slot].*field, value) == value) return;
  crowd::Manners& manners = actor.crowd().manners[actor.slot];
  manners.dodging = false;
  manners.lent_rank = 0;
  actor.crowd().grid.note_change();
  manners.turn = crowd::Standing::Walking;
  wake(actor.crowd(), actor.slot);
}

}  // namespace

Result<AgentId> World::spawn(const AgentDef& def) {
  const base::Call entered = state_->enter_lightly();
  WorldState& world = *state_;
  rules::Cast& cast = world.cast;
  Validator valid = world.validator("World::spawn");
  valid.radius(def.radius);
  validate_speeds(def.walk_speed, def.run_speed, valid);
  validate_agility(def.acceleration, def.turn_rate, valid);
  validate_priority(def.priority, valid);
  if (cast.roster.is_full())
    valid.fail(ErrorCode::LimitExceeded, fmt::format("the world is full; the limit is {} agents", limits::agents));
  world::validate_tags("one of the tags", def.tags, valid);
  world::validate_senses(def.senses, valid);
  rules::validate_reactions({cast, nav::none}, def.reactions, valid);
  validate_inventory(def, valid);
  nav::validate_terrain_rules(def.terrain, valid);
  const base::Vec facing = facing_from(def.facing, cast.up, valid);
  crowd::Body body;
  body.radius = def.radius;
  const Placement placement = find_placement(world, body, def.position, true, valid);
  if (valid.failed()) return world.refuse(valid.error());
  return cast.roster.id_of(world::add_agent(world, def, placement, facing));
}

Result<void> World::remove(AgentId id) {
  return state_->command("World::remove", id, [&](Actor actor) {
    drop_everything(actor.cast, actor.slot);
    world::remove_agent(*state_, actor.slot);
  });
}

Result<void> World::set_position(AgentId id, Point position) {
  bool is_games_to_move = false;
  Placement placement;
  const auto check = [&](Actor actor, Validator& valid) {
    const crowd::Body& body = actor.body();
    // With no height given, it stays on its floor.
    if (!position.has_height && actor.crowd().has_floors())
      position = actor.cast.vector_at(actor.slot, {position.x, position.y});
    is_games_to_move = body.moved_by_host || (body.carried && actor.crowd().links.carriages[actor.slot].taken_over);
    placement = find_placement(*state_, body, position, !is_games_to_move, valid);
  };
  return state_->command("World::set_position", id, check, [&](Actor actor) {
    const base::Vec from = actor.body().position;
    state_->seen_motion.add(actor.slot, placement.place.position - from);
    if (!is_games_to_move) break_off_carriage(actor.crowd(), actor.slot);
    slide(actor.crowd(), actor.slot, placement.place, placement.height);
    if (!actor.body().carried && cross_zones(actor.cast, actor.slot, from)) state_->seen_motion.forget(actor.slot);
    world::conclude_crossings(actor.cast);
    refit(actor);
    conclude_trips(actor.cast);
  });
}

Result<void> World::teleport(AgentId id, Point position) {
  Placement placement;
  const auto check = [&](Actor actor, Validator& valid) {
    placement = find_placement(*state_, actor.body(), position, true, valid);
  };
  return state_->command("World::teleport", id, check, [&](Actor actor) {
    state_->seen_motion.forget(actor.slot);
    put(actor.crowd(), actor.slot, placement.place, placement.height);
    world::conclude_crossings(actor.cast);
    appear_in_zones(actor.cast, actor.slot);
    refit(actor);
    conclude_trips(actor.cast);
  });
}

Result<void> World::set_facing(AgentId id, Point direction) {
  base::Vec facing;
  return state_->command(
      "World::set_facing", id,
      [&](Actor actor, Validator& valid) { facing = facing_from(direction, actor.cast.up, valid); },
      [&](Actor actor) { face(actor.crowd(), actor.slot, facing); });
}

Result<void> World::set_speeds(AgentId id, float walk_speed, float run_speed) {
  const auto check = [&](Actor, Validator& valid) { validate_speeds(walk_speed, run_speed, valid); };
  return state_->command("World::set_speeds", id, check, [&](Actor actor) {
    crowd::Traits& traits = actor.crowd().traits[actor.slot];
    if (traits.walk_speed == walk_speed && traits.run_speed == run_speed) return;
    traits.walk_speed = walk_speed;
    traits.run_speed = run_speed;
    refit(actor);
    wake(actor.crowd(), actor.slot);
  });
}

Result<void> World::set_agility(AgentId id, float acceleration, float turn_rate) {
  const auto check = [&](Actor, Validator& valid) { validate_agility(acceleration, turn_rate, valid); };
  return state_->command("World::set_agility", id, check, [&](Actor actor) {
    actor.body().acceleration = acceleration;
    set_turn_rate(actor.crowd(), actor.slot, turn_rate);
  });
}

Result<void> World::set_radius(AgentId id, float radius) {
  return reshape(*state_, "World::set_radius", id, radius, std::nullopt);
}

Result<void> World::set_moved_by_host(AgentId id, bool moved_by_host) {
  return reshape(*state_, "World::set_moved_by_host", id, std::nullopt, moved_by_host);
}

Result<void> World::set_user_data(AgentId id, std::uint64_t user_data) {
  return state_->command("World::set_user_data", id,
                         [&](Actor actor) { actor.cast.roster[actor.slot].user_data = user_data; });
}

Result<void> World::set_priority(AgentId id, int priority) {
  return state_->command(
      "World::set_priority", id, [&](Actor, Validator& valid) { validate_priority(priority, valid); },
      [&](Actor actor) { set_trait(actor, &crowd::Traits::priority, static_cast<std::int8_t>(priority)); });
}

Result<void> World::set_immovable(AgentId id, bool immovable) {
  return state_->command("World::set_immovable", id,
                         [&](Actor actor) { set_trait(actor, &crowd::Traits::immovable, immovable); });
}

Result<void> World::set_avoided(AgentId id, bool avoided) {
  return state_->command("World::set_avoided", id,
                         [&](Actor actor) { set_trait(actor, &crowd::Traits::avoided, avoided); });
}

Result<void> World::set_layers(AgentId id, std::uint32_t layers) {
  return state_->command("World::set_layers", id,
                         [&](Actor actor) { set_trait(actor, &crowd::Traits::layers, layers); });
}

}  // namespace npc
