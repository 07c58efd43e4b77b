// What tinyobjloader would misread without a word: these find it, or tidy it away first.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace npc::bake {

inline constexpr std::string_view line_ends = "\r\n";

/// Blanks out byte order marks, no-break spaces, comments and the breaks in continued lines, and puts the keywords
/// `V` and `F` in lower case. Every other byte stays where it was.
std::string tidied_obj(std::string_view original);

/// Where the first line is that is nearly a vertex or a face, such as `v1 2 3`, or `npos`. To pass over a vertex would
/// renumber the rest.
std::size_t find_garbled_statement(std::string_view tidy_text);

/// Takes the next word off the front.
std::string_view take_word(std::string_view& line);

bool is_decimal(std::string_view word);

/// For an error message.
std::string quoted_word(std::string_view word);

}  // namespace npc::bake
