// Turns each neighbour into a weighted velocity obstacle, with one SIMD lane for each.

// Time horizons, in seconds. In a queue or a pack bodies are always about to touch, so the horizon is short.
inline constexpr float walking_horizon = 2;
inline constexpr float queue_horizon = 0.45F;
inline constexpr float shortest_horizon = 0.4F;
// A body presses another that it would come within these metres of, in this many seconds. In a queue it has to be
// nearly touching, or the whole queue would keep stepping back.
inline constexpr float pressing_gap = 0.01F;
inline constexpr float pressing_horizon = 0.6F;
inline constexpr float queue_pressing_horizon = 0.15F;
// Metres of clearance in a queue, and the extra clearance for passing an oncoming body on the wrong side.
inline constexpr float least_comfort = 0.02F;
inline constexpr float wrong_side_margin = 0.25F;
// Metres behind somebody who goes first within which a body is queueing, if it would run into them in this many
// seconds.
inline constexpr float queue_gap = 0.3F;
inline constexpr float queue_seconds = 1;

// The costs of running into a neighbour, in the units of choose.hpp. Making room has to outweigh all else.
inline constexpr float weight_pressing = 30;   // it presses the body
inline constexpr float weight_unyielding = 6;  // it will not move
inline constexpr float weight_theirs = 3.5F;   // it has right of way
inline constexpr float weight_pressed = 3;     // it lacks right of way, but the body is making room for another
inline constexpr float weight_mine = 1.5F;     // it lacks right of way

// Seconds without progress after which a body closes up to those at its goal, and after which it stops avoiding those
// who should make room for it.
inline constexpr float close_up_after = 0.25F;
inline constexpr float patience = 3;
// Per second without progress. After half a second, comfort and horizon are halved.
inline constexpr float impatience = 2;
/// Seconds. Keeps the cost of a collision finite at contact.
inline constexpr float soonest = 0.25F;

/// Velocity obstacles, one in each lane.
struct ObstacleLanes {
  Vecs offset;
  Vecs velocity;
  Floats reach;             ///< The distance between centres below which passing has a cost.
  Floats wrong_side_reach;  ///< The same when it would pass on the right.
  Floats horizon;
  Floats weight;
  Floats remoteness;  ///< The gap between edges times the distance between centres.
};

/// The cost grows with how deep within `reach` a velocity leads at the closest approach, and with how soon.
NPC_ALWAYS_INLINE Floats collision_cost(const ObstacleLanes& obstacle, Vecs velocity) {
  const Vecs relative = minus(velocity, obstacle.velocity);
  const Floats approach = larger(dot(relative, obstacle.offset), Floats(0.0F));
  const Floats time = smaller(approach / (square(relative) + tiny), obstacle.horizon);
  const Floats miss = root(square(minus(obstacle.offset, times(relative, time))));
  const Floats reach = select(is_negative(cross(relative, obstacle.offset)), obstacle.wrong_side_reach, obstacle.reach);
  const Floats urgency = obstacle.weight * approach / (obstacle.remoteness + approach * soonest);
  return larger(reach - miss, Floats(0.0F)) * urgency;
}

/// The SIMD form of `would_touch` in neighbour_scan.hpp.
NPC_ALWAYS_INLINE Mask would_touch(Vecs offset, Vecs velocity, Floats reach, Floats seconds) {
  const Floats approach = dot(offset, velocity);
  const Floats nearest_at = smaller(approach / (square(velocity) + tiny * tiny), seconds);
  return less(square(minus(offset, times(velocity, nearest_at))), reach * reach) & is_positive(approach);
}

/// Predicts each neighbour's velocity, and finds those that press the body and those that it queues behind.
NPC_ALWAYS_INLINE void expect(const NeighbourSet& nearby, NeighbourMask have_way, Vecs preferred, std::uint32_t first,
                              VelocityObstacles& obstacles) {
  const Vecs offset = load_vecs(nearby.offsets, first);
  const Vecs present = load_vecs(nearby.velocities, first);
  const Vecs intent = load_vecs(nearby.intents, first);
  const Floats radii = load(&nearby.radii[first]);
  // One with right of way is assumed to move at its intent, if that closes faster than its present velocity. One that
  // is idle or slowing to a stop is not given way to.
  const Mask is_heeded = members(have_way & ~nearby.come_to_meet & ~nearby.are_idle, first);
  const Vecs velocity = either(is_heeded & at_most(dot(intent, offset), dot(present, offset)), intent, present);
  const Mask closes = is_heeded & is_negative(dot(velocity, offset));
  const Floats stops_in = select(closes & !members(nearby.rank_is_inherited, first),
                                 load(&nearby.remaining[first]) / (root(square(velocity)) + tiny), Floats(endless));
  const Floats horizon = select(members(nearby.same_queue & ~nearby.rank_is_inherited, first),
                                Floats(queue_pressing_horizon), Floats(pressing_horizon));
  obstacles.pressing |= set_of(
      closes & would_touch({-offset.x, -offset.y}, velocity, radii + pressing_gap, smaller(horizon, stops_in)), first);
  store_vecs(obstacles.velocities, first, velocity);
  store(&obstacles.horizons[first], stops_in + pressing_horizon);

  const Vecs heading = load_vecs(nearby.headings, first);
  const Mask is_ahead = is_positive(square(heading)) & !is_negative(dot(heading, preferred));
  const Mask is_followed = members(have_way, first) & (members(nearby.same_queue, first) | is_ahead) &
                           less(load(&nearby.distances[first]) - radii, Floats(queue_gap));
  obstacles.followed |= set_of(is_followed & would_touch(offset, preferred, radii, Floats(queue_seconds)), first);
}

/// The parts of the cost that depend on the body's own state, and are the same for all its neighbours.
struct CostParams {
  float weight_of_others = 0;  ///< For one that has no right of way.
  float horizon = 0;
  float close_horizon = 0;
  float stops_in = 0;  ///< Seconds.
  float comfort = 0;
  NeighbourMask ignored = 0;
  NeighbourMask ignored_from_behind = 0;
  NeighbourMask close = 0;
  NeighbourMask taken_as_still = 0;
};

NPC_ALWAYS_INLINE CostParams cost_params_of(const Crowd& crowd, Slot slot, const NeighbourSet& nearby,
                                            NeighbourMask have_way, PackedVec preferred, float remaining,
                                            const VelocityObstacles& obstacles) {
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  const bool stands = preferred.x == 0 && preferred.y == 0;
  const bool pressed = obstacles.pressing != 0;
  const bool queues = obstacles.followed != 0;
  // A stalled body gives up its comfort margin, or it would never enter a gap that is not clear all the way.
  const float ease = 1 / (1 + avoidance.stalled_seconds * impatience);
  CostParams costs;
  // Only the head of a queue gains by walking on at those who should make room, so the rest keep avoiding them.
  costs.weight_of_others =
      queues ? weight_theirs : weight_mine * std::max(0.0F, 1 - avoidance.stalled_seconds / patience);
  if (avoidance.yielding->cornered > 0) costs.weight_of_others = 0;
  if (pressed) costs.weight_of_others = weight_pressed;
  costs.horizon = stands ? standing_horizon : std::max(shortest_horizon, walking_horizon * ease);
  costs.close_horizon = stands ? standing_horizon : std::min(costs.horizon, queue_horizon);
  costs.stops_in =
      stands ? endless : remaining / (std::sqrt(preferred.x * preferred.x + preferred.y * preferred.y) + tiny);
  costs.comfort = comfort * ease;
  // It brakes for its own leader, so going round that would only keep it from ever catching up. Near a shared goal, it
  // first looks for a way round the others, and then closes up to them.
  costs.ignored = ((nearby.lead_me & all_if(crowd.bodies[slot].drive == Drive::Route)) |
                   (nearby.unyielding & nearby.at_my_goal & all_if(avoidance.no_progress_seconds > close_up_after)) |
                   ((nearby.mine | nearby.behind) & all_if(costs.weight_of_others == 0))) &
                  ~obstacles.pressing;
  costs.ignored_from_behind = nearby.behind & all_if(!pressed && !queues);
  costs.close = all_if(stands) | nearby.same_queue | nearby.at_my_goal;
  costs.taken_as_still = all_if(stands) & ~have_way;
  return costs;
}

NPC_ALWAYS_INLINE void weigh(const NeighbourSet& nearby, const CostParams& costs, Vecs preferred, std::uint32_t first,
                             VelocityObstacles& obstacles) {
  const Vecs offset = load_vecs(nearby.offsets, first);
  const Vecs expected = load_vecs(obstacles.velocities, first);
  const Floats distance = load(&nearby.distances[first]);
  const Floats radii = load(&nearby.radii[first]);
  const Mask presses = members(obstacles.pressing, first);
  const Mask is_close = members(costs.close, first);
  const Mask is_in_front = is_positive(dot(offset, preferred));
  const Mask counts = members(nearby.seen & ~costs.ignored, first) & is_positive(distance) &
                      (is_in_front | !members(costs.ignored_from_behind, first));

  Floats weight = select(members(nearby.unyielding, first), Floats(weight_unyielding), Floats(costs.weight_of_others));
  weight = select(members(nearby.theirs, first), Floats(weight_theirs), weight);
  weight = select(presses, Floats(weight_pressing), weight);
  Floats horizon = select(is_close, Floats(costs.close_horizon), Floats(costs.horizon));
  horizon = smaller(horizon, select(presses, Floats(endless), Floats(costs.stops_in)));
  horizon = smaller(horizon, select(members(nearby.priority_lower & nearby.mine, first), Floats(pressing_horizon),
                                    load(&obstacles.horizons[first])));

  const Floats reach = radii + select(is_close, Floats(least_comfort), Floats(costs.comfort));
  const Mask is_opposed =
      is_negative(dot(preferred, load_vecs(nearby.headings, first))) & !members(nearby.same_queue, first);
  const Floats margin =
      select(is_opposed & is_negative(dot(preferred, expected)), Floats(wrong_side_margin), Floats(0.0F));
  const ObstacleLanes obstacle{offset,
                               either(members(costs.taken_as_still, first), {0.0F, 0.0F}, expected),
                               smaller(reach, distance),
                               smaller(reach + margin, distance),
                               horizon,
                               weight / reach,
                               larger(distance - radii, Floats(0.0F)) * distance + tiny};
  store_vecs(obstacles.velocities, first, obstacle.velocity);
  store(&obstacles.reaches[first], obstacle.reach);
  store(&obstacles.wrong_side_reaches[first], obstacle.wrong_side_reach);
  store(&obstacles.horizons[first], obstacle.horizon);
  store(&obstacles.weights[first], obstacle.weight);
  store(&obstacles.remoteness[first], obstacle.remoteness);
  obstacles.active |= set_of(counts, first);
  obstacles.oncoming |= set_of(counts & is_opposed & is_in_front, first);
  obstacles.in_the_way |= set_of(counts & is_positive(collision_cost(obstacle, preferred)), first);
}

inline void assess(const Crowd& crowd, Slot slot, const NeighbourSet& nearby, PackedVec preferred, float remaining,
                   VelocityObstacles& obstacles) {
  const NeighbourMask have_way = (nearby.theirs | (nearby.unyielding & nearby.rank_higher)) & nearby.seen;
  for (std::uint32_t first = 0; first < nearby.count; first += width)
    expect(nearby, have_way, in_each_lane(preferred), first, obstacles);
  const CostParams costs = cost_params_of(crowd, slot, nearby, have_way, preferred, remaining, obstacles);
  for (std::uint32_t first = 0; first < nearby.count; first += width)
    weigh(nearby, costs, in_each_lane(preferred), first, obstacles);
}
