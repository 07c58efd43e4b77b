#include "nav/search/path_search.hpp"

namespace npc::nav {
namespace {

// How much more an exact path may cost than the coarse one, which cuts corners that a body cannot.
constexpr double cost_tolerance = 0.01;

/// The cost of walking straight from `at` to `to`. Moves `at` there.
double cost_of_line(const Mesh& mesh, const QueryFilter& filter, Place& at, Vec to) {
  const Place from = at;
  const double whole = distance(from.position, to);
  double cost = 0;
  double done = 0;
  const TriangleId end = raycast(mesh, from, to, VertexSide::Left, [&](EdgeId edge) {
    if (mesh.is_wall(edge)) return false;
    const Segment portal = mesh.segment(edge);
    const double before = std::abs(cross(portal.to - portal.from, from.position - portal.from));
    const double after = std::abs(cross(portal.to - portal.from, to - portal.from));
    const double share = std::max(done, before / (before + after + 1e-12));
    const Triangle& here = mesh.triangles[at.triangle];
    cost += filter.price_of(here) * whole * (share - std::exchange(done, share));
    at.triangle = triangle_of(mesh.twin(edge));
    if (!filter.may_step(here, mesh.triangles[at.triangle])) cost = infinity;
    return true;
  });
  cost += filter.price_of(mesh.triangles[at.triangle]) * whole * (1 - done);
  at = end != none ? Place{to, end} : place_along(mesh, from, to);
  if (!mesh.is_floor(at.triangle)) at.triangle = from.triangle;
  return cost;
}

}  // namespace

void PathSearch::start(const Mesh& mesh, const SearchRequest& request, double radius, QueryFilter filter,
                       const Blockers* blockers) {
  mesh_ = &mesh;
  blockers_ = blockers;
  request_ = request;
  filter_ = filter;
  radius_ = radius;
  ends_short_ = false;
  uses_coarse_search_ = !filter.costs.empty() || !filter.connections.empty();
  if (uses_coarse_search_) {
    coarse_.start(mesh, request, radius, filter, blockers);
  } else {
    search_.start(mesh, request, blockers);
  }
}

SearchStatus PathSearch::run(std::uint64_t allowance) {
  if (!uses_coarse_search_) return search_.run(allowance);
  const SearchStatus status = coarse_.run(allowance);
  ends_short_ = status == SearchStatus::Failed;
  return ends_short_ ? SearchStatus::Found : status;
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

/// Moves a point of the coarse path to where the body has room. False if it cannot turn there.
bool PathSearch::fit_point(std::size_t index, MeshQuery& query) {
  Place& place = points_[index].place;
  const std::optional<Place> fitted = query.nearest(*mesh_, {place.position, height_at(*mesh_, place)}, radius_,
                                                    2 * radius_ + goal_leeway, place.triangle);
  if (!fitted || (blockers_ != nullptr && blockers_->blocks(*fitted, fitted->position))) return false;
  place = *fitted;
  return true;
}

std::optional<PathSearch::Stretch> PathSearch::shortest_between(std::size_t first, std::size_t last, MeshQuery& query) {
  search_.start(*mesh_, {points_[first].place, points_[last].place, request_.width}, blockers_);
  if (search_.run(UINT64_MAX) != SearchStatus::Found) return std::nullopt;
  search_.trace_back(turns_);
  Stretch stretch{first, last, {}};
  string_puller_.pull(*mesh_, turns_, radius_, query.flood(), stretch.bends);
  if (filter_.costs.empty()) return stretch;
  Place at = points_[first].place;
  for_each_path_point(stretch.bends, [&](Vec point) {
    stretch.length += distance(at.position, point);
    stretch.cost += cost_of_line(*mesh_, filter_, at, point);
  });
  return stretch;
}

bool PathSearch::refine(std::size_t first, std::size_t last, MeshQuery& query) {
  std::optional<Stretch> stretch = shortest_between(first, last, query);
  if (!stretch) return false;
  double least_price = infinity;
  for (std::size_t i = first; i < last; ++i)
    least_price = std::min(least_price, filter_.price_of(mesh_->triangles[points_[i].place.triangle]));
  const double allowed = std::max(points_[last].cost - points_[first].cost, least_price * stretch->length);

  base::Vector<std::pair<double, std::size_t>> strays;
  for (std::size_t i = first + 1; i < last && stretch->cost > allowed + cost_tolerance; ++i) {
    double nearest = infinity;
    for (std::size_t bend = 1; bend < stretch->bends.size(); ++bend) {
      const Segment piece{stretch->bends[bend - 1].centre, stretch->bends[bend].centre};
      nearest = std::min(nearest, distance_squared(piece, points_[i].place.position));
    }
    strays.emplace_back(-nearest, i);
  }
  std::sort(strays.begin(), strays.end());
  for (const auto& stray : strays) {
    if (fit_point(stray.second, query)) return refine(first, stray.second, query) && refine(stray.second, last, query);
  }
  stretches_.push_back(std::move(*stretch));
  return true;
}

void PathSearch::drop_needless_turns(MeshQuery& query) {
  std::size_t kept = 0;
  for (std::size_t next = 1; next < stretches_.size(); ++next) {
    std::optional<Stretch> both = shortest_between(stretches_[kept].first, stretches_[next].last, query);
    if (both && both->cost != infinity &&
        both->cost <= stretches_[kept].cost + stretches_[next].cost + cost_tolerance) {
      stretches_[kept] = std::move(*both);
    } else if (++kept != next) {
      stretches_[kept] = std::move(stretches_[next]);
    }
  }
  stretches_.resize(kept + 1);
}

bool PathSearch::finish(MeshQuery& query) {
  leg_count_ = 0;
  surcharge_ = 0;
  if (!uses_coarse_search_) {
    search_.trace_back(turns_);
    string_puller_.pull(*mesh_, turns_, radius_, query.flood(), add_leg(request_.from, request_.to).bends);
    return true;
  }
  if (refine_coarse_path(query)) return true;
  // Bodies may bar the way that the coarse search chose. The exact search then finds any other way that is walked, but
  // not one that takes other links.
  if (blockers_ == nullptr || filter_.connections.empty()) return false;
  coarse_.start(*mesh_, request_, radius_, filter_, blockers_, CoarseSearch::Bodies::Avoided);
  if (coarse_.run(UINT64_MAX) != SearchStatus::Found) return false;
  ends_short_ = false;
  return refine_coarse_path(query);
}

bool PathSearch::refine_coarse_path(MeshQuery& query) {
  leg_count_ = 0;
  surcharge_ = 0;
  coarse_.trace_back(points_);
  if (ends_short_ && !fit_point(points_.size() - 1, query)) return false;
  for (std::size_t first = 0; first < points_.size();) {
    std::size_t last = first + 1;
    while (last + 1 < points_.size() && points_[last + 1].connection == none) ++last;
    stretches_.clear();
    if (!refine(first, last, query)) return false;
    drop_needless_turns(query);
    Leg& leg = add_leg(points_[first].place, points_[last].place);
    for (const Stretch& stretch : stretches_) {
      leg.bends.insert(leg.bends.end(), stretch.bends.begin() + (leg.bends.empty() ? 0 : 1), stretch.bends.end());
      // One that only brushes banned ground has no finite cost of its own.
      surcharge_ +=
          (stretch.cost != infinity ? stretch.cost : points_[stretch.last].cost - points_[stretch.first].cost) -
          stretch.length;
    }
    first = last + 1;
    if (first == points_.size()) break;
    const OffMeshConnection& link = filter_.connections[points_[first].connection];
    leg.connection = link.name;
    surcharge_ += link.cost;
  }
  return true;
}

double PathSearch::cost() const {
  double total = surcharge_;
  for (const Leg& leg : legs()) total += length_of(leg.bends);
  return total;
}

}  // namespace npc::nav
