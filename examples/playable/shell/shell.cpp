#include "shell.hpp"

#include <glm/geometric.hpp>

#include <cstdlib>
#include <iostream>

namespace shell {
namespace {

constexpr int zoom = 2;
constexpr double scripted_frame = 1.0 / 30;    // seconds, fixed so that a script plays the same everywhere
constexpr double shortest_frame = 1.0 / 240;   // seconds, where the display sets no pace
constexpr double unscripted_headless_run = 5;  // seconds

constexpr std::string_view usage = R"( [--script FILE] [--headless] [--screenshot FILE.bmp]
  --script FILE      play from a script; exit with 1 if what it expects does not happen
  --headless         open no window, and run as fast as possible
  --screenshot FILE  where F12 saves the picture; without F12 it is saved at the end
F1 shows npc's debug draw, and Escape quits.
)";

}  // namespace

Shell::Shell(int count, char** arguments, const Game& game) : view_(game.plan, game.help) {
  bool headless = false;
  for (int i = 1; i < count; ++i) {
    const std::string_view option = arguments[i];
    if (option == "--headless") {
      headless = true;
    } else if (option == "--script" && i + 1 < count) {
      script_.emplace(arguments[++i]);
    } else if (option == "--screenshot" && i + 1 < count) {
      screenshot_file_ = arguments[++i];
      owes_screenshot_ = true;
    } else {
      (option == "--help" ? std::cout : std::cerr) << "Usage: " << arguments[0] << usage;
      std::exit(option == "--help" ? 0 : 2);
    }
  }
  SDL_SetMainReady();
  if (SDL_Init(headless ? SDL_INIT_EVENTS : SDL_INIT_VIDEO) != 0) fail_in_sdl();
  std::atexit(SDL_Quit);
  if (!headless) open_window(game.title);
  ticks_ = SDL_GetPerformanceCounter();
}

void Shell::open_window(std::string_view title) {
  // With no display, SDL falls back on a driver that shows nothing.
  if (SDL_GetHint(SDL_HINT_VIDEODRIVER) == nullptr && std::string_view(SDL_GetCurrentVideoDriver()) == "offscreen") {
    std::cerr << "There is no display to open a window on. Try --headless --screenshot FILE.bmp\n";
    std::exit(1);
  }
  const SDL_Surface& picture = *view_.surface();
  window_ = own(SDL_CreateWindow(std::string(title).c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                 zoom * picture.w, zoom * picture.h, SDL_WINDOW_RESIZABLE),
                SDL_DestroyWindow);
  SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
  renderer_ = own(SDL_CreateRenderer(window_.get(), -1, 0), SDL_DestroyRenderer);
  SDL_RenderSetLogicalSize(renderer_.get(), picture.w, picture.h);
  texture_ =
      own(SDL_CreateTexture(renderer_.get(), picture.format->format, SDL_TEXTUREACCESS_STREAMING, picture.w, picture.h),
          SDL_DestroyTexture);
}

bool Shell::next_frame() {
  const auto seconds_passed = [&] {
    return static_cast<double>(SDL_GetPerformanceCounter() - ticks_) /
           static_cast<double>(SDL_GetPerformanceFrequency());
  };
  while (window_ && seconds_passed() < (script_ ? scripted_frame : shortest_frame)) SDL_Delay(1);
  frame_seconds_ = window_ && !script_ ? seconds_passed() : scripted_frame;
  ticks_ = SDL_GetPerformanceCounter();

  pressed_.clear();
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    if (event.type == SDL_QUIT) return false;
    if (event.type == SDL_KEYUP) held_.erase(event.key.keysym.sym);
    if (event.type == SDL_KEYDOWN && held_.insert(event.key.keysym.sym).second) pressed_.insert(event.key.keysym.sym);
  }
  if (pressed(SDLK_F1)) debugging_ = !debugging_;
  if (pressed(SDLK_F12)) save_screenshot();
  if (pressed(SDLK_ESCAPE)) return false;
  return script_ ? !script_->is_over() : window_ || time_ < unscripted_headless_run;
}

npc::Vec2 Shell::direction() const {
  const auto is_held = [&](SDL_Keycode arrow, SDL_Keycode letter) {
    return held_.contains(arrow) || held_.contains(letter) ? 1 : 0;
  };
  const npc::Vec2 sum(is_held(SDLK_RIGHT, SDLK_d) - is_held(SDLK_LEFT, SDLK_a),
                      is_held(SDLK_DOWN, SDLK_s) - is_held(SDLK_UP, SDLK_w));
  return sum == npc::Vec2{0, 0} ? sum : glm::normalize(sum);
}

void Shell::tell(std::string line) { std::cout << told_.emplace_back(std::move(line)) << '\n'; }

void Shell::draw(const npc::World& world, npc::AgentId player, const Sky& sky) {
  time_ = world.time();
  for (const npc::Event& event : world.events()) {
    if (const auto* said = std::get_if<npc::Said>(&event)) say(said->agent, said->text);
  }
  view_.draw(world, player, told_.empty() ? "" : told_.back(), sky);
  if (debugging_) view_.draw_debug(world);
  if (window_) show_in_window();
  if (script_) script_->play(world, player, told_);
}

void Shell::show_in_window() {
  const SDL_Surface& picture = *view_.surface();
  SDL_UpdateTexture(texture_.get(), nullptr, picture.pixels, picture.pitch);
  SDL_RenderClear(renderer_.get());
  SDL_RenderCopy(renderer_.get(), texture_.get(), nullptr, nullptr);
  SDL_RenderPresent(renderer_.get());
}

void Shell::save_screenshot() {
  owes_screenshot_ = false;
  Canvas enlarged(zoom * view_.surface()->w, zoom * view_.surface()->h);
  if (SDL_BlitScaled(view_.surface(), nullptr, enlarged.surface(), nullptr) == 0 &&
      SDL_SaveBMP(enlarged.surface(), screenshot_file_.c_str()) == 0) {
    std::cout << "Saved " << screenshot_file_ << '\n';
  } else {
    std::cerr << "Cannot save the screenshot: " << SDL_GetError() << '\n';
    failed_ = true;
  }
}

int Shell::finish() {
  if (owes_screenshot_) save_screenshot();
  if (!script_ || script_->failure().empty()) return failed_ ? 1 : 0;
  std::cerr << script_->failure() << '\n';
  return 1;
}

}  // namespace shell
