// What stands behind a public World.
#pragma once

#include "base/call.hpp"
#include "base/heap.hpp"
#include "behaviour/runtime/scheduler.hpp"
#include "behaviour/runtime/task_stack.hpp"
#include "nav/search/path_search.hpp"
#include "world/dispatcher.hpp"
#include "world/seen_motion.hpp"

#include <npc/world.hpp>

#include <fmt/format.h>

#include <new>

namespace npc::world {

/// The index of an object, or a complaint.
template <class Id, class T>
std::uint32_t find_in(const objects::Pool<Id, T>& pool, Id id, base::Validator& valid) {
  const std::optional<std::uint32_t> index = pool.index_of(id);
  if (index) return *index;
  const std::string kind = schema::snake_case(Id::type_name);
  valid.fail(ErrorCode::UnknownId,
             fmt::format("the {}'s id {:#x} {}", kind.substr(0, kind.find('_')), id.value, pool.fault_of(id)));
  return nav::none;
}

/// What `read` gives for each object of a kind.
template <class Id, class T, class View>
std::vector<View> list(const World& world, const objects::Pool<Id, T>& pool, Result<View> (World::*read)(Id) const) {
  std::vector<View> all;
  pool.for_each([&](std::uint32_t index) { all.push_back((world.*read)(pool.id_of(index)).value()); });
  return all;
}

/// What a query puts into a vector.
template <class T, class Fill>
Result<std::vector<T>> collected(Fill fill) {
  std::vector<T> all;
  if (const Result<void> filled = fill(all); !filled) return filled.error();
  return all;
}

}  // namespace npc::world

namespace npc::detail {

/// How the game's frames have fallen on the steps.
struct FrameClock {
  float longest_frame = 0;
  double carried_steps = 0;      ///< The part of a step that the frames so far have left over.
  double blend = 1;              ///< Where `draw_position` lies between the last two steps.
  double frame_seconds = 0;      ///< The length of the latest frame, or 0 after a call that runs whole steps.
  double seconds_unstepped = 0;  ///< Of the frames since the latest that ran a step.
};

/// All that a restore replaces, but for the events that wait in the dispatcher.
struct Simulation {
  behaviour::AgentStore store;
  std::uint64_t seed = 0;
  FrameClock frames{};
  world::SeenMotion seen_motion{};
  /// Shared, since they may be large and seldom change between checkpoints.
  base::SortedMap<std::string, std::shared_ptr<const std::string>, std::less<>> attachments{};
};

/// A base class, so that the heap outlives the simulation.
struct HeapOwner {
  std::shared_ptr<base::Heap> heap;
};

struct WorldState : HeapOwner, Simulation {
  Map map;
  std::function<void(const Error&)> on_error{};
  Jobs jobs{};
  StepCounters counters{};
  world::Dispatcher dispatcher{};
  mutable nav::MeshQuery view_query{};                                  ///< Working memory for `view`.
  base::Vector<std::pair<double, crowd::Slot>> by_distance{};           ///< For `agents_near`.
  base::Vector<std::pair<crowd::Slot, crowd::Placement>> placements{};  ///< For `set_positions`.
  base::Vector<Point> route_points{};                                   ///< For `route`.
  bool running = false;                                                 ///< Inside `update` or its kin.
  bool reporting_error = false;
  bool in_rule = false;  ///< The game's own rule, sight test or drawing is running, and may only query.
  bool in_sight_test = false;
  bool in_sight_ray = false;
  std::uint64_t subscription_tag = 0;  ///< The world's first tag, in its place in an id. A restore may bring another.
  std::unique_ptr<nav::PathQuery> path_query{};  ///< Working memory for `World::find_path`.
  std::vector<std::uint64_t> mesh_names{};       ///< And for restoring a checkpoint.

  /// It lies in the world's heap too, which therefore has to outlast its destructor.
  static void* operator new(std::size_t bytes);
  static void operator delete(void* block);  ///< Only if a constructor throws.
  static void operator delete(WorldState* state, std::destroying_delete_t /*tag*/);

  /// Opens a call from the game.
  [[nodiscard]] base::Call enter() const { return base::Call(heap.get()); }

  /// A command that may as well have come before the frame's changes to the ground leaves them to be built together.
  enum class Ground : bool { Current, AsBuilt };

  /// For a command, which is refused in the middle of a step.
  [[nodiscard]] base::Validator validator(std::string_view call) const;
  /// The same for one that may read the mesh or the bodies' routes. Call `commit_ground` once it has been accepted.
  [[nodiscard]] base::Validator validator_on_ground(std::string_view call, Ground ground = Ground::Current) {
    if (!store.built.is_current()) prepare_ground(ground);
    return validator(call);
  }
  /// Builds the obstacles and tiles that have changed into the crowd's mesh, and tells the agents.
  void commit_ground() {
    if (!store.built.is_current() || store.news.a_way_may_have_opened) announce_ground();
  }
  void prepare_ground(Ground ground);
  void announce_ground();
  /// For a query that needs those changes.
  void show_ground();
  /// For a call that is refused in any callback. `only` is such as "time can only be advanced".
  [[nodiscard]] base::Validator validator_outside_callbacks(std::string_view call, std::string_view only) const;
  /// The same for one that only a realm may make on its worlds.
  [[nodiscard]] base::Validator validator_for_whole(std::string_view call, std::string_view only) const;

  /// Passes a failed command's error to `on_error`, and returns it.
  Error refuse(const Error& error);
  /// The agent's slot, or a complaint.
  std::optional<crowd::Slot> find(AgentId id, base::Validator& valid, std::string_view name = "the agent's id");
  [[nodiscard]] Agent view(crowd::Slot slot) const;

  /// Runs `act` unless the id is bad or `check` complains.
  template <class Check, class Act>
  Result<void> command(std::string_view call, AgentId id, Check check, Act act, Ground ground = Ground::Current) {
    const base::Call entered = enter();
    base::Validator valid = validator_on_ground(call, ground);
    const std::optional<crowd::Slot> slot = find(id, valid);
    if (!slot || valid.failed()) return refuse(valid.error());
    const behaviour::Actor actor{store, *slot};
    check(actor, valid);
    if (valid.failed()) return refuse(valid.error());
    if (ground == Ground::Current) commit_ground();
    act(actor);
    return {};
  }
  template <class Act>
  Result<void> command(std::string_view call, AgentId id, Act act, Ground ground = Ground::Current) {
    return command(
        call, id, [](behaviour::Actor, base::Validator&) {}, act, ground);
  }

  /// The same for an object. `act` is given its index, and may complain before it changes anything.
  template <class Id, class T, class Act>
  Result<void> command(std::string_view call, const objects::Pool<Id, T>& pool, Id id, Act act) {
    const base::Call entered = enter();
    base::Validator valid = validator_on_ground(call);
    const std::uint32_t index = world::find_in(pool, id, valid);
    if (!valid.failed()) act(index, valid);
    if (valid.failed()) return refuse(valid.error());
    commit_ground();
    return {};
  }

  template <class Read>
  auto query(std::string_view call, AgentId id, Read read) -> Result<decltype(read(crowd::Slot{}))> {
    const base::Call entered = enter();
    base::Validator valid(call);
    const std::optional<crowd::Slot> slot = find(id, valid);
    if (!slot) return valid.error();
    return read(*slot);
  }

  /// The same for an object, of which `read` is given the index.
  template <class Id, class T, class Read>
  auto query(std::string_view call, const objects::Pool<Id, T>& pool, Id id, Read read) const
      -> Result<decltype(read(0U))> {
    const base::Call entered = enter();
    base::Validator valid(call);
    const std::uint32_t index = world::find_in(pool, id, valid);
    if (valid.failed()) return valid.error();
    return read(index);
  }
  template <class Id, class T>
  [[nodiscard]] Result<decltype(T::definition)> definition_in(const objects::Pool<Id, T>& pool, Id id) const {
    return query("World::definition", pool, id, [&](std::uint32_t index) { return pool[index].definition; });
  }
};

struct WorldAccess {
  static const WorldState& state(const World& world) { return *world.state_; }
  static WorldState& edit(const World& world) { return *world.state_; }
  static World make(std::unique_ptr<WorldState> state) { return World(std::move(state)); }
  static void show_ground(const World& world) { world.state_->show_ground(); }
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

/// For a definition that has been checked. Given a heap, it uses that instead of one of its own.
std::unique_ptr<detail::WorldState> make_state(const WorldDef& def, std::shared_ptr<base::Heap> heap = {});
void validate_world(const WorldDef& def, base::Validator& valid);
/// Keeps the worlds that are made next from drawing a tag that a restore has brought.
void claim_tag(std::uint16_t tag);

}  // namespace npc::world
