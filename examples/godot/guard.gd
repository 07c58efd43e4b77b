extends NpcWorld3D
## The map is baked from the level. The guard's agent drives a CharacterBody3D, and the thief's moves by itself.


func _ready() -> void:
	var guard: NpcAgent3D = $Guard/Agent
	var news: Label = $News
	guard.seen.connect(func(_event: Dictionary) -> void: news.text = "The guard has seen the thief.")
	guard.attacked.connect(func(_event: Dictionary) -> void: news.text = "Caught!")
	guard.chase_ended.connect(func(_event: Dictionary) -> void: news.text = "The guard goes back to the beat.")


func _unhandled_key_input(event: InputEvent) -> void:
	match (event as InputEventKey).keycode if event.is_pressed() else KEY_NONE:
		KEY_F1:
			debug_draw = not debug_draw
		KEY_TAB:
			get_tree().change_scene_to_file("res://village.tscn")
