// The private data of a public `Map`.
#pragma once

#include "nav/build/mesh_builder.hpp"
#include "nav/occluders.hpp"
#include "nav/one_ways.hpp"

#include <npc/map.hpp>

#include <memory>
#include <optional>

namespace npc::detail {

/// The width and height are 0 for a map that was not made from tiles, and so is the size unless it was given one.
struct TileGrid {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  double size = 0;
};

struct MapData {
  std::optional<nav::MeshBuilder> mesh_builder;  ///< An open plane has none.
  Up up = Up::Z;
  std::vector<std::uint8_t> file{};  ///< The definition that it was made from, as `Map::save` gives it.
  std::uint64_t hash = 0;            ///< See `nav::map_hash_of`.
  TileGrid tiles{};
  nav::OneWays one_ways{};
  nav::Occluders occluders{};
  std::vector<LinkDef> links{};
};

struct MapAccess {
  static Map make(MapData data) {
    Map map;
    map.data_ = std::make_shared<const MapData>(std::move(data));
    return map;
  }
  /// Both are null on an open plane.
  static const MapData* data(const Map& map) {
    return map.data_ && map.data_->mesh_builder ? map.data_.get() : nullptr;
  }
  static const nav::Mesh* mesh(const Map& map) {
    return map.data_ && map.data_->mesh_builder ? &map.data_->mesh_builder->mesh() : nullptr;
  }
};

}  // namespace npc::detail

namespace npc::nav {

const OneWays& one_ways_of(const Map& map);

/// The error text for a point with no room for a body near it. It says where the floor is.
std::string off_map_message(std::string_view name, const Point& point, double radius, const Map& map);
/// The same for the end of a link.
std::string off_link_message(std::string_view name, const Point& point);

}  // namespace npc::nav
