// The `run` command.
#pragma once

#include <npc/io/map_file.hpp>
#include <npc/result.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace npc::cli {

/// An empty file name is no file.
struct RunOptions {
  std::string file{};
  io::MapOptions map{};
  std::optional<std::size_t> agents{};
  double seconds = 60;
  std::optional<std::uint64_t> seed{};
  std::string events_file{};
  std::string svg_file{};
  std::string html_file{};
  std::string save_file{};
  std::string load_file{};
  bool json = false;
  double progress_seconds = 2;
  bool quiet = false;
};

/// Prints its summary on stdout, and its warnings and progress on stderr.
Result<void> run(const RunOptions& options);

}  // namespace npc::cli
