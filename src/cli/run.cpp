#include "cli/run.hpp"

#include "cli/populate.hpp"

#include <npc/io/moving_ai.hpp>
#include <npc/io/recorder.hpp>
#include <npc/npc.hpp>

#include <fmt/format.h>

#include <cmath>
#include <filesystem>

namespace npc::cli {
namespace {

/// A walker covers 7 cm in this time, so trails keep their curves.
constexpr std::uint64_t steps_per_sample = 3;

struct Tally {
  std::uint64_t arrivals = 0;
  std::uint64_t no_way = 0;
  std::uint64_t blocked = 0;
};

Result<World> populated_world(const RunOptions& options) {
  const Result<TileMapDef> tiles = io::read_moving_ai(options.map_file);
  if (!tiles) return tiles.error();
  const Result<Map> map = Map::from_tiles(*tiles);
  if (!map) return Error{map.error().code, fmt::format("{}: {}", options.map_file, map.error().message)};
  // Every error is returned and printed by the caller; the default handler would print it twice.
  Result<World> world = World::create({.map = *map, .seed = options.seed, .on_error = [](const Error& /*error*/) {}});
  if (!world) return world;
  if (const Result<void> done = populate(*world, *tiles, options.agents, options.seed); !done) return done.error();
  return world;
}

/// `recorder` may be null.
Tally simulate(World& world, double seconds, io::Recorder* recorder) {
  Tally tally;
  const auto steps = static_cast<std::uint64_t>(std::llround(seconds * world.steps_per_second()));
  for (std::uint64_t step = 1; step <= steps; ++step) {
    world.step().value();
    for (const Event& event : world.events()) {
      if (std::holds_alternative<Arrived>(event)) ++tally.arrivals;
      if (std::holds_alternative<NoWay>(event)) ++tally.no_way;
      if (std::holds_alternative<Blocked>(event)) ++tally.blocked;
    }
    if (recorder != nullptr && (step % steps_per_sample == 0 || step == steps)) recorder->record(world);
  }
  return tally;
}

Result<void> write_picture(const io::Recorder& recorder, const World& world, const RunOptions& options) {
  const std::string title =
      fmt::format("{}: {} agents, {:g} s", std::filesystem::path(options.map_file).filename().string(),
                  world.agents().size(), world.time());
  return recorder.write_svg(options.svg_file, {.title = title});
}

void print_summary(const World& world, const Tally& tally, const RunOptions& options) {
  if (options.json) {
    // The hash is a string, because many JSON readers round numbers past 53 bits.
    fmt::print(R"({{"agents":{},"steps":{},"arrivals":{},"no_way":{},"blocked":{},"state_hash":"{:016x}"}})"
               "\n",
               world.agents().size(), world.step_count(), tally.arrivals, tally.no_way, tally.blocked,
               world.state_hash());
    return;
  }
  fmt::print("agents      {}\nsteps       {}\narrivals    {}\nno way      {}\nblocked     {}\nstate hash  {:016x}\n",
             world.agents().size(), world.step_count(), tally.arrivals, tally.no_way, tally.blocked,
             world.state_hash());
  if (!options.svg_file.empty()) fmt::print("picture     {}\n", options.svg_file);
}

}  // namespace

Result<void> run(const RunOptions& options) {
  const bool draws = !options.svg_file.empty();
  std::error_code ignored;
  if (draws && std::filesystem::equivalent(options.map_file, options.svg_file, ignored)) {
    return Error{ErrorCode::BadFile, fmt::format("{}: --svg would overwrite the map", options.svg_file)};
  }
  Result<World> world = populated_world(options);
  if (!world) return world.error();
  if (world->agents().size() < options.agents) {
    fmt::print(stderr, "npc-sim: warning: {} has room for {} of the {} agents, at one to a floor tile\n",
               options.map_file, world->agents().size(), options.agents);
  }

  io::Recorder recorder;
  if (draws) recorder.record(*world);
  // Drawing the start too finds a bad path before a long run, not after it. A pipe should get only one picture.
  if (draws && !std::filesystem::is_other(options.svg_file, ignored)) {
    if (Result<void> written = write_picture(recorder, *world, options); !written) return written;
  }
  const Tally tally = simulate(*world, options.seconds, draws ? &recorder : nullptr);
  if (draws) {
    if (Result<void> written = write_picture(recorder, *world, options); !written) return written;
  }
  print_summary(*world, tally, options);
  return {};
}

}  // namespace npc::cli
