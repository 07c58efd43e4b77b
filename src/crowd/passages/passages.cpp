#include "crowd/passages/passages.hpp"

#include "crowd/avoidance/lanes.hpp"
#include "crowd/avoidance/right_of_way.hpp"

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
// Enough to hold a body in its lane until it is out of the bottleneck, and too little to spread far.
constexpr std::uint8_t warning_level = 8;
// A body is in a queue while others keep it below this share of its pace.
constexpr float queueing_pace = 0.5F;
// The floor beyond a passage is judged within a disc of this many radii. It is full once walkers cover this share of
// it.
constexpr double exit_radii = 10;
constexpr float full_share = 0.16F;
// Radii that each body takes up in a stream through a bottleneck, along it and across it.
constexpr double stream_spacing = 3.2;
// A body looks for a way round a queue of at least these seconds, and at most once in as many.
constexpr double long_queue_seconds = 5;
// Metres past a passage up to which a body keeps right of way over those who wait.
constexpr float leaving_metres = 6;
// Seconds for which one direction takes newcomers while others wait. Longer lets more through, and is less fair.
constexpr double green_seconds = 10;
// If nobody with a turn makes progress for this many seconds, those who are still outside lose theirs.
constexpr double forfeit_after = 6;

// A body whose `no_progress_seconds` has reached this goes before any priority, so that none starves.
constexpr float overdue_after = 8;
// A body is starving once it has lost this many seconds, and this many times as much as the mean of those who queue.
// Were many to push past at once, they would jam the way for all.
constexpr double least_starving_seconds = 300;
constexpr double starving_ratio = 4;
// Radii from a nook at which such a body waits for it.
constexpr double starving_wait_radii = 3.5;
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

bool is_slowed(const Body& body, const AvoidanceState& avoidance) {
  return avoidance.dodging &&
         length_squared(avoidance.dodge) < base::squared(queueing_pace * body.pace * body.speed_factor);
}

/// Seconds for this many bodies like this one to get through a bottleneck.
double seconds_to_pass(const Body& body, const nav::Bottleneck& bottleneck, std::uint32_t count) {
  const double spacing = stream_spacing * solid_radius(body);
  return count * spacing / (body.pace * std::max(1.0, std::floor(bottleneck.width / spacing)));
}

const Gate* first_bottleneck(std::span<const Gate> gates) {
  const auto gate =
      std::find_if(gates.begin(), gates.end(), [](const Gate& each) { return each.role == Gate::Role::Bottleneck; });
  return gate != gates.end() ? &*gate : nullptr;
}

/// A packed street jostles one body after another into the mouth of a nook, so that is never free. One who is starving
/// for a place in the nook waits only for those who are well inside, and does so close by, or it would be too late each
/// time.
std::span<const Gate> gates_to_wait_for(Crowd& crowd, Slot slot, std::span<const Gate> passage) {
  if (passage.back().role != Gate::Role::DeadEnd || !is_starving(crowd, slot)) return passage;
  const double radius = crowd.bodies[slot].radius;
  const auto narrow = std::find_if(passage.begin(), passage.end(), [&](const Gate& gate) {
    return gate.role == Gate::Role::Bottleneck &&
           is_one_way(crowd.mesh->true_width(gate.bottleneck), radius, radius, stream_size);
  });
  if (narrow != passage.end()) {
    if (crowd.trips[slot].remaining - narrow->beyond > starving_wait_radii * radius) return {};
    const Vec inwards = crowd.routes[slot].end - narrow->position;
    const Vec middle = Vec(narrow->position) + inwards / 2 + unit_or(inwards, {}) * radius;
    bool is_taken = false;
    for_each_near(crowd, slot, middle, length(inwards) / 2 - radius, [&](Slot, Vec) { is_taken = true; });
    if (is_taken) return passage;
  }
  return {
      std::find_if(narrow, passage.end(), [&](const Gate& gate) { return gate.beyond < narrow->beyond - jostled_in; }),
      passage.end()};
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
  const bool in_queue =
      avoidance.yielding->ticket != 0 || avoidance.stalled_seconds > held_up_after || is_slowed(body, avoidance);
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
           is_one_way(crowd.mesh->true_width(gate.bottleneck), body.radius, body.radius, stream_size);
  });
  const auto nearness = static_cast<std::uint64_t>(std::max(0.0F, to_mouth + jostled_in) * places_per_metre);
  const std::uint64_t place = two_way && urgency == Urgency::New ? nearness : avoidance.yielding->ticket;
  const std::uint64_t order = group << ticket_bits | (place & ((std::uint64_t{1} << ticket_bits) - 1));
  claims_.push_back({passage, order, slot, inside, had_turn && !returns, returns && ends_inside && !inside, two_way});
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
  const Stream& oncoming = traffic.lanes[gate.reversed ? 0 : 1];
  const Stream& own = traffic.lanes[gate.reversed ? 1 : 0];
  const double width = crowd.mesh->true_width(gate.bottleneck);
  const double radius = crowd.bodies[claim.slot].radius;
  if (claim.stays_inside && is_one_way(width, radius, std::max(own.widest, own.widest_waiting), 0)) return false;
  // A narrow place with room for two is one-way only to those who have not started through it.
  const bool committed = claim.inside || claim.had_turn;
  // Those who wait count too, or two crowds would trickle through in twos and threes.
  const std::uint32_t users = committed ? 0 : std::max(traffic.claims, traffic.claims_before);
  if (is_one_way(width, radius, oncoming.widest, users)) return false;
  if (committed || !is_one_way(width, radius, oncoming.widest_waiting, stream_size)) return true;
  // Somebody who came earlier is waiting. Newcomers may only join a stream whose time is not up.
  const bool streaming =
      traffic.reversed == gate.reversed && crowd.now - traffic.flowing_since < crowd.steps_in(green_seconds);
  return streaming && oncoming.waiting_priority <= crowd.params[claim.slot].priority;
}

void Passages::record(const Crowd& crowd, const Claim& claim, const Gate& gate, bool granted) {
  const float radius = crowd.bodies[claim.slot].radius;
  Traffic& traffic = traffic_at(crowd, gate);
  Stream& lane = traffic.lanes[gate.reversed ? 1 : 0];
  ++traffic.claims;
  if (!granted) {
    if (lane.widest_waiting == 0) lane.waiting_priority = crowd.params[claim.slot].priority;
    lane.widest_waiting = std::max(lane.widest_waiting, radius);
    return;
  }
  lane.widest = std::max(lane.widest, radius);
  ++lane.users;
  if (crowd.avoidance_states[claim.slot].stalled_seconds < held_up_after &&
      (claim.inside || !is_slowed(crowd.bodies[claim.slot], crowd.avoidance_states[claim.slot])))
    traffic.moved_at = crowd.now;
  if (traffic.reversed != gate.reversed && traffic.lanes[gate.reversed ? 0 : 1].users == 0) {
    traffic.reversed = gate.reversed;
    traffic.flowing_since = crowd.now;
  }
}

float Passages::crowding_beyond(Crowd& crowd, Slot slot, const Gate& gate, bool reversed) {
  float& crowding = traffic_at(crowd, gate).lanes[reversed ? 1 : 0].crowding;
  if (crowding >= 0) return crowding;
  const nav::Bottleneck& bottleneck = crowd.mesh->bottlenecks[gate.bottleneck];
  const double reach = exit_radii * solid_radius(crowd.bodies[slot]);
  const Vec onwards = left_of(unit_or(Vec(bottleneck.to) - bottleneck.from, {1, 0})) * (reversed ? reach : -reach);
  // Whole numbers add up the same in any order.
  constexpr double parts = 4096;
  std::int64_t covered = 0;
  for_each_near(crowd, slot, Vec(gate.position) + onwards, reach - crowd.bodies[slot].radius, [&](Slot other, Vec) {
    // Those who stand about step aside, and would not leave however long one waited.
    if (crowd.bodies[other].drive == Drive::Route)
      covered += static_cast<std::int64_t>(parts * std::min(1.0, base::squared(crowd.views[other].radius / reach)));
  });
  return crowding = static_cast<float>(static_cast<double>(covered) / parts);
}

/// Nobody is let through to a place that is full, and fuller than where they are. So the fullest place can always
/// empty.
bool Passages::has_room_beyond(Crowd& crowd, const Claim& claim) {
  const Gate& mouth = claim.gates.front();
  const Gate& tail = claim.gates.back();
  if (claim.inside || claim.is_two_way || mouth.role != Gate::Role::Mouth || tail.role != Gate::Role::Tail ||
      mouth.bottleneck == none || tail.bottleneck == none || traffic_at(crowd, tail).claims_before < stream_size)
    return true;
  const float beyond = crowding_beyond(crowd, claim.slot, tail, tail.reversed);
  return beyond < full_share || beyond <= crowding_beyond(crowd, claim.slot, mouth, !mouth.reversed);
}

double Passages::seconds_of_queues(const Crowd& crowd, Slot slot, std::span<const Gate> gates) const {
  double total = 0;
  double longest = 0;
  for (const Gate& gate : gates) {
    const auto traffic = std::find_if(traffic_.begin(), traffic_.end(), [&](const Traffic& at) {
      return at.bottleneck == gate.bottleneck && at.assigned_at + crowd.scan_period >= crowd.now;
    });
    if (gate.bottleneck != none && traffic != traffic_.end())
      longest = std::max(
          longest, seconds_to_pass(crowd.bodies[slot], crowd.mesh->bottlenecks[gate.bottleneck], traffic->claims));
    // The bottlenecks of one passage have one queue.
    if (gate.role >= Gate::Role::Tail) total += std::exchange(longest, 0);
  }
  return total;
}

/// Has a body that is far back in a queue look for another way. Call in the order in which claims are served.
void Passages::weigh_queue(Crowd& crowd, const Claim& claim) {
  const Body& body = crowd.bodies[claim.slot];
  const Trip& trip = crowd.trips[claim.slot];
  AvoidanceState& avoidance = crowd.avoidance_states[claim.slot];
  const bool queues = avoidance.passage_turn == RightOfWay::Waiting || is_slowed(body, avoidance);
  if (!queues || claim.inside || body.drive != Drive::Route || trip.target.leader != none || trip.wants_plan ||
      static_cast<std::uint32_t>(crowd.now) - trip.planned_at < crowd.steps_in(long_queue_seconds))
    return;
  double wait = 0;
  const nav::Bottleneck* worst = nullptr;
  for (const Gate& gate : claim.gates) {
    if (gate.role != Gate::Role::Bottleneck) continue;
    const nav::Bottleneck& bottleneck = crowd.mesh->bottlenecks[gate.bottleneck];
    const double seconds = seconds_to_pass(body, bottleneck, traffic_at(crowd, gate).claims);
    if (seconds <= wait) continue;
    wait = seconds;
    worst = &bottleneck;
  }
  // A queue that does not move is longer than it looks.
  wait += avoidance.no_progress_seconds;
  if (worst == nullptr || wait < long_queue_seconds) return;
  avoidance.yielding.edit().shunned = {worst->from, worst->to, body.height, static_cast<float>(wait * body.pace)};
  crowd.planner.request(crowd, claim.slot);
}

/// A body that will meet others in a bottleneck with room for both takes to its lane before it sees them.
void Passages::warn_of_oncoming(Crowd& crowd, const Claim& claim) {
  const Gate* gate = first_bottleneck(claim.gates);
  if (gate == nullptr || crowd.trips[claim.slot].remaining - gate->beyond > lane_metres) return;
  const Stream& oncoming = traffic_at(crowd, *gate).lanes[gate->reversed ? 0 : 1];
  const double width = crowd.mesh->true_width(gate->bottleneck);
  if (oncoming.users > 0 && !is_one_way(width, crowd.bodies[claim.slot].radius, oncoming.widest, 0))
    crowd.two_way[claim.slot] = std::max(crowd.two_way[claim.slot], warning_level);
}

void Passages::serve(Crowd& crowd, const Claim& claim) {
  AvoidanceState& avoidance = crowd.avoidance_states[claim.slot];
  const bool has_room = has_room_beyond(crowd, claim);
  const std::span<const Gate> needed = gates_to_wait_for(crowd, claim.slot, claim.gates);
  const bool granted = has_room && std::all_of(needed.begin(), needed.end(),
                                               [&](const Gate& gate) { return is_free(crowd, claim, gate); });
  // A mouth or a tail stands for the bottleneck next to it.
  std::uint32_t recorded = none;
  // A body between two gates also occupies the one behind it.
  const auto behind = static_cast<std::size_t>(granted && claim.gates.front().role != Gate::Role::Mouth &&
                                               claim.gates.data() != crowd.routes[claim.slot].gates.data());
  for (const Gate& gate : std::span(claim.gates.data() - behind, claim.gates.size() + behind)) {
    if (gate.bottleneck == std::exchange(recorded, gate.bottleneck)) continue;
    // Those who only go back to a post, or have no room to go to, keep nobody waiting.
    if (granted || (has_room && crowd.bodies[claim.slot].drive == Drive::Route)) {
      record(crowd, claim, gate, granted);
    } else if (!has_room) {
      ++traffic_at(crowd, gate).claims;
    }
  }
  if (!granted) {
    avoidance.passage_turn = RightOfWay::Waiting;
    avoidance.forget(&YieldState::promotion);
  } else if (claim.inside || !claim.is_two_way) {
    // A turn at a wide passage is no privilege: those who come out of it go first.
    avoidance.passage_turn = claim.inside ? RightOfWay::Inside : RightOfWay::Entering;
  }
  weigh_queue(crowd, claim);
}

void Passages::assign_turns(Crowd& crowd) {
  index_traffic(crowd);
  claims_.clear();
  for (std::uint32_t word = 0; word < crowd.awake.words(); ++word) {
    const base::Bits::Word concerned = crowd.awake.word(word) & ~crowd.tiles.bodies.word(word) &
                                       ~(crowd.coasting.word(word) & crowd.no_passage.word(word));
    for (const Slot slot : SetBits(concerned, word * base::Bits::per_word)) {
      const Drive drive = crowd.bodies[slot].drive;
      if ((drive == Drive::Route || drive == Drive::Return) && crowd.collides(slot)) collect_claim(crowd, slot);
    }
  }
  std::sort(claims_.begin(), claims_.end(),
            [](const Claim& a, const Claim& b) { return std::tie(a.order, a.slot) < std::tie(b.order, b.slot); });

  double lost = 0;
  for (const Claim& claim : claims_) lost += crowd.avoidance_states[claim.slot].lost_seconds;
  const double mean_lost = claims_.empty() ? 0 : lost / static_cast<double>(claims_.size());
  crowd.starving_after = static_cast<float>(std::max(least_starving_seconds, starving_ratio * mean_lost));
  for (const Claim& claim : claims_) serve(crowd, claim);
  for (const Claim& claim : claims_) {
    Route& route = change_course(crowd, claim.slot).route;
    warn_of_oncoming(crowd, claim);
    if (crowd.avoidance_states[claim.slot].passage_turn != RightOfWay::Waiting) continue;
    // Waiting at a passage that nobody is getting through counts in full towards being blocked.
    const auto is_still = [&](const Gate& gate) { return gate.bottleneck == none || is_stagnant(crowd, gate); };
    if (std::all_of(claim.gates.begin(), claim.gates.end(), is_still))
      crowd.avoidance_states[claim.slot].no_progress_seconds += static_cast<float>(crowd.scan_seconds());
    forget_gates_before(route, claim.gates);
  }
}

}  // namespace npc::crowd
