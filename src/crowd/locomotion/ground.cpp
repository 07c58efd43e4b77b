#include "crowd/locomotion/ground.hpp"
#include "base/no_destructor.hpp"
#include "crowd/unguarded.hpp"

namespace npc::crowd {
namespace {

// Metres that a body's centre keeps from banned ground, so that rounding never leaves it on it.
constexpr double ban_margin = 0.01;

const nav::TerrainTable& table_of(const Crowd& crowd, Slot slot) {
  return crowd.bodies[slot].uses_terrain ? crowd.terrain_users.find(slot)->second.table
                                         : base::defaults_of<nav::TerrainTable>();
}

bool leads_onto_ban(const nav::Mesh& mesh, std::span<const float> costs, nav::EdgeId edge) {
  return !nav::QueryFilter{costs, {}}.may_step(mesh.triangles[nav::triangle_of(edge)],
                                               mesh.triangles[nav::triangle_of(mesh.twin(edge))]);
}

/// Takes back as much of a step as makes it no longer along the slope than the body's pace allows.
void shorten_on_slope(Crowd& crowd, Slot slot, Vec from) {
  Body& body = unguarded(crowd.bodies)[slot];
  const double along = speed_squared_on_slope(crowd, slot, body.velocity);
  const double most = std::max(length_squared(body.velocity), base::squared(body.pace * body.speed_factor));
  if (along <= most) return;
  body.velocity = Vec(body.velocity) * std::sqrt(most / along);
  body.position = from + Vec(body.velocity) * crowd.step_seconds;
  crowd.views[slot].position = body.position;
}

}  // namespace

void update_speed_factor_at(Crowd& crowd, Slot slot, nav::TriangleId triangle) {
  const std::vector<float>& speeds = table_of(crowd, slot).speeds;
  const float factor = speeds.empty() || triangle == none ? 1 : speeds[crowd.mesh->triangles[triangle].terrain];
  unguarded(crowd.bodies)[slot].terrain = triangle == none ? 0 : crowd.mesh->triangles[triangle].terrain;
  if (crowd.bodies[slot].speed_factor != factor) change_course(crowd, slot).body.speed_factor = factor;
}

bool has_speeds(const Crowd& crowd, Slot slot) { return !table_of(crowd, slot).speeds.empty(); }

void follow_ground(Crowd& crowd, Slot slot) {
  Body& body = unguarded(crowd.bodies)[slot];
  body.climb = 0;
  if (body.moved_by_host || is_zero(body.velocity) || (!crowd.mesh->is_surface && !body.uses_terrain)) return;
  const nav::Place was{body.position - Vec(body.velocity) * crowd.step_seconds, crowd.boundaries[slot].triangle};
  if (was.triangle == none) return;
  shorten_on_slope(crowd, slot, was.position);
  // A long step is traced through the mesh, since its end alone cannot tell a ramp from the floor beside it.
  nav::Place place{body.position, was.triangle};
  LocalBoundary& boundary = crowd.boundaries[slot];
  if (!is_inside(*crowd.mesh, place)) {
    place = crowd.has_floors() ? place_along(*crowd.mesh, was, body.position) : place_of(crowd, slot);
    if (place.triangle == none) return;
    boundary.triangle = place.triangle;
  }
  if (crowd.has_floors()) {
    const float before = std::exchange(body.height, height_near(*crowd.mesh, place, boundary.facet));
    body.climb = body.height - before;
  }
  if (body.uses_terrain && crowd.mesh->triangles[place.triangle].terrain != body.terrain)
    update_speed_factor_at(crowd, slot, place.triangle);
}

void update_speed_factor(Crowd& crowd, Slot slot) {
  update_speed_factor_at(crowd, slot, crowd.bodies[slot].uses_terrain ? place_of(crowd, slot).triangle : none);
}

bool set_terrain_rules(Crowd& crowd, Slot slot, std::span<const TerrainRule> rules) {
  const auto known = crowd.terrain_users.find(slot);
  if (known == crowd.terrain_users.end()
          ? rules.empty()
          : std::equal(rules.begin(), rules.end(), known->second.rules.begin(), known->second.rules.end()))
    return false;
  if (crowd.planner.suspended() == slot) crowd.planner.request(crowd, slot);
  crowd.terrain_users.erase(slot);
  change_course(crowd, slot).body.uses_terrain = false;
  if (!rules.empty()) {
    const TerrainUser& user =
        crowd.terrain_users[slot] = {{rules.begin(), rules.end()}, nav::terrain_table(crowd.mesh, rules)};
    change_course(crowd, slot).body.uses_terrain = user.table.matters();
  }
  update_speed_factor(crowd, slot);
  replan(crowd, slot);
  return true;
}

std::span<const float> terrain_costs(const Crowd& crowd, Slot slot) { return table_of(crowd, slot).costs; }

bool has_bans(const Crowd& crowd, Slot slot) {
  return crowd.bodies[slot].uses_terrain && table_of(crowd, slot).has_bans;
}

bool is_banned(const Crowd& crowd, Slot slot, nav::Place place) {
  return has_bans(crowd, slot) && place.triangle != none &&
         terrain_costs(crowd, slot)[crowd.mesh->triangles[place.triangle].terrain] == nav::QueryFilter::banned;
}

double room_before_ban(const Crowd& crowd, Slot slot, Vec direction, double most) {
  const nav::Place place = has_bans(crowd, slot) ? place_of(crowd, slot) : nav::Place{};
  if (place.triangle == none) return most;
  const nav::Mesh& mesh = *crowd.mesh;
  nav::raycast(mesh, place, place.position + direction * most, nav::VertexSide::Left, [&](nav::EdgeId edge) {
    if (mesh.is_wall(edge)) return false;
    if (!leads_onto_ban(mesh, terrain_costs(crowd, slot), edge)) return true;
    const base::Segment shore = mesh.segment(edge);
    const Vec inwards = left_of(unit_or(shore.to - shore.from, {1, 0}));
    const double closing = -dot(inwards, direction);
    most =
        closing > 0 ? std::clamp((dot(inwards, place.position - shore.from) - 2 * ban_margin) / closing, 0.0, most) : 0;
    return false;
  });
  return most;
}

void limit_by_bans(Crowd& crowd, Worker& worker, Slot slot, double step_length) {
  const nav::Place place = place_of(crowd, slot);
  if (!crowd.mesh->is_floor(place.triangle) || is_banned(crowd, slot, place)) return;
  const nav::Mesh& mesh = *crowd.mesh;
  const std::span<const float> costs = terrain_costs(crowd, slot);
  worker.mesh_query.flood().spread(mesh, place.triangle, [&](nav::EdgeId edge) {
    const base::Segment shore = mesh.segment(edge);
    const Vec offset = nearest_on(shore, place.position) - place.position;
    const double apart = length(offset);
    if (mesh.is_wall(edge) || apart > step_length + ban_margin) return false;
    if (!leads_onto_ban(mesh, costs, edge)) return true;
    const Vec towards = apart > nav::lattice_step ? offset / apart : -left_of(unit_or(shore.to - shore.from, {1, 0}));
    worker.limits.push_back({towards, std::max(apart - ban_margin, 0.0)});
    return false;
  });
}

bool can_walk_straight(const Crowd& crowd, Slot slot, const Location& to) {
  return crowd.mesh == nullptr || can_walk_straight(crowd, slot, place_of(crowd, slot), to);
}

nav::TriangleId walk_straight(const Crowd& crowd, Slot slot, nav::Place place, const Location& to) {
  const nav::Mesh& mesh = *crowd.mesh;
  if (place.triangle == none || crowd.barriers.one_ways->first_stop({place.position, to.ground})) return none;
  const float width = nav::width_for(wall_radius(crowd, crowd.bodies[slot]));
  const std::span<const float> costs = terrain_costs(crowd, slot);
  const nav::TriangleId end = nav::raycast(mesh, place, to.ground, nav::VertexSide::Left, [&](nav::EdgeId edge) {
    return mesh.edge(edge).width >= width && (costs.empty() || !leads_onto_ban(mesh, costs, edge));
  });
  return end != none && is_level_with(mesh, {to.ground, end}, to.height) ? end : none;
}

}  // namespace npc::crowd
