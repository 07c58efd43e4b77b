#include "behaviour/orders/approach.hpp"

#include "crowd/locomotion/detail.hpp"
#include "crowd/locomotion/ground.hpp"
#include "crowd/planning/route.hpp"
#include "objects/obstacles.hpp"
#include "objects/portals.hpp"
#include "schema/values.hpp"

namespace npc::behaviour {
namespace {

// The leader may be this many metres from where the route leads, or this share of the distance between the two.
constexpr double least_drift = 1;
constexpr double drift_share = 0.1;
// Metres. With no way to the leader, a smaller move may be the one that opens a way.
constexpr double drift_with_no_way = 0.25;
// Metres from the end of a route that has not led to the leader, at which it needs a new one.
constexpr double end_of_route = 0.1;
// One that keeps pace would not stop there, so it needs the new one this many seconds sooner: more than lie between
// plans.
constexpr double plans_ahead_by = 0.4;
// Metres from the end of a route that falls short of a moving leader, within which it has come as near as it can.
constexpr double near_end_of_route = 3;
// Metres between a door and the edge of a body that stands before it.
constexpr float door_step = 0.4F;
// Metres from its place before a door within which a body takes that side of the door.
constexpr double near_door = 2;
// Enough to find the one tenth of an area that is not banned, mostly at the first go.
constexpr int tries_off_banned_ground = 16;

using crowd::contact_gap;

/// Whether the body would brush a corner on the straight way to a point.
bool would_brush_wall(TaskContext self, Vec to) {
  crowd::Crowd& crowd = self.crowd();
  if (crowd.mesh == nullptr) return false;
  const nav::Place place = place_of(crowd, self.slot());
  const double metres = distance(place.position, to);
  const double radius = std::max(wall_radius(self.crowd(), self.body()) - contact_gap, crowd::least_wall_radius);
  return crowd.mesh->is_floor(place.triangle) &&
         crowd.mesh_query.room_ahead(*crowd.mesh, place, unit_or(to - place.position, {1, 0}), radius, metres) < metres;
}

/// On the last leg, with a free line to the leader, the end of the route moves with it. That needs no plan.
void home_in(TaskContext self, const crowd::Body& leader) {
  crowd::Crowd& crowd = self.crowd();
  const crowd::Route& route = crowd.routes[self.slot()];
  const bool is_on_last_leg = route.ready && route.reaches_goal && !route.to_link && route.bends.empty() &&
                              route.ending == crowd::Ending::OnFoot;
  if (!is_on_last_leg || route.end == leader.position || leader.in_traversal) return;
  // Sliding round the corner would cost it the pace that it keeps.
  if (is_shut_off(crowd, self.slot(), leader.position) ||
      (self.trip().options.passes_through && would_brush_wall(self, leader.position)))
    return;
  keep_route_end_on(crowd, self.slot(), location_of(leader));
}

crowd::MoveTarget target_behind(TaskContext self, Slot leader, float wanted_distance) {
  return {where_to_find(self.crowd(), leader), catching_distance(self, leader, wanted_distance), leader};
}

/// The game's physics may leave a leader's centre in a wall, where no clear line leads. The route ends beside it.
bool has_reached_leader_in_wall(TaskContext self, Slot leader) {
  const crowd::Crowd& crowd = self.crowd();
  const crowd::Body& ahead = crowd.bodies[leader];
  const crowd::Route& route = crowd.routes[self.slot()];
  const double reach = self.trip().target.stop_within;
  if (!ahead.moved_by_host || !crowd.are_in_arms_reach(self.slot(), leader) || crowd.mesh == nullptr || !route.ready ||
      !route.reaches_goal || route.to_link)
    return false;
  if (distance(self.body().position, ahead.position) > reach || distance(route.end, ahead.position) > reach)
    return false;
  const nav::TriangleId triangle = place_of(crowd, leader).triangle;
  const bool is_in_wall = !crowd.mesh->is_floor(triangle);
  return is_in_wall && has_clear_line(crowd, self.slot(), end_of(route));
}

/// Nobody takes it away or leads it off, so it is not watched on the way there.
bool is_a_place(const Target& target) {
  return !schema::suits(target, schema::aim::agent | schema::aim::item | schema::aim::door);
}

/// Clear of the frame, on the side that the agent is on.
Vec before_door(TaskContext self, DoorId door) {
  const base::Segment line = self.objects().doors[self.objects().doors.index_of(door).value_or(none)].line;
  const Vec middle = (line.from + line.to) / 2;
  const Vec normal = left_of(unit_or(line.to - line.from, {1, 0}));
  const double side = dot(normal, self.body().position - middle) < 0 ? -1 : 1;
  return middle + normal * (side * (self.body().radius + door_step));
}

/// The way to a door may come to its other side first, and then that is the side to stand on.
void keep_to_near_side(TaskContext self, DoorId door) {
  const base::Location goal = self.trip().target.goal;
  const base::Location before{before_door(self, door), goal.height};
  if (self.trip().state == WalkState::OnWay && distance(before.ground, goal.ground) > door_step &&
      distance(before.ground, self.body().position) < near_door && has_clear_line(self.crowd(), self.slot(), before))
    retarget_trip(self.crowd(), self.slot(), before);
}

/// Where the agent could stand to touch a point of an obstacle's outline. The best are listed first.
struct Stance {
  enum class Room : std::uint8_t { OnOwnIsland, Elsewhere, Lacking };
  Room room = Room::Lacking;
  Vec position;
};

Stance stance_at(TaskContext self, Vec touched, Vec outwards, std::optional<float> height) {
  crowd::Crowd& crowd = self.crowd();
  const Vec wanted = touched + no_longer_than(outwards, self.body().radius + contact_gap);
  if (crowd.mesh == nullptr) return {Stance::Room::OnOwnIsland, wanted};
  const nav::Mesh& mesh = *crowd.mesh;
  const double radius = wall_radius(self.crowd(), self.body());
  const std::optional<nav::Place> place =
      crowd.mesh_query.nearest(mesh, snap_to_floor(mesh, {wanted, height}), size_of(crowd, self.body()), radius);
  // A side that is against a wall must not be reached through that wall.
  if (!place || !is_sight_line(mesh, *place, {touched + no_longer_than(outwards, contact_gap), std::nullopt}))
    return {Stance::Room::Lacking, wanted};
  const nav::TriangleId own = place_of(crowd, self.slot()).triangle;
  const float width = nav::width_for(radius);
  const bool is_joined = mesh.is_floor(own) && island_of(mesh, own, width) == island_of(mesh, place->triangle, width);
  return {is_joined ? Stance::Room::OnOwnIsland : Stance::Room::Elsewhere, place->position};
}

/// Just outside the nearest side of an obstacle at which the agent can stand.
Vec beside(TaskContext self, const ObstacleDef& obstacle, std::optional<float> height) {
  const std::vector<Vec> corners = objects::corners_of(obstacle, self.objects().up);
  const Vec here = self.body().position;
  const auto rank_of = [here](const Stance& stance) { return std::pair(stance.room, distance(stance.position, here)); };
  Stance best{.position = {base::infinity, 0}};
  const auto consider = [&](Vec touched, Vec outwards) {
    const Stance stance = stance_at(self, touched, outwards, height);
    if (rank_of(stance) < rank_of(best)) best = stance;
  };
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const base::Segment side{corners[i], corners[(i + 1) % corners.size()]};
    const Vec foot = nearest_on(side, here);
    // An outline may run either way round.
    const Vec aside = left_of(unit_or(side.to - side.from, {1, 0})) * (self.body().radius + contact_gap);
    consider(foot, here - foot);
    consider((side.from + side.to) / 2, aside);
    consider((side.from + side.to) / 2, -aside);
  }
  return best.position;
}

}  // namespace

std::optional<RandomLocation> random_location_from(TaskContext self, const base::Area& area, nav::Place from) {
  crowd::Crowd& crowd = self.crowd();
  const float height = self.body().height;
  if (crowd.mesh == nullptr) {
    for (int tries = 0; tries < tries_off_banned_ground; ++tries) {
      const std::optional<Vec> point = area.random_point(base::box_round({}, limits::coordinate), self.random());
      if (!point) break;
      if (!is_in_teleport(crowd, self.slot(), {*point, height})) return RandomLocation{{*point, height}, true};
    }
    return std::nullopt;
  }
  for (int tries = 0; tries < tries_off_banned_ground; ++tries) {
    const std::optional<nav::RandomPlace> drawn =
        crowd.mesh_query.random_place(*crowd.mesh, from, area, wall_radius(self.crowd(), self.body()), self.random());
    if (!drawn) break;
    // The floor that an open plane has for its obstacles reaches beyond its rim.
    const Vec ground = nearest_in(base::box_round({}, limits::coordinate), drawn->place.position);
    const base::Location spot{ground, height_or(crowd.mesh, drawn->place, height)};
    if (!is_banned(crowd, self.slot(), drawn->place) && !is_in_teleport(crowd, self.slot(), spot))
      return RandomLocation{spot, drawn->is_joined};
  }
  return std::nullopt;
}

std::optional<base::Location> random_location(TaskContext self, const base::Area& area) {
  const std::optional<nav::Place> here = nearest_valid_place(self.crowd(), self.slot());
  const std::optional<RandomLocation> drawn = here ? random_location_from(self, area, *here) : std::nullopt;
  return drawn ? std::optional(drawn->spot) : std::nullopt;
}

std::optional<base::Location> locate_target(TaskContext self, const Target& target) {
  const std::optional<base::Location> spot = position_of(self.objects(), target);
  if (!spot) {
    if (!is_on_another_map(self.objects(), target)) self.raise(TargetGone{.target = target});
    self.stand();
  }
  return spot;
}

std::optional<Slot> find_leader(TaskContext self, const Target& target) {
  if (!locate_target(self, target)) return std::nullopt;
  const std::optional<Slot> leader = self.objects().agent_ids.slot_of(*target.get_if<AgentId>());
  if (leader) note_pursuit(self.crowd(), self.slot(), *leader);
  return leader;
}

base::Location where_to_find(const crowd::Crowd& crowd, Slot leader) {
  const crowd::Body& body = crowd.bodies[leader];
  return body.in_traversal ? crowd.links.traversals.find(leader)->second.to : location_of(body);
}

float catching_distance(TaskContext self, Slot leader, float wanted) {
  return std::max(wanted, static_cast<float>(touching_distance(self.crowd(), self.slot(), leader)));
}

void set_off_after(TaskContext self, Slot leader, float wanted_distance, bool run, crowd::TripOptions options) {
  self.objects().agent_ids[leader].ever_targeted = true;
  start_trip(self.crowd(), self.slot(), target_behind(self, leader, wanted_distance), self.pace(run), options);
  self.tick_soon();
}

void set_off_again(TaskContext self, Slot leader, float wanted_distance, bool run) {
  const crowd::MoveTarget move_target = target_behind(self, leader, wanted_distance);
  start_trip_unplanned(self.crowd(), self.slot(), move_target, self.pace(run));
  keep_after(self, leader);
}

void keep_after(TaskContext self, Slot leader) {
  crowd::Crowd& crowd = self.crowd();
  if (self.body().in_traversal) return;
  if (self.trip().is_out_of_reach && crowd.are_in_arms_reach(self.slot(), leader)) {
    change_course(crowd, self.slot()).trip.is_out_of_reach = false;
    return retarget_trip(crowd, self.slot(), where_to_find(crowd, leader));
  }
  if (has_reached_leader_in_wall(self, leader)) {
    end_trip(crowd, self.slot(), WalkState::Arrived);
    return;
  }
  const crowd::Body& body = self.body();
  const crowd::Body& ahead = crowd.bodies[leader];
  const crowd::Trip& trip = self.trip();
  const crowd::Route& route = crowd.routes[self.slot()];
  const double gap = distance(body.position, ahead.position);
  const bool walks = body.drive == crowd::Drive::Route;
  if (walks && gap < trip.target.stop_within + 2 * least_drift + body.pace) home_in(self, ahead);

  const base::Location there = where_to_find(crowd, leader);
  const float rise = crowd.has_floors() ? trip.target.goal.height.value_or(0) - there.height.value_or(0) : 0;
  const double drift =
      std::max<double>(distance(trip.target.goal.ground, there.ground), std::abs(rise) - nav::floor_tolerance);
  const double allowed =
      trip.state == WalkState::NoWay && !walks ? drift_with_no_way : std::max(least_drift, drift_share * gap);
  const double runs_out_within = end_of_route + (trip.options.passes_through ? plans_ahead_by * body.pace : 0);
  const bool ran_out = walks && route.ready && !route.to_link && drift > 0 && route.end != ahead.position &&
                       distance(body.position, route.end) < runs_out_within;
  const bool has_no_route = walks && !route.ready;
  const bool needs_plan = drift > allowed || ran_out || has_no_route;
  if (!needs_plan || !may_plan_again(crowd, self.slot())) return;
  // A leader that keeps moving out of reach would never let it come to the end of a route, and say so.
  const bool is_cut_off = walks && trip.state == WalkState::OnWay && route.ready && !route.reaches_goal &&
                          !route.to_link && distance(body.position, route.end) < near_end_of_route;
  if (is_cut_off) return end_trip(crowd, self.slot(), WalkState::NoWay);
  retarget_trip(crowd, self.slot(), there);
}

Progress approach(TaskContext self, const Target& target, float within, bool run, crowd::OverLowWall over_low_wall) {
  const crowd::TripOptions options{.over_low_wall = over_low_wall};
  const std::optional<base::Location> spot = locate_target(self, target);
  if (!spot) return failed(Failure::TargetGone);
  if (const auto* leader = target.get_if<AgentId>()) {
    set_off_after(self, self.objects().agent_ids.slot_of(*leader).value_or(none), within, run, options);
    return running;
  }
  crowd::MoveTarget move_target{*spot, within};
  if (const auto* door = target.get_if<DoorId>()) {
    move_target.goal.ground = before_door(self, *door);
    move_target.stop_within = std::max(within, door_step / 2);
  }
  if (const auto* obstacle = target.get_if<ObstacleId>()) {
    const auto& obstacles = self.objects().obstacles;
    move_target.goal.ground =
        beside(self, obstacles[obstacles.index_of(*obstacle).value_or(none)].definition, spot->height);
  }
  start_trip(self.crowd(), self.slot(), move_target, self.pace(run), options);
  if (!is_a_place(target)) self.tick_soon();
  return running;
}

Progress keep_approaching(TaskContext self, const Target& target, float within) {
  if (is_a_place(target)) return running;
  if (!locate_target(self, target)) return failed(Failure::TargetGone);
  self.tick_soon();
  if (const auto* door = target.get_if<DoorId>()) keep_to_near_side(self, *door);
  if (const Slot leader = self.trip().target.leader; leader != none) {
    note_pursuit(self.crowd(), self.slot(), leader);
    set_stop_within(self.crowd(), self.slot(), catching_distance(self, leader, within));
    keep_after(self, leader);
  }
  return running;
}

}  // namespace npc::behaviour
