// Plays generated crowd scenes, and counts those in which everybody arrives.
#include "support/random_crowds.hpp"
#include "support/random_mazes.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cstdio>
#include <string_view>

namespace {

using npc::test::CrowdOutcome;

struct Tally {
  int scenes = 0;
  int solved = 0;
  int rested = 0;
  std::size_t people = 0;
  CrowdOutcome all;  // sums of the counts, and the worst of the rest

  void add(const CrowdOutcome& outcome) {
    ++scenes;
    solved += outcome.missing == 0 ? 1 : 0;
    rested += outcome.is_still ? 1 : 0;
    people += outcome.last.size();
    all.repeated += outcome.repeated;
    all.silently_stuck += outcome.silently_stuck;
    all.blocked += outcome.blocked;
    all.overlap = std::max(all.overlap, outcome.overlap);
    all.wall_depth = std::max(all.wall_depth, outcome.wall_depth);
    all.speed_ratio = std::max(all.speed_ratio, outcome.speed_ratio);
  }
};

void print(std::string_view kind, const Tally& tally) {
  if (tally.scenes == 0) return;
  const CrowdOutcome& all = tally.all;
  fmt::print("{}: everybody arrived in {} of {} scenes, and came to rest in {}\n", kind, tally.solved, tally.scenes,
             tally.rested);
  fmt::print("  {} agents: {} silently stuck, {} extra Arrived, {} Blocked\n", tally.people, all.silently_stuck,
             all.repeated, all.blocked);
  fmt::print("  at worst: overlap {:.1f}%, {:.3f} m into a wall, {:.2f} times the pace\n", 100 * all.overlap,
             all.wall_depth, all.speed_ratio);
}

/// A scene, and whether it is known to be solvable.
std::pair<npc::test::CrowdScene, bool> make_scene(std::string_view kind, std::uint64_t seed) {
  if (kind == "rooms") return {npc::test::RandomCrowd(seed).make(), true};
  npc::test::RandomMaze maze(seed);
  const npc::test::CrowdScene scene = kind == "mazes" ? maze.make() : maze.make_cramped();
  return {scene, is_solvable(maze.tiles(), scene.people)};
}

bool read_number(std::string_view text, int& number) {
  const std::from_chars_result read = std::from_chars(text.data(), text.data() + text.size(), number);
  return read.ec == std::errc{} && read.ptr == text.data() + text.size() && number >= 0;
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string_view> words(argv + 1, argv + argc);
  std::array numbers{1000, 0, 60};
  bool understood =
      !words.empty() && words.size() <= 4 && (words[0] == "rooms" || words[0] == "mazes" || words[0] == "cramped");
  for (std::size_t i = 1; understood && i < words.size(); ++i) understood = read_number(words[i], numbers[i - 1]);
  const auto [count, first_seed, rate] = numbers;
  if (!understood || count == 0 || !npc::World::create({.steps_per_second = rate})) {
    std::fputs("usage: benchmark-crowd_scenes rooms|mazes|cramped [COUNT=1000] [FIRST_SEED=0] [STEPS_PER_SECOND=60]\n",
               stderr);
    return 2;
  }

  Tally solvable;
  Tally others;
  for (int seed = first_seed; seed - first_seed < count; ++seed) {
    auto [scene, is_solvable] = make_scene(words[0], static_cast<std::uint64_t>(seed));
    scene.steps_per_second = rate;
    const CrowdOutcome outcome = npc::test::CrowdPlayer(scene).play();
    (is_solvable ? solvable : others).add(outcome);
    if (outcome.at_rest || (!is_solvable && outcome.is_still)) continue;
    fmt::print("seed {}: not at rest; {} of {} did not arrive\n", seed, outcome.missing, scene.people.size());
    std::fflush(stdout);
  }
  print("solvable", solvable);
  print("not solvable", others);
  const auto is_orderly = [](const Tally& tally) { return tally.all.silently_stuck == 0 && tally.all.repeated == 0; };
  return solvable.solved >= 0.99 * solvable.scenes && is_orderly(solvable) && is_orderly(others) ? 0 : 1;
}
