extends RefCounted
## Reads the walls and the ground of [TileMapLayer] nodes, in global coordinates.


## In pixels, or 0 if there are no tiles.
static func tile_width(layers: Array[TileMapLayer]) -> float:
	for layer in layers:
		if layer and layer.tile_set:
			return layer.tile_set.tile_size.x * absf(layer.global_scale.x)
	return 0.0


## A ShapeMapDef. As in Godot's physics, a cell with no tile is no wall: the floor is the box round all tiles.
static func shapes_of(layers: Array[TileMapLayer]) -> Dictionary:
	var shapes := {"floors": [], "walls": [], "low_walls": [], "terrain": []}
	var corners := PackedVector2Array()
	for layer in layers:
		if not layer or not layer.tile_set or not layer.enabled:
			continue
		var outline := _outline_of_tile(layer.tile_set)
		for cell in layer.get_used_cells():
			var place := layer.global_transform.translated_local(layer.map_to_local(cell))
			corners.append_array(place * outline)
			if layer.get_cell_tile_data(cell):
				_add_tile(shapes, layer, cell, place, outline)
		if _is_in_line(layer, tile_width(layers)):
			shapes.tile_size = tile_width(layers)
	if corners:
		var bounds := Rect2(corners[0], Vector2.ZERO)
		for corner in corners:
			bounds = bounds.expand(corner)
		shapes.floors = [Npc.box(bounds.position, bounds.end)]
	return shapes


# Whether its cells are npc's tiles, which are squares from the origin on. If not, npc refuses grid agents.
static func _is_in_line(layer: TileMapLayer, width: float) -> bool:
	var far_corner := layer.global_transform.basis_xform(layer.tile_set.tile_size)
	var first := layer.global_position / width
	var is_square := layer.tile_set.tile_shape == TileSet.TILE_SHAPE_SQUARE
	return is_square and far_corner.abs().is_equal_approx(Vector2(width, width)) and first.is_equal_approx(first.round())


static func _add_tile(
	shapes: Dictionary, layer: TileMapLayer, cell: Vector2i, place: Transform2D, outline: PackedVector2Array
) -> void:
	var tile := layer.get_cell_tile_data(cell)
	var is_low: bool = tile.has_custom_data("low_wall") and tile.get_custom_data("low_wall")
	var walls: Array = shapes.low_walls if is_low else shapes.walls
	var turned := place * _turn_of(layer, cell)
	for physics in layer.tile_set.get_physics_layers_count() if layer.collision_enabled else 0:
		for polygon in tile.get_collision_polygons_count(physics):
			var points := tile.get_collision_polygon_points(physics, polygon)
			if points.size() >= 3:
				walls.append(turned * points)
	if tile.has_custom_data("terrain") and tile.get_custom_data("terrain"):
		var patches: Array = shapes.terrain
		patches.append({"kind": tile.get_custom_data("terrain"), "area": place * outline})


static func _turn_of(layer: TileMapLayer, cell: Vector2i) -> Transform2D:
	var turn := Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO) if layer.is_cell_transposed(cell) else Transform2D()
	return turn.scaled(Vector2(-1 if layer.is_cell_flipped_h(cell) else 1, -1 if layer.is_cell_flipped_v(cell) else 1))


static func _outline_of_tile(tiles: TileSet) -> PackedVector2Array:
	var half := Vector2(tiles.tile_size) / 2
	if tiles.tile_shape == TileSet.TILE_SHAPE_ISOMETRIC:
		return [Vector2(-half.x, 0), Vector2(0, -half.y), Vector2(half.x, 0), Vector2(0, half.y)]
	return Npc.box(-half, half)
