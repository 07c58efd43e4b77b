#include "crowd/avoidance/spacing.hpp"

#include "crowd/avoidance/right_of_way.hpp"

namespace npc::crowd {
namespace {

struct Manner {
  double following_gap;    // radii kept behind another
  double closing_seconds;  // in which a gap that is wider or narrower is made good
  double backing_share;    // of its speed, at which a body that is too close steps back
};
constexpr Manner in_the_open{0.43, 0.3, 0.2};
// A looser queue lets more through, and more evenly, since it does not arch over the way out.
constexpr Manner before_a_gate{0.52, 0.36, 0.35};
// In a two-way queue for a narrow place the gap widens, from this many radii before it, by this much for each radius
// further back, and by this many radii at most. Those who come out can then walk through the queue.
constexpr double widens_from = 6;
constexpr double widening_rate = 0.15;
constexpr double most_widening = 1.15;
// The least share of its speed that it prefers. With none, avoidance would treat it as a standing body.
constexpr double creeping_share = 0.02;
// Making room on one side may use up the room on another, so each neighbour is looked at this often.
constexpr int spacing_passes = 2;

bool queues_for_gate(const Crowd& crowd, Slot slot) {
  const NeighbourView& mine = crowd.views[slot];
  return mine.queue != 0 && mine.queue_distance + mine.radius < crowd.trips[slot].remaining;
}

/// Metres by which the body widens its gap.
double widening_of(const Crowd& crowd, Slot slot) {
  const NeighbourView& mine = crowd.views[slot];
  if (crowd.two_way[slot] == 0 || mine.right_of_way > RightOfWay::Entering || !queues_for_gate(crowd, slot)) return 0;
  return std::clamp((mine.queue_distance - widens_from * mine.radius) * widening_rate, 0.0,
                    most_widening * mine.radius);
}

}  // namespace

Vec kept_apart(const Crowd& crowd, Slot slot, const NeighbourSet& nearby, Vec preferred) {
  NeighbourMask in_front = nearby.in_front & nearby.seen & ~nearby.lead_me;
  // Those who are about to pack round one goal have no use for gaps.
  if ((in_front & nearby.same_queue) != 0 && crowd.two_way[slot] == 0 && !queues_for_gate(crowd, slot))
    in_front &= ~nearby.same_queue;
  if (is_starving(crowd, slot)) in_front &= ~nearby.priority_lower;
  if (in_front == 0) return preferred;
  const auto [following_gap, closing_seconds, backing_share] =
      queues_for_gate(crowd, slot) ? before_a_gate : in_the_open;
  const double least_kept = following_gap * crowd.views[slot].radius;
  const double widening = widening_of(crowd, slot);
  const double speed = length(preferred);
  Vec velocity = preferred;
  for (int pass = 0; pass < spacing_passes; ++pass) {
    for (const std::uint32_t i : SetBits(in_front)) {
      if (nearby.distances[i] == 0) continue;
      const Vec towards = nearby.offsets[i] / nearby.distances[i];
      // It closes up to those who set out later, so that it works its way past them.
      const double kept = least_kept + ((nearby.rank_higher >> i & 1U) != 0 ? widening : 0);
      const double closing =
          std::max(0.0, dot(nearby.velocities[i], towards)) + (nearby.gap(i) - kept) / closing_seconds;
      const double excess =
          dot(velocity, towards) - std::max(closing, nearby.gap(i) < least_kept ? -backing_share * speed : 0);
      if (excess > 0) velocity -= towards * excess;
    }
    if (velocity == preferred) return preferred;
  }
  return length(velocity) < creeping_share * speed ? preferred * creeping_share : no_longer_than(velocity, speed);
}

}  // namespace npc::crowd
