// Where banned ground cuts a goal off, finds the places on its far shore, the nearest to the goal first.
//
// It spreads from the goal over banned ground, and over islands that are known to be cut off as well. So it costs only
// the part of a lake that is nearer to the goal than the shore is.
#pragma once

#include "base/priority_queue.hpp"
#include "nav/search/exact_search.hpp"
#include "nav/search/query_filter.hpp"

namespace npc::nav {

class ShoreSearch {
 public:
  /// The arguments must not change while it is in use.
  void start(const Mesh& mesh, const SearchRequest& request, QueryFilter filter);
  /// Says that the body cannot get to a triangle.
  void cut_off(TriangleId triangle) { mark(triangle, Mark::CutOff); }
  /// `Found` for each place in turn. Call `cut_off` for its triangle before asking for the next.
  SearchStatus run(std::uint64_t allowance);
  [[nodiscard]] Place shore() const { return shore_; }
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  enum class Mark : std::uint8_t { Unknown, CutOff, Crossed };

  void mark(TriangleId triangle, Mark mark);
  void cross(TriangleId triangle);

  const Mesh* mesh_ = nullptr;
  QueryFilter filter_;
  Place goal_;
  Place shore_;
  base::PriorityQueue queue_;  // of the edges by which it enters triangles
  base::Vector<Mark> marks_;
  base::Vector<TriangleId> marked_;
  std::uint64_t work_ = 0;
};

}  // namespace npc::nav
