extends Node2D

var _world: NpcWorld
var _parts: Dictionary


func _init() -> void:
	top_level = true
	z_index = RenderingServer.CANVAS_ITEM_Z_MAX
	texture_filter = TEXTURE_FILTER_LINEAR


func show_world(world: NpcWorld, parts: Dictionary) -> void:
	_world = world
	_parts = parts
	visible = world != null
	queue_redraw()


func _draw() -> void:
	if _world:
		_world.debug_draw({"line": draw_line, "circle": _circle, "label": _label}, _parts)


func _circle(centre: Vector2, radius: float, colour: Color) -> void:
	draw_circle(centre, radius, colour, false)


# Text keeps its size on the screen, however far the camera zooms.
func _label(at: Vector2, text: String, colour: Color) -> void:
	draw_set_transform(at, 0, Vector2.ONE / get_canvas_transform().get_scale())
	draw_string_outline(ThemeDB.fallback_font, Vector2(8, -8), text, HORIZONTAL_ALIGNMENT_LEFT, -1, 12, 4, Color.BLACK)
	draw_string(ThemeDB.fallback_font, Vector2(8, -8), text, HORIZONTAL_ALIGNMENT_LEFT, -1, 12, colour.lightened(0.5))
	draw_set_transform(Vector2.ZERO)
