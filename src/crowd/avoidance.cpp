#include "crowd/avoidance.hpp"

#include "base/trig.hpp"
#include "crowd/dead_ends.hpp"
#include "crowd/outlook.hpp"
#include "crowd/queueing.hpp"
#include "crowd/walls.hpp"

namespace npc::crowd {
namespace {

// The cost of bearing left, and more for each who comes the other way, which makes a roundabout of a melee.
constexpr float weight_left = 0.1F;
constexpr float weight_swirl = 0.2F;
// Seconds without progress after which a body no longer trusts its route to keep it off walls.
constexpr double off_route_after = 1;
// Seconds for which a velocity must be clear of walls: time to brake from a walk, and to look round again.
constexpr float wall_horizon = 0.35F;
// Metres per second towards a wall that are always allowed, so that rounding does not bend a velocity along it.
constexpr float wall_creep = 1e-3F;
// The share of its pace at which one who stands would like to step aside.
constexpr double aside_share = 0.5;
// The share of its pace at which a body can still dodge while it brakes for a goal or waits in a queue.
constexpr double slowest_fan = 0.5;
// Metres per second. Costs are relative to the speed, so a body that is slower than this has no choice to make.
constexpr double least_dodge_speed = 1e-3;

// What a dodge may cost by passing others closely and still count as clear. A turn of 15 degrees costs about as much.
constexpr float slight_risk = 0.07F;

Fan make_fan() {
  Fan fan;
  std::size_t lane = Fan::present + 1;
  const auto add = [&](double speed, std::initializer_list<int> degrees) {
    for (const int angle : degrees) {
      const Vec velocity = base::direction_at(angle * base::pi / 180) * speed;
      fan.ahead[lane] = static_cast<float>(velocity.x);
      fan.left[lane++] = static_cast<float>(velocity.y);
    }
  };
  add(1, {-7, 7, -15, 15, -26});
  add(0.8, {0});
  add(1, {26, -40, 40});
  add(0.55, {0, -25, 25, -55, 55});
  add(1, {-60, 60});
  add(0.28, {0, -80, 80});
  add(0, {0});
  add(0.55, {-95, 95, -140, 140});
  add(0.28, {180});
  add(1, {-88, 88, -125, 125, 180});
  return fan;
}

/// The neighbour for whom a body is making room.
struct Presser {
  Slot slot = none;
  Rank rank = 0;  // the highest that the body may borrow
  Vec aside;      // the way to step out of that one's path
};

Presser presser_in(const Crowd& crowd, const Sight& sight, const Outlook& outlook) {
  Presser presser;
  base::for_each_bit(outlook.pressing, 0, [&](std::uint32_t i) {
    // Within a queue there is nothing to borrow: those further back give way anyhow.
    const bool only_queues = ((sight.same_queue & ~sight.rank_is_lent) >> i & 1U) != 0;
    const Rank rank = only_queues ? 0 : crowd.signals[sight.slots[i]].rank;
    if (presser.slot != none && rank <= presser.rank) return;
    const Vec their_way = unit_or(outlook.velocities[i], {});
    presser = {sight.slots[i], rank,
               left_of(their_way) * (cross(sight.offsets[i], their_way) > 0 ? 1 : -1) - their_way};
  });
  return presser;
}

std::span<const WallAhead> walls_ahead(Crowd& crowd, Worker& worker, Slot slot, double speed) {
  const Body& body = crowd.bodies[slot];
  const double radius = wall_radius(body) - wall_give;
  const double reach = radius + speed * wall_horizon;
  worker.walls_ahead.clear();
  for_each_wall_near(crowd, worker, slot, reach, [&](base::Segment wall) {
    const Vec nearest = nearest_on(wall, body.position);
    const double apart_squared = length_squared(nearest - body.position);
    if (apart_squared >= reach * reach || apart_squared == 0) return;
    const double apart = std::sqrt(apart_squared);
    // A corner is only in the way of those that would not clear it. This is a squared sine, so none clears 2.
    const bool is_corner = nearest == wall.from || nearest == wall.to;
    worker.walls_ahead.push_back({(nearest - body.position) / apart,
                                  static_cast<float>(std::max(apart - radius, 0.0)) / wall_horizon + wall_creep,
                                  static_cast<float>(is_corner ? base::squared(std::min(radius / apart, 1.0)) : 2.0)});
  });
  return worker.walls_ahead;
}

/// Returns whether that leaves its way clear.
bool choose_dodge(Crowd& crowd, Worker& worker, Slot slot, const Sight& sight, const Outlook& outlook, Vec wanted,
                  Vec aside) {
  static const Fan fan = make_fan();
  const Body& body = crowd.bodies[slot];
  Manners& manners = crowd.manners[slot];
  const double walk_speed = crowd.traits[slot].walk_speed * body.speed_factor;
  const double pace = body.drive == Drive::Stand ? walk_speed : body.pace * body.speed_factor;
  double speed = is_zero(wanted) ? pace : std::max(length(wanted), pace * slowest_fan);
  if (outlook.pressing != 0) speed = std::max(pace, walk_speed);
  if (speed < least_dodge_speed) return false;

  Vec axis = unit_or(wanted, {});
  if (is_zero(axis)) axis = unit_or(sight.offsets[lowest_of(outlook.in_the_way)], {1, 0});
  const Dilemma dilemma{.fan = &fan,
                        .forward = axis * speed,
                        .wanted = wanted,
                        .going_on = no_longer_than(body.velocity, speed),
                        .present = body.velocity,
                        .liked = is_zero(wanted) ? aside * (speed * aside_share) : wanted,
                        .effort_scale = static_cast<float>(1 / (speed * speed)),
                        .keep_right = weight_left + weight_swirl * static_cast<float>(std::popcount(outlook.oncoming)),
                        .walls = walls_ahead(crowd, worker, slot, speed),
                        .follows_route = manners.turn != Standing::Waiting && manners.dealings->circling == 0 &&
                                         manners.dealings->lane_neck == none && manners.dealings->cornered == 0 &&
                                         manners.stalled < off_route_after};
  const Choice choice = crowd.kernels->choose(sight, outlook, dilemma);
  manners.dodge = choice.velocity;
  manners.dodging = Vec(manners.dodge) != Vec(dilemma.wanted);
  return choice.risk < slight_risk;
}

void wake_those_ahead(const Crowd& crowd, Worker& worker, Slot slot, const Sight& sight, Vec wanted) {
  const Body& body = crowd.bodies[slot];
  const Manners& manners = crowd.manners[slot];
  // Those who walk are awake anyhow.
  base::for_each_bit(sight.seen & sight.may_sleep & ~sight.firm, 0, [&](std::uint32_t i) {
    const Vec own = manners.dodging ? Vec(manners.dodge) : wanted;
    const Vec intent = body.moved_by_host && body.drive == Drive::Stand ? Vec(body.velocity) : own;
    if (would_touch(sight.offsets[i], intent, sight.radii[i] + comfort, standing_horizon))
      worker.woken.push_back(sight.slots[i]);
  });
}

}  // namespace

Pressure avoid_neighbours(Crowd& crowd, Worker& worker, Slot slot, const Surroundings& surroundings, Vec wanted,
                          float remaining) {
  const Body& body = crowd.bodies[slot];
  Manners& manners = crowd.manners[slot];
  const Sight& sight = surroundings.sight();
  manners.dodging = false;
  manners.lent_rank = 0;
  if (sight.seen == 0) return {};

  const double share = queueing_share(crowd, slot, surroundings, wanted);
  wanted = wanted * share;
  Outlook outlook;
  const bool holds_its_ground = crowd.signals[slot].firm && (body.drive == Drive::Steer || is_zero(wanted));
  if (!holds_its_ground) crowd.kernels->assess(crowd, slot, sight, wanted, remaining, outlook);
  Presser presser = presser_in(crowd, sight, outlook);
  if (presser.slot != none) manners.lent_rank = lent(presser.rank);
  if (presser.slot != none && is_zero(wanted) && !crowd.signals[presser.slot].rank_is_lent()) {
    const Vec retreat = way_of_retreat(crowd, worker, slot, presser.slot);
    if (!is_zero(retreat)) presser.aside = retreat / aside_share;
  }
  // One that is blocked, or keeps to a line, leaves its course only to make room.
  const bool keeps_course =
      (body.drive == Drive::Line || manners.walled_in) && presser.slot == none && manners.dealings->cornered == 0;
  const bool is_clear = outlook.in_the_way == 0 ||
                        (!keeps_course && choose_dodge(crowd, worker, slot, sight, outlook, wanted, presser.aside));
  if (share < 1 && !manners.dodging) {
    manners.dodging = true;
    manners.dodge = wanted;
  }
  wake_those_ahead(crowd, worker, slot, sight, wanted);
  return {presser.slot, outlook.followed != 0, is_clear};
}

}  // namespace npc::crowd
