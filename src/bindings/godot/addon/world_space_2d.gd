extends Node2D
## What [NpcWorld2D] does that [NpcWorld3D] does otherwise.

const _UP := Npc.Up.Z
const _TileMaps := preload("tile_maps.gd")

## Their tiles' collision polygons are the walls. Custom data can mark a tile: "low_wall", a bool, lets sight pass, and
## "terrain", a String, names its ground.
@export var tile_map_layers: Array[TileMapLayer] = []
## A person is 0.7 m wide and walks 1.4 m in a second. With 0, a tile is a metre, or with no tiles, 32 pixels are.
@export_range(0, 256, 1, "or_greater") var pixels_per_metre := 0.0


func _units() -> NpcUnits:
	var tile_width := _TileMaps.tile_width(tile_map_layers)
	return NpcUnits.new(pixels_per_metre if pixels_per_metre > 0 else tile_width if tile_width > 0 else 32.0, true)


func _make_map(units: NpcUnits) -> NpcMap:
	return NpcMap.from_shapes(_TileMaps.shapes_of(tile_map_layers), units) if tile_map_layers else null
