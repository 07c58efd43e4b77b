#include "nav/search/shore_search.hpp"

namespace npc::nav {

void ShoreSearch::start(const Mesh& mesh, const SearchRequest& request, QueryFilter filter) {
  mesh_ = &mesh;
  filter_ = filter;
  goal_ = request.to;
  for (const TriangleId triangle : marked_) marks_[triangle] = Mark::Unknown;
  marked_.clear();
  if (marks_.size() < mesh.triangles.size()) marks_.resize(mesh.triangles.size());
  queue_.clear();
  cross(goal_.triangle);
}

void ShoreSearch::mark(TriangleId triangle, Mark mark) {
  if (marks_[triangle] == Mark::Unknown) marked_.push_back(triangle);
  marks_[triangle] = std::max(marks_[triangle], mark);
}

void ShoreSearch::cross(TriangleId triangle) {
  mark(triangle, Mark::Crossed);
  for (std::uint32_t side = 0; side < 3; ++side) {
    const EdgeId edge = edge_of(triangle, side);
    if (mesh_->is_wall(edge) || marks_[triangle_of(mesh_->twin(edge))] == Mark::Crossed) continue;
    queue_.push({static_cast<float>(distance_squared(mesh_->segment(edge), goal_.position)), mesh_->twin(edge)});
  }
}

SearchStatus ShoreSearch::run(std::uint64_t allowance) {
  const auto is_banned = [this](TriangleId triangle) {
    return filter_.cost_of(mesh_->triangles[triangle]) == QueryFilter::banned;
  };
  for (const std::uint64_t began = work_; work_ - began < allowance;) {
    ++work_;
    if (queue_.empty()) return SearchStatus::Failed;
    const base::PriorityQueue::Entry next = queue_.pop();
    const TriangleId triangle = triangle_of(next.tag);
    if (marks_[triangle] == Mark::Crossed) continue;
    if (marks_[triangle] == Mark::CutOff || is_banned(triangle)) {
      cross(triangle);
    } else if (is_banned(triangle_of(mesh_->twin(next.tag)))) {
      // It comes up again, and is crossed then.
      queue_.push(next);
      const auto& edges = mesh_->triangles[triangle].edges;
      shore_ = {(Vec(edges[0].start) + edges[1].start + edges[2].start) / 3, triangle};
      return SearchStatus::Found;
    }
  }
  return SearchStatus::Running;
}

}  // namespace npc::nav
