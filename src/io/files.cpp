#include "io/files.hpp"

#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace npc::io {
namespace {

Error failure(const std::filesystem::path& path, std::string_view action, int cause) {
  return {ErrorCode::BadFile, fmt::format("{}: cannot {} the file: {}", name_of(path), action,
                                          std::generic_category().message(cause != 0 ? cause : EIO))};
}

Error too_large(std::string_view name, std::size_t most_bytes) {
  return {ErrorCode::LimitExceeded, fmt::format("{}: the file is too large; the limit is {} bytes", name, most_bytes)};
}

}  // namespace

std::string name_of(const std::filesystem::path& path) {
  const std::u8string name = path.u8string();
  return {name.begin(), name.end()};
}

std::string generic_name_of(const std::filesystem::path& path) {
  const std::u8string name = path.generic_u8string();
  return {name.begin(), name.end()};
}

std::filesystem::path path_of(std::string_view utf8) { return std::u8string(utf8.begin(), utf8.end()); }

bool has_extension(std::string_view path, std::string_view extension) {
  const std::size_t dot = path.rfind('.');
  return dot != std::string_view::npos && is_keyword(path.substr(dot + 1), extension);
}

std::string path_beside(std::string_view referrer, std::string_view reference) {
  std::string forward(reference);
  std::ranges::replace(forward, '\\', '/');
  const bool has_drive = forward.size() > 2 && forward[1] == ':' && forward[2] == '/';
  if (has_drive) return forward;
  return generic_name_of((path_of(referrer).parent_path() / path_of(forward)).lexically_normal());
}

Result<std::string> read_file(const std::filesystem::path& path, std::size_t most_bytes) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return failure(path, "read", EISDIR);
  if (const std::uintmax_t size = std::filesystem::file_size(path, ignored); !ignored && size > most_bytes) {
    return too_large(name_of(path), most_bytes);
  }
  errno = 0;
  std::ifstream file(path, std::ios::binary);
  if (!file) return failure(path, "read", errno);

  // Block by block, because a pipe does not know its size and may never end.
  std::string block(std::size_t{1} << 16U, '\0');
  std::string content;
  while (file) {
    file.read(block.data(), static_cast<std::streamsize>(block.size()));
    content.append(block, 0, static_cast<std::size_t>(file.gcount()));
    if (content.size() > most_bytes) return too_large(name_of(path), most_bytes);
  }
  if (file.bad()) return failure(path, "read", errno);
  return content;
}

Result<std::string> read_with(const FileReader& reader, const std::string& path, std::size_t most_bytes) {
  if (!reader) return read_file(path_of(path), most_bytes);
  Result<std::string> content = reader(path);
  if (!content) {
    return Error{content.error().code, fmt::format("{}: cannot read the file: {}", path, content.error().message)};
  }
  if (content->size() > most_bytes) return too_large(path, most_bytes);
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
