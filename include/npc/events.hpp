// What a World reports. Every event names its agent, that agent's user data, and the step that delivers it.
// Those about items, doors and maps are delivered even if the agent has been removed meanwhile. The others are dropped.
#pragma once

#include <npc/ids.hpp>
#include <npc/objects.hpp>
#include <npc/orders.hpp>
#include <npc/target.hpp>
#include <npc/tiles.hpp>

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace npc {

/// A trip has ended well. Sent once for each trip.
struct Arrived {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  Target target{};
  float distance = 0;  ///< Metres from the target at which it stopped.
  int waypoint = -1;   ///< The index in a patrol, or -1.

  bool operator==(const Arrived&) const = default;
};

/// The walls leave no way to the target. Sent once on entry; the order stays live.
struct NoWay {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  Target target{};
  float distance = 0;  ///< Metres left to the target, in a straight line.
  int waypoint = -1;   ///< The index in a patrol, or -1.

  bool operator==(const NoWay&) const = default;
};

/// Bodies fill every way to the target. Sent once on entry; the agent goes on by itself when they clear.
struct Blocked {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  Target target{};
  float distance = 0;  ///< Metres left to the target, in a straight line.
  int waypoint = -1;   ///< The index in a patrol, or -1.

  bool operator==(const Blocked&) const = default;
};

/// The order's target was removed, which ends the order.
struct TargetGone {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  Target target{};

  bool operator==(const TargetGone&) const = default;
};

/// Why an order failed. Open.
enum class Failure : std::uint8_t {
  NoWay,
  TargetGone,
  WrongTarget,  ///< A reaction's subject is not the kind of thing that its order takes.
  NotHeld,
  NoRoom,
  NoKey,
  CannotOpenDoors,
  Busy,         ///< The other agent is in a talk or has too many orders set aside, or no spot is free.
  EndlessLoop,  ///< A looped routine or a choice went all the way round in no time.
  RuleFailed,   ///< A custom rule said so.
  UnknownName,  ///< When the order started, nothing that suits it had the name that it aims at.
  GameFailed,   ///< The game said so, in `World::finish`.
  TagsChanged,  ///< It was a reaction's, and the subject has lost the tag that set the reaction off.
  NoOption,     ///< Each option of a choice has failed, or is ruled out.
  Deadlock,     ///< Those whom it waits for at a `Meet` wait for it at another.
  Blocked,      ///< Somebody is in the way of a `Move` that was to fail at that.
};

/// An order could not be carried out, and has ended.
struct OrderFailed {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  Failure reason = Failure::NoWay;
  Behaviour behaviour = Behaviour::Idle;
  Target target{};
  int routine_step = -1;  ///< Its index in the innermost routine, or -1.

  bool operator==(const OrderFailed&) const = default;
};

struct RoutineEnded {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  bool completed = false;  ///< Otherwise a failure stopped it.
  int failed_steps = 0;    ///< In its last lap, skipped or not.

  bool operator==(const RoutineEnded&) const = default;
};

struct Said {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  std::string text{};

  bool operator==(const Said&) const = default;
};

struct Emitted {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  std::string name{};
  float range = -1;  ///< As in `Emit`.

  bool operator==(const Emitted&) const = default;
};

/// A door has come fully open. The agent is null if the game opened it.
struct DoorOpened {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  DoorId door{};

  bool operator==(const DoorOpened&) const = default;
};

/// A door has shut, or a shut one was locked or unlocked. The agent is null if no agent did it.
struct DoorClosed {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  DoorId door{};
  bool locked = false;

  bool operator==(const DoorClosed&) const = default;
};

struct ZoneEntered {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  ZoneId zone{};
  std::string name{};
  Vec3 position{0, 0, 0};  ///< Where it crossed the outline.
  std::uint64_t zone_user_data = 0;

  bool operator==(const ZoneEntered&) const = default;
};

struct ZoneLeft {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  ZoneId zone{};
  std::string name{};
  Vec3 position{0, 0, 0};  ///< Where it crossed the outline.
  std::uint64_t zone_user_data = 0;

  bool operator==(const ZoneLeft&) const = default;
};

struct ItemTaken {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  ItemId item{};  ///< The id that it had on the ground.
  std::string kind{};
  int count = 0;
  std::uint64_t item_user_data = 0;

  bool operator==(const ItemTaken&) const = default;
};

struct ItemDropped {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  ItemId item{};
  std::string kind{};
  int count = 0;
  Vec3 position{0, 0, 0};

  bool operator==(const ItemDropped&) const = default;
};

struct ItemGiven {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  AgentId receiver{};
  std::string kind{};
  int count = 0;

  bool operator==(const ItemGiven&) const = default;
};

struct ItemUsed {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  std::string kind{};
  Target target{};
  bool consumed = false;

  bool operator==(const ItemUsed&) const = default;
};

struct Traded {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  AgentId partner{};
  std::vector<Stack> gave{};
  std::vector<Stack> got{};

  bool operator==(const Traded&) const = default;
};

/// Once for each talk. The agent is the one that walked up.
struct TalkStarted {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  AgentId partner{};

  bool operator==(const TalkStarted&) const = default;
};

/// Once for each talk. The agent is the one that walked up, unless that has been removed.
struct TalkEnded {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  AgentId partner{};

  bool operator==(const TalkEnded&) const = default;
};

/// The agent has noticed another that it watches for.
struct Seen {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  AgentId target{};
  Vec3 position{0, 0, 0};

  bool operator==(const Seen&) const = default;
};

/// One that it had seen is out of sight, or has been removed.
struct Lost {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  AgentId target{};
  Vec3 position{0, 0, 0};  ///< Where it was last seen.

  bool operator==(const Lost&) const = default;
};

struct Heard {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  std::string name{};
  Vec3 position{0, 0, 0};
  float distance = 0;  ///< Metres that the noise travelled, muffling included.
  AgentId source{};

  bool operator==(const Heard&) const = default;
};

/// The agent attacks. What that does is up to the game.
struct Attacked {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  AgentId target{};
  float distance = 0;  ///< Metres between centres.

  bool operator==(const Attacked&) const = default;
};

/// The agent has given up a chase. With neither cause below, its search found nothing or the target's tags changed.
struct ChaseEnded {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  AgentId target{};
  bool leashed = false;  ///< It came to the end of its leash.
  bool no_way = false;   ///< It could not get at its target.

  bool operator==(const ChaseEnded&) const = default;
};

struct Escaped {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  Target target{};

  bool operator==(const Escaped&) const = default;
};

/// The agent sets off across a link. The game may call `World::take_over_crossing`.
struct LinkStarted {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  LinkId link{};
  std::string name{};
  Vec3 from{0, 0, 0};
  Vec3 to{0, 0, 0};  ///< Where it will land.
  std::uint64_t link_user_data = 0;

  bool operator==(const LinkStarted&) const = default;
};

/// Once for each `LinkStarted`, unless the agent is removed.
struct LinkEnded {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  LinkId link{};
  std::string name{};
  bool completed = false;  ///< Otherwise the game moved the agent off it, or removed the link.
  std::uint64_t link_user_data = 0;

  bool operator==(const LinkEnded&) const = default;
};

/// The game is to play an `Act` out, and then call `World::finish`, unless the act ends by itself.
struct ActStarted {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  std::string name{};
  Target target{};
  std::string text{};
  float seconds = -1;

  bool operator==(const ActStarted&) const = default;
};

/// Once for each `ActStarted`, unless the agent is removed.
struct ActEnded {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  std::string name{};
  bool completed = false;  ///< Otherwise it failed, or was cut short, and the game should stop playing it.

  bool operator==(const ActEnded&) const = default;
};

/// A `Set` order has been carried out.
struct FactSet {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  std::string name{};
  Value value{};
  bool is_own = false;  ///< Otherwise the fact is the world's.

  bool operator==(const FactSet&) const = default;
};

/// A choice has started an option, or a schedule an entry.
struct Chose {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  Behaviour behaviour = Behaviour::Choose;
  int index = 0;
  std::string name{};  ///< Of the option or entry.

  bool operator==(const Chose&) const = default;
};

/// The agent has got to the spot that it claimed.
struct SpotOccupied {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  SpotId spot{};
  std::string activity{};
  std::uint64_t spot_user_data = 0;

  bool operator==(const SpotOccupied&) const = default;
};

/// Once for each `SpotOccupied`, unless the agent is removed.
struct SpotLeft {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  SpotId spot{};
  std::string activity{};
  std::uint64_t spot_user_data = 0;

  bool operator==(const SpotLeft&) const = default;
};

/// In a realm: the agent has come to this map from another, or has left it for one outside the realm.
struct ChangedMap {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  std::string from{};
  std::string to{};
  std::string portal{};  ///< Its name, if it came through one that has any.
  Vec3 position{0, 0, 0};

  bool operator==(const ChangedMap&) const = default;
};

/// A grid agent has come to the middle of a tile. A handler that stops it stops it there.
struct Stepped {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  TileIndex tile{};  ///< Of several that it covers, the one with the lowest x and y.

  bool operator==(const Stepped&) const = default;
};

/// The player's grid agent is steered into something. Sent once for each press.
struct Bumped {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  TileIndex tile{};  ///< That it could not step to.
  Target target{};   ///< The agent, door or obstacle in the way. Nothing for the map's own walls, edges and terrain.

  bool operator==(const Bumped&) const = default;
};

/// The agent's awareness of another has risen to `Senses::suspicion`, and it is not yet sure.
struct Suspected {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  AgentId target{};
  Vec3 position{0, 0, 0};

  bool operator==(const Suspected&) const = default;
};

/// A follower that was left far behind has been put down beside its leader.
struct CaughtUp {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  AgentId target{};
  Vec3 position{0, 0, 0};  ///< A game that moves the body has to put it here.

  bool operator==(const CaughtUp&) const = default;
};

/// The leader of a formation has been removed, and the agent leads the rest.
struct TookLead {
  AgentId agent{};
  std::uint64_t user_data = 0;
  std::uint64_t step = 0;
  AgentId from{};

  bool operator==(const TookLead&) const = default;
};

/// Open: later releases add events. Read one with `std::get_if`, not with an exhaustive visit.
using Event =
    std::variant<Arrived, NoWay, Blocked, TargetGone, OrderFailed, RoutineEnded, Said, Emitted, DoorOpened, DoorClosed,
                 ZoneEntered, ZoneLeft, ItemTaken, ItemDropped, ItemGiven, ItemUsed, Traded, TalkStarted, TalkEnded,
                 Seen, Lost, Heard, Attacked, ChaseEnded, Escaped, LinkStarted, LinkEnded, ActStarted, ActEnded,
                 FactSet, Chose, SpotOccupied, SpotLeft, ChangedMap, Stepped, Bumped, Suspected, CaughtUp, TookLead>;

}  // namespace npc
