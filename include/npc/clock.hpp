// The time of day.
#pragma once

#include <cstdint>

namespace npc {

enum class Weekday : std::uint8_t { Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday };

/// Hours since midnight: `time_of_day(6, 30)` is 6.5.
[[nodiscard]] constexpr double time_of_day(int hour, int minute = 0) { return hour + minute / 60.0; }

/// As a new world has it.
struct Clock {
  double hour = 0;            ///< Since midnight, from 0 up to 24.
  int day = 1;                ///< Day 1 is a Monday.
  double day_seconds = 1440;  ///< Simulated seconds in a day.
  bool paused = false;        ///< The clock stands, and the world goes on.

  [[nodiscard]] Weekday weekday() const { return static_cast<Weekday>((day + 6) % 7); }
  bool operator==(const Clock&) const = default;
};

}  // namespace npc
