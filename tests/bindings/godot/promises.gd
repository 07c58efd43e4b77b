extends SceneTree
## What docs/godot.md promises. Run it with --fixed-fps 60.

var _failures := 0


func _initialize() -> void:
	await process_frame
	for method in get_method_list():
		var test: String = method.name
		if test.begins_with("test_"):
			Npc.last_error = {}
			Npc.prints_errors = true
			await call(test)
			await process_frame
			for child in root.get_children():
				child.free()
			print("ran: ", test)
	quit(mini(_failures, 1))


func test_nodes_work_in_pixels_and_emit_signals() -> void:
	var world := _add(NpcWorld2D.new(), root) as NpcWorld2D
	world.pixels_per_metre = 16
	var ann := _agent_2d(world, Vector2(100, 100))
	ann.walk_speed = 50
	var events := []
	ann.arrived.connect(events.append)
	world.arrived.connect(events.append)
	ann.order(NpcOrder.go_to(Vector2(200, 100), {stop_within = 20}))
	await _seconds(1)
	_check(is_equal_approx(ann.velocity.x, 50) and ann.gait == Npc.Gait.WALK and ann.facing == Vector2.RIGHT)
	_check(is_equal_approx(ann.get_definition().radius, 0.35 * 16))
	await _seconds(2)
	_check(absf(ann.position.x - 180) < 2 and events.size() == 2 and events[0].agent == ann)
	_check(events[0].target == Vector2(200, 100) and absf(events[0].distance - 20) < 2)
	ann.radius = 12
	ann.order("left 2")
	await _seconds(2)
	_check(absf(ann.position.x - 148) < 2 and is_equal_approx(ann.get_definition().radius, 12))


func test_a_node_is_its_agent_as_it_moves_changes_parent_and_goes() -> void:
	var world := _add(NpcWorld2D.new(), root) as NpcWorld2D
	var dog := _agent_2d(root, Vector2.ZERO)
	dog.first_order = "run follow Sheep"
	var sheep := _agent_2d(world, Vector2(300, 0), "Sheep")
	await _seconds(4)
	_check(dog.position.distance_to(sheep.position) < 40)
	var id := sheep.agent_id
	sheep.reparent(_add(Node2D.new(), world))
	sheep.position = Vector2(0, 500)
	await _seconds(0.1)
	_check(sheep.agent_id == id and world.core.agent(id).position == Vector2(0, 500))
	_check(world.core.agents_near(sheep, 10) == [sheep])
	sheep.queue_free()
	await dog.target_gone
	_check(world.core.agents().size() == 1)


func test_tiles_are_walls_however_they_are_flipped_or_placed() -> void:
	var layer := _add(TileMapLayer.new(), root) as TileMapLayer
	layer.tile_set = _tile_set()
	layer.position = Vector2(64, 0)
	for y in range(-3, 4):
		for x in range(-3, 4):
			layer.set_cell(Vector2i(x, y), 0, Vector2i(int(x == 0 and y < 3), 0))
	layer.set_cell(Vector2i(0, 0), 0, Vector2i(1, 0), TileSetAtlasSource.TRANSFORM_TRANSPOSE | TileSetAtlasSource.TRANSFORM_FLIP_V)
	var world := _add(NpcWorld2D.new(), root) as NpcWorld2D
	world.tile_map_layers = [layer]
	# The left half of the tile is solid. Transposed that is the top, and then flipped the bottom.
	var core := world.core
	_check(core.is_ray_clear(Vector2(56, 4), Vector2(90, 4)) and not core.is_ray_clear(Vector2(56, 12), Vector2(90, 12)))
	_check(core.map().terrain_at(Vector2(40, 40)) == "grass" and core.map().bounds().low == Vector2(16, -48))
	var ann := _agent_2d(world, Vector2(40, -24))
	ann.order(NpcOrder.go_to(Vector2(104, -24)))
	_check(await _trip_of(ann) > 2 * 72 and ann.position.distance_to(Vector2(104, -24)) < 1)

	var body := CharacterBody2D.new()
	body.position = Vector2(24, 8)
	var hero := _agent_2d(body, Vector2.ZERO)
	hero.movement = Npc.Movement.GRID4
	world.add_child(body)
	hero.order("down 2")
	await _trip_of(hero)
	_check(body.position == Vector2(24, 40))


func test_levels_come_from_meshes_shapes_and_navigation_meshes(source: int = -1) -> void:
	if source < 0:
		for each in 4:
			await test_levels_come_from_meshes_shapes_and_navigation_meshes(each)
		return
	var level := _level(source)
	var world := _add(NpcWorld3D.new(), root) as NpcWorld3D
	world.level = level
	if source == 3:
		world.navigation_region = _add(NavigationRegion3D.new(), root) as NavigationRegion3D
		var mesh := NavigationMesh.new()
		var geometry := NavigationMeshSourceGeometryData3D.new()
		NavigationServer3D.parse_source_geometry_data(mesh, geometry, level)
		NavigationServer3D.bake_from_source_geometry_data(mesh, geometry)
		world.navigation_region.navigation_mesh = mesh
		world.navigation_region.transform = level.transform
	else:
		var door := _add(AnimatableBody3D.new(), level) as AnimatableBody3D
		var panel := _add(CollisionShape3D.new(), door) as CollisionShape3D
		panel.shape = BoxShape3D.new()
		panel.position = Vector3(2, 4, 0)
	var ann := _add(NpcAgent3D.new(), world) as NpcAgent3D
	ann.position = Vector3(97, 1, 0)
	ann.order(NpcOrder.go_to(Vector3(103, 1, 0)))
	_check(not world.core.is_ray_clear(Vector3(97, 2, 0), Vector3(103, 2, 0)), source)
	_check(world.core.is_ray_clear(Vector3(97, 5, 0), Vector3(103, 5, 0)), source)
	_check(await _trip_of(ann) > 8 and ann.position.distance_to(Vector3(103, 1, 0)) < (0.6 if source == 3 else 0.1), source)
	_check((-ann.basis.z).distance_to(ann.facing) < 0.1, source)
	world.free()
	level.free()


func test_an_agent_drives_a_body_or_is_driven_by_it() -> void:
	var world := _add(NpcWorld3D.new(), root) as NpcWorld3D
	world.level = _level(1)
	var guard := _agent_with_body(world, Vector3(97, 1, 0))
	var player := _agent_with_body(world, Vector3(103, 1, -4))
	player.body_mode = NpcAgent3D.BodyMode.DRIVEN_BY_BODY
	guard.order(NpcOrder.follow(player, {distance = 1.5}))
	for frame in 180:
		player.body.velocity = Vector3(0, 0, 1)
		player.body.move_and_slide()
		await physics_frame
	_check(absf(player.velocity.z - 1) < 0.05)
	await _seconds(6)
	_check(guard.body.position.distance_to(player.body.position) < 2 and guard.body.is_on_floor())
	guard.halt()
	guard.teleport(Vector3(96, 1, 4))
	await _seconds(0.2)
	_check(guard.global_position.distance_to(Vector3(96, 1, 4)) < 0.1 and is_equal_approx(guard.position.y, -0.9))


func test_agents_of_a_scene_get_the_bodies_that_the_game_gives_and_drive_them() -> void:
	var body := CharacterBody2D.new()
	body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	_agent_2d(body, Vector2.ZERO).owner = body
	var world := NpcWorld2D.new()
	world.scene_file = "res://scenes/farm.toml"
	world.agent_scene = PackedScene.new()
	world.agent_scene.pack(body)
	body.free()
	root.add_child(world)
	await _seconds(0.1)
	var ann: NpcAgent2D = world.get_node("Ann/Agent")
	_check(ann.body.position == Vector2(16, 16) and ann.order("down 2"))
	await _seconds(1)
	_check(ann.body.velocity.y > 40)
	await _trip_of(ann)
	_check(ann.body.position.distance_to(Vector2(16, 80)) < 4 and ann.position == Vector2.ZERO)


func test_a_driven_body_crosses_links(kind: int = -1) -> void:
	if kind < 0:
		for each: int in Npc.LinkKind.values():
			await test_a_driven_body_crosses_links(each)
		return
	var world := _add(NpcWorld3D.new(), root) as NpcWorld3D
	world.level = _level(1)
	var guard := _agent_with_body(world, Vector3(97, 1, 0))
	world.core.add_link({from = Vector3(98, 1, 0), to = Vector3(100, 4, 0), kind = kind})
	guard.order(NpcOrder.go_to(Vector3(100, 4, 2)))
	await _trip_of(guard)
	_check(guard.global_position.distance_to(Vector3(100, 4, 2)) < 0.3, kind)
	world.level.free()
	world.free()


func test_a_scene_comes_from_res_and_its_agents_get_nodes() -> void:
	var world := NpcWorld2D.new()
	world.scene_file = "res://scenes/farm.toml"
	var ann := _agent_2d(world, Vector2.ZERO, "Ann")
	var added := []
	world.agent_added.connect(added.append)
	root.add_child(world)
	await _seconds(0.1)
	_check(ann.position == Vector2(16, 16) and ann.tags == PackedStringArray(["farmer"]))
	_check(added.size() == 2 and world.has_node("sheep") and world.core.agents().size() == 3)
	_check(ann.order("patrol beat") and ann.behaviour == Npc.Behaviour.PATROL)
	ann.free()
	await _seconds(0.1)
	var successor := _agent_2d(world, Vector2(16, 16), "Ann")
	var sheep: NpcAgent2D = added[0]
	_check(sheep.order("follow Ann") and sheep.current_order().target == successor)


func test_a_save_brings_each_node_back() -> void:
	var worlds: Array[NpcWorld2D] = []
	for copy in 2:
		worlds.append(_add(NpcWorld2D.new(), root) as NpcWorld2D)
		worlds[copy].position = Vector2(100.3, 50.7) * copy
		for index in 2 - copy:
			var twin := _agent_2d(worlds[copy], Vector2(100 * index, 0), "Twin%d" % index)
			twin.agent_name = "twin"
			twin.first_order = "wander"
	await _seconds(3)
	var first: NpcAgent2D = worlds[0].get_node("Twin1")
	first.walk_speed = 10
	var saved := worlds[0].save()
	var place: Vector2 = worlds[0].core.agent(first).position
	first.walk_speed = 90
	await _seconds(3)
	_check(worlds[0].restore(saved) and first.position == place and is_equal_approx(first.walk_speed, 10))
	_check(worlds[1].restore(saved) and worlds[1].get_child_count() == 2)
	await _seconds(3)
	_check(worlds[0].core.state_hash() == worlds[1].core.state_hash())
	_check(worlds[1].restore(saved) and worlds[1].get_child_count() == 2)
	Npc.prints_errors = false
	_check(not worlds[0].restore(saved.slice(0, 50)) and first.agent_id != 0)


func test_a_save_leaves_out_nodes_that_have_gone_and_a_restore_those_that_are_going() -> void:
	var world := _add(NpcWorld2D.new(), root) as NpcWorld2D
	world.auto_advance = false
	var agents := [0, 1, 2].map(func(index: int) -> Node: return _agent_2d(world, Vector2(100 * index, 0), str(index)))
	world.advance(0.1)
	var freed: NpcAgent2D = agents[0]
	var going: NpcAgent2D = agents[1]
	var moved: NpcAgent2D = agents[2]
	freed.free()
	going.queue_free()
	moved.position = Vector2(0, 320)
	var saved := world.save()
	moved.queue_free()
	world.restore(saved)
	await _seconds(0.2)
	world.advance(0.1)
	_check(world.core.agents().size() == 1 and world.core.agents()[0].position == Vector2(0, 320))
	_check(world.get_child_count() == 1 and is_equal_approx(world.core.time(), 0.2))

	var saves: Array[PackedByteArray] = []
	world.tree_exiting.connect(func() -> void: saves.append(world.save()))
	world.queue_free()
	await _seconds(0.1)
	var other := NpcWorld.create()
	_check(other.restore(saves[0]) and other.agents().size() == 1)


func test_in_a_new_run_the_dead_stay_dead_and_kept_ids_hold() -> void:
	var saved := PackedByteArray()
	for run in 2:
		var world := _add(NpcWorld2D.new(), root) as NpcWorld2D
		world.name = "Dungeon"
		var orc := _agent_2d(world, Vector2.ZERO, "Orc")
		orc.owner = world
		var gate: Variant = world.core.add_door({position = Vector2(99, 0), span = Vector2(0, 32)})
		if run == 0:
			orc.free()
			saved = world.save()
		else:
			var patched_in := _agent_2d(world, Vector2(0, 99), "Elf")
			var unknown := []
			world.agent_not_in_save.connect(unknown.append)
			_check(world.restore(saved) and orc.is_queued_for_deletion() and unknown == [patched_in])
			_check(world.core.set_door_state(gate, Npc.DoorState.LOCKED) and world.core.agents().size() == 1)
		world.free()


func test_an_agent_carries_its_parent_and_stops_while_it_is_disabled() -> void:
	var world := _add(NpcWorld2D.new(), root) as NpcWorld2D
	var cart := Area2D.new()
	var horse := _agent_2d(cart, Vector2(0, 8))
	horse.moves_parent = true
	world.add_child(cart)
	var dog := _agent_2d(world, Vector2(0, 99))
	_check(horse.order("right 9") and dog.order(NpcOrder.follow(cart)) and dog.current_order().target == horse)
	await _seconds(1)
	cart.process_mode = Node.PROCESS_MODE_DISABLED
	await _seconds(0.1)
	var halted_at := cart.position
	await _seconds(1)
	_check(halted_at.x > 30 and cart.position == halted_at and horse.position == Vector2(0, 8))
	cart.process_mode = Node.PROCESS_MODE_INHERIT
	await _seconds(1)
	_check(cart.position.x > halted_at.x + 30)


func test_an_agent_joins_the_world_that_it_is_with() -> void:
	var levels: Array[Node] = []
	for index in 2:
		levels.append(Node.new())
		var ann := _agent_2d(levels[index], Vector2.ZERO, "Ann")
		ann.ready.connect(func() -> void: _check(ann.order("follow Bob")))
		_agent_2d(levels[index], Vector2(99, 0), "Bob")
		_add(NpcWorld2D.new(), levels[index]).name = "World"
		root.add_child(levels[index])
		_check(ann.world == levels[index].get_node("World"))
	var bob: NpcAgent2D = levels[0].get_node("Bob")
	var first := bob.world
	bob.reparent(levels[1].get_node("World"))
	await _seconds(0.1)
	_check(first.core.agents().size() == 1 and bob.world.core.agents().size() == 3)
	bob.get_parent().remove_child(bob)
	await _seconds(0.1)
	_check(bob.agent_id == 0)
	bob.free()


func test_a_mistake_is_named_and_changes_nothing() -> void:
	Npc.prints_errors = false
	var world := NpcWorld.create()
	var id: int = world.spawn({})
	var before := world.state_hash()
	var circle := {"do": "routine"}
	circle.steps = [circle]
	var mistakes: Dictionary[String, Callable] = {
		'def has no field "raduis"': world.spawn.bind({raduis = 1}),
		"def.senses.watches[0] is 1; expected text": world.spawn.bind({senses = {watches = [1]}}),
		"expected one of free, grid4": world.spawn.bind({movement = 9}),
		"a whole number": world.spawn.bind({priority = 1.5}),
		"radius is -2": world.set_radius.bind(id, -2),
		"wander": world.order.bind(id, "wnader"),
		"holds itself": world.order.bind(id, circle),
		"expected a Vector3": world.teleport.bind(id, "here"),
		"expected the id of one agent": world.halt.bind({door = id}),
		"expected a live World": func() -> bool: return NpcWorld.new().step(),
	}
	for cause in mistakes:
		var outcome: Variant = mistakes[cause].call()
		_check(not outcome and cause in Npc.last_error.message, Npc.last_error)
	_check(world.state_hash() == before)
	circle.clear()


func test_callables_serve_as_rules_and_for_drawing() -> void:
	var world := _add(NpcWorld2D.new(), root) as NpcWorld2D
	var ann := _agent_2d(world, Vector2.ZERO)
	var key: Variant = world.core.add_item({kind = "key", position = Vector2(64, 0)})
	world.core.define_behaviour("fetch", func(rule: NpcRuleContext) -> void:
		rule.act(NpcOrder.take(key))
		rule.sleep(9))
	ann.order(NpcOrder.custom("fetch"))
	var event: Dictionary = await ann.item_taken
	_check(event.item == key and ann.count_held("key") == 1)
	var radii := []
	world.core.debug_draw({circle = func(_at: Vector2, radius: float, _colour: Color) -> void: radii.append(radius)})
	_check(radii.size() == 1 and is_equal_approx(radii[0], 0.35 * 32))
	world.debug_draw = true
	await _seconds(0.1)


func _check(holds: bool, remark: Variant = "") -> void:
	if not holds:
		_failures += 1
		push_error("A check has failed. ", remark)


func _seconds(seconds: float) -> void:
	for frame in roundi(seconds * 60):
		await process_frame


## How far it walks until it stops.
func _trip_of(agent: Node) -> float:
	var walked := 0.0
	for frame in 1800:
		var velocity: Variant = agent.get("velocity")
		walked += (velocity as Vector3).length() / 60 if velocity is Vector3 else (velocity as Vector2).length() / 60
		await process_frame
		if agent.get("walk_state") != Npc.WalkState.ON_WAY:
			break
	await _seconds(0.3)
	return walked


func _add(node: Node, parent: Node) -> Node:
	parent.add_child(node)
	return node


func _agent_2d(parent: Node, at: Vector2, called := "Agent") -> NpcAgent2D:
	var agent := NpcAgent2D.new()
	agent.name = called
	agent.position = at
	return _add(agent, parent)


func _agent_with_body(world: NpcWorld3D, feet: Vector3) -> NpcAgent3D:
	var body := CharacterBody3D.new()
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.3
	capsule.height = 1.8
	(_add(CollisionShape3D.new(), body) as CollisionShape3D).shape = capsule
	var agent := _add(NpcAgent3D.new(), body) as NpcAgent3D
	agent.position.y = -0.9
	body.position = feet - agent.position
	world.add_child(body)
	return agent


func _tile_set() -> TileSet:
	var tiles := TileSet.new()
	tiles.add_physics_layer()
	tiles.add_custom_data_layer()
	tiles.set_custom_data_layer_name(0, "terrain")
	tiles.set_custom_data_layer_type(0, TYPE_STRING)
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create_empty(32, 16, false, Image.FORMAT_RGB8))
	tiles.add_source(atlas, 0)
	atlas.create_tile(Vector2i(0, 0))
	atlas.create_tile(Vector2i(1, 0))
	atlas.get_tile_data(Vector2i(0, 0), 0).set_custom_data("terrain", "grass")
	atlas.get_tile_data(Vector2i(1, 0), 0).add_collision_polygon(0)
	atlas.get_tile_data(Vector2i(1, 0), 0).set_collision_polygon_points(0, 0, Npc.box(Vector2(-8, -8), Vector2(0, 8)))
	return tiles


## A floor at a height of 1 m round (100, 0), with a wall 3 m high in its middle: of meshes, shapes or CSG.
func _level(source: int) -> Node3D:
	var level := _add(Node3D.new(), root) as Node3D
	level.position = Vector3(100, 1, 0)
	for box: AABB in [AABB(Vector3(-6, -1, -6), Vector3(12, 1, 12)), AABB(Vector3(-1, 0, -3), Vector3(2, 3, 6))]:
		var part: Node3D = ClassDB.instantiate(["MeshInstance3D", "CollisionShape3D", "CSGBox3D", "CollisionShape3D"][source])
		part.position = box.get_center()
		var sized: Object = part
		if source != 2:
			sized = ClassDB.instantiate("BoxMesh" if source == 0 else "BoxShape3D")
			part.set("mesh" if source == 0 else "shape", sized)
		sized.set("size", box.size)
		_add(part, _add(StaticBody3D.new(), level))
	return level
