// The `bake` command.
#pragma once

#include <npc/bake.hpp>
#include <npc/result.hpp>

#include <string>

namespace npc::cli {

struct BakeCommand {
  std::string file{};
  std::string map_file{};
  bake::Settings settings{};
  Up up = Up::Y;
  float scale = 1;
  std::string svg_file{};  ///< Empty for no picture.
  bool json = false;
  double progress_seconds = 2;
  bool quiet = false;
};

/// Prints its summary on stdout, and its progress and warnings on stderr.
Result<void> bake_level(const BakeCommand& command);

}  // namespace npc::cli
