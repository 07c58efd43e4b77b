// Draws a world from above, with two lines of text below it.
#pragma once

#include "art.hpp"

#include <map>
#include <string>

namespace shell {

struct Sky {
  double darkness = 0;  ///< From 0 to 1.
  bool rains = false;
  std::string caption{};  ///< For the corner of the screen.
};

class View {
 public:
  View(std::string_view plan, std::string_view help);

  /// Puts the text in a bubble over the agent, in place of any it has.
  void say(npc::AgentId agent, std::string text, double until) { bubbles_[agent] = {std::move(text), until}; }
  void draw(const npc::World& world, npc::AgentId player, std::string_view news, const Sky& sky);
  /// Adds npc's debug draw.
  void draw_debug(const npc::World& world);
  SDL_Surface* surface() { return canvas_.surface(); }

 private:
  struct Bubble {
    std::string text;
    double until = 0;  ///< The world's time.
  };

  void draw_door(const npc::Door& door);
  void draw_sky(const Sky& sky, double seconds);
  void draw_bubble(SDL_Point feet, std::string_view text, bool below);

  SDL_Point size_;  ///< Of the map, in pixels.
  Canvas backdrop_;
  Canvas canvas_;
  std::map<npc::AgentId, Bubble> bubbles_;
  std::map<npc::AgentId, npc::SpriteDirection> directions_;  ///< As each was last drawn.
};

}  // namespace shell
