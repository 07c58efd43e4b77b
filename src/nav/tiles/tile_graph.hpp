// Which steps between tiles the ground allows. It is read off the mesh, so it knows of obstacles, changed tiles and
// walls that fill only part of a tile. It is worked out a page at a time when first asked for, and is only a cache.
#pragma once

#include "base/heap.hpp"
#include "nav/mesh.hpp"
#include "nav/one_ways.hpp"
#include "nav/tiles/tile.hpp"

namespace npc::nav {

inline constexpr int page_bits = 4;
inline constexpr std::int32_t page_side = 1 << page_bits;
inline constexpr std::size_t page_cells = std::size_t{page_side} * page_side;
/// A few more than the largest map has.
inline constexpr std::size_t most_pages = 70'000;

constexpr Tile page_of(Tile tile) { return {tile.x >> page_bits, tile.y >> page_bits}; }
constexpr Tile first_tile_of(Tile page) { return {page.x * page_side, page.y * page_side}; }
constexpr std::uint32_t cell_of(Tile tile) {
  return static_cast<std::uint32_t>((tile.y & (page_side - 1)) << page_bits | (tile.x & (page_side - 1)));
}

struct TileCell {
  Directions steps = 0;  ///< A diagonal is allowed only if both ways round it are.
  bool has_room = false;
  TerrainKind terrain = 0;

  /// Whether it is part of a passage that is only as wide as the body.
  [[nodiscard]] bool is_narrow() const { return (steps & ~straight_directions) == 0 && std::popcount(steps) <= 2; }
};

using TilePage = std::array<TileCell, page_cells>;

/// What the graph is read from. The mesh is null on a bare open plane.
struct TileGround {
  const Mesh* mesh = nullptr;
  const OneWays* one_ways = nullptr;
};

class TileGraph {
 public:
  /// Valid until the next call.
  const TilePage& page(TileGround ground, const TileShape& shape, Tile index) {
    if (latest_ != nullptr && latest_->first.page == index && shapes_[latest_->first.shape] == shape)
      return latest_->second;
    return find_page(ground, shape, index);
  }
  TileCell cell(TileGround ground, const TileShape& shape, Tile tile) {
    return page(ground, shape, page_of(tile))[cell_of(tile)];
  }

  /// Call when the mesh has changed: anywhere, or only within a box.
  void forget();
  void forget(Box box);

 private:
  struct Key {
    Tile page;
    std::uint32_t shape = 0;

    auto operator<=>(const Key&) const = default;
  };
  using Pages = base::SortedMap<Key, TilePage>;

  const TilePage& find_page(TileGround ground, const TileShape& shape, Tile index);

  base::Vector<TileShape> shapes_;
  Pages pages_;
  base::Vector<const Pages::value_type*> recent_;  // a direct-mapped cache in front of those
  const Pages::value_type* latest_ = nullptr;
};

}  // namespace npc::nav
