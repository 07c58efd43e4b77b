// The velocities among which a body chooses, and what each costs. Standing still when it wants to walk costs 1.
#pragma once

#include "base/trig.hpp"
#include "base/vectorise.hpp"
#include "crowd/body.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace npc::crowd {

/// Seconds for which a velocity must be clear of walls: time to brake from a walk, and to look round again.
inline constexpr float wall_horizon = 0.35F;
/// Seconds. Keeps the cost of a collision finite at contact.
inline constexpr float soonest = 0.25F;
/// The cost of a change of velocity, beside that of leaving the wanted one. It keeps a body from dithering.
inline constexpr float weight_change = 0.2F;

/// Metres per second towards a wall that are always allowed, so that rounding does not bend a velocity along it.
inline constexpr float wall_creep = 1e-3F;
/// Added to a divisor that may be zero, in a loop that must not branch.
inline constexpr float tiny = 1e-6F;

/// Enough for a step of 7 degrees near the wanted velocity, and for a few speeds in every direction.
inline constexpr std::size_t choices = 32;
/// Lanes that are scored together: two vectors of the narrowest kind.
inline constexpr std::size_t batch = 8;
using Lanes = std::array<float, choices>;

struct Fan {
  Lanes ahead{};
  Lanes left{};
};

/// Velocities for a body that wants (1, 0), roughly in order of effort. The first two are left for the wanted and the
/// present one.
inline Fan make_fan() {
  Fan fan;
  std::size_t lane = 2;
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

inline float smaller(float a, float b) { return a < b ? a : b; }
inline float larger(float a, float b) { return a > b ? a : b; }

/// Grows with how deep within reach this velocity leads, and with how soon.
inline float collision_cost(const Threat& threat, float x, float y) {
  const float dx = x - threat.velocity.x;
  const float dy = y - threat.velocity.y;
  const float approach = larger(dx * threat.offset.x + dy * threat.offset.y, 0);
  const float time = smaller(approach / (dx * dx + dy * dy + tiny), threat.horizon);
  const float miss_x = threat.offset.x - dx * time;
  const float miss_y = threat.offset.y - dy * time;
  const float reach = dx * threat.offset.y - dy * threat.offset.x < 0 ? threat.wrong_side_reach : threat.reach;
  const float depth = larger(smaller(reach, threat.distance) - std::sqrt(miss_x * miss_x + miss_y * miss_y), 0);
  return threat.weight * depth * approach / (threat.gap * threat.distance + soonest * approach + tiny);
}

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

  /// Bends the velocities that would run into a wall so that they slide along it, or else shortens them.
  void keep_off(base::Segment wall, Vec position, double radius, bool slides) {
    const Vec nearest = nearest_on(wall, position);
    const double apart = distance(position, nearest);
    if (apart == 0) return;
    const PackedVec towards = (nearest - position) / apart;
    const auto allowed = static_cast<float>(std::max(apart - radius, 0.0)) / wall_horizon + wall_creep;
    // A corner is only in the way of those that would not clear it. This is a squared sine, so none clears 2.
    const bool is_corner = nearest == wall.from || nearest == wall.to;
    const auto clearing = static_cast<float>(is_corner ? base::squared(std::min(radius / apart, 1.0)) : 2.0);
    const float sliding = slides ? 1 : 0;
    for (std::size_t i = 0; i < choices; ++i) {
      const float approach = x_[i] * towards.x + y_[i] * towards.y;
      const float sideways = x_[i] * towards.y - y_[i] * towards.x;
      const bool clears = sideways * sideways >= clearing * (x_[i] * x_[i] + y_[i] * y_[i]);
      const float excess = clears ? 0 : larger(approach - allowed, 0);
      const float share = 1 - (1 - sliding) * excess / larger(approach, allowed);
      x_[i] = x_[i] * share - towards.x * excess * sliding;
      y_[i] = y_[i] * share - towards.y * excess * sliding;
    }
  }

  void charge_for_effort(PackedVec wanted, PackedVec present, float speed, float keep_right) {
    const float scale = 1 / (speed * speed);
    for (std::size_t i = 0; i < choices; ++i) {
      const float off_x = x_[i] - wanted.x;
      const float off_y = y_[i] - wanted.y;
      const float change_x = x_[i] - present.x;
      const float change_y = y_[i] - present.y;
      const float leftward = wanted.x * y_[i] - wanted.y * x_[i];
      cost_[i] = scale * (off_x * off_x + off_y * off_y + weight_change * (change_x * change_x + change_y * change_y) +
                          keep_right * leftward);
    }
  }

  /// Adds the cost of running into neighbours, and returns the cheapest lane.
  [[nodiscard]] std::size_t cheapest_among(std::span<const Threat> threats) const {
    std::size_t best = 0;
    float least = std::numeric_limits<float>::infinity();
    for (std::size_t first = 0; first < choices; first += batch) {
      std::array<float, batch> cost{};
      std::uint32_t hopeful = 0;
      NPC_VECTOR_LOOP
      for (std::size_t i = 0; i < batch; ++i) {
        cost[i] = cost_[first + i];
        hopeful += cost[i] < least ? 1U : 0U;
      }
      // Threats only add to a cost, so most batches are out of the running on effort alone.
      if (hopeful == 0) continue;
      for (const Threat threat : threats) {
        for (std::size_t i = 0; i < batch; ++i) cost[i] += collision_cost(threat, x_[first + i], y_[first + i]);
      }
      for (std::size_t i = 0; i < batch; ++i) {
        best = cost[i] < least ? first + i : best;
        least = smaller(cost[i], least);
      }
    }
    return best;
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

}  // namespace npc::crowd
