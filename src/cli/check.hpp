// The `check` command.
#pragma once

#include <npc/io/map_file.hpp>
#include <npc/result.hpp>

#include <string>
#include <vector>

namespace npc::cli {

struct CheckOptions {
  std::vector<std::string> files{};
  io::MapOptions map{};
  bool strict = false;
  bool json = false;
};

/// Prints the problems on stderr, and a line for each file on stdout.
Result<void> check_files(const CheckOptions& options);

}  // namespace npc::cli
