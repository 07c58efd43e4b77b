// What an order's hooks are given, and what they give back.
#pragma once

#include "objects/object_store.hpp"

namespace npc::behaviour {

using base::Vec;
using crowd::Slot;
using crowd::Step;
using nav::none;
using objects::never;

/// How a task stands after a hook.
struct Progress {
  std::optional<Outcome> outcome{};  ///< Nothing while it runs.
  std::optional<Failure> reason{};   ///< If given, `OrderFailed` is raised with it.
  bool has_no_way = false;           ///< It runs on and waits for a way to open, except in a routine or a reaction.
  bool has_got_there = false;        ///< It is a journey, and gives way to what it was made for.
  bool goes_round = false;           ///< It waits inside a journey to another part of its map.
};

inline constexpr Progress running{};
inline constexpr Progress succeeded{Outcome::Succeeded};
constexpr Progress failed(Failure reason) { return {Outcome::Failed, reason}; }
/// For an order that ends when it arrives.
constexpr Progress after_trip(WalkState state) {
  return state == WalkState::Arrived ? succeeded : Progress{.has_no_way = state == WalkState::NoWay};
}

/// What an order that gives other orders does next: it starts a child, or it ends, or else it stands.
struct Next {
  const Order* child = nullptr;
  Progress progress{};
  Step stand_until = never;
};

enum class Start : bool { Fresh, Resumed };
/// Whether a way that was shut to the agent has opened, or the ground has only changed in a way that could open one.
enum class Opening : bool { Likely, Possible };

/// A task's view of the world: its own agent, and the layers below. It has no way to other agents' orders.
class TaskContext {
 public:
  TaskContext(objects::ObjectStore& store, Slot slot) : store_(&store), slot_(slot) {}

  [[nodiscard]] Slot slot() const { return slot_; }
  [[nodiscard]] AgentId id() const { return store_->agent_ids.id_of(slot_); }
  [[nodiscard]] objects::ObjectStore& objects() const { return *store_; }
  [[nodiscard]] crowd::Crowd& crowd() const { return store_->crowd; }
  [[nodiscard]] const crowd::Body& body() const { return crowd().bodies[slot_]; }
  [[nodiscard]] const crowd::Trip& trip() const { return crowd().trips[slot_]; }
  [[nodiscard]] base::Random& random() const;
  [[nodiscard]] base::Location location_of(const Point& point) const { return base::location_of(point, store_->up); }
  [[nodiscard]] float pace(bool run) const {
    if (!store_->waiting_leaders.empty() && store_->waiting_leaders.contains(slot_)) return 0;
    return run ? crowd().params[slot_].run_speed : crowd().params[slot_].walk_speed;
  }

  void stand() const { crowd::stand(crowd(), slot_, WalkState::Stopped); }
  template <class E>
  void raise(E event) const {
    store_->raise(slot_, std::move(event));
  }
  /// Raises `Arrived`, `NoWay` or `Blocked` for the agent's trip.
  void report_trip(WalkState state, const Target& target, int waypoint = -1) const;

  /// The step from which the agent may attack again. A task that attacks hands it on in `on_suspend`.
  [[nodiscard]] Step next_attack() const;
  void set_next_attack(Step step) const;
  /// Whether another agent is in a chase just now, as anybody near it could see.
  [[nodiscard]] bool is_chasing(Slot other) const;

  /// For a container: has its `review` called by then.
  void watch(objects::Outlook outlook) const { store_->wakeups.add(slot_, outlook); }

  // `on_tick` is called once for each of these, and not otherwise.

  [[nodiscard]] Step next_tick() const;
  void tick_at(Step step) const;
  /// This long after the current step, and one step at least.
  void tick_after(double seconds) const { tick_at(crowd().now + 1 + crowd().steps_in(seconds)); }
  /// In the next step, or at once if the order's target is removed before that.
  void tick_soon() const { tick_at(0); }

 private:
  objects::ObjectStore* store_;
  Slot slot_;
};

/// `may_search_on_the_side`, but orders that are being skipped through have no budget to keep to.
bool may_search(TaskContext self, Step waits_since);
/// For a task that can wait for its answers, and asks again at least once a second until it has them.
crowd::Enquiry patient_enquiry(TaskContext self);
/// A step of one world as it would be in another, whose count is so far ahead. 0 and `never` stay as they are.
constexpr Step shifted(Step step, std::int64_t by) {
  constexpr Step latest = Step{1} << 61U;
  if (step == 0 || step > latest) return step;
  return static_cast<Step>(std::max<std::int64_t>(static_cast<std::int64_t>(step) + by, 0));
}
/// -1 for `never`.
float seconds_until(const crowd::Crowd& crowd, Step step);

}  // namespace npc::behaviour
