// What bounds the time and memory of reading a Tiled map. docs/tiled.md lists these.
#pragma once

#include <cstddef>

namespace npc::io::tiled {

inline constexpr std::size_t most_files = 1'000;                  ///< Tilesets and templates.
inline constexpr std::size_t most_files_deep = 8;                 ///< Each referring to the next.
inline constexpr std::size_t most_nesting = 100;                  ///< Elements, or JSON's objects and arrays.
inline constexpr std::size_t most_values = 4'000'000;             ///< Elements and attributes, in all files.
inline constexpr std::size_t most_cells = std::size_t{1} << 26U;  ///< In all layers: 256 MiB decompressed.
inline constexpr std::size_t longest_name = 1'000;                ///< Bytes, of a name, class or path.
inline constexpr std::size_t most_properties = 200;               ///< Of one agent, door or the like.
inline constexpr std::size_t most_thing_values = 1'000'000;       ///< Properties and corners of them all.
inline constexpr double farthest_pixel = 1e9;

}  // namespace npc::io::tiled
