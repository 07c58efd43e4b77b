// The `map` command.
#pragma once

#include <npc/io/map_file.hpp>
#include <npc/result.hpp>

#include <filesystem>
#include <string>

namespace npc::cli {

struct MapCommand {
  std::string file{};
  io::MapOptions map{};
  std::string svg_file{};  ///< Empty for no picture.
  bool json = false;
};

/// Prints its summary on stdout, and the loader's notes and warnings on stderr.
Result<void> describe_map(const MapCommand& command);

/// With its dot, in lower case.
std::string extension_of(const std::filesystem::path& file);

void print_map_summary(const Map& map, const std::vector<io::Problem>& problems, const std::string& svg_file,
                       bool json);

/// Refuses to write `output` over `input`. `flag` is the one that named it.
Result<void> check_not_input(const std::string& input, const std::string& output, const char* flag);

/// A picture of the map alone, titled after `source`.
Result<void> draw_map(const Map& map, const std::string& source, const std::string& svg_file);

}  // namespace npc::cli
