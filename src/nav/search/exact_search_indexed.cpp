// The exact search's short cuts: a raycast to the goal, the search index, and earlier paths to the same goal.
#include "base/hints.hpp"
#include "nav/search/exact_search.hpp"

namespace npc::nav {
namespace {

// Triangles. Where more are in sight, as on a vast plain, lazy cones are quicker than a full sweep.
constexpr std::size_t most_swept = 12'000;
// How many swept triangles, visibility edges or wedges cost one unit of work.
constexpr std::size_t swept_per_work = 2;
constexpr std::uint64_t edges_per_work = 4;
constexpr std::uint64_t wedges_per_work = 8;
// A goal is near if its distance, squared, covers less than this share of the triangles that a sweep crosses.
constexpr double near_goal_share = 0.5;
// Where listing the corners in sight takes less work than this, cones have nothing to gain.
constexpr std::uint64_t least_listing_work = 100;

/// From such a place a raycast may be stopped although the line is clear, so cones have to look for the goal.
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

void ExactSearch::clear_goal_cache() {
  uses_visibility_edges_ = uses_landmarks_ = false;
  for (const std::uint32_t corner : seeing_goal_) sees_goal_[corner] = 0;
  seeing_goal_.clear();
  for (const KnownStep& known : known_paths_) {
    if (known.node.side != 0) known_at_[known.node.point] = none;
  }
  known_paths_.clear();
}

bool ExactSearch::sweep(const Mesh& mesh, Place eye) {
  const bool is_whole = sweep_.run(mesh, eye.position, triangles_at(mesh, eye), request_.width, most_swept);
  work_ += sweep_.cones().size() / swept_per_work;
  return is_whole;
}

/// Wedges leave out the corners that only matter on a way round an obstacle or a blocker.
bool ExactSearch::are_wedges_valid() const {
  return !mesh_->search_index->wedges.empty() && request_.width <= wedge_width_cap && !mesh_->dirty.has_changed() &&
         blockers_ == nullptr;
}

/// The wedges must be valid.
std::span<const VisibilityWedge> ExactSearch::wedges_into(TriangleId triangle) const {
  return mesh_->search_index->wedges.into(triangle_of(same_edge_in(mesh_->original(), *mesh_, edge_of(triangle, 0))));
}

/// About what it takes to list the corners in sight of both ends, and to queue those of the start.
std::uint64_t ExactSearch::listing_work() const {
  if (!are_wedges_valid()) return mesh_->search_index->usual_sweep;
  return wedges_into(request_.from.triangle).size() + wedges_into(request_.to.triangle).size();
}

/// Lists the wedges that contain a place. False if the wedges cannot be used there.
bool ExactSearch::find_wedges(Place eye) {
  if (!are_wedges_valid() || is_on_a_wall_or_vertex(*mesh_, eye, request_.width)) return false;

  const Mesh& original = mesh_->original();
  std::size_t count = 0;
  for (const TriangleId triangle : triangles_at(*mesh_, eye)) {
    const std::span<const VisibilityWedge> all = wedges_into(triangle);
    if (visible_wedges_.size() < count + all.size()) visible_wedges_.resize(2 * (count + all.size()));
    for (const VisibilityWedge& wedge : all) {
      visible_wedges_[count] = &wedge;
      count += wedge.contains(eye.position - original.corners[wedge.corner()].position, request_.width) ? 1U : 0U;
    }
    work_ += all.size() / wedges_per_work;
  }
  visible_wedge_count_ = count;
  return true;
}

/// Finds the corners that see the goal, and the landmark bound. It uses the map without obstacles, as the index does: a
/// corner with no obstacle in sight sees the same in both meshes.
void ExactSearch::use_search_index() {
  const SearchIndex* index = mesh_->search_index.get();
  if (index == nullptr) return;
  const Mesh& original = mesh_->original();
  const TriangleId triangle = &original == mesh_
                                  ? request_.to.triangle
                                  : locate_in(original, mesh_->triangles[request_.to.triangle].chunk, goal_);
  if (!original.is_floor(triangle)) return;
  sees_goal_.resize(std::max(sees_goal_.size(), original.corners.size()));
  LandmarkBound bound;
  const auto see = [&](std::uint32_t corner) {
    sees_goal_[corner] = 1;
    seeing_goal_.push_back(corner);
    bound.add(index->landmark_distances[corner],
              static_cast<float>(distance(original.corners[corner].position, goal_)));
  };
  const auto see_vertices = [&](TriangleId of) {
    for (std::uint32_t side = 0; side < 3; ++side) {
      if (const std::uint32_t corner = original.corner_at(edge_of(of, side)); corner != none) see(corner);
    }
  };

  bool is_whole = true;
  if (find_wedges({goal_, request_.to.triangle})) {
    for (const VisibilityWedge* wedge : std::span(visible_wedges_).first(visible_wedge_count_)) see(wedge->corner());
    for (const TriangleId own : triangles_at(original, {goal_, triangle})) see_vertices(own);
  } else {
    is_whole = sweep(original, {goal_, triangle});
    for (const VisibilitySweep::VisibleCorner& visible : sweep_.seen()) see(original.corner_at(visible.spoke));
    // The sweep does not see a corner that the goal is exactly on.
    see_vertices(triangle);
  }
  bound.allow_for(index->rounding);
  landmark_bound_ = bound;
  // Only cones find the way points round blockers.
  uses_visibility_edges_ = is_whole && (blockers_ == nullptr || blockers_->way_points().empty());
  uses_landmarks_ = is_whole && !mesh_->dirty.has_new_floor;
}

std::uint32_t ExactSearch::original_corner_at(EdgeId spoke) const {
  const Mesh* original = mesh_->dirty.original;
  if (original == nullptr) return mesh_->corner_at(spoke);
  const bool is_known = mesh_->search_index && !mesh_->dirty.has_changed(mesh_->chunk_of(spoke));
  return is_known ? original->corner_at(same_edge_in(*original, *mesh_, spoke)) : none;
}

/// Relaxes the corners that the start sees, by way of the wedges. False if it may have missed some.
bool ExactSearch::relax_visible_corners(Place start) {
  if (!find_wedges(start)) return false;
  const Mesh& original = mesh_->original();
  bool is_sure = true;
  for (const VisibilityWedge* wedge : std::span(visible_wedges_).first(visible_wedge_count_)) {
    const Corner& corner = original.corners[wedge->corner()];
    EdgeId first = mesh_->search_index->corners[wedge->corner()].spoke;
    if (&original != mesh_) first = same_edge_in(*mesh_, original, first);
    if (wedge->side() != 0 && corner.narrowest_bottleneck >= request_.width) {
      const std::uint32_t point = &original == mesh_ ? wedge->corner() : mesh_->corner_at(first);
      relax({corner.position, 0, 0, point, first, wedge->side(), 0, wedge->corner()});
      continue;
    }
    // Here it matters through which triangle the corner is seen. Exactly along an edge, a wedge cannot tell.
    const Vec back = start.position - corner.position;
    mesh_->for_each_spoke(first, [&](EdgeId spoke) {
      const double from_right = cross(mesh_->end(spoke) - corner.position, back);
      const double from_left = cross(back, mesh_->start(previous(spoke)) - corner.position);
      if (from_right > 0 && from_left > 0) {
        relax_corner(spoke, 0);
      } else if (from_right >= 0 && from_left >= 0) {
        is_sure = false;
      }
    });
  }
  for (const TriangleId own : triangles_at(*mesh_, start)) {
    for (std::uint32_t side = 0; side < 3; ++side) relax_corner(edge_of(own, side), 0);
  }
  return is_sure;
}

void ExactSearch::expand_start() {
  const Place start{nodes_.front().position, request_.from.triangle};
  const TriangleId end = raycast(*mesh_, start, goal_, VertexSide::Left, [&](EdgeId edge) {
    ++work_;
    return mesh_->edge(edge).width >= request_.width;
  });
  if (end != none) relax_sites(end, 0, nullptr);
  if (best_[goal_point_].node != none) return;
  if (request_.is_nearly_straight) return expand_point(0);

  if (const SearchIndex* index = mesh_->search_index.get(); index != nullptr && !is_reusing_ && restart_at_ != 0) {
    // Cones find a near goal for less than it costs to list the corners in sight of both ends.
    const std::uint64_t listing = listing_work();
    if (listing >= least_listing_work && length_squared(goal_ - start.position) <
                                             near_goal_share * static_cast<double>(listing) * index->triangle_area) {
      restart_at_ = work_ + listing;
      expand_point(0);
      return;
    }
  }
  if (!is_reusing_) use_search_index();
  can_reuse_ = request_.reuses_paths;
  if (can_reuse_) known_at_.resize(std::max(known_at_.size(), mesh_->corners.size()), none);
  if (uses_visibility_edges_ && relax_visible_corners(start)) return;
  if (uses_visibility_edges_ && !is_on_a_wall_or_vertex(*mesh_, start, request_.width) && sweep(*mesh_, start)) {
    for (const VisibilitySweep::VisibleCorner& visible : sweep_.seen()) relax_corner(visible.spoke, 0);
  } else {
    expand_point(0);
  }
}

/// Expands a corner by the visibility graph. False if the index has no valid list for it.
bool ExactSearch::follow_visibility_edges(std::uint32_t node) {
  const Node at = nodes_[node];
  if (!uses_visibility_edges_ || at.original_corner == none) return false;
  const SearchIndex::CornerVisibility& visibility = mesh_->search_index->corners[at.original_corner];
  const Corner& corner = mesh_->corners[at.point];
  const Mesh* original = mesh_->dirty.original;
  if (!visibility.is_listed || corner.narrowest_bottleneck < request_.width ||
      (original != nullptr && mesh_->dirty.has_changed(mesh_->layout->grid, visibility.seen)))
    return false;

  const Vec heading = (at.position - nodes_[at.parent].position) * at.side;
  const Vec to_goal = goal_ - at.position;
  if (sees_goal_[at.original_corner] != 0 && cross(heading, to_goal) >= 0 && can_leave(corner, at.side, to_goal))
    relax_site(goal_point_, {goal_, request_.to.triangle}, node);
  // Few edges improve on the best cost so far. They are picked out without a branch, and relaxed afterwards.
  const std::span<const VisibilityEdge> lines = mesh_->search_index->edges_from(at.original_corner, at.side);
  improving_.resize(std::max(improving_.size(), lines.size()));
  std::size_t count = 0;
  std::size_t taken = 0;
  for (; taken < lines.size(); ++taken) {
    const VisibilityEdge& line = lines[taken];
    const Vec way = line.to - at.position;
    if (cross(heading, way) < 0) break;
    double to_beat = infinity;
    if (original == nullptr) to_beat = best_[line.corner].cost + 2 * tie;
    improving_[count] = &line;
    base::prefetch(&mesh_->search_index->landmark_distances[line.corner]);
    count +=
        static_cast<unsigned>(line.width >= request_.width) & static_cast<unsigned>(at.cost + length(way) < to_beat);
  }
  for (const VisibilityEdge* line : std::span(improving_).first(count)) {
    if (original != nullptr) {
      relax_corner(same_edge_in(*mesh_, *original, line->spoke), node, line->clearance);
    } else if (line->narrowest_at_end <= request_.width) {
      relax_corner(line->spoke, node, line->clearance);
    } else {
      relax({line->to, 0, node, line->corner, line->spoke, line->side, line->clearance, line->corner});
    }
  }
  work_ += 1 + taken / edges_per_work;
  return true;
}

/// The heuristic is exact for a corner on a known path, so the first such corner to leave the queue ends the search.
bool ExactSearch::join_known_path(std::uint32_t node) {
  if (!is_reusing_ || nodes_[node].side == 0 || known_at_[nodes_[node].point] == none) return false;
  const KnownStep& joined = known_paths_[known_at_[nodes_[node].point]];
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

void ExactSearch::remember_path() {
  if (!can_reuse_) return;
  std::uint32_t next = none;
  for (std::uint32_t index = found_; index != 0; index = nodes_[index].parent) {
    const Node& node = nodes_[index];
    // A bottleneck that is too narrow splits the corner into two places, and the known path passes only one.
    const bool can_be_joined = node.side != 0 && mesh_->corners[node.point].narrowest_bottleneck >= request_.width;
    known_paths_.push_back({node, nodes_[found_].cost - node.cost, next});
    next = static_cast<std::uint32_t>(known_paths_.size() - 1);
    if (can_be_joined) known_at_[node.point] = next;
  }
}

}  // namespace npc::nav
