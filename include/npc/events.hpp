// What a World reports. Every event names its agent, that agent's user data, and the step that delivers it.
#pragma once

#include <npc/ids.hpp>
#include <npc/target.hpp>

#include <cstdint>
#include <variant>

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

/// Open: later releases add events. Read one with `std::get_if`, not with an exhaustive visit.
using Event = std::variant<Arrived, NoWay, Blocked, TargetGone>;

}  // namespace npc
