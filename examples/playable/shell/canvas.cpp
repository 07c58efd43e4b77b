#include "canvas.hpp"

#include <array>
#include <cstdlib>
#include <iostream>

namespace shell {

void fail_in_sdl() {
  std::cerr << "SDL: " << SDL_GetError() << '\n';
  std::exit(1);
}

Canvas::Canvas(int width, int height)
    : surface_(own(SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_RGB888), SDL_FreeSurface)),
      renderer_(own(SDL_CreateSoftwareRenderer(surface_.get()), SDL_DestroyRenderer)) {
  SDL_SetRenderDrawBlendMode(renderer_.get(), SDL_BLENDMODE_BLEND);
}

void Canvas::fill(SDL_Rect rectangle, Colour colour) {
  SDL_SetRenderDrawColor(renderer_.get(), colour.red, colour.green, colour.blue, colour.alpha);
  SDL_RenderFillRect(renderer_.get(), &rectangle);
}

void Canvas::line(SDL_Point from, SDL_Point to, Colour colour) {
  SDL_SetRenderDrawColor(renderer_.get(), colour.red, colour.green, colour.blue, colour.alpha);
  SDL_RenderDrawLine(renderer_.get(), from.x, from.y, to.x, to.y);
}

void Canvas::fan(SDL_Point hub, std::span<const SDL_Point> outline, Colour colour) {
  const auto vertex = [colour](SDL_Point at) {
    return SDL_Vertex{{static_cast<float>(at.x), static_cast<float>(at.y)},
                      {colour.red, colour.green, colour.blue, colour.alpha},
                      {}};
  };
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const std::array corners{vertex(hub), vertex(outline[i]), vertex(outline[(i + 1) % outline.size()])};
    SDL_RenderGeometry(renderer_.get(), nullptr, corners.data(), 3, nullptr, 0);
  }
}

void Canvas::copy(Canvas& other) { SDL_BlitSurface(other.surface(), nullptr, surface(), nullptr); }

SDL_Surface* Canvas::surface() {
  SDL_RenderFlush(renderer_.get());
  return surface_.get();
}

}  // namespace shell
