// The World's calls that add, remove, move and change bodies.
#include "base/grow.hpp"
#include "nav/map_data.hpp"
#include "world/world_state.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>

namespace npc {

using base::Validator;
using detail::WorldState;
using rules::Actor;

namespace {

constexpr int highest_priority = 100;
// Slower than this, a body would take hours to start or to turn.
constexpr double least_agility = 1e-3;

struct Placement {
  nav::Place place;
  float height = 0;
};

/// Where a body goes when the game puts it at a point. One that the game moves goes exactly there.
Placement find_placement(WorldState& world, const crowd::Body& body, const Point& point, bool needs_floor,
                         Validator& valid) {
  if (valid.position("position", point).failed()) return {};
  crowd::Crowd& crowd = world.cast.crowd;
  const base::Spot spot = base::spot_of(point, world.cast.up);
  if (crowd.mesh == nullptr) return {{spot.ground, nav::none}, spot.height.value_or(body.height)};

  const nav::Mesh& mesh = *crowd.mesh;
  if (needs_floor) {
    const std::optional<nav::Place> place = crowd.fitter.start(mesh, spot, wall_radius(body));
    if (place) return {*place, mesh.sheet_of(place->triangle).elevation};
    valid.fail(ErrorCode::OffMap, nav::off_map_complaint("position", point, body.radius, world.map));
    return {};
  }
  const nav::Sheet& sheet = nav::sheet_at(mesh, {spot.ground, spot.height.value_or(body.height)});
  return {{spot.ground, nav::locate(mesh, sheet, spot.ground)}, sheet.elevation};
}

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
    if (valid.radius(changed.radius).failed() || changed.moved_by_host || mesh == nullptr) return;
    if (actor.crowd().fitter.fits(*mesh, placement.place, wall_radius(changed) - nav::gap_tolerance)) return;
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
  manners.turn = crowd::Standing::Walking;
  wake(actor.crowd(), actor.slot);
}

}  // namespace

Result<AgentId> World::spawn(const AgentDef& def) {
  WorldState& world = *state_;
  rules::Cast& cast = world.cast;
  Validator valid("World::spawn");
  valid.radius(def.radius);
  validate_speeds(def.walk_speed, def.run_speed, valid);
  validate_agility(def.acceleration, def.turn_rate, valid);
  validate_priority(def.priority, valid);
  if (cast.roster.is_full())
    valid.fail(ErrorCode::LimitExceeded, fmt::format("the world is full; the limit is {} agents", limits::agents));
  crowd::Body body;
  body.facing = facing_from(def.facing, cast.up, valid);
  body.radius = def.radius;
  body.acceleration = def.acceleration;
  body.moved_by_host = def.moved_by_host;
  const Placement placement = find_placement(world, body, def.position, true, valid);
  if (valid.failed()) return world.refuse(valid.error());

  const crowd::Slot slot = cast.roster.add(def.user_data);
  if (slot == cast.minds.size()) base::grow_by_one(cast.minds, cast.behaviours, cast.decide_at);
  cast.minds[slot].random = base::Random::stream(world.seed, cast.roster[slot].born);
  cast.decide_at[slot] = rules::never;
  add_body(cast.crowd, slot, body,
           {def.walk_speed, def.run_speed, def.turn_rate, def.layers, static_cast<std::int8_t>(def.priority),
            def.immovable, def.avoided});
  put(cast.crowd, slot, placement.place, placement.height);
  return cast.roster.id_of(slot);
}

Result<void> World::remove(AgentId id) {
  return state_->command("World::remove", id, [&](Actor actor) {
    rules::Cast& cast = actor.cast;
    state_->seen_motion.forget(actor.slot);
    give_order(actor, Idle{});
    cast.minds[actor.slot] = {};
    cast.roster.remove(actor.slot);
    if (cast.roster[actor.slot].ever_targeted) release_followers(cast, actor.slot);
    remove_body(cast.crowd, actor.slot);
  });
}

Result<void> World::set_position(AgentId id, Point position) {
  Placement placement;
  const auto check = [&](Actor actor, Validator& valid) {
    placement = find_placement(*state_, actor.body(), position, !actor.body().moved_by_host, valid);
  };
  return state_->command("World::set_position", id, check, [&](Actor actor) {
    state_->seen_motion.add(actor.slot, placement.place.position - actor.body().position);
    slide(actor.crowd(), actor.slot, placement.place, placement.height);
    refit(actor);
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
    refit(actor);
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
