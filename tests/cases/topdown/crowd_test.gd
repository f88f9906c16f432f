extends "res://tests/support/units_case.gd"
## Avoidance and formations under Godot's physics. The large crowds are in the benchmarks.

const FIELD := Rect2(-15, -15, 30, 30)
## Two capsules that overlap by a tenth of their radius.
const APART := 0.76


func test_a_crowd_gets_through_a_door() -> void:
	add_floor()
	for z in [-8.125, 8.125]:
		add_box(Vector3(0.5, 3, 13.75), Vector3(0, 1.5, z))
	await bake()
	var units := _block(Vector3(-7, 0, 0), 4, 5)
	for unit in units:
		unit.mover.move_to(unit.position + Vector3(12, 0, 0))
	await _all_arrive(units, 12.0)


func test_two_groups_cross_a_narrow_bridge_and_nobody_falls() -> void:
	for x in [-8, 8]:
		add_box(Vector3(10, 1, 10), Vector3(x, -0.5, 0))
	add_box(Vector3(6, 1, 2.5), Vector3.DOWN * 0.5)
	await bake()
	var units := _block(Vector3(-8, 0, 0), 2, 3) + _block(Vector3(8, 0, 0), 2, 3)
	for unit in units:
		unit.mover.move_to(unit.position * Vector3(-1, 1, 1))
	await _all_arrive(units, 15.0)


func test_units_sent_to_one_point_pack_round_it_and_stand_still() -> void:
	await _field()
	var units := _block(Vector3(-7, 0, 0), 3, 5)
	for unit in units:
		unit.mover.move_to(Vector3.ZERO)
	await _all_arrive(units, 6.0)
	var places := units.map(func(it): return it.position)
	check(places.all(func(at): return at.length() < 3.0), str(places))
	await seconds(1.0)
	check_eq(units.map(func(it): return it.position), places)


func test_an_idle_unit_steps_aside_and_comes_back_unless_it_holds_its_position() -> void:
	await _field()
	var idler := add_unit()
	var walker := add_unit(Vector3(-4, 0, 0))
	for holds in [false, true]:
		idler.mover.hold_position = holds
		await seconds(0.5)
		idler.trail.clear()
		await walks(walker, -walker.position, 3.0)
		await seconds(1.5)
		check_eq(idler.trail.any(func(at): return at.length() > 0.3), not holds)
		check_near(idler.position, Vector3.ZERO, 0.02)
	check_eq(idler.results, [])


func test_the_lower_priority_gives_way() -> void:
	await _field()
	var units := [add_unit(Vector3(-5, 0, 0)), add_unit(Vector3(5, 0, 0))]
	units[0].mover.avoidance_priority = 0.9
	for unit in units:
		unit.mover.move_to(-unit.position)
	await _all_arrive(units, 4.0)
	var strays := units.map(func(unit): return unit.trail.any(func(at): return absf(at.z) > 0.3))
	check_eq(strays, [false, true])


func test_the_mode_and_the_mask_say_whom_it_avoids() -> void:
	await _field()
	var post := add_unit()
	post.collision_layer = 2
	post.mover.hold_position = true
	for case in [
		[ClickToMove.AVOID_COLLIDING, 1, false],
		[ClickToMove.AVOID_COLLIDING, 3, true],
		[ClickToMove.AVOID_ALL, 1, true],
		[ClickToMove.AVOID_NONE, 1, false],
	]:
		var unit := add_unit(Vector3(-3, 0, 0))
		unit.collision_layer = 4
		unit.mover.avoidance = case[0]
		unit.collision_mask = case[1]
		await walks(unit, Vector3(3, 0, 0), 2.5)
		check_eq(unit.trail.all(func(at): return at.length() > APART), case[2], str(case))
		unit.free()


func test_a_navigation_obstacle_is_gone_round() -> void:
	await _field()
	var obstacle := NavigationObstacle3D.new()
	obstacle.radius = 1.5
	world.add_child(obstacle)
	var unit := add_unit(Vector3(-5, 0, 0))
	await walks(unit, Vector3(5, 0, 0), 3.5)
	check(unit.trail.all(func(at): return at.length() > 1.85))
	obstacle.avoidance_enabled = false
	await walks(unit, Vector3(-5, 0, 0), 3.5)
	check(unit.trail.any(func(at): return at.length() < 0.1))


func test_each_formation_gives_each_unit_its_own_place() -> void:
	await _field()
	var units := _block(Vector3(-7, 0, 0), 3, 3)
	var shape := units.map(func(it): return it.position - units[4].position)
	var places: Array = MoveGroup.move(units, Vector3.ZERO, MoveGroup.FORMATION_KEEP)
	await _all_arrive(units, 4.0)
	for index in units.size():
		check_near(places[index], shape[index], 0.01)
	var spans := {MoveGroup.FORMATION_LINE: Vector2(8, 0), MoveGroup.FORMATION_GRID: Vector2(2, 2)}
	for formation in spans:
		var movers := units.map(func(it): return it.mover)
		places = MoveGroup.move(movers, Vector3(0, 0, formation * 5), formation, Vector3.BACK)
		await _all_arrive(units, 8.0)
		var bounds := AABB(places[0], Vector3.ZERO)
		for index in units.size():
			bounds = bounds.expand(places[index])
			check_near(units[index].position, places[index], 0.05)
			check_near(-units[index].basis.z, Vector3.BACK, 0.01)
		check_near(Vector2(bounds.size.x, bounds.size.z), spans[formation] * 1.12, 0.01)


func test_a_group_sent_off_the_map_forms_up_on_it_and_can_queue() -> void:
	await _field()
	var units := _block(Vector3(8, 0, 0), 2, 3)
	MoveGroup.move(units, Vector3(40, 0, 0))
	var places: Array = MoveGroup.queue_move(units, Vector3(8, 0, 40))
	await _all_arrive(units, 10.0)
	for index in units.size():
		check(units[index].trail.any(func(at): return at.x > 12.0))
		check(places[index].z > 12.0 and places[index].z <= 15.0)
		check_near(units[index].position, places[index], 0.05)


func test_a_group_skips_freed_units_and_refuses_anything_else() -> void:
	await _field()
	var units := _block(Vector3.ZERO, 1, 2)
	for case in [
		[[units, Vector3.INF], "the destination is"],
		[[units, Vector2.ZERO], "pass ClickToMove2D nodes"],
		[[units + [world], Vector3.ZERO], "entry 2 of movers"],
		[[units, Vector3.ZERO, 9], "no formation 9"],
		[[units, Vector3.ZERO, 0, "north"], "facing is north"],
		[[range(5000), Vector3.ZERO], "up to 4096"],
	]:
		expect_message(case[1])
		check_eq(MoveGroup.move.callv(case[0]), [])
	check(not units[0].mover.is_moving())
	units[0].free()
	check_eq(
		MoveGroup.move(units + [units[1], null], Vector3.RIGHT), [null, Vector3.RIGHT, null, null]
	)
	check_eq(MoveGroup.move([], Vector3.ZERO), [])


func test_a_node_with_no_body_follows_the_navmesh_up_a_ramp() -> void:
	add_floor()
	add_box(Vector3(6, 2, 6), Vector3(8, 1, 0))
	add_ramp(Vector3(-1, 0, 0), Vector3(5, 2, 0))
	await bake()
	var mover := add_ghost(Vector3(-6, 0, 5))
	var ghost: Node3D = mover.get_parent()
	mover.move_to(Vector3(8, 2, 1))
	check(await until(func(): return mover.get_last_result() == ARRIVED, 6.0))
	check(mover.get_executor() is NavMeshMovementExecutor)
	check_near(ghost.position, Vector3(8, 2, 1), 0.1)
	mover.get_executor().move(Vector3(9, 0, 0))
	check_near(ghost.position, Vector3(10.5, 2, 1), 0.3, "the edge of the mesh stops it")


func test_nodes_with_no_body_keep_apart() -> void:
	await _field()
	var movers := []
	for index in 70:
		var at := Vector3(10, 0, 0).rotated(Vector3.UP, TAU * index / 70.0)
		movers.append(add_ghost(at))
		movers[-1].avoidance = ClickToMove.AVOID_ALL
		movers[-1].move_to(-at)
	for second in 20:
		await seconds(1.0)
		check(closest(movers.map(func(it): return it.get_parent())) > APART)
		if not movers.any(func(it): return it.is_moving()):
			break
	check(movers.all(func(it): return it.get_last_result() == ARRIVED))


func _field() -> void:
	add_patch(FIELD)
	await sync_at_once()


func _block(middle: Vector3, columns: int, rows: int) -> Array:
	var units := []
	for x in columns:
		for z in rows:
			var offset := Vector3(x - (columns - 1) / 2.0, 0, z - (rows - 1) / 2.0)
			units.append(add_unit(middle + offset * 1.2))
	return units


func _all_arrive(units: Array, max_seconds: float) -> void:
	await all_finish(units, max_seconds)
	await seconds(1.5)
	for unit in units:
		check_eq(unit.results, [ARRIVED], str(unit.position))
		check(unit.trail.all(func(at): return absf(at.y) < 0.05), "it left the floor")
		unit.results.clear()
	check(closest(units) > APART, "two overlap")
