#include "cli/bake.hpp"

#include "cli/map.hpp"
#include "cli/whole_file.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cmath>

namespace npc::cli {

#ifdef NPC_HAS_BAKE
namespace {

Result<void> check_outputs(const BakeCommand& command) {
  if (Result<void> apart = check_not_input(command.file, command.map_file, "--output"); !apart) return apart;
  if (Result<void> apart = check_not_input(command.file, command.svg_file, "--svg"); !apart) return apart;
  std::error_code ignored;
  const auto place_of = [&](const std::string& file) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(file, ignored), ignored);
  };
  if (!command.svg_file.empty() && place_of(command.svg_file) == place_of(command.map_file)) {
    return Error{ErrorCode::BadFile, fmt::format("{}: --svg would overwrite the map", command.svg_file)};
  }
  return try_replacing(command.map_file, "map");
}

Result<Map> baked_map(const BakeCommand& command, std::vector<io::Problem>& warnings) {
  Result<bake::Level> level = bake::read_obj(command.file);
  if (!level) return level.error();
  level->up = command.up;
  level->scale = command.scale;

  bake::Settings settings = command.settings;
  settings.on_warning = [&](const std::string& warning) {
    warnings.push_back({.severity = io::Severity::Warning, .file = command.file, .message = warning});
    fmt::print(stderr, "{}\n", io::to_string(warnings.back()));
  };
  using Clock = std::chrono::steady_clock;
  Clock::time_point last_report = Clock::now();
  settings.on_progress = [&](float share) {
    if (command.quiet || std::chrono::duration<double>(Clock::now() - last_report).count() < command.progress_seconds) {
      return;
    }
    last_report = Clock::now();
    fmt::print(stderr, "npc-sim: progress: {:.0f}%\n", std::floor(100 * share));
  };
  Result<Map> map = bake::to_map(*level, settings);
  if (!map) return Error{map.error().code, fmt::format("{}: {}", command.file, map.error().message)};
  return map;
}

}  // namespace

Result<void> bake_level(const BakeCommand& command) {
  // A bad path is found before a long bake, not after it.
  if (Result<void> usable = check_outputs(command); !usable) return usable;
  std::vector<io::Problem> warnings;
  const Result<Map> map = baked_map(command, warnings);
  if (!map) return map.error();
  if (!command.svg_file.empty()) {
    if (Result<void> drawn = draw_map(*map, command.file, command.svg_file); !drawn) return drawn;
  }
  if (Result<void> written = replace_file(command.map_file, "map", map->save()); !written) return written;

  print_map_summary(*map, warnings, command.svg_file, command.json);
  if (!command.json) fmt::print("map            {}\n", command.map_file);
  return {};
}

#else

Result<void> bake_level(const BakeCommand& /*command*/) {
  return Error{ErrorCode::WrongState, "this npc-sim was built without npc::bake, which needs Recast and tinyobjloader"};
}

#endif

}  // namespace npc::cli
