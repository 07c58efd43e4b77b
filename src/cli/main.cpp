// npc-sim's command line.
#include "cli/map.hpp"
#include "cli/run.hpp"

#include <npc/limits.hpp>
#include <npc/version.hpp>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <functional>
#include <iostream>
#include <memory>

namespace {

constexpr int exit_failed = 1;
constexpr int exit_bad_usage = 2;

constexpr const char* help_footer = R"(Examples:
  npc-sim run town.map --svg town.svg
  npc-sim run town.map --agents 500 --seconds 120 --seed 7 --json
  npc-sim map town.tmx --collision Fences --svg town.svg --json

Exit status: 0 done, 1 a file could not be read, used or written, 2 a wrong command line.)";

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

/// What the command line asks for, which is done once all of it has been read.
using Action = std::function<npc::Result<void>()>;

/// Has `function` carry out a command, and returns the options for its flags to fill in.
template <class Options>
Options& perform(CLI::App& command, npc::Result<void> (*function)(const Options&), Action& action) {
  const auto options = std::make_shared<Options>();
  command.callback([options, function, &action] { action = [options, function] { return function(*options); }; });
  return *options;
}

void add_run_command(CLI::App& app, Action& action) {
  CLI::App& run = *app.add_subcommand("run", "Fill a map with wanderers, patrols and followers, and let them walk");
  npc::cli::RunOptions& options = perform(run, npc::cli::run, action);
  run.add_option("map", options.map_file, "A Moving AI .map file")->required()->type_name("FILE");
  run.add_option("--agents", options.agents, "How many agents, at most one to a floor tile")
      ->transform(whole_number(npc::limits::agents))
      ->capture_default_str();
  run.add_option("--seconds", options.seconds, "Simulated time")->check(complain_about_seconds)->capture_default_str();
  run.add_option("--seed", options.seed, "The same seed gives the same run")
      ->transform(whole_number(UINT64_MAX))
      ->capture_default_str();
  run.add_option("--svg", options.svg_file, "Draw the map and the agents' trails")
      ->check([](const std::string& name) { return name.empty() ? "the file name is empty" : ""; })
      ->type_name("FILE");
  run.add_flag("--json", options.json, "Print the summary as one JSON object");
}

void add_map_command(CLI::App& app, Action& action) {
  CLI::App& map = *app.add_subcommand("map", "Measure or draw a map, and say where its walls came from");
  npc::cli::MapCommand& options = perform(map, npc::cli::describe_map, action);
  map.add_option("map", options.file, "A Tiled, Moving AI or .npcmap file")->required()->type_name("FILE");
  map.add_option("--tile-size", options.map.tile_size, "Metres to a tile")->capture_default_str();
  map.add_option("--collision", options.map.collision, "Tiled: another layer, class, name or property that is wall")
      ->allow_extra_args(false)
      ->type_name("NAME");
  map.add_flag("!--no-usual-collision", options.map.usual_collision, "Tiled: only --collision names are wall");
  map.add_option("--ignore", options.ignored, "Tiled: a class or name of objects that are not wall")
      ->allow_extra_args(false)
      ->type_name("NAME");
  map.add_option("--svg", options.svg_file, "Draw the map")
      ->check([](const std::string& name) { return name.empty() ? "the file name is empty" : ""; })
      ->type_name("FILE");
  map.add_flag("--json", options.json, "Print the summary as one JSON object");
}

int run_command_line(int count, char** arguments) {
  CLI::App app("Runs npc's characters on a map, with no game.", "npc-sim");
  app.footer(help_footer);
  app.set_version_flag("--version",
                       fmt::format("npc-sim {}.{}.{}", NPC_VERSION_MAJOR, NPC_VERSION_MINOR, NPC_VERSION_PATCH));
  app.require_subcommand(0, 1);
  Action action;
  add_run_command(app, action);
  add_map_command(app, action);
  try {
    app.parse(count, arguments);
    // Asked here, so that a misspelt command is reported by name and not as a missing one.
    if (!action) throw CLI::RequiredError("A command, such as run,");
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    fmt::print(stderr, "npc-sim: {}\nSee npc-sim --help and npc-sim run --help.\n", error.what());
    return exit_bad_usage;
  }

  if (const npc::Result<void> done = action(); !done) {
    fmt::print(stderr, "npc-sim: {}\n", done.error().message);
    return exit_failed;
  }
  if (std::fflush(stdout) != 0) {
    std::perror("npc-sim: cannot write the summary");
    return exit_failed;
  }
  return EXIT_SUCCESS;
}

}  // namespace

int main(int count, char** arguments) {
  try {
    return run_command_line(count, arguments);
  } catch (const std::exception& error) {
    std::cerr << "npc-sim: " << error.what() << '\n';
    return exit_failed;
  }
}
