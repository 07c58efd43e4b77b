#include "cli/whole_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <random>
#include <system_error>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace npc::cli {
namespace {

namespace fs = std::filesystem;

std::error_code latest_fault() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

Error file_failure(const std::string& file, std::string_view action, std::string_view what, std::error_code cause) {
  return {ErrorCode::BadFile, fmt::format("{}: cannot {} the {}: {}", file, action, what, cause.message())};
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
Result<void> write_beside(const std::string& file, std::string_view what, std::span<const std::uint8_t> bytes,
                          bool replaces) {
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
  if (fault) return file_failure(file, "write", what, fault);
  return {};
}

}  // namespace

Result<std::vector<std::uint8_t>> read_whole(const std::string& file, std::string_view what, std::size_t most_bytes) {
  std::error_code fault;
  const std::uintmax_t size = fs::file_size(file, fault);
  if (!fault && size > most_bytes) fault = std::make_error_code(std::errc::file_too_large);
  if (fault) return file_failure(file, "read", what, fault);
  std::vector<std::uint8_t> bytes(static_cast<std::size_t>(size));
  errno = 0;
  std::ifstream stream(file, std::ios::binary);
  if (!stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
    return file_failure(file, "read", what, latest_fault());
  }
  return bytes;
}

Result<void> replace_file(const std::string& file, std::string_view what, std::span<const std::uint8_t> bytes) {
  return write_beside(file, what, bytes, true);
}

Result<void> try_replacing(const std::string& file, std::string_view what) {
  return write_beside(file, what, {}, false);
}

}  // namespace npc::cli
