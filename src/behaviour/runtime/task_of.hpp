// Makes a task out of an order's traits. Each order's file includes this.
#pragma once

#include "behaviour/runtime/traits.hpp"

namespace npc::behaviour {

template <const auto& Its, std::uint8_t Number>
class TaskOf final : public TaskInterface {
  using State = typename std::remove_cvref_t<decltype(Its)>::TaskState;
  using Given = decltype(State::order);
  // A container's state never moves, so that it can start a child out of its own order.
  static constexpr bool is_container = Its.container.next_child.is_given;
  static constexpr bool is_inline = sizeof(State) <= Task::inline_bytes && !is_container;

  static const Given* given_in(const Order& order) {
    if constexpr (std::same_as<Given, Order>) {
      return &order;
    } else {
      return std::get_if<Given>(&order);
    }
  }
  static void validate(TaskContext self, const Order& order, base::Validator& valid) {
    Its.validate(self, *given_in(order), valid);
  }
  static void construct(void* storage, const Order* order) {
    static_assert(sizeof(TaskOf) <= sizeof(Task));
    TaskOf& task = *new (storage) TaskOf;
    State& state = task.get();
    if (order != nullptr) state.order = *given_in(*order);
  }

 public:
  static constexpr TaskKind its_kind{Number,       Its.label.value, Its.colour.value, Its.is_tied_to_place.value,
                                     is_container, validate,        construct};

  [[nodiscard]] const TaskKind& kind() const override { return its_kind; }
  void* state() override { return &get(); }
  [[nodiscard]] const void* state() const override { return &get(); }
  [[nodiscard]] Order order() const override { return get().order; }
  [[nodiscard]] bool carries_out(const Order& order) const override {
    return given_in(order) != nullptr && *given_in(order) == get().order;
  }
  [[nodiscard]] Target target() const override {
    Target found;
    if constexpr (requires { get().order.target; }) found = get().order.target;
    if constexpr (requires { get().target; }) found = get().target;
    return found;
  }
  [[nodiscard]] const std::string* frame() const override {
    const std::string* found = nullptr;
    if constexpr (requires { get().frame; }) found = &get().frame;
    return found;
  }
  void shift_steps([[maybe_unused]] std::int64_t by) override {
    if constexpr (requires { get().shift_steps(by); }) get().shift_steps(by);
  }

  Progress on_start(TaskContext self, Start start) override { return Its.on_start(self, get(), start); }
  Progress on_tick(TaskContext self) override { return Its.on_tick(self, get()); }
  Progress on_trip_end(TaskContext self, WalkState state) override { return Its.on_trip_end(self, get(), state); }
  Progress on_way_opened(TaskContext self, Opening opening) override { return Its.on_way_opened(self, get(), opening); }
  void on_body_change(TaskContext self) override { Its.on_body_change(self, get()); }
  void on_suspend(TaskContext self) override { Its.on_suspend(self, get()); }
  void on_end(TaskContext self, bool has_succeeded) override { Its.on_end(self, get(), has_succeeded); }
  bool review(TaskContext self, std::optional<Step> set_aside_for) override {
    return Its.container.review(self, get(), set_aside_for);
  }
  void explain(TaskContext self, Reason& reason) const override { Its.container.explain(self, get(), reason); }
  bool amend(TaskContext self, const Order& order) override {
    return given_in(order) != nullptr && Its.amend(self, get(), *given_in(order));
  }
  Next next_child(TaskContext self, std::optional<Outcome> last) override {
    return Its.container.next_child(self, get(), last);
  }
  [[nodiscard]] Waiting waiting(TaskContext self) const override {
    return Its.waiting.is_given ? Its.waiting(self, get()) : until_next_tick(self);
  }
  [[nodiscard]] bool is_sound(TaskContext self) const override {
    return !Its.is_sound.is_given || Its.is_sound(self, get());
  }

  void encode(schema::Encoder& out) const override { out.value(get()); }
  void decode(schema::Decoder& in) override { in.value(get()); }
  void check(schema::FieldChecker& checker, const schema::FieldPath& path) const override {
    checker.check(get(), as::plain, path);
  }
  void copy_into(void* storage) const override { new (storage) TaskOf(*this); }
  void move_into(void* storage) noexcept override { new (storage) TaskOf(std::move(*this)); }
  void assign(const TaskInterface& other) override { get() = static_cast<const TaskOf&>(other).get(); }

 private:
  State& get() {
    if constexpr (is_inline) {
      return state_;
    } else {
      return state_.edit();
    }
  }
  [[nodiscard]] const State& get() const {
    if constexpr (is_inline) {
      return state_;
    } else {
      return *state_;
    }
  }

  std::conditional_t<is_inline, State, base::Rare<State>> state_{};
};

template <class O>
const TaskKind& kind_of() {
  return TaskOf<traits<O>, schema::table<O>.number>::its_kind;
}

}  // namespace npc::behaviour
