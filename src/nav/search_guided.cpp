// The search's short cuts: a straight line, the map's guide, and the paths that others have found to the same goal.
#include "base/prefetch.hpp"
#include "nav/search.hpp"

namespace npc::nav {
namespace {

// Triangles. From where more are in sight, as on a vast plain, looking only where it matters is quicker.
constexpr std::size_t most_swept = 12'000;
// So many of each cost about what it does for one of the search's own cones to cross a triangle.
constexpr std::size_t swept_per_work = 2;
constexpr std::uint64_t lines_per_work = 4;
constexpr std::uint64_t windows_per_work = 8;
// A goal is near if the square on the way to it holds this share of the triangles that a look round crosses.
constexpr double near_goal_share = 0.5;
// Where listing the corners in sight takes less work than this, cones have nothing to gain.
constexpr std::uint64_t least_patience = 100;

/// For an edge in a chunk that is the same in both meshes.
EdgeId same_edge_in(const Mesh& other, const Mesh& mesh, EdgeId edge) {
  const ChunkId chunk = mesh.chunk_of(edge);
  return edge - edge_of(mesh.chunks[chunk].first, 0) + edge_of(other.chunks[chunk].first, 0);
}

/// From there, a line to the goal may be clear although a trace of it is stopped, so cones have to look for the goal.
bool is_on_a_wall_or_vertex(const Mesh& mesh, Place place, float width) {
  for (std::uint32_t side = 0; side < 3; ++side) {
    const EdgeId edge = edge_of(place.triangle, side);
    const Vec from_start = place.position - mesh.start(edge);
    if (cross(mesh.end(edge) - mesh.start(edge), from_start) == 0 &&
        (is_zero(from_start) || mesh.edge(edge).width < width))
      return true;
  }
  return false;
}

}  // namespace

void Search::clear_memory() {
  uses_sightlines_ = uses_landmarks_ = false;
  for (const std::uint32_t corner : seeing_goal_) sees_goal_[corner] = 0;
  seeing_goal_.clear();
  for (const Onward& known : known_paths_) {
    if (known.node.side != 0) known_at_[known.node.point] = none;
  }
  known_paths_.clear();
}

bool Search::sweep(const Mesh& mesh, Place eye) {
  const bool is_whole = sweep_.run(mesh, eye.position, triangles_at(mesh, eye), request_.width, most_swept);
  work_ += sweep_.cones().size() / swept_per_work;
  return is_whole;
}

/// They leave out the corners that only matter on a way round something new.
bool Search::do_windows_hold() const {
  return !mesh_->guide->windows.empty() && request_.width <= widest_window && !mesh_->wear.has_changed() &&
         detours_ == nullptr;
}

/// In a mesh whose windows hold.
std::span<const Window> Search::windows_into(TriangleId triangle) const {
  return mesh_->guide->windows.into(triangle_of(same_edge_in(bare_mesh(), *mesh_, edge_of(triangle, 0))));
}

/// About what it takes to list the corners in sight of both ends, and to queue those of the start.
std::uint64_t Search::listing_work() const {
  if (!do_windows_hold()) return mesh_->guide->usual_sweep;
  return windows_into(request_.from.triangle).size() + windows_into(request_.to.triangle).size();
}

/// Lists the windows through which a place is seen. False if they do not hold there.
bool Search::look_up(Place eye) {
  if (!do_windows_hold() || is_on_a_wall_or_vertex(*mesh_, eye, request_.width)) return false;

  const Mesh& bare = bare_mesh();
  std::size_t count = 0;
  for (const TriangleId triangle : triangles_at(*mesh_, eye)) {
    const std::span<const Window> all = windows_into(triangle);
    if (open_windows_.size() < count + all.size()) open_windows_.resize(2 * (count + all.size()));
    for (const Window& window : all) {
      open_windows_[count] = &window;
      count += window.shows(eye.position - bare.corners[window.corner()].position, request_.width) ? 1U : 0U;
    }
    work_ += all.size() / windows_per_work;
  }
  open_window_count_ = count;
  return true;
}

/// On the map without obstacles, which is what the guide knows. A corner that has none in sight sees the same in both.
void Search::consult_guide() {
  const Guide* guide = mesh_->guide.get();
  if (guide == nullptr) return;
  const Mesh& bare = bare_mesh();
  const TriangleId triangle =
      &bare == mesh_ ? request_.to.triangle : locate_in(bare, mesh_->triangles[request_.to.triangle].chunk, goal_);
  if (!bare.is_floor(triangle)) return;
  sees_goal_.resize(std::max(sees_goal_.size(), bare.corners.size()));
  GoalBound bound;
  const auto see = [&](std::uint32_t corner) {
    sees_goal_[corner] = 1;
    seeing_goal_.push_back(corner);
    bound.add(guide->bearings[corner], static_cast<float>(distance(bare.corners[corner].position, goal_)));
  };
  const auto see_vertices = [&](TriangleId of) {
    for (std::uint32_t side = 0; side < 3; ++side) {
      if (const std::uint32_t corner = bare.corner_at(edge_of(of, side)); corner != none) see(corner);
    }
  };

  bool is_whole = true;
  if (look_up({goal_, request_.to.triangle})) {
    for (const Window* window : std::span(open_windows_).first(open_window_count_)) see(window->corner());
    for (const TriangleId own : triangles_at(bare, {goal_, triangle})) see_vertices(own);
  } else {
    is_whole = sweep(bare, {goal_, triangle});
    for (const Sweep::Sighting& sighting : sweep_.seen()) see(bare.corner_at(sighting.spoke));
    // The sweep does not see a corner that the goal is exactly on.
    see_vertices(triangle);
  }
  bound.allow_for(guide->rounding);
  goal_bound_ = bound;
  // Only cones find the way points of a detour.
  uses_sightlines_ = is_whole && (detours_ == nullptr || detours_->way_points().empty());
  uses_landmarks_ = is_whole && !mesh_->wear.has_new_floor;
}

std::uint32_t Search::corner_on_map(EdgeId spoke) const {
  const Mesh* bare = mesh_->wear.bare;
  if (bare == nullptr) return mesh_->corner_at(spoke);
  const bool is_known = mesh_->guide && !mesh_->wear.has_changed(mesh_->chunk_of(spoke));
  return is_known ? bare->corner_at(same_edge_in(*bare, *mesh_, spoke)) : none;
}

/// False if it may have missed some.
bool Search::reach_corners_in_sight(Place start) {
  if (!look_up(start)) return false;
  const Mesh& bare = bare_mesh();
  bool is_sure = true;
  for (const Window* window : std::span(open_windows_).first(open_window_count_)) {
    const Corner& corner = bare.corners[window->corner()];
    EdgeId first = mesh_->guide->outlooks[window->corner()].spoke;
    if (&bare != mesh_) first = same_edge_in(*mesh_, bare, first);
    if (window->side() != 0 && corner.narrowest_neck >= request_.width) {
      const std::uint32_t point = &bare == mesh_ ? window->corner() : mesh_->corner_at(first);
      reach({corner.position, 0, 0, point, first, window->side(), 0, window->corner()});
      continue;
    }
    // Here it matters from which triangle the corner is seen, and along one of their edges a window cannot tell.
    const Vec back = start.position - corner.position;
    mesh_->for_each_spoke(first, [&](EdgeId spoke) {
      const double from_right = cross(mesh_->end(spoke) - corner.position, back);
      const double from_left = cross(back, mesh_->start(previous(spoke)) - corner.position);
      if (from_right > 0 && from_left > 0) {
        reach_corner(spoke, 0);
      } else if (from_right >= 0 && from_left >= 0) {
        is_sure = false;
      }
    });
  }
  for (const TriangleId own : triangles_at(*mesh_, start)) {
    for (std::uint32_t side = 0; side < 3; ++side) reach_corner(edge_of(own, side), 0);
  }
  return is_sure;
}

void Search::look_from_start() {
  const Place start{nodes_.front().position, request_.from.triangle};
  const TriangleId end = trace(*mesh_, start, goal_, Lean::Left, [&](EdgeId edge) {
    ++work_;
    return mesh_->edge(edge).width >= request_.width;
  });
  if (end != none) reach_sites(end, 0, nullptr);
  if (best_[goal_point_].node != none) return;

  if (const Guide* guide = mesh_->guide.get(); guide != nullptr && !is_sharing_ && patience_ != 0) {
    // Cones find a near goal for less than it costs to list the corners in sight of both ends.
    const std::uint64_t listing = listing_work();
    if (listing >= least_patience && length_squared(goal_ - start.position) <
                                         near_goal_share * static_cast<double>(listing) * guide->triangle_area) {
      patience_ = work_ + listing;
      look_all_round(0);
      return;
    }
  }
  if (!is_sharing_) consult_guide();
  can_share_ = request_.shares;
  if (can_share_) known_at_.resize(std::max(known_at_.size(), mesh_->corners.size()), none);
  if (uses_sightlines_ && reach_corners_in_sight(start)) return;
  if (uses_sightlines_ && !is_on_a_wall_or_vertex(*mesh_, start, request_.width) && sweep(*mesh_, start)) {
    for (const Sweep::Sighting& sighting : sweep_.seen()) reach_corner(sighting.spoke, 0);
  } else {
    look_all_round(0);
  }
}

/// False if the guide has no list for the corner that holds now.
bool Search::follow_sightlines(std::uint32_t node) {
  const Node at = nodes_[node];
  if (!uses_sightlines_ || at.on_map == none) return false;
  const Guide::Outlook& outlook = mesh_->guide->outlooks[at.on_map];
  const Corner& corner = mesh_->corners[at.point];
  const Mesh* bare = mesh_->wear.bare;
  if (!outlook.is_listed || corner.narrowest_neck < request_.width ||
      (bare != nullptr && mesh_->wear.has_changed(mesh_->layout->grid, outlook.seen)))
    return false;

  const Vec heading = (at.position - nodes_[at.parent].position) * at.side;
  const Vec to_goal = goal_ - at.position;
  if (sees_goal_[at.on_map] != 0 && cross(heading, to_goal) >= 0 && can_leave(corner, at.side, to_goal))
    reach_site(goal_point_, {goal_, request_.to.triangle}, node);
  // Few lines improve on anything. They are picked out without a branch, and followed afterwards.
  const std::span<const Sightline> lines = mesh_->guide->lines_from(at.on_map, at.side);
  promising_.resize(std::max(promising_.size(), lines.size()));
  std::size_t count = 0;
  std::size_t taken = 0;
  for (; taken < lines.size(); ++taken) {
    const Sightline& line = lines[taken];
    const Vec way = line.to - at.position;
    if (cross(heading, way) < 0) break;
    double to_beat = infinity;
    if (bare == nullptr) to_beat = best_[line.corner].cost + 2 * tie;
    promising_[count] = &line;
    base::prefetch(&mesh_->guide->bearings[line.corner]);
    count +=
        static_cast<unsigned>(line.width >= request_.width) & static_cast<unsigned>(at.cost + length(way) < to_beat);
  }
  for (const Sightline* line : std::span(promising_).first(count)) {
    if (bare != nullptr) {
      reach_corner(same_edge_in(*mesh_, *bare, line->spoke), node, line->elbow_room);
    } else if (line->narrowest_at_end <= request_.width) {
      reach_corner(line->spoke, node, line->elbow_room);
    } else {
      reach({line->to, 0, node, line->corner, line->spoke, line->side, line->elbow_room, line->corner});
    }
  }
  work_ += 1 + taken / lines_per_work;
  return true;
}

/// The estimate of a corner on a known path is exact, so the first that is the best in the queue settles the matter.
bool Search::join_known_path(std::uint32_t node) {
  if (!is_sharing_ || nodes_[node].side == 0 || known_at_[nodes_[node].point] == none) return false;
  const Onward& joined = known_paths_[known_at_[nodes_[node].point]];
  const Vec heading = joined.node.position - nodes_[nodes_[node].parent].position;
  const Vec onwards = known_paths_[joined.next].node.position - joined.node.position;
  if (joined.node.side != nodes_[node].side || cross(heading, onwards) * joined.node.side < 0) return false;
  const double whole = nodes_[node].cost + joined.to_go;
  found_ = node;
  for (std::uint32_t next = joined.next; next != none; next = known_paths_[next].next) {
    nodes_.push_back(known_paths_[next].node);
    nodes_.back().cost = whole - known_paths_[next].to_go;
    nodes_.back().parent = std::exchange(found_, static_cast<std::uint32_t>(nodes_.size() - 1));
  }
  return true;
}

void Search::remember_path() {
  if (!can_share_) return;
  std::uint32_t next = none;
  for (std::uint32_t index = found_; index != 0; index = nodes_[index].parent) {
    const Node& node = nodes_[index];
    // A closed neck makes two places of one corner.
    const bool can_be_joined = node.side != 0 && mesh_->corners[node.point].narrowest_neck >= request_.width;
    known_paths_.push_back({node, nodes_[found_].cost - node.cost, next});
    next = static_cast<std::uint32_t>(known_paths_.size() - 1);
    if (can_be_joined) known_at_[node.point] = next;
  }
}

}  // namespace npc::nav
