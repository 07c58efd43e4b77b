
#include "base/decode.hpp"
#include "io/files.hpp"
#include "io/scene/scene_limits.hpp"
#include "io/text.hpp"
#include "io/toml/library.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace npc::io {
namespace {

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!text.substr(at).starts_with("\r\n")) plain += text[at] == '\r' ? '\n' : text[at];
  }
  return plain;
}

/// Where the next thing starts after one part of a key and its blanks, or `npos` if no such part starts at `at`.
std::size_t end_of_key_part(const std::string& text, std::size_t at) {
  const std::size_t start = at + std::strspn(&text[at], " \t");
  const char quote = text[start];
  at = start + std::strspn(&text[start], "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
  if (quote == '"' || quote == '\'') {
    for (++at; at < text.size() && text[at] != quote;) at += quote == '"' && text[at] == '\\' ? 2 : 1;
    ++at;
  }
  return at == start || at > text.size() ? std::string::npos : at + std::strspn(&text[at], " \t");
}

constexpr char long_key_mark = '~';
constexpr char surplus_key_mark = '^';

/// toml++ 3.3 has no limits on keys: a long dotted one overflows its stack, and very many take minutes. Whatever looks
/// like a key past our limits gets a mark in place of its dot or bracket. A mark is harmless in a string or a comment
/// and a syntax error anywhere else, so toml++ itself tells keys from map rows, and stops before it builds their
/// tables.
std::string with_excess_keys_marked(const std::string& text) {
  std::string marked = text;
  int tables = 0;
  for (std::size_t at = 0; (at = text.find_first_of(".[", at)) != std::string::npos; ++at) {
    const bool is_header = text[at] == '[';
    const std::size_t before = at == 0 ? std::string::npos : text.find_last_not_of(" \t", at - 1);
    if (is_header && before != std::string::npos && text[before] != '\n') continue;
    int parts = 0;
    std::size_t end = is_header && text[at + 1] == '[' ? at + 1 : at;
    while ((end = end_of_key_part(text, end + 1)) != std::string::npos) {
      if (++parts == scene_limits::key_parts || text[end] != '.') break;
    }
    if (end == std::string::npos) continue;
    if (!is_header && parts == scene_limits::key_parts) {
      marked[at] = long_key_mark;
    } else if (text[end] == (is_header ? ']' : '=')) {
      tables += is_header ? parts : 1;
      if (tables > scene_limits::headers_and_key_dots) marked[at] = surplus_key_mark;
    }
  }
  return marked;
}

Origin origin_of(npc_toml::source_position position, const Origin& file) {
  return file.at(static_cast<int>(position.line), static_cast<int>(position.column));
}

/// Escapes shift the characters of a string, which shows in its length.
Node build_text(const std::string& text, const Origin& quote, const Origin& end) {
  Node node = Node::of_text(text, quote);
  for (const auto& [start, quotes] :
       {std::pair(quote.at(quote.line, quote.column + 1), 1), std::pair(quote.at(quote.line, quote.column + 3), 3),
        std::pair(quote.at(quote.line + 1, 1), 3)}) {
    const Origin last = after(start, text);
    if (last.line == end.line && last.column + quotes == end.column) node.text_origin = start;
  }
  return node;
}

Node build_tree(const npc_toml::node& source, const Origin& file, Problems& problems) {
  const Origin origin = origin_of(source.source().begin, file);
  if (const auto* table = source.as_table()) {
    Node node = Node::table(origin);
    node.children.reserve(table->size());
    for (const auto& [key, value] : *table)
      node.add(std::string(key.str()), build_tree(value, file, problems)).key_origin =
          origin_of(key.source().begin, file);
    std::ranges::stable_sort(node.children, {},
                             [](const Node& one) { return std::pair(one.key_origin.line, one.key_origin.column); });
    return node;
  }
  if (const auto* array = source.as_array()) {
    Node node = Node::array(origin);
    node.children.reserve(array->size());
    for (const npc_toml::node& element : *array) node.push(build_tree(element, file, problems));
    return node;
  }
  if (const auto* text = source.as_string())
    return build_text(text->get(), origin, origin_of(source.source().end, file));
  if (const auto* truth = source.as_boolean()) return Node::of_boolean(truth->get(), origin);
  if (const auto* number = source.as_floating_point()) return Node::of_number(number->get(), origin);
  if (const auto* whole = source.as_integer()) {
    Node node = Node::of_number(static_cast<double>(whole->get()), origin);
    node.whole = whole->get();
    return node;
  }
  problems.error(origin, "found a date or a time, which no key takes; text goes in quotes");
  return {.type = Node::Type::Broken, .origin = origin};
}

/// For the slips that people make who know other formats better. The error parts its line into `before` and `rest`.
std::string_view hint_for(std::string_view description, std::string_view before, std::string_view rest) {
  const auto says = [&](std::string_view words) { return description.find(words) != std::string_view::npos; };
  if (says("escape sequence") || says("unicode scalar")) return "in a path write / for \\, or use 'single quotes'";
  if (says("redefine")) return "each key and each [table] may be given once; a list of tables is written [[agents]]";
  for (const std::string_view curly : {"\u201C", "\u201D", "\u2018", "\u2019"}) {
    if (rest.starts_with(curly)) return "use straight quotes, not curly ones";
  }
  if (rest.starts_with("\u00A0")) return "that is a no-break space; use a plain one";
  if (rest.starts_with("//") || rest.starts_with(';')) return "a comment starts with #";
  if (rest.starts_with("```")) return "remove the lines of ``` that were copied with the scene";
  if (rest.starts_with(':')) return "write = between a key and its value";
  if (says("array") && says("comma")) return "a comma or a ] may be missing just before this";
  if (says("inline table") && rest.empty()) return "a table in { } must end on its line";
  if (says("boolean") || says("value type") || says("floating-point")) {
    return "text goes in quotes, a number has a digit before its point, and true and false are in lower case";
  }
  if (says("key-value pair") && rest.starts_with(',')) return "decimals take a point, and a list goes in [ ]";
  if (says("key") && before.find('=') == std::string_view::npos && rest.find('=') != std::string_view::npos) {
    return "a key with spaces or accents goes in quotes";
  }
  return {};
}

std::nullopt_t report_syntax(const npc_toml::parse_error& error, std::string_view text, std::string_view marked,
                             const Origin& file, Problems& problems) {
  const Origin origin = origin_of(error.source().begin, file);
  const std::string_view description = error.description();
  std::size_t line_start = 0;
  for (int line = 1; line < origin.line; ++line) line_start = text.find('\n', line_start) + 1;
  text = text.substr(line_start, text.find('\n', line_start) - line_start);
  std::size_t at = 0;
  for (int column = 1; column < origin.column && at < text.size(); ++column) at += character_size(text.substr(at));

  if (description.ends_with("(TOML_MAX_NESTED_VALUES)")) {
    return problems.exceed(origin, "brackets are nested too deeply", scene_limits::nesting);
  }
  if (at < text.size() && marked[line_start + at] != text[at]) {
    if (marked[line_start + at] == long_key_mark)
      return problems.exceed(origin, "a key has too many parts", scene_limits::key_parts);
    return problems.exceed(origin, "too many headers and dots in keys", scene_limits::headers_and_key_dots);
  }

  constexpr std::string_view preamble = "Error while parsing ";
  constexpr std::size_t longest_description = 200;
  std::string complaint = base::decode(description.substr(0, longest_description)).text;
  if (complaint.starts_with(preamble)) complaint.replace(0, preamble.size(), "bad ");
  std::ranges::replace_if(
      complaint, [](char byte) { return byte >= 0 && byte < ' '; }, ' ');
  const std::string_view hint = hint_for(description, text.substr(0, at), text.substr(at));
  return problems.error(origin, hint.empty() ? complaint : fmt::format("{}; {}", complaint, hint));
}

}  // namespace

std::optional<Node> read_toml(std::string_view bytes, const Origin& file, Problems& problems) {
  const std::optional<std::string> decoded = text_of_file(bytes, file, problems);
  if (!decoded) return std::nullopt;
  const std::string text = with_plain_line_ends(*decoded);
  const std::string marked = with_excess_keys_marked(text);
  npc_toml::parse_result result = npc_toml::parse(marked);
  if (result && marked != text) result = npc_toml::parse(text);
  if (result) return build_tree(result.table(), file, problems);
  return report_syntax(result.error(), text, marked, file, problems);
}

}  // namespace npc::io
