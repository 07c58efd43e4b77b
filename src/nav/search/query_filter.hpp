// What a search has to know of one body besides its size: the price of the ground, and the links that it may take.
#pragma once

#include "base/heap.hpp"
#include "nav/query/mesh_query.hpp"

#include <bitset>
#include <span>

namespace npc::nav {

class Guide;

/// One direction of a link, for one body.
struct OffMeshConnection {
  Place from;
  Place to;
  double cost = 0;
  std::uint32_t name = none;  ///< An id that the caller chooses.
};

/// A list of connections, indexed by triangle and by island, so that a search pays only for those that it meets.
class Connections {
 public:
  /// A triangle, and the index of a connection.
  using End = std::pair<TriangleId, std::uint32_t>;

  Connections(const Mesh& mesh, float width, base::Vector<OffMeshConnection> all);

  [[nodiscard]] std::span<const OffMeshConnection> all() const { return all_; }
  [[nodiscard]] const OffMeshConnection& operator[](std::uint32_t index) const { return all_[index]; }
  [[nodiscard]] std::span<const End> leaving(TriangleId triangle) const { return ends_in(departures_, triangle); }
  [[nodiscard]] std::span<const End> arriving(TriangleId triangle) const { return ends_in(arrivals_, triangle); }
  /// No connection costs less than this for each metre between its ends.
  [[nodiscard]] double least_price() const { return least_price_; }
  /// The islands that can be reached from one, itself included. Sorted.
  void list_islands(Island start, base::Vector<Island>& islands) const;

 private:
  [[nodiscard]] std::span<const End> ends_in(const base::Vector<End>& ends, TriangleId triangle) const {
    if (!may_have_end_[triangle % may_have_end_.size()]) return {};
    return {std::lower_bound(ends.begin(), ends.end(), End(triangle, 0)),
            std::upper_bound(ends.begin(), ends.end(), End(triangle, none))};
  }

  base::Vector<OffMeshConnection> all_;
  base::Vector<End> departures_;
  base::Vector<End> arrivals_;
  std::bitset<4096> may_have_end_;
  base::Vector<std::pair<Island, Island>> crossings_;
  double least_price_ = infinity;
};

/// Like Detour's `dtQueryFilter`.
struct QueryFilter {
  static constexpr float banned = open_width;

  /// What a metre of each kind of terrain costs. If empty, 1 everywhere.
  std::span<const float> costs;
  const Connections* connections = nullptr;  ///< Null if there are none.
  const Guide* guide = nullptr;              ///< If given, it is finished. It may be for other costs.

  [[nodiscard]] bool is_plain() const { return costs.empty() && connections == nullptr; }
  [[nodiscard]] bool has_bans() const { return std::ranges::find(costs, banned) != costs.end(); }
  [[nodiscard]] float cost_of(const Triangle& floor) const { return costs.empty() ? 1 : costs[floor.terrain]; }
  /// Like `cost_of`, but finite on banned ground: a body that stands there can leave, and does so by the shortest way.
  [[nodiscard]] double price_of(const Triangle& floor) const { return std::min(cost_of(floor), 1'000.0F); }
  [[nodiscard]] bool may_step(const Triangle& from, const Triangle& to) const {
    return cost_of(to) != banned || cost_of(from) == banned;
  }
};

/// The cost of walking straight from `at` to `to`, or infinity if a ban or a gap narrower than `width` is in the way.
/// Moves `at` there.
double cost_of_line(const Mesh& mesh, const QueryFilter& filter, float width, Place& at, Vec to, std::uint64_t& work);

}  // namespace npc::nav
