// The World's calls that add, remove, move and change bodies.
#include "behaviour/orders/commands.hpp"
#include "behaviour/runtime/conditions.hpp"
#include "behaviour/runtime/named_targets.hpp"
#include "behaviour/runtime/posts.hpp"
#include "behaviour/runtime/reactions.hpp"
#include "behaviour/runtime/scheduler.hpp"
#include "crowd/locomotion/movement.hpp"
#include "crowd/tiles/tile_ground.hpp"
#include "objects/gazes.hpp"
#include "objects/items.hpp"
#include "objects/zones.hpp"
#include "schema/definitions.hpp"
#include "world/commands.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>

namespace npc {

using base::Validator;
using behaviour::Actor;
using detail::WorldState;
using schema::validate_field;
using world::find_placement;
using world::Placement;

namespace {

base::Vec facing_from(const Point& direction, Up up, Validator& valid) {
  if (valid.direction("facing", direction).failed()) return {};
  const base::Vec ground = base::location_of(direction, up).ground;
  if (is_zero(ground)) {
    valid.fail(ErrorCode::InvalidArgument,
               fmt::format("facing is {}; it must have some length along the ground", base::describe(direction)));
    return {};
  }
  return ground / length(ground);
}

/// For a spawn or a teleport. A body that the game moves may be put in the air, as on a lift. Within its own height of
/// a floor it is meant to be on that.
Placement place_to_appear(WorldState& world, const crowd::Body& body, const Point& position, Validator& valid) {
  const nav::Mesh* mesh = world.store.crowd.mesh;
  if (body.moved_by_host && !body.is_on_grid() && position.has_height && world.store.map != nullptr &&
      !valid.position("position", position).failed()) {
    Placement below = find_placement(world, body, position, false, valid);
    const float given = base::location_of(position, world.store.up).height.value_or(0);
    if (mesh->is_floor(below.place.triangle) && given - below.height > crowd::upward_reach(body)) {
      below.given_height = given;
      return below;
    }
  }
  return find_placement(world, body, position, true, valid);
}

bool is_games_to_move(Actor actor) {
  return actor.body().moved_by_host ||
         (actor.body().in_traversal && actor.crowd().links.traversals[actor.slot].taken_over);
}

/// The game's own physics knows its obstacles. Any other body has to be kept out of them.
WorldState::Ground ground_for_move(const WorldState& world, AgentId id) {
  const std::optional<crowd::Slot> slot = world.store.agent_ids.slot_of(id);
  return slot && world.store.crowd.bodies[*slot].moved_by_host ? WorldState::Ground::AsBuilt
                                                               : WorldState::Ground::Current;
}

/// Where `set_position` puts a body. Most moves are short, so it first walks there from where the body is.
Placement end_of_move(WorldState& world, Actor actor, Point position, Validator& valid) {
  constexpr double short_move = 2;  // metres
  crowd::Crowd& crowd = actor.crowd();
  const crowd::Body& body = actor.body();
  std::optional<float> given = body.moved_by_host ? base::location_of(position, actor.store.up).height : std::nullopt;
  // With no height given, it stays on its floor.
  if (!position.has_height && crowd.has_floors())
    position = actor.store.vector_at(actor.slot, {position.x, position.y});
  const base::Location spot = base::location_of(position, actor.store.up);
  nav::Place place{spot.ground, crowd.boundaries[actor.slot].triangle};
  if (crowd.mesh != nullptr && crowd.mesh->is_floor(place.triangle) && !body.in_traversal && !body.is_on_grid() &&
      base::is_in_world(position) && length_squared(spot.ground - body.position) < base::squared(short_move)) {
    if (!is_inside(*crowd.mesh, place)) {
      const nav::Place from = place_of(crowd, actor.slot);
      place.triangle = from.triangle != nav::none ? walk_to(*crowd.mesh, from, spot.ground) : nav::none;
    }
    if (place.triangle != nav::none &&
        (body.moved_by_host || crowd.mesh_query.fits(*crowd.mesh, place, wall_radius(crowd, body)))) {
      std::uint32_t facet = crowd.boundaries[actor.slot].facet;
      const float height = crowd.has_floors() ? height_near(*crowd.mesh, place, facet)
                                              : height_or(crowd.mesh, place, spot.height.value_or(body.height));
      // A game that hands back the height that it has read leaves the ground to npc.
      if (spot.height == body.height && !body.given_height) given.reset();
      if (nav::stands_on(height, spot.height.value_or(height)))
        return {place, height, given != height ? given : std::nullopt, facet};
    }
  }
  Placement placement = find_placement(world, body, position, !is_games_to_move(actor), valid);
  if (given != placement.height) placement.given_height = given;
  return placement;
}

void move_to(WorldState& world, Actor actor, const Placement& placement) {
  const base::Vec from = actor.body().position;
  const float from_height = actor.body().feet();
  if (!is_games_to_move(actor)) abort_traversal(actor.crowd(), actor.slot);
  displace(actor.crowd(), actor.slot, placement);
  world.seen_motion.add(actor.slot, actor.body().position - from, actor.body().feet() - from_height);
  if (!actor.body().in_traversal && cross_zones(actor.store, actor.slot, from)) world.seen_motion.forget(actor.slot);
  if (actor.crowd().coarse[actor.slot]) world::review_detail(actor);
  world::conclude_crossings(actor.store);
  report_body_change(actor);
  if (!actor.crowd().reports.empty()) report_trip_ends(actor.store);
}

template <class Field>
void set_trait(Actor actor, Field crowd::BodyParams::*field, Field value) {
  if (actor.crowd().params[actor.slot].*field == value) return;
  change_course(actor.crowd(), actor.slot).params.*field = value;
  actor.crowd().grid.note_change();
  reset_avoidance(actor.crowd(), actor.slot);
}

}  // namespace

void world::teleport(WorldState& world, Actor actor, const Placement& wanted) {
  world.seen_motion.forget(actor.slot);
  forget_posts(actor);
  note_jump(actor);
  const Placement placement = wanted.given_height ? wanted : clear_of_others(actor.crowd(), actor.slot, wanted);
  place_body(actor.crowd(), actor.slot, placement.place, placement.height);
  change_course(actor.crowd(), actor.slot).body.given_height = placement.given_height;
  // Nobody is sent on through a portal that it has been put into.
  if (const auto player = actor.store.players.find(actor.slot); player != actor.store.players.end())
    player->second = {placement.place.position};
  conclude_crossings(actor.store);
  appear_in_zones(actor.store, actor.slot);
  review_detail(actor);
  report_body_change(actor);
  report_trip_ends(actor.store);
}

Result<AgentId> World::spawn(const AgentDef& def) {
  const base::Call entered = state_->enter();
  WorldState& world = *state_;
  behaviour::AgentStore& store = world.store;
  Validator valid = world.validator_on_ground("World::spawn");
  if (!schema::validate(def, valid)) return world.refuse(valid.error());
  if (store.agent_ids.is_full())
    valid.fail(ErrorCode::LimitExceeded, fmt::format("the world is full; the limit is {} agents", limits::agents));
  behaviour::validate_reactions({store, nav::none}, def.reactions, valid);
  behaviour::require_facts({store, nav::none}, def.reactions, def.facts, valid);
  world::validate_inventory(def, valid);

  const base::Vec facing = facing_from(def.facing, store.up, valid);
  const Placement placement = place_to_appear(world, world::body_of(def), def.position, valid);
  if (valid.failed()) return world.refuse(valid.error());
  world.commit_ground();
  return store.agent_ids.id_of(world::add_agent(world, def, placement, facing, world::IfTaken::WalkApart));
}

Result<void> World::remove(AgentId id) {
  return state_->command("World::remove", id, [&](Actor actor) {
    drop_everything(actor.store, actor.slot);
    pass_on_lead(actor);
    world::remove_agent(*state_, actor.slot);
  });
}

Result<void> World::set_position(AgentId id, Point position) {
  Placement placement;
  return state_->command(
      "World::set_position", id,
      [&](Actor actor, Validator& valid) { placement = end_of_move(*state_, actor, position, valid); },
      [&](Actor actor) { move_to(*state_, actor, placement); }, ground_for_move(*state_, id));
}

Result<void> World::set_positions(std::span<const AgentId> ids, std::span<const Point> positions) {
  const base::Call entered = state_->enter();
  WorldState& world = *state_;
  const auto needs_current = [&](AgentId id) { return ground_for_move(world, id) == WorldState::Ground::Current; };
  const bool is_current = !world.store.built.is_current() && std::ranges::any_of(ids, needs_current);
  Validator valid = world.validator_on_ground("World::set_positions",
                                              is_current ? WorldState::Ground::Current : WorldState::Ground::AsBuilt);
  if (ids.size() != positions.size())
    valid.fail(ErrorCode::InvalidArgument,
               fmt::format("there are {} ids and {} positions", ids.size(), positions.size()));
  if (valid.failed()) return world.refuse(valid.error());
  world.placements.clear();
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (const std::optional<crowd::Slot> slot = world.find(ids[i], valid))
      world.placements.emplace_back(*slot, end_of_move(world, {world.store, *slot}, positions[i], valid));
    if (!valid.failed()) continue;
    Error error = valid.error();
    error.message += fmt::format(" (at index {})", i);
    return world.refuse(error);
  }
  if (is_current) world.commit_ground();
  for (const auto& [slot, placement] : world.placements) move_to(world, {world.store, slot}, placement);
  return {};
}

Result<void> World::teleport(AgentId id, Point position) {
  Placement placement;
  const auto check = [&](Actor actor, Validator& valid) {
    placement = place_to_appear(*state_, actor.body(), position, valid);
  };
  return state_->command("World::teleport", id, check,
                         [&](Actor actor) { world::teleport(*state_, actor, placement); });
}

Result<void> World::set_facing(AgentId id, Point direction) {
  base::Vec facing;
  return state_->command(
      "World::set_facing", id,
      [&](Actor actor, Validator& valid) { facing = facing_from(direction, actor.store.up, valid); },
      [&](Actor actor) { objects::set_facing(actor.store, actor.slot, facing); }, WorldState::Ground::AsBuilt);
}

Result<void> World::look_at(AgentId id, const Target& target, float seconds) {
  const Order order = LookAt{target, seconds};
  Target meant = target;
  const auto check = [&](Actor actor, Validator& valid) {
    behaviour::validate_order(actor, order, valid);
    const auto* name = target.get_if<std::string>();
    if (name == nullptr || valid.failed()) return;
    meant = behaviour::look_up(actor, *name, schema::as::plain.or_group());
    if (!meant) valid.fail(ErrorCode::UnknownId, fmt::format("nothing is called {}", to_string(target)));
  };
  return state_->command(
      "World::look_at", id, check, [&](Actor actor) { objects::look_at(actor.store, actor.slot, meant, seconds); },
      WorldState::Ground::AsBuilt);
}

Result<void> World::set_speeds(AgentId id, float walk_speed, float run_speed) {
  const auto check = [&](Actor, Validator& valid) {
    validate_field(&AgentDef::walk_speed, walk_speed, valid);
    validate_field(&AgentDef::run_speed, run_speed, valid);
  };
  return state_->command(
      "World::set_speeds", id, check,
      [&](Actor actor) {
        const crowd::BodyParams& before = actor.crowd().params[actor.slot];
        if (before.walk_speed == walk_speed && before.run_speed == run_speed) return;
        crowd::BodyParams& params = change_course(actor.crowd(), actor.slot).params;
        params.walk_speed = walk_speed;
        params.run_speed = run_speed;
        report_body_change(actor);
        wake(actor.crowd(), actor.slot);
      },
      WorldState::Ground::AsBuilt);
}

Result<void> World::set_agility(AgentId id, float acceleration, float turn_rate) {
  const auto check = [&](Actor, Validator& valid) {
    validate_field(&AgentDef::acceleration, acceleration, valid);
    validate_field(&AgentDef::turn_rate, turn_rate, valid);
  };
  return state_->command(
      "World::set_agility", id, check,
      [&](Actor actor) {
        change_course(actor.crowd(), actor.slot).body.acceleration = acceleration;
        set_turn_rate(actor.crowd(), actor.slot, turn_rate);
      },
      WorldState::Ground::AsBuilt);
}

Result<void> World::set_turning_radius(AgentId id, float turning_radius) {
  return state_->command(
      "World::set_turning_radius", id,
      [&](Actor, Validator& valid) { validate_field(&AgentDef::turning_radius, turning_radius, valid); },
      [&](Actor actor) {
        if (actor.crowd().params[actor.slot].turning_radius == turning_radius) return;
        change_course(actor.crowd(), actor.slot).params.turning_radius = turning_radius;
        if (actor.body().drive == crowd::Drive::Route) replan(actor.crowd(), actor.slot);
      });
}

Result<void> World::set_user_data(AgentId id, std::uint64_t user_data) {
  return state_->command(
      "World::set_user_data", id, [&](Actor actor) { actor.store.agent_ids[actor.slot].user_data = user_data; },
      WorldState::Ground::AsBuilt);
}

Result<void> World::set_priority(AgentId id, int priority) {
  return state_->command(
      "World::set_priority", id, [&](Actor, Validator& valid) { validate_field(&AgentDef::priority, priority, valid); },
      [&](Actor actor) { set_trait(actor, &crowd::BodyParams::priority, static_cast<std::int8_t>(priority)); },
      WorldState::Ground::AsBuilt);
}

Result<void> World::set_immovable(AgentId id, bool immovable) {
  return state_->command(
      "World::set_immovable", id, [&](Actor actor) { set_trait(actor, &crowd::BodyParams::immovable, immovable); },
      WorldState::Ground::AsBuilt);
}

Result<void> World::set_avoided(AgentId id, bool avoided) {
  return state_->command(
      "World::set_avoided", id, [&](Actor actor) { set_trait(actor, &crowd::BodyParams::avoided, avoided); },
      WorldState::Ground::AsBuilt);
}

Result<void> World::set_layers(AgentId id, std::uint32_t layers) {
  return state_->command(
      "World::set_layers", id, [&](Actor actor) { set_trait(actor, &crowd::BodyParams::layers, layers); },
      WorldState::Ground::AsBuilt);
}

}  // namespace npc
