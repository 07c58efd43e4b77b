extends MeshInstance3D

const _SIDES := 16
# Metres, so that lines on the floor do not flicker through it.
const _LIFT := Vector3(0, 0.05, 0)

var _lines := ImmediateMesh.new()
var _has_lines := false
var _labels_used := 0


func _init() -> void:
	top_level = true
	mesh = _lines
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material_override = material


func show_world(world: NpcWorld, parts: Dictionary) -> void:
	_lines.clear_surfaces()
	_has_lines = false
	_labels_used = 0
	if world:
		world.debug_draw({"line": _line, "circle": _circle, "label": _label}, parts)
	if _has_lines:
		_lines.surface_end()
	for index in get_child_count():
		(get_child(index) as Label3D).visible = index < _labels_used


func _line(from: Vector3, to: Vector3, colour: Color) -> void:
	if not _has_lines:
		_lines.surface_begin(Mesh.PRIMITIVE_LINES)
		_has_lines = true
	_lines.surface_set_color(colour)
	_lines.surface_add_vertex(from + _LIFT)
	_lines.surface_add_vertex(to + _LIFT)


func _circle(centre: Vector3, radius: float, colour: Color) -> void:
	var spoke := Vector3(radius, 0, 0)
	for side in _SIDES:
		var next := spoke.rotated(Vector3.UP, TAU / _SIDES)
		_line(centre + spoke, centre + next, colour)
		spoke = next


func _label(at: Vector3, text: String, colour: Color) -> void:
	if _labels_used == get_child_count():
		var made := Label3D.new()
		made.billboard = BaseMaterial3D.BILLBOARD_ENABLED
		made.no_depth_test = true
		made.fixed_size = true
		made.pixel_size = 0.0008
		made.offset = Vector2(0, -40)
		add_child(made)
	var label: Label3D = get_child(_labels_used)
	_labels_used += 1
	label.position = at
	label.text = text
	label.modulate = colour.lightened(0.5)
