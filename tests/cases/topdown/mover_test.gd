extends "res://tests/support/topdown_case.gd"
## Following paths under real physics. jolt_test.gd runs this file again with Jolt.


func _init() -> void:
	# Jolt says this when ticks run unthrottled on a busy machine.
	allow_message("exceeded the maximum number of jobs")


func test_a_corner_is_walked_cleanly_at_any_speed_and_tick_rate() -> void:
	add_box(Vector3(14, 1, 4), Vector3(5, -0.5, 0))
	add_box(Vector3(4, 1, 14), Vector3(10, -0.5, 5))
	await bake()
	note(region.get_world_3d().direct_space_state.get_class())
	for rate in [20, 60, 120]:
		Engine.physics_ticks_per_second = rate
		for speed in [2, 20, 100]:
			var unit := add_unit()
			unit.mover.move_speed = speed
			unit.tune({acceleration = 30.0 * speed})
			await walks(unit, Vector3(10, 0, 10))
			await ticks(10)
			var label := "%d m/s at %d Hz" % [speed, rate]
			check_eq(unit.arrivals, 1, label)
			check(unit.worst_step_back(Vector3.RIGHT) < 0.003, label)
			check(unit.worst_step_back(Vector3.BACK) < 0.003, label)
			check(unit.trail.all(func(at): return absf(at.y) < 0.02), label)
			check(unit.speeds.max() < speed * 1.01 and unit.speeds[-1] == 0.0, label)
			unit.free()


func test_a_slow_turner_does_not_orbit_a_goal_beside_it() -> void:
	add_floor()
	await bake()
	var unit := add_unit()
	unit.tune({rotation_speed = 30.0})
	await walks(unit, Vector3(0.3, 0, 0), 0.5)
	check(unit.trail.all(func(at): return absf(at.z) < 0.003 and at.x < 0.303))
	check(unit.rotation_degrees.y < 0.0 and unit.rotation_degrees.y > -15.0)


func test_it_speeds_up_and_turns_as_tuned() -> void:
	add_floor()
	var unit := add_unit(Vector3.ZERO, [])
	unit.tune({acceleration = 4.0, rotation_speed = 90.0})
	check_eq([unit.mover.get_acceleration(), unit.mover.get_rotation_speed()], [4.0, 90.0])
	unit.mover.move_to(Vector3(14, 0, 0))
	await seconds(0.5)
	check_near(unit.mover.get_measured_speed(), 2.0, 0.05)
	check_near(unit.rotation_degrees.y, -45.0, 0.5)
	await seconds(1.0)
	check_near(unit.mover.get_measured_speed(), 5.0, 0.01)
	check_near(-unit.basis.z, Vector3.RIGHT, 0.002)


func test_repeating_an_order_down_a_ramp_costs_no_time() -> void:
	add_floor(40)
	add_box(Vector3(4, 1, 4), Vector3(-12, 3.5, 0))
	add_ramp(Vector3(-10, 4, 0), Vector3.ZERO)
	await bake()
	var times := []
	for repeats in [false, true]:
		var unit := add_unit(Vector3(-12, 4, 0))
		unit.mover.move_to(Vector3(6, 0, 3))
		while unit.results.is_empty() and unit.trail.size() < 900:
			if repeats:
				unit.mover.move_to(Vector3(6, 0, 3))
			await ticks(1)
		check_eq(unit.results, [ClickToMove.RESULT_ARRIVED])
		times.append(unit.trail.size())
		unit.free()
	note("ticks: %s" % [times])
	check_near(times[1], times[0], times[0] * 0.05)


func test_a_fast_unit_keeps_to_a_ramp_and_then_stands_on_it() -> void:
	add_floor(40)
	add_box(Vector3(4, 1, 4), Vector3(-10, 4.5, 0))
	add_ramp(Vector3(-8, 5, 0), Vector3.ZERO)
	await bake()
	var unit := add_unit(Vector3(-10, 5, 0))
	unit.mover.move_speed = 20
	await ticks(5)
	unit.mover.move_to(Vector3(8, 0, 0))
	check(not await until(func(): return not unit.is_on_floor(), 2.0), "it left the ramp")
	await walks(unit, Vector3(-4, 2.5, 0))
	var stood := unit.position
	await seconds(3.0)
	check_near(unit.position, stood, 0.005)
	check_near(unit.floor_snap_length, 0.1, 1e-6, "the setting was left changed")


func test_any_body_origin_arrives_and_takes_the_ramp_to_the_storey_above() -> void:
	add_floor(40)
	add_box(Vector3(8, 0.2, 8), Vector3(0, 2.9, 0))
	add_ramp(Vector3(12, 0, 0), Vector3(4, 3, 0))
	await bake()
	for origin in [0.0, 0.9, 2.5]:
		var unit := Unit.new(Vector3.UP * origin, [NavMeshPathProvider.new()])
		unit.shape.position.y -= origin
		world.add_child(unit)
		await walks(unit, Vector3(-2, 0, 1))
		await walks(unit, Vector3(-2, 3, 1))
		check_near(unit.position.y, 3.0 + origin, 0.02)
		unit.free()


func test_a_goal_on_a_storey_with_no_way_up_is_not_reached_from_below() -> void:
	add_floor()
	add_box(Vector3(8, 0.2, 8), Vector3(0, 2.9, 0))
	await bake()
	var unit := add_unit()
	unit.mover.move_to(Vector3(1, 3, 0))
	await finishes(unit, ClickToMove.RESULT_UNREACHABLE, Vector3.ZERO)
	check_eq(unit.arrivals, 0)
	unit.mover.move_to(Vector3(1, 3, 0), Callable(), true)
	await finishes(unit, ClickToMove.RESULT_PARTIAL, Vector3(1, 0, 0))
	check_eq(unit.arrivals, 1)


func test_it_climbs_the_stairs_that_the_navmesh_leads_over() -> void:
	add_floor()
	for step in 5:
		add_box(Vector3(8 - step, 0.25, 4), Vector3(6 + step * 0.5, 0.125 + step * 0.25, 0))
	await bake()
	for outline in [null, BoxShape3D.new()]:
		var unit := add_unit()
		if outline:
			outline.size = Vector3(0.7, 1.8, 0.7)
			unit.shape.shape = outline
		await walks(unit, Vector3(8, 1.25, 0), 3.0)
		check_near(unit.position.y, 1.25, 0.02)
		await walks(unit, Vector3.ZERO, 3.0)
		unit.free()


func test_it_climbs_the_highest_ledge_that_a_default_bake_joins() -> void:
	add_floor()
	add_box(Vector3(4, 0.48, 4), Vector3(5, 0.24, 0))
	await bake()
	await walks(add_unit(), Vector3(5, 0.48, 0), 2.0)


func test_every_offered_path_on_random_levels_is_completed() -> void:
	var random := RandomNumberGenerator.new()
	var spot := func(): return Vector3(random.randf_range(-13, 13), 0, random.randf_range(-13, 13))
	var offered := 0
	for level in 12:
		random.seed = level
		add_floor()
		for i in 22:
			var height: float = [0.2, 1.0, 2.5][i % 3]
			var size := Vector3(random.randf_range(0.3, 5), height, random.randf_range(0.3, 2))
			add_box(size, spot.call() + Vector3.UP * height / 2).rotation.y = random.randf() * TAU
		start_bake()
		var unit := add_unit()
		unit.shape.shape.radius = [0.3, 0.5][level % 2]
		unit.mover.move_speed = [5, 9, 20][level % 3]
		unit.mover.move_to(Vector3.ZERO)
		await until_threads(func(): return unit.results or unit.mover.get_current_path())
		unit.mover.teleport(Vector3(14.2, 0, 14.2))
		for order in 12:
			var from := unit.position
			var goal: Vector3 = spot.call()
			unit.mover.move_to(goal)
			await until(func(): return not unit.mover.is_moving(), 30.0)
			await ticks(1)
			var result: int = unit.results[-1]
			offered += int(result != ClickToMove.RESULT_UNREACHABLE)
			var label := "level %d, %s to %s, at %s" % [level, from, goal, unit.position]
			check(result != ClickToMove.RESULT_STUCK and not unit.mover.is_moving(), label)
		unit.free()
		region.free()
		region = null
	note("%d paths" % offered)
	check(offered > 100)


func test_twenty_units_sent_to_one_point_all_finish() -> void:
	add_floor()
	await bake()
	var units := []
	for i in 20:
		units.append(add_unit(Vector3(6 + i % 3, 0, 0).rotated(Vector3.UP, TAU * i / 20)))
		units[-1].mover.move_to(Vector3.ZERO)
	check(await until(func(): return units.all(func(it): return it.results.size() == 1), 20.0))
	note("%.1f s" % (units[0].trail.size() / 60.0))
	await seconds(0.5)
	for unit in units:
		check(unit.position.length() < 5.0 and absf(unit.position.y) < 0.05, str(unit.position))
		check(unit.arrivals == 1 and unit.mover.get_measured_speed() < 0.05)


func test_it_gets_round_an_unbaked_crate_and_gives_up_at_an_unbaked_wall() -> void:
	add_floor()
	await bake()
	add_box(Vector3.ONE, Vector3(3, 0.5, 0))
	add_box(Vector3(1, 0.5, 30), Vector3(9, 0.25, 0))
	var unit := add_unit()
	await walks(unit, Vector3(6, 0, 0))
	var calls := []
	unit.mover.move_to(Vector3(13, 0, 0), func(): calls.append(1))
	await finishes(unit, ClickToMove.RESULT_STUCK, null, 10.0)
	check_eq([unit.arrivals, calls], [2, [1]])


func test_a_unit_ordered_high_in_the_air_lands_and_then_goes_round() -> void:
	add_floor()
	add_wall()
	await bake()
	var unit := add_unit(Vector3(-5, 6, 0))
	await walks(unit, Vector3(5, 0, 0))
	unit.mover.teleport(Vector3(5, 6, 0))
	await walks(unit, Vector3(-5, 0, 0))


func test_a_resting_unit_falls_when_its_floor_goes() -> void:
	var removals := [
		func(ground): ground.queue_free(),
		func(ground): ground.position.y -= 20,
		func(ground): ground.collision_layer = 0,
		func(ground): ground.get_child(0).disabled = true,
		func(ground): ground.get_child(0).queue_free(),
		func(ground): ground.process_mode = PROCESS_MODE_DISABLED,
		func(ground): ground.get_child(0).shape.size.y = 0.1,
	]
	for i in removals.size():
		var ground := add_box(Vector3(4, 4, 4), Vector3(i * 10, -2, 0))
		var unit := add_unit(Vector3(i * 10, 0, 0), [])
		await seconds(0.5)
		# A move would overwrite this.
		unit.velocity = Vector3.ONE
		await seconds(1.0)
		check_eq(unit.velocity, Vector3.ONE, "it was moved at rest")
		removals[i].call(ground)
		check(await until(func(): return unit.position.y < -1.0, 1.0), "removal %d" % i)


func test_an_idle_unit_rides_a_moving_floor() -> void:
	var ferry := make_box(Vector3(4, 1, 4), Vector3.DOWN * 0.5, AnimatableBody3D.new())
	world.add_child(ferry)
	var unit := add_unit(Vector3.ZERO, [])
	await seconds(0.5)
	for tick in 120:
		ferry.position = Vector3(tick * 0.05, -0.5, 0)
		await ticks(1)
	check_near(unit.position.x, ferry.position.x, 0.15)
