// Where Tiled's JSON format differs from its XML one, including the layouts from before Tiled 1.2.
#include "io/text.hpp"
#include "io/tiled/element.hpp"

#include <fmt/format.h>

#include <utility>

namespace npc::io::tiled {
namespace {

std::vector<Element> take_children(Element& element, std::string_view keyword) {
  std::vector<Element> taken;
  for (Element& child : element.children) {
    if (child.is(keyword)) taken.push_back(std::exchange(child, {}));
  }
  std::erase_if(element.children, [](const Element& child) { return !child.origin.file; });
  return taken;
}

Element property_named(std::string name, const Origin& origin) {
  return {.name = "property", .origin = origin, .attributes = {{"name", std::move(name), origin}}};
}

Element properties_from_dictionary(Element dictionary);
Element list_item(Element entry);

/// From {"type": ..., "value": ...}, whose value may be a class's members or a list's items.
void reshape_value(Element& property) {
  for (Element& value : take_children(property, "value")) {
    property.children.push_back(value.is_listed ? list_item(std::move(value))
                                                : properties_from_dictionary(std::move(value)));
  }
}

Element list_item(Element entry) {
  if (entry.attribute("value") == nullptr && entry.child("value") == nullptr) {
    Element item{.name = "item", .origin = entry.origin};
    item.children.push_back(properties_from_dictionary(std::move(entry)));
    return item;
  }
  entry.name = "item";
  reshape_value(entry);
  return entry;
}

/// From {"name": value, ...}, as the members of a class are stored, and as all properties once were.
Element properties_from_dictionary(Element dictionary) {
  Element list{.name = "properties", .origin = dictionary.origin};
  for (Attribute& entry : dictionary.attributes) {
    Element& property = list.children.emplace_back(property_named(std::move(entry.name), entry.origin));
    property.attributes.push_back({"value", std::move(entry.value), entry.origin});
    property.is_untyped = true;
  }
  for (Element& entry : dictionary.children) {
    const bool goes_on = entry.is_listed && !list.children.empty() && list.children.back().value("name") == entry.name;
    if (!goes_on) list.children.push_back(property_named(entry.name, entry.origin));
    list.children.back().children.push_back(entry.is_listed ? list_item(std::move(entry))
                                                            : properties_from_dictionary(std::move(entry)));
  }
  return list;
}

void reshape_properties(Element& owner) {
  Element list{.name = "properties", .origin = owner.origin};
  for (Element& property : take_children(owner, "properties")) {
    if (!property.is_listed) {
      list = properties_from_dictionary(std::move(property));
      continue;
    }
    property.name = "property";
    reshape_value(property);
    list.children.push_back(std::move(property));
  }
  if (!list.children.empty()) owner.children.push_back(std::move(list));
}

void reshape_object(Element& object) {
  object.name = "object";
  reshape_properties(object);
  for (const char* shape : {"ellipse", "point", "capsule"}) {
    if (is_true(object.value(shape))) object.children.push_back({.name = shape, .origin = object.origin});
  }
  for (const char* shape : {"polygon", "polyline"}) {
    const std::vector<Element> corners = take_children(object, shape);
    if (corners.empty()) continue;
    Attribute points{"points", "", corners.front().origin};
    for (const Element& corner : corners) points.value += fmt::format("{},{} ", corner.value("x"), corner.value("y"));
    object.children.push_back({.name = shape, .origin = object.origin, .attributes = {std::move(points)}});
  }
}

/// Moves the cells of a layer or a chunk into the text of `to`. True if they were a string and not an array.
bool move_cells(Element& from, Element& to) {
  for (Element& array : take_children(from, "data")) {
    to.text = std::move(array.text);
    to.origin = array.origin;
  }
  for (Attribute& attribute : from.attributes) {
    if (!is_keyword(attribute.name, "data")) continue;
    to.text = std::move(attribute.value);
    to.origin = attribute.origin;
    return true;
  }
  return false;
}

void reshape_cells(Element& layer) {
  Element data{.name = "data", .origin = layer.origin};
  bool is_string = move_cells(layer, data);
  data.children = take_children(layer, "chunks");
  for (Element& chunk : data.children) {
    chunk.name = "chunk";
    is_string = move_cells(chunk, chunk) || is_string;
  }
  if (is_string) {
    for (const std::string_view keyword : {"encoding", "compression"}) {
      if (const Attribute* attribute = layer.attribute(keyword)) data.attributes.push_back(*attribute);
    }
    if (data.attribute("encoding") == nullptr) data.attributes.push_back({"encoding", "base64", data.origin});
  }
  layer.children.push_back(std::move(data));
}

/// Of a map, a group or an object layer.
void reshape_contents(Element& parent) {
  reshape_properties(parent);
  for (Element& child : parent.children) {
    if (child.is("objects")) reshape_object(child);
    if (!child.is("layers")) continue;
    const std::string_view type = child.value("type");
    if (is_keyword(type, "tilelayer")) {
      child.name = "layer";
      reshape_properties(child);
      reshape_cells(child);
    } else if (is_keyword(type, "objectgroup") || is_keyword(type, "group") || is_keyword(type, "imagelayer")) {
      child.name = type;
      reshape_contents(child);
    }
  }
}

void reshape_tile(Element& tile) {
  tile.name = "tile";
  reshape_properties(tile);
  Element image{.name = "image", .origin = tile.origin};
  for (const char* side : {"width", "height"}) {
    if (const Attribute* size = tile.attribute(std::string("image") + side)) {
      image.attributes.push_back({side, size->value, size->origin});
    }
  }
  for (Element& child : tile.children) {
    if (child.is("objectgroup")) reshape_contents(child);
  }
  tile.children.push_back(std::move(image));
}

void reshape_tileset(Element& tileset) {
  tileset.name = "tileset";
  std::vector<Element> tiles;
  for (Element& entry : take_children(tileset, "tiles")) {
    if (entry.is_listed) {
      tiles.push_back(std::move(entry));
      continue;
    }
    for (Element& tile : entry.children) {
      tile.attributes.push_back({"id", tile.name, tile.origin});
      tiles.push_back(std::move(tile));
    }
  }
  for (Element& by_id : take_children(tileset, "tileproperties")) {
    for (Element& properties : by_id.children) {
      Element& tile = tiles.emplace_back(Element{.origin = properties.origin});
      tile.attributes.push_back({"id", std::exchange(properties.name, "properties"), tile.origin});
      tile.children.push_back(std::move(properties));
    }
  }
  for (Element& tile : tiles) {
    reshape_tile(tile);
    tileset.children.push_back(std::move(tile));
  }
}

/// Old files do not say what they are.
std::string type_of_file(const Element& root) {
  if (const std::string_view type = root.value("type"); !type.empty()) return std::string(type);
  if (root.child("layers") != nullptr || root.attribute("orientation") != nullptr) return "map";
  if (root.child("object") != nullptr) return "template";
  return root.attribute("tilewidth") != nullptr ? "tileset" : "";
}

}  // namespace

void reshape_as_xml(Element& root) {
  root.name = type_of_file(root);
  if (root.is("tileset")) return reshape_tileset(root);
  reshape_contents(root);
  for (Element& child : root.children) {
    if (child.is("tilesets")) reshape_tileset(child);
    if (child.is("object")) reshape_object(child);
  }
}

}  // namespace npc::io::tiled
