// What the game can ask a World.
#include "crowd/route.hpp"
#include "objects/items.hpp"
#include "objects/senses.hpp"
#include "world/world_state.hpp"

namespace npc {

using base::Vec;
using crowd::Drive;
using crowd::Slot;
using detail::WorldState;

namespace {

/// Visits the rest of the body's trip as a polyline.
template <class Visit>
void for_each_route_point(const crowd::Crowd& crowd, Slot slot, Visit visit) {
  const crowd::Body& body = crowd.bodies[slot];
  if (body.drive != Drive::Route && body.drive != Drive::Line) return;
  const crowd::Route& route = crowd.routes[slot];
  const bool has_route = route.ready && !body.carried;
  const nav::TriangleId start = crowd.has_floors() ? place_of(crowd, slot).triangle : nav::none;
  if (has_route && start != nav::none) {
    for_each_path_place(*crowd.mesh, start, bends_ahead(route, body.position),
                        [&](nav::Place place) { visit(place.position, height_at(*crowd.mesh, place)); });
  } else if (has_route) {
    nav::for_each_path_point(bends_ahead(route, body.position), [&](Vec point) { visit(point, body.height); });
  } else {
    visit(body.position, body.height);
  }
  const auto approach = crowd.links.approaches.find(slot);
  if (route.ready && route.to_link && approach != crowd.links.approaches.end()) {
    for (const base::Spot& spot : approach->second.onward) visit(spot.ground, spot.height.value_or(body.height));
    return;
  }
  // A goal that has moved lies beyond the old route until the new one is planned.
  const base::Spot goal = goal_spot_of(crowd, slot);
  if (!has_route || (crowd.trips[slot].wants_plan && route.reaches_goal && goal.ground != route.end))
    visit(goal.ground, crowd.has_floors() ? goal.height.value_or(body.height) : body.height);
}

}  // namespace

bool World::contains(AgentId id) const { return state_->cast.roster.slot_of(id).has_value(); }

Result<Agent> World::agent(AgentId id) const {
  return state_->query("World::agent", id, [&](Slot slot) { return state_->view(slot); });
}

AgentRange World::agents() const { return AgentRange(*state_); }

Result<std::vector<AgentId>> World::agents_near(Point point, float distance) const {
  const base::Call entered = state_->enter();
  base::Validator valid("World::agents_near");
  if (valid.position("the point", point).metres("distance", distance).failed()) return valid.error();
  const rules::Cast& cast = state_->cast;
  const base::Spot centre = base::spot_of(point, cast.up);
  const bool heights_count = cast.crowd.has_floors() && centre.height;
  const float floor = heights_count ? on_its_floor(*cast.crowd.mesh, centre).height.value_or(0) : 0;
  std::vector<std::pair<double, Slot>> found;
  for (Slot slot = 0; slot < cast.roster.slots(); ++slot) {
    const crowd::Body& body = cast.crowd.bodies[slot];
    // Measured to the position that the game is shown, so that an agent is within any distance of that.
    const double gap_squared = length_squared(Vec(base::PackedVec(body.position)) - centre.ground) +
                               (heights_count ? base::squared(body.height - floor) : 0);
    if (gap_squared <= base::squared(distance) && cast.roster[slot].alive) found.emplace_back(gap_squared, slot);
  }
  std::sort(found.begin(), found.end());
  std::vector<AgentId> ids;
  ids.reserve(found.size());
  for (const auto& entry : found) ids.push_back(cast.roster.id_of(entry.second));
  return ids;
}

WalkState World::walk_state(AgentId id) const {
  const std::optional<Slot> slot = state_->cast.roster.slot_of(id);
  return slot ? state_->cast.crowd.trips[*slot].state : WalkState::Gone;
}

Result<Order> World::current_order(AgentId id) const {
  return state_->query("World::current_order", id, [&](Slot slot) { return order_of(state_->cast.minds[slot]); });
}

Result<std::vector<Vec3>> World::route(AgentId id) const {
  return state_->query("World::route", id, [&](Slot slot) {
    const rules::Cast& cast = state_->cast;
    std::vector<Vec3> points;
    for_each_route_point(cast.crowd, slot,
                         [&](Vec point, float height) { points.push_back(game_vector(point, height, cast.up)); });
    return points;
  });
}

Result<float> World::remaining_distance(AgentId id) const {
  return state_->query("World::remaining_distance", id, [&](Slot slot) {
    double total = 0;
    Vec last = state_->cast.crowd.bodies[slot].position;
    for_each_route_point(state_->cast.crowd, slot,
                         [&](Vec point, float) { total += distance(std::exchange(last, point), point); });
    return static_cast<float>(total);
  });
}

Result<AgentDef> World::definition(AgentId id) const {
  return state_->query("World::definition", id, [&](Slot slot) {
    const Agent agent = state_->view(slot);
    const crowd::Body& body = state_->cast.crowd.bodies[slot];
    const crowd::Traits& traits = state_->cast.crowd.traits[slot];
    const rules::Cast& cast = state_->cast;
    const auto reactions = cast.reactions.find(slot);
    const auto terrain = cast.crowd.terrain_users.find(slot);
    return AgentDef{
        .position = agent.position,
        .facing = agent.facing,
        .radius = body.radius,
        .walk_speed = traits.walk_speed,
        .run_speed = traits.run_speed,
        .acceleration = body.acceleration,
        .turn_rate = traits.turn_rate,
        .moved_by_host = body.moved_by_host,
        .user_data = agent.user_data,
        .priority = traits.priority,
        .immovable = traits.immovable,
        .avoided = traits.avoided,
        .layers = traits.layers,
        .tags = cast.names.texts(cast.profile(slot).tags),
        .senses = senses_of(cast, slot),
        .reactions = reactions != cast.reactions.end() ? reactions->second : std::vector<Reaction>{},
        .inventory = inventory_of(cast, slot),
        .capacity = cast.profile(slot).capacity,
        .opens_doors = cast.profile(slot).opens_doors,
        .terrain = terrain != cast.crowd.terrain_users.end() ? terrain->second.rules : std::vector<TerrainRule>{}};
  });
}

Result<AgentStats> World::stats(AgentId id) const {
  return state_->query("World::stats", id, [&](Slot slot) { return AgentStats{state_->cast.crowd.trips[slot].plans}; });
}

AgentRange::AgentRange(const WorldState& world)
    : world_(&world), spawned_(world.cast.roster.spawned()), size_(world.cast.roster.population()) {}

AgentRange::Iterator AgentRange::begin() const {
  Iterator iterator = end();
  // Asking the processor for its mode costs a third as much as reading an agent, so it is done once for the loop.
  iterator.has_standard_floats_ = base::is_float_mode_standard();
  return ++iterator;
}

AgentRange::Iterator AgentRange::end() const {
  Iterator iterator;
  iterator.world_ = world_;
  iterator.spawned_ = spawned_;
  return iterator;
}

// NOLINTNEXTLINE(readability-const-return-type): see the declaration.
AgentRange::Iterator::reference AgentRange::Iterator::operator*() const {
  if (has_standard_floats_) return world_->view(slot_);
  const base::StandardFloatMode float_mode;
  return world_->view(slot_);
}

// The end is the slot before 0, so stepping on from it finds the first agent.
AgentRange::Iterator& AgentRange::Iterator::operator++() {
  const objects::Roster& roster = world_->cast.roster;
  do {
    ++slot_;
  } while (slot_ < roster.slots() && (!roster[slot_].alive || roster[slot_].born >= spawned_));
  if (slot_ >= roster.slots()) slot_ = nav::none;
  return *this;
}

AgentRange::Iterator AgentRange::Iterator::operator++(int) {
  const Iterator before = *this;
  ++*this;
  return before;
}

}  // namespace npc
