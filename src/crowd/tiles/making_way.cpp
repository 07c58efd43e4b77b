// Pushing others out of the way, and walking out of it.
#include "crowd/avoidance/right_of_way.hpp"
#include "crowd/locomotion/movement.hpp"
#include "crowd/planning/progress.hpp"
#include "crowd/tiles/tile_steps.hpp"
#include "crowd/tiles/traffic.hpp"

namespace npc::crowd {
namespace {

using Verdict = TileFlood::Verdict;

// Tiles that are looked at for somewhere to step aside to.
constexpr std::size_t most_tiles_aside = 400;
// Tiles by which a body may be nearer to another's way than their footprints allow. A diagonal passes that near.
constexpr double way_overlap = 0.35;
// Tiles ahead of the player that count as its way.
constexpr double steered_tiles = 3;
// Metres within which a body that has been pushed plans afresh each time. Further off, it walks back to its route.
constexpr float replans_within = 40;
constexpr unsigned shoves_per_plan = 4;
// One that is pushed may have to go so many times slower, to keep behind the one before it.
constexpr double pushed_stretch = 4;

/// Leaves in `Tiles::way` the lines that a body is about to walk, from where it is.
void list_way(Crowd& crowd, Slot slot, double metres) {
  const Body& body = crowd.bodies[slot];
  const Route& route = crowd.routes[slot];
  base::Vector<base::Segment>& way = crowd.tiles.way;
  way.assign(1, {body.position, resting_position(crowd, slot)});
  const auto go_to = [&](Vec point) {
    const Vec from = way.back().to;
    if (metres > 0) way.push_back({from, from + no_longer_than(point - from, metres)});
    metres -= distance(from, point);
  };
  if (body.is_on_grid() && !crowd.tiles.walkers[slot].escape.empty()) {
    const base::ShortList<Tile>& escape = crowd.tiles.walkers[slot].escape;
    for (std::size_t i = escape.size(); i-- > 0;) go_to(shape_of(crowd, body).middle(escape[i]));
  } else if (body.drive == Drive::Steer) {
    const Vec heading = body.is_on_grid() ? nav::unit_vector(next_direction(crowd, slot)) : Vec(body.look);
    go_to(way.back().to + heading * (steered_tiles * crowd.tiles.size));
  } else if (body.drive != Drive::Stand && route.ready) {
    for (std::size_t i = 0; i < route.bends.size() && metres > 0; ++i) {
      const RouteBend& bend = route.bends[i];
      if (bend.offset != 0) go_to(nav::tangent_between({way.back().to, 0}, {bend.centre, bend.offset}).to());
      go_to(Vec(bend.centre) - left_of(Vec(bend.out)) * bend.offset);
    }
    go_to(route.end);
  }
}

/// Whether one body that stood at a point would be on the way that was listed for another.
bool is_on_listed_way(const Crowd& crowd, Slot slot, Vec point, Slot walker) {
  const Body& body = crowd.bodies[slot];
  const Body& theirs = crowd.bodies[walker];
  const double apart = theirs.is_on_grid()
                           ? ((body.footprint + theirs.footprint) / 2.0 - way_overlap) * crowd.tiles.size
                           : body.radius + theirs.radius;
  return std::ranges::any_of(crowd.tiles.way,
                             [&](base::Segment line) { return distance_squared(line, point) < apart * apart; });
}

double longest_way_seen(const Crowd& crowd) { return most_tiles_aside * crowd.tiles.size / 2; }

nav::Directions straight_plain_steps(const Crowd& crowd, Slot slot, Tile tile) {
  return plain_steps(crowd, slot, tile) & nav::straight_directions;
}

/// Whether the other would take a step for the body at this moment.
bool gives_way_to(const Crowd& crowd, Slot other, Slot slot) {
  const TileWalker& theirs = crowd.tiles.walkers[other];
  if (theirs.is_stepping() || crowd.bodies[other].in_traversal || !can_be_moved(crowd, other) ||
      is_in_knot_plan(crowd, other))
    return false;
  const bool is_idle = next_direction(crowd, other) == no_direction || crowd.bodies[other].pace == 0 ||
                       is_stuck_in_knot(crowd.avoidance_states[other]);
  return (is_idle && theirs.escape.empty()) ||
         (is_queueing(crowd, other) && crowd.avoidance_states[other].yielding->promotion == 0) ||
         std::pair(rank_on_tiles(crowd, slot), slot) > std::pair(rank_on_tiles(crowd, other), other);
}

void note_making_way(Crowd& crowd, Slot slot, Slot for_whom) {
  TileWalker& walker = crowd.tiles.walkers[slot];
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  const Body& body = crowd.bodies[slot];
  walker.made_way_for = for_whom;
  walker.made_way_at = crowd.now;
  walker.free_steps = 0;
  avoidance.calm_seconds = 0;
  if (body.drive == Drive::Line) end_trip(crowd, slot, WalkState::Stopped);
  // A follower needs no post, since it goes back to its leader.
  if (for_whom != none && body.drive == Drive::Stand && !avoidance.yielding->has_post &&
      crowd.trips[slot].target.leader == none)
    take_post(body, avoidance);
  if (for_whom != none && crowd.bodies[for_whom].drive == Drive::Route) avoidance.forget(&YieldState::returns);
  if (body.drive == Drive::Stand && avoidance.yielding->has_post) change_course(crowd, slot).body.look = {};
}

/// Puts the tiles of an excursion before the rest of the body's route, which it was on at the last of them.
void lead_back_to_route(Crowd& crowd, Slot slot, base::Vector<Tile>& tiles) {
  const Route& route = crowd.routes[slot];
  const nav::TileShape shape = shape_of(crowd, crowd.bodies[slot]);
  if (!route.ready || crowd.bodies[slot].drive == Drive::Stand) return;
  for (const RouteBend& bend : route.bends) tiles.push_back(shape.tile_at(bend.centre));
  tiles.push_back(shape.tile_at(route.end));
  set_tile_route(crowd, slot, tiles);
  if (crowd.files.ahead_of(slot) == none &&
      (crowd.trips[slot].remaining < replans_within || ++crowd.tiles.walkers[slot].shoves % shoves_per_plan == 0))
    crowd.planner.request(crowd, slot);
}

/// For one that has just been set off by another, from the tile on which it meant to take the step `meant`.
void note_shove(Crowd& crowd, Slot slot, Direction meant) {
  TileWalker& walker = crowd.tiles.walkers[slot];
  if (walker.direction == meant) return;
  walker.escape.clear();
  crowd.tiles.ahead.assign({walker.tile, walker.tile_left()});
  lead_back_to_route(crowd, slot, crowd.tiles.ahead);
}

float pace_when_pushed(const Crowd& crowd, Slot slot, float pace) {
  const BodyParams& params = crowd.params[slot];
  return std::max(params.walk_speed, std::min(pace, params.run_speed));
}

/// `pusher` may be `none`.
bool shove(Crowd& crowd, Slot slot, Direction direction, Slot pusher, float pace) {
  if (!nav::has(plain_steps(crowd, slot, crowd.tiles.walkers[slot].tile), direction)) return false;
  const Obstruction obstruction = obstruction_of(crowd, slot, direction);
  if (obstruction.holder != none || obstruction.least_steps == UINT32_MAX) return false;
  note_making_way(crowd, slot, pusher);
  const Direction meant = next_direction(crowd, slot);
  begin_step(crowd, slot, direction, pace, obstruction.least_steps);
  note_shove(crowd, slot, meant);
  return true;
}

/// The one exception to the rule that two never pass through each other.
Push change_places(Crowd& crowd, Slot slot, Direction direction, Slot other, float pace) {
  const TileWalker& theirs = crowd.tiles.walkers[other];
  if (theirs.is_stepping() || crowd.bodies[other].in_traversal) return Push::NotYet;
  const Direction back = nav::opposite(direction);
  if (theirs.tile != neighbour(crowd.tiles.walkers[slot].tile, direction) ||
      crowd.bodies[other].footprint != crowd.bodies[slot].footprint ||
      check_step(crowd, other, theirs.tile, back).result != StepCheck::Result::Open)
    return Push::NoRoom;
  const Direction meant = next_direction(crowd, other);
  // Whoever was leaving either tile has gone by now, since the one who came after it is there.
  begin_step(crowd, slot, direction, pace);
  begin_step(crowd, other, back, static_cast<float>(limits::speed), crowd.tiles.walkers[slot].steps_left);
  note_shove(crowd, other, meant);
  return Push::Done;
}

/// Moves the other, and those between it and the nearest tile that is off the listed way, by one step.
Push push_aside(Crowd& crowd, Slot slot, Slot other, float pace) {
  if (!can_be_moved(crowd, other)) return Push::Refused;
  if (!gives_way_to(crowd, other, slot)) return Push::NotYet;
  const nav::TileShape shape = shape_of(crowd, crowd.bodies[other]);
  bool may_change = false;
  const auto judge = [&](const TileFlood::Node& node, std::uint32_t index) {
    if (index == 0) return Verdict::Spread;
    if (holds_any_of(crowd, slot, node.tile, shape.footprint)) return Verdict::Skip;
    const Slot holder = holder_at(crowd, other, node.tile);
    if (holder == none && !is_tile_taken(crowd, other, node.tile))
      return is_on_listed_way(crowd, other, shape.middle(node.tile), slot) ? Verdict::Spread : Verdict::Found;
    if (holder != none && crowd.tiles.walkers[holder].tile == node.tile &&
        crowd.bodies[holder].footprint == shape.footprint && gives_way_to(crowd, holder, slot))
      return Verdict::Spread;
    may_change = may_change || holder == none ||
                 (can_be_moved(crowd, holder) && next_direction(crowd, holder) != no_direction) ||
                 crowd.tiles.walkers[holder].is_stepping();
    return Verdict::Skip;
  };
  TileFlood& flood = crowd.tiles.flood;
  std::uint32_t refuge = flood.run(crowd.tiles.walkers[other].tile, next_direction(crowd, slot), most_tiles_aside,
                                   judge, [&](Tile tile) { return straight_plain_steps(crowd, other, tile); });
  if (refuge == none) refuge = flood.frontier();
  if (refuge == none) return may_change ? Push::NotYet : Push::NoRoom;

  base::Vector<Tile>& path = crowd.tiles.path;
  flood.trace(refuge, path);
  std::size_t free = 1;
  while (free < path.size() && holder_at(crowd, other, path[free]) != none) ++free;
  if (free == path.size()) return Push::NotYet;
  for (std::size_t i = free; i-- > 0;) {
    const Slot pushed = i == 0 ? other : holder_at(crowd, other, path[i]);
    if (pushed == none || crowd.tiles.walkers[pushed].is_stepping() ||
        !shove(crowd, pushed, nav::direction_between(path[i], path[i + 1]), slot,
               pace_when_pushed(crowd, pushed, pace)))
      return Push::NotYet;
  }
  return Push::Done;
}

/// Has the body walk to a free tile that is off the listed way, if it can get to one without passing the other.
bool escape_from(Crowd& crowd, Slot slot, Slot asker) {
  const nav::TileShape shape = shape_of(crowd, crowd.bodies[slot]);
  const auto judge = [&](const TileFlood::Node& node, std::uint32_t index) {
    if (index == 0) return Verdict::Spread;
    const Slot holder = holder_at(crowd, slot, node.tile);
    if (holder != none) return holder != asker && can_be_moved(crowd, holder) ? Verdict::Spread : Verdict::Skip;
    if (is_tile_taken(crowd, slot, node.tile)) return Verdict::Skip;
    return is_on_listed_way(crowd, slot, shape.middle(node.tile), asker) ? Verdict::Spread : Verdict::Found;
  };
  const std::uint32_t refuge = crowd.tiles.flood.run(
      crowd.tiles.walkers[slot].tile, 0, most_tiles_aside, judge,
      [&](Tile tile) { return plain_steps(crowd, slot, tile, ShutDoors::OpenIfAllowed) & nav::straight_directions; });
  if (refuge != none) set_escape(crowd, slot, refuge, asker);
  return refuge != none;
}

/// For a body that has to come out past the one whose way is listed: a tile off that way, beside which the other has
/// room to keep back. Returns its node in the flood.
std::uint32_t find_passing_place(Crowd& crowd, Slot slot, Slot walker) {
  const nav::TileShape shape = shape_of(crowd, crowd.bodies[slot]);
  const auto is_fixed = [&](Tile tile) {
    const Slot holder = holder_at(crowd, slot, tile);
    return holder != none && holder != walker && !can_be_moved(crowd, holder);
  };
  const auto is_vacant = [&](Tile tile) {
    const Slot holder = holder_at(crowd, slot, tile);
    return holder == none || holder == walker;
  };
  TileFlood& flood = crowd.tiles.flood;
  const auto judge = [&](const TileFlood::Node& node, std::uint32_t index) {
    if (index > 0 && is_fixed(node.tile)) return Verdict::Skip;
    if (index == 0 || !is_vacant(node.tile) || is_on_listed_way(crowd, slot, shape.middle(node.tile), walker))
      return Verdict::Spread;
    const TileFlood::Node& fork = flood[node.parent];
    for (const std::uint32_t bit : SetBits(straight_plain_steps(crowd, slot, fork.tile))) {
      const Tile branch = neighbour(fork.tile, static_cast<Direction>(bit));
      if (fork.parent != none && branch != node.tile && branch != flood[fork.parent].tile && is_vacant(branch))
        return Verdict::Found;
    }
    return Verdict::Spread;
  };
  return flood.run(crowd.tiles.walkers[slot].tile, 0, most_tiles_aside, judge,
                   [&](Tile tile) { return straight_plain_steps(crowd, slot, tile); });
}

}  // namespace

bool can_be_moved(const Crowd& crowd, Slot slot) {
  const BodyParams& params = crowd.params[slot];
  return !params.is_immovable() && params.walk_speed > 0 && crowd.bodies[slot].drive != Drive::Steer;
}

Push push_past(Crowd& crowd, Slot slot, Direction direction, Slot holder, float pace) {
  if (!crowd.bodies[holder].is_on_grid()) {
    press_free_body(crowd, slot, direction, holder);
    return Push::NotYet;
  }
  if (crowd.files.is_behind(holder, slot)) {
    if (const Push push = change_places(crowd, slot, direction, holder, pace); push != Push::NoRoom) return push;
  }
  list_way(crowd, slot, longest_way_seen(crowd));
  // A large body may have several in its way.
  for (int pushed = 0; pushed < 2 * limits::footprint + 1; ++pushed) {
    const Push push = push_aside(crowd, slot, holder, pace);
    // Nobody is pushed through a shut door, but one that stands may open it to get out of the way.
    if (push == Push::NoRoom && !crowd.barriers.empty() && crowd.bodies[holder].drive == Drive::Stand &&
        crowd.tiles.walkers[holder].escape.empty() && escape_from(crowd, holder, slot))
      return Push::NotYet;
    if (push != Push::Done) return push;
    crowd.tiles.walkers[slot].free_steps = 0;
    const std::optional<Obstruction> obstruction = try_step(crowd, slot, direction, pace, pushed_stretch);
    if (!obstruction) return Push::Done;
    holder = obstruction->holder;
    if (holder == none || !crowd.bodies[holder].is_on_grid()) break;
  }
  return Push::NotYet;
}

bool step_off_route(Crowd& crowd, Slot slot, Direction direction, float pace) {
  return shove(crowd, slot, direction, none, pace);
}

void set_escape(Crowd& crowd, Slot slot, std::uint32_t node, Slot for_whom) {
  base::Vector<Tile>& path = crowd.tiles.path;
  crowd.tiles.flood.trace(node, path);
  note_making_way(crowd, slot, for_whom);
  TileWalker& walker = crowd.tiles.walkers[slot];
  walker.escape.clear();
  for (std::size_t i = path.size(); i-- > 1;) walker.escape.push_back(path[i]);
  walker.next_try = 0;
  crowd.avoidance_states[slot].stalled_seconds = 0;
  crowd.awake.set(slot);
  publish_right_of_way(crowd, slot);
  for (const Tile tile : std::span(walker.escape).subspan(std::min<std::size_t>(1, walker.escape.size())))
    path.push_back(tile);
  path.push_back(walker.tile);
  lead_back_to_route(crowd, slot, path);
}

void back_off_for(Crowd& crowd, Slot slot, Slot other) {
  if (next_direction(crowd, other) == no_direction || crowd.bodies[other].pace == 0) {
    list_way(crowd, slot, longest_way_seen(crowd));
    const std::uint32_t place = find_passing_place(crowd, other, slot);
    if (place == none) return;
    set_escape(crowd, other, place, slot);
  }
  make_urgent(crowd, slot);
  crowd.avoidance_states[other].yielding.edit().promotion = crowd.avoidance_states[slot].yielding->promotion + 1;
  crowd.tiles.walkers[other].free_steps = 0;
  crowd.tiles.walkers[other].next_try = 0;
  crowd.tiles.walkers[other].made_way_for = crowd.tiles.walkers[other].escape.empty() ? none : slot;
}

void make_way_for(Crowd& crowd, Slot slot, Slot asker) {
  list_way(crowd, asker, longest_way_seen(crowd));
  if (!is_on_listed_way(crowd, slot, crowd.bodies[slot].position, asker) || escape_from(crowd, slot, asker) ||
      crowd.bodies[asker].drive == Drive::Steer)
    return;
  if (const std::uint32_t place = find_passing_place(crowd, slot, asker); place != none)
    set_escape(crowd, slot, place, asker);
}

bool is_still_making_way(Crowd& crowd, Slot slot, Vec point, double metres) {
  Slot& other = crowd.tiles.walkers[slot].made_way_for;
  if (other == none) return false;
  if (other < crowd.bodies.size() && crowd.params[other].present && crowd.collides(other) &&
      crowd.bodies[other].drive != Drive::Stand) {
    list_way(crowd, other, std::min(metres, longest_way_seen(crowd)));
    if (is_on_listed_way(crowd, slot, point, other)) return true;
  }
  other = none;
  return false;
}

}  // namespace npc::crowd
