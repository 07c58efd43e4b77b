#include "behaviour/runtime/agent_store.hpp"

namespace npc::behaviour {
namespace {

bool is_beyond_budget(TaskContext self) { return actor_of(self).store.is_skipping || end_of_skip(self.objects()) != 0; }

}  // namespace

base::Random& TaskContext::random() const { return actor_of(*this).mind().random; }

Step TaskContext::next_tick() const { return actor_of(*this).store.next_ticks[slot_]; }

void TaskContext::tick_at(Step step) const { actor_of(*this).store.set_next_tick(slot_, step); }

Step TaskContext::next_attack() const { return actor_of(*this).agenda().next_attack; }

void TaskContext::set_next_attack(Step step) const {
  if (step > next_attack()) actor_of(*this).mind().agenda.edit().next_attack = step;
}

bool TaskContext::is_chasing(Slot other) const {
  return actor_of(*this).store.minds[other].task.is(kind_of(Behaviour::Chase));
}

void TaskContext::report_trip(WalkState state, const Target& target, int waypoint) const {
  const auto left = static_cast<float>(distance(body().position, goal_of(crowd(), slot_)));
  if (state == WalkState::Arrived) raise(Arrived{.target = target, .distance = left, .waypoint = waypoint});
  if (state == WalkState::NoWay) raise(NoWay{.target = target, .distance = left, .waypoint = waypoint});
  if (state == WalkState::Blocked) raise(Blocked{.target = target, .distance = left, .waypoint = waypoint});
}

crowd::Enquiry patient_enquiry(TaskContext self) {
  using IfLong = crowd::Enquiry::IfLong;
  return {is_beyond_budget(self) ? IfLong::SearchOn : IfLong::AskAgainLater};
}

bool may_search(TaskContext self, Step waits_since) {
  return is_beyond_budget(self) || may_search_on_the_side(self.crowd(), waits_since);
}

float seconds_until(const crowd::Crowd& crowd, Step step) {
  if (step == never || step < crowd.now) return -1;
  return static_cast<float>(static_cast<double>(step - crowd.now) * crowd.step_seconds);
}

}  // namespace npc::behaviour
