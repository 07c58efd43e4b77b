// Choosing a velocity from a fan, with a lane for each. Standing still when the body wants to walk costs 1.

/// The cost of a change of velocity, beside that of leaving the wanted one. It keeps a body from dithering.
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

NPC_ALWAYS_INLINE Vecs offered(const Dilemma& dilemma, const Fan& fan, std::uint32_t first) {
  const Vecs forward = in_each_lane(dilemma.forward);
  const Floats ahead = load(&fan.ahead[first]);
  const Floats left = load(&fan.left[first]);
  const Mask is_wanted = members(1U << Fan::wanted, first);
  Vecs velocity{forward.x * ahead - forward.y * left, forward.y * ahead + forward.x * left};
  velocity = either(is_wanted, in_each_lane(dilemma.wanted), velocity);
  velocity = either(members(1U << Fan::present, first), in_each_lane(dilemma.going_on), velocity);
  if (dilemma.walls.empty()) return velocity;
  for (const WallAhead& wall : dilemma.walls) velocity = kept_off(velocity, wall, true);
  // In a corner, sliding along one wall leads into the other.
  if (dilemma.walls.size() > 1) {
    for (const WallAhead& wall : dilemma.walls) velocity = kept_off(velocity, wall, false);
  }
  return either(is_wanted & Mask(dilemma.follows_route), in_each_lane(dilemma.wanted), velocity);
}

NPC_ALWAYS_INLINE Floats effort_of(const Dilemma& dilemma, Vecs velocity) {
  const Vecs liked = in_each_lane(dilemma.liked);
  const Floats change = square(minus(velocity, in_each_lane(dilemma.present)));
  return (square(minus(velocity, liked)) + change * weight_change + cross(liked, velocity) * dilemma.keep_right) *
         dilemma.effort_scale;
}

inline Choice choose(const Sight& sight, const Outlook& outlook, const Dilemma& dilemma) {
  const Fan& fan = *dilemma.fan;
  Fan::Lanes xs;
  Fan::Lanes ys;
  Fan::Lanes efforts;
  std::uint32_t best = 0;
  float least = endless;
  for (std::uint32_t first = 0; first < Fan::size; first += width) {
    const Vecs velocity = offered(dilemma, fan, first);
    store(&xs[first], velocity.x);
    store(&ys[first], velocity.y);
    Floats cost = effort_of(dilemma, velocity);
    store(&efforts[first], cost);
    // Threats only add to a cost, so most of the fan is out of the running on effort alone.
    if (bits_of(less(cost, Floats(least))) == 0) continue;
    for (Set rest = outlook.threats; rest != 0; rest &= rest - 1) {
      const std::uint32_t i = lowest_of(rest);
      cost = cost + collision_cost({{sight.offsets.x[i], sight.offsets.y[i]},
                                    {outlook.velocities.x[i], outlook.velocities.y[i]},
                                    outlook.reaches[i],
                                    outlook.wrong_side_reaches[i],
                                    outlook.horizons[i],
                                    outlook.weights[i],
                                    outlook.remoteness[i]},
                                   velocity);
    }
    cost = smaller(cost, Floats(endless));
    const float least_here = least_of(cost);
    best = least_here < least ? first + lowest_of(bits_of(equal(cost, Floats(least_here)))) : best;
    least = std::min(least, least_here);
  }
  return {Vec{xs[best], ys[best]}, least - efforts[best]};
}
