extends "res://tests/support/topdown_2d_case.gd"
## In a large crowd, units with no body tick in one batch. They must act as they do alone.

const GOAL := Vector3(8, 0, 0)

var mover: ClickToMove
var ghost: Node3D


func test_a_trip_over_a_link_is_the_same_tick_for_tick() -> void:
	var trips := []
	await _start(0)
	for is_crowded in [false, true]:
		await _add_bystanders(70 * int(is_crowded))
		check_eq(mover.is_physics_processing_internal(), not is_crowded)
		mover.teleport(Vector3.ZERO)
		ghost.rotation = Vector3.ZERO
		await ticks(5)
		var trip := []
		var record := func(_a = null, _b = null, _c = null): trip.append("signal")
		var signals := [mover.link_reached, mover.waypoint_reached, mover.move_finished]
		for each in signals:
			each.connect(record)
		await get_tree().process_frame
		mover.move_to(Vector3(3, 0, 4))
		mover.queue_move(Vector3(16, 0, 0))
		for tick in 300:
			await get_tree().process_frame
			trip.append([ghost.position.snappedf(0.0003), ghost.basis.z.snappedf(0.0003)])
		for each in signals:
			each.disconnect(record)
		trips.append(trip)
	check_near(ghost.position, Vector3(16, 0, 0), 0.01)
	check_eq(trips[1].count("signal"), 3)
	check(trips[0] == trips[1], "the trips differ")


func test_changes_apply_on_the_next_tick() -> void:
	await _start()
	mover.tuning = MovementTuning.new()
	mover.move_to(GOAL)
	await seconds(0.3)
	for change in [
		[func(): mover.move_speed = 2.0, 2.0],
		[func(): mover.speed_multiplier = 0.5, 1.0],
		[func(): mover.tuning.acceleration = 0.0, 1.0],
		[func(): mover.set_speed_modifier("haste", 0, 200), 3.0],
		[func(): get_tree().paused = true, 0.0],
		[func(): get_tree().paused = false, 3.0],
		[func(): ghost.process_mode = PROCESS_MODE_DISABLED, 0.0],
		[func(): ghost.process_mode = PROCESS_MODE_INHERIT, 3.0],
		[func(): mover.debug_draw = true, 3.0],
		[func(): mover.debug_draw = false, 3.0],
		[func(): ghost.reparent(world.get_child(0)), 3.0],
		[func(): mover.suspend(), 0.0],
	]:
		await get_tree().process_frame
		change[0].call()
		await get_tree().process_frame
		for tick in 3:
			var before := ghost.position
			await get_tree().process_frame
			check_near(ghost.position.distance_to(before) * 60.0, change[1], 0.01)
	var speeds := []
	mover.measured_speed_changed.connect(func(speed): speeds.append(speed))
	await ticks(5)
	check(speeds.size() >= 4)


func test_it_follows_replans_and_can_be_moved_by_the_game() -> void:
	await _start()
	var target := Node3D.new()
	world.add_child(target)
	mover.follow(target, 1.0)
	await seconds(0.3)
	target.position = Vector3(16, 0, 0)
	await seconds(0.5)
	ghost.position = Vector3(4, 1, 4)
	world.find_children("*", "NavigationLink3D", false, false)[0].enabled = false
	await seconds(3.0)
	check_near(ghost.position, Vector3(10, 1, 0), 0.1)
	target.free()
	await ticks(3)
	check_eq(mover.get_last_result(), CANCELLED)


func test_a_handler_may_free_any_other_unit_and_2d_nodes_are_batched_too() -> void:
	add_region_2d(Rect2(-50, -50, 900, 400))
	var nodes := []
	var results := []
	for index in 80:
		nodes.append(Node2D.new())
		nodes[-1].position.x = index * 10
		nodes[-1].add_child(ClickToMove2D.new(), true)
		world.add_child(nodes[-1])
		var own: ClickToMove2D = nodes[-1].get_child(0)
		own.move_to(Vector2(index * 10, 100))
		own.move_finished.connect(
			func(result):
				results.append([result, own.is_physics_processing_internal()])
				nodes[index ^ 1].free()
		)
	await seconds(1.5)
	check_eq(results.count([ARRIVED, false]), 40)


func _start(bystanders := 70) -> void:
	add_patch(Rect2(-10, -10, 20, 20))
	add_patch(Rect2(14, -2, 4, 4))
	add_link(Vector3(10, 0, 0), Vector3(14, 0, 0))
	await sync_at_once()
	mover = add_ghost(Vector3.ZERO)
	ghost = mover.get_parent()
	await _add_bystanders(bystanders)


func _add_bystanders(count: int) -> void:
	for index in count:
		add_ghost(Vector3(-9, 0, -9))
	await ticks(5)
