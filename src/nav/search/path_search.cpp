#include "nav/search/path_search.hpp"

namespace npc::nav {
namespace {

// How much more an exact path may cost than the straightened one, which cuts corners that a body cannot: a share, and
// radii for each corner.
constexpr double cost_tolerance = 0.01;
constexpr double corner_tolerance = 0.5;
// Metres within which a goal is sought among the obstacles straight away.
constexpr double near_among_obstacles = 20;
// A search with blockers that has done this much work takes turns with a flood, each of them for this much at a time.
constexpr std::uint64_t work_before_flood = 1'000;
constexpr std::uint64_t flood_turn = 250;

}  // namespace

void PathSearch::start(const Mesh& mesh, const SearchRequest& request, double radius, QueryFilter filter,
                       const Blockers* blockers) {
  mesh_ = &mesh;
  blockers_ = blockers;
  request_ = request;
  filter_ = filter;
  radius_ = radius;
  ends_short_ = false;
  flood_ = blockers != nullptr ? Flood::NotYet : Flood::Over;
  flood_due_ = search_work() + work_before_flood;
  if (!filter.is_plain()) {
    method_ = Method::Coarse;
    coarse_.start(mesh, request, radius, filter, blockers);
  } else if (start_on_original()) {
    method_ = Method::OnOriginal;
  } else {
    method_ = Method::Exact;
    search_.start(mesh, request, blockers);
  }
}

/// See path_repair.hpp.
bool PathSearch::start_on_original() {
  if (!mesh_->dirty.has_changed() || mesh_->dirty.has_new_floor || !mesh_->search_index || blockers_ != nullptr ||
      distance(request_.from.position, request_.to.position) < near_among_obstacles)
    return false;
  SearchRequest request = request_;
  for (Place* end : {&request.from, &request.to}) {
    end->triangle = locate_in(mesh_->original(), mesh_->triangles[end->triangle].chunk, end->position);
    if (!mesh_->original().is_floor(end->triangle)) return false;
  }
  search_.start(mesh_->original(), request);
  return true;
}

SearchStatus PathSearch::search(std::uint64_t allowance) {
  if (method_ == Method::Coarse) {
    const SearchStatus status = coarse_.run(allowance);
    ends_short_ = status == SearchStatus::Failed;
    return ends_short_ ? SearchStatus::Found : status;
  }
  const SearchStatus status = search_.run(allowance);
  if (status == SearchStatus::Found) search_.trace_back(turns_);
  if (method_ == Method::Exact || status == SearchStatus::Running) return status;
  if (status == SearchStatus::Found) {
    double metres = 0;
    for (std::size_t i = 1; i < turns_.size(); ++i)
      metres += distance(turns_[i - 1].place.position, turns_[i].place.position);
    if (repair_.repair(*mesh_, request_, request_.detour_share * metres, turns_)) return status;
  }
  method_ = Method::Exact;
  search_.start(*mesh_, request_);
  return SearchStatus::Running;
}

SearchStatus PathSearch::run(std::uint64_t allowance) {
  for (const std::uint64_t began = work(); work() - began < allowance;) {
    if (flood_ == Flood::Over || search_work() < flood_due_) {
      const std::uint64_t left = allowance - (work() - began);
      const SearchStatus status = search(flood_ == Flood::Over ? left : std::min(left, flood_due_ - search_work()));
      if (status != SearchStatus::Running) return status;
      continue;
    }
    if (std::exchange(flood_, Flood::Running) == Flood::NotYet)
      connectivity_.start(*mesh_, request_, *blockers_, filter_.connections);
    const SearchStatus status = connectivity_.run(flood_turn);
    if (status == SearchStatus::Failed) return status;
    if (status == SearchStatus::Found) flood_ = Flood::Over;
    flood_due_ = search_work() + flood_turn;
  }
  return SearchStatus::Running;
}

Leg& PathSearch::add_leg(Place from, Place to) {
  if (leg_count_ == legs_.size()) legs_.emplace_back();
  Leg& leg = legs_[leg_count_++];
  leg.bends.clear();
  leg.from = from;
  leg.to = to;
  leg.connection = none;
  return leg;
}

/// Moves a turn to where the body has room. False if it cannot turn there.
bool PathSearch::fit(Place& place, MeshQuery& query) {
  const std::optional<Place> fitted = query.fits(*mesh_, place, radius_)
                                          ? place
                                          : query.nearest(*mesh_, {place.position, height_at(*mesh_, place)}, radius_,
                                                          2 * radius_ + goal_leeway, place.triangle);
  if (!fitted || (blockers_ != nullptr && blockers_->blocks(*fitted, fitted->position))) return false;
  place = *fitted;
  return true;
}

/// Sets `turns_` to the corners that the straightened path goes round between two of `points_`, if those are a path.
bool PathSearch::list_corners(std::size_t first, std::size_t last) {
  turns_.assign(1, {points_[first].place});
  const Corner* latest = nullptr;
  for (std::size_t i = first + 1; i <= last; ++i) {
    if (i < last && !points_[i].wall) return false;
    const Turn turn = i < last ? points_[i].wall.value_or(Turn{}) : Turn{points_[last].place};
    if (turn.side != 0 && turn.place.position == turns_.back().place.position) continue;
    if (latest != nullptr &&
        !latest->is_passed_on(turns_.back().side, turns_[turns_.size() - 2].place.position, turn.place.position))
      return false;
    latest = points_[i].corner;
    const TriangleId end = walk_to(*mesh_, turns_.back().place, turn.place.position, request_.width);
    if (end == none || !is_level_with(*mesh_, {turn.place.position, end}, height_at(*mesh_, turn.place))) return false;
    work_ += 8;
    turns_.push_back(turn);
  }
  return true;
}

void PathSearch::add_stretch(double cost) {
  if (!filter_.costs.empty()) surcharge_ += cost - length_of(stretch_);
  base::Vector<Bend>& bends = legs_[leg_count_ - 1].bends;
  bends.insert(bends.end(), stretch_.begin() + (bends.empty() ? 0 : 1), stretch_.end());
}

/// Adds the way between two of `points_` to the latest leg.
bool PathSearch::refine(std::size_t first, std::size_t last, MeshQuery& query) {
  const bool has_terrain = !filter_.costs.empty();
  const double planned = points_[last].cost - points_[first].cost;
  if (has_terrain && blockers_ == nullptr && list_corners(first, last)) {
    string_puller_.pull(*mesh_, turns_, radius_, query.flood(), stretch_);
    add_stretch(planned);
    return true;
  }
  search_.start(*mesh_,
                {.from = points_[first].place,
                 .to = points_[last].place,
                 .width = request_.width,
                 .is_weighted = request_.is_weighted && !has_terrain,
                 .is_nearly_straight = has_terrain},
                blockers_);
  if (search_.run(UINT64_MAX) != SearchStatus::Found) return false;
  search_.trace_back(turns_);
  string_puller_.pull(*mesh_, turns_, radius_, query.flood(), stretch_);

  double cost = planned;
  if (last - first > 1) {
    cost = 0;
    Place at = points_[first].place;
    for_each_path_point(stretch_,
                        [&](Vec point) { cost += cost_of_line(*mesh_, filter_, wall_width, at, point, work_); });
  }
  if (cost > planned * (1 + cost_tolerance) + corner_tolerance * radius_ * static_cast<double>(last - first)) {
    base::Vector<std::pair<double, std::size_t>> strays;
    for (std::size_t i = first + 1; i < last; ++i) {
      double nearest = infinity;
      for (std::size_t bend = 1; bend < stretch_.size(); ++bend) {
        const Segment piece{stretch_[bend - 1].centre, stretch_[bend].centre};
        nearest = std::min(nearest, distance_squared(piece, points_[i].place.position));
      }
      strays.emplace_back(-nearest, i);
    }
    std::sort(strays.begin(), strays.end());
    for (const auto& [gap, stray] : strays) {
      if (fit(points_[stray].place, query)) return refine(first, stray, query) && refine(stray, last, query);
    }
  }
  // One that only brushes banned ground has no finite cost of its own.
  add_stretch(cost != infinity ? cost : planned);
  return true;
}

bool PathSearch::refine_leg(std::span<const CoarsePoint> path, MeshQuery& query) {
  add_leg(path.front().place, path.back().place);
  points_ = {{path.front().place}, {path.back().place}};
  if (!filter_.costs.empty())
    corridor_.straighten(*mesh_, filter_, radius_, path, request_.is_weighted ? 1 : 2, points_);
  std::size_t first = 0;
  for (std::size_t last = 1; last < points_.size(); ++last) {
    if (last + 1 < points_.size() && (points_[last].wall || !fit(points_[last].place, query))) continue;
    if (!refine(std::exchange(first, last), last, query)) return false;
  }
  return true;
}

bool PathSearch::finish(MeshQuery& query) {
  leg_count_ = 0;
  surcharge_ = 0;
  if (method_ != Method::Coarse) {
    string_puller_.pull(*mesh_, turns_, radius_, query.flood(), add_leg(request_.from, request_.to).bends);
    return true;
  }
  if (refine_coarse_path(query)) return true;
  // Bodies may bar the way that the coarse search chose. The exact search then finds any other way that is walked, but
  // not one that takes other links.
  if (blockers_ == nullptr || filter_.connections == nullptr) return false;
  coarse_.start(*mesh_, request_, radius_, filter_, blockers_, CoarseSearch::Bodies::Avoided);
  if (coarse_.run(UINT64_MAX) != SearchStatus::Found) return false;
  ends_short_ = false;
  return refine_coarse_path(query);
}

bool PathSearch::refine_coarse_path(MeshQuery& query) {
  leg_count_ = 0;
  surcharge_ = 0;
  coarse_.trace_back(coarse_path_);
  if (ends_short_ && !fit(coarse_path_.back().place, query)) return false;
  for (std::span<const CoarsePoint> rest = coarse_path_;;) {
    const auto landing =
        std::find_if(rest.begin() + 1, rest.end(), [](const CoarsePoint& point) { return point.connection != none; });
    if (!refine_leg({rest.begin(), landing}, query)) return false;
    if (landing == rest.end()) return true;
    const OffMeshConnection& link = (*filter_.connections)[landing->connection];
    legs_[leg_count_ - 1].connection = link.name;
    surcharge_ += link.cost;
    rest = {landing, rest.end()};
  }
}

double PathSearch::cost() const {
  double total = surcharge_;
  for (const Leg& leg : legs()) total += length_of(leg.bends);
  return total;
}

}  // namespace npc::nav
