// Realms from files that are held in memory.
#pragma once

#include "support/catch.hpp"

#include <npc/io/realm_scene.hpp>

namespace npc::test {

using FilesInMemory = std::map<std::string, std::string>;

inline io::SceneOptions reading(FilesInMemory files) {
  return {.read_file = [files = std::move(files)](const std::string& path) -> Result<std::string> {
    if (const auto found = files.find(path); found != files.end()) return found->second;
    return Error{ErrorCode::BadFile, "there is no such file"};
  }};
}

inline io::RealmScene realm_from(const FilesInMemory& files, const std::string& first = "r.toml") {
  Result<io::RealmScene> scene = io::RealmScene::load(first, reading(files));
  if (!scene) FAIL(scene.error().message);
  return std::move(*scene);
}

/// All that a check says but its notes, a line for each.
inline std::string verdict_on(const FilesInMemory& files, const std::string& first = "r.toml") {
  std::string lines;
  for (const io::Problem& problem : io::check_scene(first, reading(files))) {
    if (problem.severity != io::Severity::Note) lines += to_string(problem) + '\n';
  }
  return lines;
}

}  // namespace npc::test
