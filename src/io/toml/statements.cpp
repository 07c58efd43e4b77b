#include "io/toml/statements.hpp"

#include "io/scene/scene_limits.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace npc::io {
namespace {

std::size_t end_of_line(std::string_view text, std::size_t at) { return std::min(text.find('\n', at), text.size()); }

std::size_t end_of_string(std::string_view text, std::size_t at) {
  const char quote = text[at];
  const std::string triple(3, quote);
  const bool is_multi_line = text.substr(at).starts_with(triple);
  for (at += is_multi_line ? 3 : 1; at < text.size(); ++at) {
    if (text[at] == '\\' && quote == '"' && text.substr(at + 1, 1) != "\n") {
      ++at;
    } else if (is_multi_line && text.substr(at).starts_with(triple)) {
      return std::min(text.find_first_not_of(quote, at), text.size());
    } else if (!is_multi_line && (text[at] == quote || text[at] == '\n')) {
      return text[at] == quote ? at + 1 : at;
    }
  }
  return text.size();
}

/// Steps over a whole string, a whole comment, or else one byte.
std::size_t end_of_token(std::string_view text, std::size_t at) {
  if (text[at] == '#') return end_of_line(text, at);
  return text[at] == '"' || text[at] == '\'' ? end_of_string(text, at) : at + 1;
}

int change_of_depth(char symbol) {
  if (symbol == '[' || symbol == '{') return 1;
  return symbol == ']' || symbol == '}' ? -1 : 0;
}

/// The first line end that is outside all brackets.
std::size_t end_of_statement(std::string_view text, std::size_t at) {
  int depth = 0;
  for (; at < text.size() && (text[at] != '\n' || depth > 0); at = end_of_token(text, at)) {
    depth += change_of_depth(text[at]);
  }
  return at;
}

bool looks_like_header(std::string_view line) {
  line = trimmed(line.substr(0, line.find('#')));
  const std::size_t name = line.find_first_not_of('[');
  if (name == 0 || name == std::string_view::npos || !line.ends_with(']')) return false;
  return lower_case(line[name]) >= 'a' && lower_case(line[name]) <= 'z';
}

/// The end of the line before the first one from `from` on that starts afresh.
std::size_t end_before_fresh_line(std::string_view text, std::size_t from, bool only_headers) {
  while (from < text.size()) {
    const std::string_view line = text.substr(from + 1, end_of_line(text, from + 1) - from - 1);
    if (looks_like_header(line) || (!only_headers && !leading_key(line).empty())) return from;
    from += line.size() + 1;
  }
  return text.size();
}

}  // namespace

std::optional<TomlExcess> find_excess(std::string_view text) {
  int depth = 0;
  int dots = 0;
  int dotted_keys = 0;
  std::size_t statement_end = 0;
  bool is_header = false;
  for (std::size_t at = 0; at < text.size(); at = end_of_token(text, at)) {
    const char symbol = text[at];
    if (at >= statement_end && symbol != ' ' && symbol != '\t' && symbol != '\n') {
      statement_end = end_of_line(text, at);
      is_header = symbol == '[' && depth == 0;
    }
    depth = std::max(0, depth + change_of_depth(symbol));
    if (depth > scene_limits::nesting) {
      return TomlExcess{at, fmt::format("brackets are nested too deeply; the limit is {}", scene_limits::nesting)};
    }
    const bool ends_key = symbol == '=' || (is_header && symbol == ']');
    // A row of dots is a map that has lost its quotes, and the parser says so at the second dot.
    if (symbol == '.' && (at == 0 || text[at - 1] != '.') && ++dots >= scene_limits::key_parts) {
      return TomlExcess{at, fmt::format("a key has too many parts; the limit is {}", scene_limits::key_parts)};
    }
    if (ends_key && (dots > 0 || is_header) && text[at - (at > 0 ? 1 : 0)] != ']' &&
        ++dotted_keys > scene_limits::dotted_keys) {
      return TomlExcess{at,
                        fmt::format("too many headers and dotted keys; the limit is {}", scene_limits::dotted_keys)};
    }
    if (ends_key || symbol == ',' || symbol == '\n' || change_of_depth(symbol) != 0) dots = 0;
  }
  return std::nullopt;
}

Statement broken_statement(std::string_view text, std::size_t offset) {
  Statement found{0, end_of_statement(text, 0)};
  while (found.end < offset && found.end + 1 < text.size())
    found = {found.end + 1, end_of_statement(text, found.end + 1)};
  // Its brackets are the best guide to where it ends, unless one is missing.
  const std::size_t first_line_end = end_of_line(text, found.begin);
  const bool is_closed = end_of_statement(std::string(text.substr(found.begin)) + "\n", 0) + found.begin == found.end;
  if (is_closed && found.end <= end_before_fresh_line(text, first_line_end, true)) {
    // One that closed too early leaves lines behind that are no statements.
    const bool spans_lines = found.end > first_line_end;
    return {found.begin, spans_lines ? end_before_fresh_line(text, found.end, false) : found.end};
  }
  return {found.begin, end_before_fresh_line(text, first_line_end, false)};
}

std::string_view leading_key(std::string_view line) {
  for (std::size_t at = 0; at < line.size(); at = end_of_token(line, at)) {
    if (line[at] == '=') return trimmed(line.substr(0, at)).empty() ? "" : line.substr(0, at + 1);
    if (change_of_depth(line[at]) != 0 || line[at] == ',' || line[at] == '\n') break;
  }
  return {};
}

}  // namespace npc::io
