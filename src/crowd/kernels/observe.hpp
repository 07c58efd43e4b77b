// What a body sees of each neighbour, and which of the two goes first. See right_of_way.hpp.

/// The cosine of the widest angle between two who are going the same way.
inline constexpr float same_way = 0.5F;

/// Masks of neighbours that are needed only to settle precedence.
struct Relations {
  NeighbourMask outranked = 0;  ///< The body outranks them, with ties broken by slot.
  NeighbourMask follow_me = 0;
  NeighbourMask walled_in = 0;
  NeighbourMask have_settled = 0;
  NeighbourMask ahead = 0;  ///< Its peers that go the same way, or to the same gate, and are in front.
  NeighbourMask behind = 0;
};

NPC_ALWAYS_INLINE Mask is_hidden(const LocalWalls& walls, Vecs offset) {
  Mask hidden = false;
  for (std::uint32_t i = 0; i < walls.count; ++i) {
    const Vecs from = in_each_lane(walls.from[i]);
    const Vecs to = in_each_lane(walls.to[i]);
    const Vecs along = minus(to, from);
    hidden = hidden | (is_negative(cross(from, along) * cross(along, minus(offset, from))) &
                       is_negative(cross(offset, from) * cross(offset, to)));
  }
  return hidden;
}

/// `right_of_way` is the low byte of a word.
NPC_ALWAYS_INLINE Mask is_among(Ints right_of_way, RightOfWay first, RightOfWay last) {
  return less(Ints(static_cast<int>(first) - 1), right_of_way) & less(right_of_way, Ints(static_cast<int>(last) + 1));
}

/// The neighbours whose right of way is close enough to the body's for position, not rank, to decide who goes first.
NPC_ALWAYS_INLINE Mask can_queue_with(RightOfWay mine, Ints theirs) {
  if (mine < RightOfWay::Waiting || mine > RightOfWay::Inside) return false;
  return is_among(theirs, mine <= RightOfWay::Walking ? RightOfWay::Waiting : RightOfWay::Walking,
                  mine == RightOfWay::Waiting ? RightOfWay::Walking : RightOfWay::Inside);
}

NPC_ALWAYS_INLINE void compare_ranks(const NeighbourView& mine, Slot slot, const Quad& theirs, std::uint32_t first,
                                     NeighbourSet& nearby, Relations& relations) {
  // Ranks are unsigned and SIMD comparisons are signed, so the top bits are flipped.
  constexpr std::uint32_t sign = 1U << 31U;
  const Ints low = theirs.a ^ in_each_lane(sign);
  const Ints high = theirs.b ^ in_each_lane(sign);
  const Ints my_low = in_each_lane(static_cast<std::uint32_t>(mine.rank) ^ sign);
  const Ints my_high = in_each_lane(static_cast<std::uint32_t>(mine.rank >> 32U) ^ sign);
  const Mask higher = less(my_high, high) | (equal(my_high, high) & less(my_low, low));
  const Mask tied = equal(my_high, high) & equal(my_low, low);
  nearby.rank_higher |= set_of(higher, first);
  relations.outranked |= set_of(!(higher | (tied & less(load(&nearby.slots[first]), in_each_lane(slot)))), first);
  nearby.rank_is_inherited |= set_of(has_any(theirs.a ^ in_each_lane(inheritance_mask), inheritance_mask), first);
  nearby.are_idle |= set_of(!has_any(theirs.b, ~0U << (right_of_way_shift - 32)), first);
}

NPC_ALWAYS_INLINE void observe_lanes(const Crowd& crowd, Slot slot, const LocalWalls& walls, std::uint32_t first,
                                     NeighbourSet& nearby, Relations& relations) {
  const NeighbourView& mine = crowd.views[slot];
  const Records others = views_at(crowd, &nearby.slots[first]);
  const Quad motion = load_quad(others.data(), offsetof(NeighbourView, position));
  const Quad course = load_quad(others.data(), offsetof(NeighbourView, intent));
  const Quad sizes = load_quad(others.data(), offsetof(NeighbourView, radius));
  const Quad marks = load_quad(others.data(), offsetof(NeighbourView, rank));
  const Vecs offset = minus(first_pair(motion), in_each_lane(mine.position));
  const Vecs heading = second_pair(course);
  const Floats distance = root(square(offset));
  const Floats radii = as_floats(sizes.a) + mine.radius;
  store_vecs(nearby.offsets, first, offset);
  store_vecs(nearby.velocities, first, second_pair(motion));
  store_vecs(nearby.intents, first, first_pair(course));
  store_vecs(nearby.headings, first, heading);
  store(&nearby.distances[first], distance);
  store(&nearby.radii[first], radii);
  store(&nearby.remaining[first], as_floats(sizes.b));

  const Mask is_apart = less(radii, distance);
  const Mask is_known = less(square(plus(offset, in_each_lane(walls.from_anchor))), Floats(walls.known_squared));
  nearby.seen &= ~set_of(is_apart & is_known & is_hidden(walls, offset), first);
  nearby.unsure |= set_of(is_apart & !is_known, first);

  compare_ranks(mine, slot, marks, first, nearby, relations);
  const Ints right_of_way = marks.d & Ints(0xff);
  const Ints priority = (marks.d & Ints(0xff00)) ^ Ints(0x8000);
  const Ints my_priority = (mine.priority + 128) * 0x100;
  const Ints outcome = marks.d & Ints(0x7f000000);
  const Mask is_walled_in = equal(outcome, Ints(static_cast<int>(WalkState::Blocked) << 24));
  nearby.unyielding |= set_of(has_any(marks.d, 0xff0000), first);
  nearby.priority_lower |= set_of(less(priority, my_priority), first);
  nearby.may_sleep |= set_of(equal(right_of_way, Ints(static_cast<int>(RightOfWay::Idle))) |
                                 equal(right_of_way, Ints(static_cast<int>(RightOfWay::Cornered))),
                             first);
  nearby.lead_me |= set_of(equal(load(&nearby.slots[first]), in_each_lane(mine.leader)), first);
  relations.follow_me |= set_of(equal(marks.c, in_each_lane(slot)), first);
  relations.walled_in |= set_of(is_walled_in, first);
  static_assert(static_cast<int>(WalkState::Stopped) == 0);
  relations.have_settled |= set_of(!(is_walled_in | equal(outcome, Ints(0))), first);

  const Mask same_queue = equal(sizes.d, in_each_lane(mine.queue)) & Mask(mine.queue != 0);
  const Mask can_queue = can_queue_with(mine.right_of_way, right_of_way);
  const Mask is_peer = equal(priority, my_priority) & can_queue;
  const Vecs my_heading = in_each_lane(mine.heading);
  const Floats agreement = dot(my_heading, heading);
  nearby.same_way |= set_of(less(Floats(same_way), agreement), first);
  nearby.opposed |= set_of(less(agreement, Floats(-same_way)), first);
  const Floats lead_on_the_way =
      select(less(Floats(same_way), agreement), dot(offset, plus(my_heading, heading)), Floats(0.0F));
  const Floats lead = select(same_queue, Floats(mine.queue_distance) - as_floats(sizes.c), lead_on_the_way);
  nearby.same_queue |= set_of(same_queue, first);
  nearby.in_front |= set_of(can_queue & is_positive(lead), first);
  relations.ahead |= set_of(is_peer & is_positive(lead), first);
  relations.behind |= set_of(is_peer & is_negative(lead), first);
}

/// Each neighbour goes by the first of these rules that applies to it.
NPC_ALWAYS_INLINE void settle_precedence(const Crowd& crowd, Slot slot, const Relations& relations,
                                         NeighbourSet& nearby) {
  const NeighbourView& mine = crowd.views[slot];
  NeighbourMask open = nearby.seen;
  const auto rule = [&open](NeighbourMask those, NeighbourMask& precedence) {
    precedence |= those & open;
    open &= ~those;
  };
  const auto by_rank = [&](NeighbourMask those) {
    rule(those & relations.outranked, nearby.mine);
    rule(those, nearby.theirs);
  };
  rule(std::exchange(nearby.unyielding, 0), nearby.unyielding);
  rule(all_if(mine.unyielding), nearby.mine);
  by_rank((relations.outranked & all_if(mine.rank_is_inherited())) | (~relations.outranked & nearby.rank_is_inherited));

  // Bodies that have settled at a shared goal keep their places against latecomers.
  for (const std::uint32_t i : SetBits(relations.have_settled & nearby.seen)) {
    if (has_settled_at_my_goal(crowd, slot, nearby.slots[i])) nearby.at_my_goal |= 1U << i;
  }
  rule(nearby.at_my_goal, nearby.unyielding);
  for (const std::uint32_t i : SetBits(open & all_if(mine.has_settled()))) {
    if (has_settled_at_my_goal(crowd, nearby.slots[i], slot)) rule(1U << i, nearby.behind);
  }
  nearby.come_to_meet = nearby.lead_me & relations.follow_me;
  rule(nearby.lead_me & ~relations.follow_me, nearby.theirs);
  rule(relations.follow_me & ~nearby.lead_me, nearby.behind);

  // Two bodies that are both walled in do not make room for each other, since neither would gain.
  rule(relations.walled_in & all_if(mine.right_of_way == RightOfWay::Returning && mine.outcome == WalkState::Blocked),
       nearby.behind);
  // Among those going the same way, the one in front goes first. Pressing from behind is what jams a door.
  rule(relations.ahead, nearby.theirs);
  rule(relations.behind, nearby.behind);
  by_rank(open);
}

inline void observe(const Crowd& crowd, Slot slot, const LocalWalls& walls, NeighbourSet& nearby) {
  Relations relations;
  nearby.seen = (1U << nearby.count) - 1;
  for (std::uint32_t first = 0; first < nearby.count; first += width)
    observe_lanes(crowd, slot, walls, first, nearby, relations);
  nearby.unsure &= nearby.seen;
  settle_precedence(crowd, slot, relations, nearby);
}
