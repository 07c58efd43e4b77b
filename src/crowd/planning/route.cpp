#include "crowd/planning/route.hpp"

#include "crowd/crowd.hpp"

namespace npc::crowd {
namespace {

// Metres that a body may swing wide of its route after a bend. It slows down enough to keep within this.
constexpr double swing = 0.25;
// Metres. A point of a detour only approximates a curve, so it counts as passed from this near.
constexpr double point_reach = 0.15;
// One minus the cosine of a turn of 84 degrees: a right angle, with room for rounding.
constexpr double sharp_turn = 0.9;

nav::Bend bend_of(const RouteBend& bend) { return {bend.centre, bend.offset}; }

bool is_behind(const RouteBend& bend, Vec position) {
  const Vec from_centre = position - bend.centre;
  if (bend.offset == 0 && length_squared(from_centre) < base::squared(point_reach)) return true;
  if (dot(from_centre, bend.out) < 0) return false;
  // On the way into a hairpin a body is also ahead of the centre, but on the inner side.
  if (!bend.is_sharp()) return true;
  return bend.offset != 0 && cross(bend.out, from_centre) * bend.offset < 0;
}

/// The length of a unit circle's arc between two directions, to within 3%. The polynomial is a fit to the arcsine.
double arc_between(Vec from, Vec to) {
  const double chord_squared = length_squared(to - from);
  return std::sqrt(chord_squared) * (1 + chord_squared * (0.03 + chord_squared * 0.02));
}

}  // namespace

void set_route(Route& route, std::span<const nav::Bend> bends) {
  route.end = bends.back().centre;

  route.ready = true;
  route.bends = {};  // so that it keeps no spare room
  route.bends.resize(bends.size() - 2);
  double beyond = 0;
  double brake_room = 0;
  nav::Tangent out = tangent_between(bends[bends.size() - 2], bends.back());
  for (std::size_t i = bends.size() - 2; i > 0; --i) {
    const nav::Tangent in = tangent_between(bends[i - 1], bends[i]);
    const double radius = std::abs(bends[i].offset);
    const double sharpness = std::max(1 - dot(in.direction, out.direction), 1e-6);
    beyond += out.length;
    // At speed v and acceleration a the turn has radius v²/a, and stopping takes half of that.
    brake_room = std::min(brake_room + out.length, (radius + swing / sharpness) / 2);
    route.bends[i - 1] = {bends[i].centre, out.direction, static_cast<float>(bends[i].offset),
                          static_cast<float>(beyond),
                          static_cast<float>(sharpness > sharp_turn ? -brake_room : brake_room)};
    const double arc = radius * arc_between(in.direction, out.direction);
    beyond += arc;
    brake_room += arc;
    out = in;
  }
}

Course follow_route(const Route& route, Vec position) {
  std::uint32_t next = 0;
  while (next < route.bends.size() && is_behind(route.bends[next], position)) ++next;
  if (next == route.bends.size()) {
    const double left = distance(position, route.end);
    return {left > 0 ? (route.end - position) / left : Vec{}, 0, left, left, left, next};
  }
  const RouteBend& bend = route.bends[next];
  const nav::Tangent tangent = nav::tangent_between({position, 0}, bend_of(bend));
  const double remaining =
      tangent.length + std::abs(bend.offset) * arc_between(tangent.direction, bend.out) + bend.beyond;
  const double straight = std::min(tangent.length + bend.brake_room() + nav::arc_tolerance, remaining);
  return {tangent.direction, 0, straight, remaining, tangent.length, next};
}

std::vector<nav::Bend> bends_ahead(const Route& route, Vec position) {
  std::vector<nav::Bend> bends{{position, 0}};
  for (const RouteBend& bend : route.bends) {
    if (bends.size() > 1 || !is_behind(bend, position)) bends.push_back(bend_of(bend));
  }
  bends.push_back({route.end, 0});
  return bends;
}

bool is_route_barred(const Crowd& crowd, Slot slot) {
  const Route& route = crowd.routes[slot];
  const nav::TriangleId start = crowd.has_floors() ? place_of(crowd, slot).triangle : none;
  const std::vector<nav::Bend> way = bends_ahead(route, crowd.bodies[slot].position);
  base::Vector<TeleportMeeting> meetings;
  if (route.ending != Ending::ByTeleport) list_meetings(crowd, slot, start, way, meetings);
  return !meetings.empty() || crowd.barriers.first_stop(crowd.mesh, crowd.bodies[slot], slot, start, way);
}

}  // namespace npc::crowd
