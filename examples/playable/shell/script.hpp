// Plays an example from a file, by pressing its keys. One command a line; # starts a comment.
//
//   walk X Y      holds the arrow keys until the player is there. It goes straight, so name each corner
//   run X Y       the same, with Shift
//   enter X Y     walks towards a place until the player is on another map
//   meet          walks until another agent is in front of the player
//   press KEY     by SDL's name for it
//   hold KEY SECONDS
//   wait SECONDS
//   roam N METRES waits until N agents have each been that far from where they are now
//   expect TEXT   waits until the game tells a line with this in it, after the one last expected
#pragma once

#include <SDL.h>
#include <npc/npc.hpp>

#include <map>
#include <set>
#include <string>
#include <vector>

namespace shell {

class Script {
 public:
  explicit Script(const std::string& file);

  /// Sends the key events for the next frame.
  void play(const npc::World& world, npc::AgentId player, const std::vector<std::string>& told);
  [[nodiscard]] bool is_over() const { return next_ == lines_.size() || !failure_.empty(); }
  /// Empty if it has been played to its end.
  [[nodiscard]] std::string failure() const { return is_over() ? failure_ : complaint("the game ended before this"); }

 private:
  /// Whether the command is done. It adds the keys that it wants held.
  bool carry_out(const npc::World& world, npc::AgentId player, const std::vector<std::string>& told,
                 std::set<SDL_Keycode>& keys);
  std::size_t count_roamers(const npc::World& world, float metres);
  /// Looks through what is new since the last look.
  bool has_told(const std::vector<std::string>& told, const std::string& text);
  [[nodiscard]] std::string complaint(const std::string& why) const;

  std::string file_;
  std::vector<std::string> lines_;
  std::size_t next_ = 0;
  const npc::World* began_on_ = nullptr;      ///< The player's map when that line came up,
  double began_ = 0;                          ///< and the time.
  std::map<npc::AgentId, npc::Vec3> starts_;  ///< Where each was then, for `roam`.
  std::set<npc::AgentId> roamers_;
  std::size_t next_told_ = 0;
  std::set<SDL_Keycode> held_;
  std::string failure_;
};

}  // namespace shell
