// An exact solver for pebble motion on a grid of tiles, which shares nothing with the crowd's own search. A tile holds
// one pebble, and a pebble moves to a free tile beside it.
//
// To bring one pebble to its goal, the others need not be told apart, and they can take up any places within a part of
// the floor that it cuts off. So a state is only its tile and how many are in each such part, and all can be searched.
// Every move can be undone, so if each pebble can get to its goal by itself, all can in turn.
#pragma once

#include <npc/npc.hpp>

#include <array>
#include <set>
#include <span>
#include <vector>

namespace npc::test {

class PebbleMotion {
 public:
  /// The border must be all wall.
  explicit PebbleMotion(const TileMapDef& tiles) : tiles_(tiles), cuts_(tiles.blocked.size()) {
    for (Tile tile = 0; tile < cuts_.size(); ++tile) {
      if (tiles.blocked[tile] == 0) cut_at(tile);
    }
  }

  /// Whether the pebble at `start`, which is one of `pebbles`, can get to `goal`.
  [[nodiscard]] bool can_reach(std::span<const Vec2> pebbles, Vec2 start, Vec2 goal) const {
    State first{tile_at(start), {}};
    for (const Vec2 pebble : pebbles) {
      if (const std::size_t part = cuts_[first.first].part_of[tile_at(pebble)]; part != no_part) ++first.second[part];
    }
    std::set<State> seen{first};
    for (std::vector<State> open{first}; !open.empty();) {
      const State state = open.back();
      open.pop_back();
      if (state.first == tile_at(goal)) return true;
      for (const Tile next : beside(state.first)) {
        for (const Counts& counts : counts_after_step(state, next)) {
          if (seen.insert({next, counts}).second) open.emplace_back(next, counts);
        }
      }
    }
    return false;
  }

 private:
  using Tile = std::size_t;
  static constexpr std::size_t no_part = 4;
  using Counts = std::array<int, no_part>;
  using State = std::pair<Tile, Counts>;

  /// The parts that the floor falls into without one tile.
  struct Cut {
    std::vector<std::size_t> part_of;
    Counts sizes{};
  };

  [[nodiscard]] Tile tile_at(Vec2 point) const {
    return static_cast<Tile>(point.y) * static_cast<Tile>(tiles_.width) + static_cast<Tile>(point.x);
  }

  [[nodiscard]] std::vector<Tile> beside(Tile tile) const {
    const auto row = static_cast<Tile>(tiles_.width);
    std::vector<Tile> found{tile - 1, tile + 1, tile - row, tile + row};
    std::erase_if(found, [&](Tile other) { return tiles_.blocked[other] != 0; });
    return found;
  }

  void cut_at(Tile tile) {
    Cut& cut = cuts_[tile];
    cut.part_of.assign(cuts_.size(), no_part);
    const std::vector<Tile> firsts = beside(tile);
    for (std::size_t part = 0; part < firsts.size(); ++part) {
      for (std::vector<Tile> open{firsts[part]}; !open.empty();) {
        const Tile at = open.back();
        open.pop_back();
        if (at == tile || cut.part_of[at] != no_part) continue;
        cut.part_of[at] = part;
        ++cut.sizes[part];
        for (const Tile next : beside(at)) open.push_back(next);
      }
    }
  }

  /// Each way in which those ahead can be shared out to leave `next` free.
  [[nodiscard]] std::vector<Counts> counts_after_step(const State& state, Tile next) const {
    const Cut& before = cuts_[state.first];
    const Cut& after = cuts_[next];
    const std::size_t ahead = before.part_of[next];
    const std::size_t behind = after.part_of[state.first];
    int all = 0;
    for (const int count : state.second) all += count;
    // Round a loop, some of those ahead can end up behind.
    Counts room = after.sizes;
    room[behind] = before.sizes[ahead] - 1;
    for (std::size_t part = 0; part < no_part; ++part) room[behind] -= part != behind ? after.sizes[part] : 0;

    std::vector<Counts> ways;
    const int moving = state.second[ahead];
    for (int a = 0; a <= std::min(moving, room[0]); ++a) {
      for (int b = 0; b <= std::min(moving - a, room[1]); ++b) {
        for (int c = 0; c <= std::min(moving - a - b, room[2]); ++c) {
          if (moving - a - b - c > room[3]) continue;
          ways.push_back({a, b, c, moving - a - b - c});
          ways.back()[behind] += all - moving;
        }
      }
    }
    return ways;
  }

  TileMapDef tiles_;
  std::vector<Cut> cuts_;
};

}  // namespace npc::test
