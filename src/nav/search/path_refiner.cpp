#include "nav/search/path_refiner.hpp"

namespace npc::nav {
namespace {

// How much more an exact path may cost than the straightened one, which cuts corners that a body cannot: a share, and
// radii for each corner.
constexpr double cost_tolerance = 0.01;
constexpr double corner_tolerance = 0.5;

}  // namespace

void PathRefiner::start(const PathProblem& problem, const CoarseSearch& coarse) {
  problem_ = problem;
  leg_count_ = 0;
  surcharge_ = 0;
  next_leg_ = 0;
  pending_.clear();
  searched_.reset();
  coarse.trace_back(coarse_path_);
  has_end_ = coarse.has_reached_goal() || fit(coarse_path_.back().place);
}

/// Moves a turn to where the body has room. False if it cannot turn there.
bool PathRefiner::fit(Place& place) const {
  const Mesh& mesh = *problem_.mesh;
  const double radius = problem_.radius;
  const std::optional<Place> fitted = problem_.query->fits(mesh, place, radius)
                                          ? place
                                          : problem_.query->nearest(mesh, {place.position, height_at(mesh, place)},
                                                                    radius, 2 * radius + goal_leeway, place.triangle);
  if (!fitted || (problem_.blockers != nullptr && problem_.blockers->blocks(*fitted, fitted->position))) return false;
  place = *fitted;
  return true;
}

/// Straightens the coarse path up to its next link, and cuts that into stretches.
void PathRefiner::start_leg() {
  const std::span<const CoarsePoint> rest = std::span(coarse_path_).subspan(next_leg_);
  const auto landing =
      std::find_if(rest.begin() + 1, rest.end(), [](const CoarsePoint& point) { return point.connection != none; });
  const std::span<const CoarsePoint> path(rest.begin(), landing);
  next_leg_ += path.size();

  if (leg_count_ == legs_.size()) legs_.emplace_back();
  Leg& leg = legs_[leg_count_++];
  leg.bends.clear();
  leg.from = path.front().place;
  leg.to = path.back().place;
  leg.connection = none;
  if (landing != rest.end()) {
    const OffMeshConnection& link = (*problem_.filter.connections)[landing->connection];
    leg.connection = link.name;
    surcharge_ += link.cost;
  }

  points_ = {{leg.from}, {leg.to}};
  if (!problem_.filter.costs.empty()) {
    const int rounds = problem_.request.is_weighted ? 1 : 2;
    corridor_.straighten(*problem_.mesh, problem_.filter, problem_.radius, path, rounds, points_);
  }
  std::size_t last = points_.size() - 1;
  for (std::size_t first = last; first-- > 0;) {
    if (first == 0 || (points_[first].corner == nullptr && fit(points_[first].place)))
      pending_.push_back({first, std::exchange(last, first)});
  }
}

/// Sets `turns_` to the corners that the straightened path goes round, if those are a path.
bool PathRefiner::list_corners(Stretch stretch) {
  const Mesh& mesh = *problem_.mesh;
  turns_.assign(1, {points_[stretch.first].place});
  const Corner* latest = nullptr;
  for (std::size_t i = stretch.first + 1; i <= stretch.last; ++i) {
    const Corridor::Point& point = points_[i];
    if (i < stretch.last && point.corner == nullptr) return false;
    const Turn turn = i < stretch.last ? point.turn : Turn{point.place};
    if (turn.side != 0 && turn.place.position == turns_.back().place.position) continue;
    if (latest != nullptr &&
        !latest->is_passed_on(turns_.back().side, turns_[turns_.size() - 2].place.position, turn.place.position))
      return false;
    latest = point.corner;
    const TriangleId end = walk_to(mesh, turns_.back().place, turn.place.position, problem_.request.width);
    if (end == none || !is_level_with(mesh, {turn.place.position, end}, height_at(mesh, turn.place))) return false;
    work_ += 8;
    turns_.push_back(turn);
  }
  return true;
}

void PathRefiner::add_bends(double cost) {
  if (!problem_.filter.costs.empty()) surcharge_ += cost - length_of(bends_);
  base::Vector<Bend>& bends = legs_[leg_count_ - 1].bends;
  bends.insert(bends.end(), bends_.begin() + (bends.empty() ? 0 : 1), bends_.end());
}

void PathRefiner::start_stretch(ExactSearch& search) {
  const Stretch stretch = pending_.back();
  pending_.pop_back();
  const bool has_terrain = !problem_.filter.costs.empty();
  if (has_terrain && problem_.blockers == nullptr && list_corners(stretch)) {
    string_puller_.pull(*problem_.mesh, turns_, problem_.radius, problem_.query->flood(), bends_);
    return add_bends(planned_cost(stretch));
  }
  searched_ = stretch;
  search.start(*problem_.mesh,
               {.from = points_[stretch.first].place,
                .to = points_[stretch.last].place,
                .width = problem_.request.width,
                .is_weighted = problem_.request.is_weighted && !has_terrain,
                .is_nearly_straight = has_terrain},
               problem_.blockers);
}

/// At the point that is furthest from `bends_`, of those where the body has room. False if there is none.
bool PathRefiner::split(Stretch stretch) {
  base::Vector<std::pair<double, std::size_t>> strays;
  for (std::size_t i = stretch.first + 1; i < stretch.last; ++i) {
    double nearest = infinity;
    for (std::size_t bend = 1; bend < bends_.size(); ++bend) {
      const Segment piece{bends_[bend - 1].centre, bends_[bend].centre};
      nearest = std::min(nearest, distance_squared(piece, points_[i].place.position));
    }
    strays.emplace_back(-nearest, i);
  }
  std::sort(strays.begin(), strays.end());
  const auto stray = std::ranges::find_if(strays, [&](const auto& each) { return fit(points_[each.second].place); });
  if (stray == strays.end()) return false;
  pending_.insert(pending_.end(), {{stray->second, stretch.last}, {stretch.first, stray->second}});
  return true;
}

void PathRefiner::end_stretch(ExactSearch& search) {
  const Stretch stretch = std::exchange(searched_, std::nullopt).value_or(Stretch{});
  search.trace_back(turns_);
  string_puller_.pull(*problem_.mesh, turns_, problem_.radius, problem_.query->flood(), bends_);

  const double planned = planned_cost(stretch);
  double cost = planned;
  if (stretch.last - stretch.first > 1) {
    cost = 0;
    Place at = points_[stretch.first].place;
    for_each_path_point(bends_, [&](Vec point) {
      cost += cost_of_line(*problem_.mesh, problem_.filter, wall_width, at, point, work_);
    });
  }
  const double for_corners = corner_tolerance * problem_.radius * static_cast<double>(stretch.last - stretch.first);
  if (cost > planned * (1 + cost_tolerance) + for_corners && split(stretch)) return;
  // One that only brushes banned ground has no finite cost of its own.
  add_bends(cost != infinity ? cost : planned);
}

SearchStatus PathRefiner::run(ExactSearch& search, std::uint64_t allowance) {
  if (!has_end_) return SearchStatus::Failed;
  const std::uint64_t began = work() + search.work();
  for (std::uint64_t done = 0; done < allowance; done = work() + search.work() - began) {
    if (searched_) {
      const SearchStatus status = search.run(allowance - done);
      if (status != SearchStatus::Found) return status;
      end_stretch(search);
    } else if (!pending_.empty()) {
      start_stretch(search);
    } else {
      start_leg();
    }
    // Each piece counts for something, so the total says how far it has got, however it was sliced.
    ++work_;
    if (!searched_ && pending_.empty() && next_leg_ == coarse_path_.size()) return SearchStatus::Found;
  }
  return SearchStatus::Running;
}

}  // namespace npc::nav
