// The World's calls about doors, zones and items.
#include "objects/doors.hpp"
#include "objects/items.hpp"
#include "objects/zones.hpp"
#include "world/population.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>

namespace npc {

using base::Validator;
using detail::WorldState;
using rules::Actor;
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
  return [&stack](Actor, Validator& valid) { rules::validate_stacks("the stack", {&stack, 1}, valid); };
}

Item view_item(const rules::Cast& cast, std::uint32_t index) {
  const objects::ItemData& item = cast.items[index];
  return {cast.items.id_of(index), cast.names.text(item.kind), item.count,
          game_vector(item.position, item.height, cast.up)};
}

/// The doorway that a definition means.
base::Segment line_of(WorldState& world, const DoorDef& def, const world::Placement& middle, Validator& valid) {
  const base::Vec given = base::spot_of(def.position, world.cast.up).ground;
  const base::Vec span = base::spot_of(def.span, world.cast.up).ground;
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
      world.cast.crowd.mesh != nullptr ? narrowest_gap(world.cast, middle.place) : std::nullopt;
  if (!gap)
    valid.fail(ErrorCode::InvalidArgument,
               fmt::format("there is no gap between walls at {}; give the door a span", base::describe(def.position)));
  return gap.value_or(base::Segment{});
}

}  // namespace

Result<DoorId> World::add_door(const DoorDef& def) {
  const base::Call entered = state_->enter();
  WorldState& world = *state_;
  Validator valid = world.validator("World::add_door");
  valid.direction("span", def.span)
      .one_of("state", def.state, DoorState::Locked)
      .seconds("opening_seconds", def.opening_seconds)
      .range_or_default("closes_after", def.closes_after, limits::seconds, "s")
      .no_more_than("doors", world.cast.doors.size() + 1, limits::objects);
  const world::Placement middle = world::find_placement(world, {}, def.position, true, valid);
  if (valid.failed()) return world.refuse(valid.error());
  const base::Segment line = line_of(world, def, middle, valid);
  if (valid.failed()) return world.refuse(valid.error());
  return world.cast.doors.id_of(objects::add_door(world.cast, def, line, middle.height));
}

Result<void> World::remove(DoorId id) {
  const base::Call entered = state_->enter();
  Validator valid = state_->validator("World::remove");
  const std::uint32_t door = find_in(state_->cast.doors, id, "door", valid);
  if (valid.failed()) return state_->refuse(valid.error());
  remove_door(state_->cast, door);
  release_aimed_at(state_->cast, id);
  return {};
}

Result<void> World::set_door_state(DoorId id, DoorState state) {
  const base::Call entered = state_->enter();
  Validator valid = state_->validator("World::set_door_state");
  const std::uint32_t door = find_in(state_->cast.doors, id, "door", valid);
  if (valid.one_of("state", state, DoorState::Locked).failed()) return state_->refuse(valid.error());
  objects::operate_door(state_->cast, door, state, nav::none);
  return {};
}

Result<void> World::operate_door(AgentId agent, DoorId id, DoorState state) {
  std::uint32_t door = nav::none;
  const auto check = [&](Actor actor, Validator& valid) {
    door = find_in(actor.cast.doors, id, "door", valid);
    if (valid.one_of("state", state, DoorState::Locked).failed()) return;
    const std::optional<Failure> reason = refusal(actor.cast, actor.slot, door, state);
    const std::string& key = actor.cast.names.text(actor.cast.doors[door].key);
    if (reason == Failure::CannotOpenDoors)
      valid.fail(ErrorCode::WrongState, "the agent cannot work doors; see set_opens_doors");
    if (reason == Failure::NoKey) {
      valid.fail(ErrorCode::NotHeld, key.empty() ? "the door's lock has no key; only set_door_state turns it"
                                                 : fmt::format(R"(the agent does not hold the door's key, "{}")", key));
    }
  };
  return state_->command("World::operate_door", agent, check,
                         [&](Actor actor) { objects::operate_door(actor.cast, door, state, actor.slot); });
}

Result<Door> World::door(DoorId id) const {
  const base::Call entered = state_->enter();
  Validator valid("World::door");
  const std::uint32_t door = find_in(state_->cast.doors, id, "door", valid);
  if (valid.failed()) return valid.error();
  return view_door(state_->cast, door);
}

std::vector<Door> World::doors() const {
  const base::Call entered = state_->enter();
  std::vector<Door> all;
  state_->cast.doors.for_each([&](std::uint32_t door) { all.push_back(view_door(state_->cast, door)); });
  return all;
}

Result<void> World::set_opens_doors(AgentId id, bool opens_doors) {
  return state_->command("World::set_opens_doors", id, [&](Actor actor) {
    if (actor.cast.set_profile(actor.slot, &objects::Profile::opens_doors, opens_doors))
      review_doors(actor.cast, actor.slot);
  });
}

Result<ZoneId> World::add_zone(const ZoneDef& def) {
  const base::Call entered = state_->enter();
  WorldState& world = *state_;
  Validator valid = world.validator("World::add_zone");
  world::validate_zone(def, valid.no_more_than("zones", world.cast.zones.size() + 1, limits::objects));
  if (const auto* exit = def.teleport_to.get_if<Point>()) world::find_placement(world, {}, *exit, true, valid);
  if (valid.failed()) return world.refuse(valid.error());
  return objects::add_zone(world.cast, def);
}

Result<void> World::remove(ZoneId id) {
  const base::Call entered = state_->enter();
  Validator valid = state_->validator("World::remove");
  const std::uint32_t zone = find_in(state_->cast.zones, id, "zone", valid);
  if (valid.failed()) return state_->refuse(valid.error());
  remove_zone(state_->cast, zone);
  return {};
}

std::vector<Zone> World::zones() const {
  const auto& pool = state_->cast.zones;
  std::vector<Zone> all;
  pool.for_each([&](std::uint32_t zone) { all.push_back({pool.id_of(zone), pool[zone].definition}); });
  return all;
}

Result<ItemId> World::add_item(const ItemDef& def) {
  const base::Call entered = state_->enter();
  rules::Cast& cast = state_->cast;
  Validator valid = state_->validator("World::add_item");
  rules::validate_stacks("the item", std::array{Stack{def.kind, def.count}}, valid);
  valid.no_more_than("items on the ground", cast.items.size() + 1, limits::objects);
  const world::Placement placement = world::find_placement(*state_, {}, def.position, true, valid);
  if (valid.failed()) return state_->refuse(valid.error());
  // It stays where it was put if an agent can reach it there.
  const base::Vec given = base::spot_of(def.position, cast.up).ground;
  const base::Vec position =
      distance(given, placement.place.position) < nav::goal_leeway ? given : placement.place.position;
  return cast.items.id_of(cast.items.add({cast.names.add(def.kind), def.count, position, placement.height}));
}

Result<void> World::remove(ItemId id) {
  const base::Call entered = state_->enter();
  Validator valid = state_->validator("World::remove");
  const std::uint32_t item = find_in(state_->cast.items, id, "item", valid);
  if (valid.failed()) return state_->refuse(valid.error());
  state_->cast.items.remove(item);
  release_aimed_at(state_->cast, id);
  return {};
}

Result<void> World::add_to_inventory(AgentId id, const Stack& stack) {
  return attempt(*state_, "World::add_to_inventory", id, checks_stack(stack), [&](Actor actor) {
    return adjust_inventory(actor.cast, actor.slot, {}, {&stack, 1});
  });
}

Result<void> World::remove_from_inventory(AgentId id, const Stack& stack) {
  return attempt(*state_, "World::remove_from_inventory", id, checks_stack(stack), [&](Actor actor) {
    return adjust_inventory(actor.cast, actor.slot, {&stack, 1}, {});
  });
}

Result<void> World::set_capacity(AgentId id, int capacity) {
  const auto check = [&](Actor actor, Validator& valid) {
    world::validate_capacity(capacity, total_held(actor.cast, actor.slot), valid);
  };
  return state_->command("World::set_capacity", id, check, [&](Actor actor) {
    actor.cast.set_profile(actor.slot, &objects::Profile::capacity, capacity);
  });
}

Result<void> World::take(AgentId agent, ItemId id) {
  std::uint32_t item = nav::none;
  const auto check = [&](Actor actor, Validator& valid) { item = find_in(actor.cast.items, id, "item", valid); };
  Result<void> taken = attempt(*state_, "World::take", agent, check,
                               [&](Actor actor) { return objects::take(actor.cast, actor.slot, item); });
  if (taken) release_aimed_at(state_->cast, id);
  return taken;
}

Result<ItemId> World::drop(AgentId id, const Stack& stack) {
  ItemId item;
  const Result<void> dropped = attempt(*state_, "World::drop", id, checks_stack(stack), [&](Actor actor) {
    return objects::drop(actor.cast, actor.slot, stack, actor.body().position, item);
  });
  if (!dropped) return dropped.error();
  return item;
}

Result<void> World::give(AgentId id, AgentId receiver, const Stack& stack) {
  return attempt(
      *state_, "World::give", id,
      [&](Actor actor, Validator& valid) {
        validate(actor, Give{receiver, stack.kind, stack.count}, valid);
      },
      [&](Actor actor) {
        return objects::give(actor.cast, actor.slot, actor.cast.roster.slot_of(receiver).value_or(nav::none), stack);
      });
}

Result<void> World::use(AgentId id, const Use& how) {
  return attempt(
      *state_, "World::use", id, [&](Actor actor, Validator& valid) { validate(actor, how, valid); },
      [&](Actor actor) { return objects::use(actor.cast, actor.slot, how); });
}

Result<void> World::trade(AgentId id, AgentId partner, const std::vector<Stack>& gives,
                          const std::vector<Stack>& gets) {
  const Trade terms{partner, gives, gets};
  return attempt(
      *state_, "World::trade", id, [&](Actor actor, Validator& valid) { validate(actor, terms, valid); },
      [&](Actor actor) {
        return objects::trade(actor.cast, actor.slot, actor.cast.roster.slot_of(partner).value_or(nav::none), terms);
      });
}

Result<Item> World::item(ItemId id) const {
  const base::Call entered = state_->enter();
  Validator valid("World::item");
  const std::uint32_t item = find_in(state_->cast.items, id, "item", valid);
  if (valid.failed()) return valid.error();
  return view_item(state_->cast, item);
}

std::vector<Item> World::items() const {
  const base::Call entered = state_->enter();
  std::vector<Item> all;
  state_->cast.items.for_each([&](std::uint32_t item) { all.push_back(view_item(state_->cast, item)); });
  return all;
}

Result<std::vector<Stack>> World::inventory(AgentId id) const {
  return state_->query("World::inventory", id, [&](crowd::Slot slot) { return inventory_of(state_->cast, slot); });
}

Result<int> World::count_held(AgentId id, std::string_view kind) const {
  return state_->query("World::count_held", id,
                       [&](crowd::Slot slot) { return count_of(state_->cast, slot, state_->cast.names.find(kind)); });
}

}  // namespace npc
