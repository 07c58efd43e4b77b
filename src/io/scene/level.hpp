// A map file of any format, with the things that it places.
#pragma once

#include "io/scene/document.hpp"
#include "io/scene/problems.hpp"

#include <npc/io/map_file.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace npc::io {

struct LevelSource {
  std::string path{};  ///< Names it in messages, and is what the files that it refers to are beside.
  std::string_view bytes{};
  MapOptions options{};
  std::vector<std::string> kinds{};  ///< The scene's kinds of agent. An object of such a class is an agent.
};

struct Level {
  Map map{};
  Node things{};  ///< A table with any of a scene's `places`, `routes`, `agents`, `doors`, `zones` and `items`.
};

inline constexpr std::string_view map_formats = "a Tiled map (.tmx or .tmj), a Moving AI .map or an .npcmap";

/// Otherwise it may be a scene. The extension decides, and failing that the content.
bool is_map_file(std::string_view path, std::string_view bytes);

/// Gives nothing if it has reported an error.
std::optional<Level> read_level(const LevelSource& source, Problems& problems);

}  // namespace npc::io
