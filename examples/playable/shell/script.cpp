#include "script.hpp"

#include <glm/geometric.hpp>

#include <fstream>
#include <sstream>

namespace shell {
namespace {

constexpr double patience = 40;      // seconds for one command
constexpr float near_enough = 0.2F;  // metres along each axis
constexpr std::string_view blanks = " \t\r";

void send(SDL_EventType type, SDL_Keycode key) {
  SDL_Event event{};
  event.type = type;
  event.key.keysym.sym = key;
  SDL_PushEvent(&event);
}

/// Whether it is there already.
bool head_for(npc::Vec2 offset, std::set<SDL_Keycode>& keys) {
  if (std::abs(offset.x) > near_enough) keys.insert(offset.x > 0 ? SDLK_RIGHT : SDLK_LEFT);
  if (std::abs(offset.y) > near_enough) keys.insert(offset.y > 0 ? SDLK_DOWN : SDLK_UP);
  return keys.empty();
}

}  // namespace

Script::Script(const std::string& file) : file_(file) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::ifstream text(file);
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
    if (line.find('\0') != std::string::npos) failure_ = file + ": this is not UTF-8 text; is it saved as UTF-16?";
    line = line.substr(0, line.find('#'));
    line.erase(line.find_last_not_of(blanks) + 1);
    lines_.push_back(line.erase(0, line.find_first_not_of(blanks)));
  }
  if (lines_.empty()) failure_ = file + ": cannot read the script, or it is empty";
}

std::string Script::complaint(const std::string& why) const {
  return file_ + ':' + std::to_string(next_ + 1) + ": " + why + ": " + lines_[next_];
}

std::size_t Script::count_roamers(const npc::World& world, float metres) {
  for (const npc::Agent& agent : world.agents()) {
    const npc::Vec3 start = starts_.try_emplace(agent.id, agent.position).first->second;
    if (glm::distance(start, agent.position) >= metres) roamers_.insert(agent.id);
  }
  return roamers_.size();
}

bool Script::has_told(const std::vector<std::string>& told, const std::string& text) {
  while (next_told_ < told.size()) {
    if (told[next_told_++].find(text) != std::string::npos) return true;
  }
  return false;
}

bool Script::carry_out(const npc::World& world, npc::AgentId player, const std::vector<std::string>& told,
                       std::set<SDL_Keycode>& keys) {
  const npc::Vec2 here = world.agent(player)->position;
  std::istringstream words(lines_[next_]);
  std::string command;
  if (!(words >> command)) return true;
  if (npc::Vec2 goal{}; (command == "walk" || command == "run") && words >> goal.x >> goal.y) {
    if (head_for(goal - here, keys)) return true;
    if (command == "run") keys.insert(SDLK_LSHIFT);
    return false;
  }
  if (npc::Vec2 goal{}; command == "enter" && words >> goal.x >> goal.y) {
    if (&world == began_on_) head_for(goal - here, keys);
    return &world != began_on_;
  }
  if (double seconds = 0; command == "wait" && words >> seconds) return world.time() - began_ >= seconds;
  std::size_t count = 0;
  if (float metres = 0; command == "roam" && words >> count >> metres) return count_roamers(world, metres) >= count;
  if (std::string name; command == "press" && words >> name && SDL_GetKeyFromName(name.c_str()) != SDLK_UNKNOWN) {
    for (const SDL_EventType type : {SDL_KEYDOWN, SDL_KEYUP}) send(type, SDL_GetKeyFromName(name.c_str()));
    return true;
  }
  double seconds_held = 0;
  if (std::string name; command == "hold" && words >> name >> seconds_held) {
    keys.insert(SDL_GetKeyFromName(name.c_str()));
    return world.time() - began_ >= seconds_held;
  }
  if (std::string text; command == "expect" && std::getline(words >> std::ws, text)) return has_told(told, text);
  if (command == "meet") {
    if (world.thing_in_front(player, 0.5F)->get_if<npc::AgentId>() != nullptr) return true;
    const std::vector<npc::AgentId> nearest = world.agents_near(here, 100).value();  // The first is the player.
    if (nearest.size() > 1) head_for(npc::Vec2(world.agent(nearest[1])->position) - here, keys);
    return false;
  }
  failure_ = complaint(
      "expected walk X Y, run X Y, enter X Y, meet, press KEY, hold KEY SECONDS, wait SECONDS, roam N METRES or expect "
      "TEXT");
  return false;
}

void Script::play(const npc::World& world, npc::AgentId player, const std::vector<std::string>& told) {
  if (is_over()) return;
  std::set<SDL_Keycode> keys;
  if (carry_out(world, player, told, keys)) {
    ++next_;
    began_on_ = &world;
    began_ = world.time();
    starts_.clear();
    roamers_.clear();
  } else if (world.time() - began_ > patience && !lines_[next_].starts_with("wait")) {
    failure_ = complaint("this did not come about");
  }
  for (const SDL_Keycode key : held_) {
    if (!keys.contains(key)) send(SDL_KEYUP, key);
  }
  for (const SDL_Keycode key : keys) {
    if (!held_.contains(key)) send(SDL_KEYDOWN, key);
  }
  held_ = keys;
}

}  // namespace shell
