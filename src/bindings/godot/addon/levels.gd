extends RefCounted
## Reads 3D geometry, in global coordinates.


## Three corners for each triangle, wound clockwise as Godot's are.
static func faces_of(level: Node3D, has_meshes: bool, has_shapes: bool) -> PackedVector3Array:
	var faces := PackedVector3Array()
	for shape: CSGShape3D in [level].filter(_is_csg) + level.find_children("*", "CSGShape3D", true, false):
		# CSG waits for the end of the frame to build its mesh, and has no public way to do it sooner.
		if shape.is_root_shape() and not shape.get_meshes():
			shape.call("_update_shape")
	if has_meshes:
		_add_meshes(level, faces)
	if has_shapes:
		_add_shapes(level, faces)
	return faces


## A SurfaceDef.
static func surface_of(region: NavigationRegion3D, height_offset: float) -> Dictionary:
	var mesh := region.navigation_mesh if region.navigation_mesh else NavigationMesh.new()
	return {
		"vertices": region.global_transform.translated(Vector3.DOWN * height_offset) * mesh.get_vertices(),
		"polygons": range(mesh.get_polygon_count()).map(mesh.get_polygon),
		"up": Npc.Up.Y,
		"shrunk_by": mesh.agent_radius,
	}


static func _is_csg(node: Node) -> bool:
	return node is CSGShape3D


static func _moves(node: Node) -> bool:
	return node is NpcAgent3D or node is AnimatableBody3D or (node is PhysicsBody3D and node is not StaticBody3D)


static func _add_meshes(node: Node, faces: PackedVector3Array) -> void:
	var part := node as Node3D
	if _moves(node) or (part and not part.visible):
		return
	# Transforms and meshes, turn about.
	var placed := []
	if node is MeshInstance3D:
		placed = [Transform3D(), (node as MeshInstance3D).mesh]
	elif node is CSGShape3D and (node as CSGShape3D).is_root_shape():
		placed = [Transform3D(), (node as CSGShape3D).bake_static_mesh()]
	elif node is GridMap:
		placed = (node as GridMap).get_meshes()
	for index in range(0, placed.size(), 2):
		var mesh: Mesh = placed[index + 1]
		var place: Transform3D = part.global_transform * placed[index]
		var corners := place * mesh.get_faces() if mesh else PackedVector3Array()
		if place.basis.determinant() < 0:
			corners.reverse()
		faces.append_array(corners)
	for child in node.get_children():
		_add_meshes(child, faces)


# Godot's own reader knows every kind of shape, and those of grid maps and CSG too.
static func _add_shapes(level: Node3D, faces: PackedVector3Array) -> void:
	var settings := NavigationMesh.new()
	settings.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	var source := NavigationMeshSourceGeometryData3D.new()
	# It would take a moving door for a wall, unless that is on no layer.
	var layers: Dictionary[StaticBody3D, int] = {}
	for body: StaticBody3D in level.find_children("*", "StaticBody3D", true, false):
		var above: Node = body
		while above != level and not _moves(above):
			above = above.get_parent()
		if above != level:
			layers[body] = body.collision_layer
			body.collision_layer = 0
	NavigationServer3D.parse_source_geometry_data(settings, source, level)
	for body in layers:
		body.collision_layer = layers[body]
	var vertices := level.global_transform * source.get_vertices().to_byte_array().to_vector3_array()
	# It has wound them the other way.
	var indices := source.get_indices()
	indices.reverse()
	for index in indices:
		faces.append(vertices[index])
