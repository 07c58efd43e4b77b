#include "io/tiled/assets.hpp"

#include "io/text.hpp"

#include <npc/limits.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <limits>

namespace npc::io::tiled {
namespace {

std::optional<Pair> anchor_of(const Element& tileset, Problems& problems) {
  constexpr std::array<std::string_view, 9> names{"topleft", "top",        "topright", "left",       "center",
                                                  "right",   "bottomleft", "bottom",   "bottomright"};
  const Attribute* alignment = tileset.attribute("objectalignment");
  if (alignment == nullptr || is_keyword(alignment->value, "unspecified")) return std::nullopt;
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 3; ++column) {
      if (is_keyword(alignment->value, names[3 * row + column])) return Pair(column, row) / 2.0;
    }
  }
  problems.error(alignment->origin, fmt::format("objectalignment is {}; expected unspecified, {}",
                                                excerpt(alignment->value), fmt::join(names, ", ")));
  return std::nullopt;
}

Pair size_in(const Fields& fields, Pair fallback) {
  return {fields.number("width", fallback.x), fields.number("height", fallback.y)};
}

/// From "0,0 16,0 16,8".
std::vector<Pair> points_in(const Attribute& attribute, Problems& problems) {
  std::vector<Pair> points;
  std::string_view rest = trimmed(attribute.value);
  while (!rest.empty()) {
    const std::string_view word = rest.substr(0, rest.find(' '));
    rest = trimmed(rest.substr(word.size()));
    const std::size_t comma = word.find(',');
    const std::optional<double> x = number_in(word.substr(0, comma));
    const std::optional<double> y = comma == std::string_view::npos ? std::nullopt : number_in(word.substr(comma + 1));
    if (!x || !y || std::abs(*x) > farthest_pixel || std::abs(*y) > farthest_pixel) {
      problems.error(attribute.origin, fmt::format("point {} is {}; expected two numbers, such as 16,-8.5",
                                                   points.size() + 1, excerpt(word)));
      return {};
    }
    if (points.size() == limits::waypoints) {
      problems.error(attribute.origin, fmt::format("there are too many points; the limit is {}", limits::waypoints),
                     ErrorCode::LimitExceeded);
      return {};
    }
    points.emplace_back(*x, *y);
  }
  return points;
}

}  // namespace

TileUse look_up(const Tilesets& tilesets, Gid gid) {
  auto found = tilesets.upper_bound(gid & id_bits);
  if (found == tilesets.begin()) return {gid};
  const auto& [first, tileset] = *--found;
  tileset->is_used = true;
  const auto tile = tileset->tiles.find((gid & id_bits) - first);
  return {gid, tileset, tile != tileset->tiles.end() ? &tile->second : nullptr};
}

std::vector<const Element*> own_properties(const Object& object) {
  std::vector<const Element*> lists;
  for (const Object* one = &object; one != nullptr; one = one->from_template) lists.push_back(one->properties);
  return lists;
}

const Element* Assets::open(const std::string& path, std::string_view bytes, std::string_view type) {
  const Origin file = Origin::of_file(path);
  if (bytes.size() > bytes_left_) {
    problems_.error(file, fmt::format("the map and its files are too large; the limit is {} bytes", largest_map_file),
                    ErrorCode::LimitExceeded);
    bytes_left_ = 0;
    return nullptr;
  }
  bytes_left_ -= bytes.size();
  std::optional<Element> root = parse_file(bytes, file, values_left_, problems_);
  if (!root) return nullptr;
  if (root->is(type)) return &model_.files.emplace_back(std::move(*root));
  const std::string found = root->name.empty() ? "some other JSON" : fmt::format("a {}", excerpt(root->name));
  problems_.error(root->origin, fmt::format("the file holds {}; expected a Tiled {}", found, type));
  return nullptr;
}

const Assets::File& Assets::follow(const Attribute& reference, std::string_view type) {
  static constexpr File nothing;
  if (reference.value.size() > longest_name || reference.value.find('\0') != std::string::npos) {
    problems_.error(reference.origin, fmt::format("{} is not a file's name", excerpt(reference.value)));
    return nothing;
  }
  const std::string path = path_beside(*reference.origin.file, reference.value);
  if (const auto known = files_.find({path, type}); known != files_.end()) {
    if (known->second.is_open) {
      problems_.error(reference.origin, fmt::format("{} leads back here, so the files form a cycle", path));
    }
    return known->second;
  }
  if (files_.size() == most_files || depth_ == most_files_deep) {
    problems_.error(reference.origin,
                    fmt::format("too many tilesets and templates; the limits are {} files, and {} in a chain",
                                most_files, most_files_deep),
                    ErrorCode::LimitExceeded);
    return nothing;
  }
  File& file = files_[{path, type}];
  ++depth_;
  if (bytes_left_ > 0) load(file, reference, path, type);
  --depth_;
  file.is_open = false;
  return file;
}

void Assets::load(File& file, const Attribute& reference, const std::string& path, std::string_view type) {
  const Result<std::string> bytes = read_with(reader_, path, largest_map_file);
  if (!bytes) {
    const std::string cause = fmt::format("cannot load the {}: {}", type, bytes.error().message);
    if (type == "tileset" && bytes.error().code != ErrorCode::LimitExceeded) {
      file.tileset = &model_.all_tilesets.emplace_back(Tileset{.unreadable = cause, .origin = reference.origin});
    } else {
      problems_.error(reference.origin, cause, bytes.error().code);
    }
    return;
  }
  const Element* root = open(path, *bytes, type);
  if (root == nullptr) return;
  if (type == "tileset") {
    file.tileset = read_tileset(*root);
  } else if (const Element* object = root->child("object")) {
    file.object = &model_.templates.emplace_back(read_object(*object, read_tilesets(*root)));
  } else {
    problems_.error(root->origin, "this template has no object");
  }
}

Tilesets Assets::read_tilesets(const Element& parent) {
  Tilesets tilesets;
  for (const Element& element : parent.children) {
    if (!element.is("tileset") || problems_.is_full()) continue;
    const auto first = static_cast<Gid>(Fields(element, problems_).whole("firstgid", 1, id_bits, 1));
    const Attribute* source = element.attribute("source");
    // ":/" is built into the editor, and holds markers for its own use.
    const bool is_external = source != nullptr && !source->value.starts_with(":/");
    if (const Tileset* tileset = is_external ? follow(*source, "tileset").tileset : read_tileset(element)) {
      tilesets[first] = tileset;
    }
  }
  return tilesets;
}

const Tileset* Assets::read_tileset(const Element& element) {
  const Fields fields(element, problems_);
  Tileset& tileset = model_.all_tilesets.emplace_back();
  tileset.tile_size = {fields.number("tilewidth", model_.grid.cell.x), fields.number("tileheight", model_.grid.cell.y)};
  tileset.anchor = anchor_of(element, problems_);
  tileset.fills_cell = is_keyword(element.value("tilerendersize"), "grid");
  tileset.keeps_aspect = is_keyword(element.value("fillmode"), "preserve-aspect-fit");
  if (const Element* offset = element.child("tileoffset")) {
    const Fields shift(*offset, problems_);
    tileset.offset = {shift.number("x"), shift.number("y")};
  }
  if (const Element* grid = element.child("grid");
      grid != nullptr && is_keyword(grid->value("orientation"), "isometric")) {
    const Pair cell = size_in(Fields(*grid, problems_), tileset.tile_size);
    tileset.shape_grid = {true, {std::max(cell.x, 1.0), std::max(cell.y, 1.0)}};
  }
  for (const Element& child : element.children) {
    if (child.is("tile") && !problems_.is_full()) read_tile(child, tileset);
  }
  return &tileset;
}

void Assets::read_tile(const Element& element, Tileset& tileset) {
  const Fields fields(element, problems_);
  if (!fields.require("id")) return;
  // Old JSON describes a tile in two places.
  const auto id = static_cast<Gid>(fields.whole("id", 0, id_bits, 0));
  Tile& tile = tileset.tiles.try_emplace(id, Tile{.size = tileset.tile_size}).first->second;
  tile.class_name = fields.class_name(tile.class_name);
  if (const Element* image = element.child("image")) tile.size = size_in(Fields(*image, problems_), tile.size);
  tile.size = size_in(fields, tile.size);
  if (const Element* properties = element.child("properties")) tile.properties = properties;
  if (const Element* shapes = element.child("objectgroup")) {
    tile.old_properties = shapes->child("properties");
    for (const Element& shape : shapes->children) {
      if (shape.is("object")) tile.shapes.push_back(read_object(shape, {}));
    }
  }
}

void Assets::read_shape(const Element& element, Object& object) {
  constexpr std::array<std::pair<std::string_view, Shape>, 6> shapes{{{"ellipse", Shape::Ellipse},
                                                                      {"capsule", Shape::Capsule},
                                                                      {"point", Shape::Point},
                                                                      {"polygon", Shape::Polygon},
                                                                      {"polyline", Shape::Polyline},
                                                                      {"text", Shape::Text}}};
  for (const auto& [keyword, shape] : shapes) {
    const Element* child = element.child(keyword);
    if (child == nullptr) continue;
    if (shape == Shape::Polygon || shape == Shape::Polyline) {
      if (!Fields(*child, problems_).require("points")) return;
      object.points = &model_.point_lists.emplace_back(points_in(*child->attribute("points"), problems_));
    }
    object.shape = shape;
  }
}

Object Assets::read_object(const Element& element, const Tilesets& tilesets) {
  const Fields fields(element, problems_);
  const Attribute* source = element.attribute("template");
  const Object* model = source != nullptr && !source->value.empty() ? follow(*source, "template").object : nullptr;
  Object object = model != nullptr ? *model : Object{};
  object.from_template = model;
  object.origin = element.origin;
  object.properties = element.child("properties");
  object.id = fields.whole("id", 0, std::numeric_limits<std::int64_t>::max(), 0);
  if (const std::string_view name = fields.name("name"); !name.empty()) object.name = name;
  object.class_name = fields.class_name(object.has_own_class ? object.class_name : "");
  object.has_own_class = !object.class_name.empty();
  object.position = {fields.number("x"), fields.number("y")};
  object.size = size_in(fields, object.size);
  object.rotation = fields.number("rotation", object.rotation);
  read_shape(element, object);

  if (const Attribute* text = element.attribute("gid")) {
    const std::optional<Gid> gid = gid_in(text->value);
    if (!gid) problems_.error(text->origin, fmt::format("gid is {}; expected a tile's number", excerpt(text->value)));
    if (gid && (*gid & id_bits) != 0) {
      object.use = look_up(tilesets, *gid);
      object.shape = Shape::Tile;
    }
  }
  if (object.class_name.empty() && object.use.tile != nullptr) object.class_name = object.use.tile->class_name;
  return object;
}

}  // namespace npc::io::tiled
