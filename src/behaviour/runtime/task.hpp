// A task is an order together with how far it has got. Only the order's own file knows what that takes, so the runtime
// holds it behind an interface. traits.hpp says what each hook is for.
#pragma once

#include "behaviour/runtime/task_context.hpp"
#include "schema/base_types.hpp"
#include "schema/encoding.hpp"

#include <npc/debug_draw.hpp>
#include <npc/waiting.hpp>
#include <npc/why.hpp>

#include <new>

namespace npc::behaviour {

/// What all tasks of one order have in common.
struct TaskKind {
  std::uint8_t number = 0;  ///< As stored. For an order, it is its `Behaviour`.
  std::string_view label;
  Colour colour;
  bool is_tied_to_place = false;
  bool is_container = false;
  void (*validate)(TaskContext, const Order&, base::Validator&) = nullptr;
  /// With a null order, the task has its defaults.
  void (*construct)(void* storage, const Order*) = nullptr;
};

/// Each order's file defines its own, so an order that has no file does not link. Other files go by `Behaviour`.
template <class O>
const TaskKind& kind_of();
const TaskKind& kind_of(Behaviour behaviour);
/// The runtime's own. A pause stands between a container's children; see named_targets.hpp and journeys.hpp.
const TaskKind& pause_kind();
const TaskKind& name_lookup_kind();
const TaskKind& journey_kind();

// NOLINTNEXTLINE(cppcoreguidelines-special-member-functions): it has no data.
class TaskInterface {
 public:
  virtual ~TaskInterface() = default;

  [[nodiscard]] virtual const TaskKind& kind() const = 0;
  [[nodiscard]] virtual void* state() = 0;
  [[nodiscard]] virtual const void* state() const = 0;
  [[nodiscard]] virtual Order order() const = 0;
  [[nodiscard]] virtual bool carries_out(const Order& order) const = 0;
  /// Nothing for an order that has none.
  [[nodiscard]] virtual Target target() const = 0;
  /// For a container that makes up its children: the map whose places they mean, which is its member `frame`. Else
  /// null.
  [[nodiscard]] virtual const std::string* frame() const = 0;
  /// For a task that remembers steps, and so has a member of this name. See `shifted`.
  virtual void shift_steps(std::int64_t by) = 0;

  virtual Progress on_start(TaskContext self, Start start) = 0;
  virtual Progress on_tick(TaskContext self) = 0;
  virtual Progress on_trip_end(TaskContext self, WalkState state) = 0;
  virtual Progress on_way_opened(TaskContext self, Opening opening) = 0;
  virtual void on_body_change(TaskContext self) = 0;
  virtual void on_suspend(TaskContext self) = 0;
  virtual void on_end(TaskContext self, bool has_succeeded) = 0;
  virtual bool review(TaskContext self, std::optional<Step> set_aside_for) = 0;
  virtual void explain(TaskContext self, Reason& reason) const = 0;
  virtual bool amend(TaskContext self, const Order& order) = 0;
  virtual Next next_child(TaskContext self, std::optional<Outcome> last) = 0;
  [[nodiscard]] virtual Waiting waiting(TaskContext self) const = 0;
  [[nodiscard]] virtual bool is_sound(TaskContext self) const = 0;

  virtual void encode(schema::Encoder& out) const = 0;
  virtual void decode(schema::Decoder& in) = 0;
  virtual void check(schema::FieldChecker& checker, const schema::FieldPath& path) const = 0;
  virtual void copy_into(void* storage) const = 0;
  virtual void move_into(void* storage) noexcept = 0;
  /// From one of the same kind, which reuses its memory.
  virtual void assign(const TaskInterface& other) = 0;
};

/// A value that holds any task. One that was moved from may only be assigned to or destroyed.
class Task {
 public:
  /// Every agent pays for this many bytes of state. It is what `GoTo` needs, and a larger state goes on the heap.
  static constexpr std::size_t inline_bytes = sizeof(GoTo);

  Task() : Task(kind_of(Behaviour::Idle)) {}
  explicit Task(const TaskKind& kind, const Order* order = nullptr) { kind.construct(storage_.data(), order); }
  Task(const Task& other) { other->copy_into(storage_.data()); }
  Task(Task&& other) noexcept { other->move_into(storage_.data()); }
  Task& operator=(const Task& other);
  Task& operator=(Task&& other) noexcept;
  ~Task() { std::destroy_at(operator->()); }

  TaskInterface* operator->() { return std::launder(reinterpret_cast<TaskInterface*>(storage_.data())); }
  const TaskInterface* operator->() const {
    return std::launder(reinterpret_cast<const TaskInterface*>(storage_.data()));
  }

  [[nodiscard]] bool is(const TaskKind& kind) const { return &(*this)->kind() == &kind; }
  [[nodiscard]] Behaviour behaviour() const;
  /// Null unless it is a task of the order that has this state.
  template <class State>
  [[nodiscard]] State* get_if() {
    return is(kind_of<decltype(State::order)>()) ? static_cast<State*>((*this)->state()) : nullptr;
  }

  template <class State>
  [[nodiscard]] const State* get_if() const {
    return is(kind_of<decltype(State::order)>()) ? static_cast<const State*>((*this)->state()) : nullptr;
  }

  void encode(schema::Encoder& out) const;
  void decode(schema::Decoder& in);
  void check(schema::FieldChecker& checker, const schema::FieldPath& path) const { (*this)->check(checker, path); }

 private:
  alignas(std::uint64_t) std::array<std::byte, sizeof(std::uint64_t) + inline_bytes> storage_;
};

}  // namespace npc::behaviour
