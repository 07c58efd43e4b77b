// Who is in a plan, how far each may go, and when the plan ends.
#include "crowd/avoidance/right_of_way.hpp"
#include "crowd/knots/following.hpp"
#include "crowd/knots/watch.hpp"
#include "crowd/locomotion/movement.hpp"
#include "crowd/planning/progress.hpp"

namespace npc::crowd {
namespace {

// Metres from a point at which a body makes for the next.
constexpr double point_passed = 0.05;
// The same for a goal. If something keeps it from landing there for these seconds, the looser figure will do.
constexpr double goal_landed = 1e-6;
constexpr float landing_seconds = 0.3F;
constexpr double goal_nearly = 0.12;
// A member looks this many metres further ahead than it needs to stop.
constexpr double clearing_metres = 1;
// A plan is dropped when a member has made less than this share of the speed that it meant to, for this many seconds.
constexpr double stalling_share = 0.25;
constexpr float longest_stall = 1;
// A member that is further than this many metres from its move has been put elsewhere.
constexpr double off_plan = 0.75;
// Metres from a member's edge within which those who stand are woken to make room, and a player ends the plan.
constexpr double waking_gap = 1;
constexpr double player_gap = 0.6;
// A member that has made this many moves has shown that it is not blocked.
constexpr std::uint32_t moves_to_unblock = 4;

using Members = base::SortedMap<Slot, KnotMember>;

void release(Crowd& crowd, Slot slot) {
  crowd.knots.members.erase(slot);
  if (!crowd.params[slot].present) return;
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  avoidance.forget(&YieldState::knot_role);
  avoidance.stalled_seconds = avoidance.recent_deficit = 0;
  avoidance.strayed = true;
  change_course(crowd, slot).body.progress = 0;
  wake(crowd, slot);
}

/// The body that the plan was made for gets another at once, or else one of those who are still on their way.
void drop_plan(Crowd& crowd, std::uint64_t knot) {
  Members& members = crowd.knots.members;
  Slot heir = none;
  Step since = 0;
  for (auto entry = members.begin(); entry != members.end();) {
    const auto& [slot, member] = *entry++;
    if (member.knot != knot) continue;
    if (crowd.bodies[slot].drive == Drive::Route && !member.has_finished() && (member.is_seed || heir == none)) {
      heir = slot;
      since = member.since;
    }
    release(crowd, Slot{slot});
  }
  if (heir != none) note_dropped_plan(crowd, heir, since);
}

/// The move that ends at a point. One that has finished only stands on its last.
base::Segment move_to(const KnotMember& member, std::size_t point) {
  return {member.points[point - 1].position, member.points[std::min(point, member.points.size() - 1)].position};
}

/// Another member that has yet to make a move near this one, in a leg before `leg`. Otherwise `none`.
Slot who_needs(const Crowd& crowd, Slot slot, const KnotMember& member, std::size_t point, std::uint32_t leg) {
  const base::Segment move = move_to(member, point);
  const double move_length = distance(move.from, move.to);
  for (const auto& [other, theirs] : crowd.knots.members) {
    if (other == slot || theirs.knot != member.knot) continue;
    const double reach = crowd.bodies[slot].radius + crowd.bodies[other].radius + knot_margin;
    for (std::size_t i = theirs.next; i < theirs.points.size() && theirs.points[i].leg < leg; ++i) {
      const base::Segment their_move = move_to(theirs, i);
      const double rough = reach + move_length + std::abs(their_move.to.x - their_move.from.x) +
                           std::abs(their_move.to.y - their_move.from.y);
      if (length_squared(their_move.to - move.to) < rough * rough && closer_than(move, their_move, reach) &&
          crowd.is_one_floor(theirs.points[i].height - member.points[point - 1].height, rough))
        return other;
    }
  }
  return none;
}

void pass_points(const Crowd& crowd, Slot slot, KnotMember& member) {
  const Body& body = crowd.bodies[slot];
  for (; member.next < member.cleared; ++member.next) {
    const base::Segment move = move_to(member, member.next);
    if (body.is_on_grid()) {
      if (distance(resting_position(crowd, slot), move.to) > least_stride(crowd, slot) / 2) return;
      continue;
    }
    const double left = distance(body.position, move.to);
    const bool is_lenient = body.moved_by_host || member.stalled_seconds > landing_seconds;
    if (is_lenient && left < goal_nearly) continue;
    if (member.points[member.next].is_goal
            ? left > goal_landed
            : left > point_passed && dot(move.to - body.position, move.to - move.from) > 0)
      return;
  }
}

void clear_points(const Crowd& crowd, Slot slot, KnotMember& member) {
  const Body& body = crowd.bodies[slot];
  const double speed = pace_in_knot(crowd, slot) * body.speed_factor;
  double wanted =
      clearing_metres + least_stride(crowd, slot) + speed * (speed / body.acceleration + 2 * crowd.step_seconds);
  member.awaited = none;
  for (std::uint32_t point = member.next; point < member.points.size() && wanted > 0; ++point) {
    if (point >= member.cleared) {
      member.awaited = who_needs(crowd, slot, member, point, member.points[point].leg);
      if (member.awaited != none) return;
      member.cleared = point + 1;
    }
    if (point > member.next) wanted -= distance(member.points[point - 1].position, member.points[point].position);
  }
}

/// Whether the rest of its part, if any, is its own business.
bool may_go(const Crowd& crowd, Slot slot, const KnotMember& member) {
  if (!member.is_served || !member.is_on_last_leg()) return false;
  if (member.walks_on && member.cleared == member.points.size() && member.next + 1 >= member.cleared) return true;
  if (!member.has_finished() && (!member.may_go_early || member.is_seed || crowd.bodies[slot].drive != Drive::Route))
    return false;
  for (std::size_t point = member.next; point <= member.points.size(); ++point) {
    if (who_needs(crowd, slot, member, point, none) != none) return false;
  }
  return true;
}

bool can_follow_plan(const Crowd& crowd, Slot slot, const KnotMember& member) {
  const Body& body = crowd.bodies[slot];
  return crowd.params[slot].present && crowd.collides(slot) && !body.in_traversal && pace_in_knot(crowd, slot) > 0 &&
         (member.is_seed || !crowd.params[slot].is_immovable()) &&
         crowd.views[slot].right_of_way != RightOfWay::Player &&
         distance_squared(move_to(member, member.next), resting_position(crowd, slot)) < base::squared(off_plan);
}

/// An arrival is no change of mind, and nor is the same order given again.
bool has_changed_its_mind(const Crowd& crowd, Slot slot, const KnotMember& member) {
  const Trip& trip = crowd.trips[slot];
  if (crowd.bodies[slot].drive != Drive::Route) return member.had_trip && trip.state == WalkState::Stopped;
  return trip.target.leader == none && (!member.had_trip || has_goal_moved(crowd, slot, member.goal));
}

/// Keeps up what the rest of the crowd expects of the body.
void hold_member(Crowd& crowd, Slot slot, const KnotMember& member) {
  if (crowd.bodies[slot].drive == Drive::Line) end_trip(crowd, slot, WalkState::Stopped);
  const BodyRecords own = change_course(crowd, slot);
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  YieldState& yielding = avoidance.yielding.edit();
  if (own.body.drive == Drive::Stand && !member.has_finished()) {
    if (!yielding.has_post && own.trip.target.leader == none) take_post(own.body, avoidance);
    own.body.look = {};
  }
  avoidance.calm_seconds = 0;
  crowd.awake.set(slot);
  if (std::exchange(yielding.knot_role, KnotRole::Member) != KnotRole::Member) publish_right_of_way(crowd, slot);
  if (member.next <= (own.body.is_on_grid() ? moves_to_unblock / 2 : moves_to_unblock)) return;
  avoidance.deficit = avoidance.no_progress_seconds = yielding.held_seconds = 0;
  if (own.body.drive == Drive::Route && own.trip.state == WalkState::Blocked) own.trip.state = WalkState::OnWay;
}

void count_stall(Crowd& crowd, Slot slot, KnotMember& member) {
  const auto seconds = static_cast<float>(crowd.step_seconds);
  const Vec intent = crowd.views[slot].intent;
  const bool moves = dot(crowd.bodies[slot].velocity, intent) > stalling_share * length_squared(intent);
  float& standing_seconds = crowd.avoidance_states[slot].stalled_seconds;
  standing_seconds =
      moves ? std::max(0.0F, std::min(standing_seconds, member.stalled_seconds) - seconds) : standing_seconds + seconds;
  const bool stalls = !moves && !is_zero(intent) && member.next < member.cleared;
  // Opening a door resets the body's own timer, and so this one.
  member.stalled_seconds = std::clamp(member.stalled_seconds + (stalls ? seconds : -seconds), 0.0F, standing_seconds);
}

/// Wakes those who stand close by. Returns whether a player is walking up to the body.
bool look_round(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  bool meets_player = false;
  for_each_near(crowd, slot, body.position, body.radius + waking_gap, [&](Slot other, Vec offset) {
    const NeighbourView& theirs = crowd.views[other];
    meets_player = meets_player || (theirs.right_of_way == RightOfWay::Player && dot(theirs.intent, offset) < 0 &&
                                    length(offset) < body.radius + theirs.radius + player_gap);
    if (theirs.unyielding || dot(crowd.views[slot].intent, offset) <= 0) return;
    crowd.awake.set(other);
    crowd.avoidance_states[other].calm_seconds = 0;
  });
  return meets_player;
}

enum class MemberFate : std::uint8_t { Stays, Goes, EndsPlan };

MemberFate advance_member(Crowd& crowd, Slot slot, KnotMember& member) {
  const bool is_through = member.is_served && member.is_on_last_leg();
  if (!can_follow_plan(crowd, slot, member) || has_changed_its_mind(crowd, slot, member))
    return is_through ? MemberFate::Goes : MemberFate::EndsPlan;
  // It may arrive short of its last point.
  if (is_through && member.had_trip && crowd.views[slot].has_settled() &&
      !crowd.avoidance_states[slot].yielding->has_post)
    member.next = member.cleared = static_cast<std::uint32_t>(member.points.size());
  pass_points(crowd, slot, member);
  clear_points(crowd, slot, member);
  hold_member(crowd, slot, member);
  count_stall(crowd, slot, member);
  if (member.stalled_seconds > longest_stall) return MemberFate::EndsPlan;
  if (crowd.now % crowd.scan_period != 0) return MemberFate::Stays;
  if (look_round(crowd, slot)) return MemberFate::EndsPlan;
  return may_go(crowd, slot, member) ? MemberFate::Goes : MemberFate::Stays;
}

}  // namespace

void join_knot(Crowd& crowd, Slot slot, KnotMember member) {
  if (const auto old = crowd.knots.members.find(slot); old != crowd.knots.members.end())
    drop_plan(crowd, old->second.knot);
  member.had_trip = crowd.bodies[slot].drive == Drive::Route;
  member.goal = crowd.trips[slot].target.goal.ground;
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if (crowd.bodies[slot].is_on_grid()) crowd.tiles.walkers[slot].escape.clear();
  avoidance.inherited_rank = 0;
  avoidance.stalled_seconds = avoidance.squeezed_seconds = avoidance.frozen_seconds = 0;
  avoidance.forget(&YieldState::cornered);
  hold_member(crowd, slot, crowd.knots.members[slot] = std::move(member));
}

void advance_knots(Crowd& crowd) {
  Members& members = crowd.knots.members;
  for (auto entry = members.begin(); entry != members.end();) {
    const Slot slot = entry->first;
    const std::uint64_t knot = entry->second.knot;
    const MemberFate fate = advance_member(crowd, slot, entry->second);
    const auto is_busy = [&](const auto& other) { return other.second.knot == knot && !other.second.has_finished(); };
    if (fate == MemberFate::Goes) {
      release(crowd, slot);
    } else if (fate == MemberFate::EndsPlan || std::none_of(members.begin(), members.end(), is_busy)) {
      drop_plan(crowd, knot);
    }
    entry = members.upper_bound(slot);
  }
}

}  // namespace npc::crowd
