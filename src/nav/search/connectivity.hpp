// Finds out whether shut doors, bodies, teleports or bans cut a goal off, far sooner than a search would by failing.
//
// It floods the triangles from both ends in turn, until the floods meet or one has nowhere left to go. So a goal in a
// locked room costs only that room. The blockers' lines cut some triangles into faces, which are flooded one by one:
//
//     +-----:-----+      Each line leaves a cut wherever it crosses an edge, and the cuts divide the outline into
//      \  a : b  /       pieces. Two pieces belong to one face unless some group of lines that touch each other has
//       \   :   /        cuts on both ways round from the one to the other.
//
// Where it is in doubt, it says that there may be a way.
#pragma once

#include "nav/search/exact_search.hpp"
#include "nav/search/query_filter.hpp"

namespace npc::nav {

/// A sliced flood: `start`, then `run` until it is no longer `Running`.
class Connectivity {
 public:
  /// The arguments must not change until it ends. `blockers` may be null.
  void start(const Mesh& mesh, const SearchRequest& request, const Blockers* blockers, QueryFilter filter = {});
  /// `Failed` means that there is no way.
  SearchStatus run(std::uint64_t allowance);
  /// After `Failed`: whether it is the goal that is shut in, and not the start.
  [[nodiscard]] bool is_goal_shut_in() const { return heads_[0] < queues_[0].size(); }
  /// Visits the triangles that the flood from the goal has reached.
  template <class Visit>
  void for_each_round_goal(Visit visit) const {
    for (const Face& face : queues_[1]) visit(cells_[face.cell].triangle);
  }
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  /// A bit for each flood.
  using Floods = std::uint8_t;
  /// Places on a triangle's outline count from 0 to 3, a unit for each side.
  struct Cut {
    double at = 0;
    std::uint32_t group = 0;
  };
  struct Piece {
    double from = 0;
    double to = 0;
    std::uint32_t face = 0;  // the index of its first piece
    Floods floods = 0;       // of the face
  };
  struct Cell {
    TriangleId triangle = none;
    std::uint32_t first_piece = 0;
    std::uint32_t end_piece = 0;
  };
  struct Face {
    std::uint32_t cell = 0;
    std::uint32_t face = 0;
  };

  std::span<const std::uint32_t> lines_in(ChunkId chunk);
  void list_cuts(TriangleId triangle);
  [[nodiscard]] bool are_separated(double one, double other) const;
  std::uint32_t cell_of(TriangleId triangle);
  [[nodiscard]] Vec point_at(TriangleId triangle, double at) const;
  [[nodiscard]] bool may_spread(std::size_t flood, TriangleId from, TriangleId to) const;
  void reach(std::size_t flood, std::uint32_t cell, std::uint32_t piece);
  void reach(std::size_t flood, Place place);
  void spread(std::size_t flood, Face from);

  const Mesh* mesh_ = nullptr;
  const Blockers* blockers_ = nullptr;
  QueryFilter filter_;
  bool starts_on_ban_ = false;
  float width_ = 0;
  bool have_met_ = false;
  std::uint64_t work_ = 0;

  std::array<base::Vector<Face>, 2> queues_;
  std::array<std::size_t, 2> heads_{};
  base::Vector<Cell> cells_;
  base::Vector<std::uint32_t> cell_ids_;  // for each triangle
  base::Vector<Piece> pieces_;
  base::SortedMap<ChunkId, std::pair<std::size_t, std::size_t>> chunk_lines_;  // ranges of the next
  base::Vector<std::uint32_t> line_ids_;
  ChunkId latest_chunk_ = none;
  std::pair<std::size_t, std::size_t> latest_lines_;
  // For one triangle.
  base::Vector<Segment> parts_;
  base::Vector<std::uint32_t> groups_;  // of each part
  base::Vector<Cut> cuts_;
};

}  // namespace npc::nav
