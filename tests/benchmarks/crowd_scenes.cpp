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
    rested += outcome.at_rest ? 1 : 0;
    people += outcome.last.size();
    all.repeated += outcome.repeated;
    all.silently_stuck += outcome.silently_stuck;
    all.blocked += outcome.blocked;
    all.overlap = std::max(all.overlap, outcome.overlap);
    all.wall_depth = std::max(all.wall_depth, outcome.wall_depth);
    all.speed_ratio = std::max(all.speed_ratio, outcome.speed_ratio);
  }
};

bool read_number(std::string_view text, int& number) {
  const std::from_chars_result read = std::from_chars(text.data(), text.data() + text.size(), number);
  return read.ec == std::errc{} && read.ptr == text.data() + text.size() && number >= 0;
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string_view> words(argv + 1, argv + argc);
  std::array numbers{1000, 0, 60};
  bool understood = !words.empty() && words.size() <= 4 && (words[0] == "rooms" || words[0] == "mazes");
  for (std::size_t i = 1; understood && i < words.size(); ++i) understood = read_number(words[i], numbers[i - 1]);
  const auto [count, first_seed, rate] = numbers;
  if (!understood || count == 0 || !npc::World::create({.steps_per_second = rate})) {
    std::fputs("usage: benchmark-crowd_scenes rooms|mazes [COUNT=1000] [FIRST_SEED=0] [STEPS_PER_SECOND=60]\n", stderr);
    return 2;
  }

  Tally tally;
  for (auto seed = static_cast<std::uint64_t>(first_seed); tally.scenes < count; ++seed) {
    npc::test::CrowdScene scene =
        words[0] == "rooms" ? npc::test::RandomCrowd(seed).make() : npc::test::RandomMaze(seed).make();
    scene.steps_per_second = rate;
    const CrowdOutcome outcome = npc::test::CrowdPlayer(scene).play();
    tally.add(outcome);
    if (outcome.at_rest) continue;
    fmt::print("seed {}: not at rest; {} of {} did not arrive\n", seed, outcome.missing, scene.people.size());
    std::fflush(stdout);
  }
  const CrowdOutcome& all = tally.all;
  fmt::print("everybody arrived in {} of {} scenes, and came to rest in {}\n", tally.solved, count, tally.rested);
  fmt::print("{} agents: {} silently stuck, {} extra Arrived, {} Blocked\n", tally.people, all.silently_stuck,
             all.repeated, all.blocked);
  fmt::print("at worst: overlap {:.1f}%, {:.3f} m into a wall, {:.2f} times the pace\n", 100 * all.overlap,
             all.wall_depth, all.speed_ratio);
  return tally.solved >= 0.99 * count && all.silently_stuck == 0 && all.repeated == 0 ? 0 : 1;
}
