// The cells of a tile layer, from any of Tiled's encodings.
#pragma once

#include "io/tiled/element.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace npc::io::tiled {

/// A global tile id, with its flips in the top bits. Zero is no tile.
using Gid = std::uint32_t;

inline constexpr Gid flipped_across = 1U << 31U;
inline constexpr Gid flipped_down = 1U << 30U;
inline constexpr Gid flipped_diagonally = 1U << 29U;
inline constexpr Gid id_bits = (1U << 28U) - 1;  ///< The bit between is for hexagons, but lingers on converted maps.

std::optional<Gid> gid_in(std::string_view text);

/// Exactly `count` cells from the text of `holder`, which is `data` or one of its chunks. Empty after an error.
std::vector<Gid> decode_cells(const Element& data, const Element& holder, std::size_t count, Problems& problems);

}  // namespace npc::io::tiled
