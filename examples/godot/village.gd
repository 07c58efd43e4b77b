extends NpcWorld2D
## Most of the village is set up in the inspector. This adds the baker's round, speech, and saving.

const SAVE := "user://village.save"


func _ready() -> void:
	var baker: NpcAgent2D = $People/Baker
	baker.order(NpcOrder.patrol($Round.get_children(), {wait = 2}))
	said.connect(_show_speech)


func _process(_delta: float) -> void:
	for agent: NpcAgent2D in core.units.nodes.values():
		var sprite: Sprite2D = agent.get_node_or_null("Sprite")
		if sprite and absf(agent.facing.x) > 0.2:
			sprite.flip_h = agent.facing.x < 0


func _unhandled_key_input(event: InputEvent) -> void:
	match (event as InputEventKey).keycode if event.is_pressed() else KEY_NONE:
		KEY_F1:
			debug_draw = not debug_draw
		KEY_F5:
			FileAccess.open(SAVE, FileAccess.WRITE).store_buffer(save())
		KEY_F9:
			restore(FileAccess.get_file_as_bytes(SAVE))
		KEY_TAB:
			get_tree().change_scene_to_file("res://guard.tscn")


func _show_speech(event: Dictionary) -> void:
	var speaker: NpcAgent2D = event.agent
	var bubble := Label.new()
	bubble.text = event.text
	bubble.position = Vector2(-36, -52)
	bubble.add_theme_constant_override("outline_size", 6)
	speaker.add_child(bubble)
	get_tree().create_timer(2).timeout.connect(bubble.queue_free)
