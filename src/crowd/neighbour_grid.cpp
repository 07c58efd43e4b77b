#include "crowd/neighbour_grid.hpp"

#include "base/vectorise.hpp"

#include <numeric>

namespace npc::crowd {
namespace {

// Cells. A smaller grid would wrap within what one body sees.
constexpr std::uint32_t least_side = 8;
// Entries of a row that are tested side by side. More than this in two cells is a throng, where few have room anyhow.
constexpr std::uint32_t window = 8;
// Metres. More than the rounding of two floats at the edge of the world.
constexpr float float_slack = 0.002F;

}  // namespace

void NeighbourGrid::rebuild(std::span<const Body> bodies, std::span<const Traits> traits, double step_seconds) {
  side_ = least_side;
  while (std::size_t{side_} * side_ < bodies.size()) side_ *= 2;
  first_.assign(std::size_t{side_} * side_ + 1, 0);
  elbow_room_.resize(bodies.size());
  unsorted_.resize(bodies.size());
  largest_radius_ = 0;
  std::size_t count = 0;
  for (Slot slot = 0; slot < bodies.size(); ++slot) {
    const Body& body = bodies[slot];
    if (!body.present || !traits[slot].avoided) continue;
    const std::uint32_t cell =
        (cell_of(body.position.y) & (side_ - 1)) * side_ + (cell_of(body.position.x) & (side_ - 1));
    unsorted_[count++] = {{body.position, body.radius, slot, traits[slot].layers}, cell};
    ++first_[cell];
    largest_radius_ = std::max(largest_radius_, body.radius);
    // A move may take up half of a gap.
    elbow_room_[slot] = body.coast.pace > 0 ? static_cast<float>(2 * step_seconds * body.pace) + float_slack : 0;
  }
  std::partial_sum(first_.begin(), first_.end(), first_.begin());

  // A window may reach past the last entry, where it finds bodies that are nowhere.
  for (std::vector<float>* field : {&xs_, &ys_, &radii_}) field->resize(count + window);
  std::fill_n(&xs_[count], window, std::numeric_limits<float>::infinity());
  slots_.resize(count);
  layers_.resize(count);
  for (std::size_t i = count; i-- > 0;) {
    const Entry& entry = unsorted_[i].entry;
    const std::uint32_t at = --first_[unsorted_[i].cell];
    xs_[at] = entry.position.x;
    ys_[at] = entry.position.y;
    radii_[at] = entry.radius;
    slots_[at] = entry.slot;
    layers_[at] = entry.layers;
  }
  // In the grid's own order the neighbours are in the cache already.
  for (std::uint32_t i = 0; i < count; ++i) {
    float& room = elbow_room_[slots_[i]];
    if (room > 0) room = is_surely_alone(i, room) ? room : 0;
  }
}

/// Tests a fixed window in each of two rows, which takes no branch. If those do not cover enough, it is not sure.
bool NeighbourGrid::is_surely_alone(std::uint32_t entry, float room) const {
  const float x = xs_[entry];
  const float y = ys_[entry];
  const float reach = radii_[entry] + room + float_slack;
  const double span = reach + largest_radius_;
  const std::uint32_t row = cell_of(y - span);
  const std::uint32_t from = cell_of(x - span) & (side_ - 1);
  const std::uint32_t to = from + cell_of(x + span) - cell_of(x - span) + 1;
  if (cell_of(y + span) > row + 1 || to > side_) return false;

  std::uint32_t within = 0;
  std::uint32_t longest_run = 0;
  for (const std::uint32_t each : {row, row + 1}) {
    const std::uint32_t* cells = &first_[std::size_t{each & (side_ - 1)} * side_];
    const std::size_t first = cells[from];
    longest_run = std::max(longest_run, cells[to] - cells[from]);
    NPC_VECTOR_LOOP
    for (std::size_t i = 0; i < window; ++i) {
      const float dx = xs_[first + i] - x;
      const float dy = ys_[first + i] - y;
      const float apart = reach + radii_[first + i];
      within += dx * dx + dy * dy < apart * apart ? 1U : 0U;
    }
  }
  // It finds itself.
  return within == 1 && longest_run <= window;
}

}  // namespace npc::crowd
