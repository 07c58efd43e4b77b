// The one-way edges of a flat map. Like doors they are lines laid over the mesh, and they hold back a body's centre.
//
//        near side
//     ------------->  line      | `across` is the way that it may be crossed
//        far side               v
#pragma once

#include "base/box_index.hpp"

#include <npc/tiles.hpp>

#include <array>
#include <optional>
#include <span>
#include <vector>

namespace npc::nav {

using base::Box;
using base::Segment;
using base::Vec;

struct Mesh;

struct OneWay {
  Segment line;
  Vec across;                       ///< A unit vector.
  std::array<bool, 2> free_ends{};  ///< Which ends meet no wall, so that a body can go round them.

  /// Metres, and negative on the near side.
  [[nodiscard]] double beyond(Vec point) const { return dot(point - line.from, across); }
  /// The share of a way at which it crosses from the far side, if it does.
  [[nodiscard]] std::optional<double> stops(Segment way) const;
};

class OneWays {
 public:
  OneWays() = default;
  /// For edges that have been checked. Those in a row are joined.
  OneWays(std::span<const OneWayEdge> edges, const Mesh& mesh);

  [[nodiscard]] bool empty() const { return all_.empty(); }
  [[nodiscard]] std::span<const OneWay> all() const { return all_; }

  /// Visits those that may be in a box. Any number of threads may call it, each with its own list.
  template <class Visit>
  void for_each_near(Box box, base::Vector<std::uint32_t>& found, Visit visit) const {
    if (empty()) return;
    index_.find(box, found);
    for (const std::uint32_t index : found) visit(all_[index]);
  }
  /// The least share of a way at which one stops it.
  [[nodiscard]] std::optional<double> first_stop(Segment way) const;

 private:
  std::vector<OneWay> all_;
  base::BoxIndex index_;
};

}  // namespace npc::nav
