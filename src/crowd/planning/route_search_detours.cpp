// The route search's further searches, for when a body, a door or a teleport is in the way of the plain path.
#include "base/vectors.hpp"
#include "crowd/locomotion/ground.hpp"
#include "crowd/planning/progress.hpp"
#include "crowd/planning/route_search.hpp"
#include "crowd/unguarded.hpp"

namespace npc::crowd {
namespace {

// Looking at this many bodies costs about as much as crossing a triangle.
constexpr std::size_t bodies_per_work = 4;
// A detour goes round this many bodies at most, the nearest, which bounds the cost of preparing its search.
constexpr std::size_t most_discs = 64;
// Metres of extra room round a body that a detour passes, so that the route does not graze it.
constexpr double disc_margin = 0.02;
// Metres. A teleport is taken on purpose only if it saves more than this, which rounding never does.
constexpr double least_teleport_gain = 1;
// Metres from a teleport that is in the way within which the others are gone round too.
constexpr double teleport_neighbourhood = 3;

/// Whether another door that bars the body goes straight on from this end of one, as the other leaf of a gate does.
bool is_continued(const Crowd& crowd, const Body& body, Slot slot, const Barrier& barrier, Vec post) {
  constexpr double in_line = 0.9999;
  const Vec onward = unit_or(post * 2 - barrier.line.from - barrier.line.to, {});
  return std::ranges::any_of(crowd.barriers.near(box_round(post, nav::lattice_step)), [&](std::uint32_t index) {
    const Barrier& other = crowd.barriers[index];
    return other.height == barrier.height && distance_squared(other.line, post) < base::squared(nav::lattice_step) &&
           dot(onward, unit_or(other.line.from + other.line.to - post * 2, {})) > in_line &&
           crowd.barriers.bars(body, slot, index);
  });
}

}  // namespace

void RouteSearch::list_blockers(const Crowd& crowd, Slot slot) {
  const Vec position = crowd.bodies[slot].position;
  blocking_bodies_.clear();
  for (Slot other = 0; other < crowd.bodies.size(); ++other) {
    if (is_blocker(crowd, slot, other))
      blocking_bodies_.emplace_back(length_squared(crowd.bodies[other].position - position), other);
  }
  overhead_ += crowd.bodies.size() / bodies_per_work;
  std::sort(blocking_bodies_.begin(), blocking_bodies_.end());
  blocking_bodies_.resize(std::min(blocking_bodies_.size(), most_discs));
}

void RouteSearch::gather_blockers(const Crowd& crowd, Slot slot) {
  list_blockers(crowd, slot);
  for (const auto& entry : blocking_bodies_) {
    const Body& body = crowd.bodies[entry.second];
    const nav::TriangleId triangle = nav::locate(*mesh_, location_of(body), height_class_of(crowd, crowd.bodies[slot]));
    if (mesh_->is_floor(triangle))
      discs_.push_back({{body.position, triangle}, body.radius + crowd.shrunk_by + disc_margin});
  }
}

/// Leaves only the bodies to be gone round.
void RouteSearch::clear_detour() {
  stage_ = Stage::Plain;
  before_barrier_ = {};
  barred_.clear();
  minds_lines_ = false;
  shunned_.clear();
  teleport_ahead_ = none;
  discs_.resize(body_discs_);
}

/// In metres of walking.
double RouteSearch::longest_detour(const Crowd& crowd) const {
  const bool is_limited = crowd.bodies[slot_].drive == Drive::Route && crowd.trips[slot_].options.short_detours_only;
  return is_limited ? short_way_ratio * distance(request_.from.position, request_.to.position) : infinity;
}

/// For a path that has been found: false if it is too long a detour. A trip whose plain way is as long loses its limit.
bool RouteSearch::accept_length(Crowd& crowd) {
  const double longest = longest_detour(crowd);
  if (longest == infinity) return true;
  double metres = 0;
  for (const nav::Leg& leg : path_search_.legs()) metres += length_of(leg.bends);
  if (metres <= longest) return true;
  if (is_detour()) return false;
  unguarded(crowd.trips)[slot_].options.short_detours_only = false;
  return true;
}

void add_post(const nav::Mesh& mesh, const Location& post, nav::HeightClass height_class,
              base::Vector<nav::Disc>& posts) {
  const nav::TriangleId triangle = nav::locate(mesh, post, height_class);
  if (mesh.is_floor(triangle)) posts.push_back({{post.ground, triangle}, mesh.layout->shrunk_by + disc_margin});
}

std::uint64_t list_barred(const Crowd& crowd, const Body& body, Slot slot, base::Vector<nav::ClosedLine>& lines,
                          base::Vector<nav::Disc>& posts) {
  const nav::Mesh& mesh = mesh_to_search(crowd);
  std::uint64_t work = crowd.barriers.count();
  for (std::uint32_t index = 0; index < crowd.barriers.all().size(); ++index) {
    if (!crowd.barriers.bars(body, slot, index)) continue;
    const Barrier& barrier = crowd.barriers[index];
    lines.push_back({barrier.line, barrier.height.value_or(0)});
    for (std::size_t end = 0; end < 2; ++end) {
      const Vec post = end == 0 ? barrier.line.from : barrier.line.to;
      if (!barrier.free_ends[end]) continue;
      ++work;
      if (!is_continued(crowd, body, slot, barrier, post))
        add_post(mesh, {post, barrier.height}, height_class_of(crowd, body), posts);
    }
  }
  return work;
}

/// For a path that has been found: searches again if a door bars it. Returns whether it does.
bool RouteSearch::try_round_barriers(Crowd& crowd) {
  const Body& body = crowd.bodies[slot_];
  const bool is_first_path = !minds_lines_ && shunned_.empty();
  if (minds_lines_ || (stage_ == Stage::UpToBarrier && is_first_path)) return false;
  for (const nav::Leg& leg : path_search_.legs()) {
    const std::optional<nav::Place> stop = crowd.barriers.first_stop(mesh_, body, slot_, leg.from.triangle, leg.bends);
    if (!stop) continue;
    if (stage_ == Stage::Plain) stage_ = Stage::RoundBarriers;
    if (is_first_path) before_barrier_ = *stop;
    if (body.drive == Drive::Route) unguarded(crowd.trips)[slot_].stopped_by_barrier = true;
    minds_lines_ = true;
    overhead_ += list_barred(crowd, body, slot_, barred_, discs_);
    start_search(crowd);
    return true;
  }
  return false;
}

bool RouteSearch::is_door_before(const Crowd& crowd, const TeleportMeeting& meeting) {
  const nav::Leg& leg = path_search_.legs().front();
  base::Vector<nav::Bend>& way = way_to_teleport_;
  way.assign(1, {leg.from.position, 0});
  double left = meeting.walked;
  nav::for_each_path_point(leg.bends, [&](Vec to) {
    const Vec from = way.back().centre;
    if (left > 0) way.push_back({from + no_longer_than(to - from, left), 0});
    left -= distance(from, to);
  });
  return crowd.barriers.first_stop(mesh_, crowd.bodies[slot_], slot_, leg.from.triangle, way).has_value();
}

/// Whether the goal can be walked to from a teleport's exit, for less than `most_cost`. This keeps bodies from
/// going round in circles: with a finite cost the exit is nearer to the goal than the entrance, and with an infinite
/// one the way on must meet no teleport. Gives nothing if it has started a search to find out.
std::optional<bool> RouteSearch::leads_on(Crowd& crowd, std::uint32_t teleport, double most_cost) {
  const bool must_gain = most_cost != infinity;
  for (const ExitTrial& trial : exit_trials_) {
    if (trial.teleport == teleport && trial.must_gain == must_gain) return trial.leads_on;
  }
  const MoveTarget& target = crowd.trips[slot_].target;
  const std::optional<nav::Place> exit =
      crowd.mesh_query.start(*mesh_, crowd.teleports[teleport].exit, size_of(crowd, crowd.bodies[slot_]));
  const nav::Place from = exit.value_or(request_.from);
  list_islands(*mesh_, from, radius_, connections_.get(), exit_islands_);
  const Location goal = reaches_goal_ ? Location{request_.to.position, height_at(*mesh_, request_.to)} : target.goal;
  const nav::Destination end =
      crowd.mesh_query.destination(*mesh_, from, goal, radius_, target.stop_within, exit_islands_);
  // With the goal out of reach from here as well, it is enough to get nearer. Another teleport may lead on from there.
  if (!end.is_goal)
    return !reaches_goal_ && distance(end.place.position, goal.ground) + least_teleport_gain <
                                 distance(request_.to.position, goal.ground);
  exit_trials_.push_back({teleport, must_gain, exit.has_value(), false});
  is_trying_exit_ = true;
  exit_request_ = {from, end.place, request_.width};
  most_from_exit_ = must_gain ? std::optional(most_cost) : std::nullopt;
  start_exit_search(crowd);
  return std::nullopt;
}

void RouteSearch::start_exit_search(Crowd& crowd) {
  exit_request_.longest = most_from_exit_.value_or(infinity);
  exit_search_.start({mesh_, &crowd.mesh_query, exit_request_, radius_, filter(crowd)});
  searched_from_exit_ = 0;
}

bool RouteSearch::is_way_from_exit_clear(Crowd& crowd) {
  const ExitTrial& trial = exit_trials_.back();
  if (exit_search_.ends_short() || exit_search_.cost() >= exit_request_.longest) return false;
  exit_meetings_.clear();
  for (const nav::Leg& leg : exit_search_.legs()) {
    if (crowd.barriers.first_stop(mesh_, crowd.bodies[slot_], slot_, leg.from.triangle, leg.bends)) return false;
    if (!trial.must_gain) list_meetings(crowd, slot_, leg.from.triangle, leg.bends, exit_meetings_);
  }
  return std::ranges::all_of(exit_meetings_, [&](const TeleportMeeting& meeting) {
    return !trial.has_room && meeting.index == trial.teleport;
  });
}

void RouteSearch::run_exit_search(Crowd& crowd, std::uint64_t allowance) {
  const std::uint64_t before = exit_search_.work();
  const nav::SearchStatus status = exit_search_.run(allowance);
  searched_from_exit_ += exit_search_.work() - before;
  if (status == nav::SearchStatus::Running) return;
  exit_trials_.back().leads_on = status == nav::SearchStatus::Found && is_way_from_exit_clear(crowd);
  is_trying_exit_ = false;
  finish(crowd, has_path_);
}

/// For a path that has been found: searches again if it meets a teleport or a door that the body has to go round.
/// Returns whether it does.
bool RouteSearch::try_detour(Crowd& crowd) {
  if (stage_ == Stage::ThroughTeleport) return false;
  const bool is_on_trip = crowd.bodies[slot_].drive == Drive::Route;
  meetings_.clear();
  for (const nav::Leg& leg : path_search_.legs()) {
    list_meetings(crowd, slot_, leg.from.triangle, leg.bends, meetings_);
    const bool may_take_one = is_on_trip && &leg == path_search_.legs().data() && shunned_.empty() &&
                              stage_ != Stage::UpToBarrier && !meetings_.empty() && meetings_.front().goes_in;
    if (!may_take_one || is_door_before(crowd, meetings_.front())) continue;
    if (!minds_lines_) teleport_ahead_ = meetings_.front().index;
    const bool gets_there = reaches_goal_ && !path_search_.ends_short();
    const std::optional<bool> is_of_use =
        leads_on(crowd, meetings_.front().index,
                 gets_there ? path_search_.cost() - meetings_.front().walked - least_teleport_gain : infinity);
    if (!is_of_use) return true;
    if (*is_of_use) {
      stage_ = Stage::ThroughTeleport;
      teleport_ahead_ = meetings_.front().index;
      return false;
    }
  }
  if (try_round_barriers(crowd)) return true;

  std::erase_if(meetings_, [this](const TeleportMeeting& met) { return base::sorted_has(shunned_, met.index); });
  if (meetings_.empty()) return false;
  if (stage_ == Stage::Plain) stage_ = Stage::RoundBarriers;
  if (!minds_lines_ && shunned_.empty()) before_barrier_ = meetings_.front().stop;
  if (is_on_trip) unguarded(crowd.trips)[slot_].stopped_by_barrier = true;
  const Location here = location_of(crowd.bodies[slot_]);
  for (const TeleportMeeting& meeting : meetings_) {
    // A wide teleport is often a row of small ones. Finding them one by one would take a search each.
    const base::Box nearby = grown(crowd.teleports[meeting.index].area().bounds(), teleport_neighbourhood);
    for (const std::uint32_t index : crowd.teleports.near(nearby)) {
      if (shuns(crowd, slot_, index, here)) base::sorted_insert(shunned_, index);
    }
    base::sorted_insert(shunned_, meeting.index);
  }
  start_search(crowd);
  return true;
}

/// With no way round a teleport, the way through it may still lead to the goal.
bool RouteSearch::try_through_teleport(Crowd& crowd) {
  if (stage_ != Stage::RoundBarriers || teleport_ahead_ == none || body_discs_ > 0 || longest_detour(crowd) != infinity)
    return false;
  if (const std::optional<bool> is_of_use = leads_on(crowd, teleport_ahead_, infinity); is_of_use != true)
    return !is_of_use.has_value();
  const std::uint32_t teleport = teleport_ahead_;
  clear_detour();
  stage_ = Stage::ThroughTeleport;
  teleport_ahead_ = teleport;
  start_search(crowd);
  return true;
}

bool RouteSearch::try_up_to_barrier(Crowd& crowd) {
  const bool was_detour = minds_lines_ || !shunned_.empty();
  if (stage_ == Stage::Plain || !was_detour || before_barrier_.triangle == none || body_discs_ > 0 ||
      crowd.trips[slot_].options.all_or_nothing || crowd.bodies[slot_].drive != Drive::Route)
    return false;
  const nav::Place stop{before_barrier_.position,
                        nav::locate_from(*mesh_, before_barrier_.triangle, before_barrier_.position)};
  // The way up to one may meet another. Each stop must be a new one, so that this ends.
  if (!mesh_->is_floor(stop.triangle) || stop.position == request_.to.position) return false;
  clear_detour();
  stage_ = Stage::UpToBarrier;
  reaches_goal_ = false;
  request_.to = stop;
  start_search(crowd);
  return true;
}

}  // namespace npc::crowd
