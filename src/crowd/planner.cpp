#include "crowd/planner.hpp"

#include "base/grow.hpp"
#include "crowd/coasting.hpp"
#include "crowd/ground.hpp"
#include "crowd/progress.hpp"
#include "crowd/route.hpp"
#include "nav/workshop.hpp"

#include <npc/limits.hpp>

namespace npc::crowd {
namespace {

// Work is counted in triangles crossed. The budget grows with the crowd, so planning stays a steady share of a step.
constexpr std::uint64_t base_budget = 20'000;
constexpr std::uint64_t budget_per_body = 15;
// While this many wait, searches hurry: a body is better off with a good route now than with the best one later.
constexpr std::size_t long_queue = 256;
// Less this for each body that has to work out its move, as all do after new orders. That evens out the steps.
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
  const Manners& manners = crowd.manners[slot];
  if (crowd.bodies[slot].drive == Drive::Return)
    return manners.dealings->breaking_out > 0 ? Spot{manners.dealings->escape, std::nullopt}
                                              : Spot{manners.dealings->post, manners.dealings->post_height};
  if (crowd.bodies[slot].drive == Drive::Stand) return {crowd.routes[slot].end, crowd.routes[slot].end_height};
  return crowd.trips[slot].errand.goal;
}

/// A body that only steps back to its post does so on foot.
void list_hops(Crowd& crowd, const nav::Mesh& mesh, Slot slot, base::Vector<nav::Hop>& hops) {
  hops.clear();
  if (crowd.bodies[slot].drive != Drive::Return)
    crowd.links.list_hops(mesh, slot, wall_radius(crowd.bodies[slot]), hops);
}

/// Tells the queue at a link of a route that ends there. A body that was in that queue keeps its place.
void approach_link(Crowd& crowd, const nav::Mesh& mesh, Slot slot, std::span<const nav::Leg> legs) {
  const auto spot_at = [&](nav::Place place) {
    return Spot{place.position, height_or(&mesh, place, crowd.bodies[slot].height)};
  };
  Approach& approach = crowd.links.approaches[slot];
  const LinkWay way = legs.front().hop;
  if (std::exchange(approach.way, way) != way) approach.ticket = 0;
  approach.landing = spot_at(legs[1].from);
  const std::optional<float> given_height = crowd.links[link_of(way)].ends[1 - way % 2].height;
  if (mesh.layout->shape == nav::Layout::Shape::OpenPlane && given_height) approach.landing.height = given_height;
  approach.onward.clear();
  for (const nav::Leg& leg : legs.subspan(1))
    for_each_path_place(mesh, leg.from.triangle, leg.bends,
                        [&](nav::Place place) { approach.onward.push_back(spot_at(place)); });
  crowd.routes[slot].to_link = true;
}

void note_plan(Crowd& crowd, Slot slot) {
  Trip& trip = crowd.trips[slot];
  trip.wants_plan = false;
  trip.planned_at = static_cast<std::uint32_t>(crowd.now);
  ++trip.plans;
  ++crowd.plans;
}

void adopt_route(Crowd& crowd, Slot slot, std::span<const nav::Bend> bends, bool reaches_goal) {
  Trip& trip = crowd.trips[slot];
  Route& route = crowd.routes[slot];
  set_route(route, bends);
  stop_coasting(crowd, slot);
  route.gates = {};
  route.end_height = crowd.bodies[slot].height;
  if (std::exchange(route.to_link, false) && crowd.manners[slot].dealings->ticket == 0)
    crowd.manners[slot].turn = Standing::Walking;
  route.reaches_goal = reaches_goal;
  trip.remaining = static_cast<float>(follow_route(route, crowd.bodies[slot].position).remaining);
  if (crowd.bodies[slot].drive != Drive::Route) return;
  if (reaches_goal && trip.state == WalkState::NoWay) trip.state = WalkState::OnWay;
}

}  // namespace

const nav::Mesh& mesh_to_search(const Crowd& crowd) {
  return crowd.mesh != nullptr ? *crowd.mesh : nav::Workshop::open_plane().mesh();
}

void Planner::request(Crowd& crowd, Slot slot) {
  Trip& trip = crowd.trips[slot];
  if (current_ == slot) current_ = none;
  if (crowd.mesh == nullptr && !trip.round_bodies && crowd.barriers.empty() && crowd.links.empty()) {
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

void Planner::request_look(Crowd& crowd, Slot slot, const Spot& goal) {
  crowd.routes[slot].end = goal.ground;
  crowd.routes[slot].end_height = goal.height.value_or(crowd.bodies[slot].height);
  request(crowd, slot);
}

void Planner::cancel(Crowd& crowd, Slot slot) {
  crowd.trips[slot].wants_plan = false;
  if (current_ == slot) current_ = none;
}

std::uint64_t Planner::work(const Crowd& crowd) const { return journey_.work() + crowd.fitter.work() + overhead_; }

void Planner::gather_firm_bodies(const Crowd& crowd, Slot slot) {
  const Vec position = crowd.bodies[slot].position;
  firm_.clear();
  for (Slot other = 0; other < crowd.bodies.size(); ++other) {
    if (is_fixture(crowd, slot, other))
      firm_.emplace_back(length_squared(crowd.bodies[other].position - position), other);
  }
  overhead_ += crowd.bodies.size() / bodies_per_work;
  std::sort(firm_.begin(), firm_.end());
  for (const auto& entry : std::span(firm_).first(std::min(firm_.size(), most_discs))) {
    const Body& body = crowd.bodies[entry.second];
    const nav::TriangleId triangle = nav::locate(*mesh_, spot_of(body));
    if (mesh_->is_floor(triangle)) discs_.push_back({{body.position, triangle}, body.radius + disc_margin});
  }
}

void Planner::begin(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const Trip& trip = crowd.trips[slot];
  // It plans from where it is set down.
  if (body.carried) {
    cancel(crowd, slot);
    return;
  }
  const Errand errand = body.drive == Drive::Route ? trip.errand : Errand{};
  const double radius = wall_radius(body);
  Spot goal = spot_to_reach(crowd, slot);
  if (errand.leader == none) goal.ground = crowd.barriers.clear_of_barred(body, slot, goal);
  stage_ = Stage::Plain;
  before_barrier_ = {};
  barred_.clear();
  body_discs_ = 0;
  if (body.drive == Drive::Route) crowd.trips[slot].cut_short = false;
  overhead_ += work_per_plan;
  current_ = slot;
  discs_.clear();
  mesh_ = &mesh_to_search(crowd);
  const std::optional<nav::Place> from =
      crowd.mesh != nullptr ? footing_of(crowd, slot)
                            : crowd.fitter.nearest(*mesh_, {body.position, std::nullopt}, radius, infinity);
  if (!from) {
    finish(crowd, false);
    return;
  }

  list_hops(crowd, *mesh_, slot, hops_);
  islands_by_hops(*mesh_, *from, nav::width_for(radius), hops_, islands_);
  const nav::Destination end = crowd.fitter.destination(*mesh_, *from, goal, radius, errand.stop_within, islands_);
  // A point may be reached from beside it when it is too near a wall. A leader may not.
  reaches_goal_ =
      end.is_goal && (errand.leader == none || distance(end.place.position, goal.ground) <= errand.stop_within);
  if (!reaches_goal_ && body.drive == Drive::Route && trip.terms.all_or_nothing) {
    finish(crowd, false);
    return;
  }
  request_ = {.from = *from,
              .to = end.place,
              .width = nav::width_for(radius),
              .shares = true,
              .hurries = waiting().size() >= long_queue};
  if (trip.round_bodies) gather_firm_bodies(crowd, slot);
  radius_ = radius;
  body_discs_ = static_cast<std::uint32_t>(discs_.size());
  start_search(crowd);
}

void Planner::start_search(Crowd& crowd) {
  const bool detours = !discs_.empty() || !barred_.empty();
  if (detours) {
    detours_.prepare(*mesh_, discs_, radius_, {request_.from.position, request_.to.position}, crowd.fitter);
    detours_.add_closed_lines(barred_);
  }
  journey_.start(*mesh_, request_, radius_, {terrain_costs(crowd, current_), hops_}, detours ? &detours_ : nullptr);
  searched_ = 0;
}

void Planner::run_search(Crowd& crowd, std::uint64_t allowance) {
  const std::uint64_t before = journey_.work();
  const nav::SearchStatus status = journey_.run(allowance);
  searched_ += journey_.work() - before;
  if (status != nav::SearchStatus::Running) finish(crowd, status == nav::SearchStatus::Found);
}

void Planner::restore(std::span<const Slot> waiting, Slot suspended) {
  queue_.assign(waiting.begin(), waiting.end());
  head_ = 0;
  current_ = suspended;
  was_restored_ = true;
}

/// Brings a search from a snapshot to where it was. One that makes no sense on this mesh is planned afresh.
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
  list_hops(crowd, *mesh_, current_, hops_);
  request_.shares = false;
  const std::uint64_t searched = searched_;
  start_search(crowd);
  run_search(crowd, searched);
}

void Planner::bar_doors(const Crowd& crowd) {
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

/// Returns whether it has started another search.
bool Planner::try_round_barriers(Crowd& crowd, bool found) {
  const Body& body = crowd.bodies[current_];
  Trip& trip = crowd.trips[current_];
  if (stage_ == Stage::RoundBarriers && !found && body_discs_ == 0) {
    if (trip.terms.all_or_nothing || body.drive != Drive::Route) return false;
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
  for (const nav::Leg& leg : journey_.legs()) {
    const std::optional<nav::Place> stop =
        crowd.barriers.first_stop(mesh_, body, current_, leg.from.triangle, leg.bends);
    if (!stop) continue;
    stage_ = Stage::RoundBarriers;
    before_barrier_ = *stop;
    if (body.drive == Drive::Route) trip.cut_short = true;
    bar_doors(crowd);
    start_search(crowd);
    return true;
  }
  return false;
}

void Planner::finish(Crowd& crowd, bool found) {
  found = found && journey_.finish(crowd.fitter);
  if (try_round_barriers(crowd, found)) return;
  const Slot slot = std::exchange(current_, none);
  const Body& body = crowd.bodies[slot];
  if (!found && body_discs_ > 0) {
    // No way leads round the bodies, so the plain route is the one to wait on.
    crowd.trips[slot].round_bodies = false;
    crowd.manners[slot].walled_in = true;
    report_blocked(crowd, slot);
    request(crowd, slot);
    return;
  }
  note_plan(crowd, slot);
  if (found && journey_.ends_short()) {
    const Errand& errand = crowd.trips[slot].errand;
    const nav::Place end = journey_.legs().back().to;
    // A goal on banned ground can be reached from the shore, by one who need only come near.
    reaches_goal_ = reaches_goal_ && stage_ == Stage::Plain &&
                    distance(end.position, errand.goal.ground) < errand.stop_within &&
                    is_walkable_line(*mesh_, end, errand.goal);
    found = body.drive == Drive::Route && (reaches_goal_ || !crowd.trips[slot].terms.all_or_nothing);
  }
  if (!found) {
    crowd.routes[slot].end = body.position;
    give_up(crowd, slot);
    return;
  }
  if (crowd.trips[slot].round_bodies) crowd.manners[slot].walled_in = false;
  if (body.drive == Drive::Stand) {
    const base::Vector<nav::Bend>& bends = journey_.legs().front().bends;
    crowd.bodies[slot].look = tangent_between(bends[0], bends[1]).direction;
    wake(crowd, slot);
  } else {
    adopt_journey(crowd, slot);
  }
}

void Planner::adopt_journey(Crowd& crowd, Slot slot) {
  const nav::Leg& leg = journey_.legs().front();
  Route& route = crowd.routes[slot];
  const std::optional<Stretch> stretch = stretch_of(crowd, slot);
  adopt_route(crowd, slot, leg.bends, reaches_goal_);
  route.end_height = height_or(mesh_, leg.to, route.end_height);
  if (leg.hop != none) approach_link(crowd, *mesh_, slot, journey_.legs());
  if (!crowd.collides(slot)) return;
  gate_finder_.find(*mesh_, leg.from.triangle, leg.bends, radius_, largest_radius(crowd), crowd.fitter.flood(),
                    route.gates);
  if (stretch) keep_stretch(*stretch, route.gates);
}

void Planner::find_gates_again(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  Route& route = crowd.routes[slot];
  if (crowd.mesh == nullptr || !route.ready || body.carried || !crowd.collides(slot)) return;
  const nav::Place place = place_of(crowd, slot);
  if (!crowd.mesh->is_floor(place.triangle)) return;
  const std::optional<Stretch> stretch = stretch_of(crowd, slot);
  route.gates = {};
  gate_finder_.find(*crowd.mesh, place.triangle, bends_ahead(route, body.position), wall_radius(body),
                    largest_radius(crowd), crowd.fitter.flood(), route.gates);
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
      crowd.trips[slot].queued = false;
      if (crowd.trips[slot].wants_plan) begin(crowd, slot);
    } else {
      break;
    }
  }
  // No snapshot holds the paths that searches share, so none may outlast the step.
  const bool must_start_over = current_ != none && journey_.is_sharing();
  journey_.forget_paths();
  request_.shares = false;
  if (must_start_over) start_search(crowd);
  if (2 * head_ >= queue_.size()) {
    queue_.erase(queue_.begin(), queue_.begin() + static_cast<std::ptrdiff_t>(std::exchange(head_, 0)));
  }
}

}  // namespace npc::crowd
