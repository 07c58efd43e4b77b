// The eye notices a change of pace far sooner than a change of distance. So near its station an agent keeps within a
// few percent of its leader's speed and lets the gap give, as when it cuts a corner. It hurries only when it is well
// behind, and brakes only for want of room.
#include "behaviour/orders/matching_pace.hpp"

#include "behaviour/orders/approach.hpp"
#include "crowd/planning/route.hpp"

namespace npc::behaviour {
namespace {

// The share of its leader's speed by which an agent goes faster or slower, to drift back to its station.
constexpr double drifting_share = 0.04;
// The share of the metres beyond its leeway that it makes up in a second.
constexpr double closing_rate = 3;
// The share of its wanted distance that it keeps at the least. Cutting a right angle halves the gap.
constexpr double least_share_of_distance = 0.4;
// The cosine of 120 degrees. A leader that heads further round than that from straight away is coming back.
constexpr double coming_back = -0.5;
// Metres by which a route that was planned a moment ago may overrate the way to a leader that has rounded a corner
// since.
constexpr double route_doubt = 0.25;
// Another follower is not worth staying behind at less than this share of the leader's speed.
constexpr double straggling_share = 0.8;

/// The way from an agent to its leader.
struct WayToLeader {
  double metres = 0;
  Vec last_leg;  ///< The direction in which it gets there.
};

WayToLeader way_to_leader(TaskContext self, const crowd::Body& leader) {
  const crowd::Route& route = self.crowd().routes[self.slot()];
  const Vec apart = leader.position - self.body().position;
  if (!route.ready || route.bends.empty()) return {length(apart), unit_or(apart, {})};
  const Vec last_leg = route.bends.back().out;
  const double along_route =
      follow_route(route, self.body().position).remaining + dot(leader.position - route.end, last_leg);
  return {std::max(length(apart), along_route - route_doubt), last_leg};
}

/// Metres by which the agent could close up to the nearest in front of it who keeps pace with the same leader.
double room_in_file(TaskContext self, Slot leader, double speed, double reach) {
  crowd::Crowd& crowd = self.crowd();
  const crowd::Body& body = self.body();
  const Vec heading = crowd.views[self.slot()].heading;
  double room = base::infinity;
  if (!crowd.collides(self.slot())) return room;
  for_each_near(crowd, self.slot(), body.position, body.radius + reach, [&](Slot other, Vec offset) {
    const crowd::Trip& theirs = crowd.trips[other];
    const bool is_in_front =
        dot(offset, heading) > 0 && std::abs(cross(heading, offset)) < body.radius + crowd.bodies[other].radius;
    if (is_in_front && theirs.target.leader == leader && theirs.options.passes_through &&
        dot(steady_velocity(crowd, other), heading) > straggling_share * speed)
      room = std::min(room, length(offset) - catching_distance(self, other, 0));
  });
  return room;
}

double matched_pace(TaskContext self, Slot leader, const Station& station, const WayToLeader& way) {
  const crowd::Crowd& crowd = self.crowd();
  const Vec velocity = steady_velocity(crowd, leader);
  const double speed = length(velocity);
  const double doubt = position_doubt(crowd, leader);
  const double touching = catching_distance(self, leader, 0);
  const double band = station.leeway + doubt;
  double behind = way.metres - std::max<double>(station.wanted_distance, touching + doubt) - station.leeway;
  if (station.is_in_file && behind > band / 2) {
    const double reach = 2 * (band + speed * crowd.step_seconds) + speed / closing_rate;
    behind = std::min(behind, room_in_file(self, leader, speed, reach) - station.leeway);
  }
  const auto stops_from = [&](double room) {
    return crowd::braking_speed(std::max(room, 0.0), self.body().acceleration, crowd.step_seconds);
  };
  const double hurry = std::min(closing_rate * std::max(behind - band, 0.0), stops_from(behind - band));
  const double nearest = std::max(touching, least_share_of_distance * station.wanted_distance);
  return std::min(speed * (1 + drifting_share * std::clamp(behind / band, -1.0, 1.0)) + hurry,
                  std::max(0.0, dot(velocity, way.last_leg)) + stops_from(way.metres - nearest));
}

}  // namespace

void match_pace(TaskContext self, Slot leader, const Station& station, bool run) {
  crowd::Crowd& crowd = self.crowd();
  const crowd::Body& body = self.body();
  const crowd::Route& route = crowd.routes[self.slot()];
  const bool is_on_its_heels =
      body.drive == crowd::Drive::Route && !body.in_traversal && !crowd.bodies[leader].in_traversal &&
      crowd.are_in_arms_reach(self.slot(), leader) &&
      (!route.ready || (route.reaches_goal && !route.to_link && route.ending == crowd::Ending::OnFoot));
  double pace = self.pace(run);
  bool keeps_pace = false;
  if (is_on_its_heels) {
    const WayToLeader way = way_to_leader(self, crowd.bodies[leader]);
    const Vec velocity = steady_velocity(crowd, leader);
    keeps_pace = length(velocity) >= crawl && dot(velocity, way.last_leg) > coming_back * length(velocity);
    // It does not break into a run for the last steps up to a leader that has stopped.
    const double closing = std::max({closing_rate * (way.metres - self.trip().target.stop_within),
                                     length(body.next_velocity) / body.speed_factor, double{self.pace(false)}});
    const double wanted = keeps_pace ? matched_pace(self, leader, station, way) / body.speed_factor : closing;
    pace = std::min(pace, std::max(wanted, least_pace_behind(crowd, self.slot(), leader)));
  }
  set_pace(crowd, self.slot(), static_cast<float>(pace));
  set_passes_through(crowd, self.slot(), keeps_pace);
}

}  // namespace npc::behaviour
