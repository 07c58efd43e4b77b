#include "crowd/planning/planner.hpp"

#include "base/vectors.hpp"
#include "crowd/locomotion/ground.hpp"
#include "crowd/planning/progress.hpp"
#include "crowd/planning/route.hpp"
#include "crowd/unguarded.hpp"
#include "nav/build/mesh_builder.hpp"

#include <npc/limits.hpp>

namespace npc::crowd {
namespace {

// Work is counted in triangles crossed. The budget grows with the crowd, so planning stays a steady share of a step.
constexpr std::uint64_t base_budget = 20'000;
constexpr std::uint64_t budget_per_body = 15;
// While this many wait, searches use an inflated heuristic: a good route now beats the best one later.
constexpr std::size_t long_queue = 256;
// Taken off the budget for each body that is not coasting, as none is after new orders. That evens out step times.
constexpr std::uint64_t work_per_decider = 9;
// What a plan costs besides its search.
constexpr std::uint64_t work_per_plan = 90;
// Looking at this many bodies costs about as much as crossing a triangle.
constexpr std::size_t bodies_per_work = 4;
// A detour goes round this many bodies at most, the nearest, which bounds the cost of preparing its search.
constexpr std::size_t most_discs = 64;
// Metres of extra room round a body that a detour passes, so that the route does not graze it.
constexpr double disc_margin = 0.02;

std::uint64_t budget_of(const Crowd& crowd) {
  std::uint64_t deciders = 0;
  for (std::uint32_t word = 0; word < crowd.awake.words(); ++word)
    deciders += static_cast<std::uint64_t>(std::popcount(crowd.awake.word(word) & ~crowd.coasting.word(word)));
  return base_budget + budget_per_body * crowd.bodies.size() - work_per_decider * deciders;
}

Spot spot_to_reach(const Crowd& crowd, Slot slot) {
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if (crowd.bodies[slot].drive == Drive::Return)
    return avoidance.yielding->breaking_out > 0 ? Spot{avoidance.yielding->escape, std::nullopt}
                                                : Spot{avoidance.yielding->post, avoidance.yielding->post_height};
  if (crowd.bodies[slot].drive == Drive::Stand) return {crowd.routes[slot].end, crowd.routes[slot].end_height};
  return crowd.trips[slot].target.goal;
}

/// Lists the links that the body may take. One that only walks back to its post takes none.
void list_connections(Crowd& crowd, const nav::Mesh& mesh, Slot slot,
                      base::Vector<nav::OffMeshConnection>& connections) {
  connections.clear();
  if (crowd.bodies[slot].drive != Drive::Return)
    crowd.links.list_connections(mesh, slot, wall_radius(crowd.bodies[slot]), connections);
}

/// Tells the queue at a link of a route that ends there. A body that was in that queue keeps its place.
void approach_link(Crowd& crowd, const nav::Mesh& mesh, Slot slot, std::span<const nav::Leg> legs) {
  const auto spot_at = [&](nav::Place place) {
    return Spot{place.position, height_or(&mesh, place, crowd.bodies[slot].height)};
  };
  LinkApproach& approach = crowd.links.approaches[slot];
  const LinkWay way = legs.front().connection;
  if (std::exchange(approach.way, way) != way) approach.ticket = 0;
  approach.landing = spot_at(legs[1].from);
  const std::optional<float> given_height = crowd.links[link_of(way)].ends[1 - way % 2].height;
  if (mesh.layout->shape == nav::Layout::Shape::OpenPlane && given_height) approach.landing.height = given_height;
  approach.onward.clear();
  for (const nav::Leg& leg : legs.subspan(1))
    for_each_path_place(mesh, leg.from.triangle, leg.bends,
                        [&](nav::Place place) { approach.onward.push_back(spot_at(place)); });
  change_course(crowd, slot).route.to_link = true;
}

void note_plan(Crowd& crowd, Slot slot) {
  Trip& trip = unguarded(crowd.trips)[slot];
  trip.wants_plan = false;
  trip.planned_at = static_cast<std::uint32_t>(crowd.now);
  ++trip.plans;
  ++crowd.plans;
}

void adopt_route(Crowd& crowd, Slot slot, std::span<const nav::Bend> bends, bool reaches_goal) {
  Trip& trip = change_course(crowd, slot).trip;
  Route& route = change_course(crowd, slot).route;
  set_route(route, bends);
  route.gates = {};
  route.end_height = crowd.bodies[slot].height;
  if (std::exchange(route.to_link, false) && crowd.avoidance_states[slot].yielding->ticket == 0)
    crowd.avoidance_states[slot].passage_turn = RightOfWay::Walking;
  route.reaches_goal = reaches_goal;
  trip.remaining = static_cast<float>(follow_route(route, crowd.bodies[slot].position).remaining);
  if (crowd.bodies[slot].drive != Drive::Route) return;
  if (reaches_goal && trip.state == WalkState::NoWay) trip.state = WalkState::OnWay;
}

}  // namespace

const nav::Mesh& mesh_to_search(const Crowd& crowd) {
  return crowd.mesh != nullptr ? *crowd.mesh : nav::MeshBuilder::open_plane().mesh();
}

void Planner::request(Crowd& crowd, Slot slot) {
  Trip& trip = unguarded(crowd.trips)[slot];
  if (current_ == slot) current_ = none;
  if (crowd.mesh == nullptr && !trip.avoid_blockers && crowd.barriers.empty() && crowd.links.empty()) {
    const std::array<nav::Bend, 2> line{{{crowd.bodies[slot].position, 0}, {spot_to_reach(crowd, slot).ground, 0}}};
    note_plan(crowd, slot);
    adopt_route(crowd, slot, line, true);
    return;
  }
  trip.wants_plan = true;
  if (std::exchange(trip.queued, true)) return;
  base::reserve(std::max(queue_.size() + 1, crowd.bodies.size()), queue_);
  queue_.push_back(slot);
}

void Planner::cancel(Crowd& crowd, Slot slot) {
  unguarded(crowd.trips)[slot].wants_plan = false;
  if (current_ == slot) current_ = none;
}

std::uint64_t Planner::work(const Crowd& crowd) const {
  return path_search_.work() + crowd.mesh_query.work() + overhead_;
}

void Planner::gather_blockers(const Crowd& crowd, Slot slot) {
  const Vec position = crowd.bodies[slot].position;
  blocking_bodies_.clear();
  for (Slot other = 0; other < crowd.bodies.size(); ++other) {
    if (is_blocker(crowd, slot, other))
      blocking_bodies_.emplace_back(length_squared(crowd.bodies[other].position - position), other);
  }
  overhead_ += crowd.bodies.size() / bodies_per_work;
  std::sort(blocking_bodies_.begin(), blocking_bodies_.end());
  for (const auto& entry : std::span(blocking_bodies_).first(std::min(blocking_bodies_.size(), most_discs))) {
    const Body& body = crowd.bodies[entry.second];
    const nav::TriangleId triangle = nav::locate(*mesh_, spot_of(body));
    if (mesh_->is_floor(triangle)) discs_.push_back({{body.position, triangle}, body.radius + disc_margin});
  }
}

void Planner::begin(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const Trip& trip = crowd.trips[slot];
  // A body in a traversal plans again when it lands.
  if (body.in_traversal) {
    cancel(crowd, slot);
    return;
  }
  const MoveTarget target = body.drive == Drive::Route ? trip.target : MoveTarget{};
  const double radius = wall_radius(body);
  Spot goal = spot_to_reach(crowd, slot);
  if (target.leader == none) goal.ground = crowd.barriers.clear_of_barred(body, slot, goal);
  stage_ = Stage::Plain;
  before_barrier_ = {};
  barred_.clear();
  body_discs_ = 0;
  if (body.drive == Drive::Route) unguarded(crowd.trips)[slot].stopped_by_barrier = false;
  overhead_ += work_per_plan;
  current_ = slot;
  discs_.clear();
  mesh_ = &mesh_to_search(crowd);
  const std::optional<nav::Place> from =
      crowd.mesh != nullptr ? nearest_valid_place(crowd, slot)
                            : crowd.mesh_query.nearest(*mesh_, {body.position, std::nullopt}, radius, infinity);
  if (!from) {
    finish(crowd, false);
    return;
  }

  list_connections(crowd, *mesh_, slot, connections_);
  islands_by_connections(*mesh_, *from, nav::width_for(radius), connections_, islands_);
  const nav::Destination end = crowd.mesh_query.destination(*mesh_, *from, goal, radius, target.stop_within, islands_);
  // A point that is too near a wall counts as reached from beside it. A leader has to be within `stop_within`.
  reaches_goal_ =
      end.is_goal && (target.leader == none || distance(end.place.position, goal.ground) <= target.stop_within);
  if (!reaches_goal_ && body.drive == Drive::Route && trip.options.all_or_nothing) {
    finish(crowd, false);
    return;
  }
  request_ = {.from = *from,
              .to = end.place,
              .width = nav::width_for(radius),
              .reuses_paths = true,
              .is_weighted = waiting().size() >= long_queue};
  if (trip.avoid_blockers) gather_blockers(crowd, slot);
  radius_ = radius;
  body_discs_ = static_cast<std::uint32_t>(discs_.size());
  start_search(crowd);
}

void Planner::start_search(Crowd& crowd) {
  const bool detours = !discs_.empty() || !barred_.empty();
  if (detours) {
    blockers_.prepare(*mesh_, discs_, radius_, {request_.from.position, request_.to.position}, crowd.mesh_query);
    blockers_.add_closed_lines(barred_);
  }
  path_search_.start(*mesh_, request_, radius_, {terrain_costs(crowd, current_), connections_},
                     detours ? &blockers_ : nullptr);
  searched_ = 0;
}

void Planner::run_search(Crowd& crowd, std::uint64_t allowance) {
  const std::uint64_t before = path_search_.work();
  const nav::SearchStatus status = path_search_.run(allowance);
  searched_ += path_search_.work() - before;
  if (status != nav::SearchStatus::Running) finish(crowd, status == nav::SearchStatus::Found);
}

void Planner::restore(std::span<const Slot> waiting, Slot suspended) {
  queue_.assign(waiting.begin(), waiting.end());
  head_ = 0;
  current_ = suspended;
  was_restored_ = true;
}

/// Runs a restored search up to where it was saved. One that is not valid on this mesh is started again.
void Planner::catch_up(Crowd& crowd) {
  mesh_ = &mesh_to_search(crowd);
  const auto is_sound = [this](const nav::Place& place) {
    return place.triangle < mesh_->triangles.size() &&
           nav::locate_from(*mesh_, place.triangle, place.position) == place.triangle;
  };
  if (!is_sound(request_.from) || (stage_ != Stage::Plain && before_barrier_.triangle == none) ||
      !is_sound(request_.to) || radius_ < least_wall_radius || radius_ > limits::radius ||
      !std::all_of(discs_.begin(), discs_.end(), [&](const nav::Disc& disc) { return is_sound(disc.place); })) {
    request(crowd, current_);
    return;
  }
  list_connections(crowd, *mesh_, current_, connections_);
  request_.reuses_paths = false;
  const std::uint64_t searched = searched_;
  start_search(crowd);
  run_search(crowd, searched);
}

void Planner::collect_barred(const Crowd& crowd) {
  for (std::uint32_t index = 0; index < crowd.barriers.all().size(); ++index) {
    if (!crowd.barriers.bars(crowd.bodies[current_], current_, index)) continue;
    const Barrier& barrier = crowd.barriers[index];
    barred_.push_back({barrier.line, barrier.height.value_or(0)});
    for (std::size_t end = 0; end < 2; ++end) {
      const Vec post = end == 0 ? barrier.line.from : barrier.line.to;
      const nav::TriangleId triangle = barrier.free_ends[end] ? nav::locate(*mesh_, {post, barrier.height}) : none;
      if (mesh_->is_floor(triangle)) discs_.push_back({{post, triangle}, disc_margin});
    }
  }
}

/// Moves on to the next `Stage` if a barrier calls for it. Returns whether that started another search.
bool Planner::try_round_barriers(Crowd& crowd, bool found) {
  const Body& body = crowd.bodies[current_];
  Trip& trip = unguarded(crowd.trips)[current_];
  if (stage_ == Stage::RoundBarriers && !found && body_discs_ == 0) {
    if (trip.options.all_or_nothing || body.drive != Drive::Route) return false;
    stage_ = Stage::UpToBarrier;
    reaches_goal_ = false;
    request_.to = {before_barrier_.position,
                   nav::locate_from(*mesh_, before_barrier_.triangle, before_barrier_.position)};
    if (!mesh_->is_floor(request_.to.triangle)) return false;
    discs_.clear();
    barred_.clear();
    start_search(crowd);
    return true;
  }
  if (stage_ != Stage::Plain || !found) return false;
  for (const nav::Leg& leg : path_search_.legs()) {
    const std::optional<nav::Place> stop =
        crowd.barriers.first_stop(mesh_, body, current_, leg.from.triangle, leg.bends);
    if (!stop) continue;
    stage_ = Stage::RoundBarriers;
    before_barrier_ = *stop;
    if (body.drive == Drive::Route) trip.stopped_by_barrier = true;
    collect_barred(crowd);
    start_search(crowd);
    return true;
  }
  return false;
}

void Planner::finish(Crowd& crowd, bool found) {
  found = found && path_search_.finish(crowd.mesh_query);
  if (try_round_barriers(crowd, found)) return;
  const Slot slot = std::exchange(current_, none);
  const Body& body = crowd.bodies[slot];
  if (!found && body_discs_ > 0) {
    // No way leads round the bodies, so the plain route is the one to wait on.
    unguarded(crowd.trips)[slot].avoid_blockers = false;
    crowd.avoidance_states[slot].walled_in = true;
    report_blocked(crowd, slot);
    request(crowd, slot);
    return;
  }
  note_plan(crowd, slot);
  if (found && path_search_.ends_short()) {
    const MoveTarget& target = crowd.trips[slot].target;
    const nav::Place end = path_search_.legs().back().to;
    // A goal on banned ground counts as reached if its edge is within `stop_within`.
    reaches_goal_ = reaches_goal_ && stage_ == Stage::Plain &&
                    distance(end.position, target.goal.ground) < target.stop_within &&
                    is_walkable_line(*mesh_, end, target.goal);
    found = body.drive == Drive::Route && (reaches_goal_ || !crowd.trips[slot].options.all_or_nothing);
  }
  if (!found) {
    change_course(crowd, slot).route.end = body.position;
    give_up(crowd, slot);
    return;
  }
  if (crowd.trips[slot].avoid_blockers) crowd.avoidance_states[slot].walled_in = false;
  if (body.drive == Drive::Stand) {
    const base::Vector<nav::Bend>& bends = path_search_.legs().front().bends;
    change_course(crowd, slot).body.look = tangent_between(bends[0], bends[1]).direction;
    wake(crowd, slot);
  } else {
    adopt_path_search(crowd, slot);
  }
}

void Planner::adopt_path_search(Crowd& crowd, Slot slot) {
  const nav::Leg& leg = path_search_.legs().front();
  Route& route = change_course(crowd, slot).route;
  const std::optional<Stretch> stretch = stretch_of(crowd, slot);
  adopt_route(crowd, slot, leg.bends, reaches_goal_);
  route.end_height = height_or(mesh_, leg.to, route.end_height);
  if (leg.connection != none) approach_link(crowd, *mesh_, slot, path_search_.legs());
  if (!crowd.collides(slot)) return;
  gate_finder_.find(*mesh_, leg.from.triangle, leg.bends, radius_, largest_radius(crowd), crowd.mesh_query.flood(),
                    route.gates);
  if (stretch) keep_stretch(*stretch, route.gates);
}

void Planner::find_gates_again(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  if (crowd.mesh == nullptr || !crowd.routes[slot].ready || body.in_traversal || !crowd.collides(slot)) return;
  const nav::Place place = place_of(crowd, slot);
  if (!crowd.mesh->is_floor(place.triangle)) return;
  const std::optional<Stretch> stretch = stretch_of(crowd, slot);
  // Gates do not change its course. It only has to be offered turns at any new ones.
  Route& route = unguarded(crowd.routes)[slot];
  crowd.no_passage.set(slot, false);
  route.gates = {};
  gate_finder_.find(*crowd.mesh, place.triangle, bends_ahead(route, body.position), wall_radius(body),
                    largest_radius(crowd), crowd.mesh_query.flood(), route.gates);
  if (stretch) keep_stretch(*stretch, route.gates);
}

void Planner::finish_search(Crowd& crowd) {
  if (std::exchange(was_restored_, false) && current_ != none) catch_up(crowd);
  while (current_ != none) run_search(crowd, UINT64_MAX);
}

void Planner::run(Crowd& crowd) {
  if (std::exchange(was_restored_, false) && current_ != none) catch_up(crowd);
  const bool has_requests = current_ != none || head_ < queue_.size();
  const std::uint64_t end = work(crowd) + (has_requests ? budget_of(crowd) : 0);
  while (work(crowd) < end) {
    if (current_ != none) {
      run_search(crowd, end - work(crowd));
    } else if (head_ < queue_.size()) {
      const Slot slot = queue_[head_++];
      unguarded(crowd.trips)[slot].queued = false;
      if (crowd.trips[slot].wants_plan) begin(crowd, slot);
    } else {
      break;
    }
  }
  // No snapshot holds the paths that searches share, so none may outlast the step.
  const bool must_start_over = current_ != none && path_search_.is_reusing_paths();
  path_search_.forget_paths();
  request_.reuses_paths = false;
  if (must_start_over) start_search(crowd);
  if (2 * head_ >= queue_.size()) {
    queue_.erase(queue_.begin(), queue_.begin() + static_cast<std::ptrdiff_t>(std::exchange(head_, 0)));
  }
}

}  // namespace npc::crowd
