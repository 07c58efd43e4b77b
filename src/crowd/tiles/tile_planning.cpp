#include "crowd/tiles/tile_planning.hpp"

#include "crowd/locomotion/ground.hpp"
#include "crowd/locomotion/movement.hpp"
#include "crowd/planning/plan_results.hpp"
#include "crowd/planning/progress.hpp"
#include "crowd/planning/reach.hpp"
#include "crowd/tiles/tile_route.hpp"
#include "crowd/unguarded.hpp"

namespace npc::crowd {
namespace {

// What a plan costs besides its search.
constexpr std::uint64_t work_per_tile_plan = 40;
// A detour goes round this many bodies at most, the nearest.
constexpr std::size_t most_bodies_gone_round = 256;

bool is_jump(const TileSearch::Point& point) { return point.link != none || point.teleport != none; }

/// One that is off the grid holds each tile on which it could be in the way of a step.
template <class Visit>
void for_each_square_held(const Crowd& crowd, const Body& walker, Slot other, Visit visit) {
  const Body& theirs = crowd.bodies[other];
  if (theirs.is_on_grid()) return visit(TileSquare{crowd.tiles.walkers[other].tile, theirs.footprint});
  constexpr double most_tiles_round = 8;
  const nav::TileShape single{crowd.tiles.size};
  const double reach = std::min(theirs.radius + std::min<double>(walker.radius, single.tile_size / 2),
                                most_tiles_round * single.tile_size);
  const base::Box box = box_round(theirs.position, reach);
  nav::for_each_tile(single.tile_at(box.low), single.tile_at(box.high), [&](Tile tile) {
    if (tile == single.tile_at(theirs.position) || distance(single.middle(tile), theirs.position) < reach)
      visit(TileSquare{tile});
  });
}

}  // namespace

void TileRouteSearch::list_jumps(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const double reach = request_.shape.radius + nav::goal_leeway;
  request_.links.clear();
  request_.teleports.clear();
  for (std::uint32_t index = 0; index < crowd.links.size() && body.drive != Drive::Return; ++index) {
    const LinkEnds& link = crowd.links[index];
    if (!link.present || !crowd.links.admits(slot, index)) continue;
    const std::optional<Tile> from = nearest_tile(crowd, body, link.ends[0].ground, reach);
    const std::optional<Tile> to = nearest_tile(crowd, body, link.ends[1].ground, reach);
    if (!from || !to) continue;
    request_.links.push_back({*from, *to, link.cost, 2 * index});
    if (link.two_way) request_.links.push_back({*to, *from, link.cost, 2 * index + 1});
  }
  const Location here{request_.shape.middle(request_.from), body.height};
  for (const auto& [index, teleport] : crowd.teleports.all()) {
    if (!teleport.is_at(body.height) || !shuns(crowd, slot, index, here) ||
        teleport.area().contains(request_.shape.middle(request_.to)))
      continue;
    const Tile exit = nearest_tile(crowd, body, teleport.exit.ground, nav::start_leeway).value_or(request_.from);
    const bool may_take = body.drive == Drive::Route && !crowd.trips[slot].options.short_detours_only;
    request_.teleports.push_back(
        {{}, may_take ? exit : request_.from, static_cast<float>(2 * crowd.tiles.size), index});
  }
  overhead_ += 4 * (crowd.links.size() + crowd.teleports.all().size());
}

void TileRouteSearch::list_bodies(Crowd& crowd, Slot slot) {
  request_.bodies.clear();
  if (!crowd.trips[slot].avoid_blockers) return;
  const Body& body = crowd.bodies[slot];
  base::Vector<std::pair<double, Slot>> blockers;
  for (Slot other = 0; other < crowd.bodies.size(); ++other) {
    if (is_blocker(crowd, slot, other))
      blockers.emplace_back(length_squared(crowd.bodies[other].position - body.position), other);
  }
  overhead_ += crowd.bodies.size() / 4;
  std::sort(blockers.begin(), blockers.end());
  blockers.resize(std::min(blockers.size(), most_bodies_gone_round));
  for (const auto& entry : blockers) {
    for_each_square_held(crowd, body, entry.second, [&](const TileSquare& held) {
      // It goes right up to one that stands on its goal.
      if (!overlap(held.tile, held.side, request_.to, body.footprint)) request_.bodies.push_back(held);
    });
  }
}

/// Sets where the search is bound. False if there is no use in searching.
bool TileRouteSearch::aim(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const Trip& trip = crowd.trips[slot];
  const bool is_on_trip = body.drive == Drive::Route;
  MoveTarget target = is_on_trip ? trip.target : MoveTarget{location_to_reach(crowd, slot)};
  if (target.leader != none && crowd.bodies[target.leader].is_on_grid())
    target.goal.ground = resting_position(crowd, target.leader);
  request_.goal = target.goal.ground;
  request_.reach = {};
  nav::Destination end{{target.goal.ground}, true};
  const nav::Place from = placement_on(crowd, body, request_.from, body.height).place;
  if (crowd.mesh != nullptr && crowd.mesh->is_floor(from.triangle)) {
    const nav::Mesh& mesh = *crowd.mesh;
    const double radius = request_.shape.radius;
    list_islands(mesh, from, radius, crowd.links.connections_for(mesh, crowd.links.tags.held_by(slot), radius).get(),
                 islands_);
    end = crowd.mesh_query.destination(mesh, from, target.goal, radius, target.stop_within, islands_);
    if (is_on_trip && (!end.is_goal || trip.options.over_low_wall != OverLowWall::LastResort ||
                       is_in_wall(mesh, target.goal, end.place))) {
      request_.reach = reach_to(crowd, slot, target, trip.options.over_low_wall, from);
    }
    if (target.leader != none && distance(end.place.position, target.goal.ground) > target.stop_within)
      end.is_goal = false;
  }
  const std::optional<Tile> tile = nearest_tile(crowd, body, end.place.position, body.footprint * crowd.tiles.size / 2);
  request_.to = tile.value_or(request_.shape.tile_at(end.place.position));
  is_goal_ = end.is_goal;
  return is_goal_ || request_.reach.distance > 0 || !is_on_trip || !trip.options.all_or_nothing;
}

void TileRouteSearch::start_search(const Crowd& crowd) {
  search_.start(crowd, request_);
  searched_ = 0;
}

bool TileRouteSearch::begin(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const TileWalker& walker = crowd.tiles.walkers[slot];
  overhead_ += work_per_tile_plan;
  request_.shape = shape_of(crowd, body);
  request_.directions = directions_for(body.movement);
  request_.from = walker.escape.empty() ? walker.tile : walker.escape.front();
  request_.heading = nav::nearest_direction(body.facing, body.movement == Movement::Grid8) % no_direction;
  const std::span<const float> costs = terrain_costs(crowd, slot);
  request_.costs.assign(costs.begin(), costs.end());
  request_.doors.clear();
  up_to_door_.clear();
  if (!aim(crowd, slot)) {
    find_no_route(crowd, slot);
    return true;
  }
  list_jumps(crowd, slot);
  list_bodies(crowd, slot);
  start_search(crowd);
  return false;
}

bool TileRouteSearch::run(Crowd& crowd, Slot slot, std::uint64_t allowance) {
  const std::uint64_t before = search_.work();
  const nav::SearchStatus status = search_.run(crowd, allowance);
  searched_ += search_.work() - before;
  if (status == nav::SearchStatus::Running) return false;
  search_.trace(path_);
  overhead_ += path_.size();
  return !try_round_doors(crowd, slot) && finish(crowd, slot, status == nav::SearchStatus::Found);
}

bool TileRouteSearch::catch_up(Crowd& crowd, Slot slot) {
  const auto is_teleport = [&](const TileJump& jump) { return crowd.teleports.contains(jump.name); };
  const auto is_link = [&](std::uint32_t way) {
    return link_of(way) < crowd.links.size() && crowd.links[link_of(way)].present;
  };
  const bool is_sound = request_.shape == shape_of(crowd, crowd.bodies[slot]) &&
                        std::ranges::equal(request_.costs, terrain_costs(crowd, slot)) &&
                        (request_.directions & ~directions_for(crowd.bodies[slot].movement)) == 0 &&
                        std::ranges::all_of(request_.teleports, is_teleport) &&
                        std::ranges::all_of(request_.links, is_link, &TileJump::name) &&
                        std::ranges::none_of(up_to_door_, is_jump);
  if (!is_sound) return begin(crowd, slot);
  const std::uint64_t searched = searched_;
  start_search(crowd);
  return run(crowd, slot, searched);
}

/// For a path that has been traced: searches again if a door bars it. Returns whether it does.
bool TileRouteSearch::try_round_doors(Crowd& crowd, Slot slot) {
  if (crowd.barriers.empty() || !up_to_door_.empty()) return false;
  const auto is_barred = [&](const TileSearch::Point& from, const TileSearch::Point& to) {
    if (is_jump(to)) return false;
    const StepCheck check = check_step(crowd, slot, from.tile, nav::direction_between(from.tile, to.tile));
    return check.result == StepCheck::Result::Barred && check.door != none;
  };
  const auto stop = std::adjacent_find(path_.begin(), path_.end(), is_barred);
  if (stop == path_.end()) return false;
  // It takes no link or teleport only to come to a door.
  const auto jump = std::find_if(path_.begin(), stop + 1, is_jump);
  up_to_door_.assign(path_.begin(), jump == stop + 1 ? jump : path_.begin() + 1);
  const Body& body = crowd.bodies[slot];
  if (body.drive == Drive::Route) unguarded(crowd.trips)[slot].stopped_by_barrier = true;
  for (std::uint32_t door = 0; door < crowd.barriers.all().size(); ++door) {
    if (crowd.barriers.bars(body, slot, door)) request_.doors.push_back(crowd.barriers[door].line);
  }
  overhead_ += crowd.barriers.count();
  start_search(crowd);
  return true;
}

bool TileRouteSearch::is_too_long_a_detour(const Crowd& crowd, Slot slot) const {
  if (!crowd.trips[slot].options.short_detours_only || crowd.bodies[slot].drive != Drive::Route ||
      (request_.doors.empty() && request_.bodies.empty() && request_.teleports.empty() &&
       crowd.barriers.one_ways->empty()))
    return false;
  const Tile apart = request_.to - request_.from;
  return static_cast<double>(path_.size() - 1) > short_way_ratio * (std::abs(apart.x) + std::abs(apart.y));
}

bool TileRouteSearch::finish(Crowd& crowd, Slot slot, bool found) {
  const Body& body = crowd.bodies[slot];
  const TileWalker& walker = crowd.tiles.walkers[slot];
  // It has been pushed aside while it waited.
  if (request_.from != (walker.escape.empty() ? walker.tile : walker.escape.front())) return begin(crowd, slot);
  if (is_too_long_a_detour(crowd, slot)) {
    found = false;
    path_.resize(1);
  }
  if (!found && !request_.bodies.empty()) {
    wait_for_blockers(crowd, slot);
    return true;
  }
  if (!found && !up_to_door_.empty()) path_ = up_to_door_;

  const Trip& trip = crowd.trips[slot];
  const nav::Place end = placement_on(crowd, body, path_.back().tile, body.height).place;
  bool is_in_reach = false;
  if (body.drive == Drive::Route && end.triangle != none) {
    const MoveTarget target{{request_.goal, std::nullopt}, trip.target.stop_within, trip.target.leader};
    is_in_reach = (!found || request_.reach.distance > 0) &&
                  reaches_over_wall(crowd, request_.shape, path_.back().tile, request_.goal,
                                    reach_to(crowd, slot, target, trip.options.over_low_wall, end));
    if (is_in_reach && crowd.barriers.shut_across(crowd.mesh, end, request_.goal) > 0) {
      unguarded(crowd.trips)[slot].stopped_by_barrier = true;
      is_in_reach = found = false;
    }
  }
  const bool reaches_goal = is_in_reach || (found && is_goal_);
  if (!reaches_goal && (body.drive != Drive::Route || trip.options.all_or_nothing)) {
    find_no_route(crowd, slot);
  } else {
    adopt(crowd, slot, reaches_goal, is_in_reach);
  }
  return true;
}

void TileRouteSearch::adopt(Crowd& crowd, Slot slot, bool reaches_goal, bool is_in_reach) {
  const Body& body = crowd.bodies[slot];
  const auto jump = std::find_if(path_.begin(), path_.end(), is_jump);
  base::Vector<Tile>& tiles = crowd.tiles.path;
  tiles.clear();
  std::transform(path_.begin(), jump, std::back_inserter(tiles),
                 [](const TileSearch::Point& point) { return point.tile; });
  take_out_turns(crowd, slot, request_.bodies, tiles);
  note_plan(crowd, slot);
  if (body.drive == Drive::Stand) {
    if (tiles.size() > 1) turn_to(crowd, slot, nav::unit_vector(nav::direction_between(tiles[0], tiles[1])));
    return;
  }
  const base::ShortList<Tile>& escape = crowd.tiles.walkers[slot].escape;
  if (!escape.empty()) {
    for (const Tile tile : std::span(escape).subspan(1)) tiles.insert(tiles.begin(), tile);
    tiles.insert(tiles.begin(), crowd.tiles.walkers[slot].tile);
  }
  set_tile_route(crowd, slot, tiles);
  open_route(crowd, slot, reaches_goal);
  Route& route = change_course(crowd, slot).route;
  if (is_in_reach) route.ending = Ending::InReach;
  if (jump != path_.end() && jump->teleport != none) {
    route.ending = Ending::ByTeleport;
  } else if (jump != path_.end()) {
    LinkApproach& approach = approach_link(crowd, slot, jump->link);
    approach.landing = {request_.shape.middle(jump->tile), body.height};
    for (auto point = jump; point != path_.end(); ++point)
      approach.onward.push_back({request_.shape.middle(point->tile), body.height});
  }
  if (crowd.trips[slot].avoid_blockers) crowd.avoidance_states[slot].walled_in = false;
  crowd.shortcuts.awaited.erase(slot);
  for (Slot other = 0; other < crowd.bodies.size() && !request_.bodies.empty(); ++other) {
    if (is_blocker(crowd, slot, other) && crowd.shortcuts.awaited[slot].size() < most_bodies_gone_round)
      await_blocker(crowd, slot, other);
  }
}

}  // namespace npc::crowd
