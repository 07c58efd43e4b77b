// Turns a map's objects into what a scene file would have said about them.
#include "io/scene/read_orders.hpp"
#include "io/text.hpp"
#include "io/tiled/element.hpp"
#include "io/tiled/passes.hpp"
#include "io/tiled/placement.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <set>
#include <span>

namespace npc::io::tiled {
namespace {

/// In the order of `Role`.
constexpr std::array<const char*, 7> section_names{"agents", "routes", "doors", "zones", "items", "places", "spots"};

/// Text counts against the limit on values at this rate, since a template's is copied to each of its objects.
constexpr std::size_t bytes_per_value = 100;

// JSON does not say which members of a class refer to objects. These keys take a thing or a place, or an order, and
// never a number, so a number there is an object's id.
constexpr std::array<std::string_view, 7> keys_of_things{"target", "home",        "area",     "position",
                                                         "centre", "teleport_to", "waypoints"};
constexpr std::array<std::string_view, 3> keys_of_orders{"order", "do", "steps"};

bool is_among(std::string_view key, std::span<const std::string_view> keys) {
  return std::ranges::any_of(keys, [&](std::string_view one) { return same_keyword(key, one); });
}

void unset(Node& table, std::string_view key) {
  std::erase_if(table.children, [&](const Node& entry) { return same_keyword(entry.key, key); });
}

void set(Node& table, std::string_view key, Node value) {
  unset(table, key);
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

/// Takes away a key that may have dots in it.
void unset_path(Node& table, std::string_view path) {
  const std::size_t dot = path.find('.');
  if (dot == std::string_view::npos) return unset(table, path);
  Node* inner = table.find(path.substr(0, dot));
  if (inner == nullptr || inner->type != Node::Type::Table) return;
  unset_path(*inner, path.substr(dot + 1));
  if (inner->children.empty()) unset(table, path.substr(0, dot));
}

/// Adds the entries of `from` to a table, and those of its tables to the tables that are there.
void lay_over(Node& table, Node from) {
  for (Node& entry : from.children) {
    const std::string key = entry.key;
    const Node* old = table.find(key);
    if (entry.type == Node::Type::Table) {
      Node& inner = table_at(table, key, entry.origin);
      lay_over(inner, std::move(entry));
    } else if (old != nullptr && old->type == Node::Type::Table && same_keyword(key, "order")) {
      Node& order = table_at(table, key, entry.origin);
      set(order, "do", std::move(entry));
    } else {
      set(table, key, std::move(entry));
    }
  }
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

/// A class's members in JSON have no stated type, so theirs is taken from how they look.
Node::Type type_of(const Element& property, std::string_view text) {
  const auto is = [&](std::string_view type) {
    return property.is_untyped || is_keyword(property.value("type"), type);
  };
  if (is("bool") && (text == "true" || text == "false")) return Node::Type::Boolean;
  return (is("int") || is("float")) && number_in(text) ? Node::Type::Number : Node::Type::Text;
}

class ThingMaker {
 public:
  ThingMaker(const Model& model, const LevelSource& source, Problems& problems)
      : model_(model), source_(source), problems_(problems), things_(Node::table(model.origin)) {}

  Node make() {
    for (const Layer& layer : model_.layers) {
      for (const Object& object : layer.objects) {
        by_id_.try_emplace(object.id, &layer, &object);
        if (claim_on(layer, object, source_).role == Role::Route) route_names_.insert(object.name);
      }
    }
    for (const Layer& layer : model_.layers) {
      for (const Object& object : layer.objects) {
        const Claim claim = claim_on(layer, object, source_);
        if (claim.role < Role::Ignored) add_thing(layer, object, claim);
        if (values_ <= most_thing_values) continue;
        problems_.error(object.origin,
                        fmt::format("the objects up to here have too many properties and corners; the limit is {}",
                                    most_thing_values),
                        ErrorCode::LimitExceeded);
        return {};
      }
    }
    add_route_aliases();
    return std::move(things_);
  }

 private:
  static std::string name_by_id(const Object& object) { return fmt::format("object_{}", object.id); }
  static std::string name_for(const Object& object) {
    return object.name.empty() ? name_by_id(object) : std::string(object.name);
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

  /// A name that reaches this route alone, and is not taken for a verb.
  std::string name_of_route(const Object& route) {
    const bool is_clear = route.name.empty() || (route_names_.count(route.name) == 1 && !is_reserved(route.name));
    if (is_clear) return name_for(route);
    return route_aliases_[{route.origin.line, route.origin.column}] = name_by_id(route);
  }

  void add_route_aliases() {
    Node* routes = things_.find("routes");
    for (std::size_t i = routes != nullptr ? routes->children.size() : 0; i-- > 0;) {
      const Node& route = routes->children[i];
      const auto alias = route_aliases_.find({route.origin.line, route.origin.column});
      if (alias != route_aliases_.end()) routes->add(alias->second, route);
    }
  }

  [[nodiscard]] bool is_reference(const Element& property, std::string_view key) const {
    if (!property.is_untyped) return is_keyword(property.value("type"), "object");
    const std::optional<std::int64_t> id = whole_number_in(property.value("value"));
    if (!id || !is_among(key, keys_of_orders)) return id && is_among(key, keys_of_things);
    // Otherwise it may as well be an enum of verbs.
    const auto found = by_id_.find(*id);
    return found != by_id_.end() && claim_on(*found->second.first, *found->second.second, source_).role == Role::Route;
  }

  std::optional<Node> follow_reference(const Element& property, std::string_view key) {
    const std::string_view text = text_of_property(property);
    const std::int64_t id = whole_number_in(text).value_or(-1);
    if (id == 0) return std::nullopt;
    const auto found = by_id_.find(id);
    if (found == by_id_.end()) {
      problems_.warning(property.origin, fmt::format("the property {} is left out, since there is no object {}",
                                                     excerpt(key), excerpt(text)));
      return std::nullopt;
    }
    const auto [layer, object] = found->second;
    const Role role = claim_on(*layer, *object, source_).role;
    if (role == Role::Route) return Node::of_text(name_of_route(*object), property.origin);
    if (role >= Role::Ignored || role == Role::Zone) return point(middle_of(place(*layer, *object)), property.origin);
    Node name = Node::of_text(name_for(*object), property.origin);
    name.referent = object->origin;
    return name;
  }

  /// Of a property or an item of its list. Nothing if it is blank, as is a list or a class with nothing set in it.
  std::optional<Node> value_of(const Element& property, std::string_view key) {
    if (!property.children.empty()) {
      const Element* members = property.child("properties");
      Node whole = members != nullptr ? Node::table(property.origin) : Node::array(property.origin);
      add_properties(members, whole);
      for (const Element& item : property.children) {
        if (members != nullptr || !item.is("item")) continue;
        if (!count_property(item)) break;
        if (std::optional<Node> value = value_of(item, key)) whole.push(std::move(*value));
      }
      return whole.children.empty() ? std::nullopt : std::optional(std::move(whole));
    }
    const std::string_view text = text_of_property(property);
    values_ += text.size() / bytes_per_value;
    if (text.empty()) return std::nullopt;
    if (is_reference(property, key)) return follow_reference(property, key);
    const bool is_enum_number = is_keyword(property.value("type"), "int") && !property.value("propertytype").empty();
    const std::optional<std::int64_t> index = is_enum_number ? whole_number_in(text) : std::nullopt;
    if (!index) {
      Node node = Node::of_text(std::string(text), property.origin);
      node.meant_as = type_of(property, text);
      return node;
    }
    // Not as text, which would pass for a name.
    Node number = Node::of_number(static_cast<double>(*index), property.origin);
    number.whole = index;
    return number;
  }

  bool count_property(const Element& property) {
    ++values_;
    if (++properties_ <= most_properties) return true;
    problems_.error(property.origin, fmt::format("an object has too many properties; the limit is {}", most_properties),
                    ErrorCode::LimitExceeded);
    return false;
  }

  /// Each overrides what the table has from before, and a blank one takes that away.
  void add_properties(const Element* properties, Node& table) {
    if (properties == nullptr) return;
    Node given = Node::table(properties->origin);
    for (const Element& property : properties->children) {
      if (!count_property(property)) return;
      std::string_view path = Fields(property, problems_).name("name");
      std::optional<Node> value = value_of(property, path.substr(path.rfind('.') + 1));
      if (!value) {
        unset_path(table, path);
        continue;
      }
      for (std::size_t dot = 0; (dot = path.rfind('.')) != std::string_view::npos; path = path.substr(0, dot)) {
        if (!count_property(property)) return;
        Node outer = Node::table(property.origin);
        outer.add(std::string(path.substr(dot + 1)), std::move(*value));
        value = std::move(outer);
      }
      given.add(std::string(path), std::move(*value));
    }
    lay_over(table, std::move(given));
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

  /// Returns the name of the place that is its mouth. One that leads nowhere is only that, for others to lead to.
  std::string add_portal(const Object& object, Node keys) {
    const Node* places = things_.find("places");
    std::string name =
        places != nullptr && places->find(object.name) != nullptr ? name_by_id(object) : name_for(object);
    if (keys.find("to") == nullptr) return name;
    set(keys, "from", Node::of_text(name, object.origin));
    if (!object.name.empty()) set_default(keys, "name", Node::of_text(std::string(object.name), object.origin));
    set_default(things_, "portals", Node::array(object.origin));
    things_.find("portals")->push(std::move(keys));
    return name;
  }

  void add_thing(const Layer& layer, const Object& object, const Claim& claim) {
    Node thing = Node::table(object.origin);
    properties_ = 0;
    if (claim.role != Role::Place || claim.is_portal) {
      std::vector<const Element*> lists = own_properties(object);
      if (const Tile* tile = object.use.tile) lists.insert(lists.end(), {tile->properties, tile->old_properties});
      std::ranges::reverse(lists);
      for (const Element* list : lists) add_properties(list, thing);
    }
    std::string name = name_for(object);
    if (claim.is_portal) name = add_portal(object, std::exchange(thing, Node::table(object.origin)));
    if (!add_geometry(claim.role, place(layer, object), thing)) return;
    if (!claim.kind.empty()) set_default(thing, "kind", Node::of_text(std::string(claim.kind), object.origin));

    const bool is_keyed = claim.role == Role::Route || claim.role == Role::Place;
    const char* section_name = section_names[static_cast<std::size_t>(claim.role)];
    set_default(things_, section_name, is_keyed ? Node::table(object.origin) : Node::array(object.origin));
    Node& section = *things_.find(section_name);
    if (is_keyed) {
      section.add(name, std::move(thing));
    } else {
      set(thing, "name", Node::of_text(name, object.origin));
      section.push(std::move(thing));
    }
  }

  const Model& model_;
  const LevelSource& source_;
  Problems& problems_;
  Node things_;
  std::map<std::int64_t, std::pair<const Layer*, const Object*>> by_id_;
  std::multiset<std::string_view> route_names_;
  std::map<std::pair<int, int>, std::string> route_aliases_;  ///< By the route's line and column.
  std::size_t values_ = 0;
  std::size_t properties_ = 0;  ///< Of the thing being made.
};

}  // namespace

Node things_of(const Model& model, const LevelSource& source, Problems& problems) {
  return ThingMaker(model, source, problems).make();
}

}  // namespace npc::io::tiled
