#include "io/scene/fields.hpp"

#include "io/scene/places.hpp"
#include "io/scene/spelling.hpp"
#include "io/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace npc::io {
namespace {

template <class Value, class Read>
void keep(Value& value, std::optional<Read> read) {
  if (read) value = static_cast<Value>(std::move(*read));
}

}  // namespace

Fields::Fields(Reader& reader, const Node& table, std::string_view sort)
    : reader_(reader), table_(table), sort_(sort), faults_before_(reader.faults()) {
  if (table.type != Node::Type::Table) reader.expected(table, fmt::format("this {}", sort), "a table of keys");
}

const Node* Fields::take(const Key& key) {
  keys_.push_back(key);
  const Node* node = table_.find(key.name);
  if (node != nullptr && node->type == Node::Type::Broken) ++reader_.passed_over;
  return node;
}

const Node* Fields::number(std::string_view key, float& value, const Range& range) {
  const Node* node = take({key, "number", range});
  if (node != nullptr) keep(value, read_number(reader_, *node, key, range));
  return node;
}

const Node* Fields::boolean(std::string_view key, bool& value) {
  const Node* node = take({key, "boolean"});
  if (node != nullptr) keep(value, read_boolean(reader_, *node, key));
  return node;
}

const Node* Fields::text(std::string_view key, std::string& value) {
  const Node* node = take({key, "text"});
  if (node != nullptr) keep(value, read_text(reader_, *node, key));
  return node;
}

const Node* Fields::name(std::string_view key, std::string& value) {
  const Node* node = take({key, "name"});
  if (node != nullptr) keep(value, read_name(reader_, *node, key));
  return node;
}

const Node* Fields::names(std::string_view key, std::vector<std::string>& value) {
  const Node* node = take({key, "names"});
  if (node != nullptr) value = read_names(reader_, *node, key);
  return node;
}

const Node* Fields::stacks(std::string_view key, std::vector<Stack>& value) {
  const Node* node = take({key, "stacks"});
  if (node != nullptr) value = read_stacks(reader_, *node, key);
  return node;
}

const Node* Fields::point(std::string_view key, Point& value) {
  const Node* node = take({key, "where"});
  if (node != nullptr) keep(value, read_point(reader_, *node, key));
  return node;
}

const Node* Fields::direction(std::string_view key, Point& value) {
  const Node* node = take({key, "direction"});
  if (node != nullptr) keep(value, read_direction(reader_, *node, key));
  return node;
}

const Node* Fields::target(std::string_view key, Target& value, Sorts sorts) {
  const Node* node = take({key, sorts.size() == 1 ? "name" : "where"});
  if (node != nullptr) keep(value, read_target(reader_, *node, key, sorts));
  return node;
}

void Fields::require_one_of(std::initializer_list<std::string_view> keys) {
  const Node* given = nullptr;
  for (const std::string_view key : keys) {
    const Node* node = table_.find(key);
    if (node != nullptr && given != nullptr) forbid(*node, fmt::format("{} is given too; keep one", given->key));
    if (given == nullptr) given = node;
  }
  if (given == nullptr) missing_.emplace_back(keys);
}

void Fields::forbid(const Node& entry, std::string_view reason) {
  reader_.problems.error(entry.key_origin, fmt::format("{} has no use here: {}", entry.key, reason));
}

bool Fields::finish() {
  if (reader_.catalogue != nullptr) reader_.catalogue->try_emplace(std::string(sort_), keys_);
  if (table_.type != Node::Type::Table) return false;
  for (const Node& entry : table_.children) {
    if (!reader_.spend(1, entry.key_origin)) return false;
    if (std::ranges::any_of(keys_, [&](const Key& key) { return same_keyword(entry.key, key.name); })) {
      const Node* first = table_.find(entry.key);
      if (first == &entry) continue;
      reader_.problems.error(entry.key_origin, fmt::format("{} is given twice; it is also on line {}",
                                                           excerpt(entry.key), first->key_origin.line));
      continue;
    }
    has_unknown_table_ = has_unknown_table_ || !entry.children.empty();
    Speller speller(entry.key);
    for (const Key& key : keys_) speller.consider(key.name);
    const std::string complaint = fmt::format("unknown key {} in {}{}", excerpt(entry.key), sort_, speller.advice());
    if (!reader_.is_from_map(entry)) {
      reader_.problems.error(entry.key_origin, complaint);
      std::erase_if(missing_, [&](const auto& keys) { return std::ranges::find(keys, speller.best()) != keys.end(); });
    } else if (!speller.best().empty()) {
      reader_.problems.warning(entry.key_origin, complaint);
    }
  }
  for (const std::vector<std::string_view>& keys : missing_) {
    reader_.problems.error(table_.origin, fmt::format("this {} has no {}", sort_, fmt::join(keys, " or ")));
  }
  return reader_.faults() == faults_before_;
}

}  // namespace npc::io
