// Seeded tile maps of the kind that 2D games have: small rooms in a maze of one-tile corridors and dead ends.
//
// Bodies cannot pass each other in a corridor, and starts, goals and idlers lie anywhere, so these are much harder than
// the scenes of random_crowds.hpp. Not all can be solved.
#pragma once

#include "base/random.hpp"
#include "support/crowd_scene.hpp"
#include "support/pebble_motion.hpp"

namespace npc::test {

/// Whether every walker of a scene on these tiles can get to its goal, by moves from tile to tile.
inline bool is_solvable(const TileMapDef& tiles, std::span<const Person> people) {
  const PebbleMotion solver(tiles);
  const auto start_of = [](const Person& person) { return Vec2{person.body.position.x, person.body.position.y}; };
  std::vector<Vec2> starts(people.size());
  std::transform(people.begin(), people.end(), starts.begin(), start_of);
  return std::all_of(people.begin(), people.end(), [&](const Person& person) {
    return !person.goal || solver.can_reach(starts, start_of(person), *person.goal);
  });
}

class RandomMaze {
 public:
  explicit RandomMaze(std::uint64_t seed) : random_(base::Random::stream(seed, 1)) {}

  CrowdScene make() {
    dig_maze(5 + below(6), 4, 5);
    for (int rooms = 2 + below(3); rooms > 0; --rooms) dig_room();
    return with_people(2 + below(11));
  }

  /// A few corridors with no room at all, and up to eight people.
  CrowdScene make_cramped() {
    dig_maze(3 + below(2), 3, 2);
    return with_people(3 + below(6));
  }

  [[nodiscard]] const TileMapDef& tiles() const { return tiles_; }

 private:
  void dig_maze(int columns, int least_rows, int row_choices) {
    tiles_.width = 2 * columns + 1;
    tiles_.height = 2 * (least_rows + below(row_choices)) + 1;
    tiles_.blocked.assign(index(0, tiles_.height), 1);
    dig_from(1, 1);
  }

  CrowdScene with_people(int count) {
    std::vector<Vec2> starts;
    for (int y = 0; y < tiles_.height; ++y) {
      for (int x = 0; x < tiles_.width; ++x) {
        if (tiles_.blocked[index(x, y)] == 0) starts.push_back(Vec2(x, y) + 0.5F);
      }
    }
    std::vector<Vec2> goals = starts;
    CrowdScene scene{Map::from_tiles(tiles_).value(), {}, 400};
    for (int people = count; people > 0; --people) {
      const Vec2 start = take(starts);
      const auto speed = static_cast<float>(random_.between(1, 2));
      const bool idles = below(5) == 0 && std::erase(goals, start) > 0;
      scene.people.push_back({{.position = start, .walk_speed = speed}, std::nullopt});
      if (!idles) scene.people.back().goal = take(goals);
    }
    return scene;
  }

  int below(int limit) { return static_cast<int>(random_.below(static_cast<std::uint32_t>(limit))); }
  [[nodiscard]] std::size_t index(int x, int y) const {
    return static_cast<std::size_t>(y) * static_cast<std::size_t>(tiles_.width) + static_cast<std::size_t>(x);
  }

  Vec2 take(std::vector<Vec2>& spots) {
    const auto spot = spots.begin() + below(static_cast<int>(spots.size()));
    const Vec2 taken = *spot;
    spots.erase(spot);
    return taken;
  }

  /// Depth first, so it goes no deeper than there are cells.
  void dig_from(int x, int y) {
    tiles_.blocked[index(x, y)] = 0;
    const int first = below(4);
    for (int turn = first; turn < first + 4; ++turn) {
      const int step = turn % 4 < 2 ? 1 : -1;
      const int dx = turn % 2 == 0 ? step : 0;
      const int dy = step - dx;
      const int next_x = x + 2 * dx;
      const int next_y = y + 2 * dy;
      if (next_x < 0 || next_y < 0 || next_x >= tiles_.width || next_y >= tiles_.height) continue;
      if (tiles_.blocked[index(next_x, next_y)] == 0) continue;
      tiles_.blocked[index(x + dx, y + dy)] = 0;
      dig_from(next_x, next_y);
    }
  }

  void dig_room() {
    const int width = 3 + 2 * below(2);
    const int height = 3 + 2 * below(2);
    const int left = 1 + 2 * below((tiles_.width - width) / 2);
    const int top = 1 + 2 * below((tiles_.height - height) / 2);
    for (int y = top; y < top + height; ++y) {
      for (int x = left; x < left + width; ++x) tiles_.blocked[index(x, y)] = 0;
    }
  }

  base::Random random_;
  TileMapDef tiles_;
};

}  // namespace npc::test
