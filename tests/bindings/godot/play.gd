extends SceneTree
## Does what cpp/play.cpp does.


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var scene := NpcScene.load(arguments[0], {tag = 7})
	var world := scene.world()
	var thief: int = scene.agent("Zoë")
	var dog: int = world.spawn({position = Vector2(5.5, 1.5), radius = 0.25, tags = ["dog"], name = "Rex"})
	world.order(thief, "take purse, go to Café, say Voilà")
	world.order(dog, NpcOrder.routine([NpcOrder.go_to(Vector2(5.5, 5.5)), NpcOrder.follow(thief, {distance = 1.5, run = true})]))
	world.set_fact("raining", true)
	_play(world)
	FileAccess.open(arguments[1], FileAccess.WRITE).store_buffer(world.save())

	for path in arguments.slice(2):
		var other := NpcScene.load(arguments[0], {tag = 7})
		other.restore(FileAccess.get_file_as_bytes(path))
		_play(other.world())
	quit()


func _play(world: NpcWorld) -> void:
	var arrivals := 0
	for frame in 600:
		world.update(1.0 / 60)
		for event: Dictionary in world.events():
			arrivals += int(event.event == "arrived")
	print("state %s after %d arrivals" % [String.num_uint64(world.state_hash(), 16), arrivals])
