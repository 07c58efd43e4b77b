#include "behaviour/orders/stations.hpp"

#include "behaviour/orders/approach.hpp"
#include "crowd/locomotion/ground.hpp"

namespace npc::behaviour {
namespace {

// It makes for where its place will be in so many seconds, at the pace that gets it there by then.
constexpr double station_lead = 0.5;
// Metres from a place that has stopped within which it stands, and beyond which it sets off again.
constexpr double on_station = 0.12;
constexpr double off_station = 0.45;
// Metres per second, so that the last steps do not take for ever.
constexpr double least_station_pace = 0.5;

}  // namespace

bool keep_station(TaskContext self, Slot other, const base::Location& place, Vec velocity, float top_pace) {
  crowd::Crowd& crowd = self.crowd();
  const crowd::Body& body = self.body();
  // In a skip in time nobody takes steps.
  if (body.in_traversal || end_of_skip(self.objects()) != 0 || !can_walk_straight(crowd, self.slot(), place))
    return false;
  const bool has_stopped = length(velocity) < crawl;
  const bool stands = body.drive != crowd::Drive::Route;
  const double leeway =
      std::max<double>(least_stride(crowd, self.slot()), crowd.params[self.slot()].turning_radius / 2);
  if (has_stopped && distance(body.position, place.ground) < leeway + (stands ? off_station : on_station)) {
    if (!stands || self.trip().target.leader != other) stand_before(crowd, self.slot(), other);
    return true;
  }
  base::Location aim{place.ground + velocity * station_lead, std::nullopt};
  const double wanted = distance(body.position, aim.ground) / station_lead / body.speed_factor;
  if (!can_walk_straight(crowd, self.slot(), aim)) aim = place;
  if (is_shut_off(crowd, self.slot(), aim.ground)) return false;
  if (crowd.has_floors())
    aim.height = height_at(*crowd.mesh, place_along(*crowd.mesh, place_of(crowd, self.slot()), aim.ground));
  const double least = has_stopped ? least_station_pace : least_pace_behind(crowd, self.slot(), other);
  const auto pace = static_cast<float>(std::min<double>(std::max(wanted, least), top_pace));
  if (!head_straight_for(crowd, self.slot(), aim)) return false;
  const crowd::Trip& trip = self.trip();
  if (stands || trip.target.leader != other || !trip.options.passes_through || trip.target.stop_within != 0) {
    start_trip_unplanned(crowd, self.slot(), {aim, 0, other}, pace, {.passes_through = true});
    head_straight_for(crowd, self.slot(), aim);
  }
  set_pace(crowd, self.slot(), pace);
  change_course(crowd, self.slot()).trip.target.goal = aim;
  return true;
}

nav::Place walk_by(TaskContext self, nav::Place from, Vec offset) {
  crowd::Crowd& crowd = self.crowd();
  if (crowd.mesh == nullptr) return {nearest_in(base::box_round({}, limits::coordinate), from.position + offset), none};
  if (is_zero(offset)) return from;
  const Vec direction = unit_or(offset, {});
  const double room =
      crowd.mesh_query.room_ahead(*crowd.mesh, from, direction, wall_radius(crowd, self.body()), length(offset));
  const nav::Place end = place_along(*crowd.mesh, from, from.position + direction * room);
  return crowd.mesh->is_floor(end.triangle) ? end : from;
}

std::optional<nav::Place> place_beside(TaskContext self, Slot other) {
  crowd::Crowd& crowd = self.crowd();
  const base::Location there = where_to_find(crowd, other);
  if (crowd.mesh == nullptr) return nav::Place{there.ground, none};
  return crowd.mesh_query.nearest(*crowd.mesh, there, size_of(crowd, self.body()), nav::start_leeway);
}

}  // namespace npc::behaviour
