#include "behaviour/orders/approach.hpp"
#include "behaviour/orders/catching_up.hpp"
#include "behaviour/orders/footsteps.hpp"
#include "behaviour/orders/matching_pace.hpp"
#include "behaviour/runtime/task_of.hpp"
#include "crowd/locomotion/detail.hpp"

namespace npc::behaviour {
namespace {

struct FollowTask {
  Follow order;
  float settled_gap = 0;     ///< Metres at which it last stopped, if a pack kept it further off than it was asked.
  std::uint64_t ticket = 0;  ///< For its place in a file.
  Footsteps footsteps{};

  static constexpr auto fields() {
    return record("FollowTask", field(1, "order", &FollowTask::order),
                  field(2, "settled_gap", &FollowTask::settled_gap),
                  field(3, "ticket", &FollowTask::ticket, as::plain.since(2)),
                  field(4, "footsteps", &FollowTask::footsteps, as::in_world.up_to(most_footsteps).since(2)));
  }
};

// Metres that the leader must gain before a follower that has stopped sets off again.
constexpr float slack = 0.5F;

float wanted_distance(TaskContext self, const Follow& order) {
  return order.distance < 0 ? 2 * self.body().radius : order.distance;
}

bool is_within(TaskContext self, Slot leader, double metres) {
  const base::Location there = location_of(self.crowd().bodies[leader]);
  return distance(self.body().position, there.ground) <= metres &&
         self.crowd().are_in_arms_reach(self.slot(), leader) && has_clear_line(self.crowd(), self.slot(), there);
}

/// Whom it keeps behind: its leader, or in a file, the one in front.
Slot one_in_front(TaskContext self, const FollowTask& task, Slot leader) {
  if (!task.order.trail) return leader;
  self.crowd().files.join(self.slot(), {leader, task.ticket});
  const Slot ahead = self.crowd().files.ahead_of(self.slot());
  self.objects().agent_ids[ahead].ever_targeted = true;
  note_pursuit(self.crowd(), self.slot(), ahead);
  return ahead;
}

void validate(TaskContext /*self*/, const Follow& order, base::Validator& valid) {
  if (order.teleport_beyond >= 0 && order.teleport_beyond <= order.distance)
    valid.fail(ErrorCode::InvalidArgument, "Follow::teleport_beyond is no more than its distance; make it larger");
}

Progress on_start(TaskContext self, FollowTask& task, Start start) {
  const std::optional<Slot> leader = find_leader(self, task.order.target);
  if (!leader) return failed(Failure::TargetGone);
  if (task.order.trail) {
    if (start == Start::Fresh) task.ticket = self.crowd().files.next_ticket();
    self.crowd().files.join(self.slot(), {*leader, task.ticket});
  }
  set_off_after(self, *leader, wanted_distance(self, task.order), task.order.run);
  return running;
}

void on_suspend(TaskContext self, FollowTask& task) {
  self.crowd().files.leave(self.slot());
  task.footsteps.clear();
}

void on_body_change(TaskContext self, FollowTask& task) {
  if (!task.footsteps.empty()) return;
  const Slot leader = self.trip().target.leader;
  keep_pace(self, task);
  if (leader != none)
    set_stop_within(self.crowd(), self.slot(), catching_distance(self, leader, wanted_distance(self, task.order)));
}

bool amend(TaskContext self, FollowTask& task, const Follow& order) {
  if (order.target != task.order.target || order.trail || task.order.trail || self.trip().target.leader == none)
    return false;
  const bool same_distance = wanted_distance(self, order) == wanted_distance(self, task.order);
  task.order = order;
  if (!order.match_pace) set_passes_through(self.crowd(), self.slot(), false);
  on_body_change(self, task);
  const crowd::Trip& trip = self.trip();
  if (same_distance || trip.state == WalkState::OnWay || trip.state == WalkState::Blocked) return true;
  task.settled_gap = 0;
  if (trip.state == WalkState::NoWay || !is_within(self, trip.target.leader, trip.target.stop_within))
    set_off_again(self, trip.target.leader, wanted_distance(self, order), order.run);
  return true;
}

Progress on_tick(TaskContext self, FollowTask& task) {
  std::optional<Slot> leader = find_leader(self, task.order.target);
  if (!leader) return failed(Failure::TargetGone);
  self.tick_soon();
  if (is_left_behind(self, *leader, task.order.teleport_beyond) && teleport_to_leader(self, *leader))
    task.footsteps.clear();
  leader = one_in_front(self, task, *leader);
  const crowd::Trip& trip = self.trip();
  const float wanted = wanted_distance(self, task.order);
  if (task.order.trail) {
    const bool was_on_trail = !task.footsteps.empty();
    // In a skip in time nobody takes steps.
    if (end_of_skip(self.objects()) == 0 && walk_in_footsteps(self, *leader, task.footsteps, wanted)) return running;
    task.footsteps.clear();
    if (was_on_trail || trip.target.leader != *leader || trip.target.stop_within == 0) {
      task.settled_gap = 0;
      set_off_again(self, *leader, wanted, task.order.run);
    }
  }
  set_stop_within(self.crowd(), self.slot(), catching_distance(self, *leader, wanted));
  const crowd::Body& ahead = self.crowd().bodies[*leader];
  if (trip.state == WalkState::Arrived) {
    const double gap = distance(self.body().position, ahead.position);
    // A pack closes up when its leader comes nearer.
    task.settled_gap = std::min(task.settled_gap, static_cast<float>(gap));
    // One that has to leave a heap round its leader settles wherever it finds room.
    if (self.crowd().parting.contains(self.slot()) && length(ahead.velocity) < crawl)
      task.settled_gap = static_cast<float>(gap);
    const float touching = self.body().radius + ahead.radius;
    if (gap > std::max({wanted, touching, task.settled_gap}) + slack ||
        (!ahead.in_traversal &&
         !(self.crowd().are_level(self.slot(), *leader) && is_level_with_goal(self.crowd(), self.slot()))))
      set_off_again(self, *leader, wanted, task.order.run);
  } else if (trip.state == WalkState::NoWay && is_within(self, *leader, trip.target.stop_within)) {
    end_trip(self.crowd(), self.slot(), WalkState::Arrived);
  } else {
    keep_after(self, *leader);
  }
  if (task.order.match_pace) match_pace(self, *leader, {wanted, slack / 2, true}, task.order.run);
  // It could never take up the trail of one who is as quick as itself.
  if (task.order.trail && length(steady_velocity(self.crowd(), *leader)) >= crawl)
    set_pace(self.crowd(), self.slot(), std::max(self.pace(true), self.pace(false)));
  return running;
}

Progress on_trip_end(TaskContext self, FollowTask& task, WalkState state) {
  const double gap = distance(self.body().position, goal_of(self.crowd(), self.slot()));
  task.settled_gap = gap > self.trip().target.stop_within ? static_cast<float>(gap) : 0;
  self.report_trip(state, task.order.target);
  return running;
}

Waiting waiting(TaskContext /*self*/, const FollowTask& task) { return {WaitReason::CloseEnough, task.order.target}; }

}  // namespace

// clang-format off
template <> constexpr Traits<FollowTask> traits<Follow>{
    .label = "follow", .colour = Colour{213, 94, 0}, .is_tied_to_place = false, .validate = validate,
    .is_sound = nullptr, .on_start = on_start, .on_tick = on_tick, .on_trip_end = on_trip_end, .on_way_opened = nullptr,
    .on_body_change = on_body_change, .on_suspend = on_suspend, .amend = amend, .waiting = waiting,
    .on_end = nullptr, .container = nullptr};
// clang-format on
template const TaskKind& kind_of<Follow>();

}  // namespace npc::behaviour
