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
  static constexpr const char* type_name = Kind::name;

  std::uint64_t value = 0;

  explicit operator bool() const { return value != 0; }
  auto operator<=>(const Id&) const = default;
};

namespace detail {
// clang-format off
struct AgentTag { static constexpr const char* name = "AgentId"; };
struct DoorTag { static constexpr const char* name = "DoorId"; };
struct ItemTag { static constexpr const char* name = "ItemId"; };
struct ZoneTag { static constexpr const char* name = "ZoneId"; };
struct ObstacleTag { static constexpr const char* name = "ObstacleId"; };
struct LinkTag { static constexpr const char* name = "LinkId"; };
struct SpotTag { static constexpr const char* name = "SpotId"; };
struct PortalTag { static constexpr const char* name = "PortalId"; };
struct SubscriptionTag { static constexpr const char* name = "SubscriptionId"; };
// clang-format on
}  // namespace detail

using AgentId = Id<detail::AgentTag>;
using DoorId = Id<detail::DoorTag>;
using ItemId = Id<detail::ItemTag>;
using ZoneId = Id<detail::ZoneTag>;
using ObstacleId = Id<detail::ObstacleTag>;
using LinkId = Id<detail::LinkTag>;
using SpotId = Id<detail::SpotTag>;
using PortalId = Id<detail::PortalTag>;
using SubscriptionId = Id<detail::SubscriptionTag>;

}  // namespace npc

template <class Kind>
struct std::hash<npc::Id<Kind>> {  // NOLINT(bugprone-std-namespace-modification): it is for a type of our own.
  std::size_t operator()(npc::Id<Kind> id) const noexcept { return std::hash<std::uint64_t>{}(id.value); }
};
