// Facts, conditions and times. Each function reports a bad one as the value of `what`, and then gives nothing.
#pragma once

#include "io/scene/reader.hpp"

namespace npc::io {

/// A number, a truth, text or a point; or the thing that a map's property refers to.
std::optional<Value> read_fact_value(Reader& reader, const Node& node, std::string_view what);
/// Lays a table of facts over those that there are.
void read_facts(Reader& reader, const Node& table, std::vector<Fact>& facts);
/// The same for a game's own properties of a map's object, with this before each name. Lists are left out.
void add_games_keys(Reader& reader, std::span<const Node* const> keys, const std::string& prefix,
                    std::vector<Fact>& facts);

/// Its facts and names are added to `Reader::mentions`.
/// For the name of a fact that an order sets.
void warn_of_odd_fact(Reader& reader, const std::string& name, const Origin& origin);
std::optional<std::string> read_condition(Reader& reader, const Node& node, std::string_view what);
/// "06:30", or a number of hours.
std::optional<double> read_time(Reader& reader, const Node& node, std::string_view what);
/// A list, or text with commas.
std::vector<Weekday> read_days(Reader& reader, const Node& node, std::string_view what);

}  // namespace npc::io
