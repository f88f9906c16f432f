extends "res://tests/support/mover_case.gd"
## What the graph makes of things that move: terrain while they rest, and movers once they repeat.

const Platforms := preload("res://tests/fixtures/platforms.gd")


func test_a_cycle_is_learned_whatever_drives_it_and_causes_no_more_bakes() -> void:
	build(BANKS)
	var learned := {}
	var start := Engine.get_physics_frames()
	graph.motion_learned.connect(_note_learned.bind(learned, start))
	var movers := {}
	for driver in Movers.DRIVERS:
		movers[add_ferry(driver, 0.3 * movers.size())] = driver
	for driver in Movers.SWITCHES:
		var flame := Movers.hazard(Vector2(16, 16))
		movers[add_mover(Movers.blinker(flame, driver, Vector2(0, -99), 2.4, 1, 2.5))] = driver
	await learn(movers.keys())
	await ticks(12)
	var bakes := record_bakes()
	await seconds(20)
	check_eq(bakes, [])
	for mover in movers:
		var is_foreseen: bool = "animation" in movers[mover] or movers[mover] == "remote"
		check_near(graph.get_motion_period(mover), 3.4, 0.05, movers[mover])
		if check_eq(learned.get(mover, []).size(), 1, movers[mover]):
			check(
				learned[mover][0] < (0.2 if is_foreseen else 8.6),
				"%s: %s" % [movers[mover], learned[mover]]
			)
	check_eq([graph.get_motion_period(tiles), graph.get_motion_period(null)], [0.0, 0.0])


func test_a_ping_pong_animation_of_a_parent_and_a_moving_platform_are_known_at_once() -> void:
	build(BANKS)
	var blade := Movers.hazard(Vector2(8, 40))
	var pivot := Node2D.new()
	pivot.add_child(blade)
	var root := Movers.shuttle(pivot, "animation", Vector2.ZERO, Vector2.ZERO, 1)
	var animation: Animation = root.get_node("Player").get_animation("cycle")
	animation.loop_mode = Animation.LOOP_PINGPONG
	var track := animation.add_track(Animation.TYPE_BEZIER)
	animation.track_set_path(track, ^"Mover:rotation")
	animation.bezier_track_insert_key(track, 0, -1, Vector2.ZERO, Vector2(0.7, 0))
	animation.bezier_track_insert_key(track, 2, 1, Vector2(-0.7, 0))
	root.get_node("Player").speed_scale = 2
	root.position = Vector2(160, -100)
	world.add_child(root)
	var platform := Platforms.make([Vector2(80, 16), Vector2(240, 16)])
	world.add_child(platform)
	await ticks(4)
	for second in 12:
		check_near(graph.get_motion_period(blade), 2.0, 0.02, str(second))
		check_near(graph.get_motion_period(platform), platform.get_cycle_time(), 0.02)
		await seconds(0.9)


func test_a_tile_layer_that_switches_and_an_area_that_stops_monitoring_are_learned() -> void:
	build(BANKS)
	var bridge := Levels.layer(["", "    ############"])
	var flame := Movers.hazard(Vector2(16, 16))
	flame.position = Vector2(40, 0)
	world.add_child(bridge)
	world.add_child(flame)
	Movers.drive(world, func(time): bridge.enabled = fmod(time, 4) < 3.5)
	Movers.drive(world, func(time): flame.monitoring = fmod(time, 2) < 0.7)
	await learn([bridge, flame])
	await check_trip(spawn(LEFT), RIGHT)


func test_a_pause_or_a_change_of_time_scale_does_not_lose_the_phase() -> void:
	build(BANKS)
	world.process_mode = Node.PROCESS_MODE_PAUSABLE
	var ferries := [add_ferry("idle tween"), add_mover(_elsewhere("animation"))]
	await learn(ferries)
	var walker := spawn(LEFT)
	await seconds(0.5)
	var bakes := record_bakes()
	for scale in [0.5, 2.0, 1.0]:
		Engine.time_scale = scale
		get_tree().paused = true
		for frame in 47:
			await get_tree().process_frame
		get_tree().paused = false
		await check_trip(walker, RIGHT if walker.position.x < 160 else LEFT, str(scale))
	check_eq(bakes, [])


func test_a_mover_that_stops_is_unlearned_at_once_and_is_terrain_and_is_learned_again() -> void:
	build(BANKS)
	var ferry := add_ferry()
	var player: AnimationPlayer = ferry.get_node("../Player")
	await seconds(0.95)
	check(_can_cross())
	player.pause()
	await seconds(0.15)
	check_eq([graph.get_motion_period(ferry), _can_cross()], [0.0, false])
	await seconds(0.45)
	check_near(graph.get_closest_point(ferry.position + Vector2.UP * 9), ferry.position, 0.5)
	player.play()
	check(await until(_can_cross, 0.6))


func test_a_door_and_a_pooled_room_are_terrain_each_time_that_they_rest() -> void:
	build(CORRIDOR)
	var door := Levels.block(Levels.cells(9, 1, 1, 2))
	world.add_child(door)
	var shut := door.position
	var walker := spawn(WEST)
	await seconds(0.5)
	for step in 6:
		var is_opening := step % 2 == 0
		await (
			door
			. create_tween()
			. tween_property(door, "position:y", shut.y - 32 * int(is_opening), 0.7)
			. finished
		)
		await seconds(0.5)
		var other_side := EAST if walker.position.x < 160 else WEST
		check_eq(walker.agent.find_path(other_side).is_complete(), is_opening, str(step))
		await (check_trip if is_opening else check_no_way).call(walker, other_side, str(step))
		await seconds(step * 0.3)
	empty_world()

	build(BANKS)
	var room := Levels.layer(["", "    ############"])
	world.add_child(room)
	await seconds(0.5)
	for step in 4:
		room.position.y = 2000 - room.position.y
		await seconds(0.5)
		check_eq(_can_cross(), step % 2 == 1, str(step))
		await seconds(step * 0.3)


func test_what_never_repeats_or_is_too_slow_gives_no_ride_few_bakes_and_one_warning() -> void:
	var courses := [
		func(time): return 160 + 25 * (sin(time * 2) + sin(time * time * 0.3)),
		func(time): return 160 + 50 * sin(time * 2) + time * 0.4,
		func(time): return 160 + 50 * sin(time * 1.2),
	]
	expect_message("It moves in no cycle", courses.size())
	for course in courses:
		build(BANKS)
		graph.max_learn_period = 4
		var ferry := Movers.deck()
		ferry.position = Vector2(160, 20)
		world.add_child(ferry)
		Movers.drive(world, func(time): ferry.position = Vector2(course.call(time), 20))
		var walker := spawn(LEFT)
		var bakes := record_bakes()
		await check_no_way(walker, RIGHT)
		await seconds(10)
		check(bakes.size() <= 4, "%d bakes" % bakes.size())
		empty_world()


func test_with_learning_off_a_mover_is_only_left_out() -> void:
	build(BANKS)
	graph.auto_learn_motion = false
	expect_message("is left out. It moves")
	expect_message("max_learn_period cannot be", 1)
	for seconds in [NAN, -1.0, 1e9]:
		graph.max_learn_period = seconds
	var ferry := add_ferry()
	await seconds(8)
	check_eq([graph.get_motion_period(ferry), graph.max_learn_period], [0.0, 30.0])
	await check_no_way(spawn(LEFT), RIGHT)


func test_a_handler_of_motion_learned_may_free_the_mover_or_the_graph() -> void:
	for frees_graph in [false, true]:
		build(BANKS)
		add_ferry()
		add_mover(_elsewhere("animation"))
		var holder := Node2D.new()
		world.add_child(holder)
		graph.reparent(holder)
		graph.source_root = world
		var calls := []
		var meddle := func(node):
			calls.append(1)
			(holder if frees_graph else node.get_parent()).free()
		graph.motion_learned.connect(meddle)
		await seconds(1)
		check_eq(calls.size(), 1 if frees_graph else 2)
		empty_world()


func test_baked_data_loads_for_a_level_with_a_mover_at_its_start() -> void:
	build(BANKS)
	var block := Movers.deck()
	block.position = FERRY[0]
	world.add_child(block)
	var data := graph.bake_to_data()
	empty_world()
	build(BANKS)
	graph.baked_data = data
	add_ferry()
	await ticks(12)
	check(_can_cross())


func _note_learned(node: Node, learned: Dictionary, start: int) -> void:
	learned.get_or_add(node, []).append((Engine.get_physics_frames() - start) / 60.0)


func _elsewhere(driver: String) -> Node2D:
	return Movers.shuttle(Movers.deck(), driver, Vector2(0, -300), Vector2(90, -300), 1.1)


func _can_cross() -> bool:
	return graph.find_path(LEFT, RIGHT).is_complete()
