#include "cli/saved_run.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <random>
#include <span>
#include <system_error>
#include <vector>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace npc::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_save = std::size_t{1} << 31U;  ///< Bytes.

std::error_code latest_fault() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

Error file_failure(const std::string& file, std::string_view action, std::error_code cause) {
  return {ErrorCode::BadFile, fmt::format("{}: cannot {} the save: {}", file, action, cause.message())};
}

std::error_code write_through(const fs::path& path, std::span<const std::uint8_t> bytes) {
  errno = 0;
  std::FILE* file = std::fopen(path.string().c_str(), "wb");
  if (file == nullptr) return latest_fault();
  bool is_written = bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  is_written = is_written && std::fflush(file) == 0;
#if __has_include(<unistd.h>) && !defined(_WIN32)
  // Otherwise a power cut could keep the new name and lose the new bytes. A pipe has nothing to sync.
  is_written = is_written && (fsync(fileno(file)) == 0 || errno == EINVAL);
#endif
  const std::error_code fault = is_written ? std::error_code{} : latest_fault();
  return std::fclose(file) != 0 && !fault ? latest_fault() : fault;
}

/// Writes beside the file, and with `replaces` then takes its place.
Result<void> write_beside(const std::string& file, std::span<const std::uint8_t> bytes, bool replaces) {
  std::error_code ignored;
  std::error_code fault;
  if (fs::is_directory(file, ignored)) {
    fault = std::make_error_code(std::errc::is_a_directory);
  } else if (fs::is_other(file, ignored)) {
    if (replaces) fault = write_through(file, bytes);
  } else {
    const fs::path target = fs::exists(file, ignored) ? fs::canonical(file, ignored) : fs::path(file);
    const fs::path draft = target.parent_path() / fmt::format("npc-sim-{:08x}.part", std::random_device{}());
    fault = write_through(draft, bytes);
    if (!fault && replaces) fs::rename(draft, target, fault);
    fs::remove(draft, ignored);
  }
  if (fault) return file_failure(file, "write", fault);
  return {};
}

}  // namespace

Result<void> load_run(World& world, const std::string& file) {
  std::error_code fault;
  const std::uintmax_t size = fs::file_size(file, fault);
  if (!fault && size > largest_save) fault = std::make_error_code(std::errc::file_too_large);
  if (fault) return file_failure(file, "read", fault);
  std::vector<std::uint8_t> bytes(static_cast<std::size_t>(size));
  errno = 0;
  std::ifstream stream(file, std::ios::binary);
  if (!stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
    return file_failure(file, "read", latest_fault());
  }
  const auto restored = world.restore(bytes);
  if (!restored) return Error{restored.error().code, fmt::format("{}: {}", file, restored.error().message)};
  return {};
}

Result<void> save_run(const World& world, const std::string& file) { return write_beside(file, world.save(), true); }

Result<void> try_saving(const std::string& file) { return write_beside(file, {}, false); }

}  // namespace npc::cli
