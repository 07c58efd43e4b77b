#include "base/box_index.hpp"

#include "base/vectors.hpp"

namespace npc::base {
namespace {

// Metres. About as far as an agent sees, and far more than it moves in a step.
constexpr double cell_size = 8;
constexpr std::uint64_t most_cells_of_a_box = 64;

std::uint64_t cell_of(double coordinate) {
  constexpr double reach = 1U << 12U;  // cells; beyond the limit of coordinates
  return static_cast<std::uint64_t>(std::clamp(coordinate / cell_size + reach, 0.0, 2 * reach));
}

constexpr std::uint64_t key_of(std::uint64_t row, std::uint64_t column) { return row << 32U | column; }

}  // namespace

void BoxIndex::clear() {
  cells_.clear();
  large_.clear();
}

void BoxIndex::add(std::uint32_t value, Box box) {
  const std::uint64_t left = cell_of(box.low.x);
  const std::uint64_t right = cell_of(box.high.x);
  if ((right - left + 1) * (cell_of(box.high.y) - cell_of(box.low.y) + 1) > most_cells_of_a_box) {
    large_.push_back(value);
    return;
  }
  for (std::uint64_t row = cell_of(box.low.y); row <= cell_of(box.high.y); ++row) {
    for (std::uint64_t column = left; column <= right; ++column) cells_.emplace_back(key_of(row, column), value);
  }
}

void BoxIndex::sort() { std::sort(cells_.begin(), cells_.end()); }

void BoxIndex::find(Box box, Vector<std::uint32_t>& found) const {
  found = large_;
  auto cell = cells_.begin();
  for (std::uint64_t row = cell_of(box.low.y); row <= cell_of(box.high.y) && cell != cells_.end(); ++row) {
    cell = std::lower_bound(cell, cells_.end(), std::pair(key_of(row, cell_of(box.low.x)), std::uint32_t{0}));
    for (const std::uint64_t last = key_of(row, cell_of(box.high.x)); cell != cells_.end() && cell->first <= last;
         ++cell) {
      found.push_back(cell->second);
    }
  }
  sort_unique(found);
}

}  // namespace npc::base
