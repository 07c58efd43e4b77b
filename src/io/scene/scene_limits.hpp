// A scene past these figures is refused. docs/scenes.md states them.
#pragma once

#include <cstddef>

namespace npc::io::scene_limits {

inline constexpr std::size_t bytes = std::size_t{4} << 20U;
inline constexpr int nesting = 32;   ///< Brackets inside each other, or kinds or routines that name each other.
inline constexpr int key_parts = 8;  ///< toml++ recurses once for each part of a dotted key.
inline constexpr int headers_and_key_dots = 400'000;  ///< toml++ takes time by the square of their number.
inline constexpr std::size_t maps = 1'000;            ///< Of a realm, with all that it includes.
inline constexpr int agents = 100'000;
inline constexpr std::size_t obstacles = 1'000;  ///< Each rebuilds a part of the map as it is added.

/// A few lines can ask for much: a long routine, named by another, for a large count. So what a scene expands to is
/// counted, with a point, a tag or a stack as one piece.
inline constexpr std::size_t pieces = 4'000'000;
inline constexpr std::size_t pieces_in_order = 10;
inline constexpr std::size_t pieces_in_thing = 10;  ///< A door, an item, a zone or the like.
inline constexpr std::size_t bytes_in_piece = 16;

}  // namespace npc::io::scene_limits
