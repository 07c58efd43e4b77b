// Reads one table. The keys that are asked for are the keys that it takes, so each is written down once.
#pragma once

#include "io/scene/reader.hpp"
#include "io/scene/values.hpp"

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace npc::io {

/// Each reading call leaves its value alone if the key is absent or bad, and gives the key's node, or null.
class Fields {
 public:
  /// `sort` names the table in messages and in the schema.
  Fields(Reader& reader, const Node& table, std::string_view sort);

  [[nodiscard]] Reader& reader() const { return reader_; }

  /// For the caller to read.
  const Node* take(const Key& key);
  const Node* number(std::string_view key, float& value, const Range& range);
  const Node* boolean(std::string_view key, bool& value);
  const Node* text(std::string_view key, std::string& value);
  const Node* name(std::string_view key, std::string& value);
  const Node* names(std::string_view key, std::vector<std::string>& value);
  const Node* stacks(std::string_view key, std::vector<Stack>& value);
  const Node* point(std::string_view key, Point& value);
  const Node* direction(std::string_view key, Point& value);
  const Node* target(std::string_view key, Target& value, Sorts sorts);

  template <class Integer>
  const Node* whole(std::string_view key, Integer& value, const Range& range) {
    const Node* node = take({key, "whole", range});
    if (node == nullptr) return nullptr;
    if (const auto read = read_whole(reader_, *node, key, range)) value = static_cast<Integer>(*read);
    return node;
  }

  template <class Enum>
  const Node* word(std::string_view key, Enum& value, std::span<const std::string_view> words) {
    const Node* node = take({key, "word", {}, words});
    if (node == nullptr) return nullptr;
    if (const auto read = read_word(reader_, *node, key, words)) value = static_cast<Enum>(*read);
    return node;
  }

  /// Reported by `finish`, unless a misspelling of the key is.
  void require(std::string_view key) { require_one_of({key}); }
  /// Exactly one must be given.
  void require_one_of(std::initializer_list<std::string_view> keys);
  void forbid(const Node& entry, std::string_view reason);

  /// Reports the keys that nobody asked for. True if the table was sound.
  bool finish();
  /// Whether one of those held a table or a list.
  [[nodiscard]] bool has_unknown_table() const { return has_unknown_table_; }

 private:
  Reader& reader_;
  const Node& table_;
  std::string_view sort_;
  std::size_t faults_before_;
  std::vector<Key> keys_;
  std::vector<std::vector<std::string_view>> missing_;
  bool has_unknown_table_ = false;
};

}  // namespace npc::io
