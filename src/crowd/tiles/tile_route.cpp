#include "crowd/tiles/tile_route.hpp"

#include "crowd/locomotion/movement.hpp"
#include "crowd/planning/progress.hpp"
#include "crowd/planning/reach.hpp"
#include "crowd/unguarded.hpp"

namespace npc::crowd {
namespace {

// Tiles. A longer way is worth a plan.
constexpr std::int32_t longest_unplanned = 8;
// Tiles by which a distance may be out by rounding.
constexpr double tile_rounding = 1e-4;

/// With no diagonals, the way goes first along the axis on which it has further to go.
Direction step_towards(Tile from, Tile to, bool has_diagonals) {
  return has_diagonals ? nav::direction_between(from, to) : nav::nearest_direction(vector_of(to - from), false);
}

bool is_in_reach_from_tile(const Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const nav::Place here = place_of(crowd, slot);
  if (here.triangle == none) return false;
  MoveTarget target = crowd.trips[slot].target;
  if (target.leader != none) target.goal.ground = resting_position(crowd, target.leader);
  return reaches_over_wall(crowd, shape_of(crowd, body), crowd.tiles.walkers[slot].tile, target.goal.ground,
                           reach_to(crowd, slot, target, crowd.trips[slot].options.over_low_wall, here)) &&
         !is_shut_off(crowd, slot, target.goal.ground);
}

void end_route(Crowd& crowd, Slot slot) {
  const Route& route = crowd.routes[slot];
  const Trip& trip = crowd.trips[slot];
  const bool follows = trip.target.leader != none;
  if (route.ending == Ending::InReach && is_in_reach_from_tile(crowd, slot)) {
    end_trip(crowd, slot, WalkState::Arrived);
  } else if (route.ending != Ending::OnFoot) {
    // The goal has moved, a hatch has shut, or a teleport had no room for it.
    if (may_plan_again(crowd, slot)) retarget_trip(crowd, slot, goal_location_of(crowd, slot));
  } else if (!trip.wants_plan && !(follows && route.reaches_goal)) {
    end_trip(crowd, slot, route.reaches_goal ? WalkState::Arrived : WalkState::NoWay);
  }
}

}  // namespace

void set_tile_route(Crowd& crowd, Slot slot, std::span<const Tile> tiles) {
  const Body& body = crowd.bodies[slot];
  const nav::TileShape shape = shape_of(crowd, body);
  base::Vector<nav::Bend>& bends = crowd.tiles.bends;
  bends.assign(1, {body.position, 0});
  const TileWalker& walker = crowd.tiles.walkers[slot];
  Direction heading = walker.direction;
  for (std::size_t i = 0; i + 1 < tiles.size(); ++i) {
    const Direction onward = nav::direction_between(tiles[i], tiles[i + 1]);
    if (onward == no_direction) continue;
    const bool starts_here = tiles[i] == walker.tile && bends.size() == 1;
    if (starts_here ? walker.is_stepping() : onward != heading) bends.push_back({shape.middle(tiles[i]), 0});
    heading = onward;
  }
  bends.push_back({shape.middle(tiles.back()), 0});
  const BodyRecords own = change_course(crowd, slot);
  set_route(own.route, bends);
  own.route.end_height = body.height;
  own.trip.remaining = static_cast<float>(nav::length_of(bends));
}

void pass_tile(Crowd& crowd, Slot slot) {
  Route& route = unguarded(crowd.routes)[slot];
  const Body& body = crowd.bodies[slot];
  TileWalker& walker = crowd.tiles.walkers[slot];
  if (!walker.escape.empty() && walker.escape.back() == walker.tile) walker.escape.pop_back();
  if (!route.ready) return;
  if (!route.bends.empty() && shape_of(crowd, body).tile_at(route.bends.front().centre) == walker.tile)
    route.bends.erase(route.bends.begin(), route.bends.begin() + 1);
  const double remaining = route.bends.empty()
                               ? distance(body.position, route.end)
                               : distance(body.position, route.bends.front().centre) + route.bends.front().beyond;
  unguarded(crowd.trips)[slot].remaining = static_cast<float>(remaining);
}

TilesAhead::TilesAhead(const Crowd& crowd, Slot slot)
    : route_(crowd.routes[slot]),
      walker_(crowd.tiles.walkers[slot]),
      shape_(shape_of(crowd, crowd.bodies[slot])),
      has_diagonals_(crowd.bodies[slot].movement == Movement::Grid8),
      tile_(walker_.tile),
      aim_(tile_) {
  const Drive drive = crowd.bodies[slot].drive;
  if (!walker_.escape.empty()) {
    count_ = walker_.escape.size();
  } else if (drive == Drive::Line || (route_.ready && (drive == Drive::Route || drive == Drive::Return))) {
    passed_ = drive == Drive::Line ? route_.bends.size() : 0;
    count_ = route_.bends.size() + 1;
  }
}

Direction TilesAhead::next() {
  for (; tile_ == aim_ && passed_ < count_; ++passed_) {
    if (!walker_.escape.empty()) {
      aim_ = walker_.escape[count_ - 1 - passed_];
    } else {
      aim_ = shape_.tile_at(passed_ < route_.bends.size() ? Vec(route_.bends[passed_].centre) : route_.end);
    }
  }
  const Direction direction = step_towards(tile_, aim_, has_diagonals_);
  tile_ = neighbour(tile_, direction);
  return direction;
}

void TilesAhead::append_rest(base::Vector<Tile>& tiles) const {
  tiles.push_back(aim_);
  for (std::size_t i = passed_; i < route_.bends.size(); ++i) tiles.push_back(shape_.tile_at(route_.bends[i].centre));
  tiles.push_back(shape_.tile_at(route_.end));
}

Direction next_direction(const Crowd& crowd, Slot slot) {
  const TileWalker& walker = crowd.tiles.walkers[slot];
  if (crowd.bodies[slot].drive != Drive::Steer || !walker.escape.empty()) return TilesAhead(crowd, slot).next();
  return walker.steering.pressed != no_direction ? walker.steering.pressed : walker.steering.first;
}

bool head_for_tile(Crowd& crowd, Slot slot, Tile tile) {
  const Body& body = crowd.bodies[slot];
  const nav::TileShape shape = shape_of(crowd, body);
  if (crowd.routes[slot].ready && shape.tile_at(crowd.routes[slot].end) == tile) return true;
  const Tile own = crowd.tiles.walkers[slot].tile;
  if (std::max(std::abs(tile.x - own.x), std::abs(tile.y - own.y)) > longest_unplanned) return false;
  base::Vector<Tile>& path = crowd.tiles.path;
  const auto try_by = [&](Tile corner) {
    path.assign(1, own);
    for (const Tile aim : {corner, tile}) {
      while (path.back() != aim) {
        const Direction direction = step_towards(path.back(), aim, body.movement == Movement::Grid8);
        if (check_step(crowd, slot, path.back(), direction).result == StepCheck::Result::Barred ||
            meets_teleport(crowd, slot, shape.step(path.back(), direction), location_of(body)))
          return false;
        path.push_back(neighbour(path.back(), direction));
      }
    }
    return true;
  };
  std::array corners{Tile{tile.x, own.y}, Tile{own.x, tile.y}};
  if (std::abs(body.facing.y) > std::abs(body.facing.x)) std::swap(corners[0], corners[1]);
  if ((body.movement != Movement::Grid8 || !try_by(own)) && !try_by(corners[0]) && !try_by(corners[1])) return false;
  set_tile_route(crowd, slot, path);
  return true;
}

double touching_on_tiles(const Crowd& crowd, Slot slot, Slot other) {
  const Body& body = crowd.bodies[slot];
  const Body& theirs = crowd.bodies[other];
  const double size = crowd.tiles.size;
  // The other may stand anywhere, and so only just in the way of the next step.
  if (!theirs.is_on_grid()) return size + body.radius + theirs.radius;
  const double apart = (body.footprint + theirs.footprint) / 2.0;
  return (length(Vec{apart, body.movement == Movement::Grid8 ? apart : apart - 1}) + tile_rounding) * size;
}

double gap_to_goal(const Crowd& crowd, Slot slot, Tile tile) {
  const Body& body = crowd.bodies[slot];
  const MoveTarget& target = crowd.trips[slot].target;
  const Vec goal = target.leader != none ? resting_position(crowd, target.leader) : target.goal.ground;
  const Vec apart = goal - shape_of(crowd, body).middle(tile);
  if (target.leader == none || !crowd.bodies[target.leader].is_on_grid()) return length(apart);
  // Side by side is as near as two can be. Across a corner that counts only for one who could step that way.
  const double touching = (body.footprint + crowd.bodies[target.leader].footprint) / 2.0 * crowd.tiles.size;
  const auto [less, more] = std::minmax({std::abs(apart.x), std::abs(apart.y)});
  const double rounding = tile_rounding * crowd.tiles.size;
  const bool has_diagonals = body.movement == Movement::Grid8;
  if (more < touching + rounding && (has_diagonals || less < touching - rounding)) return 0;
  return has_diagonals ? length(apart) : less + more;
}

bool is_at_goal_on_tiles(const Crowd& crowd, Slot slot) {
  const Trip& trip = crowd.trips[slot];
  const MoveTarget& target = trip.target;
  if (target.stop_within == 0 || gap_to_goal(crowd, slot, crowd.tiles.walkers[slot].tile) > target.stop_within)
    return false;
  if (target.leader != none && crowd.bodies[target.leader].in_traversal) return false;
  const Vec goal = target.leader != none ? resting_position(crowd, target.leader) : target.goal.ground;
  return has_clear_line(crowd, slot, {goal, std::nullopt}) ||
         (trip.options.over_low_wall == OverLowWall::ByVoice && is_in_reach_from_tile(crowd, slot));
}

bool arrive_on_tile(Crowd& crowd, Slot slot) {
  const Drive drive = crowd.bodies[slot].drive;
  const Route& route = crowd.routes[slot];
  const Trip& trip = crowd.trips[slot];
  const TileWalker& walker = crowd.tiles.walkers[slot];
  if (drive == Drive::Stand || drive == Drive::Steer || !walker.escape.empty()) return false;
  const bool at_end = (drive == Drive::Line || (route.ready && route.bends.empty() && !route.to_link)) &&
                      shape_of(crowd, crowd.bodies[slot]).tile_at(route.end) == walker.tile;
  if (drive == Drive::Line) {
    if (at_end) end_trip(crowd, slot, WalkState::Stopped);
  } else if (drive == Drive::Return) {
    if (at_end && !trip.wants_plan) finish_return(crowd, slot);
  } else if (trip.target.leader == none || !trip.options.passes_through) {
    if (is_at_goal_on_tiles(crowd, slot)) {
      end_trip(crowd, slot, WalkState::Arrived);
    } else if (at_end) {
      end_route(crowd, slot);
    }
  }
  return crowd.bodies[slot].drive != drive;
}

}  // namespace npc::crowd
