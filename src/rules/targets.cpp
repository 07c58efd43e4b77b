#include "rules/targets.hpp"

#include <fmt/format.h>

namespace npc::rules {
namespace {

bool suits(const Target& target, Aim aim) {
  switch (aim) {
    case Aim::Agent:
      return target.get_if<AgentId>() != nullptr;
    case Aim::Item:
      return target.get_if<ItemId>() != nullptr;
    case Aim::Door:
      return target.get_if<DoorId>() != nullptr;
    case Aim::Anything:
      return static_cast<bool>(target);
    case Aim::AnythingOrNothing:
      break;
  }
  return true;
}

}  // namespace

void validate_target(Actor actor, std::string_view name, const Target& target, Aim aim, base::Validator& valid) {
  Cast& cast = actor.cast;
  if (!target && valid.awaits_subject()) return;
  if (!suits(target, aim)) {
    constexpr std::array<const char*, 4> complaints{"not an agent; give an AgentId", "not an item; give an ItemId",
                                                    "not a door; give a DoorId",
                                                    "not set; give a point, an agent, an item or a door"};
    valid.fail(ErrorCode::InvalidArgument, fmt::format("{} is {}", name, complaints.at(static_cast<std::size_t>(aim))));
  }
  const auto unknown = [&](std::uint64_t id, const char* fault) {
    if (!valid.allows_outdated()) valid.fail(ErrorCode::UnknownId, fmt::format("the target's id {:#x} {}", id, fault));
  };
  if (const auto* point = target.get_if<Point>()) valid.position(name, *point);
  if (const auto* item = target.get_if<ItemId>(); item != nullptr && !cast.items.index_of(*item))
    unknown(item->value, cast.items.fault_of(*item));
  if (const auto* door = target.get_if<DoorId>(); door != nullptr && !cast.doors.index_of(*door))
    unknown(door->value, cast.doors.fault_of(*door));
  if (const auto* agent = target.get_if<AgentId>()) {
    const std::optional<Slot> slot = cast.roster.slot_of(*agent);
    if (!slot) unknown(agent->value, cast.roster.fault_of(*agent));
    // Every order comes this way, with all of its steps, before any of them is taken up.
    if (slot) cast.keep_unparked(*slot);
    if (slot == actor.slot)
      valid.fail(ErrorCode::InvalidArgument, "the target is the agent itself; it must be another agent");
  }
}

std::optional<base::Spot> whereabouts(const Cast& cast, const Target& target) {
  if (const auto* point = target.get_if<Point>()) return base::spot_of(*point, cast.up);
  if (const auto* agent = target.get_if<AgentId>()) {
    if (const auto slot = cast.roster.slot_of(*agent))
      return base::Spot{cast.crowd.bodies[*slot].position, cast.crowd.bodies[*slot].height};
  } else if (const auto* item = target.get_if<ItemId>()) {
    if (const auto index = cast.items.index_of(*item))
      return base::Spot{cast.items[*index].position, cast.items[*index].height};
  } else if (const auto* door = target.get_if<DoorId>()) {
    if (const auto index = cast.doors.index_of(*door)) {
      const objects::DoorData& data = cast.doors[*index];
      return base::Spot{(data.line.from + data.line.to) / 2, data.height};
    }
  }
  return std::nullopt;
}

std::optional<base::Spot> whereabouts_or_gone(Actor actor, const Target& target) {
  const std::optional<base::Spot> spot = whereabouts(actor.cast, target);
  if (!spot) {
    actor.cast.raise(actor.slot, TargetGone{.target = target});
    stand(actor.crowd(), actor.slot, WalkState::Stopped);
    actor.cast.failure = Failure::TargetGone;
  }
  return spot;
}

}  // namespace npc::rules
