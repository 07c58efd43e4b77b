#include "io/scene/fields.hpp"

#include "io/scene/spelling.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace npc::io {

Fields::Fields(Reader& reader, const Node& table, std::string name)
    : reader_(reader), table_(table), name_(std::move(name)), faults_before_(reader.faults()) {
  if (table.type != Node::Type::Table) reader.expected(table, "this " + name_, "a table of keys");
}

const Node* Fields::take(const Key& key) {
  keys_.keys.push_back(key);
  const Node* node = table_.find(key.name);
  if (node != nullptr && node->type == Node::Type::Broken) ++reader_.passed_over;
  return node;
}

const Node* Fields::read_numbers(std::string_view key, std::span<float> value, const Spec& spec) {
  const Node* list = take({key, "numbers", spec.up_to(value.size())});
  if (list == nullptr) return nullptr;
  auto next = value.begin();
  for (const Node& node : read_list(reader_, *list, key, value.size())) {
    *next++ = static_cast<float>(read_number(reader_, node, fmt::format("one of {}", key), spec.range).value_or(0));
  }
  return list;
}

void Fields::note_word(Role role, const std::string& word, const Node& node) {
  if (role == Role::EventName) reader_.define(role, word);
  if (role == Role::Fact) {
    warn_of_odd_fact(reader_, word, node.origin);
    reader_.define(role, word);
    reader_.facts_set.insert(word);
  }
  if (role == Role::Tag || role == Role::ItemKind || role == Role::SpotName) reader_.use(role, word, node.origin);
}

bool Fields::has_asked_for(std::string_view key) const {
  return std::ranges::count(keys_.keys, key, &Key::name) > 0 || std::ranges::count(left_out_, key) > 0;
}

double Fields::at_least(std::string_view key, double value, std::string_view lower_key, double lower) {
  const Node* node = table_.find(key) != nullptr ? table_.find(key) : table_.find(lower_key);
  if (value >= lower || node == nullptr) return value;
  reader_.fail(node->origin, "{0} is {1:g} and {2} is {3:g}; expected {0} to be no less", key, value, lower_key, lower);
  return lower;  // Or the world would report it too.
}

KeyNames Fields::report_unknown_keys() {
  KeyNames meant;
  for (const Node& entry : table_.children) {
    if (!reader_.spend(1, entry.key_origin)) break;
    if (std::ranges::any_of(keys_.keys, [&](const Key& key) { return same_keyword(entry.key, key.name); })) {
      const Node* first = table_.find(entry.key);
      if (first == &entry) continue;
      reader_.fail(entry.key_origin, "{} is given twice; it is also on line {}", excerpt(entry.key),
                   first->key_origin.line);
      continue;
    }
    has_unknown_table_ = has_unknown_table_ || !entry.children.empty();
    Speller speller(entry.key);
    for (const Key& key : keys_.keys) speller.consider(key.name);
    const std::string complaint = fmt::format("unknown key {} in {}{}", excerpt(entry.key), name_, speller.advice());
    if (!reader_.is_from_map(entry)) {
      reader_.problems.error(entry.key_origin, complaint);
      meant.push_back(speller.best());
      continue;
    }
    games_keys_.push_back(&entry);
    if (!speller.best().empty()) reader_.problems.warning(entry.key_origin, complaint);
  }
  return meant;
}

void Fields::check_rule(const KeyRule& rule, const KeyNames& meant) {
  const auto forbid = [&](const Node& entry, const std::string& reason) {
    reader_.fail(entry.key_origin, "{} has no use here: {}", entry.key, reason);
  };
  const Node* given = nullptr;
  for (const std::string_view key : rule.keys) {
    const Node* node = table_.find(key);
    if (node != nullptr && given != nullptr && rule.type == KeyRule::AtMostOne) {
      forbid(*node, given->key + " is given too; keep one");
    }
    if (given == nullptr) given = node;
  }
  const Node* when = rule.when.empty() ? &table_ : table_.find(rule.when);
  if (given != nullptr || when == nullptr || rule.type == KeyRule::AtMostOne) return;
  is_placeable_ = false;
  if (std::ranges::find_first_of(rule.keys, meant) != rule.keys.end()) return;
  const std::string keys = fmt::format("{}", fmt::join(rule.keys, " or "));
  if (rule.type == KeyRule::GoesWith) return forbid(*when, "it goes with " + keys);
  reader_.fail(table_.origin, "this {} has no {}", name_, keys);
}

bool Fields::finish() {
  if (reader_.catalogue != nullptr) reader_.catalogue->try_emplace(name_, keys_);
  if (table_.type != Node::Type::Table) return is_placeable_ = false;
  const KeyNames meant = report_unknown_keys();
  for (const KeyRule& rule : keys_.rules) check_rule(rule, meant);
  return reader_.faults() == faults_before_;
}

}  // namespace npc::io
