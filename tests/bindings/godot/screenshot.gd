extends SceneTree
## Plays a scene of the demo until somebody raises an event, and a second more. Arguments: SCENE SIGNAL PICTURE


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	change_scene_to_file(arguments[0])
	await scene_changed
	create_timer(60).timeout.connect(quit.bind(1))
	await Signal(current_scene, arguments[1])
	await create_timer(1).timeout
	await RenderingServer.frame_post_draw
	quit(root.get_texture().get_image().save_png(arguments[2]))
