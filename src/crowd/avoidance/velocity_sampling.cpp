#include "crowd/avoidance/velocity_sampling.hpp"

#include "base/trig.hpp"
#include "crowd/avoidance/deadlocks.hpp"
#include "crowd/avoidance/single_file.hpp"
#include "crowd/avoidance/spacing.hpp"
#include "crowd/avoidance/velocity_obstacles.hpp"
#include "crowd/locomotion/local_boundary.hpp"
#include "crowd/locomotion/turning_circle.hpp"
#include "crowd/passages/queueing.hpp"

namespace npc::crowd {
namespace {

// The cost of bearing left, and the extra for each oncoming body. That turns a melee into a roundabout.
constexpr float weight_left = 0.1F;
constexpr float weight_left_per_oncoming = 0.5F;
// Seconds without progress after which a body no longer trusts its route to keep it off walls.
constexpr double off_route_after = 1;
// Seconds for which a velocity must be clear of walls: time to brake from a walk, and to scan again.
constexpr float wall_horizon = 0.35F;
// Metres per second towards a wall that are always allowed, so that rounding does not bend a velocity along it.
constexpr float wall_creep = 1e-3F;
// The share of its pace at which one who stands would like to step aside.
constexpr double aside_share = 0.5;
// The share of its pace at which a body can still dodge while it brakes for a goal or waits in a queue.
constexpr double slowest_pattern = 0.5;
// Metres per second. Costs are relative to the speed, so a body that is slower than this has no choice to make.
constexpr double least_dodge_speed = 1e-3;

// The shares of a change of velocity that are made at one scan, in a dodge and on the way back from it.
constexpr double dodge_share = 0.7;
constexpr double return_share = 0.5;
// The share of its speed by which a dodge may differ from the way that the body would go alone, and be dropped.
constexpr double back_on_course = 0.1;
// Seconds from its goal within which a body steers exactly, or it would circle the goal. Before a narrow door it does
// so for twice as long.
constexpr float last_approach = 1;

// What a dodge may cost by passing others closely and still count as clear. A turn of 15 degrees costs about as much.
constexpr float slight_risk = 0.07F;

/// Its angles are multiplied by `spread`.
SamplePattern make_pattern(double spread) {
  SamplePattern pattern;
  std::size_t lane = SamplePattern::present + 1;
  const auto add = [&](double speed, std::initializer_list<int> degrees) {
    for (const int angle : degrees) {
      const Vec velocity = base::direction_at(spread * angle * base::pi / 180) * speed;
      pattern.ahead[lane] = static_cast<float>(velocity.x);
      pattern.left[lane++] = static_cast<float>(velocity.y);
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
  return pattern;
}

/// The neighbour for whom a body is making room.
struct Presser {
  Slot slot = none;
  Rank rank = 0;  // the highest that the body may inherit
  Vec aside;      // the way to step out of that one's path
  Vec velocity;
};

Presser presser_in(const Crowd& crowd, const NeighbourSet& nearby, const VelocityObstacles& obstacles) {
  Presser presser;
  for (const std::uint32_t i : SetBits(obstacles.pressing)) {
    // No rank is inherited within a queue, since those further back give way anyhow.
    const bool only_queues = ((nearby.same_queue & ~nearby.rank_is_inherited) >> i & 1U) != 0;
    const Rank rank = only_queues ? 0 : crowd.views[nearby.slots[i]].rank;
    if (presser.slot != none && rank <= presser.rank) continue;
    const Vec their_way = unit_or(obstacles.velocities[i], {});
    presser = {nearby.slots[i], rank,
               left_of(their_way) * (cross(nearby.offsets[i], their_way) > 0 ? 1 : -1) - their_way,
               obstacles.velocities[i]};
  }
  return presser;
}

std::span<const WallAhead> walls_ahead(Crowd& crowd, Worker& worker, Slot slot, double speed, const Lane* lane) {
  const Body& body = crowd.bodies[slot];
  const double radius = wall_radius(crowd, body) - wall_give;
  const double reach = radius + speed * wall_horizon;
  worker.walls_ahead.clear();
  for_each_wall_near(crowd, worker, slot, reach, [&](base::Segment wall) {
    const Vec nearest = nearest_on(wall, body.position);
    const double apart_squared = length_squared(nearest - body.position);
    if (apart_squared >= reach * reach || apart_squared == 0) return;
    const double apart = std::sqrt(apart_squared);
    // Only a corner can be cleared by passing to one side. No squared sine reaches 2, so that stands for never.
    const bool is_corner = nearest == wall.from || nearest == wall.to;
    worker.walls_ahead.push_back({(nearest - body.position) / apart,
                                  static_cast<float>(std::max(apart - radius, 0.0)) / wall_horizon + wall_creep,
                                  static_cast<float>(is_corner ? base::squared(std::min(radius / apart, 1.0)) : 2.0)});
  });
  if (lane != nullptr && lane->room < speed * wall_horizon)
    worker.walls_ahead.push_back(
        {lane->to_edge, static_cast<float>(std::max(lane->room, 0.0)) / wall_horizon + wall_creep, 2});
  return worker.walls_ahead;
}

/// Picks the cheapest sample velocity as the body's dodge. Returns whether that velocity is clear of neighbours.
bool choose_dodge(Crowd& crowd, Worker& worker, Slot slot, const NeighbourSet& nearby,
                  const VelocityObstacles& obstacles, Vec preferred, const Presser& presser,
                  const std::optional<Lane>& lane) {
  static const SamplePattern all_round = make_pattern(1);
  // One with a turning circle can only bear off ahead, or slow down.
  static const SamplePattern ahead = make_pattern(0.3);
  const bool rides = keeps_to_circle(crowd, slot);
  const Body& body = crowd.bodies[slot];
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  const double walk_speed = crowd.params[slot].walk_speed * body.speed_factor;
  const double pace = body.drive == Drive::Stand ? walk_speed : body.pace * body.speed_factor;
  double speed = is_zero(preferred) ? pace : std::max(length(preferred), pace * slowest_pattern);
  if (obstacles.pressing != 0) speed = std::max(pace, walk_speed);
  if (makes_room_for_player(avoidance))
    speed = std::max(speed, length(within_top_speed(crowd, slot, presser.velocity)));
  if (speed < least_dodge_speed) return false;

  Vec axis = rides ? Vec(body.facing) : unit_or(preferred, {});
  if (is_zero(axis)) axis = unit_or(nearby.offsets[lowest_of(obstacles.in_the_way)], {1, 0});
  const SamplingQuery query{
      .pattern = rides ? &ahead : &all_round,
      .forward = axis * speed,
      .preferred = preferred,
      .capped_present = no_longer_than(body.velocity, speed),
      .present = body.velocity,
      .reference = is_zero(preferred) ? presser.aside * (speed * aside_share) : preferred,
      .effort_scale = static_cast<float>(1 / (speed * speed)),
      .keep_right = weight_left + weight_left_per_oncoming * static_cast<float>(std::popcount(obstacles.oncoming)),
      .walls = walls_ahead(crowd, worker, slot, speed, lane && obstacles.pressing == 0 ? &*lane : nullptr),
      .follows_route = avoidance.passage_turn != RightOfWay::Waiting && avoidance.yielding->circling == 0 && !lane &&
                       avoidance.yielding->cornered == 0 && avoidance.stalled_seconds < off_route_after};
  const BestSample best = crowd.kernels->choose(nearby, obstacles, query);
  avoidance.dodge = best.velocity;
  avoidance.dodging = Vec(avoidance.dodge) != Vec(query.preferred);
  return best.risk < slight_risk;
}

/// Takes only a part of the change to the velocity just chosen. Two who dodge each other then share the dodge between
/// them. If each made all of it, each would next find the way clear, and go back.
void ease_dodge(AvoidanceState& avoidance, Vec before, Vec alone) {
  if (!avoidance.dodging && length_squared(before - alone) <= base::squared(back_on_course) * length_squared(alone))
    return;
  const Vec change =
      avoidance.dodging ? (Vec(avoidance.dodge) - before) * dodge_share : (alone - before) * return_share;
  avoidance.dodging = true;
  avoidance.dodge = before + change;
}

bool walks_freely(const Body& body, const AvoidanceState& avoidance, Vec preferred) {
  return body.drive == Drive::Route && !is_zero(preferred) && avoidance.yielding->cornered == 0 && !avoidance.walled_in;
}

/// One that is blocked, or keeps to a line, leaves its course only to make room.
bool is_bound_to_course(const Body& body, const AvoidanceState& avoidance) {
  return (body.drive == Drive::Line || avoidance.walled_in) && avoidance.yielding->cornered == 0;
}

void wake_those_ahead(const Crowd& crowd, Worker& worker, Slot slot, const NeighbourSet& nearby, Vec preferred) {
  const Body& body = crowd.bodies[slot];
  const AvoidanceState& avoidance = crowd.avoidance_states[slot];
  const Vec own = avoidance.dodging ? Vec(avoidance.dodge) : preferred;
  const Vec intent = body.moved_by_host && body.drive == Drive::Stand ? Vec(body.velocity) : own;
  // Those who walk are awake anyhow, but may be skipping their scans for longer than a fast body takes to reach them.
  const bool is_brisk = length_squared(intent) > base::squared(brisk_pace);
  for (const std::uint32_t i : SetBits(nearby.seen & (nearby.may_sleep | all_if(is_brisk)) & ~nearby.unyielding)) {
    const Vec closing = (nearby.may_sleep >> i & 1U) != 0 ? intent : intent - nearby.velocities[i];
    if (would_touch(nearby.offsets[i], closing, nearby.radii[i] + comfort, standing_horizon))
      worker.woken.push_back(nearby.slots[i]);
  }
}

}  // namespace

AvoidanceResult avoid_neighbours(Crowd& crowd, Worker& worker, Slot slot, const NeighbourSet& nearby, Vec preferred,
                                 float remaining, const std::optional<Lane>& lane) {
  const Body& body = crowd.bodies[slot];
  AvoidanceState& avoidance = crowd.avoidance_states[slot];
  const Vec alone = preferred;
  const Vec last_choice = std::exchange(avoidance.dodging, false) ? Vec(avoidance.dodge) : alone;
  const bool is_walking = walks_freely(body, avoidance, alone);
  const bool in_file =
      avoidance.passage_turn == RightOfWay::Entering || (avoidance.passage_turn == RightOfWay::Inside && !lane);
  const float to_aim = in_file ? std::min(remaining, crowd.views[slot].queue_distance / 2) : remaining;
  const bool may_ease = is_walking && to_aim > last_approach * body.pace * body.speed_factor;
  avoidance.inherited_rank = 0;
  if (nearby.seen == 0 && !lane) {
    if (may_ease) ease_dodge(avoidance, last_choice, alone);
    return {};
  }

  if (lane && lane->turn.y != 0) preferred = rotated(preferred, lane->turn);
  if (in_file) {
    preferred = preferred * queueing_share(crowd, slot, nearby, preferred);
  } else if (is_walking) {
    preferred = kept_apart(crowd, slot, nearby, preferred);
  }
  VelocityObstacles obstacles;
  const bool holds_its_ground = crowd.views[slot].unyielding && (body.drive == Drive::Steer || is_zero(preferred));
  if (!holds_its_ground) crowd.kernels->assess(crowd, slot, nearby, preferred, remaining, obstacles);
  Presser presser = presser_in(crowd, nearby, obstacles);
  if (presser.slot != none) avoidance.inherited_rank = inherit_rank(presser.rank);
  if (makes_room_for_player(avoidance) && try_to_back_away(crowd, worker, slot, presser.slot, presser.velocity)) {
    wake_those_ahead(crowd, worker, slot, nearby, preferred);
    return {presser.slot, false, false};
  }
  if (presser.slot != none && is_zero(preferred) && !crowd.views[presser.slot].rank_is_inherited()) {
    const Vec retreat = retreat_direction(crowd, worker, slot, presser.slot);
    if (!is_zero(retreat)) presser.aside = retreat / aside_share;
  }
  const bool keeps_course = presser.slot == none && is_bound_to_course(body, avoidance);
  const bool is_clear =
      obstacles.in_the_way == 0 ||
      (!keeps_course && choose_dodge(crowd, worker, slot, nearby, obstacles, preferred, presser, lane));
  if (preferred != alone && !avoidance.dodging) {
    avoidance.dodging = true;
    avoidance.dodge = preferred;
  }
  if (may_ease && presser.slot == none) ease_dodge(avoidance, last_choice, alone);
  wake_those_ahead(crowd, worker, slot, nearby, preferred);
  return {presser.slot, obstacles.followed != 0, is_clear};
}

}  // namespace npc::crowd
