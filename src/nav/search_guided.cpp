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

/// On the map without obstacles, which is what the guide knows. A corner that has none in sight sees the same in both.
void Search::consult_guide() {
  const Guide* guide = mesh_->guide.get();
  if (guide == nullptr) return;
  const Mesh& bare = mesh_->wear.bare != nullptr ? *mesh_->wear.bare : *mesh_;
  const TriangleId triangle =
      &bare == mesh_ ? request_.to.triangle : locate_in(bare, mesh_->triangles[request_.to.triangle].chunk, goal_);
  if (!bare.is_floor(triangle)) return;
  sees_goal_.resize(std::max(sees_goal_.size(), bare.corners.size()));
  GoalBound bound;
  const auto see = [&](EdgeId spoke) {
    const std::uint32_t corner = bare.corner_at(spoke);
    sees_goal_[corner] = 1;
    seeing_goal_.push_back(corner);
    bound.add(guide->bearings[corner], static_cast<float>(distance(bare.start(spoke), goal_)));
  };

  const bool is_whole = sweep(bare, {goal_, triangle});
  for (const Sweep::Sighting& sighting : sweep_.seen()) see(sighting.spoke);
  // The sweep does not see a corner that the goal is exactly on.
  for (std::uint32_t side = 0; side < 3; ++side) {
    const EdgeId edge = edge_of(triangle, side);
    if (bare.start(edge) == goal_ && bare.corner_at(edge) != none) see(edge);
  }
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

void Search::add_node(const Node& node) {
  double to_go = distance(node.position, goal_);
  if (uses_landmarks_ && node.on_map != none)
    to_go = std::max<double>(to_go, goal_bound_.from(mesh_->guide->bearings[node.on_map]));
  if (is_sharing_ && known_at_[node.point] != none) to_go = known_paths_[known_at_[node.point]].to_go;
  push({node.cost + to_go, static_cast<std::uint32_t>(nodes_.size()), false});
  nodes_.push_back(node);
}

void Search::look_from_start() {
  const Place start{nodes_.front().position, request_.from.triangle};
  const TriangleId end = trace(*mesh_, start, goal_, Lean::Left, [&](EdgeId edge) {
    ++work_;
    return mesh_->edge(edge).width >= request_.width;
  });
  if (end != none) reach_sites(end, 0, nullptr);
  if (cheapest_[goal_point_] != infinity) return;

  const Guide* guide = mesh_->guide.get();
  if (guide != nullptr && !is_sharing_ && patience_ != 0 && distance(start.position, goal_) < guide->near_goal) {
    patience_ = work_ + guide->usual_sweep;
    look_all_round(0);
    return;
  }
  if (!is_sharing_) consult_guide();
  can_share_ = request_.shares;
  if (can_share_) known_at_.resize(std::max(known_at_.size(), mesh_->corners.size()), none);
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
    if (bare == nullptr) to_beat = cheapest_[line.corner];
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
    } else if (double cost = 0; improves(line->corner, node, {line->to, triangle_of(line->spoke)}, cost)) {
      add_node({line->to, cost, node, line->corner, line->spoke, line->side, line->elbow_room, line->corner});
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
