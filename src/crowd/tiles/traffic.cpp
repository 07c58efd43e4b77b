#include "crowd/tiles/traffic.hpp"

#include "crowd/avoidance/right_of_way.hpp"
#include "crowd/locomotion/movement.hpp"
#include "crowd/planning/plan_results.hpp"
#include "crowd/planning/progress.hpp"
#include "crowd/tiles/tile_steps.hpp"
#include "crowd/unguarded.hpp"

namespace npc::crowd {
namespace {

// Seconds of standing before a body...
constexpr float pushes_walkers_after = 0.5F;  // pushes one who is not coming towards it, and so may yet go on
constexpr float gives_up_aside_after = 3;     // gives up on an escape, or on its post for now
constexpr float urgent_after = 6;             // outranks those who have waited less, and takes no more turns
// Waiting in a queue counts at this rate.
constexpr float rate_in_a_queue = 0.1F;
// Steps of its own after which a body has got going again, and after which it is no longer urgent.
constexpr std::uint8_t steps_to_get_going = 2;
constexpr std::uint8_t steps_to_calm_down = 6;
// Steps that a way round may add at once, for each second of standing, and at most.
constexpr std::int32_t least_way_round = 4;
constexpr float way_round_per_second = 4;
constexpr std::int32_t most_way_round = 24;
// A way round comes back to the route within this many tiles, besides those that it may add.
constexpr std::int32_t rejoins_within = 6;
// Tiles that are looked at for a place in a pack.
constexpr std::size_t pack_tiles = 200;
// Seconds for which one that has made way keeps back for another who is held up, and metres of the other's way that
// count.
constexpr double keeps_back_for = 4;
constexpr double keeps_back_within = 8;
// Tiles from a link at which one that waits for it stands.
constexpr double link_waiting_tiles = 2.5;

float pace_on_tiles(const Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const float walk = crowd.params[slot].walk_speed;
  if (body.drive != Drive::Route) return walk;
  return crowd.tiles.walkers[slot].escape.empty() ? body.pace : std::max(body.pace, walk);
}

void note_own_step(Crowd& crowd, Slot slot) {
  TileWalker& walker = crowd.tiles.walkers[slot];
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  walker.next_try = 0;
  // The time for which it keeps back counts from when it is out of the way.
  if (!walker.escape.empty()) walker.made_way_at = crowd.now + walker.steps_left;
  if (walker.free_steps == steps_to_calm_down) return;
  if (++walker.free_steps == steps_to_calm_down) avoidance.forget(&YieldState::promotion);
  if (walker.free_steps < steps_to_get_going) return;
  avoidance.no_progress_seconds = 0;
  avoidance.walled_in = false;
  avoidance.forget(&YieldState::next_detour);
  Trip& trip = unguarded(crowd.trips)[slot];
  if (trip.state == WalkState::Blocked && crowd.bodies[slot].drive == Drive::Route) trip.state = WalkState::OnWay;
}

/// Whether one who is further forward in its own file is on the tile that it would step to, or land on.
bool waits_in_file(const Crowd& crowd, Slot slot) {
  if (crowd.files.ahead_of(slot) == none) return false;
  const Direction direction = next_direction(crowd, slot);
  const auto link = crowd.links.approaches.find(slot);
  const Tile next = direction == no_direction && link != crowd.links.approaches.end()
                        ? shape_of(crowd, crowd.bodies[slot]).tile_at(link->second.landing.ground)
                        : neighbour(crowd.tiles.walkers[slot].tile, direction);
  const Slot holder = holder_at(crowd, slot, next);
  return holder != none && crowd.files.is_behind(slot, holder);
}

void count_wait(Crowd& crowd, Slot slot) {
  if (crowd.tiles.walkers[slot].escape.empty() && waits_in_file(crowd, slot)) return reset_progress(crowd, slot);
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  TileWalker& walker = crowd.tiles.walkers[slot];
  const auto seconds = static_cast<float>(crowd.step_seconds);
  const bool queues = is_queueing(crowd, slot);
  avoidance.stalled_seconds = queues ? 0 : avoidance.stalled_seconds + seconds;
  avoidance.no_progress_seconds += queues ? rate_in_a_queue * seconds : seconds;
  walker.free_steps = 0;
  if (avoidance.stalled_seconds > gives_up_aside_after && !walker.escape.empty()) {
    walker.escape.clear();
    reset_progress(crowd, slot);
    publish_right_of_way(crowd, slot);
  } else if (avoidance.stalled_seconds > gives_up_aside_after && crowd.bodies[slot].drive == Drive::Return) {
    finish_return(crowd, slot);
  } else if (crowd.bodies[slot].drive == Drive::Route) {
    if (avoidance.no_progress_seconds > urgent_after) make_urgent(crowd, slot);
    if (avoidance.no_progress_seconds > blocked_after) report_blocked(crowd, slot);
  }
}

/// Judges the tiles of a flood from the body by whether it could walk over them now.
bool is_clear_for(Crowd& crowd, Slot slot, const TileFlood::Node& node) {
  if (node.steps != 1) return node.steps == 0 || !is_tile_taken(crowd, slot, node.tile);
  const Obstruction obstruction = obstruction_of(crowd, slot, node.direction);
  return obstruction.holder == none && obstruction.leaver == none;
}

/// Puts the shortest way round those in front into the route, if there is a short one.
bool find_way_round(Crowd& crowd, Slot slot, Direction direction) {
  const float stalled = crowd.avoidance_states[slot].stalled_seconds;
  const auto most_added =
      static_cast<std::int32_t>(std::min<float>(least_way_round + way_round_per_second * stalled, most_way_round));
  base::Vector<Tile>& ahead = crowd.tiles.ahead;
  ahead.clear();
  for (TilesAhead route(crowd, slot); std::ssize(ahead) < rejoins_within + most_added && route.next() != no_direction;)
    ahead.push_back(route.tile());
  if (ahead.size() < 2) return false;
  const Tile last = ahead.back();
  const bool has_diagonals = crowd.bodies[slot].movement == Movement::Grid8;
  // The fewest steps added, and then the furthest along the route.
  std::pair<std::int32_t, std::int32_t> best{most_added + 1, 0};
  std::uint32_t best_node = none;
  const auto judge = [&](const TileFlood::Node& node, std::uint32_t index) {
    const auto steps = static_cast<std::int32_t>(node.steps);
    const auto [less, more] = std::minmax({std::abs(last.x - node.tile.x), std::abs(last.y - node.tile.y)});
    const std::int32_t least_added =
        steps + more + (has_diagonals ? 0 : less) - static_cast<std::int32_t>(ahead.size());
    if (least_added > std::min(best.first, most_added) || !is_clear_for(crowd, slot, node))
      return TileFlood::Verdict::Skip;
    const auto along = static_cast<std::int32_t>(std::ranges::find(ahead, node.tile) - ahead.begin()) + 1;
    if (along == 1 || along > std::ssize(ahead)) return TileFlood::Verdict::Spread;
    if (std::pair(steps - along, -along) < best && steps - along <= most_added) {
      best = {steps - along, -along};
      best_node = index;
    }
    return TileFlood::Verdict::Skip;
  };
  crowd.tiles.flood.run(crowd.tiles.walkers[slot].tile, direction, 20 * static_cast<std::size_t>(most_added), judge,
                        [&](Tile tile) { return plain_steps(crowd, slot, tile); });
  if (best_node == none) return false;
  crowd.tiles.flood.trace(best_node, crowd.tiles.path);
  TilesAhead rest(crowd, slot);
  for (std::int32_t passed = 0; passed < -best.second; ++passed) rest.next();
  rest.append_rest(crowd.tiles.path);
  set_tile_route(crowd, slot, crowd.tiles.path);
  return true;
}

/// Whether the other has stopped at the body's own goal, or stands on that for good.
bool is_pack_at_goal(const Crowd& crowd, Slot slot, Slot other) {
  const Body& body = crowd.bodies[slot];
  const MoveTarget& own = crowd.trips[slot].target;
  const MoveTarget& theirs = crowd.trips[other].target;
  const nav::TileShape shape = shape_of(crowd, body);
  if (body.drive != Drive::Route || !crowd.tiles.walkers[slot].escape.empty()) return false;
  if (own.leader == none && is_blocker(crowd, slot, other)) {
    const Body& blocker = crowd.bodies[other];
    const Tile end = shape.tile_at(crowd.routes[slot].end);
    if (blocker.is_on_grid() ? holds_any_of(crowd, other, end, body.footprint)
                             : distance(blocker.position, crowd.routes[slot].end) < body.radius + blocker.radius)
      return !crowd.routes[slot].to_link;
  }
  return crowd.views[other].has_settled() && own.leader == theirs.leader &&
         (own.leader != none || shape.tile_at(own.goal.ground) == shape.tile_at(theirs.goal.ground));
}

/// Makes for the free tile that is nearest to its goal, or ends its trip where it is.
void join_pack(Crowd& crowd, Slot slot, Direction direction) {
  const Tile own = crowd.tiles.walkers[slot].tile;
  double best_gap = gap_to_goal(crowd, slot, own) - crowd.tiles.size / 4;
  std::uint32_t best = none;
  const auto judge = [&](const TileFlood::Node& node, std::uint32_t index) {
    if (!is_clear_for(crowd, slot, node)) return TileFlood::Verdict::Skip;
    const double gap = gap_to_goal(crowd, slot, node.tile);
    if (gap >= best_gap) return TileFlood::Verdict::Spread;
    const nav::Place place = placement_on(crowd, crowd.bodies[slot], node.tile, 0).place;
    if (crowd.mesh == nullptr || is_walkable_line(*crowd.mesh, place, {goal_of(crowd, slot), std::nullopt})) {
      best_gap = gap - crowd.tiles.size / 4;
      best = index;
    }
    return TileFlood::Verdict::Spread;
  };
  crowd.tiles.flood.run(own, direction, pack_tiles, judge, [&](Tile tile) { return plain_steps(crowd, slot, tile); });
  const bool reaches_goal = crowd.routes[slot].reaches_goal;
  if (best == none) return end_trip(crowd, slot, reaches_goal ? WalkState::Arrived : WalkState::NoWay);
  crowd.tiles.flood.trace(best, crowd.tiles.path);
  set_tile_route(crowd, slot, crowd.tiles.path);
  open_route(crowd, slot, reaches_goal);
}

bool is_on_post_of(const Crowd& crowd, Slot other, Slot slot) {
  const Body& body = crowd.bodies[slot];
  return body.drive == Drive::Return && crowd.bodies[other].is_on_grid() && crowd.tiles.walkers[slot].escape.empty() &&
         holds_any_of(crowd, other, shape_of(crowd, body).tile_at(crowd.routes[slot].end), body.footprint);
}

bool comes_towards(const Crowd& crowd, Slot other, Slot slot) {
  const Direction onward = next_direction(crowd, other);
  return onward != no_direction &&
         holds_any_of(crowd, slot, neighbour(crowd.tiles.walkers[other].tile, onward), crowd.bodies[other].footprint);
}

/// Whether the other waits for a turn that the body needs as well. Nobody queues in a passage, or two could lock.
bool queues_behind(const Crowd& crowd, Slot slot, Slot other) {
  if (!is_queueing(crowd, other) || crowd.avoidance_states[slot].yielding->promotion != 0 ||
      cell_at(crowd, crowd.bodies[slot], crowd.tiles.walkers[slot].tile).is_narrow() ||
      comes_towards(crowd, other, slot))
    return false;
  TilesAhead own(crowd, slot);
  TilesAhead theirs(crowd, other);
  own.next();
  own.next();
  theirs.next();
  return own.tile() == theirs.tile();
}

void plan_round_blockers(Crowd& crowd, Slot slot, Slot other) {
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  // The player may move on at any moment.
  const float patience = crowd.params[other].is_immovable() ? 0 : detour_after;
  if (crowd.bodies[slot].drive != Drive::Route || !crowd.tiles.walkers[slot].escape.empty() ||
      avoidance.stalled_seconds < std::max(patience, avoidance.yielding->next_detour) || !may_plan_again(crowd, slot))
    return;
  avoidance.yielding.edit().next_detour = avoidance.stalled_seconds + longest_walled_in;
  unguarded(crowd.trips)[slot].avoid_blockers = true;
  crowd.planner.request(crowd, slot);
}

void push_or_give_way(Crowd& crowd, Slot slot, Direction direction, Slot other) {
  TileWalker& walker = crowd.tiles.walkers[slot];
  const bool may_go_on =
      next_direction(crowd, other) != no_direction && !is_queueing(crowd, other) && !comes_towards(crowd, other, slot);
  if (is_stuck_in_knot(crowd.avoidance_states[slot])) return;
  if (may_go_on && crowd.avoidance_states[slot].stalled_seconds < pushes_walkers_after) return;
  const Push push = push_past(crowd, slot, direction, other, pace_on_tiles(crowd, slot));
  if (push == Push::Done) walker.next_try = 0;
  if (push == Push::NoRoom && crowd.bodies[slot].drive != Drive::Return) back_off_for(crowd, slot, other);
}

void get_past(Crowd& crowd, Slot slot, Direction direction, const Obstruction& obstruction) {
  TileWalker& walker = crowd.tiles.walkers[slot];
  const Slot other = obstruction.holder != none ? obstruction.holder : obstruction.leaver;
  const bool is_on_grid = crowd.bodies[other].is_on_grid();
  if (obstruction.holder != none && crowd.files.is_behind(other, slot)) {
    push_past(crowd, slot, direction, other, pace_on_tiles(crowd, slot));
    return;
  }
  if (walker.escape.empty() && (other == crowd.trips[slot].target.leader || crowd.files.is_behind(slot, other))) return;
  if (!is_on_grid) press_free_body(crowd, slot, direction, other);
  if (is_on_grid && obstruction.holder != none && queues_behind(crowd, slot, other)) {
    crowd.avoidance_states[slot].passage_turn = RightOfWay::Waiting;
    walker.next_try = crowd.now + crowd.scan_period;
    return;
  }
  if (crowd.now < walker.next_try) return;
  const std::uint32_t moves_for = is_on_grid ? crowd.tiles.walkers[other].steps_left : 0;
  walker.next_try = crowd.now + (moves_for > 0 ? std::min<Step>(moves_for, 3 * crowd.scan_period) : crowd.scan_period);
  if (moves_for == 0 && is_on_post_of(crowd, other, slot)) return finish_return(crowd, slot);
  if (moves_for == 0 && is_pack_at_goal(crowd, slot, other)) return join_pack(crowd, slot, direction);

  // It overtakes only one who is much slower.
  constexpr double overtakes_below = 0.75;
  const bool moves_on = moves_for > 0 && !comes_towards(crowd, other, slot) &&
                        length(crowd.tiles.walkers[other].velocity) >
                            overtakes_below * pace_on_tiles(crowd, slot) * crowd.bodies[slot].speed_factor;
  if (!moves_on && walker.escape.empty() && find_way_round(crowd, slot, direction)) {
    try_step(crowd, slot, next_direction(crowd, slot), pace_on_tiles(crowd, slot));
  } else if (is_blocker(crowd, slot, other) || crowd.avoidance_states[other].walled_in) {
    plan_round_blockers(crowd, slot, other);
  } else if (is_on_grid && obstruction.holder != none && moves_for == 0) {
    push_or_give_way(crowd, slot, direction, other);
  }
}

/// Whether it has a reason to stand that is nobody's fault.
bool holds_back(Crowd& crowd, Slot slot, Direction direction) {
  TileWalker& walker = crowd.tiles.walkers[slot];
  if (!walker.escape.empty()) return false;
  if (crowd.planner.suspended() == slot) return true;
  if (crowd.trips[slot].options.passes_through && crowd.trips[slot].target.leader != none &&
      is_at_goal_on_tiles(crowd, slot))
    return true;
  if (walker.made_way_for < crowd.bodies.size() && !crowd.bodies[walker.made_way_for].is_on_grid() &&
      crowd.avoidance_states[walker.made_way_for].stalled_seconds == 0)
    walker.made_way_at = crowd.now;
  return walker.made_way_for != none && crowd.now < walker.made_way_at + crowd.steps_in(keeps_back_for) &&
         is_still_making_way(crowd, slot, shape_of(crowd, crowd.bodies[slot]).middle(neighbour(walker.tile, direction)),
                             keeps_back_within);
}

}  // namespace

std::array<std::uint64_t, 2> rank_on_tiles(const Crowd& crowd, Slot slot) {
  const Drive drive = crowd.bodies[slot].drive;
  const Trip& trip = crowd.trips[slot];
  if (drive == Drive::Steer) return {UINT64_MAX, 0};
  const bool escapes = !crowd.tiles.walkers[slot].escape.empty();
  std::uint64_t rank = escapes ? 3 : (drive == Drive::Route ? 2 : (drive != Drive::Stand ? 1 : 0));
  rank = rank << 8U | static_cast<std::uint64_t>(crowd.params[slot].priority + 128);
  rank = rank << 1U | (trip.target.leader == none ? 1U : 0U);
  constexpr unsigned serial_bits = 52;
  return {crowd.avoidance_states[slot].yielding->promotion,
          rank << serial_bits | (~trip.serial << (64 - serial_bits) >> (64 - serial_bits))};
}

void make_urgent(Crowd& crowd, Slot slot) {
  // The low bits are left for those whom it gives the right of way.
  constexpr std::uint64_t latest_step = (std::uint64_t{1} << 44U) - 1;
  if (crowd.avoidance_states[slot].yielding->promotion == 0)
    crowd.avoidance_states[slot].yielding.edit().promotion = (latest_step + 1 - (crowd.now & latest_step)) << 16U;
}

bool goes_on_waiting(Crowd& crowd, Slot slot) {
  const TileWalker& walker = crowd.tiles.walkers[slot];
  if (crowd.now >= walker.next_try || crowd.bodies[slot].drive != Drive::Route ||
      crowd.trips[slot].target.leader != none || crowd.trips[slot].target.stop_within > 0 ||
      is_in_knot_plan(crowd, slot))
    return false;
  const Direction direction = next_direction(crowd, slot);
  const Slot holder = direction != no_direction ? holder_at(crowd, slot, neighbour(walker.tile, direction)) : none;
  if (holder == none || crowd.files.is_behind(holder, slot)) return false;
  count_wait(crowd, slot);
  return true;
}

void walk_in_traffic(Crowd& crowd, Slot slot) {
  TileWalker& walker = crowd.tiles.walkers[slot];
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  avoidance.passage_turn = RightOfWay::Walking;
  const Direction direction = next_direction(crowd, slot);
  const float pace = pace_on_tiles(crowd, slot);
  if (direction == no_direction && crowd.routes[slot].to_link) return count_wait(crowd, slot);
  if (direction == no_direction || pace == 0) return walker.escape.clear();
  const StepCheck::Result ground = check_step(crowd, slot, walker.tile, direction).result;
  if (ground == StepCheck::Result::Barred) {
    if (walker.escape.empty() && may_plan_again(crowd, slot)) crowd.planner.request(crowd, slot);
    return walker.escape.clear();
  }
  if (ground == StepCheck::Result::DoorOpens) {
    change_course(crowd, slot).body.facing = nav::unit_vector(direction);
    return;
  }
  if (holds_back(crowd, slot, direction)) {
    // One that has to make way again and again gets nowhere, and so may be in a knot.
    if (walker.made_way_for != none) avoidance.no_progress_seconds += static_cast<float>(crowd.step_seconds);
    return;
  }
  const bool waits_for_link =
      crowd.trips[slot].remaining < link_waiting_tiles * crowd.tiles.size && waits_at_link(crowd, slot);
  if (walker.escape.empty() && crowd.collides(slot) && (waits_for_link || waits_for_passage(crowd, slot))) {
    avoidance.passage_turn = RightOfWay::Waiting;
  } else if (const std::optional<Obstruction> obstruction = try_step(crowd, slot, direction, pace)) {
    get_past(crowd, slot, direction, *obstruction);
  } else {
    note_own_step(crowd, slot);
  }
  if (!walker.is_stepping()) count_wait(crowd, slot);
}

}  // namespace npc::crowd
