// What an agent can be told to do. An order is a plain value.
#pragma once

#include <npc/geometry.hpp>
#include <npc/target.hpp>

#include <cstdint>
#include <variant>
#include <vector>

namespace npc {

/// Stands.
struct Idle {
  bool operator==(const Idle&) const = default;
};

enum class WanderStyle : std::uint8_t {
  Spots,           ///< Walks to random reachable spots, with a pause and an `Arrived` at each.
  FourDirections,  ///< Walks exactly along the ground's axes, and turns away at walls and bounds.
};

/// Roams round a home, or inside an area, until the next order.
struct Wander {
  float radius = 5;  ///< Metres from home.
  WanderStyle style = WanderStyle::Spots;
  Target home{};             ///< A point. By default, where the agent stands when ordered.
  Polygon area{};            ///< If given, it replaces `radius` and `home`.
  float shortest_pause = 1;  ///< Seconds at a spot.
  float longest_pause = 3;   ///< Seconds at a spot.
  float longest_leg = 5;     ///< Seconds: `FourDirections` picks again after a random 0 to this.
  bool run = false;

  bool operator==(const Wander&) const = default;
};

/// Written `{x, y}`, `{x, y, z}`, or `{{x, y}, wait}`.
struct Waypoint {
  Point position{};
  float wait = -1;  ///< Seconds; -1 is the patrol's `wait`.

  Waypoint() = default;
  Waypoint(Point where, float seconds = -1) : position(where), wait(seconds) {}
  template <detail::Number X, detail::Number Y>
  Waypoint(X x, Y y) : position(x, y) {}
  template <detail::Number X, detail::Number Y, detail::Number Z>
  Waypoint(X x, Y y, Z z) : position(x, y, z) {}
  template <glm::length_t N, class T, glm::qualifier Q>
  Waypoint(const glm::vec<N, T, Q>& where) : position(where) {}

  bool operator==(const Waypoint&) const = default;
};

enum class PatrolMode : std::uint8_t {
  Loop,               ///< 0 1 2 0 1 2 ...
  BackAndForth,       ///< 0 1 2 1 0 1 ...
  Once,               ///< 0 1 2, and the order ends.
  Random,             ///< Never the same waypoint twice running.
  RandomWithRepeats,  ///< May stay for another wait.
};

/// Visits waypoints, with an `Arrived` at each. One that cannot be reached gets a `NoWay` and is skipped.
struct Patrol {
  std::vector<Waypoint> waypoints{};
  PatrolMode mode = PatrolMode::Loop;
  float wait = 0;             ///< Seconds at each waypoint that has no wait of its own.
  float stop_within = 0;      ///< Metres: the arrival radius.
  bool face_next_leg = true;  ///< Turns towards the way ahead while it waits.
  bool run = false;

  bool operator==(const Patrol&) const = default;
};

/// Keeps near another agent until the next order, or until that agent is removed.
struct Follow {
  Target target{};          ///< An agent.
  float distance = -1;      ///< Metres across the ground; -1 is two of the follower's radii.
  bool run = false;         ///< A walker falls behind anything faster.
  bool match_pace = false;  ///< Trots along behind a slower leader, without stop and go.

  bool operator==(const Follow&) const = default;
};

/// Moves as `World::steer` says, and slides along walls.
struct PlayerControlled {
  bool operator==(const PlayerControlled&) const = default;
};

/// Goes to a point, or up to an agent, and ends with one `Arrived`.
/// With no way there it goes as near as it can and says `NoWay`.
struct GoTo {
  Target target{};
  float stop_within = 0;  ///< Metres, with no wall between.
  bool run = false;

  bool operator==(const GoTo&) const = default;
};

/// Open: later releases add orders. Read one with `std::get_if`, not with an exhaustive visit.
using Order = std::variant<Idle, Wander, Patrol, Follow, PlayerControlled, GoTo>;

/// Which order an agent is carrying out. Open, like `Order`.
enum class Behaviour : std::uint8_t { Idle, Wander, Patrol, Follow, PlayerControlled, GoTo };

}  // namespace npc
