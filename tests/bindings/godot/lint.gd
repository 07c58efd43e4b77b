extends SceneTree
## Compiles every script, under the warnings of project.godot.


func _initialize() -> void:
	var failures := 0
	for folder: String in ["res://", "res://addons/npc/", "res://demo/"]:
		for file in DirAccess.get_files_at(folder):
			if file.get_extension() == "gd":
				var script: GDScript = load(folder + file)
				failures += 0 if script and script.can_instantiate() else 1
	quit(mini(failures, 1))
