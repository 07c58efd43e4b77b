#include "behaviour/orders/footsteps.hpp"

#include "behaviour/orders/approach.hpp"
#include "crowd/locomotion/ground.hpp"

#include <numbers>

namespace npc::behaviour {
namespace {

// Metres between footsteps, at least, and from one at which a body that moves freely aims for the next.
constexpr double footstep_spacing = 0.15;
constexpr double footstep_reach = 0.25;
// Metres beyond its place within which an agent takes up the trail, and within which it is in its place.
constexpr double joins_within = 0.6;
constexpr double in_its_place = 0.03;
// The share of the metres that it is behind which it makes up in a second, and the least pace at which it does.
constexpr double catching_up_rate = 3;
constexpr double least_closing_pace = 0.3;
// Metres that one can have moved between two steps, besides its pace and its stride. More is a jump.
constexpr double longest_footstep = 1.5;

/// False if the one in front has left the ground or jumped, so that its trail ends here.
bool note_footstep(TaskContext self, Slot ahead, Footsteps& footsteps) {
  const crowd::Crowd& crowd = self.crowd();
  const crowd::Body& theirs = crowd.bodies[ahead];
  // The tile that it has taken is as good as trodden, but only for another who takes tiles.
  const double stride = least_stride(crowd, self.slot());
  const Vec there = standing_point(crowd, self.body(), stride > 0 ? resting_position(crowd, ahead) : theirs.position);
  const double moved = footsteps.empty() ? 0 : distance(footsteps.back().ground, there);
  if (theirs.in_traversal || !crowd.are_in_arms_reach(self.slot(), ahead) ||
      moved > longest_footstep + std::numbers::sqrt2 * stride + 2 * length(theirs.velocity) * crowd.step_seconds)
    return false;
  if (footsteps.empty() || (stride > 0 ? moved > 0 : moved >= footstep_spacing))
    footsteps.push_back({there, theirs.height});
  return true;
}

/// The latest stays, so that the next can be measured from it.
void drop_trodden(TaskContext self, Footsteps& footsteps) {
  const crowd::Crowd& crowd = self.crowd();
  const Vec here = resting_position(crowd, self.slot());
  const double stride = least_stride(crowd, self.slot());
  const double reach = stride > 0 ? stride / 2 : std::max(footstep_reach, 1.5 * self.body().pace * crowd.step_seconds);
  const auto is_ahead = [&](const base::Location& footstep) { return distance(footstep.ground, here) > reach; };
  footsteps.erase(footsteps.begin(), std::find_if(footsteps.begin(), footsteps.end() - 1, is_ahead));
  // It does not turn back for one that it has missed.
  while (stride == 0 && footsteps.size() > 1 &&
         distance(footsteps[1].ground, here) < distance(footsteps[0].ground, here))
    footsteps.erase(footsteps.begin());
}

double length_of_trail(TaskContext self, const Footsteps& footsteps) {
  Vec last = resting_position(self.crowd(), self.slot());
  double metres = 0;
  for (const base::Location& footstep : footsteps)
    metres += distance(std::exchange(last, footstep.ground), footstep.ground);
  return metres;
}

/// `behind` is metres beyond its place.
double pace_in_file(TaskContext self, Slot ahead, double behind) {
  const crowd::Crowd& crowd = self.crowd();
  const double speed = length(steady_velocity(crowd, ahead));
  // One that takes whole steps is up to a step and a half behind when it is keeping up.
  const double lag = std::max(0.0, behind - 1.5 * least_stride(crowd, self.slot()));
  const double wanted = std::max(speed + catching_up_rate * lag, least_closing_pace) / self.body().speed_factor;
  const double top = std::max(self.pace(true), self.pace(false));
  const double most = speed >= crawl ? top : std::max<double>(self.pace(false), length(self.body().velocity));
  return std::min({std::max(wanted, least_pace_behind(crowd, self.slot(), ahead)), most, top});
}

}  // namespace

bool walk_in_footsteps(TaskContext self, Slot ahead, Footsteps& footsteps, float wanted_distance) {
  crowd::Crowd& crowd = self.crowd();
  const crowd::Body& body = self.body();
  const crowd::Body& theirs = crowd.bodies[ahead];
  const double spacing = catching_distance(self, ahead, wanted_distance);
  if (footsteps.empty() && (distance(body.position, theirs.position) > spacing + joins_within ||
                            !can_walk_straight(crowd, self.slot(), location_of(theirs))))
    return false;
  const bool is_unbroken = note_footstep(self, ahead, footsteps);
  if (footsteps.empty() || footsteps.size() >= most_footsteps || body.in_traversal) return false;
  drop_trodden(self, footsteps);

  const double rest = least_stride(crowd, self.slot()) > 0 ? 0 : distance(footsteps.back().ground, theirs.position);
  const double behind = length_of_trail(self, footsteps) + rest - spacing;
  const bool is_in_place = behind <= (body.drive == crowd::Drive::Route ? in_its_place : 2 * in_its_place);
  if (!is_unbroken && footsteps.size() == 1) return false;
  if (is_unbroken && is_in_place) {
    if (body.drive != crowd::Drive::Route) return true;
    const bool have_stopped =
        length(steady_velocity(crowd, ahead)) < crawl && resting_position(crowd, self.slot()) == body.position;
    set_pace(crowd, self.slot(),
             static_cast<float>(behind > -spacing / 4 && rest > 0 ? length(steady_velocity(crowd, ahead)) : 0));
    if (have_stopped) {
      set_passes_through(crowd, self.slot(), false);
      end_trip(crowd, self.slot(), WalkState::Arrived);
    }
    return true;
  }

  const auto pace = static_cast<float>(pace_in_file(self, ahead, is_unbroken ? behind : spacing));
  const crowd::Trip& trip = self.trip();
  if (body.drive != crowd::Drive::Route || trip.target.leader != ahead || trip.target.stop_within != 0)
    start_trip_unplanned(crowd, self.slot(), {footsteps.front(), 0, ahead}, pace, {.passes_through = true});
  set_pace(crowd, self.slot(), pace);
  change_course(crowd, self.slot()).trip.target.goal = footsteps.front();
  // The trail is as smooth as the walk that made it, so to swing wide of it would only add a wobble for each in the
  // file.
  if (!body.is_on_grid() && !body.moved_by_host && !crowd.avoidance_states[self.slot()].dodging) {
    change_course(crowd, self.slot()).body.next_velocity =
        unit_or(footsteps.front().ground - body.position, {}) * length(body.next_velocity);
  }
  return head_straight_for(crowd, self.slot(), footsteps.front());
}

}  // namespace npc::behaviour
