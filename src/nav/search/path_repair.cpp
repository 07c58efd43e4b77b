#include "nav/search/path_repair.hpp"

namespace npc::nav {

/// Null if an obstacle has changed the corner, or leaves no room beside it.
const Corner* PathRepair::intact_corner(Place place) const {
  for (std::uint32_t side = 0; side < 3 && mesh_->is_floor(place.triangle); ++side) {
    const EdgeId edge = edge_of(place.triangle, side);
    if (mesh_->start(edge) != place.position || mesh_->corner_at(edge) == none) continue;
    const Corner& corner = mesh_->corners[mesh_->corner_at(edge)];
    return corner.is_plain() && corner.narrowest_bottleneck >= request_.width ? &corner : nullptr;
  }
  return nullptr;
}

/// Whether the path turns to the turn's side, with the corner's wall inside the bend.
bool PathRepair::is_taut(Vec before, const Turn& turn, Vec after) const {
  const Corner* corner = intact_corner(turn.place);
  return corner != nullptr && corner->is_passed_on(turn.side, before, after) &&
         cross(turn.place.position - before, after - turn.place.position) * turn.side > 0;
}

std::optional<Turn> PathRepair::turn_on_mesh(std::size_t index) const {
  if (index + 1 == turns_.size()) return Turn{request_.to};
  const Place& corner = turns_[index].place;
  const Triangle& original = mesh_->original().triangles[corner.triangle];
  const Vec middle = (Vec(original.edges[0].start) + original.edges[1].start + original.edges[2].start) / 3;
  constexpr double just_inside = 0.02;  // metres
  const TriangleId triangle =
      locate_in(*mesh_, original.chunk, corner.position + no_longer_than(middle - corner.position, just_inside));
  if (intact_corner({corner.position, triangle}) == nullptr) return std::nullopt;
  return Turn{{corner.position, triangle}, turns_[index].side};
}

/// False if an obstacle is in the way.
bool PathRepair::walk_to_next() {
  // Metres of a line that cost about one unit of work to follow.
  constexpr double metres_per_work = 2;
  const Vec to = turns_[next_].place.position;
  const TriangleId end = walk_to(*mesh_, repaired_.back().place, to, request_.width);
  work_ += static_cast<std::uint64_t>(distance(repaired_.back().place.position, to) / metres_per_work);
  if (end == none || (next_ + 1 < turns_.size() && intact_corner({to, end}) == nullptr)) return false;
  repaired_.push_back({{to, end}, turns_[next_++].side});
  return true;
}

void PathRepair::skip_turn() {
  replaced_ += distance(turns_[next_].place.position, turns_[next_ + 1].place.position);
  ++next_;
}

/// From the end of the repaired path, to the next turn that obstacles have left as it was.
void PathRepair::start_detour() {
  while (!(detour_end_ = turn_on_mesh(next_))) skip_turn();
  search_.start(*mesh_, {.from = repaired_.back().place,
                         .to = detour_end_.value_or(Turn{}).place,
                         .width = request_.width,
                         .longest = replaced_ + spare_,
                         .is_nearly_straight = true});
}

/// Where the string would come off the corner at either end, it searches from an earlier turn or to a later one.
void PathRepair::end_detour(const Turn& end) {
  search_.trace_back(detour_);
  if (const std::size_t count = repaired_.size();
      count > 1 && !is_taut(repaired_[count - 2].place.position, repaired_.back(), detour_[1].place.position)) {
    replaced_ += distance(repaired_[count - 2].place.position, repaired_.back().place.position);
    repaired_.pop_back();
    return start_detour();
  }
  if (end.side != 0 && !is_taut(detour_[detour_.size() - 2].place.position, end, turns_[next_ + 1].place.position)) {
    skip_turn();
    return start_detour();
  }
  detour_.back().side = end.side;
  spare_ += replaced_;
  for (const Turn& turn : std::span(detour_).subspan(1)) {
    spare_ -= distance(repaired_.back().place.position, turn.place.position);
    repaired_.push_back(turn);
  }
  ++next_;
  detour_end_.reset();
}

void PathRepair::start(const Mesh& mesh, const SearchRequest& request, double most_detour,
                       std::span<const Turn> turns) {
  mesh_ = &mesh;
  request_ = request;
  spare_ = most_detour;
  turns_.assign(turns.begin(), turns.end());
  repaired_.assign(1, {request.from});
  next_ = 1;
  detour_end_.reset();
}

SearchStatus PathRepair::run(std::uint64_t allowance) {
  for (const std::uint64_t began = work(); work() - began < allowance;) {
    if (detour_end_) {
      const Turn end = *detour_end_;
      const SearchStatus status = search_.run(allowance - (work() - began));
      if (status != SearchStatus::Found) return status;
      end_detour(end);
    } else if (!walk_to_next()) {
      if (spare_ <= 0) return SearchStatus::Failed;
      replaced_ = distance(turns_[next_ - 1].place.position, turns_[next_].place.position);
      start_detour();
    }
    // Each piece counts for something, so the total says how far it has got, however it was sliced.
    ++work_;
    if (next_ == turns_.size()) return SearchStatus::Found;
  }
  return SearchStatus::Running;
}

}  // namespace npc::nav
