extends SceneTree
## Walks a square of nodes back and forth through each other, and prints the milliseconds of a frame and their mean
## speed. Its arguments are "npc" or "godot", and the side. Run it with --fixed-fps 60.

const FRAMES := 600
const SPEED := 1.4
const RADIUS := 0.35

var _walkers: Array[Node3D] = []


## As Godot's manual has it.
class Walker:
	extends Node3D

	var ends: Array[Vector3]
	var agent := NavigationAgent3D.new()

	func _ready() -> void:
		agent.avoidance_enabled = true
		agent.radius = RADIUS
		agent.max_speed = SPEED
		agent.neighbor_distance = 4
		add_child(agent)
		agent.velocity_computed.connect(func(safe: Vector3) -> void: global_position += safe / 60)
		agent.target_position = ends[0]

	func _physics_process(_delta: float) -> void:
		if agent.is_navigation_finished():
			ends.reverse()
			agent.target_position = ends[0]
		agent.velocity = global_position.direction_to(agent.get_next_path_position()) * SPEED


func _initialize() -> void:
	var uses_npc := OS.get_cmdline_user_args()[0] == "npc"
	var side := OS.get_cmdline_user_args()[1].to_int()
	var region := _floor(3.0 * side)
	root.add_child(region)
	await create_timer(0.5).timeout
	var world := NpcWorld3D.new()
	world.navigation_region = region
	if uses_npc:
		root.add_child(world)
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for row in side:
		for column in side:
			var start := Vector3(3 * column, 0, 3 * row)
			var goal := Vector3(random.randf(), 0, random.randf()) * 3 * side
			_add_walker(world if uses_npc else null, start, goal)

	await create_timer(2).timeout
	var began := Time.get_ticks_usec()
	for frame in FRAMES:
		await physics_frame
	var milliseconds := (Time.get_ticks_usec() - began) / 1000.0 / FRAMES
	print("%.4f %.2f" % [milliseconds, await _mean_speed()])
	if not uses_npc:
		world.free()
	quit()


func _floor(size: float) -> NavigationRegion3D:
	var region := NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.vertices = [Vector3(-2, 0, -2), Vector3(size + 2, 0, -2), Vector3(size + 2, 0, size + 2), Vector3(-2, 0, size + 2)]
	region.navigation_mesh.add_polygon([0, 1, 2, 3])
	return region


func _add_walker(world: NpcWorld3D, start: Vector3, goal: Vector3) -> void:
	if world:
		var agent := NpcAgent3D.new()
		agent.position = start
		agent.rotates = false
		world.add_child(agent)
		agent.order(NpcOrder.patrol([goal, start]))
		_walkers.append(agent)
	else:
		var walker := Walker.new()
		walker.position = start
		walker.ends = [goal, start]
		root.add_child(walker)
		_walkers.append(walker)


func _mean_speed() -> float:
	var before := _walkers.map(func(walker: Node3D) -> Vector3: return walker.global_position)
	await create_timer(1).timeout
	var metres := 0.0
	for index in _walkers.size():
		metres += _walkers[index].global_position.distance_to(before[index])
	return metres / _walkers.size()
