// Turns a map's objects into what a scene file would have said about them.
#include "io/text.hpp"
#include "io/tiled/element.hpp"
#include "io/tiled/passes.hpp"
#include "io/tiled/placement.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <array>

namespace npc::io::tiled {
namespace {

/// In the order of `Role`.
constexpr std::array<const char*, 6> section_names{"agents", "routes", "doors", "zones", "items", "places"};

/// Text counts against the limit on values at this rate, since a template's is copied to each of its objects.
constexpr std::size_t bytes_per_value = 100;

void set(Node& table, std::string_view key, Node value) {
  std::erase_if(table.children, [&](const Node& entry) { return same_keyword(entry.key, key); });
  table.add(std::string(key), std::move(value));
}

void set_default(Node& table, std::string_view key, Node value) {
  if (table.find(key) == nullptr) table.add(std::string(key), std::move(value));
}

/// The table under a key. `order` with `order.wait` means {do = order, wait = ...}.
Node& table_at(Node& table, std::string_view key, const Origin& origin) {
  Node* old = table.find(key);
  if (old != nullptr && old->type == Node::Type::Table) return *old;
  Node inner = Node::table(origin);
  if (old != nullptr && same_keyword(key, "order")) inner.add("do", *old);
  set(table, key, std::move(inner));
  return table.children.back();
}

/// From one jamb to the other: along a line, or the long way through a rectangle.
std::optional<Pair> span_of(const Outline& outline) {
  const std::vector<Pair>& corners = outline.corners;
  if (!outline.is_closed && corners.size() > 1) return corners.back() - corners.front();
  if (corners.size() != 4) return std::nullopt;
  constexpr double least_oblong = 1.25;  // Of a squarer one, the doorway is a better guide than the shape.
  const Pair first = corners[1] - corners[0];
  const Pair second = corners[2] - corners[1];
  if (glm::length(first) > least_oblong * glm::length(second)) return first;
  if (glm::length(second) > least_oblong * glm::length(first)) return second;
  return std::nullopt;
}

class ThingMaker {
 public:
  ThingMaker(const Model& model, const LevelSource& source, Problems& problems)
      : model_(model), source_(source), problems_(problems), things_(Node::table(model.origin)) {}

  Node make() {
    for (const Layer& layer : model_.layers) {
      for (const Object& object : layer.objects) by_id_.try_emplace(object.id, &layer, &object);
    }
    for (const Layer& layer : model_.layers) {
      for (const Object& object : layer.objects) {
        const Claim claim = claim_on(object, source_);
        if (claim.role < Role::Ignored) add_thing(layer, object, claim);
        if (values_ <= most_thing_values) continue;
        problems_.error(object.origin,
                        fmt::format("the objects up to here have too many properties and corners; the limit is {}",
                                    most_thing_values),
                        ErrorCode::LimitExceeded);
        return {};
      }
    }
    return std::move(things_);
  }

 private:
  static std::string name_for(const Object& object) {
    return object.name.empty() ? fmt::format("object_{}", object.id) : std::string(object.name);
  }

  Outline place(const Layer& layer, const Object& object) {
    Object shown = object;
    if (shown.shape == Shape::Text) shown.shape = Shape::Rectangle;
    Outline outline = outline_of(model_.grid, layer, shown);
    if (outline.corners.empty()) {
      shown.shape = Shape::Point;
      outline = outline_of(model_.grid, layer, shown);
    }
    values_ += outline.corners.size();
    return outline;
  }

  [[nodiscard]] Node point(Pair cells, const Origin& origin) const {
    Node node = Node::array(origin);
    for (const double number : {cells.x, cells.y})
      node.push(Node::of_number(number * source_.options.tile_size, origin));
    return node;
  }

  [[nodiscard]] Node points(const Outline& outline, const Origin& origin) const {
    Node node = Node::array(origin);
    for (const Pair corner : outline.corners) node.push(point(corner, origin));
    return node;
  }

  /// Nothing for a property that was left blank.
  std::optional<Node> value_of(const Element& property) {
    const std::string_view text = property.attribute("value") != nullptr ? property.value("value") : property.text;
    values_ += text.size() / bytes_per_value;
    if (text.empty()) return std::nullopt;
    if (!is_keyword(property.value("type"), "object")) return Node::of_text(std::string(text), property.origin);

    const std::int64_t id = whole_number_in(text).value_or(-1);
    if (id == 0) return std::nullopt;
    const auto found = by_id_.find(id);
    if (found == by_id_.end()) {
      problems_.warning(property.origin, fmt::format("the property {} is left out, since there is no object {}",
                                                     excerpt(property.value("name")), excerpt(text)));
      return std::nullopt;
    }
    const auto [layer, object] = found->second;
    const Role role = claim_on(*object, source_).role;
    if (role < Role::Ignored && role != Role::Zone) return Node::of_text(name_for(*object), property.origin);
    return point(middle_of(place(*layer, *object)), property.origin);
  }

  bool count_property(const Element& property) {
    ++values_;
    if (++properties_ <= most_properties) return true;
    problems_.error(property.origin, fmt::format("an object has too many properties; the limit is {}", most_properties),
                    ErrorCode::LimitExceeded);
    return false;
  }

  void add_properties(const Element* properties, Node& thing) {
    if (properties == nullptr) return;
    for (const Element& property : properties->children) {
      if (!count_property(property)) return;
      std::string_view key = Fields(property, problems_).name("name");
      const Element* members = property.child("properties");
      std::optional<Node> value = value_of(property);
      if (!value && members == nullptr) continue;

      Node* table = &thing;
      for (std::size_t dot = 0; (dot = key.find('.')) != std::string_view::npos; key.remove_prefix(dot + 1)) {
        if (!count_property(property)) return;
        table = &table_at(*table, key.substr(0, dot), property.origin);
      }
      const Node* old = table->find(key);
      if (members != nullptr) {
        add_properties(members, table_at(*table, key, property.origin));
      } else if (old != nullptr && old->type == Node::Type::Table && same_keyword(key, "order")) {
        set(table_at(*table, key, property.origin), "do", std::move(*value));
      } else {
        set(*table, key, std::move(*value));
      }
    }
  }

  /// Its own properties override its template's, and those override its tile's.
  void add_own_properties(const Object& object, Node& thing) {
    if (object.from_template != nullptr) add_own_properties(*object.from_template, thing);
    add_properties(object.properties, thing);
  }

  /// False, with a warning, if the shape cannot serve.
  bool add_geometry(Role role, const Outline& outline, Node& thing) {
    const Origin origin = thing.origin;
    const bool is_point = outline.corners.size() == 1;
    if (role == Role::Route ? is_point : role == Role::Zone && !is_point && !outline.is_closed) {
      problems_.warning(origin, role == Role::Route ? "this route is left out; draw it as a polyline or a polygon"
                                                    : "this zone is left out; draw it as a closed shape or a point");
      return false;
    }
    const bool is_crowd = role == Role::Agent && thing.find("count") != nullptr;
    if (role == Role::Route) {
      set(thing, "waypoints", points(outline, origin));
      set_default(thing, "mode", Node::of_text(outline.is_closed ? "loop" : "back_and_forth", origin));
    } else if (outline.is_closed && (role == Role::Zone || role == Role::Place || is_crowd)) {
      set(thing, "area", points(outline, origin));
    } else if (role == Role::Zone) {
      set(thing, "centre", point(middle_of(outline), origin));
      set_default(thing, "radius", Node::of_number(source_.options.tile_size / 2, origin));
    } else if (role == Role::Place) {
      thing = point(middle_of(outline), origin);
    } else {
      set(thing, "position", point(middle_of(outline), origin));
    }
    if (const std::optional<Pair> span = span_of(outline); span && role == Role::Door) {
      set_default(thing, "span", point(*span, origin));
    }
    return true;
  }

  void add_thing(const Layer& layer, const Object& object, const Claim& claim) {
    Node thing = Node::table(object.origin);
    properties_ = 0;
    if (claim.role != Role::Place) {
      if (object.use.tile != nullptr) add_properties(object.use.tile->properties, thing);
      add_own_properties(object, thing);
    }
    if (!add_geometry(claim.role, place(layer, object), thing)) return;
    if (!claim.kind.empty()) set_default(thing, "kind", Node::of_text(std::string(claim.kind), object.origin));

    const bool is_keyed = claim.role == Role::Route || claim.role == Role::Place;
    const char* section_name = section_names[static_cast<std::size_t>(claim.role)];
    set_default(things_, section_name, is_keyed ? Node::table(object.origin) : Node::array(object.origin));
    Node& section = *things_.find(section_name);
    if (is_keyed) {
      section.add(name_for(object), std::move(thing));
    } else {
      set(thing, "name", Node::of_text(name_for(object), object.origin));
      section.push(std::move(thing));
    }
  }

  const Model& model_;
  const LevelSource& source_;
  Problems& problems_;
  Node things_;
  std::map<std::int64_t, std::pair<const Layer*, const Object*>> by_id_;
  std::size_t values_ = 0;
  std::size_t properties_ = 0;  ///< Of the thing being made.
};

}  // namespace

Node things_of(const Model& model, const LevelSource& source, Problems& problems) {
  return ThingMaker(model, source, problems).make();
}

}  // namespace npc::io::tiled
