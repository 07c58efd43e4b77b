// A scene as a plain tree, whichever file it came from. TOML and Tiled's objects both become one.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace npc::io {

/// A place in a file. Lines and columns count from 1, and 0 is unknown.
struct Origin {
  std::shared_ptr<const std::string> file{};
  int line = 0;
  int column = 0;

  static Origin of_file(std::string_view name) { return {std::make_shared<const std::string>(name)}; }
  [[nodiscard]] Origin at(int new_line, int new_column) const { return {file, new_line, new_column}; }
  bool operator==(const Origin&) const = default;
};

/// Where one is after reading `text` from `start`.
Origin after(Origin start, std::string_view text);

struct Node {
  enum class Type : std::uint8_t {
    Table,
    Array,
    Number,
    Text,
    Boolean,
    Broken,  ///< Its fault has been reported, so readers pass over it in silence.
  };

  Type type = Type::Table;
  Origin origin{};
  std::string key{};  ///< If it is in a table.
  Origin key_origin{};
  std::vector<Node> children{};  ///< Of a table or an array, in the file's order.
  double number = 0;
  std::optional<std::int64_t> whole{};  ///< The same number exactly, if it was written as an integer.
  std::string text{};
  bool truth = false;
  std::optional<Origin> text_origin{};  ///< Of the first character, if the file has the text with no escapes.
  std::optional<Origin> referent{};     ///< Of the one thing that this name means, if a map file points to it.
  Type meant_as = Type::Text;           ///< A map's properties are all read as text, but may have said what they are.

  static Node table(Origin at) { return {Type::Table, std::move(at)}; }
  static Node array(Origin at) { return {Type::Array, std::move(at)}; }
  static Node of_number(double value, Origin at) {
    return {.type = Type::Number, .origin = std::move(at), .number = value};
  }
  static Node of_text(std::string value, Origin at) {
    return {.type = Type::Text, .origin = std::move(at), .text = std::move(value)};
  }
  static Node of_boolean(bool value, Origin at) {
    return {.type = Type::Boolean, .origin = std::move(at), .truth = value};
  }

  /// Of a byte of the text, as nearly as is known.
  [[nodiscard]] Origin origin_in_text(std::size_t offset) const;

  /// Appends to an array. The reference lasts until the next `push` or `add`.
  Node& push(Node value) { return children.emplace_back(std::move(value)); }
  /// Appends to a table, with the key at the value's origin.
  Node& add(std::string name, Node value);
  /// A table's entry, in any spelling of the keyword (see `same_keyword`), or null.
  [[nodiscard]] const Node* find(std::string_view keyword) const;
  [[nodiscard]] Node* find(std::string_view keyword);
};

}  // namespace npc::io
