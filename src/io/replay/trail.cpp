// Lines are merged as they come, after Reumann and Witkam: a line grows while the agent stays in a narrow strip.
#include "io/replay/trail.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace npc::io {
namespace {

/// Half, because the line's end and a position on the way may lie on opposite sides of the strip.
constexpr float strip = Trail::tolerance / 2;
/// Metres that one line may rise or fall, so that its ends say which floor it is on.
constexpr float most_rise = 0.5F;

}  // namespace

bool Trail::continues_to(Vec2 position, float height) const {
  if (points_.back().after_jump || std::abs(height - points_[points_.size() - 2].height) > most_rise) return false;
  if (heading_ == Vec2{0, 0}) return true;
  const Vec2 offset = along_last_line(position);
  const float aside = offset.x * heading_.y - offset.y * heading_.x;
  return std::abs(aside) <= strip && glm::dot(offset, heading_) >= reach_ - strip;
}

void Trail::walk_to(Vec2 position, float height) {
  if (points_.empty()) jump_to(position, height);
  if (position == points_.back().position && height == points_.back().height) return;
  if (!continues_to(position, height)) {
    points_.emplace_back();
    heading_ = {0, 0};
    reach_ = 0;
  }
  points_.back().position = position;
  points_.back().height = height;
  const Vec2 offset = along_last_line(position);
  if (heading_ == Vec2{0, 0} && glm::length(offset) > strip) heading_ = glm::normalize(offset);
  reach_ = std::max(reach_, glm::dot(offset, heading_));
}

void Trail::jump_to(Vec2 position, float height) { points_.push_back({position, true, height}); }

void Trail::forget_older_half() {
  if (points_.empty()) return;
  points_ = {points_.begin() + static_cast<std::ptrdiff_t>(points_.size() / 2), points_.end()};
  points_.front().after_jump = true;
}

}  // namespace npc::io
