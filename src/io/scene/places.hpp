// The values that say where. Each function reports a bad one as the value of `what`, and then gives nothing.
#pragma once

#include "io/scene/reader.hpp"
#include "io/scene/region.hpp"

#include <optional>
#include <string_view>

namespace npc::io {

class Fields;

/// A point or an area, written out or by name.
std::optional<Region> read_region(Reader& reader, const Node& node, std::string_view what);
/// An area stands for its middle.
std::optional<Point> read_point(Reader& reader, const Node& node, std::string_view what);
std::optional<Region> read_area(Reader& reader, const Node& node, std::string_view what);
/// The keys `area`, `tile`, `centre` and `radius` of a table.
std::optional<Region> read_region_keys(Fields& fields);

/// Two or three numbers, or a word such as "left".
std::optional<Point> read_direction(Reader& reader, const Node& node, std::string_view what);
std::optional<Point> direction_called(std::string_view word);

/// The name of one of `sorts`, or a point if places are among them.
std::optional<Target> read_target(Reader& reader, const Node& node, std::string_view what, Sorts sorts);

}  // namespace npc::io
