// What a body sees of each neighbour, and which of the two goes first. See right_of_way.hpp.

/// The cosine of the widest angle between two who are going the same way.
inline constexpr float same_way = 0.5F;

/// What only matters to precedence.
struct Relations {
  Set outranked = 0;  ///< By the body, with ties broken.
  Set follow_me = 0;
  Set walled_in = 0;
  Set have_settled = 0;
  Set ahead = 0;  ///< Going the same way as the body, and its equal.
  Set behind = 0;
};

NPC_ALWAYS_INLINE Mask is_hidden(const WallsInView& walls, Vecs offset) {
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

/// `standing` is the low byte of a word.
NPC_ALWAYS_INLINE Mask is_among(Ints standing, Standing first, Standing last) {
  return less(Ints(static_cast<int>(first) - 1), standing) & less(standing, Ints(static_cast<int>(last) + 1));
}

/// Those whose standing lets them go in file with a body of this one: under way with it, or queueing with it.
NPC_ALWAYS_INLINE Mask keeps_file_with(Standing mine, Ints theirs) {
  if (mine < Standing::Waiting || mine > Standing::Inside) return false;
  return is_among(theirs, mine <= Standing::Walking ? Standing::Waiting : Standing::Walking,
                  mine == Standing::Waiting ? Standing::Walking : Standing::Inside);
}

NPC_ALWAYS_INLINE void compare_ranks(const Signal& mine, Slot slot, const Quad& theirs, std::uint32_t first,
                                     Sight& sight, Relations& relations) {
  // Ranks have no sign, and lanes do.
  constexpr std::uint32_t sign = 1U << 31U;
  const Ints low = theirs.a ^ in_each_lane(sign);
  const Ints high = theirs.b ^ in_each_lane(sign);
  const Ints my_low = in_each_lane(static_cast<std::uint32_t>(mine.rank) ^ sign);
  const Ints my_high = in_each_lane(static_cast<std::uint32_t>(mine.rank >> 32U) ^ sign);
  const Mask higher = less(my_high, high) | (equal(my_high, high) & less(my_low, low));
  const Mask tied = equal(my_high, high) & equal(my_low, low);
  sight.rank_higher |= set_of(higher, first);
  relations.outranked |= set_of(!(higher | (tied & less(load(&sight.slots[first]), in_each_lane(slot)))), first);
  sight.rank_is_lent |= set_of(has_any(theirs.a ^ in_each_lane(lending_mask), lending_mask), first);
  sight.are_stopping |= set_of(!has_any(theirs.b, ~0U << (standing_shift - 32)), first);
}

NPC_ALWAYS_INLINE void observe_lanes(const Crowd& crowd, Slot slot, const WallsInView& walls, std::uint32_t first,
                                     Sight& sight, Relations& relations) {
  const Signal& mine = crowd.signals[slot];
  const Records others = signals_at(crowd, &sight.slots[first]);
  const Quad motion = load_quad(others.data(), offsetof(Signal, position));
  const Quad course = load_quad(others.data(), offsetof(Signal, intent));
  const Quad sizes = load_quad(others.data(), offsetof(Signal, radius));
  const Quad marks = load_quad(others.data(), offsetof(Signal, rank));
  const Vecs offset = minus(first_pair(motion), in_each_lane(mine.position));
  const Vecs heading = second_pair(course);
  const Floats distance = root(square(offset));
  const Floats radii = as_floats(sizes.a) + mine.radius;
  store_vecs(sight.offsets, first, offset);
  store_vecs(sight.velocities, first, second_pair(motion));
  store_vecs(sight.intents, first, first_pair(course));
  store_vecs(sight.headings, first, heading);
  store(&sight.distances[first], distance);
  store(&sight.radii[first], radii);
  store(&sight.remaining[first], as_floats(sizes.b));

  const Mask is_apart = less(radii, distance);
  const Mask is_known = less(square(plus(offset, in_each_lane(walls.from_anchor))), Floats(walls.known_squared));
  sight.seen &= ~set_of(is_apart & is_known & is_hidden(walls, offset), first);
  sight.unsure |= set_of(is_apart & !is_known, first);

  compare_ranks(mine, slot, marks, first, sight, relations);
  const Ints standing = marks.d & Ints(0xff);
  const Ints priority = (marks.d & Ints(0xff00)) ^ Ints(0x8000);
  const Ints my_priority = (mine.priority + 128) * 0x100;
  const Ints outcome = marks.d & Ints(0x7f000000);
  const Mask is_walled_in = equal(outcome, Ints(static_cast<int>(WalkState::Blocked) << 24));
  sight.firm |= set_of(has_any(marks.d, 0xff0000), first);
  sight.priority_lower |= set_of(less(priority, my_priority), first);
  sight.may_sleep |= set_of(equal(standing, Ints(static_cast<int>(Standing::Idle))) |
                                equal(standing, Ints(static_cast<int>(Standing::Cornered))),
                            first);
  sight.lead_me |= set_of(equal(load(&sight.slots[first]), in_each_lane(mine.leader)), first);
  relations.follow_me |= set_of(equal(marks.c, in_each_lane(slot)), first);
  relations.walled_in |= set_of(is_walled_in, first);
  static_assert(static_cast<int>(WalkState::Stopped) == 0);
  relations.have_settled |= set_of(!(is_walled_in | equal(outcome, Ints(0))), first);

  const Mask same_queue = equal(sizes.d, in_each_lane(mine.queue)) & Mask(mine.queue != 0);
  const Mask is_peer = equal(priority, my_priority) & keeps_file_with(mine.standing, standing);
  const Vecs my_heading = in_each_lane(mine.heading);
  const Floats lead_on_the_way =
      select(less(Floats(same_way), dot(my_heading, heading)), dot(offset, plus(my_heading, heading)), Floats(0.0F));
  const Floats lead = select(same_queue, Floats(mine.queue_distance) - as_floats(sizes.c), lead_on_the_way);
  sight.same_queue |= set_of(same_queue, first);
  relations.ahead |= set_of(is_peer & is_positive(lead), first);
  relations.behind |= set_of(is_peer & is_negative(lead), first);
}

/// Each neighbour goes by the first of these rules that applies to it.
NPC_ALWAYS_INLINE void settle_precedence(const Crowd& crowd, Slot slot, const Relations& relations, Sight& sight) {
  const Signal& mine = crowd.signals[slot];
  Set open = sight.seen;
  const auto rule = [&open](Set those, Set& precedence) {
    precedence |= those & open;
    open &= ~those;
  };
  const auto by_rank = [&](Set those) {
    rule(those & relations.outranked, sight.mine);
    rule(those, sight.theirs);
  };
  rule(std::exchange(sight.firm, 0), sight.firm);
  rule(all_if(mine.firm), sight.mine);
  by_rank((relations.outranked & all_if(mine.rank_is_lent())) | (~relations.outranked & sight.rank_is_lent));

  // Nobody turns those who got there first out of their places.
  for (Set rest = relations.have_settled & sight.seen; rest != 0; rest &= rest - 1) {
    if (has_settled_at_my_goal(crowd, slot, sight.slots[lowest_of(rest)])) sight.at_my_goal |= 1U << lowest_of(rest);
  }
  rule(sight.at_my_goal, sight.firm);
  for (Set rest = open & all_if(mine.has_settled()); rest != 0; rest &= rest - 1) {
    if (has_settled_at_my_goal(crowd, sight.slots[lowest_of(rest)], slot)) rule(1U << lowest_of(rest), sight.behind);
  }
  sight.come_to_meet = sight.lead_me & relations.follow_me;
  rule(sight.lead_me & ~relations.follow_me, sight.theirs);
  rule(relations.follow_me & ~sight.lead_me, sight.behind);

  // Neither of two who are walled in gains by the other's making room.
  rule(relations.walled_in & all_if(mine.standing == Standing::Returning && mine.outcome == WalkState::Blocked),
       sight.behind);
  // Among those going the same way, the one in front goes first. Pressing from behind is what jams a door.
  rule(relations.ahead, sight.theirs);
  rule(relations.behind, sight.behind);
  by_rank(open);
}

inline void observe(const Crowd& crowd, Slot slot, const WallsInView& walls, Sight& sight) {
  Relations relations;
  sight.seen = (1U << sight.count) - 1;
  for (std::uint32_t first = 0; first < sight.count; first += width)
    observe_lanes(crowd, slot, walls, first, sight, relations);
  sight.unsure &= sight.seen;
  settle_precedence(crowd, slot, relations, sight);
}
