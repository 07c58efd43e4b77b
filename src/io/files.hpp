// Whole files in and out, with errors that name the file and the cause.
#pragma once

#include <npc/io/loading.hpp>
#include <npc/result.hpp>

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace npc::io {

inline constexpr std::size_t largest_map_file = std::size_t{256} << 20U;  ///< Bytes.

/// The path in UTF-8. `path::string` can throw on Windows.
std::string name_of(const std::filesystem::path& path);
/// The same, with forward slashes.
std::string generic_name_of(const std::filesystem::path& path);
std::filesystem::path path_of(std::string_view utf8);
/// In any letter case. `extension` is in lower case, with no dot.
bool has_extension(std::string_view path, std::string_view extension);
/// The file that `referrer` means by `reference`, which may have backslashes. `.` and `..` are worked out, so that a
/// cycle of files comes back to the same text.
std::string path_beside(std::string_view referrer, std::string_view reference);

Result<std::string> read_file(const std::filesystem::path& path, std::size_t most_bytes);
/// Through the game's reader, or from the disk if there is none.
Result<std::string> read_with(const FileReader& reader, const std::string& path, std::size_t most_bytes);
Result<void> write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace npc::io
