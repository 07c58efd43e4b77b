// What a body sees when it looks round.
#pragma once

#include "crowd/right_of_way.hpp"

#include <array>
#include <bit>

namespace npc::crowd {

/// More than can touch one body at once, with some to spare for those ahead.
inline constexpr std::uint32_t most_neighbours = 10;

/// Metres between edges at which two bodies count as touching.
inline constexpr double touching_gap = 0.2;

/// Some of a body's neighbours, a bit for each.
using Set = std::uint32_t;

inline Set all_if(bool condition) { return condition ? ~Set{0} : 0; }
inline std::uint32_t lowest_of(Set set) { return static_cast<std::uint32_t>(std::countr_zero(set)); }

/// A number for each neighbour, in whole vectors. Those past the last mean nothing, and are not worth clearing.
using Column = std::array<float, std::size_t{2} * widest>;
static_assert(most_neighbours < std::tuple_size_v<Column>);

struct VecColumn {
  Column x;
  Column y;

  [[nodiscard]] Vec operator[](std::uint32_t index) const { return {x[index], y[index]}; }
};

/// The ground that a body attends to: within `reach` of a point ahead of it.
struct Eye {
  Slot slot = 0;
  PackedVec position;
  PackedVec ahead;
  float reach = 0;
};

Eye eye_of(const Crowd& crowd, Slot slot);

/// The first part of a look round: those who may be in sight. A body glances while the one before it has yet to
/// decide, so that what it will see has time to come from memory.
struct Glance {
  Eye eye;
  std::span<const Slot> found;  ///< A whole vector can be read from any of them.
};

/// It lasts until `found` is used again.
Glance glance_round(const Crowd& crowd, Found& found, const Eye& eye);

/// The walls that a body remembers, as seen from it. Within a disc round its anchor there are no others.
struct WallsInView {
  std::array<PackedVec, remembered_walls> from;
  std::array<PackedVec, remembered_walls> to;
  std::uint32_t count = 0;
  PackedVec from_anchor;
  float known_squared = std::numeric_limits<float>::infinity();
};

/// A body's neighbours, nearest first.
struct Sight {
  std::uint32_t count = 0;
  Set seen = 0;    ///< No wall is between. The other sets may hold more than these.
  Set unsure = 0;  ///< They are beyond the walls that it remembers.
  // Each that is seen has one `Precedence`.
  Set theirs = 0;
  Set mine = 0;
  Set behind = 0;
  Set firm = 0;

  Set rank_higher = 0;
  Set rank_is_lent = 0;
  Set priority_lower = 0;
  Set are_stopping = 0;
  Set may_sleep = 0;
  Set same_queue = 0;
  Set lead_me = 0;
  Set come_to_meet = 0;
  Set at_my_goal = 0;

  std::array<Slot, std::tuple_size_v<Column>> slots;
  VecColumn offsets;  ///< From the body to the neighbour.
  VecColumn velocities;
  VecColumn intents;
  VecColumn headings;
  Column distances;  ///< Metres between their centres.
  Column radii;      ///< Of both together.
  Column remaining;
};

struct Neighbour {
  Vec offset;           ///< From the body to the neighbour.
  double distance = 0;  ///< Metres between their centres.
  double gap = 0;       ///< Metres between their edges.
  Slot slot = 0;
  Precedence precedence = Precedence::Mine;
};

/// Those of a sight, one by one.
class Neighbours {
 public:
  Neighbours(const Sight& sight, Set which);

  [[nodiscard]] const Neighbour* begin() const { return list_.data(); }
  [[nodiscard]] const Neighbour* end() const { return list_.data() + count_; }

 private:
  std::array<Neighbour, most_neighbours> list_;
  std::size_t count_ = 0;
};

/// Whether a body moving at `velocity` comes within `reach` of a point in time.
inline bool would_touch(Vec offset, Vec velocity, double reach, double seconds) {
  const double approach = dot(offset, velocity);
  const double nearest_at = std::min(approach / (length_squared(velocity) + 1e-12), seconds);
  return length_squared(offset - velocity * std::max(nearest_at, 0.0)) < reach * reach && approach > 0;
}

class Surroundings {
 public:
  /// Finds the nearest bodies that this one could run into.
  Surroundings(Crowd& crowd, Worker& worker, const Glance& glance);

  [[nodiscard]] const Sight& sight() const { return sight_; }
  /// Nearest first.
  [[nodiscard]] Neighbours neighbours() const { return {sight_, sight_.seen}; }

 private:
  Sight sight_;
};

}  // namespace npc::crowd
