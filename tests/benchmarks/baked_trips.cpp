// Random trips on baked levels, against Detour: benchmark-baked_trips FILE.obj...
// It fails unless 99% are solved, at most 2% longer on average, and all of those are walked to the end.
#include "benchmarks/detour_level.hpp"
#include "support/level_parts.hpp"

#include <npc/npc.hpp>

#include <fmt/format.h>

#include <array>
#include <span>

namespace {

using namespace npc;

constexpr int trips = 1000;
constexpr float person_radius = 0.35F;

struct Tally {
  int solved = 0;
  int walked = 0;
  double planned_ratio = 0;  ///< Sums, of lengths over Detour's.
  double walked_ratio = 0;
  double worst_ratio = 0;
};

/// Across the ground, since Detour's paths have heights only at their corners.
double length_of(std::span<const Vec3> points) {
  double length = 0;
  for (std::size_t i = 1; i < points.size(); ++i) length += test::ground_gap(points[i - 1], points[i]);
  return length;
}

/// Detour's heights are rough, but no two floors are this close.
bool is_at(Vec3 point, Vec3 goal) { return test::ground_gap(point, goal) < 0.05F && std::abs(point.y - goal.y) < 1; }

/// The distance covered, if the agent arrives in good time without a leap up or down.
std::optional<double> walk(const Map& map, Vec3 from, Vec3 to, double planned, float step_height) {
  World world = World::create({.map = map}).value();
  const Result<AgentId> walker = world.spawn({.position = from, .radius = person_radius});
  if (!walker || !world.order(*walker, GoTo{to})) return std::nullopt;
  const double deadline = 1.25 * planned / AgentDef{}.walk_speed + 3;
  Vec3 last = world.agent(*walker)->position;
  double covered = 0;
  while (world.walk_state(*walker) == WalkState::OnWay && world.time() < deadline) {
    world.step().value();
    const Vec3 now = world.agent(*walker)->position;
    if (std::abs(now.y - last.y) > 1.5F * step_height) return std::nullopt;
    covered += test::ground_gap(now, last);
    last = now;
  }
  return world.walk_state(*walker) == WalkState::Arrived && is_at(last, to) ? std::optional(covered) : std::nullopt;
}

Tally compare(const Map& map, test::DetourLevel& detour, const bake::Settings& settings) {
  Pathfinder pathfinder(map);
  Tally tally;
  for (int tried = 0; tried < trips;) {
    const test::DetourLevel::Location start = detour.random_location();
    const test::DetourLevel::Location goal = detour.random_location();
    const Vec3 from = start.point;
    const Vec3 to = goal.point;
    const std::optional<std::vector<Vec3>> theirs = detour.path(start, goal);
    if (!theirs || length_of(*theirs) == 0) continue;
    ++tried;
    const auto complain = [&](const char* fault) {
      fmt::print(stderr, "{}: ({}, {}, {}) to ({}, {}, {})\n", fault, from.x, from.y, from.z, to.x, to.y, to.z);
    };
    const Result<Path> ours = pathfinder.find(from, to, person_radius);
    if (!ours || !ours->reaches_goal || !is_at(ours->points.front(), from) || !is_at(ours->points.back(), to)) {
      complain("not solved");
      continue;
    }
    const double ratio = length_of(ours->points) / length_of(*theirs);
    ++tally.solved;
    tally.planned_ratio += ratio;
    tally.worst_ratio = std::max(tally.worst_ratio, ratio);
    if (const std::optional<double> covered = walk(map, from, to, ours->length, settings.step_height)) {
      ++tally.walked;
      tally.walked_ratio += *covered / length_of(*theirs);
    } else {
      complain("not walked");
    }
  }
  return tally;
}

/// The value says whether the level passes.
Result<bool> measure(const std::filesystem::path& path, const char* name, const bake::Settings& settings) {
  const Result<bake::Level> level = bake::read_obj(path);
  if (!level) return level.error();
  const Result<Map> baked = bake::to_map(*level, settings);
  if (!baked) return baked.error();
  test::DetourLevel detour(*level, settings, person_radius);
  const Tally tally = compare(Map::load(baked->save()).value(), detour, settings);
  const double excess = tally.planned_ratio / tally.solved - 1;
  fmt::print("| {} | {} | {} | {:+.2f}% | {:+.1f}% | {} | {:+.2f}% |\n", path.stem().string(), name, tally.solved,
             100 * excess, 100 * (tally.worst_ratio - 1), tally.walked, 100 * (tally.walked_ratio / tally.walked - 1));
  std::fflush(stdout);
  return tally.solved >= trips * 99 / 100 && excess <= 0.02 && tally.walked == tally.solved;
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): out of memory may end a benchmark
  if (argc < 2) {
    fmt::print(stderr, "usage: benchmark-baked_trips FILE.obj...\n");
    return 2;
  }
  const std::array<std::pair<const char*, bake::Settings>, 3> choices{
      {{"default", {}},
       {"high steps", {.step_height = 0.9F}},
       {"coarse", {.step_height = 0.9F, .headroom = 2, .voxel_size = 0.3F, .voxel_height = 0.2F}}}};
  fmt::print("| Level | Settings | Solved | Length | At worst | Walked | Length walked |\n");
  fmt::print("|---|---|---|---|---|---|---|\n");
  bool all_pass = true;
  for (const char* path : std::span(argv + 1, argv + argc)) {
    for (const auto& [name, settings] : choices) {
      const Result<bool> passes = measure(path, name, settings);
      if (!passes) fmt::print(stderr, "{}\n", passes.error().message);
      all_pass = all_pass && passes && *passes;
    }
  }
  return all_pass ? 0 : 1;
}
