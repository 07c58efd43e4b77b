#include "nav/guide.hpp"

#include "base/priority_queue.hpp"
#include "nav/fit.hpp"
#include "nav/sweep.hpp"

#include <map>

namespace npc::nav {
namespace {

// A guide is left out if it would take more than this: a second or two, and about 50 MB for good and as much meanwhile.
constexpr std::uint64_t most_guide_triangles = 80'000'000;
constexpr std::uint64_t most_guide_steps = 6'000'000;
constexpr std::uint64_t most_guide_lines = 1'500'000;
constexpr std::size_t most_guide_corners = 200'000;
// Its windows alone are left out beyond this many, which is 36 MB.
constexpr std::size_t most_windows = 1'500'000;
// That is judged from one corner in this many, or from this many corners if that is fewer.
constexpr std::size_t guide_sampling = 64;
constexpr std::size_t most_guide_samples = 128;
// Metres. A body that needs more elbow room than this looks for itself.
constexpr double most_elbow_room = 4;
// Elbow room takes time with the square of the corners in sight. Beyond this many it is put down as none.
constexpr std::size_t most_seen_for_elbows = 400;
// The share of a bearing that a bound may be out by: a dozen roundings of a float.
constexpr float bearing_error = 1e-6F;

class GuideMaker {
 public:
  explicit GuideMaker(const Mesh& mesh) : mesh_(mesh), leaving_(mesh.corners.size(), none) {
    for (EdgeId edge = 0; edge < edge_of(static_cast<TriangleId>(mesh.triangles.size()), 0); ++edge) {
      if (side_index(edge) == 3 || mesh.corner_at(edge) == none) continue;
      if (mesh.is_wall(edge) || !mesh.corners[mesh.corner_at(edge)].juts) leaving_[mesh.corner_at(edge)] = edge;
    }
  }

  bool is_affordable() {
    const std::size_t stride = std::max(guide_sampling, leaving_.size() / most_guide_samples);
    guide_.outlooks.resize(leaving_.size());
    windows_.emplace(mesh_);
    for (std::size_t corner = stride / 2; corner < leaving_.size(); corner += stride) {
      list_lines(static_cast<std::uint32_t>(corner));
      if (is_too_much(static_cast<double>(stride))) return false;
    }
    steps_.clear();
    guide_.sightlines.clear();
    if (windows_ && stride * windows_->size() <= 2 * most_windows) {
      windows_.emplace(mesh_);
    } else {
      windows_.reset();
    }
    return true;
  }

  std::shared_ptr<const Guide> make() {
    const std::uint64_t sampled = sweep_.crossed();
    for (std::uint32_t corner = 0; corner < leaving_.size(); ++corner) {
      list_lines(corner);
      first_step_.push_back(steps_.size());
      // The sample may have missed the worst.
      if (is_too_much(0.5)) return nullptr;
    }
    guide_.sightlines.shrink_to_fit();
    if (windows_) guide_.windows = windows_->finish();
    windows_.reset();
    guide_.usual_sweep = (sweep_.crossed() - sampled) / leaving_.size();
    const auto floors = std::count_if(mesh_.triangles.begin(), mesh_.triangles.end(),
                                      [](const Triangle& triangle) { return triangle.is_floor(); });
    guide_.triangle_area = mesh_.regions.floor_area() / static_cast<double>(floors);
    take_bearings();
    return std::make_shared<const Guide>(std::move(guide_));
  }

 private:
  /// A line to another corner, on which a shortest way from a landmark may go on.
  struct Step {
    std::uint32_t corner = 0;
    float length = 0;
  };

  [[nodiscard]] bool is_too_much(double times) const {
    const auto exceeds = [times](std::uint64_t so_far, std::uint64_t most) {
      return times * static_cast<double>(so_far) > static_cast<double>(most);
    };
    return exceeds(sweep_.crossed(), most_guide_triangles) || exceeds(steps_.size(), most_guide_steps) ||
           exceeds(guide_.sightlines.size(), most_guide_lines);
  }

  /// Fills `seen_`, and returns a box round all that is in sight.
  Box look_from(std::uint32_t corner) {
    seen_.clear();
    Box sight;
    ChunkId last_chunk = none;
    const auto take_in = [&](EdgeId edge) {
      if (std::exchange(last_chunk, mesh_.chunk_of(edge)) != mesh_.chunk_of(edge))
        sight = joined(sight, mesh_.layout->plots[last_chunk].rect.box());
    };
    fan_.clear();
    mesh_.for_each_spoke(leaving_[corner], [&](EdgeId spoke) {
      fan_.push_back(triangle_of(spoke));
      take_in(spoke);
    });
    sweep_.run(mesh_, mesh_.corners[corner].position, fan_, 0, SIZE_MAX,
               windows_ ? Sweep::Nooks::Enter : Sweep::Nooks::Skip);
    for (const auto& [spoke, narrowest] : sweep_.seen())
      seen_.push_back({mesh_.start(spoke), mesh_.corner_at(spoke), spoke, narrowest});
    for (const Sweep::Cone& cone : sweep_.cones()) take_in(cone.entering);
    return sight;
  }

  /// A corner that is out of sight is hidden by one that is nearer to the line.
  [[nodiscard]] float elbow_room_of(Vec from, Vec to) const {
    const Vec heading = to - from;
    const double whole = length_squared(heading);
    double least = most_elbow_room * std::sqrt(whole);
    for (const Sightline& other : seen_) {
      const double aside = std::abs(cross(heading, other.to - from));
      if (aside >= least) continue;
      const double ahead = dot(heading, other.to - from);
      if (ahead > 0 && ahead < whole && mesh_.corners[other.corner].juts) least = aside;
    }
    return static_cast<float>(least / std::sqrt(whole));
  }

  /// False if no path could turn there.
  bool describe_end(Vec from, Sightline& line) const {
    const Corner& end = mesh_.corners[line.corner];
    const Vec position = end.position;
    if (!end.is_plain()) return true;
    line.narrowest_at_end = end.narrowest_neck;
    if (can_wrap(position - from, end.last - position, 1)) line.side = 1;
    if (can_wrap(position - from, end.first - position, -1)) line.side = -1;
    return line.side != 0;
  }

  void list_lines(std::uint32_t index) {
    const Corner& corner = mesh_.corners[index];
    const Vec from = corner.position;
    Guide::Outlook& outlook = guide_.outlooks[index];
    outlook.spoke = leaving_[index];
    outlook.is_listed = corner.is_plain();
    seen_.clear();
    if (corner.juts || (windows_ && corner.narrowest_neck < widest_window)) {
      outlook.seen = look_from(index);
      if (windows_) windows_->add(index, sweep_);
      if (windows_ && windows_->size() > most_windows) windows_.reset();
    }
    // A bend in a neck is no corner to a point, and so none to the landmarks.
    if (!corner.juts) return;
    for (const Sightline& line : seen_) {
      if (!outlook.is_listed || can_leave(corner, 1, line.to - from) || can_leave(corner, -1, line.to - from))
        steps_.push_back({line.corner, static_cast<float>(distance(from, line.to))});
    }
    std::vector<Sightline>& lines = guide_.sightlines;
    outlook.starts[0] = static_cast<std::uint32_t>(lines.size());
    for (const int side : {1, -1}) {
      const auto first = std::ssize(lines);
      for (Sightline line : seen_) {
        if (!outlook.is_listed || !can_leave(corner, side, line.to - from) || !describe_end(from, line)) continue;
        if (seen_.size() <= most_seen_for_elbows) line.elbow_room = elbow_room_of(from, line.to);
        lines.push_back(line);
      }
      std::sort(lines.begin() + first, lines.end(), [&](const Sightline& a, const Sightline& b) {
        const double turn = cross(b.to - from, a.to - from) * side;
        return turn != 0 ? turn > 0
                         : std::tuple(length_squared(a.to - from), a.spoke, a.width) <
                               std::tuple(length_squared(b.to - from), b.spoke, b.width);
      });
      outlook.starts[side > 0 ? 1 : 2] = static_cast<std::uint32_t>(lines.size());
    }
  }

  /// Dijkstra's method, from one corner of each island at once.
  void measure_from(std::span<const std::uint32_t> sources, std::vector<double>& metres) {
    metres.assign(leaving_.size(), infinity);
    base::PriorityQueue queue;
    const auto reach = [&](std::uint32_t corner, double far_off) {
      if (far_off >= metres[corner]) return;
      metres[corner] = far_off;
      queue.push({static_cast<float>(far_off), corner});
    };
    for (const std::uint32_t source : sources) {
      metres[source] = 0;
      look_from(source);
      for (const Sightline& line : seen_) reach(line.corner, distance(mesh_.corners[source].position, line.to));
    }
    while (!queue.empty()) {
      const auto [queued_at, corner] = queue.pop();
      const double far_off = metres[corner];
      if (queued_at > static_cast<float>(far_off)) continue;
      for (std::size_t i = first_step_[corner]; i < first_step_[corner + 1]; ++i)
        reach(steps_[i].corner, far_off + steps_[i].length);
    }
  }

  /// Each landmark is the corner of its island that is furthest from those before it.
  void take_bearings() {
    std::map<Island, std::uint32_t> numbers;
    std::vector<std::uint32_t> island(leaving_.size(), none);
    std::vector<std::uint32_t> sources;
    for (std::uint32_t corner = 0; corner < leaving_.size(); ++corner) {
      if (!mesh_.corners[corner].juts) continue;
      const auto number = static_cast<std::uint32_t>(sources.size());
      island[corner] = numbers.try_emplace(island_of(mesh_, triangle_of(leaving_[corner]), 0), number).first->second;
      if (island[corner] == number) sources.push_back(corner);
    }
    std::vector<double> metres;
    std::vector<double> from_any;
    measure_from(sources, from_any);
    guide_.bearings.resize(leaving_.size());
    for (std::size_t landmark = 0; landmark < landmarks; ++landmark) {
      for (std::uint32_t corner = 0; corner < leaving_.size(); ++corner) {
        if (island[corner] != none && from_any[corner] > from_any[sources[island[corner]]])
          sources[island[corner]] = corner;
      }
      measure_from(sources, metres);
      for (std::uint32_t corner = 0; corner < leaving_.size(); ++corner) {
        from_any[corner] = landmark == 0 ? metres[corner] : std::min(from_any[corner], metres[corner]);
        const float bearing = metres[corner] == infinity ? 0 : static_cast<float>(metres[corner]);
        guide_.bearings[corner][landmark] = bearing;
        guide_.rounding = std::max(guide_.rounding, bearing * bearing_error);
      }
    }
  }

  const Mesh& mesh_;
  Guide guide_;
  Sweep sweep_;
  std::optional<WindowMaker> windows_;
  std::vector<EdgeId> leaving_;  // for each corner; the wall, if it juts
  std::vector<TriangleId> fan_;
  std::vector<Sightline> seen_;
  std::vector<Step> steps_;
  std::vector<std::size_t> first_step_{0};
};

}  // namespace

std::shared_ptr<const Guide> make_guide(const Mesh& mesh) {
  if (mesh.corners.empty() || mesh.corners.size() > most_guide_corners) return nullptr;
  GuideMaker maker(mesh);
  return maker.is_affordable() ? maker.make() : nullptr;
}

}  // namespace npc::nav
