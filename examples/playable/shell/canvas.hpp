// A small picture in memory, which SDL draws on.
#pragma once

#include <SDL.h>
#include <npc/debug_draw.hpp>

#include <memory>
#include <span>
#include <string_view>

namespace shell {

using npc::Colour;

constexpr Colour rgb(std::uint32_t hex, std::uint8_t alpha = 255) {
  return {static_cast<std::uint8_t>(hex >> 16U), static_cast<std::uint8_t>(hex >> 8U), static_cast<std::uint8_t>(hex),
          alpha};
}

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// Ends the program with SDL's message if SDL could not make the thing.
[[noreturn]] void fail_in_sdl();
template <class T>
Owned<T> own(T* made, void (*destroy)(T*)) {
  if (made == nullptr) fail_in_sdl();
  return {made, destroy};
}

class Canvas {
 public:
  Canvas(int width, int height);

  void fill(SDL_Rect rectangle, Colour colour);
  void line(SDL_Point from, SDL_Point to, Colour colour);
  /// The triangles between a point and each side of an outline.
  void fan(SDL_Point hub, std::span<const SDL_Point> outline, Colour colour);
  void copy(Canvas& other);
  /// With all drawing done.
  SDL_Surface* surface();

 private:
  Owned<SDL_Surface> surface_;
  Owned<SDL_Renderer> renderer_;
};

// font.cpp

constexpr int line_height = 9;
int text_width(std::string_view text);
/// ASCII, from its top left corner.
void write(Canvas& canvas, SDL_Point at, std::string_view text, Colour colour);

}  // namespace shell
