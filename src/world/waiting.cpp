// Reads from an agent's body and task why it does what it does, and why it is not getting anywhere.
// The simulation never asks.
#include "behaviour/runtime/conditions.hpp"
#include "crowd/locomotion/movement.hpp"
#include "world/world_state.hpp"

namespace npc {

using base::Vec;
using behaviour::seconds_until;
using crowd::Drive;
using crowd::Slot;

namespace {

// Metres from a body's edge within which a door or another body counts as what holds it up.
constexpr double holding_distance = 0.6;
// Seconds without progress before a walker counts as held up. A dodge or a turn on the spot takes less.
constexpr float held_up_after = 0.5F;
// The share of its pace below which a body counts as standing.
constexpr double standing_share = 0.3;

/// The nearest door at hand that is shut or bars the agent. Those behind `heading` do not count.
std::optional<Waiting> wait_at_door(const behaviour::AgentStore& store, Slot slot, Vec heading) {
  const crowd::Crowd& crowd = store.crowd;
  const crowd::Body& body = crowd.bodies[slot];
  double nearest = body.radius + std::max(holding_distance, least_stride(crowd, slot));
  std::uint32_t found = nav::none;
  for (const std::uint32_t door : crowd.barriers.near(box_round(body.position, nearest))) {
    const Vec offset = nearest_on(crowd.barriers[door].line, body.position) - body.position;
    const bool is_closed = crowd.barriers[door].shut || store.doors[door].definition.state != DoorState::Open;
    if (!is_closed || !crowd.barriers[door].is_at(body.height) || length(offset) >= nearest || dot(offset, heading) < 0)
      continue;
    nearest = length(offset);
    found = door;
  }
  if (found == nav::none) return std::nullopt;
  if (store.doors[found].definition.state == DoorState::Open)
    return Waiting{WaitReason::DoorOpening, store.doors.id_of(found), seconds_until(crowd, store.doors[found].due)};
  if (crowd.barriers.lets_through(slot, found)) return std::nullopt;
  return Waiting{WaitReason::DoorBarred, store.doors.id_of(found)};
}

Target body_in_front(behaviour::AgentStore& store, Slot slot, Vec heading) {
  crowd::Crowd& crowd = store.crowd;
  const crowd::Body& body = crowd.bodies[slot];
  if (!crowd.collides(slot)) return {};
  std::pair nearest{base::infinity, nav::none};
  for_each_near(crowd, slot, body.position, body.radius + std::max(holding_distance, least_stride(crowd, slot)),
                [&](Slot other, Vec offset) {
                  if (dot(offset, heading) > 0)
                    nearest = std::min(nearest, {length(offset) - crowd.bodies[other].radius, other});
                });
  return nearest.second != nav::none ? store.agent_ids.id_of(nearest.second) : Target{};
}

bool is_nearly_still(const crowd::Body& body) { return length(body.velocity) < standing_share * body.pace; }

/// The next to cross walks right up to a link, and stands there until the one before it has landed.
bool is_next_at_busy_link(const crowd::Crowd& crowd, Slot slot) {
  const auto approach = crowd.links.approaches.find(slot);
  return crowd.routes[slot].to_link && approach != crowd.links.approaches.end() && approach->second.ticket != 0 &&
         way_in_use(crowd, crowd::link_of(approach->second.way)) != nav::none;
}

Waiting wait_while_steered(behaviour::AgentStore& store, Slot slot) {
  const crowd::Body& body = store.crowd.bodies[slot];
  if (is_zero(body.look)) return {WaitReason::Steering};
  if (body.pace == 0) return {WaitReason::NoSpeed};
  if (!is_nearly_still(body)) return {};
  if (const std::optional<Waiting> door = wait_at_door(store, slot, body.look)) return *door;
  const Target other = body_in_front(store, slot, body.look);
  return other ? Waiting{WaitReason::Bodies, other} : Waiting{};
}

Waiting wait_without_pace(behaviour::AgentStore& store, Slot slot) {
  const crowd::Crowd& crowd = store.crowd;
  if (store.waiting_leaders.contains(slot)) return {WaitReason::Stragglers};
  // One in a file is given no pace while it is in its place.
  const Slot ahead = crowd.files.ahead_of(slot);
  if (ahead == nav::none || crowd.params[slot].walk_speed == 0) return {WaitReason::NoSpeed};
  return is_zero(crowd.bodies[slot].velocity) ? Waiting{WaitReason::CloseEnough, store.agent_ids.id_of(ahead)}
                                              : Waiting{};
}

Waiting wait_on_the_way(behaviour::AgentStore& store, Slot slot) {
  const crowd::Crowd& crowd = store.crowd;
  const crowd::Body& body = crowd.bodies[slot];
  const crowd::AvoidanceState& avoidance = crowd.avoidance_states[slot];
  const bool blocked = crowd.trips[slot].state == WalkState::Blocked;
  if (body.pace == 0) return wait_without_pace(store, slot);
  if (body.drive == Drive::Route && !crowd.routes[slot].ready && !blocked) return {WaitReason::Plan};
  if (const std::optional<Waiting> door = wait_at_door(store, slot, body.facing);
      door && door->reason == WaitReason::DoorOpening)
    return *door;
  if (const auto member = crowd.knots.members.find(slot); member != crowd.knots.members.end()) {
    const Slot awaited = member->second.awaited;
    if (!is_nearly_still(body) || avoidance.stalled_seconds < held_up_after) return {};
    return {WaitReason::Bodies, store.agent_ids.contains(awaited) ? store.agent_ids.id_of(awaited) : Target{}};
  }
  if (avoidance.passage_turn == crowd::RightOfWay::Waiting && !blocked)
    return is_nearly_still(body) ? Waiting{waits_at_link(crowd, slot) ? WaitReason::Link : WaitReason::Turn}
                                 : Waiting{};
  if (!blocked && is_nearly_still(body) && is_next_at_busy_link(crowd, slot)) return {WaitReason::Link};
  if (!blocked && avoidance.stalled_seconds < held_up_after) return {};
  const Target other = body_in_front(store, slot, crowd.views[slot].heading);
  if (other || blocked) return {WaitReason::Bodies, other};
  if (!is_nearly_still(body)) return {};
  return {body.moved_by_host ? WaitReason::Host : WaitReason::Bodies};
}

Waiting wait_while_standing(behaviour::AgentStore& store, Slot slot) {
  const crowd::Trip& trip = store.crowd.trips[slot];
  Waiting own = store.minds[slot].task->waiting({store, slot});
  if (own.reason == WaitReason::Talk || own.reason == WaitReason::Spot || own.reason == WaitReason::Steering)
    return own;
  if (trip.state == WalkState::NoWay) {
    const Target door = wait_at_door(store, slot, {}).value_or(Waiting{}).target;
    // One-way edges are planned round as doors are.
    if (!trip.stopped_by_barrier || (!door && !store.crowd.barriers.one_ways->empty())) return {WaitReason::NoWay};
    return {WaitReason::DoorBarred, door};
  }
  if (trip.state == WalkState::Blocked)
    return {WaitReason::Bodies, body_in_front(store, slot, store.crowd.bodies[slot].facing)};
  return own;
}

}  // namespace

Result<Order> World::current_step(AgentId id) const {
  return state_->query("World::current_step", id, [&](Slot slot) { return state_->store.minds[slot].task->order(); });
}

Result<std::vector<Reason>> World::why(AgentId id) const {
  return state_->query("World::why", id, [&](Slot slot) {
    state_->show_ground();
    const behaviour::Actor actor{state_->store, slot};
    const behaviour::Agenda& agenda = actor.agenda();
    std::vector<Reason> chain;
    for (const behaviour::Task& parent : agenda.parents) {
      if (!parent.is(behaviour::name_lookup_kind()))
        parent->explain(actor, chain.emplace_back(Reason{parent.behaviour()}));
    }
    chain.push_back({actor.mind().task.behaviour()});
    Reason& first = chain.front();
    if (!agenda.suspended.empty()) first.cause = agenda.cause.name.empty() ? "interruption" : agenda.cause.name;
    if (agenda.is_reacting()) first.cause = "on " + schema::snake_case(to_string(agenda.cause.trigger));
    if (const std::string& when = agenda.cause.when; !when.empty())
      first.considerations.insert(first.considerations.begin(),
                                  {-1, when, behaviour::Judge(actor, agenda.cause.subject).holds(when, {})});
    return chain;
  });
}

Result<Waiting> World::waiting(AgentId id) const {
  return state_->query("World::waiting", id, [&](Slot slot) {
    behaviour::AgentStore& store = state_->store;
    const Drive drive = store.crowd.bodies[slot].drive;
    if (store.crowd.suspended[slot]) return Waiting{WaitReason::Suspended};
    if (store.crowd.bodies[slot].in_traversal)
      return store.crowd.links.traversals.find(slot)->second.taken_over ? Waiting{WaitReason::Crossing} : Waiting{};
    if (drive == Drive::Steer) return wait_while_steered(store, slot);
    // One that steps back to its post is still waiting for whatever it was.
    return drive == Drive::Route || drive == Drive::Line ? wait_on_the_way(store, slot)
                                                         : wait_while_standing(store, slot);
  });
}

}  // namespace npc
