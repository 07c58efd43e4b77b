#include "crowd/avoidance/right_of_way.hpp"

#include <bit>

namespace npc::crowd {
namespace {

// A rank, from its highest bits down: right of way, priority, has no leader, seniority, and inheritances left.
constexpr unsigned inheritance_bits = 6;
constexpr unsigned seniority_bits = 45;
constexpr unsigned priority_bits = 8;
static_assert(inheritance_mask == (1U << inheritance_bits) - 1);
static_assert(right_of_way_shift == inheritance_bits + seniority_bits + 1 + priority_bits);

// Lost seconds that raise a body's priority by one. Each doubling raises it by one more: with even steps, a long jam
// would split into many ranks that all push past each other.
constexpr float overdue_seconds = 150;

// Metres from a gate, and from a goal, within which those bound for it form a queue.
constexpr float gate_queue_length = 50;
constexpr float goal_queue_length = 20;

RightOfWay own_right_of_way(const Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if (body.drive == Drive::Steer || (body.moved_by_host && body.drive == Drive::Stand)) return RightOfWay::Player;
  if (avoidance.yielding->cornered > 0 || avoidance.yielding->knot_role == KnotRole::Member ||
      (body.is_on_grid() && !crowd.tiles.walkers[slot].escape.empty()))
    return RightOfWay::Cornered;
  if (body.drive == Drive::Stand || body.pace == 0 || is_stuck_in_knot(avoidance)) return RightOfWay::Idle;
  if (body.drive != Drive::Route) return RightOfWay::Returning;
  return avoidance.walled_in ? RightOfWay::Returning : avoidance.passage_turn;
}

/// A queue that many join is unfair to those at its far end, so one who has lost much time goes before the rest.
std::int8_t aged_priority(const BodyParams& params, float lost_seconds) {
  constexpr float most_doublings = 255;
  const auto times_overdue = static_cast<unsigned>(std::min(lost_seconds / overdue_seconds, most_doublings));
  return static_cast<std::int8_t>(params.priority + static_cast<int>(std::bit_width(times_overdue)));
}

/// Such a body has to let out whoever is in there, however late it is itself.
bool is_entering_dead_end(const Crowd& crowd, Slot slot) {
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  if (avoidance.lost_seconds < overdue_seconds || avoidance.passage_turn != RightOfWay::Inside) return false;
  const std::span<const Gate> passage = next_passage(crowd, slot);
  return !passage.empty() && passage.back().role == Gate::Role::DeadEnd;
}

/// Priority only orders those with the same right of way, so alone it would not get a body across a stream that is
/// leaving a passage. One that waits is raised just enough not to be swept along.
RightOfWay raised(RightOfWay right_of_way) {
  if (right_of_way < RightOfWay::Waiting) return right_of_way;
  return right_of_way == RightOfWay::Waiting ? RightOfWay::Entering : std::max(right_of_way, RightOfWay::Inside);
}

Rank own_rank(const Crowd& crowd, Slot slot, RightOfWay right_of_way) {
  const Trip& trip = crowd.trips[slot];
  constexpr Rank promoted = Rank{1} << (seniority_bits - 1);
  const std::uint64_t promotion = crowd.avoidance_states[slot].yielding->promotion;
  // Inside a passage, ranks must follow the order of the tickets, or giving way would undo the turns.
  const std::uint64_t since =
      right_of_way == RightOfWay::Inside ? crowd.avoidance_states[slot].yielding->ticket : trip.serial;
  const Rank seniority = promotion != 0 ? promoted | (promotion & (promoted - 1)) : ~since & (promoted - 1);
  auto rank = static_cast<Rank>(is_starving(crowd, slot) ? raised(right_of_way) : right_of_way);
  rank = rank << priority_bits | static_cast<Rank>(crowd.views[slot].priority + 128);
  rank = rank << 1U | (trip.target.leader == none ? 1U : 0U);
  return (rank << seniority_bits | seniority) << inheritance_bits | inheritance_mask;
}

std::uint64_t hash_of(Vec point) {
  // Adding zero turns -0 into 0, which is the same place but not the same bits.
  point += Vec{};
  return base::scrambled(std::bit_cast<std::uint64_t>(point.x)) ^ std::bit_cast<std::uint64_t>(point.y);
}

void join_queue(const Crowd& crowd, Slot slot, NeighbourView& view) {
  const Trip& trip = crowd.trips[slot];
  const std::span<const Gate> passage = next_passage(crowd, slot);
  const auto gate = std::find_if(passage.begin(), passage.end(), [&](const Gate& ahead) {
    return ahead.beyond < trip.remaining && ahead.role == Gate::Role::Bottleneck;
  });
  std::uint64_t name = 0;
  if (gate != passage.end()) {
    const nav::Bottleneck& bottleneck = crowd.mesh->bottlenecks[gate->bottleneck];
    name = base::scrambled(hash_of(bottleneck.from)) + 2 * hash_of(bottleneck.to) + (gate->reversed ? 1 : 0);
    view.queue_distance = trip.remaining - gate->beyond;
  } else {
    const auto approach = crowd.routes[slot].to_link ? crowd.links.approaches.find(slot) : crowd.links.approaches.end();
    if (approach != crowd.links.approaches.end()) {
      name = approach->second.way + 1;
    } else {
      name = trip.target.leader != none ? ~std::uint64_t{trip.target.leader} : hash_of(trip.target.goal.ground);
    }
    view.queue_distance = trip.remaining;
  }
  if (view.queue_distance < (gate != passage.end() ? gate_queue_length : goal_queue_length))
    view.queue = static_cast<std::uint32_t>(base::scrambled(name + 1)) | 1U;
}

}  // namespace

void publish_right_of_way(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const BodyParams& params = crowd.params[slot];
  const Trip& trip = crowd.trips[slot];
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  NeighbourView& view = crowd.views[slot];

  view.right_of_way = own_right_of_way(crowd, slot);
  const bool ages = body.drive == Drive::Route && !is_entering_dead_end(crowd, slot);
  view.priority = aged_priority(params, ages ? avoidance.lost_seconds : 0);
  view.leader = trip.target.leader;
  const Rank rank = own_rank(crowd, slot, view.right_of_way);
  view.rank = std::max(rank, avoidance.inherited_rank);
  const bool stands = view.right_of_way == RightOfWay::Idle;
  view.unyielding = view.right_of_way == RightOfWay::Player || params.is_immovable() ||
                    (stands && params.walk_speed == 0) || body.is_on_grid();
  const bool settled =
      body.drive == Drive::Stand && (trip.state == WalkState::Arrived || trip.state == WalkState::NoWay);
  const WalkState unsettled = avoidance.walled_in ? WalkState::Blocked : WalkState::Stopped;
  view.outcome = settled ? trip.state : unsettled;
  // One that waits at the rim of a pack holds its place like the rest.
  if (body.drive == Drive::Stand && trip.state == WalkState::Blocked && view.leader != none)
    view.outcome = WalkState::Arrived;
  view.queue = 0;
  const bool on_route = (body.drive == Drive::Route || body.drive == Drive::Return) && crowd.routes[slot].ready;
  if (on_route) join_queue(crowd, slot, view);
}

}  // namespace npc::crowd
