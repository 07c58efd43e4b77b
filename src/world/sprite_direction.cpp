#include "base/vec.hpp"

#include <npc/agent.hpp>

#include <array>

namespace npc {
namespace {

/// Right and down. A facing has no height, so whichever of y and z is not zero is the ground's second axis.
base::Vec on_screen(Point facing, ScreenY screen) {
  const double second = static_cast<double>(facing.y) + facing.z;
  return {facing.x, screen == ScreenY::Down ? second : -second};
}

/// Whether the facing is within an angle of the direction, given as its cosine.
bool is_near(Point facing, ScreenY screen, SpriteDirection direction, double least_cosine) {
  constexpr std::array<base::Vec, 8> ways{{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  const auto index = static_cast<std::size_t>(direction);
  const base::Vec way = on_screen(facing, screen);
  return index < ways.size() && dot(way, ways[index]) >= least_cosine * length(way) * length(ways[index]);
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

SpriteDirection four_way(Point facing, SpriteDirection last, ScreenY screen) {
  constexpr double cos_60_degrees = 0.5;
  const bool is_diagonal = static_cast<int>(last) % 2 != 0;
  return !is_diagonal && is_near(facing, screen, last, cos_60_degrees) ? last : four_way(facing, screen);
}

SpriteDirection eight_way(Point facing, SpriteDirection last, ScreenY screen) {
  constexpr double cos_32_and_a_half_degrees = 0.8434;
  return is_near(facing, screen, last, cos_32_and_a_half_degrees) ? last : eight_way(facing, screen);
}

}  // namespace npc
