// What stands behind a public Realm.
#pragma once

#include "objects/portals.hpp"
#include "world/world_state.hpp"

#include <npc/realm.hpp>

namespace npc::realm {

using behaviour::Actor;
using crowd::Slot;
using crowd::Step;
using detail::WorldState;

/// A party that has left, and has not been confirmed or recalled.
struct PendingDeparture {
  std::uint64_t ticket = 0;
  std::string to;
  std::vector<AgentId> party;
  std::string bytes;
  objects::PortalSide left_from;
};

struct Receipt {
  std::uint64_t checksum = 0;  ///< Of the party's bytes.
  std::vector<AgentId> party;
};

/// All of a realm's state that is not in its worlds or its portals.
struct Ledger {
  std::uint64_t portals_added = 0;
  std::uint64_t tickets = 0;
  std::optional<std::set<std::string, std::less<>>> watched;  ///< By default, all are.
  std::set<std::string, std::less<>> coarse_maps;             ///< Those that the realm has taken the viewers from.
  std::set<std::string, std::less<>> removed_maps;  ///< So that a restore can tell them from maps that are new.
  std::vector<PendingDeparture> departures;
  std::vector<Receipt> receipts;  ///< Oldest first.
};

/// It is subscribed to each map, so that it is treated as their own callbacks are. One for steps has no callback here,
/// and is subscribed to the commons alone.
struct Subscription {
  std::shared_ptr<std::function<void(std::string_view, const Event&)>> callback;
  std::map<std::string, std::uint64_t, std::less<>> numbers;  ///< By world.
};

inline WorldState& state_of(const World& world) { return detail::WorldAccess::edit(world); }

}  // namespace npc::realm

namespace npc::detail {

struct RealmState : HeapOwner {
  objects::Atlas atlas{};
  realm::Ledger ledger{};
  std::map<std::string, World, std::less<>> worlds{};  ///< Under the same names as in the atlas.
  std::vector<WorldState*> members{};                  ///< Those of them that are maps, in the same order.
  std::map<std::uint64_t, realm::Subscription> subscriptions{};
  std::uint64_t subscriptions_made = 0;
  std::vector<RealmEvent> events{};
  const Realm* front = nullptr;  ///< While time is being advanced.

  [[nodiscard]] base::Call enter() const { return base::Call(heap.get()); }
  /// The world that is no map, and keeps what all share.
  [[nodiscard]] World& commons_front() { return worlds.begin()->second; }
  [[nodiscard]] WorldState& commons() const { return realm::state_of(worlds.begin()->second); }
  [[nodiscard]] const World& front_of(const objects::ObjectStore& store) const {
    return worlds.find(store.realm.map)->second;
  }
  [[nodiscard]] WorldState& world_of(const objects::ObjectStore& store) const {
    return realm::state_of(front_of(store));
  }

  /// As those of a world, but they mind what any of the worlds is in the middle of.
  [[nodiscard]] base::Validator validator(std::string_view call) const;
  [[nodiscard]] base::Validator validator_outside_callbacks(std::string_view call, std::string_view only) const;
  [[nodiscard]] Error refuse(const base::Validator& valid) const { return commons().refuse(valid.error()); }

  /// Null after a complaint.
  WorldState* find_map(std::string_view name, base::Validator& valid) const;
  std::optional<behaviour::Actor> find_agent(AgentId id, base::Validator& valid) const;
};

}  // namespace npc::detail

namespace npc::realm {

using detail::RealmState;

// maps.cpp

/// Has each map run in the detail that is due. `arriving` is that of a map which the player is about to come to.
void review_watching(RealmState& realm, const WorldState* arriving = nullptr);
/// With its portals. Call `index_maps` before the realm is used, and only then let the world go.
World take_out_map(RealmState& realm, std::string_view name);
void index_maps(RealmState& realm);
/// Whether an agent's id was given out by this map.
bool is_native(const objects::ObjectStore& store, AgentId id);
/// For a message.
std::string called(const std::string& name, AgentId id);

// portal_commands.cpp

/// What "map/name" stands for.
struct Site {
  objects::PortalSide side;
  DoorId door{};  ///< If it is one.
};
/// `what` is for a complaint, such as "the portal's end".
Site find_site(const RealmState& realm, std::string_view what, std::string_view name, base::Validator& valid);

// subscriptions.cpp

/// For a map that has just been added.
void subscribe_to(RealmState& realm, WorldState& world);
/// Delivers what each map has to, and then tells those who listen for the realm's steps.
void deliver_all(RealmState& realm);

// crossing.cpp

/// Takes those through who have come to a portal.
void cross_portals(RealmState& realm);

/// Marks every world as running for as long as it lives, also when a callback throws.
class Running {
 public:
  Running(RealmState& realm, const Realm& front) : realm_(realm) {
    realm.front = &front;
    set(true);
  }
  ~Running() { set(false); }
  Running(const Running&) = delete;
  Running(Running&&) = delete;
  Running& operator=(const Running&) = delete;
  Running& operator=(Running&&) = delete;

 private:
  void set(bool is_running) {
    realm_.commons().running = is_running;
    for (WorldState* world : realm_.members) world->running = is_running;
  }

  RealmState& realm_;
};

}  // namespace npc::realm
