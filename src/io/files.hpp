// Whole files in and out, with errors that name the file and the cause.
#pragma once

#include "base/read_file.hpp"
#include "io/scene/problems.hpp"

#include <npc/io/loading.hpp>
#include <npc/result.hpp>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace npc::io {

inline constexpr std::size_t largest_map_file = std::size_t{256} << 20U;  ///< Bytes.

/// The path in UTF-8, with forward slashes.
std::string generic_name_of(const std::filesystem::path& path);
using base::path_of;
/// In any letter case. `extension` has no dot.
bool has_extension(std::string_view path, std::string_view extension);
/// The file that `referrer` means by `reference`, which may have backslashes. `.` and `..` are worked out, so that a
/// cycle of files comes back to the same text.
std::string path_beside(std::string_view referrer, std::string_view reference);

/// Through the game's reader, or from the disk if there is none.
Result<std::string> read_with(const FileReader& reader, const std::string& path, std::size_t most_bytes);
/// A file's text in UTF-8. Gives nothing if it has reported where the bytes stop being text.
std::optional<std::string> text_of_file(std::string_view bytes, const Origin& file, Problems& problems);
Result<void> write_file(const std::filesystem::path& path, std::string_view content);

/// In toml/read_toml.cpp. Gives nothing if it has reported a syntax error or a limit. Only the first of those is found.
std::optional<Node> read_toml(std::string_view bytes, const Origin& file, Problems& problems);

}  // namespace npc::io
