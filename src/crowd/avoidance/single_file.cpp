#include "crowd/avoidance/single_file.hpp"

#include "crowd/avoidance/neighbour_scan.hpp"

namespace npc::crowd {
namespace {

// Seconds ahead in which a body would touch the next in the file. That is time enough for the next one's own scan.
constexpr double file_horizon = 0.3;

bool is_too_narrow_to_pass(Crowd& crowd, Worker& worker, Slot slot, Slot other, Vec their_way) {
  if (crowd.mesh == nullptr) return false;
  const nav::Place place = place_of(crowd, slot);
  if (!crowd.mesh->is_floor(place.triangle)) return false;
  const double needed = 2.0 * (crowd.bodies[slot].radius + crowd.bodies[other].radius);
  // A smaller disc than the body, so that it finds an opening which is not exactly abreast.
  const double probe = wall_radius(crowd, crowd.bodies[slot]) / 2;
  const auto room_to = [&](Vec side) {
    return worker.mesh_query.room_ahead(*crowd.mesh, place, side, probe, needed) + probe;
  };
  return room_to(left_of(their_way)) + room_to(-left_of(their_way)) < needed;
}

/// The nearest body that this one is about to touch, or `none`.
Slot next_in_file(Crowd& crowd, Slot slot) {
  const NeighbourView& mine = crowd.views[slot];
  std::pair<double, Slot> nearest{infinity, none};
  const auto consider = [&](Slot other, Vec offset) {
    if (would_touch(offset, mine.intent, mine.radius + crowd.views[other].radius, file_horizon))
      nearest = std::min(nearest, {length_squared(offset), other});
  };
  for_each_near(crowd, slot, mine.position, mine.radius + length(mine.intent) * file_horizon, consider);
  return nearest.second;
}

bool try_to_join_file(Crowd& crowd, Slot last, Slot next) {
  NeighbourView& view = crowd.views[next];
  // Any other body has to note its post first, which its scan does.
  const bool is_free_follower = view.leader != none && !view.unyielding && !crowd.bodies[next].in_traversal;
  if (!is_free_follower || !has_clear_line(crowd, last, location_of(crowd.bodies[next])) ||
      !try_to_back_away(crowd, crowd.workers.front(), next, last, crowd.views[last].intent))
    return false;
  view.intent = crowd.avoidance_states[next].dodge;
  return true;
}

}  // namespace

Vec within_top_speed(const Crowd& crowd, Slot slot, Vec velocity) {
  const BodyParams& params = crowd.params[slot];
  return no_longer_than(velocity, std::max(params.walk_speed, params.run_speed) * crowd.bodies[slot].speed_factor);
}

bool try_to_back_away(Crowd& crowd, Worker& worker, Slot slot, Slot presser, Vec their_velocity) {
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if (avoidance.yielding->cornered > 0 ||
      !is_too_narrow_to_pass(crowd, worker, slot, presser, unit_or(their_velocity, {1, 0})))
    return false;
  avoidance.dodging = true;
  avoidance.dodge = within_top_speed(crowd, slot, their_velocity);
  return true;
}

void pass_down_the_file(Crowd& crowd, Slot slot) {
  while (makes_room_for_player(crowd.avoidance_states[slot])) {
    const Slot next = next_in_file(crowd, slot);
    if (next == none) return;
    AvoidanceState& avoidance = crowd.avoidance_states[next];
    const Rank handed_on = inherit_rank(crowd.avoidance_states[slot].inherited_rank);
    // One that has the player's rank at first hand would stop heeding those between, once the player was further off.
    const bool is_backing = makes_room_for_player(avoidance);
    if (is_backing ? avoidance.inherited_rank <= handed_on : !try_to_join_file(crowd, slot, next)) return;
    avoidance.inherited_rank = handed_on;
    wake(crowd, next);
    slot = next;
  }
}

}  // namespace npc::crowd
