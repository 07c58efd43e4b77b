// What the playable examples share, none of which is about NPCs: a window, keys, a clock and drawing.
#pragma once

#include "script.hpp"
#include "view.hpp"

#include <optional>

namespace shell {

struct Game {
  std::string_view title;
  std::string_view plan;  ///< See art.hpp.
  std::string_view help;  ///< One line about its keys.
};

class Shell {
 public:
  /// Takes the command line, and ends the program if that is wrong.
  Shell(int count, char** arguments, const Game& game);

  /// Reads the keys and the clock. False when it is time to stop.
  bool next_frame();
  [[nodiscard]] double frame_seconds() const { return frame_seconds_; }
  /// From the arrow keys or W, A, S and D: a unit vector, or zero.
  [[nodiscard]] npc::Vec2 direction() const;
  [[nodiscard]] bool shift_held() const { return held_.contains(SDLK_LSHIFT) || held_.contains(SDLK_RSHIFT); }
  /// Since the frame before.
  [[nodiscard]] bool pressed(SDL_Keycode key) const { return pressed_.contains(key); }

  /// In place of the first plan, and no larger.
  void show(std::string_view plan) { view_.set_plan(plan); }
  /// Shows a line below the map, and prints it. Scripts wait for these.
  void tell(std::string line);
  /// Shows a speech bubble. A `Said` event makes one by itself.
  void say(npc::AgentId agent, const std::string& text, double seconds = 3) { view_.say(agent, text, time_ + seconds); }
  void draw(const npc::World& world, npc::AgentId player, const Sky& sky = {});

  /// Saves any screenshot that is still owed, and returns the program's exit code.
  [[nodiscard]] int finish();

 private:
  void open_window(std::string_view title);
  void show_in_window();
  void save_screenshot();

  View view_;
  std::optional<Script> script_;
  std::string screenshot_file_ = "screenshot.bmp";
  bool owes_screenshot_ = false;
  bool failed_ = false;
  bool debugging_ = false;
  Owned<SDL_Window> window_{nullptr, SDL_DestroyWindow};  ///< Null when headless.
  Owned<SDL_Renderer> renderer_{nullptr, SDL_DestroyRenderer};
  Owned<SDL_Texture> texture_{nullptr, SDL_DestroyTexture};
  std::uint64_t ticks_ = 0;
  double frame_seconds_ = 0;
  double time_ = 0;  ///< The world's, when last drawn.
  std::set<SDL_Keycode> held_;
  std::set<SDL_Keycode> pressed_;
  std::vector<std::string> told_;
};

}  // namespace shell
