#include "nav/tiles/tile_graph.hpp"

#include "nav/query/floors.hpp"

namespace npc::nav {
namespace {

// A game has few sizes of body. With more than this many, the cache is cleared now and then.
constexpr std::size_t most_shapes = 64;
constexpr std::uint32_t recent_side = 64;

/// Works out one page, together with a border of one tile that its steps lead to.
class PageReader {
 public:
  PageReader(TileGround ground, const TileShape& shape, Tile page)
      : ground_(ground),
        shape_(shape),
        low_(first_tile_of(page) - Tile{1, 1}),
        high_(low_ + Tile{side - 1, side - 1}) {}

  TilePage read() {
    for_each_tile(low_, high_, [this](Tile tile) { find_floor(tile); });
    const Box bounds{shape_.middle(low_), shape_.middle(high_)};
    if (ground_.mesh != nullptr) {
      for_each_wall_in(*ground_.mesh, grown(bounds, shape_.radius), 0,
                       [this](EdgeId wall) { add_wall(ground_.mesh->segment(wall)); });
    }
    base::Vector<std::uint32_t> found;
    ground_.one_ways->for_each_near(grown(bounds, shape_.footprint * shape_.tile_size), found,
                                    [this](const OneWay& edge) { add_one_way(edge); });
    TilePage page;
    for_each_tile(low_ + Tile{1, 1}, high_ - Tile{1, 1}, [&](Tile tile) {
      TileCell& cell = page[cell_of(tile)] = at(tile);
      cell.steps = steps_from(tile);
    });
    return page;
  }

 private:
  static constexpr std::int32_t side = page_side + 2;

  TileCell& at(Tile tile) { return cells_[static_cast<std::size_t>((tile.y - low_.y) * side + tile.x - low_.x)]; }

  void find_floor(Tile tile) {
    const Vec middle = shape_.middle(tile);
    TileCell& cell = at(tile) = {UINT8_MAX, std::max(std::abs(middle.x), std::abs(middle.y)) <= limits::coordinate};
    const Mesh* mesh = ground_.mesh;
    if (mesh == nullptr || !cell.has_room) return;
    const bool goes_on = triangle_ != none && tile.x > low_.x;
    triangle_ = goes_on ? locate_from(*mesh, triangle_, middle) : locate(*mesh, {middle, std::nullopt});
    cell.has_room = mesh->is_floor(triangle_);
    if (cell.has_room) cell.terrain = mesh->triangles[triangle_].terrain;
  }

  /// Visits the tiles that have room, and whose steps could come within `reach` of a line.
  template <class Visit>
  void for_each_by(Segment line, double reach, Visit visit) {
    const Box box = grown(box_of(line), reach + shape_.tile_size / 2);
    const Tile low = shape_.tile_at(box.low);
    const Tile high = shape_.tile_at(box.high);
    for_each_tile({std::max(low.x, low_.x), std::max(low.y, low_.y)},
                  {std::min(high.x, high_.x), std::min(high.y, high_.y)}, [&](Tile tile) {
                    if (at(tile).has_room) visit(tile);
                  });
  }

  void forbid(Tile tile, Direction direction) { at(tile).steps &= static_cast<Directions>(~bit_for(direction)); }

  void add_wall(Segment wall) {
    const double reach = shape_.radius - gap_tolerance;
    for_each_by(wall, reach, [&](Tile tile) {
      const double gap_squared = distance_squared(wall, shape_.middle(tile));
      if (gap_squared < reach * reach) at(tile).has_room = false;
      // Each half of a step is judged from its own end.
      for (Direction direction = 0; direction < no_direction; ++direction) {
        const double half = length_of_step(direction) * shape_.tile_size / 2;
        if (gap_squared >= base::squared(reach + half)) continue;
        const Vec middle = shape_.middle(tile);
        if (closer_than(wall, {middle, middle + unit_vector(direction) * half}, reach))
          walled_at(tile) |= bit_for(direction);
      }
    });
  }

  Directions& walled_at(Tile tile) { return walled_[static_cast<std::size_t>(&at(tile) - cells_.data())]; }

  /// It stops a body if it would stop the middle of any tile that the body covers.
  void add_one_way(const OneWay& edge) {
    const TileShape single{shape_.tile_size};
    const Tile span{shape_.footprint - 1, shape_.footprint - 1};
    for_each_by(edge.line, shape_.footprint * shape_.tile_size, [&](Tile tile) {
      for_each_tile(tile, tile + span, [&](Tile covered) {
        for (Direction direction = 0; direction < no_direction; ++direction) {
          if (edge.stops(single.step(covered, direction))) forbid(tile, direction);
        }
      });
    });
  }

  bool is_open(Tile tile, Direction direction) {
    const Tile next = neighbour(tile, direction);
    return at(tile).has_room && at(next).has_room && has(at(tile).steps, direction) &&
           !has(walled_at(tile), direction) && !has(walled_at(next), opposite(direction));
  }

  Directions steps_from(Tile tile) {
    Directions steps = 0;
    for (Direction direction = 0; direction < no_direction; ++direction) {
      const Direction left = turned(direction, 1);
      const Direction right = turned(direction, -1);
      if (is_open(tile, direction) &&
          (!is_diagonal(direction) || (is_open(tile, left) && is_open(neighbour(tile, left), right) &&
                                       is_open(tile, right) && is_open(neighbour(tile, right), left))))
        steps |= bit_for(direction);
    }
    return steps;
  }

  TileGround ground_;
  TileShape shape_;
  Tile low_;
  Tile high_;
  TriangleId triangle_ = none;
  std::array<TileCell, std::size_t{side} * side> cells_{};  // their steps are those that no one-way edge forbids
  std::array<Directions, std::size_t{side} * side> walled_{};
};

}  // namespace

const TilePage& TileGraph::find_page(TileGround ground, const TileShape& shape, Tile index) {
  const auto number = static_cast<std::uint32_t>(std::ranges::find(shapes_, shape) - shapes_.begin());
  if (number == most_shapes || pages_.size() >= most_pages) {
    forget();
    return find_page(ground, shape, index);
  }
  if (number == shapes_.size()) shapes_.push_back(shape);
  recent_.resize(std::size_t{recent_side} * recent_side);
  const Key key{index, number};
  const auto wrapped = [number](std::int32_t part) {
    return (static_cast<std::uint32_t>(part) + 23 * number) % recent_side;
  };
  const Pages::value_type*& recent = recent_[wrapped(index.y) * recent_side + wrapped(index.x)];
  if (recent == nullptr || recent->first != key) {
    auto entry = pages_.find(key);
    if (entry == pages_.end()) entry = pages_.emplace(key, PageReader(ground, shape, index).read()).first;
    recent = &*entry;
  }
  latest_ = recent;
  return recent->second;
}

void TileGraph::forget() {
  shapes_.clear();
  pages_.clear();
  recent_.clear();
  latest_ = nullptr;
}

void TileGraph::forget(Box box) {
  recent_.clear();
  latest_ = nullptr;
  std::erase_if(pages_, [&](const Pages::value_type& entry) {
    const TileShape& shape = shapes_[entry.first.shape];
    const Tile first = first_tile_of(entry.first.page);
    const Box covered{shape.middle(first - Tile{1, 1}), shape.middle(first + Tile{page_side, page_side})};
    return !is_empty(common(box, grown(covered, shape.radius)));
  });
}

}  // namespace npc::nav
