#include "nav/search/path_search.hpp"

namespace npc::nav {
namespace {

// Metres within which a goal is sought among the obstacles straight away.
constexpr double near_among_obstacles = 20;
// A search that has done this much work takes turns with a flood, each of them for this much at a time.
constexpr std::uint64_t work_before_flood = 1'000;
constexpr std::uint64_t flood_turn = 250;

}  // namespace

void PathSearch::start(const PathProblem& problem) {
  problem_ = problem;
  const QueryFilter& filter = problem.filter;
  flood_ = problem.blockers != nullptr || filter.has_bans() ? Flood::NotYet : Flood::Over;
  flood_due_ = search_work() + work_before_flood;
  bodies_ = CoarseSearch::Bodies::Ignored;
  shore_.reset();
  if (filter.cost_of(problem.mesh->triangles[problem.request.to.triangle]) == QueryFilter::banned) {
    shores_.start(*problem.mesh, problem.request, filter);
    stage_ = Stage::SeekingShore;
  } else if (!filter.is_plain()) {
    start_coarse();
  } else if (!start_on_original()) {
    start_exact();
  }
}

/// See path_repair.hpp.
bool PathSearch::start_on_original() {
  const Mesh& mesh = *problem_.mesh;
  SearchRequest request = problem_.request;
  if (!mesh.dirty.has_changed() || mesh.dirty.has_new_floor || !mesh.search_index || problem_.blockers != nullptr ||
      distance(request.from.position, request.to.position) < near_among_obstacles)
    return false;
  for (Place* end : {&request.from, &request.to}) {
    end->triangle = locate_in(mesh.original(), mesh.triangles[end->triangle].chunk, end->position);
    if (!mesh.original().is_floor(end->triangle)) return false;
  }
  stage_ = Stage::OnOriginal;
  search_.start(mesh.original(), request);
  return true;
}

SearchStatus PathSearch::start_exact() {
  stage_ = Stage::Exact;
  search_.start(*problem_.mesh, problem_.request, problem_.blockers);
  return SearchStatus::Running;
}

SearchStatus PathSearch::start_coarse() {
  stage_ = Stage::Coarse;
  coarse_.start(*problem_.mesh, problem_.request, problem_.radius, problem_.filter, problem_.blockers, bodies_, shore_);
  return SearchStatus::Running;
}

SearchStatus PathSearch::pull_string(std::span<const Turn> turns) {
  only_leg_.from = problem_.request.from;
  only_leg_.to = problem_.request.to;
  string_puller_.pull(*problem_.mesh, turns, problem_.radius, problem_.query->flood(), only_leg_.bends);
  return SearchStatus::Found;
}

SearchStatus PathSearch::search_original(std::uint64_t allowance) {
  const SearchStatus status = search_.run(allowance);
  if (status != SearchStatus::Found) return status == SearchStatus::Failed ? start_exact() : status;
  search_.trace_back(turns_);
  double metres = 0;
  for (std::size_t i = 1; i < turns_.size(); ++i)
    metres += distance(turns_[i - 1].place.position, turns_[i].place.position);
  repair_.start(*problem_.mesh, problem_.request, problem_.request.detour_share * metres, turns_);
  stage_ = Stage::Repairing;
  return SearchStatus::Running;
}

SearchStatus PathSearch::seek_shore(std::uint64_t allowance) {
  const SearchStatus status = shores_.run(allowance);
  if (status == SearchStatus::Running) return status;
  if (status == SearchStatus::Found) {
    // After one shore that was cut off, the next may well be too.
    flood_due_ = search_work() + (shore_ ? 0 : work_before_flood);
    flood_ = Flood::NotYet;
    shore_ = shores_.shore();
    return start_coarse();
  }
  if (problem_.blockers != nullptr) return status;
  // It is beyond a link, or there is no ground but banned ground.
  shore_.reset();
  flood_ = Flood::Over;
  return start_coarse();
}

SearchStatus PathSearch::refine(std::uint64_t allowance) {
  const SearchStatus status = refiner_.run(search_, allowance);
  const bool avoids_bodies = bodies_ == CoarseSearch::Bodies::Avoided;
  // Bodies may bar the way that the coarse search chose. The exact search then finds any other way that is walked, but
  // not one that takes other links.
  if (status != SearchStatus::Failed || avoids_bodies || problem_.blockers == nullptr ||
      problem_.filter.connections == nullptr)
    return status;
  bodies_ = CoarseSearch::Bodies::Avoided;
  return start_coarse();
}

SearchStatus PathSearch::advance(std::uint64_t allowance) {
  SearchStatus status = SearchStatus::Running;
  switch (stage_) {
    case Stage::OnOriginal:
      return search_original(allowance);
    case Stage::Repairing:
      status = repair_.run(allowance);
      if (status == SearchStatus::Found) return pull_string(repair_.repaired());
      return status == SearchStatus::Failed ? start_exact() : status;
    case Stage::Exact:
      status = search_.run(allowance);
      if (status != SearchStatus::Found) return status;
      search_.trace_back(turns_);
      return pull_string(turns_);
    case Stage::SeekingShore:
      return seek_shore(allowance);
    case Stage::Coarse:
      status = coarse_.run(allowance);
      if (status == SearchStatus::Running ||
          (status == SearchStatus::Failed && bodies_ == CoarseSearch::Bodies::Avoided))
        return status;
      refiner_.start(problem_, coarse_);
      stage_ = Stage::Refining;
      return SearchStatus::Running;
    case Stage::Refining:
      return refine(allowance);
  }
  return status;
}

SearchStatus PathSearch::flood() {
  if (std::exchange(flood_, Flood::Running) == Flood::NotYet) {
    SearchRequest request = problem_.request;
    request.to = shore_.value_or(request.to);
    connectivity_.start(*problem_.mesh, request, problem_.blockers, problem_.filter);
  }
  const SearchStatus status = connectivity_.run(flood_turn);
  flood_due_ = search_work() + flood_turn;
  if (status == SearchStatus::Running) return status;
  flood_ = Flood::Over;
  if (status == SearchStatus::Found) return SearchStatus::Running;
  if (!problem_.filter.has_bans()) return status;
  // If it is the start that is shut in, the search will soon have been everywhere.
  if (connectivity_.is_goal_shut_in()) {
    if (!shore_) shores_.start(*problem_.mesh, problem_.request, problem_.filter);
    connectivity_.for_each_round_goal([this](TriangleId triangle) { shores_.cut_off(triangle); });
    stage_ = Stage::SeekingShore;
  }
  return SearchStatus::Running;
}

SearchStatus PathSearch::run(std::uint64_t allowance) {
  SearchStatus status = SearchStatus::Running;
  for (const std::uint64_t began = work(); status == SearchStatus::Running && work() - began < allowance;) {
    const std::uint64_t left = allowance - (work() - began);
    if (flood_ == Flood::Over || stage_ == Stage::SeekingShore || stage_ == Stage::Refining) {
      status = advance(left);
    } else {
      status = search_work() < flood_due_ ? advance(std::min(left, flood_due_ - search_work())) : flood();
    }
  }
  return status;
}

double PathSearch::cost() const {
  double total = stage_ == Stage::Refining ? refiner_.surcharge() : 0;
  for (const Leg& leg : legs()) total += length_of(leg.bends);
  return total;
}

}  // namespace npc::nav
