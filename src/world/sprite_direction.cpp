#include "base/vec.hpp"

#include <npc/agent.hpp>

namespace npc {
namespace {

/// Right and down. A facing has no height, so whichever of y and z is not zero is the ground's second axis.
base::Vec on_screen(Point facing, ScreenY screen) {
  const double second = static_cast<double>(facing.y) + facing.z;
  return {facing.x, screen == ScreenY::Down ? second : -second};
}

}  // namespace

SpriteDirection four_way(Point facing, ScreenY screen) {
  // Sideways wins by a degree or so, which is more than a diagonal walk wavers.
  constexpr double sideways_bias = 1.04;
  const base::Vec way = on_screen(facing, screen);
  if (std::abs(way.y) > sideways_bias * std::abs(way.x)) return way.y > 0 ? SpriteDirection::Down : SpriteDirection::Up;
  return way.x < 0 ? SpriteDirection::Left : SpriteDirection::Right;
}

SpriteDirection eight_way(Point facing, ScreenY screen) {
  constexpr double tan_of_a_sixteenth_turn = 0.41421356237309503;
  const base::Vec way = on_screen(facing, screen);
  const double across = std::abs(way.x);
  const double down = std::abs(way.y);
  if (std::min(across, down) <= tan_of_a_sixteenth_turn * std::max(across, down)) return four_way(facing, screen);
  if (way.y > 0) return way.x > 0 ? SpriteDirection::DownRight : SpriteDirection::DownLeft;
  return way.x > 0 ? SpriteDirection::UpRight : SpriteDirection::UpLeft;
}

}  // namespace npc
