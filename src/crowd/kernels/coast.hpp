// One step of the coasting bodies, one in each lane. It does in floats what steering.cpp does for a body that decides.

// A body is loaded as three quads of 16 bytes.
static_assert(offsetof(Body, next_velocity) == offsetof(Body, velocity) + 8);
static_assert(offsetof(Body, max_turn) == offsetof(Body, facing) + 8);
static_assert(offsetof(Body, pace) == offsetof(Body, acceleration) + 4 &&
              offsetof(Body, radius) == offsetof(Body, acceleration) + 8 &&
              offsetof(Body, progress) == offsetof(Body, acceleration) + 12);

/// How many slots ahead records are prefetched.
inline constexpr std::size_t bodies_ahead = 48;

/// As `turn_with`, for a body that has a heading.
NPC_ALWAYS_INLINE Vecs turned(Vecs facing, Vecs max_turn, Floats pace, Vecs heading, Vecs intent) {
  const Vecs towards = plus(intent, times(heading, pace * 0.5F));
  const Floats size = root(square(towards));
  const Floats leftward = cross(facing, towards);
  const Floats onward = dot(facing, towards);
  const Mask turns = less(larger(smaller(Floats(sidestep_speed), pace * sidestep_share), Floats(tiny)), size) &
                     !less(larger(leftward, -leftward), onward * facing_tolerance);
  const Floats sine = select(is_negative(leftward), -max_turn.y, max_turn.y);
  const Vecs part_way{facing.x * max_turn.x - facing.y * sine, facing.x * sine + facing.y * max_turn.x};
  // One step of Newton's method keeps rounding from building up in its length.
  const Vecs unit = times(part_way, Floats(1.5F) - square(part_way) * 0.5F);
  const Floats divisor = larger(size, Floats(tiny));
  return either(turns, either(less(onward, max_turn.x * size), unit, {towards.x / divisor, towards.y / divisor}),
                facing);
}

inline float coast(Crowd& crowd, std::span<const Slot> slots) {
  const double seconds = crowd.step_seconds;
  const auto step = static_cast<float>(seconds);
  Body* const all_bodies = unguarded(crowd.bodies).data();
  NeighbourView* const all_views = crowd.views.data();
  Floats fastest = 0.0F;
  for (std::size_t first = 0; first < slots.size(); first += width) {
    // The hardware prefetcher does not keep up with two arrays that are read with gaps.
    for (std::size_t ahead = slots[first] + bodies_ahead;
         ahead < std::min<std::size_t>(slots[first] + bodies_ahead + width + width / 2 + 1, crowd.bodies.size());
         ++ahead)
      base::prefetch_all(all_bodies[ahead], all_views[ahead]);
    const std::array<std::byte*, width> bodies = records_at<std::byte>(all_bodies, &slots[first]);
    const Quad course =
        load_quad(records_at<const std::byte>(all_views, &slots[first]).data(), offsetof(NeighbourView, intent));
    const Quad turning = load_quad(bodies.data(), offsetof(Body, facing));
    Quad sizes = load_quad(bodies.data(), offsetof(Body, acceleration));
    const Vecs present = second_pair(load_quad(bodies.data(), offsetof(Body, velocity)));
    const Vecs intent = first_pair(course);
    const Vecs heading = second_pair(course);

    const Vecs change = minus(intent, present);
    const Floats wanted_change = root(square(change));
    const Floats most_change = as_floats(sizes.a) * step;
    const Vecs velocity =
        either(less(most_change, wanted_change),
               plus(present, times(change, most_change / larger(wanted_change, most_change))), intent);
    const Vecs facing = turned(first_pair(turning), second_pair(turning), as_floats(sizes.b), heading, intent);
    sizes.d = as_ints(as_floats(sizes.d) + dot(velocity, heading) * step);
    fastest = larger(fastest, square(velocity));
    store_quad(bodies.data(), offsetof(Body, velocity), quad_of(velocity, velocity));
    store_quad(bodies.data(), offsetof(Body, facing), quad_of(facing, second_pair(turning)));
    store_quad(bodies.data(), offsetof(Body, acceleration), sizes);
  }
  for (const Slot slot : slots) {
    Body& body = all_bodies[slot];
    const PackedVec velocity = body.velocity;
    const Vec position = body.position + Vec(velocity) * seconds;
    body.position = position;
    all_views[slot].position = position;
    all_views[slot].velocity = velocity;
  }
  return -least_of(-fastest);
}
