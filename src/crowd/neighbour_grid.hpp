// Bodies sorted into square cells. The grid wraps round, so its size depends on the number of bodies, not on the map.
#pragma once

#include "crowd/body.hpp"

#include <array>
#include <span>
#include <utility>
#include <vector>

namespace npc::crowd {

class NeighbourGrid {
 public:
  struct Entry {
    PackedVec position;
    float radius = 0;
    Slot slot = 0;
    std::uint32_t layers = 0;
  };

  /// Takes in the bodies that others avoid.
  void rebuild(std::span<const Body> bodies, std::span<const Traits> traits, double step_seconds);

  /// Metres round a coasting body's edge that were found empty: enough for a step at its pace, or else 0.
  [[nodiscard]] float elbow_room(Slot slot) const { return elbow_room_[slot]; }

  /// Visits each body whose edge is within `reach` of a point, with the vector to its centre.
  template <class Visit>
  void for_each_near(Vec point, double reach, Visit visit) const {
    // Which bodies are in reach is as good as random, so they are listed without a branch, and visited afterwards.
    std::array<std::uint32_t, most_listed> found;
    std::size_t count = 0;
    const auto visit_found = [&] {
      for (const std::uint32_t i : std::span(found).first(std::exchange(count, 0)))
        visit(Entry{Vec{xs_[i], ys_[i]}, radii_[i], slots_[i], layers_[i]}, Vec{xs_[i], ys_[i]} - point);
    };
    for_each_run(point, reach + largest_radius_, [&](std::uint32_t first, std::uint32_t end) {
      for (std::uint32_t i = first; i < end; ++i) {
        found[count] = i;
        count += length_squared(Vec{xs_[i], ys_[i]} - point) < base::squared(reach + radii_[i]) ? 1U : 0U;
        if (count == found.size()) visit_found();
      }
    });
    visit_found();
  }

  [[nodiscard]] float largest_radius() const { return largest_radius_; }
  /// What a snapshot holds. A plan that a command finishes between steps depends on it.
  float& stored() { return largest_radius_; }

 private:
  /// Metres. About two people wide, which keeps both the near and the far queries short.
  static constexpr double cell_size = 2;
  /// More than most queries find. A longer list is visited in parts.
  static constexpr std::size_t most_listed = 32;

  static std::uint32_t cell_of(double coordinate) {
    constexpr double positive = 1U << 20U;
    return static_cast<std::uint32_t>(coordinate / cell_size + positive);
  }

  /// Visits the runs of entries in the cells that come within `span` of a point.
  template <class Visit>
  void for_each_run(Vec point, double span, Visit visit) const {
    const std::uint32_t first_column = cell_of(point.x - span);
    const std::uint32_t first_row = cell_of(point.y - span);
    const std::uint32_t columns = std::min(cell_of(point.x + span) - first_column + 1, side_);
    const std::uint32_t rows = std::min(cell_of(point.y + span) - first_row + 1, side_);
    const std::uint32_t from = first_column & (side_ - 1);
    for (std::uint32_t row = 0; row < rows; ++row) {
      const std::uint32_t* cells = &first_[std::size_t{(first_row + row) & (side_ - 1)} * side_];
      visit(cells[from], cells[std::min(from + columns, side_)]);
      if (from + columns > side_) visit(cells[0], cells[from + columns - side_]);
    }
  }

  [[nodiscard]] bool is_surely_alone(std::uint32_t entry, float room) const;

  struct Unsorted {
    Entry entry;
    std::uint32_t cell = 0;
  };

  std::uint32_t side_ = 1;  // cells; a power of two
  float largest_radius_ = 0;
  std::vector<std::uint32_t> first_{0, 0};  // for each cell, its first entry
  std::vector<Unsorted> unsorted_;
  // The entries, an array for each field so that several can be tested at once.
  std::vector<float> xs_;
  std::vector<float> ys_;
  std::vector<float> radii_;
  std::vector<Slot> slots_;
  std::vector<std::uint32_t> layers_;
  std::vector<float> elbow_room_;  // for each slot
};

}  // namespace npc::crowd
