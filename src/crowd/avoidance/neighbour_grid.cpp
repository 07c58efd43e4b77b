#include "crowd/avoidance/neighbour_grid.hpp"

#include "base/vectors.hpp"
#include "crowd/kernels/kernels.hpp"

#include <numeric>

namespace npc::crowd {
namespace {

// Cells along a side. A smaller grid would wrap round within one scan area.
constexpr std::uint32_t least_side = 8;

}  // namespace

void NeighbourGrid::refresh(std::span<const NeighbourView> views, std::span<const BodyParams> params) {
  if (is_stale_ || !strays_.empty() || 2 * most_drift() + most_contact_range > pairing_gap) rebuild(views, params);
}

void NeighbourGrid::list_roughly(std::span<const NeighbourView> views, std::span<const BodyParams> params, Vec point,
                                 double reach, base::Vector<Slot>& found) {
  if (is_stale_ || most_drift() > cell_size) rebuild(views, params);
  found.clear();
  const auto add_if_near = [&](Slot slot) {
    const NeighbourView& view = views[slot];
    if (view.is_avoided() &&
        length_squared(Vec(view.position) - point) <= base::squared(reach + view.radius + rounding))
      found.push_back(slot);
  };
  for_each_run(point, static_cast<float>(reach) + most_drift(), [&](Run run) {
    for (std::uint32_t entry = run.first; entry < run.end; ++entry) add_if_near(entries_[entry].slot);
  });
  std::for_each(strays_.begin(), strays_.end(), add_if_near);
  base::sort_unique(found);
}

void NeighbourGrid::note_change(Slot slot) {
  if (slot >= members_.words() * base::Bits::per_word) members_.make_room(std::size_t{slot} + 1);
  members_.set(slot);
  is_stale_ = is_stale_ || strays_.size() == most_strays();
  if (!is_stale_) strays_.push_back(slot);
}

void NeighbourGrid::count_radius(float radius) {
  if (radius > largest_radius_) largest_bodies_ = 0;
  largest_radius_ = std::max(largest_radius_, radius);
  largest_bodies_ += radius == largest_radius_ ? 1 : 0;
}

void NeighbourGrid::note_radius(Slot slot, float before, float after) {
  note_change(slot);
  if (before == largest_radius_ && largest_bodies_ > 0) --largest_bodies_;
  count_radius(after);
}

void NeighbourGrid::note_step(double metres) {
  if (longest_jump_ > 0) jumped_.clear();
  drift_ += static_cast<float>(metres) + std::exchange(longest_jump_, 0.0F);
}

void NeighbourGrid::note_jump(Slot slot, double metres) {
  if (metres > pairing_gap) return note_change(slot);
  if (is_stale_ || metres == 0 || slot >= jumped_.words() * base::Bits::per_word) return;
  // Jumps of different bodies do not add up, but repeated jumps of one body do.
  if (jumped_[slot]) {
    drift_ += static_cast<float>(metres);
  } else {
    jumped_.set(slot);
    longest_jump_ = std::max(longest_jump_, static_cast<float>(metres));
  }
}

void NeighbourGrid::rebuild(std::span<const NeighbourView> views, std::span<const BodyParams> params) {
  is_stale_ = has_pairs = false;
  drift_ = longest_jump_ = largest_radius_ = 0;
  largest_bodies_ = 0;
  jumped_.make_room(views.size());
  jumped_.clear();
  members_.make_room(views.size());
  if (!std::exchange(knows_members_, true)) members_.fill();
  std::size_t count = 0;
  members_.for_each([&](Slot slot) {
    if (slot < views.size() && views[slot].is_avoided()) {
      ++count;
    } else {
      members_.set(slot, false);
    }
  });
  side_ = least_side;
  while (std::size_t{side_} * side_ < count) side_ *= 2;
  strays_.clear();
  strays_.reserve(most_strays());
  first_.assign(std::size_t{side_} * side_ + 1, 0);
  members_.for_each([&](Slot slot) {
    ++first_[index_of(views[slot].position)];
    count_radius(views[slot].radius);
  });
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  base::grow_to(size() + max_lanes, entries_);
  common_layers_ = ~0U;
  members_.for_each([&](Slot slot) {
    const NeighbourView& view = views[slot];
    entries_[--first_[index_of(view.position)]] = {view.position, view.radius, slot};
    common_layers_ &= params[slot].layers;
  });
}

}  // namespace npc::crowd
