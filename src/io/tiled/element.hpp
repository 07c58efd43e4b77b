// A Tiled file as a tree, in the shape of the XML format. JSON is rearranged to match, so one reader serves both.
#pragma once

#include "io/scene/problems.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace npc::io::tiled {

// What bounds the time and memory of reading a Tiled map. docs/tiled.md lists these.

inline constexpr std::size_t most_files = 1'000;                  ///< Tilesets and templates.
inline constexpr std::size_t most_files_deep = 8;                 ///< Each referring to the next.
inline constexpr std::size_t most_nesting = 100;                  ///< Elements, or JSON's objects and arrays.
inline constexpr std::size_t most_values = 4'000'000;             ///< Elements and attributes, in all files.
inline constexpr std::size_t most_cells = std::size_t{1} << 26U;  ///< In all layers: 256 MiB decompressed.
inline constexpr std::size_t longest_name = 1'000;                ///< Bytes, of a name, class or path.
inline constexpr std::size_t most_properties = 200;               ///< Of one agent, door or the like.
inline constexpr std::size_t most_thing_values = 1'000'000;       ///< Properties and corners of them all.
inline constexpr double farthest_pixel = 1e9;

struct Attribute {
  std::string name{};
  std::string value{};
  Origin origin{};
};

struct Element {
  std::string name{};
  Origin origin{};
  std::vector<Attribute> attributes{};
  std::vector<Element> children{};
  std::string text{};
  bool is_listed = false;   ///< It was in a JSON array.
  bool is_untyped = false;  ///< A property whose type JSON does not give, as in a class.

  // Keywords match in any letter case.
  [[nodiscard]] bool is(std::string_view keyword) const;
  [[nodiscard]] const Attribute* attribute(std::string_view keyword) const;
  [[nodiscard]] const Element* child(std::string_view keyword) const;
  /// Of an attribute; empty without it.
  [[nodiscard]] std::string_view value(std::string_view keyword) const;
};

/// Turns byte offsets, which must not decrease, into lines and columns.
class LineCounter {
 public:
  LineCounter(std::string_view text, const Origin& file) : text_(text), origin_(file.at(1, 1)) {}
  const Origin& at(std::size_t offset);

 private:
  std::string_view text_;
  std::size_t offset_ = 0;
  Origin origin_;
};

// Both take UTF-8, and take what they make out of `values_left`.
std::optional<Element> parse_xml(std::string_view text, const Origin& file, std::size_t& values_left,
                                 Problems& problems);
std::optional<Element> parse_json(std::string text, const Origin& file, std::size_t& values_left, Problems& problems);
/// Either format, in UTF-8 or UTF-16.
std::optional<Element> parse_file(std::string_view bytes, const Origin& file, std::size_t& values_left,
                                  Problems& problems);
/// Rearranges a JSON map, tileset or template.
void reshape_as_xml(Element& root);

void report_too_many_values(const Origin& origin, Problems& problems);
void report_too_deep(const Origin& origin, Problems& problems);

/// Also takes `2.0`.
std::optional<std::int64_t> whole_number_in(std::string_view text);
bool is_true(std::string_view text);
/// The value of a property or of a list's item. One of several lines is the element's text.
std::string_view text_of_property(const Element& property);

/// Reads an element's attributes. One that is missing gives the fallback, and one that is wrong is reported too.
class Fields {
 public:
  Fields(const Element& element, Problems& problems) : element_(element), problems_(problems) {}

  /// Reports a missing attribute.
  bool require(std::string_view keyword) const;
  std::int64_t whole(std::string_view keyword, std::int64_t least, std::int64_t most, std::int64_t fallback) const;
  double number(std::string_view keyword, double fallback = 0) const;
  std::string_view name(std::string_view keyword, std::string_view fallback = {}) const;
  /// Tiled has stored it as both `type` and `class`.
  std::string_view class_name(std::string_view fallback = {}) const;

 private:
  const Element& element_;
  Problems& problems_;
};

}  // namespace npc::io::tiled
