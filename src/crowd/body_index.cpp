#include "crowd/body_index.hpp"

#include "base/vectors.hpp"

#include <npc/limits.hpp>

namespace npc::crowd {
namespace {

std::uint32_t index_cell_of(double coordinate) {
  constexpr double cell_size = 4;  // metres
  constexpr double positive = 1U << 20U;
  return static_cast<std::uint32_t>(coordinate / cell_size + positive);
}

}  // namespace

void BodyIndex::relink(Slot slot, const Body& body, bool is_present) {
  if (slot >= entries_.size()) {
    // With too few cells for the bodies, distant ones would share them.
    if (slot >= 2 * first_.size()) return note_change();
    base::grow_to(std::size_t{slot} + 1, entries_);
  }
  largest_radius_ = std::max(largest_radius_, body.radius);
  const std::uint32_t cell =
      is_present ? cell_at(index_cell_of(body.position.x), index_cell_of(body.position.y)) : none;
  Entry& entry = entries_[slot];
  entry.position = body.position;
  if (entry.cell == cell) return;
  if (entry.cell != none) (entry.previous != none ? entries_[entry.previous].next : first_[entry.cell]) = entry.next;
  if (entry.next != none) entries_[entry.next].previous = entry.previous;
  entry = {entry.position, cell, cell != none ? std::exchange(first_[cell], slot) : none, none};
  if (entry.next != none) entries_[entry.next].previous = slot;
}

void BodyIndex::rebuild(std::span<const Body> bodies, std::span<const BodyParams> params) {
  constexpr std::uint32_t least_index_side = 8;
  side_ = least_index_side;
  while (std::size_t{side_} * side_ < bodies.size()) side_ *= 2;
  first_.assign(std::size_t{side_} * side_, none);
  entries_.assign(bodies.size(), {});
  drift_ = largest_radius_ = 0;
  is_stale_ = false;
  for (Slot slot = 0; slot < bodies.size(); ++slot) relink(slot, bodies[slot], params[slot].present);
}

std::span<const Slot> BodyIndex::near(std::span<const Body> bodies, std::span<const BodyParams> params, Vec point,
                                      double reach, Measure measure) {
  // Metres. More than the rounding of two positions at the edge of the world.
  constexpr double rounding = 0.008;
  if (is_stale_) rebuild(bodies, params);
  // A longer reach covers the whole world anyway.
  reach = std::min(reach, 8.0 * limits::coordinate);
  reach += rounding + (measure == Measure::ToEdge ? largest_radius_ : 0);
  const std::uint32_t left = index_cell_of(point.x - reach - drift_);
  const std::uint32_t bottom = index_cell_of(point.y - reach - drift_);
  // A query that is wider than the whole hash has to visit each cell only once.
  const std::uint32_t columns = std::min(index_cell_of(point.x + reach + drift_) - left + 1, side_);
  const std::uint32_t rows = std::min(index_cell_of(point.y + reach + drift_) - bottom + 1, side_);
  found_.resize(entries_.size() + 1);
  std::size_t count = 0;
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (std::uint32_t column = 0; column < columns; ++column) {
      for (Slot slot = first_[cell_at(left + column, bottom + row)]; slot != none; slot = entries_[slot].next) {
        found_[count] = slot;
        count += length_squared(Vec(entries_[slot].position) - point) <= base::squared(reach + drift_) ? 1U : 0U;
      }
    }
  }
  return std::span(found_).first(count);
}

}  // namespace npc::crowd
