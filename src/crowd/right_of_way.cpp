#include "crowd/right_of_way.hpp"

#include <bit>

namespace npc::crowd {
namespace {

// A rank, from its highest bits down: standing, priority, leads no one, seniority, and how often it can still be lent.
constexpr unsigned lending_bits = 6;
constexpr unsigned seniority_bits = 45;
constexpr unsigned priority_bits = 8;
static_assert(lending_mask == (1U << lending_bits) - 1);
static_assert(standing_shift == lending_bits + seniority_bits + 1 + priority_bits);

// Metres from a gate or a goal within which those bound for it form a queue.
constexpr float queue_length = 20;

Standing own_standing(const Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const Manners& manners = crowd.manners[slot];
  if (body.drive == Drive::Steer || (body.moved_by_host && body.drive == Drive::Stand)) return Standing::Player;
  if (manners.dealings->cornered > 0 || manners.dealings->breaking_out > 0) return Standing::Cornered;
  if (body.drive == Drive::Stand || body.pace == 0) return Standing::Idle;
  if (body.drive != Drive::Route) return Standing::Returning;
  return manners.walled_in ? Standing::Returning : manners.turn;
}

Rank own_rank(const Crowd& crowd, Slot slot, Standing standing) {
  const Trip& trip = crowd.trips[slot];
  constexpr Rank promoted = Rank{1} << (seniority_bits - 1);
  const std::uint64_t promotion = crowd.manners[slot].dealings->promotion;
  // Inside a passage, ranks must agree with the order in which turns are dealt, or each would undo the other's work.
  const std::uint64_t since = standing == Standing::Inside ? crowd.manners[slot].dealings->ticket : trip.serial;
  const Rank seniority = promotion != 0 ? promoted | (promotion & (promoted - 1)) : ~since & (promoted - 1);
  auto rank = static_cast<Rank>(standing);
  rank = rank << priority_bits | static_cast<Rank>(crowd.traits[slot].priority + 128);
  rank = rank << 1U | (trip.errand.leader == none ? 1U : 0U);
  return (rank << seniority_bits | seniority) << lending_bits | lending_mask;
}

std::uint64_t name_of(Vec point) {
  // Adding zero turns -0 into 0, which is the same place but not the same bits.
  point += Vec{};
  return base::scrambled(std::bit_cast<std::uint64_t>(point.x)) ^ std::bit_cast<std::uint64_t>(point.y);
}

void join_queue(const Crowd& crowd, Slot slot, Signal& signal) {
  const Trip& trip = crowd.trips[slot];
  const std::span<const Gate> passage = next_passage(crowd, slot);
  const auto gate = std::find_if(passage.begin(), passage.end(), [&](const Gate& ahead) {
    return ahead.beyond < trip.remaining && ahead.role == Gate::Role::Neck;
  });
  std::uint64_t name = 0;
  if (gate != passage.end()) {
    const nav::Neck& neck = crowd.mesh->necks[gate->neck];
    name = base::scrambled(name_of(neck.from)) + 2 * name_of(neck.to) + (gate->reversed ? 1 : 0);
    signal.queue_distance = trip.remaining - gate->beyond;
  } else {
    const auto approach = crowd.routes[slot].to_link ? crowd.links.approaches.find(slot) : crowd.links.approaches.end();
    if (approach != crowd.links.approaches.end()) {
      name = approach->second.way + 1;
    } else {
      name = trip.errand.leader != none ? ~std::uint64_t{trip.errand.leader} : name_of(trip.errand.goal.ground);
    }
    signal.queue_distance = trip.remaining;
  }
  if (signal.queue_distance < queue_length) signal.queue = static_cast<std::uint32_t>(base::scrambled(name + 1)) | 1U;
}

}  // namespace

Rank lent(Rank rank) { return (rank & lending_mask) == 0 ? 0 : rank - 1; }

Standing standing_of(Rank rank) { return static_cast<Standing>(rank >> standing_shift); }

void publish_standing(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const Traits& traits = crowd.traits[slot];
  const Trip& trip = crowd.trips[slot];
  const Manners& manners = crowd.manners[slot];
  Signal& signal = crowd.signals[slot];

  signal.standing = own_standing(crowd, slot);
  signal.priority = traits.priority;
  signal.leader = trip.errand.leader;
  const Rank rank = own_rank(crowd, slot, signal.standing);
  signal.rank = std::max(rank, manners.lent_rank);
  const bool stands = signal.standing == Standing::Idle;
  signal.firm = signal.standing == Standing::Player || traits.immovable || (stands && traits.walk_speed == 0);
  const bool settled =
      body.drive == Drive::Stand && (trip.state == WalkState::Arrived || trip.state == WalkState::NoWay);
  const WalkState unsettled = manners.walled_in ? WalkState::Blocked : WalkState::Stopped;
  signal.outcome = settled ? trip.state : unsettled;
  signal.queue = 0;
  const bool on_route = (body.drive == Drive::Route || body.drive == Drive::Return) && crowd.routes[slot].ready;
  if (on_route) join_queue(crowd, slot, signal);
}

}  // namespace npc::crowd
