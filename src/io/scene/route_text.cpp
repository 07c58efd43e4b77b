#include "io/scene/route_text.hpp"

#include "io/keywords.hpp"
#include "io/scene/places.hpp"
#include "io/scene/values.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace npc::io {
namespace {

constexpr auto short_verbs = std::to_array<std::string_view>(
    {"left", "right", "up", "down", "north", "south", "east", "west", "open", "close", "lock", "unlock", "go"});

/// A part of a text node's text, as a node.
Node part_of(const Node& whole, std::string_view part) {
  const auto offset = static_cast<std::size_t>(part.data() - whole.text.data());
  Node node = Node::of_text(std::string(part), whole.origin_in_text(offset));
  if (whole.text_line != 0) {
    node.text_line = node.origin.line;
    node.text_column = node.origin.column;
  }
  return node;
}

std::string_view without_blanks_before(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

/// Takes a word off the front.
std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text = without_blanks_before(text.substr(word.size()));
  return word;
}

std::string_view unquoted(std::string_view text) {
  const bool is_quoted = text.size() >= 2 && text.front() == '"' && text.find('"', 1) == text.size() - 1;
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

std::optional<std::string_view> verb_spelt(std::string_view word) {
  for (const std::span<const std::string_view> verbs :
       {std::span<const std::string_view>(keywords::behaviours), extra_verbs()}) {
    for (const std::string_view verb : verbs) {
      if (same_keyword(word, verb)) return verb;
    }
  }
  return std::nullopt;
}

/// Takes a verb of one or two words off the front.
std::optional<std::string_view> take_verb(std::string_view& text) {
  std::string_view after_one = text;
  const std::string_view first = take_word(after_one);
  std::string_view after_two = after_one;
  const std::string_view second = take_word(after_two);
  std::optional<std::string_view> verb = verb_spelt(text.substr(0, text.size() - after_two.size()));
  // "wait -" is a slip, not a way to spell "wait".
  if (verb && !same_keyword(second, "")) {
    text = after_two;
    return verb;
  }
  verb = verb_spelt(first);
  if (verb) text = after_one;
  return verb;
}

std::size_t behaviour_called(std::string_view name) {
  return static_cast<std::size_t>(std::ranges::find(keywords::behaviours, name) - keywords::behaviours.begin());
}

/// The key that the words after a verb are the value of. Empty if it takes none.
std::string_view key_after(std::string_view verb, std::string_view words) {
  if (verb == "wait") return "seconds";
  if (verb == "say") return "text";
  if (verb == "emit" || verb == "custom") return "name";
  if (verb == "patrol") return "waypoints";
  if (verb == "use") return "kind";
  if (verb == "wander") return number_in(words) ? "radius" : "area";
  if (verb == "face" && direction_called(words)) return "direction";
  if (verb == "idle" || verb == "player_controlled" || verb == "routine" || verb == "move") return {};
  return "target";
}

class StepParser {
 public:
  StepParser(const Node& step, Problems& problems) : step_(step), problems_(problems) {}

  std::optional<TypedStep> parse() && {
    std::string_view rest = step_.text;
    const bool runs = same_keyword(take_word(rest), "run");
    if (!runs) rest = step_.text;
    std::optional<std::string_view> verb = take_verb(rest);
    if (std::string_view further = rest; runs && !verb && same_keyword(take_word(further), "to")) {
      verb = "go_to";
      rest = further;
    }
    if (std::string_view further = rest; verb == "move" && direction_called(take_word(further))) verb = take_verb(rest);
    if (!verb) return std::nullopt;
    if (runs) typed_.keys.add("run", Node::of_boolean(true, step_.origin));
    add_words(*verb == "go" ? "go_to" : *verb, rest);
    return std::move(typed_);
  }

 private:
  void add(std::string_view key, std::string_view words) {
    if (!words.empty()) typed_.keys.add(std::string(key), part_of(step_, unquoted(words)));
  }
  void add_fixed(std::string_view key, std::string_view word) {
    typed_.keys.add(std::string(key), Node::of_text(std::string(word), step_.origin));
  }

  void add_words(std::string_view verb, std::string_view words) {
    typed_.behaviour = behaviour_called(verb);
    if (direction_called(verb)) {
      typed_.behaviour = behaviour_called("move");
      add_fixed("direction", verb);
      add("distance", words);
    } else if (typed_.behaviour == keywords::behaviours.size()) {
      typed_.behaviour = behaviour_called("operate_door");
      add_fixed("state", verb == "open" ? verb : std::string_view(verb == "lock" ? "locked" : "closed"));
      add("target", words);
    } else if (verb == "drop") {
      const auto [kind, count] = split_kind_and_count(words);
      add("kind", kind);
      add_fixed("count", count);
    } else if (const std::string_view key = key_after(verb, words); !key.empty()) {
      add(key, words);
    } else if (!words.empty()) {
      problems_.error(part_of(step_, words).origin,
                      fmt::format("found {} after {}; expected {}", excerpt(words), verb,
                                  verb == "move" ? "left, right, up or down" : "a comma or nothing"));
    }
  }

  const Node& step_;
  Problems& problems_;
  TypedStep typed_{0, Node::table(step_.origin)};
};

}  // namespace

std::vector<Node> split_steps(const Node& text, Problems& problems) {
  const std::string_view all = text.text;
  std::vector<Node> steps;
  // Each step's place is found from the one before, so that a long text is walked once.
  Origin origin = text.origin_in_text(0);
  std::size_t origin_offset = 0;
  std::size_t begin = 0;
  for (std::size_t at = 0; at <= all.size(); ++at) {
    const char symbol = at < all.size() ? all[at] : '\n';
    if (symbol == '"' || symbol == '(' || symbol == '[') {
      const char closer = symbol == '"' ? '"' : (symbol == '(' ? ')' : ']');
      const std::size_t end = all.find_first_of(std::string{closer, '\n'}, at + 1);
      if (end == std::string_view::npos || all[end] != closer) {
        problems.error(text.origin_in_text(at), fmt::format("this {} is never closed; expected {}", symbol, closer));
        return steps;
      }
      at = end;
    }
    if (symbol != ',' && symbol != ';' && symbol != '\n' && symbol != '\r') continue;
    const std::string_view step = trimmed(all.substr(begin, at - begin));
    begin = at + 1;
    if (step.empty()) continue;
    Node& node = steps.emplace_back(Node::of_text(std::string(step), text.origin));
    if (text.text_line == 0) continue;
    const auto offset = static_cast<std::size_t>(step.data() - all.data());
    node.origin = origin = after(origin, all.substr(origin_offset, offset - origin_offset));
    origin_offset = offset;
    node.text_line = origin.line;
    node.text_column = origin.column;
  }
  return steps;
}

std::optional<TypedStep> parse_step(const Node& step, Problems& problems) { return StepParser(step, problems).parse(); }

std::span<const std::string_view> extra_verbs() { return short_verbs; }

}  // namespace npc::io
