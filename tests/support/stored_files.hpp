// The map files and snapshots in tests/snapshot/format-1, format-2 and so on.
#pragma once

#include <npc/map.hpp>

#include <filesystem>
#include <fstream>
#include <iterator>

namespace npc::test {

inline std::filesystem::path stored_path(int format, std::string_view folder, std::string_view name) {
  return std::filesystem::path(NPC_TESTS_FOLDER) / "snapshot" / ("format-" + std::to_string(format)) / folder / name;
}

inline std::vector<std::uint8_t> stored_bytes(int format, std::string_view folder, std::string_view name) {
  std::ifstream in(stored_path(format, folder, name), std::ios::binary);
  return {std::istreambuf_iterator<char>(in), {}};
}

inline Map stored_map(const std::string& name, int format = 1) {
  return Map::load(stored_bytes(format, "maps", name + ".npcmap")).value();
}

}  // namespace npc::test
