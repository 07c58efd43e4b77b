// A rough look at TOML text, to refuse what would overwhelm the parser and to read on past a syntax error.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace npc::io {

struct TomlExcess {
  std::size_t offset = 0;
  std::string complaint{};
};

/// The first place at which the text passes a limit on nesting or on dotted keys.
std::optional<TomlExcess> find_excess(std::string_view text);

/// Whole lines that hold a header, or a key and its value.
struct Statement {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// The statement to blame for a syntax error at `offset`. The text before that must be sound.
Statement broken_statement(std::string_view text, std::size_t offset);

/// The `key =` that a line starts with, or nothing.
std::string_view leading_key(std::string_view line);

}  // namespace npc::io
