// One step of the coasting bodies, one in each lane. It does in floats what steering.cpp and facing.cpp do for a body
// that decides.

// A body is loaded as quads of 16 bytes.
static_assert(offsetof(Body, next_velocity) == offsetof(Body, velocity) + 8);
static_assert(offsetof(Body, max_turn) == offsetof(Body, facing) + 8);
static_assert(offsetof(Body, pace) == offsetof(Body, acceleration) + 4 &&
              offsetof(Body, radius) == offsetof(Body, acceleration) + 8 &&
              offsetof(Body, progress) == offsetof(Body, acceleration) + 12);

/// How many slots ahead records are prefetched.
inline constexpr std::size_t bodies_ahead = 48;

/// As `ease_turn`.
NPC_ALWAYS_INLINE Vecs eased(Vecs facing, Vecs max_turn, Vecs look, float share) {
  const Floats leftward = cross(facing, look);
  const Floats onward = dot(facing, look);
  const Mask turns = less(onward * facing_tolerance, larger(leftward, -leftward));
  if (bits_of(turns) == 0) return facing;
  const Floats sine = select(is_negative(onward), Floats(1.0F), larger(leftward, -leftward)) * share;
  const Floats cosine = Floats(1 - share) + larger(onward, Floats(0.0F)) * share;
  const Floats size = root(sine * sine + cosine * cosine);
  const Vecs turn = either(less(cosine, max_turn.x * size), max_turn, {cosine / size, sine / size});
  const Floats signed_sine = select(is_negative(leftward), -turn.y, turn.y);
  const Vecs turned{facing.x * turn.x - facing.y * signed_sine, facing.x * signed_sine + facing.y * turn.x};
  // One step of Newton's method keeps rounding from building up in its length.
  return either(turns, times(turned, Floats(1.5F) - square(turned) * 0.5F), facing);
}

inline float coast(Crowd& crowd, std::span<const Slot> slots) {
  const double seconds = crowd.step_seconds;
  const auto step = static_cast<float>(seconds);
  Body* const all_bodies = unguarded(crowd.bodies).data();
  NeighbourView* const all_views = crowd.views.data();
  const float turn_share = eased_share(crowd);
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
    const Vecs look = first_pair(load_quad(bodies.data(), offsetof(Body, look)));
    const Vecs intent = first_pair(course);
    const Vecs heading = second_pair(course);

    const Vecs change = minus(intent, present);
    const Floats wanted_change = root(square(change));
    const Floats most_change = as_floats(sizes.a) * step;
    const Vecs velocity =
        either(less(most_change, wanted_change),
               plus(present, times(change, most_change / larger(wanted_change, most_change))), intent);
    const Vecs facing = eased(first_pair(turning), second_pair(turning), look, turn_share);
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
