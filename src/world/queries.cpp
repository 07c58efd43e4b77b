// What the game can ask a World.
#include "crowd/planning/route.hpp"
#include "objects/facts.hpp"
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
  const bool has_route = route.ready && !body.in_traversal;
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
    for (const base::Location& spot : approach->second.onward) visit(spot.ground, spot.height.value_or(body.height));
    return;
  }
  // A goal that has moved lies beyond the old route until the new one is planned.
  const base::Location goal = goal_location_of(crowd, slot);
  if (!has_route || (crowd.trips[slot].wants_plan && route.reaches_goal && goal.ground != route.end))
    visit(goal.ground, crowd.has_floors() ? goal.height.value_or(body.height) : body.height);
}

}  // namespace

bool World::contains(AgentId id) const { return state_->store.agent_ids.slot_of(id).has_value(); }

Result<Agent> World::agent(AgentId id) const {
  return state_->query("World::agent", id, [&](Slot slot) { return state_->view(slot); });
}

AgentRange World::agents() const { return AgentRange(*state_); }

Result<void> World::read_agents(std::span<const AgentId> ids, std::vector<Agent>& agents) const {
  const base::Call entered = state_->enter();
  base::Validator valid("World::read_agents");
  for (const AgentId id : ids) {
    if (!state_->find(id, valid)) return valid.error();
  }
  agents.clear();
  for (const AgentId id : ids) agents.push_back(state_->view(state_->store.agent_ids.slot_of(id).value_or(nav::none)));
  return {};
}

void World::read_moved_agents(std::vector<Agent>& agents) const {
  const base::Call entered = state_->enter();
  const crowd::Crowd& crowd = state_->store.crowd;
  agents.clear();
  const auto moved_in = [&](std::uint32_t word) {
    return base::SetBits(crowd.moved.word(word) | crowd.placed.word(word), word * base::Bits::per_word);
  };
  // They may be few and far between, so the processor cannot guess them.
  constexpr std::uint32_t words_ahead = 3;
  for (std::uint32_t word = 0; word < crowd.moved.words(); ++word) {
    for (const Slot slot : moved_in(std::min(word + words_ahead, crowd.moved.words() - 1))) {
      if (slot >= crowd.bodies.size()) break;
      base::prefetch_all(crowd.bodies[slot], crowd.params[slot], crowd.poses[slot], crowd.trips[slot].state,
                         state_->store.agent_ids[slot]);
    }
    for (const Slot slot : moved_in(word)) {
      if (state_->store.agent_ids.contains(slot)) agents.push_back(state_->view(slot));
    }
  }
}

Result<std::vector<AgentId>> World::agents_near(Point point, float distance) const {
  return world::collected<AgentId>([&](std::vector<AgentId>& found) { return agents_near(point, distance, found); });
}

Result<void> World::agents_near(Point point, float distance, std::vector<AgentId>& found) const {
  const base::Call entered = state_->enter();
  base::Validator valid("World::agents_near");
  if (valid.position("the point", point).metres("distance", distance).failed()) return valid.error();
  const behaviour::AgentStore& store = state_->store;
  const base::Location centre = base::location_of(point, store.up);
  const bool heights_count = store.crowd.has_floors() && centre.height;
  const float floor = heights_count ? snap_to_floor(*store.crowd.mesh, centre).height.value_or(0) : 0;
  const auto rise_to = [&](const crowd::Body& body) {
    return std::abs(body.lift()) > upward_reach(body) ? body.feet() - centre.height.value_or(0) : body.height - floor;
  };
  base::Vector<std::pair<double, Slot>>& by_distance = state_->by_distance;
  by_distance.clear();
  for (const Slot slot : bodies_near(store.crowd, centre.ground, distance)) {
    const crowd::Body& body = store.crowd.bodies[slot];
    // Measured to the position that the game is shown, so that an agent is within any distance of that.
    const double gap_squared = length_squared(Vec(base::PackedVec(body.position)) - centre.ground) +
                               (heights_count ? base::squared(rise_to(body)) : 0);
    if (gap_squared <= base::squared(distance)) by_distance.emplace_back(gap_squared, slot);
  }
  std::sort(by_distance.begin(), by_distance.end());
  found.resize(by_distance.size());
  std::ranges::transform(by_distance, found.begin(),
                         [&](const auto& entry) { return store.agent_ids.id_of(entry.second); });
  return {};
}

WalkState World::walk_state(AgentId id) const {
  const std::optional<Slot> slot = state_->store.agent_ids.slot_of(id);
  return slot ? state_->store.crowd.trips[*slot].state : WalkState::Gone;
}

Result<Order> World::current_order(AgentId id) const {
  return state_->query("World::current_order", id, [&](Slot slot) {
    const behaviour::Mind& mind = state_->store.minds[slot];
    return order_as_given(mind.task, mind.agenda->parents);
  });
}

Result<std::span<const Point>> World::route_points(AgentId id) const {
  return state_->query("World::route", id, [&](Slot slot) {
    base::Vector<Point>& points = state_->route_points;
    points.clear();
    for_each_route_point(state_->store.crowd, slot, [&](Vec point, float height) {
      points.emplace_back(game_vector(point, height, state_->store.up));
    });
    return std::span<const Point>(points);
  });
}

Result<std::vector<Vec3>> World::route(AgentId id) const {
  std::vector<Vec3> points;
  if (const Result<void> read = route(id, points); !read) return read.error();
  return points;
}

Result<float> World::remaining_distance(AgentId id) const {
  return state_->query("World::remaining_distance", id, [&](Slot slot) {
    double total = 0;
    Vec last = state_->store.crowd.bodies[slot].position;
    for_each_route_point(state_->store.crowd, slot,
                         [&](Vec point, float) { total += distance(std::exchange(last, point), point); });
    return static_cast<float>(total);
  });
}

Result<AgentDef> World::definition(AgentId id) const {
  return state_->query("World::definition", id, [&](Slot slot) {
    const Agent agent = state_->view(slot);
    const crowd::Body& body = state_->store.crowd.bodies[slot];
    const crowd::BodyParams& params = state_->store.crowd.params[slot];
    const behaviour::AgentStore& store = state_->store;
    const auto reactions = store.reactions.find(slot);
    const auto terrain = store.crowd.terrain_users.find(slot);
    return AgentDef{
        .position = agent.position,
        .facing = agent.facing,
        .radius = body.radius,
        .walk_speed = params.walk_speed,
        .run_speed = params.run_speed,
        .acceleration = body.acceleration,
        .turn_rate = params.turn_rate,
        .moved_by_host = body.moved_by_host,
        .user_data = agent.user_data,
        .priority = params.priority,
        .immovable = params.immovable,
        .avoided = params.avoided,
        .layers = params.layers,
        .tags = store.profile(slot).tags,
        .senses = senses_of(store, slot),
        .reactions = reactions != store.reactions.end() ? reactions->second : std::vector<Reaction>{},
        .inventory = inventory_of(store, slot),
        .capacity = store.profile(slot).capacity,
        .opens_doors = store.profile(slot).opens_doors,
        .terrain = terrain != store.crowd.terrain_users.end() ? terrain->second.rules : std::vector<TerrainRule>{},
        .name = store.profile(slot).name,
        .reach = store.profile(slot).reach,
        .suspended = params.suspended,
        .facts = list_facts(store, slot),
        .faction = store.profile(slot).faction,
        .muted = store.profile(slot).muted,
        .movement = body.movement,
        .footprint = body.footprint,
        .height = body.stature,
        .turning_radius = params.turning_radius};
  });
}

Result<AgentStats> World::stats(AgentId id) const {
  return state_->query("World::stats", id,
                       [&](Slot slot) { return AgentStats{state_->store.crowd.trips[slot].plans}; });
}

AgentRange::AgentRange(const WorldState& world)
    : world_(&world), spawned_(world.store.agent_ids.spawned()), size_(world.store.agent_ids.population()) {}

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
  const objects::IdPool& agent_ids = world_->store.agent_ids;
  do {
    ++slot_;
  } while (slot_ < agent_ids.slots() && (!agent_ids[slot_].alive || agent_ids[slot_].born >= spawned_));
  if (slot_ >= agent_ids.slots()) slot_ = nav::none;
  return *this;
}

AgentRange::Iterator AgentRange::Iterator::operator++(int) {
  const Iterator before = *this;
  ++*this;
  return before;
}

}  // namespace npc
