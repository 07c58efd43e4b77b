// The values that keys take. Each function reports a bad one as the value of `what`, and then gives nothing.
#pragma once

#include "io/scene/reader.hpp"

namespace npc::io {

// Text that spells a number or a boolean counts as one, since a map editor's properties are often all text.

std::optional<double> read_number(Reader& reader, const Node& node, std::string_view what, const Range& range);
/// Negative numbers come in two's complement.
std::optional<std::uint64_t> read_whole(Reader& reader, const Node& node, std::string_view what, const Range& range);
std::optional<bool> read_boolean(Reader& reader, const Node& node, std::string_view what);
std::optional<std::string> read_text(Reader& reader, const Node& node, std::string_view what);
/// Text that is not empty.
std::optional<std::string> read_name(Reader& reader, const Node& node, std::string_view what);
/// The index of one of `words`.
std::optional<std::size_t> read_word(Reader& reader, const Node& node, std::string_view what, Words words);

/// A list of names, or text with commas between them.
std::vector<std::string> read_names(Reader& reader, const Node& node, std::string_view what);
/// `{ coin = 5 }`, `"coin 5, key"`, or a list of such texts or of `{ kind, count }`.
std::vector<Stack> read_stacks(Reader& reader, const Node& node, std::string_view what);
/// "coin", "coin 5" or "5 coin". The count is not checked.
std::pair<std::string_view, std::string_view> split_kind_and_count(std::string_view text);

/// The elements of a list that has at most `most`.
std::span<const Node> read_list(Reader& reader, const Node& node, std::string_view what, std::size_t most);
/// The entries of a table whose keys are the file's own names.
std::span<const Node> read_entries(Reader& reader, const Node& node, std::string_view what,
                                   std::string_view wanted = "a table of names");

// The values that say where, in places.cpp.

class Fields;

inline constexpr Spec circle_radius = as::between(0.001, limits::coordinate, "metres");

/// A point or an area, written out or by name.
std::optional<Region> read_region(Reader& reader, const Node& node, std::string_view what);
/// An area stands for its middle.
std::optional<Point> read_point(Reader& reader, const Node& node, std::string_view what);
std::optional<Region> read_area(Reader& reader, const Node& node, std::string_view what);
/// The keys `area`, `tile`, `centre` and `radius` of a table.
std::optional<Region> read_region_keys(Fields& fields);

/// Two or three numbers, or a word such as "left".
std::optional<Point> read_direction(Reader& reader, const Node& node, std::string_view what);
Words direction_words();
std::optional<Point> direction_called(std::string_view word);

/// A point or the name of a thing, as the field allows. What is left to the world to look up stays a name: that of some
/// spots, of a fact, or of a group.
std::optional<Target> read_target(Reader& reader, const Node& node, std::string_view what, const Spec& spec);

}  // namespace npc::io
