#include "crowd/planning/planner.hpp"

#include "base/vectors.hpp"
#include "crowd/planning/route.hpp"
#include "crowd/unguarded.hpp"

namespace npc::crowd {
namespace {

// Metres within which a goal is near.
constexpr double near_goal_metres = 40;
// The most work on one request in the first two queues.
constexpr std::array<std::uint64_t, 2> most_quick_work{5'000, 30'000};
// While this many wait, searches use an inflated heuristic: a good route now beats the best one later.
constexpr std::size_t long_queue = 256;
// Each of the later queues is sure of one part in this many of the budget. Checks, head starts and shortcuts get at
// most as much as they say.
constexpr std::uint64_t sure_parts = 8;
constexpr std::uint64_t check_parts = 3;
constexpr std::uint64_t head_start_parts = 2;
constexpr std::uint64_t shortcut_parts = 4;
// The first so many in the queue for far goals will soon have routes, and get no head start.
constexpr std::size_t soon_served = 128;
// The work of the search for a head start, at most, and of what comes with it.
constexpr std::uint64_t head_start_search_work = 60;
constexpr std::uint64_t head_start_work = 30;
// Of checking a route, for each of its legs.
constexpr std::uint64_t check_work_per_leg = 20;
// A body that has a route looks for a shortcut at most this often, in seconds. That bounds what an obstacle costs that
// moves in every frame.
constexpr double shortcut_interval = 1;

std::uint8_t bit_of(std::size_t tier) { return static_cast<std::uint8_t>(1U << tier); }

/// Visits the slots of a set for as long as `visit` returns true. Each step starts at another word, so that none is
/// always last.
template <class Visit>
void visit_in_turn(const Crowd& crowd, const base::Bits& set, Visit visit) {
  for (std::uint32_t i = 0; i < set.words(); ++i) {
    const auto word = static_cast<std::uint32_t>((crowd.now + i) % set.words());
    for (const Slot slot : SetBits(set.word(word), word * base::Bits::per_word)) {
      if (!visit(slot)) return;
    }
  }
}

bool walks_route(const Crowd& crowd, Slot slot) {
  const Drive drive = slot < crowd.bodies.size() ? crowd.bodies[slot].drive : Drive::Stand;
  return (drive == Drive::Route || drive == Drive::Return) && crowd.routes[slot].ready;
}

}  // namespace

std::size_t Planner::waiting() const { return queue(Near).size() + queue(Far).size() + queue(Long).size(); }

std::uint64_t Planner::work(const Crowd& crowd) const {
  return quick_.work(crowd) + long_.work(crowd) - crowd.mesh_query.work() + sketch_.work() + overhead_;
}

void Planner::enqueue(Crowd& crowd, Slot slot, Tier tier) {
  std::uint8_t& queued = unguarded(crowd.trips)[slot].queued;
  if ((queued & bit_of(tier)) != 0) return;
  queued |= bit_of(tier);
  base::Vector<Slot>& slots = queues_[tier].slots;
  if (tier != Long) base::reserve(std::max(slots.size() + 1, crowd.bodies.size()), slots);
  slots.push_back(slot);
}

void Planner::request(Crowd& crowd, Slot slot) {
  Trip& trip = unguarded(crowd.trips)[slot];
  if (long_.slot() == slot) long_.drop();
  if (crowd.mesh == nullptr && !trip.avoid_blockers && crowd.barriers.empty() && crowd.links.empty() &&
      crowd.teleports.empty() && crowd.bodies[slot].movement == Movement::Free)
    return adopt_straight_line(crowd, slot);
  const bool was_waiting = std::exchange(trip.wants_plan, true);
  if (length_squared(location_to_reach(crowd, slot).ground - crowd.bodies[slot].position) <
      base::squared(near_goal_metres)) {
    enqueue(crowd, slot, Near);
  } else if (!was_waiting || (trip.queued & bit_of(Long)) == 0) {
    enqueue(crowd, slot, Far);
  }
}

void Planner::cancel(Crowd& crowd, Slot slot) {
  unguarded(crowd.trips)[slot].wants_plan = false;
  if (long_.slot() == slot) long_.drop();
}

void Planner::restart_search(Crowd& crowd) {
  long_ways.note_changed_ground(crowd);
  const Slot slot = long_.slot();
  if (slot == none) return;
  long_.drop();
  // It gets twice as far each time, so an obstacle that moves in every frame cannot starve it.
  advance_ = 2 * long_work_;
  Queue& waiting = queues_[Long];
  const auto first = waiting.slots.begin() + static_cast<std::ptrdiff_t>(waiting.head);
  waiting.slots.erase(std::remove(first, waiting.slots.end(), slot), waiting.slots.end());
  waiting.slots.insert(waiting.slots.begin() + static_cast<std::ptrdiff_t>(waiting.head), slot);
  unguarded(crowd.trips)[slot].queued |= bit_of(Long);
}

/// Takes the next that still wants a plan off a queue.
Slot Planner::next_in(Crowd& crowd, Tier tier) {
  for (Queue& waiting = queues_[tier]; waiting.head < waiting.slots.size();) {
    const Slot slot = waiting.slots[waiting.head++];
    Trip& trip = unguarded(crowd.trips)[slot];
    trip.queued &= static_cast<std::uint8_t>(~bit_of(tier));
    if (trip.wants_plan && slot != long_.slot()) return slot;
  }
  return none;
}

void Planner::try_quickly(Crowd& crowd, Slot slot, Tier tier) {
  quick_.begin(crowd, slot, waiting() >= long_queue);
  quick_.run(crowd, most_quick_work[tier]);
  if (quick_.slot() == none) return;
  quick_.drop();
  enqueue(crowd, slot, tier == Near ? Far : Long);
}

void Planner::serve(Crowd& crowd, Tier tier, std::uint64_t until) {
  while (work(crowd) < until) {
    if (tier == Far && guides.are_owed_work()) {
      overhead_ += guides.build(crowd, until - work(crowd));
      continue;
    }
    const Slot slot = next_in(crowd, tier);
    if (slot == none) return;
    try_quickly(crowd, slot, tier);
  }
}

void Planner::serve_long(Crowd& crowd, std::uint64_t until) {
  while (work(crowd) < until) {
    const std::uint64_t before = work(crowd);
    if (long_.slot() == none) {
      const Slot slot = next_in(crowd, Long);
      if (slot == none) return;
      long_work_ = 0;
      long_.begin(crowd, slot, waiting() >= long_queue);
    }
    long_.run(crowd, until - before + std::exchange(advance_, 0));
    long_work_ += work(crowd) - before;
  }
}

void Planner::serve_long_ways(Crowd& crowd, std::uint64_t until) {
  if (!long_ways.empty() && work(crowd) < until) overhead_ += long_ways.run(crowd, until - work(crowd));
}

void Planner::check_doubted_routes(Crowd& crowd, std::uint64_t until) {
  visit_in_turn(crowd, crowd.doubted, [&](Slot slot) {
    crowd.doubted.set(slot, false);
    if (!walks_route(crowd, slot) || crowd.trips[slot].wants_plan) return true;
    overhead_ += check_work_per_leg * (crowd.routes[slot].bends.size() + 1);
    // A door beyond a link is not on the route yet, and the link may lead only one way.
    if (crowd.routes[slot].to_link || is_route_barred(crowd, slot)) request(crowd, slot);
    return work(crowd) < until;
  });
}

/// Those who will wait long for a route set off for the corner at which a search of the bare map would start.
void Planner::give_head_starts(Crowd& crowd, std::uint64_t until) {
  const auto give = [&](Slot slot) {
    const Body& body = crowd.bodies[slot];
    if (crowd.routes[slot].ready || crowd.routes[slot].has_head_start || !crowd.trips[slot].wants_plan ||
        body.drive != Drive::Route || body.in_traversal || body.movement != Movement::Free || work(crowd) >= until)
      return;
    overhead_ += head_start_work;
    const nav::Mesh& map = crowd.mesh->original();
    const Location& goal = crowd.trips[slot].target.goal;
    const double radius = wall_radius(crowd, body);
    const nav::SearchRequest request{
        .from = {body.position, nav::locate(map, location_of(body), height_class_of(crowd, body))},
        .to = {goal.ground, nav::locate(map, goal, height_class_of(crowd, body))},
        .width = nav::width_for(radius),
        .is_weighted = true};
    // With no idea of the way, it stays where it is.
    head_start_.assign(2, {body.position, 0});
    if (map.is_floor(request.from.triangle) && map.is_floor(request.to.triangle) &&
        island_of(map, request.from.triangle, request.width) == island_of(map, request.to.triangle, request.width)) {
      sketch_.start(map, request);
      const nav::SearchStatus status = sketch_.run(head_start_search_work);
      if (status == nav::SearchStatus::Found ||
          (status == nav::SearchStatus::Running && sketch_.settle_for_best_start())) {
        sketch_.trace_back(sketched_);
        head_start_.clear();
        for (const nav::Turn& turn : sketched_) head_start_.push_back({turn.place.position, turn.side * radius});
      }
    }
    Route& route = change_course(crowd, slot).route;
    set_route(route, head_start_);
    route.gates = {};
    route.ready = false;
    route.has_head_start = true;
  };
  if (crowd.mesh == nullptr) return;
  if (long_.slot() != none) give(long_.slot());
  for (const Slot slot : queue(Long)) give(slot);
  const std::span<const Slot> far = queue(Far);
  for (std::size_t place = far.size(); place > (guides.are_owed_work() ? 0 : soon_served); --place)
    give(far[place - 1]);
}

/// Plans again for bodies that may have a shortcut.
void Planner::serve_shortcuts(Crowd& crowd, std::uint64_t until) {
  const Step interval = crowd.steps_in(shortcut_interval);
  visit_in_turn(crowd, crowd.shortcuts.may_gain, [&](Slot slot) {
    if (work(crowd) >= until) return false;
    if (!walks_route(crowd, slot) || crowd.trips[slot].wants_plan) {
      crowd.shortcuts.may_gain.set(slot, false);
    } else if (static_cast<std::uint32_t>(crowd.now) - crowd.trips[slot].planned_at >= interval) {
      unguarded(crowd.trips)[slot].wants_plan = true;
      try_quickly(crowd, slot, Far);
    }
    return true;
  });
}

std::uint64_t Planner::run(Crowd& crowd) {
  long_.catch_up(crowd);
  long_ways.catch_up(crowd);
  if (crowd.now % crowd.scan_period == 0) review_blockers(crowd);
  const std::uint64_t budget = open_budget(crowd);
  if (!long_ways.empty()) long_ways.forget_unasked(crowd);
  const std::uint64_t began = work(crowd);
  const std::uint64_t end = began + budget;
  const auto part = [&](std::uint64_t parts) { return std::min(end, work(crowd) + budget / parts); };

  check_doubted_routes(crowd, part(check_parts));
  const std::uint64_t kept_back = waiting() > queue(Near).size() || long_.slot() != none ? 2 * budget / sure_parts : 0;
  serve(crowd, Near, end - kept_back);
  const bool is_solvent = crowd.budget.debt == 0;
  if (is_solvent) serve_long(crowd, work(crowd) + budget / sure_parts);
  if (is_solvent) serve_long_ways(crowd, work(crowd) + budget / sure_parts);
  // There is no point in head starts for those whom this step will serve.
  if (queue(Far).size() > soon_served) give_head_starts(crowd, part(head_start_parts));
  if (is_solvent) serve(crowd, Far, std::max(end, work(crowd) + 1));
  serve(crowd, Near, end);
  if (is_solvent) serve_long(crowd, end);
  if (is_solvent) serve_long_ways(crowd, end);
  if (queue(Far).size() <= soon_served) give_head_starts(crowd, work(crowd) + budget / sure_parts);
  if (is_solvent) serve_shortcuts(crowd, part(shortcut_parts));
  const std::uint64_t spent = work(crowd) - began;
  close_budget(crowd, budget, spent);

  quick_.end_step(crowd);
  long_.end_step(crowd);
  for (Queue& waiting : queues_) {
    if (2 * waiting.head < waiting.slots.size()) continue;
    waiting.slots.erase(waiting.slots.begin(),
                        waiting.slots.begin() + static_cast<std::ptrdiff_t>(std::exchange(waiting.head, 0)));
  }
  return spent;
}

}  // namespace npc::crowd
