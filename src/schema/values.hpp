// The tables of the enumerations, and of the small values that orders, events and definitions are made of.
#pragma once

#include "schema/table.hpp"

#include <npc/agent.hpp>
#include <npc/factions.hpp>
#include <npc/links.hpp>
#include <npc/obstacles.hpp>
#include <npc/places.hpp>
#include <npc/portals.hpp>
#include <npc/result.hpp>
#include <npc/spots.hpp>
#include <npc/tiles.hpp>
#include <npc/viewers.hpp>
#include <npc/waiting.hpp>

namespace npc::schema {

template <class T>
concept IsId = requires(T id) {
  []<class Kind>(Id<Kind>) {}(id);
};

// clang-format off
template <> inline constexpr auto table<Up> = enumeration("Up", "Z", "Y");
template <> inline constexpr auto table<Gait> = enumeration("Gait", "Idle", "Walk", "Run");
template <> inline constexpr auto table<ScreenY> = enumeration("ScreenY", "Down", "Up");
template <> inline constexpr auto table<Outcome> = enumeration("Outcome", "Succeeded", "Failed");
template <> inline constexpr auto table<OnFailure> = enumeration("OnFailure", "Skip", "Stop");
template <> inline constexpr auto table<DoorState> = enumeration("DoorState", "Open", "Closed", "Locked");
template <> inline constexpr auto table<LinkKind> = enumeration("LinkKind", "Jump", "Ladder", "Teleport");
template <> inline constexpr auto table<TileKind> = enumeration("TileKind", "Free", "Wall", "LowWall");
template <> inline constexpr auto table<Movement> = enumeration("Movement", "Free", "Grid4", "Grid8", "Axial");
template <> inline constexpr auto table<Formation> = enumeration("Formation", "Wedge", "Line", "Column", "Ring");
template <> inline constexpr auto table<IfBlocked> = enumeration("IfBlocked", "GoRound", "Wait", "Fail");
template <> inline constexpr auto table<WanderStyle> = enumeration("WanderStyle", "Spots", "FourDirections");
template <> inline constexpr auto table<PatrolMode> = enumeration("PatrolMode",
    "Loop", "BackAndForth", "Once", "Random", "RandomWithRepeats");
template <> inline constexpr auto table<WalkState> = enumeration("WalkState",
    "Stopped", "OnWay", "Arrived", "NoWay", "Blocked", "Gone");
template <> inline constexpr auto table<SpriteDirection> = enumeration("SpriteDirection",
    "Right", "DownRight", "Down", "DownLeft", "Left", "UpLeft", "Up", "UpRight");
template <> inline constexpr auto table<Trigger> = enumeration("Trigger",
    "Seen", "Lost", "Heard", "Attacked", "Emitted", "Arrived", "NoWay", "Blocked", "TargetGone", "OrderFailed",
    "ZoneEntered", "ZoneLeft", "DoorOpened", "ItemTaken", "ItemGiven", "Traded", "TalkStarted", "TalkEnded",
    "AllyAttacked", "Condition", "Suspected");
template <> inline constexpr auto table<WaitReason> = enumeration("WaitReason",
    "NotWaiting", "NoOrder", "Plan", "DoorOpening", "DoorBarred", "Turn", "Bodies", "NoWay", "Waypoint", "Pause",
    "Talk", "CloseEnough", "Steering", "NoSpeed", "Host", "Link", "Crossing", "Suspended", "Spot", "Queue", "Meeting",
    "Stragglers");
template <> inline constexpr auto table<ValueKind> = enumeration("ValueKind",
    "Nothing", "Number", "Truth", "Text", "Target");
template <> inline constexpr auto table<Weekday> = enumeration("Weekday",
    "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday");
template <> inline constexpr auto table<Relation> = enumeration("Relation", "Neutral", "Ally", "Enemy");
template <> inline constexpr auto table<ChooseBy> = enumeration("ChooseBy", "Order", "Score", "Chance");
template <> inline constexpr auto table<Repeat> = enumeration("Repeat", "IfAlone", "Forever", "Never");
template <> inline constexpr auto table<Detail> = enumeration("Detail", "Full", "Coarse", "Suspended");
template <> inline constexpr auto table<ErrorCode> = enumeration("ErrorCode",
    "InvalidArgument", "UnknownId", "OffMap", "LimitExceeded", "WrongState", "NotHeld", "NoRoom", "BadFile",
    "NewerFormat", "WrongMap");

// A field with no range of its own has that of the field that holds its record.
template <> inline constexpr auto table<Vec2> = record("Vec2", field(1, "x", &Vec2::x), field(2, "y", &Vec2::y));
template <> inline constexpr auto table<Vec3> = record("Vec3",
    field(1, "x", &Vec3::x), field(2, "y", &Vec3::y), field(3, "z", &Vec3::z));
template <> inline constexpr auto table<Point> = record("Point",
    field(1, "x", &Point::x), field(2, "y", &Point::y), field(3, "z", &Point::z),
    field(4, "has_height", &Point::has_height));
template <> inline constexpr auto table<TileIndex> = record("TileIndex",
    field(1, "x", &TileIndex::x, as::plain.since(2)), field(2, "y", &TileIndex::y, as::plain.since(2)));
template <> inline constexpr auto table<Waypoint> = record("Waypoint",
    field(1, "position", &Waypoint::position, as::plain.required()),
    field(2, "wait", &Waypoint::wait, as::seconds.or_word("default")),
    field(3, "facing", &Waypoint::facing, as::direction.since(2)));
template <> inline constexpr auto table<Stack> = record("Stack",
    field(1, "kind", &Stack::kind, as::item_kind.required()),
    field(2, "count", &Stack::count, as::item_count));
template <> inline constexpr auto table<Value> = record("Value",
    field(1, "kind", &Value::kind, as::plain.since(2)), field(2, "number", &Value::number, as::fact_number.since(2)),
    field(3, "text", &Value::text, as::plain.since(2)), field(4, "target", &Value::target, as::plain.since(2)));
template <> inline constexpr auto table<Waiting> = record("Waiting",
    field(1, "reason", &Waiting::reason), field(2, "target", &Waiting::target),
    field(3, "seconds_left", &Waiting::seconds_left));
// clang-format on

/// What a `Target` may hold, in the order of their stored numbers and of the bits in `aim`.
using StoredTarget =
    std::variant<std::monostate, Point, AgentId, ItemId, DoorId, ZoneId, LinkId, ObstacleId, std::string, SpotId>;

inline std::uint8_t alternative_of(const Target& target) {
  return target.visit([]<class Held>(const Held& /*held*/) {
    return static_cast<std::uint8_t>(StoredTarget(std::in_place_type<Held>).index());
  });
}

inline bool suits(const Target& target, unsigned aims) { return (aims >> alternative_of(target) & 1U) != 0; }

/// Calls `visit` with the number, the `bool`, the text or the target, or with `std::monostate` for nothing.
template <class Visit>
auto visit_value(const Value& value, Visit visit) {
  if (value.kind == ValueKind::Number) return visit(value.number);
  if (value.kind == ValueKind::Truth) return visit(value.truth());
  if (value.kind == ValueKind::Text) return visit(value.text);
  return value.kind == ValueKind::Target ? visit(value.target) : visit(std::monostate());
}

/// Whether a field that is one of several alternatives has been given.
template <class T>
bool is_set(const T& value) {
  if constexpr (Text<T> || std::same_as<T, Target> || std::same_as<T, Point> || std::same_as<T, Value>)
    return value != T{};
  return true;
}

}  // namespace npc::schema
