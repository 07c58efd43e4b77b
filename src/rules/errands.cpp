// The orders that walk to a target and then act: Take, Drop, Give, Use, Trade and OperateDoor.
#include "objects/doors.hpp"
#include "objects/items.hpp"
#include "rules/pursuit.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>

namespace npc::rules {
namespace {

// Metres beyond its edge that an agent reaches.
constexpr float arms_length = 0.4F;

/// The index of a target that has just been found to be there.
template <class Id, class Lookup>
std::uint32_t index_of(const Target& target, Lookup lookup) {
  return lookup(*target.get_if<Id>()).value_or(none);
}

Slot partner_of(Actor actor, const Target& target) {
  return index_of<AgentId>(target, [&](AgentId id) { return actor.cast.roster.slot_of(id); });
}

Ending ending_of(Actor actor, const objects::Attempt& refused) {
  return refused ? actor.fail(refused->reason) : Ending::Over;
}

Ending act(Actor actor, const Take& order) {
  const std::uint32_t item = index_of<ItemId>(order.target, [&](ItemId id) { return actor.cast.items.index_of(id); });
  return ending_of(actor, take(actor.cast, actor.slot, item));
}

Ending act(Actor actor, const Drop& order) {
  const Vec here = actor.body().position;
  const Vec wanted = whereabouts(actor.cast, order.target).value_or(base::Spot{here, std::nullopt}).ground;
  ItemId dropped;
  const Vec where = here + no_longer_than(wanted - here, actor.body().radius + arms_length + nav::lattice_step);
  return ending_of(actor, drop(actor.cast, actor.slot, {order.kind, order.count}, where, dropped));
}

Ending act(Actor actor, const Give& order) {
  return ending_of(actor, give(actor.cast, actor.slot, partner_of(actor, order.target), {order.kind, order.count}));
}

Ending act(Actor actor, const Use& order) { return ending_of(actor, use(actor.cast, actor.slot, order)); }

Ending act(Actor actor, const Trade& order) {
  return ending_of(actor, trade(actor.cast, actor.slot, partner_of(actor, order.target), order));
}

Ending act(Actor actor, const OperateDoor& order) {
  const std::uint32_t door = index_of<DoorId>(order.target, [&](DoorId id) { return actor.cast.doors.index_of(id); });
  if (const std::optional<Failure> reason = refusal(actor.cast, actor.slot, door, order.state))
    return actor.fail(*reason);
  operate_door(actor.cast, door, order.state, actor.slot);
  return Ending::Over;
}

float reach_for(Actor actor, const Target& target) {
  if (target.get_if<DoorId>() != nullptr) return 0;
  const auto* agent = target.get_if<AgentId>();
  const std::optional<Slot> other = agent != nullptr ? actor.cast.roster.slot_of(*agent) : std::nullopt;
  return actor.body().radius + arms_length + (other ? actor.crowd().bodies[*other].radius : 0);
}

/// One that meant to stand on the far side of a door, and was stopped by that very door, is as near as it needs to be.
bool is_at_door(Actor actor, const Target& target) {
  const auto* id = target.get_if<DoorId>();
  const std::optional<std::uint32_t> door = id != nullptr ? actor.cast.doors.index_of(*id) : std::nullopt;
  return door && actor.crowd().barriers[*door].is_at(actor.body().height) &&
         distance_squared(actor.cast.doors[*door].line, actor.body().position) <
             base::squared(actor.body().radius + arms_length);
}

}  // namespace

void validate_stacks(std::string_view name, std::span<const Stack> stacks, base::Validator& valid) {
  if (valid.no_more_than("stacks in one list", stacks.size(), limits::list).failed()) return;
  for (const Stack& stack : stacks) {
    if (!stack.kind.empty() && stack.count >= 1 && stack.count <= limits::stack) continue;
    valid.named(fmt::format("the kind of {}", name), stack.kind)
        .range(fmt::format("the count of {}", name), stack.count, 1, limits::stack, "items");
  }
}

void validate(Actor actor, const Take& order, base::Validator& valid) {
  validate_target(actor, "Take::target", order.target, Aim::Item, valid);
}

void validate(Actor actor, const Drop& order, base::Validator& valid) {
  validate_stacks("Drop", std::array{Stack{order.kind, order.count}}, valid);
  validate_target(actor, "Drop::target", order.target, Aim::AnythingOrNothing, valid);
}

void validate(Actor actor, const Give& order, base::Validator& valid) {
  validate_target(actor, "Give::target", order.target, Aim::Agent, valid);
  validate_stacks("Give", std::array{Stack{order.kind, order.count}}, valid);
}

void validate(Actor actor, const Use& order, base::Validator& valid) {
  if (order.kind.empty() && !order.target)
    valid.fail(ErrorCode::InvalidArgument, "Use has neither a kind nor a target; give one or both");
  validate_target(actor, "Use::target", order.target, Aim::AnythingOrNothing, valid);
}

void validate(Actor actor, const Trade& order, base::Validator& valid) {
  validate_target(actor, "Trade::target", order.target, Aim::Agent, valid);
  validate_stacks("what it gives", order.gives, valid);
  validate_stacks("what it gets", order.gets, valid);
}

void validate(Actor actor, const OperateDoor& order, base::Validator& valid) {
  validate_target(actor, "OperateDoor::target", order.target, Aim::Door, valid);
  valid.one_of("the door's state", order.state, DoorState::Locked);
}

template <class Act>
Ending take_up(Actor actor, ErrandTask<Act>& task) {
  const Target& target = task.order.target;
  return target ? approach(actor, target, reach_for(actor, target), task.order.run) : act(actor, task.order);
}

template <class Act>
Ending decide(Actor actor, ErrandTask<Act>& task) {
  return keep_approaching(actor, task.order.target, reach_for(actor, task.order.target));
}

template <class Act>
Ending conclude(Actor actor, ErrandTask<Act>& task, WalkState outcome) {
  // Another may have got there earlier in the same step.
  const std::optional<base::Spot> spot = whereabouts_or_gone(actor, task.order.target);
  if (!spot) return Ending::Over;
  if (outcome == WalkState::NoWay && is_at_door(actor, task.order.target)) {
    outcome = WalkState::Arrived;
    stand(actor.crowd(), actor.slot, outcome);
  }
  actor.cast.report(actor.slot, outcome, task.order.target);
  if (outcome != WalkState::Arrived) return Ending::GoesOn;
  turn_to(actor.crowd(), actor.slot, unit_or(spot->ground - actor.body().position, actor.body().facing));
  return act(actor, task.order);
}

template Ending take_up(Actor, ErrandTask<Take>&);
template Ending decide(Actor, ErrandTask<Take>&);
template Ending conclude(Actor, ErrandTask<Take>&, WalkState);
template Ending take_up(Actor, ErrandTask<Drop>&);
template Ending decide(Actor, ErrandTask<Drop>&);
template Ending conclude(Actor, ErrandTask<Drop>&, WalkState);
template Ending take_up(Actor, ErrandTask<Give>&);
template Ending decide(Actor, ErrandTask<Give>&);
template Ending conclude(Actor, ErrandTask<Give>&, WalkState);
template Ending take_up(Actor, ErrandTask<Use>&);
template Ending decide(Actor, ErrandTask<Use>&);
template Ending conclude(Actor, ErrandTask<Use>&, WalkState);
template Ending take_up(Actor, ErrandTask<Trade>&);
template Ending decide(Actor, ErrandTask<Trade>&);
template Ending conclude(Actor, ErrandTask<Trade>&, WalkState);
template Ending take_up(Actor, ErrandTask<OperateDoor>&);
template Ending decide(Actor, ErrandTask<OperateDoor>&);
template Ending conclude(Actor, ErrandTask<OperateDoor>&, WalkState);

}  // namespace npc::rules
