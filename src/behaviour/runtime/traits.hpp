// What an order's file provides: a struct for its state, whose first member is the order, and its traits.
//
//     template <>
//     constexpr Traits<WaitTask> traits<Wait>{.label = "wait", ...};
//     template const TaskKind& kind_of<Wait>();
#pragma once

#include "behaviour/runtime/task.hpp"

namespace npc::behaviour {

namespace as = schema::as;
using schema::field;
using schema::record;

/// It has no default, so traits that leave a member out do not compile.
template <class T>
struct Required {
  T value;
  constexpr Required(T given) : value(given) {}
};

/// A function, or `nullptr` to say that the order has nothing to do there.
template <class Result, class... Argument>
struct Hook {
  Result (*function)(TaskContext, Argument...) = nullptr;
  bool is_given = false;

  constexpr Hook(Result (*given)(TaskContext, Argument...)) : function(given), is_given(true) {}
  constexpr Hook(std::nullptr_t /*nothing*/) {}
  Result operator()(TaskContext self, Argument... arguments) const {
    return is_given ? function(self, arguments...) : Result();
  }
};

/// What makes an order a container, which works by giving other orders.
template <class State>
struct ContainerHooks {
  /// It is told how its last child ended; or nothing, at the start and when `review` has had the child dropped.
  Hook<Next, State&, std::optional<Outcome>> next_child;
  /// Called when what it watches may have changed, and on resuming, with the steps for which it was set aside. Returns
  /// whether to drop its child. If not, it has to say again what it watches.
  Hook<bool, State&, std::optional<Step>> review;
  /// For `World::why`. It changes nothing.
  Hook<void, const State&, Reason&> explain;

  constexpr ContainerHooks(std::nullptr_t /*leaf*/) : next_child(nullptr), review(nullptr), explain(nullptr) {}
  constexpr ContainerHooks(decltype(next_child) next, decltype(review) reviewer, decltype(explain) explainer)
      : next_child(next), review(reviewer), explain(explainer) {}
};

template <class State>
struct Traits {
  using TaskState = State;
  using Given = decltype(State::order);

  Required<const char*> label;  ///< For debug drawing, as is the colour.
  Required<Colour> colour;
  Required<bool> is_tied_to_place;  ///< It means nothing in another world, whatever its targets.
  /// Complains of what the order's table cannot say.
  Hook<void, const Given&, base::Validator&> validate;
  /// Whether a state that was read from a snapshot is safe to go on with.
  Hook<bool, const State&> is_sound;
  /// Sets the body going, at the start and after each interruption.
  Hook<Progress, State&, Start> on_start;
  Hook<Progress, State&> on_tick;
  Hook<Progress, State&, WalkState> on_trip_end;
  /// Only for an order that has given a trip up. The crowd retries those that are still live.
  Hook<Progress, State&, Opening> on_way_opened;
  /// The game has changed the agent's speeds, size or place.
  Hook<void, State&> on_body_change;
  /// Lets go of what only a current order may hold. It is called before the task ends, too, and may be called twice.
  Hook<void, State&> on_suspend;
  /// Takes a new order of the same kind in its stride, and returns whether it could.
  Hook<bool, State&, const Given&> amend;
  /// Why the agent stands. With no hook, it is a pause until the next tick.
  Hook<Waiting, const State&> waiting;
  /// Lets go of what it keeps through an interruption. It is called however the task ends, even one that is set aside,
  /// and is told whether that was its own success. It may be called twice.
  Hook<void, State&, bool> on_end;
  /// A container gets no `waiting`, and of the `on_` hooks only `on_end`.
  ContainerHooks<State> container;
};

template <class O>
constexpr std::nullptr_t traits = nullptr;

/// The state of an order that needs none.
template <class O>
struct PlainTask {
  O order;

  static constexpr auto fields() { return record("PlainTask", field(1, "order", &PlainTask::order)); }
};

/// An `on_body_change` for an order that walks or runs.
template <class State>
void keep_pace(TaskContext self, State& task) {
  set_pace(self.crowd(), self.slot(), self.pace(task.order.run));
}

/// An `on_tick` for an order that only waits.
template <class State>
Progress ends_well(TaskContext /*self*/, State& /*task*/) {
  return succeeded;
}

/// For its `on_start`. With negative seconds it waits for good. On resuming, the time that was left has been set
/// already.
inline Progress stand_for(TaskContext self, Start start, double seconds) {
  if (start == Start::Fresh && seconds >= 0) {
    if (self.crowd().steps_in(seconds) == 0) return succeeded;
    self.tick_at(self.crowd().now + self.crowd().steps_in(seconds));
  }
  self.stand();
  return running;
}

inline Waiting until_next_tick(TaskContext self, WaitReason reason = WaitReason::Pause) {
  return {reason, {}, seconds_until(self.crowd(), self.next_tick())};
}

/// Mostly from Okabe and Ito's palette, whose colours stay apart for colour-blind readers. A family of orders shares
/// one.
namespace colours {
inline constexpr Colour standing{136, 136, 136};
inline constexpr Colour trip{230, 159, 0};
inline constexpr Colour errand{150, 110, 50};
inline constexpr Colour speech{86, 180, 233};
inline constexpr Colour other{120, 100, 200};
}  // namespace colours

template <class State>
constexpr Traits<State> container_traits(const char* label, decltype(Traits<State>::validate) validate,
                                         decltype(Traits<State>::is_sound) is_sound, ContainerHooks<State> hooks,
                                         decltype(Traits<State>::amend) amend = nullptr,
                                         decltype(Traits<State>::on_end) on_end = nullptr) {
  return {label,   colours::other, false,   validate, is_sound, nullptr, nullptr, nullptr,
          nullptr, nullptr,        nullptr, amend,    nullptr,  on_end,  hooks};
}

}  // namespace npc::behaviour
