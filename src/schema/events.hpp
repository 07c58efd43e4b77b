// The table of each event.
#pragma once

#include "schema/orders.hpp"

#include <npc/events.hpp>

namespace npc::schema {

/// Every event begins with the same three fields.
template <class E, class... F>
constexpr auto event(std::uint8_t number, std::string_view type_name, F... fields) {
  return alternative(number, type_name, field(1, "agent", &E::agent), field(2, "user_data", &E::user_data),
                     field(3, "step", &E::step), fields...);
}

/// One that tells of a change to goods, doors or maps, which the game must hear of even if the agent has gone.
template <class E, class... F>
constexpr auto lasting_event(std::uint8_t number, std::string_view type_name, F... fields) {
  auto made = event<E>(number, type_name, fields...);
  made.outlives_agent = true;
  return made;
}

// clang-format off
template <> inline constexpr auto table<Failure> = enumeration("Failure",
    "NoWay", "TargetGone", "WrongTarget", "NotHeld", "NoRoom", "NoKey", "CannotOpenDoors", "Busy", "EndlessLoop",
    "RuleFailed", "UnknownName", "GameFailed", "TagsChanged", "NoOption", "Deadlock", "Blocked");

template <> inline constexpr auto table<Arrived> = event<Arrived>(0, "Arrived",
    field(4, "target", &Arrived::target), field(5, "distance", &Arrived::distance, as::amount),
    field(6, "waypoint", &Arrived::waypoint));
template <> inline constexpr auto table<NoWay> = event<NoWay>(1, "NoWay",
    field(4, "target", &NoWay::target), field(5, "distance", &NoWay::distance, as::amount),
    field(6, "waypoint", &NoWay::waypoint));
template <> inline constexpr auto table<Blocked> = event<Blocked>(2, "Blocked",
    field(4, "target", &Blocked::target), field(5, "distance", &Blocked::distance, as::amount),
    field(6, "waypoint", &Blocked::waypoint));
template <> inline constexpr auto table<TargetGone> = event<TargetGone>(3, "TargetGone",
    field(4, "target", &TargetGone::target));
template <> inline constexpr auto table<OrderFailed> = event<OrderFailed>(4, "OrderFailed",
    field(4, "reason", &OrderFailed::reason), field(5, "behaviour", &OrderFailed::behaviour),
    field(6, "target", &OrderFailed::target), field(7, "routine_step", &OrderFailed::routine_step));
template <> inline constexpr auto table<RoutineEnded> = event<RoutineEnded>(5, "RoutineEnded",
    field(4, "completed", &RoutineEnded::completed),
    field(5, "failed_steps", &RoutineEnded::failed_steps, as::plain.since(2)));
template <> inline constexpr auto table<Said> = event<Said>(6, "Said",
    field(4, "text", &Said::text));
template <> inline constexpr auto table<Emitted> = event<Emitted>(7, "Emitted",
    field(4, "name", &Emitted::name),
    field(5, "range", &Emitted::range, as::metres.or_word("everywhere").since(2)));
template <> inline constexpr auto table<DoorOpened> = lasting_event<DoorOpened>(8, "DoorOpened",
    field(4, "door", &DoorOpened::door));
template <> inline constexpr auto table<DoorClosed> = lasting_event<DoorClosed>(9, "DoorClosed",
    field(4, "door", &DoorClosed::door), field(5, "locked", &DoorClosed::locked));
template <> inline constexpr auto table<ZoneEntered> = event<ZoneEntered>(10, "ZoneEntered",
    field(4, "zone", &ZoneEntered::zone), field(5, "name", &ZoneEntered::name),
    field(6, "position", &ZoneEntered::position), field(7, "zone_user_data", &ZoneEntered::zone_user_data));
template <> inline constexpr auto table<ZoneLeft> = event<ZoneLeft>(11, "ZoneLeft",
    field(4, "zone", &ZoneLeft::zone), field(5, "name", &ZoneLeft::name), field(6, "position", &ZoneLeft::position),
    field(7, "zone_user_data", &ZoneLeft::zone_user_data));
template <> inline constexpr auto table<ItemTaken> = lasting_event<ItemTaken>(12, "ItemTaken",
    field(4, "item", &ItemTaken::item), field(5, "kind", &ItemTaken::kind), field(6, "count", &ItemTaken::count),
    field(7, "item_user_data", &ItemTaken::item_user_data, as::plain.since(2)));
template <> inline constexpr auto table<ItemDropped> = lasting_event<ItemDropped>(13, "ItemDropped",
    field(4, "item", &ItemDropped::item), field(5, "kind", &ItemDropped::kind), field(6, "count", &ItemDropped::count),
    field(7, "position", &ItemDropped::position));
template <> inline constexpr auto table<ItemGiven> = lasting_event<ItemGiven>(14, "ItemGiven",
    field(4, "receiver", &ItemGiven::receiver), field(5, "kind", &ItemGiven::kind),
    field(6, "count", &ItemGiven::count));
template <> inline constexpr auto table<ItemUsed> = lasting_event<ItemUsed>(15, "ItemUsed",
    field(4, "kind", &ItemUsed::kind), field(5, "target", &ItemUsed::target),
    field(6, "consumed", &ItemUsed::consumed));
template <> inline constexpr auto table<Traded> = lasting_event<Traded>(16, "Traded",
    field(4, "partner", &Traded::partner), field(5, "gave", &Traded::gave), field(6, "got", &Traded::got));
template <> inline constexpr auto table<TalkStarted> = event<TalkStarted>(17, "TalkStarted",
    field(4, "partner", &TalkStarted::partner));
template <> inline constexpr auto table<TalkEnded> = event<TalkEnded>(18, "TalkEnded",
    field(4, "partner", &TalkEnded::partner));
template <> inline constexpr auto table<Seen> = event<Seen>(19, "Seen",
    field(4, "target", &Seen::target), field(5, "position", &Seen::position));
template <> inline constexpr auto table<Lost> = event<Lost>(20, "Lost",
    field(4, "target", &Lost::target), field(5, "position", &Lost::position));
template <> inline constexpr auto table<Heard> = event<Heard>(21, "Heard",
    field(4, "name", &Heard::name), field(5, "position", &Heard::position),
    field(6, "distance", &Heard::distance, as::amount), field(7, "source", &Heard::source));
template <> inline constexpr auto table<Attacked> = event<Attacked>(22, "Attacked",
    field(4, "target", &Attacked::target), field(5, "distance", &Attacked::distance, as::amount));
template <> inline constexpr auto table<ChaseEnded> = event<ChaseEnded>(23, "ChaseEnded",
    field(4, "target", &ChaseEnded::target), field(5, "leashed", &ChaseEnded::leashed),
    field(6, "no_way", &ChaseEnded::no_way, as::plain.since(2)));
template <> inline constexpr auto table<Escaped> = event<Escaped>(24, "Escaped",
    field(4, "target", &Escaped::target));
template <> inline constexpr auto table<LinkStarted> = event<LinkStarted>(25, "LinkStarted",
    field(4, "link", &LinkStarted::link), field(5, "name", &LinkStarted::name), field(6, "from", &LinkStarted::from),
    field(7, "to", &LinkStarted::to), field(8, "link_user_data", &LinkStarted::link_user_data));
template <> inline constexpr auto table<LinkEnded> = event<LinkEnded>(26, "LinkEnded",
    field(4, "link", &LinkEnded::link), field(5, "name", &LinkEnded::name),
    field(6, "completed", &LinkEnded::completed), field(7, "link_user_data", &LinkEnded::link_user_data));
template <> inline constexpr auto table<ActStarted> = event<ActStarted>(27, "ActStarted",
    field(4, "name", &ActStarted::name, as::plain.since(2)), field(5, "target", &ActStarted::target, as::plain.since(2)),
    field(6, "text", &ActStarted::text, as::plain.since(2)),
    field(7, "seconds", &ActStarted::seconds, as::plain.since(2)));
template <> inline constexpr auto table<ActEnded> = event<ActEnded>(28, "ActEnded",
    field(4, "name", &ActEnded::name, as::plain.since(2)),
    field(5, "completed", &ActEnded::completed, as::plain.since(2)));
template <> inline constexpr auto table<FactSet> = event<FactSet>(29, "FactSet",
    field(4, "name", &FactSet::name, as::plain.since(2)),
    field(5, "value", &FactSet::value, as::plain.since(2)),
    field(6, "is_own", &FactSet::is_own, as::plain.since(2)));
template <> inline constexpr auto table<Chose> = event<Chose>(30, "Chose",
    field(4, "behaviour", &Chose::behaviour, as::plain.since(2)),
    field(5, "index", &Chose::index, as::plain.since(2)),
    field(6, "name", &Chose::name, as::plain.since(2)));
template <> inline constexpr auto table<SpotOccupied> = event<SpotOccupied>(31, "SpotOccupied",
    field(4, "spot", &SpotOccupied::spot, as::plain.since(2)),
    field(5, "activity", &SpotOccupied::activity, as::plain.since(2)),
    field(6, "spot_user_data", &SpotOccupied::spot_user_data, as::plain.since(2)));
template <> inline constexpr auto table<SpotLeft> = event<SpotLeft>(32, "SpotLeft",
    field(4, "spot", &SpotLeft::spot, as::plain.since(2)),
    field(5, "activity", &SpotLeft::activity, as::plain.since(2)),
    field(6, "spot_user_data", &SpotLeft::spot_user_data, as::plain.since(2)));
template <> inline constexpr auto table<ChangedMap> = lasting_event<ChangedMap>(33, "ChangedMap",
    field(4, "from", &ChangedMap::from, as::plain.since(2)), field(5, "to", &ChangedMap::to, as::plain.since(2)),
    field(6, "portal", &ChangedMap::portal, as::plain.since(2)),
    field(7, "position", &ChangedMap::position, as::plain.since(2)));
template <> inline constexpr auto table<Stepped> = event<Stepped>(34, "Stepped",
    field(4, "tile", &Stepped::tile, as::plain.since(2)));
template <> inline constexpr auto table<Bumped> = event<Bumped>(35, "Bumped",
    field(4, "tile", &Bumped::tile, as::plain.since(2)), field(5, "target", &Bumped::target, as::plain.since(2)));
template <> inline constexpr auto table<Suspected> = event<Suspected>(36, "Suspected",
    field(4, "target", &Suspected::target, as::plain.since(2)),
    field(5, "position", &Suspected::position, as::plain.since(2)));
template <> inline constexpr auto table<CaughtUp> = event<CaughtUp>(37, "CaughtUp",
    field(4, "target", &CaughtUp::target, as::plain.since(2)),
    field(5, "position", &CaughtUp::position, as::plain.since(2)));
template <> inline constexpr auto table<TookLead> = event<TookLead>(38, "TookLead",
    field(4, "from", &TookLead::from, as::plain.since(2)));
// clang-format on

inline AgentId agent_of(const Event& happened) {
  return std::visit([](const auto& held) { return held.agent; }, happened);
}

}  // namespace npc::schema
