#include "crowd/passages/passages.hpp"

#include "crowd/crowd.hpp"

#include <tuple>

namespace npc::crowd {
namespace {

// A body claims a passage from this many metres plus these seconds' walk away, in time to stop short of the mouth. One
// that has been held up for `held_up_after` seconds is in the queue, and claims from `queue_metres` further.
constexpr float claim_metres = 3;
constexpr float claim_seconds = 2;
constexpr float queue_metres = 16;
constexpr float held_up_after = 0.5F;
// Metres before a bottleneck from which a body keeps to its lane.
constexpr float lane_metres = 6;
// Where both directions go at once, this many bodies may walk up to the mouth for each that fits across it.
constexpr double approaching_per_width = 2;
// Metres past a passage up to which a body keeps right of way over those who wait.
constexpr float leaving_metres = 6;
// Seconds for which one direction takes newcomers while others wait. Longer lets more through, and is less fair.
constexpr double green_seconds = 10;
// If nobody with a turn makes progress for this many seconds, those who are still outside lose theirs.
constexpr double forfeit_after = 6;

// A body whose `no_progress_seconds` has reached this goes before any priority, so that none starves.
constexpr float overdue_after = 8;
// A queue that goes by distance sorts by whole centimetres, which tell any two bodies apart.
constexpr float places_per_metre = 100;
// Above any that a game can set.
constexpr int highest_priority = 127;

/// Claims are served in this order.
enum class Urgency : std::uint8_t {
  GoingThrough,
  GettingOut,  // inside without a turn; it may be leaving the dead end that the next kind is bound for
  GoingIn,
  HasTurn,
  New,
  Returning,
};

Urgency urgency_of(const Body& body, bool inside, bool had_turn, bool ends_inside) {
  if (body.drive == Drive::Return) return Urgency::Returning;
  if (!inside) return had_turn ? Urgency::HasTurn : Urgency::New;
  if (ends_inside) return Urgency::GoingIn;
  return had_turn ? Urgency::GoingThrough : Urgency::GettingOut;
}

/// A waiting body may be jostled back into the passage that it came by. Dropping those gates keeps it from claiming
/// that passage again, against those who want to leave, which would keep the room from ever emptying.
void forget_gates_before(Route& route, std::span<const Gate> passage) {
  const Gate* mouth = mouth_of(route, passage.front());
  if (mouth != nullptr) route.gates.erase(route.gates.begin(), route.gates.begin() + (mouth - route.gates.data()));
}

}  // namespace

const Gate* mouth_of(const Route& route, const Gate& gate) {
  const Gate* first = &gate;
  while (first->role != Gate::Role::Mouth && first != route.gates.data()) --first;
  return first->role == Gate::Role::Mouth ? first : nullptr;
}

std::span<const Gate> next_passage(const Crowd& crowd, Slot slot) {
  const base::ShortList<Gate>& gates = crowd.routes[slot].gates;
  // A gate is held until the body is well out of it.
  const float cleared = crowd.trips[slot].remaining + 2 * crowd.bodies[slot].radius;
  const auto* const first =
      std::partition_point(gates.begin(), gates.end(), [cleared](const Gate& gate) { return gate.beyond > cleared; });
  if (first == gates.end()) return {};
  return {first, std::find_if(first, gates.end(), [](const Gate& gate) { return gate.role >= Gate::Role::Tail; }) + 1};
}

std::optional<Stretch> stretch_of(const Crowd& crowd, Slot slot) {
  const Route& route = crowd.routes[slot];
  const auto* const ahead = std::partition_point(route.gates.begin(), route.gates.end(), [&](const Gate& gate) {
    return gate.beyond > crowd.trips[slot].remaining;
  });
  if (!route.ready || ahead == route.gates.begin() || ahead == route.gates.end()) return std::nullopt;
  return (ahead - 1)->role == Gate::Role::Bottleneck ? std::optional(Stretch{*(ahead - 1), *ahead}) : std::nullopt;
}

void keep_stretch(const Stretch& stretch, base::ShortList<Gate>& gates) {
  if (gates.empty() || gates.front().role == Gate::Role::Mouth) return;
  const Gate& first = gates.front();
  if (first.bottleneck != stretch.ahead.bottleneck || first.reversed != stretch.ahead.reversed) return;
  Gate behind = stretch.behind;
  behind.beyond += first.beyond - stretch.ahead.beyond;
  gates.push_back(behind);
  std::rotate(gates.begin(), gates.end() - 1, gates.end());
}

void Passages::index_traffic(const Crowd& crowd) {
  entry_.resize(crowd.mesh->bottlenecks.size());
  const Step memory = crowd.steps_in(forfeit_after);
  std::erase_if(traffic_, [&](const Traffic& at) {
    return at.bottleneck >= entry_.size() || crowd.now - at.assigned_at > memory;
  });
  for (std::uint32_t i = 0; i < traffic_.size(); ++i) entry_[traffic_[i].bottleneck] = i;
}

bool Passages::has_traffic(std::uint32_t bottleneck) const {
  return entry_[bottleneck] < traffic_.size() && traffic_[entry_[bottleneck]].bottleneck == bottleneck;
}

bool Passages::is_stagnant(const Crowd& crowd, const Gate& gate) const {
  if (gate.bottleneck == none) return false;
  const Step moved_at = has_traffic(gate.bottleneck) ? traffic_[entry_[gate.bottleneck]].moved_at : 0;
  return crowd.now - moved_at > crowd.steps_in(forfeit_after);
}

void Passages::collect_claim(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const Trip& trip = crowd.trips[slot];
  const Route& route = crowd.routes[slot];
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  avoidance.forget(&YieldState::lane_bottleneck);
  const RightOfWay before = std::exchange(avoidance.passage_turn, RightOfWay::Walking);
  if (!route.ready || route.gates.empty() || body.pace == 0 || avoidance.walled_in || is_stuck_in_knot(avoidance))
    return;

  const std::span<const Gate> passage = next_passage(crowd, slot);
  const Gate* ahead = passage.empty() ? route.gates.data() + route.gates.size() : passage.data();
  if (ahead != route.gates.data() && (ahead - 1)->bottleneck != none &&
      (ahead - 1)->beyond - trip.remaining < leaving_metres)
    avoidance.passage_turn = RightOfWay::Leaving;
  const Gate* mouth = passage.empty() ? nullptr : mouth_of(route, passage.front());
  const float to_mouth = mouth != nullptr ? trip.remaining - mouth->beyond : -2 * jostled_in;
  const bool in_queue = avoidance.yielding->ticket != 0 || avoidance.stalled_seconds > held_up_after;
  if (passage.empty() || to_mouth > (in_queue ? queue_metres : 0) + claim_metres + claim_seconds * body.pace) {
    avoidance.forget(&YieldState::ticket);
    return;
  }

  // A ticket is good for one passage.
  const std::uint32_t passage_name = passage.back().bottleneck;
  if (std::exchange(avoidance.yielding.edit().passage, passage_name) != passage_name && mouth != nullptr)
    avoidance.forget(&YieldState::ticket);
  bool had_turn = avoidance.yielding->ticket != 0 && (before == RightOfWay::Entering || before == RightOfWay::Inside);
  const bool inside = to_mouth < (had_turn ? 0 : -jostled_in);
  if (avoidance.yielding->ticket == 0 || (had_turn && !inside && is_stagnant(crowd, passage.front()))) {
    avoidance.yielding.edit().ticket = ++crowd.serial;
    had_turn = false;
  }

  const bool ends_inside = passage.back().role == Gate::Role::DeadEnd;
  const Urgency urgency = urgency_of(body, inside, had_turn, ends_inside);
  const bool returns = urgency == Urgency::Returning;
  const bool is_overdue = urgency == Urgency::New && avoidance.no_progress_seconds > overdue_after;
  const int priority = is_overdue ? highest_priority : crowd.params[slot].priority;
  constexpr unsigned ticket_bits = 52;
  const std::uint64_t group =
      static_cast<std::uint64_t>(urgency) << 8U | static_cast<std::uint64_t>(highest_priority - priority);
  // Where both directions go at once, nobody is kept waiting for long, so the nearest goes first.
  const bool two_way = std::none_of(passage.begin(), passage.end(), [&](const Gate& gate) {
    return gate.bottleneck != none &&
           is_one_way(crowd.mesh->bottlenecks[gate.bottleneck].width, body.radius, body.radius, stream_size);
  });
  const auto nearness = static_cast<std::uint64_t>(std::max(0.0F, to_mouth + jostled_in) * places_per_metre);
  const std::uint64_t place = two_way && urgency == Urgency::New ? nearness : avoidance.yielding->ticket;
  const std::uint64_t order = group << ticket_bits | (place & ((std::uint64_t{1} << ticket_bits) - 1));
  claims_.push_back({passage, order, slot, inside, had_turn && !returns, returns && ends_inside && !inside});
}

Passages::Traffic& Passages::traffic_at(const Crowd& crowd, const Gate& gate) {
  if (!has_traffic(gate.bottleneck)) {
    entry_[gate.bottleneck] = static_cast<std::uint32_t>(traffic_.size());
    traffic_.push_back({gate.bottleneck});
  }
  Traffic& traffic = traffic_[entry_[gate.bottleneck]];
  if (traffic.assigned_at == crowd.now) return traffic;
  if (traffic.assigned_at + crowd.scan_period < crowd.now) traffic.flowing_since = traffic.moved_at = crowd.now;
  traffic.claims_before = traffic.assigned_at + crowd.scan_period < crowd.now ? 0 : traffic.claims;
  traffic.claims = 0;
  traffic.lanes = {};
  traffic.assigned_at = crowd.now;
  return traffic;
}

bool Passages::is_free(const Crowd& crowd, const Claim& claim, const Gate& gate) {
  if (gate.bottleneck == none) return true;
  const Traffic& traffic = traffic_at(crowd, gate);
  const Lane& oncoming = traffic.lanes[gate.reversed ? 0 : 1];
  const Lane& own = traffic.lanes[gate.reversed ? 1 : 0];
  const double width = crowd.mesh->bottlenecks[gate.bottleneck].width;
  const double radius = crowd.bodies[claim.slot].radius;
  if (claim.stays_inside && is_one_way(width, radius, std::max(own.widest, own.widest_waiting), 0)) return false;
  // A narrow place with room for two is one-way only to those who have not started through it.
  const bool committed = claim.inside || claim.had_turn;
  // Those who wait count too, or two crowds would trickle through in twos and threes.
  const std::uint32_t users = committed ? 0 : std::max(traffic.claims, traffic.claims_before);
  if (is_one_way(width, radius, oncoming.widest, users)) return false;
  // Where both can go at once, only a few may crowd up to the mouth, so that they do not block the way out.
  if (!committed && oncoming.users > 0 && own.approaching * 2 * radius > approaching_per_width * width) return false;
  if (committed || !is_one_way(width, radius, oncoming.widest_waiting, stream_size)) return true;
  // Somebody who came earlier is waiting. Newcomers may only join a stream whose time is not up.
  const bool streaming =
      traffic.reversed == gate.reversed && crowd.now - traffic.flowing_since < crowd.steps_in(green_seconds);
  return streaming && oncoming.waiting_priority <= crowd.params[claim.slot].priority;
}

void Passages::record(const Crowd& crowd, const Claim& claim, const Gate& gate, bool granted) {
  const float radius = crowd.bodies[claim.slot].radius;
  Traffic& traffic = traffic_at(crowd, gate);
  Lane& lane = traffic.lanes[gate.reversed ? 1 : 0];
  ++traffic.claims;
  if (!granted) {
    if (lane.widest_waiting == 0) lane.waiting_priority = crowd.params[claim.slot].priority;
    lane.widest_waiting = std::max(lane.widest_waiting, radius);
    return;
  }
  lane.widest = std::max(lane.widest, radius);
  ++lane.users;
  if (!claim.inside) ++lane.approaching;
  if (crowd.avoidance_states[claim.slot].stalled_seconds < held_up_after) traffic.moved_at = crowd.now;
  if (traffic.reversed != gate.reversed && traffic.lanes[gate.reversed ? 0 : 1].users == 0) {
    traffic.reversed = gate.reversed;
    traffic.flowing_since = crowd.now;
  }
}

void Passages::choose_lane(Crowd& crowd, const Claim& claim) {
  AvoidanceState& avoidance = crowd.avoidance_states[claim.slot];
  const float remaining = crowd.trips[claim.slot].remaining;
  const float radius = crowd.bodies[claim.slot].radius;
  const auto gate = std::find_if(claim.gates.begin(), claim.gates.end(),
                                 [](const Gate& ahead) { return ahead.role == Gate::Role::Bottleneck; });
  if (gate == claim.gates.end() || avoidance.passage_turn == RightOfWay::Waiting ||
      remaining - gate->beyond > lane_metres)
    return;
  const nav::Bottleneck& bottleneck = crowd.mesh->bottlenecks[gate->bottleneck];
  const Lane& oncoming = traffic_at(crowd, *gate).lanes[gate->reversed ? 0 : 1];
  if (oncoming.users == 0 || is_one_way(bottleneck.width, radius, oncoming.widest, 0)) return;
  if (!has_clear_line(crowd, claim.slot, {(Vec(bottleneck.from) + bottleneck.to) / 2, std::nullopt})) return;
  avoidance.yielding.edit().lane_bottleneck = gate->bottleneck;
  avoidance.yielding.edit().lane_reversed = gate->reversed;
  avoidance.strayed = true;
}

void Passages::assign_turns(Crowd& crowd) {
  index_traffic(crowd);
  claims_.clear();
  for (std::uint32_t word = 0; word < crowd.awake.words(); ++word) {
    const base::Bits::Word concerned =
        crowd.awake.word(word) & ~(crowd.coasting.word(word) & crowd.no_passage.word(word));
    for (const Slot slot : SetBits(concerned, word * base::Bits::per_word)) {
      const Drive drive = crowd.bodies[slot].drive;
      if ((drive == Drive::Route || drive == Drive::Return) && crowd.collides(slot)) collect_claim(crowd, slot);
    }
  }
  std::sort(claims_.begin(), claims_.end(),
            [](const Claim& a, const Claim& b) { return std::tie(a.order, a.slot) < std::tie(b.order, b.slot); });

  for (const Claim& claim : claims_) {
    const bool granted = std::all_of(claim.gates.begin(), claim.gates.end(),
                                     [&](const Gate& gate) { return is_free(crowd, claim, gate); });
    // A mouth or a tail stands for the bottleneck next to it. Those who only go back to a post keep nobody waiting.
    std::uint32_t recorded = none;
    // A body between two gates also occupies the one behind it.
    const auto behind = static_cast<std::size_t>(granted && claim.gates.front().role != Gate::Role::Mouth &&
                                                 claim.gates.data() != crowd.routes[claim.slot].gates.data());
    for (const Gate& gate : std::span(claim.gates.data() - behind, claim.gates.size() + behind)) {
      const bool is_new = gate.bottleneck != std::exchange(recorded, gate.bottleneck);
      if (is_new && (granted || crowd.bodies[claim.slot].drive == Drive::Route)) record(crowd, claim, gate, granted);
    }
    const RightOfWay with_turn = claim.inside ? RightOfWay::Inside : RightOfWay::Entering;
    crowd.avoidance_states[claim.slot].passage_turn = granted ? with_turn : RightOfWay::Waiting;
    if (!granted) crowd.avoidance_states[claim.slot].forget(&YieldState::promotion);
  }
  for (const Claim& claim : claims_) {
    Route& route = change_course(crowd, claim.slot).route;
    choose_lane(crowd, claim);
    if (crowd.avoidance_states[claim.slot].passage_turn != RightOfWay::Waiting) continue;
    // Waiting at a passage that nobody is getting through counts in full towards being blocked.
    const auto is_still = [&](const Gate& gate) { return gate.bottleneck == none || is_stagnant(crowd, gate); };
    if (std::all_of(claim.gates.begin(), claim.gates.end(), is_still))
      crowd.avoidance_states[claim.slot].no_progress_seconds += static_cast<float>(crowd.scan_seconds());
    forget_gates_before(route, claim.gates);
  }
}

}  // namespace npc::crowd
