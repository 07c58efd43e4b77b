// What the loaders of scenes and maps have in common. Part of npc::io.
#pragma once

#include <npc/export.hpp>
#include <npc/result.hpp>

#include <cstdint>
#include <functional>
#include <string>

namespace npc::io {

/// A game's own way to read a whole file, such as from an archive. The path is UTF-8, has forward slashes, and is
/// already joined to the folder of the file that refers to it.
using FileReader = std::function<Result<std::string>(const std::string& path)>;

/// Open.
enum class Severity : std::uint8_t {
  Note,     ///< What the loader chose.
  Warning,  ///< It loads, but perhaps not as was meant.
  Error,    ///< It does not load.
};

/// Something that a loader has to say about a file.
struct Problem {
  Severity severity = Severity::Error;
  std::string file{};
  int line = 0;    ///< From 1; 0 is the file as a whole.
  int column = 0;  ///< Characters, from 1; 0 is the line as a whole.
  std::string message{};

  bool operator==(const Problem&) const = default;
};

/// As compilers write it, so that editors can jump there: `town.toml:3:9: error: ...`.
[[nodiscard]] NPC_IO_API std::string to_string(const Problem& problem);
/// One JSON object on one line, with the fields above.
[[nodiscard]] NPC_IO_API std::string to_json(const Problem& problem);

}  // namespace npc::io
