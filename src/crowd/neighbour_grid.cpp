#include "crowd/neighbour_grid.hpp"

#include <numeric>

namespace npc::crowd {

void NeighbourGrid::rebuild(std::span<const Body> bodies, std::span<const Traits> traits) {
  side_ = 8;
  while (std::size_t{side_} * side_ < bodies.size()) side_ *= 2;
  first_.assign(std::size_t{side_} * side_ + 1, 0);
  cells_.resize(bodies.size());
  largest_radius_ = 0;
  for (Slot slot = 0; slot < bodies.size(); ++slot) {
    const Body& body = bodies[slot];
    cells_[slot] = none;
    if (!body.present || !traits[slot].avoided) continue;
    cells_[slot] = (cell_of(body.position.y) & (side_ - 1)) * side_ + (cell_of(body.position.x) & (side_ - 1));
    ++first_[cells_[slot]];
    largest_radius_ = std::max(largest_radius_, body.radius);
  }
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  entries_.resize(first_.back());
  for (auto slot = static_cast<Slot>(bodies.size()); slot-- > 0;) {
    if (cells_[slot] != none)
      entries_[--first_[cells_[slot]]] = {bodies[slot].position, bodies[slot].radius, slot, traits[slot].layers};
  }
}

}  // namespace npc::crowd
