#include "crowd/neighbour_grid.hpp"

#include "base/grow.hpp"
#include "crowd/kernels.hpp"

#include <numeric>

namespace npc::crowd {
namespace {

// Cells. A smaller grid would wrap within what one body sees.
constexpr std::uint32_t least_side = 8;

}  // namespace

void NeighbourGrid::refresh(std::span<const Signal> signals, std::span<const Traits> traits) {
  if (is_stale_ || 2 * leeway() + most_elbow_room > pairing_gap) rebuild(signals, traits);
}

void NeighbourGrid::note_step(double metres) {
  if (longest_jump_ > 0) jumped_.clear();
  drift_ += static_cast<float>(metres) + std::exchange(longest_jump_, 0.0F);
}

void NeighbourGrid::note_jump(Slot slot, double metres) {
  if (is_stale_ || metres == 0 || slot >= jumped_.words() * base::Bits::per_word) return;
  // Only the jumps of one body add up.
  if (jumped_[slot]) {
    drift_ += static_cast<float>(metres);
  } else {
    jumped_.set(slot);
    longest_jump_ = std::max(longest_jump_, static_cast<float>(metres));
  }
}

void NeighbourGrid::rebuild(std::span<const Signal> signals, std::span<const Traits> traits) {
  is_stale_ = has_pairs = false;
  drift_ = longest_jump_ = largest_radius_ = 0;
  jumped_.make_room(signals.size());
  jumped_.clear();
  side_ = least_side;
  while (std::size_t{side_} * side_ < signals.size()) side_ *= 2;
  first_.assign(std::size_t{side_} * side_ + 1, 0);
  for (const Signal& signal : signals) {
    if (!signal.is_shown()) continue;
    ++first_[index_of(signal.position)];
    largest_radius_ = std::max(largest_radius_, signal.radius);
  }
  std::partial_sum(first_.begin(), first_.end(), first_.begin());

  base::grow_to(size() + widest, entries_);
  common_layers_ = ~0U;
  for (auto slot = static_cast<Slot>(signals.size()); slot-- > 0;) {
    const Signal& signal = signals[slot];
    if (!signal.is_shown()) continue;
    entries_[--first_[index_of(signal.position)]] = {signal.position, signal.radius, slot};
    common_layers_ &= traits[slot].layers;
  }
}

}  // namespace npc::crowd
