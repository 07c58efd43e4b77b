#include "crowd/planning/way_finder.hpp"

#include "crowd/locomotion/ground.hpp"

namespace npc::crowd {
namespace {

// What a way costs besides its search.
constexpr std::uint64_t work_per_way = 40;
// Of the teleports that come out nearest to a goal, so many are tried.
constexpr std::size_t most_teleports_tried = 8;

}  // namespace

/// As a route's search does, it minds doors only once one turns out to be in the way.
bool WayFinder::search(Crowd& crowd, Slot slot, nav::PathProblem problem) {
  const auto gets_there = [&] {
    search_.start(problem);
    return search_.run(UINT64_MAX) == nav::SearchStatus::Found && !search_.ends_short();
  };
  const auto is_barred = [&](const nav::Leg& leg) {
    return crowd.barriers.first_stop(problem.mesh, crowd.bodies[slot], slot, leg.from.triangle, leg.bends).has_value();
  };
  if (!gets_there()) return false;
  if (crowd.barriers.empty() || std::ranges::none_of(search_.legs(), is_barred)) return true;
  barred_.clear();
  posts_.clear();
  crowd.budget.side_work += list_barred(crowd, slot, barred_, posts_);
  blockers_.prepare(*problem.mesh, posts_, problem.radius, {problem.request.from.position, problem.request.to.position},
                    crowd.mesh_query);
  blockers_.add_closed_lines(barred_);
  problem.blockers = &blockers_;
  return gets_there();
}

std::optional<Way> WayFinder::find_from(Crowd& crowd, Slot slot, const Location& start, const WayRequest& request) {
  const nav::Mesh& mesh = mesh_to_search(crowd);
  const double radius = wall_radius(crowd.bodies[slot]);
  const Location goal = snap_to_floor(mesh, request.goal);
  const std::optional<nav::Place> from = crowd.mesh_query.start(mesh, start, radius);
  if (!from) return std::nullopt;
  const std::shared_ptr<const nav::Connections> links = crowd.links.connections_for(mesh, slot, radius);
  list_islands(mesh, *from, radius, links.get(), islands_);
  const nav::Destination nearest = crowd.mesh_query.destination(mesh, *from, goal, radius, 0, islands_);
  sides_.assign(nearest.is_goal ? 1 : 0, nearest.place);
  if (!nearest.is_goal || is_in_wall(mesh, goal, nearest.place))
    crowd.mesh_query.list_sides(mesh, *from, goal, radius, request.reach, islands_, sides_);

  nav::QueryFilter filter{terrain_costs(crowd, slot), links.get()};
  const std::shared_ptr<const nav::Guide> guide =
      filter.is_plain() ? nullptr : crowd.planner.guides.peek(crowd, filter.costs);
  filter.guide = guide.get();
  const auto location_at = [&](nav::Place place) {
    return Location{place.position, height_or(crowd.mesh, place, crowd.bodies[slot].height)};
  };
  std::optional<Way> best;
  for (const nav::Place side : sides_) {
    const double most = best ? best->cost : request.most;
    if ((request.may_end_at && !request.may_end_at(location_at(side))) ||
        !search(crowd, slot, {&mesh, &crowd.mesh_query, {*from, side, nav::width_for(radius), most}, radius, filter}) ||
        search_.cost() >= most)
      continue;
    const nav::Leg& leg = search_.legs().back();
    Way way{location_at(leg.from), {}, search_.cost()};
    for_each_path_place(mesh, leg.from.triangle, leg.bends,
                        [&](nav::Place place) { way.before_end = std::exchange(way.end, location_at(place)); });
    best = way;
  }
  return best;
}

std::optional<Way> WayFinder::find_by_teleport(Crowd& crowd, Slot slot, const WayRequest& request) {
  teleports_.clear();
  for (const auto& [index, teleport] : crowd.teleports.all()) {
    if (crowd.teleports.takes(slot, index)) teleports_.emplace_back(length_of_way(teleport.exit, request.goal), index);
  }
  std::ranges::sort(teleports_);
  teleports_.resize(std::min(teleports_.size(), most_teleports_tried));
  const Body& body = crowd.bodies[slot];
  for (const auto& entry : teleports_) {
    const Teleport& teleport = crowd.teleports[entry.second];
    std::optional<Way> onward = find_from(crowd, slot, teleport.exit, request);
    if (!onward) continue;
    const base::Box bounds = teleport.area().bounds();
    const Location mouth{(bounds.low + bounds.high) / 2, std::clamp(body.height, teleport.bottom, teleport.top)};
    const std::optional<Way> there =
        find_from(crowd, slot, location_of(body), {mouth, {}, request.most - onward->cost});
    if (!there) continue;
    onward->cost += there->cost;
    return onward;
  }
  return std::nullopt;
}

std::optional<Way> WayFinder::find(Crowd& crowd, Slot slot, const WayRequest& request) {
  const std::uint64_t before = search_.work() + crowd.mesh_query.work();
  std::optional<Way> way = find_from(crowd, slot, location_of(crowd.bodies[slot]), request);
  if (!way) way = find_by_teleport(crowd, slot, request);
  crowd.budget.side_work += work_per_way + search_.work() + crowd.mesh_query.work() - before;
  return way;
}

}  // namespace npc::crowd
