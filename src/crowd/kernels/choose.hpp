// Scores the sample velocities, one in each lane, and picks the cheapest. Standing still when the body would prefer to
// walk costs 1.

/// The weight of a change from the present velocity, relative to that of leaving the preferred one. It stops dithering.
inline constexpr float weight_change = 0.2F;

/// Bends the velocities that would run into a wall so that they slide along it, or else shortens them.
NPC_ALWAYS_INLINE Vecs kept_off(Vecs velocity, const WallAhead& wall, bool slides) {
  const Vecs towards = in_each_lane(wall.towards);
  const Floats approach = dot(velocity, towards);
  const Floats sideways = cross(velocity, towards);
  const Mask clears = at_most(square(velocity) * wall.clearing, sideways * sideways);
  const Floats excess = select(clears, Floats(0.0F), larger(approach - wall.allowed, Floats(0.0F)));
  if (slides) return minus(velocity, times(towards, excess));
  return times(velocity, Floats(1.0F) - excess / larger(approach, Floats(wall.allowed)));
}

NPC_ALWAYS_INLINE Vecs sample_velocities(const SamplingQuery& query, const SamplePattern& pattern,
                                         std::uint32_t first) {
  const Vecs forward = in_each_lane(query.forward);
  const Floats ahead = load(&pattern.ahead[first]);
  const Floats left = load(&pattern.left[first]);
  const Mask is_wanted = members(1U << SamplePattern::preferred, first);
  Vecs velocity{forward.x * ahead - forward.y * left, forward.y * ahead + forward.x * left};
  velocity = either(is_wanted, in_each_lane(query.preferred), velocity);
  velocity = either(members(1U << SamplePattern::present, first), in_each_lane(query.capped_present), velocity);
  if (query.walls.empty()) return velocity;
  for (const WallAhead& wall : query.walls) velocity = kept_off(velocity, wall, true);
  // In a corner, sliding along one wall leads into the other.
  if (query.walls.size() > 1) {
    for (const WallAhead& wall : query.walls) velocity = kept_off(velocity, wall, false);
  }
  return either(is_wanted & Mask(query.follows_route), in_each_lane(query.preferred), velocity);
}

NPC_ALWAYS_INLINE Floats effort_of(const SamplingQuery& query, Vecs velocity) {
  const Vecs reference = in_each_lane(query.reference);
  const Floats change = square(minus(velocity, in_each_lane(query.present)));
  return (square(minus(velocity, reference)) + change * weight_change + cross(reference, velocity) * query.keep_right) *
         query.effort_scale;
}

inline BestSample choose(const NeighbourSet& nearby, const VelocityObstacles& obstacles, const SamplingQuery& query) {
  const SamplePattern& pattern = *query.pattern;
  SamplePattern::Lanes xs;
  SamplePattern::Lanes ys;
  SamplePattern::Lanes efforts;
  std::uint32_t best = 0;
  float least = endless;
  for (std::uint32_t first = 0; first < SamplePattern::size; first += width) {
    const Vecs velocity = sample_velocities(query, pattern, first);
    store(&xs[first], velocity.x);
    store(&ys[first], velocity.y);
    Floats cost = effort_of(query, velocity);
    store(&efforts[first], cost);
    // Obstacles only add to a cost, so samples whose effort alone exceeds the best cost so far are skipped.
    if (bits_of(less(cost, Floats(least))) == 0) continue;
    for (const std::uint32_t i : SetBits(obstacles.active)) {
      cost = cost + collision_cost({{nearby.offsets.x[i], nearby.offsets.y[i]},
                                    {obstacles.velocities.x[i], obstacles.velocities.y[i]},
                                    obstacles.reaches[i],
                                    obstacles.wrong_side_reaches[i],
                                    obstacles.horizons[i],
                                    obstacles.weights[i],
                                    obstacles.remoteness[i]},
                                   velocity);
    }
    cost = smaller(cost, Floats(endless));
    const float least_here = least_of(cost);
    best = least_here < least ? first + lowest_of(bits_of(equal(cost, Floats(least_here)))) : best;
    least = std::min(least, least_here);
  }
  return {Vec{xs[best], ys[best]}, least - efforts[best]};
}
