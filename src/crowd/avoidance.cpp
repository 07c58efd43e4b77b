#include "crowd/avoidance.hpp"

#include "crowd/walls.hpp"

namespace npc::crowd {
namespace {

// Seconds of looking ahead. One who stands waits longer, to see whether the walker goes round.
constexpr double walking_horizon = 2;
constexpr double standing_horizon = 0.9;
// A body presses another that it would touch within this many seconds.
constexpr double pressing_horizon = 0.6;
// Seconds for which a velocity must be clear of walls.
constexpr float wall_horizon = 0.35F;
// Metres kept from others where there is room, and more on the wrong side of somebody coming the other way.
constexpr double comfort = 0.12;
constexpr double wrong_side_margin = 0.25;
// Seconds. Keeps the cost of a collision finite at contact.
constexpr float soonest = 0.25F;

// Costs, in units of the cost of standing still when one wants to walk.
constexpr double weight_firm = 6;
constexpr double weight_pressing = 30;
constexpr double weight_theirs = 5;
constexpr double weight_mine = 1.5;
constexpr float weight_change = 0.2F;
constexpr float weight_left = 0.03F;
// Seconds without progress after which a body no longer spares those who should make room for it.
constexpr double patience = 1.5;

constexpr std::size_t choices = 32;
using Lanes = std::array<float, choices>;

struct Fan {
  Lanes ahead{};
  Lanes left{};
};

/// Velocities for a body that wants (1, 0). The first two are left for the wanted and the present velocity.
Fan make_fan() {
  Fan fan;
  std::size_t lane = 3;
  const auto add = [&](double speed, std::initializer_list<int> degrees) {
    for (const int angle : degrees) {
      const Vec velocity = base::direction_at(angle * base::pi / 180) * speed;
      fan.ahead[lane] = static_cast<float>(velocity.x);
      fan.left[lane++] = static_cast<float>(velocity.y);
    }
  };
  add(1, {-7, 7, -15, 15, -26, 26, -40, 40, -60, 60, -88, 88, -125, 125, 180});
  add(0.8, {0});
  add(0.55, {0, -25, 25, -55, 55, -95, 95, -140, 140});
  add(0.28, {0, -80, 80, 180});
  return fan;
}

/// A neighbour as an obstacle.
struct Threat {
  PackedVec offset;
  PackedVec velocity;
  float distance = 0;
  float gap = 0;
  float reach = 0;             // metres between centres below which it costs
  float wrong_side_reach = 0;  // the same when it would pass on the right
  float horizon = 0;
  float weight = 0;
};

float smaller(float a, float b) { return a < b ? a : b; }
float larger(float a, float b) { return a > b ? a : b; }

float collision_cost(const Threat& threat, float x, float y) {
  const float dx = x - threat.velocity.x;
  const float dy = y - threat.velocity.y;
  const float approach = larger(dx * threat.offset.x + dy * threat.offset.y, 0);
  const float time = smaller(approach / (dx * dx + dy * dy + 1e-6F), threat.horizon);
  const float miss_x = threat.offset.x - dx * time;
  const float miss_y = threat.offset.y - dy * time;
  const float reach = dx * threat.offset.y - dy * threat.offset.x < 0 ? threat.wrong_side_reach : threat.reach;
  const float depth = larger(smaller(reach, threat.distance) - std::sqrt(miss_x * miss_x + miss_y * miss_y), 0);
  return threat.weight * depth * approach / (threat.gap * threat.distance + soonest * approach + 1e-6F);
}

/// Whether a body moving at `velocity` comes within `reach` of a point in time.
bool would_touch(Vec offset, Vec velocity, double reach, double seconds) {
  return dot(offset, velocity) > 0 && distance_squared({{}, velocity * seconds}, offset) < reach * reach;
}

double seconds_to_go(double remaining, Vec velocity) { return remaining / (length(velocity) + 1e-6); }

/// The velocities on offer, side by side, so that the compiler scores several at once. Each lane is worked out on its
/// own, which gives the same bits at any vector width.
class Choices {
 public:
  Choices(Vec axis, Vec wanted, Vec present) {
    static const Fan fan = make_fan();
    const PackedVec forward = axis;
    for (std::size_t i = 0; i < choices; ++i) {
      x_[i] = forward.x * fan.ahead[i] - forward.y * fan.left[i];
      y_[i] = forward.y * fan.ahead[i] + forward.x * fan.left[i];
    }
    set(0, wanted);
    set(1, present);
  }

  /// Bends the velocities that would run into a wall so that they slide along it.
  void slide_along(base::Segment wall, Vec position, double radius) {
    const Vec nearest = nearest_on(wall, position);
    const double apart = distance(position, nearest);
    if (apart == 0) return;
    const PackedVec towards = (nearest - position) / apart;
    const auto allowed = static_cast<float>(std::max(apart - radius, 0.0)) / wall_horizon;
    // A corner is only in the way of those that would not clear it.
    const bool is_corner = nearest == wall.from || nearest == wall.to;
    const auto clearing = static_cast<float>(is_corner ? base::squared(std::min(radius / apart, 1.0)) : 2.0);
    for (std::size_t i = 0; i < choices; ++i) {
      const float approach = x_[i] * towards.x + y_[i] * towards.y;
      const float sideways = x_[i] * towards.y - y_[i] * towards.x;
      const bool clears = sideways * sideways >= clearing * (x_[i] * x_[i] + y_[i] * y_[i]);
      const float excess = clears ? 0 : larger(approach - allowed, 0);
      x_[i] -= towards.x * excess;
      y_[i] -= towards.y * excess;
    }
  }

  void charge_for_effort(PackedVec wanted, PackedVec present, float speed) {
    const float scale = 1 / (speed * speed);
    for (std::size_t i = 0; i < choices; ++i) {
      const float off_x = x_[i] - wanted.x;
      const float off_y = y_[i] - wanted.y;
      const float change_x = x_[i] - present.x;
      const float change_y = y_[i] - present.y;
      const float leftward = larger(wanted.x * y_[i] - wanted.y * x_[i], 0);
      cost_[i] = scale * (off_x * off_x + off_y * off_y + weight_change * (change_x * change_x + change_y * change_y) +
                          weight_left * leftward);
    }
  }

  void charge_for(const Threat threat) {
    for (std::size_t i = 0; i < choices; ++i) cost_[i] += collision_cost(threat, x_[i], y_[i]);
  }

  [[nodiscard]] std::size_t cheapest() const {
    return static_cast<std::size_t>(std::min_element(cost_.begin(), cost_.end()) - cost_.begin());
  }
  [[nodiscard]] Vec velocity(std::size_t lane) const { return {x_[lane], y_[lane]}; }
  void set(std::size_t lane, PackedVec velocity) {
    x_[lane] = velocity.x;
    y_[lane] = velocity.y;
  }

 private:
  Lanes x_{};
  Lanes y_{};
  Lanes cost_{};
};

/// What a body makes of its neighbours.
struct Outlook {
  std::array<Threat, 12> threats;
  std::size_t count = 0;
  Rank pressed_by = 0;
  bool pressed = false;
};

void consider(const Crowd& crowd, Slot slot, const Neighbour& neighbour, Vec wanted, Outlook& outlook) {
  const Signal& theirs = crowd.signals[neighbour.slot];
  const double touching = neighbour.distance - neighbour.gap;
  const bool stands = is_zero(wanted);
  const bool has_way = neighbour.precedence == Precedence::Theirs ||
                       (neighbour.precedence == Precedence::Firm && theirs.rank > crowd.signals[slot].rank);
  // One with right of way is taken at its word, if that is worse than what it is doing.
  const bool means_it = has_way && dot(theirs.intent, neighbour.offset) <= dot(theirs.velocity, neighbour.offset);
  const Vec velocity = means_it ? theirs.intent : theirs.velocity;
  const double their_time = has_way && !is_zero(velocity) ? seconds_to_go(theirs.remaining, velocity) : infinity;
  const bool presses =
      has_way && would_touch(-neighbour.offset, velocity, touching + 0.01, std::min(pressing_horizon, their_time));

  double weight = neighbour.precedence == Precedence::Firm ? weight_firm : weight_theirs;
  if (presses) {
    weight = weight_pressing;
    if (!outlook.pressed || theirs.rank > outlook.pressed_by) {
      outlook.pressed_by = theirs.rank;
    }
    outlook.pressed = true;
  }
  if (neighbour.precedence == Precedence::Mine || neighbour.precedence == Precedence::Behind) {
    weight = weight_mine * std::max(0.0, 1 - crowd.manners[slot].stalled / patience);
    if (neighbour.precedence == Precedence::Behind && dot(neighbour.offset, wanted) <= 0) weight = 0;
  }
  if (weight == 0 || neighbour.distance == 0) return;

  double horizon = std::min(stands ? standing_horizon : walking_horizon, their_time + pressing_horizon);
  if (!stands && !presses) horizon = std::min(horizon, seconds_to_go(crowd.signals[slot].remaining, wanted));
  const double reach = touching + (stands ? 0.02 : comfort);
  const bool oncoming = dot(wanted, theirs.heading) < 0 && dot(wanted, velocity) < 0;
  outlook.threats[outlook.count++] = {neighbour.offset,
                                      has_way || !stands ? velocity : Vec{},
                                      static_cast<float>(neighbour.distance),
                                      static_cast<float>(std::max(neighbour.gap, 0.0)),
                                      static_cast<float>(reach),
                                      static_cast<float>(reach + (oncoming ? wrong_side_margin : 0)),
                                      static_cast<float>(horizon),
                                      static_cast<float>(weight / reach)};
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

  const double walk_speed = crowd.traits[slot].walk_speed;
  const double pace = body.drive == Drive::Stand ? walk_speed : body.pace;
  double speed = is_zero(wanted) ? pace : std::max(length(wanted), pace / 2);
  if (outlook.pressed) speed = std::max(pace, walk_speed);
  if (speed < 1e-3) return;
  const Vec axis = unit_or(wanted, unit_or(worst->offset, {1, 0}));
  Choices offer(axis * speed, wanted, no_longer_than(body.velocity, speed));
  const double radius = wall_radius(body) - wall_give;
  for_each_wall_near(crowd, slot, radius + speed * wall_horizon,
                     [&](base::Segment wall) { offer.slide_along(wall, body.position, radius); });
  // The route keeps clear of walls by itself.
  offer.set(0, wanted);
  offer.charge_for_effort(wanted, body.velocity, static_cast<float>(speed));
  for (const Threat& threat : threats) offer.charge_for(threat);
  const std::size_t lane = offer.cheapest();
  manners.dodging = lane != 0;
  manners.dodge = offer.velocity(lane);
}

}  // namespace

bool avoid_neighbours(Crowd& crowd, Slot slot, const Surroundings& surroundings, Vec wanted) {
  const Body& body = crowd.bodies[slot];
  Manners& manners = crowd.manners[slot];
  Outlook outlook;
  const bool holds_its_ground = crowd.signals[slot].firm && (body.drive == Drive::Steer || is_zero(wanted));
  if (!holds_its_ground) {
    for (const Neighbour& neighbour : surroundings.neighbours()) consider(crowd, slot, neighbour, wanted, outlook);
  }
  // One that is blocked, or keeps to a line, leaves its course only to make room.
  const bool keeps_course = body.drive == Drive::Line || crowd.trips[slot].state == WalkState::Blocked;
  if (keeps_course && !outlook.pressed) outlook.count = 0;
  choose_dodge(crowd, slot, outlook, wanted);
  manners.lent_rank = outlook.pressed ? lent(outlook.pressed_by) : 0;

  const Vec intent = body.moved_by_host && body.drive == Drive::Stand ? Vec(body.velocity)
                     : manners.dodging                                ? Vec(manners.dodge)
                                                                      : wanted;
  for (const Neighbour& neighbour : surroundings.neighbours()) {
    const bool in_the_way =
        would_touch(neighbour.offset, intent, neighbour.distance - neighbour.gap + comfort, standing_horizon);
    if (neighbour.precedence != Precedence::Firm && in_the_way) crowd.woken.push_back(neighbour.slot);
  }
  return outlook.pressed;
}

}  // namespace npc::crowd
