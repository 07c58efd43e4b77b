// Where one agent has been, kept as few points as its shape allows.
#pragma once

#include <npc/geometry.hpp>

#include <vector>

namespace npc::io {

struct TrailPoint {
  Vec2 position{0, 0};
  bool after_jump = false;  ///< No line leads here.
  float height = 0;
};

class Trail {
 public:
  /// Metres that the trail may stray from the positions it was given: a small part of a body.
  static constexpr float tolerance = 0.04F;

  void walk_to(Vec2 position, float height = 0);
  void jump_to(Vec2 position, float height = 0);
  void forget_older_half();

  /// The last is always the latest position.
  [[nodiscard]] const std::vector<TrailPoint>& points() const { return points_; }

 private:
  /// Whether the last line can be stretched to here.
  [[nodiscard]] bool continues_to(Vec2 position, float height) const;
  [[nodiscard]] Vec2 along_last_line(Vec2 position) const { return position - points_[points_.size() - 2].position; }

  std::vector<TrailPoint> points_;
  Vec2 heading_{0, 0};  ///< Of the last line: a unit vector, or zero while the line is too short to have one.
  float reach_ = 0;     ///< Metres along `heading_` that the line has got, at its longest.
};

}  // namespace npc::io
