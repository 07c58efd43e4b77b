// How a `FourDirections` wanderer picks its next leg, whether it is parked or not.
#pragma once

#include "base/area.hpp"
#include "crowd/striding.hpp"

#include <npc/limits.hpp>

namespace npc::rules {

struct AxisLeg {
  base::Vec direction;
  double seconds = 0;  ///< Until it picks again.
  double room = 0;     ///< Metres that it can go. No more than a second's walk beyond that time is counted.
};

/// Metres that a wanderer in its area can go along an axis, up to `most`, if there are no walls.
inline double room_in(const base::Area& area, base::Vec position, base::Vec direction, double most) {
  // Metres kept inside the bounds, so that rounding never leaves it outside.
  constexpr double margin = 0.002;
  return std::min({most, area.room_ahead(position, direction) - margin, limits::coordinate - dot(position, direction)});
}

/// `room_along(direction, most)` gives metres. Nothing if it is walled in.
template <class Room>
std::optional<AxisLeg> pick_leg(base::Random& random, float pace, float longest_seconds, Room room_along) {
  // Metres. A direction with less room than this counts as facing a wall.
  constexpr double least_room = 0.05;
  // Metres. A longer leg is cut short here, which bounds the search for walls along it.
  constexpr double most_room = 200;
  static constexpr std::array<base::Vec, 4> axes{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

  const double seconds = random.between(0, longest_seconds);
  // Room beyond where its time runs out keeps it from slowing down there.
  const double wanted = std::min(pace * (seconds + 1) + least_room, most_room);
  std::array<std::uint8_t, 4> untried{0, 1, 2, 3};
  for (std::uint32_t count = 4; count > 0; --count) {
    std::swap(untried[random.below(count)], untried[count - 1]);
    const base::Vec direction = axes[untried[count - 1]];
    const double room = room_along(direction, wanted);
    if (room >= least_room) return AxisLeg{direction, seconds, room};
  }
  return std::nullopt;
}

/// For a body that `can_stride`. Nothing if there is no room for one, or if the leg takes too many.
inline std::optional<crowd::Strides> strides_for(const crowd::Crowd& crowd, base::Vec from, const AxisLeg& leg,
                                                 float pace) {
  const double fitting = leg.room / crowd::exact_metres(pace * crowd.step_seconds);
  const double count = std::min(static_cast<double>(1 + crowd.steps_in(leg.seconds)), fitting);
  if (count < 1 || count > static_cast<double>(most_strides(crowd))) return std::nullopt;
  return crowd::Strides{from, leg.direction * pace, static_cast<std::uint32_t>(count)};
}

}  // namespace npc::rules
