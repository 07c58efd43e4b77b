// How much each neighbour is in a body's way.

// Seconds of looking ahead. In a queue or a pack people are always about to touch, so they look only a step ahead.
inline constexpr float walking_horizon = 2;
inline constexpr float queue_horizon = 0.45F;
inline constexpr float shortest_horizon = 0.4F;
// A body presses another that it would come within these metres of, in this many seconds. In a queue it has to be
// nearly touching, or the whole queue would keep stepping back.
inline constexpr float pressing_gap = 0.01F;
inline constexpr float pressing_horizon = 0.6F;
inline constexpr float queue_pressing_horizon = 0.15F;
// Metres kept from others in a queue, and how many more than usual on the wrong side of somebody coming the other way.
inline constexpr float least_comfort = 0.02F;
inline constexpr float wrong_side_margin = 0.25F;
// Metres behind somebody who goes first within which a body is queueing, if it would run into them in this many
// seconds.
inline constexpr float queue_gap = 0.3F;
inline constexpr float queue_seconds = 1;

// The costs of running into a neighbour, in the units of choose.hpp. Making room has to outweigh all else.
inline constexpr float weight_pressing = 30;  // it presses the body
inline constexpr float weight_firm = 6;       // it will not move
inline constexpr float weight_theirs = 3.5F;  // it has right of way
inline constexpr float weight_pressed = 3;    // it has not, but the body is making room for another
inline constexpr float weight_mine = 1.5F;    // it has not

// Seconds without progress after which a body closes up to those at its goal, and no longer spares those who should
// make room for it.
inline constexpr float close_up_after = 0.25F;
inline constexpr float patience = 3;
// Per second without progress. After half a second, comfort and horizon are halved.
inline constexpr float impatience = 2;
/// Seconds. Keeps the cost of a collision finite at contact.
inline constexpr float soonest = 0.25F;

/// A neighbour as an obstacle.
struct Threats {
  Vecs offset;
  Vecs velocity;
  Floats reach;             ///< Metres between centres below which it costs.
  Floats wrong_side_reach;  ///< The same when it would pass on the right.
  Floats horizon;
  Floats weight;
  Floats remoteness;  ///< Its gap times its distance.
};

/// Grows with how deep within reach a velocity leads, and with how soon.
NPC_ALWAYS_INLINE Floats collision_cost(const Threats& threat, Vecs velocity) {
  const Vecs relative = minus(velocity, threat.velocity);
  const Floats approach = larger(dot(relative, threat.offset), Floats(0.0F));
  const Floats time = smaller(approach / (square(relative) + tiny), threat.horizon);
  const Floats miss = root(square(minus(threat.offset, times(relative, time))));
  const Floats reach = select(is_negative(cross(relative, threat.offset)), threat.wrong_side_reach, threat.reach);
  const Floats urgency = threat.weight * approach / (threat.remoteness + approach * soonest);
  return larger(reach - miss, Floats(0.0F)) * urgency;
}

/// As `would_touch`.
NPC_ALWAYS_INLINE Mask would_touch(Vecs offset, Vecs velocity, Floats reach, Floats seconds) {
  const Floats approach = dot(offset, velocity);
  const Floats nearest_at = smaller(approach / (square(velocity) + tiny * tiny), seconds);
  return less(square(minus(offset, times(velocity, nearest_at))), reach * reach) & is_positive(approach);
}

/// How each neighbour is expected to move, and whether that presses the body.
NPC_ALWAYS_INLINE void expect(const Sight& sight, Set have_way, Vecs wanted, std::uint32_t first, Outlook& outlook) {
  const Vecs offset = load_vecs(sight.offsets, first);
  const Vecs present = load_vecs(sight.velocities, first);
  const Vecs intent = load_vecs(sight.intents, first);
  const Floats radii = load(&sight.radii[first]);
  // One with right of way is taken at its word, if that is worse than what it is doing. One that is only coming to a
  // stop asks nothing of the others.
  const Mask is_heeded = members(have_way & ~sight.come_to_meet & ~sight.are_stopping, first);
  const Vecs velocity = either(is_heeded & at_most(dot(intent, offset), dot(present, offset)), intent, present);
  const Mask closes = is_heeded & is_negative(dot(velocity, offset));
  const Floats stops_in = select(closes & !members(sight.rank_is_lent, first),
                                 load(&sight.remaining[first]) / (root(square(velocity)) + tiny), Floats(endless));
  const Floats horizon = select(members(sight.same_queue & ~sight.rank_is_lent, first), Floats(queue_pressing_horizon),
                                Floats(pressing_horizon));
  outlook.pressing |= set_of(
      closes & would_touch({-offset.x, -offset.y}, velocity, radii + pressing_gap, smaller(horizon, stops_in)), first);
  store_vecs(outlook.velocities, first, velocity);
  store(&outlook.horizons[first], stops_in + pressing_horizon);

  const Vecs heading = load_vecs(sight.headings, first);
  const Mask is_ahead = is_positive(square(heading)) & !is_negative(dot(heading, wanted));
  const Mask is_followed = members(have_way, first) & (members(sight.same_queue, first) | is_ahead) &
                           less(load(&sight.distances[first]) - radii, Floats(queue_gap));
  outlook.followed |= set_of(is_followed & would_touch(offset, wanted, radii, Floats(queue_seconds)), first);
}

/// What a body brings to every neighbour alike.
struct Temper {
  float weight_of_others = 0;  ///< For one that has no right of way.
  float horizon = 0;
  float close_horizon = 0;
  float stops_in = 0;  ///< Seconds.
  float comfort = 0;
  Set ignored = 0;
  Set ignored_from_behind = 0;
  Set close = 0;
  Set taken_as_still = 0;
};

NPC_ALWAYS_INLINE Temper temper_of(const Crowd& crowd, Slot slot, const Sight& sight, Set have_way, PackedVec wanted,
                                   float remaining, const Outlook& outlook) {
  const Manners& manners = crowd.manners[slot];
  const bool stands = wanted.x == 0 && wanted.y == 0;
  const bool pressed = outlook.pressing != 0;
  const bool queues = outlook.followed != 0;
  // Held up, it stops keeping its distance, or it would hang back from any gap that is not clear all the way through.
  const float ease = 1 / (1 + manners.stalled * impatience);
  Temper temper;
  // Only the head of a queue gains anything by insisting.
  temper.weight_of_others = queues ? weight_theirs : weight_mine * std::max(0.0F, 1 - manners.stalled / patience);
  if (manners.dealings->cornered > 0) temper.weight_of_others = 0;
  if (pressed) temper.weight_of_others = weight_pressed;
  temper.horizon = stands ? standing_horizon : std::max(shortest_horizon, walking_horizon * ease);
  temper.close_horizon = stands ? standing_horizon : std::min(temper.horizon, queue_horizon);
  temper.stops_in = stands ? endless : remaining / (std::sqrt(wanted.x * wanted.x + wanted.y * wanted.y) + tiny);
  temper.comfort = comfort * ease;
  // It brakes for its own leader, so going round that would only keep it from ever catching up. Near a shared goal, it
  // first looks for a way round the others, and then closes up to them.
  temper.ignored = ((sight.lead_me & all_if(crowd.bodies[slot].drive == Drive::Route)) |
                    (sight.firm & sight.at_my_goal & all_if(manners.fruitless > close_up_after)) |
                    ((sight.mine | sight.behind) & all_if(temper.weight_of_others == 0))) &
                   ~outlook.pressing;
  temper.ignored_from_behind = sight.behind & all_if(!pressed && !queues);
  temper.close = all_if(stands) | sight.same_queue | sight.at_my_goal;
  temper.taken_as_still = all_if(stands) & ~have_way;
  return temper;
}

NPC_ALWAYS_INLINE void weigh(const Sight& sight, const Temper& temper, Vecs wanted, std::uint32_t first,
                             Outlook& outlook) {
  const Vecs offset = load_vecs(sight.offsets, first);
  const Vecs expected = load_vecs(outlook.velocities, first);
  const Floats distance = load(&sight.distances[first]);
  const Floats radii = load(&sight.radii[first]);
  const Mask presses = members(outlook.pressing, first);
  const Mask is_close = members(temper.close, first);
  const Mask is_in_front = is_positive(dot(offset, wanted));
  const Mask counts = members(sight.seen & ~temper.ignored, first) & is_positive(distance) &
                      (is_in_front | !members(temper.ignored_from_behind, first));

  Floats weight = select(members(sight.firm, first), Floats(weight_firm), Floats(temper.weight_of_others));
  weight = select(members(sight.theirs, first), Floats(weight_theirs), weight);
  weight = select(presses, Floats(weight_pressing), weight);
  Floats horizon = select(is_close, Floats(temper.close_horizon), Floats(temper.horizon));
  horizon = smaller(horizon, select(presses, Floats(endless), Floats(temper.stops_in)));
  horizon = smaller(horizon, select(members(sight.priority_lower & sight.mine, first), Floats(pressing_horizon),
                                    load(&outlook.horizons[first])));

  const Floats reach = radii + select(is_close, Floats(least_comfort), Floats(temper.comfort));
  const Mask is_opposed =
      is_negative(dot(wanted, load_vecs(sight.headings, first))) & !members(sight.same_queue, first);
  const Floats margin =
      select(is_opposed & is_negative(dot(wanted, expected)), Floats(wrong_side_margin), Floats(0.0F));
  const Threats threat{offset,
                       either(members(temper.taken_as_still, first), {0.0F, 0.0F}, expected),
                       smaller(reach, distance),
                       smaller(reach + margin, distance),
                       horizon,
                       weight / reach,
                       larger(distance - radii, Floats(0.0F)) * distance + tiny};
  store_vecs(outlook.velocities, first, threat.velocity);
  store(&outlook.reaches[first], threat.reach);
  store(&outlook.wrong_side_reaches[first], threat.wrong_side_reach);
  store(&outlook.horizons[first], threat.horizon);
  store(&outlook.weights[first], threat.weight);
  store(&outlook.remoteness[first], threat.remoteness);
  outlook.threats |= set_of(counts, first);
  outlook.oncoming |= set_of(counts & is_opposed & is_in_front, first);
  outlook.in_the_way |= set_of(counts & is_positive(collision_cost(threat, wanted)), first);
}

inline void assess(const Crowd& crowd, Slot slot, const Sight& sight, PackedVec wanted, float remaining,
                   Outlook& outlook) {
  const Set have_way = (sight.theirs | (sight.firm & sight.rank_higher)) & sight.seen;
  for (std::uint32_t first = 0; first < sight.count; first += width)
    expect(sight, have_way, in_each_lane(wanted), first, outlook);
  const Temper temper = temper_of(crowd, slot, sight, have_way, wanted, remaining, outlook);
  for (std::uint32_t first = 0; first < sight.count; first += width)
    weigh(sight, temper, in_each_lane(wanted), first, outlook);
}
