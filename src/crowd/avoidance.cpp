#include "crowd/avoidance.hpp"

#include "crowd/choices.hpp"
#include "crowd/dead_ends.hpp"
#include "crowd/queueing.hpp"
#include "crowd/walls.hpp"

namespace npc::crowd {
namespace {

// Seconds of looking ahead. One who stands waits longer, to see whether the walker goes round. In a queue or a pack
// people are always about to touch, so they look only a step ahead.
constexpr double walking_horizon = 2;
constexpr double standing_horizon = 0.9;
constexpr double queue_horizon = 0.45;
constexpr double shortest_horizon = 0.4;
// A body presses another that it would come within these metres of, in this many seconds. In a queue it has to be
// nearly touching, or the whole queue would keep stepping back.
constexpr double pressing_gap = 0.01;
constexpr double pressing_horizon = 0.6;
constexpr double queue_pressing_horizon = 0.15;
// Metres kept from others: where there is room, in a queue, and more on the wrong side of somebody coming the other
// way.
constexpr double comfort = 0.12;
constexpr double least_comfort = 0.02;
constexpr double wrong_side_margin = 0.25;
// Metres behind somebody who goes first within which a body is queueing, if it would run into them in this many
// seconds.
constexpr double queue_gap = 0.3;
constexpr double queue_seconds = 1;

// The costs of running into a neighbour, in the units of choices.hpp. Making room has to outweigh all else.
constexpr double weight_pressing = 30;  // it presses the body
constexpr double weight_firm = 6;       // it will not move
constexpr double weight_theirs = 3.5;   // it has right of way
constexpr double weight_pressed = 3;    // it has not, but the body is making room for another
constexpr double weight_mine = 1.5;     // it has not
// The cost of bearing left, and more for each who comes the other way, which makes a roundabout of a melee.
constexpr float weight_left = 0.1F;
constexpr float weight_swirl = 0.2F;

// Seconds without progress after which a body closes up to those at its goal, no longer trusts its route to keep it
// off walls, and no longer spares those who should make room for it.
constexpr double close_up_after = 0.25;
constexpr double off_route_after = 1;
constexpr double patience = 3;
// Per second without progress. After half a second, comfort and horizon are halved.
constexpr double impatience = 2;
// The share of its pace at which one who stands would like to step aside.
constexpr double aside_share = 0.5;
// The share of its pace at which a body can still dodge while it brakes for a goal or waits in a queue.
constexpr double slowest_fan = 0.5;
// Metres per second. Costs are relative to the speed, so a body that is slower than this has no choice to make.
constexpr double least_dodge_speed = 1e-3;

double seconds_to_go(double remaining, Vec velocity) { return remaining / (length(velocity) + 1e-6); }

/// What a body makes of its neighbours.
struct Outlook {
  std::array<Threat, most_neighbours> threats;
  std::size_t count = 0;
  std::size_t oncoming = 0;
  bool queueing = false;  // close behind somebody who goes first
  bool pressed = false;
  Slot presser = none;
  Rank pressed_by = 0;       // the highest rank that it may borrow
  Vec aside;                 // the way to step out of that one's path
  double ease = 1;           // the share of its usual comfort and horizon that it keeps
  double seconds_to_go = 0;  // until it stops
};

/// How a neighbour is expected to move.
struct Expectation {
  Vec velocity;
  double seconds = infinity;  // until it stops
  bool has_way = false;
  bool presses = false;
  bool same_queue = false;
};

void expect(const Crowd& crowd, Slot slot, const Neighbour& neighbour, Expectation& expected) {
  const Signal& mine = crowd.signals[slot];
  const Signal& theirs = crowd.signals[neighbour.slot];
  expected.velocity = theirs.velocity;
  expected.same_queue = theirs.queue == mine.queue && theirs.queue != 0;
  expected.has_way = neighbour.precedence == Precedence::Theirs ||
                     (neighbour.precedence == Precedence::Firm && theirs.rank > mine.rank);
  const bool come_to_meet = mine.leader == neighbour.slot && theirs.leader == slot;
  // One that is only coming to a stop asks nothing of the others.
  const bool is_stopping = standing_of(theirs.rank) == Standing::Idle;
  if (!expected.has_way || come_to_meet || is_stopping) return;
  // One with right of way is taken at its word, if that is worse than what it is doing.
  const bool means_worse = dot(theirs.intent, neighbour.offset) <= dot(theirs.velocity, neighbour.offset);
  expected.velocity = means_worse ? theirs.intent : theirs.velocity;
  if (dot(expected.velocity, neighbour.offset) >= 0) return;
  if (!theirs.rank_is_lent) expected.seconds = seconds_to_go(theirs.remaining, expected.velocity);
  const double seconds = std::min(
      expected.same_queue && !theirs.rank_is_lent ? queue_pressing_horizon : pressing_horizon, expected.seconds);
  expected.presses =
      would_touch(-neighbour.offset, expected.velocity, neighbour.distance - neighbour.gap + pressing_gap, seconds);
}

void note_pressure(const Crowd& crowd, const Neighbour& neighbour, const Expectation& expected, Vec wanted,
                   Outlook& outlook) {
  const Signal& theirs = crowd.signals[neighbour.slot];
  const bool is_ahead = dot(theirs.heading, wanted) >= 0 && !is_zero(theirs.heading);
  if (neighbour.gap < queue_gap && expected.has_way && (expected.same_queue || is_ahead) &&
      would_touch(neighbour.offset, wanted, neighbour.distance - neighbour.gap, queue_seconds)) {
    outlook.queueing = true;
  }
  if (!expected.presses) return;
  // Within a queue there is nothing to borrow: those further back give way anyhow.
  const Rank rank = expected.same_queue && !theirs.rank_is_lent ? 0 : theirs.rank;
  if (std::exchange(outlook.pressed, true) && rank <= outlook.pressed_by) return;
  outlook.presser = neighbour.slot;
  outlook.pressed_by = rank;
  const Vec their_way = unit_or(expected.velocity, {});
  outlook.aside = left_of(their_way) * (cross(neighbour.offset, their_way) > 0 ? 1 : -1) - their_way;
}

double weight_of(const Crowd& crowd, Slot slot, const Neighbour& neighbour, const Expectation& expected, Vec wanted,
                 const Outlook& outlook) {
  const Manners& manners = crowd.manners[slot];
  if (expected.presses) return weight_pressing;
  // It brakes for its own leader, so going round that would only keep it from ever catching up.
  if (crowd.signals[slot].leader == neighbour.slot && crowd.bodies[slot].drive == Drive::Route) return 0;
  switch (neighbour.precedence) {
    case Precedence::Theirs:
      return weight_theirs;
    case Precedence::Firm:
      // Near a shared goal, it first looks for a way round the others, and then closes up to them.
      return manners.fruitless > close_up_after && has_settled_at_my_goal(crowd, slot, neighbour.slot) ? 0
                                                                                                       : weight_firm;
    case Precedence::Behind:
      if (!outlook.pressed && !outlook.queueing && dot(neighbour.offset, wanted) <= 0) return 0;
      break;
    case Precedence::Mine:
      break;
  }
  if (outlook.pressed) return weight_pressed;
  if (manners.cornered > 0) return 0;
  // Only the head of a queue gains anything by insisting.
  return outlook.queueing ? weight_theirs : weight_mine * std::max(0.0, 1 - manners.stalled / patience);
}

void add_threat(const Crowd& crowd, Slot slot, const Neighbour& neighbour, const Expectation& expected, Vec wanted,
                Outlook& outlook) {
  const double weight = weight_of(crowd, slot, neighbour, expected, wanted, outlook);
  if (weight == 0 || neighbour.distance == 0) return;
  const bool stands = is_zero(wanted);
  const bool close = stands || expected.same_queue || has_settled_at_my_goal(crowd, slot, neighbour.slot);
  const double ease = outlook.ease;
  double horizon = stands ? standing_horizon : std::max(shortest_horizon, walking_horizon * ease);
  if (close && !stands) horizon = std::min(horizon, queue_horizon);
  if (!stands && !expected.presses) horizon = std::min(horizon, outlook.seconds_to_go);
  const bool is_superior = crowd.signals[slot].priority > crowd.signals[neighbour.slot].priority;
  if (is_superior && neighbour.precedence == Precedence::Mine) horizon = std::min(horizon, pressing_horizon);
  horizon = std::min(horizon, expected.seconds + pressing_horizon);

  const double reach = neighbour.distance - neighbour.gap + (close ? least_comfort : comfort * ease);
  const bool opposed = !expected.same_queue && dot(wanted, crowd.signals[neighbour.slot].heading) < 0;
  if (opposed && dot(wanted, neighbour.offset) > 0) ++outlook.oncoming;
  outlook.threats[outlook.count++] = {
      neighbour.offset,
      expected.has_way || !stands ? expected.velocity : Vec{},
      static_cast<float>(neighbour.distance),
      static_cast<float>(std::max(neighbour.gap, 0.0)),
      static_cast<float>(reach),
      static_cast<float>(reach + (opposed && dot(wanted, expected.velocity) < 0 ? wrong_side_margin : 0)),
      static_cast<float>(horizon),
      static_cast<float>(weight / reach)};
}

void survey(const Crowd& crowd, Slot slot, std::span<const Neighbour> neighbours, Vec wanted, Outlook& outlook) {
  // Held up, it stops keeping its distance, or it would hang back from any gap that is not clear all the way through.
  outlook.ease = 1 / (1 + crowd.manners[slot].stalled * impatience);
  outlook.seconds_to_go = seconds_to_go(crowd.signals[slot].remaining, wanted);
  std::array<Expectation, most_neighbours> expected;
  for (std::size_t i = 0; i < neighbours.size(); ++i) {
    expect(crowd, slot, neighbours[i], expected[i]);
    note_pressure(crowd, neighbours[i], expected[i], wanted, outlook);
  }
  for (std::size_t i = 0; i < neighbours.size(); ++i)
    add_threat(crowd, slot, neighbours[i], expected[i], wanted, outlook);
}

void choose_dodge(Crowd& crowd, Slot slot, const Outlook& outlook, Vec wanted) {
  const Body& body = crowd.bodies[slot];
  Manners& manners = crowd.manners[slot];
  const std::span<const Threat> threats = std::span(outlook.threats).first(outlook.count);
  const PackedVec straight = wanted;
  const auto worst = std::find_if(threats.begin(), threats.end(), [&](const Threat& threat) {
    return collision_cost(threat, straight.x, straight.y) > 0;
  });
  manners.dodging = false;
  if (worst == threats.end()) return;

  const double walk_speed = crowd.traits[slot].walk_speed * body.speed_factor;
  const double pace = body.drive == Drive::Stand ? walk_speed : body.pace * body.speed_factor;
  double speed = is_zero(wanted) ? pace : std::max(length(wanted), pace * slowest_fan);
  if (outlook.pressed) speed = std::max(pace, walk_speed);
  if (speed < least_dodge_speed) return;
  const Vec axis = unit_or(wanted, unit_or(worst->offset, {1, 0}));
  Choices offer(axis * speed, wanted, no_longer_than(body.velocity, speed));
  const double radius = wall_radius(body) - wall_give;
  const double reach = radius + speed * wall_horizon;
  const auto keep_off_walls = [&](bool slides) {
    int walls = 0;
    for_each_wall_near(crowd, slot, reach, [&](base::Segment wall) {
      if (distance_squared(wall, body.position) >= reach * reach) return;
      offer.keep_off(wall, body.position, radius, slides);
      ++walls;
    });
    return walls;
  };
  // In a corner, sliding along one wall leads into the other.
  if (keep_off_walls(true) > 1) keep_off_walls(false);
  // A route keeps clear of walls by itself.
  const bool follows_route = manners.turn != Standing::Waiting && manners.circling == 0 && manners.lane_neck == none &&
                             manners.cornered == 0 && manners.stalled < off_route_after;
  if (follows_route) offer.set(0, wanted);
  offer.charge_for_effort(is_zero(wanted) ? outlook.aside * (speed * aside_share) : wanted, body.velocity,
                          static_cast<float>(speed), weight_left + weight_swirl * static_cast<float>(outlook.oncoming));
  const std::size_t lane = offer.cheapest_among(threats);
  manners.dodging = offer.velocity(lane) != Vec(straight);
  manners.dodge = offer.velocity(lane);
}

}  // namespace

Pressure avoid_neighbours(Crowd& crowd, Slot slot, const Surroundings& surroundings, Vec wanted) {
  const Body& body = crowd.bodies[slot];
  Manners& manners = crowd.manners[slot];
  const double share = queueing_share(crowd, slot, surroundings, wanted);
  wanted = wanted * share;
  Outlook outlook;
  const bool holds_its_ground = crowd.signals[slot].firm && (body.drive == Drive::Steer || is_zero(wanted));
  if (!holds_its_ground) survey(crowd, slot, surroundings.neighbours(), wanted, outlook);
  // One that is blocked, or keeps to a line, leaves its course only to make room.
  const bool keeps_course = body.drive == Drive::Line || manners.walled_in;
  if (keeps_course && !outlook.pressed && manners.cornered == 0) outlook.count = 0;
  if (outlook.pressed && is_zero(wanted) && !crowd.signals[outlook.presser].rank_is_lent) {
    const Vec retreat = way_of_retreat(crowd, slot, outlook.presser);
    if (!is_zero(retreat)) outlook.aside = retreat / aside_share;
  }
  choose_dodge(crowd, slot, outlook, wanted);
  if (share < 1 && !manners.dodging) {
    manners.dodging = true;
    manners.dodge = wanted;
  }
  manners.lent_rank = outlook.pressed ? lent(outlook.pressed_by) : 0;

  const Vec intent = body.moved_by_host && body.drive == Drive::Stand ? Vec(body.velocity)
                     : manners.dodging                                ? Vec(manners.dodge)
                                                                      : wanted;
  for (const Neighbour& neighbour : surroundings.neighbours()) {
    // Those who walk are awake anyhow.
    const Standing standing = crowd.signals[neighbour.slot].standing;
    if ((standing != Standing::Idle && standing != Standing::Cornered) || neighbour.precedence == Precedence::Firm)
      continue;
    if (would_touch(neighbour.offset, intent, neighbour.distance - neighbour.gap + comfort, standing_horizon))
      crowd.woken.push_back(neighbour.slot);
  }
  return {outlook.presser, outlook.queueing};
}

}  // namespace npc::crowd
