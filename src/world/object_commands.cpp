// The World's calls about doors, zones and items.
#include "behaviour/runtime/task_stack.hpp"
#include "objects/doors.hpp"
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
using world::find_in;

namespace {

// Metres. The index of barriers and the search for what they bar are sized for doors, not for dams.
constexpr double longest_door = 100;
constexpr double shortest_door = 0.01;

/// Runs an act on items for an agent, once `check` has passed. The act changes nothing if it is refused.
template <class Check, class Act>
Result<void> attempt(WorldState& world, std::string_view call, AgentId id, Check check, Act act) {
  const auto check_and_act = [&](Actor actor, Validator& valid) {
    check(actor, valid);
    if (valid.failed()) return;
    if (const objects::Attempt refused = act(actor)) {
      valid.fail(refused->reason == Failure::NoRoom ? ErrorCode::NoRoom : ErrorCode::NotHeld, refused->complaint);
    }
  };
  return world.command(call, id, check_and_act, [](Actor) {});
}

auto checks_stack(const Stack& stack) {
  return [&stack](Actor, Validator& valid) { schema::validate(stack, valid); };
}

/// The doorway that a definition means.
base::Segment line_of(WorldState& world, const DoorDef& def, const world::Placement& middle, Validator& valid) {
  const base::Vec given = base::location_of(def.position, world.store.up).ground;
  const base::Vec span = base::location_of(def.span, world.store.up).ground;
  constexpr double on_the_floor = 0.01;
  if (distance(given, middle.place.position) > on_the_floor) {
    valid.fail(ErrorCode::OffMap,
               fmt::format("position is {}, which is in a wall; a door stands on the floor of its doorway",
                           base::describe(def.position)));
  }
  if (!is_zero(span)) {
    valid.range("the length of span", length(span), shortest_door, longest_door, "m");
    return {given - span / 2, given + span / 2};
  }
  const std::optional<base::Segment> gap =
      world.store.crowd.mesh != nullptr ? narrowest_gap(world.store, middle.place) : std::nullopt;
  if (!gap)
    valid.fail(ErrorCode::InvalidArgument,
               fmt::format("there is no gap between walls at {}; give the door a span", base::describe(def.position)));
  return gap.value_or(base::Segment{});
}

}  // namespace

Result<DoorId> World::add_door(const DoorDef& def) {
  const base::Call entered = state_->enter();
  WorldState& world = *state_;
  Validator valid = world.validator_on_ground("World::add_door");
  schema::validate(def, valid.no_more_than("doors", world.store.doors.size() + 1, limits::objects));
  world::Placement middle = world::find_placement(world, world::speck(), def.position, true, valid);
  if (valid.failed()) return world.refuse(valid.error());
  // Unless it is in a duct, its jambs are the walls that the usual body finds.
  if (const nav::Mesh* mesh = world.store.crowd.mesh; mesh != nullptr && mesh->class_of(middle.place.triangle) != 0) {
    const nav::TriangleId usual = nav::locate(*mesh, {middle.place.position, middle.height});
    if (mesh->is_floor(usual)) middle.place.triangle = usual;
  }
  const base::Segment line = line_of(world, def, middle, valid);
  if (valid.failed()) return world.refuse(valid.error());
  world.commit_ground();
  return world.store.doors.id_of(objects::add_door(world.store, def, line, middle.height));
}

Result<void> World::remove(DoorId id) {
  return state_->command("World::remove", state_->store.doors, id, [&](std::uint32_t door, Validator&) {
    remove_door(state_->store, door);
    report_removal(state_->store, id);
  });
}

Result<void> World::set_door_state(DoorId id, DoorState state) {
  return state_->command("World::set_door_state", state_->store.doors, id, [&](std::uint32_t door, Validator& valid) {
    if (schema::validate_field(&DoorDef::state, state, valid))
      objects::operate_door(state_->store, door, state, nav::none);
  });
}

Result<void> World::operate_door(AgentId agent, DoorId id, DoorState state) {
  std::uint32_t door = nav::none;
  const auto check = [&](Actor actor, Validator& valid) {
    door = find_in(actor.store.doors, id, valid);
    if (!schema::validate_field(&DoorDef::state, state, valid)) return;
    const std::optional<Failure> reason = refusal(actor.store, actor.slot, door, state);
    const std::string& key = actor.store.doors[door].definition.key;
    if (reason == Failure::CannotOpenDoors)
      valid.fail(ErrorCode::WrongState, "the agent cannot work doors; see set_opens_doors");
    if (reason == Failure::NoKey) {
      valid.fail(ErrorCode::NotHeld, key.empty() ? "the door's lock has no key; only set_door_state turns it"
                                                 : fmt::format(R"(the agent does not hold the door's key, "{}")", key));
    }
  };
  return state_->command("World::operate_door", agent, check,
                         [&](Actor actor) { objects::operate_door(actor.store, door, state, actor.slot); });
}

Result<Door> World::door(DoorId id) const {
  return state_->query("World::door", state_->store.doors, id,
                       [&](std::uint32_t door) { return view_door(state_->store, door); });
}

Result<DoorDef> World::definition_of(DoorId id) const {
  const auto& store = state_->store;
  return state_->query("World::definition", store.doors, id, [&](std::uint32_t door) {
    const objects::DoorData& data = store.doors[door];
    DoorDef def = data.definition;
    def.position = game_vector((data.line.from + data.line.to) / 2, data.height, store.up);
    def.span = game_vector(data.line.to - data.line.from, 0, store.up);
    return def;
  });
}

std::vector<Door> World::doors() const { return world::list(*this, state_->store.doors, &World::door); }

Result<void> World::set_opens_doors(AgentId id, bool opens_doors) {
  return state_->command("World::set_opens_doors", id, [&](Actor actor) {
    if (actor.store.set_profile(actor.slot, &objects::Profile::opens_doors, opens_doors))
      review_doors(actor.store, actor.slot);
  });
}

Result<ZoneId> World::add_zone(const ZoneDef& def) {
  const base::Call entered = state_->enter();
  WorldState& world = *state_;
  Validator valid = world.validator_on_ground("World::add_zone");
  world::validate_zone(def, valid.no_more_than("zones", world.store.zones.size() + 1, limits::objects));
  if (const auto* exit = def.teleport_to.get_if<Point>()) world::find_placement(world, {}, *exit, true, valid);
  if (valid.failed()) return world.refuse(valid.error());
  world.commit_ground();
  return objects::add_zone(world.store, def);
}

Result<void> World::remove(ZoneId id) {
  return state_->command("World::remove", state_->store.zones, id,
                         [&](std::uint32_t zone, Validator&) { remove_zone(state_->store, zone); });
}

Result<Zone> World::zone(ZoneId id) const {
  return state_->query("World::zone", state_->store.zones, id, [&](std::uint32_t zone) {
    return Zone{id, state_->store.zones[zone].definition};
  });
}

Result<ZoneDef> World::definition_of(ZoneId id) const { return state_->definition_in(state_->store.zones, id); }

std::vector<Zone> World::zones() const { return world::list(*this, state_->store.zones, &World::zone); }

Result<ItemId> World::add_item(const ItemDef& def) {
  const base::Call entered = state_->enter();
  behaviour::AgentStore& store = state_->store;
  Validator valid = state_->validator_on_ground("World::add_item");
  schema::validate(def, valid.no_more_than("items on the ground", store.items.size() + 1, limits::objects));
  const world::Placement placement = world::find_placement(*state_, world::speck(), def.position, true, valid);
  if (valid.failed()) return state_->refuse(valid.error());
  state_->commit_ground();
  const base::Vec given = base::location_of(def.position, store.up).ground;
  const base::Vec position =
      objects::is_within_reach_of_floor(store.crowd.mesh, placement.place, given) ? given : placement.place.position;
  return objects::add_item(store, def, position, placement.height);
}

Result<void> World::remove(ItemId id) {
  return state_->command("World::remove", state_->store.items, id, [&](std::uint32_t item, Validator&) {
    state_->store.items.remove(item);
    report_removal(state_->store, id);
  });
}

Result<void> World::add_to_inventory(AgentId id, const Stack& stack) {
  return attempt(*state_, "World::add_to_inventory", id, checks_stack(stack), [&](Actor actor) {
    return adjust_inventory(actor.store, actor.slot, {}, {&stack, 1});
  });
}

Result<void> World::remove_from_inventory(AgentId id, const Stack& stack) {
  return attempt(*state_, "World::remove_from_inventory", id, checks_stack(stack), [&](Actor actor) {
    return adjust_inventory(actor.store, actor.slot, {&stack, 1}, {});
  });
}

Result<void> World::set_capacity(AgentId id, int capacity) {
  const auto check = [&](Actor actor, Validator& valid) {
    schema::validate_field(&AgentDef::capacity, capacity, valid);
    world::validate_room(capacity, total_held(actor.store, actor.slot), valid);
  };
  return state_->command(
      "World::set_capacity", id, check,
      [&](Actor actor) { actor.store.set_profile(actor.slot, &objects::Profile::capacity, capacity); },
      detail::WorldState::Ground::AsBuilt);
}

Result<void> World::take(AgentId agent, ItemId id) {
  std::uint32_t item = nav::none;
  const auto check = [&](Actor actor, Validator& valid) { item = find_in(actor.store.items, id, valid); };
  Result<void> taken = attempt(*state_, "World::take", agent, check,
                               [&](Actor actor) { return objects::take(actor.store, actor.slot, item); });
  if (taken) report_removal(state_->store, id);
  return taken;
}

Result<ItemId> World::drop(AgentId id, const Stack& stack) {
  ItemId item;
  const Result<void> dropped = attempt(*state_, "World::drop", id, checks_stack(stack), [&](Actor actor) {
    return objects::drop(actor.store, actor.slot, stack, actor.body().position, item);
  });
  if (!dropped) return dropped.error();
  return item;
}

Result<void> World::give(AgentId id, AgentId receiver, const Stack& stack) {
  return attempt(
      *state_, "World::give", id,
      [&](Actor actor, Validator& valid) {
        behaviour::validate_order(actor, Give{receiver, stack.kind, stack.count}, valid);
      },
      [&](Actor actor) {
        return objects::give(actor.store, actor.slot, actor.store.agent_ids.slot_of(receiver).value_or(nav::none),
                             stack);
      });
}

Result<void> World::use(AgentId id, const Use& how) {
  Use resolved;
  const auto check = [&](Actor actor, Validator& valid) {
    behaviour::validate_order_now(actor, how, valid);
    const std::optional<Order> found = behaviour::with_names_looked_up(actor, how);
    resolved = found ? *std::get_if<Use>(&*found) : how;
  };
  return attempt(*state_, "World::use", id, check,
                 [&](Actor actor) { return objects::use(actor.store, actor.slot, resolved); });
}

Result<void> World::trade(AgentId id, AgentId partner, const std::vector<Stack>& gives,
                          const std::vector<Stack>& gets) {
  const Trade terms{partner, gives, gets};
  return attempt(
      *state_, "World::trade", id,
      [&](Actor actor, Validator& valid) { behaviour::validate_order(actor, terms, valid); },
      [&](Actor actor) {
        return objects::trade(actor.store, actor.slot, actor.store.agent_ids.slot_of(partner).value_or(nav::none),
                              terms);
      });
}

Result<Item> World::item(ItemId id) const {
  return state_->query("World::item", state_->store.items, id,
                       [&](std::uint32_t item) { return view_item(state_->store, item); });
}

Result<ItemDef> World::definition_of(ItemId id) const {
  Result<ItemDef> def = state_->definition_in(state_->store.items, id);
  if (def) def->position = item(id)->position;
  return def;
}

std::vector<Item> World::items() const { return world::list(*this, state_->store.items, &World::item); }

Result<std::vector<Stack>> World::inventory(AgentId id) const {
  return state_->query("World::inventory", id, [&](crowd::Slot slot) { return inventory_of(state_->store, slot); });
}

Result<int> World::count_held(AgentId id, std::string_view kind) const {
  return state_->query("World::count_held", id, [&](crowd::Slot slot) { return count_of(state_->store, slot, kind); });
}

}  // namespace npc
