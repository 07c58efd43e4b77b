#include "io/files.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <system_error>

namespace npc::io {
namespace {

Error failure(const std::filesystem::path& path, std::string_view action, int cause) {
  return {ErrorCode::BadFile, fmt::format("{}: cannot {} the file: {}", name_of(path), action,
                                          std::generic_category().message(cause != 0 ? cause : EIO))};
}

}  // namespace

std::string name_of(const std::filesystem::path& path) {
  const std::u8string name = path.u8string();
  return {name.begin(), name.end()};
}

Result<std::string> read_file(const std::filesystem::path& path, std::size_t most_bytes) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return failure(path, "read", EISDIR);
  errno = 0;
  std::ifstream file(path, std::ios::binary);
  if (!file) return failure(path, "read", errno);

  // Block by block, because a pipe does not know its size and may never end.
  std::string block(std::size_t{1} << 16U, '\0');
  std::string content;
  while (file) {
    file.read(block.data(), static_cast<std::streamsize>(block.size()));
    content.append(block, 0, static_cast<std::size_t>(file.gcount()));
    if (content.size() > most_bytes) {
      return Error{ErrorCode::LimitExceeded,
                   fmt::format("{}: the file is too large; the limit is {} bytes", name_of(path), most_bytes)};
    }
  }
  if (file.bad()) return failure(path, "read", errno);
  return content;
}

Result<void> write_file(const std::filesystem::path& path, std::string_view content) {
  errno = 0;
  std::ofstream file(path, std::ios::binary);
  if (!file) return failure(path, "write", errno);
  file.write(content.data(), static_cast<std::streamsize>(content.size()));
  file.close();
  if (!file) return failure(path, "write", errno);
  return {};
}

}  // namespace npc::io
