// Any map file that npc reads. Part of npc::io.
#pragma once

#include <npc/export.hpp>
#include <npc/io/loading.hpp>
#include <npc/map.hpp>
#include <npc/result.hpp>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace npc::io {

/// How to read a map file. A format ignores what does not apply to it.
struct MapOptions {
  float tile_size = 1;  ///< Metres.
  Up up = Up::Z;
  float elevation = 0;                   ///< Metres: the height of the floor.
  std::vector<std::string> collision{};  ///< Tiled: names that mark collision, besides the usual ones.
  FileReader read_file{};                ///< By default, from the disk.
  bool usual_collision = true;           ///< Tiled: if false, only the names in `collision` make walls.
  /// Tiled: from an object's class or name to what it is: agent, route, door, zone, item, place, ignore, or a scene's
  /// kind of agent. Such an object is never a wall. A layer's name or class can be given `ignore` too.
  std::map<std::string, std::string> objects{};
  /// On a map of whole tiles, a patch marks those whose middles it holds. An .npcmap has its own, and takes none.
  std::vector<TerrainPatch> terrain{};
};

struct MapFile {
  Map map{};
  std::vector<Problem> problems{};  ///< Notes and warnings.
};

/// Tells the format from the file's content. The error's message has a line for each mistake.
[[nodiscard]] NPC_IO_API Result<MapFile> load_map(const std::filesystem::path& path, const MapOptions& options = {});

}  // namespace npc::io
