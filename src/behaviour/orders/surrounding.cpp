#include "behaviour/orders/surrounding.hpp"

#include "base/trig.hpp"
#include "behaviour/orders/approach.hpp"

namespace npc::behaviour {
namespace {

using objects::PackMember;

// Seconds in which one whose turn it is has to strike.
constexpr double longest_turn = 4;
// Radii of its ring that each needs.
constexpr double room_on_ring = 2.4;
// Radians round the quarry that it makes for at a time. It keeps further out by this share for each of them, to pass
// the quarry and those who are in their places.
constexpr double most_way_round = 0.9;
constexpr double berth_share = 0.6;

}  // namespace

bool has_turn(TaskContext self, PackMember& own, int most_attackers, bool is_ready) {
  const crowd::Crowd& crowd = self.crowd();
  if (most_attackers < 0 || own.turn_ends > crowd.now) return true;
  const bool is_new = own.waits_since == never;
  own.waits_since = is_ready ? std::min(own.waits_since, crowd.now) : never;
  if (!is_ready || (!is_new && (crowd.now + self.slot()) % crowd.scan_period != 0)) return false;
  int before = 0;
  self.objects().packs.for_each_round(own.centre, [&](Slot other, const PackMember& theirs) {
    const bool is_ahead = std::pair(theirs.waits_since, other) < std::pair(own.waits_since, self.slot());
    if (theirs.turn_ends > crowd.now || (is_ahead && !crowd.suspended[other])) ++before;
  });
  if (before >= most_attackers) return false;
  own.waits_since = never;
  own.turn_ends = crowd.now + crowd.steps_in(longest_turn);
  return true;
}

std::optional<Vec> place_on_ring(TaskContext self, const PackMember& own, Slot quarry, double radius) {
  const crowd::Crowd& crowd = self.crowd();
  const crowd::Body& prey = crowd.bodies[quarry];
  const Vec velocity = steady_velocity(crowd, quarry);
  const Vec backwards = -(length(velocity) >= crawl ? unit_or(velocity, {}) : Vec(prey.facing));
  const auto gap_of = [&](Slot slot) { return std::pair(distance(crowd.bodies[slot].position, prey.position), slot); };
  base::Vector<Slot> ring;
  self.objects().packs.for_each_round(own.centre, [&](Slot other, const PackMember& theirs) {
    if (theirs.ring == own.ring && !crowd.suspended[other]) ring.push_back(other);
  });
  const double room = std::floor(2 * base::pi * radius / (room_on_ring * std::max(self.body().radius, 0.1F)));
  std::ranges::sort(ring, {}, gap_of);
  ring.resize(std::min(ring.size(), static_cast<std::size_t>(room)));
  const bool has_to_wait = own.ring == PackMember::Ring::Waiting;
  const Vec outwards = unit_or(self.body().position - prey.position, backwards);
  if (ring.size() < 2 || std::ranges::count(ring, self.slot()) == 0)
    return has_to_wait ? std::optional(outwards * std::max(radius, ring.size() < 2 ? 0 : gap_of(self.slot()).first))
                       : std::nullopt;

  // The places are even, and are dealt in the order in which the pack stands round, so that nobody has to pass another.
  // None is straight ahead of the quarry.
  const auto bearing_of = [&](Slot slot) {
    return std::pair(base::angle_between(backwards, crowd.bodies[slot].position - prey.position), slot);
  };
  const auto bearing = bearing_of(self.slot());
  const auto rank =
      static_cast<double>(std::ranges::count_if(ring, [&](Slot other) { return bearing_of(other) < bearing; }));
  const double wanted = base::pi * ((2 * rank + 1) / static_cast<double>(ring.size()) - 1);
  const double swing = std::clamp(wanted - bearing.first, -most_way_round, most_way_round);
  return rotated(outwards, base::direction_at(swing)) * (radius * (1 + berth_share * base::squared(swing)));
}

}  // namespace npc::behaviour
