// "On this event, interrupt with this order, then resume."
#pragma once

#include <npc/orders.hpp>

#include <cstdint>
#include <string>

namespace npc {

/// What an agent can react to. Each comment gives the subject, and then what `Reaction::only` is compared with.
/// A faction, "ally", "neutral" or "enemy" may stand for a tag. Open.
enum class Trigger : std::uint8_t {
  Seen,          ///< The agent seen; its tags.
  Lost,          ///< The point where that agent was last seen; its tags.
  Heard,         ///< The point of the noise; its name.
  Attacked,      ///< The agent that attacked this one; its tags.
  Emitted,       ///< Whichever agent emitted an event, this one included; the event's name.
  Arrived,       ///< The trip's target.
  NoWay,         ///< The trip's target.
  Blocked,       ///< The trip's target.
  TargetGone,    ///< None.
  OrderFailed,   ///< The order's target.
  ZoneEntered,   ///< The point where it entered; the zone's name.
  ZoneLeft,      ///< The point where it left; the zone's name.
  DoorOpened,    ///< The door that this agent opened.
  ItemTaken,     ///< None; the item's kind.
  ItemGiven,     ///< The agent that gave this one something; the item's kind.
  Traded,        ///< The other party; its tags.
  TalkStarted,   ///< The other party; its tags.
  TalkEnded,     ///< The other party; its tags.
  AllyAttacked,  ///< The agent that attacked an ally nearby; its tags.
  Condition,     ///< None. It fires each time that `when` comes to hold.
  Suspected,     ///< The point where it has glimpsed somebody; their tags.
};

struct Reaction {
  Trigger on = Trigger::Seen;
  Order order{};       ///< Where it needs a target and has none, the event's subject is filled in.
  std::string only{};  ///< If given, it reacts only to events that match.
  int priority = 0;    ///< It interrupts the agent's own orders, and reactions of lower priority.
  std::string when{};  ///< If given, it reacts only while this condition holds.

  bool operator==(const Reaction&) const = default;
};

}  // namespace npc
