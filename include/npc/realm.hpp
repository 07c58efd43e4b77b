// A Realm: several worlds as one, with portals between them.
#pragma once

#include <npc/export.hpp>
#include <npc/portals.hpp>
#include <npc/world.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace npc {

namespace detail {
struct RealmState;
struct RealmCheckpointData;
}  // namespace detail

/// These hold for all its maps, in place of those in each `WorldDef`.
struct RealmDef {
  int steps_per_second = 60;
  float longest_frame = 1;
  std::function<void(const Error&)> on_error{};
  std::pmr::memory_resource* memory = nullptr;
};

struct RealmEvent {
  std::string map{};
  Event event{};

  bool operator==(const RealmEvent&) const = default;
};

/// A party that has gone through a portal that leads out. It is on no map, and the realm keeps it until told.
struct Departure {
  std::uint64_t ticket = 0;
  std::string to{};  ///< As in the portal.
  std::vector<AgentId> party{};
  std::vector<std::uint8_t> bytes{};  ///< For `Realm::receive` on the other side.
};

/// As `Checkpoint`, for a realm.
class NPC_API RealmCheckpoint {
 public:
  RealmCheckpoint();
  ~RealmCheckpoint();
  RealmCheckpoint(RealmCheckpoint&& other) noexcept;
  RealmCheckpoint& operator=(RealmCheckpoint&& other) noexcept;
  RealmCheckpoint(const RealmCheckpoint&) = delete;
  RealmCheckpoint& operator=(const RealmCheckpoint&) = delete;

 private:
  friend class Realm;
  std::unique_ptr<detail::RealmCheckpointData> data_;
};

/// Its worlds take every command and query, but only the realm advances and restores them. They share their facts,
/// clock, relations and custom behaviours. An agent keeps its id from map to map.
///
/// Use a realm and its worlds from one thread at a time. A failed command changes nothing.
class NPC_API Realm {
 public:
  Realm();
  [[nodiscard]] static Result<Realm> create(const RealmDef& def);
  ~Realm();
  Realm(Realm&& other) noexcept;
  Realm& operator=(Realm&& other) noexcept;
  Realm(const Realm&) = delete;
  Realm& operator=(const Realm&) = delete;

  // Time, as in `World`. None of these may be called from a callback.

  Result<Frame> update(double seconds);
  Result<void> step();
  Result<void> run_for(double seconds);
  /// Lets simulated seconds pass without stepping through them. See docs/realms.md for what that leaves out.
  Result<void> skip(double seconds);
  /// The same for hours of the clock.
  Result<void> skip_hours(double hours);
  [[nodiscard]] std::uint64_t step_count() const;
  [[nodiscard]] int steps_per_second() const;
  [[nodiscard]] double time() const;

  // Maps. They are not added or removed from a callback.

  /// The world is the realm's, and stays at its address until the map is removed. The name has no slash.
  Result<World*> add_map(std::string_view name, const WorldDef& def = {});
  /// Its portals and its own agents go with it. It is refused while a visitor from another map is there.
  Result<void> remove_map(std::string_view name);
  /// In alphabetical order.
  [[nodiscard]] std::vector<std::string> maps() const;
  /// Null if there is no such map.
  [[nodiscard]] World* world(std::string_view map);
  [[nodiscard]] const World* world(std::string_view map) const;
  /// From now on only these maps, and any that the player is on, run in full detail. At first all do.
  Result<void> watch_only(const std::vector<std::string>& maps);
  Result<void> watch_all();

  Result<PortalId> add_portal(const PortalDef& def);
  Result<void> remove(PortalId id);
  [[nodiscard]] std::vector<Portal> portals() const;

  // Characters.

  /// The one agent of that name, on any map.
  [[nodiscard]] Result<AgentId> find(std::string_view name) const;
  /// Empty if it is on none.
  [[nodiscard]] std::string map_of(AgentId id) const;
  /// Null if it is on none.
  [[nodiscard]] World* world_of(AgentId id);
  [[nodiscard]] const World* world_of(AgentId id) const;
  /// As `World::order`, wherever the agent is. The order's points and areas are those of `map`, or by default of the
  /// map that it is on.
  Result<void> order(AgentId id, const Order& order, std::string_view map = {});
  Result<void> set_reactions(AgentId id, const std::vector<Reaction>& reactions, std::string_view map = {});
  /// Puts it at "map/name" at once, clear of the others. Like `World::teleport`, that changes no order.
  Result<void> move(AgentId id, std::string_view place);
  /// As those of `World`, for the actors on all maps, who may go from one to another.
  Result<void> end_interruption(std::string_view name);
  Result<void> finish_interruption(std::string_view name);
  /// Metres that it would walk to "map/name", or to a point of a map, priced by their terrain. Infinity if it has no
  /// way.
  [[nodiscard]] Result<float> walking_distance(AgentId id, std::string_view place) const;
  [[nodiscard]] Result<float> walking_distance(AgentId id, std::string_view map, Point point) const;

  // What all maps share. The same calls on any of its worlds do the same.

  Result<void> set_fact(std::string_view name, const Value& value);
  Result<void> define_fact(const Fact& fact);
  [[nodiscard]] Result<Value> fact(std::string_view name) const;
  [[nodiscard]] Clock clock() const;
  Result<void> set_clock(const Clock& clock);
  Result<void> set_relation(std::string_view faction, std::string_view other, Relation relation);
  Result<void> define_behaviour(std::string_view name, CustomRule rule);

  // Between realms.

  /// Oldest first. Each stays, also in saves, until it is confirmed or recalled.
  [[nodiscard]] std::vector<Departure> departures() const;
  /// Puts a party down where its portal leads, and it goes on with its orders. The same bytes again give the same ids,
  /// and change nothing.
  Result<std::vector<AgentId>> receive(std::span<const std::uint8_t> bytes);
  /// The other side has received it. A second call does nothing.
  Result<void> confirm(std::uint64_t ticket);
  /// The other side has refused it. The party is back at the portal, and has found no way.
  Result<void> recall(std::uint64_t ticket);

  // Events, with the map on which each was raised. They are delivered once all maps have made their step.

  template <class E>
  SubscriptionId on(std::function<void(std::string_view map, const E&)> callback) {
    if (!callback) return on_any({});
    return on_any([callback = std::move(callback)](std::string_view map, const Event& event) {
      if (const E* wanted = std::get_if<E>(&event)) callback(map, *wanted);
    });
  }
  SubscriptionId on_any(std::function<void(std::string_view map, const Event&)> callback);
  /// After each step's events, and once after a skip.
  SubscriptionId on_step(std::function<void(const Realm&)> callback);
  Result<void> off(SubscriptionId subscription);
  /// All that the latest call which advanced time delivered.
  [[nodiscard]] std::span<const RealmEvent> events() const;

  // State. None of the calls that save or restore may be made from a callback.

  /// Everything but the maps' ground and the game's own functions. Every later release can restore it.
  [[nodiscard]] Result<std::vector<std::uint8_t>> save() const;
  /// The realm must have each map of the save. One that had been removed by then is removed. Any other keeps its
  /// portals and all that is on it, but for those characters that the save has elsewhere.
  Result<void> restore(std::span<const std::uint8_t> bytes, const RestoreOptions& options = {});
  /// For rollback, into a realm that has the same maps.
  Result<void> save(RealmCheckpoint& checkpoint) const;
  Result<void> restore(const RealmCheckpoint& checkpoint);
  Result<void> attach(std::string_view key, std::string bytes);
  [[nodiscard]] std::string_view attachment(std::string_view key) const;
  [[nodiscard]] std::uint64_t state_hash() const;

 private:
  explicit Realm(std::unique_ptr<detail::RealmState> state);
  std::unique_ptr<detail::RealmState> state_;
};

}  // namespace npc
