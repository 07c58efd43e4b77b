// A uniform grid of bodies, built by counting sort. It wraps round like a spatial hash, so its size depends on the
// number of bodies, not on the map.
//
// It is rebuilt only once in several steps, as a Verlet list is. Meanwhile a query is widened by the most that any body
// can have moved, and tests what it finds against present positions. So results never depend on when it was built, and
// no snapshot holds it.
#pragma once

#include "base/bits.hpp"
#include "base/hints.hpp"
#include "crowd/body.hpp"

#include <span>

namespace npc::crowd {

/// The most clear space, in metres, that the broad phase guarantees round a body. That is two steps at a run.
inline constexpr float most_contact_range = 0.15F;

class NeighbourGrid {
 public:
  /// Metres between edges within which two bodies are listed as a pair. More makes the grid last longer.
  static constexpr float pairing_gap = 0.7F;
  /// Metres. More than the rounding of two positions at the edge of the world.
  static constexpr float rounding = 0.004F;

  /// A body as of the latest build. The kernels read it as one quad.
  struct alignas(16) Entry {
    PackedVec position;
    float radius = 0;
    Slot slot = 0;
  };
  struct Run {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
  };

  bool has_pairs = false;  ///< The workers have listed the close pairs since the latest build.

  /// Builds it anew if a pair that is not listed could be about to touch.
  void refresh(std::span<const NeighbourView> views, std::span<const BodyParams> params);
  /// Lists, once each and in order, at least the bodies whose edges are within `reach` of a point. It needs no
  /// `refresh`, so a game that places many bodies between two steps does not pay for a build each time.
  void list_roughly(std::span<const NeighbourView> views, std::span<const BodyParams> params, Vec point, double reach,
                    base::Vector<Slot>& found);
  /// Anything about any body may have changed.
  void note_change() {
    is_stale_ = true;
    knows_members_ = false;
  }
  /// One body has come or gone, or has changed its size.
  void note_change(Slot slot);
  /// A radius is negative for a body that is not avoided.
  void note_radius(Slot slot, float before, float after);
  /// Any number of bodies have each moved this far at most.
  void note_step(double metres);
  /// One body has been put this far from where it was.
  void note_jump(Slot slot, double metres);

  /// The array is padded, so a whole SIMD vector can be read from any entry.
  [[nodiscard]] const Entry* entries() const { return entries_.data(); }
  /// If so, all bodies collide with each other, and queries need not test layers.
  [[nodiscard]] bool shares_a_layer() const { return common_layers_ != 0; }
  [[nodiscard]] std::uint32_t size() const { return first_.back(); }
  [[nodiscard]] float largest_radius() const { return largest_radius_; }
  /// Whether that is exact, even without a `refresh`.
  [[nodiscard]] bool knows_largest_radius() const { return !is_stale_ && largest_bodies_ > 0; }
  /// Metres that any body may be from its entry.
  [[nodiscard]] float most_drift() const { return drift_ + longest_jump_ + rounding; }

  /// Visits runs that hold all entries whose edges are within `reach` of a point.
  template <class Visit>
  NPC_ALWAYS_INLINE void for_each_run(PackedVec point, float reach, Visit visit) const {
    const float span = reach + largest_radius_ + rounding;
    const std::uint32_t first_row = cell_of(point.y - span);
    for_each_run_in(first_row, std::min(cell_of(point.y + span) - first_row + 1, side_), columns_round(point.x, span),
                    visit);
  }

  /// Prefetches the cells that `for_each_run` will read.
  NPC_ALWAYS_INLINE void prefetch_cells(PackedVec point, float reach) const {
    const float span = reach + largest_radius_;
    const std::uint32_t column = cell_of(point.x) & (side_ - 1);
    const std::uint32_t first_row = cell_of(point.y - span);
    const std::uint32_t rows = std::min(cell_of(point.y + span) - first_row + 1, side_);
    for (std::uint32_t row = 0; row < rows; ++row) base::prefetch(cells_of(first_row + row) + column);
  }

  /// Prefetches the entries of those cells. Call some time after `prefetch_cells`.
  NPC_ALWAYS_INLINE void prefetch_entries(PackedVec point, float reach) const {
    const float span = reach + largest_radius_;
    const std::uint32_t column = cell_of(point.x - span) & (side_ - 1);
    const std::uint32_t first_row = cell_of(point.y - span);
    const std::uint32_t rows = std::min(cell_of(point.y + span) - first_row + 1, side_);
    for (std::uint32_t row = 0; row < rows; ++row) {
      const Entry* first = &entries_[cells_of(first_row + row)[column]];
      base::prefetch_all(first[0], first[3], first[7]);
    }
  }

  /// As `for_each_run` round an entry, but visits only later entries and rows, so that each pair is found once.
  template <class Visit>
  NPC_ALWAYS_INLINE void for_each_later_run(std::uint32_t entry, PackedVec point, float reach, Visit visit) const {
    const float span = reach + largest_radius_ + rounding;
    const std::uint32_t row = cell_of(point.y);
    const Run columns = columns_round(point.x, span);
    const std::uint32_t* cells = cells_of(row);
    const std::uint32_t end = cells[std::min(columns.end, side_)];
    visit(Run{std::min(std::max(cells[columns.first], entry + 1), end), end});
    if (columns.end > side_) visit(Run{cells[0], cells[columns.end - side_]});
    for_each_run_in(row + 1, std::min(cell_of(point.y + span) - row, side_), columns, visit);
  }

 private:
  /// Metres. About two people wide, which keeps both the near and the far queries short.
  static constexpr double cell_size = 2;

  static std::uint32_t cell_of(double coordinate) {
    constexpr double positive = 1U << 20U;
    return static_cast<std::uint32_t>(coordinate / cell_size + positive);
  }
  [[nodiscard]] std::uint32_t index_of(PackedVec point) const {
    return (cell_of(point.y) & (side_ - 1)) * side_ + (cell_of(point.x) & (side_ - 1));
  }
  [[nodiscard]] const std::uint32_t* cells_of(std::uint32_t row) const {
    return &first_[std::size_t{row & (side_ - 1)} * side_];
  }
  /// The range may end past the grid's side, and then continues from column 0.
  [[nodiscard]] Run columns_round(float x, float span) const {
    const std::uint32_t first = cell_of(x - span);
    const std::uint32_t from = first & (side_ - 1);
    return {from, from + std::min(cell_of(x + span) - first + 1, side_)};
  }

  template <class Visit>
  NPC_ALWAYS_INLINE void for_each_run_in(std::uint32_t first_row, std::uint32_t rows, Run columns, Visit& visit) const {
    for (std::uint32_t row = 0; row < rows; ++row) {
      const std::uint32_t* cells = cells_of(first_row + row);
      visit(Run{cells[columns.first], cells[std::min(columns.end, side_)]});
      if (columns.end > side_) visit(Run{cells[0], cells[columns.end - side_]});
    }
  }

  /// About four times the root of the number of bodies, at which reading the strays costs as much as the builds saved.
  [[nodiscard]] std::size_t most_strays() const { return std::size_t{4} * side_; }
  void count_radius(float radius);
  void rebuild(std::span<const NeighbourView> views, std::span<const BodyParams> params);

  std::uint32_t side_ = 1;  // cells; a power of two
  std::uint32_t common_layers_ = 0;
  float largest_radius_ = 0;
  std::uint32_t largest_bodies_ = 0;  // how many have that radius
  float drift_ = 0;
  float longest_jump_ = 0;  // of those in `jumped_`
  bool is_stale_ = true;
  bool knows_members_ = false;
  base::Bits members_;  // at least the bodies that are avoided, so that a build need not look at the rest
  base::Bits jumped_;
  base::Vector<Slot> strays_;                // bodies of which the entries say nothing true any more
  base::Vector<std::uint32_t> first_{0, 0};  // for each cell, its first entry
  base::Vector<Entry> entries_;
};

}  // namespace npc::crowd
