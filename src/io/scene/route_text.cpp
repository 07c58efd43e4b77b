#include "base/no_destructor.hpp"
#include "io/scene/read_orders.hpp"
#include "io/scene/values.hpp"

#include <algorithm>
#include <utility>

namespace npc::io {
namespace {

using Verb = std::pair<std::string, Behaviour>;

/// A part of a text node's text, as a node.
Node part_of(const Node& whole, std::string_view part) {
  const auto offset = static_cast<std::size_t>(part.data() - whole.text.data());
  Node node = Node::of_text(std::string(part), whole.origin_in_text(offset));
  if (whole.text_origin) node.text_origin = node.origin;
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

const Verb* verb_spelt(std::string_view word) {
  const auto found = std::ranges::find_if(verbs(), [&](const Verb& verb) { return same_keyword(word, verb.first); });
  return found == verbs().end() ? nullptr : &*found;
}

/// Takes a verb of one or two words off the front.
const Verb* take_verb(std::string_view& text) {
  std::string_view after_one = text;
  const std::string_view first = take_word(after_one);
  std::string_view after_two = after_one;
  const std::string_view second = take_word(after_two);
  const Verb* verb = verb_spelt(text.substr(0, text.size() - after_two.size()));
  // "wait -" is a slip, not a way to spell "wait".
  if (verb != nullptr && !same_keyword(second, "")) {
    text = after_two;
    return verb;
  }
  verb = verb_spelt(first);
  if (verb != nullptr) text = after_one;
  return verb;
}

/// The key that the words after the verb give, or nothing.
std::string_view main_key(const Order& order) {
  std::string_view found;
  const auto keep_main = [&](const schema::FieldInfo& info) { found = info.spec.is_main ? info.name : found; };
  std::visit([&]<class T>(const T& /*held*/) { schema::table<T>.for_each(keep_main); }, order);
  return found;
}

/// "mood happy", "coins to 3", "coins = coins * 2" or "coins += 1".
void add_assignment(const Node& step, std::string_view words, Node& keys) {
  const std::string_view name = words.substr(0, words.find_first_of(" \t=+"));
  std::string_view rest = without_blanks_before(words.substr(name.size()));
  if (!name.empty()) keys.add("name", part_of(step, name));
  if (rest.starts_with("+=") || rest.starts_with("-=")) {
    keys.add("formula",
             Node::of_text(fmt::format("{} {} ({})", name, rest.front(), without_blanks_before(rest.substr(2))),
                           step.origin));
  } else if (rest.starts_with('=')) {
    keys.add("formula", part_of(step, without_blanks_before(rest.substr(1))));
  } else if (!rest.empty()) {
    if (std::string_view after_to = rest; take_word(after_to) == "to" && !after_to.empty()) rest = after_to;
    Node& value = keys.add("value", part_of(step, unquoted(rest)));
    if (number_in(rest)) value.meant_as = Node::Type::Number;
    if (is_keyword(rest, "true") || is_keyword(rest, "false")) value.meant_as = Node::Type::Boolean;
  }
}

/// Turns the words after the verb into keys.
void add_words(const Node& step, const Verb& verb, std::string_view words, TypedStep& typed, Problems& problems) {
  const auto add = [&](std::string_view key, std::string_view value) {
    if (!value.empty()) typed.keys.add(std::string(key), part_of(step, unquoted(value)));
  };
  const auto add_fixed = [&](const char* key, std::string_view word) {
    typed.keys.add(key, Node::of_text(std::string(word), step.origin));
  };
  const auto& [name, behaviour] = verb;
  if (behaviour == Behaviour::OperateDoor && name != word_of(behaviour)) {
    add_fixed("state", name == "open" ? "open" : (name == "lock" ? "locked" : "closed"));
  }
  if (direction_called(name)) {
    add_fixed("direction", name);
    add("distance", words);
  } else if (behaviour == Behaviour::Drop) {
    const auto [kind, count] = split_kind_and_count(words);
    add("kind", kind);
    add_fixed("count", count);
  } else if (behaviour == Behaviour::Set) {
    add_assignment(step, words, typed.keys);
  } else if ((behaviour == Behaviour::Wander || behaviour == Behaviour::Potter) && number_in(words)) {
    add("radius", words);
  } else if (behaviour == Behaviour::Face && direction_called(words)) {
    add("direction", words);
  } else if (const std::string_view key = main_key(typed.order); !key.empty()) {
    add(key, words);
  } else if (!words.empty()) {
    problems.error(part_of(step, words).origin,
                   fmt::format("found {} after {}; expected {}", excerpt(words), name,
                               name == "move" ? "left, right, up or down" : "a comma or nothing"));
  }
}

}  // namespace

std::vector<Node> split_steps(const Node& text, Problems& problems) {
  const std::string_view all = text.text;
  std::vector<Node> steps;
  // Each step's place is found from the one before, so that a long text is walked once.
  std::optional<Origin> origin = text.text_origin;
  const char* walked = all.data();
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
    if (origin) origin = after(*origin, {std::exchange(walked, step.data()), step.data()});
    steps.emplace_back(Node::of_text(std::string(step), origin.value_or(text.origin))).text_origin = origin;
  }
  return steps;
}

std::optional<std::pair<Node, Node>> split_limits(const Node& step) {
  constexpr std::string_view until = " until ";
  constexpr std::string_view for_seconds = " for ";
  std::string_view head = step.text;
  Node keys = Node::table(step.origin);
  const auto is_quoted = [&](std::size_t at) { return std::ranges::count(head.substr(0, at), '"') % 2 == 1; };
  if (const std::size_t at = head.find(until); at != std::string_view::npos && !is_quoted(at)) {
    keys.add("until", part_of(step, head.substr(at + until.size())));
    head = head.substr(0, at);
  }
  if (const std::size_t at = head.rfind(for_seconds);
      at != std::string_view::npos && number_in(head.substr(at + for_seconds.size()))) {
    keys.add("for", part_of(step, head.substr(at + for_seconds.size())));
    head = head.substr(0, at);
  }
  if (keys.children.empty()) return std::nullopt;
  return std::pair(part_of(step, trimmed(head)), std::move(keys));
}

std::optional<TypedStep> parse_step(const Node& step, Problems& problems) {
  std::string_view rest = step.text;
  const bool runs = same_keyword(take_word(rest), "run");
  if (!runs) rest = step.text;
  const Verb* verb = take_verb(rest);
  if (runs && verb == nullptr && same_keyword(take_word(rest), "to")) verb = verb_spelt("go_to");
  if (std::string_view further = rest; verb == verb_spelt("move") && direction_called(take_word(further)))
    verb = take_verb(rest);
  if (verb == nullptr) return std::nullopt;
  TypedStep typed{*schema::with_number<Order>(static_cast<std::uint8_t>(verb->second)), Node::table(step.origin)};
  if (runs) typed.keys.add("run", Node::of_boolean(true, step.origin));
  add_words(step, *verb, rest, typed, problems);
  return typed;
}

const std::vector<Verb>& verbs() {
  static const base::NoDestructor<std::vector<Verb>> all([] {
    std::vector<Verb> list;
    for (const std::string& word : words_of<Behaviour>()) list.emplace_back(word, static_cast<Behaviour>(list.size()));
    // It is written as the keys `for` and `until` of another order.
    std::erase_if(list, [](const Verb& verb) { return verb.second == Behaviour::Until; });
    for (const std::string& word : direction_words()) list.emplace_back(word, Behaviour::Move);
    for (const char* word : {"open", "close", "lock", "unlock"}) list.emplace_back(word, Behaviour::OperateDoor);
    list.emplace_back("go", Behaviour::GoTo);
    return list;
  }());
  return *all;
}

bool is_reserved(std::string_view name) {
  const Verb* verb = verb_spelt(name);
  return verb != nullptr && verb->second <= Behaviour::Routine && verb->first == word_of(verb->second);
}

}  // namespace npc::io
