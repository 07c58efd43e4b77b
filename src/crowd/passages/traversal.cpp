// Traversals: straight moves that ignore walls and bodies, across a link or out from under an obstacle.
#include "crowd/avoidance/parting.hpp"
#include "crowd/planning/progress.hpp"
#include "crowd/tiles/holders.hpp"

#include <npc/limits.hpp>

namespace npc::crowd {
namespace {

// Metres per second. Even a body that cannot walk gets across, or out.
constexpr double least_traversal_speed = 1;
constexpr double climbing_share = 0.5;
// The top of a jump, above the straight line: this share of its length, up to so many metres.
constexpr double arc_share = 0.2;
constexpr double highest_arc = 1;
// A body that the game's physics moves has landed once it is within this many metres.
constexpr double landed_within = 0.25;
// It is up once it is no more than these metres below its floor, or so many seconds late.
constexpr double sunk_at_most = 0.05;
constexpr double most_lateness = 1;
// Metres from the end of a crossing within which a body veers off if somebody has taken its landing place.
constexpr double veers_within = 2;

void begin_traversal(Crowd& crowd, Slot slot, Traversal traversal, double seconds) {
  Body& body = change_course(crowd, slot).body;
  traversal.began = crowd.now;
  traversal.steps = std::max<Step>(1, crowd.steps_in(std::min<double>(seconds, limits::seconds)));
  crowd.links.traversals[slot] = traversal;
  if (crowd.planner.suspended() == slot) crowd.planner.request(crowd, slot);
  if (body.drive == Drive::Return) stand(crowd, slot, crowd.trips[slot].state);
  stop_parting(crowd, slot);
  body.in_traversal = true;
  body.given_height.reset();
  if (body.is_on_grid()) stand_on_tile(crowd, slot, shape_of(crowd, body).tile_at(traversal.to.ground));
  stop_dead(crowd, slot);
  crowd.avoidance_states[slot].forget(&YieldState::has_post);
  crowd.avoidance_states[slot].passage_turn = RightOfWay::Walking;
  change_course(crowd, slot).route.gates.clear();
  wake(crowd, slot);
}

void end_traversal(Crowd& crowd, Slot slot, bool completed) {
  const auto entry = crowd.links.traversals.find(slot);
  const Traversal traversal = entry->second;
  crowd.links.traversals.erase(entry);
  crowd.links.approaches.erase(slot);
  using What = LinkReport::What;
  const What ending = completed ? What::Ended : What::BrokenOff;
  crowd.links.reports.push_back(
      {slot, traversal.way, traversal.way == none ? What::EasedOut : ending, traversal.from, traversal.to});
  Body& body = change_course(crowd, slot).body;
  body.in_traversal = false;
  body.climb = 0;
  stop_dead(crowd, slot);
  reset_progress(crowd, slot);
  change_course(crowd, slot).route.ready = false;
}

/// The rest of the crossing becomes a new one, to a free place. It takes longer if that is further.
void veer_if_landing_is_taken(Crowd& crowd, Slot slot, Traversal& traversal) {
  const Body& body = crowd.bodies[slot];
  const Step done = crowd.now - traversal.began;
  if (traversal.way == none || traversal.kind == LinkKind::Teleport || traversal.taken_over || body.moved_by_host ||
      body.is_on_grid() || done >= traversal.steps || done % crowd.scan_period != 0)
    return;
  const double left = length_of_way(location_of(body), traversal.to);
  if (left > veers_within) return;
  const std::optional<Location> landing = find_free_location(crowd, slot, traversal.to, body.position);
  if (!landing || landing->ground == traversal.to.ground) return;
  const double further = std::max(0.0, length_of_way(location_of(body), *landing) - left);
  const double speed = std::max(length(body.velocity), least_traversal_speed);
  traversal.steps += crowd.steps_in(further / speed) - done;
  traversal.began = crowd.now;
  traversal.from = location_of(body);
  traversal.to = *landing;
}

/// Returns whether the body has reached the end.
bool advance_traversal(Crowd& crowd, Slot slot, const Traversal& traversal) {
  Body& body = change_course(crowd, slot).body;
  const float from_height = traversal.from.height.value_or(body.height);
  const float to_height = traversal.to.height.value_or(from_height);
  const Vec way = traversal.to.ground - traversal.from.ground;
  const Vec pace =
      traversal.kind == LinkKind::Teleport ? Vec{} : way / (static_cast<double>(traversal.steps) * crowd.step_seconds);
  if (traversal.taken_over) return false;
  if (body.moved_by_host) {
    const Vec left = traversal.to.ground - body.position;
    body.next_velocity = no_longer_than(left * crowd.steps_per_second, std::min<double>(length(pace), limits::speed));
    // One that is let go below the top of a ladder would fall back. But not every game lifts its bodies.
    const bool is_up = body.height > to_height - sunk_at_most || body.height == from_height ||
                       crowd.now - traversal.began > traversal.steps + crowd.steps_in(most_lateness);
    return length(left) < landed_within &&
           (!crowd.has_floors() || (is_up && std::abs(body.height - to_height) < 2 * nav::floor_tolerance));
  }
  if (crowd.now - traversal.began >= traversal.steps) return true;
  if (traversal.kind == LinkKind::Teleport) return false;

  const double share = static_cast<double>(crowd.now - traversal.began) / static_cast<double>(traversal.steps);
  const double arc = traversal.kind == LinkKind::Jump ? std::min(arc_share * length(way), highest_arc) : 0;
  const auto height =
      static_cast<float>(from_height + (to_height - from_height) * share + 4 * arc * share * (1 - share));
  body.position = traversal.from.ground + way * share;
  body.climb = height - std::exchange(body.height, height);
  body.velocity = body.next_velocity = no_longer_than(pace, limits::speed);
  if (traversal.way != none) body.facing = unit_or(way, body.facing);
  publish_position(crowd, slot);
  crowd.views[slot].velocity = crowd.views[slot].intent = body.velocity;
  crowd.boundaries[slot] = {.anchor = nav::snapped(body.position),
                            .triangle = crowd.mesh != nullptr ? nav::locate(*crowd.mesh, {body.position, height},
                                                                            height_class_of(crowd, body))
                                                              : none};
  return false;
}

}  // namespace

void start_crossing(Crowd& crowd, Slot slot, LinkWay way, const Location& landing) {
  const Body& body = crowd.bodies[slot];
  const BodyParams& params = crowd.params[slot];
  const LinkEnds& link = crowd.links[link_of(way)];
  const Location from{body.position, body.height};
  const Location to{landing.ground, landing.height.value_or(body.height)};
  const double speed = link.kind == LinkKind::Jump
                           ? std::max<double>(params.run_speed, least_traversal_speed)
                           : climbing_share * std::max<double>(params.walk_speed, least_traversal_speed);
  const double seconds = link.kind == LinkKind::Teleport ? 0 : length_of_way(from, to) / speed;
  begin_traversal(crowd, slot, {way, from, to, link.kind}, link.seconds >= 0 ? link.seconds : seconds);
  crowd.links.reports.push_back({slot, way, LinkReport::What::Started, from, to});
}

void ease_to(Crowd& crowd, Slot slot, const Location& room) {
  const Location from{crowd.bodies[slot].position, crowd.bodies[slot].height};
  const double speed = std::max<double>(crowd.params[slot].walk_speed, least_traversal_speed);
  // Rounded up, so that it is never faster than a walk.
  begin_traversal(crowd, slot, {none, from, room}, length_of_way(from, room) / speed + crowd.step_seconds / 2);
}

double wished_climb(const Crowd& crowd, Slot slot) {
  const Traversal& traversal = crowd.links.traversals.find(slot)->second;
  if (traversal.taken_over || traversal.kind == LinkKind::Teleport || !crowd.has_floors()) return 0;
  const float to_height = traversal.to.height.value_or(0);
  const double speed = std::abs(to_height - traversal.from.height.value_or(0)) /
                       (static_cast<double>(traversal.steps) * crowd.step_seconds);
  return std::clamp(static_cast<double>(to_height - crowd.bodies[slot].height) * crowd.steps_per_second, -speed, speed);
}

void advance_traversals(Crowd& crowd) {
  for (auto entry = crowd.links.traversals.begin(); entry != crowd.links.traversals.end();) {
    auto& [slot, traversal] = *entry++;
    if (!advance_traversal(crowd, slot, traversal)) {
      veer_if_landing_is_taken(crowd, slot, traversal);
      continue;
    }
    const Body& body = crowd.bodies[slot];
    finish_traversal(crowd, slot, {body.moved_by_host ? body.position : traversal.to.ground, traversal.to.height});
  }
}

void finish_traversal(Crowd& crowd, Slot slot, const Location& near) {
  const Body& body = crowd.bodies[slot];
  nav::Place place{near.ground, none};
  if (crowd.mesh != nullptr) {
    place.triangle = nav::locate(*crowd.mesh, near, height_class_of(crowd, body));
    if (!body.moved_by_host && !crowd.mesh_query.may_stay(*crowd.mesh, place, wall_radius(crowd, body)))
      place = crowd.mesh_query.nearest(*crowd.mesh, near, size_of(crowd, body), infinity).value_or(place);
  }
  Placement landing{place, height_or(crowd.mesh, place, near.height.value_or(body.height))};
  // One that is eased out must not jump, and one that the game has brought here is the game's to move.
  const bool is_put_down =
      crowd.links.traversals.find(slot)->second.way != none && !(body.moved_by_host && body.position == place.position);
  if (is_put_down) landing = clear_of_others(crowd, slot, landing);
  end_traversal(crowd, slot, true);
  relocate(crowd, slot, landing.place, landing.height);
  replan(crowd, slot);
}

void abort_traversal(Crowd& crowd, Slot slot) {
  if (!crowd.bodies[slot].in_traversal) return;
  end_traversal(crowd, slot, false);
  replan(crowd, slot);
}

}  // namespace npc::crowd
