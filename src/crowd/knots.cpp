#include "crowd/knots.hpp"

#include "crowd/dead_ends.hpp"
#include "crowd/route.hpp"
#include "crowd/walls.hpp"

namespace npc::crowd {
namespace {

// Seconds of being pressed without moving after which a body is cornered, and for which it then counts as such.
constexpr float cornered_after = 1;
constexpr float cornered_for = 1.5F;
// Time spent waiting for somebody else to make room counts towards that at this rate.
constexpr float relayed_strain = 0.2F;
// Seconds of standstill before a promotion. Those in a queue wait longer, for that is what a queue is like.
constexpr float promoted_after = 2.5F;
constexpr float queueing_rate = 0.25F;
// The pull of the way on, beside that off the walls, which has to win in a nook.
constexpr double onward_share = 0.7;
// Radians by which a way out is turned at random, so that a try which failed is not repeated exactly.
constexpr double escape_spread = 0.9;

/// Whether the body's way out is only held up by somebody who should make room in turn.
bool waits_for_room(const Manners& manners, const Surroundings& surroundings) {
  const std::span<const Neighbour> neighbours = surroundings.neighbours();
  return manners.dodging && std::any_of(neighbours.begin(), neighbours.end(), [&](const Neighbour& neighbour) {
           const bool gives_way =
               neighbour.precedence == Precedence::Mine || neighbour.precedence == Precedence::Behind;
           return gives_way && neighbour.gap < touching_gap && dot(neighbour.offset, manners.dodge) > 0;
         });
}

}  // namespace

Vec escape_velocity(Crowd& crowd, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const Vec onwards = crowd.manners[slot].escape;
  const double reach = body.radius + touching_gap;
  Vec off_walls;
  for_each_wall_near(crowd, slot, reach, [&](base::Segment wall) {
    const Vec away = body.position - nearest_on(wall, body.position);
    const double apart = length(away);
    if (apart < reach && dot(away, onwards) < apart / 2)
      off_walls += unit_or(away, {}) * ((reach - apart) / touching_gap);
  });
  return unit_or(no_longer_than(off_walls, 1) + onwards * onward_share, left_of(onwards)) *
         crowd.traits[slot].walk_speed;
}

void review_pressure(Crowd& crowd, Slot slot, const Surroundings& surroundings, const Pressure& pressure) {
  const auto seconds = static_cast<float>(crowd.think_seconds());
  const Body& body = crowd.bodies[slot];
  Manners& manners = crowd.manners[slot];
  const bool pressed = pressure.presser != none;
  const bool creeps = length_squared(body.velocity) < base::squared(creeping_speed);
  manners.calm = pressed || (manners.dodging && body.drive == Drive::Stand) ? 0 : manners.calm + seconds;
  const Standing lender = standing_of(manners.lent_rank);
  if (lender >= Standing::Waiting && lender != Standing::Cornered) manners.returns = 0;
  review_break(crowd, slot);

  const bool at_a_standstill =
      creeps && !pressed && manners.stalled > 0 && body.drive == Drive::Route && !manners.walled_in;
  manners.frozen = at_a_standstill ? manners.frozen + seconds * (pressure.queueing ? queueing_rate : 1) : 0;
  if (manners.frozen > promoted_after) {
    manners.frozen = 0;
    manners.promotion = ++crowd.serial;
  }

  manners.cornered = std::max(0.0F, manners.cornered - seconds);
  const float strain = waits_for_room(manners, surroundings) ? relayed_strain : 1;
  manners.squeezed = std::max(0.0F, manners.squeezed + (pressed && creeps ? strain * seconds : -seconds));
  if (manners.squeezed < cornered_after || !pressed || crowd.traits[slot].immovable) return;
  const Signal& theirs = crowd.signals[pressure.presser];
  manners.squeezed = 0;
  if (manners.breaking_out > 0 || try_to_break_out(crowd, slot, pressure.presser)) return;
  manners.cornered = cornered_for;
  Vec their_way = unit_or(theirs.rank_is_lent ? theirs.intent : theirs.heading, unit_or(theirs.intent, {1, 0}));
  // At a bend, the way on is round it.
  const Route& their_route = crowd.routes[pressure.presser];
  if (!theirs.rank_is_lent && their_route.ready && their_route.next_bend < their_route.bends.size())
    their_way = unit_or(direction_from(their_route, body.position), their_way);
  base::Random random = base::Random::stream(crowd.now, slot);
  manners.escape = rotated(their_way, base::direction_at(random.between(-escape_spread, escape_spread)));
}

}  // namespace npc::crowd
