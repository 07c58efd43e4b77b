#include "nav/journey.hpp"

namespace npc::nav {
namespace {

// Metres' worth by which a path may cost more than the survey's, which cuts corners that a body cannot.
constexpr double cost_tolerance = 0.01;

/// What it costs to walk from a place to a point, and the place that one comes to.
double cost_of_line(const Mesh& mesh, const Preferences& preferences, Place& at, Vec to) {
  const Place from = at;
  const double whole = distance(from.position, to);
  double cost = 0;
  double done = 0;
  const TriangleId end = trace(mesh, from, to, Lean::Left, [&](EdgeId edge) {
    if (mesh.is_wall(edge)) return false;
    const Segment rim = mesh.segment(edge);
    const double before = std::abs(cross(rim.to - rim.from, from.position - rim.from));
    const double after = std::abs(cross(rim.to - rim.from, to - rim.from));
    const double share = std::max(done, before / (before + after + 1e-12));
    const Triangle& here = mesh.triangles[at.triangle];
    cost += preferences.price_of(here) * whole * (share - std::exchange(done, share));
    at.triangle = triangle_of(mesh.twin(edge));
    if (!preferences.may_step(here, mesh.triangles[at.triangle])) cost = infinity;
    return true;
  });
  cost += preferences.price_of(mesh.triangles[at.triangle]) * whole * (1 - done);
  at = end != none ? Place{to, end} : place_along(mesh, from, to);
  if (!mesh.is_floor(at.triangle)) at.triangle = from.triangle;
  return cost;
}

}  // namespace

void Journey::start(const Mesh& mesh, const SearchRequest& request, double radius, Preferences preferences,
                    const Detours* detours) {
  mesh_ = &mesh;
  detours_ = detours;
  request_ = request;
  preferences_ = preferences;
  radius_ = radius;
  ends_short_ = false;
  surveys_ = !preferences.costs.empty() || !preferences.hops.empty();
  if (surveys_) {
    survey_.start(mesh, request, radius, preferences, detours);
  } else {
    search_.start(mesh, request, detours);
  }
}

SearchStatus Journey::run(std::uint64_t allowance) {
  if (!surveys_) return search_.run(allowance);
  const SearchStatus status = survey_.run(allowance);
  ends_short_ = status == SearchStatus::Failed;
  return ends_short_ ? SearchStatus::Found : status;
}

Leg& Journey::add_leg(Place from, Place to) {
  if (leg_count_ == legs_.size()) legs_.emplace_back();
  Leg& leg = legs_[leg_count_++];
  leg.bends.clear();
  leg.from = from;
  leg.to = to;
  leg.hop = none;
  return leg;
}

/// Moves one of the survey's points to where the body has room. False if it cannot turn there.
bool Journey::fit_point(std::size_t index, Fitter& fitter) {
  Place& place = points_[index].place;
  const std::optional<Place> fitted = fitter.nearest(*mesh_, {place.position, height_at(*mesh_, place)}, radius_,
                                                     2 * radius_ + goal_leeway, place.triangle);
  if (!fitted || (detours_ != nullptr && detours_->blocks(*fitted, fitted->position))) return false;
  place = *fitted;
  return true;
}

std::optional<Journey::Stretch> Journey::shortest_between(std::size_t first, std::size_t last, Fitter& fitter) {
  search_.start(*mesh_, {points_[first].place, points_[last].place, request_.width}, detours_);
  if (search_.run(UINT64_MAX) != SearchStatus::Found) return std::nullopt;
  search_.trace_back(turns_);
  Stretch stretch{first, last, {}};
  band_.tighten(*mesh_, turns_, radius_, fitter.flood(), stretch.bends);
  if (preferences_.costs.empty()) return stretch;
  Place at = points_[first].place;
  for_each_path_point(stretch.bends, [&](Vec point) {
    stretch.length += distance(at.position, point);
    stretch.cost += cost_of_line(*mesh_, preferences_, at, point);
  });
  return stretch;
}

bool Journey::refine(std::size_t first, std::size_t last, Fitter& fitter) {
  std::optional<Stretch> stretch = shortest_between(first, last, fitter);
  if (!stretch) return false;
  double least_price = infinity;
  for (std::size_t i = first; i < last; ++i)
    least_price = std::min(least_price, preferences_.price_of(mesh_->triangles[points_[i].place.triangle]));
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
    if (fit_point(stray.second, fitter))
      return refine(first, stray.second, fitter) && refine(stray.second, last, fitter);
  }
  stretches_.push_back(std::move(*stretch));
  return true;
}

void Journey::drop_needless_turns(Fitter& fitter) {
  std::size_t kept = 0;
  for (std::size_t next = 1; next < stretches_.size(); ++next) {
    std::optional<Stretch> both = shortest_between(stretches_[kept].first, stretches_[next].last, fitter);
    if (both && both->cost != infinity &&
        both->cost <= stretches_[kept].cost + stretches_[next].cost + cost_tolerance) {
      stretches_[kept] = std::move(*both);
    } else if (++kept != next) {
      stretches_[kept] = std::move(stretches_[next]);
    }
  }
  stretches_.resize(kept + 1);
}

bool Journey::finish(Fitter& fitter) {
  leg_count_ = 0;
  if (!surveys_) {
    search_.trace_back(turns_);
    band_.tighten(*mesh_, turns_, radius_, fitter.flood(), add_leg(request_.from, request_.to).bends);
    return true;
  }
  survey_.trace_back(points_);
  if (ends_short_ && !fit_point(points_.size() - 1, fitter)) return false;
  for (std::size_t first = 0; first < points_.size();) {
    std::size_t last = first + 1;
    while (last + 1 < points_.size() && points_[last + 1].hop == none) ++last;
    stretches_.clear();
    if (!refine(first, last, fitter)) return false;
    drop_needless_turns(fitter);
    Leg& leg = add_leg(points_[first].place, points_[last].place);
    for (const Stretch& stretch : stretches_)
      leg.bends.insert(leg.bends.end(), stretch.bends.begin() + (leg.bends.empty() ? 0 : 1), stretch.bends.end());
    first = last + 1;
    if (first < points_.size()) leg.hop = preferences_.hops[points_[first].hop].name;
  }
  return true;
}

}  // namespace npc::nav
