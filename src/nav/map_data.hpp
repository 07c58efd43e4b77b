// What stands behind a public Map.
#pragma once

#include "nav/mesh.hpp"

#include <npc/map.hpp>

#include <memory>
#include <optional>

namespace npc::detail {

struct MapData {
  std::optional<nav::Mesh> mesh;  ///< An open plane has none.
  Up up = Up::Z;
};

struct MapAccess {
  static Map make(MapData data) {
    Map map;
    map.data_ = std::make_shared<const MapData>(std::move(data));
    return map;
  }
  /// Null on an open plane.
  static const nav::Mesh* mesh(const Map& map) { return map.data_ && map.data_->mesh ? &*map.data_->mesh : nullptr; }
};

}  // namespace npc::detail

namespace npc::nav {

/// Says that no floor near a point has room for a body, and where the floor is.
std::string off_map_complaint(std::string_view name, const Point& point, double radius, const Map& map);

}  // namespace npc::nav
