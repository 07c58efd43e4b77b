extends Node3D
## What [NpcWorld3D] does that [NpcWorld2D] does otherwise.

const _UP := Npc.Up.Y
const _Levels := preload("levels.gd")

## The map is baked from what is under this node, less agents and bodies that move.
@export var level: Node3D
@export_flags("Meshes", "Static collision shapes") var level_geometry := 3
## The fields of npc's bake settings, such as [code]{"max_drop": 2.0}[/code].
@export var bake_settings := {}
## Its [NavigationMesh] is the map, with no bake. [member level] then only says what blocks sight.
@export var navigation_region: NavigationRegion3D
## By which that mesh floats above the ground.
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var navigation_height_offset := 0.0


func _units() -> NpcUnits:
	return NpcUnits.new()


func _make_map(units: NpcUnits) -> NpcMap:
	var faces := _Levels.faces_of(level, level_geometry & 1 != 0, level_geometry & 2 != 0) if level else PackedVector3Array()
	if navigation_region:
		var surface := _Levels.surface_of(navigation_region, navigation_height_offset)
		surface.merge({"occluder_vertices": faces, "occluder_indices": range(faces.size())})
		return NpcMap.from_surface(surface, units)
	if level:
		var geometry := {"vertices": faces, "indices": range(faces.size()), "up": _UP, "is_clockwise": true}
		return Npc.bake_to_map(geometry, bake_settings.merged({"on_warning": push_warning}), units)
	return null
