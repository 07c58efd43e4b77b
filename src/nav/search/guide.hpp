// The heuristic of the coarse search: landmark distances (ALT) that know one table of terrain costs, and every link.
//
// It is measured on the map without obstacles, with every door open and every link two-way. All else only makes a way
// dearer, so it stays a lower bound whatever comes and goes.
#pragma once

#include "base/lanes/baseline.hpp"
#include "base/priority_queue.hpp"
#include "nav/search/edge_points.hpp"
#include "nav/search/query_filter.hpp"

namespace npc::nav {

class Guide {
 public:
  /// What it costs to get between one place and each landmark.
  struct alignas(32) Costs : std::array<float, 8> {};

  /// `map` has no obstacles, and must outlive the guide. `links` are on it, each listed one way only.
  Guide(const Mesh& map, std::span<const float> costs, std::span<const OffMeshConnection> links);

  /// Whether searches on this mesh can use a guide. The largest maps get none, and a freed wall may open a cheaper way.
  static bool suits(const Mesh& mesh);

  /// Goes on building until it is finished, or `work` has reached this.
  void build(std::uint64_t until);
  [[nodiscard]] bool is_finished() const { return stage_ == Stage::Finished; }
  [[nodiscard]] std::uint64_t work() const { return work_; }
  [[nodiscard]] std::span<const float> costs() const { return costs_; }
  [[nodiscard]] bool is_for(std::span<const float> costs) const { return std::ranges::equal(costs, costs_); }
  /// What its figures have to be multiplied by to stay a lower bound for other costs: from 0 to 1.
  [[nodiscard]] float scale_for(std::span<const float> costs) const { return scale_between(costs_, costs); }
  static float scale_between(std::span<const float> own, std::span<const float> other);

  // `mesh` is the map, perhaps with obstacles.

  [[nodiscard]] Costs at(const Mesh& mesh, Place place) const;
  /// Those of an edge's points, or none if obstacles have changed it. They are backwards if the flag is set.
  [[nodiscard]] std::pair<const Costs*, bool> on(const Mesh& mesh, EdgeId edge) const {
    if (&mesh != map_) {
      if (mesh.dirty.has_changed(mesh.chunk_of(edge))) return {};
      edge = same_edge_in(*map_, mesh, edge);
    }
    return {&to_landmarks_[first_point_[edge]], map_->twin(edge) < edge};
  }

  /// The least that a way between two places can cost.
  static float least_between(const Costs& a, const Costs& b) {
    using namespace base::baseline;
    Floats most = 0.0F;
    for (std::size_t i = 0; i < a.size(); i += width) {
      const Floats difference = load(&a[i]) - load(&b[i]);
      most = larger(most, larger(difference, -difference));
    }
    return -least_of(-most);
  }

  /// A landmark beyond a search's goal draws it along one way, but one behind its start sends it down many.
  static bool leads_better_backwards(const Costs& from, const Costs& to) {
    float beyond = 0;
    float behind = 0;
    for (std::size_t i = 0; i < from.size(); ++i) {
      beyond = std::max(beyond, from[i] - to[i]);
      behind = std::max(behind, to[i] - from[i]);
    }
    return behind > beyond;
  }

 private:
  enum class Stage : std::uint8_t { Numbering, Joining, Labelling, Measuring, Finished };
  struct Arc {
    std::uint32_t to = 0;
    float cost = 0;
  };

  template <class Visit>
  void for_each_node_of(TriangleId triangle, EdgeId except, Visit visit) const;
  void add_arcs(Place from, EdgeId on);
  void number_points(TriangleId triangle);
  void join_points(TriangleId triangle);
  void join_links();
  void start_measuring();
  void settle_next();
  void finish_landmark();
  void advance();

  const Mesh* map_;
  std::vector<float> costs_;
  Connections links_;  // each both ways, side by side; where each starts is a node, after the points

  base::Vector<std::uint32_t> first_point_;  // of each edge and its twin, counted along the one with the lower id
  std::uint32_t points_ = 0;
  base::Vector<Costs> to_landmarks_;

  Stage stage_ = Stage::Numbering;
  std::uint32_t next_ = 0;  // triangle, node or landmark, by the stage
  std::uint64_t work_ = 0;
  // Only while it is being built.
  base::Vector<std::uint32_t> first_arc_;
  base::Vector<Arc> arcs_;
  base::Vector<std::uint32_t> component_;
  base::Vector<std::uint32_t> sources_;  // one for each component
  base::Vector<float> reached_at_;
  base::Vector<float> to_nearest_landmark_;
  base::PriorityQueue queue_;
};

}  // namespace npc::nav
