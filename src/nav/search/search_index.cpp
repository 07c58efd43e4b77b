#include "nav/search/search_index.hpp"

#include "base/priority_queue.hpp"
#include "nav/query/mesh_query.hpp"
#include "nav/search/visibility_sweep.hpp"

#include <map>

namespace npc::nav {
namespace {

// A map gets no index past these limits: a second or two, about 50 MB kept and as much again while building.
constexpr std::uint64_t most_index_triangles = 80'000'000;
constexpr std::uint64_t most_index_steps = 6'000'000;
constexpr std::uint64_t most_index_edges = 1'500'000;
constexpr std::size_t most_index_corners = 200'000;
// Beyond this many wedges, which take 36 MB, only the wedges are left out.
constexpr std::size_t most_wedges = 1'500'000;
// The cost is estimated from one corner in this many, or from this many corners if that is fewer.
constexpr std::size_t index_sampling = 64;
constexpr std::size_t most_index_samples = 128;
// Metres. Clearance is measured up to this. For a body that needs more, string pulling looks for corners itself.
constexpr double most_clearance = 4;
// Measuring clearance is quadratic in the corners in sight. Beyond this many it is stored as 0.
constexpr std::size_t most_seen_for_clearance = 400;
// The relative error allowed for in a landmark distance: a dozen roundings of a float.
constexpr float landmark_error = 1e-6F;

class SearchIndexBuilder {
 public:
  explicit SearchIndexBuilder(const Mesh& mesh) : mesh_(mesh), leaving_(mesh.corners.size(), none) {
    for (EdgeId edge = 0; edge < edge_of(static_cast<TriangleId>(mesh.triangles.size()), 0); ++edge) {
      if (side_index(edge) == 3 || mesh.corner_at(edge) == none) continue;
      if (mesh.is_wall(edge) || !mesh.corners[mesh.corner_at(edge)].is_reflex) leaving_[mesh.corner_at(edge)] = edge;
    }
  }

  bool is_affordable() {
    const std::size_t stride = std::max(index_sampling, leaving_.size() / most_index_samples);
    index_.corners.resize(leaving_.size());
    wedges_.emplace(mesh_);
    for (std::size_t corner = stride / 2; corner < leaving_.size(); corner += stride) {
      list_edges(static_cast<std::uint32_t>(corner));
      if (is_too_much(static_cast<double>(stride))) return false;
    }
    steps_.clear();
    index_.visibility_edges.clear();
    if (wedges_ && stride * wedges_->size() <= 2 * most_wedges) {
      wedges_.emplace(mesh_);
    } else {
      wedges_.reset();
    }
    return true;
  }

  std::shared_ptr<const SearchIndex> build() {
    const std::uint64_t sampled = sweep_.crossed();
    for (std::uint32_t corner = 0; corner < leaving_.size(); ++corner) {
      list_edges(corner);
      first_step_.push_back(steps_.size());
      // The sample may have missed the worst.
      if (is_too_much(0.5)) return nullptr;
    }
    index_.visibility_edges.shrink_to_fit();
    if (wedges_) index_.wedges = wedges_->finish();
    wedges_.reset();
    index_.usual_sweep = (sweep_.crossed() - sampled) / leaving_.size();
    const auto floors = std::ranges::count_if(mesh_.triangles, [&](const Triangle& triangle) {
      return triangle.is_floor() && mesh_.layout->chunks[triangle.chunk].height_class == 0;
    });
    index_.triangle_area = mesh_.regions.floor_area() / static_cast<double>(floors);
    measure_landmark_distances();
    return std::make_shared<const SearchIndex>(std::move(index_));
  }

 private:
  /// An edge of the graph on which landmark distances are measured.
  struct Step {
    std::uint32_t corner = 0;
    float length = 0;
  };

  [[nodiscard]] bool is_too_much(double times) const {
    const auto exceeds = [times](std::uint64_t so_far, std::uint64_t most) {
      return times * static_cast<double>(so_far) > static_cast<double>(most);
    };
    return exceeds(sweep_.crossed(), most_index_triangles) || exceeds(steps_.size(), most_index_steps) ||
           exceeds(index_.visibility_edges.size(), most_index_edges);
  }

  /// Fills `seen_`, and returns a box round all that is in sight.
  Box look_from(std::uint32_t corner) {
    seen_.clear();
    Box sight;
    ChunkId last_chunk = none;
    const auto take_in = [&](EdgeId edge) {
      if (std::exchange(last_chunk, mesh_.chunk_of(edge)) != mesh_.chunk_of(edge))
        sight = joined(sight, mesh_.layout->chunks[last_chunk].rect.box());
    };
    fan_.clear();
    mesh_.for_each_spoke(leaving_[corner], [&](EdgeId spoke) {
      fan_.push_back(triangle_of(spoke));
      take_in(spoke);
    });
    sweep_.run(mesh_, mesh_.corners[corner].position, fan_, 0, SIZE_MAX,
               wedges_ ? VisibilitySweep::DeadEnds::Enter : VisibilitySweep::DeadEnds::Skip);
    for (const auto& [spoke, narrowest] : sweep_.seen())
      seen_.push_back({mesh_.start(spoke), mesh_.corner_at(spoke), spoke, narrowest});
    for (const VisibilitySweep::Cone& cone : sweep_.cones()) take_in(cone.entering);
    return sight;
  }

  /// Only corners in sight count: any other is hidden by one that is nearer to the line.
  [[nodiscard]] float clearance_of(Vec from, Vec to) const {
    const Vec heading = to - from;
    const double whole = length_squared(heading);
    double least = most_clearance * std::sqrt(whole);
    for (const VisibilityEdge& other : seen_) {
      const double aside = std::abs(cross(heading, other.to - from));
      if (aside >= least) continue;
      const double ahead = dot(heading, other.to - from);
      if (ahead > 0 && ahead < whole && mesh_.corners[other.corner].is_reflex) least = aside;
    }
    return static_cast<float>(least / std::sqrt(whole));
  }

  /// Fills in how a path wraps the corner at the line's far end. False if no path could turn there.
  bool describe_end(Vec from, VisibilityEdge& line) const {
    const Corner& end = mesh_.corners[line.corner];
    const Vec position = end.position;
    if (!end.is_plain()) return true;
    line.narrowest_at_end = end.narrowest_bottleneck;
    if (can_wrap(position - from, end.last - position, 1)) line.side = 1;
    if (can_wrap(position - from, end.first - position, -1)) line.side = -1;
    return line.side != 0;
  }

  void list_edges(std::uint32_t index) {
    const Corner& corner = mesh_.corners[index];
    const Vec from = corner.position;
    SearchIndex::CornerVisibility& visibility = index_.corners[index];
    visibility.spoke = leaving_[index];
    visibility.is_listed = corner.is_plain();
    seen_.clear();
    if (corner.is_reflex || (wedges_ && corner.narrowest_bottleneck < wedge_width_cap)) {
      visibility.seen = look_from(index);
      if (wedges_) wedges_->add(index, sweep_);
      if (wedges_ && wedges_->size() > most_wedges) wedges_.reset();
    }
    // A kink in a bottleneck never stops a point, so it plays no part in landmark distances.
    if (!corner.is_reflex) return;
    for (const VisibilityEdge& line : seen_) {
      if (!visibility.is_listed || can_leave(corner, 1, line.to - from) || can_leave(corner, -1, line.to - from))
        steps_.push_back({line.corner, static_cast<float>(distance(from, line.to))});
    }
    std::vector<VisibilityEdge>& lines = index_.visibility_edges;
    visibility.starts[0] = static_cast<std::uint32_t>(lines.size());
    for (const int side : {1, -1}) {
      const auto first = std::ssize(lines);
      for (VisibilityEdge line : seen_) {
        if (!visibility.is_listed || !can_leave(corner, side, line.to - from) || !describe_end(from, line)) continue;
        if (seen_.size() <= most_seen_for_clearance) line.clearance = clearance_of(from, line.to);
        lines.push_back(line);
      }
      std::sort(lines.begin() + first, lines.end(), [&](const VisibilityEdge& a, const VisibilityEdge& b) {
        const double turn = cross(b.to - from, a.to - from) * side;
        return turn != 0 ? turn > 0
                         : std::tuple(length_squared(a.to - from), a.spoke, a.width) <
                               std::tuple(length_squared(b.to - from), b.spoke, b.width);
      });
      visibility.starts[side > 0 ? 1 : 2] = static_cast<std::uint32_t>(lines.size());
    }
  }

  /// Dijkstra's method, from one corner of each island at once.
  void measure_from(std::span<const std::uint32_t> sources, std::vector<double>& metres) {
    metres.assign(leaving_.size(), infinity);
    base::PriorityQueue queue;
    const auto relax = [&](std::uint32_t corner, double cost) {
      if (cost >= metres[corner]) return;
      metres[corner] = cost;
      queue.push({static_cast<float>(cost), corner});
    };
    for (const std::uint32_t source : sources) {
      metres[source] = 0;
      look_from(source);
      for (const VisibilityEdge& line : seen_) relax(line.corner, distance(mesh_.corners[source].position, line.to));
    }
    while (!queue.empty()) {
      const auto [queued_at, corner] = queue.pop();
      const double cost = metres[corner];
      if (queued_at > static_cast<float>(cost)) continue;
      for (std::size_t i = first_step_[corner]; i < first_step_[corner + 1]; ++i)
        relax(steps_[i].corner, cost + steps_[i].length);
    }
  }

  /// Farthest-point selection: each landmark is the corner of its island that is furthest from those before it.
  void measure_landmark_distances() {
    std::map<Island, std::uint32_t> numbers;
    std::vector<std::uint32_t> island(leaving_.size(), none);
    std::vector<std::uint32_t> sources;
    for (std::uint32_t corner = 0; corner < leaving_.size(); ++corner) {
      if (!mesh_.corners[corner].is_reflex) continue;
      const auto number = static_cast<std::uint32_t>(sources.size());
      island[corner] = numbers.try_emplace(island_of(mesh_, triangle_of(leaving_[corner]), 0), number).first->second;
      if (island[corner] == number) sources.push_back(corner);
    }
    std::vector<double> metres;
    std::vector<double> from_any;
    measure_from(sources, from_any);
    index_.landmark_distances.resize(leaving_.size());
    for (std::size_t landmark = 0; landmark < landmarks; ++landmark) {
      for (std::uint32_t corner = 0; corner < leaving_.size(); ++corner) {
        if (island[corner] != none && from_any[corner] > from_any[sources[island[corner]]])
          sources[island[corner]] = corner;
      }
      measure_from(sources, metres);
      for (std::uint32_t corner = 0; corner < leaving_.size(); ++corner) {
        from_any[corner] = landmark == 0 ? metres[corner] : std::min(from_any[corner], metres[corner]);
        const float to_landmark = metres[corner] == infinity ? 0 : static_cast<float>(metres[corner]);
        index_.landmark_distances[corner][landmark] = to_landmark;
        index_.rounding = std::max(index_.rounding, to_landmark * landmark_error);
      }
    }
  }

  const Mesh& mesh_;
  SearchIndex index_;
  VisibilitySweep sweep_;
  std::optional<WedgeTableBuilder> wedges_;
  std::vector<EdgeId> leaving_;  // for each corner: a spoke, which is its wall if it is reflex
  std::vector<TriangleId> fan_;
  std::vector<VisibilityEdge> seen_;
  std::vector<Step> steps_;
  std::vector<std::size_t> first_step_{0};
};

}  // namespace

std::shared_ptr<const SearchIndex> build_search_index(const Mesh& mesh) {
  if (mesh.corners.empty() || mesh.corners.size() > most_index_corners) return nullptr;
  SearchIndexBuilder builder(mesh);
  return builder.is_affordable() ? builder.build() : nullptr;
}

}  // namespace npc::nav
