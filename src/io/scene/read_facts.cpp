#include "io/scene/read_facts.hpp"

#include "io/scene/fields.hpp"
#include "io/scene/spelling.hpp"

#include <algorithm>

namespace npc::io {
namespace {

void put_fact(Reader& reader, Fact fact, const Origin& origin, std::vector<Fact>& facts) {
  reader.define(Role::Fact, fact.name);
  const auto place = std::ranges::lower_bound(facts, fact.name, {}, &Fact::name);
  if (place != facts.end() && place->name == fact.name) {
    *place = std::move(fact);
  } else if (facts.size() < limits::facts) {
    facts.insert(place, std::move(fact));
  } else {
    reader.stop(origin, "too many facts", limits::facts);
  }
}

/// A fact outlives the file's ids, so it holds a name, or else a place.
std::optional<Target> lasting_target(Reader& reader, const Node& node, std::string_view what) {
  if (node.type != Node::Type::Text) return read_point(reader, node, what);
  const ThingTypes placed{ThingType::Place, ThingType::Spot, ThingType::Door, ThingType::Item};
  const auto is_meant = [&](const Thing* thing) {
    return node.referent ? thing->origin == *node.referent : thing->type == ThingType::Place;
  };
  const std::vector<const Thing*> namesakes = reader.directory.find_all(node.text, placed);
  const auto meant = std::ranges::find_if(namesakes, is_meant);
  if (meant != namesakes.end() && ((*meant)->type == ThingType::Place || namesakes.size() > 1))
    return (*meant)->region.middle;
  if (!read_name(reader, node, what)) return std::nullopt;
  if (!node.referent) reader.mentions.push_back({Mention::As::Name, node.text, node.origin});
  return node.text;
}

void read_fact_table(Reader& reader, const Node& table, Fact& fact) {
  Fields fields(reader, table, "fact");
  fields.leave_out("name");
  if (const Node* target = fields.take({"target", "where"}))
    fact.value = lasting_target(reader, *target, "target").value_or(Target{});
  fields.allow_one_of({"value", "target"});
  if (!fields.read_record(fact).finish() || fact.drift == 0) return;
  if (fact.value.kind == ValueKind::Nothing) fact.value = 0;
  if (fact.value.kind != ValueKind::Number)
    reader.fail(table.origin, "{} has a drift, but its value is no number", excerpt(fact.name));
}

}  // namespace

std::optional<Value> read_fact_value(Reader& reader, const Node& node, std::string_view what) {
  const Node::Type type = node.type == Node::Type::Text ? node.meant_as : node.type;
  if (type == Node::Type::Number) return read_number(reader, node, what, as::fact_number.range);
  if (type == Node::Type::Boolean) return read_boolean(reader, node, what);
  if (type == Node::Type::Array || node.referent) return lasting_target(reader, node, what);
  if (type == Node::Type::Text) return read_text(reader, node, what);
  return reader.expected(node, what, "a number, true or false, text, or a point");
}

void read_facts(Reader& reader, const Node& table, std::vector<Fact>& facts) {
  for (const Node& entry : read_entries(reader, table, "facts")) {
    if (!reader.spend(1, entry.origin) ||
        !read_name(reader, Node::of_text(entry.key, entry.key_origin), "the name of a fact"))
      return;
    // A kind's need keeps its drift when an agent only gives it another value.
    const auto inherited = std::ranges::lower_bound(facts, entry.key, {}, &Fact::name);
    Fact fact = inherited != facts.end() && inherited->name == entry.key ? *inherited : Fact{entry.key};
    if (entry.type == Node::Type::Table) {
      read_fact_table(reader, entry, fact);
    } else {
      fact.value = read_fact_value(reader, entry, excerpt(entry.key)).value_or(Value{});
    }
    put_fact(reader, std::move(fact), entry.origin, facts);
  }
}

void add_games_keys(Reader& reader, std::span<const Node* const> keys, const std::string& prefix,
                    std::vector<Fact>& facts) {
  // The game's own keys never kept a map from loading, so one that makes no fact is passed over.
  Problems ignored;
  Reader lenient{ignored, reader.directory, reader.named_orders, reader.scene_file, reader.up};
  for (const Node* entry : keys) {
    const std::string name = prefix + entry->key;
    if (entry->type == Node::Type::Table) {
      for (const Node& member : entry->children) add_games_keys(reader, std::array{&member}, name + '.', facts);
      continue;
    }
    const bool is_point = entry->children.size() == 2 && entry->children.front().type == Node::Type::Number;
    if (name.empty() || facts.size() == limits::facts || (entry->type == Node::Type::Array && !is_point)) continue;
    const Value value = read_fact_value(lenient, *entry, name).value_or(Value(entry->text));
    const auto inherited = std::ranges::lower_bound(facts, name, {}, &Fact::name);
    Fact fact = inherited != facts.end() && inherited->name == name ? *inherited : Fact{name};
    fact.value = value;
    put_fact(reader, std::move(fact), entry->origin, facts);
  }
}

void warn_of_odd_fact(Reader& reader, const std::string& name, const Origin& origin) {
  if (reader.is_defined(Role::Fact, name) || !reader.spend(reader.defined_words[Role::Fact].size(), origin)) return;
  if (name == "time" || name == "day")
    return reader.warn(origin, "conditions read {} from the clock, and not from this fact", excerpt(name));
  Speller speller(name);
  for (const std::string& declared : reader.defined_words[Role::Fact]) {
    if (!reader.facts_set.contains(declared)) speller.consider(declared);
  }
  if (!speller.best().empty()) reader.warn(origin, "this makes a new fact {}{}", excerpt(name), speller.advice());
}

std::optional<std::string> read_condition(Reader& reader, const Node& node, std::string_view what) {
  if (node.type == Node::Type::Boolean) return node.truth ? "true" : "false";
  if (node.type == Node::Type::Number) {
    // A condition knows no exponents.
    const std::optional<double> number = read_number(reader, node, what, as::fact_number.range);
    const std::string shortest = fmt::to_string(number.value_or(0));
    return shortest.find('e') == std::string::npos ? shortest : fmt::format("{:.15f}", number.value_or(0));
  }
  if (node.type != Node::Type::Text || node.text.empty())
    return reader.expected(node, what, R"(text such as "hunger > 0.7")");
  if (!read_text(reader, node, what)) return std::nullopt;
  const ParsedCondition parsed = parse_condition(node.text);
  if (!parsed.mistake.empty()) {
    // Where the file's own column is not known, that within the text has to do.
    const std::string column =
        node.text_origin
            ? ""
            : fmt::format(" at column {}",
                          after(Origin{}.at(1, 1), std::string_view(node.text).substr(0, parsed.offset)).column);
    return reader.fail(node.origin_in_text(parsed.offset), "{} has a mistake{}: {}", what, column, parsed.mistake);
  }
  for (const auto& [reading, word, offset] : parsed.words) {
    const Origin origin = node.origin_in_text(offset);
    if (reading == "holds") {
      reader.use(Role::ItemKind, word, origin);
    } else {
      reader.mentions.push_back({reading.empty() ? Mention::As::Fact : Mention::As::Name, word, origin});
    }
  }
  return node.text;
}

std::optional<double> read_time(Reader& reader, const Node& node, std::string_view what) {
  const std::string_view text = trimmed(node.text);
  const std::size_t colon = text.find(':');
  const bool is_clock_text =
      (colon == 1 || colon == 2) && text.size() == colon + 3 &&
      std::ranges::count_if(text, [](char symbol) { return symbol >= '0' && symbol <= '9'; }) == std::ssize(text) - 1;
  constexpr double minutes_in_hour = 60;
  double hours = node.type == Node::Type::Number ? node.number : -1;
  if (const double minutes = is_clock_text ? number_in(text.substr(colon + 1)).value_or(0) : minutes_in_hour;
      minutes < minutes_in_hour)
    hours = number_in(text.substr(0, colon)).value_or(0) + minutes / minutes_in_hour;
  if (hours >= 0 && hours <= 24) return hours;
  return reader.expected(node, what, R"(a time from "00:00" to "24:00")");
}

std::vector<Weekday> read_days(Reader& reader, const Node& node, std::string_view what) {
  std::vector<Weekday> days;
  for (const std::string& name : read_names(reader, node, what)) {
    const std::optional<std::size_t> day =
        read_word(reader, Node::of_text(name, node.origin), fmt::format("one of {}", what), words_of<Weekday>());
    if (day && std::ranges::count(days, static_cast<Weekday>(*day)) == 0) days.push_back(static_cast<Weekday>(*day));
  }
  return days;
}

}  // namespace npc::io
