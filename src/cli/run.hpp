// The `run` command.
#pragma once

#include <npc/result.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace npc::cli {

struct RunOptions {
  std::string map_file{};
  std::size_t agents = 200;
  double seconds = 60;
  std::uint64_t seed = 0;
  std::string svg_file{};  ///< Empty for no picture.
  bool json = false;
};

/// Prints its summary on stdout and its warnings on stderr.
Result<void> run(const RunOptions& options);

}  // namespace npc::cli
