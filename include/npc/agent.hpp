// How to describe an agent, and what can be seen of one.
#pragma once

#include <npc/export.hpp>
#include <npc/geometry.hpp>
#include <npc/ids.hpp>
#include <npc/orders.hpp>
#include <npc/reactions.hpp>
#include <npc/senses.hpp>
#include <npc/terrain.hpp>
#include <npc/tiles.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace npc {

/// An acceleration or turn rate with no limit, for sprites. Finite, so that it survives -ffast-math.
inline constexpr float instant = 1e30F;

struct AgentDef {
  Point position{};                 ///< The feet. A little inside a wall, it moves to the nearest place that fits.
  Point facing{1, 0};               ///< A direction of any length.
  float radius = 0.35F;             ///< Metres.
  float walk_speed = 1.4F;          ///< Metres per second.
  float run_speed = 4;              ///< Metres per second.
  float acceleration = 8;           ///< Metres per second squared, or `instant`.
  float turn_rate = 10;             ///< Radians per second, or `instant`.
  bool moved_by_host = false;       ///< npc only proposes `desired_velocity`; the game calls `set_position`.
  std::uint64_t user_data = 0;      ///< The game's own, repeated in every event.
  int priority = 0;                 ///< -100 to 100. In a crowd the lower gives way.
  bool immovable = false;           ///< Never steps aside: a shopkeeper. It still walks when ordered.
  bool avoided = true;              ///< If false, it and the others pass through each other: a marker.
  std::uint32_t layers = 1;         ///< A bit each. Bodies that share none pass through each other.
  std::vector<std::string> tags{};  ///< What watchers, zones and reactions know it by.
  Senses senses{};
  std::vector<Reaction> reactions{};
  std::vector<Stack> inventory{};
  int capacity = -1;        ///< Items of all kinds that it can hold; -1 is any number.
  bool opens_doors = true;  ///< A dog does not.
  std::vector<TerrainRule> terrain{};
  std::string name{};      ///< For orders to aim at, and `World::find`. Several may share one.
  float reach = 1.5F;      ///< Metres that its hands reach over a low wall, from its edge to a thing or another's edge.
  bool suspended = false;  ///< It keeps its orders, but does not move, decide or sense, and others pass through it.
  std::vector<Fact> facts{};  ///< Its own, which hide the world's of the same name.
  std::string faction{};
  bool muted = false;  ///< None of its reactions fires.
  Movement movement = Movement::Free;
  int footprint = 1;    ///< On the grid, it covers a square of this many tiles each way. `radius` is fitted to that.
  float height = 1.8F;  ///< Metres. On a baked map it needs that much headroom, and sees from near the top of it.
  float turning_radius = 0;  ///< Metres: the tightest circle that it walks, as a horse does. 0 turns on the spot.
};

/// Which animation to play. It does not flicker: a change holds for a quarter of a second. Open.
enum class Gait : std::uint8_t { Idle, Walk, Run };

/// How the latest trip stands. Open.
enum class WalkState : std::uint8_t {
  Stopped,  ///< It has no trip.
  OnWay,
  Arrived,
  NoWay,    ///< It is as near as the walls let it get.
  Blocked,  ///< Bodies are in the way. It goes on by itself when they clear.
  Gone,     ///< There is no such agent.
};

/// A copy of an agent's state. Vectors are the game's own, with height on the map's up axis.
struct Agent {
  AgentId id{};
  Vec3 position{0, 0, 0};          ///< The feet, after the latest step.
  Vec3 draw_position{0, 0, 0};     ///< Between the last two steps, for smooth motion; or on the furniture that it uses.
  Vec3 velocity{0, 0, 0};          ///< Metres per second, up and down too.
  Vec3 desired_velocity{0, 0, 0};  ///< Metres per second: apply it for a frame to a body `moved_by_host`.
  Vec3 facing{1, 0, 0};            ///< A unit vector along the ground.
  float radius = 0;                ///< Metres.
  Gait gait = Gait::Idle;
  Behaviour behaviour = Behaviour::Idle;
  WalkState walk_state = WalkState::Stopped;
  std::uint64_t user_data = 0;
  Vec3 draw_facing{1, 0, 0};  ///< `facing` between the last two steps, as `draw_position` is.
};

/// A direction on the screen, clockwise from the right.
enum class SpriteDirection : std::uint8_t { Right, DownRight, Down, DownLeft, Left, UpLeft, Up, UpRight };

/// Which way the ground's second axis runs on the screen.
enum class ScreenY : std::uint8_t { Down, Up };

/// `Right`, `Down`, `Left` or `Up`. Diagonals count as sideways, so a sprite that walks one does not flicker.
[[nodiscard]] NPC_API SpriteDirection four_way(Point facing, ScreenY screen = ScreenY::Down);
[[nodiscard]] NPC_API SpriteDirection eight_way(Point facing, ScreenY screen = ScreenY::Down);

/// These keep the sprite's `last` direction until the facing is well past its border: 15 degrees for four ways, and 10
/// for eight. A zero facing keeps it too.
[[nodiscard]] NPC_API SpriteDirection four_way(Point facing, SpriteDirection last, ScreenY screen = ScreenY::Down);
[[nodiscard]] NPC_API SpriteDirection eight_way(Point facing, SpriteDirection last, ScreenY screen = ScreenY::Down);

}  // namespace npc
