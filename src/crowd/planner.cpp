#include "crowd/planner.hpp"

#include "crowd/coasting.hpp"
#include "crowd/progress.hpp"
#include "crowd/route.hpp"
#include "nav/mesh_builder.hpp"

#include <npc/limits.hpp>

namespace npc::crowd {
namespace {

// Work is counted in triangles crossed. The budget grows with the crowd, so planning stays a steady share of a step.
constexpr std::uint64_t base_budget = 20'000;
constexpr std::uint64_t budget_per_body = 6;
// What a plan costs besides its search.
constexpr std::uint64_t work_per_plan = 60;
// Looking at this many bodies costs about as much as crossing a triangle.
constexpr std::size_t bodies_per_work = 4;
// A detour goes round this many bodies at most, the nearest, which bounds the cost of preparing its search.
constexpr std::size_t most_discs = 64;
// Metres of extra room round a body that a detour passes, so that the route does not graze it.
constexpr double disc_margin = 0.02;

/// Detours on an open plane are searched on a floor as large as the world.
const nav::Mesh& endless_floor() {
  static const nav::Mesh mesh = [] {
    constexpr float half = limits::coordinate + 4 * limits::radius;
    nav::Outlines outlines = nav::outlines_of(ShapeMapDef{.floors = {box({-half, -half}, {half, half})}});
    outlines.preferred_chunk_size = infinity;
    return nav::build_mesh({&outlines, 1}).value_or(nav::Mesh{});
  }();
  return mesh;
}

Spot spot_to_reach(const Crowd& crowd, Slot slot) {
  const Manners& manners = crowd.manners[slot];
  if (crowd.bodies[slot].drive == Drive::Return)
    return {manners.breaking_out > 0 ? manners.escape : manners.post, crowd.bodies[slot].height};
  if (crowd.bodies[slot].drive == Drive::Stand) return {crowd.routes[slot].end, crowd.bodies[slot].height};
  return crowd.trips[slot].errand.goal;
}

void note_plan(Crowd& crowd, Slot slot) {
  Trip& trip = crowd.trips[slot];
  trip.wants_plan = false;
  trip.planned_at = crowd.now;
  ++trip.plans;
}

void adopt_route(Crowd& crowd, Slot slot, std::span<const nav::Bend> bends, bool reaches_goal) {
  Trip& trip = crowd.trips[slot];
  Route& route = crowd.routes[slot];
  set_route(route, bends);
  stop_coasting(crowd.bodies[slot]);
  route.gates.clear();
  route.reaches_goal = reaches_goal;
  trip.remaining = static_cast<float>(follow_route(route, crowd.bodies[slot].position).remaining);
  if (crowd.bodies[slot].drive != Drive::Route) return;
  if (reaches_goal && trip.state == WalkState::NoWay) trip.state = WalkState::OnWay;
}

}  // namespace

void Planner::request(Crowd& crowd, Slot slot) {
  Trip& trip = crowd.trips[slot];
  if (current_ == slot) current_ = none;
  if (crowd.mesh == nullptr && !trip.round_bodies && crowd.barriers.empty()) {
    const std::array<nav::Bend, 2> line{{{crowd.bodies[slot].position, 0}, {spot_to_reach(crowd, slot).ground, 0}}};
    note_plan(crowd, slot);
    adopt_route(crowd, slot, line, true);
    return;
  }
  trip.wants_plan = true;
  if (!std::exchange(trip.queued, true)) queue_.push_back(slot);
}

void Planner::request_look(Crowd& crowd, Slot slot, const Spot& goal) {
  crowd.routes[slot].end = goal.ground;
  request(crowd, slot);
}

void Planner::cancel(Crowd& crowd, Slot slot) {
  crowd.trips[slot].wants_plan = false;
  if (current_ == slot) current_ = none;
}

std::uint64_t Planner::work(const Crowd& crowd) const { return search_.work() + crowd.fitter.work() + overhead_; }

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
    const nav::TriangleId triangle =
        nav::locate(*mesh_, nav::sheet_at(*mesh_, {body.position, body.height}), body.position);
    if (triangle != none && mesh_->triangles[triangle].is_floor())
      discs_.push_back({{body.position, triangle}, body.radius + disc_margin});
  }
}

void Planner::begin(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const Trip& trip = crowd.trips[slot];
  const Errand errand = body.drive == Drive::Route ? trip.errand : Errand{};
  const double radius = wall_radius(body);
  Spot goal = spot_to_reach(crowd, slot);
  if (errand.leader == none) goal.ground = crowd.barriers.clear_of_barred(body, slot, goal.ground);
  stage_ = Stage::Plain;
  barred_.clear();
  body_discs_ = 0;
  crowd.trips[slot].cut_short = false;
  overhead_ += work_per_plan;
  current_ = slot;
  discs_.clear();
  mesh_ = crowd.mesh != nullptr ? crowd.mesh : &endless_floor();
  const std::optional<nav::Place> from =
      crowd.mesh != nullptr ? footing_of(crowd, slot)
                            : crowd.fitter.nearest(*mesh_, {body.position, std::nullopt}, radius, infinity);
  if (!from) {
    finish(crowd, false);
    return;
  }

  const nav::Destination end = crowd.fitter.destination(*mesh_, *from, goal, radius, errand.stop_within);
  // A point may be reached from beside it when it is too near a wall. A leader may not.
  reaches_goal_ =
      end.is_goal && (errand.leader == none || distance(end.place.position, goal.ground) <= errand.stop_within);
  if (!reaches_goal_ && errand.all_or_nothing) {
    finish(crowd, false);
    return;
  }
  request_ = {*from, end.place, nav::width_for(radius)};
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
  search_.start(*mesh_, request_, detours ? &detours_ : nullptr);
  searched_ = 0;
}

void Planner::run_search(Crowd& crowd, std::uint64_t allowance) {
  const std::uint64_t before = search_.work();
  const nav::SearchStatus status = search_.run(allowance);
  searched_ += search_.work() - before;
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
  mesh_ = crowd.mesh != nullptr ? crowd.mesh : &endless_floor();
  const auto is_sound = [this](const nav::Place& place) {
    return place.triangle < mesh_->triangles.size() &&
           nav::locate_from(*mesh_, place.triangle, place.position) == place.triangle;
  };
  if (!is_sound(request_.from) || !is_sound(request_.to) || radius_ < least_wall_radius || radius_ > limits::radius ||
      !std::all_of(discs_.begin(), discs_.end(), [&](const nav::Disc& disc) { return is_sound(disc.place); })) {
    request(crowd, current_);
    return;
  }
  const std::uint64_t searched = searched_;
  start_search(crowd);
  run_search(crowd, searched);
}

/// Returns whether it has started another search.
bool Planner::try_round_barriers(Crowd& crowd, bool found) {
  const Body& body = crowd.bodies[current_];
  Trip& trip = crowd.trips[current_];
  if (stage_ == Stage::RoundBarriers && !found && body_discs_ == 0) {
    if (trip.errand.all_or_nothing || body.drive != Drive::Route) return false;
    stage_ = Stage::UpToBarrier;
    reaches_goal_ = false;
    request_.to = {before_barrier_, nav::locate_from(*mesh_, request_.from.triangle, before_barrier_)};
    discs_.clear();
    barred_.clear();
    start_search(crowd);
    return true;
  }
  const std::optional<Vec> stop =
      stage_ == Stage::Plain && found ? crowd.barriers.first_stop(body, current_, bends_) : std::nullopt;
  if (!stop) return false;
  stage_ = Stage::RoundBarriers;
  before_barrier_ = *stop;
  trip.cut_short = true;
  for (std::uint32_t index = 0; index < crowd.barriers.all().size(); ++index) {
    if (!crowd.barriers.bars(body, current_, index)) continue;
    const Barrier& barrier = crowd.barriers[index];
    barred_.push_back(barrier.line);
    for (std::size_t end = 0; end < 2; ++end) {
      const Vec post = end == 0 ? barrier.line.from : barrier.line.to;
      if (barrier.free_ends[end])
        discs_.push_back({{post, nav::locate_from(*mesh_, request_.from.triangle, post)}, disc_margin});
    }
  }
  start_search(crowd);
  return true;
}

void Planner::finish(Crowd& crowd, bool found) {
  if (found) {
    search_.trace_back(turns_);
    band_.tighten(*mesh_, turns_, wall_radius(crowd.bodies[current_]), crowd.fitter.flood(), bends_);
  }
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
  if (!found) {
    crowd.routes[slot].end = body.position;
    give_up(crowd, slot);
    return;
  }
  if (crowd.trips[slot].round_bodies) crowd.manners[slot].walled_in = false;
  const double radius = wall_radius(body);
  if (body.drive == Drive::Stand) {
    crowd.bodies[slot].look = tangent_between(bends_[0], bends_[1]).direction;
    wake(crowd, slot);
    return;
  }
  const std::optional<Stretch> stretch = stretch_of(crowd, slot);
  adopt_route(crowd, slot, bends_, reaches_goal_);
  if (crowd.collides(slot)) {
    gate_finder_.find(*mesh_, request_.from.triangle, bends_, radius, crowd.grid.largest_radius(), crowd.fitter.flood(),
                      crowd.routes[slot].gates);
    if (stretch) keep_stretch(*stretch, crowd.routes[slot].gates);
  }
}

void Planner::run(Crowd& crowd) {
  if (std::exchange(was_restored_, false) && current_ != none) catch_up(crowd);
  const std::uint64_t end = work(crowd) + base_budget + budget_per_body * crowd.bodies.size();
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
  if (2 * head_ >= queue_.size()) {
    queue_.erase(queue_.begin(), queue_.begin() + static_cast<std::ptrdiff_t>(std::exchange(head_, 0)));
  }
}

}  // namespace npc::crowd
