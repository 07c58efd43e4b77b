// A world for a test: an ASCII map with named marks, a log of events and errors, and a check after every step.
#pragma once

#include <npc/npc.hpp>

#include <functional>
#include <iosfwd>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace npc::test {

/// Fails the test if, after any step that it runs, a position is not finite or a body is over 1 cm into a wall.
/// It also fails the test on an error that nobody has taken with `take_errors`.
class Stage {
 public:
  /// An open plane, or the map in `def`. Only walls given as art are checked.
  explicit Stage(WorldDef def = {});
  /// Tiles of 1 m: `#` is a wall, `~` a low wall, `_` a ledge towards +y, and a letter marks a floor tile for `at`.
  explicit Stage(std::string_view art, WorldDef def = {}, Up up = Up::Z);
  ~Stage();
  Stage(const Stage&) = delete;
  Stage(Stage&&) = delete;
  Stage& operator=(const Stage&) = delete;
  Stage& operator=(Stage&&) = delete;

  /// The middle of the tile with this letter.
  [[nodiscard]] Vec2 at(char mark) const { return marks_.at(mark); }
  AgentId spawn(const AgentDef& def) { return world.spawn(def).value(); }
  AgentId spawn_at(Point position) { return spawn({.position = position}); }

  [[nodiscard]] Agent agent(AgentId id) const { return world.agent(id).value(); }
  [[nodiscard]] WalkState state(AgentId id) const { return world.walk_state(id); }
  [[nodiscard]] std::uint64_t plans(AgentId id) const { return world.stats(id)->plans; }
  /// The ground coordinates of one of the game's vectors.
  [[nodiscard]] Vec2 ground(Vec3 vector) const;
  [[nodiscard]] Vec2 position(AgentId id) const { return ground(agent(id).position); }
  [[nodiscard]] float speed(AgentId id) const;
  [[nodiscard]] float distance(AgentId id, Vec2 point) const;
  [[nodiscard]] float distance(AgentId id, AgentId other) const { return distance(id, position(other)); }

  void step(int count = 1);
  /// Calls `after_step` after each.
  void run(double seconds, const std::function<void()>& after_step = {});
  /// False if the time ran out first.
  [[nodiscard]] bool run_until(const std::function<bool()>& done, double most_seconds = 60);
  [[nodiscard]] bool run_until(AgentId id, WalkState wanted, double most_seconds = 60);
  /// One frame of a game that moves each `moved_by_host` body by its desired velocity.
  void host_frame(double seconds);
  /// For a test that advances `world` itself. Bodies that the game moves are the game's to keep out of walls.
  void check_bodies() const;

  /// The events of one kind so far: for one agent, or for all.
  template <class E>
  [[nodiscard]] std::vector<E> events(AgentId id = {}) const {
    std::vector<E> found;
    for (const Event& event : log) {
      const E* wanted = std::get_if<E>(&event);
      if (wanted != nullptr && (!id || wanted->agent == id)) found.push_back(*wanted);
    }
    return found;
  }
  template <class E>
  [[nodiscard]] int count(AgentId id = {}) const {
    return static_cast<int>(events<E>(id).size());
  }
  /// The errors that have gone to `on_error` since the last call.
  std::vector<Error> take_errors() { return std::exchange(errors_, {}); }

  World world;
  std::vector<Event> log;

 private:
  void open(WorldDef def);
  [[nodiscard]] bool is_wall(int column, int row) const;
  [[nodiscard]] float depth_in_wall(Vec2 centre, float radius) const;

  std::vector<std::string> rows_;
  std::map<char, Vec2> marks_;
  std::vector<Error> errors_;
};

}  // namespace npc::test
