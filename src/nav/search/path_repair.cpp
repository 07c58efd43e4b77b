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

std::optional<Turn> PathRepair::turn_on_mesh(std::span<const Turn> turns, std::size_t index) const {
  if (index + 1 == turns.size()) return Turn{request_.to};
  const Place& corner = turns[index].place;
  const Triangle& original = mesh_->original().triangles[corner.triangle];
  const Vec middle = (Vec(original.edges[0].start) + original.edges[1].start + original.edges[2].start) / 3;
  constexpr double just_inside = 0.02;  // metres
  const TriangleId triangle =
      locate_in(*mesh_, original.chunk, corner.position + no_longer_than(middle - corner.position, just_inside));
  if (intact_corner({corner.position, triangle}) == nullptr) return std::nullopt;
  return Turn{{corner.position, triangle}, turns[index].side};
}

/// Searches from the end of the repaired path to the turn `next`. Where the string would then come off the corner at
/// either end, it searches from an earlier turn or to a later one. Returns the turn that it has got to.
std::optional<std::size_t> PathRepair::go_round(std::span<const Turn> turns, std::size_t next, double& spare) {
  double replaced = distance(turns[next - 1].place.position, turns[next].place.position);
  while (true) {
    if (const std::optional<Turn> end = turn_on_mesh(turns, next)) {
      search_.start(*mesh_, {.from = repaired_.back().place,
                             .to = end->place,
                             .width = request_.width,
                             .longest = replaced + spare,
                             .is_nearly_straight = true});
      if (search_.run(UINT64_MAX) != SearchStatus::Found) return std::nullopt;
      search_.trace_back(detour_);
      if (const std::size_t count = repaired_.size();
          count > 1 && !is_taut(repaired_[count - 2].place.position, repaired_.back(), detour_[1].place.position)) {
        replaced += distance(repaired_[count - 2].place.position, repaired_.back().place.position);
        repaired_.pop_back();
        continue;
      }
      detour_.back().side = end->side;
      if (end->side == 0 || is_taut(detour_[detour_.size() - 2].place.position, *end, turns[next + 1].place.position))
        break;
    }
    replaced += distance(turns[next].place.position, turns[next + 1].place.position);
    ++next;
  }
  spare += replaced;
  for (const Turn& turn : std::span(detour_).subspan(1)) {
    spare -= distance(repaired_.back().place.position, turn.place.position);
    repaired_.push_back(turn);
  }
  return next;
}

bool PathRepair::repair(const Mesh& mesh, const SearchRequest& request, double most_detour, base::Vector<Turn>& turns) {
  // Metres of a line that cost about one unit of work to follow.
  constexpr double metres_per_work = 2;
  mesh_ = &mesh;
  request_ = request;
  repaired_.assign(1, {request.from});
  for (std::size_t next = 1; next < turns.size(); ++next) {
    const Vec to = turns[next].place.position;
    const TriangleId end = walk_to(mesh, repaired_.back().place, to, request.width);
    work_ += static_cast<std::uint64_t>(distance(repaired_.back().place.position, to) / metres_per_work);
    if (end != none && (next + 1 == turns.size() || intact_corner({to, end}) != nullptr)) {
      repaired_.push_back({{to, end}, turns[next].side});
      continue;
    }
    const std::optional<std::size_t> reached = most_detour > 0 ? go_round(turns, next, most_detour) : std::nullopt;
    if (!reached) return false;
    next = *reached;
  }
  std::swap(turns, repaired_);
  return true;
}

}  // namespace npc::nav
