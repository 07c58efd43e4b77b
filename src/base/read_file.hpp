// Reads whole files for npc::io, npc::bake and npc-sim. It is a header alone, so the core needs no file system.
#pragma once

#include <npc/result.hpp>

#include <fmt/format.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <system_error>

namespace npc::base {

inline std::filesystem::path path_of(std::string_view utf8) { return std::u8string(utf8.begin(), utf8.end()); }

/// The path in UTF-8. `path::string` can throw on Windows.
inline std::string name_of(const std::filesystem::path& path) {
  const std::u8string name = path.u8string();
  return {name.begin(), name.end()};
}

/// Streams need not set `errno`, so clear it before using one.
inline std::error_code last_os_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

/// `action` is such as "read the file".
inline Error file_error(std::string_view name, std::string_view action, std::error_code cause = last_os_error()) {
  return {ErrorCode::BadFile, fmt::format("{}: cannot {}: {}", name, action, cause.message())};
}

inline Error file_too_large(std::string_view name, std::size_t most_bytes) {
  return {ErrorCode::LimitExceeded, fmt::format("{}: the file is too large; the limit is {} bytes", name, most_bytes)};
}

inline Result<std::string> read_file(const std::filesystem::path& path, std::size_t most_bytes,
                                     std::string_view action = "read the file") {
  const std::string name = name_of(path);
  std::error_code no_size;
  if (std::filesystem::is_directory(path, no_size)) {
    return file_error(name, action, std::make_error_code(std::errc::is_a_directory));
  }
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  if (!no_size && size > most_bytes) return file_too_large(name, most_bytes);
  errno = 0;
  std::ifstream file(path, std::ios::binary);
  if (!file) return file_error(name, action);

  // Block by block, because a pipe does not know its size and may never end.
  std::string block(std::size_t{1} << 16U, '\0');
  std::string content;
  if (!no_size) content.reserve(static_cast<std::size_t>(size));
  while (file) {
    file.read(block.data(), static_cast<std::streamsize>(block.size()));
    content.append(block, 0, static_cast<std::size_t>(file.gcount()));
    if (content.size() > most_bytes) return file_too_large(name, most_bytes);
  }
  if (file.bad()) return file_error(name, action);
  return content;
}

}  // namespace npc::base
