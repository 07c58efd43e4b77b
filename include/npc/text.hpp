// Values as text, for logs and failing tests: `Arrived`, `GoTo{.target = (3, 4), .run = true}`.
// Fields that have their defaults are left out. The text is for people, and may change between releases.
#pragma once

#include <npc/agent.hpp>
#include <npc/events.hpp>
#include <npc/export.hpp>
#include <npc/factions.hpp>
#include <npc/links.hpp>
#include <npc/obstacles.hpp>
#include <npc/result.hpp>
#include <npc/spots.hpp>
#include <npc/waiting.hpp>
#include <npc/why.hpp>

#include <iosfwd>
#include <string>
#include <string_view>

namespace npc {

namespace detail {
NPC_API std::string id_text(std::string_view kind, std::uint64_t value);
NPC_API std::string value_text(const Value& value);
}  // namespace detail

template <class Kind>
[[nodiscard]] std::string to_string(Id<Kind> id) {
  return detail::id_text(Id<Kind>::type_name, id.value);
}

[[nodiscard]] NPC_API std::string to_string(Behaviour value);
[[nodiscard]] NPC_API std::string to_string(DoorState value);
[[nodiscard]] NPC_API std::string to_string(ErrorCode value);
[[nodiscard]] NPC_API std::string to_string(Failure value);
[[nodiscard]] NPC_API std::string to_string(Gait value);
[[nodiscard]] NPC_API std::string to_string(IfBlocked value);
[[nodiscard]] NPC_API std::string to_string(LinkKind value);
[[nodiscard]] NPC_API std::string to_string(Movement value);
[[nodiscard]] NPC_API std::string to_string(OnFailure value);
[[nodiscard]] NPC_API std::string to_string(Outcome value);
[[nodiscard]] NPC_API std::string to_string(PatrolMode value);
[[nodiscard]] NPC_API std::string to_string(ScreenY value);
[[nodiscard]] NPC_API std::string to_string(SpriteDirection value);
[[nodiscard]] NPC_API std::string to_string(TileKind value);
[[nodiscard]] NPC_API std::string to_string(Trigger value);
[[nodiscard]] NPC_API std::string to_string(Up value);
[[nodiscard]] NPC_API std::string to_string(WaitReason value);
[[nodiscard]] NPC_API std::string to_string(WalkState value);
[[nodiscard]] NPC_API std::string to_string(WanderStyle value);
[[nodiscard]] NPC_API std::string to_string(const Point& value);
[[nodiscard]] NPC_API std::string to_string(const Target& value);
[[nodiscard]] NPC_API std::string to_string(const TileIndex& value);
[[nodiscard]] NPC_API std::string to_string(const Order& value);
[[nodiscard]] NPC_API std::string to_string(const Event& value);
[[nodiscard]] NPC_API std::string to_string(const Reaction& value);
[[nodiscard]] NPC_API std::string to_string(const Stack& value);
[[nodiscard]] NPC_API std::string to_string(const Waiting& value);
[[nodiscard]] NPC_API std::string to_string(const AgentDef& value);
[[nodiscard]] NPC_API std::string to_string(const DoorDef& value);
[[nodiscard]] NPC_API std::string to_string(const ItemDef& value);
[[nodiscard]] NPC_API std::string to_string(const LinkDef& value);
[[nodiscard]] NPC_API std::string to_string(const ObstacleDef& value);
[[nodiscard]] NPC_API std::string to_string(const ZoneDef& value);
[[nodiscard]] NPC_API std::string to_string(ChooseBy value);
[[nodiscard]] NPC_API std::string to_string(Relation value);
[[nodiscard]] NPC_API std::string to_string(Repeat value);
[[nodiscard]] NPC_API std::string to_string(ValueKind value);
[[nodiscard]] NPC_API std::string to_string(Weekday value);
[[nodiscard]] NPC_API std::string to_string(const Clock& value);
[[nodiscard]] NPC_API std::string to_string(const Fact& value);
[[nodiscard]] NPC_API std::string to_string(const SpotDef& value);
/// A template, so that what converts to both a `Value` and a `Target` is taken as a `Target`.
template <std::same_as<Value> V>
[[nodiscard]] std::string to_string(const V& value) {
  return detail::value_text(value);
}
/// In words, on one line: `choose 2 "eat" [1: raining = false; 2: hunger > 0.7 = true]`. It counts from 1.
[[nodiscard]] NPC_API std::string to_string(const Reason& value);

namespace detail::lookup {
// Hides those above, so that the call below finds them only for npc's own types, and not for what converts to one.
void to_string() = delete;

template <class T>
concept HasText = requires(const T& value) {
  to_string(value);
  npc::to_string(value);
};
}  // namespace detail::lookup

/// For all of the above, and for each order and event by itself. An overload of the game's own goes before it.
template <class Traits, detail::lookup::HasText T>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const T& value) {
  return out << npc::to_string(value);
}

}  // namespace npc
