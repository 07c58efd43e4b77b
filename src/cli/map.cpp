#include "cli/map.hpp"

#include <npc/io/recorder.hpp>
#include <npc/io/scene.hpp>
#include <npc/world.hpp>

#include <fmt/format.h>

#include <cctype>
#include <filesystem>

namespace npc::cli {
namespace {

/// A JSON array of the messages of one severity.
std::string messages_as_json(const std::vector<io::Problem>& problems, io::Severity severity) {
  std::string list;
  for (const io::Problem& problem : problems) {
    if (problem.severity != severity) continue;
    list += list.empty() ? "\"" : ",\"";
    // The loaders' messages quote names in well-formed UTF-8.
    for (const char byte : problem.message) {
      if (byte == '"' || byte == '\\') list += '\\';
      list += static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
    }
    list += '"';
  }
  return "[" + list + "]";
}

Result<io::MapFile> read_map_or_scene(const MapCommand& command) {
  if (extension_of(command.file) != ".toml") return io::load_map(command.file, command.map);
  const Result<io::Scene> scene = io::Scene::load(command.file, {.map = command.map});
  if (!scene) return scene.error();
  if (scene->world().map().is_open_plane()) {
    return Error{ErrorCode::BadFile, fmt::format("{}: the scene has no map; it is on an open plane", command.file)};
  }
  return io::MapFile{scene->world().map(), scene->problems()};
}

}  // namespace

std::string extension_of(const std::filesystem::path& file) {
  std::string extension = file.extension().string();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}

Result<void> check_not_input(const std::string& input, const std::string& output, const char* flag) {
  std::error_code ignored;
  if (!std::filesystem::equivalent(input, output, ignored)) return {};
  return Error{ErrorCode::BadFile, fmt::format("{}: {} would overwrite the file that is being read", output, flag)};
}

Result<void> draw_map(const Map& map, const std::string& source, const std::string& svg_file) {
  const Result<World> world = World::create({.map = map});
  if (!world) return world.error();
  io::Recorder recorder;
  recorder.record(*world);
  return recorder.write_svg(svg_file, {.title = std::filesystem::path(source).filename().string()});
}

void print_map_summary(const Map& map, const std::vector<io::Problem>& problems, const std::string& svg_file,
                       bool json) {
  const double area = map.walkable_area();
  const Bounds box = map.bounds();
  if (json) {
    fmt::print(R"({{"walkable_area":{:.4f},"bounds":{{"low":[{},{}],"high":[{},{}]}},"notes":{},"warnings":{}}})"
               "\n",
               area, box.low.x, box.low.y, box.high.x, box.high.y, messages_as_json(problems, io::Severity::Note),
               messages_as_json(problems, io::Severity::Warning));
    return;
  }
  fmt::print("walkable area  {:.2f} square metres\nbounds         ({:g}, {:g}) to ({:g}, {:g})\n", area, box.low.x,
             box.low.y, box.high.x, box.high.y);
  if (!svg_file.empty()) fmt::print("picture        {}\n", svg_file);
}

Result<void> describe_map(const MapCommand& command) {
  if (Result<void> apart = check_not_input(command.file, command.svg_file, "--svg"); !apart) return apart;
  const Result<io::MapFile> file = read_map_or_scene(command);
  if (!file) return file.error();
  for (const io::Problem& problem : file->problems) fmt::print(stderr, "{}\n", io::to_string(problem));
  if (!command.svg_file.empty()) {
    if (Result<void> drawn = draw_map(file->map, command.file, command.svg_file); !drawn) return drawn;
  }
  print_map_summary(file->map, file->problems, command.svg_file, command.json);
  return {};
}

}  // namespace npc::cli
