// Handles to the things in a world.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace npc {

/// Names one thing in one world for as long as it exists. A stale or foreign id is an error and never reaches
/// something else. Zero is null; the other values are opaque.
template <class Kind>
struct Id {
  std::uint64_t value = 0;

  explicit operator bool() const { return value != 0; }
  auto operator<=>(const Id&) const = default;
};

using AgentId = Id<struct AgentKind>;
using DoorId = Id<struct DoorKind>;
using ItemId = Id<struct ItemKind>;
using ZoneId = Id<struct ZoneKind>;
using ObstacleId = Id<struct ObstacleKind>;
using LinkId = Id<struct LinkIdKind>;
using SubscriptionId = Id<struct SubscriptionKind>;

}  // namespace npc

template <class Kind>
struct std::hash<npc::Id<Kind>> {
  std::size_t operator()(npc::Id<Kind> id) const noexcept { return std::hash<std::uint64_t>{}(id.value); }
};
