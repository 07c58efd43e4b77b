// The map files and snapshots in tests/snapshot/format-1.
#pragma once

#include <npc/map.hpp>

#include <filesystem>
#include <fstream>
#include <iterator>

namespace npc::test {

inline std::filesystem::path stored_path(std::string_view folder, std::string_view name) {
  return std::filesystem::path(NPC_TESTS_FOLDER) / "snapshot" / "format-1" / folder / name;
}

inline std::vector<std::uint8_t> stored_bytes(std::string_view folder, std::string_view name) {
  std::ifstream in(stored_path(folder, name), std::ios::binary);
  return {std::istreambuf_iterator<char>(in), {}};
}

inline Map stored_map(const std::string& name) { return Map::load(stored_bytes("maps", name + ".npcmap")).value(); }

}  // namespace npc::test
