#include "cli/output.hpp"

#include "base/read_file.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cstdio>
#include <random>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace npc::cli {
namespace {

namespace fs = std::filesystem;

std::error_code write_through(const fs::path& path, std::span<const std::uint8_t> bytes) {
  errno = 0;
  std::FILE* file = std::fopen(path.string().c_str(), "wb");
  if (file == nullptr) return base::last_os_error();
  bool is_written = bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  is_written = is_written && std::fflush(file) == 0;
#if __has_include(<unistd.h>) && !defined(_WIN32)
  // Otherwise a power cut could keep the new name and lose the new bytes. A pipe has nothing to sync.
  is_written = is_written && (fsync(fileno(file)) == 0 || errno == EINVAL);
#endif
  const std::error_code fault = is_written ? std::error_code{} : base::last_os_error();
  return std::fclose(file) != 0 && !fault ? base::last_os_error() : fault;
}

}  // namespace

std::optional<double> ProgressTimer::due() {
  if (options_.quiet) return std::nullopt;
  const double now = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (now - last_report_ < options_.progress_seconds) return std::nullopt;
  return last_report_ = now;
}

void print_problem(const io::Problem& problem) { fmt::print(stderr, "{}\n", io::to_string(problem)); }

fs::path canonical_path(const std::string& file) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(file, ignored), ignored);
}

std::string extension_of(const fs::path& file) {
  std::string extension = file.extension().string();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}

void check_not_input(const std::string& input, const std::string& output, const char* flag) {
  std::error_code ignored;
  if (fs::equivalent(input, output, ignored)) fail("{}: {} would overwrite the file that is being read", output, flag);
}

void replace_file(const std::string& file, std::string_view action,
                  std::optional<std::span<const std::uint8_t>> bytes) {
  std::error_code ignored;
  std::error_code fault;
  if (fs::is_directory(file, ignored)) {
    fault = std::make_error_code(std::errc::is_a_directory);
  } else if (fs::is_other(file, ignored)) {
    if (bytes) fault = write_through(file, *bytes);
  } else {
    const fs::path target = fs::exists(file, ignored) ? fs::canonical(file, ignored) : fs::path(file);
    const fs::path draft = target.parent_path() / fmt::format("npc-sim-{:08x}.part", std::random_device{}());
    fault = write_through(draft, bytes.value_or(std::span<const std::uint8_t>()));
    if (!fault && bytes) fs::rename(draft, target, fault);
    fs::remove(draft, ignored);
  }
  if (fault) fail("{}", base::file_error(file, action, fault).message);
}

}  // namespace npc::cli
