// The commands that make a map and report on it: `map` and `bake`.
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "io/json.hpp"

#include <npc/io/recorder.hpp>
#include <npc/io/scene.hpp>
#include <npc/world.hpp>

#include <fmt/format.h>

#include <cmath>
#include <filesystem>

namespace npc::cli {
namespace {

io::Json messages_of(const std::vector<io::Problem>& problems, io::Severity severity) {
  io::Json messages = io::Json::array();
  for (const io::Problem& problem : problems) {
    if (problem.severity == severity) messages.push_back(problem.message);
  }
  return messages;
}

io::MapFile read_map_or_scene(const Options& options) {
  if (extension_of(options.file) != ".toml") return or_fail(io::load_map(options.file, options.map));
  const io::Scene scene = or_fail(io::Scene::load(options.file, {.map = options.map}));
  if (scene.world().map().is_open_plane()) fail("{}: the scene has no map; it is on an open plane", options.file);
  return {scene.world().map(), scene.problems()};
}

void draw_map(const Map& map, const Options& options) {
  if (options.svg_file.empty()) return;
  const World world = or_fail(World::create({.map = map}));
  io::Recorder recorder;
  recorder.record(world);
  or_fail(recorder.write_svg(options.svg_file, {.title = std::filesystem::path(options.file).filename().string()}));
}

void print_map_summary(const Map& map, const std::vector<io::Problem>& problems, const Options& options) {
  const double area = map.walkable_area();
  const Bounds box = map.bounds();
  if (options.json) {
    const auto number = [](double value) { return io::json_number(value, 10'000); };
    const io::Json bounds{{"low", {number(box.low.x), number(box.low.y)}},
                          {"high", {number(box.high.x), number(box.high.y)}}};
    fmt::print("{}\n", io::json_text({{"walkable_area", number(area)},
                                      {"bounds", bounds},
                                      {"notes", messages_of(problems, io::Severity::Note)},
                                      {"warnings", messages_of(problems, io::Severity::Warning)}}));
    return;
  }
  fmt::print("walkable area  {:.2f} square metres\nbounds         ({:g}, {:g}) to ({:g}, {:g})\n", area, box.low.x,
             box.low.y, box.high.x, box.high.y);
  if (!options.svg_file.empty()) fmt::print("picture        {}\n", options.svg_file);
}

}  // namespace

void describe_map(const Options& options) {
  check_not_input(options.file, options.svg_file, "--svg");
  const io::MapFile file = read_map_or_scene(options);
  for (const io::Problem& problem : file.problems) print_problem(problem);
  draw_map(file.map, options);
  print_map_summary(file.map, file.problems, options);
}

void bake_level([[maybe_unused]] const Options& options) {
#ifdef NPC_HAS_BAKE
  // A bad path is found before a long bake, not after it.
  check_not_input(options.file, options.map_file, "--output");
  check_not_input(options.file, options.svg_file, "--svg");
  if (!options.svg_file.empty() && canonical_path(options.svg_file) == canonical_path(options.map_file)) {
    fail("{}: --svg would overwrite the map", options.svg_file);
  }
  replace_file(options.map_file, "write the map", std::nullopt);

  bake::Level level = or_fail(bake::read_level(options.file));
  level.up = options.up;
  level.scale = options.scale;
  level.is_clockwise = options.is_clockwise;

  std::vector<io::Problem> warnings;
  ProgressTimer timer(options);
  bake::Settings settings = options.settings;
  settings.on_warning = [&](const std::string& warning) {
    warnings.push_back({.severity = io::Severity::Warning, .file = options.file, .message = warning});
    print_problem(warnings.back());
  };
  settings.on_progress = [&](float share) {
    if (timer.due()) fmt::print(stderr, "npc-sim: progress: {:.0f}%\n", std::floor(100 * share));
  };
  const Result<Map> map = bake::to_map(level, settings);
  if (!map) fail("{}: {}", options.file, map.error().message);

  draw_map(*map, options);
  replace_file(options.map_file, "write the map", map->save());
  print_map_summary(*map, warnings, options);
  if (!options.json) fmt::print("map            {}\n", options.map_file);
#else
  fail("this npc-sim was built without npc::bake, which needs Recast, tinyobjloader and utfcpp");
#endif
}

}  // namespace npc::cli
