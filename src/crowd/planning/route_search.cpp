#include "crowd/planning/route_search.hpp"

#include "crowd/locomotion/ground.hpp"
#include "crowd/planning/axial_routes.hpp"
#include "crowd/planning/plan_results.hpp"
#include "crowd/planning/progress.hpp"
#include "crowd/planning/route.hpp"
#include "crowd/planning/wide_bends.hpp"
#include "crowd/unguarded.hpp"
#include "nav/build/mesh_builder.hpp"

#include <npc/limits.hpp>

namespace npc::crowd {
namespace {

// What a plan costs besides its search.
constexpr std::uint64_t work_per_plan = 90;
// See `nav::SearchRequest`.
constexpr float detour_share = 0.005F;
constexpr float hurried_detour_share = 0.02F;

void approach_link_of(Crowd& crowd, const nav::Mesh& mesh, Slot slot, std::span<const nav::Leg> legs) {
  const auto spot_at = [&](nav::Place place) {
    return Location{place.position, height_or(&mesh, place, crowd.bodies[slot].height)};
  };
  const LinkWay way = legs.front().connection;
  LinkApproach& approach = approach_link(crowd, slot, way);
  approach.landing = spot_at(legs[1].from);
  const std::optional<float> given_height = crowd.links[link_of(way)].ends[1 - way % 2].height;
  if (mesh.layout->shape == nav::Layout::Shape::OpenPlane && given_height) approach.landing.height = given_height;
  for (const nav::Leg& leg : legs.subspan(1))
    for_each_path_place(mesh, leg.from.triangle, leg.bends,
                        [&](nav::Place place) { approach.onward.push_back(spot_at(place)); });
}

void adopt_route(Crowd& crowd, Slot slot, std::span<const nav::Bend> bends, bool reaches_goal) {
  const BodyRecords own = change_course(crowd, slot);
  set_route(own.route, bends);
  own.route.end_height = own.body.height;
  own.trip.remaining = static_cast<float>(follow_route(own.route, own.body.position).remaining);
  open_route(crowd, slot, reaches_goal);
}

}  // namespace

const nav::Mesh& mesh_to_search(const Crowd& crowd) {
  return crowd.mesh != nullptr ? *crowd.mesh : nav::MeshBuilder::open_plane().mesh();
}

Location location_to_reach(const Crowd& crowd, Slot slot) {
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if (crowd.bodies[slot].drive == Drive::Return) return {avoidance.yielding->post, avoidance.yielding->post_height};
  if (crowd.bodies[slot].drive == Drive::Stand) return {crowd.routes[slot].end, crowd.routes[slot].end_height};
  return crowd.trips[slot].target.goal;
}

void adopt_straight_line(Crowd& crowd, Slot slot) {
  const std::array<nav::Bend, 2> line{{{crowd.bodies[slot].position, 0}, {location_to_reach(crowd, slot).ground, 0}}};
  note_plan(crowd, slot);
  adopt_route(crowd, slot, line, true);
}

/// One that only walks back to its post takes none.
void RouteSearch::look_up_links(Crowd& crowd, nav::Place from) {
  connections_ =
      crowd.bodies[slot_].drive != Drive::Return
          ? crowd.links.connections_for(*mesh_, crowd.links.tags.held_by(slot_), size_of(crowd, crowd.bodies[slot_]))
          : nullptr;
  list_islands(*mesh_, from, radius_, connections_.get(), islands_);
}

nav::QueryFilter RouteSearch::filter(const Crowd& crowd) const {
  return {terrain_costs(crowd, slot_), connections_.get(), guide_.get()};
}

bool RouteSearch::is_on_tiles(const Crowd& crowd) const { return slot_ != none && crowd.bodies[slot_].is_on_grid(); }

std::uint64_t RouteSearch::work(const Crowd& crowd) const {
  return path_search_.work() + exit_search_.work() + on_tiles_.work() + crowd.mesh_query.work() + overhead_;
}

void RouteSearch::begin(Crowd& crowd, Slot slot, bool is_weighted) {
  const Body& body = crowd.bodies[slot];
  const Trip& trip = crowd.trips[slot];
  crowd.shortcuts.may_gain.set(slot, false);
  // A body in a traversal plans again when it lands.
  if (body.in_traversal) {
    crowd.planner.cancel(crowd, slot);
    return;
  }
  if (body.drive == Drive::Route) unguarded(crowd.trips)[slot].stopped_by_barrier = false;
  crowd.doubted.set(slot, false);
  if (body.is_on_grid()) {
    slot_ = on_tiles_.begin(crowd, slot) ? none : slot;
    return;
  }
  const MoveTarget target = body.drive == Drive::Route ? trip.target : MoveTarget{};
  const double radius = wall_radius(crowd, body);
  Location goal = location_to_reach(crowd, slot);
  if (target.leader == none) {
    goal.ground = clear_of_teleports(crowd, slot, goal);
    goal.ground = crowd.barriers.clear_of_barred(body, slot, goal);
  }
  body_discs_ = 0;
  clear_detour();
  queue_line_.reset();
  sides_.clear();
  has_listed_sides_ = false;
  side_ = best_side_ = none;
  best_cost_ = 0;
  overhead_ += work_per_plan;
  slot_ = slot;
  radius_ = radius;
  mesh_ = &mesh_to_search(crowd);
  const std::optional<nav::Place> from =
      crowd.mesh != nullptr ? nearest_valid_place(crowd, slot)
                            : crowd.mesh_query.nearest(*mesh_, {body.position, std::nullopt}, radius, infinity);
  if (!from) {
    finish(crowd, false);
    return;
  }

  look_up_links(crowd, *from);
  guide_ = filter(crowd).is_plain() ? nullptr : crowd.planner.guides.find(crowd, terrain_costs(crowd, slot));
  is_guided_ = guide_ != nullptr;
  guide_costs_.clear();
  if (is_guided_) guide_costs_.assign(guide_->costs().begin(), guide_->costs().end());
  const nav::Destination end = crowd.mesh_query.destination(*mesh_, *from, goal, radius, target.stop_within, islands_);
  // A point that is too near a wall counts as reached from beside it. A leader has to be within `stop_within`.
  nearest_is_goal_ =
      end.is_goal && (target.leader == none || distance(end.place.position, goal.ground) <= target.stop_within);
  nearest_ = end.place;
  request_ = {.from = *from,
              .to = end.place,
              .width = nav::width_for(radius),
              .reuses_paths = true,
              .is_weighted = is_weighted,
              .detour_share = is_weighted ? hurried_detour_share : detour_share};
  if (body.drive == Drive::Route && (trip.options.over_low_wall != OverLowWall::LastResort || !nearest_is_goal_ ||
                                     is_in_wall(*mesh_, goal, nearest_)))
    find_sides(crowd);
  if (!nearest_is_goal_ && sides_.empty() && body.drive == Drive::Route && trip.options.all_or_nothing) {
    finish(crowd, false);
    return;
  }
  if (trip.avoid_blockers) gather_blockers(crowd, slot);
  body_discs_ = static_cast<std::uint32_t>(discs_.size());
  shun_queue(crowd);
  if (!try_next_side(crowd)) head_for(crowd, nearest_, nearest_is_goal_);
}

void RouteSearch::head_for(Crowd& crowd, nav::Place end, bool is_goal) {
  clear_detour();
  request_.to = end;
  reaches_goal_ = is_goal;
  start_search(crowd);
}

void RouteSearch::start_search(Crowd& crowd) {
  exit_trials_.clear();
  is_trying_exit_ = false;
  start_path_search(crowd);
}

void RouteSearch::start_path_search(Crowd& crowd) {
  const bool detours = is_detour() || queue_line_;
  if (detours) {
    blockers_.prepare(*mesh_, discs_, radius_, request_.from, request_.to, crowd.mesh_query);
    overhead_ += nav::Blockers::work_to_prepare(discs_.size());
    blockers_.add_closed_lines(barred_);
    if (minds_lines_) {
      blockers_.add_one_ways(*crowd.barriers.one_ways, radius_, crowd.mesh_query);
      overhead_ += nav::Blockers::work_to_add(*crowd.barriers.one_ways);
    }
    if (queue_line_) blockers_.add_closed_lines({&*queue_line_, 1});
    for (const std::uint32_t index : shunned_) {
      const Teleport& teleport = crowd.teleports[index];
      blockers_.add_keep_out({teleport.outline, teleport.bottom, teleport.top}, radius_, crowd.mesh_query);
    }
  }
  const bool has_rival = side_ != none && best_side_ != none;
  request_.longest = has_rival ? best_cost_ + unwalked(crowd, request_.to) : infinity;
  if (detours) request_.longest = std::min(request_.longest, longest_detour(crowd));
  if (queue_line_) request_.longest = std::min(request_.longest, most_round_queue_);
  path_search_.start({mesh_, &crowd.mesh_query, request_, radius_, filter(crowd), detours ? &blockers_ : nullptr});
  searched_ = 0;
}

void RouteSearch::run_search(Crowd& crowd, std::uint64_t allowance) {
  if (is_trying_exit_) return run_exit_search(crowd, allowance);
  const std::uint64_t before = path_search_.work();
  const nav::SearchStatus status = path_search_.run(allowance);
  searched_ += path_search_.work() - before;
  has_path_ = status == nav::SearchStatus::Found;
  if (status != nav::SearchStatus::Running) finish(crowd, has_path_);
}

void RouteSearch::run(Crowd& crowd, std::uint64_t allowance) {
  const std::uint64_t began = work(crowd);
  if (is_on_tiles(crowd)) {
    // It is no longer under way while it hands over its answer, which may ask for another plan.
    const Slot slot = std::exchange(slot_, none);
    bool has_answer = false;
    while (!has_answer && work(crowd) - began < allowance)
      has_answer = on_tiles_.run(crowd, slot, allowance - (work(crowd) - began));
    slot_ = has_answer ? none : slot;
    return;
  }
  const bool needs_guide =
      slot_ != none && !filter(crowd).is_plain() && !(guide_ && guide_->is_for(filter(crowd).costs));
  const Slot slot = slot_;
  while (slot_ != none && work(crowd) - began < allowance) run_search(crowd, allowance - (work(crowd) - began));
  if (needs_guide) crowd.planner.guides.note_unguided(crowd, terrain_costs(crowd, slot), work(crowd) - began);
}

void RouteSearch::end_step(Crowd& crowd) {
  const bool must_start_over = slot_ != none && !is_on_tiles(crowd) && path_search_.is_reusing_paths();
  path_search_.forget_paths();
  request_.reuses_paths = false;
  if (must_start_over) start_search(crowd);
}

bool RouteSearch::is_restored_search_sound(const Crowd& crowd) const {
  const auto is_sound = [this](const nav::Place& place) {
    return place.triangle < mesh_->triangles.size() &&
           nav::locate_from(*mesh_, place.triangle, place.position) == place.triangle;
  };
  const auto is_side = [this](std::uint32_t side) { return side == none || side < sides_.size(); };
  const auto is_teleport = [&](std::uint32_t index) { return crowd.teleports.contains(index); };
  if (is_trying_exit_ && (exit_trials_.empty() || !is_sound(exit_request_.from) || !is_sound(exit_request_.to)))
    return false;
  return is_sound(request_.from) && is_sound(request_.to) && is_sound(nearest_) &&
         (stage_ != Stage::RoundBarriers || before_barrier_.triangle != none) && radius_ >= least_wall_radius &&
         radius_ <= limits::radius && body_discs_ <= discs_.size() &&
         std::all_of(discs_.begin(), discs_.end(), [&](const nav::Disc& disc) { return is_sound(disc.place); }) &&
         std::all_of(sides_.begin(), sides_.end(), is_sound) && is_side(side_) && is_side(best_side_) &&
         std::all_of(shunned_.begin(), shunned_.end(), is_teleport) &&
         std::is_sorted(shunned_.begin(), shunned_.end()) && (teleport_ahead_ == none || is_teleport(teleport_ahead_));
}

void RouteSearch::catch_up(Crowd& crowd) {
  if (!std::exchange(was_restored_, false) || slot_ == none) return;
  if (is_on_tiles(crowd)) {
    const Slot slot = std::exchange(slot_, none);
    slot_ = on_tiles_.catch_up(crowd, slot) ? none : slot;
    return;
  }
  mesh_ = &mesh_to_search(crowd);
  if (!is_restored_search_sound(crowd)) return crowd.planner.request(crowd, slot_);
  look_up_links(crowd, request_.from);
  guide_ = is_guided_ ? crowd.planner.guides.peek(crowd, guide_costs_) : nullptr;
  request_.reuses_paths = false;
  const std::uint64_t searched = searched_;
  start_path_search(crowd);
  if (!is_trying_exit_) return run_search(crowd, searched);
  has_path_ = path_search_.run(UINT64_MAX) == nav::SearchStatus::Found;
  searched_ = searched;
  const std::uint64_t searched_from_exit = searched_from_exit_;
  start_exit_search(crowd);
  run_exit_search(crowd, searched_from_exit);
}

void RouteSearch::finish(Crowd& crowd, bool found) {
  found = found && accept_length(crowd);
  if (found && try_detour(crowd)) return;
  if (queue_line_ && !(found && is_worth_going_round(crowd))) {
    join_queue_after_all(crowd);
    return;
  }
  if ((!found || path_search_.ends_short()) && try_through_teleport(crowd)) return;
  if (stage_ != Stage::UpToBarrier && try_other_sides(crowd, found)) return;
  // A coarse search that doors have cut off may end so near to one that the body would never get there.
  const Body& body = crowd.bodies[slot_];
  const auto ends_at_door = [&] {
    const nav::Leg& last = path_search_.legs().back();
    return path_search_.ends_short() && crowd.barriers.first_stop(mesh_, body, slot_, last.from.triangle, last.bends);
  };
  if ((!found || ends_at_door()) && try_up_to_barrier(crowd)) return;
  const Slot slot = std::exchange(slot_, none);
  if (!found && body_discs_ > 0) return wait_for_blockers(crowd, slot);
  if (found && path_search_.ends_short() && stage_ != Stage::ThroughTeleport) {
    const MoveTarget& target = crowd.trips[slot].target;
    const nav::Place end = path_search_.legs().back().to;
    // A goal on banned ground counts as reached if its edge is within `stop_within`.
    reaches_goal_ = reaches_goal_ && stage_ == Stage::Plain &&
                    distance(end.position, target.goal.ground) < target.stop_within &&
                    is_walkable_line(*mesh_, end, target.goal);
    found = body.drive == Drive::Route && (reaches_goal_ || !crowd.trips[slot].options.all_or_nothing);
  }
  if (!found) return find_no_route(crowd, slot);
  note_plan(crowd, slot);
  if (crowd.trips[slot].avoid_blockers) crowd.avoidance_states[slot].walled_in = false;
  if (body.drive == Drive::Stand) {
    const std::span<const nav::Bend> bends = first_leg(crowd, slot);
    change_course(crowd, slot).body.look = tangent_between(bends[0], bends[1]).direction;
    wake(crowd, slot);
  } else {
    adopt_path_search(crowd, slot);
  }
}

std::span<const nav::Bend> RouteSearch::first_leg(Crowd& crowd, Slot slot) {
  const nav::Leg& leg = path_search_.legs().front();
  if (crowd.bodies[slot].movement == Movement::Axial) {
    keep_to_axes(crowd, slot, leg.from.triangle, leg.bends, reshaped_);
    return reshaped_;
  }
  const bool is_widened = crowd.params[slot].turning_radius > 0 && !is_detour() &&
                          widen_bends(crowd, slot, leg.from.triangle, leg.bends, reshaped_);
  return is_widened ? std::span<const nav::Bend>(reshaped_) : leg.bends;
}

void RouteSearch::adopt_path_search(Crowd& crowd, Slot slot) {
  const nav::Leg& leg = path_search_.legs().front();
  Route& route = change_course(crowd, slot).route;
  const std::optional<Stretch> stretch = stretch_of(crowd, slot);
  const std::span<const nav::Bend> bends = first_leg(crowd, slot);
  adopt_route(crowd, slot, bends, reaches_goal_);
  route.end_height = height_or(mesh_, leg.to, route.end_height);
  if (leg.connection != none) approach_link_of(crowd, *mesh_, slot, path_search_.legs());
  if (reaches_goal_ && !(nearest_is_goal_ && request_.to.position == nearest_.position)) route.ending = Ending::InReach;
  crowd.teleports_taken.erase(slot);
  if (stage_ == Stage::ThroughTeleport) {
    route.ending = Ending::ByTeleport;
    crowd.teleports_taken[slot] = teleport_ahead_;
  }
  crowd.shortcuts.awaited.erase(slot);
  if (body_discs_ > 0) {
    list_blockers(crowd, slot);
    for (const auto& entry : blocking_bodies_) await_blocker(crowd, slot, entry.second);
  }
  if (!crowd.collides(slot)) return;
  gate_finder_.find(*mesh_, leg.from.triangle, bends, solid_radius(crowd.bodies[slot]), largest_radius(crowd),
                    crowd.mesh_query.flood(), route.gates);
  if (stretch) keep_stretch(*stretch, route.gates);
}

void RouteSearch::find_gates_again(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  if (crowd.mesh == nullptr || !crowd.routes[slot].ready || body.in_traversal || body.is_on_grid() ||
      !crowd.collides(slot))
    return;
  const nav::Place place = place_of(crowd, slot);
  if (!crowd.mesh->is_floor(place.triangle)) return;
  const std::optional<Stretch> stretch = stretch_of(crowd, slot);
  // Gates do not change its course. It only has to be offered turns at any new ones.
  Route& route = unguarded(crowd.routes)[slot];
  crowd.no_passage.set(slot, false);
  route.gates = {};
  gate_finder_.find(*crowd.mesh, place.triangle, bends_ahead(route, body.position), solid_radius(body),
                    largest_radius(crowd), crowd.mesh_query.flood(), route.gates);
  if (stretch) keep_stretch(*stretch, route.gates);
}

}  // namespace npc::crowd
