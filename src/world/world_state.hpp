// What stands behind a public World.
#pragma once

#include "base/call.hpp"
#include "base/heap.hpp"
#include "nav/path_query.hpp"
#include "rules/orders.hpp"
#include "world/dispatcher.hpp"
#include "world/seen_motion.hpp"

#include <npc/world.hpp>

#include <fmt/format.h>

namespace npc::detail {

struct WorldState {
  std::shared_ptr<base::Heap> heap;  ///< First, so that it outlives the rest. The spare shares it.
  Map map;
  rules::Cast cast;
  std::uint64_t seed = 0;
  float longest_frame = 0;
  std::function<void(const Error&)> on_error{};
  Jobs jobs{};
  StepCounters counters{};
  world::Dispatcher dispatcher{};
  double carried_steps = 0;      ///< The part of a step that the frames so far have left over.
  double blend = 1;              ///< Where `draw_position` lies between the last two steps.
  double frame_seconds = 0;      ///< The length of the latest frame, or 0 after a call that runs whole steps.
  double seconds_unstepped = 0;  ///< Of the frames since the latest that ran a step.
  world::SeenMotion seen_motion{};
  mutable nav::Fitter view_fitter{};  ///< Working memory for `view`.
  bool running = false;               ///< Inside `update` or its kin.
  bool reporting_error = false;
  bool in_rule = false;  ///< The game's own rule or sight test is running, in the middle of a step.
  bool in_sight_test = false;
  base::Vector<Event> events_for_rules{};  ///< Those of the step before, if there are custom rules.
  std::uint64_t subscription_tag = 0;  ///< The world's first tag, in its place in an id. A restore may bring another.
  std::unique_ptr<nav::PathQuery> path_query{};  ///< Working memory for `World::find_path`.
  std::unique_ptr<WorldState> spare{};           ///< What the next snapshot is read into.

  /// Opens a call from the game.
  [[nodiscard]] base::Call enter() {
    unpark_all();
    return enter_lightly();
  }
  /// The same, for a call that reads and changes only the agents that it has had from `find` or as an order's targets.
  [[nodiscard]] base::Call enter_lightly() const { return base::Call(heap.get()); }
  void unpark_all();
  [[nodiscard]] bool is_calling_back() const { return running || reporting_error || in_rule; }

  /// For a command, which is refused in the middle of a step.
  [[nodiscard]] base::Validator validator(std::string_view call) const;

  /// Passes a failed command's error to `on_error`, and returns it.
  Error refuse(const Error& error);
  /// The agent's slot, or a complaint.
  std::optional<crowd::Slot> find(AgentId id, base::Validator& valid, std::string_view name = "the agent's id");
  [[nodiscard]] Agent view(crowd::Slot slot) const;

  /// Runs `act` unless the id is bad or `check` complains.
  template <class Check, class Act>
  Result<void> command(std::string_view call, AgentId id, Check check, Act act) {
    const base::Call entered = enter_lightly();
    base::Validator valid = validator(call);
    const std::optional<crowd::Slot> slot = find(id, valid);
    if (!slot || valid.failed()) return refuse(valid.error());
    const rules::Actor actor{cast, *slot};
    check(actor, valid);
    if (valid.failed()) return refuse(valid.error());
    act(actor);
    return {};
  }
  template <class Act>
  Result<void> command(std::string_view call, AgentId id, Act act) {
    return command(
        call, id, [](rules::Actor, base::Validator&) {}, act);
  }

  template <class Read>
  auto query(std::string_view call, AgentId id, Read read) -> Result<decltype(read(crowd::Slot{}))> {
    const base::Call entered = enter_lightly();
    base::Validator valid(call);
    const std::optional<crowd::Slot> slot = find(id, valid);
    if (!slot) return valid.error();
    return read(*slot);
  }
};

struct WorldAccess {
  static const WorldState& state(const World& world) { return *world.state_; }
};

/// Sets a flag for as long as it lives, also when a callback throws.
class RaisedFlag {
 public:
  explicit RaisedFlag(bool& flag) : flag_(flag), before_(std::exchange(flag, true)) {}
  ~RaisedFlag() { flag_ = before_; }
  RaisedFlag(const RaisedFlag&) = delete;
  RaisedFlag(RaisedFlag&&) = delete;
  RaisedFlag& operator=(const RaisedFlag&) = delete;
  RaisedFlag& operator=(RaisedFlag&&) = delete;

 private:
  bool& flag_;
  bool before_;
};

}  // namespace npc::detail

namespace npc::world {

/// The index of a thing, or a complaint.
template <class Id, class T>
std::uint32_t find_in(const objects::Pool<Id, T>& pool, Id id, std::string_view name, base::Validator& valid) {
  const std::optional<std::uint32_t> index = pool.index_of(id);
  if (!index) valid.fail(ErrorCode::UnknownId, fmt::format("the {}'s id {:#x} {}", name, id.value, pool.fault_of(id)));
  return index.value_or(nav::none);
}

/// For a definition that has been checked. Given a heap, it uses that instead of one of its own.
std::unique_ptr<detail::WorldState> make_state(const WorldDef& def, std::shared_ptr<base::Heap> heap = {});
/// Keeps the worlds that are made next from drawing a tag that a snapshot has brought.
void claim_tag(std::uint16_t tag);

}  // namespace npc::world
