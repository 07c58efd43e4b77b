// The route search's choice of the side from which to reach a goal: one search to each, cut off at the best cost so
// far.
#include "crowd/locomotion/ground.hpp"
#include "crowd/planning/reach.hpp"
#include "crowd/planning/route_search.hpp"
#include "crowd/unguarded.hpp"

namespace npc::crowd {

/// Metres at the end of a path to this place that the body will not walk, as it stops short of its goal.
double RouteSearch::unwalked(const Crowd& crowd, nav::Place end) const {
  const MoveTarget& target = crowd.trips[slot_].target;
  return std::max(0.0, target.stop_within - distance(end.position, target.goal.ground));
}

/// Lists the sides, nearest first. There are none if the goal can only be walked to.
void RouteSearch::find_sides(Crowd& crowd) {
  Trip& trip = unguarded(crowd.trips)[slot_];
  has_listed_sides_ = true;
  sides_.assign(nearest_is_goal_ ? 1 : 0, nearest_);
  if (!list_sides(crowd, slot_, request_.from, trip.target, trip.options.over_low_wall, islands_, sides_))
    trip.stopped_by_barrier = true;
  if (nearest_is_goal_ && sides_.size() == 1 && sides_.front().position == nearest_.position) sides_.clear();
  const auto order = [this](nav::Place side) {
    return std::tuple(length_squared(side.position - request_.from.position), side.position.x, side.position.y,
                      height_at(*mesh_, side));
  };
  std::sort(sides_.begin(), sides_.end(), [&](nav::Place a, nav::Place b) { return order(a) < order(b); });
}

/// Starts the search to the next side that could beat the best so far. False if there is none.
bool RouteSearch::try_next_side(Crowd& crowd) {
  const bool costs_are_lengths = filter(crowd).is_plain();
  for (side_ = side_ == none ? 0 : side_ + 1; side_ < sides_.size(); ++side_) {
    const nav::Place side = sides_[side_];
    const double least_cost = distance(request_.from.position, side.position) - unwalked(crowd, side);
    if (best_side_ != none && costs_are_lengths && least_cost >= best_cost_) continue;
    head_for(crowd, side, true);
    return true;
  }
  side_ = none;
  return false;
}

/// Weighs up the search that has ended, and returns whether that started another. If not, `found` says whether its path
/// is the one to take.
bool RouteSearch::try_other_sides(Crowd& crowd, bool& found) {
  const Trip& trip = crowd.trips[slot_];
  const bool gets_there = found && !path_search_.ends_short();
  if (side_ == none) {
    // The walls leave a way round, but a door, a teleport or banned ground does not.
    const bool is_cut_off = !gets_there && (found || stage_ == Stage::RoundBarriers);
    if (!is_cut_off || has_listed_sides_ || body_discs_ > 0 || crowd.bodies[slot_].drive != Drive::Route) return false;
    find_sides(crowd);
    std::erase_if(sides_, [this](nav::Place side) { return side.position == nearest_.position; });
    return try_next_side(crowd);
  }
  const double cost = gets_there ? path_search_.cost() - unwalked(crowd, sides_[side_]) : 0;
  const bool is_best = gets_there && (best_side_ == none || cost < best_cost_);
  if (is_best) {
    best_side_ = side_;
    best_cost_ = cost;
  }
  if (try_next_side(crowd)) return true;
  found = is_best;
  if (is_best) return false;
  if (best_side_ != none) {
    head_for(crowd, sides_[best_side_], true);
  } else if (body_discs_ == 0 && (nearest_is_goal_ || !trip.options.all_or_nothing)) {
    head_for(crowd, nearest_, nearest_is_goal_);
  } else {
    stage_ = Stage::Plain;
    return false;
  }
  return true;
}

}  // namespace npc::crowd
