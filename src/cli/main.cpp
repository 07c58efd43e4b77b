// npc-sim's command line.
#include "cli/commands.hpp"

#include <npc/limits.hpp>
#include <npc/version.hpp>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <numbers>

namespace {

using npc::cli::Options;

constexpr int exit_failed = 1;
constexpr int exit_bad_usage = 2;

constexpr const char* help_footer = R"(Examples:
  npc-sim check village.toml
  npc-sim run village.toml --seconds 180 --events -
  npc-sim run village.toml --html village.html
  npc-sim run town.map --agents 500 --seconds 120 --seed 7 --json
  npc-sim map town.tmx --collision Fences --svg town.svg --json
  npc-sim bake level.obj -o level.npcmap

Exit status: 0 done, 1 a file could not be read, used or written, 2 a wrong command line.)";

constexpr const char* run_examples = R"(Examples:
  npc-sim run village.toml --seconds 180 --events events.jsonl --html village.html
  npc-sim run town.tmx --agents 500 --seed 7 --svg town.svg --json
  npc-sim run village.toml --load noon.save --seconds 60 --save later.save)";

/// CLI11 on its own reads 010 as eight, and lets -1 wrap round.
CLI::Validator whole_number(std::uint64_t most) {
  const auto read = [most](std::string& text) -> std::string {
    std::uint64_t value = 0;
    const char* end = text.data() + text.size();
    const std::from_chars_result result = std::from_chars(text.data(), end, value);
    if (result.ec != std::errc{} || result.ptr != end || value > most) {
      return fmt::format(R"("{}" is not a whole number from 0 to {})", text, most);
    }
    text = std::to_string(value);
    return {};
  };
  return {read, ""};
}

/// CLI::Range lets NaN through.
std::string complain_about_seconds(const std::string& text) {
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (!text.empty() && *end == '\0' && value >= 0 && value <= npc::limits::seconds) return {};
  return fmt::format(R"("{}" is not a number of seconds from 0 to {:.0f})", text, npc::limits::seconds);
}

CLI::Option* add_file_option(CLI::App& command, const char* flag, std::string& file, const char* description) {
  return command.add_option(flag, file, description)
      ->check([](const std::string& name) { return name.empty() ? "the file name is empty" : ""; })
      ->type_name("FILE");
}

void add_map_options(CLI::App& command, npc::io::MapOptions& map) {
  command.add_option("--tile-size", map.tile_size, "Metres to a tile")->capture_default_str();
  command.add_option("--collision", map.collision, "Tiled: another layer, class, name or property that is wall")
      ->allow_extra_args(false)
      ->type_name("NAME");
  command.add_flag("!--no-usual-collision", map.usual_collision, "Tiled: only --collision names are wall");
  const auto ignore = [&map](const std::vector<std::string>& names) {
    for (const std::string& name : names) map.objects[name] = "ignore";
  };
  command
      .add_option_function<std::vector<std::string>>("--ignore", ignore,
                                                     "Tiled: a class or name of objects or layers to leave out")
      ->allow_extra_args(false)
      ->type_name("NAME");
}

void add_progress_options(CLI::App& command, Options& options, const char* quiet_description) {
  command.add_option("--progress", options.progress_seconds, "Real seconds between reports of progress")
      ->check(complain_about_seconds)
      ->capture_default_str();
  command.add_flag("--quiet", options.quiet, quiet_description);
}

void add_run_command(CLI::App& app, Options& options) {
  CLI::App& run = *app.add_subcommand("run", "Run a scene, or fill a map with wanderers, patrols and followers");
  run.callback([&options] { npc::cli::run(options); });
  run.footer(run_examples);
  run.add_option("file", options.file, "A TOML scene or realm, or a Tiled, Moving AI or .npcmap file")
      ->required()
      ->type_name("FILE");
  run.add_option("--map", options.shown_map,
                 "In a realm: the map for --agents and the pictures. By default the busiest")
      ->type_name("NAME");
  run.add_option("--agents", options.agents, "How many agents to add. By default 200 if the file places none")
      ->transform(whole_number(npc::limits::agents));
  run.add_option("--seconds", options.seconds, "Simulated time")->check(complain_about_seconds)->capture_default_str();
  run.add_option("--seed", options.seed, "The same seed gives the same run. By default the scene's, or 0")
      ->transform(whole_number(UINT64_MAX));
  add_file_option(run, "--events", options.events_file, "Write each event as a line of JSON; - is stdout");
  add_file_option(run, "--svg", options.svg_file, "Draw the map and the agents' trails");
  add_file_option(run, "--html", options.html_file, "Write a page that plays the run back in a browser");
  add_file_option(run, "--save", options.save_file, "Save the world at the end");
  add_file_option(run, "--load", options.load_file, "Go on from a save of the same scene or map");
  run.add_flag("--unedited", options.is_unedited, "Vouch that a save of format 1 was made from this very file");
  run.add_flag("--json", options.json, "Print the summary as one JSON object");
  add_progress_options(run, options, "Print no progress and no notes");
  add_map_options(run, options.map);
}

void add_check_command(CLI::App& app, Options& options) {
  CLI::App& check =
      *app.add_subcommand("check", "List the mistakes and unreachable waypoints in scenes, without running");
  check.callback([&options] { npc::cli::check_files(options); });
  check.footer("Example:\n  npc-sim check village.toml guard.toml --strict");
  check.add_option("file", options.files, "Scenes or maps")->required()->type_name("FILE");
  check.add_flag("--strict", options.strict, "Fail on a warning too");
  check.add_flag("--json", options.json, "Print the problems as one JSON object");
  add_map_options(check, options.map);
}

void add_map_command(CLI::App& app, Options& options) {
  CLI::App& map = *app.add_subcommand("map", "Measure or draw a map, and say where its walls came from");
  map.callback([&options] { npc::cli::describe_map(options); });
  map.footer("Example:\n  npc-sim map town.tmx --collision Fences --svg town.svg --json");
  map.add_option("map", options.file, "A Tiled, Moving AI or .npcmap file, or a .toml scene")
      ->required()
      ->type_name("FILE");
  add_map_options(map, options.map);
  add_file_option(map, "--svg", options.svg_file, "Draw the map");
  map.add_flag("--json", options.json, "Print the summary as one JSON object");
}

void add_bake_command(CLI::App& app, Options& options) {
  CLI::App& bake = *app.add_subcommand("bake", "Find the floor in a 3D level, and save it as a map");
  bake.callback([&options] { npc::cli::bake_level(options); });
  bake.footer("Example:\n  npc-sim bake level.obj -o level.npcmap --up z --scale 0.01 --svg level.svg");
  npc::bake::Settings& settings = options.settings;
  bake.add_option("level", options.file, "An OBJ, glTF or GLB file")->required()->type_name("FILE");
  add_file_option(bake, "-o,--output", options.map_file, "The map file to write")->required();
  bake.add_option_function<std::string>(
          "--up", [&options](const std::string& axis) { options.up = axis == "z" ? npc::Up::Z : npc::Up::Y; },
          "The axis that is height")
      ->transform(CLI::IsMember({"y", "z"}, CLI::ignore_case))
      ->default_str("y");
  bake.add_option("--scale", options.scale, "Metres to one of the level's units")->capture_default_str();
  bake.add_flag("--clockwise", options.is_clockwise, "Fronts are wound clockwise, where the shape does not show it");
  bake.add_option_function<float>(
          "--max-slope", [&settings](float degrees) { settings.max_slope = degrees * std::numbers::pi_v<float> / 180; },
          "Degrees: the steepest floor")
      ->check(CLI::Range(0.0, 85.0))
      ->default_str("45");
  bake.add_option("--step-height", settings.step_height, "Metres that a body steps up or down")->capture_default_str();
  bake.add_option("--headroom", settings.headroom, "Metres: the height of the usual body")->capture_default_str();
  bake.add_option("--body-heights", settings.body_heights, "Metres: other heights to be exact for, such as 0.3,1.2")
      ->delimiter(',');
  bake.add_option("--max-drop", settings.max_drop, "Add links for drops of up to so many metres");
  bake.add_option("--max-jump", settings.max_jump, "Add links across gaps of up to so many metres");
  bake.add_option("--voxel-size", settings.voxel_size, "Metres across a voxel")->capture_default_str();
  bake.add_option("--voxel-height", settings.voxel_height, "Metres up a voxel")->capture_default_str();
  bake.add_option("--smallest-island", settings.smallest_island, "Square metres: smaller lone floors are left out")
      ->capture_default_str();
  add_file_option(bake, "--svg", options.svg_file, "Draw the map");
  bake.add_flag("--json", options.json, "Print the summary as one JSON object");
  add_progress_options(bake, options, "Print no progress");
}

int run_command_line(int count, char** arguments) {
  CLI::App app("Runs npc's characters in a scene or on a map, with no game.", "npc-sim");
  app.footer(help_footer);
  app.set_version_flag("--version",
                       fmt::format("npc-sim {}.{}.{}", NPC_VERSION_MAJOR, NPC_VERSION_MINOR, NPC_VERSION_PATCH));
  app.require_subcommand(0, 1);
  Options options;
  add_run_command(app, options);
  add_check_command(app, options);
  add_map_command(app, options);
  add_bake_command(app, options);
  try {
    app.parse(count, arguments);
    // Asked here, so that a misspelt command is reported by name and not as a missing one.
    if (app.get_subcommands().empty()) throw CLI::RequiredError("A command, such as run,");
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    fmt::print(stderr, "npc-sim: {}\nSee npc-sim --help, or npc-sim COMMAND --help.\n", error.what());
    return exit_bad_usage;
  }

  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    std::perror("npc-sim: cannot write to stdout");
    return exit_failed;
  }
  return EXIT_SUCCESS;
}

}  // namespace

int main(int count, char** arguments) {
  try {
    return run_command_line(count, arguments);
  } catch (const std::exception& error) {
    std::fflush(stdout);
    std::cerr << "npc-sim: " << error.what() << '\n';
    return exit_failed;
  }
}
