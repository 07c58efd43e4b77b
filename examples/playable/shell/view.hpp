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

  /// One that is smaller than the first is enlarged, in the middle.
  void set_plan(std::string_view plan);
  /// Puts the text in a bubble over the agent, in place of any it has.
  void say(npc::AgentId agent, std::string text, double until) { bubbles_[agent] = {std::move(text), until}; }
  void draw(const npc::World& world, npc::AgentId player, std::string_view news, const Sky& sky);
  /// Adds npc's debug draw.
  void draw_debug(const npc::World& world);
  SDL_Surface* surface() { return screen_.surface(); }

 private:
  struct Bubble {
    std::string text;
    double until = 0;  ///< The world's time.
  };

  void show_canvas();
  void draw_door(const npc::Door& door);
  void draw_sky(const Sky& sky, double seconds);
  void draw_bubble(SDL_Point feet, std::string_view text, bool below);

  SDL_Point size_;  ///< Of the map, in pixels.
  SDL_Point room_;  ///< For that on the screen.
  std::string help_;
  std::unique_ptr<Canvas> backdrop_;
  std::unique_ptr<Canvas> canvas_;  ///< The map, with all that is on it.
  Canvas screen_;
  std::map<npc::AgentId, Bubble> bubbles_;
  std::map<npc::AgentId, npc::SpriteDirection> directions_;  ///< As each was last drawn.
};

}  // namespace shell
