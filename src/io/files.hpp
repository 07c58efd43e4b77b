// Whole files in and out, with errors that name the file and the cause.
#pragma once

#include <npc/result.hpp>

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace npc::io {

/// The path in UTF-8. `path::string` can throw on Windows.
std::string name_of(const std::filesystem::path& path);

Result<std::string> read_file(const std::filesystem::path& path, std::size_t most_bytes);
Result<void> write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace npc::io
