// Input past these figures is refused. Later releases may raise them.
#pragma once

#include <cstddef>

namespace npc::limits {

inline constexpr float coordinate = 10'000;  ///< Metres from the origin, along each axis.
inline constexpr float radius = 8;           ///< Metres.
inline constexpr float speed = 1'000;        ///< Metres per second.
inline constexpr float terrain_speed = 10;   ///< Times the pace.
inline constexpr float seconds = 1e9F;       ///< Any wait or run.
inline constexpr int steps_per_second = 1'000;
inline constexpr int threads = 256;  ///< That one world is lent.

inline constexpr int map_side = 4'096;                     ///< Tiles.
inline constexpr float smallest_tile = 0.01F;              ///< Metres.
inline constexpr std::size_t map_corners = 2'000'000;      ///< Of all outlines, with their crossings.
inline constexpr std::size_t map_corners_nearby = 50'000;  ///< The same, within one chunk of the map.
inline constexpr std::size_t terrain_kinds = 255;          ///< Of one map.
inline constexpr std::size_t one_way_edges = 100'000;      ///< Of one map.
inline constexpr std::size_t occluders = 10'000'000;       ///< Triangles of one map.
inline constexpr float body_height = 100;                  ///< Metres, of a body or a door.
inline constexpr std::size_t other_heights = 15;           ///< Of one surface.
inline constexpr float turning_radius = 16;                ///< Metres.
inline constexpr float place_search = 40;                  ///< Metres within which a `Reposition` looks.
inline constexpr int footprint = 5;                        ///< Tiles along each side of a body.
inline constexpr int sight_line = 256;                     ///< Tiles.

inline constexpr std::size_t agents = 4'000'000;      ///< In one world.
inline constexpr std::size_t waypoints = 100'000;     ///< Of a patrol, or corners of a wander area.
inline constexpr std::size_t interruptions = 16;      ///< Orders that one agent has set aside.
inline constexpr std::size_t routine_steps = 10'000;  ///< Of a routine and those inside it.
inline constexpr std::size_t routine_depth = 16;  ///< Routines and other orders that hold orders, inside each other.
inline constexpr std::size_t list = 1'000;        ///< An agent's tags or reactions, or the stacks in one call.
inline constexpr std::size_t objects =
    1'000'000;                                  ///< Doors, zones, spots, obstacles or loose items: each, in one world.
inline constexpr std::size_t links = 10'000;    ///< In one world.
inline constexpr std::size_t viewers = 10'000;  ///< Of one world.
inline constexpr int stack = 1'000'000'000;     ///< Items of one kind in one place.

inline constexpr std::size_t maps = 10'000;      ///< Of one realm.
inline constexpr std::size_t portals = 100'000;  ///< Of one realm.
inline constexpr std::size_t receipts =
    4'096;  ///< The latest parties that a realm would know if it were sent them again.

inline constexpr double number = 1e15;                 ///< Of a fact, either way from 0.
inline constexpr std::size_t facts = 10'000;           ///< Of the world, and of each agent.
inline constexpr std::size_t condition_bytes = 1'000;  ///< Of a condition or a formula.
inline constexpr std::size_t condition_depth = 32;     ///< Brackets, `not` and signs inside each other.
inline constexpr int days = 1'000'000;                 ///< That the clock can be set to.

}  // namespace npc::limits
