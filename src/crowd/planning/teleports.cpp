#include "crowd/planning/teleports.hpp"

#include "base/trig.hpp"
#include "crowd/crowd.hpp"

namespace npc::crowd {
namespace {

// Metres that a body's centre keeps from a teleport, so that rounding never leaves it inside.
constexpr double teleport_margin = 0.01;
// Metres. A path that passes nearer is planned round it.
constexpr double teleport_clearance = 0.02;
// Metres between a teleport's edge and a goal, so that the path to that does not count as passing too near.
constexpr double goal_clearance = 2 * teleport_clearance;
// Metres that a path has to lead into a teleport for a body on it to be sure to enter.
constexpr double sure_depth = 0.05;
// Metres between a teleport and the edge of a body that stops before it.
constexpr double teleport_stand_off = 0.1;

/// Visits the nearest point of each side, or of the circle.
template <class Visit>
void for_each_nearest(const Teleport& teleport, Vec point, Visit visit) {
  if (teleport.radius > 0) {
    visit(teleport.centre + unit_or(point - teleport.centre, {1, 0}) * teleport.radius);
    return;
  }
  Vec last{teleport.outline.back().x, teleport.outline.back().y};
  for (const Vec2& corner : teleport.outline) {
    const Vec next{corner.x, corner.y};
    visit(nearest_on({std::exchange(last, next), next}, point));
  }
}

Vec nearest_on_edge(const Teleport& teleport, Vec point) {
  std::optional<Vec> best;
  for_each_nearest(teleport, point, [&](Vec nearest) {
    if (!best || length_squared(nearest - point) < length_squared(*best - point)) best = nearest;
  });
  return best.value_or(point);
}

/// Visits the teleports near a box that the body is being kept out of. The player goes where it is steered, and a line
/// where it was aimed.
template <class Visit>
void for_each_shunned(const Crowd& crowd, Worker& worker, Slot slot, base::Box box, Visit visit) {
  const Body& body = crowd.bodies[slot];
  const Route& route = crowd.routes[slot];
  if (body.drive == Drive::Steer || body.drive == Drive::Line) return;
  const auto taken = crowd.teleports_taken.find(slot);
  const bool takes_one = route.ready && route.ending == Ending::ByTeleport && taken != crowd.teleports_taken.end();
  for (const std::uint32_t index : crowd.teleports.near(box, worker.barriers)) {
    if (takes_one && index == taken->second) continue;
    if (crowd.teleports[index].is_at(body.height) && shuns(crowd, slot, index, location_of(body)))
      visit(crowd.teleports[index]);
  }
}

/// Where one straight piece of a path comes to a teleport, if it does.
std::optional<TeleportMeeting> meeting_on(const Crowd& crowd, const Body& body, const Teleport& teleport,
                                          nav::Place from, Vec to) {
  const base::Segment piece{from.position, to};
  const base::Area area = teleport.area();
  // A body that is beside it already may walk away.
  if (!area.touches(piece, area.touches({piece.from, piece.from}, teleport_clearance) ? 0 : teleport_clearance))
    return std::nullopt;
  const bool has_floors = crowd.has_floors() && from.triangle != none;
  const auto point_at = [&](double share) { return piece.from + (to - piece.from) * share; };
  const auto place_at = [&](Vec point) {
    return has_floors ? place_along(*crowd.mesh, from, point) : nav::Place{point, from.triangle};
  };
  const auto is_level = [&](Vec point) {
    return teleport.is_at(has_floors ? height_at(*crowd.mesh, place_at(point)) : body.height);
  };
  const auto meet_at = [&](Vec point, bool goes_in) {
    const Vec stop = point + no_longer_than(piece.from - point, body.radius + teleport_stand_off);
    return TeleportMeeting{none, place_at(stop), distance(piece.from, point), goes_in};
  };
  double last = 0;
  for (const double share : area.meetings(piece)) {
    const Vec middle = point_at((last + share) / 2);
    if (area.contains(middle) && (is_level(point_at(last)) || is_level(middle) || is_level(point_at(share))))
      return meet_at(point_at(last), distance(middle, nearest_on_edge(teleport, middle)) > sure_depth);
    last = share;
  }
  const base::Box bounds = area.bounds();
  const Vec beside = nearest_on(piece, (bounds.low + bounds.high) / 2);
  return is_level(beside) ? std::optional(meet_at(beside, false)) : std::nullopt;
}

}  // namespace

Polygon Teleport::outline_of_circle(Vec centre, double radius) {
  // A side that spans the angle a lies up to r a² / 8 inside the circle. Up to the most sides, that is the clearance.
  constexpr double fewest_sides = 8;
  constexpr double most_sides = 64;
  const double wanted = 2 * base::pi * std::sqrt(radius / (8 * teleport_clearance));
  const int sides = static_cast<int>(std::clamp(wanted + 1, fewest_sides, most_sides));
  const Vec turn = base::direction_at(2 * base::pi / sides);
  Polygon outline;
  Vec spoke{radius, 0};
  for (int side = 0; side < sides; ++side, spoke = rotated(spoke, turn))
    outline.emplace_back(centre.x + spoke.x, centre.y + spoke.y);
  return outline;
}

void Teleports::add(std::uint32_t index, Teleport teleport) {
  all_[index] = std::move(teleport);
  index_is_stale_ = true;
}

void Teleports::remove(std::uint32_t index) {
  all_.erase(index);
  tags.require(index, {});
  index_is_stale_ = true;
}

void Teleports::refresh_index() const {
  if (!std::exchange(index_is_stale_, false)) return;
  index_.clear();
  for (const auto& [index, teleport] : all_) index_.add(index, teleport.area().bounds());
  index_.sort();
}

std::span<const std::uint32_t> Teleports::near(base::Box box, base::Vector<std::uint32_t>& found) const {
  index_.find(box, found);
  return found;
}

std::span<const std::uint32_t> Teleports::near(base::Box box) const {
  if (all_.empty()) return {};
  refresh_index();
  return near(box, found_);
}

bool shuns(const Crowd& crowd, Slot slot, std::uint32_t index, const Location& from) {
  const Teleport& teleport = crowd.teleports[index];
  const MoveTarget& target = crowd.trips[slot].target;
  const bool is_meant = crowd.bodies[slot].drive == Drive::Route && target.leader == none &&
                        teleport.area().contains(target.goal.ground) &&
                        (!crowd.has_floors() || teleport.is_at(target.goal.height));
  return crowd.teleports.takes(slot, index) && !is_meant && !teleport.contains(from);
}

bool is_in_teleport(const Crowd& crowd, Slot slot, const Location& spot) {
  const std::span<const std::uint32_t> nearby = crowd.teleports.near({spot.ground, spot.ground});
  return std::any_of(nearby.begin(), nearby.end(), [&](std::uint32_t index) {
    const Teleport& teleport = crowd.teleports[index];
    return crowd.teleports.takes(slot, index) && teleport.contains(spot) &&
           !teleport.contains(location_of(crowd.bodies[slot]));
  });
}

bool meets_teleport(const Crowd& crowd, Slot slot, base::Segment line, const Location& origin) {
  const std::span<const std::uint32_t> nearby = crowd.teleports.near(grown(box_of(line), goal_clearance));
  return std::any_of(nearby.begin(), nearby.end(), [&](std::uint32_t index) {
    const Teleport& teleport = crowd.teleports[index];
    const base::Area area = teleport.area();
    return crowd.teleports.takes(slot, index) && teleport.is_at(origin.height) &&
           !area.touches({origin.ground, origin.ground}) &&
           (area.touches(line) || area.touches({line.to, line.to}, goal_clearance));
  });
}

double room_before_teleport(const Crowd& crowd, Slot slot, Vec direction, double most) {
  if (crowd.teleports.empty() || most <= 0) return most;
  const Body& body = crowd.bodies[slot];
  const nav::Place from = crowd.has_floors() ? place_of(crowd, slot) : nav::Place{body.position};
  const Vec to = body.position + direction * most;
  for (const std::uint32_t index : crowd.teleports.near(grown(base::box_of({body.position, to}), teleport_clearance))) {
    const Teleport& teleport = crowd.teleports[index];
    if (!crowd.teleports.takes(slot, index) || teleport.contains(location_of(body))) continue;
    if (const std::optional<TeleportMeeting> meeting = meeting_on(crowd, body, teleport, from, to))
      most = std::min(most, distance(body.position, meeting->stop.position));
  }
  return most;
}

Vec clear_of_teleports(const Crowd& crowd, Slot slot, const Location& goal) {
  const Body& body = crowd.bodies[slot];
  Vec point = goal.ground;
  for (const std::uint32_t index : crowd.teleports.near(box_round(point, goal_clearance))) {
    const Teleport& teleport = crowd.teleports[index];
    const Vec edge = nearest_on_edge(teleport, point);
    if (distance(edge, point) >= goal_clearance || !teleport.is_at(crowd.has_floors() ? goal.height : body.height) ||
        !crowd.teleports.takes(slot, index))
      continue;
    // One that is just inside is meant, and is moved further in.
    const base::Box bounds = teleport.area().bounds();
    const Vec outwards = unit_or(point - (bounds.low + bounds.high) / 2, {1, 0});
    point = edge + unit_or(point - edge, teleport.area().contains(point) ? -outwards : outwards) * goal_clearance;
  }
  return point;
}

void list_meetings(const Crowd& crowd, Slot slot, nav::TriangleId start, std::span<const nav::Bend> bends,
                   base::Vector<TeleportMeeting>& meetings) {
  if (crowd.teleports.empty()) return;
  const Body& body = crowd.bodies[slot];
  const bool has_floors = crowd.has_floors() && start != none;
  nav::Place from{bends.front().centre, start};
  const Location origin{from.position, has_floors ? height_at(*crowd.mesh, from) : body.height};
  const auto known = static_cast<std::ptrdiff_t>(meetings.size());
  double walked = 0;
  nav::for_each_path_point(bends, [&](Vec to) {
    if (to == from.position) return;
    for (const std::uint32_t index :
         crowd.teleports.near(grown(base::box_of({from.position, to}), teleport_clearance))) {
      std::optional<TeleportMeeting> meeting =
          shuns(crowd, slot, index, origin) ? meeting_on(crowd, body, crowd.teleports[index], from, to) : std::nullopt;
      if (!meeting) continue;
      const auto earlier = std::find_if(meetings.begin() + known, meetings.end(),
                                        [index](const TeleportMeeting& met) { return met.index == index; });
      if (earlier != meetings.end()) {
        earlier->goes_in = earlier->goes_in || meeting->goes_in;
      } else {
        meetings.push_back({index, meeting->stop, walked + meeting->walked, meeting->goes_in});
      }
    }
    walked += distance(from.position, to);
    from = has_floors ? place_along(*crowd.mesh, from, to) : nav::Place{to, start};
  });
  std::sort(meetings.begin() + known, meetings.end(), [](const TeleportMeeting& a, const TeleportMeeting& b) {
    return std::pair(a.walked, a.index) < std::pair(b.walked, b.index);
  });
}

bool is_near_teleport(const Crowd& crowd, Worker& worker, Slot slot, double metres) {
  const Vec position = crowd.bodies[slot].position;
  const double reach = metres + teleport_margin;
  bool is_near = false;
  for_each_shunned(crowd, worker, slot, box_round(position, reach), [&](const Teleport& teleport) {
    is_near = is_near || teleport.area().touches({position, position}, reach);
  });
  return is_near;
}

bool is_behind_teleport(const Crowd& crowd, Worker& worker, Slot slot, Vec point) {
  if (crowd.teleports.empty()) return false;
  const base::Segment line{crowd.bodies[slot].position, point};
  bool is_behind = false;
  for_each_shunned(crowd, worker, slot, box_of(line),
                   [&](const Teleport& teleport) { is_behind = is_behind || teleport.area().touches(line); });
  return is_behind;
}

void limit_by_teleports(const Crowd& crowd, Worker& worker, Slot slot, double step_length) {
  const Vec position = crowd.bodies[slot].position;
  const double reach = step_length + teleport_margin;
  for_each_shunned(crowd, worker, slot, box_round(position, reach), [&](const Teleport& teleport) {
    for_each_nearest(teleport, position, [&](Vec nearest) {
      const double apart = distance(position, nearest);
      if (apart > 0 && apart < reach)
        worker.limits.push_back({(nearest - position) / apart, std::max(apart - teleport_margin, 0.0)});
    });
  });
}

}  // namespace npc::crowd
