#include "crowd/locomotion/host_pace.hpp"

namespace npc::crowd {
namespace {

// A body may be this many intervals of travel from where its speed would put it: one by timing alone, and some to
// spare.
constexpr double timing_tolerance = 1.25;
// The mean is over this many intervals at most, so one move that comes early or late changes it by a thirtieth.
constexpr double remembered_intervals = 30;
// Seconds with no move after which a body has stopped. Physics ticks more often than that.
constexpr double shortest_stop = 0.04;
// Seconds. Moves that are further apart than this, unlike a server's updates, are not one walk.
constexpr float longest_pause_in_walk = 0.3F;

}  // namespace

void HostPace::add_frame(Vec moved, double seconds, double step_seconds) {
  if (is_zero(moved)) {
    pause = std::min(pause + static_cast<float>(seconds), longest_pause_in_walk);
    const double expected = last_pause > 0 ? last_pause + 1.5 * step_seconds : 0;
    if (pause > std::max(shortest_stop, expected) || pause == longest_pause_in_walk) speed = 0;
    return;
  }
  last_pause = pause < longest_pause_in_walk ? pause : 0;
  pause = 0;
  direction = unit_or(moved, direction);
  const double took = last_pause + seconds;
  const double gain = length(moved) - speed * took;
  const double longest = std::max(took, interval * (1 - 1 / remembered_intervals));
  const bool has_changed = speed == 0 || std::abs(surplus + gain) > timing_tolerance * speed * longest;
  const double span = has_changed ? took : std::min(age + took, remembered_intervals * longest);
  speed = static_cast<float>(std::max(0.0, speed + gain / span));
  surplus = static_cast<float>((surplus + gain) * (1 - took / span));
  age = static_cast<float>(span);
  interval = static_cast<float>(has_changed ? took : longest);
}

}  // namespace npc::crowd
