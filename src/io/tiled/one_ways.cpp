#include "io/tiled/one_ways.hpp"

#include "io/text.hpp"

#include <array>
#include <utility>
#include <vector>

namespace npc::io::tiled {
namespace {

constexpr std::array<std::string_view, 4> side_words{"up", "right", "down", "left"};

/// One for "down", two for "down-left", and none for anything else.
Sides sides_called(std::string_view text) {
  Sides sides;
  for (const std::string_view word : {text.substr(0, text.find('-')), text.substr(text.find('-') + 1)}) {
    std::size_t side = 0;
    while (side < sides.size() && !is_keyword(word, side_words[side])) ++side;
    if (side == sides.size()) return {};
    sides.set(side);
  }
  return sides;
}

}  // namespace

OneWayMarks one_way_marks(const Tile& tile) {
  constexpr std::string_view grid_engine = "ge_collide_";  // As in ge_collide_down.
  OneWayMarks marks;
  std::vector<std::pair<Sides, std::string_view>> others;
  for (const Element* list : {tile.properties, tile.old_properties}) {
    if (list == nullptr) continue;
    for (const Element& property : list->children) {
      const std::string_view name = trimmed(property.value("name"));
      const std::string_view value = trimmed(text_of_property(property));
      Sides sides;
      if (is_keyword(name.substr(0, grid_engine.size()), grid_engine) && is_true(value)) {
        sides = sides_called(name.substr(grid_engine.size()));
      } else if (same_keyword(name, "one_way") && !value.empty() && !is_keyword(value, "false") && value != "0") {
        sides = sides_called(value);
      } else {
        continue;
      }
      if (sides.count() == 1) {
        marks.closed |= sides;
      } else {
        others.emplace_back(sides, name);
      }
    }
  }
  // A diagonal step is barred by either side that it passes, so a corner beside a closed side says nothing more.
  for (const auto& [sides, name] : others) {
    if ((sides & marks.closed).none()) marks.unclear = name;
  }
  return marks;
}

Sides flipped(Sides sides, Gid gid, const Grid& grid) {
  constexpr std::array<std::array<int, 2>, 4> outwards{{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};
  Sides drawn;
  for (std::size_t side = 0; side < sides.size(); ++side) {
    if (!sides[side]) continue;
    auto [x, y] = outwards[side];
    // Flips are made on the screen.
    if (grid.is_isometric) std::tie(x, y) = std::pair(x - y, x + y);
    if ((gid & flipped_diagonally) != 0) std::swap(x, y);
    if ((gid & flipped_across) != 0) x = -x;
    if ((gid & flipped_down) != 0) y = -y;
    if (grid.is_isometric) std::tie(x, y) = std::pair((y + x) / 2, (y - x) / 2);
    drawn.set(static_cast<std::size_t>(std::ranges::find(outwards, std::array{x, y}) - outwards.begin()));
  }
  return drawn;
}

}  // namespace npc::io::tiled
