#include "io/scene/values.hpp"

#include "io/scene/fields.hpp"
#include "io/scene/scene_limits.hpp"
#include "io/scene/spelling.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>

namespace npc::io {
namespace {

bool is_angle(const Range& range) { return range.unit.starts_with("radians"); }

std::optional<double> number_of(const Node& node, const Range& range) {
  if (node.type == Node::Type::Number) return node.number;
  if (node.type != Node::Type::Text) return std::nullopt;
  if (!range.word.empty() && same_keyword(node.text, range.word)) return range.value;
  const std::string_view text = trimmed(node.text);
  for (const std::string_view degrees : {"degrees", "deg", "\xC2\xB0"}) {
    if (!is_angle(range) || !text.ends_with(degrees)) continue;
    const std::optional<double> angle = number_in(text.substr(0, text.size() - degrees.size()));
    if (angle) return *angle * std::numbers::pi / 180;
  }
  return number_in(text);
}

bool allows(const Range& range, double value) {
  return (value >= range.low && value <= range.high) || (!range.word.empty() && value == range.value);
}

std::string wanted_by(const Range& range, std::string_view noun) {
  std::string wanted = fmt::format("{}{}{} from {:.10g} to {:.10g}", noun, range.unit.empty() ? "" : " of ", range.unit,
                                   range.low, range.high);
  if (is_angle(range)) wanted += R"(, or degrees as in "120 degrees")";
  if (!range.word.empty()) wanted += fmt::format(R"(, or "{}")", range.word);
  return wanted;
}

std::vector<std::string_view> split_at_commas(std::string_view text) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const std::string_view part = text.substr(0, text.find_first_of(",\n"));
    if (!trimmed(part).empty()) parts.push_back(trimmed(part));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
  }
  return parts;
}

bool fits_in_list(Reader& reader, const Node& node, std::string_view what, std::size_t size, std::size_t most) {
  if (size <= most) return reader.spend(size, node.origin);
  reader.problems.exceed(node.origin, fmt::format("{} has {} entries", what, size), most);
  return false;
}

void add_stack(Reader& reader, std::string_view kind, const Node& count, std::vector<Stack>& stacks) {
  const auto name = read_name(reader, Node::of_text(std::string(kind), count.origin), "the kind of item");
  const auto number = read_whole(reader, count, fmt::format("the count of {}", excerpt(kind)), as::item_count.range);
  if (name && number) stacks.push_back({*name, static_cast<int>(*number)});
}

void add_stacks_in_text(Reader& reader, const Node& node, std::string_view what, std::vector<Stack>& stacks) {
  const std::vector<std::string_view> parts = split_at_commas(node.text);
  if (!fits_in_list(reader, node, what, parts.size(), limits::list)) return;
  for (const std::string_view part : parts) {
    const auto [kind, count] = split_kind_and_count(part);
    add_stack(reader, kind, Node::of_text(std::string(count), node.origin), stacks);
  }
}

}  // namespace

std::optional<double> read_number(Reader& reader, const Node& node, std::string_view what, const Range& range) {
  const std::optional<double> value = number_of(node, range);
  if (value && allows(range, *value)) return value;
  return reader.expected(node, what, wanted_by(range, "a number"));
}

std::optional<std::uint64_t> read_whole(Reader& reader, const Node& node, std::string_view what, const Range& range) {
  constexpr double largest_exact = 9007199254740992.0;
  const std::optional<double> value = number_of(node, range);
  if (value && allows(range, *value)) {
    if (node.whole) return static_cast<std::uint64_t>(*node.whole);
    if (std::floor(*value) == *value && *value < largest_exact) {
      return static_cast<std::uint64_t>(static_cast<std::int64_t>(*value));
    }
    // TOML's integers stop at 63 bits, so larger ones come as text.
    const std::string_view text = trimmed(node.text);
    std::uint64_t bits = 0;
    const std::from_chars_result result = std::from_chars(text.data(), text.data() + text.size(), bits);
    if (result.ec == std::errc{} && result.ptr == text.data() + text.size()) return bits;
  }
  return reader.expected(node, what, wanted_by(range, "a whole number"));
}

std::optional<bool> read_boolean(Reader& reader, const Node& node, std::string_view what) {
  if (node.type == Node::Type::Boolean) return node.truth;
  if (same_keyword(node.text, "true")) return true;
  if (same_keyword(node.text, "false")) return false;
  return reader.expected(node, what, "true or false");
}

std::optional<std::string> read_text(Reader& reader, const Node& node, std::string_view what) {
  if (node.type != Node::Type::Text) return reader.expected(node, what, "text in quotes");
  if (!reader.spend(node.text.size() / scene_limits::bytes_in_piece, node.origin)) return std::nullopt;
  return node.text;
}

std::optional<std::string> read_name(Reader& reader, const Node& node, std::string_view what) {
  if (node.type == Node::Type::Text && !node.text.empty()) return read_text(reader, node, what);
  return reader.expected(node, what, "a name in quotes");
}

std::optional<std::size_t> read_word(Reader& reader, const Node& node, std::string_view what, Words words) {
  if (node.type != Node::Type::Text)
    return reader.expected(node, what, fmt::format(R"(one of "{}")", fmt::join(words, R"(", ")")));
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (same_keyword(node.text, words[index])) return index;
  }
  return reader.fail(node.origin, "{} is {}{}{}", what, excerpt(node.text), Speller(node.text, words).advice(),
                     reader.advice_on_enum(node));
}

std::vector<std::string> read_names(Reader& reader, const Node& node, std::string_view what) {
  std::vector<std::string> names;
  if (node.type == Node::Type::Text) {
    const std::vector<std::string_view> parts = split_at_commas(node.text);
    if (read_text(reader, node, what) && fits_in_list(reader, node, what, parts.size(), limits::list)) {
      names.assign(parts.begin(), parts.end());
    }
    return names;
  }
  for (const Node& element : read_list(reader, node, what, limits::list)) {
    if (auto name = read_name(reader, element, fmt::format("one of {}", what))) names.push_back(std::move(*name));
  }
  return names;
}

std::vector<Stack> read_stacks(Reader& reader, const Node& node, std::string_view what) {
  std::vector<Stack> stacks;
  if (node.type == Node::Type::Text) {
    add_stacks_in_text(reader, node, what, stacks);
  } else if (node.type == Node::Type::Table) {
    if (!fits_in_list(reader, node, what, node.children.size(), limits::list)) return stacks;
    for (const Node& entry : node.children) add_stack(reader, entry.key, entry, stacks);
  } else if (node.type != Node::Type::Array) {
    reader.expected(node, what, "kinds of item with their counts, such as { coin = 5 }");
  } else {
    for (const Node& element : read_list(reader, node, what, limits::list)) {
      if (element.type == Node::Type::Text) {
        add_stacks_in_text(reader, element, what, stacks);
        continue;
      }
      Stack stack;
      if (Fields(reader, element, "stack").read_record(stack).finish()) stacks.push_back(std::move(stack));
    }
  }
  return stacks;
}

std::pair<std::string_view, std::string_view> split_kind_and_count(std::string_view text) {
  const std::size_t first_space = text.find(' ');
  const std::size_t last_space = text.rfind(' ');
  if (first_space == std::string_view::npos) return {text, "1"};
  if (number_in(text.substr(0, first_space))) return {trimmed(text.substr(first_space)), text.substr(0, first_space)};
  if (number_in(text.substr(last_space))) return {trimmed(text.substr(0, last_space)), text.substr(last_space + 1)};
  return {text, "1"};
}

std::span<const Node> read_list(Reader& reader, const Node& node, std::string_view what, std::size_t most) {
  if (node.type != Node::Type::Array) {
    reader.expected(node, what, "a list in [ ]");
    return {};
  }
  if (!fits_in_list(reader, node, what, node.children.size(), most)) return {};
  return node.children;
}

std::span<const Node> read_entries(Reader& reader, const Node& node, std::string_view what, std::string_view wanted) {
  if (node.type == Node::Type::Table) return node.children;
  reader.expected(node, what, wanted);
  return {};
}

}  // namespace npc::io
