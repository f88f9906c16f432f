extends "res://tests/support/enemy_case.gd"
## A crowd's idle bodies skip their moves, and still do all that a single idle body does.

const CROWD := 70


func test_a_resting_body_falls_at_once_however_its_floor_goes() -> void:
	_build_with_a_crowd()
	var blocks := range(3).map(
		func(index): return add_unbaked_block(Levels.cells(4 + 3 * index, 3))
	)
	fill(Rect2i(20, 3, 1, 1), "#")
	tiles.update_internals()
	var walkers := [4, 7, 10, 20].map(func(column): return spawn(at(column, 2)))
	await _let_rest(walkers)
	blocks[0].free()
	blocks[1].get_child(0).disabled = true
	blocks[2].collision_layer = 0
	tiles.erase_cell(Vector2i(20, 3))
	tiles.update_internals()
	await ticks(3)
	for walker in walkers:
		check_eq(walker.agent.get_state(), NavAgent2D.STATE_FALLING, str(walker.position))


func test_a_resting_body_is_carried_pushed_knocked_and_ordered() -> void:
	_build_with_a_crowd()
	var belt := add_unbaked_block(Levels.cells(3, 3, 6))
	var starts := [at(4, 2), at(4), at(10), at(14), at(18)]
	var walkers := starts.map(func(start): return spawn(start))
	var wall := add_unbaked_block(Levels.cells(16, 8, 1, 2))
	await _let_rest(walkers)
	belt.constant_linear_velocity.x = 60
	walkers[1].velocity = Vector2(0, -200)
	walkers[2].agent.apply_knockback(Vector2(120, 0), 0.5)
	walkers[3].agent.move_to(at(12))
	await ticks(2)
	for index in 4:
		check(walkers[index].position.distance_to(starts[index]) > 0.3, "%d stayed" % index)
	for tick in 90:
		wall.position.x += 0.5
		await ticks(1)
	check_near(walkers[4].position.x, wall.position.x + 8 + 6.4, 1.0, "the wall has not pushed it")


func test_a_resting_body_is_moved_flipped_and_given_a_profile() -> void:
	_build_with_a_crowd()
	var walkers := [4, 10, 14].map(func(column): return spawn(at(column)))
	await _let_rest(walkers)
	await seconds(0.5)
	walkers[0].position.y -= 40
	walkers[1].up_direction = Vector2.DOWN
	walkers[2].agent.profile = MovementProfile.new()
	walkers[2].agent.profile.move_speed = 0.5
	await ticks(3)
	check_eq(walkers[0].agent.get_state(), NavAgent2D.STATE_FALLING)
	check(walkers[1].position.y < at(10).y - 0.5, "it has not fallen upward")
	walkers[2].agent.move_to(at(20))
	await seconds(1.0)
	check_near(walkers[2].position.x - at(14).x, 8.0, 1.0)


func _build_with_a_crowd() -> void:
	build_room()
	for index in CROWD:
		spawn(at(30 + index * 0.1)).set_physics_process(false)


func _let_rest(walkers: Array) -> void:
	await seconds(0.6)
	for walker in walkers:
		check(not walker.agent.is_physics_processing_internal(), "it does not rest")
