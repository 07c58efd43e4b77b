// What the commands share in printing and in writing files.
#pragma once

#include "cli/commands.hpp"

#include <chrono>
#include <filesystem>
#include <span>
#include <string_view>

namespace npc::cli {

/// Spaces out the reports of progress. A job that ends within one interval makes none.
class ProgressTimer {
 public:
  explicit ProgressTimer(const Options& options) : options_(options) {}

  /// If a report is due, the real seconds since the start.
  std::optional<double> due();

 private:
  const Options& options_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double last_report_ = 0;  ///< Seconds from the start.
};

void print_problem(const io::Problem& problem);

/// With its dot, in lower case.
std::string extension_of(const std::filesystem::path& file);
/// The same for all names of one file, which need not exist yet.
std::filesystem::path canonical_path(const std::string& file);
/// Refuses to write `output` over `input`. `flag` is the one that named it.
void check_not_input(const std::string& input, const std::string& output, const char* flag);

/// Replaces an old file only once the new one is whole. `action` is for errors, such as "write the map". With no
/// `bytes` it only finds out whether it could, so that a bad path shows before a long job.
void replace_file(const std::string& file, std::string_view action, std::optional<std::span<const std::uint8_t>> bytes);

}  // namespace npc::cli
