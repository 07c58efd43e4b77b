#include "io/toml/read_toml.hpp"

#include "io/scene/scene_limits.hpp"
#include "io/text.hpp"
#include "io/toml/library.hpp"
#include "io/toml/statements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace npc::io {
namespace {

/// Stands in for a value that could not be parsed. No key of a scene takes a date.
constexpr std::string_view broken_value = "0001-01-01";
constexpr std::string_view broken_header = "npc-broken-header-";

/// Each syntax error costs another parse of the whole text.
constexpr std::size_t most_syntax_errors = 50;
constexpr std::size_t most_bytes_parsed = 2 * scene_limits::bytes;

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!text.substr(at).starts_with("\r\n")) plain += text[at] == '\r' ? '\n' : text[at];
  }
  return plain;
}

Origin origin_at(const Origin& file, std::string_view text, std::size_t offset) {
  return after(file.at(1, 1), text.substr(0, offset));
}

std::size_t offset_of(std::string_view text, npc_toml::source_position position) {
  std::size_t at = 0;
  for (std::size_t line = 1; line < position.line && at < text.size(); ++line) {
    at = std::min(text.find('\n', at), text.size() - 1) + 1;
  }
  for (std::size_t column = 1; column < position.column && at < text.size() && text[at] != '\n'; ++column) {
    at += character_size(text.substr(at));
  }
  return at;
}

class TreeBuilder {
 public:
  TreeBuilder(const Origin& file, Problems& problems) : file_(file), problems_(problems) {}

  Node build(const npc_toml::node& source) {
    const Origin origin = origin_of(source.source().begin);
    if (const auto* table = source.as_table()) return build_table(*table, origin);
    if (const auto* array = source.as_array()) {
      Node node = Node::array(origin);
      node.children.reserve(array->size());
      for (const npc_toml::node& element : *array) node.push(build(element));
      return node;
    }
    if (const auto* text = source.as_string()) return build_text(text->get(), source.source());
    if (const auto* truth = source.as_boolean()) return Node::of_boolean(truth->get(), origin);
    if (const auto* number = source.as_floating_point()) return Node::of_number(number->get(), origin);
    if (const auto* whole = source.as_integer()) {
      Node node = Node::of_number(static_cast<double>(whole->get()), origin);
      node.whole = whole->get();
      return node;
    }
    const bool is_stand_in = source.is_date() && source.as_date()->get().year == 1 && problems_.failed();
    if (!is_stand_in) problems_.error(origin, "found a date or a time, which no key takes; text goes in quotes");
    return {.type = Node::Type::Broken, .origin = origin};
  }

 private:
  [[nodiscard]] Origin origin_of(npc_toml::source_position position) const {
    return file_.at(static_cast<int>(position.line), static_cast<int>(position.column));
  }

  Node build_table(const npc_toml::table& table, const Origin& origin) {
    Node node = Node::table(origin);
    node.children.reserve(table.size());
    for (const auto& [key, value] : table) {
      if (problems_.failed() && key.str().starts_with(broken_header)) {
        node.has_lost_entries = true;
      } else {
        node.add(std::string(key.str()), build(value)).key_origin = origin_of(key.source().begin);
      }
    }
    std::ranges::stable_sort(node.children, {},
                             [](const Node& one) { return std::pair(one.key_origin.line, one.key_origin.column); });
    return node;
  }

  /// Escapes shift the characters of a string, which shows in its length.
  [[nodiscard]] Node build_text(const std::string& text, const npc_toml::source_region& region) const {
    Node node = Node::of_text(text, origin_of(region.begin));
    const Origin& quote = node.origin;
    const Origin end = origin_of(region.end);
    for (const auto& [start, quotes] :
         {std::pair(quote.at(quote.line, quote.column + 1), 1), std::pair(quote.at(quote.line, quote.column + 3), 3),
          std::pair(quote.at(quote.line + 1, 1), 3)}) {
      const Origin last = after(start, text);
      if (last.line != end.line || last.column + quotes != end.column) continue;
      node.text_line = start.line;
      node.text_column = start.column;
    }
    return node;
  }

  const Origin& file_;
  Problems& problems_;
};

/// For the slips that people make who know other formats better.
std::string_view hint_for(std::string_view description, std::string_view statement, std::string_view rest) {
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
  if (says("inline table") && (rest.empty() || rest.starts_with('\n'))) return "a table in { } must end on its line";
  if (says("boolean") || says("value type") || says("floating-point")) {
    return "text goes in quotes, a number has a digit before its point, and true and false are in lower case";
  }
  if (says("key-value pair") && rest.starts_with(',')) return "decimals take a point, and a list goes in [ ]";
  if (says("key") && !leading_key(statement).empty() &&
      rest.size() + leading_key(statement).size() > statement.size()) {
    return "a key with spaces or accents goes in quotes";
  }
  return {};
}

std::string syntax_complaint(std::string_view description, std::string_view statement, std::size_t offset, int line) {
  constexpr std::string_view preamble = "Error while parsing ";
  constexpr std::size_t longest_description = 200;
  std::string complaint(description.substr(0, longest_description));
  if (complaint.starts_with(preamble)) complaint.replace(0, preamble.size(), "bad ");
  complaint.resize(std::min(find_broken_utf8(complaint), complaint.size()));
  std::ranges::replace_if(
      complaint, [](char byte) { return byte >= 0 && byte < ' '; }, ' ');
  if (offset > statement.find('\n') || offset > statement.size()) {
    complaint += fmt::format(", in the value that starts on line {}", line);
  }
  const std::string_view hint = hint_for(description, statement, statement.substr(std::min(offset, statement.size())));
  return hint.empty() ? complaint : fmt::format("{}; {}", complaint, hint);
}

/// Has as many lines as the statement, and keeps its key if that is not what is wrong.
std::string stand_in_for(std::string_view statement, std::size_t offset, bool is_repeat, int line) {
  std::string line_ends(static_cast<std::size_t>(std::ranges::count(statement, '\n')), '\n');
  if (trimmed(statement).starts_with('[') && !is_repeat) return fmt::format("[{}{}]{}", broken_header, line, line_ends);
  const std::string_view key = leading_key(statement);
  if (key.empty() || offset < key.size() || is_repeat) return line_ends;
  return fmt::format("{}{}{}", key, broken_value, line_ends);
}

}  // namespace

std::optional<Node> read_toml(std::string_view bytes, const Origin& file, Problems& problems) {
  std::string text = with_plain_line_ends(as_utf8(bytes));
  if (const std::size_t at = text.find('\0'); at != std::string::npos) {
    problems.error(origin_at(file, text, at), "found a zero byte; a scene is text, saved as UTF-8 or UTF-16");
    return std::nullopt;
  }
  if (const std::size_t at = find_broken_utf8(text); at != std::string::npos) {
    problems.error(origin_at(file, text, at),
                   fmt::format("{} is not UTF-8; save the file as UTF-8", excerpt(text.substr(at, 1))));
    return std::nullopt;
  }

  std::size_t last_mended = std::string::npos;
  bool has_lost_entries = false;
  for (std::size_t round = 1;; ++round) {
    if (const std::optional<TomlExcess> excess = find_excess(text)) {
      problems.error(origin_at(file, text, excess->offset), excess->complaint, ErrorCode::LimitExceeded);
      return std::nullopt;
    }
    const npc_toml::parse_result result = npc_toml::parse(text);
    if (result) {
      Node root = TreeBuilder(file, problems).build(result.table());
      root.has_lost_entries = root.has_lost_entries || has_lost_entries;
      return root;
    }

    const std::size_t offset = offset_of(text, result.error().source().begin);
    const Statement broken = broken_statement(text, offset);
    const std::string_view statement = std::string_view(text).substr(broken.begin, broken.end - broken.begin);
    const int line = origin_at(file, text, broken.begin).line;
    const bool is_repeat = std::exchange(last_mended, broken.begin) == broken.begin;
    if (!is_repeat) {
      problems.error(origin_at(file, text, offset),
                     syntax_complaint(result.error().description(), statement, offset - broken.begin, line));
    }
    if (round == most_syntax_errors || round * text.size() > most_bytes_parsed) {
      problems.error(file, "there may be more mistakes; reading stopped after these");
      return std::nullopt;
    }
    const std::string stand_in = stand_in_for(statement, offset - broken.begin, is_repeat, line);
    has_lost_entries = has_lost_entries || leading_key(stand_in).empty();
    text.replace(broken.begin, statement.size(), stand_in);
  }
}

}  // namespace npc::io
