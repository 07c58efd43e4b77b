// npc-sim's commands. Each prints its summary on stdout, and its problems and progress on stderr.
#pragma once

#include <npc/bake.hpp>
#include <npc/io/map_file.hpp>
#include <npc/npc.hpp>

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace npc::cli {

/// What the command line says, of which each command has a part. An empty file name is no file.
struct Options {
  std::string file{};
  io::MapOptions map{};
  std::string svg_file{};
  bool json = false;
  double progress_seconds = 2;
  bool quiet = false;

  // For `run`.
  std::optional<std::size_t> agents{};
  double seconds = 60;
  std::optional<std::uint64_t> seed{};
  std::string events_file{};
  std::string html_file{};
  std::string save_file{};
  std::string load_file{};
  std::string shown_map{};
  bool is_unedited = false;

  // For `check`.
  std::vector<std::string> files{};
  bool strict = false;

  // For `bake`.
  std::string map_file{};
  bake::Settings settings{};
  Up up = Up::Y;
  float scale = 1;
  bool is_clockwise = false;
};

/// The first failure ends a command, so it is thrown, and `main` prints it.
template <class... T>
[[noreturn]] void fail(fmt::format_string<T...> pattern, T&&... values) {
  throw std::runtime_error(fmt::format(pattern, std::forward<T>(values)...));
}
template <class T>
T or_fail(Result<T>&& result) {
  if (!result) fail("{}", result.error().message);
  return std::move(result).value();
}

void run(const Options& options);
void check_files(const Options& options);
void describe_map(const Options& options);
void bake_level(const Options& options);

/// Fills a map with wanderers, patrols and followers.
/// Each agent starts on a square metre of its own, so a small map gets fewer than `wanted`.
std::vector<AgentId> populate(World& world, std::size_t wanted, std::uint64_t seed);

}  // namespace npc::cli
