// What stands behind a public Map.
#pragma once

#include "nav/workshop.hpp"

#include <npc/map.hpp>

#include <memory>
#include <optional>

namespace npc::detail {

/// All 0 for a map that was not made from tiles.
struct TileGrid {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  double size = 0;
};

struct MapData {
  std::optional<nav::Workshop> workshop;  ///< An open plane has none.
  Up up = Up::Z;
  std::vector<std::uint8_t> file{};  ///< The definition that it was made from, as `Map::save` gives it.
  std::uint64_t hash = 0;            ///< Of that. Snapshots name their map by it, so it must never change.
  TileGrid tiles{};
};

struct MapAccess {
  static Map make(MapData data) {
    Map map;
    map.data_ = std::make_shared<const MapData>(std::move(data));
    return map;
  }
  /// Both are null on an open plane.
  static const MapData* data(const Map& map) { return map.data_ && map.data_->workshop ? map.data_.get() : nullptr; }
  static const nav::Mesh* mesh(const Map& map) {
    return map.data_ && map.data_->workshop ? &map.data_->workshop->mesh() : nullptr;
  }
};

}  // namespace npc::detail

namespace npc::nav {

/// Says that no floor near a point has room for a body, and where the floor is.
std::string off_map_complaint(std::string_view name, const Point& point, double radius, const Map& map);

}  // namespace npc::nav
