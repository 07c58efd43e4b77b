#include "bake/checks.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace npc::bake {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

/// Takes up to `most` of these letters off the front, and says how many.
std::size_t skip(std::string_view& text, std::string_view letters, std::size_t most = std::string_view::npos) {
  const std::size_t count = std::min({text.substr(0, most).find_first_not_of(letters), text.size(), most});
  text.remove_prefix(count);
  return count;
}

std::string_view take_word(std::string_view& line) {
  skip(line, " \t");
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  line.remove_prefix(word.size());
  return word;
}

bool is_decimal(std::string_view word) {
  skip(word, "+-", 1);
  std::size_t digits = skip(word, decimal_digits);
  if (skip(word, ".", 1) > 0) digits += skip(word, decimal_digits);
  if (skip(word, "eE", 1) > 0) {
    skip(word, "+-", 1);
    if (skip(word, decimal_digits, 3) == 0) return false;
  }
  return digits > 0 && word.empty();
}

/// Nine digits always fit an `int`.
bool is_index(std::string_view word) {
  skip(word, "+-", 1);
  return skip(word, decimal_digits, 9) > 0 && (word.empty() || word.starts_with('/'));
}

/// `v` or `f` if that is the word's first run of letters, or else zero. To pass over a vertex such as `v1 2 3` would
/// renumber the rest.
char keyword_in(std::string_view word) {
  const auto is_letter = [](char byte) { return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z'); };
  const std::string_view::iterator first = std::ranges::find_if(word, is_letter);
  const std::string_view name(first, std::find_if_not(first, word.end(), is_letter));
  if (name == "v" || name == "V") return 'v';
  return name == "f" || name == "F" ? 'f' : '\0';
}

/// Less its comment. Microsoft's C library has written numbers that are not finite as `1.#INF` and `-1.#IND`, where the
/// `#` starts none.
std::string_view without_comment(std::string_view row) {
  std::size_t mark = row.find('#');
  while (mark != std::string_view::npos && row.substr(0, mark).ends_with("1.")) mark = row.find('#', mark + 1);
  return row.substr(0, mark);
}

std::string quoted_word(std::string_view word) {
  constexpr std::size_t most_bytes = 32;
  std::string shown(word.substr(0, most_bytes));
  std::ranges::replace_if(
      shown, [](char byte) { return byte < ' ' || byte > '~'; }, '?');
  return '"' + shown + '"';
}

std::string mistake_in(std::string_view first_word, std::string_view rest) {
  std::string_view word = take_word(rest);
  if (first_word.size() > 1 || word.empty()) {
    return fmt::format(R"(this line has {}; expected "v" or "f", a space, and numbers)", quoted_word(first_word));
  }
  if (keyword_in(first_word) == 'f') {
    while (is_index(word)) word = take_word(rest);
    return word.empty() ? "" : fmt::format("this face has {}; expected an index such as 7 or 7/2/1", quoted_word(word));
  }
  for (int axis = 0; axis < 3; ++axis, word = take_word(rest)) {
    if (word.empty()) return "this vertex needs three numbers";
    if (!is_decimal(word))
      return fmt::format("this vertex has {}; expected a finite number such as -1.5", quoted_word(word));
  }
  // A weight or a colour may follow. Another statement would be lost.
  while (!word.empty() && keyword_in(word.substr(0, 1)) == '\0') word = take_word(rest);
  return word.empty() ? "" : fmt::format("this vertex is followed by {}; expected a new line", quoted_word(word));
}

}  // namespace

ObjStatements spell_check_obj(std::string_view text) {
  ObjStatements statements;
  std::string statement;
  for (std::uint32_t line = 1; !text.empty() && statements.mistake.empty();) {
    const std::uint32_t first_line = line;
    statement.clear();
    for (bool goes_on = true; goes_on; ++line) {
      const std::string_view row = text.substr(0, text.find_first_of("\r\n"));
      text.remove_prefix(row.size());
      skip(text, "\r\n", text.starts_with("\r\n") ? 2 : 1);
      const std::string_view content = without_comment(row);
      statement += content;
      goes_on = row.ends_with('\\') && content.size() == row.size();
      if (goes_on) statement.back() = ' ';
    }
    // No-break spaces, and the byte order marks of files that were joined.
    for (const std::string_view unseen : {"\u00A0", "\uFEFF"}) {
      for (std::size_t at = 0; (at = statement.find(unseen, at)) != std::string::npos;) {
        statement.replace(at, unseen.size(), unseen.size(), ' ');
      }
    }
    std::string_view rest = statement;
    const std::string_view first_word = take_word(rest);
    if (const char keyword = keyword_in(first_word); keyword != '\0') {
      statements.text.append(1, keyword).append(rest) += '\n';
      statements.lines.push_back(first_line);
      statements.mistake = mistake_in(first_word, rest);
    } else if (first_word == "surf") {
      statements.lines.push_back(first_line);
      statements.mistake = "this is a free-form surface; export the level as a mesh of polygons";
    }
  }
  return statements;
}

}  // namespace npc::bake
