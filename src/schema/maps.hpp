// The tables of the definitions from which maps are made. The map's factories check what has no spec here.
#pragma once

#include "schema/definitions.hpp"

#include <npc/map.hpp>

namespace npc::schema {

/// What the file of an open plane holds.
struct OpenPlaneDef {
  Up up = Up::Z;
  float tile_size = 0;
};

using MapDef = std::variant<OpenPlaneDef, TileMapDef, ShapeMapDef, SurfaceDef>;

inline constexpr Spec surface_points = as::coordinate.up_to(limits::map_corners);
/// The first release read Tiled maps without their tiles and one-way edges, and baked levels with no occluders and for
/// one height. Its saves have to know those maps still.
inline constexpr Spec beside_the_hash = as::plain.since(2).with(&Spec::names_the_map, false);
inline constexpr Spec occluder_points =
    as::coordinate.up_to(3 * limits::occluders).since(2).with(&Spec::names_the_map, false);

// clang-format off
template <> inline constexpr auto table<OpenPlaneDef> = alternative(0, "OpenPlane",
    field(1, "up", &OpenPlaneDef::up), field(2, "tile_size", &OpenPlaneDef::tile_size, beside_the_hash));
template <> inline constexpr auto table<OneWayEdge> = record("OneWayEdge",
    field(1, "from", &OneWayEdge::from, as::coordinate.required().since(2)),
    field(2, "to", &OneWayEdge::to, as::coordinate.required().since(2)),
    field(3, "direction", &OneWayEdge::direction, as::finite.required().since(2)));
template <> inline constexpr auto table<TerrainPatch> = record("TerrainPatch",
    field(1, "kind", &TerrainPatch::kind), field(2, "area", &TerrainPatch::area),
    field(3, "bottom", &TerrainPatch::bottom), field(4, "top", &TerrainPatch::top));
template <> inline constexpr auto table<TileMapDef> = alternative(1, "TileMapDef",
    field(1, "up", &TileMapDef::up), field(2, "width", &TileMapDef::width), field(3, "height", &TileMapDef::height),
    field(4, "tile_size", &TileMapDef::tile_size), field(5, "elevation", &TileMapDef::elevation),
    field(6, "blocked", &TileMapDef::blocked), field(7, "terrain_kinds", &TileMapDef::terrain_kinds),
    field(8, "terrain", &TileMapDef::terrain), field(9, "one_way", &TileMapDef::one_way, beside_the_hash));
template <> inline constexpr auto table<ShapeMapDef> = alternative(2, "ShapeMapDef",
    field(1, "up", &ShapeMapDef::up), field(2, "elevation", &ShapeMapDef::elevation),
    field(3, "floors", &ShapeMapDef::floors), field(4, "walls", &ShapeMapDef::walls),
    field(5, "low_walls", &ShapeMapDef::low_walls), field(6, "terrain", &ShapeMapDef::terrain),
    field(7, "one_way", &ShapeMapDef::one_way, beside_the_hash),
    field(8, "tile_size", &ShapeMapDef::tile_size, beside_the_hash));
template <> inline constexpr auto table<FloorsForHeight> = record("FloorsForHeight",
    field(1, "headroom", &FloorsForHeight::headroom, body_height),
    field(2, "vertices", &FloorsForHeight::vertices, surface_points.since(2)),
    field(3, "polygons", &FloorsForHeight::polygons, as::plain.since(2)),
    field(4, "detail", &FloorsForHeight::detail, surface_points.since(2)));
template <> inline constexpr auto table<SurfaceDef> = alternative(3, "SurfaceDef",
    field(1, "up", &SurfaceDef::up), field(2, "step_height", &SurfaceDef::step_height),
    field(3, "vertices", &SurfaceDef::vertices, surface_points), field(4, "polygons", &SurfaceDef::polygons),
    field(5, "detail", &SurfaceDef::detail, surface_points), field(6, "terrain", &SurfaceDef::terrain),
    field(7, "occluder_vertices", &SurfaceDef::occluder_vertices, occluder_points),
    field(8, "occluder_indices", &SurfaceDef::occluder_indices, beside_the_hash),
    field(9, "shrunk_by", &SurfaceDef::shrunk_by, as::body_radius.since(2)),
    field(10, "headroom", &SurfaceDef::headroom, body_height.with(&Spec::names_the_map, false)),
    field(11, "other_heights", &SurfaceDef::other_heights, beside_the_hash.up_to(limits::other_heights)),
    field(12, "links", &SurfaceDef::links, as::plain.up_to(limits::links).since(2)));
// clang-format on

}  // namespace npc::schema
