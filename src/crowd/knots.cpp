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
  const Sight& sight = surroundings.sight();
  const Neighbours yielding(sight, sight.seen & (sight.mine | sight.behind));
  return manners.dodging && std::any_of(yielding.begin(), yielding.end(), [&](const Neighbour& neighbour) {
           return neighbour.gap < touching_gap && dot(neighbour.offset, manners.dodge) > 0;
         });
}

bool is_cornered(const Crowd& crowd, Slot slot, Slot presser) {
  return crowd.manners[slot].squeezed >= cornered_after && presser != none && !crowd.traits[slot].immovable;
}

}  // namespace

Vec escape_velocity(Crowd& crowd, Worker& worker, Slot slot) {
  const Body& body = crowd.bodies[slot];
  const Vec onwards = crowd.manners[slot].dealings->escape;
  const double reach = body.radius + touching_gap;
  Vec off_walls;
  for_each_wall_near(crowd, worker, slot, reach, [&](base::Segment wall) {
    const Vec away = body.position - nearest_on(wall, body.position);
    const double apart = length(away);
    if (apart < reach && dot(away, onwards) < apart / 2)
      off_walls += unit_or(away, {}) * ((reach - apart) / touching_gap);
  });
  return unit_or(no_longer_than(off_walls, 1) + onwards * onward_share, left_of(onwards)) *
         crowd.traits[slot].walk_speed;
}

bool feel_pressure(Crowd& crowd, Slot slot, const Surroundings& surroundings, const Pressure& pressure) {
  const auto seconds = static_cast<float>(crowd.think_seconds());
  const Body& body = crowd.bodies[slot];
  Manners& manners = crowd.manners[slot];
  const bool pressed = pressure.presser != none;
  const bool creeps = length_squared(body.velocity) < base::squared(creeping_speed);
  manners.calm = pressed || (manners.dodging && body.drive == Drive::Stand) ? 0 : manners.calm + seconds;
  const Standing lender = standing_of(manners.lent_rank);
  if (lender >= Standing::Waiting && lender != Standing::Cornered) manners.forget(&Dealings::returns);

  const bool at_a_standstill =
      creeps && !pressed && manners.stalled > 0 && body.drive == Drive::Route && !manners.walled_in;
  manners.frozen = at_a_standstill ? manners.frozen + seconds * (pressure.queueing ? queueing_rate : 1) : 0;

  if (Dealings* dealings = manners.dealings.edited()) dealings->cornered = std::max(0.0F, dealings->cornered - seconds);
  float strain = -1;
  if (pressed && creeps) strain = waits_for_room(manners, surroundings) ? relayed_strain : 1;
  manners.squeezed = std::max(0.0F, manners.squeezed + strain * seconds);
  return manners.dealings->breaking_out > 0 || manners.frozen > promoted_after ||
         is_cornered(crowd, slot, pressure.presser);
}

void review_pressure(Crowd& crowd, Slot slot, Slot presser) {
  const Body& body = crowd.bodies[slot];
  Manners& manners = crowd.manners[slot];
  review_break(crowd, slot);
  if (manners.frozen > promoted_after) {
    manners.frozen = 0;
    manners.dealings.edit().promotion = ++crowd.serial;
  }
  if (!is_cornered(crowd, slot, presser)) return;
  const Signal& theirs = crowd.signals[presser];
  manners.squeezed = 0;
  if (manners.dealings->breaking_out > 0 || try_to_break_out(crowd, slot, presser)) return;
  manners.dealings.edit().cornered = cornered_for;
  Vec their_way = unit_or(theirs.rank_is_lent() ? theirs.intent : theirs.heading, unit_or(theirs.intent, {1, 0}));
  // At a bend, the way on is round it.
  const Route& their_route = crowd.routes[presser];
  if (!theirs.rank_is_lent() && their_route.ready && !their_route.bends.empty())
    their_way = unit_or(direction_from(their_route, body.position), their_way);
  base::Random random = base::Random::stream(crowd.now, slot);
  manners.dealings.edit().escape =
      rotated(their_way, base::direction_at(random.between(-escape_spread, escape_spread)));
}

}  // namespace npc::crowd
