#include "base/no_destructor.hpp"
#include "io/scene/fields.hpp"
#include "io/scene/other_maps.hpp"
#include "io/scene/values.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace npc::io {
namespace {

/// "3, 4", "3 4" or "(3, 4)" as a list.
std::optional<Node> numbers_in_text(const Node& node) {
  if (node.referent) return std::nullopt;
  constexpr std::string_view between = " \t,()[]";
  Node list = Node::array(node.origin);
  for (std::string_view rest = node.text; rest.find_first_not_of(between) != std::string_view::npos;) {
    rest.remove_prefix(rest.find_first_not_of(between));
    const std::string_view word = rest.substr(0, rest.find_first_of(between));
    const std::optional<double> number = number_in(word);
    if (!number || list.children.size() == 3) return std::nullopt;
    list.push(Node::of_number(*number, node.origin));
    rest.remove_prefix(word.size());
  }
  if (list.children.size() < 2) return std::nullopt;
  return list;
}

std::optional<Point> read_coordinates(Reader& reader, const Node& node, std::string_view what) {
  const std::size_t size = node.children.size();
  if (node.type != Node::Type::Array || size < 2 || size > 3)
    return reader.expected(node, what, "[x, y], [x, y, z] or the name of a place");
  const std::size_t faults = reader.faults();
  std::array<double, 3> numbers{};
  for (std::size_t i = 0; i < size; ++i) {
    numbers[i] = read_number(reader, node.children[i], "a coordinate", as::coordinate.range).value_or(0);
  }
  if (reader.faults() != faults) return std::nullopt;
  return size == 2 ? Point(numbers[0], numbers[1]) : Point(numbers[0], numbers[1], numbers[2]);
}

std::optional<Region> read_corners(Reader& reader, const Node& node, std::string_view what) {
  const std::size_t faults = reader.faults();
  Polygon outline;
  std::optional<float> height;
  for (const Node& element : read_list(reader, node, what, limits::waypoints)) {
    const std::optional<Point> corner = read_point(reader, element, "a corner");
    if (!corner) continue;
    outline.push_back(ground_of(*corner, reader.up));
    if (!height) height = height_of(*corner, reader.up);
  }
  if (reader.faults() != faults) return std::nullopt;
  if (outline.size() < 2) return reader.expected(node, what, "two opposite corners of a box, or three corners or more");
  return polygon_region(outline.size() == 2 ? box(outline[0], outline[1]) : std::move(outline), height, reader.up);
}

std::optional<Region> read_tile(Reader& reader, const Node& node) {
  const std::optional<Point> index = read_point(reader, node, "tile");
  if (!index) return std::nullopt;
  if (index->has_height || std::floor(index->x) != index->x || std::floor(index->y) != index->y)
    return reader.expected(node, "tile", "a column and a row, as two whole numbers");
  return polygon_region(tile(static_cast<int>(index->x), static_cast<int>(index->y), reader.tile_size), {}, reader.up);
}

bool is_list_of_corners(const Node& node) {
  const auto is_coordinate = [](const Node& one) { return one.type == Node::Type::Number || number_in(one.text); };
  return node.type == Node::Type::Array && !node.children.empty() && !is_coordinate(node.children.front());
}

/// For a name that no one agent, door, item or place has.
std::optional<Target> name_for_the_world(Reader& reader, const Node& node, const Spec& spec) {
  const std::string& word = node.text;
  if ((spec.aims & schema::aim::name) == 0) return std::nullopt;
  if (reader.is_defined(Role::Fact, word)) {
    reader.mentions.push_back({Mention::As::Target, word, node.origin});
    return word;
  }
  const std::vector<const Thing*> spots = reader.directory.find_all(word, {ThingType::Spot});
  const bool takes_spots = (spec.aims & (schema::aim::spot | schema::aim::point)) != 0;
  if (takes_spots && !spots.empty()) {
    if (spots.front()->name == word) return word;
    return (spec.aims & schema::aim::spot) != 0 ? spots.front()->handle() : spots.front()->region.middle;
  }
  const bool is_known = (spec.keeps_name && (reader.takes_any_tag || reader.is_defined(Role::SpotName, word))) ||
                        (spec.takes_groups && (reader.takes_any_tag || reader.is_defined(Role::Tag, word)));
  return is_known ? std::optional<Target>(word) : std::nullopt;
}

}  // namespace

std::optional<Region> read_region(Reader& reader, const Node& node, std::string_view what) {
  if (is_list_of_corners(node)) return read_corners(reader, node, what);
  if (node.type == Node::Type::Table) {
    Fields fields(reader, node, "shape");
    const std::optional<Region> region = read_region_keys(fields);
    return fields.finish() ? region : std::nullopt;
  }
  if (node.type == Node::Type::Text) {
    if (const std::optional<Node> numbers = numbers_in_text(node)) return read_region(reader, *numbers, what);
    const ThingTypes types = node.referent
                                 ? ThingTypes{ThingType::Place, ThingType::Door, ThingType::Item, ThingType::Spot}
                                 : reader.directory.place_types(node.text);
    const Thing* named = reader.look_up(node, types);
    if (named == nullptr || !reader.spend(named->region.outline.size(), node.origin)) return std::nullopt;
    return named->region;
  }
  const std::optional<Point> point = read_coordinates(reader, node, what);
  return point ? std::optional(Region{*point}) : std::nullopt;
}

std::optional<Point> read_point(Reader& reader, const Node& node, std::string_view what) {
  const std::optional<Region> region = read_region(reader, node, what);
  return region ? std::optional(region->middle) : std::nullopt;
}

std::optional<Region> read_area(Reader& reader, const Node& node, std::string_view what) {
  std::optional<Region> region = read_region(reader, node, what);
  if (!region || !region->outline.empty()) return region;
  return reader.fail(node.origin,
                     "{} is a single point; expected a list of corners, {{ centre, radius }} or {{ tile }}", what);
}

std::optional<Region> read_region_keys(Fields& fields) {
  Reader& reader = fields.reader();
  const std::size_t faults = reader.faults();
  const Node* area = fields.take({"area", "area"});
  const Node* square = fields.take({"tile", "tile"});
  Point centre;
  float radius = 0;
  const Node* middle = fields.read("centre", centre);
  const Node* reach = fields.read("radius", radius, circle_radius);
  fields.require_one_of({"area", "tile", "centre"});
  fields.require({"radius"}, "centre");
  fields.goes_with("radius", {"centre"});
  std::optional<Region> region;
  if (area != nullptr) region = read_area(reader, *area, "area");
  if (square != nullptr) region = read_tile(reader, *square);
  if (middle != nullptr && reach != nullptr) region = circle_region(centre, radius, reader.up);
  return reader.faults() == faults ? region : std::nullopt;
}

/// Clockwise from the right, on a screen whose y runs down as a tile map's does.
Words direction_words() {
  static const base::NoDestructor words(
      std::array<std::string, 8>{"right", "down", "left", "up", "east", "south", "west", "north"});
  return *words;
}

std::optional<Point> direction_called(std::string_view word) {
  const std::array<Point, 4> directions{Point(1, 0), Point(0, 1), Point(-1, 0), Point(0, -1)};
  for (std::size_t index = 0; index < direction_words().size(); ++index) {
    if (same_keyword(word, direction_words()[index])) return directions[index % directions.size()];
  }
  return std::nullopt;
}

std::optional<Point> read_direction(Reader& reader, const Node& node, std::string_view what) {
  if (node.type == Node::Type::Text) {
    if (const std::optional<Node> numbers = numbers_in_text(node)) return read_direction(reader, *numbers, what);
    return read_word(reader, node, what, direction_words()) ? direction_called(node.text) : std::nullopt;
  }
  const std::size_t size = node.type == Node::Type::Array ? node.children.size() : 0;
  if (size == 2 || size == 3) {
    const std::optional<Point> direction = read_coordinates(reader, node, what);
    if (!direction || ground_of(*direction, reader.up) != Vec2(0, 0)) return direction;
    return reader.fail(node.origin, "{} has no length along the ground; expected a direction", what);
  }
  return reader.expected(node, what, R"(a direction: [x, y], "left", "right", "up" or "down")");
}

std::optional<Target> read_target(Reader& reader, const Node& node, std::string_view what, const Spec& spec) {
  namespace aim = schema::aim;
  const unsigned aims = spec.aims;
  const bool takes_points = (aims & aim::point) != 0;
  ThingTypes types;
  if ((aims & aim::agent) != 0) types.push_back(ThingType::Agent);
  if ((aims & aim::door) != 0) types.push_back(ThingType::Door);
  if ((aims & aim::item) != 0) types.push_back(ThingType::Item);
  if (takes_points) types.insert(types.end(), {ThingType::Place, ThingType::Zone});
  if (node.type == Node::Type::Text && !(takes_points && numbers_in_text(node))) {
    if (!node.referent && reader.directory.find_all(node.text, types).empty()) {
      if (std::optional<Target> name = name_for_the_world(reader, node, spec)) return name;
      if (is_far_target(reader, node.text, spec)) return read_far_target(reader, node, types, spec);
    }
    if ((aims & aim::spot) != 0 && (types.empty() || node.referent)) types.push_back(ThingType::Spot);
    // Where only a point will do, a reference to a thing gives its place.
    ThingTypes wanted = types;
    if (node.referent && takes_points)
      wanted = {ThingType::Agent, ThingType::Door, ThingType::Item, ThingType::Place, ThingType::Spot};
    const Thing* named = reader.look_up(node, wanted);
    if (named == nullptr) return std::nullopt;
    return std::ranges::count(types, named->type) > 0 ? named->target() : Target(named->region.middle);
  }
  if (takes_points) return read_point(reader, node, what);
  return reader.expected(
      node, what, fmt::format("the name of one of the {}s", word_for(types.empty() ? ThingType::Spot : types.front())));
}

}  // namespace npc::io
