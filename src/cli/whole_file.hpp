// Files that are of use only when whole. In errors, `what` is the kind of file: "save" or "map".
#pragma once

#include <npc/result.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace npc::cli {

Result<std::vector<std::uint8_t>> read_whole(const std::string& file, std::string_view what, std::size_t most_bytes);

/// An old file is replaced only once the new one is whole.
Result<void> replace_file(const std::string& file, std::string_view what, std::span<const std::uint8_t> bytes);
/// Finds out before a long job whether `replace_file` could write there, and leaves nothing behind.
Result<void> try_replacing(const std::string& file, std::string_view what);

}  // namespace npc::cli
