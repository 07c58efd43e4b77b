// The examples' pictures, all drawn in code.
#pragma once

#include "canvas.hpp"

#include <string_view>
#include <vector>

namespace shell {

constexpr int tile_pixels = 16;
constexpr Colour dark_ink = rgb(0x2b2233);

/// The lines of a piece of text art, without their indents.
std::vector<std::string_view> rows_of(std::string_view art);

// tiles.cpp

/// Floor:     . grass   * flowers   , cobbles   _ boards   : steel   v ledge
/// Wall:      # stone   R roof   H house front   D its door   T tree   M steel   x crate
/// Low wall:  ~ water   f fence   c counter   b bed   t table
npc::Map map_of(std::string_view plan);
void draw_tiles(Canvas& canvas, std::string_view plan);

// sprites.cpp

/// The examples keep an agent's look in its user data. Any other number is a person, dressed by that number.
namespace look {
constexpr std::uint64_t hero = 0;
constexpr std::uint64_t dog = 100;
constexpr std::uint64_t sheep = 101;
constexpr std::uint64_t robot = 102;
}  // namespace look

void draw_agent(Canvas& canvas, SDL_Point feet, const npc::Agent& agent, npc::SpriteDirection direction,
                double seconds);
/// Under whoever sits on it.
void draw_stool(Canvas& canvas, SDL_Point at);
/// A key, or for any other kind a gem.
void draw_item(Canvas& canvas, SDL_Point at, std::string_view kind);

}  // namespace shell
